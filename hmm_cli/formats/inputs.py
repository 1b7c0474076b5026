"""Opens an input to `tag`, and hands its blocks to the format that it is in.

The format is the one that the user named, or else the one that claims the file's extension, or else
the first to recognise the file's opening lines. Running text comes last, and accepts anything.
"""

import sys
from collections.abc import Iterator, Sequence
from functools import partial

from hmm_cli.errors import HmmError
from hmm_cli.formats import json_text, jsonl, registry, tables
from hmm_cli.formats.blocks import STDIN, Block, peek, read_blocks, source_name
from hmm_cli.formats.detect import headers
from hmm_cli.formats.detect.evidence import settles_input
from hmm_cli.formats.detect.headers import HEADER_LINES
from hmm_cli.formats.detect.placing import Placer
from hmm_cli.formats.interface import Evidence, Format, InputOptions, Reading, TextReader
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.text import TEXT
from hmm_cli.formats.unreadable import refuse_by_name
from hmm_cli.tokenise.tokeniser import Tokeniser


def open_input(
    path: str, number: int, options: InputOptions, placer: Placer, is_file: bool
) -> tuple[Reading, Iterator[Block]]:
    """Choose how to read a file. Returns that choice, and blocks that hold whole sentences.

    `number` is the file's number among the command's inputs. Unless it `is_file`, someone may be
    waiting for an answer, so no more of it is read than the choice needs.
    """
    if not options.form:
        refuse_by_name(path)
    format = _format_known_unread(path, options)
    if format and format.text:  # a table must be looked at even so, to find its columns
        reading = Reading(format.name, document=format.text.document)
        blocks = format.text.read(path, options.encoding, number)
        return reading, format.text.whole_sentences(blocks, reading)

    is_enough = None if is_file else partial(_is_enough_to_choose, options=options)
    lines, blocks = peek(read_blocks(path, options.encoding, number), is_enough)
    try:
        reading = _recognise(Evidence(path, lines, is_file, options, placer))
    except HmmError as error:
        raise HmmError(f"{source_name(path)}: {error}") from None
    if reading.layout:
        return reading, tables.whole_sentences(blocks, reading.layout)
    reader = _text_reader(reading)
    return reading._replace(document=reader.document), reader.whole_sentences(blocks, reading)


def has_document_name(path: str) -> bool:
    """Whether a file's extension is that of a document, such as a web page."""
    format = _format_by_extension(path)
    return bool(format and format.text and format.text.document)


def read_passage(
    blocks: Sequence[Block], readings: Sequence[Reading], tokeniser: Tokeniser
) -> Passage:
    """Cut blocks into sentences, given the reading of each one's file. All have one format."""
    first = readings[0]
    if not first.layout:
        return _text_reader(first).passage(blocks, readings, tokeniser)
    parsed = []
    for block, reading in zip(blocks, readings, strict=True):
        assert reading.layout
        parsed.append(tables.parse(block, reading.layout))
    return tables.rewriter(first.form).passage(parsed, tokeniser)


def has_word_rows(reading: Reading) -> bool:
    """Whether a file is a table with a word on each row, so that it may have tags already."""
    return reading.layout is not None and tables.rewriter(reading.form).has_word_rows


def _text_reader(reading: Reading) -> TextReader:
    """The reader of a file that is not a table."""
    reader = registry.formats()[reading.form].text
    assert reader, f"{reading.form} is not a format of running text"
    return reader


def _format_known_unread(path: str, options: InputOptions) -> Format | None:
    """The format of an input, if the options or its path settle that before it is read."""
    formats = registry.formats()
    if options.form:
        for format in formats.values():
            if format.chooser and format.chooser.form == options.form:
                return format
        return None
    if options.text_column:
        return None
    if path == STDIN and sys.stdin.isatty():
        return formats[TEXT]  # nobody types a table
    return _format_by_extension(path)


def _format_by_extension(path: str) -> Format | None:
    """The format of running text, if any, that claims a file's extension."""
    name = path.lower().removesuffix(".gz")
    for format in registry.formats().values():
        if format.text and name.endswith(format.text.extensions):
            return format
    return None


def _is_enough_to_choose(lines: list[str], options: InputOptions) -> bool:
    """Whether the lines that a pipe has sent so far are enough to choose its format by."""
    if not options.text_column:
        if jsonl.record_in(lines[0]):  # which is enough to ask for the key of its text
            return True
        return settles_input(lines, vertical=bool(options.form))
    if record := jsonl.record_in(lines[-1]):
        return json_text.key_named(options.text_column, record) is not None
    if headers.find_header(lines, options.text_column):
        return True
    is_inside_quotation = sum(line.count('"') for line in lines) % 2 == 1
    return len(lines) >= HEADER_LINES and not is_inside_quotation


def _recognise(evidence: Evidence) -> Reading:
    """Ask the formats in order of precedence, and return the reading of the first that accepts."""
    wants_table = bool(evidence.options.form or evidence.options.text_column)
    choosers = [
        format.chooser
        for format in registry.formats().values()
        if format.chooser and (format.table or not wants_table)
    ]
    for chooser in sorted(choosers, key=lambda chooser: chooser.precedence):
        if chooser.recognise:
            reading = chooser.recognise(evidence)
            if reading:
                return reading
    raise HmmError(f"`form` must be one of {', '.join(registry.input_names())}")
