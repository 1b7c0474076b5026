"""A frequency list, as CSV: how often each lemma, or else each word, had each tag.

Blocks are only counted. Nothing is written until the finisher has added them all up.
"""

import os
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import numpy as np

from hmm_cli.errors import UsageError
from hmm_cli.formats.interface import Finisher, Format, Frequencies, WriteOptions, Writer, encoded
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.spreadsheet import COUNTS_HEADER, sheet
from hmm_cli.formats.strings import words_of
from hmm_cli.text.annotations import Annotations, Wanted
from hmm_cli.text.labels import Labels

MILLION = 1e6
EXTENSION = ".csv"


def check(wanted: Wanted) -> None:
    """Refuse to give confidences, which belong to single words."""
    if wanted.confidence:
        raise UsageError("`output='counts'` has no column for `confidence`: use `output='csv'`")


def count(passage: Passage, annotations: Annotations, options: WriteOptions) -> list[Frequencies]:
    """Count how often each lemma, or else word, had each tag. Returns the counts of each block."""
    names = annotations.lemmas or words_of(annotations)
    tags = annotations.tags
    keys = names.ids * len(tags.names) + tags.ids
    word_bounds = _pooled_bounds(passage) if options.merged else passage.word_bounds()
    by_block = []
    for start, end in pairwise(word_bounds):
        frequencies: Frequencies = Counter()
        if end > start:
            distinct_keys, counts = np.unique(keys[start:end], return_counts=True)
            name_ids, tag_ids = np.divmod(distinct_keys, len(tags.names))
            pairs = zip(
                Labels(names.names, name_ids).tolist(),
                Labels(tags.names, tag_ids).tolist(),
                strict=True,
            )
            # A name may have several ids, so a pair may come more than once.
            for pair, times in zip(pairs, counts.tolist(), strict=True):
                frequencies[pair] = frequencies.get(pair, 0) + times
        by_block.append(frequencies)
    return by_block


def _pooled_bounds(passage: Passage) -> list[int]:
    """Word bounds that give one block all the words of the files after a passage's first.

    Small files that share an output are counted faster together. The first file stays apart, since
    it may have started in an earlier passage and failed there. With three files of one block each,
    the bounds 0, 2, 5, 9 become 0, 2, 9, 9.
    """
    bounds = passage.word_bounds()
    first_file = passage.blocks[0].file
    blocks_apart = sum(block.file == first_file for block in passage.blocks)
    for i in range(blocks_apart + 1, len(bounds)):
        bounds[i] = bounds[-1]
    return bounds


class FrequencyList(Finisher):
    """Adds up the blocks' counts, and lists them at the end: commonest first, then by spelling."""

    def __init__(self, options: WriteOptions) -> None:
        super().__init__(options)
        self._frequencies: Frequencies = Counter()

    def gather(self, frequencies: Frequencies) -> None:
        self._frequencies.update(frequencies)

    def ending(self, is_empty: bool) -> bytes:
        total = self._frequencies.total()
        ranked = sorted(self._frequencies.items(), key=_commonest_first)
        rows = (
            (name, tag, times, f"{times * MILLION / total:.2f}") for (name, tag), times in ranked
        )
        first_heading = "lemma" if self.options.wanted.lemmas else "word"
        return encoded(sheet((first_heading, *COUNTS_HEADER), rows))


def is_frequency_list(path: str) -> bool:
    """Whether a file is one that this format wrote, going by its extension and its header."""
    if not path.endswith(EXTENSION) or not os.path.isfile(path):
        return False
    headers = tuple(encoded(sheet((first, *COUNTS_HEADER))) for first in ("lemma", "word"))
    with suppress(OSError), open(path, "rb") as file:
        return file.readline(max(map(len, headers))) in headers
    return False


def _commonest_first(entry: tuple[tuple[str, str], int]) -> tuple[int, tuple[str, str]]:
    """The key that sorts a pair and its count by falling count, and then by spelling."""
    pair, times = entry
    return -times, pair


FORMAT = Format(
    "counts",
    writer=Writer(count, rank=6, extension=EXTENSION, unasked=Wanted(lemmas=True), check=check),
    finisher=FrequencyList,
)
