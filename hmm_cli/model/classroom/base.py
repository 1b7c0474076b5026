"""What the classroom models share: the factors of a textbook's hidden Markov model.

    transition = P(state | previous state)
    emission   = P(word | state)

A word's candidates are all the states in which its emission is above 0.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np

from hmm_cli.arrays import Floats, Ints, log
from hmm_cli.model.base import Candidates, Model, Offer
from hmm_cli.model.classroom.tables import Tables, tables_of
from hmm_cli.model.states import Restriction, States
from hmm_cli.model.token_rules import TokenRules


class ClassroomModel(Model):
    """A model whose factors depend on nothing but two states and a word."""

    def __init__(
        self, states: States, rules: TokenRules, transitions: Floats, has_end: bool
    ) -> None:
        """Take the transitions as (previous state, state), with the boundary last.

        Unless `has_end`, the boundary's column is overwritten so that ending costs nothing.
        """
        super().__init__(states, rules)
        self.has_end = has_end
        if not has_end:
            transitions[:, states.boundary] = 1
        self.transitions = transitions
        self._log_transitions = log(transitions)

    @abstractmethod
    def emissions(self, words: Sequence[str], allowed: Mapping[int, Restriction]) -> Floats:
        """Return P(word | state) as a new (words, states) array.

        `allowed` says which words, by their index, are going to be restricted. A model may use
        that to keep their states possible, but need not exclude the other states.
        """

    def offer(self, words: Sequence[str], use: int, allowed: Mapping[int, Restriction]) -> Offer:
        emissions = self.emissions(words, allowed)
        for word, restriction in allowed.items():
            is_allowed = np.isin(np.arange(self.states.count), np.concatenate(restriction))
            emissions[word] *= is_allowed
        is_candidate = emissions > 0
        # Every word needs a cell, so an impossible word keeps state 0, where its paths will end.
        is_impossible = ~is_candidate.any(axis=1)
        is_candidate[:, 0] |= is_impossible
        _, states = is_candidate.nonzero()
        log_emission = log(emissions[is_candidate])
        candidates = Candidates(state=states, log_emission=log_emission, context=states)
        return Offer(widths=is_candidate.sum(axis=1), candidates=candidates)

    def log_factors(
        self, cells: Candidates, previous: Ints, current: Ints
    ) -> tuple[Floats, Floats]:
        row_length = len(self.transitions)
        flat_indices = cells.state.take(previous) * row_length + cells.state.take(current)
        return self._log_transitions.take(flat_indices), cells.log_emission.take(current)

    def tables(self) -> Tables:
        """Return the probabilities as in a hand-written file: dictionaries by state and by word."""
        words = self.vocabulary()
        emissions = self.emissions(words, allowed={})
        return tables_of(self.states, self.transitions, words, emissions, self.has_end)
