"""Fits the weights of the sentence clues, which `model/lexicalised/sentence_clues.py` describes.

The clues are there to mend the mistakes that the counts make on new text, but a model makes few
on the sentences that it has counted. So the corpus is cut into *folds*, and each fold is decoded
with the counts of the others. One table of weights is fitted across all the folds.

Fitting raises the log probability of the corpus's own tags, the *gold* ones. Each candidate of an
ambiguous word is an example. Its error is its posterior probability, less 1 if it is the gold one.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats, Ints, looked_up, ranges, sums
from hmm_cli.decode.forward_backward import ForwardBackward
from hmm_cli.model.cache import CandidateCache
from hmm_cli.model.decoded import lattice_of
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.model.lexicalised.sentence_clues import WEIGHT_UNIT, SentenceClues, SentenceWeights
from hmm_cli.model.states import States
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.forms import form
from hmm_cli.text.sentences import Sentences, in_blocks
from hmm_cli.training import supervised
from hmm_cli.training.adagrad import AdaGrad, new_shuffler
from hmm_cli.training.core import core_states
from hmm_cli.training.counting import count
from hmm_cli.training.pruning import Limits
from hmm_cli.training.token_stream import TokenStream

# These were chosen on the dev sets of six treebanks.
FOLDS = 5
EPOCHS = 2  # passes over the corpus
BATCH_WORDS = 1000  # about how many one step learns from
RATE = 0.05  # AdaGrad's longest step
CAUTION = 1.0  # AdaGrad's starting sum of squares
COMMON_WORDS = 300  # this many stand for themselves in clues, and the rest for their usual state
SLOTS_PER_WORD = 8  # the table grows with the corpus, between the two sizes below
FEWEST_SLOTS = 1 << 12
MOST_SLOTS = 1 << 20  # a megabyte

SMALLEST_ERROR = 0.002  # a candidate whose error is no larger teaches too little to be worth a step
LARGEST_UNITS = 127  # a saved weight must fit a signed byte
_STAND_IN_WORD = "\0"  # no real text has it


class _Fold(NamedTuple):
    """Some sentences, and the cache of a model that has not counted them."""

    cache: CandidateCache
    sentences: list[TaggedSentence]


def thorough(
    corpus: Corpus, model: LexicalisedModel, limits: Limits, progress: Callable[[str], None]
) -> LexicalisedModel:
    """Add sentence clues to a model, fitting them to the corpus that it was trained on.

    `limits` are the ones that the model was pruned to. `progress` is told of each stage.
    """
    blank = _blank_weights(corpus, model.states)
    folds = _folds(corpus, model, blank, limits, progress)
    fitter = _Fitter(blank, model.states)
    for epoch in range(EPOCHS):
        progress(f"Fitting sentence clues, pass {epoch + 1} of {EPOCHS}")
        fitter.epoch(folds)
    return LexicalisedModel(model.parameters._replace(sentence=fitter.weights()))


def _blank_weights(corpus: Corpus, states: States) -> SentenceWeights:
    """Choose a corpus's common words, its core and the size of its table, with every weight 0."""
    words = chain.from_iterable(sentence.words for sentence in corpus.sentences)
    frequencies = Counter(map(str.lower, words))
    common = [word for word, _ in frequencies.most_common(COMMON_WORDS) if form(word) == word]
    next_power_of_two = 1 << (frequencies.total() * SLOTS_PER_WORD).bit_length()
    slot_count = min(max(next_power_of_two, FEWEST_SLOTS), MOST_SLOTS)
    core = core_states(corpus.sentences, states)
    return SentenceWeights(common=common, core=core, table=np.zeros(slot_count, np.int8))


def _folds(
    corpus: Corpus,
    model: LexicalisedModel,
    blank: SentenceWeights,
    limits: Limits,
    progress: Callable[[str], None],
) -> list[_Fold]:
    """Cut a corpus into folds, and train a model like `model` on all but each one.

    Those models have the `blank` weights, which change no score but make them work out the traits
    that clues are built from.
    """
    fold_numbers = _fold_numbers(corpus)
    # One word in each state, so that every fold's model has them all, in the same order.
    stand_ins = [TaggedSentence([_STAND_IN_WORD], [state]) for state in model.states.names]
    folds = []
    for number in sorted(set(fold_numbers)):
        progress(f"Counting without fold {number + 1} of {FOLDS}")
        held_out, rest = corpus.split(fold_numbers, number)
        without_lemmas = [sentence._replace(lemmas=()) for sentence in rest.sentences]
        counts = count(TokenStream.of(without_lemmas + stand_ins), model.form)
        parameters = supervised.parameters_from(counts, model.rules, rest.tagsets, limits)
        fold_model = LexicalisedModel(parameters._replace(settings=model.settings, sentence=blank))
        folds.append(_Fold(CandidateCache(fold_model), held_out.sentences))
    return folds


def _fold_numbers(corpus: Corpus) -> list[int]:
    """Each sentence's fold. Copies of a sentence share the first one's, or they would leak it."""
    fold_of: dict[tuple[str, ...], int] = {}
    numbers = []
    for sentence, fold in zip(corpus.sentences, corpus.folds(FOLDS), strict=True):
        numbers.append(fold_of.setdefault(tuple(sentence.words), fold))
    return numbers


class _Fitter:
    """The table of sentence weights, while it is being fitted."""

    def __init__(self, blank: SentenceWeights, states: States) -> None:
        """Start from `blank` weights, which fix the common words, the core and the table's size."""
        self._blank = blank
        self._states = states
        self._clues = SentenceClues(blank, states)
        self._table = AdaGrad(len(blank.table), rate=RATE, caution=CAUTION)
        self._shuffler = new_shuffler()

    def epoch(self, folds: Sequence[_Fold]) -> None:
        """Learn once from every sentence of every fold, taking the batches in a random order."""
        batches = [(fold.cache, batch) for fold in folds for batch in self._batches(fold.sentences)]
        for i in self._shuffler.permutation(len(batches)):
            cache, batch = batches[i]
            self._learn(cache, batch)

    def weights(self) -> SentenceWeights:
        """The weights so far, rounded to a byte each as a model holds them."""
        units = np.rint(self._table.weights / WEIGHT_UNIT).clip(-LARGEST_UNITS, LARGEST_UNITS)
        return self._blank._replace(table=units.astype(np.int8))

    def _batches(self, sentences: list[TaggedSentence]) -> Iterator[list[TaggedSentence]]:
        """Shuffle sentences, and group them into batches of about `BATCH_WORDS` words."""
        shuffled = [sentences[i] for i in self._shuffler.permutation(len(sentences))]
        return in_blocks(shuffled, lambda sentence: sentence.words, BATCH_WORDS)

    def _learn(self, cache: CandidateCache, batch: list[TaggedSentence]) -> None:
        """Decode some sentences with a fold's model and the weights so far, and take one step."""
        sentences = Sentences.of(sentence.words for sentence in batch)
        cells = cache.cells(sentences)
        assert cells.traits is not None  # the fold's model has sentence clues, though blank ones
        lattice = lattice_of(cache.model, cells.widths, cells.candidates)
        (ambiguous_words,) = (cells.widths[cells.word_tokens] > 1).nonzero()
        if not len(ambiguous_words):
            return

        # The examples are the cells of the ambiguous words.
        tokens = cells.word_tokens[ambiguous_words]
        examples, owners = ranges(lattice.first_cell[tokens], cells.widths[tokens])
        states = cells.candidates.state[examples]
        word_slots = self._clues.slots(cells.traits, sentences.bounds, ambiguous_words)
        rows = self._rows(word_slots.take(owners, axis=1), states)
        # The lattice has not built its arcs yet, so they will include these scores.
        cells.candidates.log_emission[examples] += self._table.scores(rows)

        tags = chain.from_iterable(sentence.tags for sentence in batch)
        gold_states = looked_up(self._states.index, tags, missing=-1)[ambiguous_words]
        is_gold = states == gold_states[owners]
        errors = ForwardBackward(lattice).posteriors()[examples] - is_gold
        # No weight can help a word whose gold state is not among its candidates.
        has_gold = sums(owners, is_gold) > 0
        is_telling = has_gold[owners] & (np.abs(errors) > SMALLEST_ERROR)
        self._step(rows[is_telling], errors[is_telling])

    def _rows(self, slots: Ints, states: Ints) -> Ints:
        """The (cells, weights) rows of the table that apply to cells with (clues, cells) slots.

        A clue has a weight for the cell's state, and another for its first tag if it is joined.
        """
        rows = self._clues.weight_indexes(slots, states).reshape(-1, len(states))
        wrapped: Ints = rows % len(self._table.weights)  # the last slots' weights wrap round
        return wrapped.T

    def _step(self, rows: Ints, errors: Floats) -> None:
        """Move the weights, given the (cells, weights) rows and (cells,) errors of some cells.

        Each weight of each cell is handed over as an example, clue by clue. That is the order in
        which the errors are summed, and another order could round a saved weight differently.
        """
        _, weights_per_cell = rows.shape
        self._table.step(rows.T.reshape(-1, 1), np.tile(errors, weights_per_cell))
