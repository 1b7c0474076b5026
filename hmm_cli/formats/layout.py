"""The layout of a tagged file: its format, and where it keeps its words, tags and sentence ends.

`detect/` chooses a layout from a file's first lines. Every block of the file is then parsed by it.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from hmm_cli.errors import quote
from hmm_cli.formats.cells import SEPARATORS

# The formats that have a layout.
CONLLU = "conllu"
COLUMNS = "columns"  # any other table with a word on each row
INLINE = "inline"  # `Dogs/NOUN bark/VERB`
JSONL = "jsonl"
TEXT_COLUMN = "text column"  # a spreadsheet that has running text in one column
JSON_TEXT = "json text"  # JSON Lines that have running text under one key

CONLLU_NAMES = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
OPEN_WIDTH = 12  # files this wide, such as CoNLL-2009, add columns sentence by sentence

# What `tag` can write in a column.
TAG = "tag"
LEMMA = "lemma"
CONFIDENCE = "confidence"
TAGGED = "tagged"  # heads the column, or is the key, that it adds beside running text

# A line of markup. Some corpora repeat it in each column, as in `<s> <s>`.
MARKUP = re.compile(
    r"""(?P<element><[/?!]?(?P<name>[A-Za-z][^\s/>]*)(?:"[^"\t]*"|[^<>\t])*+>)
        (?:[ \t,;]+(?P=element))*
        |<!--.*-->""",
    re.VERBOSE,
)
XML_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
PROBABILITY = re.compile(r"[01]\.\d{4}")  # as `tag` writes a confidence


class Layout(NamedTuple):
    """Where a file keeps its words and tags. Columns count from 0."""

    format: str
    separator: str = "\t"
    word: int = 0  # the column of words
    tags: tuple[int, ...] = (1,)  # the column of each tag set
    tagsets: tuple[str, ...] = ()  # what the file calls those columns, if upos, xpos or feats
    lemma: int | None = None  # the column of lemmas
    confidence: int | None = None  # the column of confidences
    least: int = 2  # cells that a row must have
    most: int = 2  # cells that it may fill, unless it is to be tagged
    header: tuple[str, ...] = ()  # in CoNLL-U, the columns' names in lower case
    preamble: int = 0  # lines of title and header
    numbers: int | None = None  # a column that numbers the words of a sentence
    ids: tuple[int, ...] = ()  # columns that name the sentence, or something larger
    named_sentences: bool = False  # a header says that one of those names the sentence
    seen_tags: frozenset[str] = frozenset()  # in the sample: they tell `# SYM` from `# remark`
    breaks: frozenset[str] = frozenset()  # the elements that end a sentence, if there is markup
    line_ends: str = "any"  # which lines end an inline sentence: "any", "blank" or "rule" (====)
    spaced_words: bool = False  # an inline word may hold spaces, as in `học sinh/NOUN`
    unbroken: bool = False  # nothing but punctuation shows where sentences end
    to_tag: bool = False  # the tags are to be written, so rows may lack them

    def targets(self) -> Mapping[int, str]:
        """The columns that `tag` writes, each with the name of what goes there."""
        targets = dict(zip(self.tags, self.tagsets or (TAG,), strict=True))
        if self.lemma is not None:
            targets[self.lemma] = LEMMA
        if self.confidence is not None:
            targets[self.confidence] = CONFIDENCE
        return targets

    def output_name(self) -> str | None:
        """The output format of `tag`, if any, that a file of this layout already is."""
        if self.format == CONLLU:
            return CONLLU
        if self.format == JSON_TEXT:
            return JSONL
        is_word_and_tag = self.word == 0 and self.tags == (1,) and self.most <= 2
        if is_word_and_tag and self.separator == "\t" and not self.preamble:
            return "conll"
        return None

    def describe(self, with_tags: bool = True) -> str:
        """The layout in words, with columns counted from 1 as the options count them."""
        if self.format == JSONL:
            return "JSON Lines"
        if self.format == JSON_TEXT:
            return f"JSON Lines, with text under the key {quote(self.header[0])}"
        text = (
            self._describe_items() if self.format == INLINE else self._describe_columns(with_tags)
        )
        if self.preamble:
            text += f", from line {self.preamble + 1}"
        if self.unbroken:
            text += "; it has no sentence breaks, so sentences end at final punctuation"
        return text

    def _describe_items(self) -> str:
        """The fields of an inline layout, such as `word/TAG/lemma`."""
        fields = ["word", "TAG"]
        if self.lemma is not None:
            fields.append(LEMMA)
        if self.confidence is not None:
            fields.append(CONFIDENCE)
        text = self.separator.join(fields)
        if self.spaced_words:
            text += ", with spaces inside some words"
        return text

    def _describe_columns(self, with_tags: bool) -> str:
        """The columns of a table, such as `CoNLL-U, words in column 2, tags in column 4`."""
        if self.format == CONLLU:
            text = "CoNLL-U"
        else:
            text = f"columns separated by {SEPARATORS.get(self.separator, repr(self.separator))}"
        held = "text" if self.format == TEXT_COLUMN else "words"
        text += f", {held} in column {self.word + 1}"
        if not with_tags:
            return text
        tags = " and ".join(
            f"{column + 1} (new)" if column >= self.most else f"{column + 1}"
            for column in self.tags
        )
        text += f", tags in column {tags}"
        if self.lemma is not None and self.format != CONLLU:
            text += f", lemmas in column {self.lemma + 1}"
        return text
