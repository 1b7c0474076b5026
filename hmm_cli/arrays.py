"""Array types, and the one idiom for ragged rows that the whole package uses."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.floating]
Bools: TypeAlias = NDArray[np.bool_]
Strings: TypeAlias = NDArray[Any]  # of Python objects


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Join many ranges end to end: starts [7, 2] and lengths [3, 2] give [7, 8, 9, 2, 3]."""
    shifts: Ints = (starts + lengths - lengths.cumsum()).repeat(lengths)
    shifts += np.arange(len(shifts))
    return shifts


def sums(groups: Ints, values: Floats) -> Floats:
    """Add up values by group: groups [0, 0, 1] and values [2, 3, 4] give [5, 4]."""
    return np.bincount(groups, values).astype(float, copy=False)


def log(probabilities: Floats) -> Floats:
    """Natural logarithms, where an impossible event is minus infinity and not a warning."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
