"""A model's states, and the tags that each has in one tag set or several."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from hmm_cli.arrays import Floats
from hmm_cli.errors import HmmError, UsageError, listed, quote
from hmm_cli.model.tally import Labels

Restriction: TypeAlias = tuple[tuple[int, ...], ...]  # for each tag allowed, its states

BOUNDARY = ""  # the name of the state before and after a sentence, which no tag can have
JOINER = "|"  # between the tags of a joined state, as in NOUN|NNS
MAX_STATES = 3000  # above the richest morphological tag sets; tables grow with its square
TAGSETS = ("upos", "xpos", "upos,xpos", "upos,feats", "upos,xpos,feats")  # that a state may join
UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"}
    | {"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
_INNER_JOINER = "¦"  # stands for a joiner inside an XPOS that has features after it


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
        self.boundary = len(self.names)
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


def join_state(tags: Sequence[str]) -> str:
    """A state's name, from its tag in each tag set."""
    if len(tags) > 2:
        tags = [tags[0], tags[1].replace(JOINER, _INNER_JOINER), tags[2]]
    return JOINER.join(tags)


def split_state(state: str, tagsets: int) -> list[str]:
    """A state's tag in each tag set."""
    tags = state.split(JOINER, tagsets - 1)
    return [tag.replace(_INNER_JOINER, JOINER) for tag in tags] if tagsets > 2 else tags


def tag_columns(text: str) -> str:
    """A column's number or some tag sets, as a user has typed them."""
    text = text.lower().replace(" ", "")
    if text not in TAGSETS and not (text.isdecimal() and len(text) < 9 and int(text)):
        raise UsageError(f"`tag_column` takes a number from 1, or one of {' '.join(TAGSETS)}")
    return text


def tagset_name(tags: Iterable[str]) -> str:
    """The CoNLL-U column that suits tags of unstated origin."""
    return "upos" if UNIVERSAL_TAGS.issuperset(tags) else "xpos"


def is_printable(text: str) -> bool:
    """Whether a word or a tag is not empty, and is safe to write into a column."""
    if text.isprintable():
        return bool(text)
    return not any(c in "\t\r\n" or "\ud800" <= c <= "\udfff" for c in text)
