"""Reads a file or a pipe as blocks of whole lines, each as soon as it has arrived.

A block knows where it lies in its file, for messages, and what reading took off it (a byte-order
mark, or the lone CRs that end lines on old Macs), so that a table can be given back as it came.
`peek` samples the first lines without using them up, and `regroup` moves the cuts to sentence ends.
"""

import codecs
import io
import re
import sys
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import NamedTuple, cast
lazy import gzip

from hmm_cli.errors import HmmError, UsageError
from hmm_cli.formats.encoding_advice import LONGEST_MARK, encoding_advice

STDIN = "-"
BOM = "\ufeff"
BLOCK_BYTES = 1 << 19  # about 100,000 words: the more, the more repeats there are to spot
MAX_CHARACTERS = 10_000_000  # in a line, a paragraph or a sentence
SAMPLE_LINES = 1000  # from which a file's layout is chosen
SAMPLE_CHARACTERS = 1_000_000  # or fewer lines, if they are long: more would only slow the choice
# A sentence longer than this is searched for its end again only when it has grown by this factor.
# Searching after every small read from a pipe would take time in the square of its length.
_LONG_SENTENCE = 1 << 16  # characters
_GROWTH = 1.5

_BARE_RETURNS = re.compile(r"(?<!\r)\r++(?!\n)")  # CRs that are no part of a CRLF or a CRCRLF
_THROUGH_BLANK_LINE = re.compile(r"(?s)(?:.*\n)?[ \t\r]*+\n")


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
    origins: tuple[int, ...] = ()  # if its lines are a document's paragraphs, where each started

    def error(self, index: int, problem: str) -> HmmError:
        """An error at one of this block's lines, counted from 0."""
        return HmmError(f"{self.source}, line {self.line + index}: {problem}")

    def after(self, text: str) -> Block:
        """A block of the text that comes straight after this block in its file."""
        line = self.line + self.text.count("\n")
        returns = self.returns[bisect_left(self.returns, line) :]
        offset = self.offset + len(self.text)
        return self._replace(text=text, line=line, offset=offset, returns=returns)

    def last_line(self) -> int:
        """The number, in the file, of this block's last line."""
        return self.origins[-1] if self.origins else self.line + self.text.count("\n", 0, -1)

    def joined_to(self, later: Block) -> Block:
        """This block and the one that follows it, as one."""
        return self._replace(text=self.text + later.text, returns=self.returns + later.returns)

    def lines(self) -> list[str]:
        """The lines, without their LF."""
        return self.text.removesuffix("\n").split("\n")

    def rewritten(self, records: Iterable[str]) -> str:
        """The text of new records that replace this block's lines, with as many lines in all.

        The file's byte-order mark and lone CRs, which reading took off, are put back.
        """
        text = "\n".join([*records, ""])
        if self.returns:
            returns = set(self.returns)
            lines = text.split("\n")[:-1]
            text = "".join(
                line + ("\r" if number in returns else "\n")
                for number, line in enumerate(lines, self.line)
            )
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
    """Read a file, a `.gz` file or, given "-", standard input, as blocks of whole lines.

    With no `encoding` it must be UTF-8, and there is no option by which to name another. `file`
    says which of a command's files this is.
    """
    block = Block("", source_name(path), file=file)  # the latest, which is empty before the first
    decoder = codecs.getincrementaldecoder(encoding or "utf-8")()
    pending = ""  # text that has been decoded, but is not yet in a block
    first_bytes = b""
    for data in _read_bytes(path):
        at_end = not data
        first_bytes += data[: LONGEST_MARK - len(first_bytes)]
        try:
            pending += decoder.decode(data, final=at_end)
        except UnicodeError as error:
            good_lines = data[: getattr(error, "start", 0)].count(b"\n")
            advice = encoding_advice(encoding, first_bytes, data)
            raise block.after("").error(good_lines, advice) from None
        if "\0" in pending:  # valid in UTF-8, but the sign of a binary file or of UTF-16
            good_lines = pending.count("\n", 0, pending.index("\0"))
            raise block.after("").error(good_lines, encoding_advice(encoding, first_bytes, data))
        if not block.text and pending.startswith(BOM):
            pending = pending.removeprefix(BOM)
            block = block._replace(opening=BOM)
        if len(pending) > MAX_CHARACTERS and "\n" not in pending[:MAX_CHARACTERS]:
            raise block.after("").error(0, f"a line is limited to {MAX_CHARACTERS:,} characters")
        end = len(pending) if at_end else _through_last_line_end(pending)
        if end:
            block = _without_bare_returns(block.after(pending[:end]))
            pending = pending[end:]
            yield block


def _through_last_line_end(text: str) -> int:
    """The number of characters up to a text's last LF or, if it has none, its last lone CR."""
    if "\n" in text:
        return text.rindex("\n") + 1
    # A CR at the very end may yet turn out to be half of a CRLF.
    return text.rstrip("\r").rfind("\r") + 1


def _without_bare_returns(block: Block) -> Block:
    """A block in which a CR that ends a line on its own, as on old Macs, has become an LF."""
    if "\r" not in block.text:
        return block
    text = _BARE_RETURNS.sub(lambda returns: "\n" * len(returns[0]), block.text)
    if text == block.text:
        return block
    # The two texts have the same length, so each LF lies where its line's end was written.
    line_ends = (block.text[match.start()] for match in re.finditer("\n", text))
    returns = tuple(line for line, end in enumerate(line_ends, block.line) if end == "\r")
    return block._replace(text=text, returns=returns)


def peek(
    blocks: Iterator[Block], is_last: Callable[[list[str]], bool] | None = None
) -> tuple[list[str], Iterator[Block]]:
    """Sample a file's first lines. Returns them, and the blocks from the start again.

    `is_last` is given the lines so far, and may end the sample early. It is asked after each line,
    so the sample never depends on how the bytes arrived.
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
    held: Block | None = None  # the text that has been read but not yet passed on
    searched = 0  # how many of its characters are known to hold no sentence end
    for block in blocks:
        held = held.joined_to(block) if held else block
        if searched < _LONG_SENTENCE or len(held.text) > _GROWTH * searched:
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
    """The number of characters up to the end of a block's last blank line, or 0 if none is."""
    match = _THROUGH_BLANK_LINE.match(block.text)
    return match.end() if match else 0


def _read_bytes(path: str) -> Iterator[bytes]:
    """A file's bytes, in whatever amounts are ready, and then b"" to mark the end."""
    read: Callable[[int], bytes]
    with ExitStack() as files:
        if path.lower().endswith(".gz"):
            read = files.enter_context(gzip.open(path)).read
        elif path == STDIN:
            read = cast(io.BufferedReader, sys.stdin.buffer).read1  # which waits for no more
        else:
            read = files.enter_context(open(path, "rb", buffering=0)).read
        try:
            while data := read(BLOCK_BYTES):
                yield data
        except (EOFError, OSError, zlib.error) as error:
            problem = getattr(error, "strerror", None) or error
            raise HmmError(f"{source_name(path)}: {problem}") from None
    yield b""
