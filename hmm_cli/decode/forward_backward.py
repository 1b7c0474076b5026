"""Sums over all paths: Viterbi's sweep with a sum in place of the max, from each end."""

from collections.abc import Iterator

import numpy as np

from hmm_cli.arrays import Floats, Ints, sums
from hmm_cli.decode.lattice import Arcs, Lattice
from hmm_cli.decode.viterbi import sweep


class ForwardBackward:
    """Each cell's total over all paths from the start of its run, and to the end of it."""

    def __init__(self, lattice: Lattice, power: float = 1) -> None:
        """Sweep both ways, with each path's score raised to a `power`."""
        self._power = power
        self._lattice, self._tokens = lattice, lattice.tokens()
        self._log_forward = lattice.blank_scores()
        self._log_backward = lattice.blank_scores(backward=True)
        for batch in lattice.batches:
            sweep(self._arcs(batch), self._log_forward, np.logaddexp)
        for batch in reversed(lattice.batches):
            sweep(self._arcs(batch), self._log_backward, np.logaddexp, backward=True)

    def log_forward(self) -> Floats:
        """The total of all paths from the first token to each cell. The last cell has them all."""
        return self._lattice.from_start(self._log_forward)

    def log_backward(self) -> Floats:
        """The total of all paths from each cell to the last token."""
        return self._lattice.to_end(self._log_backward)

    def posteriors(self) -> Floats:
        """The probability that the true path passes through each cell, given all the words."""
        lattice, tokens = self._lattice, self._tokens
        log_through = self._log_forward[: lattice.cells] + self._log_backward[: lattice.cells]
        log_through[lattice.anchor_cells] = 0.0
        log_peak = np.full(len(lattice.widths), -np.inf)
        np.maximum.at(log_peak, tokens, log_through)
        through: Floats = np.exp(log_through - log_peak.take(tokens))
        return through / sums(tokens, through).take(tokens)

    def arc_posteriors(self) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Batches of arcs: their two cells, and the probability that the true path takes each."""
        lattice = self._lattice
        # A run's total is the forward score of the anchor that ends it.
        ends = lattice.anchor_cells.searchsorted(np.arange(lattice.cells))
        log_after = self._log_backward[: lattice.cells]
        log_after = log_after - self._log_forward.take(lattice.anchor_cells).take(ends)
        for source, target, log_weight, _ in map(self._arcs, lattice.batches):
            log_share = self._log_forward.take(source) + log_weight + log_after.take(target)
            yield source % lattice.cells, target, np.exp(log_share)

    def _arcs(self, batch: tuple[int, int]) -> Arcs:
        arcs = self._lattice.arcs(batch)
        return arcs._replace(log_weight=self._power * arcs.log_weight) if self._power != 1 else arcs
