"""Draws a trellis: a column per word, a node per live cell, and an arrow per backpointer."""

from collections.abc import Iterator, Sequence
from html import escape

from rich.cells import cell_len

from hmm_cli.errors import visible
from hmm_cli.explain.numbers import percentage, score
from hmm_cli.explain.parts import BEST
from hmm_cli.explain.report import live_states
from hmm_cli.explain.rival import Rival
from hmm_cli.explain.story import Story

CHARACTER = 8.6  # pixels across, in a 14-pixel monospaced font
MARGIN, HEADER, FOOTER = 20, 40, 56
ROW, NODE_HEIGHT, GAP = 48, 30, 56
INK, FAINT, WINNER, RIVAL = "#1f2933", "#7b8794", "#0b6e4f", "#b45309"
_FILL = {FAINT: "#f5f7fa", WINNER: "#d9f2e6", RIVAL: "#fdebd0"}


def drawing(stories: Sequence[tuple[Story, Rival | None, bool]], caption: str) -> str:
    """One self-contained picture, with a trellis for each sentence."""
    shapes: list[str] = []
    top, width = float(MARGIN), 0.0
    for story, rival, log in stories:
        plan = _Plan(story, rival, log, top)
        shapes += plan.shapes()
        top, width = plan.bottom, max(width, plan.right)
    notes = [f"{BEST} best path; arrows are backpointers"]
    if any(rival and rival.story for _, rival, _ in stories):
        notes.append("dashed: the best path through the tag asked about")
    for note in filter(None, [*notes, caption]):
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
    title = escape(visible(" ".join(word for story, _, _ in stories for word in story.words)))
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

    def __init__(self, story: Story, rival: Rival | None, log: bool, top: float) -> None:
        self._story, self._log, self._top = story, log, top
        self._rival_path = rival.story.path if rival and rival.story else story.path
        states = live_states(story)
        self._y = {state: top + HEADER + ROW * (i + 0.5) for i, state in enumerate(states)}
        self.bottom = top + HEADER + ROW * len(states) + FOOTER
        self._labels_end = MARGIN + max(map(_width, states))
        scores = (score(cell.log_prob, log) for row in story.rows for cell in row.cells)
        self._half = (max(map(_width, scores)) + 4 * CHARACTER) / 2  # of a node's width
        self._x: list[float] = []
        edge = self._labels_end + MARGIN
        for word, tag in zip(story.words, story.tags, strict=True):
            span = max(2 * self._half, _width(word) - GAP / 2, _width(tag) - GAP / 2)
            self._x.append(edge + span / 2)
            edge += span + GAP
        self.right = edge - GAP + MARGIN / 2

    def shapes(self) -> Iterator[str]:
        for state, y in self._y.items():
            yield _line(self._labels_end + 8, y, self.right, y, 'stroke="#e4e7eb"')
            yield _text(self._labels_end, y, state, INK, anchor="end")
        yield from self._arrows()
        for position, (x, row) in enumerate(zip(self._x, self._story.rows, strict=True)):
            yield _text(x, self._top + 8, row.word, INK, bold=True)
            if row.familiarity != "known":
                yield _text(x, self._top + 26, f"({row.familiarity})", FAINT, size=12)
            for cell in row.cells:
                rivals = cell.state == self._rival_path[position]
                colour = WINNER if cell.on_path else RIVAL if rivals else FAINT
                y, label = self._y[cell.state], score(cell.log_prob, self._log)
                yield (
                    f'<rect x="{x - self._half:.1f}" y="{y - NODE_HEIGHT / 2:.1f}" rx="8" '
                    f'width="{2 * self._half:.1f}" height="{NODE_HEIGHT}" '
                    f'fill="{_FILL[colour]}" {_stroke(colour)}/>'
                )
                yield _text(x, y, f"{BEST} " * cell.on_path + label, INK, bold=cell.on_path)
            y = self.bottom - FOOTER + 14
            yield _text(x, y, self._story.tags[position], WINNER, bold=True)
            yield _text(x, y + 18, percentage(row.confidence), FAINT, size=12)

    def _arrows(self) -> Iterator[str]:
        for position in range(1, len(self._x)):
            step = slice(position - 1, position + 1)
            arrows = {
                (cell.previous, cell.state): FAINT for cell in self._story.rows[position].cells
            }
            for path, colour in ((self._rival_path, RIVAL), (self._story.path, WINNER)):
                previous, state = path[step]
                arrows.pop((previous, state), None)  # so that it is drawn last, on top
                arrows[previous, state] = colour
            left, right = self._x[position - 1] + self._half, self._x[position] - self._half
            for (previous, state), colour in arrows.items():
                style = f'{_stroke(colour)} marker-end="url(#head{colour[1:]})"'
                yield _line(right, self._y[state], left + 1, self._y[previous], style)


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
