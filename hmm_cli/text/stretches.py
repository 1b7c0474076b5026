"""Reads many stretches of a text, such as its words, without making a string for every one.

Most stretches repeat an earlier one. Making and looking up a Python string for each would take as
long as decoding them, so repeats are spotted first, by comparing their bytes as numbers.
"""

import numpy as np
from numpy.typing import NDArray

from hmm_cli.arrays import Ints, ranges, scatter
from hmm_cli.text.labels import Labels

type Bytes = NDArray[np.uint8]

_NUMBER_BYTES = 8  # in a 64-bit number
_COMPARED_BYTES = 2 * _NUMBER_BYTES  # a stretch this long is simply never taken for a repeat
_FIRST_BYTES = np.array([256**n - 1 for n in range(_NUMBER_BYTES + 1)], np.uint64)  # masks


def padded_bytes(text: str) -> Bytes:
    """A text in UTF-8, with enough spaces after it that `read_stretches` stays inside the array."""
    padded = text + " " * _COMPARED_BYTES
    return np.frombuffer(padded.encode(errors="surrogatepass"), np.uint8)


def read_stretches(data: Bytes, starts: Ints, sizes: Ints) -> Labels:
    """The text of some stretches of `padded_bytes`, none of which holds a line feed.

    For the three letters of `a b a`, the names may be ["b", "a"] and the ids [1, 0, 1].
    """
    originals = _originals(data, starts, sizes)
    is_original = originals == np.arange(len(originals))
    (kept,) = is_original.nonzero()
    # The originals are decoded in one go, with a line feed in place of the byte after each.
    kept_sizes = sizes.take(kept) + 1
    positions, _ = ranges(starts.take(kept), kept_sizes)
    lines = data.take(positions)
    lines[kept_sizes.cumsum() - 1] = ord("\n")
    names = lines.tobytes().decode(errors="surrogatepass").split("\n")[:-1]
    return Labels(names, is_original.cumsum().take(originals) - 1)


def _originals(data: Bytes, starts: Ints, sizes: Ints) -> Ints:
    """For each stretch of some bytes, the number of one spelt the same that can stand for it.

    For `a b a` that may be [2, 1, 2]. A repeat that is missed stands for itself, which costs only
    a little time.
    """
    # Item i of this view is the eight bytes from byte i on, read as one number.
    numbers = np.ndarray(len(data) - _NUMBER_BYTES + 1, "<u8", data, strides=(1,))
    head = numbers[starts] & _FIRST_BYTES.take(sizes, mode="clip")
    tail = np.zeros_like(head)
    (long,) = (sizes > _NUMBER_BYTES).nonzero()
    tail_masks = _FIRST_BYTES.take(sizes[long] - _NUMBER_BYTES, mode="clip")
    tail[long] = numbers[starts[long] + _NUMBER_BYTES] & tail_masks

    # Stretches spelt alike fall in one slot. One gets it, and the rest compare themselves to it.
    bits = len(starts).bit_length() + 1
    slots = scatter(head + tail, bits)
    stretches = np.arange(len(starts))
    holder_of_slot = np.empty(1 << bits, np.intp)
    holder_of_slot[slots] = stretches
    holders = holder_of_slot.take(slots)
    is_same = (head.take(holders) == head) & (tail.take(holders) == tail)
    return np.where(is_same & (sizes < _COMPARED_BYTES), holders, stretches)
