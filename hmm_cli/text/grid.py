"""Works out a column file's separator, header and the roles of its columns, from a sample."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

from hmm_cli.model.base import UNIVERSAL_TAGS
from hmm_cli.text.layout import (
    COLUMNS,
    MARKUP,
    OPEN_WIDTH,
    SEPARATORS,
    UNTAGGED,
    Layout,
    filled,
    split_fields,
)

PREAMBLE_LINES = 10  # a header is looked for this far down
WORD_NAMES = ("word", "words", "token", "tokens", "form", "wordform", "text")
TAG_NAMES = ("upos", "pos", "postag", "postags", "partofspeech", "cpostag", "xpos")
VAGUE_TAG_NAMES = ("tag", "tags", "label")  # beside a POS column, these hold something else

_NUMBER = re.compile(r"\d{1,9}(?:[-.]\d+)?")
_CHUNK_LABEL = re.compile(r"O|[BIESLU](?:-.+)?")
_SENTENCE_MARKUP = re.compile(r"<(?:s|sentence)[\s>]", re.IGNORECASE)

Item = TypeVar("Item")


def share(items: Iterable[Item], test: Callable[[Item], object]) -> float:
    """The fraction of items that pass a test, or 0 if there are none."""
    results = [bool(test(item)) for item in items]
    return sum(results) / max(len(results), 1)


def is_content(line: str) -> bool:
    """Whether a line is surely neither blank, markup nor a comment."""
    text = line.strip()
    skipped = text.startswith(("#", "%%", "-DOCSTART-")) or MARKUP.fullmatch(text)
    return bool(text.strip(",;")) and not skipped


def best_separator(lines: Sequence[str]) -> str | None:
    """The separator that gives the most lines the same number of fields, if most agree."""
    content = list(filter(is_content, lines))

    def agreement(separator: str) -> float:
        rows = [split_fields(line, separator) for line in content]
        return max(_commonest_width(rows, measure)[1] for measure in (len, filled))

    best = max(SEPARATORS, key=agreement)
    return best if agreement(best) >= 0.5 else None


class Grid:
    """A sample of a file, cut into columns."""

    def __init__(self, lines: Sequence[str], separator: str, word: int | None = None) -> None:
        self.separator, self._lines = separator, lines
        self._fields = [split_fields(line, separator) for line in lines]
        self._numbers = [number for number, line in enumerate(lines) if is_content(line)]
        rows = [self._fields[number] for number in self._numbers]
        self.least = _commonest_width(rows, filled)[0]
        self.most = max(self.least, _commonest_width(rows, len)[0])
        self.header: tuple[str, ...] = ()
        self.preamble = 0
        self._skip_preamble()

        columns = range(self.most)
        self.index = next((c for c in columns[:3] if self._counts_up(c)), None)
        named = self.named(WORD_NAMES)
        first = next((c for c in columns if self._may_hold_words(c)), 0)
        self.word = word if word is not None else named if named is not None else first
        self.ids = tuple(
            c for c in columns if c != self.word and c != self.index and self._names_sentences(c)
        )

    def column(self, column: int) -> list[str]:
        """The sample's values in a column."""
        rows = (self._fields[number] for number in self._numbers)
        return [row[column] if column < len(row) else "" for row in rows]

    def values(self, column: int) -> list[str]:
        """The same, without blanks."""
        return [value for value in self.column(column) if value not in UNTAGGED]

    def named(self, names: Iterable[str]) -> int | None:
        """The column whose heading is the first of these names that the header has."""
        headings = list(map(_heading, self.header))
        return next((headings.index(name) for name in names if name in headings), None)

    def tag_columns(self) -> list[int]:
        """The columns that could be the tags. Copies of an earlier one do not count."""
        found: list[int] = []
        for column in range(self.most):
            if column > self.word and self._is_numeric(column) and found:
                break  # a head, and the dependency labels that follow it
            other = column not in (self.word, self.index, *self.ids)
            is_copy = any(self.column(column) == self.column(earlier) for earlier in found)
            if other and not is_copy and self._may_hold_tags(column):
                found.append(column)
        return [c for c in found if share(self.values(c), _CHUNK_LABEL.fullmatch) < 1] or found

    def skip_foreign_header(self, tag_column: int) -> None:
        """Take the first row for a header if its "tag" is new, and cased like no other."""
        first, *rest = self.column(tag_column) or [""]
        styles = {(tag.isupper(), tag.islower()) for tag in rest if tag.upper() != tag.lower()}
        is_new = first.upper() not in {*map(str.upper, rest), *UNIVERSAL_TAGS}
        has_case = first.upper() != first.lower()
        is_odd = has_case and len(styles) == 1 and (first.isupper(), first.islower()) not in styles
        if not self.header and len(rest) >= PREAMBLE_LINES and is_new and is_odd:
            self._start_after(self._numbers[0], header=True)

    def layout(self, tag_column: int) -> Layout:
        """The layout, once the tag column is chosen."""
        body = slice(self._numbers[0] if self._numbers else 0, None)
        broken = (
            not all(map(any, self._fields[body]))
            or any(map(_SENTENCE_MARKUP.match, self._lines))
            or any(len(set(self.values(column))) > 1 for column in self.ids)
            or (self.index is not None and self.column(self.index).count("1") > 1)
        )
        return Layout(
            COLUMNS,
            self.separator,
            self.word,
            (tag_column,),
            self.least,
            self.most,
            self.header,
            self.preamble,
            self.index,
            self.ids,
            any(map(self._is_headed_sentence, self.ids)),
            frozenset(self.values(tag_column)),
            unbroken=not broken,
        )

    def _skip_preamble(self) -> None:
        for number in self._numbers[:PREAMBLE_LINES]:
            names = set(map(_heading, self._fields[number]))
            if names & {*WORD_NAMES} and names & {*TAG_NAMES, *VAGUE_TAG_NAMES, "lemma", "id"}:
                self._start_after(number, header=True)
                return
        # With no header, a title is a phrase that does not fit the columns, above a blank line.
        for number in self._numbers[:1]:
            blank_below = not any(next(iter(self._fields[number + 1 :]), ["end"]))
            fits = self.least <= filled(self._fields[number]) <= self.most
            if blank_below and not fits and " " in self._lines[number].strip():
                self._start_after(number, header=False)

    def _start_after(self, number: int, header: bool) -> None:
        self.preamble = number + 1
        self._numbers = [later for later in self._numbers if later > number]
        if header:
            self.header = tuple(self._fields[number])
            self.most = max(self.most, filled(self._fields[number]))

    def _is_numeric(self, column: int) -> bool:
        return share(self.values(column), _NUMBER.fullmatch) > 0.9

    def _counts_up(self, column: int) -> bool:
        if column == self.most - 1 or not self._is_numeric(column):
            return False
        numbers = [
            int(value) for value in self.values(column) if value.isdecimal() and len(value) < 9
        ]
        steps = list(pairwise(numbers))
        orderly = all(b == a + 1 or b <= 1 for a, b in steps[1:]) or len(steps) > 50
        rising = share(steps, lambda step: step[1] == step[0] + 1) >= 0.5
        return orderly and (rising or numbers == [1])

    def _repeats(self, column: int) -> bool:
        return share(pairwise(self.column(column)), lambda pair: pair[1] in ("", pair[0])) >= 0.5

    def _is_headed_sentence(self, column: int) -> bool:
        return column < len(self.header) and _heading(self.header[column]).startswith("sent")

    def _names_sentences(self, column: int) -> bool:
        if self._is_headed_sentence(column):
            return True
        return column < self.word and self._repeats(column) and not self._looks_tagged(column)

    def _looks_tagged(self, column: int) -> bool:
        """Whether a column has the capitals of a tag set, however few rows there are."""
        return (
            share(self.values(column), lambda v: v.isupper() or v.upper() in UNIVERSAL_TAGS) > 0.6
            and share(self.values(column), lambda v: v[-1].isdigit()) < 1
        )

    def _may_hold_words(self, column: int) -> bool:
        if column == self.index or (self.most > 2 and self._repeats(column)):
            return False
        if self.most > 2 and self._is_numeric(column):
            return False
        later = range(column + 1, self.most)
        return not self._looks_tagged(column) or any(map(self._looks_tagged, later)) or not later

    def _may_hold_tags(self, column: int) -> bool:
        values, words = self.values(column), self.column(self.word)
        pairs = [pair for pair in zip(words, self.column(column), strict=True) if pair[0].isalpha()]
        if (
            not values
            or self._is_numeric(column)
            or share(values, lambda value: " " in value or "=" in value) > 0.5  # prose, features
            or share(pairs, lambda pair: pair[0][:3].lower() == pair[1][:3].lower()) > 0.5  # lemmas
        ):
            return False
        distinct = len(set(values))
        if distinct > 50:  # so many tags would still be far fewer than the words
            return distinct < 0.7 * len(set(words))
        small_table = self.most == 2 and self.separator == "\t" and len(values) < 20
        return distinct <= len(values) / 2 or self._looks_tagged(column) or small_table


def _heading(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _commonest_width(
    rows: Sequence[list[str]], measure: Callable[[list[str]], int]
) -> tuple[int, float]:
    """The commonest number of fields above one, and the fraction of rows that have it."""
    widths = Counter(min(width, OPEN_WIDTH) for width in map(measure, rows) if width > 1)
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
    return width, count / max(len(rows), 1)
