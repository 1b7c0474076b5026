"""Chooses a file's layout from its structure. Where it cannot be sure, it asks."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError, quote
from hmm_cli.formats import conllu, inline, jsonl
from hmm_cli.formats.cells import SPACES, values
from hmm_cli.formats.layout import COLUMNS, CONLLU, INLINE, JSONL, MARKUP, PROBABILITY, Layout
from hmm_cli.formats.sample import (
    LEMMA_NAMES,
    TAG_NAMES,
    WORD_NAMES,
    Sample,
    best_separator,
    is_content,
    is_header,
    share,
)
from hmm_cli.formats.spreadsheet import COUNTS_HEADER

TABLE_EXTENSION = re.compile(r"(?i)\.(csv|tsv|tab|conll\w*|vrt|vert|tt)(?:\.gz)?$")
_HEADING = re.compile(r"(?:[\w#][\w#./-]*(?: [\w#./-]+){0,2}(?<!\.))?")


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
    if (undecided or options.format == CONLLU) and (
        layout := conllu.layout_of(lines, not undecided)
    ):
        if not options.tag_column:
            names = [name for name in names if name in layout.header] or names
        return _checked(_conllu_columns(layout, names, number, word, lemma))
    if (undecided or options.format == JSONL) and (
        layout := jsonl.layout_of(lines, names, not undecided)
    ):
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


def table_separator(lines: list[str], name: str, vertical: bool) -> str | None:
    """The separator of input to `tag`, if its structure shows that it is a table."""
    content = list(filter(is_content, lines))
    if (extension := TABLE_EXTENSION.search(name)) or vertical:
        is_csv = extension and extension[1].lower() == "csv"
        usual = "\t" if not is_csv else ";" if ";" in "".join(content) else ","
        return best_separator(lines, 0.5 if is_csv else 0.8) or usual
    if lines and re.fullmatch(r"sep=.\r?", lines[0]):
        return lines[0][4]
    if separator := content and content[1:] and header_separator(content[0]):
        return separator if len(values(content[1], separator)) > 1 else None
    filled = [line.strip() for line in lines if line.strip() and not MARKUP.fullmatch(line.strip())]
    if any("\t" in line.lstrip() for line in content):
        sample = Sample(lines, "\t")
        wordy = (share(sample.values(c), lambda v: " " in v) for c in (sample.word, *sample.others))
        tabbed = share(content, lambda line: "\t" in line.lstrip() or " " not in line.strip())
        return "\t" if sample.header or (tabbed >= 0.9 and max(wordy) <= 0.4) else None
    # One word to a line could be a list. Markup, or a full stop alone on a line, says it is not.
    marked_up = len(filled) < sum(map(bool, map(str.strip, lines)))
    has_stop = (
        "." in filled[1:]
        and len(filled) > 2
        and not any(w[-1] in ".!?," and w[:-1].isalpha() and len(w) > 5 for w in filled)
    )
    return (
        "\t"
        if filled
        and all(len(w.split()) == 1 and "</" not in w for w in filled)
        and (marked_up or has_stop)
        else None
    )


def header_separator(line: str) -> str | None:
    """What separates the cells of a line that is wholly a header, one heading being for words."""
    for separator in ("\t", ";", ",", SPACES):
        cells = values(line, separator)
        known = is_header(cells) and all(
            c.lower() in (*WORD_NAMES, *TAG_NAMES, *LEMMA_NAMES, "id") for c in cells
        )
        plain = (
            separator != SPACES
            and f"{separator} " not in line
            and all(map(_HEADING.fullmatch, cells))
        )
        if len(cells) > 1 and (known or (plain and any(c.lower() in WORD_NAMES for c in cells))):
            return separator
    return None


def settles_input(lines: list[str], vertical: bool) -> bool:
    """Whether a pipe has shown enough to choose by: a line of text, or a table's first sentence."""
    last = lines[-1].strip()
    if not last or last.startswith("</"):
        return any(map(is_content, lines)) and not header_separator(lines[-2] if lines[1:] else "")
    if vertical or not is_content(last):
        return (
            not vertical
            and last[0] == "#"
            and " " in last
            and "\t" not in last
            and not conllu.COMMENT.match(last)
        )
    first = next(filter(is_content, lines))
    return (
        " " in last
        and "\t" not in last
        and "\t" not in first.strip()
        and not header_separator(first)
        and not lines[0].startswith("sep=")
    )


def _conllu_columns(
    layout: Layout, names: Sequence[str], number: int | None, word: int | None, lemma: int | None
) -> Layout:
    header = layout.header
    if number is None and (missing := [name for name in names if name not in header]):
        raise HmmError(f"there is no {missing[0].upper()} column: choose one with --tag-column")
    tags = tuple(map(header.index, names)) if number is None else (number,)
    named = tuple(
        name
        for c in tags
        for name in header[c : c + 1]
        if name in ("upos", "xpos") or len(tags) > 1
    )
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
    for option, column in {
        "word": layout.word,
        "tag": max(layout.tags),
        "lemma": layout.lemma or 0,
    }.items():
        if column >= layout.most:
            raise HmmError(
                f"--{option}-column is {column + 1}, but there are only {layout.most} columns"
            )
    return layout
