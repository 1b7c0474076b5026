"""Reads a file or a pipe as blocks of whole lines, each as soon as it has arrived."""

import codecs
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import NamedTuple

from hmm_cli.errors import HmmError

STDIN = "-"
BOM = "\ufeff"
BLOCK_BYTES = 1 << 19  # about 100,000 words: the more, the more repeats there are to spot
MAX_CHARACTERS = 10_000_000  # in a line, a paragraph or a sentence

_BARE_RETURNS = re.compile(r"(?<!\r)\r++(?!\n)")
_THROUGH_BLANK_LINE = re.compile(r"(?:.*\n)?[ \t\r]*+\n", re.DOTALL)


class Block(NamedTuple):
    """Whole lines of a file. They end in LF or CRLF, bar perhaps the file's last."""

    text: str
    source: str
    line: int = 1  # the number of its first line
    offset: int = 0  # how many characters came before it
    file: int = 1  # which of a command's files it is from

    def error(self, index: int, problem: str) -> HmmError:
        """An error at one of this block's lines, counted from 0."""
        return HmmError(f"{self.source}, line {self.line + index}: {problem}")

    def after(self, text: str) -> "Block":
        """The block that follows this one."""
        line, offset = self.line + self.text.count("\n"), self.offset + len(self.text)
        return self._replace(text=text, line=line, offset=offset)

    def lines(self, mark: str = "") -> list[str]:
        """The lines, without their LF, and with `mark` for any byte-order mark."""
        return self.text.replace(BOM, mark).removesuffix("\n").split("\n")


def source_name(path: str) -> str:
    """What to call a file in a message."""
    return "standard input" if path == STDIN else path


def read_blocks(path: str, encoding: str = "utf-8", file: int = 1) -> Iterator[Block]:
    """Read a file, a `.gz` file or, given "-", standard input."""
    block = Block("", source_name(path), file=file)
    decoder = codecs.getincrementaldecoder(encoding)()
    advice = f"this is not {encoding} text: name its encoding with --encoding, such as "
    pending = ""
    for data in _read_bytes(path):
        try:
            pending += decoder.decode(data, final=not data)
        except UnicodeError as error:
            lines = data[: getattr(error, "start", 0)].count(b"\n")
            raise block.after("").error(lines, advice + "latin-1 or utf-16") from None
        if "\0" in pending:
            raise block.after("").error(pending.partition("\0")[0].count("\n"), advice + "utf-16")
        if not block.text:
            pending = pending.removeprefix(BOM)
        if len(pending) > MAX_CHARACTERS and "\n" not in pending[:MAX_CHARACTERS]:
            raise block.after("").error(0, f"a line is limited to {MAX_CHARACTERS:,} characters")
        # A return at the very end may yet turn out to be half of a CRLF.
        end = pending.rfind("\n") + 1 or pending.rstrip("\r").rfind("\r") + 1
        text, pending = (pending[:end], pending[end:]) if data else (pending, "")
        if "\r" in text:
            text = _BARE_RETURNS.sub(lambda returns: "\n" * len(returns[0]), text)
        if text:
            yield (block := block.after(text))


def regroup(blocks: Iterable[Block], complete: Callable[[Block], int]) -> Iterator[Block]:
    """Cut blocks again so that no sentence straddles two.

    `complete` says how many of a block's characters lie before the last sentence end in it.
    """
    held: Block | None = None
    for block in blocks:
        end = complete(block)
        held = held._replace(text=held.text + block.text) if held else block
        if end:
            end += len(held.text) - len(block.text)
            whole = held._replace(text=held.text[:end])
            yield whole
            held = whole.after(held.text[end:])
        elif len(held.text) > MAX_CHARACTERS:
            raise held.error(
                0, f"a sentence or paragraph is limited to {MAX_CHARACTERS:,} characters"
            )
    if held and held.text:
        yield held


def through_blank_line(block: Block) -> int:
    """The number of characters up to the end of a block's last blank line."""
    match = _THROUGH_BLANK_LINE.match(block.text)
    return match.end() if match else 0


def _read_bytes(path: str) -> Iterator[bytes]:
    """Whatever bytes are ready, again and again, and then an empty read."""
    read: Callable[[int], bytes]
    with ExitStack() as files:
        if path.lower().endswith(".gz"):
            import gzip

            read = files.enter_context(gzip.open(path)).read
        elif path == STDIN:
            read = sys.stdin.buffer.read1  # type: ignore[union-attr]
        else:
            read = files.enter_context(open(path, "rb")).read1
        try:
            while data := read(BLOCK_BYTES):
                yield data
        except (EOFError, OSError, zlib.error) as error:
            raise HmmError(f"{path}: {error}") from None
    yield b""
