"""How a tagged file is laid out."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from hmm_cli.formats.cells import SEPARATORS

CONLLU, COLUMNS, INLINE, JSONL, TEXT_COLUMN = "conllu", "columns", "inline", "jsonl", "text column"
CONLLU_NAMES = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
OPEN_WIDTH = 12  # files this wide, such as CoNLL-2009, add columns sentence by sentence
TAG, LEMMA, CONFIDENCE = "tag", "lemma", "confidence"

# A line of markup. Some corpora repeat it in each column, as in `<s> <s>`.
MARKUP = re.compile(
    r"""(?P<element><[/?!]?(?P<name>[A-Za-z][^\s/>]*)(?:"[^"\t]*"|[^<>\t])*+>)
        (?:[ \t,;]+(?P=element))*
        |<!--.*-->""",
    re.VERBOSE,
)
PROBABILITY = re.compile(r"[01]\.\d{4}")  # as `tag` writes a confidence


class Layout(NamedTuple):
    """Where a file keeps its words and tags. Columns count from 0."""

    format: str
    separator: str = "\t"
    word: int = 0
    tags: tuple[int, ...] = (1,)
    tagsets: tuple[str, ...] = ()  # what the file calls those columns, if upos, xpos or feats
    lemma: int | None = None
    confidence: int | None = None
    least: int = 2  # cells that a row must have
    most: int = 2  # cells that it may fill, unless it is to be tagged
    header: tuple[str, ...] = ()  # in CoNLL-U, the columns' names in lower case
    preamble: int = 0  # lines of title and header
    numbers: int | None = None  # a column that numbers the words of a sentence
    ids: tuple[int, ...] = ()  # columns that name the sentence, or something larger
    named_sentences: bool = False  # a header says that one of those names it
    seen_tags: frozenset[str] = frozenset()  # in the sample: they tell `# SYM` from `# remark`
    breaks: frozenset[str] = frozenset()  # the elements that end a sentence, if there is markup
    line_ends: str = "any"  # which lines end an inline sentence: "any", "blank" or "rule" (====)
    spaced_words: bool = False  # an inline word may hold spaces, as in `học sinh/NOUN`
    unbroken: bool = False  # nothing but punctuation shows where sentences end
    to_tag: bool = False  # the tags are to be written, so rows may lack them

    def targets(self) -> Mapping[int, str]:
        """The columns that `tag` writes, each with the name of what goes there."""
        named = dict(zip(self.tags, self.tagsets or (TAG,), strict=True))
        extras = ((self.lemma, LEMMA), (self.confidence, CONFIDENCE))
        return named | {column: name for column, name in extras if column is not None}

    def output_name(self) -> str | None:
        """The output format of `tag`, if any, that a file of this layout already is."""
        if self.format == CONLLU:
            return CONLLU
        plain = (self.separator, self.word, self.tags, self.preamble) == ("\t", 0, (1,), 0)
        return "conll" if plain and self.most <= 2 else None

    def describe(self) -> str:
        """The layout in words, with columns counted from 1 as the options count them."""
        if self.format == JSONL:
            return "JSON Lines"
        if self.format == INLINE:
            fields = ["word", "TAG", *list(self.targets().values())[1:]]
            text = self.separator.join(fields)
            if self.spaced_words:
                text += ", with spaces inside some words"
        else:
            name = SEPARATORS.get(self.separator, repr(self.separator))
            text = "CoNLL-U" if self.format == CONLLU else f"columns separated by {name}"
            tags = " and ".join(f"{c + 1}{' (new)' * (c >= self.most)}" for c in self.tags)
            held = "text" if self.format == TEXT_COLUMN else "words"
            text += f", {held} in column {self.word + 1}, tags in column {tags}"
            if self.lemma is not None and self.format != CONLLU:
                text += f", lemmas in column {self.lemma + 1}"
        if self.preamble:
            text += f", from line {self.preamble + 1}"
        if self.unbroken:
            text += "; no sentence breaks, so sentences end at final punctuation"
        return text
