"""Turns a model file of format 1 into one of format 2, keeping every count and weight."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from hmm_cli.model.lexicalised.contexts import SHAPE
from hmm_cli.model.lexicalised.spelling import SpellingWeights
from hmm_cli.model.lexicalised.spelling_clues import LONG, clue_keys, kind_keys, state_keys
from hmm_cli.model.states import BOUNDARY
from hmm_cli.model.tally import Tally
from hmm_cli.store import fields as f
from hmm_cli.store.schema import spelling_json
from hmm_cli.text.forms import form, normalise
from hmm_cli.text.letters import Letters, as_number

_WEIGHT = f.numbers("a whole-number weight", -30_000, 30_000)


def upgrade(old: f.Fields, states: set[str]) -> dict[str, Any]:
    """The fields of format 2. Words that are now counted as one, such as handles, are merged."""
    either, settings = states | {BOUNDARY}, old.within("settings").values
    rules = old.get("habits", f.FLAG, None, None)
    rules = rules | {"multiwords": old.get("multiwords", f.WORD_LIST, None)}
    new = {name: old.values.get(name) for name in ("states", "transitions")} | {"tokenising": rules}
    words = old.nested_tally("words", None, states)
    if old.values["kind"] == "textbook":
        return new | {
            "settings": settings | {"end": False},
            "words": f.spell_counts(_respelt(words, normalise, 0)),
        }

    def key(text: str) -> str:
        return text if text.startswith(SHAPE) else form(text)

    pairs = old.nested_tally("pairs", None, states, states, None)
    pairs = Tally([pairs.columns[i] for i in (0, 1, 3, 2)], pairs.counts)
    weights = old.get("spelling", _WEIGHT, None, None, states)
    return new | {
        "settings": settings | {"state_backoff": 1, "recase": False, "confidence_power": 1},
        "words": f.spell_counts(_respelt(words, form, 0)),
        "after": f.pack_tally(_respelt(old.nested_tally("after", None, states, either), key, 0)),
        "before": f.pack_tally(_respelt(old.nested_tally("before", None, states, either), key, 0)),
        "pairs": f.pack_tally(_respelt(pairs, key, 0, 2)),
        "spelling": spelling_json(_spelling(weights, sorted(states), old.values["words"])),
    }


def _respelt(tally: Tally, spell: Callable[[str], str], *places: int) -> Tally:
    columns = (
        c.renamed(map(spell, c.names)) if i in places else c for i, c in enumerate(tally.columns)
    )
    return Tally.of(*columns, weights=tally.counts)


def _spelling(
    old: Mapping[str, Any], states: list[str], words: Mapping[str, Any]
) -> SpellingWeights:
    """Format 1 spelt out each clue. Read it back into its value and states, and hash those."""
    key_of = dict(zip(states, state_keys(len(states)).tolist(), strict=True))
    sets = {
        " ".join(sorted(entry)): sum(map(key_of.__getitem__, entry)) for entry in words.values()
    }
    clues = [(kind, text) for kind, values in old.items() for text in values if kind and text]
    values, stated = zip(*(_read(*clue, key_of, sets) for clue in clues), ("", 0), strict=True)
    hashed = Letters.of([v if isinstance(v, str) else "" for v in values]).word_keys().tolist()
    numbers = [h if isinstance(v, str) else v for v, h in zip(values, hashed, strict=True)]
    keys = clue_keys(
        kind_keys([kind for kind, _ in clues]),
        np.array(numbers[:-1], np.uint64),
        np.array([key % 2**64 for key in stated[:-1]], np.uint64),
    )
    part_of = {state: i for i, state in enumerate(states)}
    entries = [
        (i, part_of[state], weight)
        for i, (kind, text) in enumerate(clues)
        for state, weight in old[kind][text].items()
    ]
    columns = np.array(entries, np.intp).reshape(-1, 3).T
    return SpellingWeights(states, np.zeros(len(states), np.intp), keys, *columns)


def _read(
    kind: str, text: str, states: Mapping[str, int], sets: Mapping[str, int]
) -> tuple[str | int, int]:
    match kind:
        case "known stem":
            state, _, cut = text.partition(" + ")
            return cut, states.get(state, 1)
        case "known ending":
            cut, _, state = text.rpartition(" + ")
            return cut, states.get(state, 1)
        case "first part" | "last part":
            return 0, states.get(text, 0)
        case "starts with":
            return as_number(text), 0
        case "shape, length":
            shape, _, length = text.rpartition(" ")
            size = next((n for n in range(LONG) if length == str(n)), LONG)
            return as_number(shape or " ") * (LONG + 1) + size, 0
        case "other case":
            names, _, shape = text.rpartition(", here ")
            return as_number(shape or " "), sets.get(names, 0)
        case "other case mostly":
            state, _, shape = text.rpartition(", here ")
            return ord(shape[:1] or " "), states.get(state, 1)
    return text, 0
