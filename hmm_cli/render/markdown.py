"""A report as Markdown. Every string is escaped, so users' text stays text."""

import re

from hmm_cli.errors import visible
from hmm_cli.render.report import Heading, Report, Strong, Table, paged

PAGE_CHARACTERS = 120  # about what GitHub shows without scrolling

# Besides the usual marks, those that start links, emoji and mathematics on GitHub.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~#$!]|:(?=\S)|(?<=www)\.")


def markdown(report: Report) -> str:
    """GitHub-flavoured Markdown."""
    blocks = []
    for part in paged(report, PAGE_CHARACTERS):
        if isinstance(part, Table):
            blocks.append(_table(part))
        elif isinstance(part, Heading):
            blocks.append(f"### {_escaped(part.text)}")
        else:
            blocks.append(_escaped(part))
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    # Addresses and mentions are found after escapes are undone, so only a comment parts them.
    return _SPECIAL.sub(r"\\\g<0>", visible(text)).replace("@", "@<!-- -->")


def _table(table: Table) -> str:
    def cell(text: str) -> str:
        lines = "<br>".join(_escaped(line.strip(" ")) for line in text.split("\n"))
        return f"**{lines}**" if isinstance(text, Strong) else lines

    rule = ["--:" if kind == "n" else "---" for kind in table.kinds]
    body = [*table.rows, *[table.footer] * bool(table.footer)]
    rows = [map(cell, table.headers), rule, *(map(cell, row) for row in body)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
