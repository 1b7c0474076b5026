"""Learns the weights of sentence clues, by trying them on sentences that the counts left out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up, ranges, sums
from hmm_cli.decode.forward_backward import ForwardBackward
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.decoded import lattice_of
from hmm_cli.model.lexicalised.model import LexicalisedModel, Parameters
from hmm_cli.model.lexicalised.sentence_clues import WEIGHT_UNIT, SentenceClues, SentenceWeights
from hmm_cli.model.states import States
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.forms import form
from hmm_cli.text.sentences import Sentences, in_blocks
from hmm_cli.training import supervised
from hmm_cli.training.counting import Limits, TokenStream, count

# Chosen on the dev sets of six treebanks.
FOLDS, EPOCHS, BATCH_WORDS = 5, 2, 1000
RATE, CAUTION = 0.05, 1.0  # AdaGrad's step, and its starting sum of squares
COMMON_WORDS = 300
TABLE_BITS = range(12, 21)  # the table has some slots for each token, up to a megabyte
SLOTS_PER_TOKEN = 8
CORE_SAMPLE, CORE_WORDS = 20_000, 12  # sentences, and the most words in one
CORE_GAIN = 0.01  # of sentences: what a state must add to join the core


class Fold(NamedTuple):
    """Some sentences, and a model that has not seen them."""

    cache: CandidateCache
    sentences: list[TaggedSentence]


class Fitter:
    """AdaGrad on the log probability of the gold tags. A cell's gradient is posterior − gold."""

    def __init__(self, corpus: Corpus, model: LexicalisedModel) -> None:
        self._states = model.states
        lower = Counter(map(str.lower, chain.from_iterable(s.words for s in corpus.sentences)))
        common = [word for word, _ in lower.most_common(COMMON_WORDS) if form(word) == word]
        bits = (lower.total() * SLOTS_PER_TOKEN).bit_length()
        size = 1 << min(max(bits, TABLE_BITS[0]), TABLE_BITS[-1])
        core = core_states(corpus.sentences, model.states)
        self._blank = SentenceWeights(common, core, np.zeros(size, np.int8))
        self._clues = SentenceClues(self._blank, model.states)
        self._weights, self._squares = np.zeros(size), np.full(size, CAUTION)
        self._shuffler = np.random.RandomState(0)

    def fold(self, parameters: Parameters, sentences: list[TaggedSentence]) -> Fold:
        """Pair sentences with a model of the same states that was counted without them."""
        model = LexicalisedModel(parameters._replace(sentence=self._blank))
        return Fold(CandidateCache(model), sentences)

    def epoch(self, folds: Sequence[Fold]) -> None:
        """Pass over every fold's sentences, in a random order."""
        batches = [(fold.cache, batch) for fold in folds for batch in self._batches(fold.sentences)]
        for i in self._shuffler.permutation(len(batches)):
            self._step(*batches[i])

    def weights(self) -> SentenceWeights:
        """What has been learnt so far."""
        units = np.rint(self._weights / WEIGHT_UNIT).clip(-127, 127).astype(np.int8)
        return self._blank._replace(table=units)

    def _batches(self, sentences: list[TaggedSentence]) -> Iterator[list[TaggedSentence]]:
        shuffled = [sentences[i] for i in self._shuffler.permutation(len(sentences))]
        return in_blocks(shuffled, lambda sentence: sentence.words, BATCH_WORDS)

    def _step(self, cache: CandidateCache, batch: list[TaggedSentence]) -> None:
        sentences = Sentences.of(sentence.words for sentence in batch)
        cells = cache.cells(sentences)
        assert cells.traits is not None
        lattice = lattice_of(cache.model, cells.widths, cells.candidates)
        (words,) = (cells.widths[cells.word_tokens] > 1).nonzero()
        if not len(words):
            return
        tokens = cells.word_tokens[words]
        clued, owners = ranges(lattice.first_cell[tokens], cells.widths[tokens])
        states = cells.candidates.state[clued]
        slots = self._clues.slots(cells.traits, sentences.bounds, words).take(owners, axis=1)
        places = self._clues.places(slots, states).reshape(-1, len(clued)) % len(self._weights)
        cells.candidates.log_emission[clued] += self._weights.take(places).sum(axis=0)

        tags = chain.from_iterable(sentence.tags for sentence in batch)
        is_gold = states == looked_up(self._states.index, tags, missing=-1)[words[owners]]
        errors = ForwardBackward(lattice).posteriors()[clued] - is_gold
        errors *= sums(owners, is_gold)[owners]  # no weight helps a word whose tag is no candidate
        (telling,) = (np.abs(errors) > 0.002).nonzero()
        touched, place = np.unique(places[:, telling], return_inverse=True)
        gradient = sums(place.ravel(), np.tile(errors[telling], len(places)))
        self._squares[touched] += gradient**2
        self._weights[touched] -= RATE * gradient / np.sqrt(self._squares[touched])


def held_out(
    corpus: Corpus,
    model: LexicalisedModel,
    fitter: Fitter,
    limits: Limits,
    progress: Callable[[str], None],
) -> list[Fold]:
    """Cut a corpus into folds. Copies of a sentence share one, or they would give it away."""
    first: dict[tuple[str, ...], int] = {}
    places = zip(corpus.sentences, corpus.folds(FOLDS), strict=True)
    numbers = [first.setdefault(tuple(sentence.words), fold) for sentence, fold in places]
    # One word in each state, so that every fold's model has them all, in the same order.
    stand_ins = [TaggedSentence(["\0"], [state]) for state in model.states.names]
    folds = []
    for fold in sorted(set(numbers)):
        progress(f"Counting without fold {fold + 1} of {FOLDS}")
        part, rest = corpus.split(numbers, fold)
        sentences = [sentence._replace(lemmas=()) for sentence in rest.sentences] + stand_ins
        counts = count(TokenStream.of(sentences))
        parameters = supervised.fitted(counts, model.rules, rest.tagsets, limits)
        folds.append(fitter.fold(parameters._replace(settings=model.settings), part.sentences))
    return folds


def thorough(
    corpus: Corpus, model: LexicalisedModel, limits: Limits, progress: Callable[[str], None]
) -> LexicalisedModel:
    """The same model, with sentence clues fitted to a corpus."""
    fitter = Fitter(corpus, model)
    folds = held_out(corpus, model, fitter, limits, progress)
    for epoch in range(EPOCHS):
        progress(f"Fitting sentence clues, pass {epoch + 1} of {EPOCHS}")
        fitter.epoch(folds)
    return LexicalisedModel(model.parameters._replace(sentence=fitter.weights()))


def core_states(sentences: Sequence[TaggedSentence], states: States) -> list[str]:
    """States of which sentences hold at least one far more often than chance would have it.

    In most languages these are the finite verbs. Punctuation does not count.
    """
    # Long sentences hold everything, and unpunctuated ones are often headings.
    whole = [
        s for s in sentences if len(s.words) <= CORE_WORDS and not s.words[-1].isalnum()
    ] or sentences
    sample = whole[:: len(whole) // CORE_SAMPLE + 1]
    counts = np.zeros((len(sample), states.boundary), np.float32)
    for row, sentence in zip(counts, sample, strict=True):
        for word, tag in zip(sentence.words, sentence.tags, strict=True):
            if tag and word[-1].isalpha():
                row[states.index[tag]] += 1
    sizes, shares = counts.sum(axis=1), counts.sum(axis=0) / max(counts.sum(), 1)
    lengths, sentences_of_length = np.unique(sizes, return_counts=True)
    holds = counts > 0

    def excesses(core: list[int]) -> Floats:
        """With each state added in turn: the share of sentences that hold one, less chance's."""
        lacking = ~holds[:, core].any(axis=1)
        missed = np.maximum(1 - shares[core].sum() - shares, 0)[:, None] ** lengths
        found: Floats = missed @ sentences_of_length - (~holds[lacking]).sum(axis=0)
        found[core] = -np.inf
        return found / len(sample)

    def grown(core: list[int], excess: float) -> tuple[float, list[int]]:
        gains = excesses(core)
        if gains.max() < excess + CORE_GAIN:
            return excess, core
        return grown([*core, int(gains.argmax())], float(gains.max()))

    alone = excesses([])
    seeds: Ints = (-alone).argsort(kind="stable")[:5]
    _, core = max(grown([int(seed)], float(alone[seed])) for seed in seeds)
    return [states.names[state] for state in sorted(core)]
