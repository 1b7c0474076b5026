"""Files with a word on each row: two columns, the CoNLL family, vertical text and spreadsheets."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from hmm_cli.errors import quote
from hmm_cli.formats import cells as c
from hmm_cli.formats.blocks import BOM, Block
from hmm_cli.formats.layout import LEMMA, MARKUP, OPEN_WIDTH, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.spreadsheet import as_text, from_text_cell
from hmm_cli.formats.strings import joined
from hmm_cli.text.annotations import Annotations

_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}  # XML's own
_ENTITY = re.compile("|".join(_ENTITIES))
_ESCAPES = str.maketrans({plain: entity for entity, plain in _ENTITIES.items() if plain in "&<>"})


def parse(block: Block, layout: Layout) -> Rows:
    """Find the rows that hold words, and where sentences end."""
    rows = Rows(block, layout, c.read_records(block.lines(), layout.separator, layout.word))
    width = max(layout.most, layout.word + 1, max(layout.targets()) + 1)
    ids = [""] * len(layout.ids)
    for place, record in enumerate(rows.records):
        cells = rows.table[place].values()
        if block.line + rows.lines[place] <= layout.preamble or _is_comment(rows, record, cells):
            continue
        if not any(cells) and layout.named_sentences:
            continue
        if not any(cells) or "-DOCSTART-" in cells or tuple(cells) == layout.header:
            rows.end_sentence(place + 1)
        elif markup := MARKUP.fullmatch(record.strip(c.PADDING + "\t")):
            if (markup["name"] or "").lower() in layout.breaks:
                rows.end_sentence(place + 1)
            elif markup[0] == "<g/>" and rows.in_sentence():
                rows.glued.append(len(rows.cells) - 1)
        elif _is_word(rows, place, cells, width):
            # A spreadsheet may name a sentence on its first row only.
            previous = ids
            ids = [cells[column] or above for column, above in zip(layout.ids, ids, strict=True)]
            if rows.cells and (ids != previous or _starts_sentence(rows, cells)):
                rows.end_sentence(place)
            rows.add(place, cells)
    return rows


def _is_word(rows: Rows, place: int, cells: list[str], width: int) -> bool:
    """Check a row, fill it out, and undo any escaping of its word."""
    layout = rows.layout
    if "\xa0" in rows.records[place] and _is_only_a_space(rows.table[place], layout):
        rows.spaces += 1
        return False
    too_many = layout.most < min(c.filled(cells), OPEN_WIDTH)
    if not layout.to_tag and (too_many or len(cells) < layout.least):
        expected = layout.most if too_many else layout.least
        raise rows.error(place, f"expected {expected} columns, found {c.filled(cells)}")
    cells += [""] * (width - len(cells))
    if layout.numbers is not None and rows.skip_non_word(cells[layout.numbers], cells):
        return False
    if not cells[layout.word]:
        if not layout.to_tag and any(cells[column] for column in layout.tags):
            raise rows.error(place, "the word is missing")
        rows.end_sentence(place + 1)  # an empty row, but for its number
        return False
    if layout.breaks or layout.header:
        for column in (layout.word, *([] if layout.to_tag else layout.targets())):
            text = cells[column]
            cells[column] = (
                _ENTITY.sub(lambda m: _ENTITIES[m[0]], text)
                if layout.breaks
                else from_text_cell(text)
            )
    return True


def _is_only_a_space(record: c.Record, layout: Layout) -> bool:
    """Whether a record's word is nothing but no-break spaces."""
    cells = record.cells
    if len(layout.separator) > 1:  # those cells lost the no-break spaces at the ends of the line
        cells = re.split(layout.separator, record.text.strip(" \t\r"))
    return layout.word < len(cells) and set(cells[layout.word].strip(" \r")) == {"\xa0"}


def _is_comment(rows: Rows, record: str, cells: list[str]) -> bool:
    """`# a remark` is a comment, but `#<tab>SYM` and `#win NOUN` are words."""
    layout = rows.layout
    if not record.lstrip(BOM).startswith(("#", "%%")):
        return False
    if c.filled(cells) == 1 and " " in cells[0]:
        return True
    if layout.header and len(layout.separator) == 1 and c.filled(cells) == len(layout.header):
        return False  # a full row of a spreadsheet, whose first cell may be a file called `#1.txt`
    if not layout.least <= len(cells) or layout.most < c.filled(cells):
        return cells[0] != "#" or (layout.separator == c.SPACES and len(cells) > 1)
    if layout.word > 0:  # only a tag can be `#` there
        is_token = layout.separator != c.SPACES or rows.in_sentence() or not cells[-1].isalpha()
        return not (layout.tags[0] == 0 and cells[0] == "#" and is_token)
    if layout.separator != c.SPACES or rows.in_sentence():
        return False
    tag = cells[min(layout.tags[0], len(cells) - 1)]
    return tag not in layout.seen_tags and (tag.isdigit() or tag != tag.upper())


def _starts_sentence(rows: Rows, cells: list[str]) -> bool:
    numbers = rows.layout.numbers
    if numbers is not None and cells[numbers] in ("0", "1"):
        return rows.cells[-1][numbers] != "0" or cells[numbers] == "0"
    return rows.follows_final_punctuation(cells[rows.layout.word])


def write(passage: Passage, annotations: Annotations) -> list[str]:
    """A word and its tag on each line, and a blank line after each sentence."""
    pieces = joined(annotations, "\t", "\n", annotations.sentences.bounds[1:] - 1, "\n\n")
    each = len(pieces) // max(len(annotations.tags.ids), 1)
    return ["".join(pieces[a * each : b * each]) for a, b in pairwise(passage.word_bounds())]


def rewrite(
    rows: Rows,
    new: Mapping[str, Sequence[str]],
    replaceable: Callable[[str, str], bool],
    keep: bool,
) -> str:
    """The block as it came, with values by name in the columns that its layout chose for them."""
    layout, records = rows.layout, rows.records
    targets = layout.targets()
    is_open = layout.numbers is not None and layout.most >= OPEN_WIDTH and not layout.header
    for i, (place, cells) in enumerate(zip(rows.places, rows.cells, strict=True)):
        changes = {}
        for column, name in targets.items():
            if is_open and column >= layout.most:
                column += len(rows.table[place].cells) - layout.most
            elif (old := cells[column]) not in c.BLANK:
                if not replaceable(name, old):
                    raise rows.block.error(
                        rows.lines[place],
                        f"column {column + 1} was chosen for the {name}, but here it holds "
                        f"{quote(old)}, which would be lost. Give it a header, or use "
                        "`output='conll'`",
                    )
                if keep and column in layout.tags:
                    continue
            changes[column] = new[name][i]
            if name == LEMMA and layout.breaks:
                changes[column] = changes[column].translate(_ESCAPES)
            elif name == LEMMA and layout.header:
                changes[column] = as_text(changes[column])
        if changes:
            records[place] = c.with_cells(
                rows.table[place], layout.separator, changes, is_sheet=bool(layout.header)
            )
    name_columns(rows, targets)
    return rows.block.rewritten(records)


def name_columns(rows: Rows, targets: Mapping[int, str]) -> None:
    """Give the columns that are written a heading, if the file has a header and they lack one."""
    header = rows.layout.header
    line_below = rows.layout.preamble + 1 - rows.block.line
    if not header or line_below not in rows.lines[1:]:
        return  # the header is not in this block
    taken = {heading.lower() for heading in header}
    names = {}
    for column, name in targets.items():
        if column >= len(header) or not header[column]:
            while name in taken:
                name = f"hmm_{name}"
            names[column] = name
    if names:
        place = rows.lines.index(line_below) - 1
        rows.records[place] = c.with_cells(rows.table[place], rows.layout.separator, names)
