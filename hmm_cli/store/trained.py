"""The fields of a trained model. Each is declared once, in `FIELDS`, with its rule and default.

docs/model-file.md describes the same fields for users.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields as dataclass_fields
from enum import Enum
from typing import Annotated, Any, NamedTuple

from hmm_cli.errors import HmmError
from hmm_cli.model.base import Model
from hmm_cli.model.classroom import TextbookModel
from hmm_cli.model.counts import Counts
from hmm_cli.model.field_rules import AMOUNT, COUNT, FLAG, required
from hmm_cli.model.lemmas import is_rule
from hmm_cli.model.lexicalised.model import LexicalisedModel, Parameters, Settings
from hmm_cli.model.lexicalised.sentence_clues import SentenceWeights
from hmm_cli.model.lexicalised.spelling import SpellingWeights
from hmm_cli.model.origin import Origin
from hmm_cli.model.states import BOUNDARY
from hmm_cli.model.tally import Tally
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.store import packing
from hmm_cli.store.fields import Allowed, Fields, Json
from hmm_cli.store.records import read_record, read_tagsets, record_json
from hmm_cli.text.tags import is_printable

LEXICALISED = LexicalisedModel.kind
TEXTBOOK = TextbookModel.kind
KINDS = (LEXICALISED, TEXTBOOK)

_INT8 = (-(2**7), 2**7 - 1)  # the lowest and highest numbers that such a type holds
_INT16 = (-(2**15), 2**15 - 1)


class TextbookSettings(NamedTuple):
    """The `settings` of a textbook model."""

    add_k: Annotated[float, required(AMOUNT)] = 0.0
    end: Annotated[bool, required(FLAG)] = False


class Codec(NamedTuple):
    """How one kind of value is read from JSON, and written to it."""

    read: Callable[[Fields, str, set[str]], object]  # from the file, a name and the model's states
    write: Callable[[Any], Json]


class Required(Enum):
    """In place of a default: every file has this field."""

    REQUIRED = 0


class Field(NamedTuple):
    """A field at the top of a trained model's file."""

    name: str
    codec: Codec
    default: object = Required.REQUIRED  # its value if the file lacks it
    kinds: Sequence[str] = KINDS  # of model that have it


class Column(Enum):
    """What a column of a tally may hold."""

    TEXT = 0
    STATE = 1
    STATE_OR_BOUNDARY = 2

    def allowed(self, states: set[str]) -> Allowed:
        """The names that such a column may have, in a model with these states."""
        if self is Column.TEXT:
            return None
        return states if self is Column.STATE else states | {BOUNDARY}


def record(kind: type) -> Codec:
    """The codec of a record whose fields declare their own rules."""
    return Codec(lambda fields, name, states: read_record(kind, fields.within(name)), record_json)


def optional_record(kind: type) -> Codec:
    """The codec of a record that is left out of the file if all its fields have defaults."""
    return record(kind)._replace(write=lambda value: record_json(value) or None)


def nested_tally(*columns: Column) -> Codec:
    """The codec of a small tally, written as nested objects so that people can read it."""

    def read(fields: Fields, name: str, states: set[str]) -> Tally:
        nested = fields.get(name, COUNT, *(column.allowed(states) for column in columns))
        return Tally.from_nested(nested, len(columns))

    return Codec(read, Tally.nested)


def packed_tally(name: str, *columns: Column) -> Field:
    """The field of a large tally, which is packed to load fast, and left out if it is empty."""

    def read(fields: Fields, name: str, states: set[str]) -> Tally:
        allowed = [column.allowed(states) for column in columns]
        return packing.unpack_tally(fields.within(name), allowed)

    def write(tally: Tally) -> Json:
        return packing.pack_tally(tally) if len(tally) else None

    return Field(name, Codec(read, write), default=Tally.empty(len(columns)))


def _read_spelling(file: Fields, name: str, states: set[str]) -> SpellingWeights:
    """The weights of the spelling clues, checked to refer only to clues and parts that exist."""
    fields = file.within(name)
    parts = packing.unpack_names(fields, "parts")
    keys = packing.unpack_keys(fields, "keys")
    weight = packing.unpack_array(fields, "weight", *_INT16)
    return SpellingWeights(
        parts=parts,
        priors=packing.unpack_array(fields, "priors", *_INT16, size=len(states)),
        keys=keys,
        clue=packing.unpack_array(fields, "clue", 0, len(keys) - 1, size=len(weight)),
        part=packing.unpack_array(fields, "part", 0, len(parts) - 1, size=len(weight)),
        weight=weight,
    )


def _read_sentence(file: Fields, name: str, states: set[str]) -> SentenceWeights:
    """The weights of the sentence clues, checked to fill a hash table."""
    fields = file.within(name)
    table = packing.unpack_array(fields, "table", *_INT8)
    if len(table) < 2 or len(table).bit_count() != 1:
        raise HmmError(f"{name}.table is damaged: it must hold a power of two of numbers")
    common = packing.unpack_names(fields, "common")
    return SentenceWeights(common, packing.unpack_names(fields, "core", states), table)


def _weights_json(weights: SpellingWeights | SentenceWeights | None) -> Json:
    """A record of fitted weights as an object, with each array or list of names packed."""
    if weights is None:
        return None
    return {
        name: packing.pack_names(value)
        if isinstance(value, Sequence)
        else packing.pack_array(value)
        for name, value in weights._asdict().items()
    }


# In the order of the file. A field whose codec writes None is left out.
FIELDS = (
    Field("origin", optional_record(Origin), default=Origin(), kinds=[LEXICALISED]),
    Field("tagsets", Codec(lambda fields, name, states: read_tagsets(fields, states), list)),
    Field("settings", record(Settings), kinds=[LEXICALISED]),
    Field("settings", record(TextbookSettings), kinds=[TEXTBOOK]),
    Field("states", nested_tally(Column.TEXT)),
    Field("transitions", nested_tally(Column.STATE_OR_BOUNDARY, Column.STATE_OR_BOUNDARY)),
    Field("words", Codec(packing.unpack_word_counts, packing.pack_word_counts)),
    Field("tokenising", record(TokenRules), default=TokenRules()),
    packed_tally("after", Column.TEXT, Column.STATE, Column.STATE_OR_BOUNDARY),
    packed_tally("before", Column.TEXT, Column.STATE, Column.STATE_OR_BOUNDARY),
    packed_tally("pairs", Column.TEXT, Column.STATE, Column.TEXT, Column.STATE),
    packed_tally("lemmas", Column.TEXT, Column.STATE, Column.TEXT),
    packed_tally("lemmas_by_next", Column.TEXT, Column.STATE, Column.TEXT, Column.TEXT),
    Field("spelling", Codec(_read_spelling, _weights_json), kinds=[LEXICALISED]),
    Field("sentence", Codec(_read_sentence, _weights_json), default=None, kinds=[LEXICALISED]),
)


def read_trained(fields: Fields, kind: str) -> Model:
    """The model of this kind that a file of the current format holds."""
    states = fields.states("states")
    values: dict[str, Any] = {}
    for field in FIELDS:
        if kind not in field.kinds:
            continue
        if field.name in fields or field.default is Required.REQUIRED:
            values[field.name] = field.codec.read(fields, field.name, states)
        else:
            values[field.name] = field.default
    counts = Counts(**{tally.name: values.pop(tally.name) for tally in dataclass_fields(Counts)})
    _check_lemma_rules("lemmas", counts.lemmas)
    _check_lemma_rules("lemmas_by_next", counts.lemmas_by_next)
    rules = values.pop("tokenising")
    if kind == TEXTBOOK:
        return TextbookModel(counts, rules, values["tagsets"], **values["settings"]._asdict())
    return LexicalisedModel(Parameters(counts=counts, rules=rules, **values))


def trained_json(model: LexicalisedModel | TextbookModel) -> dict[str, Json]:
    """The fields of a trained model, ready to be written as JSON."""
    values = _values_of(model)
    document = {}
    for field in FIELDS:
        if model.kind in field.kinds:
            written = field.codec.write(values[field.name])
            if written is not None:
                document[field.name] = written
    return document


def _values_of(model: LexicalisedModel | TextbookModel) -> Mapping[str, object]:
    """Everything that a trained model saves, by the name of its field."""
    values = vars(model.counts) | {"tokenising": model.rules, "tagsets": model.states.tagsets}
    if isinstance(model, TextbookModel):
        return values | {"settings": TextbookSettings(model.add_k, model.has_end)}
    return model.parameters._asdict() | values


def _check_lemma_rules(name: str, lemmas: Tally) -> None:
    """Raise an error unless every rule in the last column of the named tally can be applied."""
    *_, rules = lemmas.columns
    characters = set("".join(rules.names))  # far fewer to test than the rules that hold them
    if not (all(map(is_rule, rules.names)) and all(map(is_printable, characters))):
        raise HmmError(f"{name}.names {len(lemmas.columns)} is damaged: it must hold rules")
