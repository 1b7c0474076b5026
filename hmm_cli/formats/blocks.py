"""Reads a file or a pipe as blocks of whole lines, each as soon as it has arrived."""

import codecs
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import NamedTuple

from hmm_cli.errors import HmmError

STDIN = "-"
BOM = "\ufeff"
BLOCK_BYTES = 1 << 19  # about 100,000 words: the more, the more repeats there are to spot
MAX_CHARACTERS = 10_000_000  # in a line, a paragraph or a sentence
SAMPLE_LINES = 1000  # from which a file's layout is chosen
SAMPLE_LINE_CHARACTERS = 2000  # a row is seldom this long, and more would only slow the choice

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
    newline: str = "\n"  # what LF stands for: CR, in a file that has only those

    def error(self, index: int, problem: str) -> HmmError:
        """An error at one of this block's lines, counted from 0."""
        return HmmError(f"{self.source}, line {self.line + index}: {problem}")

    def after(self, text: str) -> "Block":
        """The block that follows this one."""
        line, offset = self.line + self.text.count("\n"), self.offset + len(self.text)
        return self._replace(text=text, line=line, offset=offset)

    def lines(self) -> list[str]:
        """The lines, without their LF."""
        return self.text.removesuffix("\n").split("\n")

    def rewritten(self, lines: Iterable[str]) -> str:
        """Lines in place of this block's, with the marks that reading took off."""
        return self.opening * (not self.offset) + "\n".join([*lines, ""]).replace(
            "\n", self.newline
        )


def source_name(path: str) -> str:
    """What to call a file in a message."""
    return "standard input" if path == STDIN else path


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
        if "\r" in text:
            if not block.text and "\n" not in text + pending:
                block = block._replace(newline="\r")
            text = _BARE_RETURNS.sub(lambda returns: "\n" * len(returns[0]), text)
        if text:
            yield (block := block.after(text))


def peek(
    blocks: Iterator[Block], is_last: Callable[[list[str]], bool] | None = None
) -> tuple[list[str], Iterator[Block]]:
    """Sample a file's first lines. Returns them, and the blocks from the start again.

    `is_last` is asked after each line, so the sample never depends on how the bytes arrived.
    """
    seen: list[Block] = []
    lines: list[str] = []
    for block in blocks:
        seen.append(block)
        for line in block.text.removesuffix("\n").split("\n", SAMPLE_LINES):
            lines.append(line[:SAMPLE_LINE_CHARACTERS].removeprefix(BOM))
            if len(lines) == SAMPLE_LINES or (is_last and is_last(lines)):
                return lines, chain(seen, blocks)
    return lines, iter(seen)


def regroup(blocks: Iterable[Block], complete: Callable[[Block], int]) -> Iterator[Block]:
    """Cut blocks again so that no sentence straddles two.

    `complete` says how many of a block's characters lie before the last sentence end in it.
    """
    held, searched = None, 0
    for block in blocks:
        held = held._replace(text=held.text + block.text) if held else block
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
    """Say which encoding to name, going by a byte-order mark or by where the zero bytes are."""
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
    else:
        names.append("cp1252" if re.search(rb"[\x80-\x9f]", data) else "latin-1")
    if not names or codecs.lookup(names[0]) == codecs.lookup(encoding):
        return f"this is not {encoding} text, but a binary or damaged file"
    return f"this is not {encoding} text: name its encoding, such as with --encoding {names[0]}"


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
            raise HmmError(f"{path}: {error}") from None
    yield b""
