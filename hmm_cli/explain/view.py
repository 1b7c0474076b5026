"""What the user has asked to see of a trace, and which of its cells that comes to."""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import UsageError
from hmm_cli.explain.rival import Rival, rival_paths
from hmm_cli.explain.trace import ALGORITHMS, VITERBI, Cell, Trace

MAX_PATHS = 1000  # the longest list of paths that may be asked for
# These three keep a trellis small enough to read, unless the user says how many `states` to show.
USUAL_STATES = 3  # are shown for each word
SMALL_MODEL_STATES = 12  # a classroom model with no more states than this shows them all
UNLIKELY = 0.005  # a model that guesses also hides the cells whose posterior is below this


class ShownCells(NamedTuple):
    """The part of a trellis that is shown."""

    columns: list[list[Cell]]  # for each word, in the order of the model's states
    hidden: int  # how many live cells were left out


class View(NamedTuple):
    """The options of `explain`."""

    algorithm: str = VITERBI  # whose table is shown
    steps: bool = False  # whether to show every product
    log: bool = False  # whether to show natural logarithms in place of probabilities
    paths: int = 0  # how many of the best paths to list
    states: int | None = None  # how many cells to show for each word

    def check(self, form: str = "") -> None:
        """Refuse values out of range, and options that the output format `form` cannot honour."""
        if self.algorithm not in ALGORITHMS:
            raise UsageError(f"`algorithm` is one of {', '.join(ALGORITHMS)}")
        if not 0 <= self.paths <= MAX_PATHS:
            raise UsageError(f"`paths` lists from 1 to {MAX_PATHS:,} paths")
        if self.states is not None and self.states < 1:
            raise UsageError("`states` must be 1 or more")
        if form == "json" and self.states:
            raise UsageError("`output='json'` gives every state, so it takes no `states`")
        if form == "svg":
            self._check_drawable()

    def shown(self, trace: Trace, rivals: Sequence[Rival]) -> ShownCells:
        """Choose the cells to show: those on the best path or a rival's, and then the likeliest."""
        paths = [path for path in [trace.path, *rival_paths(rivals)] if path]
        columns = []
        hidden = 0
        for position in range(len(trace.words)):
            live = trace.live(position, self.algorithm)
            column = self._shown_column(trace, live, on_paths={path[position] for path in paths})
            columns.append(column)
            hidden += len(live) - len(column)
        return ShownCells(columns, hidden)

    def _check_drawable(self) -> None:
        """Refuse the first option that asks for something that a drawing does not have."""
        is_given = {
            "`steps`": self.steps,
            "`paths`": self.paths > 0,
            f"`algorithm={self.algorithm!r}`": self.algorithm != VITERBI,
        }
        for option, given in is_given.items():
            if given:
                raise UsageError(
                    f"`output='svg'` draws the Viterbi trellis, and cannot show {option}: "
                    "use markdown or latex"
                )

    def _shown_column(self, trace: Trace, live: list[Cell], on_paths: set[str]) -> list[Cell]:
        """Choose among one word's live cells. The states `on_paths` are shown in any case."""

        def rank(cell: Cell) -> tuple[bool, float, float]:
            return cell.state not in on_paths, -cell.posterior, -cell.log_score(self.algorithm)

        likeliest = sorted(live, key=rank)[: self._cell_limit(trace)]
        # A sentence with no path has no posteriors to judge by.
        if not self.states and trace.model.guesses and not trace.error:
            likeliest = [cell for cell in likeliest if cell.posterior >= UNLIKELY]
        kept = on_paths | {cell.state for cell in likeliest}
        return [cell for cell in live if cell.state in kept]

    def _cell_limit(self, trace: Trace) -> int:
        """The most cells to show for each word of a trace, unless paths pass through more."""
        if self.states:
            return self.states
        if not trace.model.guesses and trace.model.states.count <= SMALL_MODEL_STATES:
            return SMALL_MODEL_STATES
        return USUAL_STATES
