"""A block of sentences under one model: its lattice, and what Viterbi found there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np

from hmm_cli.arrays import Floats, Ints
from hmm_cli.decode.forward_backward import ForwardBackward
from hmm_cli.decode.lattice import Lattice
from hmm_cli.decode.viterbi import BestPath, viterbi
from hmm_cli.errors import NoPathError, listed, quote
from hmm_cli.model.base import Candidates, Model
from hmm_cli.model.cache import CandidateCache, Pins
from hmm_cli.model.states import Restriction
from hmm_cli.text.sentences import Sentences, in_blocks

Sentence = TypeVar("Sentence")


def lattice_of(model: Model, widths: Ints, candidates: Candidates) -> Lattice:
    """A lattice whose arcs weigh transition × emission."""

    def log_weights(previous: Ints, current: Ints) -> Floats:
        log_transition, log_emission = model.log_factors(candidates, previous, current)
        return np.add(log_transition, log_emission, dtype=float)

    return Lattice(widths, log_weights)


class DecodedBlock:
    """`tag`, `explain`, `eval` and `train` all decode through this."""

    def __init__(self, cache: CandidateCache, sentences: Sentences, pins: Pins | None = None):
        self.model, self.sentences = cache.model, sentences
        self.cells = cells = cache.cells(sentences, pins)
        self.lattice = lattice_of(self.model, cells.widths, cells.candidates)
        if self.model.sentence_clues and cells.traits is not None:
            first_cells = self.lattice.first_cell.take(cells.word_tokens)
            widths, states = cells.widths.take(cells.word_tokens), cells.candidates.state
            self.clued_cells, self.log_clue_factors = self.model.sentence_clues.log_factors(
                cells.traits, sentences.bounds, first_cells, widths, states
            )
            np.add.at(cells.candidates.log_emission, self.clued_cells, self.log_clue_factors)

    @cached_property
    def best(self) -> BestPath:
        """Viterbi's scores, backpointers and path."""
        return viterbi(self.lattice)

    def states(self) -> Ints:
        """Each word's state on the best path."""
        return self.cells.candidates.state.take(self.best.path.take(self.cells.word_tokens))

    def posteriors(self) -> Floats:
        """Each cell's probability, given its sentence."""
        return ForwardBackward(self.lattice, self.model.confidence_power).posteriors()

    def word_posteriors(self) -> tuple[Ints, Ints, Floats]:
        """The word, state and probability of every cell that is not a boundary's."""
        states = self.cells.candidates.state
        cells = states != self.model.states.boundary
        widths = self.cells.widths.take(self.cells.word_tokens)
        posteriors = self.posteriors()
        return np.arange(len(widths)).repeat(widths), states[cells], posteriors[cells]

    def dead_ends(self) -> dict[int, int]:
        """For each sentence with no possible path, the first token that no path reaches."""
        log_best = self.best.log_best
        if log_best.take(self.lattice.anchor_cells[1:]).min(initial=0) > -np.inf:
            return {}
        dead = np.maximum.reduceat(log_best, self.lattice.first_cell) == -np.inf
        tokens = dead[1:].nonzero()[0][::-1] + 1  # in reverse, so each sentence keeps its first
        boundaries = self.sentences.bounds + np.arange(len(self.sentences.bounds))
        sentences = boundaries.searchsorted(tokens) - 1
        return dict(zip(sentences.tolist(), tokens.tolist(), strict=True))

    def no_path(self) -> NoPathError | None:
        """The error for the first sentence that has no path, naming the zero that ended it."""
        if not (dead_ends := self.dead_ends()):
            return None
        sentence, token = min(dead_ends.items())
        start, end = self.sentences.bounds[sentence : sentence + 2].tolist()
        place = min(token - sentence - 1, end - 1)
        (word,) = self.sentences.words(np.array([place]))
        named = f"{quote(word)} (word {place - start + 1})"
        cells = self._cells_of(token)
        if self.cells.candidates.log_emission[cells].max() == -np.inf:
            problem = f"the model has no emission for {named}"
            if self.model.knows(word):
                problem += " in any state that it may have"
            for other in {word.lower(), word.capitalize()} - {word}:
                problem += f", though it has {quote(other)}" * self.model.knows(other)
        else:
            before = self._cells_of(token - 1)
            live = before[self.best.log_best[before] > -np.inf] if len(before) > 1 else before
            sources, targets = self._names(live), self._names(cells)
            if not targets:
                problem = f"ends at {named}: the end probability of {sources} is 0"
            elif not sources:
                problem = f"reaches {named}: the start probability of {targets} is 0"
            else:
                problem = f"reaches {named}: the transition from {sources} to {targets} is 0"
            problem = f"no possible path {problem}{self.model.advice_on_zeros()}"
        error = NoPathError(problem)
        error.place = place
        return error

    def require_paths(self) -> "DecodedBlock":
        """Raise an error for a sentence that has no path, rather than invent one."""
        if error := self.no_path():
            raise error
        return self

    def _cells_of(self, token: int) -> Ints:
        cells: Ints = self.lattice.first_cell[token] + np.arange(self.cells.widths[token])
        return cells

    def _names(self, cells: Ints) -> str:
        names, states = self.model.states.names, self.cells.candidates.state[cells].tolist()
        return listed((f"{names[s]} or" for s in states if s < len(names)), 8).removesuffix(" or")


def decode_in_blocks(
    cache: CandidateCache,
    sentences: Iterable[Sentence],
    words_of: Callable[[Sentence], Sequence[str]],
    pins_of: Callable[[Sentence], Iterable[Restriction]] | None = None,
) -> Iterator[tuple[list[Sentence], DecodedBlock]]:
    """Decode any number of sentences, a block at a time. Gives each block with its decoding.

    `words_of` gives a sentence's words, and `pins_of` the states that each of them is held to, if
    any. An empty sentence stays in its block, but is not among the decoding's sentences.
    """
    for block in in_blocks(sentences, words_of):
        pins = None
        if pins_of:
            every_pin = chain.from_iterable(map(pins_of, block))
            pins = {word: pin for word, pin in enumerate(every_pin) if pin}
        yield block, DecodedBlock(cache, Sentences.of(filter(None, map(words_of, block))), pins)
