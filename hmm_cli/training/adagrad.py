"""AdaGrad, which fits the weights of every kind of clue.

Each clue has a *row* in a table of weights. A row is a single weight for a yes-or-no decision, or
a weight for each of several outcomes. An *example* is one decision whose answer is known, and its
*score* is the sum of its clues' rows. Fitting goes through the examples a batch at a time:

    scores = table.scores(rows)
    table.step(rows, softmax(scores) - right_answers)

An example's *error* is how fast its loss grows with its score. When scores become probabilities
through a softmax or a sigmoid, that is the predicted probability less the right one. A weight's
*gradient* is the sum of the errors of the examples that have its clue, and a step is

    sum of squares += gradient²
    weight         -= rate × gradient / √(sum of squares)

So a common clue soon settles down, while a rare one still learns much from each example.
"""

import numpy as np

from hmm_cli.arrays import Floats, Ints

NO_CLUE = 0  # the blank row of a table that has one


class AdaGrad:
    """A table of weights that is being fitted, and the sum of each one's squared gradients.

    The shapes below are for a (rows, outcomes) table. If the table is a vector, scores and errors
    have no `outcomes` axis either.
    """

    def __init__(
        self,
        shape: int | tuple[int, int],
        *,
        rate: float,
        caution: float,
        dtype: type[np.float32] | type[np.float64] = np.float64,
        has_blank_row: bool = False,
    ) -> None:
        """Start with every weight at 0. The `shape` is a number of rows, or (rows, outcomes).

        No step moves a weight by more than `rate`. Each sum of squares starts at `caution`, which
        must be above 0: the larger it is, the less a small first error moves a weight.

        If the table `has_blank_row`, row `NO_CLUE` stays at 0, so it can fill the gaps where an
        example has fewer clues than others.
        """
        self.weights: Floats = np.zeros(shape, dtype)
        self._squares: Floats = np.full(shape, caution, dtype)
        self._rate = rate
        self._has_blank_row = has_blank_row

    def scores(self, rows: Ints) -> Floats:
        """Sum the weights of each example's clues: (examples, clues) to (examples, outcomes)."""
        # With the clues as the first axis, numpy adds whole arrays and not many short ones.
        scores: Floats = self.weights.take(rows.T, axis=0).sum(axis=0)
        return scores

    def step(self, rows: Ints, errors: Floats) -> None:
        """Learn from a batch, given its (examples, clues) rows and (examples, outcomes) errors.

        Rows [[1, 2], [2, 3]] and errors [0.5, -0.25] give rows 1, 2 and 3 the gradients 0.5, 0.25
        and -0.25. No other row is touched, so a step takes no longer in a larger table.
        """
        example_count, clue_count = rows.shape
        clue_rows = rows.ravel()
        owners = np.arange(example_count).repeat(clue_count)
        if self._has_blank_row:
            (real_clues,) = (clue_rows != NO_CLUE).nonzero()
            clue_rows = clue_rows.take(real_clues)
            owners = owners.take(real_clues)
        touched_rows, ids = np.unique(clue_rows, return_inverse=True)
        gradient = self._summed(ids, errors.take(owners, axis=0), len(touched_rows))
        self._move(touched_rows, gradient)

    def dense_scores(self, values: Floats) -> Floats:
        """Score examples that have some amount of every clue, and not just a few whole clues.

        `values` is (examples, rows), and the result is (examples, outcomes).
        """
        scores: Floats = values @ self.weights
        return scores

    def dense_step(self, values: Floats, errors: Floats) -> None:
        """Learn from the (examples, rows) amounts of every clue, and (examples, outcomes) errors.

        This is for a table that has no blank row.
        """
        self._move(slice(None), values.T @ errors)

    def _summed(self, groups: Ints, errors: Floats, group_count: int) -> Floats:
        """Add up (items, outcomes) errors by each item's group, to give (groups, outcomes).

        The items are added in order and in the table's precision. Any other way rounds differently,
        and so can change a saved model.
        """
        totals = np.zeros((group_count, *self.weights.shape[1:]), self.weights.dtype)
        indices = groups
        if totals.ndim > 1:  # `np.add.at` is fast only on flat arrays
            outcome_count = totals.shape[1]
            indices = groups[:, None] * outcome_count + np.arange(outcome_count)
        np.add.at(totals.ravel(), indices.ravel(), errors.astype(totals.dtype, copy=False).ravel())
        return totals

    def _move(self, rows: Ints | slice, gradient: Floats) -> None:
        """Move some distinct rows of the table against their (rows, outcomes) gradient."""
        squares = self._squares[rows] + gradient**2
        self._squares[rows] = squares
        self.weights[rows] -= self._rate * gradient / np.sqrt(squares)


def new_shuffler() -> np.random.RandomState:
    """A source of random numbers that is the same on every run, so that training is repeatable."""
    return np.random.RandomState(0)  # the one generator whose stream numpy never changes


def shuffled_batches(count: int, size: int, shuffler: np.random.RandomState) -> list[Ints]:
    """Deal the numbers of `count` examples, in a random order, into batches of at most `size`."""
    return np.array_split(shuffler.permutation(count), count // size + 1)
