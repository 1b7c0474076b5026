"""Where the candidate cache keeps what the model has offered, in arrays that grow.

An *entry* is one word in one use. The candidates of all the entries lie end to end, in the order
in which they were stored, and each entry notes where its stretch starts and how wide it is. So a
whole block's candidates are gathered in a few numpy calls.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hmm_cli.arrays import Ints, ranges
from hmm_cli.model.base import Candidates, Offer
from hmm_cli.model.lexicalised.sentence_clues import TRAITS

# A full array grows to this multiple of what it needs, so that it is seldom copied.
GROWTH = 2


class EntryTable:
    """The candidates and the traits of numbered entries."""

    def __init__(self, boundary: Candidates, size: int) -> None:
        """Start with `size` entries, each of which holds the one candidate of the boundary."""
        self.widths = np.ones(size, np.int16)  # (entries,) how many candidates: 0 until filled
        self.traits = np.zeros((size, TRAITS), np.int16)  # (entries, traits) for sentence clues
        self._starts = np.zeros(size, np.int32)  # (entries,) where in `_stored` they start
        self._stored = boundary
        self._used = 1  # how much of `_stored` holds candidates: the rest is room to grow

    def make_room(self, size: int) -> None:
        """Add unfilled entries, if need be, so that there are at least `size` entries."""
        if len(self.widths) < size:
            self.widths = _grown(self.widths, size)
            self.traits = _grown(self.traits, size)
            self._starts = _grown(self._starts, size)

    def store(self, entries: Ints, offer: Offer) -> None:
        """Fill some entries from a model's offer, which has one word for each of them."""
        stored, offered = self._stored, offer.candidates
        self._stored = Candidates(
            state=appended(stored.state, self._used, offered.state),
            log_emission=appended(stored.log_emission, self._used, offered.log_emission),
            context=appended(stored.context, self._used, offered.context),
        )
        self._starts[entries] = offer.widths.cumsum() - offer.widths + self._used
        self.widths[entries] = offer.widths
        if offer.traits is not None:
            self.traits[entries] = offer.traits
        self._used += len(offered.state)

    def candidates(self, entries: Ints, widths: Ints) -> Candidates:
        """Return the candidates of some filled entries end to end, given the entries' widths."""
        indices, _ = ranges(self._starts.take(entries), widths)
        return Candidates(
            state=self._stored.state.take(indices),
            log_emission=self._stored.log_emission.take(indices),
            context=self._stored.context.take(indices),
        )


def appended[Scalar: np.generic](
    array: NDArray[Scalar], used: int, values: NDArray[Scalar] | Sequence[int]
) -> NDArray[Scalar]:
    """Write values after the first `used` items of an array, and return the array.

    If they do not fit, what is returned is a larger copy, with zeros in its spare room.
    """
    end = used + len(values)
    if end > len(array):
        array = _grown(array, GROWTH * end)
    array[used:end] = values
    return array


def _grown[Scalar: np.generic](array: NDArray[Scalar], size: int) -> NDArray[Scalar]:
    """Return a copy of an array that has `size` rows, of which the new ones are zeros."""
    larger = np.zeros((size, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
