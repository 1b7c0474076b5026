"""The section that opens a report: a grid with a column for each word and a row for each state.

    state │ Dogs           │ bark
    Noun  │ * 0.54 ← start │   0.0108 ← Noun
    Verb  │   0.04 ← start │ * 0.3888 ← Noun

The forward and backward algorithms fill the same grid, but have no best path or backpointers.
"""

import math
from collections.abc import Sequence

from hmm_cli.errors import visible
from hmm_cli.explain.notes import guessed_run_notes, hidden_cell_notes, overfull_row_notes
from hmm_cli.explain.rival import Rival
from hmm_cli.explain.trace import BACKWARD, FORWARD, VITERBI, Cell, Trace
from hmm_cli.explain.view import View
from hmm_cli.figures import percentage, score
from hmm_cli.render.report import BEST, Grid, Heading, Report, Strong

MAX_DEAD_CELLS = 12  # are shown for the word that no path reaches: they all say the same
_UNMARKED = " " * len(BEST)  # keeps the other cells of a column in line with the marked one

_TITLES = {VITERBI: "Trellis", FORWARD: "Forward table", BACKWARD: "Backward table"}
_LEGENDS = {
    VITERBI: f"{BEST} is on the best path. ← is the backpointer: the state that a cell came from.",
    FORWARD: "A cell is the total of all paths from the start to its state, with its own emission.",
    BACKWARD: "A cell is the total of all ways on from its state, without its own emission. "
    "A state that cannot emit the word has no cell.",
}


def trellis_section(trace: Trace, view: View, rivals: Sequence[Rival]) -> Report:
    """The grid that the view's algorithm fills, with its heading, its legend and any notes."""
    title = _TITLES[view.algorithm]
    if view.log:
        title += " (natural logarithms)"
    shown = view.shown(trace, rivals)
    columns = _columns(trace, view, shown.columns)
    grid = Grid(
        corner="state",
        labels=[visible(state) for state in trace.model.states.names],
        headers=[_header(trace, position) for position in range(len(columns))],
        columns=columns,
        footer=_footer(trace, view),
    )
    return [
        Heading(title),
        grid,
        _LEGENDS[view.algorithm],
        *hidden_cell_notes(shown.hidden),
        *overfull_row_notes(trace),
        *guessed_run_notes(trace),
    ]


def _columns(trace: Trace, view: View, shown: list[list[Cell]]) -> list[dict[int, str]]:
    """The text of each word's shown cells, by the number of their state.

    If no path is possible, a grid that is filled from the left stops at the first word that no
    path reaches, and shows that word's candidates with the probability 0.
    """
    state_numbers = trace.model.states.index
    on_best_path = set(trace.best_cells)
    columns = []
    for position, cells in enumerate(shown):
        if not cells and trace.error and view.algorithm != BACKWARD:
            dead = trace.candidates(position)[: view.states or MAX_DEAD_CELLS]
            columns.append({state_numbers[cell.state]: score(-math.inf, view.log) for cell in dead})
            break
        column = {}
        for cell in cells:
            column[state_numbers[cell.state]] = _cell_text(cell, view, cell in on_best_path)
        columns.append(column)
    return columns


def _cell_text(cell: Cell, view: View, is_on_best_path: bool) -> str:
    """A cell's score. Viterbi's also has its backpointer, and a mark if it is on the best path."""
    text = score(cell.log_score(view.algorithm), view.log)
    if view.algorithm != VITERBI:
        return text
    text += f"\t← {visible(cell.previous) or 'start'}"  # a grid may break the line at a tab
    return Strong(f"{BEST} {text}") if is_on_best_path else f"{_UNMARKED} {text}"


def _header(trace: Trace, position: int) -> str:
    """The header of a word's column: the word, and whether it is rare or unknown."""
    word = visible(trace.words[position])
    if trace.is_known(position):
        return word
    return f"{word} ({trace.familiarity[position]})"


def _footer(trace: Trace, view: View) -> list[str]:
    """The grid's last row, with each word's tag and confidence. It needs a best path to show."""
    if view.algorithm != VITERBI or trace.error:
        return []
    footer = ["tag:"]
    for tag, confidence in zip(trace.tags, trace.confidence, strict=True):
        footer.append(f"{_UNMARKED} {visible(tag)} {percentage(confidence)}")
    return footer
