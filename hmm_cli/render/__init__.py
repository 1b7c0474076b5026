"""Headings, paragraphs and tables, for a terminal, Markdown or LaTeX."""

from hmm_cli.render.report import Report


def document(report: Report, form: str) -> str:
    """A report as "markdown" or "latex"."""
    from hmm_cli.render.latex import latex
    from hmm_cli.render.markdown import markdown

    return latex(report) if form == "latex" else markdown(report)
