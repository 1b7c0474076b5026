"""The errors that a user can cause and mend, and how to show their text safely."""

from unicodedata import bidirectional, category

QUOTE_LIMIT = 60  # enough of a line to recognise it by
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


class HmmError(ValueError):
    """Bad data: a corpus, text, lexicon or model that cannot be used."""


class UsageError(HmmError):
    """An option that does not fit the other options, the model or the file."""


def quote(text: str) -> str:
    """Quote a user's text for a message: short, and with control characters escaped."""
    return repr(text if len(text) <= QUOTE_LIMIT else text[:QUOTE_LIMIT] + "...")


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
