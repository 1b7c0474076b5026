"""One way in to every format that has rows."""

from collections.abc import Iterable, Iterator

from hmm_cli.formats import columns, conllu, inline, jsonl, text_column
from hmm_cli.formats.blocks import Block, regroup, through_blank_line
from hmm_cli.formats.cells import read_records, settled_length
from hmm_cli.formats.layout import COLUMNS, CONLLU, INLINE, JSONL, TEXT_COLUMN, Layout
from hmm_cli.formats.rows import Rows

_PARSERS = {
    CONLLU: conllu.parse,
    COLUMNS: columns.parse,
    INLINE: inline.parse,
    JSONL: jsonl.parse,
    TEXT_COLUMN: text_column.parse,
}


def parse(block: Block, layout: Layout) -> Rows:
    """A block's rows."""
    return _PARSERS[layout.format](block, layout)


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Cut a file's blocks so that each can be parsed alone."""
    if layout.format == TEXT_COLUMN:
        whole = regroup(blocks, lambda block: _whole_records(block, layout))
        return text_column.numbered(whole, layout)
    if layout.format == JSONL or (layout.format == INLINE and layout.line_ends == "any"):
        return iter(blocks)

    def complete(block: Block) -> int:
        blank_ends = layout.line_ends != "rule" and not layout.named_sentences
        if blank_ends and (end := through_blank_line(block)):
            whole = block._replace(text=block.text[:end])
            if layout.format != COLUMNS or _whole_records(whole, layout) == end:
                return end
        if layout.format == COLUMNS:  # a row that is not all here yet must not be judged
            block = block._replace(text=block.text[: _whole_records(block, layout)])
        return parse(block, layout).complete_characters() if block.text else 0

    return regroup(blocks, complete)


def _whole_records(block: Block, layout: Layout) -> int:
    """How many of a block's characters cannot be part of a cell that goes on in the next block."""
    word_column = layout.word if layout.format == COLUMNS else None
    records = read_records(block.lines(), layout.separator, word_column)
    return min(settled_length(records), len(block.text))
