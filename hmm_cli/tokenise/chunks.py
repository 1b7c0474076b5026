"""What the tokeniser makes of raw text: chunks between spaces, their tokens, and their words."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.text.sentences import Sentences
from hmm_cli.tokenise.spaces import GAPS
from hmm_cli.tokenise.words import Token

_GAP_CODES = np.array(list(map(ord, GAPS)))


class Chunk(NamedTuple):
    """The text between two spaces."""

    words: tuple[str, ...]
    tokens: tuple[Token, ...]
    signs: bytes  # for finding sentences: its opening, its needs and its kind


class Written(NamedTuple):
    """How a word was written."""

    token: str  # the text of the token that it starts, if it starts one
    size: int  # that token's number of words
    glued: bool  # whether the token has no space after it


class Tokenised(NamedTuple):
    """Lines of text as sentences. The spellings are the words of each chunk in turn."""

    sentences: Sentences
    line_bounds: Ints  # how many words lie before each line, and before the end
    chunks: list[Chunk]

    def written(self) -> list[Written]:
        """How each spelling was written."""
        return [
            Written("" if i else token.text, len(token.words), place < len(chunk.tokens))
            for chunk in self.chunks
            for place, token in enumerate(chunk.tokens, 1)
            for i in range(len(token.words))
        ]

    def spans(self, text: str) -> Ints:
        """Where each word starts and ends in the text that was split: (words, 2)."""
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        (inked,) = np.isin(codes, _GAP_CODES, invert=True, kind="table").nonzero()
        moves = chain.from_iterable(map(_moves, self.chunks))
        steps, sizes = np.fromiter(moves, np.intp).reshape(-1, 2)[self.sentences.spelling_ids].T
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
