"""The section that opens a report: a grid with a column for each word and a row for each tag.

    tag  │ Dogs           │ bark
    Noun │ * 0.54 ← start │   0.0108 ← Noun
    Verb │   0.04 ← start │ * 0.3888 ← Noun

The other algorithms fill the same grid, but have no backpointers.
"""

import math
from collections.abc import Sequence

from hmm_cli.errors import visible
from hmm_cli.explain.legend import row_name, trellis_legend
from hmm_cli.explain.notes import guessed_run_notes, hidden_cell_notes, overfull_row_notes
from hmm_cli.explain.rival import Rival
from hmm_cli.explain.trace import BACKWARD, FORWARD, POSTERIOR, VITERBI, Cell, Trace
from hmm_cli.explain.view import ShownCells, View
from hmm_cli.figures import DIGITS, percentage, score
from hmm_cli.render.report import BEST, Grid, Heading, Report, Strong

MAX_DEAD_CELLS = 12  # are shown for the word that no path reaches: they all say the same
_UNMARKED = " " * len(BEST)  # keeps the other cells of a column in line with the marked one

ROUGH_DIGITS = 3  # are enough where nobody will check a cell by hand, and save a column in seven

_TITLES = {
    VITERBI: "Trellis",
    FORWARD: "Forward table",
    BACKWARD: "Backward table",
    POSTERIOR: "Posterior table",
}


def trellis_section(trace: Trace, view: View, rivals: Sequence[Rival], with_legend: bool) -> Report:
    """The grid that the view's algorithm fills, with its heading, any legend and any notes."""
    title = _TITLES[view.algorithm]
    if view.log:
        title += " (natural logarithms)"
    shown = view.shown(trace, rivals)
    rows = list(dict.fromkeys(shown.row_of.values()))
    row_numbers = {row: number for number, row in enumerate(rows)}
    columns = [
        {row_numbers[shown.row_of[cell.state]]: text for cell, text in column.items()}
        for column in _columns(trace, view, shown)
    ]
    grid = Grid(
        corner=row_name(trace, view),
        labels=[visible(row) for row in rows],
        headers=[_header(trace, position) for position in range(len(columns))],
        columns=columns,
        footer=_footer(trace, view),
    )
    return [
        Heading(title),
        grid,
        *(trellis_legend(trace, view, shown) if with_legend else []),
        *hidden_cell_notes(shown.hidden),
        *overfull_row_notes(trace),
        *guessed_run_notes(trace),
    ]


def _columns(trace: Trace, view: View, shown: ShownCells) -> list[dict[Cell, str]]:
    """The text of each word's shown cells.

    If no path is possible, a grid that is filled from the left stops at the first word that no
    path reaches, and shows that word's candidates with the probability 0.
    """
    digits = ROUGH_DIGITS if trace.model.guesses and view.has_tag_rows() else DIGITS
    columns = []
    for position, cells in enumerate(shown.columns):
        if not cells and trace.error and view.algorithm != BACKWARD:
            dead = trace.candidates(position)[: view.states or MAX_DEAD_CELLS]
            columns.append(dict.fromkeys(dead, score(-math.inf, view.log)))
            break
        column = {}
        for cell in cells:
            text = score(cell.log_score(view.algorithm), view.log, digits)
            if view.algorithm == VITERBI:  # a grid may break the line at the tab
                text += f"\t← {visible(shown.row_of[cell.previous]) or 'start'}"
            if view.algorithm in (VITERBI, POSTERIOR):
                is_chosen = cell is cells[0] and not trace.error
                text = Strong(f"{BEST} {text}") if is_chosen else f"{_UNMARKED} {text}"
            column[cell] = text
        columns.append(column)
    return columns


def _header(trace: Trace, position: int) -> str:
    """The header of a word's column: the word, and whether it is rare or unknown."""
    word = visible(trace.words[position])
    if trace.is_known(position):
        return word
    return f"{word}\t({trace.familiarity[position]})"


def _footer(trace: Trace, view: View) -> list[str]:
    """The grid's last row, with the confidence in each word's tag. It needs a best path to show."""
    if view.algorithm != VITERBI or trace.error:
        return []
    return ["sure", *(f"{_UNMARKED} {percentage(share)}" for share in trace.confidence)]
