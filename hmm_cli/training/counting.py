"""Counts a corpus, and prunes the counts to what a model keeps."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints, looked_up
from hmm_cli.errors import HmmError
from hmm_cli.model.counts import Counts
from hmm_cli.model.lemmas import rule_for
from hmm_cli.model.lexicalised.contexts import SHAPE, shape_key
from hmm_cli.model.states import BOUNDARY, MAX_STATES
from hmm_cli.model.tally import Tally
from hmm_cli.text.corpus import TaggedSentence
from hmm_cli.text.forms import form, normalise, word_class
from hmm_cli.text.labels import Labels
from hmm_cli.text.letters import Shapes

SHAPE_RARE = 10  # words seen at most this often teach what is usual around their shape
MIN_COUNT = 2  # a word or a pair seen once predicts little, and would let sentences be rebuilt
_UNTAGGED = "\t"  # as a state or a lemma: no real one holds a tab


class Limits(NamedTuple):
    """How large a model may grow. The rarest entries go first."""

    context_cells: int = 10_000_000  # contexts × states: 80 MB when tagging
    pairs: int = 1_000_000
    words: int = 10_000_000
    spelling_weights: int = 10_000_000


class TokenStream(NamedTuple):
    """Sentences as one stream of tokens, with a boundary token around each."""

    words: Labels
    states: Labels
    lemmas: Labels | None = None

    @classmethod
    def of(cls, sentences: Sequence[TaggedSentence]) -> "TokenStream":
        """From a corpus."""

        def column(values: Callable[[TaggedSentence], Sequence[str | None]]) -> Labels:
            tokens = chain([BOUNDARY], *((*values(s), BOUNDARY) for s in sentences))
            return Labels.of([_UNTAGGED if token is None else token for token in tokens])

        states = column(lambda s: s.tags)
        if not (tags := len(set(states.names) - {BOUNDARY, _UNTAGGED})):
            raise HmmError("there are no tagged words to train on")
        if tags > MAX_STATES:
            raise HmmError(
                f"the corpus has {tags:,} different tags, and the limit is {MAX_STATES:,}. "
                "That usually means the wrong column: see `tag_column`"
            )
        lemmas = None
        if any(sentence.lemmas for sentence in sentences):
            lemmas = column(lambda s: s.lemmas or [None] * len(s.words))
        return cls(column(lambda s: s.words), states, lemmas)


def count_textbook(stream: TokenStream, weights: Ints | None = None) -> Counts:
    """States, transitions and words, each token counting once or as often as its weight."""
    return _Counter(stream, normalise, weights).plain()


def count(stream: TokenStream, weights: Ints | None = None, common: Container[str] = ()) -> Counts:
    """Those, and each word's neighbours. `common` keys are known not to be rare."""
    counter = _Counter(stream, form, weights)
    forms, states, steps = counter.forms, stream.states, counter.steps
    lower = forms.renamed(map(str.lower, forms.names))
    openings = Shapes.of([name or " " for name in forms.names]).openings.tolist()
    shapes = forms.renamed(map(shape_key, openings))
    is_rare = np.bincount(lower.ids) <= SHAPE_RARE
    is_rare &= np.fromiter((name not in common for name in lower.names), bool)
    keys, is_word = lower + shapes, states.ids > 0  # token i's shape is key i + len(tokens)

    def neighbours(offset: int) -> Tally:
        tokens = steps if offset > 0 else steps + 1
        tokens = tokens[is_word[tokens]]
        rare = tokens[is_rare[lower.ids[tokens]]]
        key, tokens = keys[np.append(tokens, rare + len(is_word))], np.append(tokens, rare)
        return counter.tally(tokens, key, states[tokens], states[tokens + offset])

    left = steps[is_word[steps] & is_word[steps + 1]]
    pairs = counter.tally(left, lower[left], states[left], lower[left + 1], states[left + 1])
    return replace(counter.plain(), after=neighbours(1), before=neighbours(-1), pairs=pairs)


def prune(counts: Counts, limits: Limits) -> Counts:
    """Drop what was seen once in context, and then the rarest of what does not fit."""
    keys, key_states, _ = counts.after.columns
    frequency = counts.after.totals()
    frequency[[i for i, name in enumerate(keys.names) if name.startswith(SHAPE)]] = np.inf
    _, contexts = np.unique(keys.ids * MAX_STATES + key_states.ids, return_index=True)
    rows = limits.context_cells // (len(counts.states) + 1)
    kept = frequency >= _threshold(frequency[keys.ids[contexts]], rows)
    has_rows = dict(zip(keys.names, kept.tolist(), strict=True))

    def own(column: Labels) -> Bools:
        return looked_up(has_rows, column.names).astype(bool).take(column.ids)

    pairs = counts.pairs.where(own(counts.pairs.columns[0]) & own(counts.pairs.columns[2]))
    return Counts(
        counts.states,
        counts.transitions,
        commonest_words(counts.words, limits.words),
        counts.after.where(own(keys)),
        counts.before.where(own(counts.before.columns[0])),
        pairs.where(pairs.counts >= _threshold(pairs.counts, limits.pairs)),
        counts.lemmas,
    )


def commonest_words(words: Tally, room: int) -> Tally:
    """The counts of as many words as there is room for."""
    totals = words.totals()
    if len(totals) <= room:
        return words
    return words.where(totals[words.columns[0].ids] >= _threshold(totals, room))


def _threshold(frequencies: Floats | Ints, room: int) -> float:
    """The lowest frequency at which everything that common fits."""
    left_out = np.sort(frequencies[frequencies < np.inf])[::-1][room:]
    return max(MIN_COUNT, float(left_out.max(initial=0)) + 1)


class _Counter:
    def __init__(
        self, stream: TokenStream, spell: Callable[[str], str], weights: Ints | None
    ) -> None:
        self._stream, self._weights = stream, weights
        self.forms = stream.words.renamed(map(spell, stream.words.names))
        usable = stream.states.numbered({_UNTAGGED: 0}, missing=1).astype(bool)
        (self._tagged,) = (usable & (stream.states.ids > 0)).nonzero()
        (self.steps,) = (usable[:-1] & usable[1:]).nonzero()  # tokens with a usable successor

    def tally(self, tokens: Ints, *columns: Labels) -> Tally:
        if self._weights is None:
            return Tally.of(*columns)
        tally = Tally.of(*columns, weights=self._weights[tokens])
        return tally.where(tally.counts > 0)

    def plain(self) -> Counts:
        states, tagged, steps = self._stream.states, self._tagged, self.steps
        return Counts(
            self.tally(tagged, states[tagged]),
            self.tally(steps, states[steps], states[steps + 1]),
            self.tally(tagged, self.forms[tagged], states[tagged]),
            after=Tally.empty(3),
            before=Tally.empty(3),
            pairs=Tally.empty(4),
            lemmas=self._lemmas(),
        )

    def _lemmas(self) -> Tally:
        words, states, lemmas = self._stream
        if lemmas is None:
            return Tally.empty(3)
        tokens = self._tagged[lemmas.numbered({_UNTAGGED: 0}, missing=1)[self._tagged] > 0]
        found = self.tally(tokens, words[tokens], states[tokens], lemmas[tokens])
        is_public = np.ones(len(found), bool)
        for column in found.columns[::2]:
            is_public &= np.array([not word_class(name) for name in column.names], bool)[column.ids]
        found = found.where(is_public)
        spelt, lemmas = (c.renamed(map(normalise, c.names)) for c in found.columns[::2])
        rules = Labels.of(list(map(rule_for, spelt.tolist(), lemmas.tolist())))
        return Tally.of(spelt, found.columns[1], rules, weights=found.counts)
