"""Finds likely annotation mistakes: tags that a model trained on the rest of the corpus rejects."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from hmm_cli.arrays import looked_up, sums
from hmm_cli.errors import HmmError
from hmm_cli.formats.detect.sanity import slips
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.decoded import decode_in_blocks
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.training import supervised

FOLDS = 10
CANDIDATE_RATIO, MAX_CANDIDATES = 20_000, 12  # wider than usual, to grade the unlikely tags too
POWER = 0.7  # a model of part of a corpus is surer than it should be
MODESTY = (
    0.003  # added to the given tag's probability for a new word, and less as it is better known
)
UNSEEN_TAG = (
    0.01  # the probability of a tag that no other fold has, which is rare but need not be wrong
)


class Suspect(NamedTuple):
    """A word whose tag is in doubt."""

    probability: float  # of the suggestion, as against the tag given
    sentence: TaggedSentence
    position: int
    suggestion: str

    def as_json(self) -> dict[str, Any]:
        """What the `check` command prints for it in JSON."""
        sentence = self.sentence
        return {
            "file": sentence.source or None,
            "line": sentence.lines[self.position] if sentence.lines else None,
            "word": sentence.words[self.position],
            "tag": sentence.tags[self.position],
            "suggestion": self.suggestion,
            "probability": self.probability,
        }


def suspects(corpus: Corpus, progress: Callable[[str], None] = lambda _: None) -> list[Suspect]:
    """Slips of the keyboard, and then every other tag that the model would change, surest first."""
    corpus = Corpus(
        [s._replace(lemmas=()) for s in corpus.sentences if any(s.tags)], corpus.tagsets
    )
    if len(corpus) < 2:
        raise HmmError("checking needs at least two tagged sentences")
    mistyped = slips(corpus.tag_counts())
    found = [
        Suspect(1.0, sentence, position, mistyped[tag])
        for sentence in corpus.sentences
        for position, tag in enumerate(sentence.tags)
        if tag and tag in mistyped
    ]
    folds = corpus.folds(count := min(FOLDS, len(corpus)))
    for fold in range(count):
        progress(f"Fold {fold + 1} of {count}")
        part, rest = corpus.split(folds, fold)
        parameters = supervised.lexicalised(rest).parameters
        wide = parameters.settings._replace(
            candidate_ratio=CANDIDATE_RATIO, max_candidates=MAX_CANDIDATES, confidence_power=POWER
        )
        doubted = _doubted(LexicalisedModel(parameters._replace(settings=wide)), part)
        found += (each for each in doubted if each.sentence.tags[each.position] not in mistyped)
    return sorted(found, key=lambda suspect: -suspect.probability)


def _doubted(model: LexicalisedModel, part: Corpus) -> Iterator[Suspect]:
    for block, decoded in decode_in_blocks(
        CandidateCache(model), part.sentences, lambda s: s.words
    ):
        places = [(s, i) for s in block for i in range(len(s.words))]
        given = looked_up(model.states.index, (s.tags[i] or "" for s, i in places), missing=-1)
        words, states, posteriors = decoded.word_posteriors()
        chosen = decoded.states()
        ours, theirs = (
            sums(words, posteriors * (states == each[words])) for each in (chosen, given)
        )
        seen = model.words.totals[looked_up(model.words.index, (s.words[i] for s, i in places))]
        theirs = np.where(given < 0, UNSEEN_TAG, theirs + MODESTY / (1 + seen))
        for word in (
            (ours > theirs) & (chosen != given) & (given != model.states.boundary)
        ).nonzero()[0]:
            probability = float(ours[word] / (ours[word] + theirs[word]))
            sentence, position = places[word]
            yield Suspect(probability, sentence, position, model.states.names[chosen[word]])
