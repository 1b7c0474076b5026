"""A report as LaTeX. Every string is escaped, so users' text stays text."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from hmm_cli.errors import visible
from hmm_cli.render.panels import paged
from hmm_cli.render.report import Heading, Kind, Report, Strong, Table

# Widths are counted in characters, which is only an estimate in a proportional font.
PAGE_CHARACTERS = 95  # across an A4 page, in the small type that tables use
PANEL_CHARACTERS = 85  # across a grid's panel, which cannot wrap and so keeps some room in hand
COLUMN_PADDING = 2  # the characters' worth of space that LaTeX puts around a column
# A column that wraps takes the share of the line that the other columns leave.
SPARE_SHARE = 0.05  # of the line, which is kept in hand
LEAST_WRAPPED_SHARE = 0.3  # of the line, so that wide neighbours cannot squeeze the column out

_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        # Without braces, these would join the command or the character before them.
        **{character: "{" + character + "}" for character in "[]*-,"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        "×": r"$\times$",
        "←": r"$\leftarrow$",
        "→": r"$\rightarrow$",
    }
)
# A hyphen or comma in braces that is not followed by another. Only doubled ones make ligatures.
_NEEDLESS_BRACES = re.compile(r"\{([-,])\}(?!\{\1)")

# Its %s takes a \fallback line for each character of the document that is not ASCII.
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
    """Write a report as a complete document, whose tables can also be copied into another."""
    written = []
    for part in paged(report, PANEL_CHARACTERS):
        if isinstance(part, Table):
            written.append(_table(part))
        elif isinstance(part, Heading):
            written.append(r"\subsection*{" + _escaped(part.text) + "}")
        else:
            written.append(_escaped(part))
    body = "\n\n".join(written)
    preamble = _PREAMBLE % _fallbacks(body)
    return f"{preamble}\n{body}\n\n\\end{{document}}\n"


def _fallbacks(body: str) -> str:
    """The lines of preamble that let pdfLaTeX get past any character of a document's body."""
    lines = []
    for character in sorted(set(body)):
        if not character.isascii():
            lines.append(f"  \\fallback{{{character}}}{{{ord(character):04X}}}\n")
    return "".join(lines)


def _escaped(text: str) -> str:
    """The LaTeX that shows some plain text exactly as it is."""
    escaped = normalize("NFC", visible(text)).translate(_ESCAPES)
    return _NEEDLESS_BRACES.sub(r"\1", escaped)


def _table(table: Table) -> str:
    """Write a table as a `longtable`, which may run over several pages."""
    specifiers = _column_specifiers(table)
    rule = "|" if Kind.GRID in table.kinds else ""
    lines = [r"{\small\begin{longtable}{" + rule.join(specifiers) + "}"]
    lines.append(_row(table.headers, specifiers) + r" \hline")
    lines += [_row(row, specifiers) for row in table.rows]
    if table.footer:
        lines += [r"\hline", _row(table.footer, specifiers)]
    lines.append(r"\end{longtable}}")
    return "\n".join(lines)


def _column_specifiers(table: Table) -> list[str]:
    """How LaTeX should set each column of a table: "r" for numbers, and otherwise "l".

    If the table is too wide and its last column is arithmetic, that one is set as a paragraph.
    """
    widths = []
    for column in zip(table.headers, *table.rows, strict=True):
        longest_line = max(len(line) for cell in column for line in cell.split("\n"))
        widths.append(longest_line + COLUMN_PADDING)

    specifiers = ["r" if kind == Kind.NUMBER else "l" for kind in table.kinds]
    if sum(widths) > PAGE_CHARACTERS and table.kinds[-1] == Kind.ARITHMETIC:
        share_left = 1 - sum(widths[:-1]) / PAGE_CHARACTERS
        share = max(share_left - SPARE_SHARE, LEAST_WRAPPED_SHARE)
        specifiers[-1] = rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}"
    return specifiers


def _row(cells: Sequence[str], specifiers: Sequence[str]) -> str:
    """Write one row of a table, given its cells and the specifier of each column."""
    return " & ".join(map(_cell, cells, specifiers, strict=True)) + r" \\"


def _cell(text: str, specifier: str) -> str:
    """Write one cell. Several lines become a small table, aligned by the column's specifier."""
    lines = [_escaped(line.strip(" ")) for line in text.split("\n")]
    if isinstance(text, Strong):
        lines = [r"\textbf{" + line + "}" for line in lines]
    if len(lines) == 1:
        return lines[0]
    opening = r"\begin{tabular}[t]{@{}" + specifier + "@{}}"
    return opening + r" \\ ".join(lines) + r"\end{tabular}"
