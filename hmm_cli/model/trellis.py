"""A decoded block of sentences, read as states, tags and probabilities."""

from functools import cached_property

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints, sums
from hmm_cli.decode.lattice import Lattice
from hmm_cli.decode.viterbi import posteriors, viterbi
from hmm_cli.errors import HmmError, quote
from hmm_cli.model.base import Candidates, Model
from hmm_cli.model.sentences import Sentences
from hmm_cli.model.tables import TextbookModel


class NoPathError(HmmError):
    """The model gives a sentence probability 0."""

    sentence = 0  # which one, counting from 0


class Trellis:
    """Viterbi's result for a block. Its tokens include the boundaries; its words do not."""

    def __init__(
        self,
        sentences: Sentences,
        lattice: Lattice,
        cells: Candidates,
        is_word: Bools,
        known: Bools,
    ) -> None:
        self.sentences, self.known, self.lattice, self.cells = sentences, known, lattice, cells
        self._is_word = is_word  # (tokens,)
        self.decoding = viterbi(lattice)
        self.states = cells.state.take(self.decoding.path[is_word])  # (words,)

    @cached_property
    def posteriors(self) -> Floats:
        """Each cell's probability, given its sentence."""
        return posteriors(self.lattice)

    def confidence(self, tag_of_state: Ints) -> Floats:
        """The probability of each word's chosen tag, summed over the states that have it."""
        words, tags, probabilities = self._word_cells(tag_of_state)
        return sums(words, probabilities * (tags == tag_of_state[self.states][words]))

    def alternatives(self, tag_of_state: Ints) -> tuple[Ints, Ints, Floats]:
        """Each word's possible tags, likeliest first, as (word, tag, probability) columns."""
        words, tags, probabilities = self._word_cells(tag_of_state)
        keys, merged = np.unique(words * len(tag_of_state) + tags, return_inverse=True)
        words, tags = np.divmod(keys, len(tag_of_state))
        probabilities = sums(merged, probabilities)
        # By word, then by falling probability: one integer key sorts much faster than two keys.
        order = ((words << 31) - (probabilities * 2**30).astype(np.intp)).argsort(kind="stable")
        return words[order], tags[order], probabilities[order]

    def dead_ends(self) -> dict[int, int]:
        """For each sentence with no possible path, the position that no path reaches."""
        log_best = self.decoding.log_best
        if log_best[self.lattice.anchor_cells[1:]].min(initial=0) > -np.inf:
            return {}
        dead = np.maximum.reduceat(log_best, self.lattice.first_cell) == -np.inf
        tokens = dead[1:].nonzero()[0][::-1] + 1  # in reverse, so each sentence keeps its first
        (boundaries,) = (~self._is_word).nonzero()
        sentences = boundaries.searchsorted(tokens) - 1
        positions = tokens - boundaries[sentences] - 1
        return dict(zip(sentences.tolist(), positions.tolist(), strict=True))

    def require_paths(self, model: Model) -> "Trellis":
        """Raise an error for the first sentence that has no path, rather than invent one."""
        if not (dead_ends := self.dead_ends()):
            return self
        sentence, position = min(dead_ends.items())
        words = self.sentences.words(slice(*self.sentences.bounds[sentence : sentence + 2]))
        word = words[min(position, len(words) - 1)]
        if position == len(words):
            problem = f"no possible path ends at {quote(word)} (word {position})"
        elif isinstance(model, TextbookModel):
            problem = (
                f"no possible path reaches {quote(word)} (word {position + 1}), as the corpus "
                "never had those tags in a row: train with --add-k, or without --textbook"
            )
        elif model.knows(word):
            problem = f"no possible path reaches {quote(word)} (word {position + 1})"
        else:
            problem = f"the model has no emission for {quote(word)} (word {position + 1})"
            for other in filter(model.knows, (word.lower(), word.capitalize())):
                problem += f", though it has {quote(other)}"
        error = NoPathError(problem)
        error.sentence = sentence
        raise error

    def _word_cells(self, tag_of_state: Ints) -> tuple[Ints, Ints, Floats]:
        """The word, tag and probability of every cell that is not a boundary's."""
        widths = self.lattice.widths
        cells = self._is_word.repeat(widths)
        words = np.arange(len(self.states)).repeat(widths[self._is_word])
        return words, tag_of_state[self.cells.state[cells]], self.posteriors[cells]
