"""Works out where the parts of one sentence's drawing go, in pixels.

                     Dogs            bark          the header
    Noun           [* 0.54]       [ 0.0108 ]       a row for each tag or state that is shown
          (start)
    Verb           [  0.04]       [* 0.3888]
                     Noun            Verb          the footer

Each cell is drawn as a box, called a *node*. The start and the end have narrower nodes.
"""

from hmm_cli.explain.svg_shapes import CHARACTER_WIDTH, Point, text_width
from hmm_cli.explain.trace import START, Trace
from hmm_cli.explain.view import ShownCells
from hmm_cli.figures import score
from hmm_cli.model.states import BOUNDARY

MARGIN = 20  # around the picture, and after the states' labels
HEADER_HEIGHT = 40  # holds a word, and whether it is rare or unknown
ROW_HEIGHT = 48  # holds a node, and the space between it and the next
FOOTER_HEIGHT = 56  # holds a tag and its confidence
COLUMN_GAP = 112  # holds the arrows between two columns, and a label with their factors
BOUNDARY_NODE_WIDTH = 60  # holds the word "start"
NODE_PADDING = 4 * CHARACTER_WIDTH  # holds the best path's mark, and space around the score
ARROWHEAD_GAP = 1  # keeps an arrow's tip off the outline of its node


class Layout:
    """The place of each node of a trellis, and the edges of the whole."""

    def __init__(self, trace: Trace, shown: ShownCells, log: bool, top: float) -> None:
        """Lay out each word's shown cells, from the height `top` down.

        `log` says whether the nodes will hold logarithms, which decides how wide they must be.
        """
        cells = shown.cells()
        self.rows = shown.rows()
        self._row_of = shown.row_of
        self.has_end_node = trace.model.has_end and not trace.error

        self.top = top
        rows_top = top + HEADER_HEIGHT
        self.footer_top = rows_top + ROW_HEIGHT * max(len(self.rows), 1)
        self.bottom = self.footer_top + FOOTER_HEIGHT
        self.row_y: dict[str, float] = {}  # the middle of each row, by its name
        for number, row in enumerate(self.rows):
            self.row_y[row] = rows_top + ROW_HEIGHT * number + ROW_HEIGHT / 2
        self.row_y[BOUNDARY] = rows_top + ROW_HEIGHT * (len(self.rows) // 2)  # between two rows

        self.labels_right = MARGIN + max(map(text_width, self.rows), default=0)
        score_widths = [text_width(score(cell.log_best, log)) for cell in cells]
        self._word_node_width = max(score_widths, default=0) + NODE_PADDING
        # The middle of each position's column.
        self.column_x = {START: self.labels_right + MARGIN + BOUNDARY_NODE_WIDTH / 2}
        left = self.column_x[START] + BOUNDARY_NODE_WIDTH / 2 + COLUMN_GAP
        for position in range(len(trace.words)):
            width = self._column_width(trace, position)
            self.column_x[position] = left + width / 2
            left += width + COLUMN_GAP
        self.column_x[len(trace.words)] = left + BOUNDARY_NODE_WIDTH / 2
        last_node_right = left + BOUNDARY_NODE_WIDTH if self.has_end_node else left - COLUMN_GAP
        self.right = last_node_right + MARGIN / 2

    def centre(self, position: int, state: str) -> Point:
        """The middle of the node for a state at a position."""
        return Point(self.column_x[position], self.row_y[self._row_of[state]])

    def node_width(self, state: str) -> float:
        """The width of a state's nodes. It is the same for every state but the boundary."""
        return BOUNDARY_NODE_WIDTH if state == BOUNDARY else self._word_node_width

    def arrow_ends(self, position: int, previous: str, state: str) -> tuple[Point, Point]:
        """The tail and head of an arrow from a state at a position, back to the previous state."""
        tail_x = self.column_x[position] - self.node_width(state) / 2
        head_x = self.column_x[position - 1] + self.node_width(previous) / 2 + ARROWHEAD_GAP
        tail_y = self.centre(position, state).y
        return Point(tail_x, tail_y), Point(head_x, self.centre(position - 1, previous).y)

    def _column_width(self, trace: Trace, position: int) -> float:
        """The width of a word's column: that of a node, or more for a long word or tag."""
        widest_text = text_width(trace.words[position])
        if trace.tags:
            widest_text = max(widest_text, text_width(trace.tags[position]))
        # Text is above or below the arrows, so it may reach a little way into each gap.
        return max(self._word_node_width, widest_text - COLUMN_GAP / 2)
