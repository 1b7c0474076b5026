"""An emission factor from the rest of the sentence: exp(the summed weights of a word's clues).

Clues look only at words, never at a path, so the trellis stays first-order. They are built in
three steps:

1. Each word has four *traits*, which say what the word is likely to be by itself.
2. A *reading* is one trait of a word nearby, such as the likeliest state of the next word.
3. A clue pairs two readings. Their values are hashed to a slot in one table of weights, and the
   clue's weights for the different states lie one after another from that slot.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up, paired, ranges, scatter
from hmm_cli.model.lexicalised.describing import weightiest
from hmm_cli.model.states import States

WEIGHT_UNIT = 0.025  # weights are whole numbers of these, and fit a byte
BATCH_CELLS = 1500  # cells whose weights are fetched at once, to stay in the processor's cache
REACH = 3  # the furthest neighbour that a clue names

# A word's traits, which are the columns of a (words, traits) array.
CLASS = 0  # its likeliest state
WORD = 1  # its own number, above the boundary's, if it is a common word; otherwise its class
CASE = 2  # 1 if it has a capital, plus 2 if its sentence is caseless
CORE = 3  # the percentage chance that it has a core state: see `SentenceWeights.core`
TRAITS = 4

_CASE_NAMES = ("no capital", "a capital", "caseless", "caseless, with a capital")

# A reading of CORE is not about one word. It adds up the percentages on each side of the word,
# and keeps only the *level* of each sum: whether that side has a core state.
_LEVEL_LIMITS = np.array([30, 80])  # the highest sums that mean "no" and "perhaps"
_NEIGHBOUR_NAMES = {
    -3: "the word three back",
    -2: "the word two back",
    -1: "the word before",
    0: "this word",
    1: "the next word",
    2: "the word after next",
    3: "the word three ahead",
}
_LEVEL_NAMES = ("no", "perhaps a", "a")
_LEVELS = len(_LEVEL_NAMES)


class Reading(NamedTuple):
    """One trait of the word that lies `offset` words after the one that a clue is about."""

    trait: int
    offset: int


# Model files depend on the order of these. A clue of only one reading names it twice.
CLUES = (
    (Reading(CLASS, 0), Reading(CASE, 0)),
    (Reading(CORE, 0), Reading(CORE, 0)),
    (Reading(CORE, 0), Reading(CLASS, -1)),
    (Reading(CORE, 0), Reading(WORD, 0)),
    (Reading(WORD, -2), Reading(WORD, -2)),
    (Reading(WORD, 2), Reading(WORD, 2)),
    (Reading(WORD, -1), Reading(CLASS, 0)),
    (Reading(WORD, 1), Reading(CLASS, 0)),
    (Reading(CLASS, -3), Reading(CLASS, -2)),
    (Reading(CLASS, -2), Reading(CLASS, -1)),
    (Reading(CLASS, -1), Reading(CLASS, 1)),
    (Reading(CLASS, 1), Reading(CLASS, 2)),
    (Reading(CLASS, 2), Reading(CLASS, 3)),
    (Reading(WORD, 0), Reading(CLASS, -2)),
    (Reading(WORD, 0), Reading(CLASS, 1)),
    (Reading(WORD, 0), Reading(CLASS, 2)),
)

# Clues share readings, so each distinct one is taken once, as a row of a (readings, words) array.
_READINGS = sorted({reading for clue in CLUES for reading in clue})
_READING_TRAITS = np.array([[reading.trait] for reading in _READINGS])  # (readings, 1)
_READING_OFFSETS = np.array([[reading.offset] for reading in _READINGS])  # (readings, 1)
_FIRST_ROWS = [_READINGS.index(first) for first, _ in CLUES]
_SECOND_ROWS = [_READINGS.index(second) for _, second in CLUES]

# A clue's key packs three numbers: its index in `CLUES`, and the values of its two readings.
_READING_BITS = 20  # the room for each value; model files depend on it
_CLUE_PREFIXES = np.arange(len(CLUES), dtype=np.int64)[:, None] << (2 * _READING_BITS)


class SentenceWeights(NamedTuple):
    """The fitted weights of sentence clues, and the words and states that the clues refer to."""

    common: Sequence[str]  # the lower-cased words that stand for themselves
    core: Sequence[str]  # states, one of which nearly every sentence holds: often the verbs
    table: Ints  # (slots,) the weights, in `WEIGHT_UNIT`s; its length is a power of two


class SentenceClues:
    """Applies a model's sentence weights."""

    def __init__(self, weights: SentenceWeights, states: States) -> None:
        """Arrange the weights, and number the common words, for a model with these states."""
        self._states = states
        self._common_words = weights.common
        self._common_numbers = {
            word: number for number, word in enumerate(weights.common, states.boundary + 1)
        }
        self.core_names = weights.core
        self._core_states = [states.index[name] for name in weights.core]

        self._slot_bits = len(weights.table).bit_length() - 1
        self._weight_offsets = _weight_offsets(states)
        # The weights of the last slots wrap round to the first. Repeating the start of the table
        # saves taking a remainder. There is room for a weight for each state and for each tag.
        self._table = np.resize(weights.table, len(weights.table) + 2 * states.count)

    def traits(self, lower: Sequence[str], cases: Ints, odds: Floats) -> Ints:
        """Return the (words, traits) array of some words.

        It takes the words in lower case, their `CASE` traits, and their (words, states) odds.
        """
        classes = odds.argmax(axis=1)
        common_numbers = looked_up(self._common_numbers, lower)
        core_odds = odds.take(self._core_states, axis=1).sum(axis=1)

        traits = np.empty((len(lower), TRAITS), np.intp)
        traits[:, CLASS] = classes
        traits[:, WORD] = np.where(common_numbers, common_numbers, classes)
        traits[:, CASE] = cases
        traits[:, CORE] = 100 * core_odds / odds.sum(axis=1)
        return traits

    def slots(self, traits: Ints, bounds: Ints, words: Ints) -> Ints:
        """Return the slot of each clue of some chosen words, as a (clues, chosen words) array.

        `traits` covers every word of a block, `bounds` divides the block into sentences, and
        `words` holds the indexes of the chosen words.
        """
        values = self._read(traits, bounds, words)
        first = values.take(_FIRST_ROWS, axis=0)
        second = values.take(_SECOND_ROWS, axis=0)
        keys = paired(first, second, _READING_BITS)
        keys += _CLUE_PREFIXES
        return scatter(keys, self._slot_bits)

    def weight_indexes(self, slots: Ints, states: Ints) -> Ints:
        """Return the indexes of cells' weights, given (clues, cells) slots and (cells,) states.

        The result is (1 or 2, clues, cells): a clue has a weight for the cell's state and, if
        states are joined, another for its first tag. An index may run past the end of the saved
        table, and then it wraps round.
        """
        indexes: Ints = slots + self._weight_offsets.take(states, axis=1)[:, None]
        return indexes

    def log_factors(
        self, traits: Ints, bounds: Ints, first_cells: Ints, widths: Ints, states: Ints
    ) -> tuple[Ints, Floats]:
        """Return the cells of a block's ambiguous words, and the log of each cell's factor.

        `traits`, `first_cells` and `widths` have an entry for each word, and `bounds` divides the
        words into sentences. `states` gives the state of every cell. A word with only one cell is
        left out, because no factor could change its state.
        """
        (ambiguous_words,) = (widths > 1).nonzero()
        cells, owners = ranges(first_cells.take(ambiguous_words), widths.take(ambiguous_words))
        slots = self.slots(traits, bounds, ambiguous_words)
        cell_states = states.take(cells)

        totals = np.empty(len(cells), np.int16)
        for start in range(0, len(cells), BATCH_CELLS):
            batch = slice(start, start + BATCH_CELLS)
            indexes = self.weight_indexes(slots.take(owners[batch], axis=1), cell_states[batch])
            self._table.take(indexes).sum(axis=(0, 1), dtype=np.int16, out=totals[batch])
        return cells, totals * np.float32(WEIGHT_UNIT)

    def describe(self, traits: Ints, word: int, states: Sequence[int]) -> list[str]:
        """Return lines on the clues that weighed most among `states`, for one word.

        `traits` covers a single sentence, and `word` is the word's position in it.
        """
        bounds = np.array([0, len(traits)])
        words = np.array([word])
        indexes = self.weight_indexes(self.slots(traits, bounds, words), np.array(states))
        weights = self._table.take(indexes).sum(axis=0) * WEIGHT_UNIT

        values = self._read(traits, bounds, words)[:, 0].tolist()
        phrases = {
            reading: self._describe_reading(reading, value)
            for reading, value in zip(_READINGS, values, strict=True)
        }
        clues = []
        for first, second in CLUES:
            if phrases[first] == phrases[second]:
                clues.append(phrases[first])
            else:
                clues.append(f"{phrases[first]}; {phrases[second]}")
        state_names = [self._states.names[state] for state in states]
        return weightiest("Sentence", clues, weights, state_names)

    def _read(self, traits: Ints, bounds: Ints, words: Ints) -> Ints:
        """Return the value of every reading for some chosen words, as (readings, chosen words).

        `traits` covers every word of a block, `bounds` divides the block into sentences, and
        `words` holds the indexes of the chosen words. Beyond a sentence, a reading is the boundary.
        """
        # Lay the words out with a gap around each sentence, so that no reading reaches another.
        sentences = np.arange(len(bounds) - 1).repeat(bounds[1:] - bounds[:-1])
        columns = np.arange(len(traits)) + REACH * (sentences + 1)
        column_count = len(traits) + REACH * len(bounds)
        spaced = np.full((TRAITS, column_count), self._states.boundary)
        for trait in (CLASS, WORD, CASE):
            spaced[trait][columns] = traits[:, trait]

        # No clue reads CORE at a neighbour, so only the chosen words need it.
        chosen_columns = columns.take(words)
        levels = _core_levels(traits[:, CORE], bounds, words, sentences.take(words))
        spaced[CORE][chosen_columns] = levels

        flat_offsets = _READING_TRAITS * column_count + _READING_OFFSETS
        values: Ints = spaced.take(chosen_columns + flat_offsets)
        return values

    def _describe_reading(self, reading: Reading, value: int) -> str:
        """Put the value of a reading into English, such as "the next word is 'to'"."""
        if reading.trait == CASE:
            return _CASE_NAMES[value]
        if reading.trait == CORE:
            left, right = divmod(value, _LEVELS)
            return f"{_LEVEL_NAMES[left]} core word earlier, {_LEVEL_NAMES[right]} core word later"

        boundary = self._states.boundary
        subject = _NEIGHBOUR_NAMES[reading.offset]
        if value < boundary:
            return f"{subject} is usually {self._states.names[value]}"
        if value == boundary:
            return f"{subject} does not exist"
        return f"{subject} is {self._common_words[value - boundary - 1]!r}"


def _weight_offsets(states: States) -> Ints:
    """Return how far after a clue's slot each state's weights lie, as a (1 or 2, states) array.

    The states' own weights come first. If states are joined, a weight for each tag of the first
    tag set follows, and all the states that have that tag share it.
    """
    state_offsets = np.arange(states.count)
    if len(states.tagsets) == 1:
        return state_offsets[None]
    tag_offsets = states.count + states.tagset().ids
    return np.stack((state_offsets, tag_offsets))


def _core_levels(percentages: Ints, bounds: Ints, words: Ints, sentences: Ints) -> Ints:
    """Return the CORE reading of some chosen words: the left level × `_LEVELS` + the right level.

    `percentages` is the CORE trait of every word of a block, and `bounds` divides the block into
    sentences. `words` and `sentences` hold the index of each chosen word and of its sentence.
    """
    total_before = np.concatenate(([0], percentages.cumsum()))  # [i] adds up the words before i
    at_bounds = total_before.take(bounds)
    left = total_before.take(words) - at_bounds.take(sentences)
    right = at_bounds[1:].take(sentences) - total_before[1:].take(words)
    levels: Ints = _LEVELS * _LEVEL_LIMITS.searchsorted(left) + _LEVEL_LIMITS.searchsorted(right)
    return levels
