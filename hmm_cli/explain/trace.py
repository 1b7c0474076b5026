"""One sentence's decoding, read out of the decoder's arrays into plain objects.

Everything that `explain` shows comes from a `Trace`, and so from the decoder that tags. A trace
has a column of cells for each word, and one for the boundary at either end. Columns are found by
position: the start is -1, the words count from 0, and the end comes after the last word.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice, pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats
from hmm_cli.decode.forward_backward import ForwardBackward
from hmm_cli.decode.n_best import best_paths
from hmm_cli.errors import HmmError
from hmm_cli.model.annotator import Annotator
from hmm_cli.model.base import Adjustment, Choice, Word
from hmm_cli.model.decoded import DecodedBlock
from hmm_cli.model.states import BOUNDARY, Restriction
from hmm_cli.text.annotations import Wanted
from hmm_cli.text.sentences import Sentences

MAX_WORDS = 1000  # the working of a longer text is too much to read
# For some positions, the states that each is held to.
type PinnedStates = Mapping[int, Collection[int]]

START = -1  # the position of the boundary before the first word

VITERBI = "viterbi"
FORWARD = "forward"
BACKWARD = "backward"
POSTERIOR = "posterior"
ALGORITHMS = (VITERBI, FORWARD, BACKWARD, POSTERIOR)


class Cell(NamedTuple):
    """A candidate state at a word, or the boundary at either end."""

    number: int  # in the lattice
    position: int
    state: str
    log_best: float  # the score of the best path from the start to here
    log_forward: float  # the total of all paths from the start to here
    log_backward: float  # the total of all paths from here to the end
    previous: str  # the backpointer: the state before this one, on the best path to here
    log_share: float  # of all paths' total, that belongs to the paths through here
    posterior: float  # that share, made more modest if the model has a `confidence_power`

    @property
    def is_boundary(self) -> bool:
        """Whether this is the start or the end of the sentence."""
        return self.state == BOUNDARY

    @property
    def name(self) -> str:
        """What a reader calls this cell: its state, or else "start" or "end"."""
        if not self.is_boundary:
            return self.state
        return "start" if self.position == START else "end"

    def log_score(self, algorithm: str) -> float:
        """The score that one of the `ALGORITHMS` puts in this cell."""
        if algorithm == FORWARD:
            return self.log_forward
        if algorithm == BACKWARD:
            return self.log_backward
        if algorithm == POSTERIOR:
            return self.log_share
        return self.log_best


class Factors(NamedTuple):
    """The logarithms of a step's factors, as a reader is shown them. None is one that it lacks."""

    transition: float
    emission: float | None  # the end of the sentence has none
    adjustment: float | None  # only a model that `adjusts` has one

    def by_name(self) -> dict[str, float]:
        """The factors that the step has, in the order in which they are multiplied."""
        return {name: value for name, value in self._asdict().items() if value is not None}


class Arc(NamedTuple):
    """A step from one cell to a cell of the next position."""

    source: Cell
    target: Cell
    log_transition: float  # these two are the decoder's, and any adjustment lies within them
    log_emission: float
    factors: Factors  # which have the same product

    def log_product(self, algorithm: str = VITERBI) -> float:
        """The step's factors, times the score of the cell that an algorithm comes from."""
        cell = self.target if algorithm == BACKWARD else self.source
        return cell.log_score(algorithm) + self.log_transition + self.log_emission


class ScoredPath(NamedTuple):
    """A path's score, and its state for each word."""

    log_prob: float
    states: list[str]


class _TracedBlock(DecodedBlock):
    """A block that sweeps for its posteriors only once: both cells and confidence need them."""

    def posteriors(self) -> Floats:
        return self._kept_posteriors

    @cached_property
    def _kept_posteriors(self) -> Floats:
        return super().posteriors()


class Trace:
    """The cells of one sentence, its best path, and the arithmetic behind any arc.

    If no path is possible, `error` says why. The cells are still there, but the lists that
    describe the best path are empty.
    """

    def __init__(
        self, annotator: Annotator, words: Sequence[str], pins: PinnedStates | None = None
    ) -> None:
        """Decode a sentence, perhaps with some of its words pinned to some states."""
        check_length(len(words))
        self.annotator = annotator
        self.model = annotator.cache.model
        self.words = words
        self.familiarity = [self.model.familiarity(word) for word in words]
        # A path takes a step into each word, and one more if the model scores the end.
        self.step_count = len(words) + 1 if self.model.has_end else len(words)

        # Each state's tag. The boundary stands for itself.
        self.tag_of = dict(zip(self.model.states.names, annotator.tagset.tolist(), strict=True))
        self.tag_of[BOUNDARY] = BOUNDARY

        self._block = _TracedBlock(annotator.cache, Sentences.of([words]))
        if pins:
            self._apply_pins(pins)
        self.error = self._block.no_path()

        self._cells = self._read_cells()
        bounds = [*self._block.lattice.first_cell.tolist(), len(self._cells)]
        self._columns = [self._cells[start:stop] for start, stop in pairwise(bounds)]
        end = self._cells[-1]
        self.log_prob = end.log_best  # of the best path
        self.log_total = end.log_forward  # of all paths together

        self.best_cells: list[Cell] = []  # including the start and the end
        self.tags: list[str] = []
        self.confidence: list[float] = []
        if not self.error:
            self.best_cells = [self._cells[cell] for cell in self._block.best.path.tolist()]
            annotations = annotator.read(self._block, Wanted(confidence=True))
            assert annotations.confidence is not None
            self.tags = annotations.tags.tolist()
            self.confidence = annotations.confidence.tolist()
        self.path = _word_states(self.best_cells)

    @cached_property
    def best_arcs(self) -> list[Arc]:
        """Each step of the best path."""
        return self._arcs(list(pairwise(self.best_cells))[: self.step_count])

    def candidates(self, position: int) -> list[Cell]:
        """The cells that the model offered at a position, whether or not a path reached them."""
        return self._columns[position - START]

    def live(self, position: int, algorithm: str = VITERBI) -> list[Cell]:
        """The cells at a position to which an algorithm gives a probability above 0."""
        return [cell for cell in self.candidates(position) if cell.log_score(algorithm) > -math.inf]

    def arcs_into(self, position: int, algorithm: str = VITERBI) -> list[Arc]:
        """Every arc that an algorithm works out between a position and the one before it.

        Arcs that fill the same cell are listed together.
        """
        sources = self.live(position - 1, algorithm)
        targets = self.live(position, algorithm)
        if algorithm == BACKWARD:
            return self._arcs([(source, target) for source in sources for target in targets])
        if not targets:  # every path ends here, and these arcs show the zeros that end them
            targets = self.candidates(position)
        return self._arcs([(source, target) for target in targets for source in sources])

    def paths(self, count: int) -> list[ScoredPath]:
        """The `count` best paths, best first, or all the possible paths if there are fewer."""
        paths = []
        for log_prob, cells in islice(best_paths(self._block.lattice, self._block.best), count):
            states = _word_states([self._cells[cell] for cell in cells])
            paths.append(ScoredPath(log_prob, states))
        return paths

    def is_known(self, position: int) -> bool:
        """Whether the word at a position is neither rare nor unknown to the model."""
        return self.familiarity[position] == "known"

    def guessed_runs(self) -> list[range]:
        """The positions of each stretch of two or more words that are guessed from spelling."""
        if not self.model.guesses:
            return []
        runs = []
        for is_known, group in groupby(range(len(self.words)), self.is_known):
            positions = list(group)
            if not is_known and len(positions) > 1:
                runs.append(range(positions[0], positions[-1] + 1))
        return runs

    def word(self, position: int) -> Word:
        """The word at a position as the model met it, or the boundary at either end."""
        if not 0 <= position < len(self.words):
            return Word(BOUNDARY)
        use = int(self._block.cells.uses[position])
        return self.annotator.cache.word(self.words[position], use)

    def about(self, position: int) -> list[str]:
        """Paragraphs on what the model knows of the word at a position, and of its sentence."""
        states = [self._choice(cell).state for cell in self.candidates(position)]
        paragraphs = self.model.about(self.word(position), states)
        traits = self._block.cells.traits
        if self.model.sentence_clues and traits is not None and len(states) > 1:
            paragraphs += self.model.sentence_clues.describe(traits, position, states)
        return paragraphs

    def transition_working(self, arc: Arc) -> str:
        """The arithmetic behind an arc's transition, such as "2 / 5". It may be empty."""
        return self.model.transition_working(self._choice(arc.source), self._choice(arc.target))

    def emission_working(self, cell: Cell) -> str:
        """The arithmetic behind a cell's emission, such as "3 / 12". It may be empty."""
        return self.model.emission_working(self._choice(cell))

    def adjustments(self, arc: Arc) -> list[Adjustment]:
        """The parts of an arc's adjustment, with any from sentence clues last."""
        parts = self.model.adjustments(self._choice(arc.source), self._choice(arc.target))
        if self.model.sentence_clues and not arc.target.is_boundary:
            is_target = self._block.clued_cells == arc.target.number
            log_factor = self._block.log_clue_factors[is_target].sum()
            parts.append(Adjustment("sentence", math.exp(log_factor), ""))
        return parts

    def table_factors(self, path: Sequence[str]) -> list[Factors]:
        """Each step's factors on any path, even an impossible one, if the model does not adjust."""
        index = self.model.states.index
        emissions = self._block.cells.candidates.log_emission
        steps = []
        for position, (previous, state) in enumerate(pairwise([BOUNDARY, *path, BOUNDARY])):
            offered = {cell.state: emissions[cell.number] for cell in self.candidates(position)}
            log_emission = None if state == BOUNDARY else float(offered.get(state, -math.inf))
            log_transition = self._log_table_transition(index[previous], index[state])
            steps.append(Factors(log_transition, log_emission, adjustment=None))
        return steps[: self.step_count]

    def _apply_pins(self, pins: PinnedStates) -> None:
        """Make the pinned words' other candidates impossible. This must come before any sweep."""
        if self.model.guesses:  # it cuts unlikely states, but can weigh them if it is asked to
            widened = {position: self._widened(position, pins[position]) for position in pins}
            self._block = _TracedBlock(self.annotator.cache, self._block.sentences, widened)
        candidates = self._block.cells.candidates
        positions = self._block.lattice.tokens() + START
        for position, states in pins.items():
            is_allowed = np.isin(candidates.state, list(states))
            candidates.log_emission[(positions == position) & ~is_allowed] = -np.inf

    def _widened(self, position: int, states: Collection[int]) -> Restriction:
        """A restriction to a word's own candidates, and to some states if it has none of those."""
        is_at_word = self._block.lattice.tokens() + START == position
        own = self._block.cells.candidates.state[is_at_word].tolist()
        kept = tuple((state,) for state in own)
        return (*kept, tuple(states)) if set(own).isdisjoint(states) else kept

    def _read_cells(self) -> list[Cell]:
        """Run the algorithms, and gather what they say of each cell, in the lattice's order."""
        block = self._block
        lattice = block.lattice
        names = [*self.model.states.names, BOUNDARY]
        states = [names[state] for state in block.cells.candidates.state.tolist()]
        positions = (lattice.tokens() + START).tolist()

        log_best = lattice.from_start(block.best.log_best).tolist()
        # The start has no backpointer. Its entry is one past the last cell, and wraps to itself.
        backpointers = (block.best.backpointer % lattice.cells).tolist()
        # These totals are of plain scores. The posteriors' sweep may raise scores to a power.
        totals = ForwardBackward(lattice)
        log_forward = totals.log_forward().tolist()
        log_backward = totals.log_backward().tolist()
        posteriors = [0.0] * lattice.cells if self.error else block.posteriors().tolist()
        log_total = math.inf if self.error else log_forward[-1]  # with no path, every share is 0
        return [
            Cell(
                number=cell,
                position=positions[cell],
                state=states[cell],
                log_best=log_best[cell],
                log_forward=log_forward[cell],
                log_backward=log_backward[cell],
                previous=states[backpointers[cell]],
                log_share=log_forward[cell] + log_backward[cell] - log_total,
                posterior=posteriors[cell],
            )
            for cell in range(lattice.cells)
        ]

    def _choice(self, cell: Cell) -> Choice:
        """Describe a cell in the terms that a model needs in order to explain it."""
        candidates = self._block.cells.candidates
        return Choice(
            word=self.word(cell.position),
            state=int(candidates.state[cell.number]),
            context=int(candidates.context[cell.number]),
        )

    def _arcs(self, pairs: Sequence[tuple[Cell, Cell]]) -> list[Arc]:
        """Make an arc of each pair of a source and a target, with the model's factors for it."""
        sources = np.array([source.number for source, _ in pairs], np.intp)
        targets = np.array([target.number for _, target in pairs], np.intp)
        candidates = self._block.cells.candidates
        log_transitions, log_emissions = self.model.log_factors(candidates, sources, targets)
        weighed = zip(pairs, log_transitions.tolist(), log_emissions.tolist(), strict=True)
        arcs = []
        for (source, target), log_transition, log_emission in weighed:
            factors = Factors(log_transition, None if target.is_boundary else log_emission, None)
            if self.model.adjusts:
                factors = self._plain_factors(source, target, log_transition + log_emission)
            arcs.append(Arc(source, target, log_transition, log_emission, factors))
        return arcs

    def _plain_factors(self, source: Cell, target: Cell, log_product: float) -> Factors:
        """Split an arc's product into two plain probabilities, and an adjustment for the rest."""
        index = self.model.states.index
        log_transition = self._log_table_transition(index[source.state], index[target.state])
        if target.is_boundary:
            return Factors(log_transition, None, log_product - log_transition)
        log_emission = math.log(self.model.plain_emission(self._choice(target)))
        return Factors(log_transition, log_emission, log_product - log_transition - log_emission)

    def _log_table_transition(self, previous: int, state: int) -> float:
        """The logarithm of the transition between two numbered states, as `show` prints it."""
        transition = self.model.transition_table().values[previous, state]
        return math.log(transition) if transition else -math.inf


def check_length(words: int) -> None:
    """Refuse a number of words that leaves nothing to explain, or too much to read."""
    if not words:
        raise HmmError("there are no words to explain")
    if words > MAX_WORDS:
        raise HmmError(f"explain takes at most {MAX_WORDS:,} words: use tag for longer text")


def _word_states(path: Sequence[Cell]) -> list[str]:
    """The state that each word has on a path of cells, which runs from the start to the end."""
    return [cell.state for cell in path if not cell.is_boundary]
