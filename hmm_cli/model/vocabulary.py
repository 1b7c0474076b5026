"""Turns sentences into a lattice, asking the model about each distinct word only once."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from hmm_cli.arrays import Floats, Ints, ranges
from hmm_cli.decode.lattice import Lattice
from hmm_cli.model.base import Candidates, Model, Restriction, Word
from hmm_cli.model.forms import normalise
from hmm_cli.model.trellis import Trellis

# Real text never stops bringing new words, so the cache starts afresh at about this size.
CACHE_BYTES = 60_000_000
WORD_BYTES, CANDIDATE_BYTES = 160, 24  # roughly what each costs, besides the word's letters
BATCH_CELLS = 1 << 16  # words × states worked out at once

Pins: TypeAlias = Mapping[tuple[int, int], Restriction]  # by sentence and position in it
# Most tokens are looked up by their text alone. The rest are the fields of a Word.
Key: TypeAlias = str | tuple[str, bool, Restriction] | None
Array = TypeVar("Array", bound="np.typing.NDArray[Any]")


class Numbering(dict[Key, int]):
    """Gives each key a number as it is first looked up. The boundary, None, is 0."""

    def __init__(self) -> None:
        super().__init__({None: 0})
        self.new: list[Any] = []

    def __missing__(self, key: Key) -> int:
        self.new.append(key)
        self[key] = number = len(self)
        return number


class Vocabulary:
    """The candidates of the words met so far. Threads may share it."""

    def __init__(self, model: Model, lexicon: Mapping[str, Restriction]) -> None:
        self._model, self._lexicon = model, lexicon
        self._lock = threading.Lock()
        self._reset()

    def word(self, text: str, first: bool = False, allowed: Restriction = ()) -> Word:
        """A token as the model should see it. A pinned tag outranks the lexicon."""
        if self._lexicon and not allowed:
            entry = normalise(text)
            allowed = self._lexicon.get(entry, ())
            if first and not allowed:
                allowed = self._lexicon.get(entry.lower(), ())
        return Word(text, first, allowed)

    def decode(self, sentences: Sequence[Sequence[str]], pins: Pins | None = None) -> Trellis:
        """Run Viterbi over a block of sentences."""
        keys: list[Any] = [None]
        starts = []
        for sentence in sentences:
            starts.append(start := len(keys))
            keys += sentence
            if sentence and not sentence[0].islower():
                keys[start] = (sentence[0], True, ())
            keys.append(None)
        for (number, position), allowed in (pins or {}).items():
            keys[starts[number] + position] = (sentences[number][position], not position, allowed)

        with self._lock:
            ids = self._look_up(keys)
            table, known = self._table, self._known[ids]
            offsets = self._offsets[ids]
            widths = self._offsets[ids + 1] - offsets
        model = self._model

        def log_weights(previous: Ints, current: Ints) -> Floats:
            log_emission = model.log_emission(table, previous, current)
            return model.log_transition(table, previous, current) + log_emission

        candidates = ranges(offsets, widths)
        lattice = Lattice(widths, candidates, log_weights)
        return Trellis(sentences, lattice, table, candidates, ids > 0, known)

    def _reset(self) -> None:
        boundary = np.array([self._model.boundary])
        self._numbering = Numbering()
        self._table = Candidates(boundary, np.zeros(1), boundary)
        self._offsets = np.array([0, 1])  # word i has candidates offsets[i] to offsets[i + 1]
        self._known = np.ones(1, bool)
        self._words, self._bytes = 1, 0

    def _look_up(self, keys: list[Key]) -> Ints:
        # The counts differ only if an earlier call was interrupted half way.
        if self._bytes > CACHE_BYTES or self._words != len(self._numbering):
            self._reset()
        ids = np.fromiter(map(self._numbering.__getitem__, keys), np.intp, len(keys))
        new, self._numbering.new = self._numbering.new, []
        size = BATCH_CELLS // self._model.boundary
        for start in range(0, len(new), size):
            self._add(new[start : start + size])
        return ids

    def _add(self, keys: Iterable[Any]) -> None:
        words = [self.word(key) if isinstance(key, str) else self.word(*key) for key in keys]
        texts = [word.text for word in words]
        widths, candidates = self._model.candidates(words)
        used = int(self._offsets[self._words])
        self._table = Candidates(
            _extend(self._table.state, used, candidates.state),
            _extend(self._table.log_emission, used, candidates.log_emission),
            _extend(self._table.context, used, candidates.context),
        )
        self._offsets = _extend(self._offsets, self._words + 1, used + widths.cumsum())
        self._known = _extend(self._known, self._words, list(map(self._model.knows, texts)))
        self._words += len(words)
        self._bytes += WORD_BYTES * len(words) + sum(map(len, texts))
        self._bytes += CANDIDATE_BYTES * len(candidates.state)


def _extend(array: Array, used: int, values: Any) -> Array:
    """Put values after the part of an array that is in use, in a larger array if need be."""
    end = used + len(values)
    if end > len(array):
        old, array = array, np.empty_like(array, shape=2 * end)
        array[:used] = old[:used]
    array[used:end] = values
    return array
