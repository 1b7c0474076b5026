"""Downloads a treebank's file and checks it. Nothing else in the package uses the network."""

import hashlib
import time
from collections.abc import Callable, Iterator
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from hmm_cli.errors import HmmError
from hmm_cli.languages.catalogue import RemoteFile

TIMEOUT = 30  # seconds for which a server may say nothing
SLOWEST_RATE = 1000  # bytes a second, on average: at less, a treebank would take hours
MAX_BYTES = 300_000_000  # several times the size of the largest treebank
PIECE_BYTES = 1 << 16

_RATE_LIMITED = (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)

Progress = Callable[[int, int | None], None]  # takes the bytes so far, and their total if known


class DownloadError(HmmError):
    """A file could not be fetched whole. The message is a clause that gives the cause."""


def download(file: RemoteFile, path: Path, progress: Progress) -> None:
    """Save a file at a path, or raise an error unless it is exactly the one in the catalogue."""
    with path.open("wb") as saved:
        for piece in _pieces(file.address, progress):
            saved.write(piece)
    content = path.read_bytes()
    if blob_id(content) == file.blob_id:
        return
    if content.lstrip().startswith(b"<"):
        raise DownloadError("a web page came in its place, perhaps from a proxy or a sign-in page")
    raise DownloadError("the file has been cut off or altered, since its checksum is wrong")


def blob_id(content: bytes) -> str:
    """The checksum by which git knows a file's contents."""
    checksum = hashlib.sha1(b"blob %d\0" % len(content))
    checksum.update(content)
    return checksum.hexdigest()


def _pieces(address: str, progress: Progress) -> Iterator[bytes]:
    """Yield the bytes at an address as they come. Any failure on the way is a `DownloadError`."""
    try:
        with urlopen(address, timeout=TIMEOUT) as reply:
            yield from _within_limits(reply, progress)
    except DownloadError:
        raise
    except HTTPError as error:
        raise DownloadError(_refusal(error)) from None
    except URLError as error:
        raise DownloadError(_network_fault(error.reason)) from None
    except (OSError, HTTPException, ValueError) as error:  # the last is for a malformed address
        raise DownloadError(_network_fault(error)) from None


def _within_limits(reply: HTTPResponse, progress: Progress) -> Iterator[bytes]:
    """Yield a reply's bytes, but give up on one that is endless or barely moving."""
    length = reply.headers.get("Content-Length", "")
    total = int(length) if length.isdecimal() else None
    start = time.monotonic()
    received = 0
    while piece := reply.read1(PIECE_BYTES):
        received += len(piece)
        if max(received, total or 0) > MAX_BYTES:
            raise DownloadError(f"the reply is over {MAX_BYTES:,} bytes long, which no treebank is")
        if time.monotonic() - start > TIMEOUT + received / SLOWEST_RATE:
            raise DownloadError("the server is sending it too slowly")
        progress(received, total)
        yield piece
    if total and received < total:
        raise DownloadError(f"the file was cut off after {received:,} of its {total:,} bytes")


def _refusal(error: HTTPError) -> str:
    """Put a server's refusal into words."""
    answer = f"the server answered {error.code} {error.reason}"
    if error.code in _RATE_LIMITED:
        return f"{answer}. It may be limiting requests, so try again later"
    return answer


def _network_fault(reason: BaseException | str) -> str:
    """Put a failure to connect or to read into words."""
    if isinstance(reason, TimeoutError):
        return f"the server did not answer for {TIMEOUT} seconds"
    detail = reason.strerror if isinstance(reason, OSError) and reason.strerror else reason
    return f"the connection failed ({detail})"
