"""Which files `tag` reads and where their output goes, checked so that no input comes to harm.

One file can have many names, through links or a shell's redirection. So files are compared by their
*identity*, and never by their paths.
"""

import os
import stat
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import TextIO

from hmm_cli.errors import HmmError
from hmm_cli.formats import outputs, unreadable
from hmm_cli.formats.blocks import STDIN, source_name
from hmm_cli.formats.counts import is_frequency_list
from hmm_cli.formats.folders import find_files
from hmm_cli.saving import Write, confirming, is_compressed, is_stream, replacing

type Identity = tuple[int, int]  # a file's device and inode, which all its names share

_SLASHES = ("/", os.sep)


class Plan:
    """The files to read, and whether they go to standard output, to one file or to a folder."""

    def __init__(self, paths: Sequence[str], output: str | None, also_read: Iterable[str]) -> None:
        """Find the files at `paths`, and refuse an `output` that would harm anything that is read.

        `also_read` has the files other than inputs that the run needs: a model, a lexicon.
        """
        standard_output = _redirected_file(sys.stdout)
        if output == STDIN:
            output = None
        elif output and standard_output and identity(output) == standard_output:
            output = None  # the shell has opened that file, and has chosen whether to append to it
        self.output = output  # a file or a folder, or None for standard output
        self._folders = [path for path in paths if path != STDIN and os.path.isdir(path)]
        self.to_folder = output is not None and _names_folder(output, bool(self._folders))
        self._output_file = identity(output) if output else standard_output  # if it exists
        self._also_read = set(_by_identity(also_read))

        self.files, self.notes = find_files(paths, self._why_skip)
        # Whether one output is to hold several inputs, as a folder's would even if it has one file.
        self.merged = not self.to_folder and (bool(self._folders) or len(self.files) > 1)
        self._inputs: dict[Identity, str] = {}
        if self._output_file or self.to_folder:  # or else there is nothing that could be an input
            self._inputs = _by_identity(file.path for file in self.files)
        # The path of the input that the output replaces, if it replaces one.
        self.replaced = self._inputs.get(self._output_file) if self._output_file else None
        self.in_place = self.replaced is not None
        self._check()
        if output and self.to_folder and not (os.path.isdir(output) or output.endswith(_SLASHES)):
            self.notes.append(f"Writing a file for each input, in a new folder called {output}")

    def targets(self, output_format: str | None, is_document: Callable[[str], bool]) -> list[str]:
        """The path in the output folder for each input, with the format's extension if it has one.

        It is an error if two inputs would share a path, or if a path is a file that is being read.
        """
        if any(file.path == STDIN for file in self.files):
            raise HmmError(
                "standard input has no name, so it cannot be written into a folder. Give "
                "`destination` the name of a file"
            )
        names = [_uncompressed_name(file.name) for file in self.files]
        extension = outputs.writer(output_format).extension if output_format else None
        if extension:
            names = _with_extension(names, extension)
        else:  # what is written for a web page is no web page
            names = [
                name + ".txt" if is_document(file.path) else name
                for name, file in zip(names, self.files, strict=True)
            ]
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
        """Open one of the outputs, as a context that gives the function to write with.

        A file in a folder that is being read was skipped as the output, but it may be one of the
        user's texts. So it is never changed: it is accepted only if it has this very output.
        """
        if self.in_place or not has_contents(path):
            return replacing(path)
        for folder in self._folders:
            if _is_inside(path, folder):
                return confirming(
                    path,
                    f"{path} is in the folder being read, so it may be one of your texts, and is "
                    "not replaced. Delete it if it is old output, or write outside that folder",
                )
        return replacing(path)

    def _why_skip(self, path: str) -> str:
        """The reason not to read a path that was found in a folder, or "" if there is none."""
        file = identity(path)
        if file in self._also_read:
            return "the model or the lexicon"
        if file is None or file != self._output_file:
            return "a frequency list" if is_frequency_list(path) else ""
        # A file that the shell has just made for the output is no input. One with text in it is.
        return "the output" if self.output or not has_contents(path) else ""

    def _check(self) -> None:
        """Refuse an output that would destroy something that is read, or could not be opened."""
        if self.output and not self.to_folder:
            unreadable.refuse_as_output(self.output)
        if self._output_file in self._also_read:
            raise HmmError("the output would overwrite the model or the lexicon")
        is_redirected = not self.output or is_stream(self.output)
        if self._output_file and self.in_place and is_redirected:
            source = source_name(self._inputs[self._output_file])
            raise HmmError(
                f"the output is redirected onto the input {source}. With >, the shell empties "
                "that file, and with >> it would grow for ever. Use `destination`, which can "
                "safely replace its input"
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


def _by_identity(paths: Iterable[str]) -> dict[Identity, str]:
    """Those of some paths that exist, each under its file's identity."""
    existing = {}
    for path in paths:
        file = identity(path)
        if file:
            existing[file] = path
    return existing


def _is_inside(path: str, folder: str) -> bool:
    """Whether a path lies in a folder, at any depth, once links have been followed."""
    folder_and_slash = os.path.join(os.path.realpath(folder), "")
    return os.path.realpath(path).startswith(folder_and_slash)


def _redirected_file(stream: TextIO) -> Identity | None:
    """The ordinary file, if any, that the shell has attached to a standard stream."""
    with suppress(OSError, ValueError):
        status = os.fstat(stream.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _names_folder(output: str, from_folders: bool) -> bool:
    """Whether the output's path means a folder.

    A new path does if it ends in a slash, or if it has no extension and input is `from_folders`.
    """
    if os.path.exists(output):
        return os.path.isdir(output)
    _, extension = os.path.splitext(output)
    return output.endswith(_SLASHES) or (from_folders and not extension)


def _uncompressed_name(name: str) -> str:
    """A file's name without any `.gz`, in whichever letter case that is written."""
    return name[: -len(".gz")] if is_compressed(name) else name


def _with_extension(names: Sequence[str], extension: str) -> list[str]:
    """Give file names a new extension.

    `a.txt` becomes `a.csv`, unless `a.md` would too: then it becomes `a.txt.csv`.
    """
    stems = [os.path.splitext(name)[0] for name in names]
    stem_counts = Counter(stems)
    return [
        (stem if stem_counts[stem] == 1 else name) + extension
        for stem, name in zip(stems, names, strict=True)
    ]
