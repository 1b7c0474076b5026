"""Reads a decoded block as columns that have a value for each word.

The decoder chooses states, but a user sees tags, and several states may share a tag. So a word's
tag is that of its state on the best path, and its confidence is the summed probability of all
its candidates that have that tag.
"""

import numpy as np

from hmm_cli.arrays import Bools, Floats, Ints, paired, sums
from hmm_cli.errors import UsageError
from hmm_cli.model.cache import CandidateCache, Pins
from hmm_cli.model.decoded import DecodedBlock
from hmm_cli.model.lemmas.cache import LemmaCache
from hmm_cli.text.annotations import Alternatives, Annotations, Wanted
from hmm_cli.text.labels import Labels
from hmm_cli.text.sentences import Sentences

# To be sorted, probabilities become whole numbers up to this, which fits a 32-bit integer.
SORTING_SCALE = 2**30


class Annotator:
    """Gives the words of a block their tags, and whichever other columns are wanted."""

    def __init__(self, cache: CandidateCache, tagset: str | None = None) -> None:
        """Take the cache of a model's candidates, and the name of the tag set to annotate in.

        Without a name, tags and confidence are in the model's first tag set, and its other tag
        sets are given as well.
        """
        model = cache.model
        self.cache = cache
        self.tagset = model.states.tagset(tagset)
        self._tagset_name = tagset or model.states.first_tagset_name
        if tagset is None:
            self.tagsets = dict(model.states.tagsets)
        else:
            self.tagsets = {tagset: self.tagset}
        self._lemma_cache: LemmaCache | None = None
        if model.lemmatiser:
            self._lemma_cache = LemmaCache(model.lemmatiser, model.states.count, cache.lexicon)

    def check(self, wanted: Wanted) -> None:
        """Raise an error if the model cannot give one of the wanted columns."""
        if wanted.lemmas and not self.cache.model.lemmatiser:
            raise UsageError(
                "the model has no lemmas. Train one on a corpus that has them, or use "
                "`model='english'`"
            )

    def annotate(
        self, sentences: Sentences, wanted: Wanted, pins: Pins | None = None
    ) -> Annotations:
        """Decode sentences, and return their tags with the wanted columns.

        `pins` holds some words to certain states. A sentence with no possible path is an error.
        """
        block = DecodedBlock(self.cache, sentences, pins).require_paths()
        return self.read(block, wanted)

    def read(self, block: DecodedBlock, wanted: Wanted) -> Annotations:
        """Return the tags and the wanted columns of a block in which every sentence has a path.

        Alternatives are given only together with confidence.
        """
        states = block.states()
        tagsets = {name: tagset[states] for name, tagset in self.tagsets.items()}
        tags = tagsets[self._tagset_name]

        known = lemmas = confidence = alternatives = None
        if wanted.known:
            known = self._known(block.sentences)
        if wanted.lemmas:
            assert self._lemma_cache, "`check` refuses a model that has no lemmas"
            lemmas = self._lemma_cache.column(block.sentences, states, block.cells.uses)
        if wanted.confidence:
            owners, cell_states, probabilities = block.word_posteriors()
            cell_tags = self.tagset.ids.take(cell_states)
            has_chosen_tag = cell_tags == tags.ids.take(owners)
            confidence = sums(owners, probabilities * has_chosen_tag)
            if wanted.alternatives:
                alternatives = self._alternatives(owners, cell_tags, probabilities)
        return Annotations(
            sentences=block.sentences,
            tags=tags,
            tagsets=tagsets,
            known=known,
            lemmas=lemmas,
            confidence=confidence,
            alternatives=alternatives,
        )

    def _known(self, sentences: Sentences) -> Bools:
        """Say for each word of some sentences whether the model has an entry for it."""
        is_known = np.fromiter(map(self.cache.model.knows, sentences.spellings), bool)
        return is_known[sentences.spelling_ids]

    def _alternatives(self, owners: Ints, cell_tags: Ints, posteriors: Floats) -> Alternatives:
        """Rank each word's possible tags, adding up the cells of a word that share a tag.

        The arguments have the shape (cells,). They give each cell's word, tag and probability.
        """
        names = self.tagset.names
        keys, key_ids = np.unique(owners * len(names) + cell_tags, return_inverse=True)
        words, tags = np.divmod(keys, len(names))
        probabilities = sums(key_ids, posteriors)
        # By word, then by falling probability: one integer key sorts much faster than two keys.
        scaled = (probabilities * SORTING_SCALE).astype(np.intp)
        order = paired(words, -scaled).argsort(kind="stable")
        return Alternatives(words[order], Labels(names, tags[order]), probabilities[order])
