"""Fits the weights of named clues to examples of a yes-or-no decision: a logistic regression."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import looked_up
from hmm_cli.training.adagrad import NO_CLUE, AdaGrad, new_shuffler, shuffled_batches

# Chosen on the dev sets of the treebanks.
EPOCHS = 8
BATCHES = 20  # in an epoch
RATE = 0.3
CAUTION = 0.3
DECIMALS = 2
SMALLEST_WEIGHT = 0.05  # most clues that are seen once stay below this, and are not worth saving
_LARGEST_SCORE = 30  # beyond this a probability is 0 or 1, and its exponential might overflow


class Example(NamedTuple):
    """One decision whose answer is known."""

    clues: Sequence[str]
    is_yes: bool


def fit_yes_or_no(examples: Sequence[Example], start: Mapping[str, float]) -> dict[str, float]:
    """The weight of each clue, such that the sum for an example is the log odds of a yes.

    Fitting begins from the weights in `start`, so those stand where the examples say nothing.
    """
    if not examples:
        return dict(start)
    every_clue = list(chain.from_iterable(example.clues for example in examples))
    names = list(dict.fromkeys(chain(start, every_clue)))
    row_of = {name: row for row, name in enumerate(names, NO_CLUE + 1)}
    sizes = np.array([len(example.clues) for example in examples])
    rows = np.full((len(examples), sizes.max()), NO_CLUE)
    rows[np.arange(sizes.max()) < sizes[:, None]] = looked_up(row_of, every_clue)
    answers = np.array([example.is_yes for example in examples])

    table = AdaGrad(len(names) + 1, rate=RATE, caution=CAUTION, has_blank_row=True)
    table.weights[looked_up(row_of, start)] = list(start.values())
    shuffler = new_shuffler()
    for _ in range(EPOCHS):
        for batch in shuffled_batches(len(examples), len(examples) // BATCHES + 2, shuffler):
            scores = table.scores(rows[batch]).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
            table.step(rows[batch], 1 / (1 + np.exp(-scores)) - answers[batch])
    weights = zip(names, table.weights[1:].round(DECIMALS).tolist(), strict=True)
    return {name: weight for name, weight in weights if abs(weight) >= SMALLEST_WEIGHT}
