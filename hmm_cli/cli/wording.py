"""Words the library's messages for the command line.

The library knows nothing of options. Its messages name an argument as a Python caller would write
it, between backticks, and the command line puts the option in its place.
"""

import re
from typing import Any

lazy from hmm_cli.render.report import Report

# The arguments whose option is their name with hyphens: `add_k` is --add-k.
_SAME_NAME = (
    "add_k",
    "algorithm",
    "base",
    "confidence",
    "encoding",
    "end",
    "force",
    "format",
    "iterations",
    "keep_tags",
    "lemma_column",
    "path",
    "paths",
    "separator",
    "states",
    "steps",
    "tag_column",
    "tagset",
    "text_column",
    "textbook",
    "thorough",
    "untagged",
    "why_not",
    "word_column",
)
# The option for each argument that a message may name.
_OPTIONS = {"form": "--from", "output": "--to", "destination": "-o", "model": "-m"}
_OPTIONS |= {name: "--" + name.replace("_", "-") for name in _SAME_NAME}
# These keep the quotation marks around their values: the user's text, which a shell may split.
_QUOTED = ("separator", "text_column")
# The fields of an explanation's JSON that hold messages.
_MESSAGE_FIELDS = ("error", "note", "reason")

_ARGUMENT = re.compile(rf"`(?P<name>{'|'.join(_OPTIONS)})(?:=(?P<value>[^`]+))?`")
_PLAIN_VALUE = re.compile(r"'(?P<text>[\w,.=-]+)'")  # a string that a shell takes without quotes


def with_options(message: str) -> str:
    """Spell each argument in a message as an option: `tag_column='xpos'` is --tag-column xpos."""
    return _ARGUMENT.sub(_as_option, message)


def worded(report: Report) -> Report:
    """Return a copy of a report whose paragraphs name options, and not arguments."""
    return [with_options(part) if isinstance(part, str) else part for part in report]


def worded_json(data: dict[str, Any]) -> dict[str, Any]:
    """Make the messages in an explanation's JSON name options, in place, and return the JSON."""
    answers = data.get("why_not", [])
    if not isinstance(answers, list):  # a single question has a single answer
        answers = [answers]
    for record in [data, *answers]:
        for field in _MESSAGE_FIELDS:
            if field in record:
                record[field] = with_options(record[field])
    return data


def _as_option(argument: re.Match[str]) -> str:
    """Return the option, with any value, for an argument that was matched in a message."""
    name, value = argument["name"], argument["value"]
    if value is None or value == "True":  # a flag takes no value
        return _OPTIONS[name]
    plain = _PLAIN_VALUE.fullmatch(value)
    if plain and name not in _QUOTED:
        value = plain["text"]
    return f"{_OPTIONS[name]} {value}"
