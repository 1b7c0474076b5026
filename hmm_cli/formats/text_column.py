"""A spreadsheet with running text in one column, such as reviews."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.cells import (
    SHEET_SEPARATORS,
    Record,
    filled,
    read_records,
    with_cells,
    written_cells,
)
from hmm_cli.formats.columns import name_columns
from hmm_cli.formats.inline import write_units
from hmm_cli.formats.layout import TEXT_COLUMN, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.sample import HEADER_LINES
from hmm_cli.formats.spreadsheet import as_text, from_text_cell
from hmm_cli.model.annotations import Annotations
from hmm_cli.tokenise.tokeniser import SENTENCE_BREAK, Tokeniser

TAGGED = "tagged"  # the heading of the column that `tag` adds


class _Header(NamedTuple):
    """One way to read a file so that it has the heading sought."""

    layout: Layout
    covers_rows: bool  # no row below fills more columns than it has headings for


def find_header(lines: Sequence[str], name: str, usual_separator: str = ",") -> Layout | None:
    """The layout of a sheet that has a heading of this name near its top, if there is one."""
    found = [header for each in SHEET_SEPARATORS for header in _headers(lines, name, each)]

    def rank(header: _Header) -> tuple[bool, int, int, bool]:
        layout = header.layout
        is_usual = layout.separator == usual_separator
        return header.covers_rows, -layout.preamble, layout.most, is_usual

    return max(found, key=rank).layout if found else None


def _headers(lines: Sequence[str], name: str, separator: str) -> Iterator[_Header]:
    """Each of the first records that has a cell of this name, in any letter case."""
    records = read_records(lines, separator, None)
    widths = [filled(record.values()) for record in records if not record.is_unclosed]
    preamble = 0
    for number, record in enumerate(records[:HEADER_LINES]):
        if record.may_go_on:
            return
        preamble += record.text.count("\n") + 1
        headings = record.values()
        lower = [heading.lower() for heading in headings]
        if name.lower() in lower:
            layout = Layout(
                TEXT_COLUMN,
                separator,
                word=headings.index(name) if name in headings else lower.index(name.lower()),
                tags=(len(headings),),
                most=len(headings),
                header=tuple(headings),
                preamble=preamble,
                to_tag=True,
            )
            # A title that happens to be the name has wider rows below it. A row of data that holds
            # the name does not, so only a title can be passed over in this way.
            is_title = filled(headings) == 1 and max(widths[number:], default=1) > 1
            yield _Header(layout, covers_rows=not is_title)


def layout_of(lines: Sequence[str], name: str, usual_separator: str) -> Layout:
    """The layout of a sheet that must have this heading. The error lists those that it has."""
    if layout := find_header(lines, name, usual_separator):
        return layout
    rows = [
        record.values()
        for separator in SHEET_SEPARATORS
        for record in read_records(lines, separator, None)[:HEADER_LINES]
    ]
    widest: list[str] = max(rows, key=len, default=[])
    headings = listed(map(quote, widest))
    raise HmmError(f"no column is headed {quote(name)}; the headings are {headings or 'missing'}")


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
