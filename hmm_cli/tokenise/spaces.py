"""Splits text at spaces without making a string for every chunk.

Most chunks repeat an earlier one. Making and looking up a Python string for each would take as
long as decoding them, so repeats are spotted first, by comparing their bytes as numbers.
"""

import numpy as np
from numpy.typing import NDArray

from hmm_cli.arrays import Ints, ranges, scatter
from hmm_cli.text.sentences import Sentences

# Unicode's white space; then the zero-width space, the byte-order mark and marks of direction.
GAPS = (
    " \t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u200b\ufeff\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)

_SPACE, _NEWLINE = b" \n"
_NUMBER_BYTES = 8  # in a 64-bit number
_COMPARED_BYTES = 2 * _NUMBER_BYTES  # a chunk this long is simply never taken for a repeat
_FIRST_BYTES = np.array([256**n - 1 for n in range(_NUMBER_BYTES + 1)], np.uint64)  # masks


def split_at_spaces(text: str) -> tuple[Sentences, Ints]:
    r"""Split text at spaces and line feeds.

    Returns the chunks of each line that has any, as if the line were a sentence and they its words,
    and the bounds of all the lines among those chunks. For "a b\n\nc" those are 0, 2, 2, 3.
    """
    padded = f"\n{text}\n{' ' * _COMPARED_BYTES}"
    data = np.frombuffer(padded.encode(errors="surrogatepass"), np.uint8)
    is_newline = data == _NEWLINE
    is_gap = is_newline | (data == _SPACE)
    edges = (is_gap[1:] != is_gap[:-1]).nonzero()[0] + 1  # a start, an end, a start, and so on
    starts = edges[::2]
    sizes = edges[1::2] - starts

    originals = _originals(data, starts, sizes)
    is_original = originals == np.arange(len(originals))
    (kept,) = is_original.nonzero()
    kept_bytes, _ = ranges(starts[kept], sizes[kept] + 1)  # each with the gap after it
    kept_text = data.take(kept_bytes).tobytes().decode(errors="surrogatepass")
    spellings = kept_text.replace("\n", " ").split(" ")[:-1]
    spelling_ids = is_original.cumsum().take(originals) - 1

    line_bounds = starts.searchsorted(is_newline.nonzero()[0])
    has_chunks = line_bounds[1:] > line_bounds[:-1]
    bounds = np.concatenate((line_bounds[:1], line_bounds[1:][has_chunks]))
    return Sentences(spellings, spelling_ids, bounds), line_bounds


def _originals(data: NDArray[np.uint8], starts: Ints, sizes: Ints) -> Ints:
    """For each chunk of some bytes, the number of a chunk spelt the same that can stand for it.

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

    # Chunks spelt alike fall in the same slot. One gets it, and the rest compare themselves to it.
    bits = len(starts).bit_length() + 1
    slots = scatter(head + tail, bits)
    chunks = np.arange(len(starts))
    holder_of_slot = np.empty(1 << bits, np.intp)
    holder_of_slot[slots] = chunks
    holders = holder_of_slot.take(slots)
    is_same = (head.take(holders) == head) & (tail.take(holders) == tail)
    return np.where(is_same & (sizes < _COMPARED_BYTES), holders, chunks)
