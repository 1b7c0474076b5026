"""Turns a model file of format 1 into one of format 2, keeping every count and weight.

Format 1 spelt out each spelling clue, and format 2 stores its hash. That hash is written out again
here, in plain integers, so that this step gives format 2 however later formats hash their clues.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from hmm_cli.model.field_rules import COUNT, FLAG, WORD_LIST, whole_number
from hmm_cli.model.states import BOUNDARY
from hmm_cli.model.tally import Tally
from hmm_cli.store.fields import Allowed, Fields, Json
from hmm_cli.store.packing import pack_array, pack_names, pack_tally, pack_word_counts
from hmm_cli.text.forms import form, normalise

_WEIGHT = whole_number("a whole-number weight", -30_000, 30_000)
# With these settings, which format 1 lacked, a model of format 2 scores as one of format 1 did.
_NEW_SETTINGS = {"state_backoff": 1, "recase": False, "confidence_power": 1}

# Format 2's constants.
_SHAPE = "SHAPE "
_LONG_WORD = 6
_CODE_BITS = 21
_TEXT_BASE = 0xD6E8FEB86659FD93
_STATE_STEP = 0xA0761D6478BD642F
_MODULUS = 2**64
_NO_SUCH_STATE = 1  # a key that no state has, so that a clue which names none never applies


def to_format_2(old: Fields) -> dict[str, Json]:
    """The fields of format 2. Words that it counts as one, such as handles, are merged."""
    states = old.states("states")
    either = states | {BOUNDARY}
    settings = old.within("settings").values
    new = {name: old.values.get(name) for name in ("kind", "tagsets", "states", "transitions")}
    multiwords = old.get("multiwords", WORD_LIST, None)
    new["tokenising"] = old.get("habits", FLAG, None, None) | {"multiwords": multiwords}
    words = _tally(old, "words", None, states)
    if old.values["kind"] == "textbook":
        new["settings"] = settings | {"end": False}
        new["words"] = pack_word_counts(_respelt(words, normalise))
        return new

    new["settings"] = settings | _NEW_SETTINGS
    new["words"] = pack_word_counts(_respelt(words, form))
    for name in ("after", "before"):
        new[name] = pack_tally(_respelt(_tally(old, name, None, states, either), _context_name))
    pairs = _tally(old, "pairs", None, states, states, None)
    left, left_states, right_states, right = pairs.columns
    right = right.renamed(map(_context_name, right.names))
    reordered = Tally([left, left_states, right, right_states], pairs.counts)
    new["pairs"] = pack_tally(_respelt(reordered, _context_name))
    weights = old.get("spelling", _WEIGHT, None, None, states)
    new["spelling"] = _hashed_spelling(weights, sorted(states), old.values["words"])
    return new


def _tally(old: Fields, name: str, *levels: Allowed) -> Tally:
    """The counts in a field of nested objects, given the names that each level may have."""
    return Tally.from_nested(old.get(name, COUNT, *levels), len(levels))


def _respelt(tally: Tally, spell: Callable[[str], str]) -> Tally:
    """A tally with the words of its first column spelt anew. Rows that become equal are added."""
    words, *others = tally.columns
    return Tally.of(words.renamed(map(spell, words.names)), *others, weights=tally.counts)


def _context_name(text: str) -> str:
    """The name in format 2 of a context's word or shape."""
    return text if text.startswith(_SHAPE) else form(text)


def _hashed_spelling(
    old: Mapping[str, Mapping[str, Mapping[str, int]]],
    states: list[str],
    words: Mapping[str, Mapping[str, int]],
) -> dict[str, str]:
    """Format 2's `spelling` field, from format 1's weights by kind of clue, text and state."""
    state_keys = {state: _state_key(number) for number, state in enumerate(states, 1)}
    set_keys = {
        " ".join(sorted(entry)): sum(state_keys[state] for state in entry)
        for entry in words.values()
    }
    state_numbers = {state: number for number, state in enumerate(states)}
    keys: list[int] = []
    rows = []
    for kind, texts in old.items():
        for text, weights in texts.items():
            if kind and text:
                rows += [(len(keys), state_numbers[state], n) for state, n in weights.items()]
                keys.append(_clue_key(kind, _read_clue(kind, text, state_keys, set_keys)))
    clue, part, weight = np.array(rows, np.intp).reshape(-1, 3).T
    return {
        "parts": pack_names(states),
        "priors": pack_array(np.zeros(len(states), np.intp)),
        "keys": pack_array(np.array(keys, np.uint64)),
        "clue": pack_array(clue),
        "part": pack_array(part),
        "weight": pack_array(weight),
    }


class _Clue(NamedTuple):
    """The two numbers that, with its kind, make a clue's key."""

    value: int
    states: int = 0


def _read_clue(
    kind: str, text: str, state_keys: Mapping[str, int], set_keys: Mapping[str, int]
) -> _Clue:
    """Read a clue as format 1 spelt it, such as the "known stem" `VERB + ing`, into numbers.

    `state_keys` has the key of each state, and `set_keys` that of each word's list of states.
    """
    match kind:
        case "known stem":
            state, _, ending = text.partition(" + ")
            return _Clue(_text_key(ending), state_keys.get(state, _NO_SUCH_STATE))
        case "known ending":
            beginning, _, state = text.rpartition(" + ")
            return _Clue(_text_key(beginning), state_keys.get(state, _NO_SUCH_STATE))
        case "first part" | "last part":
            return _Clue(0, state_keys.get(text, 0))
        case "starts with":
            return _Clue(_pair_key(text))
        case "shape, length":
            shape, _, length = text.rpartition(" ")
            size = next((n for n in range(_LONG_WORD) if length == str(n)), _LONG_WORD)
            return _Clue(_pair_key(shape or " ") * (_LONG_WORD + 1) + size)
        case "other case":
            names, _, shape = text.rpartition(", here ")
            return _Clue(_pair_key(shape or " "), set_keys.get(names, 0))
        case "other case mostly":
            state, _, shape = text.rpartition(", here ")
            return _Clue(ord(shape[:1] or " "), state_keys.get(state, _NO_SUCH_STATE))
    return _Clue(_text_key(text))


def _clue_key(kind: str, clue: _Clue) -> int:
    """Format 2's 64-bit hash of a clue of this kind."""
    kind_key = _text_key(kind) * _STATE_STEP
    return ((kind_key + clue.value) * _STATE_STEP + clue.states) % _MODULUS


def _text_key(text: str) -> int:
    """Format 2's hash of a string: its characters as the digits of a number, lowest first."""
    key = 0
    for character in reversed(text):
        key = (key * _TEXT_BASE + ord(character)) % _MODULUS
    return key


def _pair_key(text: str) -> int:
    """Format 2's number for the first one or two characters of a string."""
    second = ord(text[1]) if len(text) > 1 else 0
    return ord(text[0]) << _CODE_BITS | second


def _state_key(number: int) -> int:
    """Format 2's hash of a state, given its number among the sorted states, counted from 1."""
    key = number * _STATE_STEP % _MODULUS
    key ^= key >> 29
    return key * _STATE_STEP % _MODULUS
