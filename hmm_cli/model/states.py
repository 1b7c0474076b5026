"""A model's states, and the tags that each has in one tag set or several."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from hmm_cli.arrays import Floats
from hmm_cli.errors import HmmError, UsageError, listed, quote
from hmm_cli.text.labels import Labels
from hmm_cli.text.tags import split_state, tagset_name

Restriction: TypeAlias = tuple[tuple[int, ...], ...]  # for each tag allowed, its states

BOUNDARY = ""  # the name of the state before and after a sentence, which no tag can have
MAX_STATES = 3000  # above the richest morphological tag sets; tables grow with its square


class Tagset(Labels):
    """Each state's tag in one tag set."""

    def states_of(self, tag: str) -> tuple[int, ...]:
        """The states that have a tag, in whatever case it was typed, or none."""
        return self._states.get(tag) or self._folded.get(tag.lower(), ())

    def require(self, tag: str) -> tuple[int, ...]:
        """The states that have a tag, or an error."""
        if states := self.states_of(tag):
            return states
        raise HmmError(f"the model has no tag {quote(tag)}; its tags are {listed(self.names)}")

    @cached_property
    def _states(self) -> dict[str, tuple[int, ...]]:
        states: dict[str, tuple[int, ...]] = {}
        for state, tag in enumerate(self.tolist()):
            states[tag] = (*states.get(tag, ()), state)
        return states

    @cached_property
    def _folded(self) -> dict[str, tuple[int, ...]]:
        return {tag.lower(): states for tag, states in self._states.items()}


class States:
    """States are numbered in the order given, and the boundary comes last."""

    def __init__(self, names: Iterable[str], tagsets: Sequence[str] = ()) -> None:
        self.names = list(names)
        self.count = len(self.names)  # not counting the boundary
        self.boundary = self.count  # the number of the state before and after each sentence
        self.index = {name: i for i, name in enumerate([*self.names, BOUNDARY])}
        tagsets = tagsets or [tagset_name(self.names)]
        columns = zip(*(split_state(name, len(tagsets)) for name in self.names), strict=True)
        self.tagsets = {
            name: Tagset(tags.names, tags.ids)
            for name, tags in zip(tagsets, map(Labels.of, columns), strict=True)
        }

    def tagset(self, name: str | None = None) -> Tagset:
        """One of the tag sets: by default, the first."""
        if name is not None and name not in self.tagsets:
            raise UsageError(
                f"the model has no tag set {quote(name)}, only {' and '.join(self.tagsets)}"
            )
        return self.tagsets[name or next(iter(self.tagsets))]

    def closest_tagset(self, tags: Mapping[str, int]) -> str:
        """The name of the tag set that has most of some counted tags."""
        return max(
            self.tagsets, key=lambda name: sum(tags.get(t, 0) for t in self.tagsets[name].names)
        )

    def whole(self) -> Tagset:
        """The states themselves, as if each were a tag."""
        return Tagset(self.names, np.arange(self.boundary))

    def matrix(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        """Spread entries such as {"NOUN": 0.5} into a (rows, states) array."""
        matrix = np.zeros(len(rows) * self.boundary)
        places = [i * self.boundary + self.index[s] for i, row in enumerate(rows) for s in row]
        matrix[places] = [value for row in rows for value in row.values()]
        return matrix.reshape(len(rows), self.boundary)


def restriction(tags: Sequence[str], tagsets: Sequence[Tagset]) -> Restriction:
    """The states that have these tags, of which `_` or nothing is a gap.

    The first must be the model's. Others narrow it down, as far as the model has them together.
    """
    states = () if tags[0] in ("", "_") else tagsets[0].require(tags[0])
    for tag, tagset in zip(tags[1:], tagsets[1:], strict=False):
        own = tagset.states_of(tag) if tag != "_" else ()
        states = tuple(sorted({*states} & {*own})) or states or own
    return (states,) if states else ()
