"""Recognises a file of CoNLL-U, and finds the rows of its words."""

import re
from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from hmm_cli.arrays import Bools, Ints
from hmm_cli.formats.blocks import BOM, Block, regroup, through_blank_line
from hmm_cli.formats.interface import Evidence, Reading
from hmm_cli.formats.layout import CONLLU, CONLLU_NAMES, Layout
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.tabbed import TabbedLines
from hmm_cli.text.labels import Labels

CONFIDENCE_COLUMN = "hmm:confidence"  # CoNLL-U Plus wants a prefix on a name that is not standard
CONFIDENCE_NOTE = "Confidence"  # the key of the note that holds it, where there is a MISC column
NO_SPACE_NOTE = "SpaceAfter=No"
PLUS_HEADER_LINES = 3  # the header belongs on the first line, but is looked for this far down
SHARED_COLUMNS = 6  # with CoNLL-X. Under a CoNLL-U comment, a row with more is taken for CoNLL-U

COMMENT = re.compile(r"# ?(?:[\w.]+ ?=|newdoc|newpar)")
PLUS_HEADER = re.compile(r"# ?global\.columns ?=(?P<names>.*\bFORM\b.*)")
_ROW_START = re.compile(r"\d[\d.-]*\t")


class ConlluRows(Rows):
    """Rows whose cells stay in the block's text until their column is asked for."""

    def __init__(self, block: Block, layout: Layout) -> None:
        super().__init__(block, layout)
        self.tabbed = TabbedLines(block.text)
        self.misc_column = layout.header.index("misc") if "misc" in layout.header else None

    @cached_property
    def places(self) -> Ints:
        """The `record_numbers` as an array, once every row has been found."""
        return np.array(self.record_numbers, np.intp)

    def column(self, column: int) -> list[str]:
        return self.cells_at(self.places, column).tolist()

    def cells_at(self, places: Ints, column: int) -> Labels:
        """The cells in one column of some records, which must have every column."""
        cells = self.tabbed.column(places, column)
        if column == 0:  # files that were joined end to end may each start with a byte-order mark
            return Labels([name.lstrip(BOM) for name in cells.names], cells.ids)
        return cells


def recognise(evidence: Evidence) -> Reading | None:
    """Say how to read an input to `tag` that is CoNLL-U, or return None for any other."""
    layout = layout_of(evidence.lines, certain=evidence.options.form == CONLLU)
    if not layout:
        return None
    return Reading(CONLLU, evidence.placer.in_conllu(layout, evidence.lines))


def layout_of(lines: Sequence[str], certain: bool = False) -> Layout | None:
    """The layout of a file that starts with these lines, or None if it is not CoNLL-U.

    If the user is `certain` that it is, its rows need not look like it.
    """
    names = _declared_columns(lines)
    if not names:
        if not certain and not _has_standard_rows(lines):
            return None
        names = CONLLU_NAMES
    return Layout(CONLLU, word=names.index("form"), header=names, least=len(names), most=len(names))


def _declared_columns(lines: Sequence[str]) -> tuple[str, ...]:
    """The lower-cased names in a file's CoNLL-U Plus header, or none if it has no such header."""
    for line in lines[:PLUS_HEADER_LINES]:
        if header := PLUS_HEADER.match(line):
            return tuple(header["names"].lower().split())
    return ()


def _has_standard_rows(lines: Sequence[str]) -> bool:
    """Whether a file's first lines look like plain CoNLL-U, whose rows have ten cells."""
    records = [line for line in lines if line.strip() and not line.startswith("#")]
    if not records or records[0].lower().startswith("id\t"):  # a spreadsheet's header
        return False
    first = records[0]
    if COMMENT.match(lines[0]) and _ROW_START.match(first) and first.count("\t") >= SHARED_COLUMNS:
        return True
    tabs = len(CONLLU_NAMES) - 1
    standard = sum(1 for line in records if _ROW_START.match(line) and line.count("\t") == tabs)
    return standard >= len(records) / 2


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Cut a file's blocks again, so that no sentence straddles two."""

    def through_last_sentence(block: Block) -> int:
        """How many of a block's characters hold only whole sentences."""
        return through_blank_line(block) or parse(block, layout).complete_characters()

    return regroup(blocks, through_last_sentence)


def parse(block: Block, layout: Layout) -> ConlluRows:
    """Find the rows of a block that hold words, and where its sentences end."""
    rows = ConlluRows(block, layout)
    is_word, is_first_word = _find_words(rows)
    # Most records are words in mid-sentence. Each run of those is added in one go.
    run_start = 0
    for place in (is_first_word | ~is_word).nonzero()[0].tolist():
        rows.record_numbers += range(run_start, place)
        if is_word[place]:
            rows.end_sentence(place)
            run_start = place
        else:
            _read_other_record(rows, place)
            run_start = place + 1
    rows.record_numbers += range(run_start, len(is_word))

    if rows.misc_column is not None and not layout.to_tag:
        notes = rows.cells_at(rows.places, rows.misc_column)
        rows.glued = _where(notes, lambda misc: NO_SPACE_NOTE in misc).nonzero()[0].tolist()
        for first, size, cells in rows.multiwords:  # a range's spacing is its last word's
            if NO_SPACE_NOTE in cells[rows.misc_column]:
                insort(rows.glued, first + size - 1)
    return rows


def _find_words(rows: ConlluRows) -> tuple[Bools, Bools]:
    """Say for each record whether it holds a word, and whether that word has the number 1."""
    layout = rows.layout
    is_word = rows.tabbed.widths == layout.most
    is_first_word = np.zeros_like(is_word)
    (places,) = is_word.nonzero()
    if "id" in layout.header:
        ids = rows.cells_at(places, layout.header.index("id"))
        is_word[places] = _where(ids, str.isdecimal)
        is_first_word[places] = _where(ids, lambda number: number == "1")
    else:
        is_word[places] = _where(rows.cells_at(places, 0), lambda cell: not cell.startswith("# "))
    is_word[places] &= rows.tabbed.is_filled(places, layout.word)
    return is_word, is_first_word


def _where(cells: Labels, test: Callable[[str], bool]) -> Bools:
    """Say for each cell whether it passes a test, which is run once for each distinct text."""
    return np.fromiter(map(test, cells.names), bool).take(cells.ids)


def _read_other_record(rows: Rows, place: int) -> None:
    """Take note of a blank line, a comment, a range or an empty node. Refuse anything else."""
    line = rows.records[place].rstrip("\r").lstrip(BOM)
    if not line.strip():
        rows.end_sentence(place + 1)
        return
    if line.startswith("#"):
        return
    header = rows.layout.header
    cells = line.split("\t")
    if len(cells) != len(header):
        raise rows.error(
            place,
            f"this line should have {len(header)} columns separated by tabs, but it has "
            f"{len(cells)}",
        )
    if not rows.skip_non_word(cells[header.index("id") if "id" in header else 0], cells):
        raise rows.error(place, "this line should start with a word's number and then the word")
