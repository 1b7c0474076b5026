"""Gives every word of a corpus a whole state of a base model, so that the two can be added.

The corpus may leave words untagged, or have only one of the model's tag sets. So the base model
decodes it with the given tags pinned, and fills in the rest.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from hmm_cli.arrays import Bools, Ints, looked_up
from hmm_cli.errors import HmmError, listed
from hmm_cli.model.base import Model
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.decoded import decode_in_blocks
from hmm_cli.model.states import Restriction, States, Tagset, restriction
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.labels import Labels
from hmm_cli.text.sentences import Sentences
from hmm_cli.text.tags import join_state, split_state

TAGS_NAMED = 5  # in a note about tags that the model lacks


class Answers:
    """The tags that a corpus came with, by which a model of it can be marked."""

    def __init__(self, states: States, corpus: Corpus, whole: Sequence[TaggedSentence]) -> None:
        """Take a model's states, the corpus, and its sentences as `completed` gives them."""
        self._sentences = whole
        self._tag_of_state = _corrected_tagsets(states, corpus)[0].ids
        word_states = looked_up(states.index, (tag for each in whole for tag in each.tags))
        self._tags = self._tag_of_state[word_states]
        # For each word, whether the corpus had a tag for it.
        self.is_given = np.array([bool(tag) for each in corpus.sentences for tag in each.tags])

    def mistakes(self, model: Model, start: int = 0) -> Bools:
        """Which words a model tags otherwise, in the sentences from number `start` on."""
        tags = self._tag_of_state[_best_states(model, self._sentences[start:])]
        last_words = slice(-len(tags), None)
        is_wrong: Bools = self.is_given[last_words] & (tags != self._tags[last_words])
        return is_wrong


def without_foreign_tags(corpus: Corpus, states: States) -> Corpus:
    """Blank the tags that a model lacks, in each of a corpus's tag sets but the first.

    Treebanks share UPOS, but each may have its own XPOS. If most of a column is foreign, the rest
    matches only by chance, so all of it goes. A single foreign tag is more likely a slip, and it is
    left for `completed` to report.
    """
    width = len(corpus.tagsets)
    state_counts = corpus.tag_counts()
    tags_of = {state: split_state(state, width) for state in state_counts}
    notes = []
    for column, name in enumerate(corpus.tagsets[1:], 1):
        given: Counter[str] = Counter()
        for state, tags in tags_of.items():
            given[tags[column]] += state_counts[state]
        del given["_"]
        foreign = [tag for tag, _ in given.most_common() if not states.tagset(name).states_of(tag)]
        foreign_words = sum(given[tag] for tag in foreign)
        if foreign_words <= 1:
            continue
        is_all_foreign = foreign_words > given.total() / 2
        for tags in tags_of.values():
            if is_all_foreign or tags[column] in foreign:
                tags[column] = "_"
        unused = "That column was" if is_all_foreign else f"Those {foreign_words:,} tags were"
        notes.append(
            f"The corpus has {name} tags that the model lacks: {listed(foreign, TAGS_NAMED)}. "
            f"{unused} not used, and the model chose its own to fit the {corpus.tagsets[0]} tags"
        )
    if not notes:
        return corpus
    renamed = {state: join_state(tags) for state, tags in tags_of.items()}
    sentences = [
        sentence._replace(tags=[tag and renamed[tag] for tag in sentence.tags])
        for sentence in corpus.sentences
    ]
    return replace(corpus, sentences=sentences, notes=[*corpus.notes, *notes])


def completed(base: Model, corpus: Corpus) -> list[TaggedSentence]:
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
