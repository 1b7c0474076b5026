"""Many words as one array of code points, so that any piece of any word has a number at once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from unicodedata import category

import numpy as np

from hmm_cli.arrays import Ints, Keys, paired

CODE_BITS = 21  # in a Unicode code point
_BASE = 0xD6E8FEB86659FD93  # odd, so that it can be divided by; model files depend on its value
_BASES = np.array([[_BASE], [pow(_BASE, -1, 2**64)]], np.uint64)
_SHAPE_LETTERS = {"Lu": "X", "Lt": "X", "L": "x", "M": "x", "N": "d", "S": "+"}


class Letters:
    """Word i is `codes[starts[i] : ends[i]]`.

    A piece's *key* reads its letters as the digits of a number, in a huge base, modulo 2 ** 64.
    With running totals of those digits, any key is one subtraction and one shift.
    """

    def __init__(self, codes: Ints, sizes: Ints) -> None:
        self.codes, self.sizes = codes, sizes
        self.ends = sizes.cumsum()
        self.starts = self.ends - sizes
        powers, self._shifts = _BASES.repeat(len(codes) + 1, axis=1).cumprod(axis=1)
        powers[1:] = powers[:-1] * codes.astype(np.uint64)
        self._totals = powers.cumsum()

    @classmethod
    def of(cls, words: Sequence[str]) -> "Letters":
        """The letters of words, none of which is empty."""
        return cls(*_codes(words))

    def keys(self, starts: Ints, ends: Ints) -> Keys:
        """The key of each piece. An empty one has 0."""
        keys: Keys = self._totals.take(ends)
        keys -= self._totals.take(starts)
        keys *= self._shifts.take(starts)
        return keys

    def word_keys(self) -> Keys:
        """The key of each whole word."""
        return self.keys(self.starts, self.ends)


class Shapes(NamedTuple):
    """Words' kinds of character, with runs collapsed: `Falcon900` is `Xxd`, `3.50` is `d.d`."""

    letters: Letters
    openings: Ints  # the first two kinds, as one number
    categories: Ints  # the Unicode category of the first character

    @classmethod
    def of(cls, words: Sequence[str]) -> "Shapes":
        """The shapes of words, none of which is empty."""
        codes, sizes = _codes(words)
        starts, kinds = sizes.cumsum() - sizes, _KINDS.of(codes)
        is_new = np.empty(len(kinds), bool)
        np.not_equal(kinds[1:], kinds[:-1], out=is_new[1:])
        is_new[starts] = True
        shapes = Letters(kinds.compress(is_new), np.add.reduceat(is_new, starts, dtype=np.intp))
        second = shapes.codes.take(shapes.starts + 1, mode="clip") * (shapes.sizes > 1)
        openings = paired(kinds.take(starts), second, CODE_BITS)
        return cls(shapes, openings, _CATEGORIES.of(codes.take(starts)))


def as_number(text: str) -> int:
    """One or two characters as a number, as in `Shapes`."""
    return ord(text[0]) << CODE_BITS | (ord(text[1]) if text[1:] else 0)


def as_text(number: int) -> str:
    """The reverse of `as_number`."""
    first, second = divmod(number, 1 << CODE_BITS)
    return chr(first) + (chr(second) if second else "")


class _CharacterTable:
    """A number above 0 for each character, worked out when it is first met."""

    def __init__(self, classify: Callable[[str], int]) -> None:
        self._classify, self._numbers = classify, np.zeros(0x110000, np.intp)

    def of(self, codes: Ints) -> Ints:
        numbers = self._numbers.take(codes)
        if np.count_nonzero(numbers) < len(numbers):
            new = list(set(codes[numbers == 0].tolist()))
            self._numbers[new] = list(map(self._classify, map(chr, new)))
            numbers = self._numbers.take(codes)
        return numbers


def _codes(words: Sequence[str]) -> tuple[Ints, Ints]:
    codes = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
    return codes.astype(np.intp), np.fromiter(map(len, words), np.intp, len(words))


def _kind(character: str) -> int:
    if character in "\u200d\ufe0f":  # these join and colour emoji, which are symbols like any other
        return ord("+")
    name = category(character)
    return ord(_SHAPE_LETTERS.get(name) or _SHAPE_LETTERS.get(name[0], character)) or 1


_KINDS = _CharacterTable(_kind)
_CATEGORIES = _CharacterTable(lambda character: as_number(category(character)))
