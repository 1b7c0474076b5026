"""A spreadsheet with running text in one column, such as reviews.

`tag` gives the sheet back with a new last column, which has each row's text as `word/TAG`. That
column can be read again as a corpus. In these layouts, `word` is the column of text.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.formats.blocks import Block, regroup
from hmm_cli.formats.cells import Record, filled, read_records, written_cells
from hmm_cli.formats.detect import headers
from hmm_cli.formats.detect.placing import Placer
from hmm_cli.formats.inline import write_units
from hmm_cli.formats.interface import (
    Chooser,
    Evidence,
    Format,
    Reading,
    Rewriter,
    Table,
    WriteOptions,
)
from hmm_cli.formats.layout import TAGGED, TEXT_COLUMN, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rewriting import with_new_cells
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.spreadsheet import as_text, from_text_cell
from hmm_cli.formats.tables import through_whole_records
from hmm_cli.text.annotations import Annotations
from hmm_cli.tokenise.tokeniser import SENTENCE_BREAK, Tokeniser


def recognise(evidence: Evidence) -> Reading | None:
    """Say how to read an input if the user has named its column of text, or else return None."""
    heading = evidence.options.text_column
    if not heading:
        return None
    usual_separator = "\t" if ".tsv" in evidence.path.lower() else ","
    return Reading(TEXT_COLUMN, headers.layout_of(evidence.lines, heading, usual_separator))


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Cut a sheet's blocks into blocks of whole records, each told how many came before it."""
    whole_records = partial(through_whole_records, separator=layout.separator, word_column=None)
    records_before = 0
    for block in regroup(blocks, whole_records):
        yield block._replace(records=records_before)
        records_before += len(read_records(block.lines(), layout.separator, None))


def parse(block: Block, layout: Layout) -> Rows:
    """Read a block as a row for each record that is below the header and is not empty."""
    rows = Rows(block, layout, read_records(block.lines(), layout.separator, None))
    for place, record in enumerate(rows.table):
        width = filled(record.values())
        if block.line + rows.lines[place] <= layout.preamble or not width:
            continue
        if record.is_unclosed and layout.separator != "\t":
            raise rows.error(place, "a quotation mark opens a cell here, and nothing closes it")
        if width > layout.most:
            problem = f"this row should have {layout.most} columns, but it has {width}"
            raise rows.error(
                place, f"{problem}. A cell that holds the separator needs quotation marks around it"
            )
        cells = record.cells + [""] * (layout.most - len(record.cells))
        if layout.word < len(record.cells):
            cells[layout.word] = _cell_text(record, layout)
        rows.add(place, cells)
    return rows


def _cell_text(record: Record, layout: Layout) -> str:
    """The running text of a record, with any spaces that it starts with, since spans count them."""
    written = written_cells(record, layout.separator)[layout.word]
    is_quoted = written.lstrip().startswith('"')
    return record.cells[layout.word] if is_quoted else written


def only_the_text(block: Block, layout: Layout) -> Block:
    """Strip a block of whole records down to the text of each, left on the line where it was."""
    rows = parse(block, layout)
    lines = [""] * len(block.lines())
    for place, text in zip(rows.record_numbers, rows.column(layout.word), strict=True):
        lines[rows.lines[place]] = from_text_cell(text).replace("\n", " ")
    return block._replace(text="\n".join(lines) + "\n")


def passage_of(tables: Sequence[Rows], tokeniser: Tokeniser) -> Passage:
    """Cut the text in each block's rows into sentences.

    Each cell is a unit, and a line break within it ends a sentence.
    """
    cells = [cell for rows in tables for cell in rows.column(rows.layout.word)]
    text = "\n".join([cell.replace("\n", SENTENCE_BREAK) for cell in cells])
    tokenised = tokeniser.split(text)
    unit_bounds = tokenised.line_bounds[: len(cells) + 1]  # even no cells at all make one line
    words_in_cell = np.diff(unit_bounds)

    def lines() -> Ints:
        """The line on which each word's row starts."""
        row_lines = [line for rows in tables for line in rows.row_lines()]
        return np.array(row_lines, np.intp).repeat(words_in_cell)

    def spans() -> Ints:
        """Where each word starts and ends within its cell: (words, 2)."""
        cell_starts = np.array([0, *(len(cell) + 1 for cell in cells)]).cumsum()[:-1]
        in_cell: Ints = tokenised.spans(text) - cell_starts.repeat(words_in_cell)[:, None]
        return in_cell

    row_numbers = [row for rows in tables for row in rows.sheet_rows()]
    return Passage(
        blocks=[rows.block for rows in tables],
        sentences=tokenised.sentences,
        unit_bounds=unit_bounds,
        block_bounds=np.array([0, *(rows.count for rows in tables)]).cumsum(),
        lines=lines,
        written=tokenised.written,
        spans=spans,
        rows=tables,
        row_numbers=np.array(row_numbers, np.intp),
    )


def rewrite(
    passage: Passage, annotations: Annotations, options: WriteOptions, placer: Placer
) -> list[str]:
    """Return each block as it came, with each row's tagged text in a new last column."""
    tagged_cells = write_units(passage, annotations, options).split("\n")
    block_bounds = passage.block_bounds.tolist()
    texts = []
    for rows, (start, end) in zip(passage.rows, pairwise(block_bounds), strict=True):
        (column,) = rows.layout.tags
        changes = ({column: as_text(cell)} for cell in tagged_cells[start:end])
        texts.append(with_new_cells(rows, changes, {column: TAGGED}))
    return texts


FORMAT = Format(
    TEXT_COLUMN,
    # The user has said what the file is, so this is asked before the formats that guess.
    chooser=Chooser(recognise=recognise, precedence=10),
    table=Table(parse, whole_sentences, rewriter=Rewriter(passage_of, rewrite)),
)
