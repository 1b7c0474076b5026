"""The roles of a column file's columns, worked out from its first lines."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

from hmm_cli.formats.cells import (
    BLANK,
    SEPARATORS,
    SHEET_SEPARATORS,
    WordColumn,
    filled,
    read_records,
)
from hmm_cli.formats.layout import COLUMNS, MARKUP, OPEN_WIDTH, Layout

HEADER_LINES = 10  # a header is looked for this far down
WORD_NAMES = ("word", "words", "token", "tokens", "form", "wordform", "text")
_POS_NAMES = ("upos", "pos", "postag", "postags", "partofspeech", "cpostag", "xpos")
TAG_NAMES = (*_POS_NAMES, "tag", "tags", "hmmtag", "label")  # beside POS, a tag is something else
LEMMA_NAMES = ("lemma", "lemmas", "hmmlemma")
HEADINGS = frozenset({*WORD_NAMES, *TAG_NAMES, *LEMMA_NAMES, "id"})
SEPARATOR_LINE = re.compile(r"sep=(.)\r?")  # by which a file tells Excel its separator
_BREAKS = frozenset({"s", "p", "text", "doc", "sentence"})
_SENTENCE_NAME = re.compile("sent(?!iment)")
_DOCUMENT_NAMES = ("file", "filename", "doc", "docid", "document")
_NUMBER = re.compile(r"\d{1,9}(?:[-.]\d+)?")
_CHUNK_LABEL = re.compile(r"O|[BIESLU](?:-.+)?")

Item = TypeVar("Item")


def share(items: Iterable[Item], test: Callable[[Item], object]) -> float:
    """The fraction of items that pass a test, or 0 if there are none."""
    results = [bool(test(item)) for item in items]
    return sum(results) / max(len(results), 1)


def is_content(line: str) -> bool:
    """Whether a line is surely neither blank, markup nor a comment."""
    text = line.strip()
    skipped = text.startswith(("#", "%%", "-DOCSTART-", "sep=")) or MARKUP.fullmatch(text)
    return bool(text.strip(",;")) and not skipped


def heading(text: str) -> str:
    """A heading's letters, in lower case."""
    return "".join(filter(str.isalpha, text.lower()))


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names a column of words, and one of tags, lemmas or ids."""
    names = set(map(heading, cells))
    return bool(names & {*WORD_NAMES} and names & HEADINGS - {*WORD_NAMES})


def best_separator(lines: list[str], least_agreement: float = 0.5) -> str | None:
    """The one that Excel's `sep=` line names, or that gives most rows the same number of cells."""
    if named := SEPARATOR_LINE.fullmatch("".join(lines[:1])):
        return named[1]

    def fit(separator: str) -> tuple[bool, float]:
        """Whether the first row is then a spreadsheet's header, and how many rows agree."""
        records = read_records(lines, separator, "any")
        rows = [record.values() for record in records if is_content(record.text)]
        first = [cell.lower() for cell in rows[0]] if rows else []
        is_headed = len(first) > 1 and not set(first).isdisjoint(WORD_NAMES)
        agreement = max(_commonest_width(rows, measure)[1] for measure in (len, filled))
        return is_headed and separator in SHEET_SEPARATORS, agreement

    best = max(SEPARATORS, key=fit)
    return best if fit(best) >= (False, least_agreement) else None


class Sample:
    """The first rows of a file, below any title and header."""

    def __init__(self, lines: list[str], separator: str, word: int | None = None) -> None:
        """Find the roles of the columns. `word` is the column of words, if the user gave it."""
        self.separator = separator
        self._read(lines, word, "any" if word is None else word)
        if word is None and any('"' in line for line in lines):
            # Now that the words are found, a quotation mark elsewhere can open a quoted cell.
            self._read(lines, None, self.word)

    def _read(self, lines: list[str], word: int | None, marks_in: WordColumn) -> None:
        records = read_records(lines, self.separator, marks_in)
        self._records = [record.text for record in records]
        self._cells = [record.values() for record in records]
        self._rows = [i for i, record in enumerate(self._records) if is_content(record)]
        self.least = _commonest_width([self._cells[i] for i in self._rows], filled)[0]
        self.most = max(self.least, _commonest_width([self._cells[i] for i in self._rows], len)[0])
        self.header: tuple[str, ...] = ()
        self._start = int(lines[0].startswith("sep=")) if lines else 0
        self._skip_preamble()
        self.widest = max([len(self.header), 1, *(len(self._cells[i]) for i in self._rows)])

        columns = range(self.most)
        self.index = next((c for c in columns[:3] if self._counts_up(c)), None)
        first = next((c for c in columns if self._may_hold_words(c)), 0)
        self.word = next(c for c in (word, self.named(WORD_NAMES), first) if c is not None)
        self._named = [c for c in columns if _SENTENCE_NAME.match(heading(self.heading(c)))]
        self.ids = tuple(c for c in columns if c != self.word and self._names_sentences(c))
        self.others = [c for c in range(self.widest) if c not in (self.word, self.index, *self.ids)]

    def column(self, column: int) -> list[str]:
        """The cells of a column."""
        return [
            cells[column] if column < len(cells) else ""
            for cells in map(self._cells.__getitem__, self._rows)
        ]

    def values(self, column: int) -> list[str]:
        """The same, without blanks."""
        return [value for value in self.column(column) if value not in BLANK]

    def heading(self, column: int) -> str:
        """A column's heading, if it has one."""
        return "".join(self.header[column : column + 1])

    def named(self, names: Iterable[str]) -> int | None:
        """The column whose heading is the first of these names that the header has."""
        headings = list(map(heading, self.header))
        return next((headings.index(name) for name in names if name in headings), None)

    def is_prose(self, column: int) -> bool:
        """Whether a column holds running text, and not single words or short names."""
        spaces = [value.count(" ") for value in self.values(column)]
        return share(spaces, lambda n: n > 1) > 0.3 or share(spaces, bool) > 0.7

    def tag_columns(self) -> list[int]:
        """The columns that could be the tags. Copies of an earlier one do not count."""
        found: list[int] = []
        for column in self.others:
            if column > self.word and self._is_numeric(column) and found:
                break  # a head, and the dependency labels that follow it
            is_copy = any(self.column(column) == self.column(earlier) for earlier in found)
            if column < self.most and not is_copy and self._may_hold_tags(column):
                found.append(column)
        return [c for c in found if share(self.values(c), _CHUNK_LABEL.fullmatch) < 1] or found

    def holds_lemmas(self, column: int) -> bool:
        """Whether a column's cells mostly start as their words do."""
        pairs = list(zip(self.column(self.word), self.column(column), strict=True))
        return (
            share(
                (p for p in pairs if p[0].isalpha()), lambda p: p[0][:2].lower() == p[1][:2].lower()
            )
            > 0.5
        )

    def skip_foreign_header(self, tag_column: int) -> None:
        """Take the first row for a header if its "tag" is new, and cased like no other."""
        first, *rest = self.column(tag_column) or [""]
        styles = {(tag.isupper(), tag.islower()) for tag in rest if tag.upper() != tag.lower()}
        is_new = first.upper() not in map(str.upper, rest) and first.upper() != first.lower()
        is_odd = len(styles) == 1 and (first.isupper(), first.islower()) not in styles
        if not self.header and len(rest) >= HEADER_LINES and is_new and is_odd:
            self._start_after(self._rows[0], header=True)

    def layout(self, tag_column: int) -> Layout:
        """The layout, once the tag column is chosen."""
        breaks = self._breaks()
        broken = (
            not all(map(any, self._cells[self._rows[0] if self._rows else 0 :]))
            or any(name in breaks - {"p", "text", "doc"} for name, _ in self._elements())
            or any(
                len(set(self.values(column))) > 1 or column in self._named for column in self.ids
            )
            or (self.index is not None and self.column(self.index).count("1") > 1)
        )
        name = heading(self.heading(tag_column))
        return Layout(
            COLUMNS,
            self.separator,
            self.word,
            (tag_column,),
            (name,) if name in ("upos", "xpos") else (),
            least=self.least,
            most=self.most,
            header=self.header,
            preamble=sum(record.count("\n") + 1 for record in self._records[: self._start]),
            numbers=self.index,
            ids=self.ids,
            named_sentences=bool(self._named),
            seen_tags=frozenset(self.values(tag_column)),
            breaks=breaks,
            unbroken=not broken,
        )

    def _elements(self) -> list[tuple[str, int]]:
        """For each record, any element that it opens (1) or closes (-1)."""
        found = (MARKUP.fullmatch(record.strip()) for record in self._records)
        return [
            ((m["name"] or "").lower(), -1 if m[0][1] == "/" else int(m[0][-2] != "/"))
            if m
            else ("", 0)
            for m in found
        ]

    def _breaks(self) -> frozenset[str]:
        """The usual elements, and any other that every word lies inside."""
        elements = self._elements()
        names = Counter(name for name, _ in elements if name)
        depths = {
            n: list(accumulate(s * (e == n) for e, s in elements)) for n, _ in names.most_common(9)
        }
        around = {name for name, depth in depths.items() if all(depth[i] > 0 for i in self._rows)}
        return _BREAKS | around if names else frozenset()

    def _skip_preamble(self) -> None:
        for row in self._rows[:HEADER_LINES]:
            cells = self._cells[row]
            if is_header(cells) or (row == self._rows[0] and self._heads_the_rest(row)):
                return self._start_after(row, header=True)
        # With no header, a title is a phrase that does not fit the columns, above a blank line.
        for row in self._rows[:1]:
            blank_below = not any(next(iter(self._cells[row + 1 :]), ["end"]))
            fits = self.least <= filled(self._cells[row]) <= self.most
            if blank_below and not fits and " " in self._records[row].strip():
                self._start_after(row, header=False)

    def _heads_the_rest(self, row: int) -> bool:
        """`word,checked` is a header, but `word NOUN` and `word noun` may be a word and its tag."""
        cells = list(filter(None, self._cells[row]))
        others = [cell for cell in cells if cell.lower() not in WORD_NAMES]
        below = {cell for later in self._rows[1:] for cell in self._cells[later]}
        has_tag = any(map(str.isupper, others)) and not all(map(str.isupper, cells))
        is_named = len(others) < len(cells) and (bool(others) or self.separator in ",;")
        return (
            is_named
            and len(self.separator) == 1
            and not has_tag
            and {*below, "_"}.isdisjoint(others)
        )

    def _start_after(self, row: int, header: bool) -> None:
        self._start, self._rows = row + 1, [later for later in self._rows if later > row]
        if header:
            self.header = tuple(self._cells[row])
            self.most = max(self.most, filled(self._cells[row]))
            if len(self.separator) == 1:  # a full row is no comment, even if it starts with `#`
                below = range(row + 1, len(self._cells))
                full = (i for i in below if filled(self._cells[i]) == len(self.header) > 1)
                words = (i for i in full if self._records[i].startswith(("#", "%%")))
                self._rows = sorted({*self._rows, *words})

    def _is_numeric(self, column: int) -> bool:
        return share(self.values(column), _NUMBER.fullmatch) > 0.9

    def _counts_up(self, column: int) -> bool:
        if (
            column == self.most - 1
            or not self._is_numeric(column)
            or heading(self.heading(column)).startswith(("sent", "line"))
        ):
            return False
        numbers = [int(v) for v in self.values(column) if v.isdecimal() and len(v) < 9]
        steps = list(pairwise(numbers))
        orderly = all(b == a + 1 or b <= 1 for a, b in steps[1:]) or len(steps) > 50
        return orderly and (
            share(steps, lambda step: step[1] == step[0] + 1) >= 0.5 or numbers == [1]
        )

    def _repeats(self, column: int) -> bool:
        return share(pairwise(self.column(column)), lambda pair: pair[1] in ("", pair[0])) >= 0.5

    def _names_sentences(self, column: int) -> bool:
        if self._named and heading(self.heading(column)) in _DOCUMENT_NAMES:
            return True  # each document may number its own sentences from 1
        if column in self._named or (self._named and self._is_numeric(column)):
            return column in self._named
        return column < self.word and self._repeats(column) and not self._in_capitals(column)

    def _in_capitals(self, column: int) -> bool:
        """Whether a column has the capitals of a tag set, however few rows there are."""
        cells = self.values(column)
        return share(cells, str.isupper) > 0.6 and share(cells, lambda v: v[-1].isdigit()) < 1

    def _may_hold_words(self, column: int) -> bool:
        if column == self.index or (
            self.most > 2 and (self._repeats(column) or self._is_numeric(column))
        ):
            return False
        later = range(column + 1, self.most)
        return not self._in_capitals(column) or any(map(self._in_capitals, later)) or not later

    def _may_hold_tags(self, column: int) -> bool:
        cells, distinct = self.values(column), len(set(self.values(column)))
        is_wordy = share(cells, lambda value: " " in value or "=" in value) > 0.5  # prose, features
        if not cells or is_wordy or self._is_numeric(column) or self.holds_lemmas(column):
            return False
        if distinct > 50:  # so many tags would still be far fewer than the words
            return distinct < 0.7 * len(set(self.column(self.word)))
        small_table = self.most == 2 and self.separator == "\t" and len(cells) < 20
        return distinct <= len(cells) / 2 or self._in_capitals(column) or small_table


def _commonest_width(
    rows: Sequence[list[str]], measure: Callable[[list[str]], int]
) -> tuple[int, float]:
    """The commonest number of cells above one, and the fraction of rows that have it."""
    widths = Counter(min(width, OPEN_WIDTH) for width in map(measure, rows) if width > 1)
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
    return width, count / max(len(rows), 1)
