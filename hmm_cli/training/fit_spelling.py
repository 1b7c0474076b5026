"""Learns each spelling clue's weights from the rarer words of a corpus."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, softmax, sums
from hmm_cli.model.counts import WordCounts
from hmm_cli.model.lexicalised.spelling import WEIGHT_UNIT, SpellingWeights, membership, parts_of
from hmm_cli.model.lexicalised.spelling_clues import SpellingClues, Spellings
from hmm_cli.model.states import States


class Schedule(NamedTuple):
    """Chosen on the dev sets of six treebanks."""

    rare: int = 20  # words seen at most this often are the examples, being most like unseen words
    epochs: int = 3
    rate: float = 0.2
    caution: float = 0.1  # AdaGrad's starting sum of squares: a tiny error takes a small step
    dropout: float = 0  # the share of clues hidden at each step, so that the others are learnt too
    most_weights: int = 60_000  # the largest are kept; more would slow every start


JOINED = Schedule(rare=50, epochs=6, rate=0.15, caution=0.5, most_weights=200_000)
BATCH = 256
SMALLEST_WEIGHT = 0.12  # dropping smaller ones costs no accuracy
OWN_WEIGHTS = 10  # a joined state with this many examples is a part as well as having parts
PRIOR = 0.75  # the power of a joined state's frequency, among the examples, that is its prior
MAX_PARAMETERS = 25_000_000  # 200 MB while fitting; only very large tag sets lose clues to it

Features = Callable[[Sequence[str]], Floats]  # more clues to lower-cased words, as a matrix


def schedule_for(states: States) -> Schedule:
    """Joined states have more to learn from each word."""
    return JOINED if len(states.tagsets) > 1 else Schedule()


def fit_spelling(
    words: WordCounts,
    states: States,
    features: Features | None = None,
    schedule: Schedule | None = None,
) -> tuple[SpellingWeights, Floats]:
    """The weights of the clues, and a (features, parts) matrix for any further features."""
    is_joined = len(states.tagsets) > 1
    schedule = schedule or schedule_for(states)
    (rare,) = (words.totals[1:] <= max(schedule.rare, words.totals[1:].min())).nonzero()
    spellings = Spellings.of([words.words[i] for i in rare.tolist()], words)
    shares = np.zeros((len(rare), states.boundary), np.float32)
    words.add_to(shares, rare + 1)
    shares /= shares.sum(axis=1, keepdims=True)

    examples = shares.sum(axis=0)
    parts, priors = states.names, np.zeros(states.boundary)
    if is_joined:
        owners = {part for state in states.names for part in parts_of(state, states)}
        parts = sorted(
            p for p in owners if p not in states.index or examples[states.index[p]] >= OWN_WEIGHTS
        )
        # A state with no rare words still gets a little, by how common it is.
        floor = 0.1 * np.sqrt(sums(words.states, words.counts, states.boundary)) + 0.01
        priors = PRIOR * np.log(examples + floor)

    every_key = SpellingClues(words, states.boundary).keys(spellings).T
    keys, rows, frequency = np.unique(every_key, return_inverse=True, return_counts=True)
    frequency[keys == 0] = 0
    kept = (-frequency).argsort(kind="stable")[: MAX_PARAMETERS // len(parts)]
    kept = kept[frequency[kept] > 0]
    numbers = np.zeros(len(keys), np.intp)  # row 0 of the weights stays 0, for every other clue
    numbers[kept] = np.arange(1, len(kept) + 1)
    extra = features(spellings.lower) if features else np.zeros((len(rare), 0), np.float32)
    rows = numbers[rows].reshape(every_key.shape)
    weights, extra_weights = _descend(
        rows, extra, shares, membership(parts, states), priors, schedule
    )

    sizes = np.abs(weights[1:])
    surplus = np.sort(sizes[sizes >= SMALLEST_WEIGHT])[: -schedule.most_weights]
    clue, part = (sizes > surplus.max(initial=SMALLEST_WEIGHT)).nonzero()
    used, renumbered = np.unique(clue, return_inverse=True)
    units = _in_units(weights[clue + 1, part])
    fitted = SpellingWeights(parts, _in_units(priors), keys[kept[used]], renumbered, part, units)
    return fitted, extra_weights / WEIGHT_UNIT


def _in_units(weights: Floats) -> Ints:
    units: Floats = np.rint(weights / WEIGHT_UNIT)
    return units.astype(np.intp)


def _descend(
    rows: Ints, extra: Floats, shares: Floats, parts: Floats, priors: Floats, schedule: Schedule
) -> tuple[Floats, Floats]:
    """Mini-batch AdaGrad, from (examples, clues of each) rows to (examples, states) shares."""
    width = len(parts)
    weights = np.zeros((rows.max() + 1, width), np.float32)
    extra_weights = np.zeros((extra.shape[1], width), np.float32)
    squares, extra_squares = (
        np.full_like(weights, schedule.caution),
        np.full_like(extra_weights, schedule.caution),
    )
    shuffler = np.random.RandomState(0)  # the one generator whose stream numpy never changes
    for _ in range(schedule.epochs):
        order = shuffler.permutation(len(rows))
        for batch in np.array_split(order, len(order) // BATCH + 1):
            own = rows[batch]
            if schedule.dropout:
                own *= shuffler.random_sample(own.shape) > schedule.dropout
            scores = weights.take(own.T, axis=0).sum(0) + extra[batch] @ extra_weights
            errors = (softmax(scores @ parts + priors.astype(np.float32)) - shares[batch]) @ parts.T
            example, slot = own.nonzero()
            touched, place = np.unique(own[example, slot], return_inverse=True)
            gradient = np.zeros((len(touched), width), np.float32)
            places = place[:, None] * width + np.arange(width)
            np.add.at(gradient.ravel(), places.ravel(), errors[example].ravel())
            squares[touched] = seen = squares[touched] + gradient**2
            weights[touched] -= schedule.rate * gradient / np.sqrt(seen)

            slope = extra[batch].T @ errors
            extra_squares += slope**2
            extra_weights -= schedule.rate * slope / np.sqrt(extra_squares)
    return weights * (1 - schedule.dropout), extra_weights
