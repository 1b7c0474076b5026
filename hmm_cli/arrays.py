"""Array types, and the few idioms that the whole package uses."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Keys: TypeAlias = NDArray[np.uint64]  # hashes
Strings: TypeAlias = NDArray[Any]  # of Python objects

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2 ** 64 / the golden ratio


def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Join many ranges end to end, and say which one each number is from.

    Starts [7, 2] and lengths [3, 2] give [7, 8, 9, 2, 3] and [0, 0, 0, 1, 1].
    """
    ends = lengths.cumsum()
    owners = np.bincount(ends, minlength=1).cumsum()[:-1]  # twice as fast as np.repeat
    numbers: Ints = (starts + lengths - ends).take(owners)
    numbers += np.arange(len(numbers))
    return numbers, owners


def scatter(keys: NDArray[np.integer], bits: int) -> Ints:
    """Hash 64-bit keys to slots of a table. Multiplying stirs every bit into the top ones."""
    stirred = _as_keys(keys) * _GOLDEN
    stirred >>= np.uint64(64 - bits)
    return stirred.view(np.int64).astype(np.intp, copy=False)


def paired(high: Ints, low: Ints, bits: int = 32) -> NDArray[np.int64]:
    """Two numbers as one, which sorts by the first. It is 64 bits wide on every platform."""
    keys: NDArray[np.int64] = np.left_shift(high, bits, dtype=np.int64)
    keys += low
    return keys


def _as_keys(numbers: NDArray[np.integer]) -> Keys:
    """Whole numbers as unsigned 64-bit ones, without a copy if they are that wide already."""
    return numbers.view(np.uint64) if numbers.itemsize == 8 else numbers.astype(np.uint64)


def sums(groups: Ints, values: Floats | Ints | Bools, size: int = 0) -> Floats:
    """Add up values by group: groups [0, 0, 1] and values [2, 3, 4] give [5, 4]."""
    return np.bincount(groups, values, size).astype(float, copy=False)


def log(probabilities: Floats) -> Floats:
    """Natural logarithms, where an impossible event is minus infinity and not a warning."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def softmax(scores: Floats) -> Floats:
    """Turn each row of scores into probabilities, in place. None falls all the way to 0."""
    scores -= scores.max(axis=1, keepdims=True)
    np.exp(np.maximum(scores, -40, out=scores), out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    return scores


def objects(values: Sequence[object]) -> Strings:
    """An array that holds the values themselves, so that numpy can pick among them."""
    return np.fromiter(values, object, len(values))


def looked_up(index: Mapping[Any, int], keys: Iterable[object], missing: int = 0) -> Ints:
    """Each key's number in a dictionary."""
    return np.fromiter(map(index.get, keys, repeat(missing)), np.intp)


class KeyTable:
    """A fixed set of 64-bit keys, numbered from 1, in which many keys are looked up at once."""

    def __init__(self, keys: NDArray[np.integer]) -> None:
        self._keys = np.concatenate((np.zeros(1, np.uint64), _as_keys(keys)))
        self._bits = (4 * len(keys) + 1).bit_length()  # most absent keys meet an empty slot
        slots, numbers = scatter(keys, self._bits), np.arange(1, len(keys) + 1, dtype=np.int32)
        self._holder = np.zeros(1 << self._bits, np.int32)
        self._holder[slots] = numbers
        self._is_taken = self._holder != 0  # a quarter the size, so the processor's cache holds it
        # The few keys that lost their slot to another are kept in order, for a binary search.
        (lost,) = (self._holder.take(slots) != numbers).nonzero()
        self._is_shared = np.zeros(len(self._keys), bool)
        self._is_shared[self._holder.take(slots[lost])] = True
        self._losers = lost[self._keys[lost + 1].argsort()] + 1
        self._loser_keys = self._keys[self._losers]

    def find(self, keys: NDArray[np.integer]) -> tuple[Ints, Ints]:
        """The places of the keys that may be in the table, and their numbers: 0 if they are not."""
        slots = scatter(keys, self._bits)
        (places,) = self._is_taken.take(slots).nonzero()
        numbers = self._holder.take(slots.take(places)).astype(np.intp)
        sought = _as_keys(keys).take(places)
        found = self._keys.take(numbers) == sought
        (again,) = (self._is_shared.take(numbers) > found).nonzero()
        if len(again):
            sought = sought.take(again)
            losers = self._losers.take(self._loser_keys.searchsorted(sought), mode="clip")
            numbers[again], found[again] = losers, self._keys.take(losers) == sought
        numbers *= found
        return places, numbers

    def numbers(self, keys: NDArray[np.integer]) -> Ints:
        """Each key's number, or 0, in an array of the same shape."""
        numbers = np.zeros(keys.size, np.intp)
        places, found = self.find(keys.ravel())
        numbers[places] = found
        return numbers.reshape(keys.shape)
