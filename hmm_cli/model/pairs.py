"""A hash table from pairs of numbers to a value, that numpy can probe for many pairs at once."""

import numpy as np

from hmm_cli.arrays import Floats, Ints, scatter

_SLOTS_PER_PAIR = 8  # so that most pairs that are absent meet an empty slot, and cost no more


class PairTable:
    """Entries are numbered from 1. Those that share a slot form a chain, which 0 ends."""

    def __init__(self, capacity: int) -> None:
        self._bits = (capacity * _SLOTS_PER_PAIR + 1).bit_length()
        self._head = np.zeros(1 << self._bits, np.int32)
        self._occupied = np.zeros(1 << self._bits, bool)  # small enough for the processor's cache
        self._keys = np.zeros(capacity + 1, np.intp)
        self._values = np.zeros(capacity + 1, np.float32)
        self._next = np.zeros(capacity + 1, np.intp)
        self._size = 1

    def insert(self, first: Ints, second: Ints, values: Floats) -> None:
        """Store new pairs."""
        keys, start = (first << 32) + second, self._size
        self._size += len(keys)
        self._keys[start : self._size], self._values[start : self._size] = keys, values
        slots = scatter(keys, self._bits)
        for entry, slot in enumerate(slots.tolist(), start):
            self._next[entry], self._head[slot] = self._head[slot], entry
        self._occupied[slots] = True

    def add_to(self, totals: Floats, first: Ints, second: Ints) -> None:
        """Add to each total the value of its pair, if that is in the table."""
        keys = (first << 32) + second
        slots = scatter(keys, self._bits)
        (places,) = self._occupied.take(slots).nonzero()
        entries = self._head.take(slots.take(places)).astype(np.intp)
        while len(places):
            found = self._keys.take(entries) == keys.take(places)
            np.add.at(totals, places, self._values.take(entries) * found)
            entries = self._next.take(entries)
            (chained,) = entries.nonzero()
            places, entries = places.take(chained), entries.take(chained)
