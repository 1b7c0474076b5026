"""Blocks of input to `tag`, cut into sentences, with where each word came from."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.rows import Rows
from hmm_cli.text.sentences import Sentences
from hmm_cli.tokenise.chunks import Written


class Passage(NamedTuple):
    """Sentences, none of them empty, from one block or from those of several small files.

    A *unit* is what becomes a line of inline output: a line, a paragraph, a sentence or a cell.
    Each of the `bounds` says how many things lie before each item, and before the end.
    """

    blocks: Sequence[Block]
    sentences: Sentences
    unit_bounds: Ints  # of words
    block_bounds: Ints  # of units
    lines: Callable[[], Ints]  # each word's line in its file
    written: Callable[[], list[Written]] | None = None  # how each spelling was, if that is known
    spans: Callable[[], Ints] | None = None  # each word's start and end, in raw text
    rows: Sequence[Rows] = ()  # each block's, if it is a table
    row_numbers: Ints | None = None  # each unit's row, if it is a cell

    def word_bounds(self) -> list[int]:
        """How many words lie before each block."""
        bounds: list[int] = self.unit_bounds.take(self.block_bounds).tolist()
        return bounds

    def sentence_bounds(self) -> list[int]:
        """How many sentences lie before each block."""
        bounds: list[int] = self.sentences.bounds.searchsorted(self.word_bounds()).tolist()
        return bounds

    def by_block(self, texts: list[str]) -> list[str]:
        """Join a text for each sentence into one for each block."""
        return ["".join(texts[start:end]) for start, end in pairwise(self.sentence_bounds())]

    def origins(self) -> Iterator[tuple[Block, int]]:
        """Each sentence's block, and the line on which it starts."""
        starts = self.sentences.bounds[:-1]
        blocks = np.searchsorted(self.word_bounds(), starts, "right") - 1
        return zip(
            map(self.blocks.__getitem__, blocks.tolist()),
            self.lines()[starts].tolist(),
            strict=True,
        )

    def place(self, word: int) -> str:
        """A word's file and line."""
        block = self.blocks[int(np.searchsorted(self.word_bounds(), word, "right")) - 1]
        return f"{block.source}, line {self.lines()[word]}"

    def by_sentence(self) -> "Passage":
        """The same words, with each sentence as a unit and a block, so that it is written apart."""
        bounds = self.sentences.bounds
        units = self.unit_bounds.searchsorted(bounds[:-1], "right") - 1
        return self._replace(
            blocks=[block for block, _ in self.origins()],
            unit_bounds=bounds,
            block_bounds=np.arange(len(bounds)),
            row_numbers=None if self.row_numbers is None else self.row_numbers[units],
        )

    def word_lists(self) -> list[list[str]]:
        """Each sentence's words."""
        return list(self.sentences.split(self.sentences.words()))


def from_rows(tables: Sequence[Rows]) -> Passage:
    """CoNLL-U, or any other file with a token a line."""
    words: list[str] = []
    bounds, block_bounds = [0], [0]
    for rows in tables:
        bounds += [len(words) + end for end in rows.bounds()[1:]]
        block_bounds.append(len(bounds) - 1)
        words += rows.column(rows.layout.word)

    def lines() -> Ints:
        return np.array([line for rows in tables for line in rows.row_lines()], np.intp)

    def written() -> list[Written]:
        found = [Written(word, 1, False) for word in words]
        for rows, start in zip(tables, map(bounds.__getitem__, block_bounds), strict=False):
            for row in rows.glued:
                found[start + row] = found[start + row]._replace(glued=True)
        return found

    sentences, blocks = Sentences.flat(words, bounds), [rows.block for rows in tables]
    return Passage(
        blocks, sentences, sentences.bounds, np.array(block_bounds), lines, written, rows=tables
    )
