"""Counts of the combinations of names that occur in parallel columns.

The words [bark, dogs, bark, bark] with the states [VERB, NOUN, NOUN, VERB] make this tally:

    bark  NOUN  1
    bark  VERB  2
    dogs  NOUN  1

Only combinations that occurred have a row, so a tally stays small however many columns it has.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints, sums
from hmm_cli.text.labels import Labels

# A tally as JSON holds it: a level of dictionaries for each column, and then the counts.
type Nested = dict[str, Any]


class Tally:
    """How often each combination of names occurred: parallel columns, and a count for each row."""

    def __init__(self, columns: Sequence[Labels], counts: Ints) -> None:
        """Take rows that are already counted: the columns and `counts` all have shape (rows,)."""
        self.columns = columns
        self.counts = counts

    @classmethod
    def of(cls, *columns: Labels, weights: Ints | None = None) -> Tally:
        """Count the rows of parallel columns, each row once or as often as its weight.

        The result has each distinct row once, sorted by the order of the columns' names.
        """
        compacted = [column.compacted() for column in columns]
        keys = _row_keys(compacted)
        if weights is None:
            keys, counts = np.unique(keys, return_counts=True)
        else:
            keys, key_ids = np.unique(keys, return_inverse=True)
            counts = sums(key_ids, weights).astype(np.intp)
        return cls(_rows_of_keys(keys, compacted), counts)

    @classmethod
    def empty(cls, width: int) -> Tally:
        """Return a tally that has `width` columns and no rows."""
        return cls([Labels.of([])] * width, np.zeros(0, np.intp))

    @classmethod
    def from_nested(cls, nested: Mapping[str, Any], width: int) -> Tally:
        """Read JSON dictionaries nested `width` deep, such as {"bark": {"VERB": 3}} for width 2.

        The rows keep the dictionaries' order.
        """
        columns = [Labels(list(nested), np.arange(len(nested)))]
        branches = list(nested.values())  # what lies under each row so far: at last, its count
        for _ in range(width - 1):
            # Each row so far becomes one row for each name in its branch.
            sizes = np.fromiter(map(len, branches), np.intp)
            owners = np.arange(len(branches)).repeat(sizes)
            names = list(chain.from_iterable(branches))
            columns = [column[owners] for column in columns]
            columns.append(Labels.of(names))
            branches = list(chain.from_iterable(map(dict.values, branches)))
        return cls(columns, np.fromiter(branches, np.intp, len(branches)))

    def __len__(self) -> int:
        return len(self.counts)

    def __add__(self, other: Tally) -> Tally:
        """Return a tally of the rows of both, in which a row that they share has its total."""
        joined = [ours + theirs for ours, theirs in zip(self.columns, other.columns, strict=True)]
        return Tally.of(*joined, weights=np.concatenate((self.counts, other.counts)))

    @property
    def first_column(self) -> Labels:
        """The column that the tally is about, such as the words in a tally of words and states."""
        first, *_ = self.columns
        return first

    def where(self, kept: Bools) -> Tally:
        """Return a tally of the rows for which `kept`, of shape (rows,), is true."""
        return Tally([column[kept].compacted() for column in self.columns], self.counts[kept])

    def shared_with(self, other: Tally, width: int) -> Bools:
        """Say for each row whether some row of another tally starts with the same `width` names."""
        # Joining the columns numbers the names of both tallies alike, so their keys compare.
        pairs = zip(self.columns[:width], other.columns, strict=False)
        keys = _row_keys([ours + theirs for ours, theirs in pairs])
        our_keys, their_keys = keys[: len(self)], keys[len(self) :]
        return np.isin(our_keys, their_keys)

    def totals(self) -> Floats:
        """Return the total count of each name of the first column, in the order of its names."""
        first = self.first_column
        return sums(first.ids, self.counts, len(first.names))

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Yield each row's names and then its count, such as ("bark", "VERB", 2)."""
        columns = [column.tolist() for column in self.columns]
        return zip(*columns, self.counts.tolist(), strict=True)

    def nested(self) -> Nested:
        """Return dictionaries nested a level for each column, such as {"bark": {"VERB": 3}}."""
        nested: Nested = {}
        for *outer_names, last_name, count in self.rows():
            branch = nested
            for name in outer_names:
                branch = branch.setdefault(name, {})
            branch[last_name] = count
        return nested


def _row_keys(columns: Sequence[Labels]) -> Ints:
    """Pack each row of some parallel columns into one 64-bit key. Keys sort as the rows do.

    Each column's id is one digit of the key, and its base is that column's number of names. If
    the second of two columns has 10 names, the ids 4 and 7 make the key 47.
    """
    rows = len(columns[0].ids)
    keys = np.zeros(rows, np.int64)
    for column in columns:
        keys *= len(column.names)
        keys += column.ids
    return keys


def _rows_of_keys(keys: Ints, columns: Sequence[Labels]) -> list[Labels]:
    """Unpack keys that `_row_keys` made from some columns, into new columns with a row for each."""
    unpacked: list[Labels] = []
    for column in reversed(columns):
        base = max(len(column.names), 1)  # an empty column must not divide by 0
        keys, ids = np.divmod(keys, base)
        unpacked.insert(0, Labels(column.names, ids.astype(np.intp, copy=False)))
    return unpacked
