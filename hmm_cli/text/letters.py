"""Many words as one array of code points, so that any piece of any word has a key at once.

A piece's key reads its letters as the digits of a number in a huge base, the lowest digit first,
modulo 2 ** 64:

    key("dog") = ord("d") + ord("o") × base + ord("g") × base²

All the words, end to end, are read in that way as one long number, with a running total. The key
of a piece is the difference of two totals, divided by the power of the base at which it starts.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from unicodedata import category

import numpy as np

from hmm_cli.arrays import Ints, Keys, paired

CODE_BITS = 21  # in a Unicode code point
_CODE_POINTS = 0x110000  # how many Unicode has

_BASE = 0xD6E8FEB86659FD93  # odd, so that it can be divided by; model files depend on its value
_INVERSE = pow(_BASE, -1, 2**64)  # multiplying by this divides by the base
_BASE_AND_INVERSE = np.array([[_BASE], [_INVERSE]], np.uint64)

# The *kind* of a character in a shape, by its Unicode category or by that category's first letter.
# Any other character, such as a punctuation mark, stands for itself.
_SYMBOL = "+"
_KIND_BY_CATEGORY = {"Lu": "X", "Lt": "X", "L": "x", "M": "x", "N": "d", "S": _SYMBOL}
_EMOJI_MARKS = "\u200d\ufe0f"  # these join and colour emoji, which are symbols like any other


class Letters:
    """The letters of many words, end to end: word i is `codes[starts[i] : ends[i]]`."""

    def __init__(self, codes: Ints, sizes: Ints) -> None:
        """Take all the code points, of shape (letters,), and each word's length, (words,)."""
        self.codes = codes
        self.sizes = sizes
        self.ends = sizes.cumsum()
        self.starts = self.ends - sizes
        # Item i of each is the base, or its inverse, to the power i + 1.
        powers, inverse_powers = _BASE_AND_INVERSE.repeat(len(codes) + 1, axis=1).cumprod(axis=1)
        self._inverse_powers = inverse_powers
        # Letter i adds its term at i + 1. Item 0 is in every total, so it cancels in a difference.
        terms = powers
        terms[1:] = powers[:-1] * codes.astype(np.uint64)
        self._totals: Keys = terms.cumsum(dtype=np.uint64)  # item i is the total before letter i

    @classmethod
    def of(cls, words: Sequence[str]) -> Letters:
        """Return the letters of some words, none of which is empty."""
        codes, sizes = _codes_and_sizes(words)
        return cls(codes, sizes)

    def keys(self, starts: Ints, ends: Ints) -> Keys:
        """Return the key of each piece `codes[start:end]`. An empty piece has the key 0.

        `starts`, `ends` and the result all have the same shape.
        """
        keys: Keys = self._totals.take(ends)
        keys -= self._totals.take(starts)
        keys *= self._inverse_powers.take(starts)
        return keys

    def word_keys(self) -> Keys:
        """Return the key of each whole word, as (words,)."""
        return self.keys(self.starts, self.ends)


class Shapes(NamedTuple):
    """Words' kinds of character, with repeats collapsed: `Falcon900` is `Xxd`, `3.50` is `d.d`."""

    letters: Letters  # each word's shape, as if it were a word
    openings: Ints  # (words,) the first two kinds of the shape, packed as by `as_number`
    categories: Ints  # (words,) the Unicode category of the first character, packed likewise

    @classmethod
    def of(cls, words: Sequence[str]) -> Shapes:
        """Return the shapes of some words, none of which is empty."""
        codes, sizes = _codes_and_sizes(words)
        starts = sizes.cumsum() - sizes
        kinds = _KINDS.of(codes)

        # A kind is kept if it starts a word, or differs from the kind before it.
        is_kept = np.empty(len(kinds), bool)
        np.not_equal(kinds[1:], kinds[:-1], out=is_kept[1:])
        is_kept[starts] = True
        shape_sizes = np.add.reduceat(is_kept, starts, dtype=np.intp)
        shapes = Letters(kinds.compress(is_kept), shape_sizes)

        first_kinds = kinds.take(starts)
        second_kinds = shapes.codes.take(shapes.starts + 1, mode="clip")
        second_kinds *= shapes.sizes > 1  # 0 for a shape that has no second kind
        return cls(
            letters=shapes,
            openings=paired(first_kinds, second_kinds, CODE_BITS),
            categories=_CATEGORIES.of(codes.take(starts)),
        )


def as_number(text: str) -> int:
    """Pack one or two characters into a number, with the first one's code in the higher bits."""
    first = ord(text[0])
    second = ord(text[1]) if len(text) > 1 else 0
    return first << CODE_BITS | second


def as_text(number: int) -> str:
    """Return the one or two characters that `as_number` packed into a number."""
    first, second = divmod(number, 1 << CODE_BITS)
    if second:
        return chr(first) + chr(second)
    return chr(first)


class CharacterTable:
    """A number for each character, worked out when the character is first met."""

    def __init__(self, classify: Callable[[str], int]) -> None:
        """Take a function that gives a character's number, which must be above 0."""
        self._classify = classify
        self._numbers = np.zeros(_CODE_POINTS, np.intp)  # 0 until the character is met

    def of(self, codes: Ints) -> Ints:
        """Return the number of each of some code points, in an array of the same shape."""
        numbers = self._numbers.take(codes)
        if np.count_nonzero(numbers) < len(numbers):
            new_codes = list(set(codes[numbers == 0].tolist()))
            self._numbers[new_codes] = [self._classify(chr(code)) for code in new_codes]
            numbers = self._numbers.take(codes)
        return numbers


def code_points(text: str) -> Ints:
    """Return the code point of each character of a text: "ab" gives [97, 98]."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.intp)


def _codes_and_sizes(words: Sequence[str]) -> tuple[Ints, Ints]:
    """Return the code points of some words end to end, and each word's length.

    The words ["a", "bc"] give [97, 98, 99] and [1, 2].
    """
    return code_points("".join(words)), np.fromiter(map(len, words), np.intp, len(words))


def _kind_code(character: str) -> int:
    """Return the code point that stands for a character in a shape, such as that of X for `F`."""
    if character in _EMOJI_MARKS:
        return ord(_SYMBOL)
    name = category(character)
    kind = _KIND_BY_CATEGORY.get(name) or _KIND_BY_CATEGORY.get(name[0], character)
    return max(ord(kind), 1)  # a `CharacterTable` cannot hold the null character's 0


def _category_number(character: str) -> int:
    """Return a character's Unicode category, such as `Lu`, packed into a number."""
    return as_number(category(character))


_KINDS = CharacterTable(_kind_code)
_CATEGORIES = CharacterTable(_category_number)
