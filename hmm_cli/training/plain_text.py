"""Untagged text, held as one number for each token, so that millions of words fit in memory.

The sentences are laid end to end with a boundary around each, as `token_stream.py` describes.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints, Numbering, objects
from hmm_cli.errors import HmmError
from hmm_cli.model.states import BOUNDARY
from hmm_cli.text.labels import Labels
from hmm_cli.text.sentences import BLOCK_WORDS, Sentences
from hmm_cli.training.token_stream import BOUNDARY_ID

DECODED_AT_ONCE = 4 * BLOCK_WORDS  # tokens: about as many as in a block of the `tag` command


class Text(NamedTuple):
    """A stream of tokens that have no tags."""

    words: Labels  # an item for each token, with `BOUNDARY_ID` around each sentence

    @classmethod
    def of(cls, blocks: Iterable[Sentences]) -> Text:
        """Join blocks of sentences into one text. It is an error if they hold no words."""
        numbering = Numbering()  # from 1, so the boundary keeps 0
        spellings = [BOUNDARY]
        pieces = [np.full(1, BOUNDARY_ID, np.intp)]
        for block in blocks:
            numbers, new_spellings = numbering.number(block.spellings)
            spellings += new_spellings
            word_numbers = numbers.take(block.spelling_ids)
            sentence_ends = block.bounds[1:]
            pieces.append(np.insert(word_numbers, sentence_ends, BOUNDARY_ID))
        words = Labels.of(spellings)[np.concatenate(pieces)].compacted()
        if list(words.names) == [BOUNDARY]:
            raise HmmError("there are no words in the untagged text")
        return cls(words)

    def stretches(self, size: int) -> Iterator[slice]:
        """Cut the text into slices of about `size` tokens, each with a boundary at both ends.

        The boundary that ends one slice also starts the next.
        """
        (boundaries,) = (self.words.ids == BOUNDARY_ID).nonzero()
        last = int(boundaries[-1])
        cuts = boundaries[boundaries.searchsorted(np.arange(0, last, size))]
        for start, end in pairwise(sorted({*cuts.tolist(), last})):
            yield slice(start, end + 1)

    def token_blocks(self, size: int = BLOCK_WORDS) -> Iterator[Ints]:
        """The tokens' ids, in blocks of about `size` that each have a boundary at both ends."""
        for stretch in self.stretches(size):
            yield self.words.ids[stretch]

    def sentence_blocks(self) -> Iterator[Sentences]:
        """The text as blocks of sentences that are ready to decode."""
        names = objects(self.words.names)
        for tokens in self.token_blocks(DECODED_AT_ONCE):
            distinct, spelling_ids = np.unique(tokens[tokens != BOUNDARY_ID], return_inverse=True)
            (boundaries,) = (tokens == BOUNDARY_ID).nonzero()
            words_before = boundaries - np.arange(len(boundaries))
            yield Sentences(names[distinct].tolist(), spelling_ids, words_before)
