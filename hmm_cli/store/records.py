"""Saves and reads the records whose fields declare their own rules, as `field_rules.py` shows."""

import json
from collections.abc import Collection, Sequence

import numpy as np

from hmm_cli.errors import HmmError, quote
from hmm_cli.model.field_rules import BYTES, Rule
from hmm_cli.store.fields import Fields, Json
from hmm_cli.store.packing import pack_array, unpack_array
from hmm_cli.text.tags import TAGSETS, split_state


def read_record[Record](kind: type[Record], fields: Fields) -> Record:
    """A record of this kind, from an object. A field that the object lacks has its default."""
    values = {}
    for name, rule in _rules_of(kind).items():
        if name not in fields and not rule.is_required:
            continue
        if rule is BYTES:
            values[name] = unpack_array(fields, name, -128, 127).astype(np.int8).tobytes()
        elif rule.is_table:
            values[name] = fields.get(name, rule, None)
        else:
            values[name] = fields.get(name, rule)
    return kind(**values)


def record_json(record: object) -> dict[str, Json]:
    """A record as an object, with sorted tables, and no optional field that is at its default."""
    values: dict[str, Json] = {}
    defaults = type(record)()
    for name, rule in _rules_of(type(record)).items():
        value = getattr(record, name)
        if value == getattr(defaults, name) and not rule.is_required:
            continue
        if rule is BYTES:
            values[name] = pack_array(np.frombuffer(value, np.int8))
        elif rule.is_table:
            values[name] = dict(sorted(value.items()))
        else:
            values[name] = value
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
