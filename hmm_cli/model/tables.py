"""The classroom models: one transition table and one emission table."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np

from hmm_cli.arrays import Floats, Ints, log
from hmm_cli.model.base import BOUNDARY, Candidates, Document, Model, Restriction


class TableModel(Model):
    """A model whose factors depend on nothing but two states and a word."""

    log_transitions: Floats  # (previous state, state), with the boundary last

    @abstractmethod
    def emissions(self, words: Sequence[str], allowed: Mapping[int, Restriction]) -> Floats:
        """P(word | state), as a (words, states) array."""

    def candidates(
        self, words: Sequence[str], first: bool, allowed: Mapping[int, Restriction]
    ) -> tuple[Ints, Candidates]:
        emissions = self.emissions(words, allowed)
        for word, tags in allowed.items():
            emissions[word] *= np.isin(np.arange(self.boundary), np.concatenate(tags))
        live = emissions > 0
        live[:, 0] |= ~live.any(axis=1)  # an impossible word keeps one cell, to fail at
        _, states = live.nonzero()
        return live.sum(axis=1), Candidates(states, log(emissions[live]), states)

    def log_factors(
        self, cells: Candidates, previous: Ints, current: Ints
    ) -> tuple[Floats, Floats]:
        log_transition = self.log_transitions[cells.state[previous], cells.state[current]]
        return log_transition, cells.log_emission[current]


class HandWrittenModel(TableModel):
    """Probabilities used exactly as written, whether or not their rows sum to 1."""

    def __init__(self, document: Document) -> None:
        start, transitions = document["start"], document["transitions"]
        super().__init__(document, dict.fromkeys([*start, *transitions, *document["emissions"]]))
        self.has_end = "end" in document
        table = self.matrix([*(transitions.get(state, {}) for state in self.states), start])
        table[:, -1] = self.matrix([document["end"]])[0] if self.has_end else 1
        table[-1, -1] = 1  # an empty sentence
        self.log_transitions = log(table)
        entries: dict[str, dict[str, float]] = {}
        for state, row in document["emissions"].items():
            for symbol, probability in row.items():
                entries.setdefault(symbol, {})[state] = probability
        self.entries = entries

    def emissions(self, words: Sequence[str], allowed: Mapping[int, Restriction]) -> Floats:
        return self.matrix(list(map(self.entry, words)))[:, :-1]


class TextbookModel(TableModel):
    """Count and divide, with `add_k` added to every count. There is no end state."""

    has_end = False

    def __init__(self, document: Document) -> None:
        transitions = document["transitions"]
        super().__init__(document, sorted(transitions))
        self.entries = document["words"]
        self.add_k: float = document["settings"]["add_k"]

        counts = self.matrix([transitions[state] for state in [*self.states, BOUNDARY]])
        counts += self.add_k
        self.transition_totals = counts[:, :-1].sum(axis=1)
        table = _divide(counts, self.transition_totals[:, None])
        table[:, -1] = 1
        self.log_transitions = log(table)
        occurrences = self.matrix([document["states"]])[0, :-1]
        self.emission_totals = occurrences + self.add_k * len(self.entries)

    def counted(self, word: str, allowed: Restriction) -> bool:
        """Whether the counts speak for this word. If not, it favours no tag."""
        entry = self.entry(word)
        if allowed and entry and not self.add_k:
            # The user's tag must stay possible though the corpus never gave it to this word.
            return any(self.states[state] in entry for tag in allowed for state in tag)
        return bool(entry)

    def emissions(self, words: Sequence[str], allowed: Mapping[int, Restriction]) -> Floats:
        counts = self.matrix(list(map(self.entry, words)))[:, :-1]
        emissions = _divide(counts + self.add_k, self.emission_totals)
        emissions[[not self.counted(word, allowed.get(i, ())) for i, word in enumerate(words)]] = 1
        return emissions


def _divide(counts: Floats, totals: Floats) -> Floats:
    """Divide, where nothing out of nothing is 0."""
    return counts / np.where(totals > 0, totals, 1)
