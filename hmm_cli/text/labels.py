"""A column of names, held as numbers so that numpy can work on it."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from hmm_cli.arrays import Bools, Ints, looked_up, objects


class Labels:
    """A name for each of many items: item i has `names[ids[i]]`."""

    def __init__(self, names: Sequence[str], ids: Ints) -> None:
        self.names, self.ids = names, ids

    @classmethod
    def of(cls, values: Sequence[str]) -> "Labels":
        """Number the distinct values in sorted order."""
        names = sorted(dict.fromkeys(values))
        return cls(names, looked_up({name: i for i, name in enumerate(names)}, values))

    def __getitem__(self, items: Ints | Bools | slice) -> "Labels":
        return Labels(self.names, self.ids[items])

    def __add__(self, other: "Labels") -> "Labels":
        merged = Labels.of([*self.names, *other.names])
        return merged[np.concatenate((self.ids, other.ids.astype(np.intp) + len(self.names)))]

    def renamed(self, names: Iterable[str]) -> "Labels":
        """The same items, with each name replaced. Names that become equal merge."""
        return Labels.of(list(names))[self.ids]

    def compacted(self) -> "Labels":
        """The same items, without the names that none of them has."""
        used = np.bincount(self.ids, minlength=len(self.names)) > 0
        return Labels(objects(self.names)[used].tolist(), (used.cumsum() - 1)[self.ids])

    def numbered(self, index: Mapping[str, int], missing: int = 0) -> Ints:
        """Each item's number in some other numbering of the names."""
        return looked_up(index, self.names, missing).take(self.ids)

    def tolist(self) -> list[str]:
        """Each item's name."""
        names: list[str] = objects(self.names).take(self.ids).tolist()
        return names
