"""JSON Lines with running text under one key, such as a file of reviews or messages.

`tag` gives each record back as it was written, with one more key that lists its text's sentences:

    {"id": 7, "text": "Go", "tagged": [{"words": ["Go"], "tags": ["VERB"], "spans": [[0, 2]]}]}

In these layouts, the header is the key of the text, and each row is that text and the key to add.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, pairwise

from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.formats import jsonl, text_column
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.detect.placing import Placer
from hmm_cli.formats.interface import (
    Chooser,
    Evidence,
    Format,
    Reading,
    Rewriter,
    Table,
    WriteOptions,
)
from hmm_cli.formats.layout import JSON_TEXT, TAGGED, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.text.annotations import Annotations

EXTENSIONS = (".jsonl", ".ndjson")

_LIST_OF_RECORDS = re.compile(r'\s*\[\s*\{\s*"')
_OPENING_LINES = 3  # over which indented JSON spreads that opening


def key_named(name: str, keys: Iterable[str]) -> str | None:
    """The key that a user means by a name: that very one, or else one in another letter case."""
    alike = [key for key in keys if key.strip().lower() == name.strip().lower()]
    return name if name in alike else next(iter(alike), None)


def recognise(evidence: Evidence) -> Reading | None:
    """Say how to read an input that is JSON Lines. The user must have named the key of its text."""
    lines = [line for line in evidence.lines if line.strip()]
    has_extension = evidence.path.lower().removesuffix(".gz").endswith(EXTENSIONS)
    if not evidence.options.form and _LIST_OF_RECORDS.match("".join(lines[:_OPENING_LINES])):
        raise HmmError(
            "this is one JSON list of records. Save it as JSON Lines, with a record on each line, "
            "or tag all its characters with `form='text'`"
        )
    if evidence.options.form or not (has_extension or (lines and jsonl.record_in(lines[0]))):
        return None
    keys = list(dict.fromkeys(key for line in lines for key in jsonl.record_in(line) or ()))
    name = evidence.options.text_column
    key = name and key_named(name, keys)
    if key or not keys:  # with no keys at all, the file is empty, or reading it finds what is wrong
        return Reading(JSON_TEXT, Layout(JSON_TEXT, header=(key or name or "",), to_tag=True))
    names = listed(map(quote, keys))
    if name:
        raise HmmError(f"no record has the key {quote(name)}. The keys are {names}")
    raise HmmError(f"this is JSON Lines, so name the key of its text with `text_column`: {names}")


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Tell each block how many records came before it. Each line is one."""
    return (block._replace(records=block.line - 1) for block in blocks)


def parse(block: Block, layout: Layout) -> Rows:
    """Read a block as a row for each record. A text that is missing or null is an empty one."""
    rows = Rows(block, layout)
    (key,) = layout.header
    for place, line in enumerate(rows.records):
        if not line.strip():
            continue
        record = jsonl.record_in(line)
        if record is None:
            raise rows.error(place, "each line should be one JSON object, and this one is not")
        text = record.get(key)
        if not isinstance(text, str | None):
            raise rows.error(place, f"the value of {quote(key)} is not text")
        rows.add(place, [(text or "").replace("\0", " "), _free_key(record)])
    return rows


def _free_key(record: Mapping[str, object]) -> str:
    """The key under which a record gets its sentences. It replaces none that the record has."""
    if TAGGED not in record:
        return TAGGED
    return next(key for number in count(2) if (key := f"{TAGGED}_{number}") not in record)


def rewrite(
    passage: Passage, annotations: Annotations, options: WriteOptions, placer: Placer
) -> list[str]:
    """Return each block as it came, with each record's sentences before its closing brace."""
    objects = jsonl.sentence_objects(jsonl.members_of(passage, annotations, options))
    sentence_bounds = passage.sentences.bounds.searchsorted(passage.unit_bounds).tolist()
    by_record = (", ".join(objects[start:end]) for start, end in pairwise(sentence_bounds))
    texts = []
    for rows in passage.rows:
        records = list(rows.records)
        for place, (_, key) in zip(rows.record_numbers, rows.cells, strict=True):
            members, _, line_end = records[place].rpartition("}")
            comma = "" if members.rstrip().endswith("{") else ", "
            records[place] = f'{members}{comma}"{key}": [{next(by_record)}]}}{line_end}'
        texts.append(rows.block.rewritten(records))
    return texts


FORMAT = Format(
    JSON_TEXT,
    # This is asked before the spreadsheet's reader, which takes whatever has a column of text.
    chooser=Chooser(recognise=recognise, precedence=5),
    table=Table(parse, whole_sentences, rewriter=Rewriter(text_column.passage_of, rewrite)),
)
