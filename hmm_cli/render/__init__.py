"""Headings, paragraphs and tables, for a terminal, Markdown or LaTeX.

A command builds a `Report` from the parts in `report.py`, without knowing where it will be shown.
`panels.py` cuts its wide grids to fit a page, and the file of each format then writes it out.
"""

from hmm_cli.render.report import Report

# These are renamed because, in this package, `latex` and `markdown` are the names of the files.
lazy from hmm_cli.render.latex import latex as as_latex
lazy from hmm_cli.render.markdown import markdown as as_markdown


def document(report: Report, form: str) -> str:
    """Write a report as one document, in the form "markdown" or "latex"."""
    return as_latex(report) if form == "latex" else as_markdown(report)
