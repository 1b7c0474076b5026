"""The model of an exercise, whose probabilities a person has written down.

Nothing is counted or smoothed, so the only working that it can show is the fraction in which a
probability was written.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from hmm_cli.arrays import Floats
from hmm_cli.model.base import Probabilities, Word
from hmm_cli.model.classroom.base import ClassroomModel
from hmm_cli.model.classroom.tables import Ratio, Row, Tables
from hmm_cli.model.states import Restriction, States
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.forms import normalise


class HandWrittenModel(ClassroomModel):
    """Probabilities used exactly as written, whether or not their rows sum to 1."""

    kind = "hand-written"
    legend = ("Each transition and emission is as written in the model.",)

    def __init__(self, tables: Tables, rules: TokenRules, tagsets: Sequence[str] = ()) -> None:
        """Build a model from its tables. States are numbered in the order of first mention."""
        names = dict.fromkeys([*tables.start, *tables.transitions, *tables.emissions])
        states = States(names, tagsets)
        transitions = _transition_matrix(tables, states)
        super().__init__(states, rules, transitions, has_end=tables.end is not None)
        self._tables = tables

        self._entries: dict[str, dict[str, float]] = {}  # the emissions by word, then state
        for state, row in tables.emissions.items():
            for word, probability in row.items():
                self._entries.setdefault(word, {})[state] = probability
        self._normalised_entries = {normalise(word): entry for word, entry in self._entries.items()}

    def knows(self, text: str) -> bool:
        return normalise(text) in self._normalised_entries

    def entry(self, text: str) -> Mapping[str, float]:
        return self._entries.get(text) or self._normalised_entries.get(normalise(text), {})

    def vocabulary(self, limit: int | None = None) -> Sequence[str]:
        return list(self._entries)[:limit]

    def emissions(self, words: Sequence[str], allowed: Mapping[int, Restriction]) -> Floats:
        return self.states.matrix([self.entry(word) for word in words])

    def tables(self) -> Tables:
        return self._tables

    def transition_table(self) -> Probabilities:
        return Probabilities(self.transitions, self._written_transition)

    def emission_table(self, words: Sequence[str]) -> Probabilities:
        def written_emission(word: int, state: int) -> str:
            """Return the fraction written for one of `words` in a numbered state, or ""."""
            return _written_fraction(self.entry(words[word]), self.states.names[state])

        return Probabilities(self.emissions(words, {}), written_emission)

    def why_excluded(self, word: Word, states: Sequence[int]) -> str:
        return "the model gives it no emission for this word"

    def _written_transition(self, previous: int, state: int) -> str:
        """Return the fraction written for the transition between two numbered states, or ""."""
        names = self.states.names
        boundary = self.states.boundary
        if previous == boundary and state == boundary:
            return ""
        if previous == boundary:
            return _written_fraction(self._tables.start, names[state])
        if state == boundary:
            return _written_fraction(self._tables.end or {}, names[previous])
        return _written_fraction(self._tables.transitions.get(names[previous], {}), names[state])


def _transition_matrix(tables: Tables, states: States) -> Floats:
    """Return the start, transition and end tables as one (previous state, state) matrix.

    The boundary comes last: its row is the start table, and its column is the end table.
    """
    rows = [tables.transitions.get(name, {}) for name in states.names]
    matrix = np.zeros((states.count + 1, states.count + 1))
    matrix[:, : states.count] = states.matrix([*rows, tables.start])
    matrix[: states.count, states.boundary] = states.matrix([tables.end or {}])
    return matrix


def _written_fraction(row: Row, name: str) -> str:
    """Return a row's probability for a name as it was written, or "" if it was not a fraction."""
    value = row.get(name)
    return value.text if isinstance(value, Ratio) else ""
