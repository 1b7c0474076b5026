"""Reads a file or a pipe as blocks of whole lines, each as soon as it has arrived."""

import codecs
import io
import re
import sys
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError

STDIN = "-"
BOM = "\ufeff"
BLOCK_BYTES = 1 << 19  # about 100,000 words: the more, the more repeats there are to spot
MAX_CHARACTERS = 10_000_000  # in a line, a paragraph or a sentence
SAMPLE_LINES = 1000  # from which a file's layout is chosen
SAMPLE_CHARACTERS = 1_000_000  # or fewer lines, if they are long: more would only slow the choice

_BARE_RETURNS = re.compile(r"(?<!\r)\r++(?!\n)")


class Block(NamedTuple):
    """Whole lines of a file. They end in LF or CRLF, bar perhaps the file's last."""

    text: str
    source: str
    line: int = 1  # the number of its first line
    offset: int = 0  # how many characters came before it
    file: int = 1  # which of a command's files it is from
    records: int = 0  # how many rows of a spreadsheet came before it, where that matters
    opening: str = ""  # the file's byte-order mark, if it had one
    returns: tuple[int, ...] = ()  # the lines, by number, whose LF was a lone CR in the file

    def error(self, index: int, problem: str) -> HmmError:
        """An error at one of this block's lines, counted from 0."""
        return HmmError(f"{self.source}, line {self.line + index}: {problem}")

    def after(self, text: str) -> "Block":
        """The block that follows this one."""
        line = self.line + self.text.count("\n")
        returns = self.returns[bisect_left(self.returns, line) :]
        offset = self.offset + len(self.text)
        return self._replace(text=text, line=line, offset=offset, returns=returns)

    def last_line(self) -> int:
        """The number of its last line."""
        return self.line + self.text.count("\n", 0, -1)

    def joined_to(self, later: "Block") -> "Block":
        """This block and the one that follows it, as one."""
        return self._replace(text=self.text + later.text, returns=self.returns + later.returns)

    def lines(self) -> list[str]:
        """The lines, without their LF."""
        return self.text.removesuffix("\n").split("\n")

    def rewritten(self, records: Iterable[str]) -> str:
        """As many new lines as this block has, with the marks that reading took off put back."""
        text = "\n".join([*records, ""])
        if self.returns:
            lines = enumerate(text.split("\n")[:-1], self.line)
            returns = set(self.returns)
            text = "".join(line + ("\r" if n in returns else "\n") for n, line in lines)
        return self.opening + text if self.offset == 0 else text


def source_name(path: str) -> str:
    """What to call a file in a message."""
    return "standard input" if path == STDIN else path


def check_encoding(name: str) -> None:
    """Refuse a name that is not one of Python's text encodings."""
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise UsageError(f"`encoding` is {name!r}, which is not a text encoding") from None


def read_blocks(path: str, encoding: str | None = None, file: int = 1) -> Iterator[Block]:
    """Read a file, a `.gz` file or, given "-", standard input.

    With no `encoding` it must be UTF-8, and there is no option by which to name another.
    """
    block = Block("", source_name(path), file=file)
    decoder = codecs.getincrementaldecoder(encoding or "utf-8")()
    pending, start = "", b""
    for data in _read_bytes(path):
        start += data[: 4 - len(start)]
        try:
            pending += decoder.decode(data, final=not data)
        except UnicodeError as error:
            lines = data[: getattr(error, "start", 0)].count(b"\n")
            raise block.after("").error(lines, _advice(encoding, start, data)) from None
        if "\0" in pending:
            lines = pending.partition("\0")[0].count("\n")
            raise block.after("").error(lines, _advice(encoding, start, data))
        if not block.text and pending.startswith(BOM):
            pending, block = pending[1:], block._replace(opening=BOM)
        if len(pending) > MAX_CHARACTERS and "\n" not in pending[:MAX_CHARACTERS]:
            raise block.after("").error(0, f"a line is limited to {MAX_CHARACTERS:,} characters")
        # A return at the very end may yet turn out to be half of a CRLF.
        end = pending.rfind("\n") + 1 or pending.rstrip("\r").rfind("\r") + 1
        text, pending = (pending[:end], pending[end:]) if data else (pending, "")
        if text:
            block = _without_bare_returns(block.after(text))
            yield block


def _without_bare_returns(block: Block) -> Block:
    """A block in which a CR that ends a line on its own, as on old Macs, has become an LF."""
    if "\r" not in block.text:
        return block
    text = _BARE_RETURNS.sub(lambda returns: "\n" * len(returns[0]), block.text)
    if text == block.text:
        return block
    line_ends = (block.text[match.start()] for match in re.finditer("\n", text))
    returns = tuple(line for line, end in enumerate(line_ends, block.line) if end == "\r")
    return block._replace(text=text, returns=returns)


def peek(
    blocks: Iterator[Block], is_last: Callable[[list[str]], bool] | None = None
) -> tuple[list[str], Iterator[Block]]:
    """Sample a file's first lines. Returns them, and the blocks from the start again.

    `is_last` is asked after each line, so the sample never depends on how the bytes arrived.
    """
    seen: list[Block] = []
    lines: list[str] = []
    characters = 0
    for block in blocks:
        seen.append(block)
        for line in block.text.removesuffix("\n").split("\n", SAMPLE_LINES):
            lines.append(line.removeprefix(BOM))
            characters += len(line)
            is_full = len(lines) == SAMPLE_LINES or characters > SAMPLE_CHARACTERS
            if is_full or (is_last and is_last(lines)):
                return lines, chain(seen, blocks)
    return lines, iter(seen)


def regroup(blocks: Iterable[Block], complete: Callable[[Block], int]) -> Iterator[Block]:
    """Cut blocks again so that no sentence straddles two.

    `complete` says how many of a block's characters lie before the last sentence end in it.
    """
    held, searched = None, 0
    for block in blocks:
        held = held.joined_to(block) if held else block
        # An endless sentence is searched again only when it has grown by half.
        if searched < 1 << 16 or 2 * len(held.text) > 3 * searched:
            if end := complete(held):
                whole = held._replace(text=held.text[:end])
                yield whole
                held = whole.after(held.text[end:])
            searched = len(held.text)
        if len(held.text) > MAX_CHARACTERS:
            problem = f"a sentence or paragraph is limited to {MAX_CHARACTERS:,} characters"
            raise held.error(0, problem)
    if held and held.text:
        yield held


def through_blank_line(block: Block) -> int:
    """The number of characters up to the end of a block's last blank line."""
    match = re.match(r"(?s)(?:.*\n)?[ \t\r]*+\n", block.text)
    return match.end() if match else 0


def _advice(encoding: str | None, start: bytes, data: bytes) -> str:
    """Say that the encoding is wrong, and which is right if the bytes themselves show that."""
    if not encoding:
        return "this is not UTF-8 text: save it as UTF-8"
    marks = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF32_BE: "utf-32", codecs.BOM_UTF8: "utf-8"}
    marks |= {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
    names = [name for mark, name in marks.items() if start.startswith(mark)]
    if b"\0" in data:
        order = "le" if data[1::2].count(0) > data[::2].count(0) else "be"
        if b"\0\0" not in data and data.count(0) > max(1, len(data) / 50):
            names.append(f"utf-16-{order}")
    elif "\ufffd" not in codecs.utf_8_decode(data, "replace", False)[0]:
        names.append("utf-8")
    elif not names:  # any bytes at all are valid in most code pages, so none can be told apart
        return (
            f"this is not {encoding} text: save it as UTF-8, or name the encoding that it was "
            "saved in with `encoding`"
        )
    if not names or codecs.lookup(names[0]) == codecs.lookup(encoding):
        return f"this is not {encoding} text, but a binary or damaged file"
    return f"this is not {encoding} text: name its encoding, such as with `encoding={names[0]!r}`"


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
            read = files.enter_context(open(path, "rb", buffering=0)).read
        try:
            while data := read(BLOCK_BYTES):
                yield data
        except (EOFError, OSError, zlib.error) as error:
            problem = getattr(error, "strerror", None) or error
            raise HmmError(f"{source_name(path)}: {problem}") from None
    yield b""
