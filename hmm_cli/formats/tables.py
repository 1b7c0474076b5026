"""One way in to every format that has rows. A file's layout names the format that reads it."""

from collections.abc import Iterable, Iterator

from hmm_cli.formats import registry
from hmm_cli.formats.blocks import Block
from hmm_cli.formats.cells import read_records, settled_length
from hmm_cli.formats.interface import Rewriter, Table
from hmm_cli.formats.layout import Layout
from hmm_cli.formats.rows import Rows


def parse(block: Block, layout: Layout) -> Rows:
    """Find the rows and the sentences in one block of a file that has this layout."""
    return _table(layout.format).parse(block, layout)


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Cut the blocks of a file that has this layout again, so that each can be parsed alone."""
    return _table(layout.format).whole_sentences(blocks, layout)


def rewriter(name: str) -> Rewriter:
    """How `tag` reads and gives back a table in the format of this name."""
    table = _table(name)
    assert table.rewriter, f"{name} is read only as a corpus"
    return table.rewriter


def through_whole_records(block: Block, separator: str, word_column: int | None) -> int:
    """How many of a block's characters lie before any quoted cell that may go on in the next.

    `word_column` is the column, if any, in which a lone quotation mark is a word.
    """
    records = read_records(block.lines(), separator, word_column)
    return min(settled_length(records), len(block.text))


def _table(name: str) -> Table:
    """How the format of this name is read as rows."""
    table = registry.formats()[name].table
    assert table, f"{name} has no rows"
    return table
