"""How a tagged file is laid out, and how one of its lines divides into fields."""

import re
from functools import cache
from typing import NamedTuple

CONLLU, COLUMNS, INLINE = "conllu", "columns", "inline"
CONLLU_WIDTH = 10
CONLLU_COLUMNS = {"upos": 3, "xpos": 4, "feats": 5}
OPEN_WIDTH = 12  # files this wide, such as CoNLL-2009, add columns sentence by sentence
UNTAGGED = ("", "_")

# Besides single characters, a separator may be one of these patterns.
TABS, GAPS, SPACES = "\t+", "[ \t]{2,}|\t", "[ \t]+"
SEPARATORS = {  # in order of preference, where two fit a file equally well
    "\t": "tabs",
    TABS: "runs of tabs",
    ";": "semicolons",
    ",": "commas",
    SPACES: "spaces",
    GAPS: "runs of spaces",
    "|": "bars",
}

MARKUP = re.compile(r"<[/?!]?[A-Za-z][^\t]*>|<!--.*-->")
_PADDING = " \r\xa0"


class Layout(NamedTuple):
    """Where a file keeps its words and tags. Columns count from 0."""

    format: str
    separator: str = "\t"
    word: int = 0
    tags: tuple[int, ...] = (1,)
    least: int = 2  # fields that a row must have
    most: int = 2  # fields that it may fill
    header: tuple[str, ...] = ()
    preamble: int = 0  # lines of title and header
    numbers: int | None = None  # a column that numbers the words of a sentence
    ids: tuple[int, ...] = ()  # columns that name the sentence, or something larger
    named_sentences: bool = False  # a header says that one of those names it
    seen_tags: frozenset[str] = frozenset()  # in the sample: they tell `# SYM` from `# remark`
    line_ends: str = "any"  # which lines end an inline sentence: "any", "blank" or "rule" (====)
    unbroken: bool = False  # nothing but punctuation shows where sentences end

    def output_name(self) -> str | None:
        """The output format of `tag`, if any, that a file of this layout already is."""
        if self.format == CONLLU:
            return CONLLU
        plain = (self.separator, self.word, self.tags, self.preamble) == ("\t", 0, (1,), 0)
        return "conll" if plain and self.most <= 2 else None

    def describe(self) -> str:
        """The layout in words, with columns counted from 1 as the options count them."""
        if self.format == INLINE:
            text = f"word{self.separator}TAG"
        else:
            name = SEPARATORS.get(self.separator, repr(self.separator))
            text = "CoNLL-U" if self.format == CONLLU else f"columns separated by {name}"
            tags = " and ".join(str(column + 1) for column in self.tags)
            text += f", words in column {self.word + 1}, tags in column {tags}"
        if self.preamble:
            text += f", from line {self.preamble + 1}"
        if self.unbroken:
            text += "; no sentence breaks, so sentences end at final punctuation"
        return text


def conllu_layout(tags: tuple[int, ...], word: int = 1) -> Layout:
    """CoNLL-U, or CoNLL-X, which has its first six columns in common with it."""
    return Layout(CONLLU, word=word, tags=tags, least=CONLLU_WIDTH, most=CONLLU_WIDTH)


def split_fields(line: str, separator: str) -> list[str]:
    """Split a line, undoing a spreadsheet's quoting. A stray quotation mark is just a word."""
    if len(separator) > 1:
        return re.split(separator, line.strip(_PADDING + "\t"))
    if '"' not in line:
        return [field.strip(_PADDING) for field in line.split(separator)]
    fields = _field_pattern(separator).findall(line.rstrip("\r") + separator)
    return [(quoted.replace('""', '"') or bare).strip(_PADDING) for quoted, bare in fields]


def join_fields(fields: list[str], separator: str) -> str:
    """The reverse of `split_fields`."""
    if len(separator) > 1:
        return (" " if separator == SPACES else "\t").join(field or "_" for field in fields)
    if separator != "\t":
        fields = [
            '"' + field.replace('"', '""') + '"' if separator in field or '"' in field else field
            for field in fields
        ]
    return separator.join(fields)


def filled(fields: list[str]) -> int:
    """How many fields there are, up to the last that is not empty."""
    return next((n for n in range(len(fields), 0, -1) if fields[n - 1]), 0)


@cache
def _field_pattern(separator: str) -> re.Pattern[str]:
    end = re.escape(separator)
    inside = '[^"\t]' if separator == "\t" else '[^"]'  # in `"<tab>"`, a quote is tagged as a quote
    return re.compile(f' *+"((?:{inside}|"")*+)" *+{end}|([^{end}]*+){end}')
