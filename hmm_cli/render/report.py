"""What a written report is made of, in any format.

A report is a list of headings, tables, grids and paragraphs. All its strings are plain text: each
format escapes them in its own way, so a user's words are never read as markup.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, Self

from rich.cells import cell_len

BEST = "*"  # marks what is on the best path, or won its cell, where there is no colour
COLUMN_GAP = 3  # the characters between two columns: a rule or a space, with a space on each side
TIGHT_GAP = 1  # the rule alone


class Heading(NamedTuple):
    """The title of a section."""

    text: str


class Strong(str):
    """The text of a table cell that should stand out."""


class Shaded(str):
    """The text of a table cell whose weight shows a probability."""

    probability: float

    def __new__(cls, text: str, probability: float = 0.0) -> Self:
        """Take the cell's text, and the probability that decides how much it stands out."""
        cell = super().__new__(cls, text)
        cell.probability = probability
        return cell


class Kind(StrEnum):
    """What a column holds. That decides how it is aligned, and how it gives way on a narrow page.

    Each kind equals one letter, so "tnn" is short for `[Kind.TEXT, Kind.NUMBER, Kind.NUMBER]`.
    """

    TEXT = "t"  # may be folded anywhere, even inside a word
    NUMBER = "n"  # is aligned to the right, and never narrowed
    ARITHMETIC = "a"  # or anything else that may wrap at its spaces, but nowhere else
    GRID = "g"  # has a rule on its left, and only its header may be folded


class Table(NamedTuple):
    """Rows of cells. A cell may have several lines."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    kinds: Sequence[str]  # the `Kind` of each column
    footer: Sequence[str] = ()  # a last row, which sums up the others
    is_tight: bool = False  # there are no spaces beside the rules between columns

    def body(self) -> list[Sequence[str]]:
        """Every row below the headers, ending with the footer if there is one."""
        rows = list(self.rows)
        if self.footer:
            rows.append(self.footer)
        return rows


class Grid(NamedTuple):
    """A table that continues in further panels if it is too wide, each with the rows it needs.

    A tab in a cell or a header becomes a space or a line break, whichever makes the grid shorter.
    """

    corner: str  # the header above the labels
    labels: Sequence[str]  # one for each row
    headers: Sequence[str]  # one for each column
    columns: Sequence[Mapping[int, str]]  # each column's cells by row number, without empty ones
    footer: Sequence[str] = ()  # a label, and then a cell for each column


type Report = list[Heading | Table | Grid | str]  # a string is a paragraph


def widest(cells: Sequence[str], separator: str = "\n") -> int:
    """The width on a terminal of the widest line of some cells, or 0 if there are no cells.

    With a space as the `separator`, it is the width of their widest word.
    """
    return max((cell_len(piece) for cell in cells for piece in cell.split(separator)), default=0)
