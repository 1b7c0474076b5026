"""The forms under which words are counted, and when a word's capitals are not to be trusted."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np

from hmm_cli.arrays import Ints

APOSTROPHES = "'’ʼ´"
EMAIL, URL, ANY_DIGIT = "<e-mail>", "<url>", "⓪"
EMOJI = "☺"
HANDLE = "AtHandle"  # spelt like a name, so that a model which has met none guesses as for one
PRIVATE_DIGITS = 5  # a telephone extension or a postcode has this many; a year has fewer

# A word's *use* is the sum of those that apply.
FIRST = 1  # it has a capital and starts a sentence
CASELESS = 2  # its sentence is all in capitals, in lower case or in Title Case
USES = 4
RECASINGS: tuple[Callable[[str], str], ...] = (str.lower, str.capitalize, str.upper)
TITLE_WORDS = 4  # fewer capitalised words than this are more often a name than a heading

_EMAIL = re.compile(r"[\w.\"']@\w")
_HANDLE = re.compile(r"@\w")
_URL = re.compile(r"://|www\.|\w\.(?:com|org|net|edu|gov|mil|info|biz|co\.\w\w)\b|\.[a-z]{2,3}/")
_DIGIT = re.compile(r"\d")
_LONG_NUMBER = re.compile(rf"(?:\D*+\d){{{PRIVATE_DIGITS}}}")
LOWER, TITLE, UPPER = 1, 2, 4  # how a word is cased


class Translation(dict[int, str]):
    """A table for `str.translate` that works out each character's entry when first asked."""

    def __init__(self, classify: Callable[[str], str]) -> None:
        self._classify = classify

    def __missing__(self, code: int) -> str:
        self[code] = self._classify(chr(code))
        return self[code]


def normalise(text: str) -> str:
    """Spell accents, ligatures, apostrophes and hyphens one way, without invisible marks."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.translate(_PLAIN)) or text


def word_class(text: str) -> str | None:
    """What an emoji, address or long number is counted as: to generalise, and to keep none."""
    if text.isalpha():
        return None
    if (
        text[:1] >= "\u2600"
        and unicodedata.category(text[0]) in ("So", "Cn")
        and not text[-1].isalnum()
    ):
        return EMOJI
    if "@" in text and _HANDLE.search(text):
        return EMAIL if _EMAIL.search(text) else HANDLE
    if ("." in text or "/" in text) and _URL.search(text.lower()):
        return URL
    return _DIGIT.sub(ANY_DIGIT, text) if _LONG_NUMBER.match(text) else None


def form(text: str) -> str:
    """The form that the lexicalised model counts for a word."""
    if text.isascii() and text.isalpha():
        return text
    is_hashtag = text[:1] == "#" and text[1:2].isalpha()  # which is read as the word that it is
    return normalise(word_class(text) or text[is_hashtag:])


def recasings(use: int) -> tuple[Callable[[str], str], ...]:
    """The other ways of spelling a word that say as much about it as the way it was typed."""
    return RECASINGS if use & CASELESS else RECASINGS[: use & FIRST]


def letter_cases(words: Iterable[str]) -> list[int]:
    """How each word is cased. Clitics such as `n't` have no capital even in Title Case."""
    return [
        (LOWER if word.isalpha() else 0)
        if word.islower()
        else (UPPER if word.isupper() else TITLE if word != word.lower() else 0)
        for word in words
    ]


def uses(cases: Ints, bounds: Ints, recase: bool) -> Ints:
    """Each word's use, from the `letter_cases` of sentences that are not empty."""
    starts, sizes = bounds[:-1], bounds[1:] - bounds[:-1]
    caseless = sizes >= _FEWEST_WORDS.take(np.bitwise_or.reduceat(cases, starts))
    found = (caseless * (CASELESS * recase)).repeat(sizes)
    found[starts] += cases.take(starts) > LOWER
    return found


def _plain(character: str) -> str:
    if character in APOSTROPHES:
        return "'"
    if character in "\u2010\u2011":
        return "-"
    if "\ufb00" <= character <= "\ufb06" or "\uff01" <= character <= "\uff5e":  # ﬁ, and Ａ
        return unicodedata.normalize("NFKC", character)
    # Joiners change how Persian, Indian scripts and emoji are written. Other such marks do not.
    is_mark = unicodedata.category(character) == "Cf" and character not in "\u200c\u200d"
    return "" if is_mark else character


_PLAIN = Translation(_plain)
# For each mixture of cases, how many words a sentence needs to be caseless.
_FEWEST_WORDS = np.full(8, np.iinfo(np.intp).max)
_FEWEST_WORDS[[LOWER, UPPER]] = 1
_FEWEST_WORDS[[TITLE, TITLE | UPPER]] = TITLE_WORDS
