"""What a written report is made of, in any format. All its strings are plain text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len

BEST = "*"  # marks what is on the best path, or won its cell, where there is no colour
GAP = 3  # between columns
FOLDED = 24  # a longer word is folded, rather than widen its column


class Heading(NamedTuple):
    text: str


class Strong(str):
    """The text of a table cell that should stand out."""


class Shaded(str):
    """The text of a table cell whose background shows a probability."""

    probability = 0.0


class Table(NamedTuple):
    """Rows of cells. A cell may have several lines."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    kinds: str  # for each column: n, numbers; g, a grid's; a, arithmetic, which wraps; t, text
    footer: Sequence[str] = ()  # a last row, which sums up the others

    def height(self) -> int:
        """In lines, with the rule and the gap below."""
        rows = [self.headers, *self.rows, *[self.footer] * bool(self.footer)]
        return 2 + sum(max(cell.count("\n") for cell in row) + 1 for row in rows)


class Grid(NamedTuple):
    """A table that continues in further panels if it is too wide, each with the rows it needs.

    A tab in a cell becomes a space or a line break, whichever makes the grid shorter.
    """

    corner: str
    labels: Sequence[str]  # of the rows
    headers: Sequence[str]
    columns: Sequence[Mapping[int, str]]  # each one's cells, by row
    footer: Sequence[str] = ()  # a label, and a cell for each column

    def panels(self, width: int) -> list[Table]:
        """Tables of at most this many characters across, unless a single column is wider."""
        layouts = [list(self._panels(width, joint)) for joint in " \n"]
        return min(layouts, key=lambda tables: (len(tables) > 1, sum(map(Table.height, tables))))

    def _panels(self, width: int, joint: str) -> Iterator[Table]:
        columns = [
            {row: _jointed(cell, joint) for row, cell in each.items()} for each in self.columns
        ]
        footer = [_jointed(cell, joint) for cell in self.footer]
        widths = [
            GAP
            + max(min(widest([header]), FOLDED), widest([*cells.values(), *footer[i + 1 : i + 2]]))
            for i, (header, cells) in enumerate(zip(self.headers, columns, strict=True))
        ]

        def rows(start: int, end: int) -> list[int]:
            return sorted({row for cells in columns[start:end] for row in cells})

        def fits(start: int, end: int) -> bool:
            labels = [self.corner, *footer[:1], *map(self.labels.__getitem__, rows(start, end))]
            return min(widest(labels), FOLDED) + sum(widths[start:end]) <= width

        start = 0
        while start < len(columns):
            end = start + 1
            while end < len(columns) and fits(start, end + 1):
                end += 1
            yield Table(
                [self.corner, *self.headers[start:end]],
                [
                    [self.labels[r], *(cells.get(r, "") for cells in columns[start:end])]
                    for r in rows(start, end)
                ],
                "t" + "g" * (end - start),
                footer and [footer[0], *footer[start + 1 : end + 1]],
            )
            start = end


Report: TypeAlias = list[Heading | Table | Grid | str]  # a string is a paragraph


def shaded(text: str, probability: float) -> Shaded:
    """A cell with a background."""
    cell = Shaded(text)
    cell.probability = probability
    return cell


def widest(cells: Sequence[str], separator: str = "\n") -> int:
    """The width of the widest line of some cells."""
    return max((cell_len(piece) for cell in cells for piece in cell.split(separator)), default=0)


def paged(report: Report, width: int) -> Iterator[Heading | Table | str]:
    """A report with its grids cut into panels."""
    for part in report:
        yield from part.panels(width) if isinstance(part, Grid) else [part]


def _jointed(cell: str, joint: str) -> str:
    if "\t" not in cell:
        return cell
    if joint == "\n" and cell.startswith((BEST, " ")):  # the second line starts under the number
        joint += " " * (len(BEST) + 1)
    return type(cell)(cell.replace("\t", joint))
