"""Blocks of input to `tag`, cut into sentences, with where each word came from.

Every reader makes a `Passage` and every writer takes one, so any input can become any output.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.rows import Rows
from hmm_cli.text.sentences import Sentences
from hmm_cli.tokenise.chunks import Written
from hmm_cli.tokenise.tokeniser import Tokeniser


class Passage(NamedTuple):
    """Sentences, none of them empty, from one block or from those of several small files.

    Blocks are made of units, and units of whole sentences. A *unit* is what becomes a line of
    inline output: a line, a paragraph, a sentence or a spreadsheet's cell. It may be empty.

    The fields that are functions cost time, so only the writers that need them call them.
    """

    blocks: Sequence[Block]
    sentences: Sentences
    unit_bounds: Ints  # (units + 1,) how many words lie before each unit
    block_bounds: Ints  # (blocks + 1,) how many units lie before each block
    lines: Callable[[], Ints]  # (words,) each word's line in its file
    written: Callable[[], list[Written]] | None = None  # how each spelling was written, if known
    spans: Callable[[], Ints] | None = None  # (words, 2) each word's start and end, in raw text
    rows: Sequence[Rows] = ()  # each block's rows, if the blocks are of tables
    row_numbers: Ints | None = None  # (units,) each unit's row in its sheet, if units are cells

    def word_bounds(self) -> list[int]:
        """How many words lie before each block, and then the total."""
        bounds: list[int] = self.unit_bounds.take(self.block_bounds).tolist()
        return bounds

    def sentence_bounds(self) -> list[int]:
        """How many sentences lie before each block, and then the total."""
        bounds: list[int] = self.sentences.bounds.searchsorted(self.word_bounds()).tolist()
        return bounds

    def by_block(self, texts: list[str]) -> list[str]:
        """Join a text for each sentence into a text for each block."""
        return ["".join(texts[start:end]) for start, end in pairwise(self.sentence_bounds())]

    def origins(self) -> Iterator[tuple[Block, int]]:
        """Each sentence's block, and the line of its file on which it starts."""
        first_words = self.sentences.bounds[:-1]
        owners = np.searchsorted(self.word_bounds(), first_words, "right") - 1
        blocks = [self.blocks[owner] for owner in owners.tolist()]
        return zip(blocks, self.lines()[first_words].tolist(), strict=True)

    def sentence_rows(self) -> Ints | None:
        """The number of each sentence's row in its spreadsheet, or None if units are not cells."""
        if self.row_numbers is None:
            return None
        first_words = self.sentences.bounds[:-1]
        units = self.unit_bounds.searchsorted(first_words, "right") - 1
        return self.row_numbers[units]

    def place(self, word: int) -> str:
        """Say where the word of this number is, for a message: `book.txt, line 3`."""
        owner = int(np.searchsorted(self.word_bounds(), word, "right")) - 1
        return f"{self.blocks[owner].source}, line {self.lines()[word]}"

    def by_sentence(self) -> Passage:
        """The same words, with each sentence as a unit and a block, so that it is written apart."""
        return self._replace(
            blocks=[block for block, _ in self.origins()],
            unit_bounds=self.sentences.bounds,
            block_bounds=np.arange(len(self.sentences.bounds)),
            row_numbers=self.sentence_rows(),
        )

    def word_lists(self) -> list[list[str]]:
        """Each sentence's words."""
        return list(self.sentences.split(self.sentences.words()))


def from_rows(tables: Sequence[Rows], _: Tokeniser) -> Passage:
    """Make a passage from each block's rows, where a row is one word. A sentence is a unit."""
    words: list[str] = []
    sentence_bounds = [0]
    block_bounds = [0]
    for rows in tables:
        sentence_bounds += [len(words) + end for end in rows.bounds()[1:]]
        block_bounds.append(len(sentence_bounds) - 1)
        words += rows.column(rows.layout.word)

    def lines() -> Ints:
        """Each word's line in its file."""
        return np.array([line for rows in tables for line in rows.row_lines()], np.intp)

    def written() -> list[Written]:
        """Each word as a written token by itself, with a space after it unless its file says no."""
        tokens = [Written(word, 1, False) for word in words]
        first_word = 0
        for rows in tables:
            for row in rows.glued:
                tokens[first_word + row] = tokens[first_word + row]._replace(glued=True)
            first_word += rows.count
        return tokens

    sentences = Sentences.flat(words, sentence_bounds)
    return Passage(
        blocks=[rows.block for rows in tables],
        sentences=sentences,
        unit_bounds=sentences.bounds,
        block_bounds=np.array(block_bounds),
        lines=lines,
        written=written,
        rows=tables,
    )
