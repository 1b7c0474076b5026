"""Chooses a corpus's layout from its structure. Where it cannot be sure, it asks."""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError, quote
from hmm_cli.formats import conllu, inline, jsonl
from hmm_cli.formats.cells import values
from hmm_cli.formats.layout import COLUMNS, CONLLU, INLINE, JSONL, PROBABILITY, Layout
from hmm_cli.formats.sample import LEMMA_NAMES, TAG_NAMES, Sample, best_separator, share
from hmm_cli.formats.spreadsheet import COUNTS_HEADER
from hmm_cli.model.states import TAGSETS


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
        raise UsageError(f"--tag-column {options.tag_column} needs CoNLL-U: give a column number")
    columns = options.format == COLUMNS or (word, number, lemma) != (None,) * 3
    if not columns and (layout := _inline_layout(lines, options)):
        return layout

    if not (separator := options.separator or best_separator(lines)):
        raise HmmError(
            "found no tags. A corpus has a word and its tag on each line, or word/TAG pairs; "
            "if this one does, name its --separator. For plain text, see train --untagged"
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
        raise HmmError(f"there is no {missing[0].upper()} column: choose one with --tag-column")
    tags = tuple(map(header.index, names)) if number is None else (number,)
    headings = ["".join(header[column : column + 1]) for column in tags]
    named = tuple(headings) if ",".join(headings) in TAGSETS else ()
    lemma = header.index("lemma") if lemma is None and "lemma" in header else lemma
    return layout._replace(
        word=layout.word if word is None else word, tags=tags, tagsets=named, lemma=lemma
    )


def _inline_layout(lines: Sequence[str], options: CorpusOptions) -> Layout | None:
    for separator in options.separator or "/_=":
        rows = [inline.items_of(line, separator) for line in lines]
        items = [item for row in rows for item in row if not inline.PENN_FURNITURE.fullmatch(item)]
        tagged = [item.split(separator) for item in items if separator in item[1:-1]]
        is_forced = options.format == INLINE and (tagged or separator == "=")
        if not is_forced and (len(tagged) < 0.7 * len(items) or not tagged):
            continue
        layout = Layout(INLINE, separator)
        if share(tagged, lambda parts: len(parts) > 2 and PROBABILITY.fullmatch(parts[-1])) > 0.9:
            layout, tagged = layout._replace(confidence=3), [parts[:-1] for parts in tagged]
        if share(tagged, lambda p: len(p) > 2 and p[0][:1].lower() == p[-1][:1].lower()) > 0.6:
            layout = layout._replace(
                lemma=2, seen_tags=frozenset(p[1] for p in tagged if len(p) == 3)
            )
        if len(lines) > 2 and not lines[1].strip() and separator not in lines[0]:
            layout = layout._replace(preamble=int(any(map(str.isalpha, lines[0]))))  # a title
        if len(items) < sum(map(len, rows)):  # Penn's files have blank lines in mid-sentence
            return layout._replace(line_ends="rule", unbroken=True)
        if share(filter(None, rows), lambda row: len(row) == 1) > 0.9:
            return layout._replace(line_ends="blank", unbroken=all(rows))
        return layout
    return None


def _tag_column(sample: Sample, name: str | None) -> int:
    named = sample.named([name] if name else TAG_NAMES)
    if named is not None:
        return named
    if not (found := sample.tag_columns()):
        raise HmmError(
            "found no tags. If there are some, give their column with --tag-column N, or the "
            "--separator between a word and its tag. For plain text, see train --untagged"
        )
    # The wide CoNLL formats all put their main tag first.
    if len(found) == 1 or (name is None and sample.index is not None and sample.most >= 8):
        return found[0]
    choices = " or ".join(f"{c + 1} ({quote(sample.values(c)[0])}, ...)" for c in found)
    raise HmmError(f"the tags could be in column {choices}: choose with --tag-column N")


def _checked(layout: Layout) -> Layout:
    columns = {"word": layout.word, "tag": max(layout.tags), "lemma": layout.lemma or 0}
    for option, column in columns.items():
        if column >= layout.most:
            raise HmmError(
                f"--{option}-column is {column + 1}, but there are only {layout.most} columns"
            )
    return layout
