"""The model that a textbook trains: count, add k to every count, and divide.

    P(state | previous) = (C(previous, state) + k) / (C(previous) + k × the possible next states)
    P(word | state)     = (C(word, state) + k) / (C(state) + k × the number of words)

A word that the corpus lacks has the emission 1 in every state, so its neighbours decide its tag.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up
from hmm_cli.figures import number
from hmm_cli.model.base import Choice, Probabilities, Word, counts_in_words
from hmm_cli.model.classroom.base import ClassroomModel
from hmm_cli.model.counts import Counts, WordCounts
from hmm_cli.model.lemmas import Lemmatiser
from hmm_cli.model.states import Restriction, States
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.capitals import casing_for
from hmm_cli.text.forms import normalise


class TextbookModel(ClassroomModel):
    """Probabilities that are a corpus's counts divided by their totals."""

    kind = "textbook"
    counts: Counts

    def __init__(
        self, counts: Counts, rules: TokenRules, tagsets: Sequence[str], add_k: float, end: bool
    ) -> None:
        """Build a model from a corpus's counts, with `add_k` added to each of them.

        If `end` is true, the end of a sentence is one of the things that may follow a state.
        """
        states = States(sorted(counts.state_names), tagsets)
        self.counts = counts
        self.add_k = add_k
        self._word_counts = WordCounts(counts.words, states)
        self._vocabulary_size = len(self._word_counts.words)
        self._occurrences = counts.occurrences(states)  # (states,)
        if len(counts.lemmas):
            self.lemmatiser = Lemmatiser(
                counts, states, self._word_counts.index, casing_for(rules.dotless_i)
            )

        # The matrices are (previous state, state), and the sums have an item for each row.
        self._possible = _possible_transitions(states, end)
        self._transition_counts = counts.transition_matrix(states) * self._possible
        self._departures = self._transition_counts.sum(axis=1)  # how often the state was left
        self._outcomes = self._possible.sum(axis=1)  # how many states may follow it
        shares = self._smoothed_shares(
            self._transition_counts, self._departures[:, None], self._outcomes[:, None]
        )
        super().__init__(states, rules, shares * self._possible, has_end=end)
        self.legend = self._legend()

    def knows(self, text: str) -> bool:
        return normalise(text) in self._word_counts.index

    def entry(self, text: str) -> Mapping[str, float]:
        return self._word_counts.entry(normalise(text))

    def vocabulary(self, limit: int | None = None) -> Sequence[str]:
        if limit is None:
            return self._word_counts.words
        return self._word_counts.commonest(limit)

    def emissions(self, words: Sequence[str], allowed: Mapping[int, Restriction]) -> Floats:
        numbers = self._word_numbers(words)
        counts = self._word_counts.matrix(numbers)
        emissions = self._smoothed_shares(counts, self._occurrences, self._vocabulary_size)
        # A word that the counts cannot speak for favours no tag.
        emissions[numbers == 0] = 1
        uncounted = [
            i
            for i, restriction in allowed.items()
            if not self._counts_apply(Word(words[i], allowed=restriction))
        ]
        emissions[uncounted] = 1
        return emissions

    def smoothed_counts(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """Return the transition counts and the counts of some words, with `add_k` added to each.

        The first is (previous state, state) with the boundary last, and the second (words, states).
        """
        transition_counts = self._transition_counts + self.add_k * self._possible
        word_counts = self._word_counts.matrix(self._word_numbers(words)) + self.add_k
        return transition_counts, word_counts

    def transition_table(self) -> Probabilities:
        def working(previous: int, state: int) -> str:
            """Write out the division behind the transition between two numbered states."""
            count = self._transition_counts[previous, state]
            return self._share_working(count, self._departures[previous], self._outcomes[previous])

        return Probabilities(self.transitions, working)

    def emission_table(self, words: Sequence[str]) -> Probabilities:
        def working(word: int, state: int) -> str:
            """Write out the division behind the emission of one of `words` in a numbered state."""
            count = self.entry(words[word]).get(self.states.names[state], 0)
            return self._share_working(count, self._occurrences[state], self._vocabulary_size)

        return Probabilities(self.emissions(words, {}), working)

    def about(self, word: Word, states: Sequence[int]) -> list[str]:
        if self._counts_apply(word):
            return [f"In the corpus: {counts_in_words(self.entry(word.text))}."]
        return ["The corpus has no count for it, so it favours no tag: each emission is 1."]

    def emission_working(self, current: Choice) -> str:
        if self._counts_apply(current.word):
            return super().emission_working(current)
        return ""

    def why_excluded(self, word: Word, states: Sequence[int]) -> str:
        return f"the corpus has this word only as {counts_in_words(self.entry(word.text))}"

    def advice_on_zeros(self) -> str:
        return ". The corpus never had that: train with `add_k`, or without `textbook`"

    def _legend(self) -> list[str]:
        """Return the sentences that say how to read this model's workings."""
        divisor = "the previous one occurred" if self.has_end else "any tag did"
        legend = [
            f"Transition: times this tag followed the previous one / times {divisor}.",
            "Emission: times the word had this tag / times the tag occurred.",
        ]
        if self.add_k:
            legend.append(
                f"Smoothing adds {number(self.add_k)} to the count of each of the "
                f"{self.states.count} tags and {self._vocabulary_size} words."
            )
        return legend

    def _word_numbers(self, words: Sequence[str]) -> Ints:
        """Return each word's number in the word counts, or 0 if the corpus lacks it."""
        return looked_up(self._word_counts.index, map(normalise, words))

    def _counts_apply(self, word: Word) -> bool:
        """Say whether a word's emissions come from its counts. If not, each of them is 1."""
        entry = self.entry(word.text)
        if not entry:
            return False
        if word.allowed and not self.add_k:
            # The user's tag must stay possible though the corpus never gave it to this word.
            names = self.states.names
            return any(names[state] in entry for states in word.allowed for state in states)
        return True

    def _smoothed_shares(self, counts: Floats, totals: Floats, outcomes: Floats | int) -> Floats:
        """Return (counts + k) / (totals + k × outcomes), with the shape of `counts`.

        `outcomes` is how many counts make up each total. Nothing out of nothing is 0.
        """
        divisors = totals + self.add_k * outcomes
        shares: Floats = (counts + self.add_k) / np.where(divisors > 0, divisors, 1)
        return shares

    def _share_working(self, count: float, total: float, outcomes: float) -> str:
        """Write out one smoothed share, such as `(3 + 0.1) / (12 + 0.1 × 5)`, or `3 / 12`."""
        if not self.add_k:
            return f"{number(count)} / {number(total)}"
        k = number(self.add_k)
        return f"({number(count)} + {k}) / ({number(total)} + {k} × {number(outcomes)})"


def _possible_transitions(states: States, end: bool) -> Floats:
    """Return a (previous state, state) matrix: 1 where a transition gets a share, and else 0.

    The boundary comes last. The transitions into it get a share only if `end` is true.
    """
    possible = np.ones((states.count + 1, states.count + 1))
    if not end:
        possible[:, states.boundary] = 0
    possible[states.boundary, states.boundary] = 0  # no sentence is empty
    return possible
