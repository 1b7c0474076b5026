"""What the tokeniser makes of raw text: chunks between spaces, their tokens, and their words."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints, ranges
from hmm_cli.model.sentences import Sentences
from hmm_cli.text.blocks import BOM
from hmm_cli.text.spaces import WHITE_SPACE

_GAPS = np.array(list(map(ord, WHITE_SPACE + BOM)))


class Opening(IntEnum):
    """How much a chunk looks like the start of a sentence."""

    NEVER = 0  # punctuation that belongs to what came before
    LOWER_CASE = 1
    POSSIBLE = 2
    LIKELY = 3  # a capitalised word that the corpus rarely has in mid-sentence
    UNREACHABLE = 4  # no chunk has it: it is needed where no sentence can end


class Token(NamedTuple):
    """A stretch of text, and the word or words that it stands for."""

    text: str
    words: tuple[str, ...]


class Chunk(NamedTuple):
    """The text between two spaces."""

    words: tuple[str, ...]
    tokens: tuple[Token, ...]
    opening: Opening
    needs: Opening  # the next chunk starts a sentence if its opening is at least this


class Chunked(NamedTuple):
    """Sentences of chunks, held flat: the chunk at place i is `chunks[picks[i]]`."""

    chunks: list[Chunk]
    picks: Ints
    bounds: Ints

    def words(self) -> Sentences:
        """The same sentences, as words."""
        spelt = [chunk.words for chunk in self.chunks]
        sizes = np.fromiter(map(len, spelt), np.intp)
        picks, owners = ranges((sizes.cumsum() - sizes).take(self.picks), sizes.take(self.picks))
        return Sentences(list(chain.from_iterable(spelt)), picks, owners.searchsorted(self.bounds))

    def tokens(self) -> Iterator[list[tuple[Token, ...]]]:
        """Each sentence's tokens, grouped by the spaces between them."""
        groups = [self.chunks[pick].tokens for pick in self.picks.tolist()]
        return (groups[start:end] for start, end in pairwise(self.bounds.tolist()))

    def spans(self, text: str, words: Sentences) -> Ints:
        """Where each of `words()` starts and ends in the text that was split: (words, 2)."""
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        (inked,) = np.isin(codes, _GAPS, invert=True, kind="table").nonzero()
        moves = chain.from_iterable(map(_moves, self.chunks))
        steps, sizes = np.fromiter(moves, np.intp).reshape(-1, 2)[words.picks].T
        ends = steps.cumsum()
        return np.stack((inked[ends - sizes], inked[ends - 1] + 1), axis=1)


def _moves(chunk: Chunk) -> Iterator[int]:
    """For each word, how far on its end is and how long it is, not counting spaces."""
    for text, words in chunk.tokens:
        if len(words) > 1 and "".join(words) == text:
            for word in words:
                yield from (len(word) - word.count(" "),) * 2
        else:  # the words of `du` both get all of it
            size = len(text) - text.count(" ")
            yield from (size, size) + (0, size) * (len(words) - 1)
