"""The guess at a word's state from its spelling: a softmax regression on clues.

Weights belong to *parts*, so that `NOUN|Case=Dat` learns from every noun and every dative.
A state's score is its prior plus the weights of its parts. A state may also be a part itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, Keys, KeyTable, softmax
from hmm_cli.model.counts import WordCounts
from hmm_cli.model.lexicalised.describing import weightiest
from hmm_cli.model.lexicalised.spelling_clues import SpellingClues, Spellings
from hmm_cli.model.states import States
from hmm_cli.text.tags import JOINER

WEIGHT_UNIT = 0.01  # weights are whole numbers of these: short in the file, exact when added


class SpellingWeights(NamedTuple):
    """The fitted weights of spelling clues, as a sparse (clues, parts) matrix."""

    parts: Sequence[str]
    priors: Ints  # (states,) each state's score before any clue, in `WEIGHT_UNIT`s
    keys: Keys  # (clues,) the key of each clue that has weights
    clue: Ints  # (weights,) each weight's clue, as an index into `keys`
    part: Ints  # (weights,) its part, as an index into `parts`
    weight: Ints  # (weights,) its size, in `WEIGHT_UNIT`s


def parts_of(state: str, states: States) -> set[str]:
    """Return the parts that one of `states` could have: itself and, if it is joined, its pieces."""
    if len(states.tagsets) > 1:
        return {state, *state.split(JOINER)}
    return {state}


def membership(parts: Sequence[str], states: States) -> Floats:
    """Return a (parts, states) matrix, with 1 where the state has the part and 0 elsewhere."""
    row_of = {part: row for row, part in enumerate(parts)}
    matrix = np.zeros((len(parts), states.count), np.float32)
    for column, state in enumerate(states.names):
        rows = [row_of[part] for part in parts_of(state, states) if part in row_of]
        matrix[rows, column] = 1
    return matrix


class StateGuesser:
    """Applies a model's spelling weights."""

    def __init__(self, weights: SpellingWeights, words: WordCounts, states: States) -> None:
        """Unpack the weights. `words` are the known words, which some clues consult."""
        self._words = words
        self._states = states
        self._clues = SpellingClues(words, states.count)
        self._membership = membership(weights.parts, states)
        self._priors = weights.priors.astype(np.float32)

        # Clues are numbered from 1. Row 0 stays empty, and serves every clue that has no weights.
        self._rows = KeyTable(weights.keys)
        self._weights = np.zeros((len(weights.keys) + 1, len(weights.parts)), np.int16)
        fitted_rows = self._weights[1:]
        fitted_rows[weights.clue, weights.part] = weights.weight

    def guess(self, words: Spellings) -> Floats:
        """Return P(state | spelling) for a batch of words, as a (words, states) array."""
        # Whole numbers add exactly, so a word's guess does not depend on the rest of its batch.
        scores = self.part_scores(words) @ self._membership
        scores += self._priors
        scores *= WEIGHT_UNIT
        return softmax(scores)

    def part_scores(self, words: Spellings) -> Floats:
        """Add up the weights of each word's clues, into a (words, parts) array of weight units."""
        scores: Ints = self._clue_weights(words).sum(axis=0, dtype=np.int32)
        return scores.astype(np.float32)

    def describe(self, word: Spellings, states: Sequence[int]) -> list[str]:
        """Return lines on the clues that weighed most among `states`, for a batch of one word."""
        by_part = self._clue_weights(word)[:, 0]
        by_state = by_part @ self._membership[:, states] * WEIGHT_UNIT
        clues = self._clues.describe(word, self._words.words)
        state_names = [self._states.names[state] for state in states]
        return weightiest("Spelling", clues, by_state, state_names)

    def _clue_weights(self, words: Spellings) -> Ints:
        """Return the weights of every clue of a batch of words, as (kinds, words, parts)."""
        rows = self._rows.numbers(self._clues.keys(words))
        weights: Ints = self._weights.take(rows, axis=0)
        return weights
