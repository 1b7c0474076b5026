"""A block of a tagged file as rows and sentences, for `train`, `eval` and `tag` alike.

Every format's parser goes through a block's records, and calls `add` for each word and
`end_sentence` at each break. A record's *place* is its number in the block. Here the one row has
the place 1:

    # a comment
    Go    VERB
"""

import re
from collections.abc import Sequence
from itertools import accumulate
from operator import itemgetter

from hmm_cli.errors import HmmError, quote
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.cells import Record
from hmm_cli.formats.layout import Layout
from hmm_cli.tokenise.pieces import is_closer, is_final

# CoNLL-U's id for a range of words, such as `3-4`, or for an empty node, such as `3.1`.
_NOT_A_WORD = re.compile(r"(?P<first>\d{1,9})(?P<mark>[-.])(?P<last>\d{1,9})")


class Rows:
    """A block's records, and the cells of those that hold a word. Each format fills them."""

    def __init__(self, block: Block, layout: Layout, table: Sequence[Record] = ()) -> None:
        """Start with no rows. Each line is a record, unless the block was read as a `table`."""
        self.block = block
        self.layout = layout
        self.table = table
        self.records: list[str]  # the text of each record
        self.lines: Sequence[int]  # the line of the block at which each record starts, from 0
        if table:
            self.records = [record.text for record in table]
            self.lines = [0, *accumulate(text.count("\n") + 1 for text in self.records)]
        else:
            self.records = block.lines()
            self.lines = range(len(self.records))
        self.cells: list[list[str]] = []  # the cells of each row that came through `add`
        self.record_numbers: list[int] = []  # the record that each row is in
        self.multiwords: list[tuple[int, int, list[str]]] = []  # first row, rows spanned, cells
        self.glued: list[int] = []  # rows that have no space after them
        self.spaces = 0  # rows left out because their word is only a no-break space
        self.complete = 0  # the records before this one hold only whole sentences
        self._ends = [0]  # how many rows there were at each sentence break

    @property
    def count(self) -> int:
        """How many rows there are."""
        return len(self.record_numbers)

    def bounds(self) -> list[int]:
        """How many rows lie before each sentence, and then the total. No sentence is empty."""
        return sorted({*self._ends, self.count})

    def column(self, column: int) -> list[str]:
        """Every row's cell in a column."""
        return list(map(itemgetter(column), self.cells))

    def row_lines(self) -> list[int]:
        """Each row's line in the file."""
        return [self.block.line + self.lines[place] for place in self.record_numbers]

    def sheet_rows(self) -> list[int]:
        """Each row's number in its file, as a spreadsheet would count it."""
        return [self.block.records + place + 1 for place in self.record_numbers]

    def error(self, place: int, problem: str) -> HmmError:
        """An error that names a problem, and gives the line and text of the record at a place."""
        text = self.records[place].rstrip("\r")
        return self.block.error(self.lines[place], f"{problem}: {quote(text)}")

    def wrong_width(self, place: int, expected: int, found: int) -> HmmError:
        """An error for the record at a place, which has too many cells or too few."""
        return self.error(place, f"this line should have {expected} columns, but it has {found}")

    def add(self, place: int, cells: list[str]) -> None:
        """Add the cells of a word's row, which is in the record at a place."""
        self.cells.append(cells)
        self.record_numbers.append(place)

    def end_sentence(self, next_place: int) -> None:
        """End the sentence, if one has begun, just before the record at `next_place`."""
        self._ends.append(self.count)
        self.complete = next_place

    def in_sentence(self) -> bool:
        """Whether a sentence has begun and not ended."""
        return self.count > self._ends[-1]

    def skip_non_word(self, identifier: str, cells: list[str]) -> bool:
        """Whether a record's id shows that it is a range of words or an empty node, not a word.

        A range, such as `3-4 don't`, is noted in `multiwords` with its cells.
        """
        match = _NOT_A_WORD.fullmatch(identifier)
        if match and match["mark"] == "-":
            size = int(match["last"]) - int(match["first"]) + 1
            self.multiwords.append((self.count, size, cells))
        return bool(match)

    def follows_final_punctuation(self, word: str) -> bool:
        """Whether the next word starts a sentence, in a file where only punctuation shows that.

        After `Stop !` or `Stop ! "`, the word `He` does, but another `!` or a `)` does not.
        """
        if not self.layout.unbroken or not self.in_sentence():
            return False
        last = self.cells[-1][self.layout.word]
        if _may_trail(last) and self.count - self._ends[-1] > 1:
            last = self.cells[-2][self.layout.word]
        return is_final(last) and not is_final(word) and not _may_trail(word)

    def complete_characters(self) -> int:
        """How many characters at the start of the block hold only whole sentences."""
        line_feeds = self.complete  # one after each record, though the file's last may lack it
        characters = sum(map(len, self.records[: self.complete])) + line_feeds
        return min(characters, len(self.block.text))


def _may_trail(word: str) -> bool:
    """Whether a word is a quotation mark or bracket that may follow its sentence's full stop."""
    return word == '"' or is_closer(word)
