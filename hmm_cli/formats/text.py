"""Running text, in four formats that differ in what a line break means.

    text         A line break ends a sentence, unless the file was plainly wrapped to fit a width.
    paragraphs   Only a blank line must end a sentence.
    tokens       Each line is one sentence, which is already cut into words.
    characters   Each line is one sequence, such as of dice rolls, and each character is a word.

A line *runs on* if a sentence may continue from it into the next line.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise, starmap

import numpy as np

from hmm_cli.arrays import Bools, Ints
from hmm_cli.formats.blocks import BOM, Block, regroup, through_blank_line
from hmm_cli.formats.interface import Chooser, Evidence, Format, Reading, TextReader
from hmm_cli.formats.passage import Passage
from hmm_cli.tokenise.pieces import SENTENCE_FINAL
from hmm_cli.tokenise.spaces import split_at_spaces
from hmm_cli.tokenise.tokeniser import Tokeniser

TEXT = "text"

WRAP_WIDTHS = range(30, 133)  # in characters, from a newspaper's column to a line printer's
WIDTH_PERCENTILE = 95  # the width is this long a line, so that a few longer ones do not count
FULL = 0.85  # a line is full if the next word would take it past this share of the width
FEWEST_BROKEN_LINES = 2  # one line that stops in mid-sentence could be chance
# Wrapped prose has a sentence end in fewer than this many lines. A list of sentences that have no
# capitals or full stops looks wrapped in every other way, but has no sentence ends anywhere.
MOST_LINES_PER_SENTENCE = 12

_SENTENCE_END = re.compile(rf"[{SENTENCE_FINAL}][\"'”’)]*(?!\S)")
_ENDS_SENTENCE = re.compile(_SENTENCE_END.pattern + "$")
_LIST_ITEM = re.compile(r"\s*(?:[-*•#|]|\d{1,3}[.)])\s")


def from_text(blocks: Sequence[Block], tokeniser: Tokeniser, widths: Sequence[int] = ()) -> Passage:
    """Cut raw text into sentences and words. Each line is a unit.

    `widths` may give the width at which each block was wrapped, or 0 for one that was not.
    """
    if not any(widths):
        return _tokenised(blocks, tokeniser, None)
    runs_on = [
        _lines_that_run_on(block.lines(), width)
        for block, width in zip(blocks, widths, strict=True)
    ]
    return _tokenised(blocks, tokeniser, np.concatenate(runs_on))


def from_paragraphs(blocks: Sequence[Block], tokeniser: Tokeniser) -> Passage:
    """Cut raw text in which only a blank line must end a sentence.

    Each paragraph is a unit, and so is each blank line.
    """
    runs_on = []
    for block in blocks:
        line_pairs = pairwise([*block.lines(), ""])
        runs_on += [bool(line.strip() and below.strip()) for line, below in line_pairs]
    by_line = _tokenised(blocks, tokeniser, np.array(runs_on))
    starts_unit = np.append(True, np.logical_not(runs_on))  # (lines + 1,)
    return by_line._replace(
        unit_bounds=by_line.unit_bounds[starts_unit],
        block_bounds=starts_unit.cumsum()[by_line.block_bounds] - 1,
    )


def from_tokens(blocks: Sequence[Block], as_characters: bool = False) -> Passage:
    """Read a sentence from each line, whose words lie between spaces or tabs. A line is a unit.

    If it is read `as_characters`, each character but those is a word.
    """
    text, block_bounds = _joined(blocks)
    if as_characters:
        text = " ".join(text)
    text = text.replace("\t", " ").replace("\r", " ").replace(BOM, "")
    sentences, line_bounds = split_at_spaces(text)
    return Passage(
        blocks=blocks,
        sentences=sentences,
        unit_bounds=line_bounds,
        block_bounds=block_bounds,
        lines=partial(_word_lines, blocks, block_bounds, line_bounds),
    )


def _tokenised(blocks: Sequence[Block], tokeniser: Tokeniser, runs_on: Bools | None) -> Passage:
    """Tokenise blocks, with each line as a unit. `runs_on` says which lines do, if any does."""
    text, block_bounds = _joined(blocks)
    tokenised = tokeniser.split(text, runs_on)

    def spans() -> Ints:
        """Where each word starts and ends in its file: (words, 2)."""
        sizes = np.array([len(block.text.removesuffix("\n")) + 1 for block in blocks])
        starts_in_text = sizes.cumsum() - sizes
        starts_in_file = np.array([block.offset for block in blocks])
        words_in_block = np.diff(tokenised.line_bounds[block_bounds])
        shifts = (starts_in_file - starts_in_text).repeat(words_in_block)
        in_file: Ints = tokenised.spans(text) + shifts[:, None]
        return in_file

    return Passage(
        blocks=blocks,
        sentences=tokenised.sentences,
        unit_bounds=tokenised.line_bounds,
        block_bounds=block_bounds,
        lines=partial(_word_lines, blocks, block_bounds, tokenised.line_bounds),
        written=tokenised.written,
        spans=spans,
    )


def _joined(blocks: Sequence[Block]) -> tuple[str, Ints]:
    """Join blocks into one text. Returns it, and how many lines lie before each block."""
    texts = [block.text.removesuffix("\n") for block in blocks]
    line_counts = [text.count("\n") + 1 for text in texts]
    return "\n".join(texts), np.array([0, *line_counts]).cumsum()


def _word_lines(blocks: Sequence[Block], block_bounds: Ints, line_bounds: Ints) -> Ints:
    """Each word's line in its file: (words,).

    `block_bounds` counts the lines before each block, and `line_bounds` the words before each line.
    """
    shifts = np.array([block.line for block in blocks]) - block_bounds[:-1]
    line_numbers: Ints = np.arange(block_bounds[-1]) + shifts.repeat(np.diff(block_bounds))
    return line_numbers.repeat(np.diff(line_bounds))


def wrap_width(lines: Sequence[str]) -> int:
    """The width at which a file's lines were plainly broken to fit, or 0 if they were not.

    A line is *broken* if it is full and stops in the middle of a sentence. Most lines that have
    another below must be broken, and at most half of the lines below those may start in a capital.
    """
    stripped = [line.rstrip() for line in lines]
    lengths = sorted(len(line) for line in stripped if line)
    if len(lengths) <= FEWEST_BROKEN_LINES:
        return 0
    width = lengths[len(lengths) * WIDTH_PERCENTILE // 100]
    if width not in WRAP_WIDTHS:
        return 0

    line_pairs = [(line, below) for line, below in pairwise(stripped) if line and below]
    continuations = [
        below
        for line, below in line_pairs
        if _is_full(line, below, width) and not _ENDS_SENTENCE.search(line)
    ]
    broken = len(continuations)
    if broken < FEWEST_BROKEN_LINES or broken <= len(line_pairs) / 2:
        return 0
    capitalised = sum(line.lstrip()[0].isupper() for line in continuations)
    if capitalised > broken / 2:
        return 0
    sentence_ends = len(_SENTENCE_END.findall("\n".join(lines)))
    return width if broken < MOST_LINES_PER_SENTENCE * sentence_ends else 0


def _is_full(line: str, below: str, width: int) -> bool:
    """Whether a line that was wrapped at this width had little room for the first word below."""
    next_word = below.split(None, 1)[0]
    return len(line) + 1 + len(next_word) > FULL * width


def _lines_that_run_on(lines: Sequence[str], width: int) -> Bools:
    """Say for each line of text wrapped at a width whether it runs on. At width 0, none does."""

    def runs_on(line: str, below: str) -> bool:
        """Whether a line continues below. A heading does not, nor a line before a list's item."""
        if not (width and line and below) or _LIST_ITEM.match(below):
            return False
        return below.lstrip()[0].islower() or _is_full(line, below, width)

    line_pairs = pairwise([*map(str.rstrip, lines), ""])
    return np.fromiter(starmap(runs_on, line_pairs), bool)


def _through_last_break(block: Block, width: int) -> int:
    """How many characters of wrapped text reach the last line break that surely ends a sentence."""
    lines = block.lines()
    for below in reversed(range(1, len(lines))):
        runs_on, _ = _lines_that_run_on([lines[below - 1], lines[below]], width)
        if not runs_on:
            return sum(map(len, lines[:below])) + below  # each of those lines has a line feed
    return 0


def _recognise(evidence: Evidence) -> Reading:
    """Accept any input as text. Only a file has shown enough lines to tell if it was wrapped."""
    return Reading(TEXT, width=wrap_width(evidence.lines) if evidence.is_file else 0)


def _whole_sentences(blocks: Iterable[Block], reading: Reading) -> Iterator[Block]:
    """Cut the blocks of a text again if it was wrapped, so that no sentence straddles two."""
    if not reading.width:
        return iter(blocks)
    return regroup(blocks, partial(_through_last_break, width=reading.width))


FORMAT = (
    Format(
        TEXT,
        chooser=Chooser(form=TEXT, rank=1, recognise=_recognise, precedence=100),
        text=TextReader(
            passage=lambda blocks, readings, tokeniser: from_text(
                blocks, tokeniser, [reading.width for reading in readings]
            ),
            whole_sentences=_whole_sentences,
        ),
    ),
    Format(
        "paragraphs",
        chooser=Chooser(form="paragraphs", rank=2),
        text=TextReader(
            passage=lambda blocks, readings, tokeniser: from_paragraphs(blocks, tokeniser),
            whole_sentences=lambda blocks, reading: regroup(blocks, through_blank_line),
        ),
    ),
    Format(
        "tokens",
        chooser=Chooser(form="tokens", rank=3),
        text=TextReader(passage=lambda blocks, readings, tokeniser: from_tokens(blocks)),
    ),
    Format(
        "characters",
        chooser=Chooser(form="characters", rank=6),
        text=TextReader(
            passage=lambda blocks, readings, tokeniser: from_tokens(blocks, as_characters=True)
        ),
    ),
)
