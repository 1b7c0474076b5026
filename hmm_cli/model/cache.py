"""Remembers each word's candidates, so that the model is asked about it only once.

Each spelling gets a *number* when it is first met. So does each pair of a spelling and a pin,
because a pin changes the candidates. They also depend on the word's use, so a number has one
*entry* for each use:

    entry = number × USES + use

An entry is filled when a block first needs it. Number 0 is the boundary between sentences.
"""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints, Numbering
from hmm_cli.model.base import Candidates, Model, Word
from hmm_cli.model.entries import EntryTable, appended
from hmm_cli.model.lexicon import Lexicon
from hmm_cli.model.states import Restriction
from hmm_cli.text.capitals import FIRST, LOWER, USES, letter_cases, uses
from hmm_cli.text.sentences import Sentences

# Real text never stops bringing new words, so the cache starts afresh at about this size.
CACHE_BYTES = 80_000_000
WORD_BYTES = 220  # roughly what a number and its entries cost, besides the word's letters
CANDIDATE_BYTES = 24  # roughly what a stored candidate costs
# The model works on a (words, states) array. Words go to it in batches that bound that size.
BATCH_CELLS = 1 << 16

# Asking the model about one word costs as much as asking about fifty. So a caller who keeps
# making small requests, such as a sentence at a time, has the commonest words fetched in one go.
SMALL_REQUEST_ENTRIES = 40  # a request is small if it has fewer unfilled entries than this
SMALL_REQUESTS = 40  # the fetch comes with this small request
FETCHED_AHEAD = 8000  # how many words it fetches

type Pins = Mapping[int, Restriction]  # by the word's index among all the words of a block


class Cells(NamedTuple):
    """The candidates of a block. Its tokens are its words, with a boundary around each sentence."""

    widths: Ints  # (tokens,) how many cells each token has
    candidates: Candidates  # (cells,) token by token
    word_tokens: Ints  # (words,) the token of each word
    uses: Ints  # (words,)
    traits: Ints | None  # (words, traits), or None if the model has no sentence clues


class CandidateCache:
    """Gives the cells of a block, asking a model about new words only. Threads may share it."""

    def __init__(self, model: Model, lexicon: Lexicon | None = None) -> None:
        """Start an empty cache for a model. A lexicon restricts the words that it lists."""
        self.model = model
        self.lexicon = lexicon or Lexicon()
        self._lock = threading.Lock()
        self._reset()

    def word(self, text: str, use: int, pin: Restriction = ()) -> Word:
        """Return a word as the model meets it: restricted by its pin, or else by the lexicon."""
        allowed = pin or self.lexicon.allowed.get(self.lexicon.spelling(text, use), ())
        return Word(text, use, allowed)

    def cells(self, sentences: Sentences, pins: Pins | None = None) -> Cells:
        """Return the cells of some sentences, none of which is empty.

        `pins` holds some words to certain states. The arrays are copies, which a caller may change.
        """
        with self._lock:
            if self._bytes > CACHE_BYTES:
                self._reset()
            try:
                return self._cells(sentences, pins)
            except BaseException:  # such as Ctrl-C, which must not leave an entry half made
                self._reset()
                raise

    def _reset(self) -> None:
        """Forget every word, so that only the boundary has a number."""
        self._numbering = Numbering()
        self._spellings = [""]  # by number
        self._cases = np.zeros(1, np.int8)  # by number: the spelling's `letter_cases`
        self._pins: dict[int, Restriction] = {}  # by number, for those that have a pin
        self._table = EntryTable(self.model.boundary_candidate(), size=USES)
        self._bytes = 0
        self._small_requests = 0

    def _cells(self, sentences: Sentences, pins: Pins | None) -> Cells:
        """Find the entry of each token of some sentences, fill the new ones, and read them all."""
        numbers = self._number_spellings(sentences.spellings).take(sentences.spelling_ids)
        word_uses = uses(self._cases.take(numbers), sentences.bounds, self.model.recase)
        if pins:
            pinned_words = np.fromiter(pins, np.intp)
            spellings = sentences.words(pinned_words)
            numbers[pinned_words] = self._number_pinned(spellings, list(pins.values()))
        word_entries = numbers * USES + word_uses

        word_tokens = _word_tokens(sentences)
        boundaries = len(sentences.bounds)
        entries = np.zeros(len(word_tokens) + boundaries, np.intp)  # 0 is the boundary's entry
        entries[word_tokens] = word_entries

        widths = self._table.widths.take(entries)
        if np.count_nonzero(widths) < len(widths):
            self._fill(set(entries[widths == 0].tolist()))
            widths = self._table.widths.take(entries)
        token_widths = widths.astype(np.intp)
        traits = None
        if self.model.sentence_clues:
            traits = self._table.traits.take(word_entries, axis=0)
        return Cells(
            widths=token_widths,
            candidates=self._table.candidates(entries, token_widths),
            word_tokens=word_tokens,
            uses=word_uses,
            traits=traits,
        )

    def _number_spellings(self, spellings: Sequence[str]) -> Ints:
        """Return the number of each spelling, adding those that are new to the cache."""
        numbers, new_spellings = self._numbering.number(spellings)
        if new_spellings:
            self._add(new_spellings)
        return numbers

    def _number_pinned(self, spellings: Sequence[str], pins: Sequence[Restriction]) -> Ints:
        """Return the number of each spelling with its pin, adding the pairs that are new."""
        numbers, new_pairs = self._numbering.number(list(zip(spellings, pins, strict=True)))
        if new_pairs:
            self._add([spelling for spelling, _ in new_pairs])
        self._pins.update(zip(numbers.tolist(), pins, strict=True))
        return numbers

    def _add(self, spellings: list[str]) -> None:
        """Record the spellings of the numbers just given out, and make room for their entries."""
        self._cases = appended(self._cases, len(self._spellings), letter_cases(spellings))
        self._spellings += spellings
        self._bytes += WORD_BYTES * len(spellings) + sum(map(len, spellings))
        self._table.make_room(USES * len(self._cases))

    def _fill(self, entries: set[int]) -> None:
        """Fill some unfilled entries, asking the model about a batch of one use at a time."""
        if len(entries) < SMALL_REQUEST_ENTRIES:
            self._small_requests += 1
            if self._small_requests == SMALL_REQUESTS:
                entries.update(self._common_entries())

        numbers_by_use = defaultdict(list)
        for entry in entries:
            numbers_by_use[entry % USES].append(entry // USES)
        batch_size = BATCH_CELLS // self.model.states.count
        for use, numbers in numbers_by_use.items():
            for start in range(0, len(numbers), batch_size):
                self._ask_model(numbers[start : start + batch_size], use)

    def _common_entries(self) -> list[int]:
        """Return the unfilled entries that the model's commonest words need in ordinary text.

        Those are each word's entry for the middle of a sentence and, if it has a capital, its
        entry for the start of one.
        """
        numbers = self._number_spellings(self.model.vocabulary(FETCHED_AHEAD))
        capitalised = numbers[self._cases[numbers] > LOWER]
        entries = np.append(numbers * USES, capitalised * USES + FIRST)
        unfilled: list[int] = entries[self._table.widths[entries] == 0].tolist()
        return unfilled

    def _ask_model(self, numbers: list[int], use: int) -> None:
        """Ask the model about some numbered words in one use, and store its offer."""
        spellings = [self._spellings[number] for number in numbers]
        allowed = {}
        if self._pins or self.lexicon.allowed:
            for i, number in enumerate(numbers):
                word = self.word(spellings[i], use, self._pins.get(number, ()))
                if word.allowed:
                    allowed[i] = word.allowed
        offer = self.model.offer(spellings, use, allowed)
        self._table.store(np.array(numbers) * USES + use, offer)
        self._bytes += CANDIDATE_BYTES * len(offer.candidates.state)


def _word_tokens(sentences: Sentences) -> Ints:
    """Return the token of each word, when a boundary token lies before each sentence.

    Sentences of two words and of three give [1, 2, 4, 5, 6].
    """
    bounds = sentences.bounds
    boundaries_before = np.arange(1, len(bounds)).repeat(bounds[1:] - bounds[:-1])
    return boundaries_before + np.arange(len(boundaries_before))
