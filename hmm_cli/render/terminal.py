"""A report as rich text and tables that fit the terminal without ever cutting a number.

Left to itself, rich cuts numbers in a table that is too wide, and reads strings as markup. So the
width of each column is worked out here, and every string goes in as a `Text`.
"""

import io
import os
from collections.abc import Iterator, Sequence
from unicodedata import bidirectional

import rich.table
from rich import box
from rich.console import Console, ConsoleOptions, Group, JustifyMethod, RenderableType
from rich.text import Text

from hmm_cli.errors import visible
from hmm_cli.render.panels import paged
from hmm_cli.render.report import (
    COLUMN_GAP,
    TIGHT_GAP,
    Heading,
    Kind,
    Report,
    Shaded,
    Strong,
    Table,
    widest,
)

PIPED_WIDTH = 100  # for tables that are not going to a terminal, unless $COLUMNS says otherwise
MIN_TEXT_WIDTH = 5  # a column of words folds, but to no less than this
# An ASCII arrow is a character wider, so grids are cut to this share of the page to make room.
ASCII_PAGE_SHARE = 7 / 8

# The least probability that gets each style. No colour would stand out more than another both on a
# light terminal and on a dark one, so these use none.
_SHADES = {0.6: "bold reverse", 0.3: "bold", 0.05: "", 0: "dim"}
_ASCII_SIGNS = str.maketrans({"×": "x", "←": "<-", "→": "->"})
_RIGHT_TO_LEFT = ("R", "AL")  # Unicode's classes for the letters of Hebrew, Arabic and the like
_LEFT_TO_RIGHT_MARK = "\u200e"


def text_of(report: Report, console: Console | None = None) -> str:
    """The text that a console would print for a report. Without a console, it has no colours."""
    if console is None:
        console = Console(file=io.StringIO(), force_terminal=False, force_jupyter=False)
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = PIPED_WIDTH
    with console.capture() as captured:
        console.print(Group(*renderables(report, console.options)), crop=False)
    return "".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines())


def renderables(report: Report, options: ConsoleOptions) -> Iterator[RenderableType]:
    """The objects for rich to print for a report, fitted to a console's width and encoding."""
    page_width = options.max_width
    if options.ascii_only:
        page_width = int(page_width * ASCII_PAGE_SHARE)
    previous = None
    for part in paged(report, page_width, may_tighten=True):
        if previous and _needs_blank_line(previous, part):
            yield Text()
        if isinstance(part, Table):
            yield _table(part, options)
        elif isinstance(part, Heading):
            yield Text(_printable(visible(part.text), options), style="bold")
        else:
            yield Text(_printable(visible(part), options))
        previous = part


def _needs_blank_line(above: Heading | Table | str, below: Heading | Table | str) -> bool:
    """Whether two parts are set apart: always, except under a heading or between paragraphs."""
    both_paragraphs = isinstance(above, str) and isinstance(below, str)
    return not both_paragraphs and not isinstance(above, Heading)


def _table(table: Table, options: ConsoleOptions) -> rich.table.Table:
    """Turn a table into one of rich's, with each column's width fixed to suit the console."""
    headers = [_printable(header, options) for header in table.headers]
    body = table.body()
    printable_body = [[_printable(cell, options) for cell in row] for row in body]
    columns = list(zip(headers, *printable_body, strict=True))
    gaps = (TIGHT_GAP if table.is_tight else COLUMN_GAP) * (len(columns) - 1)
    widths = _fitted_widths(columns, table.kinds, options.max_width - gaps)

    result = rich.table.Table(
        box=box.MINIMAL if Kind.GRID in table.kinds else box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 0 if table.is_tight else 1),
        width=sum(widths) + gaps,
    )
    for header, kind, width in zip(headers, table.kinds, widths, strict=True):
        justify: JustifyMethod = "right" if kind == Kind.NUMBER else "left"
        result.add_column(Text(header), width=width, overflow="fold", justify=justify)
    for row, texts in zip(body, printable_body, strict=True):
        cells = [Text(text, _style(cell)) for cell, text in zip(row, texts, strict=True)]
        result.add_row(*cells, style="bold" if row is table.footer else "")
    return result


def _fitted_widths(columns: Sequence[Sequence[str]], kinds: Sequence[str], room: int) -> list[int]:
    """A width for each column, such that they total at most `room` if their kinds allow it.

    Each column is its header and then its cells. The column that has most to give is narrowed
    first, a character at a time.
    """
    least_widths = [_least_width(column, kind) for column, kind in zip(columns, kinds, strict=True)]
    widths = []
    for column, least in zip(columns, least_widths, strict=True):
        widths.append(min(widest(column), max(room, least)))
    while sum(widths) > room:
        slack = [width - least for width, least in zip(widths, least_widths, strict=True)]
        if max(slack) <= 0:
            break
        widths[slack.index(max(slack))] -= 1
    return widths


def _least_width(column: Sequence[str], kind: str) -> int:
    """How far a column of some `Kind` may be narrowed, given its header and then its cells."""
    if kind == Kind.NUMBER:
        return widest(column)
    if kind == Kind.GRID:
        _header, *cells = column
        return widest(cells)
    if kind == Kind.ARITHMETIC:
        return widest(column, separator=" ")
    return MIN_TEXT_WIDTH


def _style(cell: str) -> str:
    """The rich style of a cell that is `Strong` or `Shaded`. A plain cell's style is empty."""
    if isinstance(cell, Strong):
        return "bold green"
    if isinstance(cell, Shaded):
        for least_probability, style in _SHADES.items():
            if cell.probability >= least_probability:
                return style
    return ""


def _printable(text: str, options: ConsoleOptions) -> str:
    """Adapt some text so that a console can encode it, and keeps the columns after it in order."""
    if options.ascii_only:
        encoded = text.translate(_ASCII_SIGNS).encode(options.encoding, "backslashreplace")
        return encoded.decode(options.encoding)
    if text.isascii() or not any(bidirectional(letter) in _RIGHT_TO_LEFT for letter in text):
        return str(text)
    # Without the mark, the next columns would be drawn as part of a right-to-left phrase.
    return "\n".join(line + _LEFT_TO_RIGHT_MARK for line in text.split("\n"))
