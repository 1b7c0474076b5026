"""Words the library's messages for the command line.

The library knows nothing of options. Its messages name an argument as a Python caller would write
it, between backticks, and the command line puts the option in its place.
"""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hmm_cli.render.report import Report

# Most options are their argument's name with hyphens. These are the rest.
_OPTIONS = {"form": "--from", "output": "--to", "destination": "-o", "model": "-m"}
_SAME_NAME = (
    *("add_k", "algorithm", "base", "confidence", "encoding", "end", "force", "format"),
    *("iterations", "keep_tags", "lemma_column", "paths", "separator", "states", "steps"),
    *("tag_column", "tagset", "text_column", "textbook", "thorough", "untagged", "why_not"),
    "word_column",
)
_OPTIONS |= {name: "--" + name.replace("_", "-") for name in _SAME_NAME}
_QUOTED = ("separator", "text_column")  # their values are the user's text, which a shell may split

_ARGUMENT = re.compile(rf"`(?P<name>{'|'.join(_OPTIONS)})(?:=(?P<value>[^`]+))?`")
_PLAIN_VALUE = re.compile(r"'([\w,.=-]+)'")


def with_options(message: str) -> str:
    """A message with each argument spelt as an option: `tag_column='xpos'` is --tag-column xpos."""
    return _ARGUMENT.sub(_as_option, message)


def worded(report: "Report") -> "Report":
    """A report whose paragraphs name options, and not arguments."""
    return [with_options(part) if isinstance(part, str) else part for part in report]


def worded_json(data: dict[str, Any]) -> dict[str, Any]:
    """An explanation's JSON, whose messages name options, and not arguments."""
    answers = data.get("why_not", [])
    for holder in [data, *(answers if isinstance(answers, list) else [answers])]:
        for key in holder.keys() & {"error", "note", "reason"}:
            holder[key] = with_options(holder[key])
    return data


def _as_option(argument: re.Match[str]) -> str:
    name, value = argument["name"], argument["value"]
    if value in (None, "True"):
        return _OPTIONS[name]
    if name not in _QUOTED and (plain := _PLAIN_VALUE.fullmatch(value)):
        value = plain[1]
    return f"{_OPTIONS[name]} {value}"
