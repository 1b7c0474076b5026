"""Counts a stream of tagged tokens.

Every model counts states, transitions, words and lemmas. The default model also counts *contexts*:
for each lower-cased word in each state, which states came before and after it, and which words came
next. A rare word says too little about that, so it is counted again under its shape, such as `Xx`,
where it is pooled with other rare words.

A word that has no tag is not counted, and nor are the transitions into it and out of it.
"""

from collections import Counter
from collections.abc import Container
from dataclasses import replace

import numpy as np

from hmm_cli.arrays import Bools, Ints
from hmm_cli.model.counts import Counts
from hmm_cli.model.lexicalised.contexts import shape_name
from hmm_cli.model.tally import Tally
from hmm_cli.text.forms import Form, form, form_with_hashtags, is_hashtag, normalise
from hmm_cli.text.labels import Labels
from hmm_cli.text.letters import Shapes
from hmm_cli.text.tags import JOINER
from hmm_cli.training.lemma_counts import count_lemmas
from hmm_cli.training.token_stream import BOUNDARY_ID, TokenStream, is_given

SHAPE_RARE = 10  # words seen at most this often teach what is usual around their shape
# A corpus has a convention for hashtags if it gives one tag to this many, and to this share of all.
FEWEST_HASHTAGS = 3
HASHTAG_SHARE = 0.6


def count_textbook(stream: TokenStream) -> Counts:
    """Count what the textbook model needs: a stream's states, transitions, words and lemmas."""
    return _Counter(stream, normalise).without_contexts()


def count(
    stream: TokenStream, form_of: Form, weights: Ints | None = None, common: Container[str] = ()
) -> Counts:
    """Count what the default model needs: states, transitions, words, lemmas and contexts.

    `form_of` gives the spelling under which a word is counted, and `weights` says how many times to
    count each token, if not once. `common` holds lower-cased words that are known not to be rare,
    however seldom this stream has them.
    """
    return _Counter(stream, form_of, weights).with_contexts(common)


def form_for(stream: TokenStream, usual: Form = form) -> Form:
    """Choose how to count a stream's words: in the `usual` way, or with hashtags as a class."""
    return form_with_hashtags if _tags_hashtags_alike(stream) else usual


def _tags_hashtags_alike(stream: TokenStream) -> bool:
    """Whether a stream gives most of its different hashtags the same first tag, such as X."""
    hashtags = [number for number, word in enumerate(stream.words.names) if is_hashtag(word)]
    if len(hashtags) < FEWEST_HASHTAGS:
        return False
    tokens = np.isin(stream.words.ids, hashtags) & is_given(stream.states)
    tagged = set(zip(stream.words[tokens].tolist(), stream.states[tokens].tolist(), strict=True))
    tags = Counter(state.partition(JOINER)[0] for _, state in tagged)
    return max(tags.values(), default=0) >= max(FEWEST_HASHTAGS, HASHTAG_SHARE * tags.total())


def shape_openings(spellings: Labels) -> list[int]:
    """How the shape of each distinct spelling opens. The boundary's is that of a space."""
    openings: list[int] = Shapes.of([name or " " for name in spellings.names]).openings.tolist()
    return openings


class _Counter:
    """Makes the tallies of one stream. An array of tokens holds their numbers in that stream."""

    def __init__(self, stream: TokenStream, form_of: Form, weights: Ints | None = None) -> None:
        """Take the spelling under which to count a word, and how many times each token counts."""
        self._stream = stream
        self._weights = weights
        self._forms = stream.words.renamed(map(form_of, stream.words.names))
        self._is_word = stream.states.ids != BOUNDARY_ID
        has_state = is_given(stream.states)
        (self._tagged_words,) = (has_state & self._is_word).nonzero()
        # A transition is counted from each of these tokens to the next.
        (self._sources,) = (has_state[:-1] & has_state[1:]).nonzero()

    def without_contexts(self) -> Counts:
        """Count the states, transitions, words and lemmas, and leave the other tallies empty."""
        states = self._stream.states
        words = self._tagged_words
        sources = self._sources
        lemmas, lemmas_by_next = count_lemmas(self._stream, words)
        return Counts(
            states=self._tally(words, states[words]),
            transitions=self._tally(sources, states[sources], states[sources + 1]),
            words=self._tally(words, self._forms[words], states[words]),
            after=Tally.empty(width=3),
            before=Tally.empty(width=3),
            pairs=Tally.empty(width=4),
            lemmas=lemmas,
            lemmas_by_next=lemmas_by_next,
        )

    def with_contexts(self, common: Container[str]) -> Counts:
        """Return all the counts, with the states around each word and the pairs of words.

        A rare word's neighbours are also counted under its shape, such as `Xx`, for new words of
        that shape to use. The lower-cased words in `common` are never treated as rare.
        """
        lower = self._forms.renamed(map(str.lower, self._forms.names))
        shapes = self._forms.renamed(map(shape_name, shape_openings(self._forms)))
        names = lower + shapes  # end to end: every token's word, and then every token's shape
        is_rare_name = np.bincount(lower.ids) <= SHAPE_RARE
        is_rare_name &= np.fromiter((name not in common for name in lower.names), bool)
        is_rare = is_rare_name[lower.ids]
        return replace(
            self.without_contexts(),
            after=self._neighbouring_states(self._sources, +1, names, is_rare),
            before=self._neighbouring_states(self._sources + 1, -1, names, is_rare),
            pairs=self._pairs(lower),
        )

    def _neighbouring_states(
        self, tokens: Ints, offset: int, names: Labels, is_rare: Bools
    ) -> Tally:
        """Tally (key, its state, the state `offset` tokens away) for the words among some tokens.

        `names` has every token's lower-cased word, followed by every token's shape. Each word is
        counted under the first, and also under the second if it `is_rare`.
        """
        states = self._stream.states
        words = tokens[self._is_word[tokens]]
        rare_words = words[is_rare[words]]
        first_shape = len(states.ids)
        counted = np.append(words, rare_words)
        counted_keys = names[np.append(words, first_shape + rare_words)]
        return self._tally(counted, counted_keys, states[counted], states[counted + offset])

    def _pairs(self, lower: Labels) -> Tally:
        """Tally (word, its state, next word, its state), given each token's lower-cased word."""
        states = self._stream.states
        left = self._sources[self._is_word[self._sources] & self._is_word[self._sources + 1]]
        right = left + 1
        return self._tally(left, lower[left], states[left], lower[right], states[right])

    def _tally(self, tokens: Ints, *columns: Labels) -> Tally:
        """Count the rows of parallel columns. Row i counts as often as the token `tokens[i]`."""
        if self._weights is None:
            return Tally.of(*columns)
        tally = Tally.of(*columns, weights=self._weights[tokens])
        return tally.where(tally.counts > 0)
