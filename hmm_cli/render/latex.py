"""A report as LaTeX. Every string is escaped, so users' text stays text."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from hmm_cli.errors import visible
from hmm_cli.render.report import Heading, Report, Strong, Table, paged

PAGE_CHARACTERS = 95  # across an A4 page, in the small type that tables use

_LATEX = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {c: f"{{{c}}}" for c in "[]*-,"}  # which would join the command or character before
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
    | {"`": r"\textasciigrave{}", "'": r"\textquotesingle{}"}
    | {"×": r"$\times$", "←": r"$\leftarrow$", "→": r"$\rightarrow$", "≠": r"$\neq$"}
)
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,iftex,longtable}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  %% pdfLaTeX shows a character that it lacks by its code. XeLaTeX and LuaLaTeX can set any script.
  \newcommand{\fallback}[2]{%%
    \ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{[U+#2]}\fi}
%s\else
  \usepackage{fontspec}
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\setlength{\LTleft}{0pt}
\setcounter{LTchunksize}{500} %% so that columns line up at the first run
\begin{document}
\raggedright
"""


def latex(report: Report) -> str:
    """A complete document, whose tables can also be copied into another."""
    blocks = []
    for part in paged(report, PAGE_CHARACTERS - 10):
        if isinstance(part, Table):
            blocks.append(_table(part))
        elif isinstance(part, Heading):
            blocks.append(rf"\subsection*{{{_escaped(part.text)}}}")
        else:
            blocks.append(_escaped(part))
    body = "\n\n".join(blocks)
    foreign = sorted(c for c in set(body) if not c.isascii())
    fallbacks = "".join(f"  \\fallback{{{c}}}{{{ord(c):04X}}}\n" for c in foreign)
    return f"{_PREAMBLE % fallbacks}\n{body}\n\n\\end{{document}}\n"


def _escaped(text: str) -> str:
    escaped = normalize("NFC", visible(text)).translate(_LATEX)
    return re.sub(r"\{([-,])\}(?!\{\1)", r"\1", escaped)  # only doubled ones make ligatures


def _table(table: Table) -> str:
    columns = zip(table.headers, *table.rows, strict=True)
    widths = [
        2 + max(len(line) for cell in cells for line in cell.split("\n")) for cells in columns
    ]
    specs = ["r" if kind == "n" else "l" for kind in table.kinds]
    if sum(widths) > PAGE_CHARACTERS and table.kinds[-1] == "a":
        share = max(1 - sum(widths[:-1]) / PAGE_CHARACTERS - 0.05, 0.3)
        specs[-1] = rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}"

    def row(cells: Sequence[str]) -> str:
        return " & ".join(map(_cell, cells, specs)) + r" \\"

    is_grid = "g" in table.kinds
    return "\n".join(
        [
            rf"{{\small\begin{{longtable}}{{{('|' * is_grid).join(specs)}}}",
            row(table.headers) + r" \hline",
            *map(row, table.rows),
            *([r"\hline", row(table.footer)] if table.footer else []),
            r"\end{longtable}}",
        ]
    )


def _cell(text: str, spec: str) -> str:
    lines = [_escaped(line.strip(" ")) for line in text.split("\n")]
    if isinstance(text, Strong):
        lines = [rf"\textbf{{{line}}}" for line in lines]
    if len(lines) == 1:
        return lines[0]
    return rf"\begin{{tabular}}[t]{{@{{}}{spec}@{{}}}}" + r" \\ ".join(lines) + r"\end{tabular}"
