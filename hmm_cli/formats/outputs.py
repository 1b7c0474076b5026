"""Chooses a writer for each block, and joins what the writers make into one output."""

import os
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

from hmm_cli.formats import columns, conllu, inline, jsonl, spreadsheet, text_column
from hmm_cli.formats.detect.placing import Placer
from hmm_cli.formats.inputs import Reading
from hmm_cli.formats.layout import COLUMNS, CONFIDENCE, CONLLU, LEMMA, TAG, TEXT_COLUMN
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.spreadsheet import Frequencies
from hmm_cli.formats.strings import decimals
from hmm_cli.text.annotations import Annotations, Wanted

EXTENSIONS = {
    "conll": ".conll",
    "conllu": ".conllu",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "counts": ".csv",
}
OWN = "own"  # as an output format: the input's, with the tags put in

Part: TypeAlias = bytes | Frequencies  # what is made of one block


def named_format(path: str | None) -> str | None:
    """The format that a file's extension stands for, if any: `out.jsonl.gz` is "jsonl"."""
    extension = os.path.splitext((path or "").lower().removesuffix(".gz"))[1]
    return next((name for name, own in EXTENSIONS.items() if own == extension), None)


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


class Numberer:
    """Numbers sentences across blocks and files, which the writers of single blocks cannot do."""

    def __init__(self, merged: bool) -> None:
        self.merger = conllu.Merger() if merged else None
        self._file = 0
        self._sentences = 0  # so far in that file

    def numbered(self, file: int, output: str, reading: Reading, part: bytes) -> bytes:
        """The next part of the output, with its sentences' final numbers or ids."""
        if file != self._file:
            self._file, self._sentences = file, 0
        if output == "csv":
            part, self._sentences = spreadsheet.numbered(part, self._sentences)
        elif self.merger and is_conllu(output, reading):
            part = self.merger.with_unique_ids(part.decode(), file, output != OWN).encode()
        return part


def is_conllu(output: str, reading: Reading) -> bool:
    """Whether a file is written as CoNLL-U, be that new or its own."""
    return (reading.form if output == OWN else output) == CONLLU


class Joiner:
    """Joins the parts of one file or several, adding what no single block can know."""

    def __init__(
        self, send: Callable[[bytes], object], expected: str | None, wanted: Wanted, merged: bool
    ) -> None:
        """`expected` is the format that the output has if it gets no parts at all."""
        self._send, self._expected, self._wanted = send, expected, wanted
        self._numberer = Numberer(merged)
        self._frequencies: Frequencies = Counter()
        self._file = 0
        self._gap = b""  # what must come between the last part and another file's first
        self._has_csv_header = False

    def add(self, file: int, source: str, reading: Reading, output: str, part: Part) -> None:
        """Take the next part, which is from the file of this number and name."""
        if not isinstance(part, bytes):
            self._frequencies.update(part)
            return
        if not part:
            return
        part = self._numberer.numbered(file, output, reading, part)
        if output == "csv" and not self._has_csv_header:
            self._has_csv_header = True
            part = spreadsheet.header(self._wanted).encode() + part
        if file != self._file:
            if self._numberer.merger and is_conllu(output, reading):
                opening = self._numberer.merger.opening(part.decode(), source)
                part = opening.encode(errors="backslashreplace")
            self._file = file
            part = self._gap + part
        # Without a blank line, a table's last sentence would run into the next file's first.
        is_table = output == OWN and reading.form in (CONLLU, COLUMNS)
        is_open = part.strip() and not part.endswith((b"\n\n", b"\n\r\n"))
        self._gap = b"\n" if is_table and is_open else b""
        self._send(part)

    def finish(self) -> None:
        """Send whatever had to wait for the end."""
        if self._expected == "counts":
            text = spreadsheet.frequency_list(self._frequencies, self._wanted)
            self._send(text.encode(errors="backslashreplace"))
        elif self._expected == "csv" and not self._file:
            self._send(spreadsheet.header(self._wanted).encode())
