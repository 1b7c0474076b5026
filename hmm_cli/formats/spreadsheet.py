"""CSV for Excel and LibreOffice: a row for each word, or a frequency list."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np

from hmm_cli.formats.blocks import BOM
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.strings import decimals, each, weave, words_of
from hmm_cli.text.annotations import Annotations, Wanted
from hmm_cli.text.labels import Labels

# Blocks are tagged apart, so sentences are numbered as they are joined. No input holds these.
NUMBER_GOES_HERE, SENTENCE_END = "\0n", "\0e"
COUNTS_HEADER = ("tag", "count", "per_million")  # after "lemma" or "word"

_FORMULA = re.compile(r"'*[=+\-@\t\r]")

Frequencies = Counter[tuple[str, str]]


def as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would take for a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def from_text_cell(cell: str) -> str:
    """The reverse of `as_text`."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def sheet(header: Sequence[str], rows: Iterable[Sequence[object]] = ()) -> str:
    """A whole file. The byte-order mark is what tells Excel that it is UTF-8."""
    safe = ([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return BOM + _csv_text(chain([header], safe))


def _csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def header(wanted: Wanted) -> str:
    """The start of a file with a row for each word."""
    names = ["file", "line", "sentence", "word", *["lemma"] * wanted.lemmas, "tag"]
    return sheet(names + ["confidence"] * wanted.confidence)


def write(passage: Passage, annotations: Annotations) -> list[str]:
    """A row for each word, for `numbered` to finish."""
    bounds, lines = passage.word_bounds(), passage.lines()
    files = Labels(
        [block.source for block in passage.blocks],
        np.arange(len(bounds) - 1).repeat(np.diff(bounds)),
    )
    distinct, places = np.unique(lines, return_inverse=True)
    columns = [words_of(annotations), annotations.lemmas, annotations.tags]
    if annotations.confidence is not None:
        columns.append(decimals(annotations.confidence))
    endings = np.full(len(lines), "\r\n", object)
    endings[annotations.sentences.bounds[1:] - 1] += SENTENCE_END
    pieces = weave(
        each(files, _cell),
        Labels([f",{line},{NUMBER_GOES_HERE}" for line in distinct.tolist()], places).tolist(),
        *(each(column, lambda text: "," + _cell(text)) for column in columns if column),
        endings.tolist(),
    )
    size = len(pieces) // max(len(lines), 1)
    return ["".join(pieces[a * size : b * size]) for a, b in pairwise(bounds)]


def numbered(text: bytes, before: int) -> tuple[bytes, int]:
    """Number the sentences of a block, given how many its file had before. Gives the new count."""
    *sentences, rest = text.split(SENTENCE_END.encode())
    gap = NUMBER_GOES_HERE.encode()
    filled = [each.replace(gap, b"%d" % n) for n, each in enumerate(sentences, before + 1)]
    return b"".join([*filled, rest]), before + len(sentences)


def _cell(text: str) -> str:
    return text if text.isalnum() else _csv_text([[as_text(text)]])[:-2]


def count(passage: Passage, annotations: Annotations, whole: bool) -> list[Frequencies]:
    """How often each lemma, or else word, had each tag in each block.

    If only the `whole` is wanted, the files that start among these blocks are counted together,
    under the first of them. A file that started earlier stays apart, as it may have failed since.
    """
    names, tags = annotations.lemmas or words_of(annotations), annotations.tags
    keys, bounds = names.ids * len(tags.names) + tags.ids, passage.word_bounds()
    if whole:
        apart = 1 + sum(block.file == passage.blocks[0].file for block in passage.blocks)
        bounds[apart:] = [bounds[-1]] * len(bounds[apart:])
    counted = []
    for start, end in pairwise(bounds):
        frequencies: Frequencies = Counter()
        if end > start:
            distinct, counts = np.unique(keys[start:end], return_counts=True)
            name_ids, tag_ids = np.divmod(distinct, len(tags.names))
            pairs = zip(
                Labels(names.names, name_ids).tolist(),
                Labels(tags.names, tag_ids).tolist(),
                strict=True,
            )
            for pair, times in zip(pairs, counts.tolist(), strict=True):
                frequencies[pair] = frequencies.get(pair, 0) + times
        counted.append(frequencies)
    return counted


def frequency_list(frequencies: Frequencies, wanted: Wanted) -> str:
    """Commonest first, and then in order of spelling."""
    total = frequencies.total()
    ranked = sorted(frequencies.items(), key=lambda item: (-item[1], item[0]))
    rows = ((*pair, n, f"{n * 1e6 / total:.2f}") for pair, n in ranked)
    return sheet(("lemma" if wanted.lemmas else "word", *COUNTS_HEADER), rows)
