"""Recognises a corpus of tagged words in running lines, such as `Dogs/NOUN bark/VERB`.

An *item* is one word with its tag, and perhaps its lemma and a confidence: `Dogs/NOUN/dog/0.9981`.
Its *fields* are the parts between its separators.
"""

from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

from hmm_cli.formats import inline
from hmm_cli.formats.cells import SHEET_SEPARATORS, read_records
from hmm_cli.formats.detect.shares import share
from hmm_cli.formats.layout import INLINE, PROBABILITY, Layout

USUAL_SEPARATORS = ("/", "_", "=")  # in the order in which they are tried
LEMMA_FIELD = 2  # after the word and the tag
CONFIDENCE_FIELD = 3  # after those and the lemma

# Shares of a sample's items.
TAGGED_ITEMS = 0.7  # that must hold the separator, for the layout to be word/TAG
WORD_PIECES = 0.05  # that must lack it, to be pieces of words with spaces and not mere slips
WITH_CONFIDENCE = 0.9  # more than this end in a probability, if the file has confidences
WITH_LEMMA = 0.6  # more than this end in a field that starts as the word does, if it has lemmas
WITH_THIRD_FIELD = 0.5  # more than this have a third field, if words with spaces have lemmas
FEWEST_PIECES = 2  # a single item with no tag is a slip, however small the file
# Shares of a sample's lines.
TABLE_ROWS = 0.8  # that must be like a spreadsheet's rows, for the file to be one
SINGLE_ITEMS = 0.9  # more than this have one item, if the file has a word on each line


class _Cut(NamedTuple):
    """A sample's lines, cut into items on the guess that one separator is the file's."""

    layout: Layout
    lines: list[list[str]]  # each line's items, with any of the Penn Treebank's `[`, `]` and `====`
    items: int  # how many there are, not counting Penn's marks
    tagged: int  # how many of those have a tag


def inline_layout(lines: Sequence[str], separator: str | None, certain: bool) -> Layout | None:
    """The layout of a file of word/TAG items, from its first lines, or None if it is not one.

    `separator` is the user's choice, if any. `certain` means that the user has named this format.
    """
    guesses = (separator,) if separator else USUAL_SEPARATORS
    for guess in guesses:
        cut = _cut(lines, guess)
        if certain:  # the last guess then stands, and reading will say which item has no tag
            fits = cut.tagged > 0 or guess == USUAL_SEPARATORS[-1]
        else:
            is_mostly_tagged = cut.tagged > 0 and cut.tagged >= TAGGED_ITEMS * cut.items
            fits = is_mostly_tagged and not _is_sheet(lines, guess)
        if fits:
            layout = _with_sentence_ends(cut)
            return layout._replace(preamble=1) if _has_title(lines, guess) else layout
    return None


def _cut(lines: Sequence[str], separator: str) -> _Cut:
    """Cut lines into items, and work out which fields the items have between their separators."""
    items_by_line = [inline.items_of(line, separator) for line in lines]
    if joined := _with_spaced_words(items_by_line, separator):
        fields = [item.split(separator) for line in joined for item in line]
        layout = _layout_of_fields(separator, fields)._replace(spaced_words=True)
        return _Cut(layout, joined, items=len(fields), tagged=len(fields))
    items = [
        item for line in items_by_line for item in line if not inline.PENN_FURNITURE.fullmatch(item)
    ]
    # A separator at either end of an item does not lie between a word and a tag.
    fields = [item.split(separator) for item in items if separator in item[1:-1]]
    layout = _layout_of_fields(separator, fields)
    return _Cut(layout, items_by_line, items=len(items), tagged=len(fields))


def _with_sentence_ends(cut: _Cut) -> Layout:
    """A cut's layout, with what ends the file's sentences. Usually every line is a sentence."""
    has_penn_marks = cut.items < sum(map(len, cut.lines))
    if has_penn_marks:  # Penn's files have blank lines in mid-sentence
        return cut.layout._replace(line_ends="rule", unbroken=True)
    filled_lines = [line for line in cut.lines if line]
    if share(filled_lines, lambda line: len(line) == 1) > SINGLE_ITEMS:
        has_blank_line = len(filled_lines) < len(cut.lines)
        return cut.layout._replace(line_ends="blank", unbroken=not has_blank_line)
    return cut.layout


def _has_title(lines: Sequence[str], separator: str) -> bool:
    """Whether a file starts with a line of untagged words, a blank line, and then more."""
    if len(lines) <= 2:
        return False
    first, second = lines[:2]
    return separator not in first and any(map(str.isalpha, first)) and not second.strip()


def _layout_of_fields(separator: str, items: Sequence[list[str]]) -> Layout:
    """An inline layout that says whether a lemma and a confidence follow each tag.

    Each of the `items` is given as its fields, such as `["Dogs", "NOUN", "dog"]`.
    """
    layout = Layout(INLINE, separator)
    if share(items, _ends_in_confidence) > WITH_CONFIDENCE:
        layout = layout._replace(confidence=CONFIDENCE_FIELD)
        items = [fields[:-1] for fields in items]
    if share(items, _ends_in_lemma) > WITH_LEMMA:
        # The tags of the clear items will show where the tag is in one such as `3/4/NUM/3/4`.
        clear_items = [fields for fields in items if len(fields) == LEMMA_FIELD + 1]
        tags = frozenset(tag for _word, tag, _lemma in clear_items)
        layout = layout._replace(lemma=LEMMA_FIELD, seen_tags=tags)
    return layout


def _ends_in_confidence(fields: list[str]) -> bool:
    """Whether an item's fields are a word, a tag and more, of which the last is a probability."""
    return len(fields) > LEMMA_FIELD and bool(PROBABILITY.fullmatch(fields[-1]))


def _ends_in_lemma(fields: list[str]) -> bool:
    """Whether an item's fields are a word, a tag and more, and the last has the word's initial."""
    if len(fields) <= LEMMA_FIELD:
        return False
    word, *_, last = fields
    return word[:1].lower() == last[:1].lower()


def _has_lemma_field(fields: list[str]) -> bool:
    """Whether an item has a field after its tag that is not a confidence."""
    return len(fields) > LEMMA_FIELD and not PROBABILITY.fullmatch(fields[LEMMA_FIELD])


def _with_spaced_words(lines: Sequence[list[str]], separator: str) -> list[list[str]] | None:
    """Each line's items with words that hold spaces made whole, or None if the file has none.

    Vietnamese `học sinh/N` is first cut into the *piece* `học` and the item `sinh/N`. A file is
    taken to have such words if it has many pieces, and every piece joins up with a tagged item.
    """
    items = [item for line in lines for item in line]
    pieces = [item for item in items if separator not in item]
    too_few = len(pieces) < max(FEWEST_PIECES, WORD_PIECES * len(items))
    too_many = len(pieces) > TAGGED_ITEMS * len(items)  # this is plain text
    if too_few or too_many or any(map(inline.PENN_FURNITURE.fullmatch, pieces)):
        return None
    fields = [item.split(separator) for item in items if separator in item]
    has_lemmas = share(fields, _has_lemma_field) > WITH_THIRD_FIELD
    layout = Layout(INLINE, separator, lemma=LEMMA_FIELD if has_lemmas else None)
    joined = [inline.with_spaces_joined(line, layout) for line in lines]
    if all(separator in item for line in joined for item in line):
        return joined
    return None


def _is_sheet(lines: Sequence[str], mark: str) -> bool:
    """Whether lines that seem to be items joined by a `mark` are really a spreadsheet's rows.

    `s_1,Dogs,NOUN` could be the word `s` with the tag `1,Dogs,NOUN`. It is not if the lines have
    the same number of cells, and the mark is missing from some cell of each.
    """
    for separator in SHEET_SEPARATORS:
        records = read_records(lines, separator, "any")
        rows = [record.values() for record in records if any(record.values())]
        width = mode(map(len, rows)) if rows else 1
        like_rows = [row for row in rows if len(row) == width and _has_plain_cell(row, mark)]
        if width > 1 and len(like_rows) >= TABLE_ROWS * len(rows):
            return True
    return False


def _has_plain_cell(cells: Sequence[str], mark: str) -> bool:
    """Whether a cell with letters in it lacks the mark that would join a word to its tag."""
    return any(mark not in cell and any(map(str.isalpha, cell)) for cell in cells)
