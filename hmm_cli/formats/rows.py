"""A block of a tagged file as rows and sentences, for `train`, `eval` and `tag` alike."""

import re
from collections.abc import Sequence
from itertools import accumulate
from operator import itemgetter

from hmm_cli.errors import HmmError, quote
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.cells import Record
from hmm_cli.formats.layout import Layout
from hmm_cli.tokenise.pieces import is_closer, is_final

_NOT_A_WORD = re.compile(r"(\d{1,9})([-.])(\d{1,9})")  # the id of a range or of an empty node


class Rows:
    """A block's records, and the cells of those that hold a word. Each format fills them."""

    def __init__(self, block: Block, layout: Layout, table: Sequence[Record] = ()) -> None:
        """Start with no rows. Each line is a record, unless the block was read as a `table`."""
        self.block, self.layout, self.table = block, layout, table
        self.records = [record.text for record in table] or block.lines()
        self.lines: Sequence[int] = range(len(self.records))  # where each record starts
        if table:
            self.lines = [0, *accumulate(text.count("\n") + 1 for text in self.records)]
        self.cells: list[list[str]] = []
        self.places: list[int] = []  # the record that each row is in
        self.multiwords: list[tuple[int, int, list[str]]] = []  # first row, rows spanned, cells
        self.glued: list[int] = []  # rows that have no space after them
        self.spaces = 0  # rows left out because their word is only a no-break space
        self.complete = 0  # the records before this one hold only whole sentences
        self._ends = [0]

    def bounds(self) -> list[int]:
        """Where the sentences start and end, among the rows."""
        return sorted({*self._ends, len(self.cells)})

    def column(self, column: int) -> list[str]:
        """One cell of every row."""
        return list(map(itemgetter(column), self.cells))

    def row_lines(self) -> list[int]:
        """Each row's line in the file."""
        return [self.block.line + self.lines[place] for place in self.places]

    def error(self, place: int, problem: str) -> HmmError:
        """An error that quotes a record."""
        return self.block.error(
            self.lines[place], f"{problem}: {quote(self.records[place].rstrip(chr(13)))}"
        )

    def add(self, place: int, cells: list[str]) -> None:
        """Add a word's row."""
        self.cells.append(cells)
        self.places.append(place)

    def end_sentence(self, next_place: int) -> None:
        """End any sentence, just before a record."""
        self._ends.append(len(self.cells))
        self.complete = next_place

    def in_sentence(self) -> bool:
        """Whether a sentence has begun and not ended."""
        return len(self.cells) > self._ends[-1]

    def skip_non_word(self, identifier: str, cells: list[str]) -> bool:
        """Whether a row is a range, which is noted, or an empty node."""
        match = _NOT_A_WORD.fullmatch(identifier)
        if match and match[2] == "-":
            self.multiwords.append((len(self.cells), int(match[3]) - int(match[1]) + 1, cells))
        return bool(match)

    def follows_final_punctuation(self, word: str) -> bool:
        """Whether a word starts a sentence, in a file where nothing else shows that."""
        if not self.layout.unbroken or not self.in_sentence():
            return False
        last = self.cells[-1][self.layout.word]
        if _trails(last) and len(self.cells) - self._ends[-1] > 1:
            last = self.cells[-2][self.layout.word]
        return is_final(last) and not is_final(word) and not _trails(word)

    def complete_characters(self) -> int:
        """How much of the block holds only whole sentences."""
        return min(
            sum(map(len, self.records[: self.complete])) + self.complete, len(self.block.text)
        )


def _trails(word: str) -> bool:
    return word == '"' or is_closer(word)
