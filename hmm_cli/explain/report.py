"""Tells a story in headings, paragraphs and tables."""

from collections.abc import Iterator
from itertools import zip_longest

from hmm_cli.errors import HmmError, visible
from hmm_cli.explain.numbers import percentage, probability, score
from hmm_cli.explain.parts import BEST, Heading, Report, Strong, Table
from hmm_cli.explain.rival import Rival, differing_factors
from hmm_cli.explain.story import Arc, Cell, Row, Story
from hmm_cli.explain.workings import Workings, workings

MAX_PRODUCTS = 20_000  # shown by --steps: some hundreds of pages


def report(story: Story, rival: Rival | None, steps: bool, log: bool) -> Report:
    """The trellis, the best path's arithmetic and the backtrace, then whatever else was asked."""
    formula = "previous + transition + emission" if log else "previous × transition × emission"
    parts: Report = [
        Heading("Trellis" + " (natural logarithms)" * log),
        _grid(story, log),
        f"{BEST} is on the best path. Each cell's backpointer names the state it came from.",
        *(
            f"Words {run.start + 1} to {run.stop} are a run of rare or unknown words: "
            "the model is guessing there."
            for run in story.guessed_runs()
        ),
    ]
    if steps:
        parts += _steps(story, formula, log)
    rows = [
        [*_place(story, arc.position), visible(arc.state), _product(story, arc, log)]
        for arc in story.best_arcs
    ]
    backtrace = ["end"] * story.model.has_end + story.path[::-1] + ["start"]
    share = percentage(float(probability(story.log_prob - story.log_total)))
    parts += [
        Heading("Best path"),
        Table(["#", "word", "state", f"{formula} = cell"], rows, "ntta"),
        f"Backtrace: {' → '.join(backtrace)}",
        f"Result: {_tagged(story)}",
        f"This path scores {score(story.log_prob, log)}, which is {share} of the "
        f"{score(story.log_total, log)} that all paths score together.",
    ]
    return parts + _why_not(story, rival, log) if rival else parts


def all_arcs(story: Story) -> Iterator[list[Arc]]:
    """The products at each word, and at the end if the model has one."""
    widths = [1, *(len(row.cells) for row in story.rows)]
    if (count := sum(map(int.__mul__, widths, widths[1:]))) > MAX_PRODUCTS:
        raise HmmError(f"--steps shows at most {MAX_PRODUCTS:,} products, and this has {count:,}")
    return map(story.arcs_into, range(len(story.best_arcs)))


def live_states(story: Story) -> list[str]:
    """The states that have a cell somewhere in the sentence, in the model's order."""
    live = {cell.state for row in story.rows for cell in row.cells}
    return [state for state in story.model.states if state in live]


def _grid(story: Story, log: bool) -> Table:
    """A row per word and a column per state or, if that is too wide, a row per cell."""
    states = live_states(story)
    guessed = {position for run in story.guessed_runs() for position in run}
    grid, listing = [], []
    for position, row in enumerate(story.rows):
        label = [str(position + 1), visible(row.word), _mark(row, position in guessed)]
        confidence = percentage(row.confidence)
        cells = {
            cell.state: _marked(f"{score(cell.log_prob, log)}\n← {_previous(cell)}", cell.on_path)
            for cell in row.cells
        }
        tag = f"{visible(story.tags[position])}\n{confidence}"
        word = "\n".join(filter(None, label[1:]))
        grid.append([label[0], word, *(cells.get(state, "") for state in states), tag])

        ranked = sorted(row.cells, key=lambda cell: (not cell.on_path, -cell.log_prob))
        # The word goes beside its first cell, and its mark beside the second if there is one.
        beside = [(label[0], word)] if len(ranked) == 1 else [label[:2], ("", label[2])]
        for cell, left in zip_longest(ranked, beside):
            value = _marked(score(cell.log_prob, log), cell.on_path)
            rest = [visible(cell.state), value, _previous(cell), confidence * cell.on_path]
            listing.append([*(left or ("", "")), *rest])
    narrower = Table(["#", "word", "state", "score", "from", "P(tag)"], listing, "nttntn")
    headers = ["#", "word", *map(visible, states), "tag"]
    return Table(headers, grid, "nt" + "n" * len(states) + "n", narrower)


def _steps(story: Story, formula: str, log: bool) -> Report:
    source = workings(story)
    parts: Report = [Heading("Every step"), f"{BEST} wins its cell.", *source.legend]
    for position, arcs in enumerate(all_arcs(story)):
        if position < len(story.rows):
            winners = {(cell.previous, cell.state) for cell in story.rows[position].cells}
            parts += [Heading(". ".join(_place(story, position))), *source.about(position)]
        else:
            winners = {story.best_arcs[-1][1:3]}
            parts.append(Heading("End of the sentence"))
        rows = [
            [
                visible(arc.state) or "end",
                _previous(arc),
                _marked(_product(story, arc, log), (arc.previous, arc.state) in winners),
            ]
            for arc in arcs
        ]
        parts.append(Table(["state", "from", f"{formula} = product"], rows, "tta"))
        if factors := _factors(story, source, arcs, log):
            parts.append(Table(["factor", "from the counts"], factors, "ta"))
    return parts


def _factors(story: Story, source: Workings, arcs: list[Arc], log: bool) -> list[list[str]]:
    def worked(arithmetic: str, log_value: float) -> str:
        return f"{f'ln({arithmetic})' if log else arithmetic} = {score(log_value, log)}"

    transitions, emissions = [], {}
    for arc in arcs:
        if arithmetic := source.transition(arc):
            transitions.append([_transition(arc), worked(arithmetic, arc.log_transition)])
        if arc.state and (arithmetic := source.emission(arc)):
            # An emission that ignores the previous state is shown once.
            name = f"{story.words[arc.position]} as {arc.state}"
            key = name, worked(arithmetic, arc.log_emission)
            emissions[key] = name if key in emissions else f"{name} after {arc.previous or 'start'}"
    return transitions + [[visible(name), text] for (_, text), name in emissions.items()]


def _why_not(story: Story, rival: Rival, log: bool) -> Report:
    heading = Heading(f"Why not {story.words[rival.position]} as {rival.tag}?")
    if not (other := rival.story):
        return [heading, rival.reason]
    factors = differing_factors(story, other)
    paths = [
        [*_place(story, i), visible(ours), _marked(visible(theirs), ours != theirs, "≠")]
        for i, (ours, theirs) in enumerate(zip(story.path, other.path, strict=True))
        if story.path[max(i - 1, 0) : i + 2] != other.path[max(i - 1, 0) : i + 2]
    ]
    rows = [
        [
            *_place(story, position),
            kind,
            score(ours, log),
            score(theirs, log),
            probability(ours - theirs),
        ]
        for position, kind, ours, theirs in factors
    ]
    gap = probability(story.log_prob - other.log_prob)
    parts: Report = [
        heading,
        f"The best path that way is {_tagged(other)}",
        f"It scores {score(other.log_prob, log)} against {score(story.log_prob, log)}: "
        + (
            "a tie, which goes to the earlier state." if gap == "1" else f"{gap} times less likely."
        ),
        Table(["#", "word", "winner", "rival"], paths, "nttt"),
    ]
    if factors:
        worst = max(factors, key=lambda factor: factor.log_winner - factor.log_rival)
        arc = other.best_arcs[worst.position]
        what = _transition(arc)
        if worst.kind == "emission":
            what = f"of {story.words[arc.position]} as {arc.state}"
        parts += [
            Table(["#", "word", "factor", "winner", "rival", "ratio"], rows, "nttnnn"),
            f"A ratio above 1 favours the winner. The rival lost most on the {worst.kind} {what}.",
        ]
    return parts


def _product(story: Story, arc: Arc, log: bool) -> str:
    """The first word has no previous cell, and the end emits nothing."""
    factors = [arc.log_previous] * (arc.position > 0) + [arc.log_transition]
    factors += [arc.log_emission] * (arc.position < len(story.words))
    terms = (" + " if log else " × ").join(score(factor, log) for factor in factors)
    return f"{terms} = {score(arc.log_prob, log)}"


def _place(story: Story, position: int) -> list[str]:
    if position == len(story.words):
        return ["", "(end)"]
    return [str(position + 1), visible(story.words[position])]


def _previous(step: Cell | Arc) -> str:
    return visible(step.previous) or "start"


def _mark(row: Row, in_run: bool) -> str:
    return "" if row.familiarity == "known" else f"({row.familiarity}{', run' * in_run})"


def _marked(text: str, condition: bool, mark: str = BEST) -> str:
    return Strong(f"{mark} {text}") if condition else text


def _transition(arc: Arc) -> str:
    return visible(f"{arc.previous or 'start'} → {arc.state or 'end'}")


def _tagged(story: Story) -> str:
    return " ".join(map("/".join, zip(story.words, story.tags, strict=True)))
