"""`Dogs/NOUN bark/VERB`: each word with its tag, and perhaps a lemma and a confidence.

An *item* is one word with those fields, such as `Dogs/NOUN/dog/0.9523`. A corpus may have another
separator than the slash, and may be laid out as the Penn Treebank's tagged files are.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from hmm_cli.arrays import objects
from hmm_cli.errors import quote
from hmm_cli.formats.blocks import Block, regroup, through_blank_line
from hmm_cli.formats.cells import SPACES, values
from hmm_cli.formats.interface import Format, Table, WriteOptions, Writer
from hmm_cli.formats.layout import INLINE, MARKUP, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.strings import tagged_words
from hmm_cli.text.annotations import Annotations

PENN_FURNITURE = re.compile(r"[\[\]]|={4,}")  # brackets around phrases, and rules between sentences
_AROUND_SENTENCE = re.compile(r"^\s*<\w[^<>/]*> | </\w+>\s*$")  # as in <s> Mary/N runs/V </s>
_COMMENT_MARKS = ("#", "%%", "*x*")  # the last opens Penn's copyright notices


def items_of(line: str, separator: str) -> list[str]:
    """The items between a line's spaces. A comment or a line of markup has none."""
    items = [item for item in values(_AROUND_SENTENCE.sub("", line), SPACES) if item]
    is_comment = line.startswith(_COMMENT_MARKS) and separator not in items[0]
    if is_comment or MARKUP.fullmatch(line.strip()):
        return []
    return items


def with_spaces_joined(items: Sequence[str], layout: Layout) -> list[str]:
    """Join the pieces of each item whose word holds spaces: `học`, `sinh/N` become `học sinh/N`.

    A lemma is taken to hold as many spaces as its word. A piece that belongs to no word is left as
    an item by itself.
    """
    whole_items: list[str] = []
    pieces: list[str] = []
    remaining = iter(items)
    for item in remaining:
        pieces.append(item)
        if layout.separator in item:
            if layout.lemma is not None:
                spaces_in_word = len(pieces) - 1
                pieces.extend(islice(remaining, spaces_in_word))
            whole_items.append(" ".join(pieces))
            pieces = []
    return whole_items + pieces


def split_item(item: str, layout: Layout) -> list[str]:
    """Cut an item into its word, its tag and its lemma or "", and drop any confidence.

    The word and the lemma may hold the separator too: `1/2/NUM/1/2` gives `1/2`, `NUM`, `1/2`.
    """
    separator = layout.separator
    if layout.confidence is not None:
        item, _, _ = item.rpartition(separator)
    fields = item.split(separator)
    tag_field = len(fields) - 1
    if layout.lemma is not None:
        tag_field = len(fields) // 2  # unless a tag that is known shows where it is
        for field in range(1, len(fields) - 1):
            if fields[field] in layout.seen_tags:
                tag_field = field
                break
    word = separator.join(fields[:tag_field]).replace("\\" + separator, separator)
    lemma = separator.join(fields[tag_field + 1 :])
    return [word, fields[tag_field], lemma]


def parse(block: Block, layout: Layout) -> Rows:
    """Read a block of a corpus as a row of word, tag and lemma for each item."""
    rows = Rows(block, layout)
    for place, line in enumerate(rows.records):
        if block.line + place <= layout.preamble:
            continue
        items = items_of(line, layout.separator)
        if layout.spaced_words:
            items = with_spaces_joined(items, layout)
        for item in items:
            cells = split_item(item, layout)
            word = cells[0]
            if word:
                if rows.follows_final_punctuation(word):
                    rows.end_sentence(place)
                rows.add(place, cells)
            elif not PENN_FURNITURE.fullmatch(item):
                raise rows.error(
                    place,
                    f"{quote(item)} should be a word and its tag, written as "
                    f"word{layout.separator}TAG",
                )
        if _ends_sentence(line, items, layout):
            rows.end_sentence(place + 1)
    return rows


def _ends_sentence(line: str, items: Sequence[str], layout: Layout) -> bool:
    """Whether a line, which has these items, ends a sentence in a file of this layout."""
    if layout.line_ends == "blank":
        return not items
    if layout.line_ends == "rule":
        return line.startswith("====")
    return True


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Cut a corpus's blocks again if its sentences run over lines, so that none straddles two."""
    if layout.line_ends == "any":
        return iter(blocks)

    def through_last_sentence(block: Block) -> int:
        """How many of a block's characters hold only whole sentences."""
        end = through_blank_line(block) if layout.line_ends == "blank" else 0
        return end or parse(block, layout).complete_characters()

    return regroup(blocks, through_last_sentence)


def write(passage: Passage, annotations: Annotations, options: WriteOptions) -> list[str]:
    """Write a text for each block, with a line of items for each of its units."""
    text = write_units(passage, annotations, options)
    if len(passage.blocks) == 1:
        return [text]
    lines = text.split("\n")
    block_bounds = passage.block_bounds.tolist()
    return ["\n".join([*lines[start:end], ""]) for start, end in pairwise(block_bounds)]


def write_units(passage: Passage, annotations: Annotations, options: WriteOptions) -> str:
    """Write a whole passage as one text, with a line of items for each unit.

    An empty unit has no word to carry its line feed, so the last word before it does. If units 1
    and 4 of six have words, one line feed comes first, three follow unit 1 and two follow unit 4.
    """
    bounds = passage.unit_bounds
    unit_count = len(bounds) - 1
    (filled_units,) = (bounds[1:] > bounds[:-1]).nonzero()
    stops = np.concatenate(([0], filled_units, [unit_count]))
    line_feeds = stops[1:] - stops[:-1]  # before the first word, and after each filled unit
    opening = "\n" * int(line_feeds[0])
    endings = line_feeds[1:].astype(object) * objects(["\n"])
    last_words = bounds[filled_units + 1] - 1
    return opening + "".join(tagged_words(annotations, options.separator, " ", last_words, endings))


FORMAT = Format(
    INLINE,
    table=Table(parse, whole_sentences, corpus_rank=3),
    writer=Writer(write, rank=1),
)
