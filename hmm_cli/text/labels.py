"""A column of names, held as numbers so that numpy can work on it.

The column [VERB, NOUN, VERB] has the names [NOUN, VERB] and the ids [1, 0, 1]. Work on strings is
then done once for each name, however many items have it.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from hmm_cli.arrays import Bools, Ints, Numbering, looked_up, objects


class Labels:
    """A name for each of many items: item i has `names[ids[i]]`."""

    def __init__(self, names: Sequence[str], ids: Ints) -> None:
        """Take some names, and each item's index among them, of shape (items,)."""
        self.names = names
        self.ids = ids

    @classmethod
    def of(cls, values: Sequence[str]) -> Labels:
        """Make a column from each item's name. Its `names` are the distinct ones, sorted."""
        numbers, distinct = Numbering().number(values)
        order = sorted(range(len(distinct)), key=lambda i: distinct[i])
        ranks = np.empty(len(distinct), np.intp)
        ranks[order] = np.arange(len(distinct))
        return cls([distinct[i] for i in order], ranks.take(numbers - 1))

    def __getitem__(self, items: Ints | Bools | slice) -> Labels:
        """Return a column of some of the items, chosen as in numpy. It keeps all the names."""
        return Labels(self.names, self.ids[items])

    def __add__(self, other: Labels) -> Labels:
        """Return a column of these items and then another column's, with their names merged."""
        all_names = Labels.of([*self.names, *other.names])
        other_ids = other.ids.astype(np.intp) + len(self.names)
        return all_names[np.concatenate((self.ids, other_ids))]

    def renamed(self, names: Iterable[str]) -> Labels:
        """Take a new name for each of `self.names`, and return the items under the new names.

        Names that become equal merge.
        """
        return Labels.of(list(names))[self.ids]

    def compacted(self) -> Labels:
        """Return a column of the same items, without the names that none of them has."""
        is_used = np.bincount(self.ids, minlength=len(self.names)) > 0
        new_ids = is_used.cumsum() - 1  # by old id
        return Labels(objects(self.names)[is_used].tolist(), new_ids[self.ids])

    def numbered(self, index: Mapping[str, int], missing: int = 0) -> Ints:
        """Return the number that `index` gives each item's name, or else `missing`, as (items,)."""
        return looked_up(index, self.names, missing).take(self.ids)

    def tolist(self) -> list[str]:
        """Return each item's name."""
        names: list[str] = objects(self.names).take(self.ids).tolist()
        return names
