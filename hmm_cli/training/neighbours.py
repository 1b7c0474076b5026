"""The company that each word keeps in a text, as clues to its tag."""

from collections.abc import Sequence

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up, ranges, sums
from hmm_cli.text.labels import Labels
from hmm_cli.text.letters import Shapes

# Chosen on the dev sets of six treebanks.
COMMON_WORDS = 250  # stand for themselves as neighbours; others are a shape and two last letters
KINDS = 500  # of neighbour: the rarest share the last


class Neighbours:
    """For each lower-cased word: the words on its left and right, and its capitals."""

    def __init__(self, words: Labels, lower: Labels) -> None:
        self._index = {word: i for i, word in enumerate(lower.names)}
        size = len(lower.names) + 1  # the last is any word that the text lacks
        spelt = [name or " " for name in words.names]
        common = {lower.names[i] for i in _commonest_first(lower.ids)[:COMMON_WORDS]} | {" "}
        openings = Shapes.of(spelt).openings.tolist()
        kinds = words.renamed(
            word if word in common else f"{opening} {word[-2:]}"
            for word, opening in zip(map(str.lower, spelt), openings, strict=True)
        )
        ranks = np.minimum(_commonest_first(kinds.ids).argsort(), KINDS - 1).take(kinds.ids)
        self._sides = []
        for side, pair in enumerate(((lower.ids[1:], ranks[:-1]), (lower.ids[:-1], ranks[1:]))):
            keys, counts = np.unique(pair[0] * KINDS + pair[1], return_counts=True)
            owners, clues = np.divmod(keys, KINDS)
            values = 1 + np.log(counts)
            values /= np.sqrt(1 + sums(owners, values**2)[owners])  # to about unit length
            starts = owners.searchsorted(np.arange(size + 1))
            self._sides.append((starts, clues + side * KINDS, values))

        (inside,) = (lower.ids[:-1] > 0).nonzero()  # the words before those that start no sentence
        has_capital = np.array([word[0].isupper() for word in spelt])[words.ids[inside + 1]]
        cases = np.bincount(2 * lower.ids[inside + 1] + has_capital, minlength=2 * size).reshape(
            -1, 2
        )
        self._cases = cases / (cases.sum(axis=1, keepdims=True) + 0.5)

    def __call__(self, lower: Sequence[str]) -> Floats:
        """The (words, clues) of some words."""
        numbers = looked_up(self._index, lower, missing=len(self._index))
        found = np.zeros((len(lower), 2 * KINDS + 2), np.float32)
        found[:, -2:] = self._cases[numbers]
        for starts, clues, values in self._sides:
            places, rows = ranges(starts[numbers], starts[numbers + 1] - starts[numbers])
            found[rows, clues[places]] = values[places]
        return found


def _commonest_first(ids: Ints) -> Ints:
    return (-np.bincount(ids)).argsort(kind="stable")
