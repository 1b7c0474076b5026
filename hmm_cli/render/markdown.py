"""A report as Markdown. Every string is escaped, so users' text stays text."""

import re

from hmm_cli.errors import visible
from hmm_cli.render.panels import paged
from hmm_cli.render.report import Heading, Kind, Report, Strong, Table

PAGE_CHARACTERS = 120  # about what GitHub shows without scrolling

_SPECIAL = re.compile(
    r"""
      [\\`*_\[\]<>|&~#$!]   # the usual marks, and the dollar that starts mathematics on GitHub
    | :(?=\S)               # a colon that could be part of an emoji or a link
    | (?<=www)\.            # the dot that would make a link of www.example.com
    """,
    re.VERBOSE,
)


def markdown(report: Report) -> str:
    """Write a report as a document in GitHub-flavoured Markdown."""
    written = []
    for part in paged(report, PAGE_CHARACTERS):
        if isinstance(part, Table):
            written.append(_table(part))
        elif isinstance(part, Heading):
            written.append(f"### {_escaped(part.text)}")
        else:
            written.append(_escaped(part))
    return "\n\n".join(written) + "\n"


def _escaped(text: str) -> str:
    """The Markdown that shows some plain text exactly as it is."""
    escaped = _SPECIAL.sub(r"\\\g<0>", visible(text))
    # GitHub finds addresses and mentions after it undoes escapes, so only a comment parts them.
    return escaped.replace("@", "@<!-- -->")


def _table(table: Table) -> str:
    """Write a table as lines of Markdown, with its numbers aligned to the right."""
    rows = [[_cell(header) for header in table.headers]]
    rows.append(["--:" if kind == Kind.NUMBER else "---" for kind in table.kinds])
    for row in table.body():
        rows.append([_cell(text) for text in row])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(text: str) -> str:
    """Write one cell on a single line of Markdown, in bold if it is `Strong`."""
    lines = "<br>".join(_escaped(line.strip(" ")) for line in text.split("\n"))
    return f"**{lines}**" if isinstance(text, Strong) else lines
