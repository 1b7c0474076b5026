"""CoNLL-U, CoNLL-U Plus, which names its columns, and CoNLL-X, which shares the first six.

A sentence is some comments, a row of tab-separated cells for each word, and a blank line. Two kinds
of row hold no word: a *range* such as `2-3`, which spells a written token of several words, and an
*empty node* such as `3.1`. The last column, MISC, holds *notes* such as `SpaceAfter=No`.

The file has four parts: reading, rewriting a file that came as CoNLL-U, writing a new one, and
merging several files into one.
"""

import re
from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING
from unicodedata import normalize

from hmm_cli.errors import HmmError
from hmm_cli.formats.blocks import BOM, Block, regroup, through_blank_line
from hmm_cli.formats.cells import BLANK
from hmm_cli.formats.interface import (
    Chooser,
    Evidence,
    Excerpts,
    Finisher,
    Format,
    Provenance,
    Reading,
    Rewriter,
    Table,
    WriteOptions,
    Writer,
    encoded,
)
from hmm_cli.formats.layout import CONFIDENCE, CONLLU, CONLLU_NAMES, LEMMA, Layout
from hmm_cli.formats.passage import Passage, from_rows
from hmm_cli.formats.rewriting import values_by_block
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.strings import decimals, formatted, prefixed
from hmm_cli.text.annotations import Annotations, Wanted
from hmm_cli.tokenise.chunks import Written

if TYPE_CHECKING:  # that file imports this one
    from hmm_cli.formats.detect.placing import Placer

CONFIDENCE_COLUMN = "hmm:confidence"  # CoNLL-U Plus wants a prefix on a name that is not standard
CONFIDENCE_NOTE = "Confidence"  # the key of the note that holds it, where there is a MISC column
NO_SPACE_NOTE = "SpaceAfter=No"
PLUS_HEADER_LINES = 3  # the header belongs on the first line, but is looked for this far down
SHARED_COLUMNS = 6  # with CoNLL-X. Under a CoNLL-U comment, a row with more is taken for CoNLL-U

COMMENT = re.compile(r"# ?(?:[\w.]+ ?=|newdoc|newpar)")
_PLUS_HEADER = re.compile(r"# ?global\.columns ?=(?P<names>.*\bFORM\b.*)")
_ROW_START = re.compile(r"\d[\d.-]*\t")
_EMPTY_NODE = re.compile(r"\d+\.\d+\t")
_SENTENCE_ID = re.compile(r"(?m)^(?P<key># ?sent_id ?= ?)(?P<id>\S+)")
_NEW_ID = re.compile(r"(?:f(?P<file>\d{1,9})-)?\d+(?:-\d+)?")  # as `_sentence_ids` gives
_SPACE = re.compile(r"\s+")


# Reading


def recognise(evidence: Evidence) -> Reading | None:
    """Say how to read an input to `tag` that is CoNLL-U, or return None for any other."""
    layout = layout_of(evidence.lines, certain=evidence.options.form == CONLLU)
    if not layout:
        return None
    return Reading(CONLLU, evidence.placer.in_conllu(layout, evidence.lines))


def layout_of(lines: Sequence[str], certain: bool = False) -> Layout | None:
    """The layout of a file that starts with these lines, or None if it is not CoNLL-U.

    If the user is `certain` that it is, its rows need not look like it.
    """
    names = _declared_columns(lines)
    if not names:
        if not certain and not _has_standard_rows(lines):
            return None
        names = CONLLU_NAMES
    return Layout(CONLLU, word=names.index("form"), header=names, least=len(names), most=len(names))


def _declared_columns(lines: Sequence[str]) -> tuple[str, ...]:
    """The lower-cased names in a file's CoNLL-U Plus header, or none if it has no such header."""
    for line in lines[:PLUS_HEADER_LINES]:
        if header := _PLUS_HEADER.match(line):
            return tuple(header["names"].lower().split())
    return ()


def _has_standard_rows(lines: Sequence[str]) -> bool:
    """Whether a file's first lines look like plain CoNLL-U, whose rows have ten cells."""
    records = [line for line in lines if line.strip() and not line.startswith("#")]
    if not records or records[0].lower().startswith("id\t"):  # a spreadsheet's header
        return False
    first = records[0]
    if COMMENT.match(lines[0]) and _ROW_START.match(first) and first.count("\t") >= SHARED_COLUMNS:
        return True
    tabs = len(CONLLU_NAMES) - 1
    standard = sum(1 for line in records if _ROW_START.match(line) and line.count("\t") == tabs)
    return standard >= len(records) / 2


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Cut a file's blocks again, so that no sentence straddles two."""

    def through_last_sentence(block: Block) -> int:
        """How many of a block's characters hold only whole sentences."""
        return through_blank_line(block) or parse(block, layout).complete_characters()

    return regroup(blocks, through_last_sentence)


def parse(block: Block, layout: Layout) -> Rows:
    """Find the rows of a block that hold words, and where its sentences end."""
    rows = Rows(block, layout)
    lines = rows.records
    if "\r" in block.text or BOM in block.text:
        lines = [line.rstrip("\r").lstrip(BOM) for line in lines]
    # The loop runs for each word, so it looks nothing up and does the work of `rows.add` itself.
    width = layout.most
    word_column = layout.word
    has_ids = "id" in layout.header
    id_column = layout.header.index("id") if has_ids else 0
    add_cells = rows.cells.append
    add_place = rows.record_numbers.append
    for place, line in enumerate(lines):
        cells = line.split("\t")
        if len(cells) != width or not cells[word_column]:
            is_word = False
        elif has_ids:
            is_word = cells[id_column].isdecimal()
        else:
            is_word = not line.startswith("# ")

        if is_word:
            if has_ids and cells[id_column] == "1":
                rows.end_sentence(place)
            add_cells(cells)
            add_place(place)
        elif not line.strip():
            rows.end_sentence(place + 1)
        elif line.startswith("#"):
            continue
        elif len(cells) != width:
            raise rows.error(
                place,
                f"this line should have {width} columns separated by tabs, but it has {len(cells)}",
            )
        elif not rows.skip_non_word(cells[id_column], cells):
            raise rows.error(place, "this line should start with a word's number and then the word")
    misc_column = _misc_column(layout)
    if misc_column is not None and not layout.to_tag:
        notes = rows.column(misc_column)
        rows.glued = [row for row, misc in enumerate(notes) if NO_SPACE_NOTE in misc]
        for first, size, cells in rows.multiwords:  # a range's spacing is its last word's
            if NO_SPACE_NOTE in cells[misc_column]:
                insort(rows.glued, first + size - 1)
    return rows


def _misc_column(layout: Layout) -> int | None:
    """The number of the MISC column, which a file of CoNLL-U Plus may lack."""
    return layout.header.index("misc") if "misc" in layout.header else None


# Rewriting a file that came as CoNLL-U


def rewrite(
    passage: Passage, annotations: Annotations, options: WriteOptions, placer: "Placer"
) -> list[str]:
    """Return each block as it came, with new values. One that has no free cell goes in MISC."""
    texts = []
    for rows, values_by_name in values_by_block(passage, annotations):
        layout = rows.layout
        for column, name in layout.targets().items():
            values = values_by_name[name]
            if name != LEMMA:
                values = _without_spaces(values)
            if column >= layout.most:
                _add_column(rows, name, values)
            elif name == CONFIDENCE and column == _misc_column(layout):
                for cells, value in zip(rows.cells, values, strict=True):
                    cells[column] = _with_note(cells[column], CONFIDENCE_NOTE, value)
            else:
                _fill_column(rows, column, name, values, placer, options.keep_tags)
        texts.append(_block_text(rows))
    return texts


def _without_spaces(tags: list[str]) -> list[str]:
    """Return tags with `_` for each space, which only a word or a lemma may hold."""
    if any(" " in tag for tag in set(tags)):
        return [tag.replace(" ", "_") for tag in tags]
    return tags


def _fill_column(
    rows: Rows, column: int, name: str, values: Sequence[str], placer: "Placer", keep_tags: bool
) -> None:
    """Put each row's value in a column, which holds the thing of this name, such as "upos".

    With `keep_tags`, only blank cells are filled. Otherwise a cell stays as it is only if the
    placer may not replace it, and the row's new value then becomes a note.
    """
    old_values = set(rows.column(column)).difference(BLANK)
    if keep_tags and name != CONFIDENCE:
        kept = old_values
    else:
        kept = {old for old in old_values if not placer.replaceable_in_conllu(name, old)}
    if not kept:
        for cells, value in zip(rows.cells, values, strict=True):
            cells[column] = value
        return

    misc_column = _misc_column(rows.layout)
    key = f"Hmm{name.title()}"
    for place, cells, value in zip(rows.record_numbers, rows.cells, values, strict=True):
        if cells[column] not in kept:
            cells[column] = value
        elif not keep_tags:
            if misc_column is None:
                raise rows.error(place, f"column {column + 1} holds a tag that would be lost")
            cells[misc_column] = _with_note(cells[misc_column], key, value.replace("|", ","))


def _add_column(rows: Rows, name: str, values: Sequence[str]) -> None:
    """Add a column that a file of CoNLL-U Plus lacks, with a value for each word.

    The header gets its name, and rows that hold no word get a blank cell.
    """
    for cells, value in zip(rows.cells, values, strict=True):
        cells.append(value)
    for place, record in enumerate(rows.records):
        text = record.rstrip("\r")
        line_end = record[len(text) :]
        if _PLUS_HEADER.match(text):
            rows.records[place] = f"{text} {_heading(name).upper()}{line_end}"
        elif "\t" in text and not text.startswith("# "):
            rows.records[place] = f"{text}\t_{line_end}"


def _heading(name: str) -> str:
    """What a header calls a column that `tag` adds for the values of this name."""
    return CONFIDENCE_COLUMN if name == CONFIDENCE else name


def _with_note(misc: str, key: str, value: str) -> str:
    """Return a MISC cell with `key=value` first, in place of any note that has that key."""
    if misc == "_":
        return f"{key}={value}"
    others = [note for note in misc.split("|") if note and not note.startswith(f"{key}=")]
    return "|".join([f"{key}={value}", *others])


def _block_text(rows: Rows) -> str:
    """Write each word's cells back into its record, and return the text of the whole block."""
    records = rows.records
    has_returns = "\r" in rows.block.text
    for place, text in zip(rows.record_numbers, map("\t".join, rows.cells), strict=True):
        if has_returns and records[place].endswith("\r"):
            text += "\r"
        records[place] = text
    return rows.block.rewritten(records)


def sentence_texts(rows: Rows) -> list[str]:
    """Each sentence of a block that has been rewritten, with its comments and a blank line."""
    records = rows.records
    texts = []
    start = 0
    for first_row, end_row in pairwise(rows.bounds()):
        end = rows.record_numbers[end_row - 1] + 1
        while end < len(records) and _EMPTY_NODE.match(records[end]):
            end += 1
        lines = [
            line for line in records[start:end] if line.strip() and not _PLUS_HEADER.match(line)
        ]
        blank_line = "\r\n" if records[rows.record_numbers[first_row]].endswith("\r") else "\n"
        texts.append("\n".join(lines) + "\n" + blank_line)
        start = end
    return texts


def header_line(layout: Layout) -> str:
    """The line that must open a file of CoNLL-U Plus once it is tagged. Plain CoNLL-U has none."""
    if layout.header == CONLLU_NAMES:
        return ""
    added = [_heading(name) for column, name in layout.targets().items() if column >= layout.most]
    return f"# global.columns = {' '.join([*layout.header, *added]).upper()}\n"


# Writing a new file


def write(passage: Passage, annotations: Annotations, options: WriteOptions) -> list[str]:
    """Write a text of new CoNLL-U for each block, whatever format it was read from."""
    sentences = annotations.sentences
    spellings = list(map(_standard, sentences.spellings))
    tokens = _written_tokens(passage, spellings)
    word_tokens = [tokens[spelling] for spelling in sentences.spelling_ids.tolist()]
    middles = _middle_cells(sentences._replace(spellings=spellings).words(), annotations)
    notes = [""] * len(word_tokens)
    if annotations.confidence is not None:
        notes = prefixed(decimals(annotations.confidence), f"{CONFIDENCE_NOTE}=")
    words = list(zip(word_tokens, middles, notes, strict=True))
    texts = map(_sentence, _sentence_ids(passage), sentences.split(words))
    return passage.by_block(list(texts))


def _standard(text: str) -> str:
    """Spell a text as CoNLL-U wants it: with composed accents, and only single spaces inside."""
    if text.isascii() and text.isalpha():
        return text
    return _SPACE.sub(" ", normalize("NFC", text)).strip() or "_"


def _written_tokens(passage: Passage, spellings: Sequence[str]) -> list[Written]:
    """How each of a passage's spellings was written. If that is not known, it stood by itself."""
    if passage.written:
        tokens = passage.written()
    else:
        tokens = [Written(spelling, 1, False) for spelling in spellings]
    return [
        written
        if written.token.isascii() and written.token.isprintable()
        else written._replace(token=_standard(written.token))
        for written in tokens
    ]


def _middle_cells(words: list[str], annotations: Annotations) -> Iterator[str]:
    """Each word's five cells from FORM to FEATS, joined by tabs, with `_` for any not known."""
    blank = ["_"] * len(words)
    lemmas = formatted(annotations.lemmas, _standard) if annotations.lemmas else blank
    columns = [words, lemmas]
    for name in ("upos", "xpos", "feats"):
        if name in annotations.tagsets:
            columns.append(formatted(annotations.tagsets[name], lambda tag: _SPACE.sub("_", tag)))
        else:
            columns.append(blank)
    return map("\t".join, zip(*columns, strict=True))


def _sentence(sentence_id: str, words: Sequence[tuple[Written, str, str]]) -> str:
    """Write one sentence, given how each word was written, its middle cells and its note or ""."""
    text = []
    lines = []
    for number, ((token, size, glued), middle, note) in enumerate(words, 1):
        spacing = NO_SPACE_NOTE if glued else ""
        if token:
            text.append(token if glued else token + " ")
        if size > 1:  # the token's first word brings a range, which takes the note on spacing
            if token:
                span = f"{number}-{number + size - 1}"
                lines.append(f"{span}\t{token}\t_\t_\t_\t_\t_\t_\t_\t{spacing or '_'}\n")
            spacing = ""
        misc = note or spacing or "_"
        if note and spacing:
            misc = f"{note}|{spacing}"
        lines.append(f"{number}\t{middle}\t_\t_\t_\t{misc}\n")
    return f"# sent_id = {sentence_id}\n# text = {''.join(text).rstrip()}\n{''.join(lines)}\n"


def _sentence_ids(passage: Passage) -> Iterator[str]:
    """Name each sentence after its line, which a block knows without counting the ones before.

    Line 7's sentences are `7`, `7-2` and so on. In the third input they are `f3-7` and `f3-7-2`.
    """
    previous = None
    number_in_line = 0
    for block, line in passage.origins():
        number_in_line = number_in_line + 1 if (block.file, line) == previous else 1
        previous = (block.file, line)
        sentence_id = str(line)
        if block.file > 1:
            sentence_id = f"f{block.file}-{sentence_id}"
        if number_in_line > 1:
            sentence_id = f"{sentence_id}-{number_in_line}"
        yield sentence_id


# Merging several files


class Merger(Finisher):
    """Makes one valid file out of several: with one header, and no sentence id used twice."""

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        self._columns: str | None = None  # the names of the first file's columns
        self._input_ids: set[str] = set()  # of the sentences that came with an id
        # The ids that `write` made are known by their form, so only their files are remembered.
        self._files_with_new_ids: set[int] = set()

    def opened(self, part: bytes, provenance: Provenance) -> bytes:
        """Start a file with a comment that names it, and drop a header that has been written."""
        if not self.options.merged:
            return part
        text = part.decode().lstrip(BOM)
        header = ""
        columns = " ".join(CONLLU_NAMES).upper()
        if match := _PLUS_HEADER.match(text):
            header = text[: match.end() + 1]
            text = text.removeprefix(header)
            columns = " ".join(match["names"].upper().split())
        if self._columns is None:
            self._columns = columns
        elif columns == self._columns:
            header = ""
        else:
            raise HmmError(
                f"{provenance.source}: its columns ({columns}) are not those of the files before "
                "it, so they cannot share one CoNLL-U file. Give `destination` a folder"
            )
        if not text.startswith("# newdoc"):
            header += f"# newdoc id = {_standard(provenance.source)}\n"
        return encoded(header + text)

    def numbered(self, part: bytes, provenance: Provenance) -> bytes:
        """Put the file's number before any sentence id that is already taken."""
        if not self.options.merged:
            return part
        if not provenance.is_rewritten:
            self._files_with_new_ids.add(provenance.file)
            if not self._input_ids:  # new ids never clash with each other
                return part
        return _SENTENCE_ID.sub(
            lambda comment: comment["key"] + self._unique_id(comment["id"], provenance),
            part.decode(),
        ).encode()

    def _unique_id(self, sentence_id: str, provenance: Provenance) -> str:
        """Return a sentence's id, with its file's number put before it if the id is taken.

        An id that came with the input is remembered, so that no later sentence gets it. An id
        that hmm made up need not be, since `_could_be_new` knows those by their pattern.
        """
        came_with_input = provenance.is_rewritten  # the input was CoNLL-U, and had this id already
        while sentence_id in self._input_ids or (
            came_with_input and self._could_be_new(sentence_id)
        ):
            sentence_id = f"f{provenance.file}-{sentence_id}"
        if came_with_input:
            self._input_ids.add(sentence_id)
        return sentence_id

    def _could_be_new(self, sentence_id: str) -> bool:
        """Whether `write` could have given this id to a sentence of an earlier file."""
        match = _NEW_ID.fullmatch(sentence_id)
        return bool(match and int(match["file"] or 1) in self._files_with_new_ids)


FORMAT = Format(
    CONLLU,
    chooser=Chooser(form=CONLLU, rank=5, recognise=recognise, precedence=20),
    table=Table(
        parse,
        whole_sentences,
        corpus_rank=1,
        rewriter=Rewriter(
            from_rows, rewrite, has_word_rows=True, excerpts=Excerpts(sentence_texts, header_line)
        ),
    ),
    writer=Writer(write, rank=3, extension=".conllu", unasked=Wanted(lemmas=True)),
    finisher=Merger,
)
