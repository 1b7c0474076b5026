"""JSON Lines: an object on a line for each sentence, with a list for each column.

    {"words": ["Dogs", "bark"], "tags": ["NOUN", "VERB"], "known": [true, true]}

It is written by joining strings that were encoded once each, which spares building the objects.
"""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from json.encoder import encode_basestring

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.formats.blocks import BOM, Block
from hmm_cli.formats.interface import Format, Table, WriteOptions, Writer
from hmm_cli.formats.layout import JSONL, TAGGED, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.strings import decimals, formatted, weave, words_of
from hmm_cli.text.annotations import Alternatives, Annotations, Wanted
from hmm_cli.text.labels import Labels
from hmm_cli.text.tags import FEATURES

# The keys under which a corpus may keep its lists, in order of preference.
WORD_KEYS = ("words", "tokens")
TAG_KEYS = ("upos", "pos", "pos_tags", "tags", "xpos", "labels")
# The rows that `parse` makes have the word, then the lemma, and then a tag from each tag set.
LEMMA_COLUMN = 1
FIRST_TAG_COLUMN = 2

# Any JSON is recognised, so that what is not JSON Lines gets an error that says so.
_JSON_START = re.compile(r'\s*(?:[{\[]\s*$|\{\s*"|\[\s*(?:\{|\[\s*["\[]|"[^"]*"\s*,))')


def layout_of(lines: Sequence[str], tagsets: Sequence[str], certain: bool = False) -> Layout | None:
    """The layout of a file whose first lines start as JSON does, or of any file if it is `certain`.

    If the first object has a key for each of `tagsets`, the layout's header lists those keys, and
    tags are read from them. Otherwise the header is empty, and they come from one of `TAG_KEYS`.
    """
    first_line = next((line for line in lines if line.strip()), "")
    if not certain and not _JSON_START.match(first_line):
        return None
    keys: tuple[str, ...] = ()
    if all(f'"{name}"' in first_line for name in tagsets):
        keys = tuple(tagsets)
    tags = tuple(range(FIRST_TAG_COLUMN, FIRST_TAG_COLUMN + max(len(keys), 1)))
    return Layout(JSONL, tags=tags, tagsets=keys, lemma=LEMMA_COLUMN, header=keys)


def parse(block: Block, layout: Layout) -> Rows:
    """Read a block of a corpus as a row of word, lemma and tags for each word."""
    rows = Rows(block, layout)
    for place, record in enumerate(rows.records):
        line = record.strip().lstrip(BOM)
        if not line:
            continue
        for sentence in _sentences_in(line):
            columns = _read_columns(sentence, layout.header)
            if columns is None:
                raise rows.error(
                    place,
                    "this is JSON, but a corpus must be JSON Lines: an object on each line, with "
                    'lists of "words" and "tags" of one length',
                )
            for cells in zip(*columns, strict=True):
                rows.add(place, ["" if cell is None else str(cell) for cell in cells])
            rows.end_sentence(place + 1)
    return rows


def record_in(line: str) -> dict[str, object] | None:
    """The JSON object that a line holds, or None if it holds anything else."""
    line = line.lstrip(BOM).strip()
    if not line.startswith("{"):
        return None
    try:
        record: dict[str, object] = json.loads(line)
    except ValueError, RecursionError:
        return None
    return record


def _sentences_in(line: str) -> Sequence[object]:
    """The JSON of a line's sentences: its own object, or those that `tag` has added to that.

    A line that holds no object gives None, which is no sentence.
    """
    record = record_in(line)
    added = record.get(TAGGED) if record else None
    return added if isinstance(added, list) else [record]


def _read_columns(sentence: object, tag_keys: Sequence[str]) -> list[Sequence[object]] | None:
    """Read a sentence's lists of words, of lemmas and of tags, or return None if it lacks them.

    There is a list of tags for each of `tag_keys` or, if none is given, for one of `TAG_KEYS`.
    """
    if not isinstance(sentence, dict):
        return None
    lists = {key.lower(): value for key, value in sentence.items() if isinstance(value, list)}
    words = lists.get(_first_present(WORD_KEYS, lists))
    if words is None or not all(isinstance(word, str) and word for word in words):
        return None
    columns: list[Sequence[object]] = [words, lists.get("lemmas", [""] * len(words))]
    for key in tag_keys or [_first_present(TAG_KEYS, lists)]:
        columns.append(lists.get(key, []))
    if any(len(column) != len(words) for column in columns):
        return None
    if any(isinstance(cell, list | dict) for column in columns for cell in column):
        return None
    return columns


def _first_present(keys: Sequence[str], lists: Mapping[str, object]) -> str:
    """The first of some keys under which a sentence has a list, or else ""."""
    for key in keys:
        if key in lists:
            return key
    return ""


def write(passage: Passage, annotations: Annotations, options: WriteOptions) -> list[str]:
    """Write a text for each block, with a line for each of its sentences.

    If several files are merged, each object says where it came from.
    """
    members = members_of(passage, annotations, options)
    row_numbers = passage.sentence_rows()
    if row_numbers is not None:
        members.append([f'"row": {row}' for row in row_numbers.tolist()])
        members.append(_cell_members(passage))
    if options.merged:
        members.append(
            [
                f'"file": {encode_basestring(block.source)}, "line": {line}'
                for block, line in passage.origins()
            ]
        )
    return passage.by_block([line + "\n" for line in sentence_objects(members)])


def members_of(
    passage: Passage, annotations: Annotations, options: WriteOptions
) -> list[list[str]]:
    """For each key that describes words, its `"key": value` in each sentence's object."""
    sentences = annotations.sentences
    members = []
    for key, column in _encoded_columns(annotations, options).items():
        members.append([f'"{key}": [{", ".join(values)}]' for values in sentences.split(column)])
    if passage.spans:
        members.append(_span_members(passage.spans(), sentences.bounds))
    return members


def sentence_objects(members: Sequence[Sequence[str]]) -> list[str]:
    """Each sentence's object, given the members of each key."""
    return [f"{{{', '.join(sentence)}}}" for sentence in zip(*members, strict=True)]


def _cell_members(passage: Passage) -> list[str]:
    """Each sentence's `"cells": {"id": "7"}`, with the other cells of its spreadsheet's row."""
    by_row = {}
    for rows in passage.rows:
        keys = _keys_of(rows.layout)
        for row, cells in zip(rows.sheet_rows(), rows.cells, strict=True):
            others = json.dumps({key: cells[i] for key, i in keys.items()}, ensure_ascii=False)
            by_row[rows.block.file, row] = f'"cells": {others}'
    files = (block.file for block, _ in passage.origins())
    row_numbers = passage.sentence_rows()
    assert row_numbers is not None
    return [by_row[each] for each in zip(files, row_numbers.tolist(), strict=True)]


def _keys_of(layout: Layout) -> dict[str, int]:
    """A key for each column of a sheet but its text: its heading, if that is there and is new."""
    keys: dict[str, int] = {}
    for column, heading in enumerate(layout.header[: layout.most]):
        if column != layout.word:
            keys[heading if heading and heading not in keys else f"column {column + 1}"] = column
    return keys


def _encoded_columns(annotations: Annotations, options: WriteOptions) -> dict[str, list[str]]:
    """Each word's value as JSON, under the key of each list that is to be written."""
    columns = {
        "words": formatted(words_of(annotations), encode_basestring),
        "tags": formatted(annotations.tags, encode_basestring),
    }
    if options.features:
        columns[FEATURES] = formatted(annotations.tagsets[FEATURES], encode_basestring)
    if annotations.lemmas:
        columns["lemmas"] = formatted(annotations.lemmas, encode_basestring)
    if annotations.known is not None:
        columns["known"] = Labels(["false", "true"], annotations.known.astype(np.intp)).tolist()
    if annotations.confidence is not None:
        columns["confidence"] = decimals(annotations.confidence).tolist()
        if annotations.alternatives:
            columns["alternatives"] = _encoded_alternatives(annotations.alternatives)
    return columns


def _encoded_alternatives(alternatives: Alternatives) -> list[str]:
    """Each word's possible tags as JSON, such as `[["NOUN", 0.9523], ["VERB", 0.0477]]`.

    To do nothing in Python for each word, all are written as one text, with a line for each word.
    """
    is_last_of_word = np.diff(alternatives.words, append=-1) != 0
    openings = formatted(alternatives.tags, lambda tag: f"[{encode_basestring(tag)}, ")
    probabilities = decimals(alternatives.probabilities).tolist()
    closings = Labels(["], ", "]]\n["], is_last_of_word.astype(np.intp)).tolist()
    text = "[" + "".join(weave(openings, probabilities, closings))
    return text.split("\n")[:-1]  # the last word opened a list that nothing follows


def _span_members(spans: Ints, sentence_bounds: Ints) -> list[str]:
    """Each sentence's `"spans": [[0, 4], [5, 9]]`, from spans of the shape (words, 2).

    One template takes all of a sentence's numbers, so that nothing is done for each word.
    """
    numbers = tuple(spans.ravel().tolist())
    members = []
    for start, end in pairwise(sentence_bounds.tolist()):
        template = ", ".join(["[%d, %d]"] * (end - start))
        members.append(f'"spans": [{template % numbers[2 * start : 2 * end]}]')
    return members


FORMAT = Format(
    JSONL,
    table=Table(parse, corpus_rank=4),
    writer=Writer(write, rank=4, extension=".jsonl", unasked=Wanted(known=True, alternatives=True)),
)
