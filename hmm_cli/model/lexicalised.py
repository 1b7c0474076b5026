"""The default model, whose factors also look at the words on an arc. Primes mean "previous".

transition = P(t | t′, w′)
emission   = P(w) × P(t | w) / P(t)  ×  P(t′ | t, w) / P(t′ | t)  ×  pair boost
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints
from hmm_cli.model.base import Candidates, Document, Model, Restriction
from hmm_cli.model.contexts import Contexts
from hmm_cli.model.forms import form, shape
from hmm_cli.model.spelling import Speller

# Chosen on the dev sets of six treebanks, and saved in each model.
SETTINGS = {
    "backoff": 5,  # imaginary counts for each different neighbour that a context has had
    "pair_prior": 1,  # added to a pair's count and to its expected count
    "candidate_ratio": 300,  # a state this many times less likely than a word's best is ruled out
    "max_candidates": 10,  # bounds the arcs between two unknown words, whatever the tag set
}
# A coarse tag set does not split a word's odds so finely, and is as accurate with fewer candidates.
COARSE_STATES, COARSE_SETTINGS = 20, SETTINGS | {"candidate_ratio": 150, "max_candidates": 6}


class LexicalisedModel(Model):
    """Counts backed off to denser counts, and to a guess from spelling."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, sorted(document["states"]))
        self.settings = document["settings"]
        self.entries = document["words"]
        self.occurrences = self.matrix([document["states"]])[0, :-1]
        self.speller = Speller(self)
        self.contexts = Contexts(self)

    def counts(self, forms: Sequence[str], first: bool) -> list[Mapping[str, float]]:
        """Each word's states in the corpus. A first word may owe its capital to its place alone."""
        entries, none = self.entries, dict[str, float]()
        counts = [entries.get(each, none) for each in forms]
        for i, each in enumerate(forms if first else ()):
            if (lower := each.lower()) != each and lower in entries:
                counts[i] = Counter(counts[i]) + Counter(entries[lower])
        return counts

    def state_given_word(self, forms: Sequence[str], shapes: Sequence[str], first: bool) -> Floats:
        """P(t | w) × (C(w) + 1): the word's counts, and one more shared out by its spelling."""
        return self.matrix(self.counts(forms, first))[:, :-1] + self.speller.guess(forms, shapes)

    def candidates(
        self, words: Sequence[str], first: bool, allowed: Mapping[int, Restriction]
    ) -> tuple[Ints, Candidates]:
        forms = list(map(form, words))
        shapes = list(map(shape, forms))
        counts = self.state_given_word(forms, shapes, first)
        owners, states = self._plausible(counts, allowed).nonzero()
        # P(w) × P(t | w) / P(t), with P(w) = (C(w) + 1) / N, comes down to this.
        log_emission = np.log(counts[owners, states] / self.occurrences[states])
        places = self.contexts.places(list(map(str.lower, forms)), shapes, owners, states)
        return np.bincount(owners), Candidates(states, log_emission.astype(np.float32), places)

    def edge(self) -> Candidates:
        state = np.array([self.boundary])
        return Candidates(state, np.zeros(1, np.float32), state * self.contexts.width)

    def _plausible(self, counts: Floats, allowed: Mapping[int, Restriction]) -> Bools:
        """Which states stay in the trellis. The rest have emission 0, so decoding stays exact."""
        strength: Floats = counts / counts.max(axis=1, keepdims=True)
        for word, tags in allowed.items():
            strength[word] = 0
            for tag in map(list, tags):  # every allowed tag keeps its best state
                strength[word, tag] = counts[word, tag] / counts[word, tag].max()
        strength[strength * self.settings["candidate_ratio"] < 1] = 0
        limit = int(self.settings["max_candidates"])
        (crowded,) = ((strength > 0).sum(axis=1) > limit).nonzero()
        if len(crowded):
            surplus = (-strength[crowded]).argsort(axis=1, kind="stable")[:, limit:]
            strength[crowded[:, None], surplus] = 0
        return strength > 0

    def log_factors(
        self, cells: Candidates, previous: Ints, current: Ints
    ) -> tuple[Floats, Floats]:
        tables = self.contexts
        left, right = cells.context.take(previous), cells.context.take(current)
        log_transition = tables.log_next.take(left + cells.state.take(current))
        log_emission = tables.log_previous.take(right + cells.state.take(previous))
        log_emission += cells.log_emission.take(current)
        tables.log_pair_boost.add_to(log_emission, left, right)
        return log_transition, log_emission
