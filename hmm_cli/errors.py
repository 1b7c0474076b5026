"""The errors that a user can cause and mend, and how to show their text safely."""

from collections.abc import Iterable
from itertools import islice
from unicodedata import bidirectional, category

QUOTE_LIMIT = 60  # enough of a line to recognise it by
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


class HmmError(ValueError):
    """Bad data: a corpus, text, lexicon or model that cannot be used."""


class UsageError(HmmError):
    """An option that does not fit the other options, the model or the file."""


class NoPathError(HmmError):
    """The model gives a sentence probability 0."""

    place = 0  # of the word where the last path ended, among the words decoded together


def quote(text: str) -> str:
    """Quote a user's text for a message: short, and with control characters escaped."""
    return repr(text if len(text) <= QUOTE_LIMIT else text[:QUOTE_LIMIT] + "...")


def listed(names: Iterable[str], limit: int = 20) -> str:
    """The first few of some names, for a message."""
    shown = list(islice(names, limit + 1))
    return " ".join(shown[:limit]) + " ..." * (len(shown) > limit)


def visible(text: str) -> str:
    """Spell out the characters that would steer a terminal, reorder a line or break XML."""
    if text.isprintable():
        return text
    return "".join(
        ascii(c)[1:-1]
        if category(c) in ("Cc", "Cs", "Zl", "Zp")
        or bidirectional(c) in _REORDERING
        or c in "\ufffe\uffff"
        else c
        for c in text
    )
