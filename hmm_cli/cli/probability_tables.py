"""Lays out a model's table of probabilities for `show`: in full, or only its heaviest entries.

Both layouts take the table, the label of each row to show by that row's number, and the
*outcomes*, which name the table's columns from the left. Any further columns are left out.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from hmm_cli.model.base import Probabilities
from hmm_cli.render.report import Grid, Kind, Shaded, Table

HEAVIEST_ENTRIES = 6  # are listed for each row of a table that is too large to show in full


def full_grid(table: Probabilities, labels: Mapping[int, str], outcomes: Sequence[str]) -> Grid:
    """A grid of the labelled rows of a table, with a column for each outcome and one for sums."""
    columns: list[dict[int, str]] = []
    for column in range(len(outcomes)):
        cells = [_entry(table, row, column) for row in labels]
        columns.append(dict(enumerate(cells)))
    totals = [_total(table, row, outcomes) for row in labels]
    columns.append(dict(enumerate(totals)))
    return Grid(
        corner="", labels=list(labels.values()), headers=[*outcomes, "sum"], columns=columns
    )


def heaviest_entries(
    table: Probabilities, labels: Mapping[int, str], outcomes: Sequence[str], with_sums: bool = True
) -> Table:
    """A table that lists the likeliest few outcomes of each labelled row, and perhaps its sum."""
    rows = []
    for row, label in labels.items():
        values = table.values[row, : len(outcomes)]
        count = min(HEAVIEST_ENTRIES, np.count_nonzero(values))
        heaviest = (-values).argsort(kind="stable")[:count]
        entries = [f"{outcomes[column]} {_entry(table, row, column)}" for column in heaviest]
        cells = [label]
        if with_sums:
            cells.append(_total(table, row, outcomes))
        cells.append(", ".join(entries))
        rows.append(cells)

    entries_header = f"the heaviest entries, up to {HEAVIEST_ENTRIES}"
    if with_sums:
        return Table(["", "sum", entries_header], rows, [Kind.TEXT, Kind.NUMBER, Kind.ARITHMETIC])
    return Table(["", entries_header], rows, [Kind.TEXT, Kind.ARITHMETIC])


def _entry(table: Probabilities, row: int, column: int) -> Shaded:
    """One probability of a table, with the fraction behind it if it has one: "0.4 (2/5)"."""
    value = float(table.values[row, column])
    fraction = table.working(row, column).replace(" ", "")
    text = f"{value:.4g}"
    if value and fraction:
        text += f" ({fraction})"
    return Shaded(text, probability=value)


def _total(table: Probabilities, row: int, outcomes: Sequence[str]) -> str:
    """The sum of one row of a table over its outcomes, as text."""
    return f"{table.values[row, : len(outcomes)].sum():.4g}"
