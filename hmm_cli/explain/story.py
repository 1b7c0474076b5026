"""One sentence's trellis, read out of the decoder into plain objects."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.decode.viterbi import log_total
from hmm_cli.errors import HmmError
from hmm_cli.model.base import BOUNDARY, Model, Restriction
from hmm_cli.model.sentences import Sentences
from hmm_cli.model.tables import HandWrittenModel
from hmm_cli.model.vocabulary import Pins, Vocabulary

MAX_WORDS = 1000
RARE = 2  # a word seen at most this often owes much of its emission to the spelling model


class Arc(NamedTuple):
    """One product in a cell: previous cell × transition × emission."""

    position: int  # of the word it enters, from 0; the sentence's end comes after the last word
    previous: str
    state: str
    log_previous: float
    log_transition: float
    log_emission: float

    @property
    def log_prob(self) -> float:
        return self.log_previous + self.log_transition + self.log_emission


class Cell(NamedTuple):
    """A state that some path reaches at a word."""

    state: str
    log_prob: float
    previous: str  # the backpointer
    posterior: float
    on_path: bool


class Row(NamedTuple):
    """A word and its live cells."""

    word: str
    cells: list[Cell]
    familiarity: str  # "known", "rare" or "unknown"
    confidence: float


class Story:
    """Everything that `explain` shows comes from here, and so from the decoder that tags."""

    def __init__(
        self,
        model: Model,
        vocabulary: Vocabulary,
        words: Sequence[str],
        tagset: str | None,
        pins: Pins | None = None,
    ) -> None:
        check_length(len(words))
        self.model, self.vocabulary, self.words, self.tagset = model, vocabulary, words, tagset
        self._trellis = trellis = vocabulary.decode(Sentences.of([words]), pins).require_paths(
            model
        )
        lattice, decoding = trellis.lattice, trellis.decoding
        names = [*model.states, BOUNDARY]
        self._state = [names[state] for state in trellis.cells.state]
        self._cells = list(pairwise([*lattice.first_cell.tolist(), lattice.cells]))  # by token
        self._log_prob: list[float] = lattice.from_start(decoding.log_best).tolist()

        self.log_prob = self._log_prob[-1]
        self.log_total = log_total(lattice)
        self.path = [model.states[state] for state in trellis.states]
        self.tags = [model.tags(tagset)[state] for state in trellis.states]
        confidence = trellis.confidence(np.unique(model.tags(tagset), return_inverse=True)[1])
        self.rows = [
            Row(word, self._live_cells(i + 1), self._familiarity(word), float(confidence[i]))
            for i, word in enumerate(words)
        ]
        steps = len(words) + model.has_end
        self.best_arcs = self._arcs(
            np.arange(steps), decoding.path[:steps], decoding.path[1 : steps + 1]
        )

    def allowed(self, position: int) -> Restriction:
        """What the lexicon allows a word."""
        return self.vocabulary.allowed(self.words[position], first=not position)

    def candidates(self, position: int) -> list[str]:
        """The states that the model offered for a word, whether or not a path reached them."""
        return self._state[slice(*self._cells[position + 1])]

    def arcs_into(self, position: int) -> list[Arc]:
        """Every product that competed at a word, or at the end, cell by cell."""
        sources, targets = self._live(position), self._live(position + 1)
        previous, current = np.tile(sources, len(targets)), np.repeat(targets, len(sources))
        return self._arcs(np.full(len(current), position), previous, current)

    def guessed_runs(self) -> list[range]:
        """Stretches of two or more words that are each rare or unknown."""
        groups = groupby(range(len(self.rows)), lambda i: self.rows[i].familiarity != "known")
        runs = [list(positions) for unfamiliar, positions in groups if unfamiliar]
        return [range(run[0], run[-1] + 1) for run in runs if len(run) > 1]

    def _live(self, token: int) -> list[int]:
        return [cell for cell in range(*self._cells[token]) if self._log_prob[cell] > -np.inf]

    def _live_cells(self, token: int) -> list[Cell]:
        decoding = self._trellis.decoding
        return [
            Cell(
                self._state[cell],
                self._log_prob[cell],
                self._state[decoding.backpointer[cell]],
                float(self._trellis.posteriors[cell]),
                bool(cell == decoding.path[token]),
            )
            for cell in self._live(token)
        ]

    def _familiarity(self, word: str) -> str:
        if not self.model.knows(word):
            return "unknown"
        counted = not isinstance(self.model, HandWrittenModel)
        return "rare" if counted and sum(self.model.entry(word).values()) <= RARE else "known"

    def _arcs(self, positions: Ints, sources: Ints, targets: Ints) -> list[Arc]:
        transitions, emissions = self.model.log_factors(self._trellis.cells, sources, targets)
        columns = (each.tolist() for each in (positions, sources, targets, transitions, emissions))
        return [
            Arc(position, self._state[a], self._state[b], self._log_prob[a], transition, emission)
            for position, a, b, transition, emission in zip(*columns, strict=True)
        ]


def check_length(words: int) -> None:
    """Refuse text that has nothing to explain, or too much to read."""
    if not words:
        raise HmmError("there are no words to explain")
    if words > MAX_WORDS:
        raise HmmError(f"explain takes at most {MAX_WORDS:,} words: use tag for longer text")
