"""Decides whether input to `tag` is a table. It is text unless its structure says otherwise.

The evidence for a table is a file's name, a header, tabs between short cells, or one word on each
line. The model is never consulted, so `Dogs NOUN` is two words of text whatever the tags may be.
"""

import re
from functools import partial

from hmm_cli.formats.cells import SHEET_SEPARATORS, SPACES, values
from hmm_cli.formats.conllu.reading import COMMENT
from hmm_cli.formats.detect import headers
from hmm_cli.formats.detect.lines import declared_separator, is_content, starts_with_sep
from hmm_cli.formats.detect.sample import Sample
from hmm_cli.formats.detect.separators import best_separator
from hmm_cli.formats.detect.shares import share
from hmm_cli.formats.layout import MARKUP

_LONGEST_ROW = 2000  # characters: no more of a line are needed to tell a table from text
# A file that is known to be a table is cut at tabs, unless this share of its rows agree on another
# separator. It may have a single column, in which some words hold a space or a comma.
_AGREEMENT_AGAINST_TABS = 0.8
_TABBED_SHARE = 0.9  # of the lines must look like rows, if tabs are the only evidence of a table
_FEWEST_WORDS_WITH_STOP = 3  # a lone full stop is no evidence in fewer lines than `The`, `dog`, `.`

_EXTENSION = re.compile(r"(?i)\.(csv|tsv|tab|conll\w*|vrt|vert|tt)(?:\.gz)?$")
# What any column might be called: nothing, or up to three words with no full stop at the end.
_POSSIBLE_HEADING = re.compile(r"(?:[\w#][\w#./-]*(?: [\w#./-]+){0,2}(?<!\.))?")


def table_separator(lines: list[str], name: str, vertical: bool) -> str | None:
    """The separator of a table, or None for text, from a file's first lines and its name.

    `vertical` means that the user has said that the file is a table.
    """
    content = [line[:_LONGEST_ROW] for line in lines if is_content(line)]
    extension = _EXTENSION.search(name)
    if extension and extension[1].lower() == "csv":
        if separator := best_separator(lines):
            return separator
        return ";" if any(";" in line for line in content) else ","
    if extension or vertical or declared_separator(lines):
        return best_separator(lines, least_agreement=_AGREEMENT_AGAINST_TABS) or "\t"

    if len(content) > 1:
        header, first_row = content[:2]
        if separator := _header_separator(header):
            return separator if len(values(first_row, separator)) > 1 else None
    if any(map(_has_inner_tab, content)):
        return "\t" if _is_table_of_tabs(lines, content) else None
    return "\t" if _has_a_word_a_line(lines) else None


def settles_input(lines: list[str], vertical: bool) -> bool:
    """Whether the lines from a pipe are enough to choose by, so that `tag` need not wait for more.

    One line of text is enough. A table must show its first sentence. `vertical` means that the user
    has said that the input is a table.
    """
    last = lines[-1].strip()
    if not last or last.startswith("</"):
        # This ends a sentence, unless nothing has come yet or it is a gap below the header.
        return any(map(is_content, lines)) and not _header_separator(_line_before_last(lines))
    if vertical or not _is_prose(last) or MARKUP.fullmatch(last) or COMMENT.match(last):
        return False
    # The last line looks like text, but it may be a note in a table that has already begun.
    first = next(filter(is_content, lines), "").strip()
    starts_as_table = "\t" in first and not _is_prose(first)
    return not (starts_as_table or _header_separator(first) or starts_with_sep(lines))


def _line_before_last(lines: list[str]) -> str:
    """The last line but one, or the only line if there is just one."""
    return lines[-2] if len(lines) > 1 else lines[0]


def _has_inner_tab(line: str) -> bool:
    """Whether a line has a tab that does not merely indent it."""
    return "\t" in line.lstrip()


def _is_table_of_tabs(lines: list[str], content: list[str]) -> bool:
    """Whether lines with tabs are a table, and not a transcript such as `Kim<tab>How are you?`.

    `content` is the lines that are not blank, markup or comments.
    """
    like_rows = share(content, lambda line: _has_inner_tab(line) or " " not in line.strip())
    if like_rows < _TABBED_SHARE:
        return False
    sample = Sample(lines, "\t")
    return not any(sample.is_prose(column) for column in range(sample.most))


def _is_prose(line: str) -> bool:
    """Whether a line has several words where a table's row would have one word or one tag."""
    cells = [cell.strip() for cell in line.split("\t")]
    if len(cells) == 1:
        return " " in cells[0]
    first, second = cells[:2]
    if len(cells) == 2 and " " in second:  # a speaker and what they say
        return True
    return first.count(" ") > 1 or second.count(" ") > 1  # `San Jose` may be one word


def _header_separator(line: str) -> str | None:
    """What separates the cells of a line that is wholly a header, or None if it is not one."""
    for separator in (*SHEET_SEPARATORS, SPACES):
        could_be_prose = separator == SPACES or f"{separator} " in line
        test = partial(_is_wholly_header, could_be_prose=could_be_prose)
        if headers.search([values(line.lower(), separator)], test):
            return separator
    return None


def _is_wholly_header(cells: list[str], could_be_prose: bool) -> bool:
    """Whether lower-case cells are all headings, of which some but not all are for words.

    `word,checked` passes. If the line `could_be_prose`, as `Well, word, yes` could, then every
    heading must be a well-known one.
    """
    for_words = [cell in headers.WORD_NAMES for cell in cells]
    if not any(for_words) or all(for_words):
        return False
    if could_be_prose:
        return headers.HEADINGS.issuperset(cells)
    return all(map(_POSSIBLE_HEADING.fullmatch, cells))


def _has_a_word_a_line(lines: list[str]) -> bool:
    """Whether lines are vertical text with no tags yet, such as `The`, `dog` and `.`.

    One word to a line could be a shopping list. Markup, or a lone full stop, says that it is not.
    """
    stripped = [line.strip() for line in lines if line.strip()]
    if any(" " in line and not line.startswith("<") for line in stripped):
        return False
    words = [line for line in stripped if not MARKUP.fullmatch(line)]
    if not words:
        return False
    if any(len(word.split()) > 1 or "</" in word for word in words):  # HTML, as in `<p>Hello</p>`
        return False
    has_markup = len(words) < len(stripped)
    has_stop = len(words) >= _FEWEST_WORDS_WITH_STOP and "." in words[1:]
    return has_markup or (has_stop and any(map(str.isalpha, words)))
