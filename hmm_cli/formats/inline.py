"""`Dogs/NOUN bark/VERB`: each word with its tag, and perhaps a lemma and a confidence."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from hmm_cli.arrays import objects
from hmm_cli.errors import quote
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.cells import SPACES, values
from hmm_cli.formats.layout import MARKUP, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.strings import joined
from hmm_cli.text.annotations import Annotations

PENN_FURNITURE = re.compile(r"[\[\]]|={4,}")
_AROUND_SENTENCE = re.compile(r"^\s*<\w[^<>/]*> | </\w+>\s*$")  # as in <s> Mary/N runs/V </s>


def items_of(line: str, separator: str) -> list[str]:
    """A line's tagged words. A comment or a line of markup has none."""
    items = [item for item in values(_AROUND_SENTENCE.sub("", line), SPACES) if item]
    is_remark = line.startswith(("#", "%%", "*x*"))  # the last opens Penn's copyright notices
    return (
        [] if (is_remark and separator not in items[0]) or MARKUP.fullmatch(line.strip()) else items
    )


def with_spaces_joined(items: Sequence[str], layout: Layout) -> list[str]:
    """Items in which each word that holds spaces is whole: `học`, `sinh/N` become `học sinh/N`.

    A lemma is taken to hold as many spaces as its word. A piece that belongs to no word is left as
    an item of its own.
    """
    whole: list[str] = []
    pieces: list[str] = []
    rest = iter(items)
    for item in rest:
        pieces.append(item)
        if layout.separator in item:
            if layout.lemma is not None:
                pieces += list(islice(rest, len(pieces) - 1))
            whole.append(" ".join(pieces))
            pieces = []
    return whole + pieces


def split_item(item: str, layout: Layout) -> list[str]:
    """The word, the tag and any lemma. A word and its lemma may hold the separator too."""
    mark = layout.separator
    if layout.confidence is not None:
        item = item.rpartition(mark)[0]
    parts = item.split(mark)
    tag = len(parts) - 1
    if layout.lemma is not None:
        inner = (i for i in range(1, len(parts) - 1) if parts[i] in layout.seen_tags)
        tag = next(inner, len(parts) // 2)
    word = mark.join(parts[:tag]).replace("\\" + mark, mark)
    return [word, parts[tag], mark.join(parts[tag + 1 :])]


def parse(block: Block, layout: Layout) -> Rows:
    """A row for each item."""
    rows = Rows(block, layout)
    for place, line in enumerate(rows.records):
        if block.line + place <= layout.preamble:
            continue
        items = items_of(line, layout.separator)
        if layout.spaced_words:
            items = with_spaces_joined(items, layout)
        for item in items:
            cells = split_item(item, layout)
            if cells[0]:
                if rows.follows_final_punctuation(cells[0]):
                    rows.end_sentence(place)
                rows.add(place, cells)
            elif not PENN_FURNITURE.fullmatch(item):
                raise rows.error(place, f"{quote(item)} is not word{layout.separator}TAG")
        ends = {"any": True, "blank": not items, "rule": line.startswith("====")}
        if ends[layout.line_ends]:
            rows.end_sentence(place + 1)
    return rows


def write(passage: Passage, annotations: Annotations) -> list[str]:
    """A line for each unit."""
    text = write_units(passage, annotations)
    if len(passage.blocks) == 1:
        return [text]
    lines = text.split("\n")
    return ["\n".join([*lines[a:b], ""]) for a, b in pairwise(passage.block_bounds.tolist())]


def write_units(passage: Passage, annotations: Annotations) -> str:
    """All the units, each followed by a line end."""
    ends = passage.unit_bounds
    (filled,) = (ends[1:] > ends[:-1]).nonzero()
    stops = np.concatenate(([0], filled, [len(ends) - 1]))
    newlines = stops[1:] - stops[:-1]  # before the first word, and after each unit that has any
    endings = newlines[1:].astype(object) * objects(["\n"])
    return "\n" * int(newlines[0]) + "".join(
        joined(annotations, "/", " ", ends[filled + 1] - 1, endings)
    )
