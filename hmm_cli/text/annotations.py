"""What decoding says of each word of a block, as named columns. No reader of them needs a model."""

from collections.abc import Mapping
from typing import NamedTuple

from hmm_cli.arrays import Bools, Floats, Ints
from hmm_cli.text.labels import Labels
from hmm_cli.text.sentences import Sentences


class Wanted(NamedTuple):
    """The columns that cost extra."""

    known: bool = False
    lemmas: bool = False
    confidence: bool = False
    alternatives: bool = False


class Alternatives(NamedTuple):
    """Each word's possible tags, likeliest first, as parallel arrays."""

    words: Ints
    tags: Labels
    probabilities: Floats


class Annotations(NamedTuple):
    """A value in each column for each word. A column that was not wanted is None."""

    sentences: Sentences
    tags: Labels  # in the tag set chosen
    tagsets: Mapping[str, Labels]  # in each that is to be written, where there is room for several
    known: Bools | None = None
    lemmas: Labels | None = None
    confidence: Floats | None = None  # the tag's probability, summed over the states that have it
    alternatives: Alternatives | None = None
