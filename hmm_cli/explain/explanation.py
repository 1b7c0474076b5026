"""What `Tagger.explain` returns: the traces of some sentences, ready to show in any format."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

lazy from rich.console import Console, ConsoleOptions, RenderResult

from hmm_cli.explain.given import GivenPath, check_path_length, given_path
from hmm_cli.explain.question import is_asked_of
from hmm_cli.explain.report import sentence_report
from hmm_cli.explain.rival import Rival, why_not
from hmm_cli.explain.trace import Trace, check_length
from hmm_cli.explain.view import View
from hmm_cli.model.annotator import Annotator
from hmm_cli.render import document, terminal
from hmm_cli.render.report import Report
lazy from hmm_cli.explain.data import SentenceData, TextData, sentence_data, text_data
lazy from hmm_cli.explain.svg import drawing


class ExplainedSentence(NamedTuple):
    """One sentence's decoding, and the answers to any questions about it."""

    trace: Trace
    rivals: list[Rival]
    given: GivenPath | None


class Explanation:
    """The trellises of some sentences. It prints as tables, and draws itself in a notebook."""

    def __init__(
        self,
        annotator: Annotator,
        sentences: Sequence[Sequence[str]],
        view: View,
        questions: Sequence[str] = (),
    ) -> None:
        """Decode each sentence's words, as `tag` does, and answer questions such as `bark=NOUN`.

        A sentence with no possible path is not an error yet, so that its trellis can be shown.
        """
        view.check()
        self.words = [word for words in sentences for word in words]
        check_length(len(self.words))
        check_path_length(view.path, self.words)
        path_left = list(view.path)
        self.view = view
        self.sentences: list[ExplainedSentence] = []
        for words in sentences:
            trace = Trace(annotator, words)
            asked = [question for question in questions if is_asked_of(words, question, sentences)]
            names, path_left = path_left[: len(words)], path_left[len(words) :]
            rivals = []
            given = None
            if not trace.error:
                rivals = [why_not(trace, question) for question in asked]
                given = given_path(trace, names) if names else None
            self.sentences.append(ExplainedSentence(trace, rivals, given))
        self.tags = [tag for sentence in self.sentences for tag in sentence.trace.tags]
        self.log_prob = sum(sentence.trace.log_prob for sentence in self.sentences)

    def require_paths(self) -> None:
        """Raise the error of the first sentence that has no possible path, if there is one."""
        for sentence in self.sentences:
            if sentence.trace.error:
                raise sentence.trace.error

    def report(self) -> Report:
        """The headings, paragraphs and tables that every written format shows."""
        parts: Report = []
        for trace, rivals, given in self.sentences:
            parts += sentence_report(trace, self.view, rivals, given, with_legend=not parts)
        return parts

    def to_dicts(self) -> list[SentenceData]:
        """For each sentence, the object that the command writes as JSON."""
        return [
            sentence_data(trace, self.view, rivals, given)
            for trace, rivals, given in self.sentences
        ]

    def to_dict(self) -> SentenceData | TextData:
        """The whole explanation as one object for JSON.

        For one sentence, this is that sentence's object. For several, their lists are joined,
        their scores are added, and their separate objects are listed under "sentences".
        """
        sentences = self.to_dicts()
        return sentences[0] if len(sentences) == 1 else text_data(sentences)

    def render(self, form: str, caption: str = "", reword: Callable[[str], str] = str) -> str:
        """Write one document in the form "markdown", "latex" or "svg", with a caption at its end.

        Each note is passed through `reword`, so that the command line can name its options there.
        """
        if form == "svg":
            drawn = [(sentence.trace, sentence.rivals) for sentence in self.sentences]
            return drawing(drawn, self.view, caption, reword)
        parts = [reword(part) if isinstance(part, str) else part for part in self.report()]
        if caption:
            parts.append(caption)
        return document(parts, form)

    def to_markdown(self) -> str:
        """The tables and notes, in GitHub-flavoured Markdown."""
        return self.render("markdown")

    def to_latex(self) -> str:
        """The tables and notes, as a complete LaTeX document."""
        return self.render("latex")

    def to_svg(self) -> str:
        """A drawing of the Viterbi trellis."""
        return self.render("svg")

    def _repr_svg_(self) -> str | None:
        """What a notebook shows, if a drawing has all that was asked for."""
        return None if self.view.undrawable() else self.to_svg()

    def _repr_markdown_(self) -> str | None:
        """What a notebook shows otherwise."""
        return self.to_markdown() if self.view.undrawable() else None

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return terminal.renderables(self.report(), options)

    def __str__(self) -> str:
        return terminal.text_of(self.report()).removesuffix("\n")

    def __repr__(self) -> str:
        return f"<Explanation of {list(zip(self.words, self.tags, strict=False))}>"
