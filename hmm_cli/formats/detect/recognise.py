"""Chooses a corpus's layout from its first lines and from what the user has said about it.

The formats are tried from the most distinctive to the least: CoNLL-U, JSON Lines, word/TAG items,
and columns. Where the structure leaves a doubt, the error says which option would settle it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError, quote
from hmm_cli.formats import jsonl
from hmm_cli.formats.blocks import check_encoding
from hmm_cli.formats.cells import values
from hmm_cli.formats.conllu import reading as conllu
from hmm_cli.formats.detect.headers import LEMMA_NAMES, TAG_NAMES
from hmm_cli.formats.detect.inline_layout import inline_layout
from hmm_cli.formats.detect.sample import Sample
from hmm_cli.formats.detect.separators import best_separator
from hmm_cli.formats.layout import COLUMNS, CONLLU, INLINE, JSONL, Layout
from hmm_cli.formats.registry import corpus_names
from hmm_cli.formats.spreadsheet import COUNTS_HEADER
from hmm_cli.text.tags import TAGSETS, tag_columns

WIDE_CONLL = 8  # columns: CoNLL-X without its last two, and the least of the wide CoNLL formats


class CorpusOptions(NamedTuple):
    """What the user has said about a corpus. Columns count from 1."""

    format: str | None = None
    word_column: int | None = None
    tag_column: str | None = None  # a number, or names such as "upos,xpos"
    lemma_column: int | None = None
    separator: str | None = None
    encoding: str = "utf-8"
    usual_columns: str = "upos"  # the tag sets to read from CoNLL-U, if no tag column is given
    gaps: bool = False  # a word counts as tagged if it has a tag in any tag set, not just the first

    def checked(self) -> CorpusOptions:
        """These options with the tag column spelt plainly. A bad option raises a `UsageError`."""
        formats = corpus_names()
        if self.format is not None and self.format not in formats:
            raise UsageError(f"`format` must be one of {', '.join(formats)}")
        _check_column_number("word_column", self.word_column)
        _check_column_number("lemma_column", self.lemma_column)
        if self.separator is not None and (len(self.separator) != 1 or self.separator in "\r\n"):
            raise UsageError("`separator` must be one character, and cannot be a line end")
        check_encoding(self.encoding)
        if self.tag_column is None:
            return self
        return self._replace(tag_column=tag_columns(self.tag_column))


def _check_column_number(option: str, column: int | None) -> None:
    """Refuse the value of the named option unless it is None or a whole number from 1."""
    if column is not None and (type(column) is not int or column < 1):
        raise UsageError(f"`{option}` must be the number of a column, counting from 1")


class _GivenColumns(NamedTuple):
    """The columns that the user has given by number, counted from 0. None was not given."""

    word: int | None
    tag: int | None
    lemma: int | None


def corpus_layout(lines: list[str], options: CorpusOptions) -> Layout:
    """The layout of a file that must have tags, from its first lines and the user's options."""
    lines = "\n".join(lines).rstrip().split("\n")  # a blank last line is no sentence break
    tagsets = (options.tag_column or options.usual_columns).split(",")
    given = _GivenColumns(
        word=options.word_column - 1 if options.word_column else None,
        tag=int(tagsets[0]) - 1 if tagsets[0].isdecimal() else None,
        lemma=options.lemma_column - 1 if options.lemma_column else None,
    )
    certain = bool(options.format)
    may_be_any = options.format is None and options.separator in (None, "\t")

    if may_be_any or options.format == CONLLU:
        layout = conllu.layout_of(lines, certain)
        if layout:
            if not options.tag_column:  # CoNLL-U Plus may have only some of the usual columns
                tagsets = [name for name in tagsets if name in layout.header] or tagsets
            return _checked(_conllu_columns(layout, tagsets, given))
    if may_be_any or options.format == JSONL:
        layout = jsonl.layout_of(lines, tagsets, certain)
        if layout:
            return layout
    if options.tag_column and "," in options.tag_column:
        raise UsageError(
            f"`tag_column={options.tag_column!r}` needs CoNLL-U, and this file is in another "
            "format. Give the number of the column instead"
        )
    if options.format != COLUMNS and all(column is None for column in given):
        layout = inline_layout(lines, options.separator, certain=options.format == INLINE)
        if layout:
            return layout
    return _checked(_columns_layout(lines, options, given))


def _conllu_columns(layout: Layout, tagsets: Sequence[str], given: _GivenColumns) -> Layout:
    """A CoNLL-U layout with the columns to read: any that are `given`, or else the named ones."""
    header = layout.header
    if given.tag is None:
        for name in tagsets:
            if name not in header:
                raise HmmError(f"there is no {name.upper()} column: choose one with `tag_column`")
        tags = tuple(header.index(name) for name in tagsets)
    else:
        tags = (given.tag,)
    headings = tuple(header[column] for column in tags if column < len(header))
    lemma = given.lemma
    if lemma is None and "lemma" in header:
        lemma = header.index("lemma")
    return layout._replace(
        word=layout.word if given.word is None else given.word,
        tags=tags,
        tagsets=headings if ",".join(headings) in TAGSETS else (),
        lemma=lemma,
    )


def _columns_layout(lines: list[str], options: CorpusOptions, given: _GivenColumns) -> Layout:
    """The layout of a corpus with a word on each row. Columns that are not `given` are guessed."""
    separator = options.separator or best_separator(lines)
    if not separator:
        raise HmmError(
            "the file seems to have no tags. A corpus has a word and its tag on each line, or "
            "word/TAG pairs. If this one does, give the mark between them as `separator`. To "
            "learn from plain text, use `untagged`"
        )
    if tuple(values(lines[0], separator)[1:]) == COUNTS_HEADER:
        raise HmmError("this is a frequency list, which has no sentences to learn from")
    sample = Sample(lines, separator, given.word)
    tag = _tag_column(sample, options.tag_column) if given.tag is None else given.tag
    sample.skip_foreign_header(tag)
    lemma = _lemma_column(sample, tag) if given.lemma is None else given.lemma
    return sample.layout(tag)._replace(lemma=lemma)


def _tag_column(sample: Sample, name: str | None) -> int:
    """The column of tags, by its heading or its cells. `name` is the tag set asked for, if any."""
    headed = sample.named([name] if name else TAG_NAMES)
    if headed is not None:
        return headed
    possible = sample.tag_columns()
    if not possible:
        raise HmmError(
            "the file seems to have no tags. If there are some, give their column with "
            "`tag_column=N`, or the `separator` between a word and its tag. To learn from plain "
            "text, use `untagged`"
        )
    # The wide CoNLL formats all put their main tag first.
    is_wide_conll = sample.numbers is not None and sample.most >= WIDE_CONLL
    if len(possible) == 1 or (name is None and is_wide_conll):
        return possible[0]
    choices = [f"{column + 1} ({quote(sample.values(column)[0])}, ...)" for column in possible]
    raise HmmError(
        f"the tags could be in column {' or '.join(choices)}: choose with `tag_column=N`"
    )


def _lemma_column(sample: Sample, tag_column: int) -> int | None:
    """The column of lemmas, or None. Only a table with no header is judged by its cells."""
    if sample.header:
        return sample.named(LEMMA_NAMES)
    for column in sample.others:
        if column != tag_column and sample.holds_lemmas(column):
            return column
    return None


def _checked(layout: Layout) -> Layout:
    """The layout as it is, or an error if its words, tags or lemmas lie beyond the last column."""
    columns = {"word": layout.word, "tag": max(layout.tags), "lemma": layout.lemma}
    for option, column in columns.items():
        if column is not None and column >= layout.most:
            raise HmmError(
                f"`{option}_column` is {column + 1}, but there are only {layout.most} columns"
            )
    return layout
