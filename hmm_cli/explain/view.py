"""What the user has asked to see of a trace."""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import UsageError
from hmm_cli.explain.rival import Rival
from hmm_cli.explain.trace import ALGORITHMS, VITERBI, Cell, Trace

MAX_PATHS = 1000
USUAL_STATES = 3  # shown for each word
UNLIKELY = 0.005  # unless `states` is given, a cell with less of the total than this is hidden too
SMALL_MODEL = 12  # a classroom model with this many states or fewer shows them all


class View(NamedTuple):
    """The options of `explain`."""

    algorithm: str = VITERBI
    steps: bool = False
    log: bool = False
    paths: int = 0
    states: int | None = None

    def check(self, form: str = "") -> None:
        """Refuse values out of range, and options that a format cannot honour."""
        if self.algorithm not in ALGORITHMS:
            raise UsageError(f"`algorithm` is one of {', '.join(ALGORITHMS)}")
        if not 0 <= self.paths <= MAX_PATHS:
            raise UsageError(f"`paths` lists from 1 to {MAX_PATHS:,} paths")
        if self.states is not None and self.states < 1:
            raise UsageError("`states` must be 1 or more")
        if form == "json" and self.states:
            raise UsageError("`output='json'` gives every state, so it takes no `states`")
        asked = {
            "`steps`": self.steps,
            "`paths`": self.paths,
            f"`algorithm={self.algorithm!r}`": self.algorithm != VITERBI,
        }
        for option, given in asked.items():
            if given and form == "svg":
                raise UsageError(
                    f"`output='svg'` draws the Viterbi trellis, and cannot show {option}: "
                    "use markdown or latex"
                )

    def shown(self, trace: Trace, rivals: Sequence[Rival]) -> tuple[list[list[Cell]], int]:
        """Each word's cells to show, and how many are hidden."""
        paths = [trace.path, *(rival.trace.path for rival in rivals if rival.trace)]
        is_small = not trace.model.guesses and trace.model.states.boundary <= SMALL_MODEL
        limit = self.states or (SMALL_MODEL if is_small else USUAL_STATES)
        least = 0 if self.states or not trace.model.guesses or trace.error else UNLIKELY
        columns, hidden = [], 0
        for position in range(len(trace.words)):
            live = trace.live(position, self.algorithm)
            needed = {path[position] for path in paths if path}
            ranked = sorted(
                live,
                key=lambda c: (c.state not in needed, -c.posterior, -c.log_score(self.algorithm)),
            )
            kept = {cell.state for cell in ranked[:limit] if cell.posterior >= least} | needed
            columns.append([cell for cell in live if cell.state in kept])
            hidden += len(live) - len(columns[-1])
        return columns, hidden
