"""What a model file may hold. Errors name the field, as in `emissions.Noun.bark`."""

import json
from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Any, NamedTuple

from hmm_cli.errors import HmmError, quote
from hmm_cli.model.base import BOUNDARY, JOINER, MAX_STATES, Document
from hmm_cli.model.lexicalised import SETTINGS
from hmm_cli.model.spelling import MAX_WEIGHT

FORMAT, VERSION = "hmm-model", 1
TAGSETS = (["upos"], ["xpos"], ["upos", "xpos"], ["upos", "feats"])
MAX_NUMBER = 10**12  # above any count, and far below where floats fail
HAND_WRITTEN_FIELDS = ("start", "transitions", "emissions", "end")


class Rule(NamedTuple):
    """What a value must be."""

    description: str
    types: tuple[type, ...]
    holds: Callable[[Any], bool] = lambda _: True


def _numbers(description: str, low: float, high: float, *types: type) -> Rule:
    return Rule(description, (int, *types), lambda number: low <= number <= high)


def is_printable(text: str) -> bool:
    """Not empty, and safe to write into a column."""
    return bool(text) and not any(c in "\t\r\n" or "\ud800" <= c <= "\udfff" for c in text)


PROBABILITY = _numbers("a probability from 0 to 1", 0, 1, float)
COUNT = _numbers("a count of 1 or more", 1, MAX_NUMBER)
WEIGHT = _numbers("a whole-number weight", -MAX_WEIGHT, MAX_WEIGHT)
FLAG = Rule("true or false", (bool,))
WORD_LIST = Rule("words joined by tabs", (str,), lambda v: all(map(is_printable, v.split("\t"))))


def is_trained(document: Any) -> bool:
    """Whether this JSON claims to have been written by `train`."""
    return isinstance(document, dict) and document.get("format") == FORMAT


def validate(document: Any) -> None:
    """Raise an error unless a model can be built from this JSON and used."""
    if not isinstance(document, dict):
        raise HmmError("a model must be a JSON object")
    if is_trained(document) or ("kind" in document and "words" in document):
        _validate_trained(document)
    else:
        _validate_hand_written(document)


def _validate_hand_written(document: Document) -> None:
    for field, value in document.items():
        # Notes are welcome, but a table under a mistyped name would be silently ignored.
        if field not in HAND_WRITTEN_FIELDS and not isinstance(value, str):
            raise HmmError(f"unknown field {quote(field)}: use {', '.join(HAND_WRITTEN_FIELDS)}")
    _check(document, "emissions", [None, None], PROBABILITY)
    # A state that emits nothing can be on no path, so naming one is a slip of the keyboard.
    states = _check_states("emissions", document["emissions"])
    _check(document, "start", [states], PROBABILITY)
    _check(document, "transitions", [states, states], PROBABILITY)
    if "end" in document:
        _check(document, "end", [states], PROBABILITY)


def _validate_trained(document: Document) -> None:
    _check(document, "format", [], Rule(f'"{FORMAT}"', (str,), FORMAT.__eq__))
    _check(document, "version", [], _numbers("a format version", 1, MAX_NUMBER))
    if document["version"] > VERSION:
        raise HmmError(
            f"the model has format version {document['version']}, and this hmm reads up to "
            f"version {VERSION}: upgrade hmm"
        )
    kinds = ("lexicalised", "textbook")
    _check(document, "kind", [], Rule(" or ".join(kinds), (str,), kinds.__contains__))
    if document.get("tagsets") not in TAGSETS:
        raise HmmError(f"tagsets must be one of {', '.join(map(json.dumps, TAGSETS))}")

    _check(document, "states", [None], COUNT)
    states = _check_states("states", document["states"])
    if len(document["tagsets"]) > 1 and not all(JOINER in state[1:-1] for state in states):
        raise HmmError(f"each of the states must join two tags with {JOINER}")
    either = states | {BOUNDARY}
    _check(document, "transitions", [either, either], COUNT)
    _require(document["transitions"], sorted(either), "transitions")
    _check(document, "words", [None, states], COUNT)
    if not all(document["words"].values()):
        word = next(word for word, counts in document["words"].items() if not counts)
        raise HmmError(f"words.{quote(word)} has no counts")

    _check(document, "multiwords", [None], WORD_LIST)
    _check(document, "habits", [None, None], FLAG)
    if document["kind"] == "textbook":
        _check(document, "settings", [{"add_k"}], _numbers("0 or more", 0, MAX_NUMBER, float))
        _require(document["settings"], ["add_k"], "settings")
        return
    _check(document, "settings", [SETTINGS], _numbers("above 0", 1e-6, MAX_NUMBER, float))
    _require(document["settings"], SETTINGS, "settings")
    for name in ("candidate_ratio", "max_candidates"):
        _check(document["settings"], name, [], COUNT)
    _check(document, "after", [None, states, either], COUNT)
    _check(document, "before", [None, states, either], COUNT)
    _check(document, "pairs", [None, states, states, None], COUNT)
    _check(document, "spelling", [None, None, states], WEIGHT)


def _check_states(field: str, states: Collection[str]) -> set[str]:
    if not 1 <= len(states) <= MAX_STATES:
        raise HmmError(f"{field} must name from 1 to {MAX_STATES:,} states, not {len(states):,}")
    for state in states:
        if not is_printable(state):
            raise HmmError(f"{field}: {quote(state)} cannot be the name of a state")
    return set(states)


def _require(table: Document, names: Collection[str], where: str = "the model") -> None:
    for name in names:
        if name not in table:
            raise HmmError(f"{where} has no field {quote(name)}")


def _check(
    document: Document, field: str, levels: Sequence[Collection[str] | None], rule: Rule
) -> None:
    """Check nested objects, given the keys allowed at each level (None: any) and the leaf rule."""
    _require(document, [field])
    path, value = field, document[field]
    if _conforms([value], levels, rule):
        return
    while levels:  # walk down to the first fault
        if not isinstance(value, dict):
            raise HmmError(f"{path} must be an object, not {_sample(value)}")
        allowed, *levels = levels
        for key in value:
            if allowed is not None and key not in allowed:
                known = ", ".join(sorted(filter(None, allowed))[:20])
                raise HmmError(f"{path} names {quote(key)}, which is not one of {known}")
        key = next(key for key in value if not _conforms([value[key]], levels, rule))
        path, value = f"{path}.{key if key.isidentifier() else quote(key)}", value[key]
    raise HmmError(f"{path} must be {rule.description}, not {_sample(value)}")


def _conforms(values: list[Any], levels: Sequence[Collection[str] | None], rule: Rule) -> bool:
    """Test a whole level at a time, by its distinct keys and values: this runs at every start."""
    try:
        for allowed in levels:
            if allowed is not None and not set(allowed).issuperset(chain.from_iterable(values)):
                return False
            values = list(chain.from_iterable(map(dict.values, values)))
    except TypeError:  # something was not an object
        return False
    # Types are tested apart from values, since a set takes true, 1 and 1.0 for the same.
    return set(map(type, values)).issubset(rule.types) and all(map(rule.holds, set(values)))


def _sample(value: Any) -> str:
    kinds: dict[type, str] = {dict: "an object", list: "a list"}
    return kinds.get(type(value)) or json.dumps(value)[:40]
