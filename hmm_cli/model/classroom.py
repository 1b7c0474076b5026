"""The classroom models: one transition table and one emission table."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from hmm_cli.arrays import Floats, Ints, log, looked_up
from hmm_cli.figures import number
from hmm_cli.model.base import (
    Candidates,
    Choice,
    Model,
    Offer,
    Probabilities,
    Word,
    counts_in_words,
)
from hmm_cli.model.counts import Counts, TokenRules, WordCounts
from hmm_cli.model.lemmas import Lemmatiser
from hmm_cli.model.states import BOUNDARY, Restriction, States
from hmm_cli.text.forms import normalise

Row: TypeAlias = Mapping[str, float]


class Ratio(float):
    """A probability that remembers being written as a fraction."""

    text: str

    @classmethod
    def of(cls, text: str) -> "Ratio":
        """From `1/3`."""
        top, bottom = map(float, text.split("/"))
        ratio = cls(top / bottom)
        ratio.text = text.replace(" ", "")
        return ratio


class Tables(NamedTuple):
    """A model as a person writes it. Missing entries are 0."""

    start: Row
    transitions: Mapping[str, Row]  # from, then to
    emissions: Mapping[str, Row]  # state, then symbol
    end: Row | None = None
    notes: Mapping[str, str] = {}


class ClassroomModel(Model):
    """A model whose factors depend on nothing but two states and a word."""

    def __init__(self, states: States, rules: TokenRules, transitions: Floats) -> None:
        super().__init__(states, rules)
        if not self.has_end:
            transitions[:, -1] = 1  # a sentence may end anywhere, at no cost
        self.transitions = transitions  # (previous state, state), with the boundary last
        self._log_transitions = log(transitions)

    @abstractmethod
    def emissions(self, words: Sequence[str], allowed: Mapping[int, Restriction]) -> Floats:
        """P(word | state), as a (words, states) array."""

    def offer(self, words: Sequence[str], use: int, allowed: Mapping[int, Restriction]) -> Offer:
        emissions = self.emissions(words, allowed)
        for word, tags in allowed.items():
            emissions[word] *= np.isin(np.arange(self.states.boundary), np.concatenate(tags))
        live = emissions > 0
        live[:, 0] |= ~live.any(axis=1)  # an impossible word keeps one cell, to fail at
        _, states = live.nonzero()
        return Offer(live.sum(axis=1), Candidates(states, log(emissions[live]), states))

    def log_factors(
        self, cells: Candidates, previous: Ints, current: Ints
    ) -> tuple[Floats, Floats]:
        places = cells.state.take(previous) * len(self.transitions) + cells.state.take(current)
        return self._log_transitions.take(places), cells.log_emission.take(current)

    def tables(self) -> Tables:
        """The same model, as a person would write it."""
        words = self.vocabulary()
        return tables_of(
            self.states, self.transitions, words, self.emissions(words, {}), self.has_end
        )


class HandWrittenModel(ClassroomModel):
    """Probabilities used exactly as written, whether or not their rows sum to 1."""

    kind = "hand-written"
    legend = ("Each transition and emission is as written in the model.",)

    def __init__(self, tables: Tables, rules: TokenRules, tagsets: Sequence[str] = ()) -> None:
        self._tables, self.has_end = tables, tables.end is not None
        states = States(
            dict.fromkeys([*tables.start, *tables.transitions, *tables.emissions]), tagsets
        )
        transitions = np.zeros((states.boundary + 1,) * 2)
        rows = [*(tables.transitions.get(state, {}) for state in states.names), tables.start]
        transitions[:, :-1] = states.matrix(rows)
        transitions[:-1, -1] = states.matrix([tables.end or {}])
        super().__init__(states, rules, transitions)
        self._entries: dict[str, dict[str, float]] = {}
        for state, row in tables.emissions.items():
            for symbol, probability in row.items():
                self._entries.setdefault(symbol, {})[state] = probability
        self._plain = {normalise(symbol): entry for symbol, entry in self._entries.items()}

    def knows(self, text: str) -> bool:
        return normalise(text) in self._plain

    def entry(self, text: str) -> Mapping[str, float]:
        return self._entries.get(text) or self._plain.get(normalise(text), {})

    def vocabulary(self, limit: int | None = None) -> Sequence[str]:
        return list(self._entries)[:limit]

    def emissions(self, words: Sequence[str], allowed: Mapping[int, Restriction]) -> Floats:
        return self.states.matrix(list(map(self.entry, words)))

    def tables(self) -> Tables:
        return self._tables

    def transition_table(self) -> Probabilities:
        names, tables = [*self.states.names, BOUNDARY], self._tables

        def written(row: int, column: int) -> str:
            if not names[column]:
                return _fraction((tables.end or {}).get(names[row]))
            entries = tables.transitions.get(names[row], {}) if names[row] else tables.start
            return _fraction(entries.get(names[column]))

        return Probabilities(self.transitions, written)

    def emission_table(self, words: Sequence[str]) -> Probabilities:
        def written(row: int, column: int) -> str:
            return _fraction(self.entry(words[row]).get(self.states.names[column]))

        return Probabilities(self.emissions(words, {}), written)

    def why_excluded(self, word: Word, states: Sequence[int]) -> str:
        return "the model gives it no emission for this word"


class TextbookModel(ClassroomModel):
    """Count and divide, with `add_k` added to every count."""

    kind = "textbook"
    counts: Counts

    def __init__(
        self, counts: Counts, rules: TokenRules, tagsets: Sequence[str], add_k: float, end: bool
    ) -> None:
        states = States(sorted(counts.states.columns[0].names), tagsets)
        self.counts, self.add_k, self.has_end = counts, add_k, end
        self._words = WordCounts(counts.words, states)
        if len(counts.lemmas):
            self.lemmatiser = Lemmatiser(counts.lemmas, states, self._words.index)
        self._occurrences = counts.occurrences(states)
        self._steps = counts.transition_matrix(states)
        possible = np.ones_like(self._steps)
        possible[:-1, -1], possible[-1, -1] = end, 0  # no sentence is empty
        self._steps *= possible
        self._possible = possible
        self._outcomes, self._departures = possible.sum(axis=1), self._steps.sum(axis=1)
        totals, outcomes = self._departures[:, None], self._outcomes[:, None]
        super().__init__(states, rules, self._divide(self._steps, totals, outcomes) * possible)
        self.legend = [
            "Transition: times this tag followed the previous one / times "
            + ("the previous one occurred." if end else "any tag did."),
            "Emission: times the word had this tag / times the tag occurred.",
        ]
        if add_k:
            self.legend.append(
                f"Smoothing adds {number(add_k)} to the count of each of the "
                f"{states.boundary} tags and {len(self._words.words)} words."
            )

    def knows(self, text: str) -> bool:
        return normalise(text) in self._words.index

    def entry(self, text: str) -> Mapping[str, float]:
        return self._words.entry(normalise(text))

    def vocabulary(self, limit: int | None = None) -> Sequence[str]:
        return self._words.words if limit is None else self._words.commonest(limit)

    def emissions(self, words: Sequence[str], allowed: Mapping[int, Restriction]) -> Floats:
        numbers = looked_up(self._words.index, map(normalise, words))
        counts = self._words.matrix(numbers)
        emissions = self._divide(counts, self._occurrences, len(self._words.words))
        emissions[numbers == 0] = 1  # a word that the counts cannot speak for favours no tag
        emissions[
            [i for i, tags in allowed.items() if not self._counted(Word(words[i], 0, tags))]
        ] = 1
        return emissions

    def smoothed_counts(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """The counts with `add_k` added: (previous state, state) and then (words, states)."""
        counts = self._words.matrix(looked_up(self._words.index, map(normalise, words)))
        return self._steps + self.add_k * self._possible, counts + self.add_k

    def transition_table(self) -> Probabilities:
        def working(row: int, column: int) -> str:
            return self._division(
                self._steps[row, column], self._departures[row], self._outcomes[row]
            )

        return Probabilities(self.transitions, working)

    def emission_table(self, words: Sequence[str]) -> Probabilities:
        def working(row: int, column: int) -> str:
            count = self.entry(words[row]).get(self.states.names[column], 0)
            return self._division(count, self._occurrences[column], len(self._words.words))

        return Probabilities(self.emissions(words, {}), working)

    def about(self, word: Word, states: Sequence[int]) -> list[str]:
        if self._counted(word):
            return [f"In the corpus: {counts_in_words(self.entry(word.text))}."]
        return ["The corpus has no count for it, so it favours no tag: each emission is 1."]

    def emission_working(self, previous: Choice, current: Choice) -> str:
        return super().emission_working(previous, current) if self._counted(current.word) else ""

    def why_excluded(self, word: Word, states: Sequence[int]) -> str:
        return f"the corpus has this word only as {counts_in_words(self.entry(word.text))}"

    def advice_on_zeros(self) -> str:
        return ". The corpus never had that: train with `add_k`, or without `textbook`"

    def _counted(self, word: Word) -> bool:
        entry = self.entry(word.text)
        if word.allowed and entry and not self.add_k:
            # The user's tag must stay possible though the corpus never gave it to this word.
            return any(self.states.names[state] in entry for tag in word.allowed for state in tag)
        return bool(entry)

    def _divide(self, counts: Floats, totals: Floats, outcomes: Floats | int) -> Floats:
        """Nothing out of nothing is 0."""
        divisors = totals + self.add_k * outcomes
        shares: Floats = (counts + self.add_k) / np.where(divisors > 0, divisors, 1)
        return shares

    def _division(self, count: float, total: float, outcomes: float) -> str:
        if not self.add_k:
            return f"{number(count)} / {number(total)}"
        k = number(self.add_k)
        return f"({number(count)} + {k}) / ({number(total)} + {k} × {number(outcomes)})"


def tables_of(
    states: States, transitions: Floats, words: Sequence[str], emissions: Floats, end: bool
) -> Tables:
    """Write out arrays, leaving out zeros except where they fix the order of the states."""

    def row(names: Sequence[str], values: Floats) -> dict[str, float]:
        return {name: value for name, value in zip(names, values.tolist(), strict=True) if value}

    names = states.names
    return Tables(
        dict(zip(names, transitions[-1, :-1].tolist(), strict=True)),
        {name: row(names, transitions[i, :-1]) for i, name in enumerate(names)},
        {name: row(words, emissions[:, i]) for i, name in enumerate(names)},
        row(names, transitions[:-1, -1]) if end else None,
    )


def _fraction(value: float | None) -> str:
    return value.text if isinstance(value, Ratio) else ""
