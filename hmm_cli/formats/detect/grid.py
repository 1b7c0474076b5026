"""A table's first lines as rows and columns, with any title and header set apart.

    Field notes        a title
                       a blank line
    word,tag           the header, which ends the *preamble*
    # checked twice    a comment: a record, but not a row
    Dogs,NOUN          the first row

What the columns hold is left to `sample.py`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from hmm_cli.formats.cells import BLANK, WordColumn, filled, read_records
from hmm_cli.formats.detect import headers
from hmm_cli.formats.detect.lines import COMMENT_MARKS, is_content, starts_with_sep
from hmm_cli.formats.detect.separators import usual_width


class GridRecord(NamedTuple):
    """One of a grid's records."""

    number: int  # among all the records, from 0
    text: str  # as it was written
    cells: list[str]  # without their quoting or padding
    line_count: int


class Grid:
    """The first records of a table. Columns count from 0."""

    def __init__(self, lines: list[str], separator: str, word_column: WordColumn) -> None:
        """Cut lines into cells, and find the header. `word_column` is as for `read_records`."""
        self.separator = separator
        self.records = [
            GridRecord(number, record.text, record.values(), record.line_count())
            for number, record in enumerate(read_records(lines, separator, word_column))
        ]
        self.rows = [record for record in self.records if is_content(record.text)]
        # If the usual row is `dog,NOUN,,`, then a row must have 2 cells, and may fill 4.
        self.least = usual_width([filled(row.cells) for row in self.rows]).cells
        self.most = max(self.least, usual_width([len(row.cells) for row in self.rows]).cells)
        self.header: tuple[str, ...] = ()
        self.preamble = 0  # in lines
        if starts_with_sep(lines):
            self.preamble = self.records[0].line_count

        if header_rows := headers.search(self.rows, self._is_header):
            self.take_as_header(self.rows[header_rows[0]])
        elif self.rows and self._is_title(self.rows[0]):
            self._end_preamble_with(self.rows[0])
        # No row reaches this column, so it is the first in which `tag` can add new cells.
        self.widest = max(1, len(self.header), *(len(row.cells) for row in self.rows))

    def column(self, column: int) -> list[str]:
        """Every row's cell in a column, with "" for a row that is too short to have one."""
        return [row.cells[column] if column < len(row.cells) else "" for row in self.rows]

    def values(self, column: int) -> list[str]:
        """The cells of a column, leaving out those that are empty or `_`."""
        return [cell for cell in self.column(column) if cell not in BLANK]

    def heading(self, column: int) -> str:
        """A column's heading as it was written, or "" if it has none."""
        return self.header[column] if column < len(self.header) else ""

    def name(self, column: int) -> str:
        """The letters of a column's heading in lower case, such as `sentid` for `Sent_ID`."""
        return headers.plain_name(self.heading(column))

    def named(self, names: Iterable[str]) -> int | None:
        """The column headed by the earliest of some plain names that the header has, or None."""
        present = [headers.plain_name(heading) for heading in self.header]
        for name in names:
            if name in present:
                return present.index(name)
        return None

    def has_blank_record(self) -> bool:
        """Whether a blank line, or a spreadsheet's empty row, comes after the first row."""
        start = self.rows[0].number if self.rows else 0
        return any(not any(record.cells) for record in self.records[start:])

    def take_as_header(self, header: GridRecord) -> None:
        """Make a record the header, so that only the records below it are rows."""
        self._end_preamble_with(header)
        self.header = tuple(header.cells)
        self.most = max(self.most, filled(header.cells))
        below = self.records[header.number + 1 :]
        self.rows = [row for row in below if is_content(row.text) or self._is_false_comment(row)]

    def _end_preamble_with(self, last: GridRecord) -> None:
        """Put a record, and all those above it, in the preamble."""
        self.preamble = sum(record.line_count for record in self.records[: last.number + 1])
        self.rows = [row for row in self.rows if row.number > last.number]

    def _is_false_comment(self, record: GridRecord) -> bool:
        """Whether a record starts as comments do, but has a cell for each heading: `#win,NOUN`.

        That is no evidence where spaces separate the cells, since a remark has spaces too.
        """
        if len(self.separator) > 1 or not record.text.startswith(COMMENT_MARKS):
            return False
        return len(self.header) > 1 and filled(record.cells) == len(self.header)

    def _is_header(self, row: GridRecord) -> bool:
        """Whether a row is the header. Only the first row may be so with a single known heading."""
        if headers.is_header(row.cells):
            return True
        return row is self.rows[0] and self._heads_the_rest(row)

    def _heads_the_rest(self, first: GridRecord) -> bool:
        """Whether the first row is a header such as `word,checked`, which names only the words.

        The risk is a corpus that happens to start with the word "word", "form" or "text".
        """
        if len(self.separator) > 1:  # no spreadsheet separates its cells by runs of spaces
            return False
        cells = [cell for cell in first.cells if cell]
        others = [cell for cell in cells if cell.lower() not in headers.WORD_NAMES]
        if len(others) == len(cells):  # nothing names a column of words
            return False
        if not others:  # `word` alone heads a CSV file, but elsewhere may be the first of a list
            return self.separator in (",", ";")
        if any(map(str.isupper, others)) and not all(map(str.isupper, cells)):
            return False  # `word,NOUN` is a word and its tag, though `WORD,NOTES` is a header
        # `word,noun` is a word and its tag if `noun` comes again, and `word,_` is an untagged word.
        cells_below = {cell for row in self.rows[1:] for cell in row.cells}
        return "_" not in others and cells_below.isdisjoint(others)

    def _is_title(self, first: GridRecord) -> bool:
        """Whether the first row of a table with no header is a title, as `My tagged sentences` is.

        A title is a phrase that does not fit the columns, and has a blank line below it.
        """
        below = first.number + 1
        if below == len(self.records) or any(self.records[below].cells):
            return False
        fits_columns = self.least <= filled(first.cells) <= self.most
        return not fits_columns and " " in first.text.strip()
