"""Cuts a grid that is too wide for its page into *panels*: tables that follow one another.

Each panel takes as many of the grid's columns as fit. It repeats the labels on its left, but only
for the rows in which one of its columns has a cell.
"""

from collections.abc import Iterator

from hmm_cli.render.report import (
    BEST,
    COLUMN_GAP,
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


def paged(report: Report, width: int) -> Iterator[Heading | Table | str]:
    """The parts of a report, with each grid cut into panels for a page `width` characters wide."""
    for part in report:
        if isinstance(part, Grid):
            yield from _shortest_panels(part, width)
        else:
            yield part


def _shortest_panels(grid: Grid, width: int) -> list[Table]:
    """Cut a grid into panels, with its tabs either all as spaces or all as line breaks.

    The way that needs only one panel is taken, and otherwise the way that needs fewer lines.
    """

    def cost(panels: list[Table]) -> tuple[bool, int]:
        return len(panels) > 1, sum(map(_height, panels))

    with_spaces = _panels(_without_tabs(grid, " "), width)
    with_line_breaks = _panels(_without_tabs(grid, "\n"), width)
    return min(with_spaces, with_line_breaks, key=cost)


def _height(table: Table) -> int:
    """The number of lines that a table takes up, if none of its cells is folded."""
    lines = LINES_AROUND_ROWS
    for row in [table.headers, *table.body()]:
        lines += 1 + max(cell.count("\n") for cell in row)
    return lines


def _without_tabs(grid: Grid, replacement: str) -> Grid:
    """A copy of a grid in which each tab has become `replacement`: a space or a line break."""
    columns = []
    for column in grid.columns:
        columns.append({row: _replace_tabs(cell, replacement) for row, cell in column.items()})
    footer = [_replace_tabs(cell, replacement) for cell in grid.footer]
    return grid._replace(columns=columns, footer=footer)


def _replace_tabs(cell: str, replacement: str) -> str:
    """One cell with a space or a line break in place of each tab. A strong cell stays strong."""
    if "\t" not in cell:
        return cell
    if replacement == "\n" and cell.startswith((BEST, " ")):
        replacement += " " * len(f"{BEST} ")  # so that the second line starts under the number
    text = cell.replace("\t", replacement)
    return Strong(text) if isinstance(cell, Strong) else text


def _panels(grid: Grid, width: int) -> list[Table]:
    """Cut a grid into tables at most `width` characters wide, unless a single column is wider."""
    column_widths = [_column_width(grid, column) for column in range(len(grid.columns))]

    def fits(start: int, stop: int) -> bool:
        return _labels_width(grid, start, stop) + sum(column_widths[start:stop]) <= width

    panels = []
    start = 0
    while start < len(grid.columns):
        stop = start + 1
        while stop < len(grid.columns) and fits(start, stop + 1):
            stop += 1
        panels.append(_panel(grid, start, stop))
        start = stop
    return panels


def _column_width(grid: Grid, column: int) -> int:
    """The characters that the column with this number needs, including the gap before it."""
    cells = list(grid.columns[column].values())
    if grid.footer:
        cells.append(grid.footer[column + 1])  # the footer starts with its label
    header_width = min(widest([grid.headers[column]]), LONGEST_UNFOLDED)
    return COLUMN_GAP + max(header_width, widest(cells))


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
