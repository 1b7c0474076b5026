"""The trace of one decoding, and the tables of a model, in every format."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from hmm_cli.explain.report import report
from hmm_cli.explain.rival import why_not
from hmm_cli.explain.trace import Trace
from hmm_cli.explain.view import View
from hmm_cli.render import document, terminal
from hmm_cli.render.report import Report

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult

__all__ = ["Explanation", "View", "render"]


class Explanation:
    """A sentence's trellis. It prints as tables, and draws itself in a notebook."""

    def __init__(self, trace: Trace, view: View, questions: Sequence[str] = ()) -> None:
        view.check()
        self.trace, self.view = trace, view
        self.words, self.tags, self.log_prob = trace.words, trace.tags, trace.log_prob
        self.rivals = [why_not(trace, question) for question in questions if not trace.error]

    def report(self) -> Report:
        """The headings, paragraphs and tables that every written format shows."""
        return report(self.trace, self.view, self.rivals)

    def to_dict(self) -> dict[str, Any]:
        """What `explain --to json` prints."""
        from hmm_cli.explain.data import as_data

        return as_data(self.trace, self.view, self.rivals)

    def to_markdown(self) -> str:
        """GitHub-flavoured Markdown."""
        return render([self], "markdown")

    def to_latex(self) -> str:
        """A complete LaTeX document."""
        return render([self], "latex")

    def to_svg(self) -> str:
        """A drawing of the Viterbi trellis."""
        return render([self], "svg")

    _repr_svg_ = to_svg

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        return terminal.renderables(self.report(), options)

    def __str__(self) -> str:
        return terminal.text_of(self.report()).removesuffix("\n")

    def __repr__(self) -> str:
        return f"<Explanation of {list(zip(self.words, self.tags, strict=False))}>"


def render(explanations: Sequence[Explanation], form: str, caption: str = "") -> str:
    """Several sentences as one "markdown", "latex" or "svg" document."""
    if form == "svg":
        from hmm_cli.explain.svg import drawing

        return drawing([(each.trace, each.view, each.rivals) for each in explanations], caption)
    return document(
        [part for each in explanations for part in each.report()] + [caption] * bool(caption), form
    )
