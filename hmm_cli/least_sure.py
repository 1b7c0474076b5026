"""Finds the sentences most worth correcting: those with most doubt for each word to be read."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hmm_cli.formats import outputs
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.inputs import Reading
from hmm_cli.formats.passage import Passage
from hmm_cli.model.annotations import Wanted
from hmm_cli.model.sentences import Sentences
from hmm_cli.pipeline import Pipeline, Result, TagOptions, Take, Task
from hmm_cli.tagger import Tagger

OVERHEAD = 10  # words' worth of effort to start on a sentence, so that scraps do not win
POOL = 20  # candidates kept for each sentence asked for, since some are near-repeats
NEAR_REPEAT = 0.6  # the share of their words that two sentences may have in common
DOUBTFUL = 0.2  # a word with this much doubt is what its sentence would be chosen for


class Candidate(NamedTuple):
    """A sentence. Sorting puts the best first, and then the earliest."""

    rank: float  # minus its doubt for each word
    origin: tuple[int, int, str]  # its file's number, its line and its file's name
    words: tuple[str, ...]
    doubts: dict[str, float]  # for each lower-cased word, the chance that its tag is wrong

    def key(self) -> frozenset[str]:
        """Sentences that are doubtful for the same words teach the same thing."""
        return frozenset(w for w, d in self.doubts.items() if d > DOUBTFUL) or frozenset(
            self.doubts
        )


class LeastSure(Pipeline):
    """A pipeline that keeps the best few of each block, and writes nothing until the end."""

    def __init__(self, tagger: Tagger, options: TagOptions, count: int) -> None:
        super().__init__(tagger, options._replace(output=options.output or "conll"))
        self._count = count

    def stream(self, tasks: Iterator[Task], take: Take, jobs: int | None) -> None:
        pool: list[Candidate] = []

        def gather(results: list[Result]) -> None:
            take([result for result in results if result.error])
            pool[:] = self._best(pool + [each for result in results for each in result.part])

        super().stream(tasks, gather, jobs)
        take(self._results(pool))

    def _parts(self, task: Task) -> Sequence[Any]:
        passage = self.read(task)
        confidence = self.annotate(passage, Wanted(confidence=True)).confidence
        assert confidence is not None
        doubts = passage.sentences.split((1 - confidence).round(4).tolist())
        found = []
        for words, own, (block, line) in zip(
            passage.word_lists(), doubts, passage.origins(), strict=True
        ):
            by_word = dict(sorted(zip(map(str.lower, words), own, strict=True)))  # its worst
            rank = -sum(by_word.values()) / (len(words) + OVERHEAD)
            found.append(Candidate(rank, (block.file, line, block.source), tuple(words), by_word))
        return [self._best(found), *[[]] * (len(task.blocks) - 1)]

    def _best(self, candidates: list[Candidate]) -> list[Candidate]:
        """The best of some candidates."""
        best: dict[frozenset[str], Candidate] = {}
        for candidate in sorted(candidates, key=lambda each: each[:3]):
            if len(best) == POOL * (self._count + 5):
                break
            best.setdefault(candidate.key(), candidate)
        return list(best.values())

    def _results(self, pool: list[Candidate]) -> list[Result]:
        """The chosen sentences, tagged, most doubtful first."""
        if not (chosen := self._choose(pool)):
            return []
        sentences = Sentences.of(candidate.words for candidate in chosen)
        blocks = [Block("", source, line, file=file) for _, (file, line, source), *_ in chosen]
        lines = np.array([block.line for block in blocks]).repeat(np.diff(sentences.bounds))
        passage = Passage(
            blocks, sentences, sentences.bounds, np.arange(len(blocks) + 1), lambda: lines
        )
        output = self.options.output or ""
        parts = outputs.write(
            output, passage, self.annotate(passage, self.wanted(output)), self.options.merged
        )
        return [
            Result(b.file, b.source, Reading(""), p) for b, p in zip(blocks, parts, strict=True)
        ]

    def _choose(self, pool: list[Candidate]) -> list[Candidate]:
        """Once a word has been chosen, its doubt counts for no other sentence."""
        sizes = np.array([len(candidate.doubts) for candidate in pool])
        efforts = np.array([len(candidate.words) + OVERHEAD for candidate in pool])
        values = -np.array([candidate.rank for candidate in pool])
        holders: dict[str, list[int]] = {}
        for i, candidate in enumerate(pool):
            for word in candidate.doubts:
                holders.setdefault(word, []).append(i)
        chosen, met = list[Candidate](), set[str]()
        while len(chosen) < self._count and values.max(initial=-np.inf) > -np.inf:
            chosen.append(best := pool[int(values.argmax())])
            shared = np.zeros(len(pool))
            for word in best.doubts:
                shared[holders[word]] += 1
                for i in holders[word] if word not in met else ():
                    values[i] -= pool[i].doubts[word] / efforts[i]
            met.update(best.doubts)
            values[shared > NEAR_REPEAT * np.maximum(sizes, len(best.doubts))] = -np.inf
        return chosen
