"""The guess at a word's state from its spelling: a softmax regression on clues.

Weights belong to *parts*, so that `NOUN|Case=Dat` learns from every noun and every dative.
A state's score is its prior plus the weights of its parts. A state may also be a part itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, Keys, KeyTable, softmax
from hmm_cli.model.counts import WordCounts
from hmm_cli.model.lexicalised.spelling_clues import SpellingClues, Spellings
from hmm_cli.model.states import States
from hmm_cli.text.tags import JOINER

WEIGHT_UNIT = 0.01  # weights are whole numbers of these: short in the file, exact when added
CLUES_SHOWN, STATES_PER_CLUE = 4, 3


class SpellingWeights(NamedTuple):
    """What fitting found. The last three arrays are parallel: an entry for each weight."""

    parts: Sequence[str]
    priors: Ints  # (states,)
    keys: Keys  # (clues,)
    clue: Ints
    part: Ints
    weight: Ints


def parts_of(state: str, states: States) -> set[str]:
    """The parts that a state could have."""
    return {state, *state.split(JOINER)} if len(states.tagsets) > 1 else {state}


def membership(parts: Sequence[str], states: States) -> Floats:
    """A (parts, states) matrix, with 1 where the state has the part."""
    index = {part: i for i, part in enumerate(parts)}
    matrix = np.zeros((len(parts), states.boundary), np.float32)
    for column, state in enumerate(states.names):
        matrix[[index[part] for part in parts_of(state, states) if part in index], column] = 1
    return matrix


def weightiest(kind: str, clues: Sequence[str], weights: Floats, names: Sequence[str]) -> list[str]:
    """Describe the clues that did most to tell some states apart, from (clues, states) weights."""
    spreads = np.ptp(weights, axis=1) if len(names) > 1 else np.abs(weights[:, 0])
    lines = {}
    for clue in (-spreads).argsort(kind="stable"):
        heaviest = (-np.abs(weights[clue])).argsort(kind="stable")[:STATES_PER_CLUE]
        shown = [f"{names[s]} {weights[clue, s]:+.2f}" for s in heaviest if weights[clue, s]]
        if spreads[clue]:
            lines[f"{kind} clue ({clues[clue]}): {', '.join(shown)}."] = True
    return list(lines)[:CLUES_SHOWN]


class StateGuesser:
    """Applies a model's spelling weights."""

    def __init__(self, weights: SpellingWeights, words: WordCounts, states: States) -> None:
        self._words, self._states = words, states
        self.clues = SpellingClues(words, states.boundary)
        self._rows = KeyTable(weights.keys)  # row 0 is every clue that has no weights
        self._weights = np.zeros((len(weights.keys) + 1, len(weights.parts)), np.int16)
        self._weights[1:][weights.clue, weights.part] = weights.weight
        self._membership = membership(weights.parts, states)
        self._priors = weights.priors.astype(np.float32)

    def guess(self, words: Spellings) -> Floats:
        """P(state | spelling), as a (words, states) array."""
        # Whole numbers add exactly, so a word's guess does not depend on the rest of its batch.
        scores = self.part_scores(words) @ self._membership
        scores += self._priors
        scores *= WEIGHT_UNIT
        return softmax(scores)

    def part_scores(self, words: Spellings) -> Floats:
        """The summed weights of each word's clues, as a (words, parts) array."""
        scores: Ints = self._clue_weights(words).sum(axis=0, dtype=np.int32)
        return scores.astype(np.float32)

    def describe(self, word: Spellings, states: Sequence[int]) -> list[str]:
        """The clues that weighed most among some states."""
        weights = self._clue_weights(word)[:, 0] @ self._membership[:, states] * WEIGHT_UNIT
        names = [self._states.names[state] for state in states]
        return weightiest("Spelling", self.clues.describe(word, self._words.words), weights, names)

    def _clue_weights(self, words: Spellings) -> Ints:
        rows = self._rows.numbers(self.clues.keys(words))
        weights: Ints = self._weights.take(rows, axis=0)
        return weights
