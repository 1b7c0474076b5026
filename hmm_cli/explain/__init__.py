"""The story of one decoding, and its renderings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from hmm_cli.explain.parts import Report
from hmm_cli.explain.report import report
from hmm_cli.explain.rival import Rival, why_not
from hmm_cli.explain.story import Story

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult


class Explanation:
    """A sentence's trellis. It displays itself in rich and in a notebook."""

    def __init__(
        self, story: Story, question: str | None = None, steps: bool = False, log: bool = False
    ) -> None:
        self.story, self.steps, self.log = story, steps, log
        self.words, self.tags, self.log_prob = story.words, story.tags, story.log_prob
        self.rival: Rival | None = why_not(story, question) if question else None

    def report(self) -> Report:
        """The headings, paragraphs and tables that every written format shows."""
        return report(self.story, self.rival, self.steps, self.log)

    def to_dict(self) -> dict[str, Any]:
        """What `explain --to json` prints."""
        from hmm_cli.explain.data import as_data

        return as_data(self.story, self.rival, self.steps)

    def to_markdown(self) -> str:
        """GitHub-flavoured Markdown."""
        return render([self], "markdown")

    def to_latex(self) -> str:
        """A complete LaTeX document."""
        return render([self], "latex")

    def to_svg(self) -> str:
        """A drawing of the trellis."""
        return render([self], "svg")

    _repr_svg_ = to_svg

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        from hmm_cli.explain.terminal import renderables

        return renderables(self.report(), options)

    def __repr__(self) -> str:
        return f"<Explanation of {list(zip(self.words, self.tags, strict=True))}>"


def render(explanations: Sequence[Explanation], form: str, caption: str = "") -> str:
    """Several sentences as one "markdown", "latex" or "svg" document."""
    from hmm_cli.explain import markup, svg

    if form == "svg":
        return svg.drawing([(e.story, e.rival, e.log) for e in explanations], caption)
    parts = [part for each in explanations for part in each.report()] + [caption] * bool(caption)
    return markup.latex(parts) if form == "latex" else markup.markdown(parts)
