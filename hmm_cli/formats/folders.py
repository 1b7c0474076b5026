"""Finds the text files in folders."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from hmm_cli.errors import HmmError, listed
from hmm_cli.figures import plural


class InputFile(NamedTuple):
    """A file to read."""

    path: str
    name: str  # its path within the folder that was named, or else its own name
    in_folder: bool = False


class Found(NamedTuple):
    """Files, and what was passed over."""

    files: list[InputFile]
    notes: list[str]


def find_files(paths: Iterable[str], is_output: Callable[[str], bool] = lambda _: False) -> Found:
    """Each path that is not a folder, and every text file in those that are, in sorted order."""
    files: list[InputFile] = []
    skipped: dict[str, list[str]] = {}
    for path in paths:
        if path == "-" or not os.path.isdir(path):
            files.append(InputFile(path, os.path.basename(path)))
            continue
        before, start = len(files), len(os.path.join(path, ""))
        for entry, reason in _walk(path, is_output):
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


def _walk(folder: str, is_output: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
    """Each file, or folder that is not entered, with any reason to pass over it."""
    with os.scandir(folder) as entries:
        ordered = sorted(entries, key=lambda entry: entry.name)
    for entry in ordered:
        if entry.name.startswith("."):
            yield entry.path, "hidden"
        elif is_output(entry.path):
            yield entry.path, "the output"
        elif entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, is_output)
        else:
            yield entry.path, "" if entry.is_file() and _is_text(entry.path) else "not text"


def _is_text(path: str) -> bool:
    """Go by the extension if it is a well-known one, and else by the zero bytes of binary files."""
    name = path.lower().removesuffix(".gz")
    if name.endswith(".txt"):
        return True
    from mimetypes import types_map

    if kind := types_map.get(os.path.splitext(name)[1]):
        return kind.startswith("text/")
    try:
        with open(path, "rb") as file:
            return name != path.lower() or b"\0" not in file.read(4096)
    except OSError:
        return True  # so that reading it says what is wrong
