"""CSV for Excel and LibreOffice: the output with a row for each word, and what any sheet needs.

A spreadsheet runs a cell that starts with `=` or the like as a formula. Every such cell is written
with an apostrophe before it, and read without.
"""

import csv
import io
import re
from collections.abc import Iterable, Sequence

import numpy as np

from hmm_cli.formats.blocks import BOM
from hmm_cli.formats.interface import Finisher, Format, Provenance, WriteOptions, Writer
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.strings import decimals, formatted, join_by_block, weave, words_of
from hmm_cli.text.annotations import Annotations, Wanted
from hmm_cli.text.labels import Labels
from hmm_cli.text.tags import FEATURES

COUNTS_HEADER = ("tag", "count", "per_million")  # a frequency list's, after "lemma" or "word"
ROW_END = "\r\n"  # as the `csv` module ends a row
# A block does not know how many sentences came before it, so `write` leaves these marks for the
# finisher. They cannot be mistaken for text, since input that holds a zero byte is refused.
NUMBER_GOES_HERE = "\0n"
SENTENCE_END = "\0e"

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def as_text(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would take for a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def from_text_cell(cell: str) -> str:
    """Take off the apostrophe, if any, that `as_text` put before a cell."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def sheet(header: Sequence[str], rows: Iterable[Sequence[object]] = ()) -> str:
    """Write a whole CSV file. It opens with a byte-order mark, to tell Excel that it is UTF-8."""
    safe_rows = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return BOM + _csv_text([header]) + _csv_text(safe_rows)


def _csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Write rows as CSV, with quotation marks where they are needed."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _cell(text: str) -> str:
    """Write one cell. Most are plain words, which need not go through the `csv` module."""
    if text.isalnum():
        return text
    return _csv_text([[as_text(text)]]).removesuffix(ROW_END)


def write(passage: Passage, annotations: Annotations, options: WriteOptions) -> list[str]:
    """Write a text for each block, with a row for each word and marks for `SentenceNumberer`."""
    word_bounds = passage.word_bounds()
    owners = np.arange(len(passage.blocks)).repeat(np.diff(word_bounds))
    files = Labels([block.source for block in passage.blocks], owners)
    lines, line_ids = np.unique(passage.lines(), return_inverse=True)
    line_and_sentence = Labels([f",{line},{NUMBER_GOES_HERE}" for line in lines.tolist()], line_ids)

    columns = [words_of(annotations)]
    if annotations.lemmas is not None:
        columns.append(annotations.lemmas)
    columns.append(annotations.tags)
    if annotations.confidence is not None:
        columns.append(decimals(annotations.confidence))
    if options.features:
        columns.append(annotations.tagsets[FEATURES])
    cells = [formatted(column, lambda text: "," + _cell(text)) for column in columns]

    endings = np.full(len(owners), ROW_END, object)
    endings[annotations.sentences.bounds[1:] - 1] += SENTENCE_END
    pieces = weave(formatted(files, _cell), line_and_sentence.tolist(), *cells, endings.tolist())
    return join_by_block(pieces, word_bounds)


class SentenceNumberer(Finisher):
    """Numbers each file's sentences from 1, and puts one header at the top of the output."""

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        self._file = 0  # the number of the input that is being written
        self._sentences = 0  # how many it has had so far
        self._has_header = False

    def numbered(self, part: bytes, provenance: Provenance) -> bytes:
        if provenance.file != self._file:
            self._file = provenance.file
            self._sentences = 0
        *sentences, rest = part.split(SENTENCE_END.encode())
        mark = NUMBER_GOES_HERE.encode()
        numbered = [
            sentence.replace(mark, b"%d" % number)
            for number, sentence in enumerate(sentences, self._sentences + 1)
        ]
        self._sentences += len(sentences)
        return b"".join([*numbered, rest])

    def opened(self, part: bytes, provenance: Provenance) -> bytes:
        if self._has_header:
            return part
        self._has_header = True
        return self._header() + part

    def ending(self, is_empty: bool) -> bytes:
        return self._header() if is_empty else b""

    def _header(self) -> bytes:
        """The start of the output, which names the columns that `write` fills."""
        headings = ["file", "line", "sentence", "word"]
        if self.options.wanted.lemmas:
            headings.append("lemma")
        headings.append("tag")
        if self.options.wanted.confidence:
            headings.append("confidence")
        if self.options.features:
            headings.append(FEATURES)
        return sheet(headings).encode()


FORMAT = Format(
    "csv",
    writer=Writer(write, rank=5, extension=".csv", unasked=Wanted(lemmas=True)),
    finisher=SentenceNumberer,
)
