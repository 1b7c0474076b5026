"""Reads one file of a corpus: chooses its layout, parses its rows, and makes sentences of them."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from hmm_cli.errors import HmmError
from hmm_cli.formats import tables, text_column
from hmm_cli.formats.blocks import peek, read_blocks, source_name
from hmm_cli.formats.cells import BLANK, read_records
from hmm_cli.formats.detect import headers, sanity
from hmm_cli.formats.detect.recognise import CorpusOptions, corpus_layout
from hmm_cli.formats.layout import CONLLU, TAGGED, Layout
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.unreadable import refuse_by_name
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.forms import normalise
from hmm_cli.text.tags import is_printable, join_state

_NO_LEMMA = (*BLANK, "<unknown>", "@card@")  # the last two are TreeTagger's

_TWO_ITEMS = re.compile(r"\S+([^\w\s]|_)\S+ \S+\1\S")  # as in `Dogs/NOUN bark/VERB`


class NoWordsError(HmmError):
    """A file is empty, or has nothing but a header."""


class CorpusFile(NamedTuple):
    """One file's sentences, and how they were read."""

    source: str  # what to call the file in a message
    layout: Layout
    heading: str  # of the column that holds the corpus, if it is in a spreadsheet's cells
    sentences: list[TaggedSentence]
    tags: Counter[str]
    spaces: int  # how many words were left out because they are only white space


def read_corpus_file(
    path: str, options: CorpusOptions, progress: Callable[[str], None]
) -> CorpusFile:
    """Read and check one file of tagged words. `progress` is told as each block starts."""
    source = source_name(path)
    refuse_by_name(path)
    lines, blocks = peek(read_blocks(path, options.encoding))
    heading = ""
    sheet = None if options.tag_column else _sheet_of_tagged_text(lines)
    if sheet:  # from here on, read that column's cells as if they were the whole file
        sheet_blocks = tables.whole_sentences(blocks, sheet)
        lines, blocks = peek(text_column.only_the_text(block, sheet) for block in sheet_blocks)
        heading = sheet.header[sheet.word]
    if not any(line.strip() for line in lines):
        raise NoWordsError(f"{source} is empty")
    try:
        layout = corpus_layout(lines, options)
    except HmmError as error:
        raise type(error)(f"{source}: {error}") from None

    sentences: list[TaggedSentence] = []
    spaces = 0
    rows = None
    for block in tables.whole_sentences(blocks, layout):
        progress(f"Reading {source}, line {block.line:,}")
        rows = tables.parse(block, layout)
        sentences += _sentences(rows, options.gaps)
        spaces += rows.spaces
    if rows is None or not sentences:
        raise NoWordsError(f"{source} has no words, and so no tags")
    tags = Corpus(sentences, ()).tag_counts()
    if not tags:
        raise HmmError(f"{source}: {_no_tags_message(rows)}")
    sanity.check_reading(sentences, tags, layout, options)
    return CorpusFile(
        source=source, layout=layout, heading=heading, sentences=sentences, tags=tags, spaces=spaces
    )


def _sheet_of_tagged_text(lines: list[str]) -> Layout | None:
    """The layout of a spreadsheet to which `tag` has added a last column of tagged text, or None.

    Its header is like `id,review,tagged`. One like `id,text,tagged` could also head a table of
    words, so then the cells must show it.
    """
    if not any(TAGGED in line for line in lines):
        return None
    sheet = headers.find_header(lines, TAGGED)
    if sheet is None or sheet.most == 1 or sheet.word != sheet.most - 1:
        return None
    if not headers.is_header(sheet.header):
        return sheet
    records = read_records(lines[sheet.preamble :], sheet.separator, None)
    last_cells = (record.values()[-1] for record in records if record.values())
    return sheet if any(map(_TWO_ITEMS.match, last_cells)) else None


def _sentences(rows: Rows, gaps: bool) -> Iterator[TaggedSentence]:
    """The sentences of a block's rows. `gaps` is the field of that name in `CorpusOptions`."""
    word_column = rows.layout.word
    words = rows.column(word_column)
    lines = rows.row_lines()
    tag_cells = list(zip(*map(rows.column, rows.layout.tags), strict=True))
    # The many rows share a few sets of tags, so each set's state is worked out once.
    state_of = {cells: _state(cells, gaps) for cells in set(tag_cells)}
    states = list(map(state_of.get, tag_cells))
    lemmas = _lemmas(rows, words)
    for text in {*words, *state_of.values(), *lemmas}:
        if text and not is_printable(text):
            row = _first_row_with(text, [words, states, lemmas])
            problem = "a word, tag or lemma has a tab or a line break in it"
            raise rows.error(rows.record_numbers[row], problem)
    if not any(lemma and lemma != "_" for lemma in lemmas):
        lemmas = []

    oddities = _oddities(rows, words, lemmas)
    multiword_starts = [first for first, _size, _cells in rows.multiwords]
    for start, end in pairwise(rows.bounds()):
        # A sentence's last word has no next word to be glued to.
        glued = rows.glued[_between(rows.glued, start, end - 1)]
        multiwords = rows.multiwords[_between(multiword_starts, start, end)]
        yield TaggedSentence(
            words=words[start:end],
            tags=states[start:end],
            lemmas=lemmas[start:end],
            oddities=[row - start for row in oddities[_between(oddities, start, end)]],
            glued=[row - start for row in glued],
            multiwords=[
                (first - start, first - start + size, cells[word_column])
                for first, size, cells in multiwords
            ],
            source=rows.block.source,
            lines=lines[start:end],
        )


def _between(numbers: Sequence[int], start: int, end: int) -> slice:
    """The slice of some sorted numbers that holds those from `start` up to, but not with, `end`."""
    return slice(bisect_left(numbers, start), bisect_left(numbers, end))


def _state(cells: tuple[str, ...], gaps: bool) -> str | None:
    """The state that a row's cells of tags name, such as `NOUN|NNS`, or None if it is untagged.

    A row must have its first tag or, if `gaps` are allowed, any one of its tags.
    """
    tags = [normalise(cell.strip()) or "_" for cell in cells]
    is_tagged = any(tag != "_" for tag in tags) if gaps else tags[0] != "_"
    return join_state(tags) if is_tagged else None


def _lemmas(rows: Rows, words: Sequence[str]) -> list[str | None]:
    """Each row's lemma or None, given each row's word. The list is empty if no column has lemmas.

    `_` stands for a missing lemma, except that it is the true lemma of the word `_`.
    """
    if rows.layout.lemma is None:
        return []
    pairs = zip(words, rows.column(rows.layout.lemma), strict=True)
    return [None if lemma in _NO_LEMMA and lemma != word else lemma for word, lemma in pairs]


def _oddities(rows: Rows, words: Sequence[str], lemmas: Sequence[str | None]) -> list[int]:
    """The rows that CoNLL-U's features mark as typos, or as abbreviations that a lemma spells out.

    An abbreviation that only loses an ending, as `DVDs` does, follows an ordinary rule.
    """
    if not lemmas or rows.layout.format != CONLLU or "feats" not in rows.layout.header:
        return []
    features = rows.column(rows.layout.header.index("feats"))
    marked = {cell for cell in set(features) if "Typo=Yes" in cell or "Abbr=Yes" in cell}
    return [
        row
        for row, cell in enumerate(features)
        if cell in marked and ("Typo=Yes" in cell or not words[row].startswith(lemmas[row] or ""))
    ]


def _first_row_with(text: str, columns: Sequence[Sequence[str | None]]) -> int:
    """The number of the first row that has a text in any of some columns. One must have it."""
    return min(column.index(text) for column in columns if text in column)


def _no_tags_message(rows: Rows) -> str:
    """What to say when a file's column of tags is blank, given the rows of one of its blocks."""
    layout = rows.layout
    problem = f"there are no tags in column {layout.tags[0] + 1}"
    if layout.format == CONLLU:
        for column, name in enumerate(layout.header):
            if name in ("upos", "xpos") and any(cell not in BLANK for cell in rows.column(column)):
                return f"{problem}, but column {column + 1} has some: use `tag_column={name!r}`"
    return f"{problem}. If another column has them, say which with `tag_column=N`"
