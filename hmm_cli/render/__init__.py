"""Headings, paragraphs and tables, for a terminal, Markdown or LaTeX.

A command builds a `Report` from the parts in `report.py`, without knowing where it will be shown.
`panels.py` cuts its wide grids to fit a page, and the file of each format then writes it out.
"""

from hmm_cli.render.report import Report


def document(report: Report, form: str) -> str:
    """Write a report as one document, in the form "markdown" or "latex"."""
    from hmm_cli.render.latex import latex
    from hmm_cli.render.markdown import markdown

    return latex(report) if form == "latex" else markdown(report)
