"""What every kind of model must do, and the records in which it answers.

Decoding asks a model two things. `offer` gives the states that a word may take, whatever its
neighbours, so the answer can be cached. `log_factors` gives the transition and the emission of
each arc between such candidates.

The other methods serve `explain` and `show`. A *working* is the arithmetic behind a number,
written out as text, such as `3 / 12`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.model.counts import Counts
from hmm_cli.model.lemmas import Lemmatiser
from hmm_cli.model.lexicalised.sentence_clues import SentenceClues
from hmm_cli.model.origin import Origin
from hmm_cli.model.states import Restriction, States
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.capitals import casing_for
from hmm_cli.text.tags import JOINER


class Candidates(NamedTuple):
    """The states that words may take, as parallel arrays with an item for each candidate."""

    state: Ints
    log_emission: Floats  # the part of the emission that does not depend on the previous word
    context: Ints  # an index into the model's tables, for the parts that do


class Offer(NamedTuple):
    """What a model makes of some words, without looking at their neighbours."""

    widths: Ints  # (words,) how many candidates each word has: at least one
    candidates: Candidates  # all of them, word by word, in state order
    traits: Ints | None = None  # (words, traits), if the model has sentence clues


class Word(NamedTuple):
    """A word as a model meets it."""

    text: str
    use: int = 0  # see `text/capitals.py`
    allowed: Restriction = ()  # empty if any state is allowed


class Choice(NamedTuple):
    """One candidate of one word, for a model to explain."""

    word: Word
    state: int
    context: int  # as in `Candidates`


class Adjustment(NamedTuple):
    """One of the numbers that an arc is multiplied by, besides its two plain probabilities."""

    name: str
    value: float
    reason: str  # a sentence that says where it comes from, or "" if it does not apply


def _no_working(row: int, column: int) -> str:
    """Return an empty working for any cell of a table that has no arithmetic to show."""
    return ""


class Probabilities(NamedTuple):
    """A table of probabilities to show."""

    values: Floats  # (rows, columns)
    working: Callable[[int, int], str] = _no_working  # the fraction at a row and a column, or ""


class Model(ABC):
    """A first-order hidden Markov model."""

    kind: str  # the name of this kind of model, such as "textbook"
    legend: Sequence[str]  # sentences that say how to read its workings
    counts: Counts | None = None  # if it was trained
    lemmatiser: Lemmatiser | None = None  # if its corpus had lemmas
    sentence_clues: SentenceClues | None = None  # if they were fitted
    origin = Origin()  # the treebank that it was made from, if it is an installed language
    has_end = True  # whether ending a sentence has a probability, or is free
    guesses = False  # whether it guesses at rare words from their spelling
    adjusts = False  # whether its factors differ from the plain probabilities of its tables
    confidence_power = 1.0  # the power to which paths' scores are raised, to work out confidence
    recase = False  # whether it reads caseless sentences differently

    def __init__(self, states: States, rules: TokenRules) -> None:
        """Take the model's states, and the rules by which its corpus cuts text into words."""
        self.states = states
        self.rules = rules
        self.casing = casing_for(rules.dotless_i)

    @abstractmethod
    def offer(self, words: Sequence[str], use: int, allowed: Mapping[int, Restriction]) -> Offer:
        """Return the candidates of some words that share a use.

        `allowed` restricts the states of some of them, by their index in `words`.
        """

    @abstractmethod
    def log_factors(
        self, cells: Candidates, previous: Ints, current: Ints
    ) -> tuple[Floats, Floats]:
        """Return the log transition and the log emission of some arcs, each of shape (arcs,).

        Arc i goes from cell `previous[i]` to cell `current[i]`. Both are indices into `cells`.
        """

    def boundary_candidate(self) -> Candidates:
        """Return the one candidate of the boundary between sentences."""
        return Candidates(
            state=np.array([self.states.boundary]),
            log_emission=np.zeros(1),
            context=np.zeros(1, np.intp),
        )

    @abstractmethod
    def knows(self, text: str) -> bool:
        """Say whether the model has an entry for a word."""

    @abstractmethod
    def entry(self, text: str) -> Mapping[str, float]:
        """Return a word's count or probability in each of its states, such as {"VERB": 3}."""

    @abstractmethod
    def vocabulary(self, limit: int | None = None) -> Sequence[str]:
        """Return all the words that the model has entries for, or the commonest `limit` of them."""

    @abstractmethod
    def transition_table(self) -> Probabilities:
        """Return P(state | previous state), whatever the words, as (previous state, state).

        The last row and the last column are the boundary's.
        """

    @abstractmethod
    def emission_table(self, words: Sequence[str]) -> Probabilities:
        """Return P(word | state) for some known words, as (words, states)."""

    def usual_tag(self, text: str) -> str:
        """Return a word's commonest tag in the first tag set, or "" if the word is unknown."""
        totals: dict[str, float] = {}
        for state, count in sorted(self.entry(text).items()):
            tag = state.partition(JOINER)[0]
            totals[tag] = totals.get(tag, 0) + count
        return max(totals, key=lambda tag: totals[tag], default="")

    def familiarity(self, text: str) -> str:
        """Say whether a word is "known", "unknown" or "rare" (known, but still partly guessed)."""
        return "known" if self.knows(text) else "unknown"

    def about(self, word: Word, states: Sequence[int]) -> list[str]:
        """Return sentences that say what the model knows of a word and of its candidate states."""
        return []

    def transition_working(self, previous: Choice, current: Choice) -> str:
        """Return the arithmetic for the transition of the arc between two candidates, or ""."""
        return self.transition_table().working(previous.state, current.state)

    def emission_working(self, current: Choice) -> str:
        """Return the arithmetic for the emission of a candidate, or ""."""
        one_row = self.emission_table([current.word.text])
        return one_row.working(0, current.state)

    def plain_emission(self, current: Choice) -> float:
        """Return P(word | state) for a candidate, whatever its neighbours."""
        return float(self.emission_table([current.word.text]).values[0, current.state])

    def adjustments(self, previous: Choice, current: Choice) -> list[Adjustment]:
        """Return what turns an arc's plain transition and emission into its `log_factors`."""
        return []

    @abstractmethod
    def why_excluded(self, word: Word, states: Sequence[int]) -> str:
        """Return a clause that says why none of some states is a candidate for a word."""

    def advice_on_zeros(self) -> str:
        """Return advice to append to the error for a sentence that has no path, or ""."""
        return ""


def counts_in_words(entry: Mapping[str, float]) -> str:
    """Write out a word's count in each state, the largest first, as in `VERB 3, NOUN 2`."""
    ranked = sorted(entry, key=lambda state: -entry[state])
    return ", ".join(f"{state} {entry[state]:.0f}" for state in ranked)
