"""Finds the sentences most worth correcting: those with most doubt for each word to be read."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from hmm_cli.formats import conllu, outputs
from hmm_cli.formats.inputs import Reading
from hmm_cli.formats.layout import CONLLU
from hmm_cli.formats.passage import Passage
from hmm_cli.tagging.pipeline import Pipeline, Result, Tagger, TagOptions, Take, Task
from hmm_cli.text.annotations import Annotations

OVERHEAD = 10  # words' worth of effort to start on a sentence, so that scraps do not win
POOL = 20  # candidates kept for each sentence asked for, since some are near-repeats
NEAR_REPEAT = 0.6  # the share of their words that two sentences may have in common
DOUBTFUL = 0.2  # a word with this much doubt is what its sentence would be chosen for

_UNWRITTEN = Result(0, "", Reading(""), b"")


class Candidate(NamedTuple):
    """A sentence. Sorting puts the best first, and then the earliest."""

    rank: float  # minus its doubt for each word
    origin: tuple[int, int]  # its file's number, and its line
    words: tuple[str, ...]
    doubts: dict[str, float]  # for each lower-cased word, the chance that its tag is wrong
    result: Result  # the sentence as a whole run would write it

    def key(self) -> frozenset[str]:
        """Sentences that are doubtful for the same words teach the same thing."""
        return frozenset(w for w, d in self.doubts.items() if d > DOUBTFUL) or frozenset(
            self.doubts
        )


class _Doubted(NamedTuple):
    """What a worker makes of one block."""

    texts: list[bytes]  # of every sentence, since each may affect the number or id of later ones
    best: dict[int, Candidate]  # by their place among those


class LeastSure(Pipeline):
    """A pipeline that keeps the best few of each block, and writes nothing until the end."""

    def __init__(self, tagger: Tagger, options: TagOptions, count: int) -> None:
        output = options.output or options.named_output or "conll"
        super().__init__(tagger, options._replace(output=output))
        self._count = count

    def stream(self, tasks: Iterator[Task], take: Take, jobs: int | None) -> None:
        pool: list[Candidate] = []
        numberer = outputs.Numberer(self.options.merged)

        def gather(results: list[Result]) -> None:
            take([result for result in results if result.error])
            for result in results:
                if not isinstance(result.part, _Doubted):
                    continue
                for place, text in enumerate(result.part.texts):
                    text = numberer.numbered(result.file, result.output, result.reading, text)
                    if candidate := result.part.best.get(place):
                        pool.append(candidate._replace(result=result._replace(part=text)))
            pool[:] = self._best(pool)

        super().stream(tasks, gather, jobs)
        take(_with_headers([candidate.result for candidate in self._choose(pool)]))

    def _parts(self, task: Task) -> Sequence[Any]:
        passage = self.read(task)
        wanted = self.wanted(task.output)
        annotations = self.annotate(passage, wanted._replace(confidence=True))
        assert annotations.confidence is not None
        doubts = passage.sentences.split((1 - annotations.confidence).round(4).tolist())
        if not wanted.confidence:
            annotations = annotations._replace(confidence=None)
        texts = self._sentence_texts(task.output, passage, annotations)
        found = []
        for words, own, (block, line) in zip(
            passage.word_lists(), doubts, passage.origins(), strict=True
        ):
            by_word = dict(sorted(zip(map(str.lower, words), own, strict=True)))  # its worst
            rank = -sum(by_word.values()) / (len(words) + OVERHEAD)
            found.append(Candidate(rank, (block.file, line), tuple(words), by_word, _UNWRITTEN))
        best = set(map(id, self._best(found)))
        return [
            _Doubted(
                texts[start:end], {i: c for i, c in enumerate(found[start:end]) if id(c) in best}
            )
            for start, end in pairwise(passage.sentence_bounds())
        ]

    def _sentence_texts(self, output: str, passage: Passage, found: Annotations) -> list[bytes]:
        """Each sentence, written as it is when all of them are."""
        if output == outputs.OWN and passage.rows[0].layout.format == CONLLU:
            outputs.rewrite(passage, found, self.placer, keep=False)
            return [text.encode() for rows in passage.rows for text in conllu.sentence_texts(rows)]
        if not len(found.tags.ids):
            return []
        output = "conll" if output == outputs.OWN else output
        parts = outputs.write(output, passage.by_sentence(), found, self.options.merged)
        return [part for part in parts if isinstance(part, bytes)]

    def _best(self, candidates: list[Candidate]) -> list[Candidate]:
        """The best of some candidates."""
        best: dict[frozenset[str], Candidate] = {}
        for candidate in sorted(candidates, key=lambda each: each[:3]):
            if len(best) == POOL * (self._count + 5):
                break
            best.setdefault(candidate.key(), candidate)
        return list(best.values())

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


def _with_headers(results: list[Result]) -> list[Result]:
    """The same sentences, with the header of CoNLL-U Plus wherever another file of it begins."""
    headed = []
    file = 0
    for result in results:
        layout = result.reading.layout
        if (
            result.file != file
            and result.output == outputs.OWN
            and layout
            and layout.format == CONLLU
        ):
            result = result._replace(part=conllu.header_line(layout).encode() + result.part)
        file = result.file
        headed.append(result)
    return headed
