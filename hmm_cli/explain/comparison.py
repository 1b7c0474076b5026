"""The "Why not?" section of a report, which sets a rival path beside the winner.

It shows where the two paths part, and then the factors that make up the gap between their scores.
"""

from hmm_cli.errors import visible
from hmm_cli.explain.phrases import DIFFERS, numbered_word, tagged_sentence, transition_name
from hmm_cli.explain.rival import Factor, Rival, differing_factors
from hmm_cli.explain.trace import Trace
from hmm_cli.explain.view import View
from hmm_cli.figures import probability, score
from hmm_cli.render.report import Heading, Kind, Report, Strong, Table


def why_not_section(winner: Trace, view: View, rival: Rival) -> Report:
    """The section that answers one question: how the rival lost, or why it has no path."""
    question = rival.question
    parts: Report = [Heading(f"Why not {winner.words[question.position]} as {question.tag}?")]
    if question.note:
        parts.append(question.note)
    if rival.trace is None:
        return [*parts, rival.reason]

    parts.append(f"The best path that way is {tagged_sentence(rival.trace)}")
    parts.append(_verdict(winner, rival.trace, view))
    parts.append(_states_table(winner, rival.trace))
    factors = differing_factors(winner, rival.trace)
    if factors:
        parts.append(_factors_table(winner, factors, view))
        loss = _greatest_loss(rival.trace, factors)
        parts.append(f"A ratio above 1 favours the winner. The rival lost most on the {loss}.")
    return parts


def _verdict(winner: Trace, rival: Trace, view: View) -> str:
    """The paragraph that gives both paths' scores, and says how far behind the rival is."""
    scores = f"{score(rival.log_prob, view.log)} against {score(winner.log_prob, view.log)}"
    ratio = probability(winner.log_prob - rival.log_prob)
    if ratio == "1":
        return f"It scores {scores}: a tie, which goes to the earlier state."
    return f"It scores {scores}: {ratio} times less likely."


def _states_table(winner: Trace, rival: Trace) -> Table:
    """A table of both paths' states, at the words where they differ and the words next to those."""
    pairs = list(zip(winner.path, rival.path, strict=True))
    differing = {position for position, (won, lost) in enumerate(pairs) if won != lost}
    rows = []
    for position, (won, lost) in enumerate(pairs):
        if position in differing:
            marked = Strong(f"{DIFFERS} {visible(lost)}")
            rows.append([*numbered_word(winner, position), visible(won), marked])
        elif position - 1 in differing or position + 1 in differing:
            rows.append([*numbered_word(winner, position), visible(won), visible(lost)])
    return Table(
        headers=["#", "word", "winner", "rival"],
        rows=rows,
        kinds=[Kind.NUMBER, Kind.TEXT, Kind.TEXT, Kind.TEXT],
    )


def _factors_table(winner: Trace, factors: list[Factor], view: View) -> Table:
    """A table of some factors, each with its value on both paths and the ratio of the two."""
    rows = [
        [
            *numbered_word(winner, factor.position),
            factor.kind,
            score(factor.log_winner, view.log),
            score(factor.log_rival, view.log),
            probability(factor.log_ratio),
        ]
        for factor in factors
    ]
    return Table(
        headers=["#", "word", "factor", "winner", "rival", "ratio"],
        rows=rows,
        kinds=[Kind.NUMBER, Kind.TEXT, Kind.TEXT, Kind.NUMBER, Kind.NUMBER, Kind.NUMBER],
    )


def _greatest_loss(rival: Trace, factors: list[Factor]) -> str:
    """Name the factor that cost a rival most, as in "emission of bark as Noun"."""
    worst = max(factors, key=lambda factor: factor.log_ratio)
    arc = rival.best_arcs[worst.position]
    if worst.kind == "emission":
        return f"emission of {rival.words[worst.position]} as {arc.target.state}"
    return f"transition {transition_name(arc)}"
