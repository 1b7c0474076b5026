"""A report as rich text and tables that fit the terminal without ever cutting a number."""

import io
import os
from collections.abc import Iterator
from unicodedata import bidirectional

import rich.table
from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.text import Text

from hmm_cli.errors import visible
from hmm_cli.render.report import GAP, Heading, Report, Shaded, Strong, Table, paged, widest

PIPED_WIDTH = 100  # for tables that are not going to a terminal, unless $COLUMNS says otherwise
MIN_TEXT_WIDTH = 5  # a column of words folds, but to no less than this
# Each shade sets both colours, so that it reads on a light terminal and on a dark one.
_SHADES = {
    0.6: "color(231) on color(25)",
    0.3: "color(16) on color(111)",
    0.1: "color(16) on color(153)",
    0.01: "color(16) on color(195)",
}
_ASCII = str.maketrans({"×": "x", "←": "<-", "→": "->", "≠": "!="})


def text_of(report: Report, console: Console | None = None) -> str:
    """A report as a console would print it: by default, plainly."""
    console = console or Console(file=io.StringIO(), force_terminal=False, force_jupyter=False)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = PIPED_WIDTH
    with console.capture() as captured:
        console.print(Group(*renderables(report, console.options)), crop=False)
    return "".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines())


def renderables(report: Report, options: ConsoleOptions) -> Iterator[RenderableType]:
    """Users' words go in as `Text`, so that rich never reads them as markup."""
    previous = None
    # An ASCII arrow is a character wider, which a narrower page makes room for.
    for part in paged(report, options.max_width * (14 if options.ascii_only else 16) // 16):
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
    rows = [*table.rows, *[table.footer] * bool(table.footer)]
    cells = [[_encodable(cell, options) for cell in row] for row in [table.headers, *rows]]
    columns = list(zip(*cells, strict=True))
    widths = list(map(widest, columns))
    room = options.max_width - GAP * (len(widths) - 1)

    # Narrow the columns that can give most, a character at a time.
    least = [
        {"n": width, "g": widest(column[1:]), "a": widest(column, " "), "t": MIN_TEXT_WIDTH}[kind]
        for kind, width, column in zip(table.kinds, widths, columns, strict=True)
    ]
    widths = [min(width, max(room, floor)) for width, floor in zip(widths, least, strict=True)]
    while sum(widths) > room:
        loosest = max(range(len(widths)), key=lambda i: widths[i] - least[i])
        if widths[loosest] <= least[loosest]:
            break
        widths[loosest] -= 1

    result = rich.table.Table(
        box=box.MINIMAL if "g" in table.kinds else box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        width=sum(widths) + options.max_width - room,
    )
    for header, kind, width in zip(cells[0], table.kinds, widths, strict=True):
        justify = "right" if kind == "n" else "left"
        result.add_column(Text(header), width=width, overflow="fold", justify=justify)  # type: ignore[arg-type]
    for row, texts in zip(rows, cells[1:], strict=True):
        style = "bold" if row is table.footer else ""
        result.add_row(*map(Text, texts, map(_style, row)), style=style)
    return result


def _style(cell: str) -> str:
    if isinstance(cell, Shaded):
        return next((style for least, style in _SHADES.items() if cell.probability >= least), "")
    return "bold green" if isinstance(cell, Strong) else ""


def _encodable(text: str, options: ConsoleOptions) -> str:
    if options.ascii_only:
        return (
            text.translate(_ASCII)
            .encode(options.encoding, "backslashreplace")
            .decode(options.encoding)
        )
    if text.isascii() or not any(bidirectional(c) in ("R", "AL") for c in text):
        return str(text)
    # A left-to-right mark, or the next columns would be drawn as part of a right-to-left phrase.
    return text.replace("\n", "\u200e\n") + "\u200e"
