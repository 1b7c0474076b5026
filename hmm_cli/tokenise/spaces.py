"""Splits text at spaces, into the chunks that lie between them."""

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.text.sentences import Sentences
from hmm_cli.text.stretches import padded_bytes, read_stretches

# Unicode's white space; then the zero-width space, the byte-order mark and marks of direction.
GAPS = (
    " \t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u200b\ufeff\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)

_SPACE, _NEWLINE = b" \n"


def split_at_spaces(text: str) -> tuple[Sentences, Ints]:
    r"""Split text at spaces and line feeds.

    Returns the chunks of each line that has any, as if the line were a sentence and they its words,
    and the bounds of all the lines among those chunks. For "a b\n\nc" those are 0, 2, 2, 3.
    """
    data = padded_bytes(f"\n{text}\n")
    is_newline = data == _NEWLINE
    is_gap = is_newline | (data == _SPACE)
    edges = (is_gap[1:] != is_gap[:-1]).nonzero()[0] + 1  # a start, an end, a start, and so on
    starts = edges[::2]
    chunks = read_stretches(data, starts, edges[1::2] - starts)

    line_bounds = starts.searchsorted(is_newline.nonzero()[0])
    has_chunks = line_bounds[1:] > line_bounds[:-1]
    bounds = np.concatenate((line_bounds[:1], line_bounds[1:][has_chunks]))
    return Sentences(list(chunks.names), chunks.ids, bounds), line_bounds
