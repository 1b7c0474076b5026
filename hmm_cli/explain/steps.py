"""The "Every step" section of a report: each product that fills a trellis, and its counts.

A *step* is all the arcs between one position and the position before it. Viterbi and the forward
algorithm use them to fill the later position's cells. The backward algorithm takes the steps in
reverse, and fills the earlier position's cells.
"""

import math
from itertools import groupby, pairwise

from hmm_cli.errors import HmmError, visible
from hmm_cli.explain.notes import modesty_notes
from hmm_cli.explain.phrases import formula, product, times_sign, transition_name
from hmm_cli.explain.trace import BACKWARD, POSTERIOR, START, VITERBI, Arc, Cell, Trace
from hmm_cli.explain.view import View
from hmm_cli.figures import score
from hmm_cli.render.report import BEST, Heading, Kind, Report, Strong, Table

MAX_PRODUCTS = 20_000  # some hundreds of pages
_SENTENCE_CLUES_LEGEND = (
    "- sentence: what the rest of the sentence suggests. Many clues give points to some states, "
    "and this part is e to the power of their sum. Only the strongest few are listed, so those do "
    "not add up to it. The points were learnt by trial and error. A core word is of a kind that "
    "nearly every sentence has, such as a verb. Its states are {}."
)


def all_arcs(trace: Trace, algorithm: str) -> list[list[Arc]]:
    """The arcs that an algorithm works out into each word, and into the end if the model has one.

    It is an error if there are too many to show.
    """
    word_widths = [len(trace.live(position, algorithm)) for position in range(len(trace.words))]
    widths = [1, *word_widths, int(trace.model.has_end)]  # the start and any end have one cell
    count = sum(sources * targets for sources, targets in pairwise(widths))
    if count > MAX_PRODUCTS:
        raise HmmError(f"`steps` shows at most {MAX_PRODUCTS:,} products, and this has {count:,}")
    return [trace.arcs_into(position, algorithm) for position in range(trace.step_count)]


def steps_section(trace: Trace, view: View) -> Report:
    """A legend, and then the working of every step, in the order that the algorithm takes them."""
    if view.algorithm == POSTERIOR:
        return [] if trace.error else [Heading("Every step"), _posteriors_table(trace, view)]
    parts: Report = [Heading("Every step"), *_legend(trace, view)]
    steps = list(enumerate(all_arcs(trace, view.algorithm)))
    if view.algorithm == BACKWARD:
        steps.reverse()
    for position, arcs in steps:
        if arcs:
            parts += _step(trace, view, position, arcs)
    return parts


def _legend(trace: Trace, view: View) -> list[str]:
    """The paragraphs that say how to read the working of this algorithm and this model."""
    model = trace.model
    if view.algorithm == VITERBI:
        paragraphs = [f"A cell keeps the largest of its products, which is marked {BEST} below."]
    else:
        paragraphs = ["A cell is the sum of its products."]
    paragraphs += model.legend
    if model.sentence_clues:
        paragraphs.append(_SENTENCE_CLUES_LEGEND.format(", ".join(model.sentence_clues.core_names)))
    return paragraphs + modesty_notes(trace)


def _posteriors_table(trace: Trace, view: View) -> Table:
    """A table of the arithmetic behind every cell's posterior."""
    times, over = ("+", "-") if view.log else ("×", "/")
    rows = []
    for position, word in enumerate(trace.words):
        for cell in trace.live(position, POSTERIOR):
            logs = cell.log_forward, cell.log_backward, trace.log_total, cell.log_share
            forward, backward, total, share = (score(each, view.log) for each in logs)
            working = f"{forward} {times} {backward} {over} {total} = {share}"
            rows.append([str(position + 1), visible(word), visible(cell.state), working])
    headers = ["#", "word", "state", f"forward {times} backward {over} total = posterior"]
    return Table(headers, rows, [Kind.NUMBER, Kind.TEXT, Kind.TEXT, Kind.ARITHMETIC])


def _step(trace: Trace, view: View, position: int, arcs: list[Arc]) -> Report:
    """The working of the arcs into one position: notes on its word, products, and factors."""
    is_backward = view.algorithm == BACKWARD
    filled_position = position - 1 if is_backward else position
    parts: Report = [_heading(trace, filled_position)]
    if position < len(trace.words):
        about = trace.about(position)
        if about and is_backward:  # the heading names the word before this one
            parts.append(f"Next word: {trace.words[position]}.")
        parts += about

    parts.append(_products_table(trace, arcs, view))
    factors = _transition_rows(trace, arcs, view) + _emission_rows(trace, arcs, view)
    if factors:
        origin = "from the counts" if trace.model.counts else "as written"
        parts.append(Table(["factor", origin], factors, [Kind.TEXT, Kind.ARITHMETIC]))
    if trace.model.adjusts:
        parts += _adjustments(trace, view, position, arcs)
    return parts


def _adjustments(trace: Trace, view: View, position: int, arcs: list[Arc]) -> Report:
    """A table of the parts of each arc's adjustment, and the reasons for the best path's."""
    sign = f" {times_sign(view)} "
    rows = []
    for arc in arcs:
        assert arc.factors.adjustment is not None
        terms = [score(math.log(part.value), view.log) for part in trace.adjustments(arc)]
        working = f"{sign.join(terms)} = {score(arc.factors.adjustment, view.log)}"
        rows.append([transition_name(arc), working])
    best = trace.best_arcs[position]
    parts = trace.adjustments(best)
    header = f"{sign.join(part.name for part in parts)} = adjustment"
    return [
        Table(["step", header], rows, [Kind.TEXT, Kind.ARITHMETIC]),
        f"The best path takes the step {transition_name(best)}. Its adjustment comes from:",
        *(f"- {part.name}, {part.value:.4g}. {part.reason}" for part in parts if part.reason),
    ]


def _heading(trace: Trace, position: int) -> Heading:
    """The heading of the step that fills the cells at a position, such as "2. bark"."""
    if position == START:
        return Heading("Start of the sentence")
    if position == len(trace.words):
        return Heading("End of the sentence")
    return Heading(f"{position + 1}. {trace.words[position]}")


def _products_table(trace: Trace, arcs: list[Arc], view: View) -> Table:
    """A table of one step's products, grouped by the cell that they fill."""
    is_backward = view.algorithm == BACKWARD
    rows = []
    for cell, group in groupby(arcs, lambda arc: arc.source if is_backward else arc.target):
        rows += _product_rows(cell, list(group), view)
    return Table(
        headers=["state", "to" if is_backward else "from", f"{formula(trace, view)} = product"],
        rows=rows,
        kinds=[Kind.TEXT, Kind.TEXT, Kind.ARITHMETIC],
    )


def _product_rows(cell: Cell, arcs: list[Arc], view: View) -> list[list[str]]:
    """A row for each arc that fills a cell. Viterbi marks the winner, and the others add a sum."""
    name = visible(cell.name)
    rows = []
    for arc in arcs:
        other_end = arc.target if view.algorithm == BACKWARD else arc.source
        text = product(arc, view)
        if view.algorithm == VITERBI and _wins_its_cell(arc):
            text = Strong(f"{BEST} {text}")
        rows.append([name, visible(other_end.name), text])
    if view.algorithm != VITERBI and len(arcs) > 1:
        rows.append([name, "sum", Strong(_sum_of_products(cell, arcs, view))])
    return rows


def _wins_its_cell(arc: Arc) -> bool:
    """Whether Viterbi took its score for an arc's target from this arc. A 0 wins nothing."""
    return arc.source.state == arc.target.previous and arc.target.log_best > -math.inf


def _sum_of_products(cell: Cell, arcs: list[Arc], view: View) -> str:
    """The sum by which some arcs fill a cell, such as "0.0384 + 0.002 = 0.0404"."""
    terms = [score(arc.log_product(view.algorithm), view.log) for arc in arcs]
    total = score(cell.log_score(view.algorithm), view.log)
    if view.log:
        exponentials = " + ".join(f"exp({term})" for term in terms)
        return f"ln({exponentials}) = {total}"
    return f"{' + '.join(terms)} = {total}"


def _transition_rows(trace: Trace, arcs: list[Arc], view: View) -> list[list[str]]:
    """The name and the working of each arc's transition, where the model has working to show."""
    rows = []
    for arc in arcs:
        working = trace.transition_working(arc)
        if working:
            rows.append([transition_name(arc), _equation(working, arc.factors.transition, view)])
    return rows


def _emission_rows(trace: Trace, arcs: list[Arc], view: View) -> list[list[str]]:
    """The name and the working of each emission of some arcs, once however many arcs share it."""
    rows = []
    for cell, log_emission in {arc.target: arc.factors.emission for arc in arcs}.items():
        if log_emission is not None and (working := trace.emission_working(cell)):
            name = visible(f"{trace.words[cell.position]} as {cell.state}")
            rows.append([name, _equation(working, log_emission, view)])
    return rows


def _equation(working: str, log_value: float, view: View) -> str:
    """A factor's working and its value, as "2 / 5 = 0.4" or as "ln(2 / 5) = -0.9163"."""
    if view.log:
        working = f"ln({working})"
    return f"{working} = {score(log_value, view.log)}"
