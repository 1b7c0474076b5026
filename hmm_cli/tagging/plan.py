"""Which files `tag` reads and where their output goes, checked so that no input comes to harm."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import TextIO, TypeAlias

from hmm_cli.errors import HmmError
from hmm_cli.formats.blocks import STDIN, source_name
from hmm_cli.formats.folders import find_files
from hmm_cli.formats.outputs import EXTENSIONS
from hmm_cli.saving import Write, confirming, is_compressed, is_stream, replacing

Identity: TypeAlias = tuple[int, int]  # a file's device and inode, which all its names share


class Plan:
    """The files to read, and whether they go to standard output, to one file or to a folder."""

    def __init__(self, paths: Sequence[str], output: str | None, also_read: Iterable[str]) -> None:
        """`also_read` has the files other than inputs that the run needs: a model, a lexicon."""
        standard_output = _redirected_file(sys.stdout)
        if output == STDIN or (output and standard_output and identity(output) == standard_output):
            output = None  # the shell has opened that file, and has chosen whether to append to it
        self.output = output
        self._folders = [path for path in paths if path != STDIN and os.path.isdir(path)]
        self.to_folder = output is not None and _names_folder(output, bool(self._folders))
        self._output_file = identity(output) if output else standard_output
        self._also_read = set(filter(None, map(identity, also_read)))

        self.files, self.notes = find_files(paths, self._why_skip)
        self.merged = not self.to_folder and (bool(self._folders) or len(self.files) > 1)
        self._inputs: dict[Identity | None, str] = {}
        if self._output_file or self.to_folder:
            self._inputs = {identity(file.path): file.path for file in self.files}
            self._inputs.pop(None, None)
        self.in_place = self._output_file in self._inputs
        self._check()

    def targets(self, output_format: str | None) -> list[str]:
        """Each input's file in the output folder."""
        if any(file.path == STDIN for file in self.files):
            raise HmmError("standard input has no name to write under: give `destination` a file")
        names = [file.name[:-3] if is_compressed(file.name) else file.name for file in self.files]
        if extension := EXTENSIONS.get(output_format or ""):
            names = _with_extension(names, extension)
        targets = [os.path.join(self.output or "", name) for name in names]
        for target, times in Counter(targets).items():
            if times > 1:
                raise HmmError(f"two inputs would both be written to {target}")
            existing = identity(target)
            if existing in self._inputs or existing in self._also_read:
                raise HmmError(
                    f"{target} is an input, and would be overwritten: give `destination` another "
                    "folder"
                )
        return targets

    def writing(self, path: str) -> AbstractContextManager[Write]:
        """Open one of the outputs.

        A file in a folder that is being read was skipped as the output, but it may be one of the
        user's texts. So it is never changed: it is accepted only if it has this very output.
        """
        if self.in_place or not has_contents(path):
            return replacing(path)
        for folder in self._folders:
            if os.path.realpath(path).startswith(os.path.join(os.path.realpath(folder), "")):
                return confirming(
                    path,
                    f"{path} is in the folder being read, so it may be one of your texts, and is "
                    "not replaced. Delete it if it is old output, or write outside that folder",
                )
        return replacing(path)

    def _why_skip(self, path: str) -> str:
        """The reason, if there is one, not to read something that is in a folder."""
        own = identity(path)
        if own in self._also_read:
            return "the model or the lexicon"
        if own is None or own != self._output_file:
            return ""
        # A file that the shell has just made for the output is no input. One with text in it is.
        return "the output" if self.output or not has_contents(path) else ""

    def _check(self) -> None:
        if self._output_file in self._also_read:
            raise HmmError("the output would overwrite the model or the lexicon")
        if self.in_place and (not self.output or is_stream(self.output)):
            source = source_name(self._inputs[self._output_file])
            raise HmmError(
                f"the output is redirected onto the input {source}, which > empties and >> would "
                "grow for ever. Use `destination`, which is safe in place"
            )
        if self._output_file and self._output_file in map(identity, self._folders):
            raise HmmError(
                f"{self.output} is the folder being read: give `destination` another folder"
            )


def identity(path: str) -> Identity | None:
    """What all the names of one file have in common, or None if there is no such file."""
    if path == STDIN:
        return _redirected_file(sys.stdin)
    with suppress(OSError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


def has_contents(path: str) -> bool:
    """Whether replacing a file would lose anything."""
    return not is_stream(path) and os.path.exists(path) and os.path.getsize(path) > 0


def _redirected_file(stream: TextIO) -> Identity | None:
    """The ordinary file, if any, that the shell has attached to a standard stream."""
    with suppress(OSError, ValueError):
        status = os.fstat(stream.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _names_folder(output: str, from_folders: bool) -> bool:
    if os.path.exists(output):
        return os.path.isdir(output)
    return output.endswith(("/", os.sep)) or (from_folders and not os.path.splitext(output)[1])


def _with_extension(names: Sequence[str], extension: str) -> list[str]:
    """`a.txt` becomes `a.csv`, unless `a.md` would too: then it becomes `a.txt.csv`."""
    stems = [os.path.splitext(name)[0] for name in names]
    uses = Counter(stems)
    pairs = zip(stems, names, strict=True)
    return [(stem if uses[stem] == 1 else name) + extension for stem, name in pairs]
