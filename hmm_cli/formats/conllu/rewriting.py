"""Gives a file that came as CoNLL-U back as it was, with new values in some of its cells."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hmm_cli.formats.cells import BLANK
from hmm_cli.formats.conllu.reading import (
    CONFIDENCE_COLUMN,
    CONFIDENCE_NOTE,
    PLUS_HEADER,
    ConlluRows,
)
from hmm_cli.formats.interface import WriteOptions
from hmm_cli.formats.layout import CONFIDENCE, CONLLU_NAMES, LEMMA, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rewriting import values_by_block
from hmm_cli.formats.rows import Rows
from hmm_cli.text.annotations import Annotations
lazy from hmm_cli.formats.detect.placing import Placer

_EMPTY_NODE = re.compile(r"\d+\.\d+\t")


def rewrite(
    passage: Passage, annotations: Annotations, options: WriteOptions, placer: Placer
) -> list[str]:
    """Return each block as it came, with new values. One that has no free cell goes in MISC."""
    texts = []
    for rows, values_by_name in values_by_block(passage, annotations):
        assert isinstance(rows, ConlluRows)
        changes = _Changes(rows)
        added = {}
        for column, name in rows.layout.targets().items():
            values = values_by_name[name]
            if name != LEMMA:
                values = _without_spaces(values)
            if column >= rows.layout.most:
                added[name] = values
            elif name == CONFIDENCE and column == rows.misc_column:
                for row, value in enumerate(values):
                    changes.add_note(row, CONFIDENCE_NOTE, value)
            else:
                changes.fill(column, name, values, placer, options.keep_tags)
        if changes.columns:
            rows.records = rows.tabbed.replaced(rows.places, changes.columns)
        for name, values in added.items():
            _add_column(rows, name, values)
        texts.append(rows.block.rewritten(rows.records))
    return texts


def _without_spaces(tags: list[str]) -> list[str]:
    """Return tags with `_` for each space, which only a word or a lemma may hold."""
    if any(" " in tag for tag in set(tags)):
        return [tag.replace(" ", "_") for tag in tags]
    return tags


class _Changes:
    """The new cells of those columns of a block that change."""

    def __init__(self, rows: ConlluRows) -> None:
        self._rows = rows
        self.columns: dict[int, list[str]] = {}  # by number, with a cell for each row

    def fill(
        self, column: int, name: str, values: list[str], placer: Placer, keep_tags: bool
    ) -> None:
        """Put each row's value in a column, which holds the thing of this name, such as "upos".

        With `keep_tags`, only blank cells are filled. Otherwise a cell stays as it is only if the
        placer may not replace it, and the row's new value then becomes a note.
        """
        old_cells = self._rows.cells_at(self._rows.places, column)
        kept = set(old_cells.names).difference(BLANK)
        if name == CONFIDENCE or not keep_tags:
            kept = {old for old in kept if not placer.replaceable_in_conllu(name, old)}
        if not kept:
            self.columns[column] = values
            return

        cells = self.columns[column] = old_cells.tolist()
        key = f"Hmm{name.title()}"
        for row, value in enumerate(values):
            if cells[row] not in kept:
                cells[row] = value
            elif not keep_tags:
                if self._rows.misc_column is None:
                    problem = f"column {column + 1} holds a tag that would be lost"
                    raise self._rows.error(self._rows.record_numbers[row], problem)
                self.add_note(row, key, value.replace("|", ","))

    def add_note(self, row: int, key: str, value: str) -> None:
        """Put `key=value` in a row's MISC cell, which the file must have."""
        column = self._rows.misc_column
        assert column is not None
        if column not in self.columns:
            self.columns[column] = self._rows.column(column)
        cells = self.columns[column]
        cells[row] = _with_note(cells[row], key, value)


def _add_column(rows: Rows, name: str, values: Sequence[str]) -> None:
    """Add a column that a file of CoNLL-U Plus lacks, with a value for each word.

    The header gets its name, and rows that hold no word get a blank cell.
    """
    value_at = dict(zip(rows.record_numbers, values, strict=True))
    for place, record in enumerate(rows.records):
        text = record.rstrip("\r")
        line_end = record[len(text) :]
        if place in value_at:
            rows.records[place] = f"{text}\t{value_at[place]}{line_end}"
        elif PLUS_HEADER.match(text):
            rows.records[place] = f"{text} {_heading(name).upper()}{line_end}"
        elif "\t" in text and not text.startswith("# "):
            rows.records[place] = f"{text}\t_{line_end}"


def _heading(name: str) -> str:
    """What a header calls a column that `tag` adds for the values of this name."""
    return CONFIDENCE_COLUMN if name == CONFIDENCE else name


def _with_note(misc: str, key: str, value: str) -> str:
    """Return a MISC cell with `key=value` first, in place of any note that has that key."""
    if misc == "_":
        return f"{key}={value}"
    others = [note for note in misc.split("|") if note and not note.startswith(f"{key}=")]
    return "|".join([f"{key}={value}", *others])


def sentence_texts(rows: Rows) -> list[str]:
    """Each sentence of a block that has been rewritten, with its comments and a blank line."""
    records = rows.records
    texts = []
    start = 0
    for first_row, end_row in pairwise(rows.bounds()):
        end = rows.record_numbers[end_row - 1] + 1
        while end < len(records) and _EMPTY_NODE.match(records[end]):
            end += 1
        lines = [
            line for line in records[start:end] if line.strip() and not PLUS_HEADER.match(line)
        ]
        blank_line = "\r\n" if records[rows.record_numbers[first_row]].endswith("\r") else "\n"
        texts.append("\n".join(lines) + "\n" + blank_line)
        start = end
    return texts


def header_line(layout: Layout) -> str:
    """The line that must open a file of CoNLL-U Plus once it is tagged. Plain CoNLL-U has none."""
    if layout.header == CONLLU_NAMES:
        return ""
    added = [_heading(name) for column, name in layout.targets().items() if column >= layout.most]
    return f"# global.columns = {' '.join([*layout.header, *added]).upper()}\n"
