"""Parses a block of a tagged file into rows and sentences, for `train`, `eval` and `tag` alike."""

import re
from collections.abc import Iterable, Iterator
from operator import itemgetter

from hmm_cli.errors import HmmError, quote
from hmm_cli.text.atoms import is_closer, is_final
from hmm_cli.text.blocks import Block, regroup, through_blank_line
from hmm_cli.text.layout import (
    COLUMNS,
    CONLLU,
    CONLLU_WIDTH,
    INLINE,
    MARKUP,
    OPEN_WIDTH,
    SPACES,
    Layout,
    filled,
    split_fields,
)

NOT_A_WORD = re.compile(r"(\d{1,9})([-.])(\d{1,9})")  # the id of a range or of an empty node
PENN_FURNITURE = re.compile(r"[\[\]]|={4,}")
_BREAKING_MARKUP = re.compile(r"</?(?:s|p|text|doc|sentence)[\s/>]", re.IGNORECASE)


class Table:
    """A block's lines, and the fields of those that hold a word."""

    def __init__(self, block: Block, layout: Layout) -> None:
        self.block, self.layout = block, layout
        self.lines = block.lines()
        self.rows: list[list[str]] = []
        self.row_lines: list[int] = []  # the line that each row is on
        self.multiwords: list[tuple[int, int, list[str]]] = []  # first row, rows spanned, fields
        self.glued: list[int] = []  # rows that markup says have no space after them
        self.complete = 0  # the lines before this one hold only whole sentences
        self._ends = [0]
        parsers = {CONLLU: self._parse_conllu, COLUMNS: self._parse_columns}
        parsers.get(layout.format, self._parse_inline)()
        self.bounds = sorted({*self._ends, len(self.rows)})  # of the sentences, among the rows

    def column(self, column: int) -> list[str]:
        """One field of every row."""
        return list(map(itemgetter(column), self.rows))

    def _end_sentence(self, next_line: int) -> None:
        self._ends.append(len(self.rows))
        self.complete = next_line

    def _bad_row(self, number: int, problem: str) -> HmmError:
        return self.block.error(number, f"{problem}: {quote(self.lines[number].rstrip(chr(13)))}")

    def _parse_conllu(self) -> None:
        rows, row_lines = self.rows, self.row_lines
        for number, line in enumerate(self.lines):
            fields = line.split("\t")
            if len(fields) == CONLLU_WIDTH and fields[0].isdecimal() and fields[1]:
                if fields[0] == "1":
                    self._end_sentence(number)
                rows.append(fields)
                row_lines.append(number)
            elif not line.strip():
                self._end_sentence(number + 1)
            elif line.startswith("#"):
                continue
            elif len(fields) != CONLLU_WIDTH:
                problem = f"expected {CONLLU_WIDTH} columns separated by tabs, found {len(fields)}"
                raise self._bad_row(number, problem)
            elif not self._skip_non_word(fields[0], fields):
                raise self._bad_row(number, "expected a word's number and then the word")

    def _skip_non_word(self, identifier: str, fields: list[str]) -> bool:
        match = NOT_A_WORD.fullmatch(identifier)
        if match and match[2] == "-":
            self.multiwords.append((len(self.rows), int(match[3]) - int(match[1]) + 1, fields))
        return bool(match)

    def _parse_columns(self) -> None:
        layout = self.layout
        width = max(layout.most, layout.word + 1, max(layout.tags) + 1)
        ids = [""] * len(layout.ids)
        for number, line in enumerate(self.lines):
            fields = split_fields(line, layout.separator)
            if self.block.line + number <= layout.preamble or self._is_comment(line, fields):
                continue
            if not any(fields) and layout.named_sentences:
                continue
            if not any(fields) or "-DOCSTART-" in fields or tuple(fields) == layout.header:
                self._end_sentence(number + 1)
            elif MARKUP.fullmatch(markup := line.strip()):
                if _BREAKING_MARKUP.match(markup):
                    self._end_sentence(number + 1)
                elif markup == "<g/>" and self.rows:
                    self.glued.append(len(self.rows) - 1)
            elif len(fields) < layout.least or layout.most < min(filled(fields), OPEN_WIDTH):
                expected = layout.least if len(fields) < layout.least else layout.most
                raise self._bad_row(number, f"expected {expected} columns, found {filled(fields)}")
            else:
                fields += [""] * (width - len(fields))
                index = "" if layout.numbers is None else fields[layout.numbers]
                if index and self._skip_non_word(index, fields):
                    continue
                if not fields[layout.word]:
                    if any(fields[column] for column in layout.tags):
                        raise self._bad_row(number, "the word is missing")
                    self._end_sentence(number + 1)  # an empty row, but for its number
                    continue
                # A spreadsheet may name a sentence on its first row only.
                previous = ids
                ids = [fields[c] or above for c, above in zip(layout.ids, previous, strict=True)]
                if self.rows and (ids != previous or self._follows_end(fields)):
                    self._end_sentence(number)
                self.rows.append(fields)
                self.row_lines.append(number)

    def _is_comment(self, line: str, fields: list[str]) -> bool:
        """`# a remark` is a comment, but `#<tab>SYM` and `#win NOUN` are words."""
        layout = self.layout
        if not line.startswith(("#", "%%")):
            return False
        if filled(fields) <= layout.tags[0] and " " in fields[0]:
            return True
        if not layout.least <= len(fields) or layout.most < filled(fields):
            return fields[0] != "#" or (layout.separator == SPACES and len(fields) > 1)
        if layout.separator != SPACES or len(self.rows) > self._ends[-1]:
            return layout.word > 0
        tag = fields[min(layout.tags[0], len(fields) - 1)]
        return layout.word > 0 or (
            tag not in layout.seen_tags and (tag.isdigit() or tag != tag.upper())
        )

    def _follows_end(self, fields: list[str]) -> bool:
        """Whether a row starts a sentence although no line before it says so."""
        layout, previous = self.layout, self.rows[-1]
        if layout.numbers is not None and fields[layout.numbers] in ("0", "1"):
            return previous[layout.numbers] != "0" or fields[layout.numbers] == "0"
        if not layout.unbroken:
            return False
        word, last = fields[layout.word], previous[layout.word]
        if _trails(last) and len(self.rows) - self._ends[-1] > 1:
            last = self.rows[-2][layout.word]
        return is_final(last) and not is_final(word) and not _trails(word)

    def _parse_inline(self) -> None:
        layout = self.layout
        for number, line in enumerate(self.lines):
            items = [item for item in split_fields(line, SPACES) if item]
            if self.block.line + number <= layout.preamble or is_inline_remark(line, layout):
                continue
            for item in items:
                word, _, tag = item.rpartition(layout.separator)
                if word:
                    fields = [word.replace("\\" + layout.separator, layout.separator), tag]
                    if self.rows and self._follows_end(fields):
                        self._end_sentence(number)
                    self.rows.append(fields)
                    self.row_lines.append(number)
                elif not PENN_FURNITURE.fullmatch(item):
                    raise self._bad_row(number, f"{quote(item)} is not word{layout.separator}TAG")
            ends = {"any": True, "blank": not items, "rule": line.startswith("====")}
            if ends[layout.line_ends]:
                self._end_sentence(number + 1)


def is_inline_remark(line: str, layout: Layout) -> bool:
    """Whether a line among `word/TAG` lines is a comment or markup."""
    if line.startswith(("#", "%%", "*x*")):  # the last opens Penn's copyright notices
        return layout.separator not in line.split()[0]
    return bool(MARKUP.fullmatch(line.strip()))


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Cut a file's blocks so that each can be parsed alone."""

    def complete(block: Block) -> int:
        if layout.format == INLINE and layout.line_ends == "any":
            return len(block.text)
        blank_ends = layout.line_ends != "rule" and not layout.named_sentences
        if blank_ends and (end := through_blank_line(block)):
            return end
        lines = Table(block, layout).complete
        return min(sum(map(len, block.text.split("\n")[:lines])) + lines, len(block.text))

    return regroup(blocks, complete)


def _trails(word: str) -> bool:
    return word == '"' or is_closer(word)
