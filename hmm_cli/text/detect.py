"""Chooses a file's layout once, from its first lines. Where it cannot be sure, it asks."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError, quote
from hmm_cli.text.atoms import is_final
from hmm_cli.text.blocks import Block
from hmm_cli.text.grid import TAG_NAMES, VAGUE_TAG_NAMES, Grid, best_separator, is_content, share
from hmm_cli.text.layout import (
    COLUMNS,
    CONLLU,
    CONLLU_COLUMNS,
    CONLLU_WIDTH,
    INLINE,
    MARKUP,
    SPACES,
    Layout,
    conllu_layout,
)
from hmm_cli.text.table import PENN_FURNITURE, is_inline_remark

SAMPLE_LINES = 1000
SAMPLE_LINE_CHARACTERS = 2000  # a row is never this long, so more would only slow the choice
_CONLLU_START = re.compile(r"\d[\d.-]*\t")
_CONLLU_COMMENT = re.compile(r"# ?(?:[\w.]+ ?=|newdoc|newpar)")


class CorpusOptions(NamedTuple):
    """What the user has said about a corpus. Columns count from 1."""

    format: str | None = None
    word_column: int | None = None
    tag_column: str | None = None  # a number, or names such as "upos,xpos"
    separator: str | None = None
    encoding: str = "utf-8"
    usual_column: str = "upos"  # in CoNLL-U, if no tag column is given


def peek(
    blocks: Iterator[Block], enough: Callable[[list[str]], bool] = lambda _: False
) -> tuple[list[str], Iterator[Block]]:
    """Sample a file's first lines. Returns them, and the blocks from the start again."""
    seen: list[Block] = []
    lines: list[str] = []
    for block in blocks:
        seen.append(block)
        lines += [line[:SAMPLE_LINE_CHARACTERS] for line in block.lines()[:SAMPLE_LINES]]
        if len(lines) >= SAMPLE_LINES or enough(lines):
            break
    return lines[:SAMPLE_LINES], chain(seen, blocks)


def corpus_layout(lines: Sequence[str], options: CorpusOptions) -> Layout:
    """The layout of a file that must have tags."""
    lines = "\n".join(lines).rstrip().split("\n")  # a blank last line is no sentence break
    word = None if options.word_column is None else options.word_column - 1
    names = (options.tag_column or options.usual_column).split(",")
    number = int(names[0]) - 1 if names[0].isdecimal() else None
    undecided = options.format is None and options.separator in (None, "\t")
    if options.format == CONLLU or (undecided and is_conllu(lines)):
        tags = (number,) if number is not None else tuple(CONLLU_COLUMNS[n] for n in names)
        _check_columns(CONLLU_WIDTH, word, *tags)
        return conllu_layout(tags, 1 if word is None else word)
    if len(names) > 1:
        raise UsageError(f"--tag-column {options.tag_column} needs CoNLL-U: give a column number")
    columns = options.format == COLUMNS or word is not None or number is not None
    if not columns and (layout := _inline_layout(lines, options)):
        return layout

    separator = options.separator or best_separator(lines)
    if separator is None:
        raise HmmError(
            "found no tags. A corpus has a word and its tag on each line, or word/TAG pairs; "
            "if this one does, name its --separator"
        )
    grid = Grid(lines, separator, word)
    if number is None:
        number = _tag_column(grid, options.tag_column)
    _check_columns(grid.most, word, number)
    grid.skip_foreign_header(number)
    return grid.layout(number)


def is_conllu(lines: Sequence[str]) -> bool:
    """Whether most lines have a word's number and then nine more columns."""
    content = list(filter(is_content, lines))
    if not content:
        return any(map(_CONLLU_COMMENT.match, lines))
    rows = share(content, lambda line: _CONLLU_START.match(line) and line.count("\t") == 9)
    announced = _CONLLU_COMMENT.match(lines[0]) and _CONLLU_START.match(content[0])
    header = content[0].lower().startswith("id\t")
    return not header and (rows >= 0.5 or (bool(announced) and content[0].count("\t") > 5))


def input_layout(lines: Sequence[str], tags: Collection[str], vertical: bool) -> Layout | None:
    """The layout of a column file given to `tag`, or None if this is running text.

    Tags go in the column that already holds the model's `tags` or is blank, else in a new one.
    """
    content = list(filter(is_content, lines))
    separator = best_separator(lines) or "\t"
    for grid in (Grid(lines, each) for each in dict.fromkeys((separator, "\t"))):
        others = [c for c in range(grid.most) if c not in (grid.word, grid.index, *grid.ids)]
        tagged = [c for c in others if share(grid.values(c), lambda v: v.upper() in tags) > 0.6]
        blank = [c for c in others if c > grid.word and not grid.values(c)]
        tabular = grid.separator == "\t" and (vertical or _has_a_token_a_line(grid, lines))
        if (tagged and (len(content) > 1 or tabular)) or (grid.header and content[1:]) or tabular:
            column = [*tagged, *blank, grid.most][0]
            return grid.layout(column)._replace(least=1)
    return None


def settles_input(lines: list[str], vertical: bool) -> bool:
    """Whether enough of a slow pipe has come to choose: a line of text, or a whole sentence."""
    content = list(filter(is_content, lines))
    if not content:
        return not vertical and not all(_awaits_rows(line.strip()) for line in lines)
    if vertical or "\t" in content[0].strip():
        return not lines[-1].strip() or lines[-1].startswith("</") or len(lines) > 50
    return True


def _awaits_rows(line: str) -> bool:
    return bool(_CONLLU_COMMENT.match(line) or MARKUP.fullmatch(line))


def _has_a_token_a_line(grid: Grid, lines: Sequence[str]) -> bool:
    words = grid.column(grid.word)
    if not words or share(words, lambda word: " " in word or not word) > 0.3:
        return False
    if grid.most > 1 and share(filter(is_content, lines), lambda line: "\t" in line) > 0.2:
        others = (grid.values(c) for c in range(grid.most))
        return all(share(values, lambda value: " " in value) <= 0.3 for values in others)
    # One word to a line could be a list. Markup, or a full stop alone on a line, says it is not.
    marked_up = any(MARKUP.fullmatch(line.strip()) for line in lines)
    return marked_up or (len(words) > 1 and "." in words and not all(map(is_final, words)))


def _inline_layout(lines: Sequence[str], options: CorpusOptions) -> Layout | None:
    for separator in options.separator or "/_":
        layout = Layout(INLINE, separator)
        rows = [line.split() for line in lines if not is_inline_remark(line, layout)]
        items = [item for row in rows for item in row if not PENN_FURNITURE.fullmatch(item)]
        tagged = share(items, lambda item: separator in item[1:-1])  # noqa: B023
        if tagged >= 0.7 or (options.format == INLINE and (tagged or separator == "_")):
            if len(lines) > 2 and not lines[1].strip() and separator not in lines[0]:
                layout = layout._replace(preamble=int(any(map(str.isalpha, lines[0]))))  # a title
            if len(items) < sum(map(len, rows)):  # Penn's files have blank lines in mid-sentence
                return layout._replace(line_ends="rule", unbroken=True)
            if share(filter(None, rows), lambda row: len(row) == 1) > 0.9:
                return layout._replace(line_ends="blank", unbroken=all(rows))
            return layout
    return None


def _tag_column(grid: Grid, name: str | None) -> int:
    named = grid.named([name] if name else TAG_NAMES + VAGUE_TAG_NAMES)
    if named is not None:
        return named
    found = grid.tag_columns()
    if not found:
        hint = "" if grid.separator == SPACES else " in any column"
        raise HmmError(f"found no tags{hint}. If it has some, say where with --tag-column N")
    # The wide CoNLL formats all put their main tag first.
    if len(found) == 1 or (name is None and grid.index is not None and grid.most >= 8):
        return found[0]
    choices = " or ".join(f"{c + 1} ({quote(grid.values(c)[0])}, ...)" for c in found)
    raise HmmError(f"the tags could be in column {choices}: choose with --tag-column N")


def _check_columns(width: int, word: int | None, *tags: int) -> None:
    for option, column in (("--word-column", word or 0), ("--tag-column", max(tags))):
        if column >= width:
            raise HmmError(f"{option} is {column + 1}, but there are only {width} columns")
