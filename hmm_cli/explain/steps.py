"""Every product that fills a trellis, and the counts behind each factor."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from hmm_cli.errors import HmmError, visible
from hmm_cli.explain.trace import BACKWARD, VITERBI, Arc, Trace
from hmm_cli.explain.view import View
from hmm_cli.figures import score
from hmm_cli.render.report import BEST, Heading, Report, Strong, Table

MAX_PRODUCTS = 20_000  # some hundreds of pages
SENTENCE_CLUES = (
    "A word with several candidates has a last factor: exp(the summed weights of its sentence "
    "clues). Those weights are fitted, not counted. Nearly every sentence holds a core state: {}."
)


def all_arcs(trace: Trace, algorithm: str) -> Iterator[list[Arc]]:
    """The products at each word, and at the end if the model has one."""
    widths = [1, *(len(trace.live(i, algorithm)) for i in range(len(trace.words)))]
    if (count := sum(a * b for a, b in pairwise(widths))) > MAX_PRODUCTS:
        raise HmmError(f"`steps` shows at most {MAX_PRODUCTS:,} products, and this has {count:,}")
    return (trace.arcs_into(position, algorithm) for position in range(trace.steps))


def formula(view: View) -> str:
    """The recurrence's product, in words."""
    terms = ["previous", "transition", "emission"]
    if view.algorithm == BACKWARD:
        terms = ["transition", "next emission", "next cell"]
    return (" + " if view.log else " × ").join(terms)


def product(arc: Arc, view: View) -> str:
    """The first word has no previous cell, and the end emits nothing."""
    factors = [arc.log_transition, *[arc.log_emission] * bool(arc.target.state)]
    if view.algorithm == BACKWARD:
        factors += [arc.target.log_backward] * bool(arc.target.state)
    elif arc.source.state:
        factors.insert(0, arc.source.log_score(view.algorithm))
    terms = (" + " if view.log else " × ").join(score(factor, view.log) for factor in factors)
    return f"{terms} = {score(arc.log_product(view.algorithm), view.log)}"


def transition_name(arc: Arc) -> str:
    """`Noun → Verb`."""
    return visible(f"{arc.source.state or 'start'} → {arc.target.state or 'end'}")


def steps(trace: Trace, view: View) -> Report:
    """A section for each word, in the order that the algorithm takes them."""
    rule = (
        f"{BEST} wins its cell."
        if view.algorithm == VITERBI
        else "A cell is the sum of its products."
    )
    parts: Report = [Heading("Every step"), rule, *trace.model.legend]
    if clues := trace.model.sentence_clues:
        parts.append(SENTENCE_CLUES.format(", ".join(clues.core_names)))
    if (power := trace.model.confidence_power) != 1:
        parts.append(
            f"A tag's confidence is its share once each path is raised to the power {power}."
        )
    backward = view.algorithm == BACKWARD
    for position, arcs in list(enumerate(all_arcs(trace, view.algorithm)))[
        :: -1 if backward else 1
    ]:
        if not arcs:
            continue
        filled = position - backward
        if 0 <= filled < len(trace.words):
            parts.append(Heading(f"{filled + 1}. {trace.words[filled]}"))
        else:
            parts.append(Heading(f"{'Start' if backward else 'End'} of the sentence"))
        if position < len(trace.words):
            about = trace.about(position)
            parts += (
                [f"Next word: {trace.words[position]}.", *about] if backward and about else about
            )
        headers = ["state", "to" if backward else "from", f"{formula(view)} = product"]
        parts.append(Table(headers, list(_products(arcs, view)), "tta"))
        if factors := _factors(trace, arcs, view.log):
            parts.append(
                Table(
                    ["factor", "from the counts" if trace.model.counts else "as written"],
                    factors,
                    "ta",
                )
            )
    return parts


def _products(arcs: list[Arc], view: View) -> Iterator[list[str]]:
    backward = view.algorithm == BACKWARD
    edges = ("start", "end") if backward else ("end", "start")
    for cell, group in groupby(arcs, lambda arc: arc.source if backward else arc.target):
        own, name = list(group), visible(cell.state) or edges[0]
        for arc in own:
            text = product(arc, view)
            won = (
                view.algorithm == VITERBI
                and arc.source.state == cell.previous
                and cell.log_best > float("-inf")
            )
            other = arc.target if backward else arc.source
            yield [
                name,
                visible(other.state) or edges[1],
                Strong(f"{BEST} {text}") if won else text,
            ]
        if view.algorithm != VITERBI and len(own) > 1:
            terms = [score(arc.log_product(view.algorithm), view.log) for arc in own]
            total = (
                f"ln({' + '.join(f'exp({t})' for t in terms)})" if view.log else " + ".join(terms)
            )
            yield [
                name,
                "sum",
                Strong(f"{total} = {score(cell.log_score(view.algorithm), view.log)}"),
            ]


def _factors(trace: Trace, arcs: list[Arc], log: bool) -> list[list[str]]:
    def worked(arithmetic: str, log_value: float) -> str:
        return f"{f'ln({arithmetic})' if log else arithmetic} = {score(log_value, log)}"

    transitions, emissions = [], {}
    for arc in arcs:
        if arithmetic := trace.transition_working(arc):
            transitions.append([transition_name(arc), worked(arithmetic, arc.log_transition)])
        if arc.target.state and (arithmetic := trace.emission_working(arc)):
            name = f"{trace.words[arc.target.position]} as {arc.target.state}"
            if trace.model.emission_looks_back:
                name += f" after {arc.source.state or 'start'}"
            emissions[visible(name)] = worked(arithmetic, arc.log_emission)
    return transitions + list(map(list, emissions.items()))
