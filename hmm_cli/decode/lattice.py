"""The lattice of a block of sentences, laid out so that numpy can work on all of them at once.

A token has one *cell* for each of its candidate states, and an *arc* joins each cell to each
cell of the next token. Cells are numbered through the block, token by token.

Every path passes through a token with a single candidate: an *anchor*. Anchors cut the block
into short *runs* that cannot affect each other, so all runs advance together. A token's *depth*
is its distance from the anchor before it, and a *step* is the arcs into tokens of one depth.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, ranges

# Arcs are built in batches of about this many: enough to repay numpy's overhead.
BATCH_ARCS = 1 << 15
# This many arcs, which is all of an ordinary block's, are kept between sweeps. The rest are built
# again, because two words that may each take any of 900 states have 810,000 arcs between them.
KEPT_ARCS = 2_000_000


class Arcs(NamedTuple):
    """A batch of arcs, in order of depth."""

    source: Ints  # (arcs,) the cell that each arc leaves
    target: Ints  # (arcs,) the cell that it enters
    log_weight: Floats  # (arcs,) log(transition × emission)
    steps: list[slice]  # the arcs of each depth


class Lattice:
    """The cells and arcs of a sequence of tokens whose first and last are anchors.

    An anchor ends one run and starts the next, so its cell has a twin, `cells` places further
    on. Arcs enter the cell and leave from the twin, and no score crosses between the two.
    """

    def __init__(self, widths: Ints, log_weights: Callable[[Ints, Ints], Floats]) -> None:
        """Take each token's number of cells, and a function that weighs arcs between cells."""
        self.widths, self.log_weights = widths, log_weights
        ends = widths.cumsum()
        self.first_cell, self.cells = ends - widths, int(ends[-1])
        is_anchor = widths == 1
        self.anchor_cells = self.first_cell.compress(is_anchor)

        positions = np.arange(len(widths))
        depths = positions[1:] - np.maximum.accumulate(positions * is_anchor)[:-1]
        sizes = np.bincount(depths)
        # The narrowest integer type makes this a radix sort.
        self.by_depth = depths.astype(np.min_scalar_type(len(sizes))).argsort(kind="stable") + 1
        self.depth_bounds = sizes.cumsum()  # depth d is by_depth[bounds[d - 1] : bounds[d]]

        self._arcs_before = np.zeros(len(widths), np.intp)
        (widths[:-1] * widths[1:])[self.by_depth - 1].cumsum(out=self._arcs_before[1:])
        cuts = self._arcs_before.searchsorted(np.arange(0, self._arcs_before[-1], BATCH_ARCS))
        self.batches = list(pairwise(sorted({*cuts.tolist(), len(self.by_depth)})))
        self._kept: dict[tuple[int, int], Arcs] = {}

    def arcs(self, batch: tuple[int, int]) -> Arcs:
        """The arcs into one of `batches`."""
        arcs = self._kept.get(batch) or self._build(*batch)
        _, stop = batch
        if self._arcs_before[stop] <= KEPT_ARCS:
            self._kept[batch] = arcs
        return arcs

    def blank_scores(self, backward: bool = False) -> Floats:
        """Log scores for the cells and their twins: certain where a run starts, else impossible."""
        log_score = np.full(2 * self.cells, -np.inf)
        log_score[self.anchor_cells + (0 if backward else self.cells)] = 0.0
        return log_score

    def tokens(self) -> Ints:
        """The token that each cell belongs to."""
        return np.arange(len(self.widths)).repeat(self.widths)

    def from_start(self, log_score: Floats) -> Floats:
        """Turn scores that count from the start of each run into scores from the first token."""
        log_runs = np.where(self.widths == 1, log_score[self.first_cell], 0.0)
        log_runs[0] = 0.0
        log_before = np.concatenate(([0.0], log_runs.cumsum()[:-1])).repeat(self.widths)
        log_absolute: Floats = log_score[: self.cells] + log_before
        log_absolute[0] = 0.0
        return log_absolute

    def to_end(self, log_score: Floats) -> Floats:
        """Turn backward scores, which stop at the end of each run, into scores to the end."""
        log_runs = np.where(self.widths == 1, log_score[self.first_cell + self.cells], 0.0)
        log_runs[-1] = 0.0
        log_absolute: Floats = log_runs[::-1].cumsum()[::-1].repeat(self.widths)
        return log_absolute + log_score[: self.cells]

    def _build(self, start: int, stop: int) -> Arcs:
        tokens = self.by_depth[start:stop]
        previous = tokens - 1
        cells, token = ranges(self.first_cell.take(tokens), self.widths.take(tokens))
        fan_in = self.widths.take(previous).take(token)
        source, cell = ranges(self.first_cell.take(previous).take(token), fan_in)
        target = cells.take(cell)
        log_weight = self.log_weights(source, target)

        first, last = self.depth_bounds.searchsorted((start + 1, stop))
        cuts = self._arcs_before[self.depth_bounds[first:last]] - self._arcs_before[start]
        steps = [slice(*bounds) for bounds in pairwise([0, *cuts.tolist(), len(source)])]
        if first == 1:  # the arcs of depth 1 are those that leave anchors
            source[steps[0]] += self.cells
        return Arcs(source, target, log_weight, steps)
