"""Reads what the user knows of some words: a lexicon, or the tags that the input already has.

A lexicon has a line for each word, with the tags that the word may take and perhaps its lemmas:

    bark    NOUN VERB
    saw     VERB see NOUN saw
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, quote
from hmm_cli.formats.blocks import read_blocks
from hmm_cli.formats.cells import SPACES, values
from hmm_cli.formats.detect import headers
from hmm_cli.formats.detect.lines import is_content
from hmm_cli.formats.rows import Rows
from hmm_cli.model.lexicon import Lexicon
from hmm_cli.model.states import Restriction, Tagset, restriction
from hmm_cli.text.forms import normalise
from hmm_cli.text.tags import is_printable

# A comma or semicolon that follows a word. In `, PUNCT` and `1,000 NUM` it is part of the word.
_SEPARATOR = re.compile(r"[^\s,;]\s*(?P<mark>[,;])(?!\d)")
_LEMMA_PREFIX = 2  # an item that starts with this many of its word's letters looks like a lemma


class _Entry(NamedTuple):
    """One line of a lexicon file."""

    word: str
    lemma: str  # from a column that is headed as lemmas, or else ""
    items: list[str]  # the tags, and any lemmas among them


class _Builder:
    """Gathers a lexicon's entries. A word that is listed twice may have the tags of both."""

    def __init__(self, tagset: Tagset) -> None:
        """Start an empty lexicon, whose tags must belong to a tag set."""
        self._tagset = tagset
        self._allowed: dict[str, Restriction] = {}
        self._lemmas: dict[tuple[str, int], str] = {}

    def lexicon(self) -> Lexicon:
        """The lexicon of all that has been added."""
        return Lexicon(self._allowed, self._lemmas)

    def add(self, word: str, tag: str, lemma: str) -> None:
        """Allow a word a tag, with its lemma or "". A tag that the model lacks is an error."""
        word = normalise(word)
        states = self._tagset.require(tag)
        self._allowed[word] = tuple(sorted({*self._allowed.get(word, ()), states}))
        if lemma:
            for state in states:
                self._lemmas[word, state] = lemma

    def add_entry(self, entry: _Entry) -> None:
        """Add a line of a file. A lemma among its items serves the tags since the lemma before."""
        tags: list[str] = []
        for item in entry.items:
            if tags and not entry.lemma and self._is_lemma(item, entry.word):
                for tag in tags:
                    self.add(entry.word, tag, item)
                tags = []
            else:
                tags.append(item)
        for tag in tags:
            self.add(entry.word, tag, entry.lemma)

    def _is_lemma(self, item: str, word: str) -> bool:
        """Whether an item that follows one of a word's tags is a lemma, and not another tag."""
        starts_like_word = item[:_LEMMA_PREFIX].lower() == word[:_LEMMA_PREFIX].lower()
        if starts_like_word and item not in self._tagset.names:
            return True  # as in `nouns NOUN noun` or `NGOs NOUN NGO`
        # Anything else in capitals is taken for a tag, so that a mistyped one is reported.
        return not item.isupper() and not self._tagset.states_of(item)


def lexicon_of(
    entries: Mapping[str, str | Iterable[str] | Mapping[str, str]], tagset: Tagset
) -> Lexicon:
    """The lexicon that maps each word to a tag, a list of tags, or a mapping from tag to lemma.

    For example: `{"the": "DET", "bark": ["NOUN", "VERB"], "saw": {"VERB": "see"}}`.
    """
    builder = _Builder(tagset)
    for word, tags in entries.items():
        if isinstance(tags, str):
            tags = [tags]
        for tag in tags:
            lemma = tags[tag] if isinstance(tags, Mapping) else ""
            texts = (word, tag, lemma) if lemma else (word, tag)
            if not all(isinstance(text, str) and is_printable(text) for text in texts):
                raise TypeError(
                    "a lexicon maps each word to a tag, a list of tags, or {tag: lemma}"
                )
            builder.add(word, tag, lemma)
    return builder.lexicon()


def read_lexicon(path: str, tagset: Tagset) -> Lexicon:
    """Read a lexicon file, whose tags must belong to a tag set. It may have a header."""
    builder = _Builder(tagset)
    column_names: list[str] = []
    for block in read_blocks(path):
        lines = block.lines()
        records = [_cells(line) for line in lines]
        start = 0
        if block.line == 1:
            header_lines = headers.search(records, headers.is_header)
            if header_lines:
                column_names = [headers.plain_name(cell) for cell in records[header_lines[0]]]
                start = header_lines[0] + 1
        for number in range(start, len(lines)):
            line = lines[number]
            entry = _entry(records[number], column_names)
            # `# a remark` is a comment, but `# SYM` is an entry.
            has_tag = bool(entry.items and tagset.states_of(entry.items[0]))
            if not is_content(line) and not has_tag:
                continue
            if not entry.word or not entry.items:
                problem = f"this line should have a word, a tab and a tag: {quote(line.rstrip())}"
                raise block.error(number, problem)
            try:
                builder.add_entry(entry)
            except HmmError as error:
                raise block.error(number, str(error)) from None
    return builder.lexicon()


def _entry(cells: list[str], column_names: Sequence[str]) -> _Entry:
    """The entry in a line's cells, given the plain names of the header's columns, if it has any.

    The word is in the first column unless another is headed as words. A column that is headed as
    something other than words, tags or lemmas, such as `notes`, is ignored.
    """
    word_column = _first_column(column_names, headers.WORD_NAMES) or 0
    lemma_column = _first_column(column_names, headers.LEMMA_NAMES)
    word = ""
    lemma = ""
    items: list[str] = []
    for column, cell in enumerate(cells):
        name = column_names[column] if column < len(column_names) else ""
        if column == word_column:
            word = cell
        elif column == lemma_column:
            lemma = cell
        elif not name or name in headers.TAG_NAMES:
            items += cell.split()
    return _Entry(word, lemma, items)


def _first_column(column_names: Sequence[str], wanted: Sequence[str]) -> int | None:
    """The leftmost column whose name is one of those wanted, or None."""
    for column, name in enumerate(column_names):
        if name in wanted:
            return column
    return None


def _cells(line: str) -> list[str]:
    """A lexicon line's cells, which lie between tabs, or else commas, semicolons or spaces."""
    if "\t" in line.strip():
        return values(line, "\t")
    match = _SEPARATOR.search(line)
    return values(line, match["mark"] if match else SPACES)


def kept_tags(rows: Rows, tagsets: Sequence[Tagset], start: int) -> dict[int, Restriction]:
    """The pins that hold each word to the tags which its row already has, by the word's number.

    The first row's word has the number `start`. `tagsets` has one tag set for each column of tags.
    """
    pins = {}
    restrictions: dict[tuple[str, ...], Restriction] = {}
    # A column that `tag` is about to add has no tags to keep.
    columns = [column for column in rows.layout.tags if column < rows.layout.most]
    for row, tags in enumerate(zip(*map(rows.column, columns), strict=True)):
        if tags not in restrictions:
            try:
                restrictions[tags] = restriction(tags, tagsets)
            except HmmError as error:
                raise rows.block.error(rows.lines[rows.record_numbers[row]], str(error)) from None
        if restrictions[tags]:
            pins[start + row] = restrictions[tags]
    return pins
