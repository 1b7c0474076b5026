"""Saves and reads the records whose fields declare their own rules, as `field_rules.py` shows."""

import json
from collections.abc import Collection, Sequence
from typing import TypeVar

from hmm_cli.errors import HmmError, quote
from hmm_cli.model.field_rules import Rule
from hmm_cli.store.fields import Fields, Json
from hmm_cli.text.tags import TAGSETS, split_state

Record = TypeVar("Record")


def read_record(kind: type[Record], fields: Fields) -> Record:
    """A record of this kind, from an object. A field that the object lacks has its default."""
    values = {}
    for name, rule in _rules_of(kind).items():
        if name not in fields and not rule.is_required:
            continue
        values[name] = fields.get(name, rule, None) if rule.is_table else fields.get(name, rule)
    return kind(**values)


def record_json(record: object) -> dict[str, Json]:
    """A record as an object. Its tables are sorted, and those that are empty are left out."""
    values = {}
    for name, rule in _rules_of(type(record)).items():
        value = getattr(record, name)
        if not rule.is_table:
            values[name] = value
        elif value:
            values[name] = dict(sorted(value.items()))
    return values


def _rules_of(kind: type) -> dict[str, Rule]:
    """The rule that each field of a record class is annotated with."""
    return {name: hint.__metadata__[0] for name, hint in kind.__annotations__.items()}


def read_tagsets(fields: Fields, states: Collection[str]) -> Sequence[str]:
    """A model's `tagsets` field, checked to name as many tag sets as each of its states joins."""
    allowed = [names.split(",") for names in TAGSETS]
    tagsets = fields.values.get("tagsets")
    if tagsets not in allowed:
        raise HmmError(f"tagsets must be one of {', '.join(map(json.dumps, allowed))}")
    for state in states:
        tags = split_state(state, len(tagsets))
        if len(tags) < len(tagsets) or not all(tags):
            raise HmmError(f"the state {quote(state)} must join {len(tagsets)} tags with |")
    return list(tagsets)
