"""Lines of cells between tabs, in which a whole column is read or replaced at once.

A line of CoNLL-U has ten cells, and tagging reads two of them and changes one. Making a string for
every cell would take twice as long as the tagging, so a cell is known only by where its bytes lie.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from hmm_cli.arrays import Bools, Ints
from hmm_cli.formats.strings import weave
from hmm_cli.text.labels import Labels
from hmm_cli.text.stretches import padded_bytes, read_stretches

_TAB, _LINE_FEED, _RETURN = b"\t\n\r"


class TabbedLines:
    """The cells of a text's lines, both of which are counted from 0. No cell is quoted."""

    def __init__(self, text: str) -> None:
        """Find the cells of a text. Any carriage returns in it must be at the ends of its lines."""
        self._data = padded_bytes(text.removesuffix("\n") + "\n")
        is_separator = (self._data == _TAB) | (self._data == _LINE_FEED)
        (separators,) = is_separator.nonzero()  # there is one after each cell
        self._starts = np.concatenate(([0], separators[:-1] + 1))  # (cells,)
        self._ends = separators  # (cells,)
        self._size = separators[-1]  # of the text in bytes, without its last line feed
        if "\r" in text:  # a line's last cell ends at the first of them
            is_return = self._data == _RETURN
            (self._ends,) = ((is_separator | is_return) & ~np.roll(is_return, 1)).nonzero()

        (last_cells,) = (self._data.take(separators) == _LINE_FEED).nonzero()
        self.widths = np.diff(last_cells, prepend=-1)  # (lines,) how many cells each line has
        self._first_cells = last_cells + 1 - self.widths

    def column(self, lines: Ints, column: int) -> Labels:
        """Return the cell in one column of each of some lines, all of which must have one."""
        cells = self._first_cells.take(lines) + column
        starts = self._starts.take(cells)
        return read_stretches(self._data, starts, self._ends.take(cells) - starts)

    def is_filled(self, lines: Ints, column: int) -> Bools:
        """Say for each of some lines whether its cell in one column has anything in it."""
        cells = self._first_cells.take(lines) + column
        is_filled: Bools = self._ends.take(cells) > self._starts.take(cells)
        return is_filled

    def replaced(self, lines: Ints, new_columns: Mapping[int, Sequence[str]]) -> list[str]:
        """Return every line of the text, after giving some of them new cells in some columns.

        If the text is the lines `a b` and `c d`, then [1] and {0: ["x"]} give `a b` and `x d`.
        """
        columns = sorted(new_columns)
        cells = (self._first_cells.take(lines)[:, None] + columns).ravel()
        new_cells = weave(*(new_columns[column] for column in columns))
        new_bytes = "\t".join([*new_cells, ""]).encode(errors="surrogatepass").split(b"\t")

        # Everything between one replaced cell and the next is kept as it is.
        data = self._data.tobytes()
        starts = [0, *self._ends.take(cells).tolist()]
        ends = [*self._starts.take(cells).tolist(), self._size]
        kept = [data[start:end] for start, end in zip(starts, ends, strict=True)]
        return b"".join(weave(kept, new_bytes)).decode(errors="surrogatepass").split("\n")
