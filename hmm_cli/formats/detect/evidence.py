"""Whether input to `tag` is a table. It is text unless its structure says otherwise."""

import re

from hmm_cli.formats.cells import SPACES, values
from hmm_cli.formats.conllu import COMMENT
from hmm_cli.formats.detect.sample import (
    HEADINGS,
    SEPARATOR_LINE,
    WORD_NAMES,
    Sample,
    best_separator,
    is_content,
    share,
)
from hmm_cli.formats.layout import MARKUP

_LONGEST_ROW = 2000  # characters: no more of a line are needed to tell a table from text
_EXTENSION = re.compile(r"(?i)\.(csv|tsv|tab|conll\w*|vrt|vert|tt)(?:\.gz)?$")
_NAME = re.compile(r"(?:[\w#][\w#./-]*(?: [\w#./-]+){0,2}(?<!\.))?")  # that a column might have


def table_separator(lines: list[str], name: str, vertical: bool) -> str | None:
    """The separator of a table, or None for text."""
    content = [line[:_LONGEST_ROW] for line in lines if is_content(line)]
    extension = _EXTENSION.search(name)
    if extension and extension[1].lower() == "csv":
        return best_separator(lines) or (";" if ";" in "".join(content) else ",")
    if extension or vertical or (lines and SEPARATOR_LINE.fullmatch(lines[0])):
        return best_separator(lines, least_agreement=0.8) or "\t"
    if len(content) > 1 and (separator := _header_separator(content[0])):
        return separator if len(values(content[1], separator)) > 1 else None
    if any("\t" in line.lstrip() for line in content):
        sample = Sample(lines, "\t")
        rows = share(content, lambda line: "\t" in line.lstrip() or " " not in line.strip())
        return "\t" if rows >= 0.9 and not any(map(sample.is_prose, range(sample.most))) else None
    return "\t" if _has_a_token_a_line(lines) else None


def settles_input(lines: list[str], vertical: bool) -> bool:
    """Whether a pipe has shown enough to choose by: a line of text, or a table's first sentence."""
    last = lines[-1].strip()
    if not last or last.startswith("</"):
        return any(map(is_content, lines)) and not _header_separator(lines[-2:][0])
    if vertical or not _is_prose(last) or MARKUP.fullmatch(last) or COMMENT.match(last):
        return False
    first = next(filter(is_content, lines), "").strip()
    starts_as_table = "\t" in first and not _is_prose(first)
    return not (starts_as_table or _header_separator(first) or lines[0].startswith("sep="))


def _is_prose(line: str) -> bool:
    """Whether a line has several words where a table's row would have one word or one tag."""
    first, *others = [cell.strip() for cell in line.split("\t")]
    if not others:
        return " " in first
    if len(others) == 1 and " " in others[0]:
        return True
    return max(first.count(" "), others[0].count(" ")) > 1  # `San Jose` may be one word


def _header_separator(line: str) -> str | None:
    """What separates the cells of a line that is wholly a header, one heading being for words."""
    for separator in ("\t", ";", ",", SPACES):
        cells = values(line.lower(), separator)
        # Where prose could have been cut this way, every heading must be a well-known one.
        like_prose = separator == SPACES or f"{separator} " in line
        fits = HEADINGS.__contains__ if like_prose else _NAME.fullmatch
        named = sum(cell in WORD_NAMES for cell in cells)
        if 0 < named < len(cells) and all(map(fits, cells)):
            return separator
    return None


def _has_a_token_a_line(lines: list[str]) -> bool:
    """One word to a line could be a list. Markup, or a lone full stop, says that it is not."""
    filled = list(filter(None, map(str.strip, lines)))
    if any(" " in line and line[0] != "<" for line in filled):
        return False
    tokens = [line for line in filled if not MARKUP.fullmatch(line)]
    if not tokens or any(len(token.split()) > 1 or "</" in token for token in tokens):
        return False
    has_stop = len(tokens) > 2 and "." in tokens[1:] and any(map(str.isalpha, tokens))
    return has_stop or len(tokens) < len(filled)
