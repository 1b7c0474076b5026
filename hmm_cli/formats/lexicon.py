"""The user's own knowledge: a lexicon of allowed tags, and tags already in the input."""

import re
from collections.abc import Iterable, Mapping, Sequence

from hmm_cli.errors import HmmError, quote
from hmm_cli.formats.blocks import read_blocks
from hmm_cli.formats.cells import SPACES, values
from hmm_cli.formats.detect.sample import (
    HEADER_LINES,
    LEMMA_NAMES,
    TAG_NAMES,
    WORD_NAMES,
    heading,
    is_content,
    is_header,
)
from hmm_cli.formats.rows import Rows
from hmm_cli.model.cache import Lexicon
from hmm_cli.model.states import Restriction, Tagset, restriction
from hmm_cli.text.forms import normalise
from hmm_cli.text.tags import is_printable

_SEPARATOR = re.compile(r"[^\s,;]\s*([,;])(?!\d)")


class _Builder:
    """A word listed twice may have the tags of both entries."""

    def __init__(self, tagset: Tagset) -> None:
        self._tagset = tagset
        self._allowed: dict[str, Restriction] = {}
        self._lemmas: dict[tuple[str, int], str] = {}
        self.lexicon = Lexicon(self._allowed, self._lemmas)

    def add(self, word: str, tag: str, lemma: str = "") -> None:
        word, states = normalise(word), self._tagset.require(tag)
        self._allowed[word] = tuple(sorted({*self._allowed.get(word, ()), states}))
        self._lemmas |= {(word, state): lemma for state in states if lemma}

    def add_line(self, word: str, items: Sequence[str], lemma: str = "") -> None:
        """A lemma serves the tags between it and the lemma before."""
        waiting = [items[0]]
        for item in items[1:]:
            like_word = item[:2].lower() == word[:2].lower() and item not in self._tagset.names
            if (
                waiting
                and not lemma
                and (like_word or not (item.isupper() or self._tagset.states_of(item)))
            ):
                for tag in waiting:
                    self.add(word, tag, item)
                waiting = []
            else:
                waiting.append(item)
        for tag in waiting:
            self.add(word, tag, lemma)


def lexicon_of(
    entries: Mapping[str, str | Iterable[str] | Mapping[str, str]], tagset: Tagset
) -> Lexicon:
    """From each word's tag, its tags, or each of its tags with a lemma."""
    builder = _Builder(tagset)
    for word, tags in entries.items():
        for tag in [tags] if isinstance(tags, str) else tags:
            lemma = tags[tag] if isinstance(tags, Mapping) else ""
            if not all(
                isinstance(text, str) and is_printable(text) for text in (word, tag, lemma or tag)
            ):
                raise TypeError(
                    "a lexicon maps each word to a tag, a list of tags, or {tag: lemma}"
                )
            builder.add(word, tag, lemma)
    return builder.lexicon


def read_lexicon(path: str, tagset: Tagset) -> Lexicon:
    """Read lines of a word and its allowed tags, each perhaps followed by a lemma."""
    builder, header = _Builder(tagset), list[str]()
    for block in read_blocks(path):
        rows = list(map(_cells, lines := block.lines()))
        start = 0
        if block.line == 1 and (found := next(filter(is_header, rows[:HEADER_LINES]), None)):
            header, start = list(map(heading, found)), rows.index(found) + 1
        for number in range(start, len(rows)):
            word, lemma, items = _entry(rows[number], header)
            if not is_content(lines[number]) and not any(map(tagset.states_of, items[:1])):
                continue
            try:
                if not word or not items:
                    raise HmmError(
                        f"expected a word, a tab and a tag: {quote(lines[number].rstrip())}"
                    )
                builder.add_line(word, items, lemma)
            except HmmError as error:
                raise block.error(number, str(error)) from None
    return builder.lexicon


def _entry(cells: list[str], header: Sequence[str]) -> tuple[str, str, list[str]]:
    """The word, the lemma if a header names its column, and the rest."""
    by_column = dict(enumerate(cells))
    word = by_column.pop(next((c for c, name in enumerate(header) if name in WORD_NAMES), 0), "")
    lemma = by_column.pop(next((c for c, name in enumerate(header) if name in LEMMA_NAMES), -1), "")
    rest = (cell for c, cell in by_column.items() if "".join(header[c : c + 1]) in ("", *TAG_NAMES))
    return word, lemma, " ".join(rest).split()


def _cells(line: str) -> list[str]:
    """Tabs are the rule, but typists and spreadsheets have other habits."""
    mark = _SEPARATOR.search(line)
    return values(line, "\t" if "\t" in line.strip() else mark[1] if mark else SPACES)


def kept_tags(rows: Rows, tagsets: Sequence[Tagset], start: int) -> dict[int, Restriction]:
    """Pin each word to the tags that its row already has. Its place is counted from `start`."""
    pins = {}
    found: dict[tuple[str, ...], Restriction] = {}
    columns = [column for column in rows.layout.tags if column < rows.layout.most]
    for row, tags in enumerate(zip(*map(rows.column, columns), strict=True)):
        if tags not in found:
            try:
                found[tags] = restriction(tags, tagsets)
            except HmmError as error:
                raise rows.block.error(rows.lines[rows.places[row]], str(error)) from None
        if found[tags]:
            pins[start + row] = found[tags]
    return pins
