"""The names that people give to columns, and the search for a table's header.

A *header* is the record that names a table's columns, and a *heading* is one of its cells. A header
need not come first, since a spreadsheet may have a title above it. What counts as one depends on
what is being read, so each caller of `search` brings its own test.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.formats.cells import SHEET_SEPARATORS, Record, filled, read_records
from hmm_cli.formats.layout import TEXT_COLUMN, Layout

HEADER_LINES = 10  # a header is looked for this far down, which leaves room for a title

# Well-known headings, as `plain_name` spells them. Where a header has several, the earliest wins.
WORD_NAMES = ("word", "words", "token", "tokens", "form", "wordform", "text")
_POS_NAMES = ("upos", "pos", "postag", "postags", "partofspeech", "cpostag", "xpos")
# These come last because in `Word,POS,Tag` the column `Tag` holds something else, such as B-LOC.
TAG_NAMES = (*_POS_NAMES, "tag", "tags", "hmmtag", "label")
LEMMA_NAMES = ("lemma", "lemmas", "hmmlemma")
CONFIDENCE_NAMES = ("confidence", "hmmconfidence")
DOCUMENT_NAMES = ("file", "filename", "doc", "docid", "document")
_BESIDE_WORDS = frozenset({*TAG_NAMES, *LEMMA_NAMES, "id"})
HEADINGS = _BESIDE_WORDS.union(WORD_NAMES)


def plain_name(heading: str) -> str:
    """A heading's letters, in lower case: `Part of speech` becomes `partofspeech`."""
    return "".join(filter(str.isalpha, heading.lower()))


def is_sentence_name(name: str) -> bool:
    """Whether a heading's plain name is for a column of sentence ids, as `sentid` is."""
    return name.startswith("sent") and not name.startswith("sentiment")


def is_header(cells: Sequence[str]) -> bool:
    """Whether a record's cells name a column of words, and one of tags, lemmas or ids."""
    names = {plain_name(cell) for cell in cells}
    return not names.isdisjoint(WORD_NAMES) and not names.isdisjoint(_BESIDE_WORDS)


def search[AnyRecord](
    records: Sequence[AnyRecord],
    counts_as_header: Callable[[AnyRecord], bool],
    depth: int = HEADER_LINES,
) -> list[int]:
    """The numbers, from 0, of those among a file's first `depth` records that pass a test.

    The records may be in any form that the test takes. For example,
    `search([["My words"], ["word", "tag"], ["dog", "NOUN"]], is_header)` is `[1]`.
    """
    return [number for number, record in enumerate(records[:depth]) if counts_as_header(record)]


class _Choice(NamedTuple):
    """One way to read a sheet so that it has the heading sought."""

    layout: Layout
    is_title: bool  # the "header" is a single cell, with wider records below it


def find_header(lines: Sequence[str], name: str, usual_separator: str = ",") -> Layout | None:
    """The layout of a sheet whose running text is in the column headed `name`, or None.

    Every separator that spreadsheets write is tried. A true header is preferred to a title, then
    the highest, then the one with most columns, and then the one that has the `usual_separator`.
    """
    choices: list[_Choice] = []
    for separator in SHEET_SEPARATORS:
        choices += _choices(lines, name, separator)
    if not choices:
        return None

    def rank(choice: _Choice) -> tuple[bool, int, int, bool]:
        """A key that is greatest for the choice to prefer."""
        layout = choice.layout
        is_usual = layout.separator == usual_separator
        return not choice.is_title, -layout.preamble, layout.most, is_usual

    return max(choices, key=rank).layout


def _choices(lines: Sequence[str], name: str, separator: str) -> Iterator[_Choice]:
    """A choice for each of a sheet's first records that has the cell `name`, in any letter case."""
    records = read_records(lines, separator, None)
    widths = [filled(record.values()) for record in records if not record.is_unclosed]

    def has_name(record: Record) -> bool:
        """Whether one of a record's cells is the name."""
        return name.lower() in map(str.lower, record.values())

    for number in search(records, has_name):
        through_header = records[: number + 1]
        if any(record.may_go_on for record in through_header):
            return  # this may yet turn out to lie inside a quoted cell
        headings = records[number].values()
        if name.isdecimal() and max(widths[:number], default=0) >= filled(headings):
            return  # the user has given a column's number, which this row happens to hold
        layout = Layout(
            format=TEXT_COLUMN,
            separator=separator,
            word=_column_headed(headings, name),
            tags=(len(headings),),  # a new last column
            most=len(headings),
            header=tuple(headings),
            preamble=sum(record.line_count() for record in through_header),
            to_tag=True,
        )
        # A sheet may have the title `Review` above the header `id,review`.
        is_title = filled(headings) == 1 and max(widths[number:], default=1) > 1
        yield _Choice(layout, is_title)


def _column_headed(headings: list[str], name: str) -> int:
    """The column whose heading is exactly `name`, or failing that is `name` in another case."""
    if name in headings:
        return headings.index(name)
    return [heading.lower() for heading in headings].index(name.lower())


def layout_of(lines: Sequence[str], name: str, usual_separator: str) -> Layout:
    """The layout of a sheet that must have a column of running text headed `name`.

    If it has none, the error lists the cells of its widest early record, as the likely headings.
    """
    if layout := find_header(lines, name, usual_separator):
        return layout
    early_records = [
        record.values()
        for separator in SHEET_SEPARATORS
        for record in read_records(lines, separator, None)[:HEADER_LINES]
    ]
    widest: list[str] = max(early_records, key=len, default=[])
    headings = listed(map(quote, widest))
    advice = " Give a heading, and not the column's number." if name.isdecimal() else ""
    raise HmmError(
        f"no column is headed {quote(name)}.{advice} The headings are {headings or 'missing'}"
    )
