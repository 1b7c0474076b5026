"""Adds a corpus to a base model, and lets the corpus's conventions win where the two differ.

A large base would outvote the corpus on every common word. So the base is *shrunk*: its counts are
divided by some number, though it keeps every word that it knows. The number is found by trial.
Part of the corpus is held out, and the base is shrunk only if that clearly helps on that part.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hmm_cli.arrays import Bools, Floats, looked_up
from hmm_cli.model.counts import Counts, WordCounts
from hmm_cli.model.lexicalised.model import LexicalisedModel, Parameters
from hmm_cli.model.tally import Tally
from hmm_cli.text.corpus import TaggedSentence
from hmm_cli.training.adagrad import new_shuffler
from hmm_cli.training.completing import Answers
from hmm_cli.training.counting import count, form_for
from hmm_cli.training.fit_spelling import fit_spelling, schedule_for
from hmm_cli.training.pruning import Limits, prune
from hmm_cli.training.token_stream import TokenStream

FEWEST_WORDS = 2000  # a smaller corpus has too little to hold out
HELD_OUT_SHARE = 0.2  # of the sentences
MOST_HELD_OUT = 1500  # sentences
SIZES_TRIED = (5, 1, 0.2, 0.04)  # of the shrunk base, as multiples of the corpus's size
CLEAR_GAIN = 2  # standard deviations of what chance alone would give
KEPT_PER_WORD = 2  # a word's total count is not shrunk below this
NEW_WORDS = 0.05  # the spelling guess is fitted again if the vocabulary grows by this share


def best_divisor(
    base: LexicalisedModel, sentences: Sequence[TaggedSentence], answers: Answers
) -> int:
    """Find what to divide a base's counts by, before some sentences are added. It is often 1.

    `answers` has the tags that the sentences came with.
    """
    if _size(sentences) < FEWEST_WORDS:
        return 1
    cut = len(sentences) - math.ceil(min(HELD_OUT_SHARE * len(sentences), MOST_HELD_OUT))
    if not cut:
        return 1
    added = counted(base, sentences[:cut])

    def mistakes(divisor: int) -> Bools:
        """Which held-out words are wrong, when the rest are added to a base shrunk by this."""
        return answers.mistakes(LexicalisedModel(combined(base, added, divisor)), start=cut)

    unshrunk = mistakes(1)
    best = 1
    best_gain = 0
    times_larger = base.counts.states.counts.sum() / _size(sentences)
    for divisor in sorted({round(times_larger / size) for size in SIZES_TRIED} - {0, 1}):
        wrong = mistakes(divisor)
        gain = int(unshrunk.sum() - wrong.sum())
        if gain > max(best_gain, CLEAR_GAIN * math.sqrt((wrong != unshrunk).sum())):
            best = divisor
            best_gain = gain
    return best


def counted(base: LexicalisedModel, sentences: Sequence[TaggedSentence]) -> Counts:
    """Count some sentences in such a way that they can be added to a base."""
    stream = TokenStream.of(sentences)
    return count(stream, form_for(stream, base.form), common=base.counts.context_names)


def combined(base: LexicalisedModel, added: Counts, divisor: int) -> Parameters:
    """The parameters of a base whose counts have been divided, and have had others added.

    An added lemma replaces any that the base has for the same word and state.
    """

    def not_replaced(lemmas: Tally) -> Tally:
        return lemmas.where(~lemmas.shared_with(added.lemmas, width=2))

    carried_over = replace(
        _shrunk(base.counts, divisor),
        lemmas=not_replaced(base.counts.lemmas),
        lemmas_by_next=not_replaced(base.counts.lemmas_by_next),
    )
    counts = prune(carried_over + added, Limits())
    parameters = base.parameters._replace(counts=counts)
    if divisor == 1 and len(counts.word_names) <= (1 + NEW_WORDS) * len(base.vocabulary()):
        return parameters
    words = WordCounts(counts.words, base.states)
    examples = _spelling_examples(base, added, words) if divisor > 1 else None
    spelling, _ = fit_spelling(words, base.states, is_example=examples)
    return parameters._replace(spelling=spelling)


def _shrunk(counts: Counts, divisor: int) -> Counts:
    """Divide counts, apart from those of lemmas. Every state stays, and so do the rare words."""
    words = counts.words
    word_totals = words.totals().take(words.first_column.ids)
    return replace(
        counts,
        states=Tally(counts.states.columns, -(-counts.states.counts // divisor)),  # rounded up
        transitions=_divided(counts.transitions, divisor),
        words=_divided(words, np.clip(word_totals / KEPT_PER_WORD, 1, divisor)),
        after=_divided(counts.after, divisor),
        before=_divided(counts.before, divisor),
        pairs=_divided(counts.pairs, divisor),
    )


def _divided(tally: Tally, divisors: int | Floats) -> Tally:
    """Divide a tally's counts, by one number or by one for each row. Any that round to 0 go."""
    counts = np.rint(tally.counts / divisors).astype(np.intp)
    return Tally(tally.columns, counts).where(counts > 0)


def _spelling_examples(base: LexicalisedModel, added: Counts, words: WordCounts) -> Bools:
    """Choose the words that teach the guess from spelling, by their numbers among all the `words`.

    They are the rare words of the added counts, and about as many of the base's rare words.
    """
    most_seen = schedule_for(base.states).rare
    base_totals = base.words.totals.take(looked_up(base.words.index, ["", *words.words]))
    is_rare = (base_totals <= most_seen) & (words.totals <= most_seen) & (words.totals > 0)
    is_added = np.zeros(len(is_rare), bool)
    is_added[looked_up(words.index, added.word_names)] = True
    share = (is_rare & is_added).sum() / max(is_rare.sum(), 1)
    is_sampled = new_shuffler().random_sample(len(is_rare)) < share
    examples: Bools = is_rare & (is_added | is_sampled)
    return examples


def _size(sentences: Sequence[TaggedSentence]) -> int:
    """How many words some sentences have."""
    return sum(len(sentence.words) for sentence in sentences)
