"""Cuts the punctuation in a chunk from its words, or leaves it in, as a model's corpus would."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.forms import ANY_DIGIT, normalise
from hmm_cli.tokenise.decisions import Vocabulary
from hmm_cli.tokenise.pieces import LETTERS, NUMBER, cut_everywhere, fold

MAX_WHOLE_PIECES = 8  # the longest stretch that is looked up as a word that holds punctuation
AROUND_WORDS = "\"'“”‘’«»()[].,;:!?…"

# Patterns of neighbouring pieces that stay together unless the corpus shows otherwise. In them, `a`
# is letters and `0` is a number. A chunk has a space in it only where a word holds one.
JOINED_LINKS = frozenset(
    {"a0", "0a", "a'a", "0'a", "a&a", "a·a", "0/0", "a.a", "a.0", "0.a"}
    | {left + link + right for left in "a0" for link in "-_ " for right in "a0"}
)
_HEAD = 4  # characters at the start of a piece, by which it is first looked up
_DIGIT = re.compile(r"\d")


class Link(NamedTuple):
    """Two pieces of letters or digits that touch, or have one mark between them."""

    first: int
    last: int
    pattern: str  # their kinds and the mark, as in `a-a`


def outline(text: str) -> str:
    """The spelling under which a word that holds punctuation is looked up: `3.` becomes `⓪.`."""
    return _DIGIT.sub(ANY_DIGIT, normalise(text))


def links(kinds: Sequence[str]) -> Iterator[Link]:
    """The links among a chunk's pieces, given their kinds. `a`, `-`, `0` has one, `a-0`."""
    first = None
    for last, kind in enumerate(kinds):
        if kind in (LETTERS, NUMBER):
            if first is not None and last - first <= 2:
                yield Link(first, last, "".join(kinds[first : last + 1]))
            first = last


def stretches(pieces: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
    """Each run of two or more pieces from `start`, longest first, as its end and its text."""
    for end in range(min(len(pieces), start + MAX_WHOLE_PIECES), start + 1, -1):
        yield end, "".join(pieces[start:end])


def is_initials(text: str) -> bool:
    """Whether text is letters with a full stop after each: `J.`, `U.S.` or `e.g.`, but not `x.`."""
    letters = text[::2]
    is_dotted = text[1::2] == "." * len(letters)
    return is_dotted and letters.isalpha() and (len(letters) > 1 or letters.isupper())


class WordCutter:
    """Applies one model's rules for punctuation."""

    def __init__(self, rules: TokenRules, vocabulary: Vocabulary) -> None:
        self._rules = rules
        self._knows = vocabulary.knows
        self._links = dict.fromkeys(JOINED_LINKS, True) | dict(rules.links)
        self._whole_heads = {text[:size] for text in rules.whole for size in range(1, _HEAD + 1)}

    def cut(self, chunk: str) -> list[str]:
        """Cut a chunk into tokens that may still hold clitics: `(e-mail),` gives four."""
        if chunk.isalpha():
            return [chunk]
        if chunk[:-1].isalpha() and chunk[-1] in AROUND_WORDS:
            # Most other chunks are a word and one mark, and need none of the work below.
            return [chunk] if self._is_whole(normalise(chunk)) else [chunk[:-1], chunk[-1]]
        pieces, kinds = cut_everywhere(chunk)
        joined = self._linked_pieces(pieces, kinds)
        outlines = pieces if outline(chunk) == chunk else list(map(outline, pieces))
        self._join_whole_words(outlines, joined)
        if not joined and " " not in chunk:
            return pieces
        starts = [number for number in range(len(pieces)) if number not in joined]
        tokens = ["".join(pieces[start:end]) for start, end in pairwise([*starts, len(pieces)])]
        return [token for token in tokens if not token.isspace()] if " " in chunk else tokens

    def is_run_on(self, before: str, after: str) -> bool:
        """Whether the words around a full stop are of two sentences, as in `late.We`."""
        return after in self._rules.starters and len(before) > 1 and self._knows(before)

    def _linked_pieces(self, pieces: Sequence[str], kinds: Sequence[str]) -> set[int]:
        """The numbers of the pieces that a link joins to the piece before them."""
        joined: set[int] = set()
        for first, last, pattern in links(kinds):
            if pattern == "a.a" and self.is_run_on(pieces[first], pieces[last]):
                continue
            # `B204K` and `9x13` are codes, but `5km` is a number and its unit.
            is_code = pattern == "0a" and (first in joined or NUMBER in kinds[last + 1 : last + 2])
            prefix = pieces[first] + pieces[first + 1]
            if self._links.get(pattern) or is_code or fold(prefix) in self._rules.bound:
                joined.update(range(first + 1, last + 1))
        return joined

    def _join_whole_words(self, outlines: Sequence[str], joined: set[int]) -> None:
        """Add to `joined` the pieces of the longest stretches that the corpus keeps whole."""
        start = 0
        while start < len(outlines) - 1:
            # Few pieces can start such a stretch, and ruling out the others saves much time.
            if outlines[start + 1] == "." or outlines[start][:_HEAD] in self._whole_heads:
                for end, stretch in stretches(outlines, start):
                    if self._is_whole(stretch, starts_word=start not in joined):
                        joined.update(range(start + 1, end))
                        start = end - 1
                        break
            start += 1

    def _is_whole(self, stretch: str, starts_word: bool = True) -> bool:
        """Whether the corpus keeps an outline whole. If it has never had it, initials are kept."""
        if stretch in self._rules.whole:
            return self._rules.whole[stretch]
        return starts_word and stretch[1:2] == "." and is_initials(stretch)
