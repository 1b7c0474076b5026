"""An emission factor for two contexts that the corpus has side by side, such as "of course".

    pair boost = (seen + prior) / (expected + prior)

`expected` is how often the two would meet if only their states drew them together. Any pair that
the model does not hold has a boost of 1.
"""

import math

import numpy as np

from hmm_cli.arrays import Floats, Ints, KeyTable, paired
from hmm_cli.model.base import Adjustment


class PairBoosts:
    """The boosts of a model's pairs. A context is given by its row start: see `contexts.py`."""

    def __init__(self, left: Ints, right: Ints, seen: Ints, expected: Floats, prior: float) -> None:
        """Take four (pairs,) arrays: each pair's two contexts, and its real and expected counts."""
        self._seen = seen
        self._expected = expected
        # Pairs are numbered from 1. Number 0 is any other pair.
        self._pairs = KeyTable(paired(left, right))
        boosts = (seen + prior) / (expected + prior)
        self._log_boosts = np.log(np.append(1, boosts), dtype=np.float32)

    def add_to(self, log_emission: Floats, left: Ints, right: Ints) -> None:
        """Add the log boosts of arcs to their emissions, in place, given their (arcs,) contexts."""
        arcs, pairs = self._pairs.find(paired(left, right))
        np.add.at(log_emission, arcs, self._log_boosts.take(pairs))

    def adjustment(self, left: int, right: int) -> Adjustment:
        """Describe the boost of two contexts, which is 1 if they are no pair."""
        (pair,) = self._pairs.numbers(paired(np.array([left]), np.array([right])))
        reason = ""
        if pair:
            reason = (
                f"The corpus has these two words together {self._seen[pair - 1]:,} times, where "
                f"their states alone would predict {self._expected[pair - 1]:,.1f}."
            )
        return Adjustment("pair", math.exp(self._log_boosts[pair]), reason)
