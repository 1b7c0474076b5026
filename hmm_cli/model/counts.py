"""What training keeps of a corpus: its counts, and how it cuts text into words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, ranges, sums
from hmm_cli.model.field_rules import FLAG, WORD_LIST, table_of
from hmm_cli.model.states import States
from hmm_cli.model.tally import Tally


@dataclass(frozen=True)
class Counts:
    """The counts of two corpora add up to the counts of both. A key is a word or a shape."""

    states: Tally  # state
    transitions: Tally  # state, next state
    words: Tally  # word, state
    after: Tally  # key, its state, next state
    before: Tally  # key, its state, previous state
    pairs: Tally  # key, its state, next key, its state
    lemmas: Tally  # word, state, the rule that gives its lemma

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(**{name: tally + vars(other)[name] for name, tally in vars(self).items()})

    def occurrences(self, states: States) -> Floats:
        """How often each state occurred."""
        return sums(self.states.columns[0].numbered(states.index), self.states.counts)

    def transition_matrix(self, states: States) -> Floats:
        """[a, b] is how often b followed a. The boundary comes last."""
        matrix = np.zeros((states.boundary + 1,) * 2)
        first, second = (column.numbered(states.index) for column in self.transitions.columns)
        matrix[first, second] = self.transitions.counts
        return matrix


class WordCounts:
    """A tally of words and states, arranged to be read for many words at once.

    Words are numbered from 1. Number 0 is any other word, which has no counts.
    """

    def __init__(self, tally: Tally, states: States) -> None:
        words, word_states = tally.columns
        self.words, self._names = words.names, states.names
        self.index = dict(zip(self.words, range(1, len(self.words) + 1), strict=True))
        self.states, self.counts = word_states.numbered(states.index), tally.counts
        self.owners = words.ids + 1  # the word of each count: a word's counts lie together
        self.totals = np.concatenate(([0], tally.totals()))
        self._sizes = np.bincount(self.owners)
        self._starts = self._sizes.cumsum() - self._sizes

    def add_to(self, matrix: Floats, numbers: Ints) -> None:
        """Add each word's counts to its row of a (words, states) matrix."""
        places, rows = ranges(self._starts.take(numbers), self._sizes.take(numbers))
        matrix[rows, self.states.take(places)] += self.counts.take(places)

    def matrix(self, numbers: Ints) -> Floats:
        """Some words' counts, as a (words, states) matrix."""
        matrix = np.zeros((len(numbers), len(self._names)))
        self.add_to(matrix, numbers)
        return matrix

    def entry(self, word: str) -> dict[str, float]:
        """A word's states and their counts."""
        number = self.index.get(word, 0)
        own = slice(self._starts[number], self._starts[number] + self._sizes[number])
        names = map(self._names.__getitem__, self.states[own].tolist())
        return dict(zip(names, self.counts[own].tolist(), strict=True))

    def commonest(self, limit: int) -> list[str]:
        """The words seen most often."""
        return [self.words[i] for i in (-self.totals[1:]).argsort(kind="stable")[:limit].tolist()]


Flags = Annotated[Mapping[str, bool], table_of(FLAG)]
NO_ENTRIES: Mapping[str, bool] = {}


class TokenRules(NamedTuple):
    """How a corpus cuts its text into words."""

    whole: Flags = NO_ENTRIES  # words with punctuation in them, such as `U.S.`
    before_number: Flags = NO_ENTRIES  # abbreviations that are also words, such as `No.`
    links: Flags = NO_ENTRIES  # whether kinds of neighbour, such as `a-a`, stay joined
    bound: Flags = NO_ENTRIES  # prefixes that keep their hyphen, such as `e-`
    prefixes: Flags = NO_ENTRIES  # clitics, and whether each shares a token with its host
    suffixes: Flags = NO_ENTRIES
    phrases: Flags = NO_ENTRIES  # words with spaces in them
    starters: Flags = NO_ENTRIES  # capitalised words that signal a new sentence
    multiwords: Annotated[Mapping[str, str], table_of(WORD_LIST)] = {}  # a contraction's words
