"""Draws a trellis: a column per word, a node per cell shown, and an arrow per backpointer."""

from collections.abc import Callable, Iterator, Sequence
from html import escape

from rich.cells import cell_len

from hmm_cli.errors import visible
from hmm_cli.explain.report import hidden_note, overfull_rows
from hmm_cli.explain.rival import Rival
from hmm_cli.explain.trace import VITERBI, Trace
from hmm_cli.explain.view import View
from hmm_cli.figures import percentage, score
from hmm_cli.render.report import BEST

CHARACTER = 8.6  # pixels across, in a 14-pixel monospaced font
MARGIN, HEADER, FOOTER = 20, 40, 56
ROW, NODE_HEIGHT, GAP = 48, 30, 112
EDGE_HALF, LABEL_SIZE = 30, 11  # half the width of the start and end nodes; the factors' font
INK, FAINT, WINNER, RIVAL = "#1f2933", "#7b8794", "#0b6e4f", "#b45309"
_FILL = {FAINT: "#f5f7fa", WINNER: "#d9f2e6", RIVAL: "#fdebd0"}


def drawing(
    sentences: Sequence[tuple[Trace, View, Sequence[Rival]]],
    caption: str,
    reword: Callable[[str], str],
) -> str:
    """One self-contained picture, with a trellis for each sentence."""
    shapes: list[str] = []
    notes = [f"{BEST} best path; arrows are backpointers; beside them, transition and emission"]
    top, width, hidden = float(MARGIN), 0.0, 0
    for trace, view, rivals in sentences:
        plan = _Plan(trace, view, rivals, top)
        shapes += plan.shapes()
        top, width, hidden = plan.bottom, max(width, plan.right), hidden + plan.hidden
        for rival in rivals:
            asked = f"{trace.words[rival.question.position]} as {rival.question.tag}"
            notes += [f"{asked}: {rival.reason or 'the dashed path'}", rival.question.note]
        notes += [*overfull_rows(trace), str(trace.error or "")]
    for note in map(reword, filter(None, dict.fromkeys([*notes, *hidden_note(hidden), caption]))):
        top += 18
        shapes.append(_text(MARGIN, top, note, FAINT, anchor="start", size=12))
        width = max(width, MARGIN + _width(note) * 12 / 14)
    size = f'width="{width + MARGIN:.0f}" height="{top + MARGIN:.0f}"'
    heads = "".join(
        f'<marker id="head{colour[1:]}" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="9" '
        f'markerHeight="9" markerUnits="userSpaceOnUse" orient="auto">'
        f'<path d="M0 0L10 5L0 10z" fill="{colour}"/></marker>'
        for colour in _FILL
    )
    title = escape(visible(" ".join(word for trace, _, _ in sentences for word in trace.words)))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
            f'viewBox="0 0 {width + MARGIN:.0f} {top + MARGIN:.0f}" role="img" '
            'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14">',
            f"<title>Viterbi trellis: {title}</title>",
            f"<defs>{heads}</defs>",
            f'<rect {size} fill="#ffffff"/>',
            *shapes,
            "</svg>\n",
        ]
    )


class _Plan:
    """Where one sentence's nodes go."""

    def __init__(self, trace: Trace, view: View, rivals: Sequence[Rival], top: float) -> None:
        self._trace, self._log, self._top = trace, view.log, top
        self._rivals = [rival.trace.path for rival in rivals if rival.trace]
        self._cells, self.hidden = view._replace(algorithm=VITERBI).shown(trace, rivals)
        shown = {cell.state for cells in self._cells for cell in cells}
        states = [state for state in trace.model.states.names if state in shown]
        self._y = {state: top + HEADER + ROW * (i + 0.5) for i, state in enumerate(states)}
        self.bottom = top + HEADER + ROW * max(len(states), 1) + FOOTER
        self._y[""] = top + HEADER + ROW * (len(states) // 2)  # the start and end, between rows
        self._labels_end = MARGIN + max(map(_width, states), default=0)
        scores = (score(cell.log_best, self._log) for cells in self._cells for cell in cells)
        self._half = (max(map(_width, scores), default=0) + 4 * CHARACTER) / 2  # of a node's width
        self._x = {-1: self._labels_end + MARGIN + EDGE_HALF}
        edge = self._x[-1] + EDGE_HALF + GAP
        for position, word in enumerate(trace.words):
            span = max(
                2 * self._half,
                *(_width(t) - GAP / 2 for t in [word, *trace.tags[position : position + 1]]),
            )
            self._x[position] = edge + span / 2
            edge += span + GAP
        self._has_end = len(trace.best_arcs) > len(trace.words)
        self._x[len(trace.words)] = edge + EDGE_HALF
        self.right = edge + (2 * EDGE_HALF if self._has_end else -GAP) + MARGIN / 2

    def shapes(self) -> Iterator[str]:
        trace = self._trace
        for state, y in self._y.items():
            if state:
                yield _line(self._labels_end + 8, y, self.right, y, 'stroke="#eef0f3"')
                yield _text(self._labels_end, y, state, INK, anchor="end")
        yield from self._arrows()
        yield from self._node(-1, "", "start", WINNER)
        if self._has_end:
            yield from self._node(len(trace.words), "", "end", WINNER)
        for position, cells in enumerate(self._cells):
            x = self._x[position]
            yield _text(x, self._top + 8, trace.words[position], INK, bold=True)
            if trace.familiarity[position] != "known":
                yield _text(x, self._top + 26, f"({trace.familiarity[position]})", FAINT, size=12)
            for cell in cells:
                won = cell in trace.best_cells
                rivals = any(path[position] == cell.state for path in self._rivals)
                label = f"{BEST} " * won + score(cell.log_best, self._log)
                yield from self._node(
                    position, cell.state, label, WINNER if won else RIVAL if rivals else FAINT
                )
            for tag in trace.tags[position : position + 1]:
                y = self.bottom - FOOTER + 14
                yield _text(x, y, tag, WINNER, bold=True)
                yield _text(x, y + 18, percentage(trace.confidence[position]), FAINT, size=12)
        yield from self._factors()

    def _node(self, position: int, state: str, label: str, colour: str) -> Iterator[str]:
        x, y, half = self._x[position], self._y[state], self._half if state else EDGE_HALF
        yield (
            f'<rect x="{x - half:.1f}" y="{y - NODE_HEIGHT / 2:.1f}" rx="{8 if state else 15}" '
            f'width="{2 * half:.1f}" height="{NODE_HEIGHT}" '
            f'fill="{_FILL[colour]}" {_stroke(colour)}/>'
        )
        yield _text(x, y, label, INK, bold=colour == WINNER)

    def _ends(self, position: int, previous: str, state: str) -> tuple[float, float, float, float]:
        """From a cell back to the one before."""
        right = self._x[position] - (self._half if state else EDGE_HALF)
        left = self._x[position - 1] + (self._half if previous else EDGE_HALF)
        return right, self._y[state], left + 1, self._y[previous]

    def _arrows(self) -> Iterator[str]:
        paths = [*((path, RIVAL) for path in self._rivals), (self._trace.path, WINNER)]
        for position, cells in enumerate([*self._cells, *[[]] * self._has_end]):
            drawn = {cell.state for cell in self._cells[position - 1]} if position else {""}
            arrows = {
                (cell.previous, cell.state): FAINT for cell in cells if cell.previous in drawn
            }
            for path, colour in paths if self._trace.path else ():
                previous, state = ["", *path, ""][position : position + 2]
                arrows.pop((previous, state), None)  # so that it is drawn last, on top
                arrows[previous, state] = colour
            for step, colour in arrows.items():
                style = f'{_stroke(colour)} marker-end="url(#head{colour[1:]})"'
                yield _line(*self._ends(position, *step), style)

    def _factors(self) -> Iterator[str]:
        """Each arc of the best path has its two factors on a label."""
        for position, arc in enumerate(self._trace.best_arcs):
            x1, y1, x2, y2 = self._ends(position, arc.source.state, arc.target.state)
            factors = [arc.log_transition, *[arc.log_emission] * bool(arc.target.state)]
            lines = [
                f"{'+' if self._log else '×'} {score(factor, self._log)}" for factor in factors
            ]
            x, y = (x1 + x2) / 2, (y1 + y2) / 2
            half = max(map(_width, lines)) * LABEL_SIZE / 28 + 3
            yield (
                f'<rect x="{x - half:.1f}" y="{y - 7 * len(lines):.1f}" width="{2 * half:.1f}" '
                f'height="{14 * len(lines)}" rx="3" fill="#ffffff" fill-opacity="0.92"/>'
            )
            for i, line in enumerate(lines):
                yield _text(x, y + 13 * i - 6.5 * (len(lines) - 1), line, WINNER, size=LABEL_SIZE)


def _width(text: str) -> float:
    return cell_len(visible(text)) * CHARACTER


def _stroke(colour: str) -> str:
    dashes = ' stroke-dasharray="5 3"' * (colour == RIVAL)
    return f'stroke="{colour}" stroke-width="{1 if colour == FAINT else 2.2}"{dashes}'


def _line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" {style}/>'


def _text(
    x: float,
    y: float,
    text: str,
    colour: str,
    *,
    anchor: str = "middle",
    size: int = 14,
    bold: bool = False,
) -> str:
    """Text whose middle is at height y."""
    weight = ' font-weight="bold"' * bold
    return (
        f'<text x="{x:.1f}" y="{y + size * 0.35:.1f}" fill="{colour}" text-anchor="{anchor}" '
        f'font-size="{size}"{weight}>{escape(visible(text))}</text>'
    )
