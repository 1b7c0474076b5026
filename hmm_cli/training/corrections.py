"""Adds a few tagged sentences to a trained model, with enough weight to be heeded.

The corrections may leave words untagged, or have only one of the model's tag sets. So they are
first *completed*: the base model decodes them with the given tags pinned, and fills in the rest.

Counted once, a correction would be lost among the base's counts. So each corrected word is counted
several times, and then more and more for as long as the new model still tags it otherwise.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace

import numpy as np

from hmm_cli.arrays import Bools, Ints
from hmm_cli.errors import HmmError
from hmm_cli.model.base import Model
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.classroom import TextbookModel
from hmm_cli.model.counts import Counts
from hmm_cli.model.decoded import decode_in_blocks
from hmm_cli.model.lexicalised.model import LexicalisedModel, Parameters
from hmm_cli.model.states import Restriction, States, Tagset, restriction
from hmm_cli.model.tally import Tally
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.labels import Labels
from hmm_cli.text.sentences import Sentences
from hmm_cli.text.tags import split_state
from hmm_cli.training import supervised
from hmm_cli.training.counting import count, count_textbook
from hmm_cli.training.cutting import adapt_rules
from hmm_cli.training.pruning import Limits, prune
from hmm_cli.training.token_stream import BOUNDARY_ID, TokenStream

FIRST_WEIGHT = 5  # how many times a corrected word is counted at first
GROWTH = 3  # what that is multiplied by, after each round in which the word comes out wrong
MOST_ROUNDS = 12  # corrections may contradict each other, and then some never come out right
MOST_CORRECTIONS = 20_000  # words. More than that speak for themselves, and count once.
NEW_WORDS = 0.05  # the spelling guess is fitted again if the vocabulary grows by this share


def add_to_textbook(base: TextbookModel, corpus: Corpus) -> TextbookModel:
    """A textbook model with a corpus's counts added to those of `base`.

    Every sentence counts once, so that the tables stay the ones that a student would work out.
    """
    added = count_textbook(TokenStream.of(_completed(base, corpus)))
    return TextbookModel(
        base.counts + added,
        adapt_rules(base, corpus),
        list(base.states.tagsets),
        base.add_k,
        base.has_end,
    )


def add_to_lexicalised(base: LexicalisedModel, corpus: Corpus) -> LexicalisedModel:
    """A model like `base` that tags a corpus of corrections as given, or as nearly as it can."""
    sentences = _completed(base, corpus)
    stream = TokenStream.of(sentences)
    context_keys, _, _ = base.counts.after.columns
    common = set(context_keys.names)  # a word is not rare just because the corrections are few
    once = _counted_once(base, stream, common)._replace(rules=adapt_rules(base, corpus))

    # These arrays have an item for each word of the corrections.
    is_corrected = np.array(
        [tag is not None for sentence in corpus.sentences for tag in sentence.tags]
    )
    if len(is_corrected) > MOST_CORRECTIONS:
        return LexicalisedModel(once)
    tag_of_state = _corrected_tagsets(base.states, corpus)[0].ids
    word_states = stream.states[stream.states.ids != BOUNDARY_ID]
    wanted_tags = tag_of_state[word_states.numbered(base.states.index)]
    weights = np.where(is_corrected, FIRST_WEIGHT, 1)

    best_model = base
    fewest_wrong = len(is_corrected) + 1
    for _ in range(MOST_ROUNDS):
        counts = once.counts + _extra_counts(stream, weights - 1, common, once.counts)
        model = LexicalisedModel(once._replace(counts=counts))
        tags = tag_of_state[_best_states(model, sentences)]
        is_wrong: Bools = is_corrected & (tags != wanted_tags)
        wrong_count = int(is_wrong.sum())
        if wrong_count < fewest_wrong:
            best_model = model
            fewest_wrong = wrong_count
        if not wrong_count:
            break
        weights[is_wrong] *= GROWTH
    return best_model


def _counted_once(
    base: LexicalisedModel, stream: TokenStream, common: Container[str]
) -> Parameters:
    """The base's parameters with a stream counted in once. The `common` words are not rare.

    A lemma in the stream replaces any that the base has for the same word and state.
    """
    added = count(stream, common=common)

    def not_replaced(lemmas: Tally) -> Tally:
        return lemmas.where(~lemmas.shared_with(added.lemmas, width=2))  # word and state

    carried_over = replace(
        base.counts,
        lemmas=not_replaced(base.counts.lemmas),
        lemmas_by_next=not_replaced(base.counts.lemmas_by_next),
    )
    counts = prune(carried_over + added, Limits())
    parameters = base.parameters._replace(counts=counts)

    words, _ = counts.words.columns
    if len(words.names) > (1 + NEW_WORDS) * len(base.vocabulary()):
        refitted = supervised.parameters_from(counts, base.rules, parameters.tagsets, Limits())
        return parameters._replace(spelling=refitted.spelling)
    return parameters


def _extra_counts(
    stream: TokenStream, word_weights: Ints, common: Container[str], kept: Counts
) -> Counts:
    """Count each word of a stream as many times as its weight. The `common` words are not rare.

    Only the contexts and pairs that are in the `kept` counts are counted. Extra weight must not
    bring back what was seen once, and was dropped for privacy.
    """
    token_weights = np.zeros(len(stream.states.ids), np.intp)
    token_weights[stream.states.ids != BOUNDARY_ID] = word_weights
    extra = count(stream._replace(lemmas=None), token_weights, common)
    # A context goes by its key, which is the first column. A pair goes by all four.
    return replace(
        extra,
        after=extra.after.where(extra.after.shared_with(kept.after, width=1)),
        before=extra.before.where(extra.before.shared_with(kept.before, width=1)),
        pairs=extra.pairs.where(extra.pairs.shared_with(kept.pairs, width=4)),
    )


def _completed(base: Model, corpus: Corpus) -> list[TaggedSentence]:
    """A corpus's sentences, with a whole state of `base` for each word that agrees with its tag."""
    pins = _pins(base.states, corpus)
    states = _best_states(base, corpus.sentences, lambda sentence: [pins[t] for t in sentence.tags])
    names = Labels(base.states.names, states).tolist()
    names_by_sentence = Sentences.of(sentence.words for sentence in corpus.sentences).split(names)
    return [
        sentence._replace(tags=tags)
        for sentence, tags in zip(corpus.sentences, names_by_sentence, strict=True)
    ]


def _pins(states: States, corpus: Corpus) -> dict[str | None, Restriction]:
    """The pin for each distinct tag of a corpus, and an empty pin for an untagged word.

    A tag that the model lacks is an error, which names the line where it first occurs.
    """
    tagsets = _corrected_tagsets(states, corpus)
    pins: dict[str | None, Restriction] = {None: ()}
    for sentence in corpus.sentences:
        for position, tag in enumerate(sentence.tags):
            if tag and tag not in pins:
                try:
                    pins[tag] = _pin(tag, tagsets, states)
                except HmmError as error:
                    raise HmmError(f"{sentence.place(position)}{error}") from None
    return pins


def _pin(joined_tags: str, tagsets: Sequence[Tagset], states: States) -> Restriction:
    """The states allowed by one tag from each of some tag sets, as in `NOUN|NNS` or `_|NNS`."""
    tags = split_state(joined_tags, len(tagsets))
    for tag, tagset in zip(tags, tagsets, strict=True):
        if tag != "_":
            tagset.require(tag)
    if len(tags) > 1 and joined_tags in states.index:
        return ((states.index[joined_tags],),)
    return restriction(tags, tagsets)


def _corrected_tagsets(states: States, corpus: Corpus) -> list[Tagset]:
    """The model's tag sets that a corpus has. A corpus with one column goes by its tags."""
    if len(corpus.tagsets) > 1:
        return [states.tagset(name) for name in corpus.tagsets]
    return [states.tagset(states.closest_tagset(corpus.tag_counts()))]


def _best_states(
    model: Model,
    sentences: Sequence[TaggedSentence],
    pins_of: Callable[[TaggedSentence], Iterable[Restriction]] | None = None,
) -> Ints:
    """The state that a model chooses for each word of some sentences, in one flat array.

    `pins_of` gives the states that each word of a sentence is held to.
    """
    states = []
    cache = CandidateCache(model)
    for _, decoded in decode_in_blocks(cache, sentences, lambda sentence: sentence.words, pins_of):
        # If the pins leave nothing to choose, they stand even where the model has no path.
        if decoded.cells.widths.max() > 1:
            decoded.require_paths()
        states.append(decoded.states())
    return np.concatenate(states)
