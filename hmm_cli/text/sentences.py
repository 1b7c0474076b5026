"""A block of sentences, held flat so that nothing is done once per sentence in Python.

The sentences `dogs bark` and `dogs chase cats` may be held as:

    spellings     [dogs, bark, chase, cats]
    spelling_ids  [0, 1, 0, 2, 3]
    bounds        [0, 2, 5]

A spelling may be listed more than once, but a reader that spots repeats saves looking them up.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints, objects

BLOCK_WORDS = 25_000  # decoded at once, however many sentences a caller passes


class Sentences(NamedTuple):
    """The words of a block, and where its sentences start and end."""

    spellings: list[str]
    spelling_ids: Ints  # (words,) word i is `spellings[spelling_ids[i]]`
    bounds: Ints  # (sentences + 1,) sentence i is words bounds[i] to bounds[i + 1]

    @classmethod
    def of(cls, sentences: Iterable[Iterable[str]]) -> Sentences:
        """Make a block from the words of each sentence."""
        words: list[str] = []
        bounds = [0]
        for sentence in sentences:
            words += sentence
            bounds.append(len(words))
        return cls.flat(words, bounds)

    @classmethod
    def flat(cls, words: list[str], bounds: Sequence[int]) -> Sentences:
        """Make a block from all its words and its sentences' bounds, without spotting repeats."""
        return cls(spellings=words, spelling_ids=np.arange(len(words)), bounds=np.array(bounds))

    def words(self, indices: Ints | slice = slice(None)) -> list[str]:
        """Return the words at some indices of the block, or by default all its words."""
        words: list[str] = objects(self.spellings).take(self.spelling_ids[indices]).tolist()
        return words

    def split[Value](self, values: list[Value]) -> Iterator[list[Value]]:
        """Take a value for each word of the block, and yield a list of them for each sentence."""
        return (values[start:end] for start, end in pairwise(self.bounds.tolist()))


def in_blocks[Value](
    sentences: Iterable[Value], words_of: Callable[[Value], Sized], size: int = BLOCK_WORDS
) -> Iterator[list[Value]]:
    """Group sentences of any type into blocks of about `size` tokens, which decode fast.

    `words_of` gives the words of a sentence.
    """
    block: list[Value] = []
    tokens = 0
    for sentence in sentences:
        block.append(sentence)
        tokens += len(words_of(sentence)) + 1  # its words and a boundary
        if tokens >= size:
            yield block
            block = []
            tokens = 0
    if block:
        yield block
