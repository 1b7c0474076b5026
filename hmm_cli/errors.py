"""The errors that a user can cause and mend, and how to show their text safely."""

from collections.abc import Iterable
from itertools import islice
from unicodedata import bidirectional, category

QUOTE_LIMIT = 60  # enough of a line to recognise it by
NAMES_LISTED = 20  # enough for all the universal tags

# Unicode's categories for controls, surrogates, and line and paragraph separators.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
# Unicode's bidirectional classes for the characters that reorder the text around them.
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
_FORBIDDEN_IN_XML = "\ufffe\uffff"


class HmmError(ValueError):
    """Bad data: a corpus, text, lexicon or model that cannot be used."""


class UsageError(HmmError):
    """An option that does not fit the other options, the model or the file."""


class NoPathError(HmmError):
    """The model gives a sentence probability 0."""

    word = 0  # the index, among all the words of the block, of the word where the last path ended


def quote(text: str) -> str:
    """Quote a user's text for a message: cut short if long, and with control characters escaped."""
    if len(text) > QUOTE_LIMIT:
        text = text[:QUOTE_LIMIT] + "..."
    return repr(text)


def listed(names: Iterable[str], limit: int = NAMES_LISTED) -> str:
    """Join the first `limit` names with spaces for a message, and add `...` if there are more."""
    first_names = list(islice(names, limit + 1))
    text = " ".join(first_names[:limit])
    if len(first_names) > limit:
        text += " ..."
    return text


def visible(text: str) -> str:
    """Return text with an escape in place of each character that is not safe to show."""
    if text.isprintable():
        return text
    return "".join(map(_visible_character, text))


def _visible_character(character: str) -> str:
    """Return a character, or its escape if it would steer a terminal, reorder text or break XML."""
    if (
        category(character) in _UNSAFE_CATEGORIES
        or bidirectional(character) in _REORDERING
        or character in _FORBIDDEN_IN_XML
    ):
        return ascii(character).strip("'")
    return character
