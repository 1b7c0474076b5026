"""A model's states, and the tag that each has in one tag set or several.

A state's name joins its tags. A model with the tag sets `upos` and `xpos` might have:

    number  state     upos  xpos
    0       NOUN|NN   NOUN  NN
    1       NOUN|NNS  NOUN  NNS
    2       VERB|VB   VERB  VB

There the tag NOUN stands for the states 0 and 1, and the boundary has the number 3.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from hmm_cli.arrays import Floats
from hmm_cli.errors import HmmError, UsageError, listed, quote
from hmm_cli.text.labels import Labels
from hmm_cli.text.tags import split_state, tagset_name

# For each tag that a word is allowed, that tag's states. With no tags, the word may take any state.
type Restriction = tuple[tuple[int, ...], ...]

BOUNDARY = ""  # the name of the state before and after a sentence, which no tag can have
MAX_STATES = 3000  # above the richest morphological tag sets; tables grow with its square
_NO_TAG = "_"  # what CoNLL-U writes in a column that has no value


class Tagset(Labels):
    """Each state's tag in one tag set: state i has the tag `names[ids[i]]`."""

    def states_of(self, tag: str) -> tuple[int, ...]:
        """Return the states that have a tag, in whatever case it was typed. There may be none."""
        return self._states_by_tag.get(tag) or self._states_by_lower_tag.get(tag.lower(), ())

    def require(self, tag: str) -> tuple[int, ...]:
        """Return the states that have a tag, or raise an error if there are none."""
        if states := self.states_of(tag):
            return states
        raise HmmError(f"the model has no tag {quote(tag)}. Its tags are {listed(self.names)}")

    @cached_property
    def _states_by_tag(self) -> dict[str, tuple[int, ...]]:
        """The states of each tag, in rising order."""
        by_tag: dict[str, list[int]] = {}
        for state, tag in enumerate(self.tolist()):
            by_tag.setdefault(tag, []).append(state)
        return {tag: tuple(states) for tag, states in by_tag.items()}

    @cached_property
    def _states_by_lower_tag(self) -> dict[str, tuple[int, ...]]:
        """The states of each tag, under the tag's name in lower case."""
        return {tag.lower(): states for tag, states in self._states_by_tag.items()}


class States:
    """The names, numbers and tags of a model's states."""

    def __init__(self, names: Iterable[str], tagsets: Sequence[str] = ()) -> None:
        """Number some states in the order given, with the boundary after them.

        `tagsets` names the tag sets that each state's name joins. By default there is just one.
        """
        self.names = list(names)
        self.count = len(self.names)  # not counting the boundary
        self.boundary = self.count  # the number of the state before and after each sentence
        self.index = {name: i for i, name in enumerate([*self.names, BOUNDARY])}

        tagsets = tagsets or [tagset_name(self.names)]
        self.first_tagset_name = tagsets[0]
        tags_by_state = [split_state(name, len(tagsets)) for name in self.names]
        tags_by_tagset = zip(*tags_by_state, strict=True)
        self.tagsets: dict[str, Tagset] = {}
        for name, tags in zip(tagsets, tags_by_tagset, strict=True):
            labels = Labels.of(tags)
            self.tagsets[name] = Tagset(labels.names, labels.ids)

    def tagset(self, name: str | None = None) -> Tagset:
        """Return the tag set that has a name, or by default the first. Another name is an error."""
        if name is not None and name not in self.tagsets:
            raise UsageError(
                f"the model has no tag set {quote(name)}. It has only {' and '.join(self.tagsets)}"
            )
        return self.tagsets[name or self.first_tagset_name]

    def closest_tagset(self, tags: Mapping[str, int]) -> str:
        """Take the count of each tag in a corpus, and name the tag set that covers most words."""

        def words_covered(name: str) -> int:
            """Count the corpus's words whose tag is in the tag set with this name."""
            return sum(tags.get(tag, 0) for tag in self.tagsets[name].names)

        return max(self.tagsets, key=words_covered)

    def whole(self) -> Tagset:
        """Return a tag set in which each state's tag is its whole name."""
        return Tagset(self.names, np.arange(self.count))

    def matrix(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        """Spread rows such as {"NOUN": 0.5} into a (rows, states) array, with 0 elsewhere."""
        flat = np.zeros(len(rows) * self.count)
        indices = [i * self.count + self.index[name] for i, row in enumerate(rows) for name in row]
        flat[indices] = [value for row in rows for value in row.values()]
        return flat.reshape(len(rows), self.count)


def restriction(tags: Sequence[str], tagsets: Sequence[Tagset]) -> Restriction:
    """Take a word's tag in each of some tag sets, and return a restriction to the matching states.

    A tag that is `_` or empty says nothing. The first tag must be one that the model has. Each
    later tag narrows the states down, but is ignored if it would leave none.
    """
    states: tuple[int, ...] = ()
    if tags[0] not in ("", _NO_TAG):
        states = tagsets[0].require(tags[0])
    for tag, tagset in zip(tags[1:], tagsets[1:], strict=False):
        if tag == _NO_TAG:
            continue
        tag_states = tagset.states_of(tag)
        if not states:
            states = tag_states
        elif shared := set(states) & set(tag_states):
            states = tuple(sorted(shared))
    return (states,) if states else ()
