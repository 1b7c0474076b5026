"""Finds the text files in folders."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from hmm_cli.errors import HmmError, listed
from hmm_cli.figures import plural

_TEXT_EXTENSIONS = (".txt", ".csv", ".tsv")
# Files that are not plain text, and that need not have a zero byte near their start to show it.
_BINARY_EXTENSIONS = (
    *(".pdf", ".ps", ".eps", ".rtf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".ods", ".epub"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".tif", ".tiff", ".webp", ".bmp", ".ico"),
    *(".mp3", ".mp4", ".wav", ".ogg", ".zip", ".tar", ".bz2", ".xz", ".7z", ".pyc"),
)
_SNIFFED_BYTES = 4096


class InputFile(NamedTuple):
    """A file to read."""

    path: str
    name: str  # its path within the folder that was named, or else its own name
    in_folder: bool = False


class Found(NamedTuple):
    """Files, and what was passed over."""

    files: list[InputFile]
    notes: list[str]


def find_files(paths: Iterable[str], why_skip: Callable[[str], str] = lambda _: "") -> Found:
    """Each path that is not a folder, and every text file in those that are, in sorted order.

    `why_skip` gives the caller's reason, if it has one, to pass over something in a folder.
    """
    files: list[InputFile] = []
    skipped: dict[str, list[str]] = {}
    for path in paths:
        if path == "-" or not os.path.isdir(path):
            files.append(InputFile(path, os.path.basename(path)))
            continue
        before, start = len(files), len(os.path.join(path, ""))
        for entry, reason in _walk(path, why_skip):
            if reason:
                skipped.setdefault(reason, []).append(entry)
            else:
                files.append(InputFile(entry, entry[start:], True))
        if len(files) == before:
            raise HmmError(f"{path}: the folder has no text files")
    notes = [
        f"Skipped {plural(len(names), 'item')} ({why}): {listed(names, 5)}"
        for why, names in skipped.items()
    ]
    return Found(files, notes)


def _walk(folder: str, why_skip: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Each file, or folder that is not entered, with any reason to pass over it."""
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
        else:
            yield entry.path, "" if entry.is_file() and _is_text(entry.path) else "not text"


def _is_text(path: str) -> bool:
    """Go by the extension if it is a well-known one, and else by the zero bytes of binary files."""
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
    return b"\0" not in start or start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
