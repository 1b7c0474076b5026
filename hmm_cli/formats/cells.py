"""How a line of a column file divides into cells, and how one cell is changed.

The `csv` module cannot say where a cell lay, and takes the word `"` for the start of a quotation.
So quoted cells are matched here, to give every other character back as it came.
"""

import re
from functools import cache

from hmm_cli.formats.blocks import BOM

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
BLANK = ("", "_")
PADDING = " \r\xa0" + BOM


def records(lines: list[str], separator: str) -> tuple[list[str], int]:
    """Join lines where a quoted cell runs on. Also gives how many records are surely whole."""
    if separator not in ("\t", ",", ";") or '"' not in (text := "\n".join(lines)):
        return lines, len(lines)
    found: list[str] = []
    whole = None
    for match in _record_pattern(separator).finditer(text + "\n"):
        if whole is None and match["open"] is not None:
            whole = len(found)
        found.append(match[0][:-1])
    return found, len(found) if whole is None else whole


def values(record: str, separator: str) -> list[str]:
    """A record's cells, without padding or a spreadsheet's quoting."""
    if len(separator) > 1:
        return re.split(separator, record.strip(PADDING + "\t"))
    if '"' not in record:
        return [cell.strip(PADDING) for cell in record.split(separator)]
    cells = _cell_pattern(separator).findall(record.rstrip("\r").lstrip(BOM) + separator)
    return [(quoted.replace('""', '"') or bare).strip(PADDING) for quoted, bare in cells]


def with_cells(record: str, separator: str, changes: dict[int, str], quoted: bool = False) -> str:
    """A record with some cells replaced, or added at its end. They are quoted if need be."""
    body = record.rstrip(PADDING + "\t" if len(separator) > 1 else "\r")
    if len(separator) > 1:
        indent = len(body) - len(body.lstrip(PADDING + "\t"))
        parts = re.split(f"({separator})", body[indent:])
        gap = parts[-2] if len(parts) > 1 else "\t"
        parts += [gap, "_"] * (max(changes) - len(parts) // 2)
        for column, value in changes.items():
            parts[2 * column] = value.replace(" ", "_") if separator == SPACES else value
        return body[:indent] + "".join(parts) + record[len(body) :]
    if '"' in body:
        cells = [m[0][:-1] for m in _cell_pattern(separator).finditer(body + separator)]
    else:
        cells = body.split(separator)
    cells += [""] * (max(changes) + 1 - len(cells))
    for column, value in changes.items():
        needed = separator in value or ('"' in value and (separator != "\t" or '""' in body))
        if quoted or needed or (cells[column].startswith('"') and len(cells[column]) > 1):
            value = '"' + value.replace('"', '""') + '"'
        cells[column] = value
    return separator.join(cells) + record[len(body) :]


def filled(cells: list[str]) -> int:
    """How many cells there are, up to the last that is not empty."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1]), 0)


def _inside(separator: str) -> str:
    # In `"<tab>"`, a quotation mark is tagged as a quotation mark.
    return '(?:[^"\t]|"")*+' if separator == "\t" else '(?:[^"]|"")*+'


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    end = re.escape(separator)
    return re.compile(f' *+"({_inside(separator)})" *+{end}|([^{end}]*+){end}')


@cache
def _record_pattern(separator: str) -> re.Pattern[str]:
    end, inside = re.escape(separator), _inside(separator)
    on_one_line = inside.replace("[^", "[^\n")
    # A quotation mark may be a word: alone in a cell or, with tabs, at the start of a line.
    opens = r'(?<=\t)"(?![\r\n]+"\t)' if separator == "\t" else '"'
    two_words = rf'"{end}{inside}(?:(?<=[{end}\n])"{end}|(?<={end})")'
    quoted = rf' *+(?:"{on_one_line}"|(?!{two_words}){opens}{inside}") *+\r*+(?=[{end}\n])'
    cell = rf"(?:{quoted}|(?P<open>(?={opens}{inside}\Z))?[^{end}\n]*+)"
    return re.compile(rf"(?:{cell}(?:{end}|(?=\n)))+?\n")
