"""Adds tagged sentences to a trained model, with enough weight to be heeded.

Counted once, a correction would be lost among the base's counts. So each corrected word is counted
several times, and then more and more for as long as the new model still tags it otherwise.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.model.classroom import TextbookModel
from hmm_cli.model.counts import Counts
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.text.corpus import Corpus
from hmm_cli.training import adapting
from hmm_cli.training.completing import Answers, completed
from hmm_cli.training.counting import count, count_textbook, form_for
from hmm_cli.training.cutting import adapt_rules
from hmm_cli.training.token_stream import BOUNDARY_ID, TokenStream

FIRST_WEIGHT = 5  # how many times a corrected word is counted at first
GROWTH = 3  # what that is multiplied by, after each round in which the word comes out wrong
MOST_ROUNDS = 12  # corrections may contradict each other, and then some never come out right
MOST_CORRECTIONS = 20_000  # words. More than that speak for themselves, and count once.


def add_to_textbook(base: TextbookModel, corpus: Corpus) -> TextbookModel:
    """A textbook model with a corpus's counts added to those of `base`.

    Every sentence counts once, so that the tables stay the ones that a student would work out.
    """
    added = count_textbook(TokenStream.of(completed(base, corpus)))
    return TextbookModel(
        base.counts + added,
        adapt_rules(base, corpus),
        list(base.states.tagsets),
        base.add_k,
        base.has_end,
    )


def add_to_lexicalised(
    base: LexicalisedModel, corpus: Corpus, say: Callable[[str], None]
) -> LexicalisedModel:
    """A model like `base` that tags a corpus as given, or as nearly as it can.

    `say` is told if the base has to give way to the corpus's conventions.
    """
    sentences = completed(base, corpus)
    answers = Answers(base.states, corpus, sentences)
    divisor = adapting.best_divisor(base, sentences, answers)
    if divisor > 1:
        say(
            f"The corpus is tagged differently from the base, so the base's counts were divided "
            f"by {divisor:,}. That did best on a part of the corpus that was held out"
        )
    once = adapting.combined(base, adapting.counted(base, sentences), divisor)
    once = once._replace(rules=adapt_rules(base, corpus))
    best_model = LexicalisedModel(once)
    if len(answers.is_given) > MOST_CORRECTIONS:
        return best_model

    stream = TokenStream.of(sentences)._replace(lemmas=None)
    first_weight = FIRST_WEIGHT if divisor == 1 else 1
    weights = np.where(answers.is_given, first_weight, 1)  # for each word
    fewest_wrong = len(weights) + 1
    for _ in range(MOST_ROUNDS):
        counts = once.counts + _extra_counts(stream, weights - 1, base, once.counts)
        model = LexicalisedModel(once._replace(counts=counts))
        is_wrong = answers.mistakes(model)
        wrong_count = int(is_wrong.sum())
        if wrong_count < fewest_wrong:
            best_model = model
            fewest_wrong = wrong_count
        if not wrong_count:
            break
        weights[is_wrong] *= GROWTH
    return best_model


def _extra_counts(
    stream: TokenStream, word_weights: Ints, base: LexicalisedModel, kept: Counts
) -> Counts:
    """Count each word of a stream as many times as its weight, to be added to a base.

    Only the contexts and pairs that are in the `kept` counts are counted. Extra weight must not
    bring back what was seen once, and was dropped for privacy.
    """
    token_weights = np.zeros(len(stream.states.ids), np.intp)
    token_weights[stream.states.ids != BOUNDARY_ID] = word_weights
    extra = count(stream, form_for(stream, base.form), token_weights, base.counts.context_names)
    # A context goes by its key, which is the first column. A pair goes by all four.
    return replace(
        extra,
        after=extra.after.where(extra.after.shared_with(kept.after, width=1)),
        before=extra.before.where(extra.before.shared_with(kept.before, width=1)),
        pairs=extra.pairs.where(extra.pairs.shared_with(kept.pairs, width=4)),
    )
