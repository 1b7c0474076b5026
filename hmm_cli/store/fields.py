"""Checked access to a model file's JSON. Errors name the field, as in `emissions.Noun.bark`."""

import json
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.model.field_rules import Rule
from hmm_cli.model.states import MAX_STATES
from hmm_cli.text.tags import is_printable

type Json = Any
type Allowed = Collection[str] | None  # the names that an object may have; None allows any

SAMPLE_CHARACTERS = 40  # of a bad value, in a message


class Fields:
    """One JSON object, and its path from the top of the file."""

    def __init__(self, values: Json, path: str = "") -> None:
        if not isinstance(values, dict):
            raise HmmError(f"{path or 'a model'} must be a JSON object")
        self.values: dict[str, Json] = values
        self._path = path

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def path_of(self, name: str) -> str:
        """What to call one of these fields in a message, as in `settings.backoff`."""
        return f"{self._path}.{name}" if self._path else name

    def within(self, name: str) -> Fields:
        """The field of this name, which must be an object."""
        return Fields(self._value(name), self.path_of(name))

    def get(self, name: str, rule: Rule, *levels: Allowed) -> Json:
        """The field of this name, or an error that names the first value to break the rule.

        With `levels`, the field is objects nested that deep, and each level says which names they
        may have. So `get("start", PROBABILITY, states)` reads `{"Noun": 0.6, "Verb": 0.4}`.
        """
        path = self.path_of(name)
        value = self._value(name)
        if _conforms(value, levels, rule):
            return value
        for depth, allowed in enumerate(levels, 1):  # walk down to the first fault
            if not isinstance(value, dict):
                raise HmmError(f"{path} must be an object, not {sample(value)}")
            check_names(path, value, allowed)
            inner = next(key for key in value if not _conforms(value[key], levels[depth:], rule))
            path = f"{path}.{path_step(inner)}"
            value = value[inner]
        raise HmmError(f"{path} must be {rule.description}, not {sample(value)}")

    def states(self, name: str) -> set[str]:
        """The names in the field that lists a model's states, checked to be usable as tags."""
        states = self.within(name).values
        if not 1 <= len(states) <= MAX_STATES:
            raise HmmError(f"{name} must name from 1 to {MAX_STATES:,} states, not {len(states):,}")
        for state in states:
            if not is_printable(state):
                raise HmmError(f"{name}: {quote(state)} cannot be the name of a state")
        return set(states)

    def _value(self, name: str) -> Json:
        if name not in self.values:
            raise HmmError(f"{self._path or 'the model'} has no field {quote(name)}")
        return self.values[name]


def check_names(path: str, names: Collection[str], allowed: Allowed) -> None:
    """Raise an error at the first of a field's names that is not allowed there."""
    if allowed is None:
        return
    for name in names:
        if name not in allowed:
            known = listed(sorted(filter(None, allowed)))
            raise HmmError(f"{path} names {quote(name)}, which is not one of {known}")


def path_step(name: str) -> str:
    """A name as it appears in a field's path: quoted, unless it is a plain word."""
    return name if name.isidentifier() else quote(name)


def sample(value: Json) -> str:
    """Enough of a bad value to recognise it by in a message."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "a list"
    return json.dumps(value, default=repr)[:SAMPLE_CHARACTERS]


def _conforms(value: Json, levels: Sequence[Allowed], rule: Rule) -> bool:
    """Whether nested objects have only the allowed names, and innermost values that keep a rule.

    This runs on large tables at every start, so it tests a whole level of nesting at a time, and
    each distinct value once.
    """
    values = [value]
    try:
        for allowed in levels:
            if allowed is not None and not set(allowed).issuperset(chain.from_iterable(values)):
                return False
            values = list(chain.from_iterable(map(dict.values, values)))
    except TypeError:  # something was not an object
        return False
    # Types are tested apart from values, since a set takes true, 1 and 1.0 for the same.
    return set(map(type, values)).issubset(rule.types) and all(map(rule.holds, set(values)))
