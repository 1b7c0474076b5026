"""Improves the default model with plain text, by counting the model's own tags for it.

Those tags would teach little if they came from the model as it is. So the guess at unknown words
is first fitted again, with each word's neighbours in the text as further clues. That *informed*
guess helps to tag the text. It is not saved, but what it knew lives on in the counts.

A model of a small corpus counts everything in the text. A model of a large corpus takes only new
words: it has more to lose than to gain from its other guesses, as the text may be of another genre.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from hmm_cli.arrays import Floats, looked_up
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.counts import Counts, WordCounts
from hmm_cli.model.decoded import DecodedBlock
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.model.lexicalised.spelling import StateGuesser
from hmm_cli.model.lexicalised.spelling_clues import Spellings
from hmm_cli.model.states import BOUNDARY
from hmm_cli.model.tally import Tally
from hmm_cli.text.forms import Form
from hmm_cli.text.labels import Labels
from hmm_cli.training.counting import SHAPE_RARE, count
from hmm_cli.training.fit_spelling import fit_spelling, schedule_for
from hmm_cli.training.neighbours import Neighbours
from hmm_cli.training.plain_text import Text
from hmm_cli.training.pruning import Limits, commonest_words, prune
from hmm_cli.training.token_stream import BOUNDARY_ID, TokenStream

# These were chosen on the dev sets of six treebanks.
LARGE_CORPUS = 15_000  # tagged words: a model of this many takes only new words from the text
WELL_KNOWN = 5  # a word is no longer new once the corpus has it this many times
SMALL_CORPUS_EPOCHS = 20  # passes over a small corpus's words, to fit the informed guess
LARGE_CORPUS_EPOCHS = 6  # and over a large corpus's
DROPOUT = 0.25  # without it, spelling would explain a few examples before their neighbours could
ROUNDS = 3  # of tagging the text: each has the last one's counts of what lies around each word

TEXT_LIMITS = Limits(context_cells=2_000_000, pairs=100_000, words=100_000)  # on what the text adds
COUNTED_AT_ONCE = 1_000_000  # tokens, to bound memory

Progress = Callable[[str], None]


class _InformedGuesser(StateGuesser):
    """The spelling guess, with a word's neighbours in a text as further clues."""

    def __init__(self, model: LexicalisedModel, neighbours: Neighbours, epochs: int) -> None:
        """Fit the guess to a model's rarer words, in this many passes over them."""
        schedule = schedule_for(model.states)._replace(epochs=epochs, dropout=DROPOUT)
        spelling_weights, self._neighbour_weights = fit_spelling(
            model.words, model.states, neighbours.features, schedule
        )
        super().__init__(spelling_weights, model.words, model.states)
        self._neighbours = neighbours

    def part_scores(self, words: Spellings) -> Floats:
        """The (words, parts) scores from some words' spellings and from their neighbours."""
        neighbour_scores = self._neighbours.features(words.lower) @ self._neighbour_weights
        scores: Floats = super().part_scores(words) + neighbour_scores
        return scores


def with_text(model: LexicalisedModel, text: Text, progress: Progress) -> LexicalisedModel:
    """A model like this one that has also learnt from a text. `progress` is told of each stage."""
    progress("Finding each word's neighbours")
    lower = text.words.renamed(model.form(word).lower() for word in text.words.names)
    neighbours = Neighbours(text.words, lower)
    tagged_words = model.counts.states.counts.sum()
    if tagged_words >= LARGE_CORPUS:
        guesser = _InformedGuesser(model, neighbours, LARGE_CORPUS_EPOCHS)
        return _with_new_words(model, guesser, text, progress)
    guesser = _InformedGuesser(model, neighbours, SMALL_CORPUS_EPOCHS)
    return _with_all_counts(model, guesser, text, lower, progress)


def _with_new_words(
    model: LexicalisedModel, guesser: StateGuesser, text: Text, progress: Progress
) -> LexicalisedModel:
    """Tag a text with the help of a guesser, and give the model the words that it hardly knows."""
    states = _tagged(LexicalisedModel(model.parameters, guesser), text, progress)
    words = model.counts.words + _damped(_new_word_counts(model, text, states))
    return LexicalisedModel(model.parameters._replace(counts=replace(model.counts, words=words)))


def _with_all_counts(
    model: LexicalisedModel, guesser: StateGuesser, text: Text, lower: Labels, progress: Progress
) -> LexicalisedModel:
    """Tag a text with the help of a guesser, and train on it as well as on the model's corpus.

    `lower` has the lower-cased form of each of the text's tokens.
    """
    corpus_twice = model.counts + model.counts  # real tags count for more than guessed ones
    counts = model.counts
    for _ in range(ROUNDS):
        # The words' own counts stay the corpus's, or the first round's mistakes would stand.
        tagging_counts = replace(counts, states=model.counts.states, words=model.counts.words)
        informed = LexicalisedModel(model.parameters._replace(counts=tagging_counts), guesser)
        states = _tagged(informed, text, progress)
        progress("Counting the text")
        text_counts = prune(_counted(text, model.form, lower, states), TEXT_LIMITS)
        counts = prune(corpus_twice + text_counts, Limits())
    spelling, _ = fit_spelling(WordCounts(counts.words, model.states), model.states)
    return LexicalisedModel(model.parameters._replace(counts=counts, spelling=spelling))


def _tagged(model: LexicalisedModel, text: Text, progress: Progress) -> Labels:
    """The state that a model gives to each token of a text, boundaries included."""
    cache = CandidateCache(model)
    block_states = []
    words_done = 0
    for sentences in text.sentence_blocks():
        progress(f"Tagging the text: {words_done / len(text.words.ids):.0%}")
        block_states.append(DecodedBlock(cache, sentences).states())
        words_done += len(sentences.spelling_ids)
    # In a stream the boundary comes first, so each state's id is one more than its number.
    ids = np.full_like(text.words.ids, BOUNDARY_ID)
    ids[text.words.ids != BOUNDARY_ID] = np.concatenate(block_states) + 1
    return Labels([BOUNDARY, *model.states.names], ids)


def _counted(text: Text, form: Form, lower: Labels, states: Labels) -> Counts:
    """Count a text as if it were a corpus, given each token's lower-cased form and its state."""
    # The text is counted a stretch at a time, but a word is rare only if it is rare in the whole.
    (common_ids,) = (np.bincount(lower.ids) > SHAPE_RARE).nonzero()
    common = {lower.names[i] for i in common_ids.tolist()}
    streams = (
        TokenStream(words=text.words[stretch].compacted(), states=states[stretch])
        for stretch in text.stretches(COUNTED_AT_ONCE)
    )
    return reduce(add, (count(stream, form, common=common) for stream in streams))


def _new_word_counts(model: LexicalisedModel, text: Text, states: Labels) -> Tally:
    """Tally (word, state) for the words of a text that are not well known, given tokens' states."""
    known = model.words
    forms = text.words.renamed(map(model.form, text.words.names))
    seen_as_written = known.totals.take(looked_up(known.index, forms.names))
    seen_in_lower_case = known.totals.take(looked_up(known.index, map(str.lower, forms.names)))
    is_new_form = np.maximum(seen_as_written, seen_in_lower_case) < WELL_KNOWN
    is_counted = is_new_form[forms.ids] & (forms.ids != BOUNDARY_ID)
    return commonest_words(Tally.of(forms[is_counted], states[is_counted]), TEXT_LIMITS.words)


def _damped(word_counts: Tally) -> Tally:
    """Shrink a tally of (word, state), so that a word's context can still overrule its counts.

    A word's total falls to its base-2 logarithm: NOUN 12 and VERB 4 become NOUN 3 and VERB 1.
    A word that was seen once is dropped.
    """
    words, _ = word_counts.columns
    totals = word_counts.totals()[words.ids]
    counts = np.rint(word_counts.counts / totals * np.log2(totals)).astype(np.intp)
    return Tally(word_counts.columns, counts).where(counts > 0)
