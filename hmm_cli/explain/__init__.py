"""The trace of one decoding, and the tables of a model, in every format."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from hmm_cli.explain.report import report
from hmm_cli.explain.rival import Rival, read_question, why_not
from hmm_cli.explain.trace import Trace, check_length
from hmm_cli.explain.view import View
from hmm_cli.model.annotator import Annotator
from hmm_cli.render import document, terminal
from hmm_cli.render.report import Report

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderResult

__all__ = ["Explanation", "View"]


class Shown(NamedTuple):
    """One sentence's decoding, and the answers to any questions about it."""

    trace: Trace
    rivals: list[Rival]


class Explanation:
    """The trellises of some sentences. It prints as tables, and draws itself in a notebook."""

    def __init__(
        self,
        annotator: Annotator,
        sentences: Sequence[Sequence[str]],
        view: View,
        questions: Sequence[str] = (),
    ) -> None:
        """Decode each sentence on its own, as `tag` does. Questions are as in `bark=NOUN`."""
        view.check()
        check_length(sum(map(len, sentences)))
        self.view = view
        self.sentences = []
        for words in sentences:
            trace = Trace(annotator, words)
            own = [each for each in questions if _is_asked_of(words, each, sentences)]
            rivals = [] if trace.error else [why_not(trace, question) for question in own]
            self.sentences.append(Shown(trace, rivals))
        self.words = [word for words in sentences for word in words]
        self.tags = [tag for shown in self.sentences for tag in shown.trace.tags]
        self.log_prob = sum(shown.trace.log_prob for shown in self.sentences)

    def require_paths(self) -> None:
        """Raise the error of the first sentence that has no possible path, if there is one."""
        for shown in self.sentences:
            if shown.trace.error:
                raise shown.trace.error

    def report(self) -> Report:
        """The headings, paragraphs and tables that every written format shows."""
        return [
            part for trace, rivals in self.sentences for part in report(trace, self.view, rivals)
        ]

    def to_dicts(self) -> list[dict[str, Any]]:
        """For each sentence, the object that the command writes as JSON."""
        from hmm_cli.explain.data import as_data

        return [as_data(trace, self.view, rivals) for trace, rivals in self.sentences]

    def to_dict(self) -> dict[str, Any]:
        """One sentence's object. Several have their lists joined, and are each in "sentences"."""
        first, *others = objects = self.to_dicts()
        if not others:
            return first
        whole: dict[str, Any] = {"sentences": objects}
        for key in ("words", "path", "tags", "confidence", "familiarity", "trellis", "best_arcs"):
            whole[key] = [item for each in objects for item in each[key]]
        for key in ("log_prob", "log_total"):
            whole[key] = sum(each[key] for each in objects)
        return whole

    def render(self, form: str, caption: str = "", reword: Callable[[str], str] = str) -> str:
        """One "markdown", "latex" or "svg" document. `reword` is applied to each of its notes."""
        if form == "svg":
            from hmm_cli.explain.svg import drawing

            sentences = [(trace, self.view, rivals) for trace, rivals in self.sentences]
            return drawing(sentences, caption, reword)
        parts = [reword(part) if isinstance(part, str) else part for part in self.report()]
        if caption:
            parts.append(caption)
        return document(parts, form)

    def to_markdown(self) -> str:
        """GitHub-flavoured Markdown."""
        return self.render("markdown")

    def to_latex(self) -> str:
        """A complete LaTeX document."""
        return self.render("latex")

    def to_svg(self) -> str:
        """A drawing of the Viterbi trellis."""
        return self.render("svg")

    _repr_svg_ = to_svg

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        return terminal.renderables(self.report(), options)

    def __str__(self) -> str:
        return terminal.text_of(self.report()).removesuffix("\n")

    def __repr__(self) -> str:
        return f"<Explanation of {list(zip(self.words, self.tags, strict=False))}>"


def _is_asked_of(words: Sequence[str], question: str, sentences: Sequence[Sequence[str]]) -> bool:
    """A question goes to the sentences that have its word. If none has, the first will say so."""
    if read_question(words, question):
        return True
    return not any(read_question(other, question) for other in sentences)
