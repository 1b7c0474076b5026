"""The company that each word keeps in a text, as features that hint at its tag.

A word that often follows `the` is probably a noun, even if no tagged corpus has it. To keep the
features few, neighbours are sorted into *kinds*. A very common word is a kind by itself. Any other
word's kind is the opening of its shape with its last letters, so `walked` and `jumped` share one.

A word has a feature for each kind of neighbour on its left, one for each kind on its right, and two
that say how often it lacks and has a capital in the middle of a sentence.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up, ranges, sums
from hmm_cli.text.labels import Labels
from hmm_cli.training.counting import shape_openings
from hmm_cli.training.token_stream import BOUNDARY_ID

# These were chosen on the dev sets of six treebanks.
COMMON_WORDS = 250  # this many words are each a kind by themselves
LAST_LETTERS = 2  # how many of any other word's letters its kind has
KINDS = 500  # the rarest kinds all share the last of these

CASES = 2  # without a capital, and with one
CASE_CAUTION = 0.5  # added to a word's count, so that few sightings give weaker features of case


class _Side(NamedTuple):
    """The kinds of neighbour that words have on one side. A word's entries lie together."""

    bounds: Ints  # word i has the entries from bounds[i] to bounds[i + 1]
    kinds: Ints  # (entries,)
    values: Floats  # (entries,) how much of that feature the word has


class Neighbours:
    """The features of every lower-cased word of a text."""

    def __init__(self, words: Labels, lower: Labels) -> None:
        """Take a text's tokens as they were written, and the same tokens as lower-cased forms."""
        self._index = {word: i for i, word in enumerate(lower.names)}
        self._absent = len(lower.names)  # the number of any word that the text lacks
        word_count = self._absent + 1
        kinds = _kinds(words, lower)
        self._left = _side(lower.ids[1:], kinds[:-1], word_count)
        self._right = _side(lower.ids[:-1], kinds[1:], word_count)
        self._case_shares = _case_shares(words, lower, word_count)

    def features(self, lower: Sequence[str]) -> Floats:
        """The (words, features) of some lower-cased words. One that the text lacks has all 0."""
        numbers = looked_up(self._index, lower, missing=self._absent)
        features = np.zeros((len(lower), 2 * KINDS + CASES), np.float32)
        for side, first_column in ((self._left, 0), (self._right, KINDS)):
            starts = side.bounds[numbers]
            entries, owners = ranges(starts, side.bounds[numbers + 1] - starts)
            features[owners, first_column + side.kinds[entries]] = side.values[entries]
        features[:, -CASES:] = self._case_shares[numbers]
        return features


def _kinds(words: Labels, lower: Labels) -> Ints:
    """The kind of each token, given its word and its lower-cased form. Kind 0 is the commonest."""
    common = {lower.names[i] for i in _commonest_first(lower.ids)[:COMMON_WORDS]}
    kind_names = []
    for word, opening in zip(map(str.lower, words.names), shape_openings(words), strict=True):
        if word in ("", " "):  # the boundary is a kind, whether or not it is common
            kind_names.append(" ")
        elif word in common:
            kind_names.append(word)
        else:
            kind_names.append(f"{opening} {word[-LAST_LETTERS:]}")
    kinds = words.renamed(kind_names)
    ranks = _commonest_first(kinds.ids).argsort()
    return np.minimum(ranks, KINDS - 1).take(kinds.ids)


def _side(words: Ints, neighbour_kinds: Ints, word_count: int) -> _Side:
    """Turn parallel arrays of words and their neighbours' kinds into the features of one side.

    A feature grows with the log of its count. Each word's features are then scaled to about unit
    length, so that a common word's weigh little more than a rare word's.
    """
    keys, counts = np.unique(words * KINDS + neighbour_kinds, return_counts=True)
    owners, kinds = np.divmod(keys, KINDS)
    values = 1 + np.log(counts)
    values /= np.sqrt(1 + sums(owners, values**2)[owners])
    bounds = owners.searchsorted(np.arange(word_count + 1))
    return _Side(bounds=bounds, kinds=kinds, values=values)


def _case_shares(words: Labels, lower: Labels, word_count: int) -> Floats:
    """How often each lower-cased word was written without a capital and with one, as (words, 2).

    The first word of a sentence is not counted, because its capital says nothing.
    """
    (word_tokens,) = (lower.ids[:-1] != BOUNDARY_ID).nonzero()
    tokens = word_tokens + 1
    has_capital = np.array([word[:1].isupper() for word in words.names])[words.ids[tokens]]
    keys = CASES * lower.ids[tokens] + has_capital
    counts = np.bincount(keys, minlength=CASES * word_count).reshape(word_count, CASES)
    shares: Floats = counts / (counts.sum(axis=1, keepdims=True) + CASE_CAUTION)
    return shares


def _commonest_first(ids: Ints) -> Ints:
    """The ids from 0 up, ordered by how often they occur: [2, 0, 2, 1] gives [2, 0, 1]."""
    return (-np.bincount(ids)).argsort(kind="stable")
