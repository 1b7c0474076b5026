"""The forms under which words are counted.

Spellings that differ only in how they were typed, such as `don’t` and `don't`, are *normalised*
to one. And some words are counted as their *class*, such as `<url>` for any web address. That
lets a model generalise, and keeps addresses and telephone numbers out of its file.
"""

import re
import unicodedata
from collections.abc import Callable

type Form = Callable[[str], str]  # gives a word's form

# The forms of the classes.
EMAIL = "<e-mail>"
URL = "<url>"
EMOJI = "☺"
HASHTAG = "<hashtag>"  # a class only in some models: see `form_with_hashtags`
HANDLE = "AtHandle"  # spelt like a name, so that a model which has met none guesses as for one
ANY_DIGIT = "⓪"  # stands for each digit of a long number
PRIVATE_DIGITS = 5  # a telephone extension or a postcode has this many; a year has fewer

_EMAIL = re.compile(r"[\w.\"']@\w")
_HANDLE = re.compile(r"@\w")
_URL = re.compile(r"://|www\.|\w\.(?:com|org|net|edu|gov|mil|info|biz|co\.\w\w)\b|\.[a-z]{2,3}/")
_DIGIT = re.compile(r"\d")
_LONG_NUMBER = re.compile(rf"(?:\D*+\d){{{PRIVATE_DIGITS}}}")
_FIRST_EMOJI = "\u2600"  # the start of Unicode's Miscellaneous Symbols
_EMOJI_CATEGORIES = ("So", "Cn")  # a symbol, or a character too new for this Python to know

APOSTROPHES = "'’ʼ´"
_HYPHENS = "\u2010\u2011"  # Unicode's hyphen, and its non-breaking one
_JOINERS = "\u200c\u200d"  # the zero-width non-joiner and joiner


class Translation(dict[int, str]):
    """A table for `str.translate` that works out each character's entry when first asked."""

    def __init__(self, classify: Callable[[str], str]) -> None:
        """Take a function that gives the text to put in place of a character."""
        self._classify = classify

    def __missing__(self, code: int) -> str:
        """Work out, keep and return the entry for a code point that is new to the table."""
        self[code] = self._classify(chr(code))
        return self[code]


def form(text: str) -> str:
    """Return the form under which the lexicalised model counts a word.

    That is the word's class if it has one, and otherwise its normalised spelling.
    """
    if text.isascii() and text.isalpha():
        return text
    if class_form := word_class(text):
        return normalise(class_form)
    return normalise(text[1:] if is_hashtag(text) else text)


def form_with_hashtags(text: str) -> str:
    """Return a word's form, for a corpus that gives most hashtags one tag whatever they say.

    Any other corpus has a hashtag read as the word that it is.
    """
    return HASHTAG if is_hashtag(text) else form(text)


def is_hashtag(text: str) -> bool:
    """Say whether a word is like `#travel`."""
    return text.startswith("#") and text[1:2].isalpha()


def word_class(text: str) -> str | None:
    """Return the form of an emoji, an address or a long number, or None for any other word.

    For example, `www.a.org` gives `<url>`, and `555-0100` gives `⓪⓪⓪-⓪⓪⓪⓪`.
    """
    if text.isalpha():
        return None
    if (
        text[:1] >= _FIRST_EMOJI
        and unicodedata.category(text[0]) in _EMOJI_CATEGORIES
        and not text[-1].isalnum()
    ):
        return EMOJI
    if "@" in text and _HANDLE.search(text):
        return EMAIL if _EMAIL.search(text) else HANDLE
    if ("." in text or "/" in text) and _URL.search(text.lower()):
        return URL
    if _LONG_NUMBER.match(text):
        return _DIGIT.sub(ANY_DIGIT, text)
    return None


def normalise(text: str) -> str:
    """Return a word with its accents, ligatures, apostrophes and hyphens spelt one way.

    Invisible marks are dropped, unless the word has nothing else.
    """
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text.translate(_PLAIN)) or text


def _plain(character: str) -> str:
    """Return the plain way to write one character, which is "" for an invisible mark."""
    if character in APOSTROPHES:
        return "'"
    if character in _HYPHENS:
        return "-"
    is_ligature = "\ufb00" <= character <= "\ufb06"  # such as ﬁ
    is_full_width = "\uff01" <= character <= "\uff5e"  # such as Ａ
    if is_ligature or is_full_width:
        return unicodedata.normalize("NFKC", character)
    # Joiners change how Persian, Indian scripts and emoji are written. Other such marks do not.
    if unicodedata.category(character) == "Cf" and character not in _JOINERS:
        return ""
    return character


_PLAIN = Translation(_plain)
