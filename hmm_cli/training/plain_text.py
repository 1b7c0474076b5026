"""Untagged text, held as numbers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints, objects
from hmm_cli.errors import HmmError
from hmm_cli.model.states import BOUNDARY
from hmm_cli.text.labels import Labels
from hmm_cli.text.sentences import BLOCK_WORDS, Sentences


class Text(NamedTuple):
    """One stream of tokens, with a boundary token, number 0, around each sentence."""

    words: Labels

    @classmethod
    def of(cls, blocks: Iterable[Sentences]) -> "Text":
        """From blocks of sentences."""
        numbers: dict[str, int] = defaultdict(count(1).__next__, {BOUNDARY: 0})
        streams = [np.zeros(1, np.intp)]
        for spellings, picks, bounds in blocks:
            own = np.fromiter(map(numbers.__getitem__, spellings), np.intp, len(spellings))
            streams.append(np.insert(own.take(picks), bounds[1:], 0))
        words = Labels.of(list(numbers))[np.concatenate(streams)].compacted()
        if len(words.names) < 2:
            raise HmmError("there are no words in the untagged text")
        return cls(words)

    def token_blocks(self, size: int = BLOCK_WORDS) -> Iterator[Ints]:
        """The stream in stretches, each with a boundary at both ends."""
        return (self.words.ids[stretch] for stretch in self.stretches(size))

    def stretches(self, size: int) -> Iterator[slice]:
        """Where those lie."""
        (boundaries,) = (self.words.ids == 0).nonzero()
        cuts = boundaries[boundaries.searchsorted(np.arange(0, boundaries[-1], size))]
        return (slice(a, b + 1) for a, b in pairwise(sorted({*cuts.tolist(), int(boundaries[-1])})))

    def sentence_blocks(self) -> Iterator[Sentences]:
        """The same, ready to decode."""
        names = objects(self.words.names)
        for tokens in self.token_blocks(4 * BLOCK_WORDS):
            distinct, picks = np.unique(tokens[tokens > 0], return_inverse=True)
            (boundaries,) = (tokens == 0).nonzero()
            yield Sentences(
                names[distinct].tolist(), picks, boundaries - np.arange(len(boundaries))
            )
