"""Draws a trellis: a column per word, a node per cell shown, and an arrow per backpointer.

This file decides what is drawn, and in which colours. `svg_layout.py` says where it goes, and
`svg_shapes.py` writes the elements. Lengths are in pixels, and later shapes cover earlier ones.
"""

from collections.abc import Callable, Iterator, Sequence

from hmm_cli.explain import svg_shapes as shapes
from hmm_cli.explain.notes import hidden_cell_notes, overfull_row_notes
from hmm_cli.explain.phrases import times_sign
from hmm_cli.explain.rival import Rival, rival_paths
from hmm_cli.explain.svg_layout import MARGIN, Layout
from hmm_cli.explain.svg_shapes import FONT_SIZE, Pen, Point, text_width
from hmm_cli.explain.trace import START, VITERBI, Arc, Cell, Trace
from hmm_cli.explain.view import View
from hmm_cli.figures import percentage, score
from hmm_cli.model.states import BOUNDARY
from hmm_cli.render.report import BEST

INK = "#1f2933"  # the colour of most text
ROW_LINE = "#eef0f3"  # the colour of the line that leads the eye along a state's row
FAINT = Pen(colour="#7b8794", fill="#f5f7fa", width=1)  # for what is on no path of interest
WINNER = Pen(colour="#0b6e4f", fill="#d9f2e6", width=2.2)
RIVAL = Pen(colour="#b45309", fill="#fdebd0", width=2.2, is_dashed=True)

NODE_HEIGHT = 30
NODE_RADIUS = 8  # of the corners of a word's node
BOUNDARY_NODE_RADIUS = NODE_HEIGHT // 2  # which makes the start and the end round at each side
ROW_LINE_GAP = 8  # between a state's label and its line
WORD_DROP = 8  # from the top of the header to the middle of the word
TAG_DROP = 14  # from the top of the footer to the middle of the tag
NOTE_SIZE = 12  # the font of notes, and of the line under a word or a tag
NOTE_SPACING = 18  # from the line above to such a line

# The label on an arc of the best path has a line for each factor.
LABEL_SIZE = 11  # its font
LABEL_SPACING = 13  # from one of its lines to the next
LABEL_LINE_HEIGHT = 14  # of its backing, for each line
LABEL_PADDING = 6  # by which its backing is wider than its text

_LEGEND = f"{BEST} best path; arrows are backpointers; beside them, transition and emission"
_ADJUSTMENT_LEGEND = "The last factor is an adjustment for the neighbouring words."


def drawing(
    sentences: Sequence[tuple[Trace, Sequence[Rival]]],
    view: View,
    caption: str,
    reword: Callable[[str], str],
) -> str:
    """One SVG document, with a trellis for each sentence's trace, and then notes and a caption.

    Each note is passed through `reword`, so that the command line can name its options there.
    """
    elements: list[str] = []
    notes = [_LEGEND]
    hidden = 0
    right = 0.0
    bottom = float(MARGIN)
    for trace, rivals in sentences:
        trellis = _Trellis(trace, view, rivals, top=bottom)
        elements += trellis.elements()
        notes += _sentence_notes(trace, rivals)
        hidden += trellis.hidden
        right = max(right, trellis.layout.right)
        bottom = trellis.layout.bottom

    notes += hidden_cell_notes(hidden)
    if caption:
        notes.append(caption)
    distinct_notes = dict.fromkeys(notes)  # several sentences may have the same to say
    for note in map(reword, distinct_notes):
        bottom += NOTE_SPACING
        elements.append(
            shapes.text(MARGIN, bottom, note, FAINT.colour, anchor="start", size=NOTE_SIZE)
        )
        right = max(right, MARGIN + text_width(note) * NOTE_SIZE / FONT_SIZE)

    words = " ".join(word for trace, _ in sentences for word in trace.words)
    return shapes.document(
        title=f"Viterbi trellis: {words}",
        width=right + MARGIN,
        height=bottom + MARGIN,
        shapes=elements,
        pens=[FAINT, WINNER, RIVAL],
    )


def _sentence_notes(trace: Trace, rivals: Sequence[Rival]) -> list[str]:
    """What to say in words of one sentence: the answers to its questions, and any problems."""
    notes = [_ADJUSTMENT_LEGEND] if trace.model.adjusts else []
    for rival in rivals:
        question = rival.question
        answer = rival.reason or "the dashed path"
        notes.append(f"{trace.words[question.position]} as {question.tag}: {answer}")
        if question.note:
            notes.append(question.note)
    notes += overfull_row_notes(trace)
    if trace.error:
        notes.append(str(trace.error))
    return notes


class _Trellis:
    """The drawing of one sentence."""

    def __init__(self, trace: Trace, view: View, rivals: Sequence[Rival], top: float) -> None:
        """Choose the cells to show, and lay them out from the height `top` down."""
        self._trace = trace
        self._view = view._replace(algorithm=VITERBI, steps=False)  # which is all that is drawn
        self._rival_paths = rival_paths(rivals)
        shown = self._view.shown(trace, rivals)
        self._columns = shown.columns
        self._row_of = shown.row_of
        self.hidden = shown.hidden
        self.layout = Layout(trace, shown, view.log, top)

    def elements(self) -> Iterator[str]:
        """All the SVG elements of this trellis, from the back to the front."""
        end = len(self._trace.words)
        yield from self._rows()
        for position in range(end):
            yield from self._arrows(position, self._columns[position])
        if self.layout.has_end_node:
            yield from self._arrows(end, cells=[])

        yield from self._node(START, BOUNDARY, "start", WINNER)
        if self.layout.has_end_node:
            yield from self._node(end, BOUNDARY, "end", WINNER)
        for position, cells in enumerate(self._columns):
            yield from self._header(position)
            for cell in cells:
                yield from self._cell(cell)
            if self._trace.tags:
                yield from self._footer(position)
        for arc in self._trace.best_arcs:
            yield from self._factors_label(arc)

    def _rows(self) -> Iterator[str]:
        """Draw each state's label, and a faint line along its row."""
        layout = self.layout
        for state in layout.rows:
            y = layout.row_y[state]
            start = Point(layout.labels_right + ROW_LINE_GAP, y)
            yield shapes.line(start, Point(layout.right, y), f'stroke="{ROW_LINE}"')
            yield shapes.text(layout.labels_right, y, state, INK, anchor="end")

    def _arrows(self, position: int, cells: list[Cell]) -> Iterator[str]:
        """Draw the arrows back from a position: its cells' backpointers, and each path's step."""
        if position == 0:
            shown_before = {BOUNDARY}
        else:
            shown_before = {self._row_of[cell.state] for cell in self._columns[position - 1]}
        pens = {}  # for each arrow, by the state that it points to and the state that it leaves
        for cell in cells:
            if self._row_of[cell.previous] in shown_before:
                pens[cell.previous, cell.state] = FAINT

        paths = [(path, RIVAL) for path in self._rival_paths]
        if self._trace.path:
            paths.append((self._trace.path, WINNER))
        for path, pen in paths:
            previous = path[position - 1] if position > 0 else BOUNDARY
            state = path[position] if position < len(path) else BOUNDARY
            pens.pop((previous, state), None)  # so that it is drawn last, on top
            pens[previous, state] = pen

        for (previous, state), pen in pens.items():
            tail, head = self.layout.arrow_ends(position, previous, state)
            yield shapes.arrow(tail, head, pen)

    def _header(self, position: int) -> Iterator[str]:
        """Draw the word at a position above its column, and say if it is rare or unknown."""
        x = self.layout.column_x[position]
        y = self.layout.top + WORD_DROP
        yield shapes.text(x, y, self._trace.words[position], INK, bold=True)
        if not self._trace.is_known(position):
            familiarity = f"({self._trace.familiarity[position]})"
            yield shapes.text(x, y + NOTE_SPACING, familiarity, FAINT.colour, size=NOTE_SIZE)

    def _footer(self, position: int) -> Iterator[str]:
        """Draw the tag of the word at a position below its column, and then its confidence."""
        x = self.layout.column_x[position]
        y = self.layout.footer_top + TAG_DROP
        confidence = percentage(self._trace.confidence[position])
        yield shapes.text(x, y, self._trace.tags[position], WINNER.colour, bold=True)
        yield shapes.text(x, y + NOTE_SPACING, confidence, FAINT.colour, size=NOTE_SIZE)

    def _cell(self, cell: Cell) -> Iterator[str]:
        """Draw a word's cell as a node with its score, coloured by the path that it is on."""
        label = score(cell.log_best, self._view.log)
        if self._trace.path and self._trace.path[cell.position] == cell.state:
            label = f"{BEST} {label}"
            pen = WINNER
        elif any(path[cell.position] == cell.state for path in self._rival_paths):
            pen = RIVAL
        else:
            pen = FAINT
        yield from self._node(cell.position, cell.state, label, pen)

    def _node(self, position: int, state: str, label: str, pen: Pen) -> Iterator[str]:
        """Draw the box for a state at a position, with a label inside it."""
        centre = self.layout.centre(position, state)
        radius = BOUNDARY_NODE_RADIUS if state == BOUNDARY else NODE_RADIUS
        yield shapes.box(centre, self.layout.node_width(state), NODE_HEIGHT, radius, pen)
        yield shapes.text(centre.x, centre.y, label, INK, bold=pen == WINNER)

    def _factors_label(self, arc: Arc) -> Iterator[str]:
        """Draw an arc's factors, one above the other, on the middle of its arrow."""
        view = self._view
        factors = arc.factors.by_name().values()
        lines = [f"{times_sign(view)} {score(factor, view.log)}" for factor in factors]
        tail, head = self.layout.arrow_ends(arc.target.position, arc.source.state, arc.target.state)
        centre = Point((tail.x + head.x) / 2, (tail.y + head.y) / 2)
        width = max(map(text_width, lines)) * LABEL_SIZE / FONT_SIZE + LABEL_PADDING
        yield shapes.backing(centre, width, LABEL_LINE_HEIGHT * len(lines))
        y = centre.y - LABEL_SPACING * (len(lines) - 1) / 2
        for line in lines:
            yield shapes.text(centre.x, y, line, WINNER.colour, size=LABEL_SIZE)
            y += LABEL_SPACING
