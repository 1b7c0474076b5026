"""Finds what separates a table's cells: the right separator gives most rows the same width."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.formats.cells import SEPARATORS, SHEET_SEPARATORS, filled, read_records
from hmm_cli.formats.detect import headers
from hmm_cli.formats.detect.lines import declared_separator, is_content
from hmm_cli.formats.layout import OPEN_WIDTH

LEAST_AGREEMENT = 0.5  # if fewer rows than this share a width, the lines are not a table


class Width(NamedTuple):
    """The number of cells that a table's rows usually have."""

    cells: int
    agreement: float  # the share of the rows that have just that many


class _Fit(NamedTuple):
    """How well a separator suits a file. Of two fits, the greater is the better."""

    has_header: bool  # the first row is then a spreadsheet's header
    agreement: float  # the share of the rows that then have the usual width


def best_separator(lines: list[str], least_agreement: float = LEAST_AGREEMENT) -> str | None:
    """The separator of a table, from its first lines, or None if no separator makes them a table.

    Excel's `sep=` line settles the matter, and next best is a header such as `word;tag`. Without
    either, at least the share `least_agreement` of the rows must have the same number of cells.
    """
    if declared := declared_separator(lines):
        return declared
    fits = {separator: _fit(lines, separator) for separator in SEPARATORS}
    best = max(fits, key=lambda separator: fits[separator])
    if fits[best].has_header or fits[best].agreement >= least_agreement:
        return best
    return None


def _fit(lines: list[str], separator: str) -> _Fit:
    """How much like a table some lines are, when they are cut at a separator."""
    records = read_records(lines, separator, "any")
    rows = [record.values() for record in records if is_content(record.text)]
    has_header = separator in SHEET_SEPARATORS and bool(headers.search(rows, _names_words, depth=1))
    # A spreadsheet pads its rows to one length, as in `dog,NOUN,,`, but a typist may leave a stray
    # tab at the end of some. So rows may agree either with their empty last cells or without them.
    padded = usual_width([len(row) for row in rows])
    trimmed = usual_width([filled(row) for row in rows])
    return _Fit(has_header, max(padded.agreement, trimmed.agreement))


def _names_words(cells: list[str]) -> bool:
    """Whether a record has several cells, of which one is a heading such as `Word` or `token`."""
    return len(cells) > 1 and any(cell.lower() in headers.WORD_NAMES for cell in cells)


def usual_width(widths: Sequence[int]) -> Width:
    """The commonest of the rows' widths above 1, or 1 if there is none. A tie goes to the wider.

    Widths from OPEN_WIDTH up count as the same, since they differ from sentence to sentence.
    """
    counts = Counter(min(width, OPEN_WIDTH) for width in widths if width > 1)
    if not counts:
        return Width(cells=1, agreement=0.0)
    commonest = max(counts, key=lambda width: (counts[width], width))
    return Width(cells=commonest, agreement=counts[commonest] / len(widths))
