"""Large tables as a few long strings, which load many times faster than JSON's lists and objects.

Each `pack_` function has an `unpack_` function that reads its result back, and checks it.
"""

from binascii import a2b_base64, b2a_base64
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmm_cli.arrays import Ints, Keys, Numbering, looked_up, ranges
from hmm_cli.errors import HmmError
from hmm_cli.model.field_rules import MAX_NUMBER, TEXT
from hmm_cli.model.tally import Tally
from hmm_cli.store.fields import Allowed, Fields, Json, check_names, path_step, sample
from hmm_cli.text.labels import Labels

_TYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")  # numpy's names, narrowest first


def pack_array(array: NDArray[np.integer]) -> str:
    """Whole numbers as their narrowest type, a colon, and their little-endian bytes in base 64.

    The array [1, 2, 3] is `i1:AQID`.
    """
    low = int(array.min(initial=0))
    high = int(array.max(initial=0))
    kind = next(k for k in _TYPES if np.iinfo(k).min <= low and high <= np.iinfo(k).max)
    data = array.astype("<" + kind).tobytes()
    return f"{kind}:{b2a_base64(data, newline=False).decode()}"


def unpack_array(fields: Fields, name: str, low: int, high: int, size: int | None = None) -> Ints:
    """The field of this name as an array, whose numbers must run from `low` to `high`.

    If a `size` is given, the array must have that many.
    """
    array = _decoded(fields, name)
    damaged = f"{fields.path_of(name)} is damaged"
    if size is not None and len(array) != size:
        raise HmmError(f"{damaged}: it must hold {size:,} numbers")
    if len(array) and not low <= int(array.min()) <= int(array.max()) <= high:
        raise HmmError(f"{damaged}: it must run from {low} to {high}")
    # numpy would turn unsigned 64-bit numbers into floats when they meet signed ones.
    return array.astype(np.int64) if array.dtype == np.uint64 else array


def unpack_keys(fields: Fields, name: str) -> Keys:
    """The field of this name as an array of hashes, which may be any 64-bit numbers."""
    return _decoded(fields, name).astype(np.uint64)


def _decoded(fields: Fields, name: str) -> Ints:
    """The array that `pack_array` wrote in the field of this name, in the type it was packed as."""
    kind, _, data = fields.get(name, TEXT).partition(":")
    try:
        if kind in _TYPES:
            return np.frombuffer(a2b_base64(data, strict_mode=True), "<" + kind)
    except ValueError:
        pass
    raise HmmError(f"{fields.path_of(name)} is damaged: it is not a packed array")


def pack_names(names: Sequence[str]) -> str:
    """Strings as one, with a tab after each."""
    return "\t".join([*names, ""])


def unpack_names(fields: Fields, name: str, allowed: Allowed = None) -> list[str]:
    """The strings in the field of this name, each of which must be `allowed`."""
    names: list[str] = fields.get(name, TEXT).split("\t")[:-1]
    check_names(fields.path_of(name), names, allowed)
    return names


def pack_tally(tally: Tally) -> dict[str, str]:
    """A tally as an object: the names and the ids of each column, and then the counts."""
    packed = {}
    for number, column in enumerate(tally.columns, 1):
        packed[f"names {number}"] = pack_names(column.names)
        packed[f"ids {number}"] = pack_array(column.ids)
    packed["counts"] = pack_array(tally.counts)
    return packed


def unpack_tally(fields: Fields, columns_allow: Sequence[Allowed]) -> Tally:
    """The tally in an object that `pack_tally` wrote, given the names that each column may have."""
    counts = unpack_array(fields, "counts", 1, MAX_NUMBER).astype(np.intp)
    columns = []
    for number, allowed in enumerate(columns_allow, 1):
        names = unpack_names(fields, f"names {number}", allowed)
        ids = unpack_array(fields, f"ids {number}", 0, len(names) - 1, len(counts))
        columns.append(Labels(names, ids))
    return Tally(columns, counts)


def pack_word_counts(tally: Tally) -> dict[str, str]:
    """A tally of words and states as a string for each word: `{"bark": "NOUN 2 VERB 3"}`."""
    words, states = tally.columns
    written = Labels(list(map(_without_spaces, states.names)), states.ids)
    entries: dict[str, str] = {}
    for word, state, count in zip(
        words.tolist(), written.tolist(), tally.counts.tolist(), strict=True
    ):
        if word in entries:
            entries[word] += f" {state} {count}"
        else:
            entries[word] = f"{state} {count}"
    return entries


def unpack_word_counts(fields: Fields, name: str, states: Collection[str]) -> Tally:
    """The tally of words and states that `pack_word_counts` wrote in the field of this name."""
    entries = fields.within(name).values
    path = fields.path_of(name)
    if not entries:
        raise HmmError(f"{path} must name some words")
    if "" in entries:
        raise HmmError(f"{path} has an empty word")
    state_names = sorted(states)
    index = {_without_spaces(state): number for number, state in enumerate(state_names)}
    if rows := _parse_entries(list(entries.values()), index):
        columns = [Labels(list(entries), rows.owners), Labels(state_names, rows.states)]
        return Tally(columns, rows.counts)
    word = next(word for word, entry in entries.items() if not _parse_entries([entry], index))
    raise HmmError(
        f"{path}.{path_step(word)} must be states and their counts, as in "
        f'"{next(iter(index))} 2", not {sample(entries[word])}'
    )


def _without_spaces(state: str) -> str:
    """A state as it is written in a word's entry, where spaces lie between states and counts."""
    return state.replace(" ", "\t")


class _CountRows(NamedTuple):
    """Parallel arrays, with an item for each state of each entry."""

    owners: Ints  # the number of the entry
    states: Ints
    counts: Ints


def _parse_entries(entries: list[Json], states: Mapping[str, int]) -> _CountRows | None:
    """Read entries such as "NOUN 2 VERB 3", given each state's number. None if any is faulty.

    This runs at every start. Most entries repeat another, such as "NOUN 1", so the distinct ones
    are parsed, all in one string, and their rows are then copied for each word.
    """
    try:
        numbers, distinct = Numbering().number(entries)
        items = " ".join(distinct).split(" ")
        counts = np.fromiter(map(int, items[1::2]), np.intp)
    except TypeError, ValueError, OverflowError:
        return None
    item_counts = np.array([entry.count(" ") + 1 for entry in distinct])
    sizes, lacks_a_count = np.divmod(item_counts, 2)
    state_ids = looked_up(states, items[::2], missing=-1)
    if lacks_a_count.any() or state_ids.min() < 0:
        return None
    if int(counts.min()) < 1 or int(counts.max()) > MAX_NUMBER:
        return None
    entry_ids = numbers - 1
    starts = sizes.cumsum() - sizes
    rows, owners = ranges(starts.take(entry_ids), sizes.take(entry_ids))
    return _CountRows(owners, state_ids.take(rows), counts.take(rows))
