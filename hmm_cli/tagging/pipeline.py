"""`tag`'s flow of data: files to blocks, blocks to sentences, to annotations, to bytes."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, Protocol, TypeAlias

from hmm_cli.errors import HmmError, NoPathError, UsageError
from hmm_cli.formats import blocks, outputs
from hmm_cli.formats.blocks import Block, source_name
from hmm_cli.formats.detect.placing import Placer
from hmm_cli.formats.folders import InputFile
from hmm_cli.formats.inputs import InputOptions, Reading, open_input, read_passage
from hmm_cli.formats.layout import COLUMNS, CONLLU
from hmm_cli.formats.passage import Passage
from hmm_cli.model.annotator import Annotator
from hmm_cli.model.base import Model
from hmm_cli.model.cache import Pins
from hmm_cli.model.states import Restriction
from hmm_cli.text.annotations import Annotations, Wanted
from hmm_cli.tokenise.tokeniser import Tokeniser

BULK_CHARACTERS = 8000  # a block this big was not typed, nor sent a line at a time
SOLO_CHARACTERS = 500_000  # this much bulk is tagged before workers are worth starting
MOST_WORKERS = 16  # by default: as many as one reader can feed


class Tagger(Protocol):
    """What a pipeline needs of the library's `Tagger`, which lies in the layer above."""

    model: Model
    annotator: Annotator

    @property
    def tokeniser(self) -> Tokeniser: ...

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> object: ...


class TagOptions(NamedTuple):
    """What the user has asked of `tag`."""

    input: InputOptions = InputOptions()
    output: str | None = None
    wanted: Wanted = Wanted()
    keep_tags: bool = False
    merged: bool = False  # several files go to one output
    named_output: str | None = None  # the format that the output file's extension stands for


class Result(NamedTuple):
    """What was made of one block, or what was wrong with its file."""

    file: int
    source: str
    reading: Reading
    part: Any  # an `outputs.Part`, unless a subclass of the pipeline makes something else
    error: HmmError | None = None
    output: str = ""  # the format of the part
    last_line: int = 0  # of the block


class Task(NamedTuple):
    """Blocks of one form, to be tagged together. Small files share a task."""

    blocks: list[Block]
    readings: list[Reading]
    output: str = "inline"  # the format to write
    then: Sequence[Result] = ()  # results that needed no tagging


Take: TypeAlias = Callable[[list[Result]], None]


class Pipeline:
    """One run of `tag`. A task's results depend on nothing but the task."""

    def __init__(self, tagger: Tagger, options: TagOptions) -> None:
        tagger.annotator.check(options.wanted)
        if options.output == "counts" and options.wanted.confidence:
            raise UsageError("`output='counts'` has no column for `confidence`: use `output='csv'`")
        if options.input.text_column and options.input.form:
            raise UsageError("`text_column` reads a spreadsheet, so it takes no `form`")
        self.tagger, self.options = tagger, options
        self.placer = Placer(tagger.annotator.tagsets, options.wanted, options.keep_tags)

    def wanted(self, output: str | None) -> Wanted:
        """The columns that an output format gets."""
        return outputs.wanted_by(
            output or "", self.options.wanted, bool(self.tagger.model.lemmatiser)
        )

    def tasks(self, files: Iterable[InputFile], say: Callable[[str], None]) -> Iterator[Task]:
        """Read files, saying once how each kind of table was read."""
        task, size, said = Task([], []), 0, {""}
        asked = self.options.output
        for number, file in enumerate(files, 1):
            reading, source, block = Reading(""), source_name(file.path), None
            can_wait = file.in_folder or (
                file.path != blocks.STDIN and os.path.isfile(file.path)
            )  # a pipe wants its answer
            try:
                reading, found = open_input(
                    file.path, number, self.options.input, self.placer, can_wait
                )
                if (note := reading.note()) not in said:
                    said.add(note)
                    say(f"Read {source}{' and any like it' * file.in_folder} {note}")
                if not reading.layout:  # text has no columns of its own to come back in
                    asked = asked or self.options.named_output
                output = outputs.output_format(asked, reading)
                for block in found:
                    self._check_keeping(block, reading)
                    if task.blocks and (task.readings[0].form, task.output) != (
                        reading.form,
                        output,
                    ):
                        yield task
                        task, size = Task([], []), 0
                    task = task._replace(output=output)
                    task.blocks.append(block)
                    task.readings.append(reading)
                    size += len(block.text)
                    if 2 * size > blocks.BLOCK_BYTES or not can_wait:
                        yield task
                        task, size = Task([], []), 0
                then = [] if block else [Result(number, source, reading, b"")]
            except UsageError:
                raise
            except (HmmError, OSError) as error:
                problem = (
                    error
                    if isinstance(error, HmmError)
                    else HmmError(f"{source}: {error.strerror}")
                )
                then = [Result(number, source, reading, b"", problem)]
            if then:
                yield task._replace(then=then)
                task, size = Task([], []), 0
        if task.blocks:
            yield task

    def stream(self, tasks: Iterator[Task], take: Take, jobs: int | None) -> None:
        """Run tasks in order. Workers are started only once the input has proved large."""
        jobs, bulk = jobs or _available_cores(), 0
        for task in tasks:
            if jobs > 1 and bulk >= SOLO_CHARACTERS:
                from hmm_cli.tagging.parallel import run_in_parallel

                return run_in_parallel(self.run, chain([task], tasks), take, jobs)
            take(self.run(task))
            size = sum(len(block.text) for block in task.blocks)
            bulk += size * (size >= BULK_CHARACTERS)

    def run(self, task: Task) -> list[Result]:
        """Tag a task's blocks."""
        pieces = list(zip(task.blocks, task.readings, strict=True))
        try:
            parts = self._parts(task) if pieces else []
        except HmmError as error:
            if len(pieces) == 1:
                block, reading = pieces[0]
                return [Result(block.file, block.source, reading, b"", error), *task.then]
            # One bad file must not spoil the others.
            alone = (Task([block], [reading], task.output) for block, reading in pieces)
            return [*chain.from_iterable(map(self.run, alone)), *task.then]
        results = [
            Result(block.file, block.source, reading, part, None, task.output, block.last_line())
            for (block, reading), part in zip(pieces, parts, strict=True)
        ]
        return [*results, *task.then]

    def read(self, task: Task) -> Passage:
        """Cut a task's blocks into sentences."""
        return read_passage(task.blocks, task.readings, self.tagger.tokeniser)

    def annotate(self, passage: Passage, wanted: Wanted) -> Annotations:
        """Decode them. A sentence with no path is an error at its line."""
        try:
            return self.tagger.annotator.annotate(passage.sentences, wanted, self._pins(passage))
        except NoPathError as error:
            raise HmmError(f"{passage.place(error.place)}: {error}") from None

    def _parts(self, task: Task) -> Sequence[Any]:
        output = task.output
        passage = self.read(task)
        annotations = self.annotate(passage, self.wanted(output))
        if output == outputs.OWN:
            return outputs.rewrite(passage, annotations, self.placer, self.options.keep_tags)
        return outputs.write(output, passage, annotations, self.options.merged)

    def _check_keeping(self, block: Block, reading: Reading) -> None:
        if self.options.keep_tags and reading.form not in (CONLLU, COLUMNS) and block.text.strip():
            raise UsageError(
                f"`keep_tags` needs CoNLL-U or columns, and {block.source} looks like running "
                "text: if it is not, say so with `form='vertical'`"
            )

    def _pins(self, passage: Passage) -> Pins | None:
        if not self.options.keep_tags:
            return None
        from hmm_cli.formats.lexicon import kept_tags

        pins: dict[int, Restriction] = {}
        annotator = self.tagger.annotator
        for rows, start in zip(passage.rows, passage.word_bounds(), strict=False):
            tagsets = [annotator.tagsets[name] for name in rows.layout.tagsets] or [
                annotator.tagset
            ]
            pins |= kept_tags(rows, tagsets, start)
        return pins


def _available_cores() -> int:
    """Those that this process may use."""
    if hasattr(os, "process_cpu_count"):
        cores = os.process_cpu_count()
    else:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)
