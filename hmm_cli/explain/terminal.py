"""A report as rich text and tables that fit the terminal without ever cutting a number."""

from collections.abc import Iterator

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import ConsoleOptions, RenderableType
from rich.text import Text

from hmm_cli.errors import visible
from hmm_cli.explain.parts import Heading, Report, Strong, Table

MIN_TEXT_WIDTH = 5  # a column of words folds, but to no less than this
_GAP = 2  # between columns
_ASCII = str.maketrans({"×": "x", "←": "<-", "→": "->", "≠": "!="})


def renderables(report: Report, options: ConsoleOptions) -> Iterator[RenderableType]:
    """Users' words go in as `Text`, so that rich never reads them as markup."""
    previous = None
    for part in report:
        paragraphs = isinstance(previous, str) and isinstance(part, str)
        if previous and not paragraphs and not isinstance(previous, Heading):
            yield Text()
        if isinstance(part, Table):
            yield _table(part, options)
        elif isinstance(part, Heading):
            yield Text(_encodable(visible(part.text), options), style="bold")
        else:
            yield Text(_encodable(visible(part), options))
        previous = part


def _table(table: Table, options: ConsoleOptions) -> rich.table.Table:
    cells = [[_encodable(cell, options) for cell in row] for row in [table.headers, *table.rows]]
    columns = list(zip(*cells, strict=True))
    widths = [_longest(column, "\n") for column in columns]
    room = options.max_width - (_GAP + 1) * (len(widths) - 1)
    if sum(widths) > room and table.narrower:
        return _table(table.narrower, options)

    # Narrow the columns that can give most, a character at a time.
    least = [
        {"n": width, "a": _longest(column, " "), "t": MIN_TEXT_WIDTH}[kind]
        for kind, width, column in zip(table.kinds, widths, columns, strict=True)
    ]
    widths = [min(width, max(room, floor)) for width, floor in zip(widths, least, strict=True)]
    while sum(widths) > room:
        loosest = max(range(len(widths)), key=lambda i: widths[i] - least[i])
        if widths[loosest] <= least[loosest]:
            break
        widths[loosest] -= 1

    result = rich.table.Table(
        box=box.SIMPLE_HEAD if table.narrower is None else box.MINIMAL,
        show_edge=False,
        pad_edge=False,
        show_lines=table.narrower is not None,
        width=sum(widths) + options.max_width - room,
    )
    for header, kind, width in zip(cells[0], table.kinds, widths, strict=True):
        result.add_column(
            Text(header), width=width, overflow="fold", justify="right" if kind == "n" else "left"
        )
    for row, texts in zip(table.rows, cells[1:], strict=True):
        styles = ["bold green" if isinstance(cell, Strong) else "" for cell in row]
        result.add_row(*map(Text, texts, styles))
    return result


def _longest(cells: tuple[str, ...], separator: str) -> int:
    return max(cell_len(piece) for cell in cells for piece in cell.split(separator))


def _encodable(text: str, options: ConsoleOptions) -> str:
    if not options.ascii_only:
        return str(text)
    return (
        text.translate(_ASCII).encode(options.encoding, "backslashreplace").decode(options.encoding)
    )
