"""Turns sentences into a lattice, asking the model about each distinct word only once."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import count, repeat
from typing import Any, TypeAlias, TypeVar

import numpy as np

from hmm_cli.arrays import Floats, Ints, ranges
from hmm_cli.decode.lattice import Lattice
from hmm_cli.model.base import Candidates, Model, Restriction
from hmm_cli.model.forms import normalise
from hmm_cli.model.trellis import Trellis

# Real text never stops bringing new words, so the cache starts afresh at about this size.
CACHE_BYTES = 60_000_000
WORD_BYTES, CANDIDATE_BYTES = 160, 24  # roughly what each costs, besides the word's letters
BATCH_CELLS = 1 << 16  # words × states worked out at once

Pins: TypeAlias = Mapping[tuple[int, int], Restriction]  # by sentence and position in it
Use: TypeAlias = tuple[bool, Restriction]
Array = TypeVar("Array", bound="np.typing.NDArray[Any]")


class Numbering(dict[str, int]):
    """Gives each word the next free number when it is first looked up."""

    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self.new: list[str] = []

    def __missing__(self, word: str) -> int:
        self.new.append(word)
        self[word] = number = next(self._numbers)
        return number


class Vocabulary:
    """The candidates of the words met so far. Threads may share it.

    A word has a number, and candidates, for each *use*: whether it starts a sentence, and the
    tag that it is pinned to, if any. Number 0 is the boundary between sentences.
    """

    def __init__(self, model: Model, lexicon: Mapping[str, Restriction]) -> None:
        self._model, self._lexicon = model, lexicon
        self._lock = threading.Lock()
        self._reset()

    def allowed(self, word: str, first: bool) -> Restriction:
        """What the lexicon allows a word. A first word may owe its capital to its place alone."""
        entry = normalise(word)
        return self._lexicon.get(entry) or (self._lexicon.get(entry.lower(), ()) if first else ())

    def decode(self, sentences: Sequence[Sequence[str]], pins: Pins | None = None) -> Trellis:
        """Run Viterbi over a block of sentences."""
        words: list[str] = []
        starts = [0]
        for sentence in sentences:
            words += sentence
            starts.append(len(words))
        is_word = np.ones(len(words) + len(starts), bool)
        is_word[[start + i for i, start in enumerate(starts)]] = False

        with self._lock:
            if self._bytes > CACHE_BYTES:
                self._reset()
            try:
                word_ids = self._number(words, (False, ()))
                for use, places in self._special_uses(sentences, starts, pins or {}).items():
                    word_ids[places] = self._number([words[place] for place in places], use)
            except BaseException:  # such as Ctrl-C: no word may keep a number but no candidates
                self._reset()
                raise
            ids = np.zeros(len(is_word), np.intp)
            ids[is_word] = word_ids
            offsets = self._offsets.take(ids)
            widths = self._offsets[1:].take(ids) - offsets
            places_of_cells = ranges(offsets, widths)
            cells = Candidates(*[column.take(places_of_cells) for column in self._table])
            known = self._known.take(word_ids)
        model = self._model

        def log_weights(previous: Ints, current: Ints) -> Floats:
            log_emission = model.log_emission(cells, previous, current)
            return model.log_transition(cells, previous, current) + log_emission

        return Trellis(words, Lattice(widths, log_weights), cells, is_word, known)

    def _special_uses(
        self, sentences: Sequence[Sequence[str]], starts: list[int], pins: Pins
    ) -> dict[Use, list[int]]:
        """The places of the few words whose candidates depend on more than their spelling."""
        uses: dict[Use, list[int]] = {}
        for start, sentence in zip(starts, sentences, strict=False):
            capitalised = sentence and (lower := sentence[0].lower()) != sentence[0]
            if capitalised and (self._lexicon or self._model.knows(lower)):
                uses.setdefault((True, ()), []).append(start)
        for (number, position), pin in pins.items():
            uses.setdefault((not position, pin), []).append(starts[number] + position)
        return uses

    def _reset(self) -> None:
        boundary = np.array([self._model.boundary])
        self._numberings: dict[Use, Numbering] = defaultdict(partial(Numbering, count(1)))
        self._table = Candidates(boundary, np.zeros(1), boundary)
        self._offsets = np.array([0, 1])  # word i has candidates offsets[i] to offsets[i + 1]
        self._known = np.ones(1, bool)
        self._words, self._bytes = 1, 0

    def _number(self, words: list[str], use: Use) -> Ints:
        numbering = self._numberings[use]
        ids = np.fromiter(map(numbering.__getitem__, words), np.intp, len(words))
        new, numbering.new = numbering.new, []
        size = BATCH_CELLS // self._model.boundary
        for start in range(0, len(new), size):
            self._add(new[start : start + size], *use)
        return ids

    def _add(self, words: list[str], first: bool, pin: Restriction) -> None:
        allowed = {}
        if pin or self._lexicon:  # a pinned tag outranks the lexicon
            restrictions = (pin or self.allowed(word, first) for word in words)
            allowed = {i: tags for i, tags in enumerate(restrictions) if tags}
        widths, candidates = self._model.candidates(words, first, allowed)
        used = int(self._offsets[self._words])
        self._table = Candidates(*map(_extend, self._table, repeat(used), candidates))
        self._offsets = _extend(self._offsets, self._words + 1, used + widths.cumsum())
        self._known = _extend(self._known, self._words, list(map(self._model.knows, words)))
        self._words += len(words)
        self._bytes += WORD_BYTES * len(words) + sum(map(len, words))
        self._bytes += CANDIDATE_BYTES * len(candidates.state)


def _extend(array: Array, used: int, values: Any) -> Array:
    """Put values after the part of an array that is in use, in a larger array if need be."""
    end = used + len(values)
    if end > len(array):
        old, array = array, np.empty_like(array, shape=2 * end)
        array[:used] = old[:used]
    array[used:end] = values
    return array
