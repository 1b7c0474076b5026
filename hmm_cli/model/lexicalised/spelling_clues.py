"""What words' spellings say about them, found for a whole batch of words by array operations.

A clue has a *kind*, such as "last 3", a value, such as "ing", and perhaps a state. Those three
are hashed into one 64-bit key. Every word has one key, or 0, for each entry of `KINDS`.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints, Keys, KeyTable, looked_up
from hmm_cli.model.counts import WordCounts
from hmm_cli.text.forms import RECASINGS
from hmm_cli.text.letters import CODE_BITS, Letters, Shapes, as_text

LONG = 6  # words of this many letters or more count as equally long
_BATCH = 2000  # words hashed at once at the start, so that the same memory serves each batch
_END = 1 << 30  # as a place in a word: past any word's last letter


class Piece(NamedTuple):
    """A kind of clue whose value is `word[start:stop]`, in words of `shortest` letters or more."""

    kind: str
    start: int
    stop: int
    shortest: int = 1


_PIECES = [
    *(Piece(f"last {n}", -n, _END) for n in (1, 2, 3, 4, 5)),
    *(Piece(f"first {n}", 0, n) for n in (1, 2, 3, 4)),
    # In a language that stacks suffixes, the telling one is seldom the last.
    *(Piece("holds", -n - 3, -n, n + 3) for n in (3, 4, 5, 6)),
]
# An affix is a clue if the rest is a known word, and it comes with that word's usual state.
_AFFIXES = [
    *(Piece("known stem", -n, _END, n + 2) for n in (1, 2, 3, 4)),
    *(Piece("known ending", 0, n, n + 3) for n in (1, 2, 3)),
]
_RESTS = [Piece("", 0, a.start) if a.start else Piece("", a.stop, _END) for a in _AFFIXES]
_SLICED = _PIECES + _AFFIXES
KINDS = [
    *(piece.kind for piece in _SLICED),
    *("first part", "last part"),  # the usual states of the ends of a compound
    *("shape", "starts with", "shape, length"),
    *("other case", "other case mostly"),  # the states of the word with other capitals
]
_STATED = slice(len(_PIECES), len(_SLICED) + 2)  # the affixes and the parts
_SPANS = np.array([[piece.start, piece.stop] for piece in _SLICED + _RESTS]).T
_PLACES, _SPAN_PLACES = np.unique(_SPANS, return_inverse=True)
_FROM_END = int((_PLACES < 0).sum())
_SHORTEST = np.array([[piece.shortest] for piece in _SLICED])
_IS_LINK = np.isin(np.arange(129), list(b"- '"))  # between the parts of a compound
_STATE_STEP = np.uint64(0xA0761D6478BD642F)  # an arbitrary odd number


def clue_keys(kinds: Keys, values: Keys, states: Keys) -> Keys:
    """Hash clues, given the key of each one's kind, its value, and its `state_keys` or 0."""
    keys: Keys = (kinds + values) * _STATE_STEP + states
    return keys


def state_keys(count: int) -> Keys:
    """A key for each state, such that different sets of states have different sums."""
    keys = np.arange(1, count + 1, dtype=np.uint64) * _STATE_STEP
    keys ^= keys >> np.uint64(29)
    return keys * _STATE_STEP


def kind_keys(kinds: Sequence[str]) -> Keys:
    """A key for each kind of clue."""
    return Letters.of(kinds).word_keys() * _STATE_STEP


class Spellings(NamedTuple):
    """A batch of words, with what every part of the model wants to know of them."""

    lower: list[str]
    shapes: Shapes
    numbers: Ints  # (1 + recasings, words) in the word counts: as typed, then in each other case

    @classmethod
    def of(cls, forms: Sequence[str], counts: WordCounts) -> "Spellings":
        """Look up words that are already in their counted form."""
        lower, *others = (list(map(recase, forms)) for recase in RECASINGS)
        numbers = looked_up(counts.index, chain(forms, lower, *others))
        return cls(lower, Shapes.of(forms), numbers.reshape(-1, len(forms)))


class SpellingClues:
    """Finds clues in words themselves, and in the known words inside them."""

    def __init__(self, counts: WordCounts, states: int) -> None:
        batches = (counts.words[i : i + _BATCH] for i in range(0, len(counts.words), _BATCH))
        self._known = KeyTable(np.concatenate([Letters.of(each).word_keys() for each in batches]))
        self._kinds, keys = kind_keys(KINDS)[:, None], state_keys(states)
        # Each known word's commonest state, or the first of those that tie, and all its states.
        best = np.zeros(len(counts.totals), np.intp)
        np.maximum.at(best, counts.owners, counts.counts * states + (states - 1 - counts.states))
        self.usual_state = states - 1 - best % states
        self._usual = keys.take(self.usual_state)
        self._all = np.zeros_like(self._usual)
        np.add.at(self._all, counts.owners, keys.take(counts.states))
        self._usual[0] = 0

    def keys(self, words: Spellings) -> Keys:
        """Every word's clues, as a (kinds, words) array."""
        letters, shapes = Letters.of(words.lower), words.shapes
        starts, ends, is_compound = _spans(letters)
        pieces = letters.keys(starts, ends)
        inside = self._known.numbers(pieces[len(_SLICED) :])
        other = _other_case(words.numbers)

        values, states = np.zeros((2, len(KINDS), len(words.lower)), np.uint64)
        values[: len(_SLICED)] = pieces[: len(_SLICED)]
        values[-5] = shapes.letters.word_keys()
        values[-4] = shapes.categories
        values[-3] = shapes.openings * (LONG + 1) + np.minimum(letters.sizes, LONG)
        values[-2] = shapes.openings
        values[-1] = shapes.openings >> CODE_BITS
        states[_STATED] = self._usual.take(inside)
        states[-2], states[-1] = self._all.take(other), self._usual.take(other)

        keys = clue_keys(self._kinds, values, states)
        keys[: len(_SLICED)] *= letters.sizes >= _SHORTEST
        keys[len(_PIECES) : len(_SLICED)] *= inside[:-2] > 0
        keys[len(_SLICED) : len(_SLICED) + 2] *= is_compound
        keys[-1] *= other > 0
        return keys

    def describe(self, word: Spellings, known: Sequence[str]) -> list[str]:
        """One word's clues in words, in the order of their keys."""
        (text,), shapes = word.lower, word.shapes
        starts, ends, _ = _spans(Letters.of(word.lower))
        pieces = [text[start:end] for start, end in zip(starts[:, 0], ends[:, 0], strict=True)]
        rests = pieces[len(_SLICED) :]
        affixed = zip(_AFFIXES, pieces[len(_PIECES) :], rests, strict=False)
        other = int(_other_case(word.numbers)[0])
        values = [
            *pieces[: len(_PIECES)],
            *(f"{rest} + {cut}" if a.start else f"{cut} + {rest}" for a, cut, rest in affixed),
            *rests[-2:],
            "".join(map(chr, shapes.letters.codes)),
            as_text(int(shapes.categories[0])),
            f"{as_text(int(shapes.openings[0]))} {min(len(text), LONG)}{'+' * (len(text) >= LONG)}",
            *[known[other - 1] if other else "none"] * 2,
        ]
        return [f"{kind}: {value}" for kind, value in zip(KINDS, values, strict=True)]


def _spans(letters: Letters) -> tuple[Ints, Ints, Ints]:
    """Where each piece of each word starts and ends, and whether the word is a compound."""
    starts, ends = letters.starts, letters.ends
    cuts = np.empty((len(_PLACES) + 2, len(starts)), np.intp)
    np.maximum(ends + _PLACES[:_FROM_END, None], starts, out=cuts[:_FROM_END])
    np.minimum(starts + _PLACES[_FROM_END:, None], ends, out=cuts[_FROM_END:-2])
    (links,) = _IS_LINK.take(letters.codes, mode="clip").nonzero()
    first, last = links.searchsorted(starts), links.searchsorted(ends)
    is_compound = first < last
    if len(links):
        cuts[-2], cuts[-1] = links.take(first, mode="clip"), links.take(last - 1) + 1
    else:
        cuts[-2:] = 0
    return cuts.take(_SPAN_STARTS, axis=0), cuts.take(_SPAN_ENDS, axis=0), is_compound


def _other_case(numbers: Ints) -> Ints:
    """The first of a word's other spellings that the corpus has, or 0."""
    lower, capitalised, upper = numbers[1:] * (numbers[1:] != numbers[0])
    first: Ints = np.where(lower, lower, np.where(capitalised, capitalised, upper))
    return first


# Rows of `cuts`: the slices, then from the start to the first link, and from the last to the end.
_SPAN_STARTS = np.append(_SPAN_PLACES.reshape(2, -1)[0], [_FROM_END, -1])
_SPAN_ENDS = np.append(_SPAN_PLACES.reshape(2, -1)[1], [-2, len(_PLACES) - 1])
