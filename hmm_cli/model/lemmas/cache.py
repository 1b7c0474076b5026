"""Gives a whole block its lemmas, while asking the lemmatiser as little as possible.

A lemma depends on a word's spelling and its state. So among the words of a block that share both,
one is the *representative*, and only its lemma is looked for. Lemmas are also remembered from one
block to the next. A few words are *torn* between two lemmas, and their next word decides.
"""

from collections.abc import Mapping
from itertools import compress, count, repeat
from operator import not_

import numpy as np

from hmm_cli.arrays import Ints, paired
from hmm_cli.model.lemmas.lemmatiser import Lemmatiser
from hmm_cli.model.lexicon import Lexicon
from hmm_cli.text.capitals import FIRST
from hmm_cli.text.forms import normalise
from hmm_cli.text.labels import Labels
from hmm_cli.text.sentences import Sentences

CACHED_LEMMAS = 300_000  # about 40 MB; then the cache starts afresh


class LemmaCache:
    """The lemmas that a lemmatiser has given so far, by state and spelling."""

    def __init__(self, lemmatiser: Lemmatiser, state_count: int, lexicon: Lexicon) -> None:
        """Take a model's lemmatiser and number of states, and a lexicon whose lemmas come first."""
        self._lemmatiser = lemmatiser
        self._lexicon = lexicon
        self._by_state: list[dict[str, str]] = [{} for _ in range(state_count)]
        self._torn: dict[tuple[str, int], Mapping[str, str]] = {}  # see `Lemmatiser.by_next_word`

    def column(self, sentences: Sentences, states: Ints, uses: Ints) -> Labels:
        """Return the lemma of each word of a block, given its state and its use, each (words,)."""
        every_word = np.arange(len(states))
        representatives = _representatives(sentences, states, every_word)
        if self._lexicon.lemmas:
            # The lexicon may list a sentence's first word in lower case. So such a word stands
            # for no other, and no other stands for it.
            stands_alone = (uses | uses.take(representatives)) & FIRST
            representatives = np.where(stands_alone, every_word, representatives)

        is_representative = representatives == every_word
        (asked,) = is_representative.nonzero()
        spellings = sentences.words(asked)
        asked_states = states.take(asked).tolist()
        lemmas = self._lemmas(spellings, asked_states)
        torn = self._torn_among(spellings, asked_states)
        if self._lexicon.lemmas:
            for i, use in enumerate(uses.take(asked).tolist()):
                listed_as = self._lexicon.spelling(spellings[i], use)
                if listed := self._lexicon.lemmas.get((listed_as, asked_states[i])):
                    lemmas[i] = listed
                    torn.pop(i, None)

        # A representative's index in `lemmas` is the number of representatives before it.
        lemma_ids = is_representative.cumsum().take(representatives) - 1
        if torn:
            _let_next_words_decide(sentences, torn, lemmas, lemma_ids)
        return Labels(lemmas, lemma_ids)

    def _torn_among(self, spellings: list[str], states: list[int]) -> dict[int, Mapping[str, str]]:
        """Return the index of each spelling that is torn in its state, with its other lemmas."""
        is_torn = map(self._torn.__contains__, zip(spellings, states, strict=True))
        return {i: self._torn[spellings[i], states[i]] for i in compress(count(), is_torn)}

    def _lemmas(self, spellings: list[str], states: list[int]) -> list[str]:
        """Return the lemmatiser's lemma for each spelling in its state, and remember new ones."""
        if sum(map(len, self._by_state)) > CACHED_LEMMAS:
            self._by_state = [{} for _ in self._by_state]
        by_state = self._by_state
        lemmas = _remembered(by_state, states, spellings)
        for i in _indices_of_empty(lemmas):
            lemmas[i] = self._lemmatiser.lemma(spellings[i], states[i])
            by_state[states[i]][spellings[i]] = lemmas[i]
            if others := self._lemmatiser.by_next_word(spellings[i], states[i]):
                self._torn[spellings[i], states[i]] = others
        return lemmas


def _let_next_words_decide(
    sentences: Sentences, torn: dict[int, Mapping[str, str]], lemmas: list[str], lemma_ids: Ints
) -> None:
    """Give another lemma to each torn word whose next word calls for one.

    Word i of the sentences has `lemmas[lemma_ids[i]]`, and both are changed in place. `torn` has
    the other lemmas that may take the place of some of `lemmas`, by next word.
    """
    is_torn = np.isin(lemma_ids, list(torn))
    is_torn[sentences.bounds[1:] - 1] = False  # a sentence's last word has no next word
    (words,) = is_torn.nonzero()
    for word, next_word in zip(words.tolist(), sentences.words(words + 1), strict=True):
        if other := torn[lemma_ids.item(word)].get(normalise(next_word).lower()):
            lemma_ids[word] = len(lemmas)
            lemmas.append(other)


def _representatives(sentences: Sentences, states: Ints, every_word: Ints) -> Ints:
    """Return for each word the one word that stands for all with its spelling id and its state.

    The arrays have the shape (words,), and `every_word` is 0, 1, 2 and so on. The words `bark`,
    `bark` and `bark` in the states VERB, NOUN and VERB may give [2, 1, 2].
    """
    # Nearly all the words of a spelling share a state, so start with any one word of each.
    spelling_ids = sentences.spelling_ids
    word_of_spelling = np.empty(len(sentences.spellings), np.intp)
    word_of_spelling[spelling_ids] = every_word
    representatives = word_of_spelling.take(spelling_ids)

    # Only the few words that are in another state than that one need to be sorted into groups.
    (exceptions,) = (states.take(representatives) != states).nonzero()
    keys = paired(spelling_ids.take(exceptions), states.take(exceptions))
    _, first_of_group, group_ids = np.unique(keys, return_index=True, return_inverse=True)
    representatives[exceptions] = exceptions.take(first_of_group).take(group_ids)
    return representatives


def _remembered(
    by_state: list[dict[str, str]], states: list[int], spellings: list[str]
) -> list[str]:
    """Return `by_state[state].get(spelling, "")` for each state and its spelling.

    This runs for every distinct word of every block, so it has no loop in Python.
    """
    dictionaries = map(by_state.__getitem__, states)
    return list(map(dict.get, dictionaries, spellings, repeat("")))


def _indices_of_empty(texts: list[str]) -> list[int]:
    """Return the indices of the empty strings in a list: ["a", "", "b", ""] gives [1, 3].

    This runs for every distinct word of every block, so it has no loop in Python.
    """
    return list(compress(count(), map(not_, texts)))
