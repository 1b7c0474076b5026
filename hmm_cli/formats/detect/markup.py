"""Finds the elements that end sentences in vertical text.

Such a file has lines of markup between its rows:

    <text id="a">
    <s>
    Dogs    NOUN
    bark    VERB
    </s>
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.formats.detect.grid import Grid
from hmm_cli.formats.layout import MARKUP

_SENTENCE_ELEMENTS = frozenset({"s", "sentence"})
# These end a sentence too, but may hold many, so a file needs some other way to show the rest.
LARGER_ELEMENTS = frozenset({"p", "text", "doc"})
_MOST_ELEMENTS = 9  # only the commonest are tried, since each takes a pass over the records


class _Mark(NamedTuple):
    """What one record does to the nesting of elements."""

    element: str  # its name in lower case, or "" if the record is not an element's markup
    depth_change: int  # 1 for `<s>`, -1 for `</s>` and 0 for `<g/>`


def element_names(grid: Grid) -> set[str]:
    """The names, in lower case, of the elements that a grid has markup for."""
    return {_mark(record.text).element for record in grid.records} - {""}


def breaking_elements(grid: Grid) -> frozenset[str]:
    """The names of the elements that end a sentence, or none if a grid has no markup.

    They are the usual ones, and any other that every row lies inside. That finds `<kalimat>` in an
    Indonesian corpus, and leaves out `<name>`, which is around only a few words.
    """
    marks = [_mark(record.text) for record in grid.records]
    counts = Counter(mark.element for mark in marks if mark.element)
    if not counts:
        return frozenset()
    around_every_row = set()
    for element, _ in counts.most_common(_MOST_ELEMENTS):
        depths = _depths(element, marks)
        if all(depths[row.number] > 0 for row in grid.rows):
            around_every_row.add(element)
    return _SENTENCE_ELEMENTS | LARGER_ELEMENTS | around_every_row


def _mark(text: str) -> _Mark:
    """The element, if any, that a record's text opens or closes."""
    text = text.strip()
    match = MARKUP.fullmatch(text)
    if not match or not match["name"]:
        return _Mark("", 0)
    element = match["name"].lower()
    if text.startswith("</"):
        return _Mark(element, -1)
    if text.endswith("/>"):
        return _Mark(element, 0)
    return _Mark(element, 1)


def _depths(element: str, marks: Sequence[_Mark]) -> list[int]:
    """For each record's mark, how many elements of one name are open just after it."""
    depths = []
    depth = 0
    for mark in marks:
        if mark.element == element:
            depth += mark.depth_change
        depths.append(depth)
    return depths
