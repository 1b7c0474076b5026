"""Turns sentences into a lattice, asking the model about each distinct word only once."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import count, islice, repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hmm_cli.arrays import Floats, Ints, ranges
from hmm_cli.decode.lattice import Lattice
from hmm_cli.model.base import Candidates, Model, Restriction
from hmm_cli.model.forms import normalise
from hmm_cli.model.sentences import Sentences
from hmm_cli.model.trellis import Trellis

# Real text never stops bringing new words, so the cache starts afresh at about this size.
CACHE_BYTES = 60_000_000
WORD_BYTES, CANDIDATE_BYTES = 160, 24  # roughly what each costs, besides the word's letters
BATCH_CELLS = 1 << 16  # words × states worked out at once

Pins: TypeAlias = Mapping[int, Restriction]  # by place among the words of a block
Use: TypeAlias = tuple[bool, Restriction]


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

    def decode(self, sentences: Sentences, pins: Pins | None = None) -> Trellis:
        """Run Viterbi over a block of sentences."""
        is_word = np.ones(len(sentences.picks) + len(sentences.bounds), bool)
        is_word[sentences.bounds + np.arange(len(sentences.bounds))] = False
        numbers = np.zeros(len(is_word), np.intp)
        with self._lock:
            if self._bytes > CACHE_BYTES:
                self._reset()
            try:
                numbers[is_word] = word_numbers = self._number_tokens(sentences, pins or {})
            except BaseException:  # such as Ctrl-C: no word may keep a number but no candidates
                self._reset()
                raise
            offsets = self._offsets.take(numbers)
            widths = self._offsets[1:].take(numbers) - offsets
            places, _ = ranges(offsets, widths)
            cells = Candidates._make(column.take(places) for column in self._table)
            known = self._known.take(word_numbers)

        def log_weights(previous: Ints, current: Ints) -> Floats:
            log_transition, log_emission = self._model.log_factors(cells, previous, current)
            return np.add(log_transition, log_emission, dtype=float)

        return Trellis(sentences, Lattice(widths, log_weights), cells, is_word, known)

    def _number_tokens(self, sentences: Sentences, pins: Pins) -> Ints:
        """Number every token by its spelling, then the few that have another use."""
        spellings, picks, bounds = sentences
        numbers = self._number(spellings, (False, ())).take(picks)
        starts = bounds[:-1][bounds[1:] > bounds[:-1]]
        uses: dict[Use, list[int]] = {(True, ()): starts[self._recased[numbers[starts]]].tolist()}
        firsts = set(starts.tolist()) if pins else ()
        for place, pin in pins.items():
            uses.setdefault((place in firsts, pin), []).append(place)
        for use, places in uses.items():
            if places:
                numbers[places] = self._number([spellings[i] for i in picks[places].tolist()], use)
        return numbers

    def _reset(self) -> None:
        # Looking up a new word gives it the next free number.
        numbering = partial(defaultdict[str, int], count(1).__next__)
        self._numberings: dict[Use, dict[str, int]] = defaultdict(numbering)
        self._table = self._model.edge()
        self._offsets = np.array([0, 1])  # word i has candidates offsets[i] to offsets[i + 1]
        self._known = np.ones(1, bool)
        self._recased = np.zeros(1, bool)  # its capital may be there only to start a sentence
        self._words, self._bytes = 1, 0

    def _number(self, words: list[str], use: Use) -> Ints:
        numbering = self._numberings[use]
        met = len(numbering)
        ids = np.fromiter(map(numbering.__getitem__, words), np.intp, len(words))
        new = list(islice(reversed(numbering), len(numbering) - met))[::-1]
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
        self._table = Candidates._make(map(_extend, self._table, repeat(used), candidates))
        self._offsets = _extend(self._offsets, self._words + 1, used + widths.cumsum())
        self._known = _extend(self._known, self._words, list(map(self._model.knows, words)))
        listed, entries = self._lexicon, self._model.entries
        recased = [
            lower != word and (lower in entries or lower in listed or not word.isascii())
            for word, lower in zip(words, map(str.lower, words), strict=True)
        ]
        self._recased = _extend(self._recased, self._words, recased)
        self._words += len(words)
        self._bytes += WORD_BYTES * len(words) + sum(map(len, words))
        self._bytes += CANDIDATE_BYTES * len(candidates.state)


def _extend(array: NDArray[Any], used: int, values: Any) -> NDArray[Any]:
    """Put values after the part of an array that is in use, in a larger array if need be."""
    end = used + len(values)
    if end > len(array):
        old, array = array, np.empty_like(array, shape=2 * end)
        array[:used] = old[:used]
    array[used:end] = values
    return array
