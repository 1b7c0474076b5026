"""Learns from plain text: a word's neighbours there improve the guess at its tag, and then the
model's own tags for the text are counted."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import compress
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
from hmm_cli.text.forms import form
from hmm_cli.text.labels import Labels
from hmm_cli.training.counting import SHAPE_RARE, Limits, TokenStream, commonest_words, count, prune
from hmm_cli.training.fit_spelling import fit_spelling, schedule_for
from hmm_cli.training.neighbours import Neighbours
from hmm_cli.training.phrases import with_phrases
from hmm_cli.training.plain_text import Text

# Chosen on the dev sets of six treebanks.
EPOCHS, LARGE_EPOCHS = 20, 6
DROPOUT = 0.25  # or spelling would explain a few examples before their neighbours could
ROUNDS = 3  # each has the last one's counts of what lies around each word
# A model of this many tagged words has more to lose than to gain from its own guesses about
# anything but new words, since the text may be of another genre.
LARGE_CORPUS, WELL_KNOWN = 15_000, 5
LIMITS = Limits(context_cells=2_000_000, pairs=100_000, words=100_000)  # for what the text adds
COUNTED_AT_ONCE = 1_000_000  # tokens, to bound memory


class _InformedGuesser(StateGuesser):
    """The spelling guess, with a word's neighbours as further clues."""

    def __init__(self, model: LexicalisedModel, neighbours: Neighbours, epochs: int) -> None:
        schedule = schedule_for(model.states)._replace(epochs=epochs, dropout=DROPOUT)
        weights, self._neighbour_weights = fit_spelling(
            model.words, model.states, neighbours, schedule
        )
        super().__init__(weights, model.words, model.states)
        self._neighbours = neighbours

    def part_scores(self, words: Spellings) -> Floats:
        return super().part_scores(words) + self._neighbours(words.lower) @ self._neighbour_weights


def with_text(
    model: LexicalisedModel, text: Text, progress: Callable[[str], None]
) -> LexicalisedModel:
    """The model, with counts from its own tagging of a text."""
    progress("Finding each word's neighbours")
    text = Text(with_phrases(text.words, model))
    lower = text.words.renamed(form(word).lower() for word in text.words.names)
    counts = model.counts
    is_large = counts.states.counts.sum() >= LARGE_CORPUS
    guesser = _InformedGuesser(
        model, Neighbours(text.words, lower), LARGE_EPOCHS if is_large else EPOCHS
    )
    if is_large:
        states = _tagged(LexicalisedModel(model.parameters, guesser), text, progress)
        words = counts.words + _new_words(model, text, states)
        return LexicalisedModel(model.parameters._replace(counts=replace(counts, words=words)))

    tagged = counts + counts  # real tags count for more than guessed ones
    for _ in range(ROUNDS):
        # The words' own counts stay the corpus's, or the first round's mistakes would stand.
        counts = replace(counts, states=model.counts.states, words=model.counts.words)
        informed = LexicalisedModel(model.parameters._replace(counts=counts), guesser)
        states = _tagged(informed, text, progress)
        progress("Counting the text")
        counts = prune(tagged + prune(_counted(text, lower, states), LIMITS), Limits())
    spelling, _ = fit_spelling(WordCounts(counts.words, model.states), model.states)
    return LexicalisedModel(model.parameters._replace(counts=counts, spelling=spelling))


def _tagged(model: LexicalisedModel, text: Text, progress: Callable[[str], None]) -> Labels:
    cache, found, done = CandidateCache(model), [], 0
    for sentences in text.sentence_blocks():
        progress(f"Tagging the text: {done / len(text.words.ids):.0%}")
        found.append(DecodedBlock(cache, sentences).states())
        done += len(sentences.spelling_ids)
    ids = np.zeros_like(text.words.ids)
    ids[text.words.ids > 0] = np.concatenate(found) + 1
    return Labels([BOUNDARY, *model.states.names], ids)


def _counted(text: Text, lower: Labels, states: Labels) -> Counts:
    common = set(compress(lower.names, (np.bincount(lower.ids) > SHAPE_RARE).tolist()))
    streams = (
        TokenStream(text.words[s].compacted(), states[s]) for s in text.stretches(COUNTED_AT_ONCE)
    )
    return reduce(add, (count(stream, common=common) for stream in streams))


def _new_words(model: LexicalisedModel, text: Text, states: Labels) -> Tally:
    """Counts for words that the model hardly knows, damped so that context can overrule them."""
    forms = text.words.renamed(map(form, text.words.names))
    spellings = (looked_up(model.words.index, map(case, forms.names)) for case in (str, str.lower))
    sightings = np.maximum(*map(model.words.totals.take, spellings))
    tokens = (sightings < WELL_KNOWN)[forms.ids] & (forms.ids > 0)
    found = commonest_words(Tally.of(forms[tokens], states[tokens]), LIMITS.words)
    totals = found.totals()[found.columns[0].ids]
    damped = Tally(found.columns, np.rint(found.counts / totals * np.log2(totals)).astype(np.intp))
    return damped.where(damped.counts > 0)
