"""The SVG elements that a drawing is made of. Nothing here knows what a trellis is.

Lengths are in pixels, and y grows downwards. The font is monospaced, so that the width of some
text can be worked out without drawing it.
"""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from hmm_cli.errors import visible

FONT_SIZE = 14
CHARACTER_WIDTH = 8.6  # at that size
BASELINE_DROP = 0.35  # from the middle of a line of text to its baseline, as a share of its size


class Point(NamedTuple):
    """A place in the drawing."""

    x: float
    y: float


class Pen(NamedTuple):
    """How boxes and arrows of one kind are drawn."""

    colour: str  # of lines
    fill: str  # of boxes
    width: float  # of lines
    is_dashed: bool = False

    def stroke(self) -> str:
        """The attributes that draw an element's line or outline with this pen."""
        attributes = f'stroke="{self.colour}" stroke-width="{self.width}"'
        if self.is_dashed:
            attributes += ' stroke-dasharray="5 3"'
        return attributes

    def arrowhead_id(self) -> str:
        """The name under which a document defines the arrowhead of this pen's colour."""
        return "head" + self.colour.removeprefix("#")


def text_width(content: str) -> float:
    """How wide some text is when it is drawn at `FONT_SIZE`."""
    return cell_len(visible(content)) * CHARACTER_WIDTH


def text(
    x: float,
    y: float,
    content: str,
    colour: str,
    *,
    anchor: str = "middle",
    size: int = FONT_SIZE,
    bold: bool = False,
) -> str:
    """A line of text centred on height y. Its "start", "middle" or "end" is anchored at x."""
    weight = ' font-weight="bold"' if bold else ""
    return (
        f'<text x="{x:.1f}" y="{y + size * BASELINE_DROP:.1f}" fill="{colour}" '
        f'text-anchor="{anchor}" font-size="{size}"{weight}>{escape(visible(content))}</text>'
    )


def line(start: Point, end: Point, attributes: str) -> str:
    """A straight line, whose attributes say how it looks."""
    return (
        f'<line x1="{start.x:.1f}" y1="{start.y:.1f}" x2="{end.x:.1f}" y2="{end.y:.1f}" '
        f"{attributes}/>"
    )


def arrow(tail: Point, head: Point, pen: Pen) -> str:
    """An arrow, drawn with one of the pens that its `document` is given."""
    return line(tail, head, f'{pen.stroke()} marker-end="url(#{pen.arrowhead_id()})"')


def box(centre: Point, width: float, height: int, corner_radius: int, pen: Pen) -> str:
    """A filled and outlined rectangle with rounded corners."""
    return (
        f'<rect x="{centre.x - width / 2:.1f}" y="{centre.y - height / 2:.1f}" '
        f'rx="{corner_radius}" width="{width:.1f}" height="{height}" '
        f'fill="{pen.fill}" {pen.stroke()}/>'
    )


def backing(centre: Point, width: float, height: int) -> str:
    """A nearly opaque white rectangle, on which text can be read where it crosses lines."""
    return (
        f'<rect x="{centre.x - width / 2:.1f}" y="{centre.y - height / 2:.1f}" '
        f'width="{width:.1f}" height="{height}" rx="3" fill="#ffffff" fill-opacity="0.92"/>'
    )


def document(
    title: str, width: float, height: float, shapes: Sequence[str], pens: Sequence[Pen]
) -> str:
    """A self-contained picture of some shapes on white. `pens` are those that its arrows use."""
    size = f'width="{width:.0f}" height="{height:.0f}"'
    arrowheads = "".join(_arrowhead(pen) for pen in pens)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
        f'viewBox="0 0 {width:.0f} {height:.0f}" role="img" '
        f'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="{FONT_SIZE}">',
        f"<title>{escape(visible(title))}</title>",
        f"<defs>{arrowheads}</defs>",
        f'<rect {size} fill="#ffffff"/>',
        *shapes,
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def _arrowhead(pen: Pen) -> str:
    """The definition of the triangle that ends each arrow of a pen's colour."""
    return (
        f'<marker id="{pen.arrowhead_id()}" viewBox="0 0 10 10" refX="10" refY="5" '
        'markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto">'
        f'<path d="M0 0L10 5L0 10z" fill="{pen.colour}"/></marker>'
    )
