"""Tells a trace in headings, paragraphs and tables."""

import math
from collections.abc import Iterator, Sequence

from hmm_cli.errors import visible
from hmm_cli.explain.rival import Rival, differing_factors
from hmm_cli.explain.steps import formula, product, steps, transition_name
from hmm_cli.explain.trace import BACKWARD, FORWARD, VITERBI, Cell, Trace
from hmm_cli.explain.view import View
from hmm_cli.figures import number, percentage, plural, probability, score
from hmm_cli.render.report import BEST, Grid, Heading, Report, Strong, Table

DIFFERS = "≠"
ROUNDING = 1.005  # a row of rounded probabilities may sum to this much
_TITLES = {VITERBI: "Trellis", FORWARD: "Forward table", BACKWARD: "Backward table"}
_LEGENDS = {
    VITERBI: f"{BEST} is on the best path. ← is the backpointer: the state that a cell came from.",
    FORWARD: "A cell is the total of all paths from the start to its state, with its own emission.",
    BACKWARD: "A cell is the total of all ways on from its state, without its own emission. "
    "A state that cannot emit the word has no cell.",
}


def report(trace: Trace, view: View, rivals: Sequence[Rival]) -> Report:
    """The trellis and what it comes to, then whatever else was asked."""
    parts: Report = [Heading(_TITLES[view.algorithm] + " (natural logarithms)" * view.log)]
    parts += _grid(trace, view, rivals)
    parts += overfull_rows(trace)
    for run in trace.guessed_runs():
        parts.append(
            f"Words {run.start + 1} to {run.stop} are a run of rare or unknown words: "
            "the model is guessing there."
        )
    if view.steps:
        parts += steps(trace, view)
    if trace.error:
        return [*parts, Heading("No path"), f"Every path has probability 0: {trace.error}."]
    if view.algorithm == VITERBI:
        parts += _best_path(trace, view)
    else:
        parts += [Heading("Total"), f"All paths together score {score(trace.log_total, view.log)}."]
    if view.paths:
        parts += _paths(trace, view)
    for rival in rivals:
        parts += _why_not(trace, rival, view.log)
    return parts


def overfull_rows(trace: Trace) -> Iterator[str]:
    """Tables are used as written, but a row of transitions above 1 is most likely a slip."""
    values, names = trace.model.transition_table().values, trace.model.states.names
    totals = (values if trace.model.has_end else values[:, :-1]).sum(axis=1)
    for state in (totals > ROUNDING).nonzero()[0][:5]:
        row = f"transitions from {names[state]}" if state < len(names) else "start probabilities"
        yield (
            f"The {row} sum to {number(totals[state])}, which is more than 1. They are used as "
            "written."
        )


def hidden_note(hidden: int) -> list[str]:
    """What to say of the cells that are not shown."""
    return [
        f"Hidden: {plural(hidden, 'less likely cell')}. `states=N` shows each word's N likeliest."
    ] * bool(hidden)


def _grid(trace: Trace, view: View, rivals: Sequence[Rival]) -> Report:
    shown, hidden = view.shown(trace, rivals)
    index, on_path = trace.model.states.index, set(trace.best_cells)

    def text(cell: Cell) -> str:
        value = score(cell.log_score(view.algorithm), view.log)
        if view.algorithm != VITERBI:
            return value
        value += f"\t← {visible(cell.previous) or 'start'}"
        return Strong(f"{BEST} {value}") if cell in on_path else f"  {value}"

    columns = [{index[cell.state]: text(cell) for cell in cells} for cells in shown]
    if trace.error and view.algorithm != BACKWARD:  # as far as the word where the last path ended
        columns = [column for column in columns if column]
        if len(columns) < len(shown):
            columns.append(
                {
                    index[c.state]: score(-math.inf, view.log)
                    for c in trace.candidates(len(columns))[: view.states or 12]
                }
            )
    headers = [
        visible(word) + f" ({familiarity})" * (familiarity != "known")
        for word, familiarity in zip(trace.words[: len(columns)], trace.familiarity, strict=False)
    ]
    footer = []
    if view.algorithm == VITERBI and not trace.error:
        tags = zip(trace.tags, trace.confidence, strict=True)
        footer = ["tag:", *(f"  {visible(tag)} {percentage(sure)}" for tag, sure in tags)]
    grid = Grid("state", list(map(visible, trace.model.states.names)), headers, columns, footer)
    return [grid, _LEGENDS[view.algorithm], *hidden_note(hidden)]


def _best_path(trace: Trace, view: View) -> Report:
    rows = [
        [*_place(trace, position), visible(arc.target.state), product(arc, view)]
        for position, arc in enumerate(trace.best_arcs)
    ]
    backtrace = ["end"] * trace.model.has_end + trace.path[::-1] + ["start"]
    return [
        Heading("Best path"),
        Table(["#", "word", "state", f"{formula(view)} = cell"], rows, "ntta"),
        f"Backtrace: {' → '.join(backtrace)}",
        f"Result: {_tagged(trace)}",
        f"This path scores {score(trace.log_prob, view.log)}, which is "
        f"{_share(trace, trace.log_prob)} of the "
        f"{score(trace.log_total, view.log)} that all paths score together.",
    ]


def _paths(trace: Trace, view: View) -> Report:
    found = trace.paths(view.paths)
    rows = [
        [
            str(rank),
            score(log_prob, view.log),
            _share(trace, log_prob),
            " ".join(
                DIFFERS * (state != best) + visible(state)
                for state, best in zip(path, trace.path, strict=True)
            ),
        ]
        for rank, (log_prob, path) in enumerate(found, 1)
    ]
    legend = f"{DIFFERS} marks a state that the best path does not have there."
    if len(found) < view.paths:
        legend += " No other path is possible."
    table = Table(["#", "score", "share", "states"], rows, "nnna")
    return [Heading(f"The {plural(len(found), 'best path')}"), table, legend]


def _why_not(trace: Trace, rival: Rival, log: bool) -> Report:
    position, tag, note = rival.question
    parts: Report = [Heading(f"Why not {trace.words[position]} as {tag}?"), *[note] * bool(note)]
    if not (other := rival.trace):
        return [*parts, rival.reason]
    paths = [
        [
            *_place(trace, i),
            visible(ours),
            Strong(f"{DIFFERS} {visible(theirs)}") if ours != theirs else visible(ours),
        ]
        for i, (ours, theirs) in enumerate(zip(trace.path, other.path, strict=True))
        if trace.path[max(i - 1, 0) : i + 2] != other.path[max(i - 1, 0) : i + 2]
    ]
    gap = probability(trace.log_prob - other.log_prob)
    verdict = (
        "a tie, which goes to the earlier state." if gap == "1" else f"{gap} times less likely."
    )
    parts += [
        f"The best path that way is {_tagged(other)}",
        f"It scores {score(other.log_prob, log)} against {score(trace.log_prob, log)}: {verdict}",
        Table(["#", "word", "winner", "rival"], paths, "nttt"),
    ]
    if factors := differing_factors(trace, other):
        rows = [
            [
                *_place(trace, i),
                kind,
                score(ours, log),
                score(theirs, log),
                probability(ours - theirs),
            ]
            for i, kind, ours, theirs in factors
        ]
        worst = max(factors, key=lambda factor: factor.log_winner - factor.log_rival)
        arc = other.best_arcs[worst.position]
        what = transition_name(arc)
        if worst.kind == "emission":
            what = f"of {trace.words[worst.position]} as {arc.target.state}"
        parts += [
            Table(["#", "word", "factor", "winner", "rival", "ratio"], rows, "nttnnn"),
            f"A ratio above 1 favours the winner. The rival lost most on the {worst.kind} {what}.",
        ]
    return parts


def _share(trace: Trace, log_prob: float) -> str:
    return percentage(math.exp(log_prob - trace.log_total))


def _place(trace: Trace, position: int) -> list[str]:
    if position == len(trace.words):
        return ["", "(end)"]
    return [str(position + 1), visible(trace.words[position])]


def _tagged(trace: Trace) -> str:
    return " ".join(map("/".join, zip(trace.words, trace.tags, strict=True)))
