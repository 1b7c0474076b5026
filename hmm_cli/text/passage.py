"""A block of input to `tag`, cut into sentences, with what each output format needs to know."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from hmm_cli.text.blocks import Block
from hmm_cli.text.table import Table
from hmm_cli.text.tokeniser import Chunk, Token, Tokeniser


class Passage(NamedTuple):
    """Sentences, none of them empty, in the order they came."""

    block: Block
    sentences: list[list[str]]
    lines: list[int]  # the line of the block on which each starts, from 0
    newlines: list[int]  # line ends in inline output: before the first sentence, and after each
    chunks: list[list[Chunk]] | None = None  # for raw text
    table: Table | None = None  # for column input

    def written_as(self) -> Iterator[Sequence[Sequence[Token]]]:
        """Each sentence's tokens, grouped by the spaces between them."""
        if self.chunks is None:
            return ([[Token(word, (word,))] for word in words] for words in self.sentences)
        return ([chunk.tokens for chunk in chunks] for chunks in self.chunks)

    def spans(self) -> Iterator[list[tuple[int, int]]]:
        """Where each word is in the input. The words of `du` both get all of it."""
        find, offset, end = self.block.text.find, self.block.offset, 0
        for chunks in self.chunks or ():
            spans = []
            for chunk in chunks:
                for text, words in chunk.tokens:
                    start = find(text, end) + offset
                    end = start - offset + len(text)
                    if len(words) == 1 or "".join(words) != text:
                        spans += [(start, end + offset)] * len(words)
                    else:
                        spans += [(start, start := start + len(word)) for word in words]
            yield spans


def from_tokens(block: Block) -> Passage:
    """A sentence a line, split at spaces and tabs only."""
    plain = block._replace(text=block.text.replace("\t", " ").replace("\r", " "))
    rows = [line.split(" ") for line in plain.lines()]
    rows = [words if all(words) else list(filter(None, words)) for words in rows]
    lines = [number for number, words in enumerate(rows) if words]
    return Passage(block, list(filter(None, rows)), lines, _newlines(lines, len(rows)))


def from_text(block: Block, tokeniser: Tokeniser, wrapped: bool = False) -> Passage:
    """Raw text. A line break ends a sentence, unless it is `wrapped`: then a blank line does."""
    chunks: list[list[Chunk]] = []
    lines: list[int] = []
    output_lines: list[int] = []
    units = list((_paragraphs if wrapped else enumerate)(block.lines(mark=" ")))
    for output_line, (line, text) in enumerate(units):
        for sentence in tokeniser.sentences(text):
            chunks.append(sentence)
            lines.append(line)
            output_lines.append(output_line)
    sentences = [list(chain.from_iterable([c.words for c in sentence])) for sentence in chunks]
    return Passage(block, sentences, lines, _newlines(output_lines, len(units)), chunks)


def from_table(table: Table) -> Passage:
    """CoNLL-U, or any other file with a token a line."""
    words = table.column(table.layout.word)
    sentences = [words[start:end] for start, end in table.sentences]
    lines = [table.row_lines[start] for start, _ in table.sentences]
    return Passage(table.block, sentences, lines, [0] + [1] * len(lines), table=table)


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


def _newlines(lines: list[int], total: int) -> list[int]:
    return [later - line for line, later in zip([0, *lines], [*lines, total], strict=True)]
