"""Opens an input to `tag`: text, unless its structure shows that it is a table."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from hmm_cli.errors import HmmError, quote
from hmm_cli.formats import conllu, tables, text, text_column
from hmm_cli.formats.blocks import (
    STDIN,
    Block,
    peek,
    read_blocks,
    regroup,
    source_name,
    through_blank_line,
)
from hmm_cli.formats.detect import headers
from hmm_cli.formats.detect.evidence import settles_input, table_separator
from hmm_cli.formats.detect.placing import Placer
from hmm_cli.formats.detect.sample import HEADER_LINES, WORD_NAMES, Sample
from hmm_cli.formats.layout import CONLLU, TEXT_COLUMN, Layout
from hmm_cli.formats.passage import Passage, from_rows
from hmm_cli.tokenise.tokeniser import Tokeniser

VERTICAL = "vertical"


class InputOptions(NamedTuple):
    """What the user has said about the input."""

    form: str | None = None
    text_column: str | None = None
    encoding: str = "utf-8"


class Reading(NamedTuple):
    """How a file is read."""

    form: str  # "text", "paragraphs", "tokens", or the format of its layout
    layout: Layout | None = None
    width: int = 0  # at which its text was wrapped, if it was

    def note(self) -> str:
        """What to tell the user of a choice that they might not expect."""
        if self.layout:
            return f"as {self.layout.describe()}. To tag it as running text, use `form='text'`"
        if self.width:
            return (
                "as hard-wrapped text: sentences run over line ends. To end them there, use "
                "`form='text'`"
            )
        return ""


def open_input(
    path: str, number: int, options: InputOptions, placer: Placer, is_file: bool
) -> tuple[Reading, Iterator[Block]]:
    """Choose how to read a file, and cut it into blocks of whole sentences."""
    blocks = read_blocks(path, options.encoding, number)
    if options.form in (text.TEXT, text.TOKENS):
        return Reading(options.form), blocks
    if options.form == text.PARAGRAPHS:
        return Reading(options.form), regroup(blocks, through_blank_line)
    if path == STDIN and not (options.form or options.text_column) and sys.stdin.isatty():
        return Reading(text.TEXT), blocks  # nobody types a table
    lines, blocks = peek(blocks, None if is_file else partial(_settles, options=options))
    try:
        layout = _layout(lines, path, options, placer)
    except HmmError as error:
        raise HmmError(f"{source_name(path)}: {error}") from None
    if layout:
        return Reading(layout.format, layout), tables.whole_sentences(blocks, layout)
    if width := is_file and text.wrap_width(lines):
        blocks = regroup(blocks, partial(text.through_last_break, width=width))
    return Reading(text.TEXT, width=width), blocks


def read_passage(
    blocks: Sequence[Block], readings: Sequence[Reading], tokeniser: Tokeniser
) -> Passage:
    """Cut blocks of one form into sentences."""
    form = readings[0].form
    if form == text.TEXT:
        return text.from_text(blocks, tokeniser, [reading.width for reading in readings])
    if form == text.TOKENS:
        return text.from_tokens(blocks)
    if form == text.PARAGRAPHS:
        return text.from_paragraphs(blocks, tokeniser)
    parsed = [tables.parse(b, r.layout) for b, r in zip(blocks, readings, strict=True) if r.layout]
    return text_column.passage_of(parsed, tokeniser) if form == TEXT_COLUMN else from_rows(parsed)


def _settles(lines: list[str], options: InputOptions) -> bool:
    if options.text_column:
        if headers.find_header(lines, options.text_column):
            return True
        return sum(line.count('"') for line in lines) % 2 == 0 and len(lines) >= HEADER_LINES
    return settles_input(lines, vertical=bool(options.form))


def _layout(lines: list[str], path: str, options: InputOptions, placer: Placer) -> Layout | None:
    if options.text_column:
        return headers.layout_of(
            lines, options.text_column, "\t" if ".tsv" in path.lower() else ","
        )
    if layout := conllu.layout_of(lines, certain=options.form == CONLLU):
        return placer.in_conllu(layout, lines)
    if separator := table_separator(lines, path, options.form == VERTICAL):
        return placer.in_columns(_of_words(Sample(lines, separator), bool(options.form)))
    return None


def _of_words(sample: Sample, certain: bool) -> Sample:
    """Refuse a table whose point is running text, which would get one tag for each cell."""
    others = sample.others if sample.named(WORD_NAMES) is None else []
    certain |= sample.named(set(WORD_NAMES) - {"text"}) is not None
    for column in () if certain else filter(sample.is_prose, [sample.word, *others]):
        name = sample.heading(column) or sample.column(column)[0]
        raise HmmError(
            f"column {column + 1} holds running text: tag it with `text_column={quote(name)}` if "
            "that is its heading, or say how to read the file with `form='text'` or "
            "`form='vertical'`"
        )
    return sample
