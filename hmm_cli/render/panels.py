"""Cuts a grid that is too wide for its page into *panels*: tables that follow one another.

Each panel takes as many of the grid's columns as fit. It repeats the labels on its left, but only
for the rows in which one of its columns has a cell.
"""

from collections.abc import Callable, Iterator

from hmm_cli.render.report import (
    BEST,
    COLUMN_GAP,
    TIGHT_GAP,
    Grid,
    Heading,
    Kind,
    Report,
    Strong,
    Table,
    widest,
)

LONGEST_UNFOLDED = 24  # a longer header or label is folded, rather than widen its column
LINES_AROUND_ROWS = 2  # the rule under a table's headers, and the blank line after the table
_MARKS = (f"{BEST} ", "  ")  # how a cell of a trellis starts, on the best path and off it


def paged(report: Report, width: int, may_tighten: bool = False) -> Iterator[Heading | Table | str]:
    """The parts of a report, with each grid cut into panels for a page `width` characters wide.

    If the format `may_tighten` its tables, a trellis gives up its spaces where that saves a panel.
    """
    for part in report:
        if isinstance(part, Grid):
            yield from _fewest_panels(part, width, may_tighten)
        else:
            yield part


def _fewest_panels(grid: Grid, width: int, may_tighten: bool) -> list[Table]:
    """Cut a grid into as few panels as it can be, and then into as few lines.

    Its tabs become either all spaces or all line breaks.
    """

    def cost(panels: list[Table]) -> tuple[int, bool, int]:
        return len(panels), any(panel.is_tight for panel in panels), sum(map(_height, panels))

    layouts = [
        _panels(_rewritten(grid, _on_one_line), width, is_tight=False),
        _panels(_rewritten(grid, _on_two_lines), width, is_tight=False),
    ]
    has_tabs = any("\t" in cell for column in grid.columns for cell in column.values())
    if may_tighten and has_tabs:
        layouts.append(_panels(_rewritten(grid, _tightened), width, is_tight=True))
    return min(layouts, key=cost)


def _height(table: Table) -> int:
    """The number of lines that a table takes up, if none of its cells is folded."""
    lines = LINES_AROUND_ROWS
    for row in [table.headers, *table.body()]:
        lines += 1 + max(cell.count("\n") for cell in row)
    return lines


def _rewritten(grid: Grid, rewrite: Callable[[str], str]) -> Grid:
    """A copy of a grid with its headers and cells rewritten. A cell keeps its style."""

    def styled(cell: str) -> str:
        text = rewrite(cell)
        if text == cell:
            return cell
        return Strong(text) if isinstance(cell, Strong) else text

    return grid._replace(
        headers=list(map(rewrite, grid.headers)),
        columns=[{row: styled(cell) for row, cell in column.items()} for column in grid.columns],
        footer=list(map(rewrite, grid.footer)),
    )


def _on_one_line(cell: str) -> str:
    return cell.replace("\t", " ")


def _on_two_lines(cell: str) -> str:
    """Break a cell at its tab. After a mark, its second line starts under the number."""
    return cell.replace("\t", "\n  " if cell.startswith(_MARKS) else "\n")


def _tightened(cell: str) -> str:
    """Break a cell at its tab, and drop the space after any mark."""
    if cell.startswith(_MARKS):
        return cell[0] + cell[2:].replace("\t", "\n ")
    return cell.replace("\t", "\n")


def _panels(grid: Grid, width: int, is_tight: bool) -> list[Table]:
    """Cut a grid into tables at most `width` characters wide, unless a single column is wider."""
    gap = TIGHT_GAP if is_tight else COLUMN_GAP
    column_widths = [gap + _column_width(grid, column) for column in range(len(grid.columns))]

    def fits(start: int, stop: int) -> bool:
        return _labels_width(grid, start, stop) + sum(column_widths[start:stop]) <= width

    panels = []
    start = 0
    while start < len(grid.columns):
        stop = start + 1
        while stop < len(grid.columns) and fits(start, stop + 1):
            stop += 1
        panels.append(_panel(grid, start, stop)._replace(is_tight=is_tight))
        start = stop
    return panels


def _column_width(grid: Grid, column: int) -> int:
    """The characters that the column with this number needs."""
    cells = list(grid.columns[column].values())
    if grid.footer:
        cells.append(grid.footer[column + 1])  # the footer starts with its label
    header_width = min(widest([grid.headers[column]]), LONGEST_UNFOLDED)
    return max(header_width, widest(cells))


def _labels_width(grid: Grid, start: int, stop: int) -> int:
    """The characters that the labels need in a panel of the columns from `start` up to `stop`."""
    labels = [grid.corner, *(grid.labels[row] for row in _rows_used(grid, start, stop))]
    if grid.footer:
        labels.append(grid.footer[0])
    return min(widest(labels), LONGEST_UNFOLDED)


def _rows_used(grid: Grid, start: int, stop: int) -> list[int]:
    """The numbers of the rows that have a cell in any column from `start` up to `stop`."""
    return sorted({row for column in grid.columns[start:stop] for row in column})


def _panel(grid: Grid, start: int, stop: int) -> Table:
    """A table of a grid's labels and its columns from `start` up to `stop`."""
    columns = grid.columns[start:stop]
    rows = []
    for row in _rows_used(grid, start, stop):
        rows.append([grid.labels[row], *(column.get(row, "") for column in columns)])
    footer = []
    if grid.footer:
        label, *cells = grid.footer
        footer = [label, *cells[start:stop]]
    return Table(
        headers=[grid.corner, *grid.headers[start:stop]],
        rows=rows,
        kinds=[Kind.TEXT, *(Kind.GRID for _ in columns)],
        footer=footer,
    )
