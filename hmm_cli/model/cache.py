"""Remembers each word's candidates, so that the model is asked about it only once."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count, islice, repeat
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hmm_cli.arrays import Ints, ranges
from hmm_cli.model.base import Candidates, Model, Word
from hmm_cli.model.lexicalised.sentence_clues import TRAITS
from hmm_cli.model.states import Restriction
from hmm_cli.text.forms import FIRST, LOWER, USES, letter_cases, normalise, recasings, uses
from hmm_cli.text.sentences import Sentences

# Real text never stops bringing new words, so the cache starts afresh at about this size.
CACHE_BYTES = 80_000_000
WORD_BYTES, CANDIDATE_BYTES = 220, 24  # roughly what each costs, besides the word's letters
BATCH_CELLS = 1 << 16  # words × states worked out at once
# Asking about one word costs as much as asking about fifty. So once this many small requests have
# brought new words, the model's commonest words are fetched in one go.
SMALL_REQUESTS, FETCHED_AHEAD = 40, 8000

Pins: TypeAlias = Mapping[int, Restriction]  # by place among the words of a block


class Lexicon(NamedTuple):
    """What the user knows of some words."""

    allowed: Mapping[str, Restriction] = {}
    lemmas: Mapping[tuple[str, int], str] = {}  # by word and state

    def spelling(self, text: str, use: int) -> str:
        """The spelling under which a word is listed, if it is."""
        word = normalise(text)
        spellings = (word, *(recase(word) for recase in recasings(use & FIRST)))
        return next((spelling for spelling in spellings if spelling in self.allowed), word)


class Cells(NamedTuple):
    """The candidates of a block. Its tokens are its words, with a boundary around each sentence."""

    widths: Ints  # (tokens,)
    candidates: Candidates  # (cells,)
    word_tokens: Ints  # (words,) the token of each word
    uses: Ints  # (words,)
    traits: Ints | None  # (words, traits)


class CandidateCache:
    """Threads may share it.

    Each word, or word with a pinned tag, has a number, and an *entry* for each use. An entry is
    filled when it is first needed. Entry 0 is the boundary between sentences.
    """

    def __init__(self, model: Model, lexicon: Lexicon | None = None) -> None:
        self.model, self.lexicon = model, lexicon or Lexicon()
        self._lock = threading.Lock()
        self._reset()

    def word(self, text: str, use: int, pin: Restriction = ()) -> Word:
        """A word with its restriction. A pinned tag outranks the lexicon."""
        return Word(
            text, use, pin or self.lexicon.allowed.get(self.lexicon.spelling(text, use), ())
        )

    def cells(self, sentences: Sentences, pins: Pins | None = None) -> Cells:
        """The candidates of sentences, none of which is empty."""
        with self._lock:
            if self._bytes > CACHE_BYTES:
                self._reset()
            try:
                return self._cells(sentences, pins or {})
            except BaseException:  # such as Ctrl-C, which must not leave an entry half made
                self._reset()
                raise

    def _reset(self) -> None:
        # Looking up a new word gives it the next free number.
        self._numbers: dict[Any, int] = defaultdict(count(1).__next__)
        self._texts = [""]
        self._pins: dict[int, Restriction] = {}
        self._cases = np.zeros(1, np.int8)
        self._table = self.model.edge()
        self._starts = np.zeros(USES, np.int32)  # of each entry's candidates, in the table
        self._widths = np.ones(USES, np.int16)  # 0 until the entry is filled
        self._traits = np.zeros((USES, TRAITS), np.int16)
        self._used, self._bytes, self._small_requests = 1, 0, 0

    def _cells(self, sentences: Sentences, pins: Pins) -> Cells:
        spellings, picks, bounds = sentences
        numbers = self._number(spellings).take(picks)
        word_uses = uses(self._cases.take(numbers), bounds, self.model.recase)
        if pins:
            texts = sentences.words(np.fromiter(pins, np.intp))
            pinned = self._number(list(zip(texts, pins.values(), strict=True)), pinned=True)
            numbers[list(pins)] = pinned
            self._pins.update(zip(pinned.tolist(), pins.values(), strict=True))
        word_tokens = np.arange(1, len(bounds)).repeat(bounds[1:] - bounds[:-1])
        word_tokens += np.arange(len(picks))
        entries = np.zeros(len(picks) + len(bounds), np.intp)
        entries[word_tokens] = word_entries = numbers * USES + word_uses

        widths = self._widths.take(entries)
        if np.count_nonzero(widths) < len(widths):
            self._fill(set(entries[widths == 0].tolist()))
            widths = self._widths.take(entries)
        wide = widths.astype(np.intp)
        places, _ = ranges(self._starts.take(entries), wide)
        candidates = Candidates._make([column.take(places) for column in self._table])
        traits: Any = self.model.sentence_clues and self._traits.take(word_entries, axis=0)
        return Cells(wide, candidates, word_tokens, word_uses, traits)

    def _number(self, keys: Sequence[Any], pinned: bool = False) -> Ints:
        numbers = np.fromiter(map(self._numbers.__getitem__, keys), np.intp, len(keys))
        if new := len(self._numbers) + 1 - len(self._texts):
            texts = list(islice(reversed(self._numbers), new))[::-1]
            texts = [text for text, _ in texts] if pinned else texts
            self._cases = _written(self._cases, len(self._texts), letter_cases(texts))
            self._texts += texts
            self._bytes += WORD_BYTES * new + sum(map(len, texts))
            if len(self._widths) < USES * len(self._cases):
                size = USES * len(self._cases)
                self._starts, self._widths = _grown(self._starts, size), _grown(self._widths, size)
                self._traits = _grown(self._traits, size)
        return numbers

    def _fill(self, entries: set[int]) -> None:
        if len(entries) < SMALL_REQUESTS:
            self._small_requests += 1
            if self._small_requests == SMALL_REQUESTS:
                numbers = self._number(self.model.vocabulary(FETCHED_AHEAD))
                ahead = np.append(
                    numbers * USES, numbers[self._cases[numbers] > LOWER] * USES + FIRST
                )
                entries.update(ahead[self._widths[ahead] == 0].tolist())
        by_use = defaultdict(list)
        for entry in entries:
            by_use[entry % USES].append(entry // USES)
        size = BATCH_CELLS // self.model.states.boundary
        for use, waiting in by_use.items():
            for start in range(0, len(waiting), size):
                self._ask(waiting[start : start + size], use)

    def _ask(self, numbers: list[int], use: int) -> None:
        texts = list(map(self._texts.__getitem__, numbers))
        allowed = {}
        if self._pins or self.lexicon.allowed:
            words = map(self.word, texts, repeat(use), map(self._pins.get, numbers, repeat(())))
            allowed = {i: word.allowed for i, word in enumerate(words) if word.allowed}
        widths, candidates, traits = self.model.offer(texts, use, allowed)
        entries = np.array(numbers) * USES + use
        self._table = Candidates._make(map(_written, self._table, repeat(self._used), candidates))
        self._starts[entries] = widths.cumsum() - widths + self._used
        self._widths[entries] = widths
        if traits is not None:
            self._traits[entries] = traits
        self._used += len(candidates.state)
        self._bytes += CANDIDATE_BYTES * len(candidates.state)


def _grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    larger = np.zeros((size, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def _written(array: NDArray[Any], used: int, values: Any) -> NDArray[Any]:
    """Put values after the part of an array that is in use, in a larger array if need be."""
    end = used + len(values)
    if end > len(array):
        array = _grown(array, 2 * end)
    array[used:end] = values
    return array
