"""How a word in a given state changes the odds of the states and words on either side of it.

A *context* is a lower-cased word in one state, or a shape that stands in for rare words. It has a
row in two tables, built when it is first met. The first rows are the bare states', to back off to.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain, compress, count, repeat

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.model.base import BOUNDARY, Model
from hmm_cli.model.pairs import PairTable

_UNMET = -1


@lru_cache(maxsize=4096)
def shape_key(shape: str) -> str:
    """The name under which rare words of this shape are pooled. No lower-cased word has it."""
    return f"SHAPE {shape[:2]}"


def prior_weight(counts: Floats, strength: float) -> Floats:
    """Witten-Bell: the more different outcomes a row has had, the more new ones it will have."""
    weight: Floats = float(strength) * np.maximum((counts > 0).sum(axis=1, keepdims=True), 1)
    return weight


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
        self._pairs, self._settings = document["pairs"], document["settings"]

        counts = model.matrix([document["transitions"][s] for s in [*model.states, BOUNDARY]])
        self.overall = (counts.sum(axis=0) + 1) / (counts.sum() + len(counts))
        self.next_state = interpolate(counts, self.overall, 1)  # [a, b] is P(b follows | a)
        joint = self.next_state * self.overall[:, None]
        self.previous_state = (joint / joint.sum(axis=0)).T  # [a, b] is P(b came before | a)

        self.width = len(counts)
        size = self.width + sum(map(len, self._after.values()))
        self.log_next = np.zeros((size, self.width), np.float32)  # log P(state | context before)
        self.log_next[: self.width] = np.log(self.next_state)
        # log of P(previous state | context) / P(previous state | the context's bare state)
        self.log_previous = np.zeros((size, self.width), np.float32)
        # Keys are numbered from 1 as they are met. Each has a row, or 0, for each state.
        self._keys = dict.fromkeys(self._after, _UNMET)
        self._met = 0
        self._rows = np.zeros((len(self._keys) + 1, self.width), np.int32)

        # A context may be given its row early, when a pair names it.
        self._row_of: dict[tuple[str, str], int] = defaultdict(count(self.width).__next__)
        by_state = chain.from_iterable(map(dict.values, self._pairs.values()))
        self.log_pair_boost = PairTable(
            sum(map(len, chain.from_iterable(map(dict.values, by_state))))
        )

    def places(
        self, words: Sequence[str], shapes: Sequence[str], owners: Ints, states: Ints
    ) -> Ints:
        """Where each candidate's row starts: its word's, else its shape's, else its state's."""
        keys = [*words, *map(shape_key, shapes)]
        numbers = list(map(self._keys.get, keys, repeat(0)))
        if _UNMET in numbers:
            self._build(dict.fromkeys(compress(keys, map(_UNMET.__eq__, numbers))))
            numbers = list(map(self._keys.get, keys, repeat(0)))
        own, shared = self._rows[np.array(numbers).reshape(2, -1)[:, owners], states]
        return np.where(own, own, np.where(shared, shared, states)) * self.width

    def _build(self, keys: Collection[str]) -> None:
        model, strength = self._model, self._settings["backoff"]
        contexts = [(key, state) for key in keys for state in self._after[key]]
        new = np.fromiter(map(self._row_of.__getitem__, contexts), np.intp)
        states = [model.state_index[state] for _, state in contexts]
        after = model.matrix([self._after[key][state] for key, state in contexts])
        self.log_next[new] = np.log(interpolate(after, self.next_state[states], strength))
        before = model.matrix([self._before.get(key, {}).get(state, {}) for key, state in contexts])
        prior = self.previous_state[states]
        self.log_previous[new] = np.log(interpolate(before, prior, strength) / prior)
        self._add_pairs(contexts)
        self._keys.update(zip(keys, count(self._met + 1)))
        self._met += len(keys)
        self._rows[[self._keys[key] for key, _ in contexts], states] = new

    def expected(self, word: str, state: str, next_word: str, next_state: str) -> float:
        """How often two words would meet if only their states drew them together."""
        try:
            leaving: int = self._after[word][state][next_state]
            arriving: int = self._before[next_word][next_state][state]
            between: int = self._model.document["transitions"][state][next_state]
        except KeyError:  # someone has edited the counts
            return 0.0
        return leaving * arriving / between

    def _add_pairs(self, contexts: Iterable[tuple[str, str]]) -> None:
        row_of, prior, after = self._row_of, self._settings["pair_prior"], self._after
        found = [
            (
                row_of[word, state],
                row_of[next_word, next_state],
                (seen + prior) / (self.expected(word, state, next_word, next_state) + prior),
            )
            for word, state in contexts
            if word in self._pairs
            for next_state, counts in self._pairs[word].get(state, {}).items()
            for next_word, seen in counts.items()
            if next_state in after.get(next_word, ())
        ]
        if found:
            left, right, boosts = map(np.array, zip(*found, strict=True))
            self.log_pair_boost.insert(left * self.width, right * self.width, np.log(boosts))
