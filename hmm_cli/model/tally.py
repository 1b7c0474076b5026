"""Counts of the combinations of names that occur in parallel columns."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints, sums
from hmm_cli.text.labels import Labels


class Tally:
    """How often each combination of names occurred: parallel columns, and a count for each row."""

    def __init__(self, columns: Sequence[Labels], counts: Ints) -> None:
        self.columns, self.counts = columns, counts

    @classmethod
    def of(cls, *columns: Labels, weights: Ints | None = None) -> "Tally":
        """Count the rows of parallel columns. The result is sorted, and has each row once."""
        compact = [column.compacted() for column in columns]
        keys = _row_keys(compact)
        if weights is None:
            keys, counts = np.unique(keys, return_counts=True)
        else:
            keys, rows = np.unique(keys, return_inverse=True)
            counts = sums(rows, weights).astype(np.intp)
        counted: list[Labels] = []
        for column in reversed(compact):
            keys, ids = np.divmod(keys, max(len(column.names), 1))
            counted.insert(0, Labels(column.names, ids.astype(np.intp, copy=False)))
        return cls(counted, counts)

    @classmethod
    def empty(cls, width: int) -> "Tally":
        """No rows, in this many columns."""
        return cls([Labels.of([])] * width, np.zeros(0, np.intp))

    @classmethod
    def from_nested(cls, nested: Mapping[str, Any], width: int) -> "Tally":
        """From dictionaries nested `width` deep, such as {"bark": {"VERB": 3}}, in their order."""
        columns, values = [Labels(list(nested), np.arange(len(nested)))], list(nested.values())
        for _ in range(width - 1):
            parents = np.arange(len(values)).repeat(np.fromiter(map(len, values), np.intp))
            columns = [column[parents] for column in columns]
            columns.append(Labels.of(list(chain.from_iterable(values))))
            values = list(chain.from_iterable(map(dict.values, values)))
        return cls(columns, np.fromiter(values, np.intp, len(values)))

    def __len__(self) -> int:
        return len(self.counts)

    def __add__(self, other: "Tally") -> "Tally":
        columns = (a + b for a, b in zip(self.columns, other.columns, strict=True))
        return Tally.of(*columns, weights=np.concatenate((self.counts, other.counts)))

    def where(self, kept: Bools) -> "Tally":
        """Some of the rows."""
        return Tally([column[kept].compacted() for column in self.columns], self.counts[kept])

    def shared_with(self, other: "Tally", width: int) -> Bools:
        """Which rows start with the same `width` names as some row of another tally."""
        columns = [a + b for a, b in zip(self.columns[:width], other.columns, strict=False)]
        keys = _row_keys(columns)
        return np.isin(keys[: len(self)], keys[len(self) :])

    def totals(self) -> Floats:
        """The total count of each name in the first column."""
        return sums(self.columns[0].ids, self.counts, len(self.columns[0].names))

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Each row's names, and then its count."""
        return zip(*(c.tolist() for c in self.columns), self.counts.tolist(), strict=True)

    def nested(self) -> dict[str, Any]:
        """As dictionaries, nested a level for each column."""
        nested: dict[str, Any] = {}
        for *path, leaf, count in self.rows():
            branch = nested
            for name in path:
                branch = branch.setdefault(name, {})
            branch[leaf] = count
        return nested


def _row_keys(columns: Sequence[Labels]) -> Ints:
    """A 64-bit number for each row, with a digit for each column, so that it sorts as rows do."""
    keys = np.zeros(len(columns[0].ids), np.int64)
    for column in columns:
        keys *= len(column.names)
        keys += column.ids
    return keys
