"""Writes a file so that it is, at every moment, either the old one or the new one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Give a draft to write to, which takes the file's place only if all goes well."""
    exists = os.path.exists(path)
    if exists and not os.path.isfile(path):  # a device or a pipe has no contents to lose
        with open(path, "wb") as stream:
            yield stream
        return
    target = os.path.realpath(path) if os.path.islink(path) else path  # a link stays a link
    draft = os.path.join(os.path.dirname(target), f".hmm-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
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
