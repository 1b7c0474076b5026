"""What the formats share when `tag` gives a table back as it came, with new values in it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from hmm_cli.formats.cells import with_cells
from hmm_cli.formats.layout import CONFIDENCE, LEMMA, TAG
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.strings import decimals
from hmm_cli.text.annotations import Annotations


def values_by_block(
    passage: Passage, annotations: Annotations
) -> Iterator[tuple[Rows, dict[str, list[str]]]]:
    """Deal out the annotations of a table that has a word on each row.

    Yields each block's rows, and their new values under the names that `Layout.targets` uses, as in
    `{"tag": ["NOUN", "VERB"], "lemma": ["dog", "bark"]}`.
    """
    columns = {TAG: annotations.tags, LEMMA: annotations.lemmas, **annotations.tagsets}
    if annotations.confidence is not None:
        columns[CONFIDENCE] = decimals(annotations.confidence)
    values = {name: labels.tolist() for name, labels in columns.items() if labels is not None}
    for rows, (start, end) in zip(passage.rows, pairwise(passage.word_bounds()), strict=True):
        yield rows, {name: column[start:end] for name, column in values.items()}


def with_new_cells(
    rows: Rows, changes: Iterable[Mapping[int, str]], headings: Mapping[int, str]
) -> str:
    """Return the text of a block that was read as a table, with some cells replaced or added.

    `changes` has each row's new cells, by column. `headings` names the columns that are written, in
    case the file has a header that does not name them.
    """
    separator = rows.layout.separator
    is_sheet = bool(rows.layout.header)
    for place, new_cells in zip(rows.record_numbers, changes, strict=True):
        if new_cells:
            rows.records[place] = with_cells(rows.table[place], separator, new_cells, is_sheet)
    _add_headings(rows, headings)
    return rows.block.rewritten(rows.records)


def _add_headings(rows: Rows, headings: Mapping[int, str]) -> None:
    """If a block holds its file's header, give these headings to the columns that have none."""
    header = rows.layout.header
    line_below_header = rows.layout.preamble + 1 - rows.block.line  # counted within the block
    if not header or line_below_header not in rows.lines[1:]:
        return
    taken = {heading.lower() for heading in header}
    new_cells = {}
    for column, heading in headings.items():
        if column >= len(header) or not header[column]:
            while heading in taken:
                heading = f"hmm_{heading}"
            new_cells[column] = heading
    if new_cells:
        place = rows.lines.index(line_below_header) - 1
        rows.records[place] = with_cells(rows.table[place], rows.layout.separator, new_cells)
