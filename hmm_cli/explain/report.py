"""Tells a trace in headings, paragraphs and tables.

This file puts the sections in order, and writes those about whole paths. The longer sections are
in `trellis.py`, `steps.py` and `comparison.py`.
"""

import math
from collections.abc import Sequence

from hmm_cli.errors import visible
from hmm_cli.explain.comparison import given_path_section, why_not_section
from hmm_cli.explain.given import GivenPath
from hmm_cli.explain.legend import factors_legend, tag_meanings
from hmm_cli.explain.notes import modesty_notes
from hmm_cli.explain.phrases import (
    differing,
    formula,
    numbered_word,
    product,
    state_name,
    tagged_sentence,
)
from hmm_cli.explain.rival import Rival, rival_paths
from hmm_cli.explain.steps import steps_section
from hmm_cli.explain.trace import POSTERIOR, VITERBI, Trace
from hmm_cli.explain.trellis import trellis_section
from hmm_cli.explain.view import View
from hmm_cli.figures import percentage, plural, score
from hmm_cli.render.report import Heading, Kind, Report, Table

_TOTAL_MEANING = "This is the forward probability: how likely the words are, whatever their tags."


def sentence_report(
    trace: Trace, view: View, rivals: Sequence[Rival], given: GivenPath | None, with_legend: bool
) -> Report:
    """The report on one sentence: its trellis, what that comes to, and whatever else was asked."""
    parts = trellis_section(trace, view, rivals, with_legend)
    if view.steps:
        parts += steps_section(trace, view)
    if trace.error:
        return [*parts, Heading("No path"), f"Every path has probability 0: {trace.error}."]
    if view.algorithm == VITERBI:
        parts += _best_path_section(trace, view)
        if with_legend:
            parts += factors_legend(trace, view)
    elif view.algorithm == POSTERIOR:
        parts += _posterior_path_section(trace, view)
    else:
        parts += [Heading("Total"), f"{_total(trace, view)}. {_TOTAL_MEANING}"]
    if view.paths:
        parts += _ranked_paths_section(trace, view)
    for rival in rivals:
        parts += why_not_section(trace, view, rival)
    if given:
        parts += given_path_section(trace, view, given)
    return parts + _tag_names_section(trace, view, rivals)


def posterior_path(trace: Trace, view: View) -> list[str]:
    """For each word, the row of a table of posteriors that has the largest share."""
    shown = view.shown(trace, rivals=())
    return [shown.row_of[column[0].state] for column in shown.columns]


def _best_path_section(trace: Trace, view: View) -> Report:
    """The section that gives the best path, and multiplies out its score."""
    rows = []
    for position, arc in enumerate(trace.best_arcs):
        state = "" if arc.target.is_boundary else state_name(trace, arc.target.state)
        rows.append([*numbered_word(trace, position), state, product(arc, view)])
    table = Table(
        headers=["#", "word", "state", f"{formula(trace, view)} = cell"],
        rows=rows,
        kinds=[Kind.NUMBER, Kind.TEXT, Kind.TEXT, Kind.ARITHMETIC],
    )
    share = _share(trace, trace.log_prob)
    verdict = f"{_total(trace, view)}, and this one has {share} of that."
    if trace.model.confidence_power != 1:
        verdict += ' The model tends to be too confident, so the "sure" row is toned down.'
    return [
        Heading("Best path"),
        "Take the best ending, and follow the backpointers to the start. That gives:",
        tagged_sentence(trace.words, trace.tags),
        table,
        verdict,
    ]


def _posterior_path_section(trace: Trace, view: View) -> Report:
    """The section that takes each word's likeliest row, and compares those with the best path."""
    path = posterior_path(trace, view)
    best = trace.tags if view.has_tag_rows() else trace.path
    verdict = "Viterbi finds the same path."
    if path != best:
        verdict = (
            f"Viterbi finds {tagged_sentence(trace.words, best)}, which is the likeliest path as "
            "a whole. Choosing each word alone ignores whether the choices fit together."
        )
    return [
        Heading("Posterior path"),
        f"Taking the largest cell of each column gives {tagged_sentence(trace.words, path)}",
        verdict,
        f"{_total(trace, view)}.",
        *modesty_notes(trace),
    ]


def _tag_names_section(trace: Trace, view: View, rivals: Sequence[Rival]) -> Report:
    """The section that says what the tags on the page stand for, if they are well-known ones."""
    shown = view.shown(trace, rivals)
    cells = shown.cells()
    names = {shown.row_of[state] for cell in cells for state in (cell.state, cell.previous)}
    paths = [trace.path, *rival_paths(rivals), *(path.states for path in trace.paths(view.paths))]
    meanings = tag_meanings(trace.model.states, names.union(*paths))
    return [Heading("What the tags stand for"), *meanings] if meanings else []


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
    legend = "A state in square brackets is where a path leaves the best one."
    if len(paths) < view.paths:
        legend += " No other path is possible."
    return [Heading(f"The {plural(len(paths), 'best path')}"), table, legend, *modesty_notes(trace)]


def _marked_states(path: Sequence[str], best_path: Sequence[str]) -> str:
    """A path's states, marked where they leave the best path, as in "NNP MD [RB] DT NN"."""
    marked = []
    for state, best_state in zip(path, best_path, strict=True):
        marked.append(visible(state if state == best_state else differing(state)))
    return " ".join(marked)


def _total(trace: Trace, view: View) -> str:
    """A clause that gives the total score of all a sentence's paths."""
    lead = "a total whose logarithm is " if view.log else ""
    return f"All paths together score {lead}{score(trace.log_total, view.log)}"


def _share(trace: Trace, log_prob: float) -> str:
    """One path's score, as a percentage of what all the sentence's paths score together."""
    return percentage(math.exp(log_prob - trace.log_total))
