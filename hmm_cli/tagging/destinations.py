"""Takes `tag`'s results in order, and writes them to standard output, a file or a folder."""

import os
from collections.abc import Callable
from contextlib import ExitStack

from hmm_cli.errors import HmmError
from hmm_cli.formats.outputs import Joiner
from hmm_cli.saving import Write, check_writable
from hmm_cli.tagging.pipeline import Pipeline, Result
from hmm_cli.tagging.plan import Identity, Plan, identity


class Destination:
    """Writes every input's results to one place. A bad file is reported, and the rest are done."""

    def __init__(self, plan: Plan, pipeline: Pipeline, report: Callable[[str], None]) -> None:
        self._plan = plan
        self._pipeline = pipeline
        self._report = report
        self._joiner: Joiner | None = None
        self._lines_kept: dict[int, int] = {}  # for each file, the last line that was written
        self.drafts = ExitStack()  # any file being written, which an error leaves as it was
        self.failed: set[int] = set()  # the numbers of the bad files

    def start(self, standard_output: Write) -> None:
        """Begin the output."""
        if self._plan.output:
            self._open(self._plan.output)
        else:
            self._joiner = self._new_joiner(standard_output)

    def take(self, results: list[Result]) -> None:
        """Write what was made of some blocks."""
        for result in results:
            if result.file in self.failed:
                continue
            if result.error:
                self._fail(result.file, result.error)
            else:
                self._write(result)

    def finish(self) -> None:
        """Put any file in its place."""
        if self._joiner:
            self._joiner.finish()
        self._joiner = None
        self.drafts.close()

    def abandon(self) -> None:
        """Leave any file as it was."""
        self._joiner = None
        self.drafts.__exit__(HmmError, HmmError(), None)

    def _open(self, path: str) -> None:
        self._joiner = self._new_joiner(self.drafts.enter_context(self._plan.writing(path)))

    def _new_joiner(self, write: Write) -> Joiner:
        options = self._pipeline.options
        expected = options.output or options.named_output
        return Joiner(write, expected, self._pipeline.wanted(expected), self._plan.merged)

    def _write(self, result: Result) -> None:
        assert self._joiner
        self._joiner.add(result.file, result.source, result.reading, result.output, result.part)
        self._lines_kept[result.file] = result.last_line

    def _fail(self, file: int, error: HmmError) -> None:
        if len(self._plan.files) == 1 or self._plan.in_place:
            raise error
        self.failed.add(file)
        if lines := self._lines_kept.get(file):
            self._report(f"{error}. The output includes this file as far as line {lines:,}")
        else:
            self._report(str(error))


class FolderDestination(Destination):
    """Writes a file for each input. Nothing is kept of an input that turns out to be bad."""

    def __init__(self, plan: Plan, pipeline: Pipeline, report: Callable[[str], None]) -> None:
        super().__init__(plan, pipeline, report)
        self._targets = plan.targets(pipeline.options.output)
        self._current = 0  # the number of the input whose file is open
        self._written: dict[Identity | None, str] = {}

    def start(self, standard_output: Write) -> None:
        for target in self._targets:
            check_writable(target)
        for folder in sorted(set(map(os.path.dirname, self._targets))):
            os.makedirs(folder, exist_ok=True)

    def _write(self, result: Result) -> None:
        if result.file != self._current:
            self._move_to(result.file)
        super()._write(result)

    def _move_to(self, file: int) -> None:
        """Finish the file that is open, and open that of another input."""
        self.finish()
        if self._current and self._current not in self.failed:
            finished = self._targets[self._current - 1]
            self._written[identity(finished)] = finished
        self._current = file
        target = self._targets[file - 1]
        # Only the file system knows whether it takes `A.csv` and `a.csv` for one name.
        if earlier := self._written.get(identity(target)):
            raise HmmError(
                f"{earlier} and {target} are the same file here, so two inputs would both be "
                "written to it: rename one of them"
            )
        self._open(target)

    def _fail(self, file: int, error: HmmError) -> None:
        if file == self._current:
            self.abandon()
            self._lines_kept.pop(file, None)
        super()._fail(file, error)


def run(
    pipeline: Pipeline,
    plan: Plan,
    jobs: int | None,
    standard_output: Write,
    say: Callable[[str], None],
    progress: Callable[[str, int], None],
) -> bool:
    """Tag a plan's files, and return whether all of them were good."""

    def take(results: list[Result]) -> None:
        destination.take(results)
        if results:
            progress("Tagging", results[-1].file)

    kind = FolderDestination if plan.to_folder else Destination
    destination = kind(plan, pipeline, lambda problem: say(f"hmm: {problem}"))
    with destination.drafts:
        destination.start(standard_output)
        pipeline.stream(pipeline.tasks(plan.files, say), take, jobs)
        if len(destination.failed) == len(plan.files):
            destination.abandon()
        destination.finish()
    return not destination.failed
