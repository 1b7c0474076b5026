"""The default model, whose factors also look at the words on an arc. Primes mean "previous".

transition = P(t | t′, w′)
emission   = P(w) × P(t | w) / P(t)  ×  P(t′ | t, w) / P(t′ | t)  ×  pair boost
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up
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
from hmm_cli.model.field_rules import COUNT, FLAG, POSITIVE, required
from hmm_cli.model.lemmas import Lemmatiser
from hmm_cli.model.lexicalised.contexts import Contexts
from hmm_cli.model.lexicalised.sentence_clues import SentenceClues, SentenceWeights
from hmm_cli.model.lexicalised.spelling import SpellingWeights, StateGuesser
from hmm_cli.model.lexicalised.spelling_clues import Spellings
from hmm_cli.model.states import Restriction, States
from hmm_cli.text.forms import CASELESS, form, recasings, word_class

RARE = 2  # a word seen at most this often owes much of its emission to the spelling guess


class Settings(NamedTuple):
    """Chosen on the dev sets of six treebanks, and saved in each model."""

    # Imaginary counts for each different neighbour that a context has had.
    backoff: Annotated[float, required(POSITIVE)] = 5
    # Added to a pair's count and to its expected count.
    pair_prior: Annotated[float, required(POSITIVE)] = 1
    # Imaginary counts for each different state that has followed a state.
    state_backoff: Annotated[float, required(POSITIVE)] = 1
    # A state this many times less likely than a word's best is no candidate.
    candidate_ratio: Annotated[int, required(COUNT)] = 300
    # This bounds the arcs between two unknown words, whatever the tag set.
    max_candidates: Annotated[int, required(COUNT)] = 10
    # Whether a word of a caseless sentence pools all its spellings.
    recase: Annotated[bool, required(FLAG)] = True
    # Below 1, this makes confidence more modest. It changes no tag.
    confidence_power: Annotated[float, required(POSITIVE)] = 1


class Parameters(NamedTuple):
    """Everything that makes a lexicalised model."""

    counts: Counts
    rules: TokenRules
    tagsets: Sequence[str]
    settings: Settings
    spelling: SpellingWeights
    sentence: SentenceWeights | None = None


class LexicalisedModel(Model):
    """Counts backed off to denser counts, and to a guess from spelling."""

    kind = "lexicalised"
    counts: Counts
    guesses = emission_looks_back = True
    legend = (
        "A smoothed share is (count + d × backoff) / (total + d): as if d more cases had been "
        "seen, shared out as they are for the tags alone. Rare words use their shape's counts.",
        "Transition: the smoothed share of this state after the previous word in its state.",
        "Emission: (times the word had this state + its spelling's guess) / times the state "
        "occurred, × the smoothed share of the previous state before this word / its backoff, "
        "× (seen + prior) / (expected + prior) if the model has these two words as a pair.",
    )

    def __init__(self, parameters: Parameters, guesser: StateGuesser | None = None) -> None:
        """Smooth the counts. Training may lend a `guesser` that knows more than it will save."""
        self.parameters = parameters
        self.counts, rules, tagsets, self.settings, spelling, sentence = parameters
        states = States(sorted(self.counts.states.columns[0].names), tagsets)
        super().__init__(states, rules)
        self.recase, self.confidence_power = self.settings.recase, self.settings.confidence_power
        self.words = WordCounts(self.counts.words, states)
        self._occurrences = self.counts.occurrences(states).astype(np.float32)
        self._guesser = guesser or StateGuesser(spelling, self.words, states)
        self._contexts = Contexts(self.counts, states, *self.settings[:3])
        if len(self.counts.lemmas):
            self.lemmatiser = Lemmatiser(self.counts.lemmas, states, self.words.index)
        self.sentence_clues = SentenceClues(sentence, states) if sentence else None

    def offer(self, words: Sequence[str], use: int, allowed: Mapping[int, Restriction]) -> Offer:
        spellings, pooled = self._spellings(words, use)
        odds = self._odds(spellings, pooled)
        owners, states = self._plausible(odds, allowed)
        # P(w) × P(t | w) / P(t), with P(w) = (C(w) + 1) / N, comes down to this.
        log_emission = np.log(odds[owners, states] / self._occurrences.take(states))
        places = self._contexts.places(spellings.lower, spellings.shapes.openings, owners, states)
        traits = None
        if self.sentence_clues:
            capitals = np.fromiter((word[0].isupper() for word in words), np.intp, len(words))
            traits = self.sentence_clues.traits(spellings.lower, capitals + (use & CASELESS), odds)
        return Offer(np.bincount(owners), Candidates(states, log_emission, places), traits)

    def edge(self) -> Candidates:
        state = np.array([self.states.boundary])
        return Candidates(state, np.zeros(1, np.float32), state * self._contexts.width)

    def log_factors(
        self, cells: Candidates, previous: Ints, current: Ints
    ) -> tuple[Floats, Floats]:
        tables = self._contexts
        left, right = cells.context.take(previous), cells.context.take(current)
        log_transition = tables.log_next.take(left + cells.state.take(current))
        log_emission = tables.log_previous.take(right + cells.state.take(previous))
        log_emission += cells.log_emission.take(current)
        tables.add_pair_boosts(log_emission, left, right)
        return log_transition, log_emission

    def _spellings(self, words: Sequence[str], use: int) -> tuple[Spellings, list[Ints]]:
        """The words as the model reads them, and the numbers of the spellings that they pool."""
        forms = list(map(form, words))
        spellings = Spellings.of(forms, self.words)
        pooled = [spellings.numbers[0]]
        for other in spellings.numbers[1 : 1 + len(recasings(use))]:
            for earlier in pooled:
                other = other * (other != earlier)
            pooled.append(other)
        if use & CASELESS:  # each word is read as its commonest spelling
            numbers = np.array(pooled)
            choices = self.words.totals.take(numbers).argmax(axis=0), np.arange(len(forms))
            known, unknown = self.words.words, map(_unknown_spelling, forms)
            read = zip(numbers[choices].tolist(), unknown, strict=True)
            spellings = Spellings.of([known[n - 1] if n else text for n, text in read], self.words)
        return spellings, pooled

    def _odds(self, spellings: Spellings, pooled: Sequence[Ints]) -> Floats:
        """P(t | w) × (C(w) + 1): the word's counts, and one more shared out by its spelling."""
        odds = self._guesser.guess(spellings)
        for numbers in pooled:
            self.words.add_to(odds, numbers)
        return odds

    def _plausible(self, odds: Floats, allowed: Mapping[int, Restriction]) -> tuple[Ints, Ints]:
        """The words and states that stay. The rest have emission 0, so decoding stays exact."""
        strength: Floats = odds / odds.max(axis=1, keepdims=True)
        for word, tags in allowed.items():
            strength[word] = 0
            for tag in map(list, tags):  # every allowed tag keeps its best state
                strength[word, tag] = odds[word, tag] / odds[word, tag].max()
                strength[word, tag[odds[word, tag].argmax()]] = 2
        (kept,) = (strength >= 1 / self.settings.candidate_ratio).reshape(-1).nonzero()
        owners, states = np.divmod(kept, odds.shape[1])
        limit = self.settings.max_candidates
        ranked = (owners * 4.0 - strength.take(kept)).argsort(kind="stable")  # word, then strength
        surplus = ranked[limit:][owners[limit:] == owners[:-limit]]
        stays = np.ones(len(kept), bool)
        stays[surplus] = strength.take(kept.take(surplus)) > 1
        return owners[stays], states[stays]

    def knows(self, text: str) -> bool:
        return text in self.words.index or form(text) in self.words.index

    def entry(self, text: str) -> Mapping[str, float]:
        return self.words.entry(form(text))

    def vocabulary(self, limit: int | None = None) -> Sequence[str]:
        return self.words.words if limit is None else self.words.commonest(limit)

    def transition_table(self) -> Probabilities:
        return Probabilities(self._contexts.next_state)

    def emission_table(self, words: Sequence[str]) -> Probabilities:
        counts = self.words.matrix(looked_up(self.words.index, map(form, words)))
        return Probabilities(counts / self._occurrences)

    def familiarity(self, text: str) -> str:
        seen = sum(self.entry(text).values())
        return "known" if seen > RARE else "rare" if seen else "unknown"

    def about(self, word: Word, states: Sequence[int]) -> list[str]:
        spellings, counts = self._evidence(word)
        label = f"Counted as {form(word.text)}" if word_class(word.text) else "In the corpus"
        if counts != self.entry(word.text):
            label += (
                ", in any case, since capitals say nothing in this sentence"
                if word.use & CASELESS
                else ", pooled with its lower-case form as it starts the sentence"
            )
        lines = [f"{label}: {counts_in_words(counts) or 'never seen'}."]
        if sum(counts.values()) <= RARE:
            lines += self._guesser.describe(spellings, states)
        return lines

    def transition_working(self, previous: Choice, current: Choice) -> str:
        return self._contexts.transition_working(previous.context, current.state)

    def emission_working(self, previous: Choice, current: Choice) -> str:
        spellings, counts = self._evidence(current.word)
        count = counts.get(self.states.names[current.state], 0)
        guess = self._guesser.guess(spellings)[0, current.state]
        own = f"({number(count)} + {number(guess)}) / {number(self._occurrences[current.state])}"
        return " × ".join(
            [own, *self._contexts.emission_workings(previous.context, current.context)]
        )

    def why_excluded(self, word: Word, states: Sequence[int]) -> str:
        (odds,) = self._odds(*self._spellings([word.text], word.use))
        ratio, limit = float(odds.max() / odds[list(states)].max()), self.settings.candidate_ratio
        seen = counts_in_words(self._evidence(word)[1]) or "never seen"
        cut = f"{self.settings.max_candidates} likeliest states"
        return (
            f"from the word's counts ({seen}) and spelling it is {number(round(ratio, 1))} times "
            f"less likely than {self.states.names[odds.argmax()]}, and only the "
            f"{f'states within {limit} times' if ratio > limit else cut} enter the trellis"
        )

    def _evidence(self, word: Word) -> tuple[Spellings, dict[str, float]]:
        spellings, pooled = self._spellings([word.text], word.use)
        counts = self.words.matrix(np.concatenate(pooled)).sum(axis=0).tolist()
        return spellings, {s: n for s, n in zip(self.states.names, counts, strict=True) if n}


def _unknown_spelling(text: str) -> str:
    """A new word in capitals is read as a name would be, more often than not rightly."""
    return text.capitalize() if text.isupper() and len(text) > 3 else text
