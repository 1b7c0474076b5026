"""Writes a file so that it is, at every moment, either the old one or the new one."""

import errno
import os
import re
import signal
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO, TypeAlias

from hmm_cli.errors import HmmError

StrPath: TypeAlias = str | os.PathLike[str]
Write: TypeAlias = Callable[[bytes], object]

# The signals that end a process without raising an exception in it. Windows has no SIGHUP.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
COMPRESSION_LEVEL = 6  # the gzip command's own. Level 9 is several times slower, to save little

_OPEN_STREAM = re.compile(r"/dev/std(?:out|err)|/(?:dev|proc/\w+)/fd/\d+")
_ANYONE_MAY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH

_drafts: set[str] = set()  # that are being written now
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
    if not (os.access(path, os.W_OK) and os.stat(path).st_mode & _ANYONE_MAY_WRITE):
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
            import gzip

            packer = gzip.GzipFile("", "wb", COMPRESSION_LEVEL, file, mtime=0)
            yield files.enter_context(packer).write
        else:
            yield file.write


@contextmanager
def confirming(path: str, problem: str) -> Iterator[Write]:
    """Give a function that writes nothing, and raises `problem` unless the file has those bytes."""
    import gzip

    with gzip.open(path) if is_compressed(path) else open(path, "rb") as file:

        def compare(data: bytes) -> None:
            if file.read(len(data)) != data:
                raise HmmError(problem)

        yield compare
        if file.read(1):
            raise HmmError(problem)


def discard_drafts() -> None:
    """Remove every draft and let no other be started, because the process is about to end."""
    _drafts_lock.acquire()
    for draft in _drafts:
        with suppress(OSError):
            os.unlink(draft)


@contextmanager
def _draft(path: StrPath) -> Iterator[BinaryIO]:
    """A hidden file beside `path`, which is renamed to it at the end or removed after an error."""
    check_writable(path)
    exists = os.path.exists(path)
    target = os.path.realpath(path) if os.path.islink(path) else path  # a link stays a link
    draft = os.path.join(os.path.dirname(target), f".hmm-{os.urandom(6).hex()}.tmp")
    try:
        with _drafts_lock:
            _drafts.add(draft)
            open(draft, "xb").close()
        with open(draft, "r+b") as file:
            if exists:
                os.chmod(draft, os.stat(target).st_mode)
            yield file
            if exists:  # the new contents must be on the disk before the old ones go
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.filename in (None, draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        with _drafts_lock:
            _drafts.discard(draft)
