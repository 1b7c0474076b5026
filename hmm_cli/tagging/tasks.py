"""Groups blocks into tasks, and runs the tasks in order, with workers if they are worth starting.

A *task* is as much as is tagged at once: one large block, or the blocks of many small files. It
gives a *result* for each block. Tasks and results hold plain data, so that they can go to a worker.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from hmm_cli.errors import HmmError
from hmm_cli.formats import blocks, outputs
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.interface import Provenance, Reading
lazy from hmm_cli.tagging.parallel import run_in_parallel

BULK_CHARACTERS = 8000  # a task this big was not typed, nor sent a line at a time
SOLO_CHARACTERS = 500_000  # this much bulk is tagged before workers are worth starting
MOST_WORKERS = 16  # by default: as many as one reader can feed


class Result(NamedTuple):
    """What was made of one block, or else the news that a file is empty or bad."""

    file: int  # the input's number, counted from 1
    source: str  # the input's name
    reading: Reading | None = None  # how it was read, if there is a part
    part: outputs.Part = b""
    error: HmmError | None = None
    output: str = ""  # the format of the part
    last_line: int = 0  # the number of the block's last line

    def provenance(self) -> Provenance:
        """Where the part came from and what format it is in, as a finisher needs to know."""
        if self.reading and self.output == outputs.REWRITTEN:
            return Provenance(self.file, self.source, self.reading.form, is_rewritten=True)
        return Provenance(self.file, self.source, self.output, is_rewritten=False)


class Task(NamedTuple):
    """Blocks that are read in one format and written in one format, to be tagged together."""

    blocks: list[Block]
    readings: list[Reading]  # for each block, how its file is read
    output: str = outputs.DEFAULT  # the format to write
    then: Sequence[Result] = ()  # results that needed no tagging, and follow those of the blocks


class InputBlock(NamedTuple):
    """A block that has been read, with what decides which others may share its task."""

    block: Block
    reading: Reading
    output: str  # the format to write
    can_wait: bool  # it is from a file, and not from a pipe that may be waiting for its answer


def in_tasks(inputs: Iterable[InputBlock | Result]) -> Iterator[Task]:
    """Group blocks into tasks, keeping them in order with the results that need no tagging."""
    batch = _Batch()
    for item in inputs:
        if isinstance(item, Result):
            yield batch.take(then=[item])
            continue
        if not batch.suits(item):
            yield batch.take()
        batch.add(item)
        if batch.is_full() or not item.can_wait:
            yield batch.take()
    if batch.waiting:
        yield batch.take()


class _Batch:
    """The blocks that are waiting to become the next task."""

    def __init__(self) -> None:
        self.waiting: list[InputBlock] = []
        self._characters = 0

    def suits(self, item: InputBlock) -> bool:
        """Whether a block is read and written in the same formats as any that are waiting."""
        if not self.waiting:
            return True
        first = self.waiting[0]
        return item.reading.form == first.reading.form and item.output == first.output

    def add(self, item: InputBlock) -> None:
        """Make a block wait for the next task."""
        self.waiting.append(item)
        self._characters += len(item.block.text)

    def is_full(self) -> bool:
        """Whether there is enough for a task. A large file's block is, even once it is trimmed."""
        return self._characters > blocks.BLOCK_BYTES / 2

    def take(self, then: Sequence[Result] = ()) -> Task:
        """Make a task of the waiting blocks and of any results that follow, and start afresh."""
        task = Task(
            blocks=[item.block for item in self.waiting],
            readings=[item.reading for item in self.waiting],
            output=self.waiting[0].output if self.waiting else outputs.DEFAULT,
            then=then,
        )
        self.waiting = []
        self._characters = 0
        return task


def attempt[Outcome](
    work: Callable[[Task], Sequence[Outcome]], task: Task
) -> list[Outcome | HmmError]:
    """Do work that has an outcome for each block of a task. A bad block gets its error instead.

    One bad file must not spoil the others, so after an error each block is tried alone.
    """
    if not task.blocks:
        return []
    try:
        return list(work(task))
    except HmmError as error:
        if len(task.blocks) == 1:
            return [error]
    outcomes: list[Outcome | HmmError] = []
    for block, reading in zip(task.blocks, task.readings, strict=True):
        outcomes += attempt(work, Task([block], [reading], task.output))
    return outcomes


def results_of(task: Task, parts: Iterable[outputs.Part | HmmError]) -> list[Result]:
    """All of a task's results, given the part that was made of each block, or its error."""
    results = []
    for block, reading, part in zip(task.blocks, task.readings, parts, strict=True):
        if isinstance(part, HmmError):
            results.append(Result(block.file, block.source, error=part))
        else:
            results.append(
                Result(
                    file=block.file,
                    source=block.source,
                    reading=reading,
                    part=part,
                    output=task.output,
                    last_line=block.last_line(),
                )
            )
    return [*results, *task.then]


def run_in_order[Outcome](
    work: Callable[[Task], Outcome],
    tasks: Iterator[Task],
    take: Callable[[Outcome], None],
    jobs: int | None,
) -> None:
    """Do the work of each task, and give the outcomes to `take` in the order of the tasks.

    Once the input has proved large, `jobs` workers take over: by default, one for each core.
    """
    jobs = jobs or min(os.process_cpu_count() or 1, MOST_WORKERS)
    bulk = 0
    for task in tasks:
        if jobs > 1 and bulk >= SOLO_CHARACTERS:
            run_in_parallel(work, chain([task], tasks), take, jobs)
            return
        take(work(task))
        characters = sum(len(block.text) for block in task.blocks)
        if characters >= BULK_CHARACTERS:
            bulk += characters
