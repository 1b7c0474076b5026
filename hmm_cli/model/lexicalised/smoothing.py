"""Turns sparse counts into probabilities, none of which is 0, by Witten-Bell smoothing.

Each row of counts gets d imaginary counts, shared out as in a denser row, which is its *backoff*:

    share = (count + d × backoff) / (total + d)

A row that has had many different outcomes is likely to have new ones, so d grows with their number.
"""

from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, sums
from hmm_cli.figures import number


class SparseCounts(NamedTuple):
    """The entries of a table of counts that are not 0, as parallel arrays."""

    rows: Ints
    columns: Ints
    counts: Ints


class Smoothed:
    """A table of counts, with what it takes to smooth each row and to show the arithmetic."""

    def __init__(
        self, seen: SparseCounts, backoffs: Floats, backoff_ids: Ints, per_outcome: float
    ) -> None:
        """Take the counts, and the probabilities that they back off to.

        Row i backs off to the row `backoffs[backoff_ids[i]]`. It gets `per_outcome` imaginary
        counts for each different outcome that it has had, and as for one if it has had none.
        """
        self._width = backoffs.shape[1]
        flat_indexes = seen.rows * self._width + seen.columns
        order = flat_indexes.argsort(kind="stable")  # quick, as they are nearly in order
        self._flat_indexes = flat_indexes.take(order)
        self._seen = SparseCounts(*(column.take(order) for column in seen))
        self._backoffs = np.ascontiguousarray(backoffs, np.float32)
        self._backoff_ids = backoff_ids

        row_count = len(backoff_ids)
        outcomes = np.bincount(seen.rows, minlength=row_count)
        self._imaginary = per_outcome * np.maximum(outcomes, 1.0)
        self._totals = sums(seen.rows, seen.counts, row_count)

    def shares(self, start: int, end: int, relative: bool = False) -> Floats:
        """Return (count + d × backoff) / (total + d) for the rows from `start` up to `end`.

        If `relative`, each share is also divided by its backoff. The result is (rows, columns).
        """
        first, last = self._seen.rows.searchsorted([start, end])
        rows, columns, counts = (column[first:last] for column in self._seen)
        rows = rows - start
        imaginary = self._imaginary[start:end]
        backoff_ids = self._backoff_ids[start:end]
        divisors = self._totals[start:end] + imaginary
        # Every entry has a share of the imaginary counts, and only a few have a real count to add.
        imaginary_shares = (imaginary / divisors).astype(np.float32)[:, None]
        real_shares = counts / divisors.take(rows)
        table: Floats
        if relative:
            table = imaginary_shares.repeat(self._width, axis=1)
            real_shares /= self._backoffs.take(backoff_ids.take(rows) * self._width + columns)
        else:
            table = self._backoffs.take(backoff_ids, axis=0)
            table *= imaginary_shares
        np.add.at(table.reshape(-1), rows * self._width + columns, real_shares.astype(np.float32))
        return table

    def counts(self, rows: Ints, columns: Ints) -> Ints:
        """Return the real count, which may be 0, at each of some parallel rows and columns."""
        if not len(self._flat_indexes):
            return np.zeros_like(rows)
        sought = rows * self._width + columns
        order = sought.argsort()  # searching in order is several times faster
        nearest = np.empty_like(order)
        nearest[order] = self._flat_indexes[:-1].searchsorted(sought.take(order))
        was_seen = self._flat_indexes.take(nearest) == sought
        counts: Ints = np.where(was_seen, self._seen.counts.take(nearest), 0)
        return counts

    def tally(self, row: int, column: int) -> tuple[int, int]:
        """Return the real count at a row and a column, and the total of that row."""
        (count,) = self.counts(np.array([row]), np.array([column])).tolist()
        return count, int(self._totals[row])

    def backoff(self, row: int, column: int) -> float:
        """Return the probability that the entry at a row and a column backs off to."""
        return float(self._backoffs[self._backoff_ids[row], column])

    def working(self, row: int, column: int) -> str:
        """Write the arithmetic behind one entry of `shares`, such as "(3 + 5 × 0.2) / (9 + 5)"."""
        count, total = self.tally(row, column)
        imaginary = number(self._imaginary[row])
        backoff = number(self.backoff(row, column))
        return f"({count} + {imaginary} × {backoff}) / ({total} + {imaginary})"
