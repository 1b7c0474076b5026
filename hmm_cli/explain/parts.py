"""What a written report is made of, in any format. All its strings are plain text."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

BEST = "*"  # marks what is on the best path, or won its cell, where there is no colour


class Heading(NamedTuple):
    text: str


class Strong(str):
    """The text of a table cell that should stand out."""


class Table(NamedTuple):
    """Rows of cells. A cell may have several lines."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    kinds: str  # a letter a column: n, numbers; a, arithmetic, which wraps at spaces; t, text
    narrower: "Table | None" = None  # the same facts, for when this layout does not fit


Report: TypeAlias = list[Heading | Table | str]  # a string is a paragraph
