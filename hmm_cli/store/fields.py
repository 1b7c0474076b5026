"""Checked access to a model file's JSON. Errors name the field, as in `emissions.Noun.bark`."""

import json
from binascii import a2b_base64, b2a_base64
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain, count, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmm_cli.arrays import Ints, looked_up, ranges
from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.model.states import MAX_STATES
from hmm_cli.model.tally import Tally
from hmm_cli.text.labels import Labels
from hmm_cli.text.tags import is_printable

MAX_NUMBER = 10**12  # above any count, and far below where floats fail
_TYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")  # of packed arrays, narrowest first

Keys = Collection[str] | None  # those allowed at one level of nesting; None allows any


class Rule(NamedTuple):
    """What a value must be."""

    description: str
    types: tuple[type, ...]
    holds: Callable[[Any], bool] = lambda _: True


def numbers(description: str, low: float, high: float, *types: type) -> Rule:
    """A rule for whole numbers, or others too, in a range."""
    return Rule(description, (int, *types), lambda number: low <= number <= high)


COUNT = numbers("a count of 1 or more", 1, MAX_NUMBER)
FLAG = Rule("true or false", (bool,))
TEXT = Rule("text", (str,))
WORD_LIST = Rule("words joined by tabs", (str,), lambda v: all(map(is_printable, v.split("\t"))))


class Fields:
    """One JSON object."""

    def __init__(self, values: Any, path: str = "") -> None:
        if not isinstance(values, dict):
            raise HmmError(f"{path or 'a model'} must be a JSON object")
        self.values, self._path = values, path

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def within(self, name: str) -> "Fields":
        """A field that is an object."""
        return Fields(self._value(name), self._name(name))

    def get(self, name: str, rule: Rule, *levels: Keys) -> Any:
        """A value or, given the keys allowed at each level, nested objects of such values."""
        path, value = self._name(name), self._value(name)
        if _conforms([value], levels, rule):
            return value
        while levels:  # walk down to the first fault
            if not isinstance(value, dict):
                raise HmmError(f"{path} must be an object, not {_sample(value)}")
            allowed, levels = levels[0], levels[1:]
            _check_names(path, value, allowed)
            key = next(key for key in value if not _conforms([value[key]], levels, rule))
            path, value = f"{path}.{_key(key)}", value[key]
        raise HmmError(f"{path} must be {rule.description}, not {_sample(value)}")

    def states(self, name: str) -> set[str]:
        """The keys of the field that lists a model's states."""
        states = self.within(name).values
        if not 1 <= len(states) <= MAX_STATES:
            raise HmmError(f"{name} must name from 1 to {MAX_STATES:,} states, not {len(states):,}")
        for state in states:
            if not is_printable(state):
                raise HmmError(f"{name}: {quote(state)} cannot be the name of a state")
        return set(states)

    def nested_tally(self, name: str, *levels: Keys) -> Tally:
        """Counts in nested objects."""
        return Tally.from_nested(self.get(name, COUNT, *levels), len(levels))

    def word_tally(self, name: str, states: Collection[str]) -> Tally:
        """Counts written by `spell_counts`."""
        entries = self.within(name).values
        index = {state.replace(" ", "\t"): i for i, state in enumerate(sorted(states))}
        if parsed := _parsed(list(entries.values()), index):
            owners, ids, counts = parsed
            return Tally([Labels(list(entries), owners), Labels(sorted(states), ids)], counts)
        for word, entry in entries.items():
            if not _parsed([entry], index):
                raise HmmError(
                    f"{self._name(name)}.{_key(word)} must be states and their counts, as in "
                    f'"{next(iter(index))} 2", not {_sample(entry)}'
                )
        raise HmmError(f"{self._name(name)} must name some words")

    def packed_tally(self, name: str, *levels: Keys) -> Tally:
        """Counts written by `pack_tally`."""
        fields, columns = self.within(name), []
        counts = fields.array("counts", 1, MAX_NUMBER).astype(np.intp)
        for i, allowed in enumerate(levels, 1):
            names = fields.names(f"names {i}", allowed)
            columns.append(Labels(names, fields.array(f"ids {i}", 0, len(names) - 1, len(counts))))
        return Tally(columns, counts)

    def names(self, name: str, allowed: Keys = None) -> list[str]:
        """Strings written by `pack_names`."""
        names: list[str] = self.get(name, TEXT).split("\t")[:-1]
        _check_names(self._name(name), names, allowed)
        return names

    def array(self, name: str, low: int, high: int, size: int | None = None) -> NDArray[Any]:
        """Whole numbers in a range, written by `pack`."""
        text = self.get(name, TEXT)
        try:
            kind = _TYPES[_TYPES.index(text[:2])]
            array = np.frombuffer(a2b_base64(text[3:], strict_mode=True), "<" + kind)
        except ValueError:
            raise HmmError(f"{self._name(name)} is damaged: it is not a packed array") from None
        if size not in (None, len(array)):
            raise HmmError(f"{self._name(name)} is damaged: it must hold {size:,} numbers")
        if len(array) and not low <= int(array.min()) <= int(array.max()) <= high:
            raise HmmError(f"{self._name(name)} is damaged: it must run from {low} to {high}")
        return array if kind != "u8" or high >= 2**63 else array.astype(np.intp)

    def _name(self, name: str) -> str:
        return f"{self._path}.{name}" if self._path else name

    def _value(self, name: str) -> Any:
        if name not in self.values:
            raise HmmError(f"{self._path or 'the model'} has no field {quote(name)}")
        return self.values[name]


def spell_counts(tally: Tally) -> dict[str, str]:
    """Each word's counts as one string, `NOUN 2 VERB 3`, which loads far faster than an object."""
    words, states = tally.columns
    spelt = Labels([state.replace(" ", "\t") for state in states.names], states.ids)
    entries: dict[str, str] = {}
    for word, state, n in Tally([words, spelt], tally.counts).rows():
        entries[word] = f"{entries[word]} {state} {n}" if word in entries else f"{state} {n}"
    return entries


def _parsed(entries: list[Any], states: Mapping[str, int]) -> tuple[Ints, Ints, Ints] | None:
    """The entry, state and number of each count, unless any is faulty."""
    numbers: dict[str, int] = defaultdict(count().__next__)  # most entries repeat another
    try:
        picks = np.fromiter(map(numbers.__getitem__, entries), np.intp, len(entries))
        items = " ".join(numbers).split(" ")
        counts = np.fromiter(map(int, items[1::2]), np.intp)
    except (TypeError, ValueError, OverflowError):
        return None
    sizes, is_short = np.divmod(np.fromiter(map(str.count, numbers, repeat(" ")), np.intp) + 1, 2)
    ids = looked_up(states, items[::2], missing=-1)
    if is_short.any() or ids.min() < 0 or not 1 <= counts.min() <= counts.max() <= MAX_NUMBER:
        return None
    places, owners = ranges((sizes.cumsum() - sizes).take(picks), sizes.take(picks))
    return owners, ids.take(places), counts.take(places)


def pack(array: NDArray[Any]) -> str:
    """Whole numbers as their narrowest type, a colon, and their little-endian bytes in base 64."""
    low, high = int(array.min(initial=0)), int(array.max(initial=0))
    kind = next(k for k in _TYPES if np.iinfo(k).min <= low and high <= np.iinfo(k).max)
    return f"{kind}:{b2a_base64(array.astype('<' + kind).tobytes(), newline=False).decode()}"


def pack_names(names: Sequence[str]) -> str:
    """Strings, each followed by a tab."""
    return "\t".join([*names, ""])


def pack_tally(tally: Tally) -> dict[str, str]:
    """A tally's columns, which load many times faster than nested objects."""
    packed: dict[str, str] = {}
    for i, column in enumerate(tally.columns, 1):
        packed |= {f"names {i}": pack_names(column.names), f"ids {i}": pack(column.ids)}
    return packed | {"counts": pack(tally.counts)}


def _check_names(path: str, names: Collection[str], allowed: Keys) -> None:
    for name in names if allowed is not None else ():
        if allowed is not None and name not in allowed:
            known = listed(sorted(filter(None, allowed)))
            raise HmmError(f"{path} names {quote(name)}, which is not one of {known}")


def _conforms(values: list[Any], levels: Sequence[Keys], rule: Rule) -> bool:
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


def _key(key: str) -> str:
    return key if key.isidentifier() else quote(key)


def _sample(value: Any) -> str:
    kinds: dict[type, str] = {dict: "an object", list: "a list"}
    return kinds.get(type(value)) or json.dumps(value, default=repr)[:40]
