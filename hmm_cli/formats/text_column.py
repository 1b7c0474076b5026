"""A spreadsheet with running text in one column, such as reviews."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.formats import cells as c
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.columns import name_columns
from hmm_cli.formats.inline import write_units
from hmm_cli.formats.layout import TEXT_COLUMN, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.sample import HEADER_LINES
from hmm_cli.formats.spreadsheet import as_text
from hmm_cli.model.annotations import Annotations
from hmm_cli.tokenise.tokeniser import SENTENCE_BREAK, Tokeniser

_SEPARATORS = "\t;,"


def find_header(lines: Sequence[str], name: str, usual: str = ",") -> Layout | None:
    """The layout, if a line has a cell of this name."""
    for number, line in enumerate(lines[:HEADER_LINES], 1):
        for separator in sorted(_SEPARATORS, key=lambda s: (-len(c.values(line, s)), s != usual)):
            header = c.values(line, separator)
            for headings in (header, [heading.lower() for heading in header]):
                if (sought := name if headings is header else name.lower()) in headings:
                    column, width = headings.index(sought), len(header)
                    return Layout(
                        TEXT_COLUMN,
                        separator,
                        column,
                        (width,),
                        most=width,
                        header=tuple(header),
                        preamble=number,
                        to_tag=True,
                    )
    return None


def layout_of(lines: Sequence[str], name: str, usual: str) -> Layout:
    """The same, or an error that lists the columns."""
    if layout := find_header(lines, name, usual):
        return layout
    rows = [c.values(line, separator) for line in lines[:HEADER_LINES] for separator in _SEPARATORS]
    widest = min(rows, key=lambda row: -len(row)) if rows else []
    headings = listed(map(quote, widest))
    raise HmmError(f"no column is headed {quote(name)}; the headings are {headings or 'missing'}")


def parse(block: Block, layout: Layout) -> Rows:
    """A row for each record below the header that is not empty."""
    records, _ = c.records(block.lines(), layout.separator)
    rows = Rows(block, layout, records)
    for place, record in enumerate(records):
        cells = c.values(record, layout.separator)
        if block.line + rows.lines[place] > layout.preamble and any(cells):
            if c.filled(cells) > layout.most:
                found = f"expected {layout.most} columns, found {c.filled(cells)}"
                raise rows.error(place, f"{found}. Text that holds the separator needs quoting")
            rows.add(place, cells + [""] * (layout.most - len(cells)))
    return rows


def whole_records(block: Block, layout: Layout) -> int:
    """How much of a block cannot be part of a cell that goes on in the next."""
    records, whole = c.records(block.lines(), layout.separator)
    return min(sum(map(len, records[:whole])) + whole, len(block.text))


def numbered(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Blocks that know how many records came before them."""
    before = 0
    for block in blocks:
        yield block._replace(records=before)
        before += len(c.records(block.lines(), layout.separator)[0])


def passage_of(tables: Sequence[Rows], tokeniser: Tokeniser) -> Passage:
    """Each cell is a unit. A line break in one ends a sentence."""
    cells = [cell for rows in tables for cell in rows.column(rows.layout.word)]
    text = "\n".join([cell.replace("\n", SENTENCE_BREAK) for cell in cells])
    cut = tokeniser.split(text)
    unit_bounds = cut.line_bounds[: len(cells) + 1]
    sizes = np.diff(unit_bounds)

    def lines() -> Ints:
        return np.array([line for rows in tables for line in rows.row_lines()], np.intp).repeat(
            sizes
        )

    def spans() -> Ints:
        starts = np.array([0, *(len(cell) + 1 for cell in cells)]).cumsum()[:-1]
        within: Ints = cut.spans(text) - starts.repeat(sizes)[:, None]
        return within

    numbers = [rows.block.records + place + 1 for rows in tables for place in rows.places]
    block_bounds = np.array([0, *(len(rows.cells) for rows in tables)]).cumsum()
    blocks = [rows.block for rows in tables]
    return Passage(
        blocks,
        cut.sentences,
        unit_bounds,
        block_bounds,
        lines,
        cut.written,
        spans,
        tables,
        np.array(numbers, np.intp),
    )


def rewrite(passage: Passage, annotations: Annotations) -> list[str]:
    """Each block as it came, with the tagged text in a new last column."""
    tagged, texts = iter(write_units(passage, annotations).split("\n")), []
    for rows in passage.rows:
        (column,), separator = rows.layout.tags, rows.layout.separator
        for place, cell in zip(rows.places, map(as_text, tagged), strict=False):
            rows.records[place] = c.with_cells(
                rows.records[place], separator, {column: cell}, quoted='"' in cell
            )
        name_columns(rows, {column: "tagged"})
        texts.append(rows.block.rewritten(rows.records))
    return texts
