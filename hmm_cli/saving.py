"""Writes a file so that it is, at every moment, either the old one or the new one.

The new contents go to a hidden *draft* in the same folder, which is renamed over the file once it
is complete. After an error or a signal the draft is removed, and the file is as it was.
"""

import errno
import os
import re
import signal
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO
lazy import gzip

from hmm_cli.errors import HmmError

type StrPath = str | os.PathLike[str]
type Write = Callable[[bytes], object]

# The signals that end a process without raising an exception in it. Windows has no SIGHUP.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
COMPRESSION_LEVEL = 6  # the gzip command's own. Level 9 is several times slower, to save little

# The names under which a process finds what the shell has opened for it.
_OPEN_STREAM = re.compile(r"/dev/std(?:out|err)|/(?:dev|proc/\w+)/fd/\d+")
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_DRAFT_NAME_BYTES = 6  # random ones, so that two processes do not choose the same name

_drafts: set[str] = set()  # the paths of the drafts that are being written now
# It is re-entrant because a signal's handler may interrupt the thread that holds it.
_drafts_lock = threading.RLock()


def is_compressed(path: StrPath) -> bool:
    """Whether a file's name says that it is compressed with gzip."""
    return os.fspath(path).lower().endswith(".gz")


def is_stream(path: StrPath) -> bool:
    """Whether a path is a device, a pipe or a file that the shell has opened, as `/dev/fd/3` is."""
    if _OPEN_STREAM.fullmatch(os.fspath(path)):
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def check_writable(path: StrPath) -> None:
    """Refuse a read-only file. Renaming a draft over it would work, so nothing else would."""
    if not os.path.isfile(path):
        return
    # `access` lets root write to anything, so the file's mode is consulted too.
    if not (os.access(path, os.W_OK) and os.stat(path).st_mode & _WRITE_BITS):
        raise PermissionError(errno.EACCES, "the file is read-only", os.fspath(path))


@contextmanager
def replacing(path: StrPath) -> Iterator[Write]:
    """Give a function that writes to a draft, which takes the file's place only if all goes well.

    If the name ends in `.gz`, what is written is compressed.
    """
    file: BinaryIO
    with ExitStack() as files:
        if is_stream(path):  # it has no contents to lose, or the shell has chosen what to keep
            file = files.enter_context(open(path, "ab"))
        else:
            file = files.enter_context(_draft(path))
        if is_compressed(path):
            # With no name and no time in the header, the same contents give the same bytes.
            compressor = gzip.GzipFile(
                filename="", mode="wb", compresslevel=COMPRESSION_LEVEL, fileobj=file, mtime=0
            )
            yield files.enter_context(compressor).write
        else:
            yield file.write


@contextmanager
def confirming(path: str, problem: str) -> Iterator[Write]:
    """Give a function that takes bytes as a writer would, but only compares them with a file.

    Unless they add up to exactly the file's contents, an error is raised that says `problem`.
    """
    with gzip.open(path) if is_compressed(path) else open(path, "rb") as file:

        def compare(data: bytes) -> None:
            if file.read(len(data)) != data:
                raise HmmError(problem)

        yield compare
        if file.read(1):  # the file has more than was written
            raise HmmError(problem)


def discard_drafts() -> None:
    """Remove every draft and let no other be started, because the process is about to end."""
    _drafts_lock.acquire()  # and never released
    for draft in _drafts:
        with suppress(OSError):
            os.unlink(draft)


@contextmanager
def scratch_file(beside: StrPath) -> Iterator[str]:
    """Make an empty, hidden file in the folder of another. It goes at the end, or at a signal."""
    name = f".hmm-{os.urandom(_DRAFT_NAME_BYTES).hex()}.tmp"
    path = os.path.join(os.path.dirname(beside), name)
    try:
        with _drafts_lock:  # so that `discard_drafts` knows of every draft that exists
            _drafts.add(path)
            open(path, "xb").close()
        yield path
    except OSError as error:
        if error.filename in (None, path):
            # The user has never heard of this file, so the error names the other.
            raise OSError(error.errno, error.strerror, os.fspath(beside)) from None
        raise
    finally:
        with suppress(OSError):
            os.unlink(path)
        with _drafts_lock:
            _drafts.discard(path)


@contextmanager
def _draft(path: StrPath) -> Iterator[BinaryIO]:
    """Open a hidden file beside `path`. It becomes `path` at the end, or goes after an error."""
    check_writable(path)
    exists = os.path.exists(path)
    target = os.path.realpath(path) if os.path.islink(path) else path  # a link stays a link
    with scratch_file(target) as draft:
        with open(draft, "r+b") as file:
            if exists:
                os.chmod(draft, os.stat(target).st_mode)
            yield file
            if exists:  # the new contents must be on the disk before the old ones go
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, target)
