"""A block of sentences under one model: its lattice, and what the decoder finds there.

This is where a model meets `decode/`, which knows only arrays. The block's sentences become one
sequence of tokens, with a single boundary token between neighbours and one at each end:

    boundary  Dogs  bark  boundary  Cats  purr  boundary

A boundary has one candidate, so no sentence can affect another.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.decode.forward_backward import ForwardBackward
from hmm_cli.decode.lattice import Lattice
from hmm_cli.decode.viterbi import BestPath, viterbi
from hmm_cli.errors import NoPathError
from hmm_cli.model.base import Candidates, Model
from hmm_cli.model.cache import CandidateCache, Pins
from hmm_cli.model.no_path import zero_emission, zero_transition
from hmm_cli.model.states import Restriction
from hmm_cli.text.sentences import Sentences, in_blocks

# What a block has when its model has no sentence clues.
_NO_CELLS: Ints = np.zeros(0, np.intp)
_NO_FACTORS: Floats = np.zeros(0, np.float32)


def lattice_of(model: Model, widths: Ints, candidates: Candidates) -> Lattice:
    """Return a lattice whose arcs weigh a model's transition × emission.

    `widths` is each token's number of cells, and `candidates` is all the cells, token by token.
    """

    def log_weights(previous: Ints, current: Ints) -> Floats:
        """Weigh the arcs from some cells to others. All three arrays have the shape (arcs,)."""
        log_transition, log_emission = model.log_factors(candidates, previous, current)
        return np.add(log_transition, log_emission, dtype=float)

    return Lattice(widths, log_weights)


class DecodedBlock:
    """The decoding of a block. `tag`, `explain`, `eval` and `train` all decode through this."""

    def __init__(
        self, cache: CandidateCache, sentences: Sentences, pins: Pins | None = None
    ) -> None:
        """Lay out the lattice of some sentences, none of which is empty.

        `pins` holds some words to certain states. No arc is weighed until a result is asked for.
        """
        self.model = cache.model
        self.sentences = sentences
        self.cells = cache.cells(sentences, pins)
        self.lattice = lattice_of(self.model, self.cells.widths, self.cells.candidates)
        self.clued_cells, self.log_clue_factors = self._apply_sentence_clues()

    def _apply_sentence_clues(self) -> tuple[Ints, Floats]:
        """Multiply the factors from the model's sentence clues into the cells' emissions.

        Returns the cells that got a factor, and the log of each factor. Both arrays are empty if
        the model has no sentence clues.
        """
        cells = self.cells
        if not self.model.sentence_clues or cells.traits is None:
            return _NO_CELLS, _NO_FACTORS
        first_cells = self.lattice.first_cell.take(cells.word_tokens)
        widths = cells.widths.take(cells.word_tokens)
        clued_cells, log_factors = self.model.sentence_clues.log_factors(
            cells.traits, self.sentences.bounds, first_cells, widths, cells.candidates.state
        )
        np.add.at(cells.candidates.log_emission, clued_cells, log_factors)
        return clued_cells, log_factors

    @cached_property
    def best(self) -> BestPath:
        """Viterbi's scores, backpointers and path."""
        return viterbi(self.lattice)

    def states(self) -> Ints:
        """Return each word's state on the best path, as (words,)."""
        chosen_cells = self.best.path.take(self.cells.word_tokens)
        return self.cells.candidates.state.take(chosen_cells)

    def posteriors(self) -> Floats:
        """Return each cell's probability, given its sentence, as (cells,)."""
        return ForwardBackward(self.lattice, self.model.confidence_power).posteriors()

    def word_posteriors(self) -> tuple[Ints, Ints, Floats]:
        """Return three parallel arrays: the word, the state and the probability of each cell.

        The cells of boundaries are left out.
        """
        states = self.cells.candidates.state
        is_word_cell = states != self.model.states.boundary
        widths = self.cells.widths.take(self.cells.word_tokens)
        posteriors = self.posteriors()
        owners = np.arange(len(widths)).repeat(widths)
        return owners, states[is_word_cell], posteriors[is_word_cell]

    def dead_ends(self) -> dict[int, int]:
        """Map each sentence that has no possible path to the first token that no path reaches."""
        # The first token is left out of both tests, because no arc enters it.
        log_best = self.best.log_best
        if log_best.take(self.lattice.anchor_cells[1:]).min(initial=0) > -np.inf:
            return {}  # every run reached the anchor that ends it
        is_dead = np.maximum.reduceat(log_best, self.lattice.first_cell) == -np.inf
        dead_tokens = np.flatnonzero(is_dead[1:]) + 1

        bounds = self.sentences.bounds
        boundary_tokens = bounds + np.arange(len(bounds))
        last_first = dead_tokens[::-1]  # so that a sentence's first token overwrites its others
        sentences = boundary_tokens.searchsorted(last_first) - 1
        return dict(zip(sentences.tolist(), last_first.tolist(), strict=True))

    def no_path(self) -> NoPathError | None:
        """Return the error for the first sentence that has no path, or None if all have one.

        The error names the probability of 0 that ended the sentence's last path.
        """
        dead_ends = self.dead_ends()
        if not dead_ends:
            return None
        sentence = min(dead_ends)
        token = dead_ends[sentence]
        first_word = int(self.sentences.bounds[sentence])
        last_word = int(self.sentences.bounds[sentence + 1]) - 1
        boundaries_before = sentence + 1
        # If the dead token is the closing boundary, the word to name is the one before it.
        word = min(token - boundaries_before, last_word)
        (text,) = self.sentences.words(np.array([word]))
        position = word - first_word

        candidates = self.cells.candidates
        cells = self._cells_of(token)
        if candidates.log_emission[cells].max() == -np.inf:
            message = zero_emission(self.model, text, position)
        else:
            sources = candidates.state[self._live_cells_of(token - 1)].tolist()
            targets = candidates.state[cells].tolist()
            message = zero_transition(self.model, text, position, sources, targets)
        error = NoPathError(message)
        error.word = word
        return error

    def require_paths(self) -> DecodedBlock:
        """Return this block, or raise an error if one of its sentences has no possible path."""
        if error := self.no_path():
            raise error
        return self

    def _cells_of(self, token: int) -> Ints:
        """Return the numbers of a token's cells."""
        cells: Ints = self.lattice.first_cell[token] + np.arange(self.cells.widths[token])
        return cells

    def _live_cells_of(self, token: int) -> Ints:
        """Return the numbers of those cells of a token that a path can leave from."""
        cells = self._cells_of(token)
        if len(cells) == 1:  # an anchor starts a new run, whatever its score
            return cells
        return cells[self.best.log_best[cells] > -np.inf]


def decode_in_blocks[Sentence](
    cache: CandidateCache,
    sentences: Iterable[Sentence],
    words_of: Callable[[Sentence], Sequence[str]],
    pins_of: Callable[[Sentence], Iterable[Restriction]] | None = None,
) -> Iterator[tuple[list[Sentence], DecodedBlock]]:
    """Decode any number of sentences, a block at a time. Yields each block with its decoding.

    `words_of` gives a sentence's words, and `pins_of` the states that each of them is held to, if
    any. An empty sentence stays in its block, but is not among the decoding's sentences.
    """
    for block in in_blocks(sentences, words_of):
        pins = None
        if pins_of:
            every_pin = chain.from_iterable(map(pins_of, block))
            pins = {word: pin for word, pin in enumerate(every_pin) if pin}
        not_empty = [words for words in map(words_of, block) if words]
        yield block, DecodedBlock(cache, Sentences.of(not_empty), pins)
