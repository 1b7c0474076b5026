"""Chooses the format of each input's output, has it written, and joins the pieces.

Each block becomes one *part* of the output. Blocks are written apart, perhaps by different workers,
so a `Joiner` then takes the parts in order and has each format's `Finisher` complete them.
"""

import os
from collections.abc import Callable

from hmm_cli.formats import registry, tables
from hmm_cli.formats.detect.placing import Placer
from hmm_cli.formats.interface import (
    Finisher,
    Frequencies,
    Provenance,
    Reading,
    WriteOptions,
    Writer,
    encoded,
)
from hmm_cli.formats.layout import INLINE
from hmm_cli.formats.passage import Passage
from hmm_cli.text.annotations import Annotations, Wanted

DEFAULT = INLINE  # the format for running text, unless another is asked for
REWRITTEN = "rewritten"  # in place of a format's name: the input's table, with the tags put in

type Part = bytes | Frequencies  # what is made of one block


def writer(name: str) -> Writer:
    """The writer of one of `registry.output_names()`."""
    format = registry.formats()[name]
    assert format.writer, f"{name} cannot be written"
    return format.writer


def named_format(path: str | None) -> str | None:
    """The format that a file's extension stands for, if any: `out.jsonl.gz` is "jsonl".

    Where two formats share an extension, it stands for the one that is listed first.
    """
    if not path:
        return None
    _, extension = os.path.splitext(path.lower().removesuffix(".gz"))
    for name in registry.output_names():
        if writer(name).extension == extension:
            return name
    return None


def output_format(asked: str | None, reading: Reading) -> str:
    """The format to write a file in. A table is `REWRITTEN` unless another format was asked for."""
    if reading.layout and asked in (None, reading.layout.output_name()):
        return REWRITTEN
    return asked or DEFAULT


def check(output: str, asked: Wanted) -> None:
    """Refuse any column that the user asked for and that an output format has no room for."""
    check_columns = writer(output).check
    if check_columns:
        check_columns(asked)


def wanted_by(output: str | None, asked: Wanted, has_lemmas: bool) -> Wanted:
    """The columns that an output format gets: those asked for, and those that it always has.

    `has_lemmas` says whether the model can give lemmas.
    """
    unasked = Wanted()
    if output and output != REWRITTEN:
        unasked = writer(output).unasked
    return unasked._replace(
        lemmas=asked.lemmas or (unasked.lemmas and has_lemmas),
        confidence=asked.confidence or unasked.confidence,
    )


def write(
    output: str, passage: Passage, annotations: Annotations, options: WriteOptions, placer: Placer
) -> list[Part]:
    """Write a tagged passage in an output format. Returns a part for each of its blocks."""
    if output == REWRITTEN:
        rewrite = tables.rewriter(passage.rows[0].layout.format).rewrite
        return [encoded(text) for text in rewrite(passage, annotations, options, placer)]
    written = writer(output).write(passage, annotations, options)
    return [encoded(part) if isinstance(part, str) else part for part in written]


class Finishers:
    """The finishers of one output, which may hold several formats if its inputs are tables."""

    def __init__(self, options: WriteOptions) -> None:
        self._options = options
        self._by_format: dict[str, Finisher] = {}

    def of(self, name: str) -> Finisher:
        """The finisher for the format of this name, which is made when it is first needed."""
        if name not in self._by_format:
            self._by_format[name] = registry.formats()[name].finisher(self._options)
        return self._by_format[name]


class Joiner:
    """Joins the parts of one input or several into one output."""

    def __init__(
        self, send: Callable[[bytes], object], expected: str | None, options: WriteOptions
    ) -> None:
        """`send` writes bytes. `expected` is the format, if any, that the user chose for them."""
        self._send = send
        self._expected = expected
        self._finishers = Finishers(options)
        self._latest: Provenance | None = None  # of the last part that was sent
        self._gap = b""  # what must come between that part and another input's first

    def add(self, part: Part, provenance: Provenance) -> None:
        """Finish the next part and send it, or keep it for the end if it is frequencies."""
        if not part:
            return
        finisher = self._finishers.of(provenance.format)
        if not isinstance(part, bytes):
            finisher.gather(part)
            return
        part = finisher.numbered(part, provenance)
        if not self._latest or self._latest.file != provenance.file:
            part = self._closing() + self._gap + finisher.opened(part, provenance)
        self._latest = provenance
        self._gap = b"\n" if _lacks_blank_line(part, provenance) else b""
        self._send(part)

    def finish(self) -> None:
        """Send whatever had to wait for the end."""
        ending = self._closing()
        if self._expected:
            ending += self._finishers.of(self._expected).ending(is_empty=not self._latest)
        if ending:
            self._send(ending)

    def _closing(self) -> bytes:
        """What must follow the input that was written last, if there has been one."""
        if not self._latest:
            return b""
        return self._finishers.of(self._latest.format).closing()


def _lacks_blank_line(part: bytes, provenance: Provenance) -> bool:
    """Whether a part is a table whose last sentence would run into the next input's first."""
    if not (provenance.is_rewritten and tables.rewriter(provenance.format).has_word_rows):
        return False
    return bool(part.strip()) and not part.endswith((b"\n\n", b"\n\r\n"))
