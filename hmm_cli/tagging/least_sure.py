"""Finds the sentences most worth correcting: those with most doubt for the effort of reading them.

A word's *doubt* is the chance that its tag is wrong. A sentence's *value* is the doubt of its
distinct words, divided by its effort. The search has three steps:

1. Each task writes all its sentences, and *nominates* the most valuable.
2. The main process keeps only the best nominees so far, in a pool of a fixed size.
3. At the end, sentences are chosen from the pool one by one, each for doubts that no earlier one
   has covered.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Floats
from hmm_cli.errors import HmmError
from hmm_cli.formats import outputs, tables
from hmm_cli.formats.conll import CONLL
from hmm_cli.formats.interface import Excerpts, Reading, WriteOptions
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.strings import DECIMALS
from hmm_cli.tagging.pipeline import Pipeline, Tagger, TagOptions, Take
from hmm_cli.tagging.tasks import Result, Task, attempt, results_of, run_in_order
from hmm_cli.text.annotations import Annotations

OVERHEAD = 10  # words' worth of effort to start on a sentence, so that scraps do not win
POOL = 20  # nominees kept for each sentence asked for, since some are near-repeats
SPARE = 5  # the pool has room for this many more to be asked for, so that it is never tiny
NEAR_REPEAT = 0.6  # the share of their words that two chosen sentences may have in common
DOUBTFUL = 0.2  # a word with more doubt than this is what its sentence would be chosen for


class Nominee(NamedTuple):
    """A sentence that might be chosen."""

    value: float  # its doubt for each word's worth of effort
    origin: tuple[int, int]  # its file's number, and its line
    words: tuple[str, ...]
    doubts: dict[str, float]  # for each lower-cased word, its greatest doubt in this sentence

    def lesson(self) -> frozenset[str]:
        """The words that correcting it would teach: the doubtful ones, or all if none is."""
        doubtful = frozenset(word for word, doubt in self.doubts.items() if doubt > DOUBTFUL)
        return doubtful or frozenset(self.doubts)


class _Survey(NamedTuple):
    """What is learnt from one block."""

    texts: list[bytes]  # every sentence as written, since each may affect later numbers or ids
    nominees: dict[int, Nominee]  # the best of them, by their index in `texts`


class _Findings(NamedTuple):
    """What is learnt from one task."""

    failures: list[Result]  # the results that hold an error
    surveys: list[tuple[Result, _Survey]]  # for each good block; the result has no part yet


class LeastSure(Pipeline):
    """A pipeline that writes only the `count` sentences most worth correcting, at the end."""

    def __init__(self, tagger: Tagger, options: TagOptions, count: int) -> None:
        self._output = options.output or options.named_output or CONLL
        super().__init__(tagger, options._replace(output=self._output))
        self._count = count
        self._pool_size = POOL * (count + SPARE)

    def stream(self, tasks: Iterator[Task], take: Take, jobs: int | None) -> None:
        """Give `take` each error as it is met, and at the end a result for each chosen sentence."""
        pool = _Pool(self._pool_size, self.write_options(self._output))

        def gather(findings: _Findings) -> None:
            take(findings.failures)
            pool.add(findings.surveys)

        run_in_order(self._examine, tasks, gather, jobs)
        chosen = [pool.results[i] for i in _choose(pool.nominees, self._count)]
        take(_with_headers(chosen))

    def _examine(self, task: Task) -> _Findings:
        """Survey each block of a task, and note the files that are bad. Workers share this."""
        outcomes = attempt(self._survey, task)
        parts = [outcome if isinstance(outcome, HmmError) else b"" for outcome in outcomes]
        results = results_of(task, parts)
        return _Findings(
            failures=[result for result in results if result.error],
            surveys=[
                (results[i], outcome)
                for i, outcome in enumerate(outcomes)
                if isinstance(outcome, _Survey)
            ],
        )

    def _survey(self, task: Task) -> list[_Survey]:
        """Tag and write a task's sentences, and nominate the best. Returns each block's share."""
        options = self.write_options(task.output)
        passage = self.read(task)
        annotations = self.annotate(passage, options.wanted._replace(confidence=True))
        assert annotations.confidence is not None
        nominees = _as_nominees(passage, annotations.confidence)
        best = set(_best(nominees, self._pool_size))

        if not options.wanted.confidence:
            annotations = annotations._replace(confidence=None)
        texts = self._sentence_texts(task, passage, annotations, options)
        return [
            _Survey(
                texts=texts[start:end],
                nominees={i - start: nominees[i] for i in range(start, end) if i in best},
            )
            for start, end in pairwise(passage.sentence_bounds())
        ]

    def _sentence_texts(
        self, task: Task, passage: Passage, annotations: Annotations, options: WriteOptions
    ) -> list[bytes]:
        """Write each sentence of a task's passage apart, as it would be written among the rest."""
        excerpts = _excerpts(task.output, task.readings[0])
        if excerpts:
            # Rewriting puts the tags into the passage's rows, from which the sentences are taken.
            outputs.write(task.output, passage, annotations, options, self.placer)
            return [text.encode() for rows in passage.rows for text in excerpts.sentences(rows)]
        if not len(annotations.tags.ids):
            return []
        parts = outputs.write(
            self._output, passage.by_sentence(), annotations, options, self.placer
        )
        return [part for part in parts if isinstance(part, bytes)]


class _Pool:
    """The best nominees so far, each with the result that would write it."""

    def __init__(self, size: int, options: WriteOptions) -> None:
        self.nominees: list[Nominee] = []
        self.results: list[Result] = []
        self._size = size
        self._finishers = outputs.Finishers(options)

    def add(self, surveys: Sequence[tuple[Result, _Survey]]) -> None:
        """Take the nominees of the next blocks, and then drop all but the best.

        Every sentence is numbered, so that a chosen one has the number that a full run gives it.
        """
        for result, survey in surveys:
            provenance = result.provenance()
            finisher = self._finishers.of(provenance.format)
            for i, text in enumerate(survey.texts):
                numbered = finisher.numbered(text, provenance)
                if i in survey.nominees:
                    self.nominees.append(survey.nominees[i])
                    self.results.append(result._replace(part=numbered))
        best = _best(self.nominees, self._size)
        self.nominees = [self.nominees[i] for i in best]
        self.results = [self.results[i] for i in best]


def _as_nominees(passage: Passage, confidence: Floats) -> list[Nominee]:
    """Value every sentence of a passage, given the confidence of each word's tag: (words,)."""
    doubts_by_sentence = passage.sentences.split((1 - confidence).round(DECIMALS).tolist())
    nominees = []
    for words, doubts, (block, line) in zip(
        passage.word_lists(), doubts_by_sentence, passage.origins(), strict=True
    ):
        # Sorting puts a repeated word's greatest doubt last, and that is the one that a dict keeps.
        doubts_by_word = dict(sorted(zip(map(str.lower, words), doubts, strict=True)))
        value = sum(doubts_by_word.values()) / _effort(words)
        nominees.append(Nominee(value, (block.file, line), tuple(words), doubts_by_word))
    return nominees


def _effort(words: Sequence[str]) -> int:
    """The work of checking a sentence that has these words, measured in words."""
    return len(words) + OVERHEAD


def _best(nominees: Sequence[Nominee], limit: int) -> list[int]:
    """The indices of up to `limit` nominees: the most valuable first, and then the earliest.

    Of several that teach the same lesson, only the best is kept.
    """
    ranking = sorted(
        (-nominee.value, nominee.origin, nominee.words, i) for i, nominee in enumerate(nominees)
    )
    by_lesson: dict[frozenset[str], int] = {}
    for *_, i in ranking:
        if len(by_lesson) == limit:
            break
        by_lesson.setdefault(nominees[i].lesson(), i)
    return list(by_lesson.values())


def _choose(nominees: Sequence[Nominee], count: int) -> list[int]:
    """Choose up to `count` nominees, always the most valuable that is left. Returns their indices.

    Once a word is in a chosen sentence, its doubt adds no value to any other. A sentence that has
    most of its words in common with a chosen one is ruled out.
    """
    values = np.array([nominee.value for nominee in nominees])
    distinct_words = np.array([len(nominee.doubts) for nominee in nominees])
    is_left = np.ones(len(nominees), bool)
    holders: dict[str, list[int]] = {}  # for each word, the nominees that have it
    for i, nominee in enumerate(nominees):
        for word in nominee.doubts:
            holders.setdefault(word, []).append(i)

    chosen: list[int] = []
    covered: set[str] = set()
    while len(chosen) < count and is_left.any():
        best = int(np.where(is_left, values, -np.inf).argmax())
        chosen.append(best)
        shared_words = np.zeros(len(nominees))
        for word in nominees[best].doubts:
            shared_words[holders[word]] += 1
            if word not in covered:
                covered.add(word)
                for i in holders[word]:
                    values[i] -= nominees[i].doubts[word] / _effort(nominees[i].words)
        # The chosen sentence shares all its words with itself, so this rules it out too.
        is_left &= shared_words <= NEAR_REPEAT * np.maximum(distinct_words, distinct_words[best])
    return chosen


def _excerpts(output: str, reading: Reading) -> Excerpts | None:
    """How to take sentences out of a file, if it is rewritten and its format has a way to do so."""
    if output != outputs.REWRITTEN:
        return None
    return tables.rewriter(reading.form).excerpts


def _with_headers(results: Sequence[Result]) -> list[Result]:
    """Return the chosen sentences, with its table's header before each that changes the file."""
    headed = []
    previous_file = None
    for result in results:
        reading = result.reading
        if result.file != previous_file and reading and reading.layout:
            excerpts = _excerpts(result.output, reading)
            if excerpts and isinstance(result.part, bytes):
                header = excerpts.header(reading.layout).encode()
                result = result._replace(part=header + result.part)
        previous_file = result.file
        headed.append(result)
    return headed
