"""An emission factor from the rest of the sentence: exp(the summed weights of a word's clues).

Clues look only at words, never at a path, so the trellis stays first-order. They are built from
each word's *traits*, which say what the word is likely to be on its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up, paired, ranges, scatter
from hmm_cli.model.lexicalised.spelling import weightiest
from hmm_cli.model.states import States

WEIGHT_UNIT = 0.025  # weights are whole numbers of these, and fit a byte
BATCH_CELLS = 1500  # whose weights are fetched at once, to stay in the processor's cache
REACH = 3  # the furthest neighbour that a clue names

# A word's traits. The last is held as a percentage, and clues see it as levels on either side.
CLASS = 0  # its likeliest state
WORD = 1  # itself if it is common, else its class
CASE = 2  # whether it has a capital, and whether its sentence is caseless
CORE = 3  # how likely it is to have one of the states that nearly every sentence holds
TRAITS = 4
_LEVELS = np.array([30, 80])  # percentages that part "no", "perhaps" and "yes"
_LEVEL_NAMES = ("no", "perhaps a", "a")
_CASE_NAMES = ("no capital", "a capital", "caseless", "caseless, with a capital")

# Each clue pairs two (trait, offset) readings. Model files depend on their order.
CLUES = (
    ((CLASS, 0), (CASE, 0)),
    ((CORE, 0), (CORE, 0)),
    ((CORE, 0), (CLASS, -1)),
    ((CORE, 0), (WORD, 0)),
    ((WORD, -2), (WORD, -2)),
    ((WORD, 2), (WORD, 2)),
    ((WORD, -1), (CLASS, 0)),
    ((WORD, 1), (CLASS, 0)),
    ((CLASS, -3), (CLASS, -2)),
    ((CLASS, -2), (CLASS, -1)),
    ((CLASS, -1), (CLASS, 1)),
    ((CLASS, 1), (CLASS, 2)),
    ((CLASS, 2), (CLASS, 3)),
    ((WORD, 0), (CLASS, -2)),
    ((WORD, 0), (CLASS, 1)),
    ((WORD, 0), (CLASS, 2)),
)
_READINGS = sorted({reading for clue in CLUES for reading in clue})
_TRAIT, _OFFSET = np.array(_READINGS).T[:, :, None]
_FIRST, _SECOND = ([_READINGS.index(clue[side]) for clue in CLUES] for side in (0, 1))
_NUMBER = np.arange(len(CLUES), dtype=np.int64)[:, None] << 40


class SentenceWeights(NamedTuple):
    """What fitting found."""

    common: Sequence[str]  # the lower-cased words that stand for themselves
    core: Sequence[str]  # states, one of which nearly every sentence holds: often the verbs
    table: Ints  # a power of two of weights. A clue is hashed to a slot, and its weights follow.


class SentenceClues:
    """Applies a model's sentence weights. A clue has one for a state and one for its first tag."""

    def __init__(self, weights: SentenceWeights, states: States) -> None:
        self._states, self._weights = states, weights
        self._common = {word: i for i, word in enumerate(weights.common, states.boundary + 1)}
        self.core_names = weights.core
        self._core = [states.index[state] for state in weights.core]
        self._bits = len(weights.table).bit_length() - 1
        # The weights of the last slots wrap round to the first.
        self._table = np.resize(weights.table, len(weights.table) + 2 * states.boundary)
        self._offsets = np.arange(states.boundary)[None]
        if len(states.tagsets) > 1:
            self._offsets = np.stack((self._offsets[0], states.tagset().ids + states.boundary))

    def traits(self, lower: Sequence[str], cases: Ints, odds: Floats) -> Ints:
        """The (words, traits) of words whose odds of each state are given."""
        traits = np.empty((len(lower), TRAITS), np.intp)
        traits[:, CLASS] = classes = odds.argmax(axis=1)
        common = looked_up(self._common, lower)
        traits[:, WORD] = np.where(common, common, classes)
        traits[:, CASE] = cases
        traits[:, CORE] = 100 * odds.take(self._core, axis=1).sum(axis=1) / odds.sum(axis=1)
        return traits

    def slots(self, traits: Ints, bounds: Ints, words: Ints) -> Ints:
        """The (clues, words) slots of some of the words of whole sentences."""
        readings = self._readings(traits, bounds, words)
        keys = paired(readings.take(_FIRST, axis=0), readings.take(_SECOND, axis=0), 20)
        keys += _NUMBER
        return scatter(keys, self._bits)

    def places(self, slots: Ints, states: Ints) -> Ints:
        """Where the weights lie, (offsets, clues, cells), given each cell's slots and state."""
        places: Ints = slots + self._offsets.take(states, axis=1)[:, None]
        return places

    def log_factors(
        self, traits: Ints, bounds: Ints, first_cells: Ints, widths: Ints, states: Ints
    ) -> tuple[Ints, Floats]:
        """The cells of ambiguous words, and their factors. No other word has a choice to make."""
        (words,) = (widths > 1).nonzero()
        cells, owners = ranges(first_cells.take(words), widths.take(words))
        slots, states = self.slots(traits, bounds, words), states.take(cells)
        totals = np.empty(len(cells), np.int16)
        for start in range(0, len(cells), BATCH_CELLS):
            batch = slice(start, start + BATCH_CELLS)
            places = self.places(slots.take(owners[batch], axis=1), states[batch])
            self._table.take(places).sum(axis=(0, 1), dtype=np.int16, out=totals[batch])
        return cells, totals * np.float32(WEIGHT_UNIT)

    def describe(self, traits: Ints, word: int, states: Sequence[int]) -> list[str]:
        """The clues that weighed most among some states, for one word of one sentence."""
        bounds, words = np.array([0, len(traits)]), np.array([word])
        places = self.places(self.slots(traits, bounds, words), np.array(states))
        weights = self._table.take(places).sum(axis=0) * WEIGHT_UNIT
        values = self._readings(traits, bounds, words)[:, 0].tolist()
        read = {r: self._reading(*r, value) for r, value in zip(_READINGS, values, strict=True)}
        clues = ["; ".join(dict.fromkeys(map(read.__getitem__, clue))) for clue in CLUES]
        return weightiest("Sentence", clues, weights, [self._states.names[s] for s in states])

    def _readings(self, traits: Ints, bounds: Ints, words: Ints) -> Ints:
        sentences = np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])
        # Gaps between the sentences keep each one's clues its own.
        places = np.arange(len(traits)) + REACH * (sentences + 1)
        spaced = np.full((TRAITS, len(traits) + REACH * len(bounds)), self._states.boundary)
        for trait in (CLASS, WORD, CASE):
            spaced[trait][places] = traits[:, trait]
        so_far = np.concatenate(([0], traits[:, CORE].cumsum()))
        sentences, places = sentences.take(words), places.take(words)
        left = so_far.take(words) - so_far.take(bounds).take(sentences)
        right = so_far.take(bounds[1:]).take(sentences) - so_far[1:].take(words)
        spaced[CORE][places] = 3 * _LEVELS.searchsorted(left) + _LEVELS.searchsorted(right)
        readings: Ints = spaced.take(places + (_TRAIT * spaced.shape[1] + _OFFSET))
        return readings

    def _reading(self, trait: int, offset: int, value: int) -> str:
        if trait == CASE:
            return _CASE_NAMES[value]
        if trait == CORE:
            left, right = divmod(value, 3)
            return f"{_LEVEL_NAMES[left]} core state before, {_LEVEL_NAMES[right]} core state after"
        usual = [f"usually {name}" for name in self._states.names]
        name = [*usual, "no word", *map(repr, self._weights.common)][value]
        return f"{name} at {offset:+}" if offset else f"{name} here"
