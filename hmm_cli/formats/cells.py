"""How the lines of a table divide into records and cells, and how one cell is changed.

A *record* is one row of a table as it was written. It is a single line, unless a quoted cell holds
a line break. The `csv` module reads the quoting. Each record also keeps the text of the lines that
the reader consumed, so that whatever is not changed can be given back exactly as it came.
"""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from hmm_cli.formats.blocks import BOM, MAX_CHARACTERS

# Besides single characters, a separator may be one of these patterns.
TABS = "\t+"
WIDE_SPACES = "[ \t]{2,}|\t"
SPACES = "[ \t]+"
SEPARATORS = {  # in order of preference, where two fit a file equally well
    "\t": "tabs",
    TABS: "runs of tabs",
    ";": "semicolons",
    ",": "commas",
    SPACES: "spaces",
    WIDE_SPACES: "runs of spaces",
    "|": "bars",
}
SHEET_SEPARATORS = ("\t", ";", ",")  # those that spreadsheets write
BLANK = ("", "_")  # the ways to write a cell that has no value
PADDING = " \r\xa0" + BOM  # what is stripped from around a cell

# In a table of words, a word may be a quotation mark that nobody has quoted. So the reader is told
# which column holds the words: its number, "any" if that is not known yet, or None if none does.
type WordColumn = int | Literal["any"] | None
# Words whose tag or lemma may be a straight quotation mark.
_OTHER_QUOTATION_MARKS = frozenset({"“", "”", "„", "«", "»", "``", "''", "&quot;"})

# By default the `csv` module refuses a long cell, such as one that holds a whole document.
csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))


class Record(NamedTuple):
    """One row of a table."""

    text: str  # as it was written, without its last line feed
    cells: list[str]  # without their quoting
    is_unclosed: bool = False  # it opens a quotation that is not closed, so it was cut at its line
    may_go_on: bool = False  # lines that have not been read yet could still close that quotation

    def values(self) -> list[str]:
        """The cells, without the white space around them."""
        return [cell.strip(PADDING) for cell in self.cells]

    def line_count(self) -> int:
        """How many lines the record takes up."""
        return self.text.count("\n") + 1


def read_records(lines: Sequence[str], separator: str, word_column: WordColumn) -> list[Record]:
    """Read a table's lines, which have lost their line feeds, as records.

    `separator` is one character, or a pattern such as SPACES. `word_column` is the column in which
    a quotation mark may be a word: its number, "any", or None if there is no such column.
    """
    if len(separator) > 1:  # files that are aligned with white space have no quoting
        return [Record(line, re.split(separator, line.strip(PADDING + "\t"))) for line in lines]
    records = []
    start = 0
    while start < len(lines):
        if '"' in lines[start] and separator not in ' "':
            record = _quoted_record(lines, start, separator, word_column)
        else:
            record = _plain_record(lines[start], separator)
        records.append(record)
        start += record.text.count("\n") + 1  # `line_count`, without a call for every word
    return records


def values(line: str, separator: str) -> list[str]:
    """The cells of a single line, without padding or quoting."""
    (record,) = read_records([line], separator, "any")
    return record.values()


def settled_length(records: Sequence[Record]) -> int:
    """How many characters lie before the first record that later lines could still change."""
    length = 0
    for record in records:
        if record.may_go_on:
            break
        length += len(record.text) + 1
    return length


def filled(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last that is not empty: `a,,b,,` has 3."""
    for count in range(len(cells), 0, -1):
        if cells[count - 1]:
            return count
    return 0


def written_cells(record: Record, separator: str) -> list[str]:
    """A record's cells as they were written, with their quoting: `a,"b,c"` has `a` and `"b,c"`."""
    pieces = record.text.rstrip("\r").split(separator)
    if len(pieces) == len(record.cells):
        return pieces
    # A quoted cell that holds n separators was cut into n + 1 pieces.
    rest = iter(pieces)
    return [separator.join(islice(rest, cell.count(separator) + 1)) for cell in record.cells]


def with_cells(
    record: Record, separator: str, changes: Mapping[int, str], is_sheet: bool = False
) -> str:
    """A record's text, with new cells in some columns. `changes` maps each column to its text.

    Between tabs, a quotation mark in a new cell is quoted only if the file `is_sheet`, since the
    programs that read other files of tabs take every character as it stands.
    """
    if len(separator) > 1:
        return _with_spaced_cells(record.text, separator, changes)
    cells = written_cells(record, separator)
    cells += [""] * (max(changes) + 1 - len(cells))
    # A file that has a bare `"` for a word is not quoted, even if it is a sheet.
    must_quote_marks = separator != "\t" or (is_sheet and '"' not in cells)
    for column, value in changes.items():
        was_quoted = cells[column].startswith('"') and len(cells[column]) > 1
        if was_quoted or separator in value or ('"' in value and must_quote_marks):
            value = '"' + value.replace('"', '""') + '"'
        cells[column] = value
    final_returns = record.text.removeprefix(record.text.rstrip("\r"))
    return separator.join(cells) + final_returns


def _with_spaced_cells(line: str, pattern: str, changes: Mapping[int, str]) -> str:
    """A line whose cells lie between matches of a pattern, with new cells in some columns.

    `changes` maps each column to its text. The line keeps its spacing, and any columns that must be
    added repeat its last gap.
    """
    end = len(line.rstrip(PADDING + "\t"))
    start = end - len(line[:end].lstrip(PADDING + "\t"))
    parts = re.split(f"({pattern})", line[start:end])  # cells and the gaps between them, in turn
    last_gap = parts[-2] if len(parts) > 1 else "\t"
    last_column = len(parts) // 2
    parts += [last_gap, "_"] * (max(changes) - last_column)
    for column, value in changes.items():
        parts[2 * column] = value.replace(" ", "_") if pattern == SPACES else value
    return line[:start] + "".join(parts) + line[end:]


def _plain_record(line: str, separator: str) -> Record:
    """A line cut at every separator, with any quotation marks left in its cells."""
    return Record(line, line.rstrip("\r").split(separator))


def _quoted_record(
    lines: Sequence[str], start: int, separator: str, word_column: WordColumn
) -> Record:
    """The record that starts at `lines[start]`, a line which has a quotation mark in it.

    `word_column` is as for `read_records`. Quoting that makes no sense is kept as ordinary text.
    """
    line = lines[start]
    # A cell that is still open at the end of this line comes out with the line feed in it.
    first_cells = next(csv.reader([_ended(line)], delimiter=separator, skipinitialspace=True))
    if _has_bare_mark(first_cells, separator, word_column):
        return _plain_record(line, separator)

    rest = _lines_from(lines, start)
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        if first_cells[-1].endswith("\n"):
            ran_out = start + reader.line_num > len(lines)
            return _plain_record(line, separator)._replace(is_unclosed=True, may_go_on=ran_out)
        # Text follows a closing mark, as in `"Good" value`. Files of tabs are often never quoted.
        return _plain_record(line, separator) if separator == "\t" else Record(line, first_cells)
    return Record("\n".join(lines[start : start + reader.line_num]), cells)


def _lines_from(lines: Sequence[str], start: int) -> Iterator[str]:
    """The lines from `start` on, for the `csv` module, and one more to show if it has run out."""
    for number in range(start, len(lines)):
        yield _ended(lines[number])
    yield ""


def _ended(line: str) -> str:
    """A line as the `csv` module needs it: with its line feed, and with no byte-order mark."""
    return line.lstrip(BOM) + "\n"


def _has_bare_mark(cells: Sequence[str], separator: str, word_column: WordColumn) -> bool:
    """Whether the `csv` module has taken a word for the start of a quoted cell.

    `cells` is what that module made of one line, and `word_column` is as for `read_records`.
    Reading `",PUNCT` as a quotation gives a word that starts with a separator and runs past the end
    of its line. Between tabs, it gives a word that holds a tab. No real word does either.
    """

    def swallowed_a_mark(cell: str) -> bool:
        """Whether a cell looks like what follows a quotation mark that was really a word."""
        if separator == "\t" and "\t" in cell:
            return True
        return cell.startswith((separator, "\r", "\n")) and cell.endswith("\n")

    if word_column == "any":
        return any(map(swallowed_a_mark, cells))
    if word_column is None or word_column >= len(cells):
        return False
    if cells[word_column] in _OTHER_QUOTATION_MARKS:
        return any(map(swallowed_a_mark, cells))
    return swallowed_a_mark(cells[word_column])
