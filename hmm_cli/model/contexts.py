"""How a word in a given state changes the odds of the states and words on either side of it.

A *context* is a lower-cased word in one state, or a shape that stands in for rare words. It has a
row in two tables, built when it is first met. The first rows are the bare states', to back off to.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import compress, count, repeat

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.model.base import BOUNDARY, Model

# A pair's key is first × this + second. Being large and odd, it also scatters the keys' low bits.
_PAIR_STRIDE = 2_654_435_761
_FILTER_MASK = (1 << 19) - 1  # about twenty slots a pair, for a corpus of 200,000 tokens
_UNMET = -1


@lru_cache(maxsize=4096)
def shape_key(shape: str) -> str:
    """The name under which rare words of this shape are pooled. No lower-cased word has it."""
    return f"SHAPE {shape[:2]}"


def prior_weight(counts: Floats, strength: float) -> Floats:
    """Witten-Bell: the more different outcomes a row has had, the more new ones it will have."""
    distinct: Floats = np.maximum((counts > 0).sum(axis=1, keepdims=True), 1)
    return strength * distinct


def interpolate(counts: Floats, prior: Floats, strength: float) -> Floats:
    """Count and divide each row, with some imaginary counts shared out by the prior."""
    weight = prior_weight(counts, strength)
    smoothed: Floats = (counts + weight * prior) / (counts.sum(axis=1, keepdims=True) + weight)
    return smoothed


class Contexts:
    """The tables of a lexicalised model that are indexed by context."""

    def __init__(self, model: Model) -> None:
        self._model = model
        document = model.document
        self._after, self._before = document["after"], document["before"]
        self._settings = document["settings"]

        counts = model.matrix([document["transitions"][s] for s in [*model.states, BOUNDARY]])
        self.overall = (counts.sum(axis=0) + 1) / (counts.sum() + len(counts))
        self.next_state = interpolate(counts, self.overall, 1)  # [a, b] is P(b follows | a)
        joint = self.next_state * self.overall[:, None]
        self.previous_state = (joint / joint.sum(axis=0)).T  # [a, b] is P(b came before | a)

        self.width = self._used = len(counts)
        size = self.width + sum(map(len, self._after.values()))
        self.log_next = np.zeros((size, self.width), np.float32)  # log P(state | context before)
        self.log_next[: self.width] = np.log(self.next_state)
        # log of P(previous state | context) / P(previous state | the context's bare state)
        self.log_previous = np.zeros((size, self.width), np.float32)
        # Keys are numbered from 1 as they are met. Each has a row, or 0, for each state.
        self._keys = dict.fromkeys(self._after, _UNMET)
        self._met = 0
        self._rows = np.zeros((len(self._keys) + 1, self.width), np.int32)

        # A pair's second half is numbered when first named, which may be before it has a row.
        self._numbers: dict[tuple[str, str], int] = {}
        self._number_of_row = np.zeros(size, np.intp)
        self._pairs: tuple[Ints, Floats] = np.array([-1]), np.zeros(1)  # sorted keys, log boosts
        self._maybe_pair = np.zeros(_FILTER_MASK + 1, bool)

    def rows(self, words: Sequence[str], shapes: Sequence[str], owners: Ints, states: Ints) -> Ints:
        """Each candidate's row: its word's, else its shape's, else its bare state's."""
        keys = [*words, *map(shape_key, shapes)]
        numbers = list(map(self._keys.get, keys, repeat(0)))
        if _UNMET in numbers:
            self._build(dict.fromkeys(compress(keys, map(_UNMET.__eq__, numbers))))
            numbers = list(map(self._keys.get, keys, repeat(0)))
        own, shared = self._rows[np.array(numbers).reshape(2, -1)[:, owners], states]
        return np.where(own, own, np.where(shared, shared, states))

    def _build(self, keys: Collection[str]) -> None:
        model, strength = self._model, self._settings["backoff"]
        contexts = [(key, state) for key in keys for state in self._after[key]]
        start, self._used = self._used, self._used + len(contexts)
        new = slice(start, self._used)
        states = [model.state_index[state] for _, state in contexts]
        after = model.matrix([self._after[key][state] for key, state in contexts])
        self.log_next[new] = np.log(interpolate(after, self.next_state[states], strength))
        before = model.matrix([self._before.get(key, {}).get(state, {}) for key, state in contexts])
        prior = self.previous_state[states]
        self.log_previous[new] = np.log(interpolate(before, prior, strength) / prior)
        self._number_of_row[new] = list(map(self._number, contexts))
        self._add_pairs(enumerate(contexts, start))
        self._keys.update(zip(keys, count(self._met + 1)))
        self._met += len(keys)
        self._rows[[self._keys[key] for key, _ in contexts], states] = range(start, self._used)

    def log_pair_boost(self, previous: Ints, current: Ints) -> tuple[Ints, Floats]:
        """Which of these arcs between contexts may join a known pair, and the boost of each."""
        known_keys, log_boosts = self._pairs
        keys = previous * _PAIR_STRIDE
        keys += self._number_of_row.take(current)
        (arcs,) = self._maybe_pair.take(keys & _FILTER_MASK).nonzero()  # spares most the search
        keys = keys[arcs]
        found = known_keys.searchsorted(keys, "right") - 1
        return arcs, log_boosts[found] * (known_keys[found] == keys)

    def expected(self, word: str, state: str, next_word: str, next_state: str) -> float:
        """How often two words would meet if only their states drew them together."""
        try:
            leaving: int = self._after[word][state][next_state]
            arriving: int = self._before[next_word][next_state][state]
            between: int = self._model.document["transitions"][state][next_state]
        except KeyError:  # someone has edited the counts
            return 0.0
        return leaving * arriving / between

    def _number(self, context: tuple[str, str]) -> int:
        return self._numbers.setdefault(context, len(self._numbers) + 1)

    def _add_pairs(self, rows: Iterable[tuple[int, tuple[str, str]]]) -> None:
        pairs, extra = self._model.document["pairs"], self._settings["pair_prior"]
        boosts = {
            row * _PAIR_STRIDE + self._number((next_word, next_state)): math.log(
                (seen + extra) / (self.expected(word, state, next_word, next_state) + extra)
            )
            for row, (word, state) in rows
            for next_state, counts in pairs.get(word, {}).get(state, {}).items()
            for next_word, seen in counts.items()
        }
        if boosts:
            keys = sorted(boosts)  # new rows have the highest numbers, so the whole stays sorted
            self._pairs = (
                np.concatenate((self._pairs[0], keys)),
                np.concatenate((self._pairs[1], [boosts[key] for key in keys])),
            )
            self._maybe_pair[np.array(keys) & _FILTER_MASK] = True
