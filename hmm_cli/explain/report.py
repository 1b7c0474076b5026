"""Tells a trace in headings, paragraphs and tables.

This file puts the sections in order, and writes those about whole paths. The longer sections are
in `trellis.py`, `steps.py` and `comparison.py`.
"""

import math
from collections.abc import Sequence

from hmm_cli.errors import visible
from hmm_cli.explain.comparison import why_not_section
from hmm_cli.explain.phrases import DIFFERS, formula, numbered_word, product, tagged_sentence
from hmm_cli.explain.rival import Rival
from hmm_cli.explain.steps import steps_section
from hmm_cli.explain.trace import VITERBI, Trace
from hmm_cli.explain.trellis import trellis_section
from hmm_cli.explain.view import View
from hmm_cli.figures import percentage, plural, score
from hmm_cli.render.report import Heading, Kind, Report, Table


def sentence_report(trace: Trace, view: View, rivals: Sequence[Rival]) -> Report:
    """The report on one sentence: its trellis, what that comes to, and whatever else was asked."""
    parts = trellis_section(trace, view, rivals)
    if view.steps:
        parts += steps_section(trace, view)
    if trace.error:
        return [*parts, Heading("No path"), f"Every path has probability 0: {trace.error}."]
    if view.algorithm == VITERBI:
        parts += _best_path_section(trace, view)
    else:
        parts += [Heading("Total"), f"All paths together score {score(trace.log_total, view.log)}."]
    if view.paths:
        parts += _ranked_paths_section(trace, view)
    for rival in rivals:
        parts += why_not_section(trace, view, rival)
    return parts


def _best_path_section(trace: Trace, view: View) -> Report:
    """The section that follows the best path: its products, its backtrace, its tags and score."""
    rows = []
    for position, arc in enumerate(trace.best_arcs):
        state = visible(arc.target.state)
        rows.append([*numbered_word(trace, position), state, product(arc, view)])
    table = Table(
        headers=["#", "word", "state", f"{formula(view)} = cell"],
        rows=rows,
        kinds=[Kind.NUMBER, Kind.TEXT, Kind.TEXT, Kind.ARITHMETIC],
    )
    backtrace = [*reversed(trace.path), "start"]
    if trace.model.has_end:
        backtrace.insert(0, "end")
    return [
        Heading("Best path"),
        table,
        f"Backtrace: {' → '.join(backtrace)}",
        f"Result: {tagged_sentence(trace)}",
        f"This path scores {score(trace.log_prob, view.log)}, which is "
        f"{_share(trace, trace.log_prob)} of the "
        f"{score(trace.log_total, view.log)} that all paths score together.",
    ]


def _ranked_paths_section(trace: Trace, view: View) -> Report:
    """The section that lists as many of the best paths as the view asks for, best first."""
    paths = trace.paths(view.paths)
    rows = []
    for rank, (log_prob, states) in enumerate(paths, 1):
        marked = _marked_states(states, trace.path)
        rows.append([str(rank), score(log_prob, view.log), _share(trace, log_prob), marked])
    table = Table(
        headers=["#", "score", "share", "states"],
        rows=rows,
        kinds=[Kind.NUMBER, Kind.NUMBER, Kind.NUMBER, Kind.ARITHMETIC],
    )
    legend = f"{DIFFERS} marks a state that the best path does not have there."
    if len(paths) < view.paths:
        legend += " No other path is possible."
    return [Heading(f"The {plural(len(paths), 'best path')}"), table, legend]


def _marked_states(path: Sequence[str], best_path: Sequence[str]) -> str:
    """A path's states, marked where they leave the best path, as in "NNP MD ≠RB DT NN"."""
    marked = []
    for state, best_state in zip(path, best_path, strict=True):
        mark = "" if state == best_state else DIFFERS
        marked.append(mark + visible(state))
    return " ".join(marked)


def _share(trace: Trace, log_prob: float) -> str:
    """One path's score, as a percentage of what all the sentence's paths score together."""
    return percentage(math.exp(log_prob - trace.log_total))
