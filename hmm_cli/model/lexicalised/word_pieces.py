"""Finds where the same pieces, such as the last three letters, lie in every word of a batch.

A *cut* is a point between two letters, and a *piece* is the letters between two cuts. A cut is
written as in a Python slice, so 2 is after the second letter and -2 is before the last two. A
word that is too short for a cut is cut at its start or its end, again as by a slice.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Bools, Ints
from hmm_cli.text.letters import Letters

END = 1 << 30  # a cut so far past any word's last letter that it falls at the word's end

_LINKS = "- '"  # the characters that join the parts of a compound
_BEYOND_ASCII = 128  # this entry of the table below stands for every higher code point too
_IS_LINK = np.isin(np.arange(_BEYOND_ASCII + 1), [ord(link) for link in _LINKS])


class LinkCut(Enum):
    """A cut at a link of a compound: `mother|-in-law` is before the first one."""

    BEFORE_FIRST = auto()
    AFTER_LAST = auto()


type Cut = int | LinkCut


class Piece(NamedTuple):
    """The letters `word[start:stop]` of any word."""

    start: Cut
    stop: Cut


class Spans(NamedTuple):
    """Where some pieces of a batch of words lie, as indexes into the batch's `Letters.codes`.

    A piece that has a `LinkCut` means nothing in a word that is not a compound.
    """

    starts: Ints  # (pieces, words)
    ends: Ints  # (pieces, words)
    is_compound: Bools  # (words,) whether the word has a link


class Cutter:
    """Finds a fixed list of pieces. Many of them share a cut, so it makes each cut only once."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        """Give every distinct cut of these pieces a row in the array that `spans` fills."""
        offsets = sorted({cut for piece in pieces for cut in piece if isinstance(cut, int)})
        from_end = [offset for offset in offsets if offset < 0]
        from_start = [offset for offset in offsets if offset >= 0]
        cuts: list[Cut] = [*from_end, *from_start, *LinkCut]
        self._row_of = {cut: row for row, cut in enumerate(cuts)}

        self._from_end = np.array(from_end, np.intp)[:, None]
        self._from_end_rows = slice(0, len(from_end))
        self._from_start = np.array(from_start, np.intp)[:, None]
        self._from_start_rows = slice(len(from_end), len(offsets))

        self._start_rows = np.array([self._row_of[piece.start] for piece in pieces])
        self._stop_rows = np.array([self._row_of[piece.stop] for piece in pieces])

    def spans(self, letters: Letters) -> Spans:
        """Return where each piece lies in each word of a batch.

        In the batch ["a", "dogs"], `Piece(-2, END)` has the starts [0, 3] and the ends [1, 5].
        """
        starts, ends = letters.starts, letters.ends
        cuts = np.empty((len(self._row_of), len(starts)), np.intp)
        np.maximum(ends + self._from_end, starts, out=cuts[self._from_end_rows])
        np.minimum(starts + self._from_start, ends, out=cuts[self._from_start_rows])

        before_first, after_last, is_compound = _link_cuts(letters)
        cuts[self._row_of[LinkCut.BEFORE_FIRST]] = before_first
        cuts[self._row_of[LinkCut.AFTER_LAST]] = after_last
        return Spans(
            starts=cuts.take(self._start_rows, axis=0),
            ends=cuts.take(self._stop_rows, axis=0),
            is_compound=is_compound,
        )


def _link_cuts(letters: Letters) -> tuple[Ints | int, Ints | int, Bools]:
    """Return each word's cuts before its first link and after its last, and whether it has one.

    The cuts of a word without a link are arbitrary, but they always lie within the batch.
    """
    (links,) = _IS_LINK.take(letters.codes, mode="clip").nonzero()
    # A word's links are links[first:stop].
    first = links.searchsorted(letters.starts)
    stop = links.searchsorted(letters.ends)
    is_compound = first < stop
    if not len(links):
        return 0, 0, is_compound
    return links.take(first, mode="clip"), links.take(stop - 1) + 1, is_compound
