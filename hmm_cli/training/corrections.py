"""Adds a few tagged sentences to a trained model, with enough weight to be heeded."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from operator import itemgetter

import numpy as np

from hmm_cli.arrays import Bools, Ints
from hmm_cli.errors import HmmError
from hmm_cli.model.base import Model
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.classroom import TextbookModel
from hmm_cli.model.counts import Counts
from hmm_cli.model.decoded import decode_in_blocks
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.model.states import Restriction, States, Tagset, restriction
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.tags import split_state
from hmm_cli.training import supervised
from hmm_cli.training.counting import Limits, TokenStream, count, count_textbook, prune

WEIGHT = 5  # how many times a corrected word is counted at first
GROWTH, ROUNDS = 3, 12  # and how that grows, while the model still tags it otherwise
MOST_CORRECTIONS = 20_000  # words. More than that speak for themselves, and count once.
NEW_WORDS = 0.05  # the spelling guess is fitted again if the vocabulary grows by this share


def add_to_textbook(base: TextbookModel, corpus: Corpus) -> TextbookModel:
    """Every sentence counts once, so that the tables stay the ones a student would work out."""
    added = count_textbook(TokenStream.of(_completed(base, corpus)))
    return TextbookModel(
        base.counts + added, base.rules, list(base.states.tagsets), base.add_k, base.has_end
    )


def add_to_lexicalised(base: LexicalisedModel, corpus: Corpus) -> LexicalisedModel:
    """Count the corrections, and count again each word that still comes out wrong."""
    sentences = _completed(base, corpus)
    stream, common = TokenStream.of(sentences), set(base.counts.after.columns[0].names)
    once, old = count(stream, common=common), base.counts
    old = replace(old, lemmas=old.lemmas.where(~old.lemmas.shared_with(once.lemmas, 2)))
    kept = prune(old + once, Limits())
    parameters = base.parameters._replace(counts=kept)
    if len(kept.words.columns[0].names) > (1 + NEW_WORDS) * len(base.vocabulary()):
        refitted = supervised.fitted(kept, base.rules, parameters.tagsets, Limits())
        parameters = parameters._replace(spelling=refitted.spelling)

    is_word = stream.states.ids > 0
    given = np.array([tag is not None for s in corpus.sentences for tag in s.tags])
    if len(given) > MOST_CORRECTIONS:
        return LexicalisedModel(parameters)
    tagset = _tagsets(base.states, corpus)[0]
    wanted = tagset.ids[stream.states.numbered(base.states.index)[is_word]]
    weights = np.where(given, WEIGHT, 1)
    best, fewest = base, len(given) + 1
    for _ in range(ROUNDS):
        extra = np.zeros(len(is_word), np.intp)
        extra[is_word] = weights - 1
        counts = kept + _within(count(stream, extra, common), kept)
        model = LexicalisedModel(parameters._replace(counts=counts))
        wrong: Bools = given & (tagset.ids[_decoded(model, sentences)] != wanted)
        if wrong.sum() < fewest:
            best, fewest = model, int(wrong.sum())
        if not wrong.any():
            break
        weights[wrong] *= GROWTH
    return best


def _within(extra: Counts, kept: Counts) -> Counts:
    """Extra weight must not bring back what was seen once, and was dropped for privacy."""
    return replace(
        extra,
        after=extra.after.where(extra.after.shared_with(kept.after, 1)),
        before=extra.before.where(extra.before.shared_with(kept.before, 1)),
        pairs=extra.pairs.where(extra.pairs.shared_with(kept.pairs, 4)),
    )


def _tagsets(states: States, corpus: Corpus) -> list[Tagset]:
    """The base's tag sets that the corpus has, going by its tags if it has just one column."""
    if len(corpus.tagsets) > 1:
        return list(map(states.tagset, corpus.tagsets))
    return [states.tagset(states.closest_tagset(corpus.tag_counts()))]


def _completed(base: Model, corpus: Corpus) -> list[TaggedSentence]:
    """The sentences with a whole state for every word, decoded with the given tags pinned."""
    tagsets = _tagsets(base.states, corpus)
    allowed: dict[str | None, Restriction] = {None: ()}
    for sentence in corpus.sentences:
        for position, state in enumerate(sentence.tags):
            if state and state not in allowed:
                tags = split_state(state, len(tagsets))
                try:
                    for tag, tagset in zip(tags, tagsets, strict=True):
                        if tag != "_":
                            tagset.require(tag)
                except HmmError as error:
                    raise HmmError(f"{sentence.place(position)}{error}") from None
                exact = base.states.index.get(state) if len(tags) > 1 else None
                allowed[state] = restriction(tags, tagsets) if exact is None else ((exact,),)
    pins = [[allowed[tag] for tag in sentence.tags] for sentence in corpus.sentences]
    states = map(base.states.names.__getitem__, _decoded(base, corpus.sentences, pins).tolist())
    return [s._replace(tags=[next(states) for _ in s.words]) for s in corpus.sentences]


def _decoded(
    model: Model, sentences: Sequence[TaggedSentence], pins: Sequence[Sequence[Restriction]] = ()
) -> Ints:
    states = []
    pinned = zip_longest(sentences, pins, fillvalue=())
    pairs = [(sentence.words, own) for sentence, own in pinned if sentence]
    for _, decoded in decode_in_blocks(CandidateCache(model), pairs, itemgetter(0), itemgetter(1)):
        if decoded.cells.widths.max() > 1:  # else the pins leave nothing to choose
            decoded.require_paths()
        states.append(decoded.states())
    return np.concatenate(states)
