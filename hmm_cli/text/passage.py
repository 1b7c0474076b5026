"""A block of input to `tag`, cut into sentences, with what each output format needs to know."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmm_cli.arrays import Ints
from hmm_cli.model.sentences import Sentences
from hmm_cli.text.blocks import BOM, Block
from hmm_cli.text.chunks import Chunked, Token
from hmm_cli.text.spaces import split_at_spaces
from hmm_cli.text.table import Table
from hmm_cli.text.tokeniser import Tokeniser


class Passage(NamedTuple):
    """Sentences, none of them empty, in the order they came."""

    block: Block
    sentences: Sentences
    lines: list[int]  # the line of the block on which each starts, from 0
    newlines: Ints  # line ends in inline output: before the first sentence, and after each
    chunked: Chunked | None = None  # for raw text
    table: Table | None = None  # for column input

    def word_lists(self) -> list[list[str]]:
        """Each sentence's words."""
        return list(self.sentences.split(self.sentences.words()))

    def written_as(self) -> Iterator[Sequence[Sequence[Token]]]:
        """Each sentence's tokens, grouped by the spaces between them."""
        if self.chunked is None:
            return ([[Token(word, (word,))] for word in words] for words in self.word_lists())
        return self.chunked.tokens()


def from_tokens(block: Block) -> Passage:
    """A sentence a line, split at spaces and tabs only."""
    text = block.text.replace("\t", " ").replace("\r", " ").replace(BOM, "").removesuffix("\n")
    sentences, lines = split_at_spaces(text)
    return Passage(block, sentences, lines.tolist(), _newlines(lines, text.count("\n") + 1))


def from_text(block: Block, tokeniser: Tokeniser, wrapped: bool = False) -> Passage:
    """Raw text. A line break ends a sentence, unless it is `wrapped`: then a blank line does."""
    units = list((_paragraphs if wrapped else enumerate)(block.lines(mark=" ")))
    chunked, places = tokeniser.split("\n".join([text for _, text in units]))
    lines = [units[place][0] for place in places.tolist()]
    return Passage(block, chunked.words(), lines, _newlines(places, len(units)), chunked)


def from_table(table: Table) -> Passage:
    """CoNLL-U, or any other file with a token a line."""
    sentences = Sentences.flat(table.column(table.layout.word), table.bounds)
    lines = [table.row_lines[start] for start in table.bounds[:-1]]
    newlines = _newlines(range(len(lines)), len(lines))
    return Passage(table.block, sentences, lines, newlines, table=table)


def _paragraphs(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each paragraph as one line, and each blank line, with the number of its first line."""
    start = 0
    for number, line in enumerate([*lines, ""]):
        if not line.strip():
            if start < number:
                yield start, " ".join(lines[start:number])
            if number < len(lines):
                yield number, ""
            start = number + 1


def _newlines(lines: Ints | Sequence[int], total: int) -> Ints:
    stops = np.zeros(len(lines) + 2, np.intp)
    stops[1:-1], stops[-1] = lines, total
    return stops[1:] - stops[:-1]
