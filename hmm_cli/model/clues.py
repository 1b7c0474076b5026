"""What words' spellings say about them, worked out a kind of clue at a time for speed."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from operator import itemgetter
from unicodedata import category

Column = tuple[str, Iterable[str]]  # a kind of clue, and each word's value: empty if it has none

_PIECES = [
    *((f"last {n}", itemgetter(slice(-n, None))) for n in (1, 2, 3, 4, 5)),
    *((f"first {n}", itemgetter(slice(n))) for n in (1, 2, 3, 4)),
    # In a language that stacks suffixes, the telling one is seldom the last.
    *(("holds", itemgetter(slice(-n - 3, -n))) for n in (3, 4, 5, 6)),
]
_STEMS = [(itemgetter(slice(-n)), itemgetter(slice(-n, None))) for n in (1, 2, 3, 4)]
_ENDINGS = [(itemgetter(slice(n, None)), itemgetter(slice(n))) for n in (1, 2, 3)]
SHORTEST = {"holds": 3}  # a piece cut short by the start of the word is not learnt
_LENGTHS = [f" {n}" for n in range(6)]
_PARTS = re.compile("[- ']")
_NO_PARTS = ("", "")
_PART_CLUES = ("first part", "last part")


class Clues:
    """Finds clues in words themselves, and in the known words inside them."""

    def __init__(self, words: Mapping[str, Mapping[str, int]]) -> None:
        self._words = words

        @cache
        def usual_state(word: str) -> str:
            return max(sorted(words[word]), key=words[word].__getitem__)

        self._usual = usual_state
        self._known = set(words)  # which says "no" faster than a dictionary does
        self._in_any_case = set(map(str.lower, words))  # most new words are ruled out by this alone

    def __call__(self, words: Sequence[str], shapes: Sequence[str]) -> Iterator[Column]:
        known, usual = self._known, self._usual
        lower = list(map(str.lower, words))
        yield "shape", shapes
        yield "starts with", map(category, map(itemgetter(0), words))
        sizes = zip(shapes, map(len, lower), strict=True)
        yield "shape, length", [shape[:2] + (_LENGTHS[n] if n < 6 else " 6+") for shape, n in sizes]
        for kind, piece in _PIECES:
            yield kind, map(piece, lower)
        for stem, cut in _STEMS:
            yield (
                "known stem",
                [
                    f"{usual(s)} + {cut(w)}" if (s := stem(w)) in known and s[1:] else ""
                    for w in lower
                ],
            )
        for ending, cut in _ENDINGS:
            yield (
                "known ending",
                [
                    f"{cut(w)} + {usual(s)}" if (s := ending(w)) in known and s[2:] else ""
                    for w in lower
                ],
            )
        cases = map(self._other_case, words, lower, shapes)
        yield from zip(("other case", "other case mostly"), zip(*cases, strict=True), strict=True)
        parts = [_NO_PARTS if word.isalpha() else self._parts(word) for word in lower]
        yield from zip(_PART_CLUES, zip(*parts, strict=True), strict=True)

    def _other_case(self, word: str, lower: str, shape: str) -> tuple[str, str]:
        for other in (lower, word.capitalize(), word.upper()) if lower in self._in_any_case else ():
            if other != word and other in self._words:
                states = " ".join(sorted(self._words[other]))
                return f"{states}, here {shape[:2]}", f"{self._usual(other)}, here {shape[0]}"
        return f"none, here {shape[:2]}", ""

    def _parts(self, word: str) -> tuple[str, ...]:
        """The usual states of the ends of a compound, or of a word with spaces in it."""
        first, *rest = _PARTS.split(word)
        if not rest:
            return _NO_PARTS
        return tuple(self._usual(e) if e in self._words else "unknown" for e in (first, rest[-1]))
