"""Finds the header of a table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.formats.cells import SHEET_SEPARATORS, filled, read_records
from hmm_cli.formats.detect.sample import HEADER_LINES
from hmm_cli.formats.layout import TEXT_COLUMN, Layout


class _Header(NamedTuple):
    """One way to read a file so that it has the heading sought."""

    layout: Layout
    covers_rows: bool  # no row below fills more columns than it has headings for


def find_header(lines: Sequence[str], name: str, usual_separator: str = ",") -> Layout | None:
    """The layout of a sheet that has a heading of this name near its top, if there is one."""
    found = [header for each in SHEET_SEPARATORS for header in _headers(lines, name, each)]

    def rank(header: _Header) -> tuple[bool, int, int, bool]:
        layout = header.layout
        is_usual = layout.separator == usual_separator
        return header.covers_rows, -layout.preamble, layout.most, is_usual

    return max(found, key=rank).layout if found else None


def _headers(lines: Sequence[str], name: str, separator: str) -> Iterator[_Header]:
    """Each of the first records that has a cell of this name, in any letter case."""
    records = read_records(lines, separator, None)
    widths = [filled(record.values()) for record in records if not record.is_unclosed]
    preamble = 0
    for number, record in enumerate(records[:HEADER_LINES]):
        if record.may_go_on:
            return
        preamble += record.text.count("\n") + 1
        headings = record.values()
        lower = [heading.lower() for heading in headings]
        if name.lower() in lower:
            layout = Layout(
                TEXT_COLUMN,
                separator,
                word=headings.index(name) if name in headings else lower.index(name.lower()),
                tags=(len(headings),),
                most=len(headings),
                header=tuple(headings),
                preamble=preamble,
                to_tag=True,
            )
            # A title that happens to be the name has wider rows below it. A row of data that holds
            # the name does not, so only a title can be passed over in this way.
            is_title = filled(headings) == 1 and max(widths[number:], default=1) > 1
            yield _Header(layout, covers_rows=not is_title)


def layout_of(lines: Sequence[str], name: str, usual_separator: str) -> Layout:
    """The layout of a sheet that must have this heading. The error lists those that it has."""
    if layout := find_header(lines, name, usual_separator):
        return layout
    rows = [
        record.values()
        for separator in SHEET_SEPARATORS
        for record in read_records(lines, separator, None)[:HEADER_LINES]
    ]
    widest: list[str] = max(rows, key=len, default=[])
    headings = listed(map(quote, widest))
    raise HmmError(f"no column is headed {quote(name)}; the headings are {headings or 'missing'}")
