"""A model as JSON-ready data, and back: docs/model-file.md describes the same fields."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from hmm_cli.errors import HmmError, quote
from hmm_cli.model.base import Model
from hmm_cli.model.classroom import ClassroomModel, HandWrittenModel, Ratio, Tables, TextbookModel
from hmm_cli.model.counts import Counts, TokenRules
from hmm_cli.model.lemmas import is_rule
from hmm_cli.model.lexicalised.model import LexicalisedModel, Parameters, Settings
from hmm_cli.model.lexicalised.sentence_clues import SentenceWeights
from hmm_cli.model.lexicalised.spelling import SpellingWeights
from hmm_cli.model.states import BOUNDARY
from hmm_cli.model.tally import Tally
from hmm_cli.store import fields as f
from hmm_cli.store.fields import Fields, Rule
from hmm_cli.text.tags import TAGSETS, is_printable, split_state

FORMAT, VERSION = "hmm-model", 2
TRAINED_BY = "trained by"  # a note that marks tables as `train`'s to replace
HAND_WRITTEN_FIELDS = ("start", "transitions", "emissions", "end")

_FRACTION = re.compile(r" *\d{1,15}(?:\.\d{1,15})? */ *(?=[\d.]*[1-9])\d{1,15}(?:\.\d{1,15})? *")
_POSITIVE = f.numbers("above 0", 1e-6, f.MAX_NUMBER, float)
_AMOUNT = f.numbers("0 or more", 0, f.MAX_NUMBER, float)
_SETTINGS = Settings(_POSITIVE, _POSITIVE, _POSITIVE, f.COUNT, f.COUNT, f.FLAG, _POSITIVE)  # type: ignore[arg-type]
_KINDS = (LexicalisedModel.kind, TextbookModel.kind)


def is_trained(document: Any) -> bool:
    """Whether JSON claims to have been written by `train`."""
    return isinstance(document, dict) and document.get("format") == FORMAT


def from_json(document: Any) -> Model:
    """The model that JSON describes, or an error that names the field at fault."""
    fields = Fields(document)
    if not is_trained(document) and not ("kind" in fields and "words" in fields):
        return _hand_written(fields)
    fields.get("format", Rule(f'"{FORMAT}"', (str,), FORMAT.__eq__))
    version = fields.get("version", f.numbers("a format version", 1, f.MAX_NUMBER))
    if version > VERSION:
        raise HmmError(
            f"the model has format version {version}, and this hmm reads up to version "
            f"{VERSION}: upgrade hmm"
        )
    kind = fields.get("kind", Rule(" or ".join(_KINDS), (str,), _KINDS.__contains__))
    states = fields.states("states")
    tagsets = _tagsets(fields, states)
    if version == 1:
        from hmm_cli.store.migration import upgrade

        fields = Fields(upgrade(fields, states))
    counts, rules, settings = _counts(fields, states), _rules(fields), fields.within("settings")
    if kind == TextbookModel.kind:
        add_k = settings.get("add_k", _AMOUNT)
        return TextbookModel(counts, rules, tagsets, add_k, settings.get("end", f.FLAG))
    chosen = Settings._make(map(settings.get, Settings._fields, _SETTINGS))  # type: ignore[arg-type]
    spelling = _spelling(fields.within("spelling"), len(states))
    sentence = _sentence(fields.within("sentence"), states) if "sentence" in fields else None
    return LexicalisedModel(Parameters(counts, rules, tagsets, chosen, spelling, sentence))


def to_json(model: Model) -> dict[str, Any]:
    """The reverse of `from_json`."""
    if isinstance(model, LexicalisedModel):
        weights = {"spelling": spelling_json(model.parameters.spelling)}
        if sentence := model.parameters.sentence:
            names = {"common": f.pack_names(sentence.common), "core": f.pack_names(sentence.core)}
            weights["sentence"] = names | {"table": f.pack(sentence.table)}
        return _trained_json(model, model.counts, model.settings._asdict()) | weights
    if isinstance(model, TextbookModel):
        return _trained_json(model, model.counts, {"add_k": model.add_k, "end": model.has_end})
    assert isinstance(model, ClassroomModel)
    return tables_json(model)


def tables_json(model: ClassroomModel) -> dict[str, Any]:
    """A classroom model as a hand-written one."""

    def written(table: Any) -> Any:
        if isinstance(table, dict):
            return {key: written(value) for key, value in table.items()}
        return table.text if isinstance(table, Ratio) else table

    tables = model.tables()
    document: dict[str, Any] = dict(tables.notes)
    for name in HAND_WRITTEN_FIELDS:
        if (table := getattr(tables, name)) is not None:
            document[name] = written(table)
    if len(model.states.tagsets) > 1:
        document["tagsets"] = list(model.states.tagsets)
    return document | ({"tokenising": _rules_json(model.rules)} if any(model.rules) else {})


def spelling_json(weights: SpellingWeights) -> dict[str, str]:
    """Spelling weights as packed arrays."""
    arrays = {name: f.pack(getattr(weights, name)) for name in SpellingWeights._fields[1:]}
    return {"parts": f.pack_names(weights.parts)} | arrays


def _trained_json(model: Model, counts: Counts, settings: dict[str, Any]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "kind": model.kind,
        "tagsets": list(model.states.tagsets),
        "settings": settings,
        "states": counts.states.nested(),
        "transitions": counts.transitions.nested(),
        "words": f.spell_counts(counts.words),
        "tokenising": _rules_json(model.rules),
    } | {
        name: f.pack_tally(tally)
        for name in ("after", "before", "pairs", "lemmas")
        if len(tally := getattr(counts, name))
    }


def _rules_json(rules: TokenRules) -> dict[str, Any]:
    return {name: dict(sorted(rule.items())) for name, rule in rules._asdict().items() if rule}


def _hand_written(fields: Fields) -> HandWrittenModel:
    notes = {}
    for name, value in fields.values.items():
        if name not in (*HAND_WRITTEN_FIELDS, "tagsets", "tokenising"):
            # Notes are welcome, but a table under a mistyped name would be silently ignored.
            if not isinstance(value, str):
                raise HmmError(f"unknown field {quote(name)}: use {', '.join(HAND_WRITTEN_FIELDS)}")
            notes[name] = value

    def is_probability(value: float | str) -> bool:
        if isinstance(value, str):
            return bool(_FRACTION.fullmatch(value)) and Ratio.of(value) <= 1
        return 0 <= value <= 1

    def read(table: Any) -> Any:
        if isinstance(table, dict):
            return {key: read(value) for key, value in table.items()}
        return Ratio.of(table) if isinstance(table, str) else table

    rule = Rule(
        'a probability from 0 to 1, such as 0.8 or "1/3"', (int, float, str), is_probability
    )
    emissions = read(fields.get("emissions", rule, None, None))
    # A state that emits nothing can be on no path, so naming one is a slip of the keyboard.
    states = fields.states("emissions")
    start = read(fields.get("start", rule, states))
    transitions = read(fields.get("transitions", rule, states, states))
    end = read(fields.get("end", rule, states)) if "end" in fields else None
    if any("" in row for row in emissions.values()):
        raise HmmError("emissions has an empty symbol")
    tagsets = _tagsets(fields, states) if "tagsets" in fields else ()
    return HandWrittenModel(
        Tables(start, transitions, emissions, end, notes), _rules(fields), tagsets
    )


def _tagsets(fields: Fields, states: set[str]) -> Sequence[str]:
    allowed = [names.split(",") for names in TAGSETS]
    if (tagsets := fields.values.get("tagsets")) not in allowed:
        raise HmmError(f"tagsets must be one of {', '.join(map(json.dumps, allowed))}")
    for state in states:
        if sum(map(bool, split_state(state, len(tagsets)))) < len(tagsets):
            raise HmmError(f"the state {quote(state)} must join {len(tagsets)} tags with |")
    return list(tagsets)


def _rules(fields: Fields) -> TokenRules:
    if "tokenising" not in fields:
        return TokenRules()
    rules = fields.within("tokenising")
    return TokenRules._make(
        rules.get(name, f.WORD_LIST if name == "multiwords" else f.FLAG, None)
        if name in rules
        else {}
        for name in TokenRules._fields
    )


def _counts(fields: Fields, states: set[str]) -> Counts:
    either = states | {BOUNDARY}
    words = fields.word_tally("words", states)
    if "" in fields.values["words"]:
        raise HmmError("words has an empty word")

    def packed(name: str, *levels: f.Keys) -> Tally:
        return fields.packed_tally(name, *levels) if name in fields else Tally.empty(len(levels))

    lemmas = packed("lemmas", None, states, None)
    if not all(is_rule(rule) and is_printable(rule) for rule in lemmas.columns[2].names):
        raise HmmError("lemmas.names 3 is damaged: it must hold rules")
    return Counts(
        fields.nested_tally("states", None),
        fields.nested_tally("transitions", either, either),
        words,
        packed("after", None, states, either),
        packed("before", None, states, either),
        packed("pairs", None, states, None, states),
        lemmas,
    )


def _spelling(fields: Fields, states: int) -> SpellingWeights:
    parts, keys = fields.names("parts"), fields.array("keys", 0, 2**64).astype(np.uint64)
    weight = fields.array("weight", -(2**15), 2**15 - 1)
    return SpellingWeights(
        parts,
        fields.array("priors", -(2**15), 2**15, states),
        keys,
        fields.array("clue", 0, len(keys) - 1, len(weight)),
        fields.array("part", 0, len(parts) - 1, len(weight)),
        weight,
    )


def _sentence(fields: Fields, states: set[str]) -> SentenceWeights:
    table = fields.array("table", -128, 127)
    if len(table) < 2 or len(table).bit_count() != 1:
        raise HmmError("sentence.table is damaged: it must hold a power of two of numbers")
    return SentenceWeights(fields.names("common"), fields.names("core", states), table)
