"""What every kind of model offers the decoder: candidates for words, and factors for arcs."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.errors import UsageError, quote
from hmm_cli.model.forms import normalise

Document: TypeAlias = dict[str, Any]  # a model file's JSON, once validated
Restriction: TypeAlias = tuple[tuple[int, ...], ...]  # for each tag allowed, its states

BOUNDARY = ""  # the name of the state before and after a sentence, which no tag can have
JOINER = "|"  # between the two tags of a joined state, as in NOUN|NNS
MAX_STATES = 3000  # above the richest morphological tag sets; tables grow with its square
UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"}
    | {"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
)


class Candidates(NamedTuple):
    """The states that words may take, as parallel arrays."""

    state: Ints
    log_emission: Floats  # the part of the emission that does not depend on the previous word
    context: Ints  # a place in the model's own tables, for the parts that do


class Model(ABC):
    """A first-order hidden Markov model."""

    entries: Mapping[str, Mapping[str, float]]  # word -> state -> its count or probability
    has_end = True  # whether ending a sentence has a probability of its own

    def __init__(self, document: Document, states: Iterable[str]) -> None:
        self.document = document
        self.states = [state for state in states if state != BOUNDARY]
        self.boundary = len(self.states)
        self.state_index = {state: i for i, state in enumerate([*self.states, BOUNDARY])}
        names = document.get("tagsets") or [tagset_name(self.states)]
        tags = [state.split(JOINER, len(names) - 1) for state in self.states]
        self.tagsets = {name: [each[i] for each in tags] for i, name in enumerate(names)}

    @abstractmethod
    def candidates(
        self, words: Sequence[str], first: bool, allowed: Mapping[int, Restriction]
    ) -> tuple[Ints, Candidates]:
        """How many candidates each word has (at least one), and all of them in state order.

        `first` says that the words start sentences. `allowed` restricts some, by their index.
        """

    @abstractmethod
    def log_factors(
        self, cells: Candidates, previous: Ints, current: Ints
    ) -> tuple[Floats, Floats]:
        """The transition and the emission of arcs between some of these cells."""

    def edge(self) -> Candidates:
        """The one candidate of the boundary between sentences."""
        return Candidates(np.array([self.boundary]), np.zeros(1), np.zeros(1, np.intp))

    def entry(self, text: str) -> Mapping[str, float]:
        """What the file says of a word, however its accents and apostrophes were typed."""
        return self.entries.get(text) or self.entries.get(normalise(text), {})

    def knows(self, text: str) -> bool:
        """Whether the model has an entry for this very word."""
        return text in self.entries or (not text.isascii() and normalise(text) in self.entries)

    def tags(self, tagset: str | None = None) -> list[str]:
        """Each state's tag in one of the model's tag sets: by default, the first."""
        if tagset is not None and tagset not in self.tagsets:
            raise UsageError(
                f"the model has no tag set {quote(tagset)}, only {' and '.join(self.tagsets)}"
            )
        return self.tagsets[tagset or next(iter(self.tagsets))]

    def matrix(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        """Spread entries such as {"NOUN": 3} into a (rows, states + boundary) array."""
        index, width = self.state_index, self.boundary + 1
        matrix = np.zeros(len(rows) * width)
        places = [i * width + index[state] for i, row in enumerate(rows) for state in row]
        matrix[places] = [value for row in rows for value in row.values()]
        return matrix.reshape(len(rows), width)


def tagset_name(tags: Iterable[str]) -> str:
    """The CoNLL-U column that suits tags of unstated origin."""
    return "upos" if UNIVERSAL_TAGS.issuperset(map(str.upper, tags)) else "xpos"
