"""JSON Lines: an object for each sentence, with a list for each column."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from json.encoder import encode_basestring
from typing import Any

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.formats.blocks import BOM, Block
from hmm_cli.formats.layout import JSONL, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.strings import decimals, each, weave, words_of
from hmm_cli.text.annotations import Alternatives, Annotations
from hmm_cli.text.labels import Labels

WORD_KEYS = ("words", "tokens")
TAG_KEYS = ("upos", "pos", "pos_tags", "tags", "xpos", "labels")
_JSON_START = re.compile(r'\s*(?:[{\[]\s*$|\{\s*"|\[\s*(?:\{|\[\s*["\[]|"[^"]*"\s*,))')


def layout_of(lines: Sequence[str], tagsets: Sequence[str], certain: bool = False) -> Layout | None:
    """The layout of a file that starts as JSON does. Its header is the keys to read tags from."""
    first = next(filter(str.strip, lines), "")
    if not certain and not _JSON_START.match(first):
        return None
    named = tuple(name for name in tagsets if f'"{name}"' in first)
    named = named if len(named) == len(tagsets) else ()
    tags = tuple(range(2, 2 + max(len(named), 1)))
    return Layout(JSONL, tags=tags, tagsets=named, lemma=1, header=named)


def parse(block: Block, layout: Layout) -> Rows:
    """A row of word, lemma and tags for each word."""
    rows = Rows(block, layout)
    for place, line in enumerate(rows.records):
        if line := line.strip().lstrip(BOM):
            columns = _columns(line, layout.header)
            if not columns:
                raise rows.error(
                    place,
                    "this is JSON, but a corpus must be JSON Lines: an object on each line, with "
                    'lists of "words" and "tags" of one length',
                )
            for cells in zip(*columns, strict=True):
                rows.add(place, ["" if cell is None else str(cell) for cell in cells])
        rows.end_sentence(place + 1)
    return rows


def _columns(line: str, tag_keys: Sequence[str]) -> list[list[Any]] | None:
    try:
        sentence = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(sentence, dict):
        return None
    lists = {key.lower(): value for key, value in sentence.items() if isinstance(value, list)}
    keys = [next(filter(lists.__contains__, names), "") for names in (WORD_KEYS, TAG_KEYS)]
    words, *tags = (lists.get(key) for key in (keys[0], *(tag_keys or keys[1:])))
    if words is None or not all(isinstance(word, str) and word for word in words):
        return None
    columns = [words, lists.get("lemmas", [""] * len(words)), *(each or [] for each in tags)]
    flat = not any(isinstance(cell, list | dict) for column in columns for cell in column)
    return columns if flat and len(set(map(len, columns))) == 1 else None


def write(passage: Passage, annotations: Annotations, merged: bool = False) -> list[str]:
    """If several files are `merged`, each object says where it came from."""
    sentences = annotations.sentences
    assert annotations.known is not None
    columns = {
        "words": each(words_of(annotations), encode_basestring),
        "tags": each(annotations.tags, encode_basestring),
    }
    if annotations.lemmas:
        columns["lemmas"] = each(annotations.lemmas, encode_basestring)
    columns["known"] = Labels(["false", "true"], annotations.known.astype(np.intp)).tolist()
    if annotations.confidence is not None and annotations.alternatives:
        columns["confidence"] = decimals(annotations.confidence).tolist()
        columns["alternatives"] = _alternatives(annotations.alternatives)
    fields = [
        [f'"{name}": [{", ".join(own)}]' for own in sentences.split(values)]
        for name, values in columns.items()
    ]
    if passage.spans:
        fields.append(list(_span_fields(passage.spans(), sentences.bounds)))
    if passage.row_numbers is not None:
        units = passage.unit_bounds.searchsorted(sentences.bounds[:-1], "right") - 1
        fields.append([f'"row": {row}' for row in passage.row_numbers[units].tolist()])
    if merged:
        origins = passage.origins()
        fields.append([f'"file": {encode_basestring(b.source)}, "line": {n}' for b, n in origins])
    return passage.by_block([f"{{{', '.join(own)}}}\n" for own in zip(*fields, strict=True)])


def _alternatives(alternatives: Alternatives) -> list[str]:
    is_last = np.diff(alternatives.words, append=-1) != 0
    opening = each(alternatives.tags, lambda tag: f"[{encode_basestring(tag)}, ")
    closing = Labels(["], ", "]]\n["], is_last.astype(np.intp)).tolist()
    text = "[" + "".join(weave(opening, decimals(alternatives.probabilities).tolist(), closing))
    return text.split("\n")[:-1]


def _span_fields(spans: Ints, bounds: Ints) -> Iterator[str]:
    numbers = tuple(spans.ravel().tolist())
    for start, end in pairwise(bounds.tolist()):
        template = ", ".join(["[%d, %d]"] * (end - start))
        yield f'"spans": [{template % numbers[2 * start : 2 * end]}]'
