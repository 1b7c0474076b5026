"""A block of sentences, held flat so that nothing is done once per sentence in Python."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from hmm_cli.arrays import Ints, objects

BLOCK_WORDS = 25_000  # decoded at once, however many sentences a caller passes

Value = TypeVar("Value")


class Sentences(NamedTuple):
    """Word i is `spellings[spelling_ids[i]]`. A reader that spots repeats spares their look-ups."""

    spellings: list[str]
    spelling_ids: Ints
    bounds: Ints  # sentence i is words bounds[i] to bounds[i + 1]

    @classmethod
    def of(cls, sentences: Iterable[Iterable[str]]) -> "Sentences":
        """From each sentence's words."""
        words: list[str] = []
        bounds = [0]
        for sentence in sentences:
            words += sentence
            bounds.append(len(words))
        return cls.flat(words, bounds)

    @classmethod
    def flat(cls, words: list[str], bounds: Sequence[int]) -> "Sentences":
        """From all the words, and where the sentences start and end."""
        return cls(words, np.arange(len(words)), np.array(bounds))

    def words(self, places: Ints | slice = slice(None)) -> list[str]:
        """The words at some places, or all of them."""
        words: list[str] = objects(self.spellings).take(self.spelling_ids[places]).tolist()
        return words

    def split(self, values: list[Value]) -> Iterator[list[Value]]:
        """Deal out a value for each word, sentence by sentence."""
        return (values[start:end] for start, end in pairwise(self.bounds.tolist()))


def in_blocks(
    sentences: Iterable[Value], words_of: Callable[[Value], Sized], size: int = BLOCK_WORDS
) -> Iterator[list[Value]]:
    """Group sentences of any kind into blocks of about `size` words, which decode fast."""
    block: list[Value] = []
    words = 0
    for sentence in sentences:
        block.append(sentence)
        words += len(words_of(sentence)) + 1
        if words >= size:
            yield block
            block = []
            words = 0
    if block:
        yield block
