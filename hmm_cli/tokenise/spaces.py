"""Splits text at spaces without making a string for every token.

Most tokens repeat an earlier one. Making and looking up a Python string for each would take as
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
_COMPARED = 16  # bytes, as two numbers; a token this long is simply never taken for a repeat
_FIRST_BYTES = np.array([256**n - 1 for n in range(9)], np.uint64)  # masks, of 0 to 8 bytes


def split_at_spaces(text: str) -> tuple[Sentences, Ints]:
    """The words of each line that has any, and how many words lie before each line and the end."""
    raw = np.frombuffer(f"\n{text}\n{' ' * _COMPARED}".encode(errors="surrogatepass"), np.uint8)
    is_newline = raw == _NEWLINE
    is_gap = is_newline | (raw == _SPACE)
    edges = (is_gap[1:] != is_gap[:-1]).nonzero()[0] + 1
    starts, sizes = edges[::2], edges[1::2] - edges[::2]

    twins = _twins(raw, starts, sizes)
    is_own = twins == np.arange(len(twins))
    (own,) = is_own.nonzero()
    places, _ = ranges(starts[own], sizes[own] + 1)
    spelt = raw.take(places).tobytes().decode(errors="surrogatepass")
    spellings = spelt.replace("\n", " ").split(" ")[:-1]

    line_bounds = starts.searchsorted(is_newline.nonzero()[0])
    bounds = np.concatenate((line_bounds[:1], line_bounds[1:][line_bounds[1:] > line_bounds[:-1]]))
    return Sentences(spellings, is_own.cumsum().take(twins) - 1, bounds), line_bounds


def _twins(raw: NDArray[np.uint8], starts: Ints, sizes: Ints) -> Ints:
    """For each token, a token spelt the same that is its own twin: perhaps itself."""
    eight_bytes = np.ndarray(len(raw) - 7, "<u8", raw, strides=(1,))  # from each place on
    head = eight_bytes[starts] & _FIRST_BYTES.take(sizes, mode="clip")
    tail, (long,) = np.zeros_like(head), (sizes > 8).nonzero()
    tail[long] = eight_bytes[starts[long] + 8] & _FIRST_BYTES.take(sizes[long] - 8, mode="clip")

    # Tokens spelt alike fall in the same slot. One gets it, and the rest compare themselves to it.
    bits = len(starts).bit_length() + 1
    slots = scatter(head + tail, bits)
    tokens, holder = np.arange(len(starts)), np.empty(1 << bits, np.intp)
    holder[slots] = tokens
    rivals = holder.take(slots)
    same = (head.take(rivals) == head) & (tail.take(rivals) == tail) & (sizes < _COMPARED)
    return np.where(same, rivals, tokens)
