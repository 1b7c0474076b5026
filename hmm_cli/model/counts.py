"""What training keeps of a corpus: its counts.

Counts are kept by name and unsmoothed, so those of two corpora can be added. A model numbers
and smooths them when it is built.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hmm_cli.arrays import Floats, Ints, ranges, sums
from hmm_cli.model.states import States
from hmm_cli.model.tally import Tally


@dataclass(frozen=True)
class Counts:
    """The tallies of a corpus. The comment beside each one names its columns.

    A *context name* is a lower-cased word, or a shape that stands for rare words.
    """

    states: Tally  # state
    transitions: Tally  # state, next state
    words: Tally  # word, state
    after: Tally  # context name, its state, next state
    before: Tally  # context name, its state, previous state
    pairs: Tally  # context name, its state, next context name, its state
    lemmas: Tally  # word, state, the rule that gives its lemma
    lemmas_by_next: Tally  # word, state, next word, the other rule that holds before that word

    def __add__(self, other: Counts) -> Counts:
        """Return the counts of both corpora together."""
        return Counts(
            states=self.states + other.states,
            transitions=self.transitions + other.transitions,
            words=self.words + other.words,
            after=self.after + other.after,
            before=self.before + other.before,
            pairs=self.pairs + other.pairs,
            lemmas=self.lemmas + other.lemmas,
            lemmas_by_next=self.lemmas_by_next + other.lemmas_by_next,
        )

    @property
    def state_names(self) -> Sequence[str]:
        """The distinct states that were counted, without the boundary."""
        return self.states.first_column.names

    @property
    def word_names(self) -> Sequence[str]:
        """The distinct words that were counted."""
        return self.words.first_column.names

    @property
    def context_names(self) -> set[str]:
        """The lower-cased words and the shapes that have contexts."""
        return set(self.after.first_column.names)

    def occurrences(self, states: States) -> Floats:
        """Return how often each of a model's states occurred, as (states,)."""
        return sums(self.states.first_column.numbered(states.index), self.states.counts)

    def transition_matrix(self, states: States) -> Floats:
        """Return a square matrix in which [a, b] is how often state b followed state a.

        The last row and the last column are the boundary's.
        """
        previous_states, next_states = self.transitions.columns
        rows = previous_states.numbered(states.index)
        columns = next_states.numbered(states.index)
        matrix = np.zeros((states.count + 1, states.count + 1))
        matrix[rows, columns] = self.transitions.counts
        return matrix


class WordCounts:
    """A tally of words and states, arranged to be read for many words at once.

    Words are numbered from 1. Number 0 is any other word, which has no counts.
    """

    def __init__(self, tally: Tally, states: States) -> None:
        """Take a tally in which each word's rows lie together, and the model's states."""
        words, word_states = tally.columns
        self.words = words.names  # word number n is `words[n - 1]`
        self.index = dict(zip(self.words, range(1, len(self.words) + 1), strict=True))
        self._state_names = states.names

        # These have an item for each row of the tally.
        self.owners = words.ids + 1  # the number of its word
        self.states = word_states.numbered(states.index)
        self.counts = tally.counts

        # These have an item for each word number.
        self.totals = np.concatenate(([0], tally.totals()))  # how often the word occurred
        self._sizes = np.bincount(self.owners)  # how many rows it has
        self._starts = self._sizes.cumsum() - self._sizes  # its first row

    def add_to(self, matrix: Floats, numbers: Ints) -> None:
        """Add the counts of word `numbers[i]` to row i of a (words, states) matrix, in place."""
        tally_rows, matrix_rows = ranges(self._starts.take(numbers), self._sizes.take(numbers))
        matrix[matrix_rows, self.states.take(tally_rows)] += self.counts.take(tally_rows)

    def matrix(self, numbers: Ints) -> Floats:
        """Return the counts of some numbered words, as a (words, states) matrix."""
        matrix = np.zeros((len(numbers), len(self._state_names)))
        self.add_to(matrix, numbers)
        return matrix

    def entry(self, word: str) -> dict[str, float]:
        """Return a word's count in each state that it has had, such as {"NOUN": 2, "VERB": 3}."""
        number = self.index.get(word, 0)
        start = self._starts[number]
        rows = slice(start, start + self._sizes[number])
        names = [self._state_names[state] for state in self.states[rows].tolist()]
        return dict(zip(names, self.counts[rows].tolist(), strict=True))

    def commonest(self, limit: int) -> list[str]:
        """Return the `limit` words that were seen most often, the commonest first."""
        totals = self.totals[1:]  # without number 0, so that they line up with `words`
        order = (-totals).argsort(kind="stable")
        return [self.words[i] for i in order[:limit].tolist()]
