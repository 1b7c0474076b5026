"""Running text, raw or already cut into tokens."""

import re
from collections.abc import Sequence
from itertools import pairwise, starmap

import numpy as np

from hmm_cli.arrays import Bools, Ints
from hmm_cli.formats.blocks import BOM, Block
from hmm_cli.formats.passage import Passage
from hmm_cli.tokenise.pieces import SENTENCE_FINAL
from hmm_cli.tokenise.spaces import split_at_spaces
from hmm_cli.tokenise.tokeniser import Tokeniser

TEXT, PARAGRAPHS, TOKENS = "text", "paragraphs", "tokens"
WRAP_WIDTHS = range(30, 133)  # in characters, from a newspaper's column to a line printer's
FULL = 0.85  # of the width: a line is full if the next word would take it past this
_SENTENCE_END = re.compile(rf"[{SENTENCE_FINAL}][\"'”’)]*(?!\S)")
_ENDS_SENTENCE = re.compile(_SENTENCE_END.pattern + "$")
_LIST_ITEM = re.compile(r"\s*(?:[-*•#|]|\d{1,3}[.)])\s")


def from_tokens(blocks: Sequence[Block]) -> Passage:
    """A sentence a line, split at spaces and tabs only."""
    text, block_bounds = _joined(blocks)
    text = text.replace("\t", " ").replace("\r", " ").replace(BOM, "")
    sentences, line_bounds = split_at_spaces(text)
    return Passage(
        blocks,
        sentences,
        line_bounds,
        block_bounds,
        lambda: _lines(blocks, block_bounds, line_bounds),
    )


def from_text(blocks: Sequence[Block], tokeniser: Tokeniser, widths: Sequence[int] = ()) -> Passage:
    """Raw text. A line break ends a sentence, unless its block was wrapped at some width."""
    runs_on = None
    if any(widths):
        runs_on = np.concatenate(list(map(_wrapped, map(Block.lines, blocks), widths)))
    return _tokenised(blocks, tokeniser, runs_on)


def from_paragraphs(blocks: Sequence[Block], tokeniser: Tokeniser) -> Passage:
    """Raw text in which only a blank line must end a sentence. Each paragraph is one unit."""
    runs_on = []
    for block in blocks:
        runs_on += [bool(a.strip() and b.strip()) for a, b in pairwise([*block.lines(), ""])]
    passage = _tokenised(blocks, tokeniser, np.array(runs_on))
    starts_unit = np.append(True, np.logical_not(runs_on))
    block_bounds = starts_unit.cumsum()[passage.block_bounds] - 1
    return passage._replace(unit_bounds=passage.unit_bounds[starts_unit], block_bounds=block_bounds)


def wrap_width(lines: Sequence[str]) -> int:
    """The width at which a file's lines were plainly broken to fit, or 0.

    Most lines that have another below must be full, and must stop in the middle of a sentence.
    """
    sizes = sorted(map(len, filter(None, map(str.rstrip, lines))))
    if len(sizes) < 3 or (width := sizes[len(sizes) * 19 // 20]) not in WRAP_WIDTHS:
        return 0
    pairs = [(a, b) for a, b in pairwise(map(str.rstrip, lines)) if a and b]
    below = [b for a, b in pairs if _is_full(a, b, width) and not _ENDS_SENTENCE.search(a)]
    continued = sum(not line.lstrip()[0].isupper() for line in below)
    # A list of sentences without capitals or full stops has no sentence ends anywhere.
    ends = len(_SENTENCE_END.findall("\n".join(lines)))
    is_plain = len(below) > max(1, len(pairs) / 2) and 2 * continued >= len(below)
    return width if is_plain and 12 * ends > len(below) else 0


def through_last_break(block: Block, width: int) -> int:
    """The number of characters up to the last line break that surely ends a sentence."""
    lines = block.lines()
    for last in range(len(lines) - 2, -1, -1):
        if not _wrapped(lines[last : last + 2], width)[0]:
            return sum(map(len, lines[: last + 1])) + last + 1
    return 0


def _is_full(line: str, below: str, width: int) -> bool:
    return len(line) + 1 + len(below.split(None, 1)[0]) > FULL * width


def _wrapped(lines: Sequence[str], width: int) -> Bools:
    """Which lines run on into the next. Headings and the items of lists do not."""

    def runs_on(line: str, below: str) -> bool:
        if not (width and line and below) or _LIST_ITEM.match(below):
            return False
        return below.lstrip()[0].islower() or _is_full(line, below, width)

    return np.fromiter(starmap(runs_on, pairwise([*map(str.rstrip, lines), ""])), bool)


def _tokenised(blocks: Sequence[Block], tokeniser: Tokeniser, runs_on: Bools | None) -> Passage:
    text, block_bounds = _joined(blocks)
    cut = tokeniser.split(text, runs_on)

    def spans() -> Ints:
        sizes = np.array([len(block.text.removesuffix("\n")) + 1 for block in blocks])
        shifts = np.array([block.offset for block in blocks]) - (sizes.cumsum() - sizes)
        shifted: Ints = (
            cut.spans(text) + shifts.repeat(np.diff(cut.line_bounds[block_bounds]))[:, None]
        )
        return shifted

    def lines() -> Ints:
        return _lines(blocks, block_bounds, cut.line_bounds)

    return Passage(blocks, cut.sentences, cut.line_bounds, block_bounds, lines, cut.written, spans)


def _joined(blocks: Sequence[Block]) -> tuple[str, Ints]:
    """The blocks as one text, and how many lines lie before each."""
    texts = [block.text.removesuffix("\n") for block in blocks]
    return "\n".join(texts), np.array([0, *[text.count("\n") + 1 for text in texts]]).cumsum()


def _lines(blocks: Sequence[Block], block_bounds: Ints, line_bounds: Ints) -> Ints:
    shifts = np.array([block.line for block in blocks]) - block_bounds[:-1]
    numbers: Ints = np.arange(block_bounds[-1]) + shifts.repeat(np.diff(block_bounds))
    return numbers.repeat(np.diff(line_bounds))
