"""Chooses a writer for each block, and joins what the writers make into one output."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

from hmm_cli.formats import columns, conllu, inline, jsonl, spreadsheet, text_column
from hmm_cli.formats.inputs import Reading
from hmm_cli.formats.layout import COLUMNS, CONFIDENCE, CONLLU, LEMMA, TAG, TEXT_COLUMN
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.placing import Placer
from hmm_cli.formats.spreadsheet import Frequencies
from hmm_cli.formats.strings import decimals
from hmm_cli.model.annotations import Annotations, Wanted

EXTENSIONS = {
    "conll": ".conll",
    "conllu": ".conllu",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "counts": ".csv",
}
OWN = "own"  # as an output format: the input's, with the tags put in

Part: TypeAlias = bytes | Frequencies  # what is made of one block


def output_format(asked: str | None, reading: Reading) -> str:
    """A table comes back as it came unless some other format was asked for."""
    if reading.layout and asked in (None, reading.layout.output_name()):
        return OWN
    return asked or "inline"


def wanted_by(output: str, asked: Wanted, has_lemmas: bool) -> Wanted:
    """The columns that a format needs, given those that the user asked for."""
    lemmas = asked.lemmas or (has_lemmas and output in ("csv", "counts", "conllu"))
    return Wanted(output == "jsonl", lemmas, asked.confidence, output == "jsonl")


def write(output: str, passage: Passage, annotations: Annotations, merged: bool) -> list[Part]:
    """A part for each block."""
    if output == "counts":
        return list(spreadsheet.count(passage, annotations, whole=merged))
    if output == "jsonl":
        return encoded(jsonl.write(passage, annotations, merged))
    writers = {"inline": inline, "conll": columns, "conllu": conllu, "csv": spreadsheet}
    return encoded(writers[output].write(passage, annotations))


def rewrite(passage: Passage, annotations: Annotations, placer: Placer, keep: bool) -> list[Part]:
    """Each block of a table, with its tags."""
    form = passage.rows[0].layout.format
    if form == TEXT_COLUMN:
        return encoded(text_column.rewrite(passage, annotations))
    named = {TAG: annotations.tags, LEMMA: annotations.lemmas, **annotations.tagsets}
    if annotations.confidence is not None:
        named[CONFIDENCE] = decimals(annotations.confidence)
    values = {name: labels.tolist() for name, labels in named.items() if labels}
    texts = []
    for rows, (start, end) in zip(passage.rows, pairwise(passage.word_bounds()), strict=True):
        new = {name: column[start:end] for name, column in values.items()}
        if form == CONLLU:
            texts.append(conllu.rewrite(rows, new, placer.replaceable_in_conllu, keep))
        else:
            texts.append(columns.rewrite(rows, new, placer.replaceable, keep))
    return encoded(texts)


def encoded(texts: list[str]) -> list[Part]:
    """All output is UTF-8."""
    return [text.encode("utf-8", "backslashreplace") for text in texts]


class Joiner:
    """Joins the parts of one file or several, adding what no single block can know."""

    def __init__(
        self, send: Callable[[bytes], object], asked: str | None, wanted: Wanted, merged: bool
    ) -> None:
        self._send, self._asked, self._wanted, self._merged = send, asked, wanted, merged
        self._frequencies: Frequencies = Counter()
        self._file, self._sentences, self._gap = 0, 0, b""
        self._opening = spreadsheet.header(wanted).encode() if asked == "csv" else b""

    def add(self, file: int, source: str, reading: Reading, part: Part) -> None:
        """Take the next part."""
        if not isinstance(part, bytes):
            self._frequencies.update(part)
            return
        if not part:
            return
        output = output_format(self._asked, reading)
        written = reading.form if output == OWN else output
        if file != self._file:
            self._file, self._sentences, self._opening = file, 0, self._opening + self._gap
            if self._merged and written == CONLLU:
                part = conllu.new_document(part.decode(), source).encode(errors="backslashreplace")
        if output == "csv":
            part, self._sentences = spreadsheet.numbered(part, self._sentences)
        # Without a blank line, a table's last sentence would run into the next file's first.
        is_open = output == OWN and reading.form in (CONLLU, COLUMNS)
        self._gap = b"\n" * (
            is_open and not part.endswith((b"\n\n", b"\n\r\n")) and bool(part.strip())
        )
        self._send(self._opening + part)
        self._opening = b""

    def finish(self) -> None:
        """Send whatever had to wait for the end."""
        if self._asked == "counts":
            self._opening = spreadsheet.frequency_list(self._frequencies, self._wanted).encode(
                errors="backslashreplace"
            )
        if self._opening:
            self._send(self._opening)
