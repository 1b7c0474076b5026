"""Array types, and the few idioms that the whole package uses."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.floating]
Bools: TypeAlias = NDArray[np.bool_]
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
    stirred = keys.view(np.uint64) * _GOLDEN
    stirred >>= np.uint64(64 - bits)
    return stirred.view(np.intp)


def sums(groups: Ints, values: Floats) -> Floats:
    """Add up values by group: groups [0, 0, 1] and values [2, 3, 4] give [5, 4]."""
    return np.bincount(groups, values).astype(float, copy=False)


def log(probabilities: Floats) -> Floats:
    """Natural logarithms, where an impossible event is minus infinity and not a warning."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
