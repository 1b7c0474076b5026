"""What the user has asked to see of a trace, and which of its cells that comes to."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.errors import UsageError
from hmm_cli.explain.rival import Rival, cut_cells, rival_paths
from hmm_cli.explain.trace import ALGORITHMS, POSTERIOR, VITERBI, Cell, Trace

MAX_PATHS = 1000  # the longest list of paths that may be asked for
# These two keep a trellis small enough to read, unless the user says how many `states` to show.
USUAL_ROWS = 3  # are filled for each word: its winner and two runners-up
SMALL_MODEL_STATES = 12  # a classroom model with no more states than this shows them all


class ShownCells(NamedTuple):
    """The part of a trellis that is shown."""

    columns: list[list[Cell]]  # for each word. The chosen cell is first, and no two share a row.
    hidden: int  # how many more cells could have been shown
    row_of: Mapping[str, str]  # the name of each state's row: its own name, or its tag

    def cells(self) -> list[Cell]:
        """The cells of all the columns."""
        return [cell for column in self.columns for cell in column]

    def rows(self) -> list[str]:
        """The names of the rows that have a cell, in the order of the model's states."""
        used = {self.row_of[cell.state] for cell in self.cells()}
        return [row for row in dict.fromkeys(self.row_of.values()) if row in used]


class View(NamedTuple):
    """The options of `explain`."""

    algorithm: str = VITERBI  # whose table is shown
    steps: bool = False  # whether to show every product
    log: bool = False  # whether to show natural logarithms in place of probabilities
    paths: int = 0  # how many of the best paths to list
    states: int | None = None  # how many cells to show for each word
    path: Sequence[str] = ()  # a state or a tag for each word, to score beside the best path

    def check(self, form: str = "") -> None:
        """Refuse values out of range, and options that the output format `form` cannot honour."""
        if self.algorithm not in ALGORITHMS:
            raise UsageError(f"`algorithm` must be one of {', '.join(ALGORITHMS)}")
        if not 0 <= self.paths <= MAX_PATHS:
            raise UsageError(f"`paths` must be a number from 1 to {MAX_PATHS:,}")
        if self.states is not None and self.states < 1:
            raise UsageError("`states` must be 1 or more")
        if form == "json" and self.states:
            raise UsageError(
                "`output='json'` always gives every state, so it cannot be used with `states`"
            )
        if form == "svg" and (option := self.undrawable()):
            raise UsageError(
                f"`output='svg'` draws the Viterbi trellis, and cannot show {option}: "
                "use markdown or latex"
            )

    def undrawable(self) -> str | None:
        """The first option that asks for something that a drawing does not have, if any does."""
        is_given = {
            "`steps`": self.steps,
            "`paths`": self.paths > 0,
            "`path`": bool(self.path),
            f"`algorithm={self.algorithm!r}`": self.algorithm != VITERBI,
        }
        return next((option for option, given in is_given.items() if given), None)

    def has_tag_rows(self) -> bool:
        """Whether the states that share a tag share a row. Sums and steps need them apart."""
        return self.algorithm in (VITERBI, POSTERIOR) and not self.states and not self.steps

    def shown(self, trace: Trace, rivals: Sequence[Rival]) -> ShownCells:
        """Choose the cells to show: those on the best path or a rival's, and then the likeliest."""
        row_of = trace.tag_of if self.has_tag_rows() else {state: state for state in trace.tag_of}
        paths = [path for path in [trace.path, *rival_paths(rivals)] if path]
        limit = self._row_limit(trace)
        columns = []
        hidden = 0
        for position in range(len(trace.words)):
            on_paths = [path[position] for path in paths]
            live = trace.live(position, self.algorithm)
            if self.algorithm == VITERBI:
                live += cut_cells(rivals, position)
            ranked = self._best_of_each_row(live, row_of, on_paths)
            column = ranked[:limit] + [cell for cell in ranked[limit:] if cell.state in on_paths]
            columns.append(column)
            hidden += len(ranked) - len(column)
        return ShownCells(columns, hidden, row_of)

    def _best_of_each_row(
        self, live: list[Cell], row_of: Mapping[str, str], on_paths: list[str]
    ) -> list[Cell]:
        """One of a word's cells for each row, with those `on_paths` first and then the likeliest.

        A cell for a table of posteriors has the share of its whole row.
        """

        def first_path(cell: Cell) -> int:
            return on_paths.index(cell.state) if cell.state in on_paths else len(on_paths)

        by_row: dict[str, list[Cell]] = {}
        for cell in sorted(
            live, key=lambda cell: (first_path(cell), -cell.log_score(self.algorithm))
        ):
            by_row.setdefault(row_of[cell.state], []).append(cell)
        leaders = [cells[0]._replace(log_share=_log_sum(cells)) for cells in by_row.values()]
        if self.algorithm == POSTERIOR:
            return sorted(leaders, key=lambda cell: (-cell.log_share, cell.number))
        return sorted(leaders, key=lambda cell: (first_path(cell), -cell.log_share))

    def _row_limit(self, trace: Trace) -> int:
        """The most cells to show for each word of a trace, unless paths pass through more."""
        if self.states:
            return self.states
        if not trace.model.guesses and trace.model.states.count <= SMALL_MODEL_STATES:
            return SMALL_MODEL_STATES
        return USUAL_ROWS


def _log_sum(cells: Sequence[Cell]) -> float:
    """The logarithm of the share that some cells have together."""
    return float(np.logaddexp.reduce([cell.log_share for cell in cells]))
