"""Takes `tag`'s results in order, and writes them to standard output, a file or a folder.

A file is written as a draft, which takes the file's place only when it is finished. So an error
leaves every file either as it was or complete.
"""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress

from hmm_cli.errors import HmmError
from hmm_cli.formats.outputs import Joiner
from hmm_cli.saving import Write, check_writable
from hmm_cli.tagging.pipeline import Pipeline, Say
from hmm_cli.tagging.plan import Identity, Plan, identity
from hmm_cli.tagging.tasks import Result


class _Abandoned(Exception):
    """Raised through a draft, which then removes itself as it would after any error."""


class Destination:
    """Writes every input's results to one place. A bad file is reported, and the rest are done."""

    def __init__(self, plan: Plan, pipeline: Pipeline, report: Say) -> None:
        """`report` is told what is wrong with each bad file."""
        self._plan = plan
        self._pipeline = pipeline
        self._report = report
        self._joiner: Joiner | None = None  # of the output that is open, if one is
        self._lines_kept: dict[int, int] = {}  # for each file, the last line that was written
        self.drafts = ExitStack()  # any file being written, which an error leaves as it was
        self.failed: set[int] = set()  # the numbers of the bad files

    def start(self, standard_output: Write) -> None:
        """Open the plan's output file or, if it has none, get ready to use `standard_output`."""
        if self._plan.output:
            self._open(self._plan.output)
        else:
            self._joiner = self._new_joiner(standard_output)

    def take(self, results: list[Result]) -> None:
        """Write the next results. Nothing more of a file is written once it has had an error."""
        for result in results:
            if result.file in self.failed:
                continue
            if result.error:
                self._fail(result.file, result.error)
            else:
                self._write(result)

    def finish(self) -> None:
        """End the output that is open, and put any draft in its file's place."""
        if self._joiner:
            self._joiner.finish()
        self._joiner = None
        self.drafts.close()

    def abandon(self) -> None:
        """Drop the output that is open, and leave its file as it was."""
        self._joiner = None
        with suppress(_Abandoned), self.drafts:
            raise _Abandoned

    def _open(self, path: str) -> None:
        """Start a draft of a file, which the results that follow are written to."""
        write = self.drafts.enter_context(self._plan.writing(path))
        self._joiner = self._new_joiner(write)

    def _new_joiner(self, write: Write) -> Joiner:
        """Make the joiner of one output, whose bytes go to `write`."""
        options = self._pipeline.options
        expected = options.output or options.named_output
        return Joiner(write, expected, self._pipeline.write_options(expected))

    def _write(self, result: Result) -> None:
        """Add a good result to the output that is open."""
        assert self._joiner
        self._joiner.add(result.part, result.provenance())
        self._lines_kept[result.file] = result.last_line

    def _fail(self, file: int, error: HmmError) -> None:
        """Report that the input of this number is bad.

        The error stops the run if there is no other input, or if the output would replace one.
        """
        if len(self._plan.files) == 1 or self._plan.in_place:
            raise error
        self.failed.add(file)
        last_line = self._lines_kept.get(file)
        if last_line:
            self._report(f"{error}. The output includes this file as far as line {last_line:,}")
        else:
            self._report(str(error))


class FolderDestination(Destination):
    """Writes a file for each input. Nothing is kept of an input that turns out to be bad."""

    def __init__(self, plan: Plan, pipeline: Pipeline, report: Say) -> None:
        super().__init__(plan, pipeline, report)
        self._targets = plan.targets(pipeline.options.output, pipeline.is_document)
        self._current = 0  # the number of the input whose file is open, counted from 1
        self._written: dict[Identity | None, str] = {}  # the paths of the finished files

    def start(self, standard_output: Write) -> None:
        """Refuse any target that is read-only, and make the folders that the targets need."""
        for target in self._targets:
            check_writable(target)
        for folder in sorted(set(map(os.path.dirname, self._targets))):
            os.makedirs(folder, exist_ok=True)

    def _write(self, result: Result) -> None:
        if result.file != self._current:
            self._move_to(result.file)
        super()._write(result)

    def _move_to(self, file: int) -> None:
        """Finish the file that is open, and open the one for the input of this number."""
        self.finish()
        if self._current and self._current not in self.failed:
            finished = self._targets[self._current - 1]
            self._written[identity(finished)] = finished
        self._current = file
        target = self._targets[file - 1]
        # Only the file system knows whether it takes `A.csv` and `a.csv` for one name.
        earlier = self._written.get(identity(target))
        if earlier:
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
    say: Say,
    progress: Callable[[str, int, int], None],
) -> bool:
    """Tag a plan's files, and return whether all of them were good.

    `say` is told of notes and of bad files. `progress` is given a label, the number of the input
    that has been reached, and the number of inputs.
    """

    def take(results: list[Result]) -> None:
        destination.take(results)
        if results:
            progress("Tagging", results[-1].file, len(plan.files))

    kind = FolderDestination if plan.to_folder else Destination
    destination = kind(plan, pipeline, lambda problem: say(f"hmm: {problem}"))
    with destination.drafts:
        destination.start(standard_output)
        pipeline.stream(pipeline.tasks(plan.files, say), take, jobs)
        if len(destination.failed) == len(plan.files):
            destination.abandon()
        destination.finish()
    return not destination.failed
