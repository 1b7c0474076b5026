"""Finds likely mistakes in a corpus's tags.

There are two kinds of suspect. A *slip* is a rare tag that is one keystroke from a common one.
The others come from cross-validation: each fold is tagged by a model of the rest of the corpus,
and a given tag is in doubt if that model finds another one likelier.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up, sums
from hmm_cli.errors import HmmError, UsageError
from hmm_cli.evaluation import hold_out_folds
from hmm_cli.formats.detect.sanity import slips
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.decoded import DecodedBlock, decode_in_blocks
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.text.corpus import Corpus, TaggedInput, TaggedSentence, as_corpus
from hmm_cli.training import rare_states, supervised

FOLDS = 10  # so that each model learns from nine tenths of the corpus
# Words keep more candidates than usual, so that unlikely tags get a probability too.
CANDIDATE_RATIO = 20_000
MAX_CANDIDATES = 12
# This flattens the probabilities, as a model of part of a corpus is surer than it should be.
CONFIDENCE_POWER = 0.7
# This is added to the given tag's probability for a new word, and less for a better known one.
MODESTY = 0.003
# The probability of a tag that no other fold has, which is rare but need not be wrong.
UNSEEN_TAG_PROBABILITY = 0.01

# A model of this many words is trusted half as far as a huge one, since it has seen so little.
HALF_TRUSTED_WORDS = 500

_NO_STATE = -1  # stands in for the state of such a tag


class SuspectJson(TypedDict):
    """A suspect, as the `check` command prints it in JSON."""

    file: str | None
    line: int | None
    word: str
    tag: str | None
    suggestion: str
    probability: float


class Suspect(NamedTuple):
    """A word whose tag is in doubt."""

    probability: float  # of the suggestion, as against the tag given
    sentence: TaggedSentence
    position: int
    suggestion: str

    @property
    def tag(self) -> str | None:
        """The tag that the corpus gives the word."""
        return self.sentence.tags[self.position]

    def as_json(self) -> SuspectJson:
        """Describe the suspect in plain values, without the rest of its sentence."""
        sentence = self.sentence
        return SuspectJson(
            file=sentence.source or None,
            line=sentence.lines[self.position] if sentence.lines else None,
            word=sentence.words[self.position],
            tag=self.tag,
            suggestion=self.suggestion,
            probability=self.probability,
        )


def check(sentences: TaggedInput, *, limit: int | None = None) -> list[SuspectJson]:
    """List the likely mistakes in a corpus or in tagged sentences, as the `check` command does.

    The surest come first, and `limit` keeps only that many.
    """
    if limit is not None and limit < 1:
        raise UsageError("`limit` must be 1 or more")
    return [suspect.as_json() for suspect in suspects(as_corpus(sentences))[:limit]]


def suspects(corpus: Corpus, progress: Callable[[str], None] = lambda _: None) -> list[Suspect]:
    """List a corpus's slips, and then every other tag that a model would change, surest first."""
    # Lemmas play no part here, so the models are spared learning them.
    tagged = [sentence._replace(lemmas=()) for sentence in corpus.sentences if any(sentence.tags)]
    if len(tagged) < 2:
        raise HmmError(
            "the corpus needs at least two tagged sentences, so that each can be checked against "
            "the others"
        )
    corpus = Corpus(tagged, corpus.tagsets)

    intended_tags = slips(corpus.tag_counts())
    doubted = []
    for sentence in corpus.sentences:
        for position, tag in enumerate(sentence.tags):
            if tag and tag in intended_tags:
                doubted.append(Suspect(1.0, sentence, position, intended_tags[tag]))

    for held_out, rest in hold_out_folds(corpus, min(FOLDS, len(corpus)), progress):
        for suspect in _disagreements(_train_checker(rest), held_out):
            if suspect.tag not in intended_tags:  # a slip is listed already
                doubted.append(suspect)
    return sorted(doubted, key=lambda suspect: -suspect.probability)


def _train_checker(corpus: Corpus) -> LexicalisedModel:
    """Train the default model on a corpus, with settings that suit judging other sentences."""
    parameters = supervised.lexicalised(rare_states.within_limit(corpus)).parameters
    settings = parameters.settings._replace(
        candidate_ratio=CANDIDATE_RATIO,
        max_candidates=MAX_CANDIDATES,
        confidence_power=CONFIDENCE_POWER,
    )
    return LexicalisedModel(parameters._replace(settings=settings))


def _disagreements(model: LexicalisedModel, corpus: Corpus) -> Iterator[Suspect]:
    """Give the tagged words of a corpus for which a model finds another tag likelier."""
    cache = CandidateCache(model)
    words_seen = int(model.words.totals.sum())
    trust = words_seen / (words_seen + HALF_TRUSTED_WORDS)
    for block, decoded in decode_in_blocks(cache, corpus.sentences, lambda s: s.words):
        words = [word for sentence in block for word in sentence.words]
        # An untagged word gets the empty name, which is the boundary state's.
        tags = [tag or "" for sentence in block for tag in sentence.tags]
        given = looked_up(model.states.index, tags, missing=_NO_STATE)
        chosen = decoded.states()
        for_chosen, for_given = _weigh(model, decoded, words, chosen, given)

        is_tagged = given != model.states.boundary
        (doubted,) = (is_tagged & (chosen != given) & (for_chosen > for_given)).nonzero()
        origins = [(sentence, i) for sentence in block for i in range(len(sentence.words))]
        for word in doubted:
            sentence, position = origins[word]
            probability = float(for_chosen[word] / (for_chosen[word] + for_given[word]))
            probability = trust * probability + (1 - trust) / 2
            yield Suspect(probability, sentence, position, model.states.names[chosen[word]])


def _weigh(
    model: LexicalisedModel, decoded: DecodedBlock, words: Sequence[str], chosen: Ints, given: Ints
) -> tuple[Floats, Floats]:
    """Return the probability of each word's chosen state, and that of its given state.

    Every array is (words,). The given state has the benefit of the doubt where the model has
    seldom seen the word, or has never seen the state.
    """
    owners, states, posteriors = decoded.word_posteriors()
    for_chosen = sums(owners, posteriors * (states == chosen[owners]))
    for_given = sums(owners, posteriors * (states == given[owners]))
    times_seen = model.words.totals[looked_up(model.words.index, words)]
    for_given = for_given + MODESTY / (1 + times_seen)
    return for_chosen, np.where(given == _NO_STATE, UNSEEN_TAG_PROBABILITY, for_given)
