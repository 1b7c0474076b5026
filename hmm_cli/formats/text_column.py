"""A spreadsheet with running text in one column, such as reviews."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.cells import (
    Record,
    filled,
    read_records,
    with_cells,
    written_cells,
)
from hmm_cli.formats.columns import name_columns
from hmm_cli.formats.inline import write_units
from hmm_cli.formats.layout import Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.spreadsheet import as_text, from_text_cell
from hmm_cli.text.annotations import Annotations
from hmm_cli.tokenise.tokeniser import SENTENCE_BREAK, Tokeniser

TAGGED = "tagged"  # the heading of the column that `tag` adds


def parse(block: Block, layout: Layout) -> Rows:
    """A row for each record below the header that is not empty."""
    rows = Rows(block, layout, read_records(block.lines(), layout.separator, None))
    for place, record in enumerate(rows.table):
        width = filled(record.values())
        if block.line + rows.lines[place] <= layout.preamble or not width:
            continue
        if record.is_unclosed and layout.separator != "\t":
            raise rows.error(place, "a quotation mark opens a cell here, and nothing closes it")
        if width > layout.most:
            problem = f"expected {layout.most} columns, found {width}"
            raise rows.error(place, f"{problem}. Text that holds the separator needs quoting")
        cells = record.cells + [""] * (layout.most - len(record.cells))
        if layout.word < len(record.cells):
            cells[layout.word] = _cell_text(record, layout)
        rows.add(place, cells)
    return rows


def _cell_text(record: Record, layout: Layout) -> str:
    """The running text of a record, with any spaces that it starts with, since spans count them."""
    written = written_cells(record, layout.separator)[layout.word]
    return record.cells[layout.word] if written.lstrip().startswith('"') else written


def numbered(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Blocks of whole records, each told how many records came before it."""
    before = 0
    for block in blocks:
        yield block._replace(records=before)
        before += len(read_records(block.lines(), layout.separator, None))


def only_the_text(block: Block, layout: Layout) -> Block:
    """A block of whole records with nothing left but the text of each, on the line where it was."""
    rows = parse(block, layout)
    lines = [""] * len(block.lines())
    for place, text in zip(rows.places, rows.column(layout.word), strict=True):
        lines[rows.lines[place]] = from_text_cell(text).replace("\n", " ")
    return block._replace(text="\n".join(lines) + "\n")


def passage_of(tables: Sequence[Rows], tokeniser: Tokeniser) -> Passage:
    """Cut each row's text into sentences. A cell is a unit, and a line break ends a sentence."""
    cells = [cell for rows in tables for cell in rows.column(rows.layout.word)]
    text = "\n".join([cell.replace("\n", SENTENCE_BREAK) for cell in cells])
    cut = tokeniser.split(text)
    unit_bounds = cut.line_bounds[: len(cells) + 1]
    sizes = np.diff(unit_bounds)

    def lines() -> Ints:
        row_lines = [line for rows in tables for line in rows.row_lines()]
        return np.array(row_lines, np.intp).repeat(sizes)

    def spans() -> Ints:
        starts = np.array([0, *(len(cell) + 1 for cell in cells)]).cumsum()[:-1]
        within: Ints = cut.spans(text) - starts.repeat(sizes)[:, None]
        return within

    numbers = [rows.block.records + place + 1 for rows in tables for place in rows.places]
    return Passage(
        blocks=[rows.block for rows in tables],
        sentences=cut.sentences,
        unit_bounds=unit_bounds,
        block_bounds=np.array([0, *(len(rows.cells) for rows in tables)]).cumsum(),
        lines=lines,
        written=cut.written,
        spans=spans,
        rows=tables,
        row_numbers=np.array(numbers, np.intp),
    )


def rewrite(passage: Passage, annotations: Annotations) -> list[str]:
    """Each block as it came, with the tagged text in a new last column."""
    tagged = iter(write_units(passage, annotations).split("\n"))
    texts = []
    for rows in passage.rows:
        (column,) = rows.layout.tags
        for place in rows.places:
            changes = {column: as_text(next(tagged))}
            rows.records[place] = with_cells(
                rows.table[place], rows.layout.separator, changes, is_sheet=True
            )
        name_columns(rows, {column: TAGGED})
        texts.append(rows.block.rewritten(rows.records))
    return texts
