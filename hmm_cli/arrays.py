"""Array types, and the few numpy idioms that the whole package uses.

Most of them do for a whole array at once what would otherwise be a loop in Python.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import count, islice, repeat
from typing import cast

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.signedinteger]
type Floats = NDArray[np.floating]
type Bools = NDArray[np.bool_]
type Keys = NDArray[np.uint64]  # hashes
type Strings = NDArray[np.object_]  # of Python objects


_KEY_BITS = 64
_KEY_BYTES = _KEY_BITS // 8
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2 ** 64 / the golden ratio
# In `softmax`, no score is further than this below its row's best, so no probability is 0.
_LOWEST_SCORE = -40
# A `KeyTable` has at least this many slots for each key, so most absent keys meet an empty slot.
_SLOTS_PER_KEY = 4


def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Join many ranges end to end. Returns their numbers, and which range each number is from.

    Starts [7, 2] and lengths [3, 2] give [7, 8, 9, 2, 3] and [0, 0, 0, 1, 1].
    """
    ends = lengths.cumsum()
    # An item's range is the count of ranges that have ended by then: twice as fast as np.repeat.
    owners = np.bincount(ends, minlength=1).cumsum()[:-1]
    # Within one range, each number differs from its index in the result by the same amount.
    offsets = starts + lengths - ends
    numbers: Ints = offsets.take(owners)
    numbers += np.arange(len(numbers))
    return numbers, owners


def scatter(keys: NDArray[np.integer], bits: int) -> Ints:
    """Hash keys to the slots of a table of size 2 ** bits. The result has the shape of `keys`."""
    stirred = _as_keys(keys) * _GOLDEN  # multiplying stirs every bit into the top ones
    stirred >>= np.uint64(_KEY_BITS - bits)
    return stirred.view(np.int64).astype(np.intp, copy=False)


def paired(high: Ints, low: Ints, bits: int = 32) -> NDArray[np.int64]:
    """Pack two parallel arrays into keys, high × 2 ** bits + low, which sort by `high` first.

    The keys are 64 bits wide even on a platform where `np.intp` has 32.
    """
    keys: NDArray[np.int64] = np.left_shift(high, bits, dtype=np.int64)
    keys += low
    return keys


def _as_keys(numbers: NDArray[np.integer]) -> Keys:
    """Return whole numbers as unsigned 64-bit ones, without a copy if they are that wide."""
    if numbers.itemsize == _KEY_BYTES:
        return numbers.view(np.uint64)
    return numbers.astype(np.uint64)


def sums(groups: Ints, values: Floats | Ints | Bools, size: int = 0) -> Floats:
    """Add up values by group: groups [0, 0, 1] and values [2, 3, 4] give [5, 4].

    The result is padded with zeros to have at least `size` items.
    """
    return np.bincount(groups, values, size).astype(float, copy=False)


def log(probabilities: Floats) -> Floats:
    """Return natural logarithms, where a probability of 0 gives minus infinity and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def softmax(scores: Floats) -> Floats:
    """Turn each row of a matrix of log scores into probabilities, in place, and return it.

    No probability falls all the way to 0.
    """
    scores -= scores.max(axis=1, keepdims=True)
    np.maximum(scores, _LOWEST_SCORE, out=scores)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    return scores


def objects(values: Sequence[object]) -> Strings:
    """Return an array that holds some Python values themselves, so that numpy can index them."""
    return np.fromiter(values, object, len(values))


def looked_up[Item: Hashable](
    index: Mapping[Item, int], keys: Iterable[object], missing: int = 0
) -> Ints:
    """Look up many items in a dictionary of numbers, and give `missing` for any that it lacks.

    The index {"a": 1, "b": 2} and the items ["b", "z"] give [2, 0].
    """
    number_of = cast("Mapping[object, int]", index).get  # it is safe to look up an item of any type
    return np.fromiter(map(number_of, keys, repeat(missing)), np.intp)


class Numbering:
    """Numbers items from 1, in the order in which they are first met.

    Every spelling of every block comes through one, so no Python code runs for each item: the
    dictionary itself gives the next number to an item that it lacks.
    """

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = defaultdict(count(1).__next__)

    def number[Item: Hashable](self, items: Sequence[Item]) -> tuple[Ints, list[Item]]:
        """Return each item's number, and the items that are new in the order of their numbers.

        If only "a" has been met, ["b", "a", "b"] gives [2, 1, 2] and ["b"].
        """
        met_before = len(self._numbers)
        numbers = np.fromiter(map(self._numbers.__getitem__, items), np.intp, len(items))
        # A dictionary keeps its order, so the new items are its last ones.
        new_items = list(islice(reversed(self._numbers), len(self._numbers) - met_before))
        new_items.reverse()
        return numbers, cast("list[Item]", new_items)


class KeyTable:
    """A fixed set of 64-bit keys, numbered from 1, in which many keys are looked up at once.

    It is a hash table in which a slot holds one key's number. Where several keys hash to one slot,
    one of them gets it. The few *displaced* keys are kept in order, for a binary search.
    """

    def __init__(self, keys: NDArray[np.integer]) -> None:
        """Take distinct keys, of shape (keys,). Key `keys[i]` gets the number i + 1."""
        self._keys = np.concatenate((np.zeros(1, np.uint64), _as_keys(keys)))  # by number
        self._bits = (_SLOTS_PER_KEY * len(keys) + 1).bit_length()
        slots = scatter(keys, self._bits)
        numbers = np.arange(1, len(keys) + 1, dtype=np.int32)
        self._number_in_slot = np.zeros(1 << self._bits, np.int32)
        self._number_in_slot[slots] = numbers
        # This is a quarter the size of the numbers, so the processor's cache holds it.
        self._is_taken = self._number_in_slot != 0

        (displaced,) = (self._number_in_slot.take(slots) != numbers).nonzero()
        self._has_displaced = np.zeros(len(self._keys), bool)  # by number: it took another's slot
        self._has_displaced[self._number_in_slot.take(slots[displaced])] = True
        displaced_numbers = displaced + 1
        self._displaced_numbers = displaced_numbers[self._keys[displaced_numbers].argsort()]
        self._displaced_keys = self._keys[self._displaced_numbers]

    def find(self, keys: NDArray[np.integer]) -> tuple[Ints, Ints]:
        """Look up keys of shape (keys,), when most of them are likely to be absent.

        Returns two parallel arrays: the indices of the keys that hash to a slot that is taken, and
        their numbers. A number is 0 if the key proves not to be in the table after all.
        """
        slots = scatter(keys, self._bits)
        (indices,) = self._is_taken.take(slots).nonzero()
        numbers = self._number_in_slot.take(slots.take(indices)).astype(np.intp)
        sought = _as_keys(keys).take(indices)
        is_match = self._keys.take(numbers) == sought

        # A key that met another in its slot may be a displaced one. `a > b` is `a & ~b` in one go.
        (retried,) = (self._has_displaced.take(numbers) > is_match).nonzero()
        if len(retried):
            sought = sought.take(retried)
            ranks = self._displaced_keys.searchsorted(sought)
            nearest = self._displaced_numbers.take(ranks, mode="clip")
            numbers[retried] = nearest
            is_match[retried] = self._keys.take(nearest) == sought
        numbers *= is_match
        return indices, numbers

    def numbers(self, keys: NDArray[np.integer]) -> Ints:
        """Return each key's number, or 0 if it is absent, in an array with the shape of `keys`."""
        all_numbers = np.zeros(keys.size, np.intp)
        indices, numbers = self.find(keys.ravel())
        all_numbers[indices] = numbers
        return all_numbers.reshape(keys.shape)
