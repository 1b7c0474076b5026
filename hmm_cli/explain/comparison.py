"""The sections of a report that set another path beside the winner, factor by factor.

That path is the answer to a "why not?" question, or else one that the user has given.
"""

import math

from hmm_cli.explain.given import GivenPath
from hmm_cli.explain.phrases import (
    differing,
    numbered_word,
    state_name,
    tagged_sentence,
    transition_name,
)
from hmm_cli.explain.rival import Factor, Rival, differing_factors, side_by_side
from hmm_cli.explain.trace import Trace
from hmm_cli.explain.view import View
from hmm_cli.figures import probability, score
from hmm_cli.render.report import Heading, Kind, Report, Table


def why_not_section(winner: Trace, view: View, rival: Rival) -> Report:
    """The section that answers one question: how the rival lost, or why it has no path."""
    question = rival.question
    parts: Report = [Heading(f"Why not {winner.words[question.position]} as {question.tag}?")]
    if question.note:
        parts.append(question.note)
    if rival.trace is None:
        return [*parts, rival.reason]

    if rival.cut:
        parts.append(rival.cut)
    parts.append(f"The best path that way is {tagged_sentence(winner.words, rival.trace.tags)}")
    parts.append(_verdict(winner, rival.trace.log_prob, view))
    parts.append(_states_table(winner, rival.trace))
    factors = differing_factors(winner, rival.trace)
    if factors:
        parts.append(_factors_table(winner, factors, view, "rival"))
        loss = _greatest_loss(rival.trace, factors)
        parts.append(f"A ratio above 1 favours the winner. The rival lost most on the {loss}.")
    return parts


def given_path_section(winner: Trace, view: View, given: GivenPath) -> Report:
    """The section that scores a path which the user has given."""
    table = _factors_table(winner, side_by_side(winner, given.steps), view, "given")
    total = Factor(0, "product", winner.log_prob, given.log_prob)
    is_best = given.states == winner.path
    return [
        Heading("The given path"),
        f"It is {tagged_sentence(winner.words, given.states)}",
        "That is the best path." if is_best else _verdict(winner, given.log_prob, view),
        table._replace(footer=["", "", *_factor_cells(total, view)]),
        "The winner is the best path, and a ratio above 1 favours it.",
    ]


def _verdict(winner: Trace, log_prob: float, view: View) -> str:
    """The paragraph that gives another path's score, and says how far behind the winner it is."""
    if log_prob == -math.inf:
        return "It is impossible, because one of its factors is 0."
    scores = f"{score(log_prob, view.log)} against {score(winner.log_prob, view.log)}"
    ratio = probability(abs(winner.log_prob - log_prob))
    if ratio == "1":
        return f"It scores {scores}: a tie, which goes to the earlier state."
    if log_prob > winner.log_prob:
        return f"It scores {scores}, so it would have won if it had been in the trellis."
    return f"It scores {scores}: {ratio} times less likely."


def _states_table(winner: Trace, rival: Trace) -> Table:
    """A table of both paths' states, at the words where they differ and the words next to those."""
    pairs = list(zip(winner.path, rival.path, strict=True))
    parted = {position for position, (won, lost) in enumerate(pairs) if won != lost}
    rows = []
    for position, (won, lost) in enumerate(pairs):
        names = [state_name(winner, won), state_name(winner, lost)]
        if position in parted:
            rows.append([*numbered_word(winner, position), names[0], differing(names[1])])
        elif position - 1 in parted or position + 1 in parted:
            rows.append([*numbered_word(winner, position), *names])
    return Table(
        headers=["#", "word", "winner", "rival"],
        rows=rows,
        kinds=[Kind.NUMBER, Kind.TEXT, Kind.TEXT, Kind.TEXT],
    )


def _factors_table(winner: Trace, factors: list[Factor], view: View, other: str) -> Table:
    """A table of some factors on the winner and on the path called `other`, with their ratios."""
    rows = [
        [*numbered_word(winner, factor.position), *_factor_cells(factor, view)]
        for factor in factors
    ]
    return Table(
        headers=["#", "word", "factor", "winner", other, "ratio"],
        rows=rows,
        kinds=[Kind.NUMBER, Kind.TEXT, Kind.TEXT, Kind.NUMBER, Kind.NUMBER, Kind.NUMBER],
    )


def _factor_cells(factor: Factor, view: View) -> list[str]:
    """A factor's name, its value on both paths, and their ratio unless that divides by 0."""
    ratio = probability(factor.log_ratio) if factor.log_rival > -math.inf else ""
    scores = [score(factor.log_winner, view.log), score(factor.log_rival, view.log)]
    return [factor.kind, *scores, ratio]


def _greatest_loss(rival: Trace, factors: list[Factor]) -> str:
    """Name the factor that cost a rival most, as in "emission of bark as Noun"."""
    worst = max(factors, key=lambda factor: factor.log_ratio)
    arc = rival.best_arcs[worst.position]
    if worst.kind == "emission":
        return f"emission of {rival.words[worst.position]} as {state_name(rival, arc.target.state)}"
    if worst.kind == "adjustment":
        return f"adjustment to the step {transition_name(arc)}"
    return f"transition {transition_name(arc)}"
