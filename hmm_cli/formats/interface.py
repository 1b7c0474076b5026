"""What a format's file tells the rest of the program: one `Format`, under the name `FORMAT`.

`registry.py` finds these, so a new format is one new file. This is a whole output format:

    def write(passage: Passage, annotations: Annotations, options: WriteOptions) -> list[str]:
        sentences = annotations.sentences.split(annotations.tags.tolist())
        return passage.by_block([" ".join(tags) + "\\n" for tags in sentences])

    FORMAT = Format("tags", writer=Writer(write, extension=".tags"))

A format has only the parts that it needs:

    Chooser      says when `tag` reads a file in this format
    TextReader   reads a file that holds running text
    Table        reads a file as rows, and may give it back with tags put in
    Writer       writes tagged sentences, whatever they were read from
    Finisher     adds what no single block can know, such as a header or a sentence's number
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from hmm_cli.formats.blocks import Block, read_blocks
from hmm_cli.formats.layout import JSON_TEXT, TEXT_COLUMN, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.text.annotations import Annotations, Wanted
from hmm_cli.tokenise.tokeniser import Tokeniser
lazy from hmm_cli.formats.detect import placing

# `placing.py` imports a format, which imports this file. Naming `placing.Placer` in a NamedTuple
# would set off that circle of imports, but an alias is not looked at until it is needed.
type Placer = placing.Placer

# Lists of formats are sorted by rank and then by name. This rank follows those that are given.
UNRANKED = 100

# How often each pair of a word or lemma and a tag occurred.
type Frequencies = Counter[tuple[str, str]]


class InputOptions(NamedTuple):
    """What the user has said about the input."""

    form: str | None = None  # one of `registry.input_names()`
    text_column: str | None = None  # the heading of a spreadsheet's column of running text
    encoding: str = "utf-8"


class WriteOptions(NamedTuple):
    """What the user has said about the output. Every writer and finisher is given this."""

    wanted: Wanted  # the columns that are written
    merged: bool  # several files go to one output
    keep_tags: bool  # a table keeps the tags that it has
    features: bool = False  # the annotations have features beside their tags
    separator: str = "/"  # between a word and its tag, in inline output


class Reading(NamedTuple):
    """How one file is read."""

    form: str  # the name of its format
    layout: Layout | None = None  # where its words are and where its tags go, if it is a table
    width: int = 0  # the width at which its text was wrapped, if it was
    document: str = ""  # what kind of document it is, if it is one: see `TextReader`

    def note(self, is_rewritten: bool) -> str:
        """What to tell the user about a choice that they might not expect, or else "".

        A table's columns of tags matter only if it `is_rewritten`, and not turned into a new file.
        """
        if self.layout:
            note = f"as {self.layout.describe(with_tags=is_rewritten)}"
            if self.layout.format in (TEXT_COLUMN, JSON_TEXT):  # which the user has asked for
                return note
            return f"{note}. To tag it as running text, use `form='text'`"
        if self.document:
            return f"as {self.document}, and took only the text"
        if self.width:
            return (
                "as hard-wrapped text: sentences run over line ends. To end them there, use "
                "`form='text'`"
            )
        return ""


class Evidence(NamedTuple):
    """All that is known about an input when its format is chosen."""

    path: str
    lines: list[str]  # its first lines
    is_file: bool  # a pipe has shown only as many lines as it had to
    options: InputOptions
    placer: Placer  # chooses the columns of a table that tags will go in


class Provenance(NamedTuple):
    """Where one block's part of the output came from."""

    file: int  # the input's number, counted from 1
    source: str  # the input's name
    format: str  # the name of the format that the part is in
    is_rewritten: bool  # the part is the input's table with tags put in, and is not new


def as_they_come(blocks: Iterable[Block], _: Reading | Layout) -> Iterator[Block]:
    """Leave blocks as they are, which suits any format whose sentences end with their lines."""
    return iter(blocks)


class Chooser(NamedTuple):
    """When `tag` reads a file in this format."""

    form: str | None = None  # what the user calls it, if it can be asked for by name
    rank: int = UNRANKED  # its place in `registry.input_names()`
    # Says how to read a file that looks like this format, and returns None for any other.
    recognise: Callable[[Evidence], Reading | None] | None = None
    precedence: int = 0  # the lowest is asked first; plain text accepts anything, at 100


class TextReader(NamedTuple):
    """How `tag` reads a file that holds running text: `read`, `whole_sentences`, `passage`."""

    # Cuts blocks, each with its file's reading, into sentences. Workers share this step.
    passage: Callable[[Sequence[Block], Sequence[Reading], Tokeniser], Passage]
    # Turns one file's blocks into blocks of text that no sentence straddles.
    whole_sentences: Callable[[Iterable[Block], Reading], Iterator[Block]] = as_they_come
    # Takes a file's path, encoding and number. A format that is not lines of text replaces it.
    read: Callable[[str, str, int], Iterator[Block]] = read_blocks
    extensions: tuple[str, ...] = ()  # these choose the format unread; in lower case, with the dot
    document: str = ""  # what to call a file whose text is only part of it, such as "subtitles"


class Excerpts(NamedTuple):
    """How single sentences are taken out of a table that has been rewritten."""

    sentences: Callable[[Rows], list[str]]  # the text of each sentence of a block
    header: Callable[[Layout], str]  # what must come before a file's sentences


class Rewriter(NamedTuple):
    """How `tag` finds the sentences in a table, and gives the table back with their tags."""

    passage: Callable[[Sequence[Rows], Tokeniser], Passage]  # takes each block's rows
    rewrite: Callable[[Passage, Annotations, WriteOptions, Placer], list[str]]  # for each block
    # Each row is one word, which may have a tag already, and a blank line ends a sentence.
    has_word_rows: bool = False
    excerpts: Excerpts | None = None  # without this, single sentences are written afresh


class Table(NamedTuple):
    """How a file is read as rows, once its `Layout` is known."""

    parse: Callable[[Block, Layout], Rows]
    # Cuts one file's blocks again, so that each can be parsed alone.
    whole_sentences: Callable[[Iterable[Block], Layout], Iterator[Block]] = as_they_come
    corpus_rank: int | None = None  # its place in `registry.corpus_names()`, if it has one
    rewriter: Rewriter | None = None  # needed if `tag` reads the format


class Writer(NamedTuple):
    """How `tag` writes sentences in this format."""

    # Returns a text for each block of the passage, or frequencies for the finisher to gather.
    write: Callable[[Passage, Annotations, WriteOptions], Sequence[str | Frequencies]]
    rank: int = UNRANKED  # its place in `registry.output_names()`
    # Names its files in an output folder, and chooses it for an output file that is so named.
    extension: str | None = None
    unasked: Wanted = Wanted()  # columns that it always has; lemmas only if the model has them
    check: Callable[[Wanted], None] | None = None  # refuses columns that it has no room for


class Finisher:
    """Completes one output's parts, which workers wrote without seeing each other's blocks.

    It is given the parts in order. This base class adds nothing: a format overrides what it needs.
    """

    def __init__(self, options: WriteOptions) -> None:
        self.options = options

    def numbered(self, part: bytes, provenance: Provenance) -> bytes:
        """Return the next part with its sentences' final numbers or ids."""
        return part

    def opened(self, part: bytes, provenance: Provenance) -> bytes:
        """Return the first part of an input with whatever must come before it."""
        return part

    def closing(self) -> bytes:
        """Return whatever must follow the last part of an input."""
        return b""

    def gather(self, frequencies: Frequencies) -> None:
        """Take what was counted in one block. Only a format whose writer counts is given any."""
        raise NotImplementedError

    def ending(self, is_empty: bool) -> bytes:
        """Return the end of the whole output, which `is_empty` if nothing has been written."""
        return b""


class Format(NamedTuple):
    """One format, with each of the things that can be done with it."""

    name: str  # for a table, this is also the `format` of its layouts
    chooser: Chooser | None = None
    text: TextReader | None = None
    table: Table | None = None
    writer: Writer | None = None
    finisher: type[Finisher] = Finisher


def encoded(text: str) -> bytes:
    """Encode output as UTF-8. What cannot be encoded, as in some file names, is spelt out."""
    return text.encode("utf-8", "backslashreplace")
