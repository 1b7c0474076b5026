"""Chooses a corpus's layout from its structure. Where it cannot be sure, it asks."""

from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError, quote
from hmm_cli.formats import conllu, inline, jsonl
from hmm_cli.formats.blocks import check_encoding
from hmm_cli.formats.cells import SHEET_SEPARATORS, read_records, values
from hmm_cli.formats.detect.sample import LEMMA_NAMES, TAG_NAMES, Sample, best_separator, share
from hmm_cli.formats.layout import COLUMNS, CONLLU, INLINE, JSONL, PROBABILITY, Layout
from hmm_cli.formats.spreadsheet import COUNTS_HEADER
from hmm_cli.text.tags import TAGSETS, tag_columns

CORPUS_FORMATS = (CONLLU, COLUMNS, INLINE, JSONL)
# Shares of the items between a sample's spaces.
TAGGED_ITEMS = 0.7  # that must hold the separator, for the layout to be word/TAG
WORD_PIECES = 0.05  # that must lack it, to be pieces of words with spaces and not mere slips
TABLE_ROWS = 0.8  # of a sample's lines must be like a spreadsheet's rows, for it to be one


class CorpusOptions(NamedTuple):
    """What the user has said about a corpus. Columns count from 1."""

    format: str | None = None
    word_column: int | None = None
    tag_column: str | None = None  # a number, or names such as "upos,xpos"
    lemma_column: int | None = None
    separator: str | None = None
    encoding: str = "utf-8"
    usual_columns: str = "upos"  # in CoNLL-U, if no tag column is given
    gaps: bool = False  # a word may have a tag in any of those, and lack the first

    def checked(self) -> "CorpusOptions":
        """The same options with the tag column spelt plainly, or an error that names a bad one."""
        if self.format not in (None, *CORPUS_FORMATS):
            raise UsageError(f"`format` is one of {', '.join(CORPUS_FORMATS)}")
        for name, column in (
            ("word_column", self.word_column),
            ("lemma_column", self.lemma_column),
        ):
            if column is not None and (type(column) is not int or column < 1):
                raise UsageError(f"`{name}` is the number of a column, counting from 1")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in "\r\n"):
            raise UsageError("`separator` is one character, and cannot be a line end")
        check_encoding(self.encoding)
        if self.tag_column is None:
            return self
        return self._replace(tag_column=tag_columns(self.tag_column))


def corpus_layout(lines: list[str], options: CorpusOptions) -> Layout:
    """The layout of a file that must have tags."""
    lines = "\n".join(lines).rstrip().split("\n")  # a blank last line is no sentence break
    word, lemma = (n and n - 1 for n in (options.word_column, options.lemma_column))
    names = (options.tag_column or options.usual_columns).split(",")
    number = int(names[0]) - 1 if names[0].isdecimal() else None
    undecided = options.format is None and options.separator in (None, "\t")
    form = options.format
    if (form == CONLLU or undecided) and (layout := conllu.layout_of(lines, bool(form))):
        present = [name for name in names if name in layout.header and not options.tag_column]
        return _checked(_conllu_columns(layout, present or names, number, word, lemma))
    if (form == JSONL or undecided) and (layout := jsonl.layout_of(lines, names, bool(form))):
        return layout
    if "," in (options.tag_column or ""):
        raise UsageError(f"`tag_column={options.tag_column!r}` needs CoNLL-U: give a column number")
    columns = options.format == COLUMNS or (word, number, lemma) != (None,) * 3
    if not columns and (layout := _inline_layout(lines, options)):
        return layout

    if not (separator := options.separator or best_separator(lines)):
        raise HmmError(
            "found no tags. A corpus has a word and its tag on each line, or word/TAG pairs; "
            "if this one does, name its `separator`. For plain text, train with `untagged`"
        )
    sample = Sample(lines, separator, word)
    if tuple(values(lines[0], separator)[1:]) == COUNTS_HEADER:
        raise HmmError("this is a frequency list, which has no sentences to learn from")
    number = _tag_column(sample, options.tag_column) if number is None else number
    sample.skip_foreign_header(number)
    lemma = sample.named(LEMMA_NAMES) if lemma is None else lemma
    if lemma is None and not sample.header:
        lemma = next((c for c in sample.others if c != number and sample.holds_lemmas(c)), None)
    return _checked(sample.layout(number)._replace(lemma=lemma))


def _conllu_columns(
    layout: Layout, names: Sequence[str], number: int | None, word: int | None, lemma: int | None
) -> Layout:
    header = layout.header
    if number is None and (missing := [name for name in names if name not in header]):
        raise HmmError(f"there is no {missing[0].upper()} column: choose one with `tag_column`")
    tags = tuple(map(header.index, names)) if number is None else (number,)
    headings = ["".join(header[column : column + 1]) for column in tags]
    named = tuple(headings) if ",".join(headings) in TAGSETS else ()
    lemma = header.index("lemma") if lemma is None and "lemma" in header else lemma
    return layout._replace(
        word=layout.word if word is None else word, tags=tags, tagsets=named, lemma=lemma
    )


def _inline_layout(lines: Sequence[str], options: CorpusOptions) -> Layout | None:
    """The layout of lines of word/TAG, with any usual separator, if that is what they are."""
    for separator in options.separator or "/_=":
        rows = [inline.items_of(line, separator) for line in lines]
        items = [item for row in rows for item in row if not inline.PENN_FURNITURE.fullmatch(item)]
        tagged = [item.split(separator) for item in items if separator in item[1:-1]]
        layout = _inline_fields(separator, tagged)
        if joined := _with_spaced_words(rows, separator):
            rows = joined
            items = [item for row in rows for item in row]
            tagged = [item.split(separator) for item in items]
            layout = _inline_fields(separator, tagged)._replace(spaced_words=True)
        if options.format == INLINE:
            if not tagged and separator != "=":
                continue
        elif not tagged or len(tagged) < TAGGED_ITEMS * len(items) or _is_sheet(lines, separator):
            continue
        if len(lines) > 2 and not lines[1].strip() and separator not in lines[0]:
            layout = layout._replace(preamble=int(any(map(str.isalpha, lines[0]))))  # a title
        if len(items) < sum(map(len, rows)):  # Penn's files have blank lines in mid-sentence
            return layout._replace(line_ends="rule", unbroken=True)
        if share(filter(None, rows), lambda row: len(row) == 1) > 0.9:
            return layout._replace(line_ends="blank", unbroken=all(rows))
        return layout
    return None


def _inline_fields(separator: str, tagged: Sequence[list[str]]) -> Layout:
    """An inline layout that says whether a lemma and a confidence follow each tag."""
    layout = Layout(INLINE, separator)
    if share(tagged, lambda parts: len(parts) > 2 and PROBABILITY.fullmatch(parts[-1])) > 0.9:
        layout = layout._replace(confidence=3)
        tagged = [parts[:-1] for parts in tagged]
    starts_alike = share(tagged, lambda p: len(p) > 2 and p[0][:1].lower() == p[-1][:1].lower())
    if starts_alike > 0.6:
        layout = layout._replace(lemma=2, seen_tags=frozenset(p[1] for p in tagged if len(p) == 3))
    return layout


def _with_spaced_words(rows: Sequence[list[str]], separator: str) -> list[list[str]] | None:
    """Rows with their spaced words joined, if many items lack a tag and all are pieces of those."""
    items = [item for row in rows for item in row]
    pieces = [item for item in items if separator not in item]
    if not max(2, WORD_PIECES * len(items)) <= len(pieces) <= TAGGED_ITEMS * len(items):
        return None
    if any(map(inline.PENN_FURNITURE.fullmatch, pieces)):
        return None
    fields = [item.split(separator) for item in items if separator in item]
    lemmas = share(fields, lambda parts: len(parts) > 2 and not PROBABILITY.fullmatch(parts[2]))
    layout = Layout(INLINE, separator, lemma=2 if lemmas > 0.5 else None)
    joined = [inline.with_spaces_joined(row, layout) for row in rows]
    return joined if all(separator in item for row in joined for item in row) else None


def _is_sheet(lines: Sequence[str], mark: str) -> bool:
    """Whether lines that all hold a mark such as `_` are rows in which only some cells hold it."""
    for separator in SHEET_SEPARATORS:
        records = read_records(lines, separator, "any")
        rows = [record.values() for record in records if any(record.values())]
        width = mode(map(len, rows)) if rows else 1
        like_rows = [row for row in rows if len(row) == width and _has_plain_cell(row, mark)]
        if width > 1 and len(like_rows) >= TABLE_ROWS * len(rows):
            return True
    return False


def _has_plain_cell(cells: Sequence[str], mark: str) -> bool:
    """Whether a cell with letters in it lacks the mark that would join a word to its tag."""
    return any(mark not in cell and any(map(str.isalpha, cell)) for cell in cells)


def _tag_column(sample: Sample, name: str | None) -> int:
    named = sample.named([name] if name else TAG_NAMES)
    if named is not None:
        return named
    if not (found := sample.tag_columns()):
        raise HmmError(
            "found no tags. If there are some, give their column with `tag_column=N`, or the "
            "`separator` between a word and its tag. For plain text, train with `untagged`"
        )
    # The wide CoNLL formats all put their main tag first.
    if len(found) == 1 or (name is None and sample.index is not None and sample.most >= 8):
        return found[0]
    choices = " or ".join(f"{c + 1} ({quote(sample.values(c)[0])}, ...)" for c in found)
    raise HmmError(f"the tags could be in column {choices}: choose with `tag_column=N`")


def _checked(layout: Layout) -> Layout:
    columns = {"word": layout.word, "tag": max(layout.tags), "lemma": layout.lemma or 0}
    for option, column in columns.items():
        if column >= layout.most:
            raise HmmError(
                f"`{option}_column` is {column + 1}, but there are only {layout.most} columns"
            )
    return layout
