"""The default model, whose factors also look at the words on an arc.

Below, t is a state, w is a word, C is a count, and a prime means "previous".

    P(t | w)   = (C(w, t) + the guess from spelling) / (C(w) + 1)
    transition = P(t | t′, w′)
    emission   = P(w) × P(t | w) / P(t)  ×  P(t′ | t, w) / P(t′ | t)  ×  pair boost

`offer` works out the first factor of the emission, which needs only the word itself. `log_factors`
adds the rest, and the transition, from the tables of `contexts.py`. A word's *odds* are the top
of the first fraction, for each state.

`explain` shows the same product as three factors: the plain probabilities P(t | t′) and P(w | t),
which `show` prints too, and an *adjustment* that holds all the rest.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up
from hmm_cli.figures import number
from hmm_cli.model.base import (
    Adjustment,
    Candidates,
    Choice,
    Model,
    Offer,
    Probabilities,
    Word,
    counts_in_words,
)
from hmm_cli.model.counts import Counts, WordCounts
from hmm_cli.model.field_rules import COUNT, FLAG, POSITIVE, required
from hmm_cli.model.lemmas import Lemmatiser
from hmm_cli.model.lexicalised.candidates import choose_candidates
from hmm_cli.model.lexicalised.contexts import Contexts
from hmm_cli.model.lexicalised.sentence_clues import SentenceClues, SentenceWeights
from hmm_cli.model.lexicalised.spelling import SpellingWeights, StateGuesser
from hmm_cli.model.lexicalised.spelling_clues import Spellings
from hmm_cli.model.lexicalised.stand_ins import StandIns
from hmm_cli.model.origin import Origin
from hmm_cli.model.states import Restriction, States
from hmm_cli.model.token_rules import TokenRules
from hmm_cli.text.capitals import CASELESS, recasings
from hmm_cli.text.forms import HASHTAG, form, form_with_hashtags, word_class

RARE = 2  # a word seen at most this often owes much of its emission to the spelling guess
LONGEST_ACRONYM = 3  # a new word in capitals is read as a name only if it is longer than this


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
    # Whether a new mark, or a word with new marks on it, is read as a known one like it.
    stand_ins: Annotated[bool, FLAG] = False


class Parameters(NamedTuple):
    """Everything that makes a lexicalised model."""

    counts: Counts
    rules: TokenRules
    tagsets: Sequence[str]
    settings: Settings
    spelling: SpellingWeights
    sentence: SentenceWeights | None = None
    origin: Origin = Origin()


class LexicalisedModel(Model):
    """Counts backed off to denser counts, and to a guess from spelling."""

    kind = "lexicalised"
    counts: Counts
    guesses = True
    adjusts = True
    legend = (
        "Transition: (a + d × s) / (n + d). The previous state occurred n times, and this state "
        "followed it a times. So that nothing is impossible, d imaginary cases are added, and this "
        "state has its usual share s of those.",
        "Emission: the times that the word had this state, spelt exactly as it is here, divided by "
        "the times that the state occurred. If it never had it, the count is an estimate that "
        "already includes the spelling part below.",
        "The adjustment has several parts. Each is above 1 if it favours the step, and 1 if it "
        "has nothing to say. One that rests on few cases is pulled towards 1.",
        "- word before: how much more often this state follows that very word than it follows "
        "other words of the same state.",
        "- this word: how much more often the previous state comes before this very word than it "
        "comes before other words of the same state.",
        "- pair: how much more often the two words come together than their states would predict.",
        "- spelling: how much the word's count grows when a guess from its letters is added. At "
        "the start of a sentence, its count in lower case is added too.",
    )

    def __init__(self, parameters: Parameters, guesser: StateGuesser | None = None) -> None:
        """Smooth the counts. Training may lend a `guesser` that knows more than it will save."""
        counts = parameters.counts
        settings = parameters.settings
        (state_column,) = counts.states.columns
        states = States(sorted(state_column.names), parameters.tagsets)
        super().__init__(states, parameters.rules)

        self.parameters = parameters
        self.origin = parameters.origin
        self.counts = counts
        self.settings = settings
        self.recase = settings.recase
        self.confidence_power = settings.confidence_power
        self.words = WordCounts(counts.words, states)
        self.form = form_with_hashtags if HASHTAG in self.words.index else form
        self._occurrences = counts.occurrences(states).astype(np.float32)
        self._guesser = guesser or StateGuesser(parameters.spelling, self.words, states)
        self._stand_ins = StandIns(self.words)
        if len(counts.lemmas):
            self.lemmatiser = Lemmatiser(
                counts, states, self.words.index, self.casing, self._unmarked
            )
        if parameters.sentence is not None:
            self.sentence_clues = SentenceClues(parameters.sentence, states)

    @cached_property
    def _contexts(self) -> Contexts:
        """The smoothed tables. They are large, and a model that is only being saved needs none."""
        return Contexts(
            self.counts,
            self.states,
            backoff=self.settings.backoff,
            pair_prior=self.settings.pair_prior,
            state_backoff=self.settings.state_backoff,
        )

    def offer(self, words: Sequence[str], use: int, allowed: Mapping[int, Restriction]) -> Offer:
        spellings, pooled = self._read(words, use)
        odds = self._odds(spellings, pooled)
        owners, states = choose_candidates(
            odds, allowed, ratio=self.settings.candidate_ratio, limit=self.settings.max_candidates
        )
        # P(w) × P(t | w) / P(t), with P(w) = (C(w) + 1) / N, comes down to this.
        log_emission = np.log(odds[owners, states] / self._occurrences.take(states))
        row_starts = self._contexts.row_starts(
            spellings.lower, spellings.shapes.openings, owners, states
        )
        traits = None
        if self.sentence_clues:
            traits = self.sentence_clues.traits(spellings.lower, _case_traits(words, use), odds)
        return Offer(np.bincount(owners), Candidates(states, log_emission, row_starts), traits)

    def boundary_candidate(self) -> Candidates:
        state = np.array([self.states.boundary])
        row_start = state * self._contexts.width  # a bare state's row is the state's number
        return Candidates(state, np.zeros(1, np.float32), row_start)

    def log_factors(
        self, cells: Candidates, previous: Ints, current: Ints
    ) -> tuple[Floats, Floats]:
        contexts = self._contexts
        # The row starts at the two ends of each arc.
        left, right = cells.context.take(previous), cells.context.take(current)
        log_transition = contexts.log_next.take(left + cells.state.take(current))
        log_emission = contexts.log_previous.take(right + cells.state.take(previous))
        log_emission += cells.log_emission.take(current)
        contexts.pair_boosts.add_to(log_emission, left, right)
        return log_transition, log_emission

    def _read(self, words: Sequence[str], use: int) -> tuple[Spellings, list[Ints]]:
        """Return words that share a use as the model reads them, and whose counts they pool.

        The second result is a list of (words,) arrays of word numbers: see `_pooled_numbers`.
        """
        forms = list(map(self.form, words))
        if self.settings.stand_ins:
            forms = list(map(self._stand_ins.reading, forms))
        spellings = Spellings.of(forms, self.words, self.casing)
        pooled = _pooled_numbers(spellings, use)
        if use & CASELESS:
            spellings = Spellings.of(
                self._commonest_spellings(forms, pooled), self.words, self.casing
            )
        return spellings, pooled

    def _commonest_spellings(self, forms: Sequence[str], pooled: Sequence[Ints]) -> list[str]:
        """Respell each word of a caseless sentence as the commonest of the spellings it pools."""
        numbers = np.array(pooled)  # (spellings, words)
        best_rows = self.words.totals.take(numbers).argmax(axis=0)
        commonest = numbers[best_rows, np.arange(len(forms))].tolist()
        known = self.words.words
        return [
            known[word_number - 1] if word_number else _unknown_spelling(text)
            for word_number, text in zip(commonest, forms, strict=True)
        ]

    def _odds(self, spellings: Spellings, pooled: Sequence[Ints]) -> Floats:
        """Return the (words, states) odds of words, given the two results of `_read`.

        A word's odds are its counts, and one more count that is shared out by its spelling.
        """
        odds = self._guesser.guess(spellings)
        for numbers in pooled:
            self.words.add_to(odds, numbers)
        return odds

    def knows(self, text: str) -> bool:
        return text in self.words.index or self._unmarked(self.form(text)) in self.words.index

    def _unmarked(self, form: str) -> str:
        """Return a form without any marks, such as of stress, that alone make it unknown."""
        return self._stand_ins.unmarked(form) if self.settings.stand_ins else form

    def entry(self, text: str) -> Mapping[str, float]:
        return self.words.entry(self._unmarked(self.form(text)))

    def vocabulary(self, limit: int | None = None) -> Sequence[str]:
        return self.words.words if limit is None else self.words.commonest(limit)

    def transition_table(self) -> Probabilities:
        return Probabilities(self._contexts.next_state)

    def emission_table(self, words: Sequence[str]) -> Probabilities:
        counts = self.words.matrix(
            looked_up(self.words.index, (self._unmarked(self.form(word)) for word in words))
        )
        return Probabilities(counts / self._occurrences)

    def familiarity(self, text: str) -> str:
        seen = sum(self.entry(text).values())
        if seen > RARE:
            return "known"
        return "rare" if seen else "unknown"

    def about(self, word: Word, states: Sequence[int]) -> list[str]:
        spellings, pooled = self._read([word.text], word.use)
        counts = self._pooled_counts(pooled)
        is_class = word_class(word.text) or self.form(word.text) == HASHTAG
        label = f"Counted as {self.form(word.text)}" if is_class else "In the corpus"
        reading = self._stand_ins.reading(self.form(word.text)) if self.settings.stand_ins else None
        if reading and reading != self.form(word.text):
            label = f"It is new, and is read as {reading}"
        elif counts != self.entry(word.text):
            if word.use & CASELESS:
                label += ", in any case, since capitals say nothing in this sentence"
            else:
                label += ", counting its lower-case form too because it starts the sentence"
        lines = [f"{label}: {counts_in_words(counts) or 'never seen'}."]
        if sum(counts.values()) <= RARE:
            lines += self._guesser.describe(spellings, states)
        return lines

    def transition_working(self, previous: Choice, current: Choice) -> str:
        return self._contexts.transition_working(previous.state, current.state)

    def emission_working(self, current: Choice) -> str:
        return f"{number(self._plain_count(current))} / {number(self._occurrences[current.state])}"

    def plain_emission(self, current: Choice) -> float:
        return self._plain_count(current) / float(self._occurrences[current.state])

    def adjustments(self, previous: Choice, current: Choice) -> list[Adjustment]:
        adjustments = self._contexts.adjustments(previous, current)
        if current.state == self.states.boundary:
            return adjustments[:1]  # the end is no word, so only the word before it has a say
        count = self._plain_count(current)
        odds = float(self._odds_of(current.word)[current.state])
        reason = f"The word's count in this state grows from {number(count)} to {number(odds)}."
        return [*adjustments, Adjustment("spelling", odds / count, reason)]

    def _plain_count(self, choice: Choice) -> float:
        """Return the times that a word had a state or, if it never did, the model's estimate."""
        count = self.entry(choice.word.text).get(self.states.names[choice.state])
        if count:
            return count
        return float(min(self._odds_of(choice.word)[choice.state], self._occurrences[choice.state]))

    def _odds_of(self, word: Word) -> Floats:
        """Return one word's odds, as (states,)."""
        odds: Floats = self._odds(*self._read([word.text], word.use))[0]
        return odds

    def why_excluded(self, word: Word, states: Sequence[int]) -> str:
        _, pooled = self._read([word.text], word.use)
        odds = self._odds_of(word)
        ratio = float(odds.max() / odds[list(states)].max())
        if ratio > self.settings.candidate_ratio:
            admitted = f"states within {self.settings.candidate_ratio} times"
        else:
            admitted = f"{self.settings.max_candidates} likeliest states"
        seen = counts_in_words(self._pooled_counts(pooled)) or "never seen"
        return (
            f"from the word's counts ({seen}) and spelling it is {number(round(ratio, 1))} times "
            f"less likely than {self.states.names[odds.argmax()]}, and only the "
            f"{admitted} enter the trellis"
        )

    def _pooled_counts(self, pooled: Sequence[Ints]) -> dict[str, float]:
        """Add up the counts of the spellings that one word pools, as in {"NOUN": 3, "VERB": 1}."""
        counts = self.words.matrix(np.concatenate(pooled)).sum(axis=0).tolist()
        return {name: count for name, count in zip(self.states.names, counts, strict=True) if count}


def _pooled_numbers(spellings: Spellings, use: int) -> list[Ints]:
    """Return the numbers of the known words whose counts each word of a batch shares.

    There is a (words,) array for the words as typed, and one for each recasing that their use
    allows. A number that repeats an earlier one becomes 0, so that nothing is counted twice.
    """
    pooled: list[Ints] = []
    for numbers in spellings.numbers[: 1 + len(recasings(use))]:
        for earlier in pooled:
            numbers = np.where(numbers == earlier, 0, numbers)
        pooled.append(numbers)
    return pooled


def _unknown_spelling(text: str) -> str:
    """Return the spelling under which to read a new word of a caseless sentence.

    A long word in capitals is read as a name would be, more often than not rightly.
    """
    if text.isupper() and len(text) > LONGEST_ACRONYM:
        return text.capitalize()
    return text


def _case_traits(words: Sequence[str], use: int) -> Ints:
    """Return the `CASE` trait, which sentence clues read, for words that share a use."""
    has_capital = np.fromiter((word[0].isupper() for word in words), np.intp, len(words))
    return has_capital + (use & CASELESS)
