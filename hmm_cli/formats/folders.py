"""Turns the paths that a user gives into files to read, by finding the text files in folders.

A file that the user names is always read. One that is only found in a folder may be passed over,
and then a note says why.
"""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from hmm_cli.errors import HmmError, listed
from hmm_cli.figures import plural
from hmm_cli.formats import unreadable

_TEXT_EXTENSIONS = (".txt", ".csv", ".tsv", ".docx")
# Files that are not plain text, and that need not have a zero byte near their start to show it.
_BINARY_EXTENSIONS = (
    *unreadable.EXTENSIONS,
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".tif", ".tiff", ".webp", ".bmp", ".ps", ".eps"),
    *(".mp3", ".mp4", ".wav", ".ogg", ".zip", ".tar", ".bz2", ".xz", ".7z", ".pyc", ".ico"),
)
_SNIFFED_BYTES = 4096  # how far into a file of any other kind a zero byte is looked for
PATHS_NAMED = 5  # a note lists no more paths than this, so that it stays short


class InputFile(NamedTuple):
    """A file to read."""

    path: str
    name: str  # its path within the folder that was named, or else its own name
    in_folder: bool = False  # it was found in a folder, and not named by the user


class Found(NamedTuple):
    """The files to read, and a note for each reason that others were passed over."""

    files: list[InputFile]
    notes: list[str]


def find_files(paths: Iterable[str], why_skip: Callable[[str], str] = lambda _: "") -> Found:
    """Each path that is not a folder, and every text file in those that are, in sorted order.

    `why_skip` takes the path of something in a folder, and gives a reason to pass over it, or "".
    """
    files: list[InputFile] = []
    skipped: dict[str, list[str]] = {}
    for path in paths:
        if path == "-" or not os.path.isdir(path):
            files.append(InputFile(path, os.path.basename(path)))
            continue
        files_before = len(files)
        prefix = os.path.join(path, "")  # the folder's path, ending in a slash
        for inner_path, reason in _walk(path, why_skip):
            if reason:
                skipped.setdefault(reason, []).append(inner_path)
            else:
                files.append(InputFile(inner_path, inner_path[len(prefix) :], in_folder=True))
        if len(files) == files_before:
            raise HmmError(f"{path}: the folder has no text files")
    notes = [
        f"Skipped {plural(len(names), 'item')} ({reason}): {listed(names, PATHS_NAMED)}"
        for reason, names in skipped.items()
    ]
    return Found(files, notes)


def _walk(folder: str, why_skip: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """The path of each file under a folder, with the reason to pass over it, or "" to read it.

    A folder that is passed over is given once, and is not entered. `why_skip` is the caller's test.
    """
    try:
        with os.scandir(folder) as entries:
            ordered = sorted(entries, key=lambda entry: entry.name)
    except OSError:
        yield folder, ""  # as if it were a file, so that reading it says what is wrong
        return
    for entry in ordered:
        if entry.name.startswith("."):
            yield entry.path, "hidden"
        elif reason := why_skip(entry.path):
            yield entry.path, reason
        elif entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, why_skip)
        elif entry.is_file() and _is_text(entry.path):
            yield entry.path, ""
        else:
            yield entry.path, "not text"


def _is_text(path: str) -> bool:
    """Whether a file is text, going by a well-known extension or else by its first bytes."""
    name = path.lower().removesuffix(".gz")
    if name.endswith(_BINARY_EXTENSIONS):
        return False
    if name.endswith(_TEXT_EXTENSIONS) or path.lower().endswith(".gz"):
        return True
    try:
        with open(path, "rb") as file:
            start = file.read(_SNIFFED_BYTES)
    except OSError:
        return True  # so that reading it says what is wrong
    # Binary files have zero bytes, but so has text in UTF-16.
    return b"\0" not in start or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
