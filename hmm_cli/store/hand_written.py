"""A model as a person writes it: tables of probabilities, as numbers or as fractions."""

import re

from hmm_cli.errors import HmmError, quote
from hmm_cli.model.classroom import ClassroomModel, HandWrittenModel, Ratio, Tables
from hmm_cli.model.field_rules import Rule
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.store.fields import Fields, Json
from hmm_cli.store.records import read_record, read_tagsets, record_json

TABLES = ("start", "transitions", "emissions", "end")
OTHER_FIELDS = ("tagsets", "tokenising")

_DECIMAL = r"\d{1,15}(?:\.\d{1,15})?"
_FRACTION = re.compile(rf" *{_DECIMAL} */ *(?=[\d.]*[1-9]){_DECIMAL} *")  # not divided by 0


def _is_probability(value: float | str) -> bool:
    """Whether a number, or a fraction such as "1/3", is from 0 to 1."""
    if isinstance(value, str):
        return bool(_FRACTION.fullmatch(value)) and Ratio.of(value) <= 1
    return 0 <= value <= 1


PROBABILITY = Rule(
    'a probability from 0 to 1, such as 0.8 or "1/3"', (int, float, str), _is_probability
)


def read_hand_written(fields: Fields) -> HandWrittenModel:
    """The model that a file's tables describe, or an error that names the entry at fault."""
    notes = _notes(fields)
    emissions = _with_ratios(fields.get("emissions", PROBABILITY, None, None))
    # A state that emits nothing can be on no path, so naming one is a slip of the keyboard.
    states = fields.states("emissions")
    start = _with_ratios(fields.get("start", PROBABILITY, states))
    transitions = _with_ratios(fields.get("transitions", PROBABILITY, states, states))
    end = _with_ratios(fields.get("end", PROBABILITY, states)) if "end" in fields else None
    if any("" in row for row in emissions.values()):
        raise HmmError("emissions has an entry for an empty symbol")
    tagsets = read_tagsets(fields, states) if "tagsets" in fields else ()
    rules = TokenRules()
    if "tokenising" in fields:
        rules = read_record(TokenRules, fields.within("tokenising"))
        if fields.values["tokenising"].get("phrases"):  # these files have no version to migrate by
            rules = rules._replace(spaced_words=True)
    return HandWrittenModel(Tables(start, transitions, emissions, end, notes), rules, tagsets)


def tables_json(model: ClassroomModel) -> dict[str, Json]:
    """A textbook or hand-written model as JSON in the hand-written form."""
    tables = model.tables()
    document: dict[str, Json] = dict(tables.notes)
    for name in TABLES:
        table = getattr(tables, name)
        if table is not None:
            document[name] = _with_fractions(table)
    if len(model.states.tagsets) > 1:
        document["tagsets"] = list(model.states.tagsets)
    if rules := record_json(model.rules):
        document["tokenising"] = rules
    return document


def _notes(fields: Fields) -> dict[str, str]:
    """The fields that hold a writer's remarks. Any other unknown field is an error."""
    notes = {}
    for name, value in fields.values.items():
        if name in TABLES or name in OTHER_FIELDS:
            continue
        if not isinstance(value, str):  # a table under a mistyped name must not be ignored
            raise HmmError(
                f"a model has no field called {quote(name)}. Its tables are {', '.join(TABLES)}"
            )
        notes[name] = value
    return notes


def _with_ratios(table: Json) -> Json:
    """A table, nested to any depth, with each fraction such as "1/3" turned into a number."""
    if isinstance(table, dict):
        return {name: _with_ratios(value) for name, value in table.items()}
    return Ratio.of(table) if isinstance(table, str) else table


def _with_fractions(table: Json) -> Json:
    """A table, nested to any depth, with each number that was a fraction written as one again."""
    if isinstance(table, dict):
        return {name: _with_fractions(value) for name, value in table.items()}
    return table.text if isinstance(table, Ratio) else table
