"""The guess at a word's state from its spelling: a softmax regression on clues."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, repeat

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.model.base import Model
from hmm_cli.model.clues import SHORTEST, Clues, Column
from hmm_cli.model.forms import shape

WEIGHT_UNIT = 0.01  # weights are whole numbers of these: short in the file, exact when added
MAX_WEIGHT = 30_000  # in those units: it fits 16 bits

# Chosen on the dev sets of six treebanks.
RARE = 20  # words seen at most this often are the examples, being most like unseen words
EPOCHS, BATCH, RATE = 3, 256, 0.2
CAUTION = 0.1  # AdaGrad's starting sum of squares: a tiny error takes only a small step
SMALLEST_WEIGHT = 0.12  # dropping smaller ones costs no accuracy
MAX_WEIGHTS = 60_000  # the largest; more would slow every start
MAX_PARAMETERS = 25_000_000  # 200 MB while fitting; only very large tag sets lose clues to it

Weights = dict[str, dict[str, dict[str, int]]]  # kind of clue -> its value -> state -> weight
Rows = dict[str, dict[str, int]]  # kind of clue -> its value -> a row of weights, from 1


class Speller:
    """Applies a model's spelling weights, unpacking each clue's when it is first met."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.clues = Clues(model.document["words"])
        self._packed: list[Mapping[str, int]] = [{}]  # row 0 is every clue that has no weights
        self._rows: Rows = {}
        for kind, weights in model.document["spelling"].items():
            self._rows[kind] = dict(zip(weights, count(len(self._packed))))
            self._packed += weights.values()
        self._weights = np.zeros((len(self._packed), model.boundary), np.int16)
        self._unpacked = np.zeros(len(self._packed), bool)

    def guess(self, words: Sequence[str], shapes: Sequence[str]) -> Floats:
        """P(state | spelling), as a (words, states) array."""
        rows = _rows_of(self.clues(words, shapes), self._rows).reshape(-1, len(words))
        if new := list(set(rows[~self._unpacked[rows]].tolist())):
            self._weights[new] = self._model.matrix([self._packed[row] for row in new])[:, :-1]
            self._unpacked[new] = True
        return _softmax(self._weights.take(rows, axis=0).sum(0, np.int32) * WEIGHT_UNIT)


def fit_spelling(words: Mapping[str, Mapping[str, int]], states: Sequence[str]) -> Weights:
    """Learn each clue's weight for each state from the rarer words of a corpus."""
    totals = {word: sum(counts.values()) for word, counts in words.items()}
    limit = max(RARE, min(totals.values()))
    rare = [word for word in sorted(words) if totals[word] <= limit]
    state_index = {state: i for i, state in enumerate(states)}
    shares = np.zeros((len(rare), len(states)), np.float32)
    for i, word in enumerate(rare):
        for state, times in words[word].items():
            shares[i, state_index[state]] = times / totals[word]

    columns = [(kind, list(values)) for kind, values in Clues(words)(rare, list(map(shape, rare)))]
    clues = [("", ""), *_commonest(columns, MAX_PARAMETERS // len(states))]
    rows: Rows = {}
    for row, (kind, value) in enumerate(clues):
        rows.setdefault(kind, {})[value] = row
    weights = _descend(_rows_of(columns, rows).reshape(-1, len(rare)).T, shares, len(clues))

    sizes = np.abs(weights)
    surplus = np.sort(sizes[sizes >= SMALLEST_WEIGHT])[:-MAX_WEIGHTS]
    kept = (sizes > surplus.max(initial=SMALLEST_WEIGHT)).nonzero()
    units = np.rint(weights[kept] / WEIGHT_UNIT).astype(int)
    fitted: Weights = {}
    for row, column, weight in zip(kept[0].tolist(), kept[1].tolist(), units.tolist(), strict=True):
        kind, value = clues[row]
        fitted.setdefault(kind, {}).setdefault(value, {})[states[column]] = weight
    return fitted


def _commonest(columns: Iterable[Column], limit: int) -> list[tuple[str, str]]:
    frequency: Counter[tuple[str, str]] = Counter()
    for kind, values in columns:
        frequency.update(zip(repeat(kind), (v for v in values if len(v) >= SHORTEST.get(kind, 1))))
    return sorted(frequency, key=frequency.__getitem__, reverse=True)[:limit]


def _descend(rows: Ints, shares: Floats, clues: int) -> Floats:
    """Mini-batch AdaGrad, from (examples, clues of each) rows to (examples, states) shares."""
    width = shares.shape[1]
    weights = np.zeros((clues, width), np.float32)
    squares = np.full_like(weights, CAUTION)
    shuffler = np.random.RandomState(0)  # the one generator whose stream numpy never changes
    for _ in range(EPOCHS):
        order = shuffler.permutation(len(rows))
        for batch in np.array_split(order, len(order) // BATCH + 1):
            errors = _softmax(weights.take(rows[batch].T, axis=0).sum(0)) - shares[batch]
            example, slot = rows[batch].nonzero()
            touched, place = np.unique(rows[batch[example], slot], return_inverse=True)
            gradient = np.zeros((len(touched), width), np.float32)
            places = place[:, None] * width + np.arange(width)
            np.add.at(gradient.ravel(), places.ravel(), errors[example].ravel())
            squares[touched] = seen = squares[touched] + gradient**2
            weights[touched] -= RATE * gradient / np.sqrt(seen)
    return weights


def _rows_of(columns: Iterable[Column], rows: Rows) -> Ints:
    """The row of every word's every clue, column after column."""
    found = (map(rows.get(kind, {}).get, values, repeat(0)) for kind, values in columns)
    return np.fromiter(chain.from_iterable(found), np.intp)


def _softmax(scores: Floats) -> Floats:
    # The floor keeps every state possible, so that a user's tag can always be honoured.
    odds: Floats = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -40))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
