"""What the tokeniser makes of raw text: chunks between spaces, their tokens, and their words."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.text.letters import code_points
from hmm_cli.text.sentences import Sentences
from hmm_cli.tokenise.spaces import GAPS

# Once all white space has been made plain, these two control codes are free to mark a chunk.
HELD_SPACE = "\x1e"  # stands for a space inside a word
NO_SPACE = "\x1f"  # ends a chunk that touched the next one, in a script without spaces

_GAP_CODES = code_points(GAPS)


class WrittenToken(NamedTuple):
    """A stretch of text, and the word or words that it stands for: `du` stands for `de`, `le`."""

    text: str
    words: tuple[str, ...]

    @classmethod
    def of(cls, word: str) -> WrittenToken:
        """A token that is one word, written as it is."""
        return cls(word, (word,))


class Chunk(NamedTuple):
    """The text between two spaces, cut into tokens."""

    text: str  # with any `HELD_SPACE` and `NO_SPACE`
    tokens: tuple[WrittenToken, ...]
    words: tuple[str, ...]  # of all its tokens
    questions: int  # what depends on its neighbours, as a sum of the flags in `tokeniser.py`


def words_of(tokens: Sequence[WrittenToken]) -> tuple[str, ...]:
    """The words of some tokens, in order."""
    return tuple([word for token in tokens for word in token.words])


class Written(NamedTuple):
    """How a word was written."""

    token: str  # the text of the token that it starts, if it starts one
    size: int  # that token's number of words
    glued: bool  # whether the token has no space after it


class Tokenised(NamedTuple):
    """Lines of text as sentences. The spellings are the words of each distinct chunk in turn."""

    sentences: Sentences
    line_bounds: Ints  # how many words lie before each line, and before the end
    chunks: list[Chunk]

    def written(self) -> list[Written]:
        """How each of the sentences' spellings was written."""
        written = []
        for chunk in self.chunks:
            for number, token in enumerate(chunk.tokens, 1):
                glued = number < len(chunk.tokens) or chunk.text[-1] == NO_SPACE
                size = len(token.words)
                written.append(Written(token.text, size, glued))
                written += [Written("", size, glued)] * (size - 1)
        return written

    def spans(self, text: str) -> Ints:
        """Where each word starts and ends in the text that was split, as a (words, 2) array."""
        (inked,) = np.isin(code_points(text), _GAP_CODES, invert=True, kind="table").nonzero()
        moves = np.fromiter(chain.from_iterable(map(_moves, self.chunks)), np.intp).reshape(-1, 2)
        steps, sizes = moves[self.sentences.spelling_ids].T
        ends = steps.cumsum()
        return np.stack((inked[ends - sizes], inked[ends - 1] + 1), axis=1)


def _moves(chunk: Chunk) -> Iterator[int]:
    """Two numbers for each of a chunk's words: how far on its end lies, and how long it is.

    Spaces are not counted. `don't` gives 2, 2 and 3, 3. The words of `du` are not spelt out in it,
    so both cover all of it, and it gives 2, 2 and 0, 2.
    """
    for text, words in chunk.tokens:
        if len(words) > 1 and "".join(words) == text:
            for word in words:
                size = len(word) - word.count(" ")
                yield from (size, size)
        else:
            size = len(text) - text.count(" ")
            yield from (size, size)
            yield from (0, size) * (len(words) - 1)
