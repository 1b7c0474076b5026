"""Learns each spelling clue's weights from the rarer words of a corpus."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from hmm_cli.arrays import Floats, Ints, softmax, sums
from hmm_cli.model.counts import WordCounts
from hmm_cli.model.spelling import WEIGHT_UNIT, SpellingWeights, membership, parts_of
from hmm_cli.model.spelling_clues import SpellingClues, Spellings
from hmm_cli.model.states import States

# Chosen on the dev sets of six treebanks.
RARE = 20  # words seen at most this often are the examples, being most like unseen words
EPOCHS, BATCH, RATE = 3, 256, 0.2
FEWEST_STEPS = 0
CAUTION = 0.1  # AdaGrad's starting sum of squares: a tiny error takes only a small step
SMALLEST_WEIGHT = 0.12  # dropping smaller ones costs no accuracy
OWN_WEIGHTS = 10  # a joined state with this many examples is a part as well as having parts
PRIOR = 1.0
MAX_WEIGHTS = 60_000  # the largest; more would slow every start
MAX_PARAMETERS = 25_000_000  # 200 MB while fitting; only very large tag sets lose clues to it

Features = Callable[[Sequence[str]], Floats]  # more clues to lower-cased words, as a matrix


def fit_spelling(
    words: WordCounts, states: States, features: Features | None = None
) -> tuple[SpellingWeights, Floats]:
    """The weights of the clues, and a (features, parts) matrix for any further features."""
    (rare,) = (words.totals[1:] <= max(RARE, words.totals[1:].min())).nonzero()
    spellings = Spellings.of([words.words[i] for i in rare.tolist()], words)
    shares = np.zeros((len(rare), states.boundary), np.float32)
    words.add_to(shares, rare + 1)
    shares /= shares.sum(axis=1, keepdims=True)

    examples = shares.sum(axis=0)
    parts, priors = states.names, np.zeros(states.boundary)
    if len(states.tagsets) > 1:
        owners = Counter(part for state in states.names for part in parts_of(state, states))
        parts = sorted(
            p for p in owners if p not in states.index or examples[states.index[p]] >= OWN_WEIGHTS
        )
        priors = PRIOR * np.log(
            examples + 0.1 * np.sqrt(sums(words.states, words.counts, states.boundary)) + 0.01
        )

    every_key = SpellingClues(words, states.boundary).keys(spellings).T
    keys, rows, frequency = np.unique(every_key, return_inverse=True, return_counts=True)
    frequency[keys == 0] = 0
    kept = (-frequency).argsort(kind="stable")[: MAX_PARAMETERS // len(parts)]
    kept = kept[frequency[kept] > 0]
    numbers = np.zeros(len(keys), np.intp)  # row 0 of the weights stays 0, for every other clue
    numbers[kept] = np.arange(1, len(kept) + 1)
    extra = features(spellings.lower) if features else np.zeros((len(rare), 0), np.float32)
    rows = numbers[rows].reshape(every_key.shape)
    weights, extra_weights = _descend(rows, extra, shares, membership(parts, states), priors)

    sizes = np.abs(weights[1:])
    surplus = np.sort(sizes[sizes >= SMALLEST_WEIGHT])[:-MAX_WEIGHTS]
    clue, part = (sizes > surplus.max(initial=SMALLEST_WEIGHT)).nonzero()
    used, renumbered = np.unique(clue, return_inverse=True)
    units = _in_units(weights[clue + 1, part])
    fitted = SpellingWeights(parts, _in_units(priors), keys[kept[used]], renumbered, part, units)
    return fitted, extra_weights / WEIGHT_UNIT


def _in_units(weights: Floats) -> Ints:
    units: Floats = np.rint(weights / WEIGHT_UNIT)
    return units.astype(np.intp)


def _descend(
    rows: Ints, extra: Floats, shares: Floats, parts: Floats, priors: Floats
) -> tuple[Floats, Floats]:
    """Mini-batch AdaGrad, from (examples, clues of each) rows to (examples, states) shares."""
    width = len(parts)
    weights = np.zeros((rows.max() + 1, width), np.float32)
    extra_weights = np.zeros((extra.shape[1], width), np.float32)
    squares, extra_squares = np.full_like(weights, CAUTION), np.full_like(extra_weights, CAUTION)
    shuffler = np.random.RandomState(0)  # the one generator whose stream numpy never changes
    for _ in range(EPOCHS):
        order = shuffler.permutation(len(rows))
        for batch in np.array_split(order, len(order) // BATCH + 1):
            scores = weights.take(rows[batch].T, axis=0).sum(0) + extra[batch] @ extra_weights
            errors = (softmax(scores @ parts + priors.astype(np.float32)) - shares[batch]) @ parts.T
            example, slot = rows[batch].nonzero()
            touched, place = np.unique(rows[batch[example], slot], return_inverse=True)
            gradient = np.zeros((len(touched), width), np.float32)
            places = place[:, None] * width + np.arange(width)
            np.add.at(gradient.ravel(), places.ravel(), errors[example].ravel())
            squares[touched] = seen = squares[touched] + gradient**2
            weights[touched] -= RATE * gradient / np.sqrt(seen)

            slope = extra[batch].T @ errors
            extra_squares += slope**2
            extra_weights -= RATE * slope / np.sqrt(extra_squares)
    return weights, extra_weights
