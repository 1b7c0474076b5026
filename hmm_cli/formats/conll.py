"""The plainest table: a word, a tab and its tag on each line, and a blank line after each sentence.

Any lemma and confidence follow the tag. `columns.py` reads this layout, among many others.
"""

from hmm_cli.formats.interface import Format, WriteOptions, Writer
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.strings import join_by_block, tagged_words
from hmm_cli.text.annotations import Annotations

CONLL = "conll"


def write(passage: Passage, annotations: Annotations, options: WriteOptions) -> list[str]:
    """Write a text for each block, with a line for each of its words."""
    last_words = annotations.sentences.bounds[1:] - 1
    pieces = tagged_words(annotations, "\t", "\n", last_words, endings="\n\n")
    return join_by_block(pieces, passage.word_bounds())


FORMAT = Format(CONLL, writer=Writer(write, rank=2, extension=".conll"))
