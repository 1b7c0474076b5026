"""Training: count a corpus into the tables of a model file."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.errors import HmmError
from hmm_cli.model.base import BOUNDARY, MAX_STATES, Document
from hmm_cli.model.contexts import shape_key
from hmm_cli.model.forms import form, shape
from hmm_cli.model.lexicalised import COARSE_SETTINGS, COARSE_STATES, SETTINGS
from hmm_cli.model.spelling import fit_spelling

SHAPE_RARE = 10  # words seen at most this often teach what is usual around their shape
MIN_COUNT = 2  # a word or a pair seen once predicts little, and would let sentences be rebuilt
MAX_CONTEXT_CELLS = 10_000_000  # 80 MB when tagging; only very large tag sets lose rows to it

Key = TypeVar("Key", bound=Hashable)


class Column:
    """A name for each token, held as numbers into a list of distinct names."""

    def __init__(self, names: Sequence[Any], ids: Ints) -> None:
        self.names, self.ids = names, ids

    @classmethod
    def of(cls, values: Sequence[Key]) -> "Column":
        index = {value: i for i, value in enumerate(dict.fromkeys(values))}
        return cls(list(index), np.fromiter(map(index.__getitem__, values), np.intp, len(values)))

    def renamed(self, names: Iterable[str]) -> "Column":
        """The same tokens, with each distinct name replaced. Names that become equal merge."""
        merged = Column.of(list(names))
        return Column(merged.names, merged.ids[self.ids])

    def __getitem__(self, tokens: Ints) -> "Column":
        return Column(self.names, self.ids[tokens])

    def frequency(self) -> Ints:
        """For each token, how many have its name."""
        return np.bincount(self.ids)[self.ids]


def tally(*columns: Column, at_least: int = 1) -> dict[str, Any]:
    """Count the combinations of names in parallel columns, as nested dictionaries."""
    sizes = [len(column.names) for column in columns]
    keys = np.ravel_multi_index([column.ids for column in columns], sizes)
    keys, counts = np.unique(keys, return_counts=True)
    ids = np.unravel_index(keys[counts >= at_least], sizes)
    names = [map(c.names.__getitem__, i.tolist()) for c, i in zip(columns, ids, strict=True)]
    nested: dict[str, Any] = {}
    branch, last_path = nested, ()
    paths = zip(*names[:-1], strict=True)
    for path, leaf, count in zip(
        paths, names[-1], counts[counts >= at_least].tolist(), strict=True
    ):
        if path != last_path:
            branch, last_path = nested, path
            for name in path:
                branch = branch.setdefault(name, {})
        branch[leaf] = count
    return nested


class CountedCorpus:
    """A corpus as one stream of tokens, with a boundary token around each sentence."""

    def __init__(self, words: Iterable[Sequence[str]], states: Iterable[Sequence[str | None]]):
        """Take each sentence's words and states. An untagged word's state is None."""
        self.words = Column.of([BOUNDARY, *chain.from_iterable((*s, BOUNDARY) for s in words)])
        self.states = Column.of([BOUNDARY, *chain.from_iterable((*s, BOUNDARY) for s in states)])
        self.state_names = sorted(filter(None, self.states.names))
        if not self.state_names:
            raise HmmError("there are no tagged words to train on")
        if len(self.state_names) > MAX_STATES:
            raise HmmError(
                f"the corpus has {len(self.state_names):,} different tags, and the limit is "
                f"{MAX_STATES:,}. That usually means the wrong column: see --tag-column"
            )
        usable = np.array([name is not None for name in self.states.names])[self.states.ids]
        (self.tagged,) = (usable & (self.states.ids > 0)).nonzero()
        (self.steps,) = (usable[:-1] & usable[1:]).nonzero()  # tokens with a usable successor

    def textbook(self, add_k: float) -> Document:
        """The tables of a textbook model."""
        return {"kind": "textbook", "settings": {"add_k": add_k}, **self._common(self.words)}

    def lexicalised(self) -> Document:
        """The tables of a lexicalised model."""
        forms = self.words.renamed(map(form, self.words.names))
        lower = forms.renamed(map(str.lower, forms.names))
        shapes = forms.renamed(map(shape_key, map(shape, forms.names)))
        common = self._common(forms)

        frequency, is_word = lower.frequency(), self.states.ids > 0
        own = is_word & (frequency >= self._own_row_threshold(lower))
        rare = is_word & (frequency <= SHAPE_RARE)
        after: dict[str, Any] = {}
        before: dict[str, Any] = {}
        for keys, counted in ((lower, own), (shapes, rare)):
            here = self.steps[counted[self.steps]]
            after |= tally(keys[here], self.states[here], self.states[here + 1])
            here = self.steps[counted[self.steps + 1]] + 1
            before |= tally(keys[here], self.states[here], self.states[here - 1])
        here = self.steps[own[self.steps] & own[self.steps + 1]]
        pair = lower[here], self.states[here], self.states[here + 1], lower[here + 1]
        return {
            "kind": "lexicalised",
            "settings": dict(
                COARSE_SETTINGS if len(self.state_names) <= COARSE_STATES else SETTINGS
            ),
            **common,
            "after": after,
            "before": before,
            "pairs": tally(*pair, at_least=MIN_COUNT),
            "spelling": fit_spelling(common["words"], self.state_names),
        }

    def _common(self, words: Column) -> Document:
        occurrences = dict(zip(self.states.names, np.bincount(self.states.ids), strict=True))
        transitions = tally(self.states[self.steps], self.states[self.steps + 1])
        return {
            "states": {state: int(occurrences[state]) for state in self.state_names},
            "transitions": {s: transitions.get(s, {}) for s in [BOUNDARY, *self.state_names]},
            "words": tally(words[self.tagged], self.states[self.tagged]),
        }

    def _own_row_threshold(self, lower: Column) -> int:
        """How often a word must occur to get rows of its own."""
        _, contexts = np.unique(lower.ids * MAX_STATES + self.states.ids, return_index=True)
        descending = np.sort(lower.frequency()[contexts])[::-1]
        left_out = descending[MAX_CONTEXT_CELLS // len(self.states.names) :]
        return max(MIN_COUNT, int(left_out.max(initial=0)) + 1)
