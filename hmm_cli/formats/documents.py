"""What the formats of documents share. A *document* is text inside markup, such as a web page.

Its reader gives paragraphs, and these become blocks with a paragraph on each line. From there on, a
document is tagged as plain text is. Its words have no spans, since its markup has been taken out.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.errors import HmmError
from hmm_cli.formats import blocks as reading
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.interface import Reading
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.text import from_text
from hmm_cli.tokenise.scripts import unwrapped
from hmm_cli.tokenise.tokeniser import Tokeniser

SOFT_HYPHEN = "\xad"  # shows where a word may be broken, and is no part of its spelling


class Paragraph(NamedTuple):
    """Some text that no sentence runs out of."""

    line: int  # of its file, on which it starts
    text: str


def in_blocks(paragraphs: Iterable[Paragraph], source: str, file: int) -> Iterator[Block]:
    """Gather the paragraphs of the input with this name and number into blocks.

    Paragraphs that start on one line stay together, since sentences are numbered within a line.
    """
    texts: list[str] = []
    lines: list[int] = []
    size = 0

    def block() -> Block:
        return Block("\n".join(texts) + "\n", source, lines[0], file=file, origins=tuple(lines))

    for line, raw_text in paragraphs:
        text = " ".join(unwrapped(raw_text).replace(SOFT_HYPHEN, "").split())
        if not text:
            continue
        if size > reading.BLOCK_BYTES and line > lines[-1]:
            yield block()
            texts, lines, size = [], [], 0
        texts.append(text)
        lines.append(line)
        size += len(text)
    if texts:
        yield block()


def check_length(characters: int, source: str, line: int) -> None:
    """Refuse a paragraph that starts at a line, once it has grown past the limit."""
    if characters > reading.MAX_CHARACTERS:
        problem = f"a paragraph is limited to {reading.MAX_CHARACTERS:,} characters"
        raise HmmError(f"{source}, line {line}: {problem}")


def passage_of(blocks: Sequence[Block], _: Sequence[Reading], tokeniser: Tokeniser) -> Passage:
    """Cut blocks of paragraphs into sentences. A word's line is where its paragraph starts."""
    passage = from_text(blocks, tokeniser)

    def lines() -> Ints:
        origins = [line for block in blocks for line in block.origins]
        return np.array(origins, np.intp).repeat(np.diff(passage.unit_bounds))

    return passage._replace(lines=lines, spans=None)
