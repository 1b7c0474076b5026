"""Tells the lines that hold a file's data from the comments and markup around them."""

import re
from collections.abc import Sequence

from hmm_cli.formats.layout import MARKUP

COMMENT_MARKS = ("#", "%%")  # CoNLL's and TnT's
# CoNLL-2003 puts -DOCSTART- before each document.
_NOT_CONTENT = (*COMMENT_MARKS, "-DOCSTART-", "sep=")
_SEPARATOR_LINE = re.compile(r"sep=(.)\r?")


def is_content(line: str) -> bool:
    """Whether a line is surely neither blank, markup nor a comment.

    `,,` is a spreadsheet's blank row. `#win NOUN` may be a word and its tag, but not surely.
    """
    text = line.strip()
    if text.startswith(_NOT_CONTENT) or MARKUP.fullmatch(text):
        return False
    return bool(text.strip(",;"))


def declared_separator(lines: Sequence[str]) -> str | None:
    """The separator that a file declares for Excel, by a first line such as `sep=;`, or None."""
    if not lines:
        return None
    match = _SEPARATOR_LINE.fullmatch(lines[0])
    return match[1] if match else None


def starts_with_sep(lines: Sequence[str]) -> bool:
    """Whether a file's first line starts with `sep=`, even if more than a separator follows."""
    return bool(lines) and lines[0].startswith("sep=")
