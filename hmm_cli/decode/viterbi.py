"""The Viterbi algorithm, in log space. Its sweep also serves the forward and backward ones."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.decode.lattice import Arcs, Lattice


class BestPath(NamedTuple):
    """Each cell's score and backpointer, and the path that they lead to."""

    log_best: Floats  # (cells,) the score of the best path to each cell, from the start of its run
    backpointer: Ints  # (cells,) the cell before it on that path
    path: Ints  # (tokens,) the cell chosen for each token


def sweep(arcs: Arcs, log_score: Floats, combine: np.ufunc, backward: bool = False) -> Floats:
    """Score the cells that a batch of arcs enters, a depth at a time. Returns each arc's product.

    With `np.maximum` this is the Viterbi recurrence, where adding logs is multiplying:

        cell = max over previous cells of (previous cell × transition × emission)

    With `np.logaddexp` the max becomes a sum, and it is the forward or backward algorithm.
    """
    direction = -1 if backward else 1
    previous, cell = (arcs.source, arcs.target)[::direction]
    log_product = np.empty(len(cell))
    for step in arcs.steps[::direction]:
        np.add(log_score.take(previous[step]), arcs.log_weight[step], out=log_product[step])
        combine.at(log_score, cell[step], log_product[step])
    return log_product


def viterbi(lattice: Lattice) -> BestPath:
    """Find the most probable path. Where arcs into a cell tie, the earliest candidate wins."""
    log_best = lattice.blank_scores()
    backpointer = np.full(lattice.cells, len(log_best))
    for arcs in map(lattice.arcs, lattice.batches):
        log_product = sweep(arcs, log_best, np.maximum)
        # A cell's backpointer is the source of the arc that gave it its score.
        (winners,) = (log_product == log_best.take(arcs.target)).nonzero()
        np.minimum.at(backpointer, arcs.target.take(winners), arcs.source.take(winners))
    backpointer -= lattice.cells * (backpointer >= lattice.cells)  # from a twin to its anchor

    # Each run ends at an anchor, whose cell is certain. Follow the backpointers from there.
    path = lattice.first_cell.copy()
    for stop, start in pairwise(lattice.depth_bounds[:0:-1]):
        tokens = lattice.by_depth[start:stop]
        path[tokens - 1] = backpointer[path[tokens]]
    return BestPath(log_best[: lattice.cells], backpointer, path)
