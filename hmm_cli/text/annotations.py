"""What decoding says of each word of a block, as named columns.

The columns hold names and numbers only, so the code that writes them needs no model.
"""

from collections.abc import Mapping
from typing import NamedTuple

from hmm_cli.arrays import Bools, Floats, Ints
from hmm_cli.text.labels import Labels
from hmm_cli.text.sentences import Sentences


class Wanted(NamedTuple):
    """Which of the optional columns of `Annotations` to work out. Each one costs extra time."""

    known: bool = False
    lemmas: bool = False
    confidence: bool = False
    alternatives: bool = False  # these are given only together with `confidence`


class Alternatives(NamedTuple):
    """Each word's possible tags, as parallel arrays: word by word, with the likeliest tag first."""

    words: Ints  # the index, among the words of the block, of the word that may have the tag
    tags: Labels
    probabilities: Floats


class Annotations(NamedTuple):
    """Columns that have a value for each word of a block. A column that was not wanted is None."""

    sentences: Sentences
    tags: Labels  # in the chosen tag set
    tagsets: Mapping[str, Labels]  # the tags by tag set, for a format that has room for several
    known: Bools | None = None  # whether the model has an entry for the word
    lemmas: Labels | None = None
    confidence: Floats | None = None  # the tag's probability, summed over the states that have it
    alternatives: Alternatives | None = None
