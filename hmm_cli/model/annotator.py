"""Decodes blocks of sentences, and reads what is said of each word off the result."""

from itertools import compress, count, repeat
from operator import not_

import numpy as np

from hmm_cli.arrays import Floats, Ints, paired, sums
from hmm_cli.errors import UsageError
from hmm_cli.model.cache import CandidateCache, Pins
from hmm_cli.model.decoded import DecodedBlock
from hmm_cli.text.annotations import Alternatives, Annotations, Wanted
from hmm_cli.text.forms import FIRST
from hmm_cli.text.labels import Labels
from hmm_cli.text.sentences import Sentences

CACHED_LEMMAS = 300_000  # about 40 MB; then the cache starts afresh


class Annotator:
    """Decodes blocks, and reads the columns off them."""

    def __init__(self, cache: CandidateCache, tagset: str | None = None) -> None:
        self.cache, states = cache, cache.model.states
        self.tagset = states.tagset(tagset)
        self.tagsets = {k: tags for k, tags in states.tagsets.items() if tagset in (None, k)}
        self._lemmas: list[dict[str, str]] = [{} for _ in states.names]  # by state, then word

    def check(self, wanted: Wanted) -> None:
        """Refuse what the model cannot give."""
        if wanted.lemmas and not self.cache.model.lemmatiser:
            raise UsageError(
                "the model has no lemmas: train one on a corpus that has them, or use "
                "`model='english'`"
            )

    def annotate(
        self, sentences: Sentences, wanted: Wanted, pins: Pins | None = None
    ) -> Annotations:
        """Decode sentences. One with no possible path is an error."""
        return self.read(DecodedBlock(self.cache, sentences, pins).require_paths(), wanted)

    def read(self, block: DecodedBlock, wanted: Wanted) -> Annotations:
        """The columns of a decoded block."""
        states, sentences = block.states(), block.sentences
        tagsets = {name: tags[states] for name, tags in self.tagsets.items()}
        tags = next(iter(tagsets.values()))
        known = lemmas = confidence = alternatives = None
        if wanted.known:
            known = np.fromiter(map(block.model.knows, sentences.spellings), bool)[
                sentences.spelling_ids
            ]
        if wanted.lemmas:
            lemmas = self._lemma_column(sentences, states, block.cells.uses)
        if wanted.confidence:
            words, cell_states, probabilities = block.word_posteriors()
            cell_tags = self.tagset.ids.take(cell_states)
            confidence = sums(words, probabilities * (cell_tags == tags.ids.take(words)))
            if wanted.alternatives:
                alternatives = self._ranked(words, cell_tags, probabilities)
        return Annotations(sentences, tags, tagsets, known, lemmas, confidence, alternatives)

    def _ranked(self, words: Ints, tags: Ints, probabilities: Floats) -> Alternatives:
        names = self.tagset.names
        keys, merged = np.unique(words * len(names) + tags, return_inverse=True)
        words, tags = np.divmod(keys, len(names))
        probabilities = sums(merged, probabilities)
        # By word, then by falling probability: one integer key sorts much faster than two keys.
        order = paired(words, -(probabilities * 2**30).astype(np.intp)).argsort(kind="stable")
        return Alternatives(words[order], Labels(names, tags[order]), probabilities[order])

    def _lemma_column(self, sentences: Sentences, states: Ints, uses: Ints) -> Labels:
        # Nearly all tokens of a spelling share a state. One of them stands for those that do.
        places, picks = np.arange(len(states)), sentences.spelling_ids
        holder = np.empty(len(sentences.spellings), np.intp)
        holder[picks] = places
        twins = holder.take(picks)
        (others,) = (states.take(twins) != states).nonzero()
        keys = paired(picks.take(others), states.take(others))
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        twins[others] = others.take(firsts).take(groups)
        lexicon = self.cache.lexicon
        if lexicon.lemmas:  # which a first word may match by its lower-case form
            twins = np.where((uses | uses.take(twins)) & FIRST, places, twins)
        is_own = twins == places
        (own,) = is_own.nonzero()
        words, chosen = sentences.words(own), states.take(own).tolist()
        if sum(map(len, self._lemmas)) > CACHED_LEMMAS:
            self._lemmas = [{} for _ in self._lemmas]
        caches, lemmatiser = self._lemmas, self.cache.model.lemmatiser
        assert lemmatiser
        lemmas = list(map(dict.get, map(caches.__getitem__, chosen), words, repeat("")))
        for i in list(compress(count(), map(not_, lemmas))):
            lemmas[i] = caches[chosen[i]][words[i]] = lemmatiser.lemma(words[i], chosen[i])
        for i, word in enumerate(words if lexicon.lemmas else ()):
            listed = lexicon.spelling(word, uses[own[i]]), chosen[i]
            lemmas[i] = lexicon.lemmas.get(listed, lemmas[i])
        return Labels(lemmas, is_own.cumsum().take(twins) - 1)
