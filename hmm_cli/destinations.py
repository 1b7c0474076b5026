"""Where `tag`'s output goes, without harm to any file that it reads."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress

from hmm_cli.errors import HmmError
from hmm_cli.formats.blocks import STDIN, source_name
from hmm_cli.formats.folders import find_files
from hmm_cli.formats.outputs import EXTENSIONS, Joiner
from hmm_cli.pipeline import Pipeline, Result
from hmm_cli.saving import replacing

Send = Callable[[bytes], object]


class Plan:
    """The files to read, and whether they go to standard output, to one file or to a folder."""

    def __init__(self, paths: Sequence[str], output: str | None, also_read: Iterable[str]) -> None:
        self.output = None if output == STDIN else output
        folders = [path for path in paths if path != STDIN and os.path.isdir(path)]
        self.to_folder = bool(self.output and _names_folder(self.output, bool(folders)))
        own = _identity(self.output) if self.output else _redirected(sys.stdout)
        # A file that the shell has just made for the output is no input. One with text in it is.
        is_fresh = own and (self.output or not os.fstat(sys.stdout.fileno()).st_size)
        found = find_files(paths, lambda path: bool(is_fresh) and _identity(path) == own)
        self.files, self.notes = found
        self.merged = not self.to_folder and (bool(folders) or len(self.files) > 1)

        self._inputs = (
            {_identity(file.path): file.path for file in self.files}
            if own or self.to_folder
            else {}
        )
        self._inputs.pop(None, None)
        self.in_place = own in self._inputs
        if own and own in map(_identity, also_read):
            raise HmmError("the output would overwrite the model or the lexicon")
        if self.in_place and not self.output:
            raise HmmError(
                f"the output is redirected onto the input {source_name(self._inputs[own])}, which "
                "> empties and >> would grow for ever. Use -o, which is safe in place"
            )
        if self.to_folder and own and own in map(_identity, folders):
            raise HmmError(f"{self.output} is the folder being read: give -o another folder")

    def targets(self, output_format: str | None) -> list[str]:
        """Each file's place in the output folder."""
        if any(file.path == STDIN for file in self.files):
            raise HmmError("standard input has no name to write under: give -o a file")
        extension = EXTENSIONS.get(output_format or "")
        plain = [f.name[:-3] if f.name.lower().endswith(".gz") else f.name for f in self.files]
        names = [os.path.splitext(name)[0] + extension if extension else name for name in plain]
        uses = Counter(names)
        names = [
            n if uses[n] == 1 else p + (extension or "") for n, p in zip(names, plain, strict=True)
        ]
        targets = [os.path.join(self.output or "", name) for name in names]
        for target, times in Counter(targets).items():
            if times > 1:
                raise HmmError(f"two inputs would both be written to {target}")
            if _identity(target) in self._inputs:
                raise HmmError(
                    f"{target} is an input, and would be overwritten: give -o another folder"
                )
        return targets


class Destination:
    """Takes results in order. A bad file is reported, and the rest are done."""

    def __init__(
        self, plan: Plan, join: Callable[[Send], Joiner], report: Callable[[HmmError], None]
    ) -> None:
        self._plan, self._join, self._report = plan, join, report
        self.drafts = ExitStack()  # any file being written, which an error leaves as it was
        self._joiner: Joiner | None = None
        self.failed: set[int] = set()

    def start(self, send: Send) -> None:
        """Begin the output. `send` writes to standard output."""
        if self._plan.output:
            send = self.drafts.enter_context(replacing(self._plan.output)).write
        self._joiner = self._join(send)

    def take(self, results: list[Result]) -> None:
        """Write what was made of some blocks."""
        for result in results:
            if result.file in self.failed:
                continue
            if result.error:
                self._fail(result.file, result.error)
            else:
                self._joiner_for(result).add(
                    result.file, result.source, result.reading, result.part
                )

    def finish(self) -> None:
        """Put any file in its place."""
        if self._joiner:
            self._joiner.finish()
        self._joiner = None
        self.drafts.close()

    def abandon(self) -> None:
        """Leave any file as it was."""
        self._joiner, error = None, HmmError()
        self.drafts.__exit__(HmmError, error, None)

    def _joiner_for(self, result: Result) -> Joiner:
        assert self._joiner
        return self._joiner

    def _fail(self, file: int, error: HmmError) -> None:
        if len(self._plan.files) == 1 or self._plan.in_place:
            raise error
        self.failed.add(file)
        self._report(error)


class FolderDestination(Destination):
    """Writes a file for each input."""

    def __init__(
        self,
        plan: Plan,
        join: Callable[[Send], Joiner],
        report: Callable[[HmmError], None],
        output_format: str | None,
    ) -> None:
        super().__init__(plan, join, report)
        self._targets, self._current = plan.targets(output_format), 0

    def start(self, send: Send) -> None:
        for folder in sorted(set(map(os.path.dirname, self._targets))):
            os.makedirs(folder, exist_ok=True)

    def _joiner_for(self, result: Result) -> Joiner:
        if result.file != self._current or not self._joiner:
            self.finish()
            file = self.drafts.enter_context(replacing(self._targets[result.file - 1]))
            self._current, self._joiner = result.file, self._join(file.write)
        return self._joiner

    def _fail(self, file: int, error: HmmError) -> None:
        if file == self._current:
            self.abandon()
        super()._fail(file, error)


def run(
    pipeline: Pipeline,
    plan: Plan,
    jobs: int | None,
    send: Send,
    say: Callable[[str], None],
    progress: Callable[[str, int], None],
) -> bool:
    """Tag a plan's files. `send` writes to standard output. Returns whether all were good."""
    output = pipeline.options.output

    def join(send: Send) -> Joiner:
        return Joiner(send, output, pipeline.wanted(output), plan.merged)

    def report(error: HmmError) -> None:
        say(f"hmm: {error}")

    def take(results: list[Result]) -> None:
        destination.take(results)
        if results:
            progress("Tagging", results[-1].file)

    destination = (
        FolderDestination(plan, join, report, output)
        if plan.to_folder
        else Destination(plan, join, report)
    )
    with destination.drafts:
        destination.start(send)
        pipeline.stream(pipeline.tasks(plan.files, say), take, jobs)
        if len(destination.failed) == len(plan.files):
            destination.abandon()
        destination.finish()
    return not destination.failed


def _names_folder(output: str, from_folders: bool) -> bool:
    if os.path.exists(output):
        return os.path.isdir(output)
    return output.endswith(("/", os.sep)) or (from_folders and not os.path.splitext(output)[1])


def _identity(path: str) -> tuple[int, int] | None:
    """What two names of one file have in common."""
    if path == STDIN:
        return _redirected(sys.stdin)
    with suppress(OSError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


def _redirected(stream: object) -> tuple[int, int] | None:
    with suppress(OSError, AttributeError, ValueError):
        status = os.fstat(stream.fileno())  # type: ignore[attr-defined]
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None
