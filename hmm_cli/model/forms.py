"""The forms under which words are counted: normalised, classed or reduced to a shape."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

APOSTROPHES = "'’"
EMAIL, URL, ANY_DIGIT = "<e-mail>", "<url>", "⓪"
PRIVATE_DIGITS = 5  # a telephone extension or a postcode has this many; a year has fewer

_EMAIL = re.compile(r"[\w.\"']@\w")
_URL = re.compile(r"://|www\.|\w\.(?:com|org|net|edu|gov|mil|info|biz|co\.\w\w)\b|\.[a-z]{2,3}/")
_DIGIT = re.compile(r"\d")
_LONG_NUMBER = re.compile(rf"(?:\D*+\d){{{PRIVATE_DIGITS}}}")
_SHAPE_LETTERS = {"Lu": "X", "Lt": "X", "L": "x", "M": "x", "N": "d", "S": "+"}


class Translation(dict[int, str]):
    """A table for `str.translate` that works out each character's entry when first asked."""

    def __init__(self, classify: Callable[[str], str]) -> None:
        self._classify = classify

    def __missing__(self, code: int) -> str:
        self[code] = self._classify(chr(code))
        return self[code]


def normalise(text: str) -> str:
    """Spell accents and apostrophes one way."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("’", "'")


def word_class(text: str) -> str | None:
    """What an address or a long number is counted as: models keep none, and generalise better."""
    if text.isalpha():
        return None
    if _EMAIL.search(text):
        return EMAIL
    if _URL.search(text.lower()):
        return URL
    return _DIGIT.sub(ANY_DIGIT, text) if _LONG_NUMBER.match(text) else None


def form(text: str) -> str:
    """The form that the lexicalised model counts for a word."""
    return text if text.isascii() and text.isalpha() else normalise(word_class(text) or text)


def shape(text: str) -> str:
    """A word's kinds of character, with runs collapsed: `Falcon900` is `Xxd`, `3.50` is `d.d`."""
    if text.isascii() and text.isalpha() and text.islower():  # most words
        return "x"
    return _collapse(text[:40].translate(_SHAPES))  # cut, so that the cache holds no giants


@lru_cache(maxsize=4096)
def _collapse(kinds: str) -> str:
    return "".join(kind for kind, _ in groupby(kinds))


def _kind(character: str) -> str:
    if character in "\u200d\ufe0f":  # these join and colour emoji, which are symbols like any other
        return "+"
    category = unicodedata.category(character)
    return _SHAPE_LETTERS.get(category) or _SHAPE_LETTERS.get(category[0], character)


_SHAPES = Translation(_kind)
