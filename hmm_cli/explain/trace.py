"""One sentence's decoding, read out of the decoder into plain objects."""

import math
from collections.abc import Collection, Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import sums
from hmm_cli.decode.forward_backward import ForwardBackward
from hmm_cli.decode.n_best import best_paths
from hmm_cli.errors import HmmError
from hmm_cli.figures import number
from hmm_cli.model.annotator import Annotator
from hmm_cli.model.base import Choice, Word
from hmm_cli.model.decoded import DecodedBlock
from hmm_cli.model.states import BOUNDARY
from hmm_cli.text.sentences import Sentences

MAX_WORDS = 1000
VITERBI, FORWARD, BACKWARD = ALGORITHMS = "viterbi", "forward", "backward"


class Cell(NamedTuple):
    """A candidate state at a word, or the boundary at either end."""

    number: int  # in the lattice
    position: int  # of its word, from 0; the start is -1, and the end comes after the last word
    state: str
    log_best: float
    log_forward: float
    log_backward: float
    previous: str  # the backpointer
    posterior: float

    def log_score(self, algorithm: str) -> float:
        """What one of the algorithms puts in this cell."""
        return (self.log_best, self.log_forward, self.log_backward)[ALGORITHMS.index(algorithm)]


class Arc(NamedTuple):
    """A step from one cell to one of the next word's."""

    source: Cell
    target: Cell
    log_transition: float
    log_emission: float

    def log_product(self, algorithm: str = VITERBI) -> float:
        """The step's factors, times the cell that the algorithm comes from."""
        cell = self.target if algorithm == BACKWARD else self.source
        return cell.log_score(algorithm) + self.log_transition + self.log_emission


class Trace:
    """Everything that `explain` shows comes from here, and so from the decoder that tags."""

    def __init__(
        self,
        annotator: Annotator,
        words: Sequence[str],
        held: tuple[int, Collection[int]] | None = None,
    ):
        """Decode a sentence, perhaps with the word at one position `held` to some states."""
        check_length(len(words))
        self.annotator, self.model, self.words = annotator, annotator.cache.model, words
        self._block = block = DecodedBlock(annotator.cache, Sentences.of([words]))
        lattice, candidates = block.lattice, block.cells.candidates
        tokens = lattice.tokens()
        if held:
            others = (tokens == held[0] + 1) & ~np.isin(candidates.state, list(held[1]))
            candidates.log_emission[others] = -np.inf
        self.error = block.no_path()

        names = [*self.model.states.names, BOUNDARY]
        states = [names[state] for state in candidates.state.tolist()]
        swept = ForwardBackward(lattice)
        posteriors = np.zeros(lattice.cells) if self.error else block.posteriors()
        scores = lattice.from_start(block.best.log_best), swept.log_forward(), swept.log_backward()
        previous = [states[cell % lattice.cells] for cell in block.best.backpointer.tolist()]
        columns = (tokens - 1).tolist(), states, *(each.tolist() for each in scores), previous
        self._cells = cells = list(map(Cell, range(lattice.cells), *columns, posteriors.tolist()))
        self._columns = [
            cells[a:b] for a, b in pairwise([*lattice.first_cell.tolist(), len(cells)])
        ]
        self.log_prob, self.log_total = cells[-1].log_best, cells[-1].log_forward

        self.best_cells = [] if self.error else [cells[i] for i in block.best.path.tolist()]
        self.path = [cell.state for cell in self.best_cells[1:-1]]
        self.tags = self.tags_of(self.path)
        tag_of_cell = np.append(annotator.tagset.ids, -1)[candidates.state]
        chosen = (
            tag_of_cell == tag_of_cell[block.best.path % len(cells)][tokens] if self.path else 0
        )
        self.confidence: list[float] = sums(tokens, posteriors * chosen)[1:-1].tolist()
        self.familiarity = list(map(self.model.familiarity, words))
        self.steps = len(words) + self.model.has_end
        self.best_arcs = self._arcs(list(pairwise(self.best_cells))[: self.steps])

    def tags_of(self, path: Sequence[str]) -> list[str]:
        """The tags of some states."""
        return self.annotator.tagset[
            np.array([self.model.states.index[s] for s in path], np.intp)
        ].tolist()

    def candidates(self, position: int) -> list[Cell]:
        """The cells that the model offered for a word, whether or not a path reached them."""
        return self._columns[position + 1]

    def live(self, position: int, algorithm: str = VITERBI) -> list[Cell]:
        """Those to which an algorithm gives a score above 0."""
        return [cell for cell in self.candidates(position) if cell.log_score(algorithm) > -math.inf]

    def arcs_into(self, position: int, algorithm: str = VITERBI) -> list[Arc]:
        """Every product that an algorithm works out between a word and the one before."""
        before, here = self.live(position - 1, algorithm), self.live(position, algorithm)
        if algorithm == BACKWARD:
            return self._arcs([(source, target) for source in before for target in here])
        return self._arcs(
            [(source, target) for target in here or self.candidates(position) for source in before]
        )

    def paths(self, count: int) -> list[tuple[float, list[str]]]:
        """The best few paths: the log score and the states of each."""
        found = islice(best_paths(self._block.lattice, self._block.best), count)
        return [
            (log_prob, [self._cells[i].state for i in cells[1:-1]]) for log_prob, cells in found
        ]

    def guessed_runs(self) -> list[range]:
        """Stretches of two or more words whose tags rest on a guess from spelling."""
        guessed = groupby(range(len(self.words)), lambda i: self.familiarity[i] != "known")
        runs = [
            list(positions)
            for unfamiliar, positions in guessed
            if unfamiliar and self.model.guesses
        ]
        return [range(run[0], run[-1] + 1) for run in runs if len(run) > 1]

    def word(self, position: int) -> Word:
        """A word as the model met it."""
        if not 0 <= position < len(self.words):
            return Word(BOUNDARY)
        return self.annotator.cache.word(
            self.words[position], int(self._block.cells.uses[position])
        )

    def about(self, position: int) -> list[str]:
        """What the model knows of a word, and makes of its sentence."""
        states = [self._choice(cell).state for cell in self.candidates(position)]
        lines, traits = self.model.about(self.word(position), states), self._block.cells.traits
        if self.model.sentence_clues and traits is not None and len(states) > 1:
            lines += self.model.sentence_clues.describe(traits, position, states)
        return lines

    def transition_working(self, arc: Arc) -> str:
        """The arithmetic behind an arc's transition, as the model tells it."""
        return self.model.transition_working(self._choice(arc.source), self._choice(arc.target))

    def emission_working(self, arc: Arc) -> str:
        """The same for its emission."""
        working = self.model.emission_working(self._choice(arc.source), self._choice(arc.target))
        if self.model.sentence_clues:
            for log_factor in self._block.log_clue_factors[
                self._block.clued_cells == arc.target.number
            ]:
                working += f" × {number(math.exp(log_factor))}"
        return working

    def _choice(self, cell: Cell) -> Choice:
        state, _, context = (column[cell.number] for column in self._block.cells.candidates)
        return Choice(self.word(cell.position), int(state), int(context))

    def _arcs(self, pairs: Sequence[tuple[Cell, Cell]]) -> list[Arc]:
        sources, targets = (
            np.array([(a.number, b.number) for a, b in pairs], np.intp).reshape(-1, 2).T
        )
        factors = self.model.log_factors(self._block.cells.candidates, sources, targets)
        values = zip(pairs, *(each.tolist() for each in factors), strict=True)
        return [Arc(a, b, transition, emission) for (a, b), transition, emission in values]


def check_length(words: int) -> None:
    """Refuse text that has nothing to explain, or too much to read."""
    if not words:
        raise HmmError("there are no words to explain")
    if words > MAX_WORDS:
        raise HmmError(f"explain takes at most {MAX_WORDS:,} words: use tag for longer text")
