"""What every kind of model offers: candidates for words, factors for arcs, and their workings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.model.counts import Counts, TokenRules
from hmm_cli.model.lemmas import Lemmatiser
from hmm_cli.model.lexicalised.sentence_clues import SentenceClues
from hmm_cli.model.states import Restriction, States


class Candidates(NamedTuple):
    """The states that words may take, as parallel arrays."""

    state: Ints
    log_emission: Floats  # the part of the emission that does not depend on the previous word
    context: Ints  # a place in the model's own tables, for the parts that do


class Offer(NamedTuple):
    """What a model makes of some words on their own."""

    widths: Ints  # how many candidates each has: at least one
    candidates: Candidates  # all of them, word by word, in state order
    traits: Ints | None = None  # for sentence clues


class Word(NamedTuple):
    """A word as a model meets it."""

    text: str
    use: int = 0
    allowed: Restriction = ()


class Choice(NamedTuple):
    """One candidate, for a model to explain."""

    word: Word
    state: int
    context: int


class Probabilities(NamedTuple):
    """A table to show. `working` gives the fraction behind a cell, where there is one."""

    values: Floats
    working: Callable[[int, int], str] = lambda row, column: ""


class Model(ABC):
    """A first-order hidden Markov model."""

    kind: str
    legend: Sequence[str]  # how to read its workings
    counts: Counts | None = None  # if it was trained
    lemmatiser: Lemmatiser | None = None
    sentence_clues: SentenceClues | None = None
    has_end = True  # whether ending a sentence has a probability of its own
    guesses = False  # whether it guesses at rare words from their spelling
    emission_looks_back = False  # whether an emission depends on the previous state
    confidence_power = 1.0  # to which paths' scores are raised, to work out confidence
    recase = False  # whether it reads caseless sentences differently

    def __init__(self, states: States, rules: TokenRules) -> None:
        self.states, self.rules = states, rules

    @abstractmethod
    def offer(self, words: Sequence[str], use: int, allowed: Mapping[int, Restriction]) -> Offer:
        """The candidates of words that share a use. `allowed` restricts some, by their index."""

    @abstractmethod
    def log_factors(
        self, cells: Candidates, previous: Ints, current: Ints
    ) -> tuple[Floats, Floats]:
        """The transition and the emission of arcs between some of these cells."""

    def edge(self) -> Candidates:
        """The one candidate of the boundary between sentences."""
        return Candidates(np.array([self.states.boundary]), np.zeros(1), np.zeros(1, np.intp))

    @abstractmethod
    def knows(self, text: str) -> bool:
        """Whether the model has an entry for a word."""

    @abstractmethod
    def entry(self, text: str) -> Mapping[str, float]:
        """A word's states, each with its count or probability."""

    @abstractmethod
    def vocabulary(self, limit: int | None = None) -> Sequence[str]:
        """All the words that it has entries for, or the commonest."""

    @abstractmethod
    def transition_table(self) -> Probabilities:
        """P(state | previous state), whatever the words. The boundary comes last."""

    @abstractmethod
    def emission_table(self, words: Sequence[str]) -> Probabilities:
        """P(word | state) for known words, as (words, states)."""

    def familiarity(self, text: str) -> str:
        """Known, unknown, or rare if the model knows a word but still relies on a guess."""
        return "known" if self.knows(text) else "unknown"

    def about(self, word: Word, states: Sequence[int]) -> list[str]:
        """What the model knows of a word, and of these candidates for it."""
        return []

    def transition_working(self, previous: Choice, current: Choice) -> str:
        """Arithmetic that gives an arc's transition, if there is any."""
        return self.transition_table().working(previous.state, current.state)

    def emission_working(self, previous: Choice, current: Choice) -> str:
        """Arithmetic that gives an arc's emission, if there is any."""
        return self.emission_table([current.word.text]).working(0, current.state)

    @abstractmethod
    def why_excluded(self, word: Word, states: Sequence[int]) -> str:
        """Why none of these states is a candidate for a word."""

    def advice_on_zeros(self) -> str:
        """What a user can do about a sentence that has no path."""
        return ""


def counts_in_words(entry: Mapping[str, float]) -> str:
    """`VERB 3, NOUN 2`."""
    ranked = sorted(entry.items(), key=lambda item: -item[1])
    return ", ".join(f"{state} {count:.0f}" for state, count in ranked)
