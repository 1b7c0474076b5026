"""Files with a word on each row: two columns, the CoNLL family, vertical text and spreadsheets.

`detect/` works out a file's layout. Given that, each record is a word, a comment, a line of markup
such as `<s>`, or a break between sentences. `tag` gives the file back with only the cells for its
tags changed, and refuses to overwrite a cell that holds anything else.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from hmm_cli.errors import HmmError, quote
from hmm_cli.formats.blocks import BOM, Block, regroup, through_blank_line
from hmm_cli.formats.cells import BLANK, PADDING, SPACES, Record, filled, read_records
from hmm_cli.formats.detect.evidence import table_separator
from hmm_cli.formats.detect.headers import WORD_NAMES
from hmm_cli.formats.detect.placing import Placer
from hmm_cli.formats.detect.sample import Sample
from hmm_cli.formats.interface import (
    Chooser,
    Evidence,
    Format,
    Reading,
    Rewriter,
    Table,
    WriteOptions,
)
from hmm_cli.formats.layout import COLUMNS, LEMMA, MARKUP, OPEN_WIDTH, XML_ESCAPES, Layout
from hmm_cli.formats.passage import Passage, from_rows
from hmm_cli.formats.rewriting import values_by_block, with_new_cells
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.spreadsheet import as_text, from_text_cell
from hmm_cli.formats.tables import through_whole_records
from hmm_cli.text.annotations import Annotations

VERTICAL = "vertical"  # what the user calls this format when it is input to `tag`
NO_BREAK_SPACE = "\xa0"
DOCUMENT_START = "-DOCSTART-"  # the row that opens each document in CoNLL-2003
GLUE = "<g/>"  # in vertical text, it stands between two words that have no space between them

# A file that has markup escapes its words as XML does.
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}
_ENTITY = re.compile("|".join(_ENTITIES))


def recognise(evidence: Evidence) -> Reading | None:
    """Say how to read an input to `tag` that has a word on each row, or return None for others."""
    form = evidence.options.form
    separator = table_separator(evidence.lines, evidence.path, form == VERTICAL)
    if not separator:
        return None
    sample = Sample(evidence.lines, separator)
    if not form:
        _refuse_running_text(sample)
    return Reading(COLUMNS, evidence.placer.in_columns(sample))


def _refuse_running_text(sample: Sample) -> None:
    """Refuse a table whose point is running text, which would get one tag for each cell."""
    if sample.named(set(WORD_NAMES) - {"text"}) is not None:
        return  # its header says that a column holds single words
    suspects = [sample.word]
    if sample.named(WORD_NAMES) is None:
        suspects += sample.others
    for column in suspects:
        if sample.is_prose(column):
            name = sample.heading(column) or sample.column(column)[0]
            raise HmmError(
                f"column {column + 1} holds running text: tag it with `text_column={quote(name)}` "
                "if that is its heading. If the file is not a spreadsheet, use `form='text'`, or "
                "`form='vertical'` if each line is one word"
            )


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """Cut a file's blocks again, so that no sentence and no quoted cell straddles two."""

    def whole_records(block: Block) -> int:
        return through_whole_records(block, layout.separator, layout.word)

    def through_last_sentence(block: Block) -> int:
        """How many of a block's characters hold only whole sentences."""
        if not layout.named_sentences:
            end = through_blank_line(block)
            # The blank line ends a sentence unless it is inside a quoted cell.
            if end and whole_records(block._replace(text=block.text[:end])) == end:
                return end
        settled = block.text[: whole_records(block)]  # a row that is not all here cannot be judged
        if not settled:
            return 0
        return parse(block._replace(text=settled), layout).complete_characters()

    return regroup(blocks, through_last_sentence)


def parse(block: Block, layout: Layout) -> Rows:
    """Find the rows of a block that hold words, and where its sentences end."""
    rows = Rows(block, layout, read_records(block.lines(), layout.separator, layout.word))
    width = max(layout.most, layout.word + 1, max(layout.targets()) + 1)
    names = [""] * len(layout.ids)  # what the columns that name a sentence call the current one
    for place, record in enumerate(rows.records):
        cells = rows.table[place].values()
        if block.line + rows.lines[place] <= layout.preamble or _is_comment(rows, record, cells):
            continue
        if not any(cells):
            if not layout.named_sentences:
                rows.end_sentence(place + 1)
        elif DOCUMENT_START in cells or tuple(cells) == layout.header:
            rows.end_sentence(place + 1)
        elif markup := MARKUP.fullmatch(record.strip(PADDING + "\t")):
            _follow_markup(rows, place, markup)
        elif _accept_word(rows, place, cells, width):
            # A spreadsheet may name a sentence on its first row only.
            names_above = names
            names = [cells[column] or name for column, name in zip(layout.ids, names, strict=True)]
            if rows.cells and (names != names_above or _starts_sentence(rows, cells)):
                rows.end_sentence(place)
            rows.add(place, cells)
    return rows


def _follow_markup(rows: Rows, place: int, markup: re.Match[str]) -> None:
    """Do what the markup in the record at `place` says: end a sentence, or glue two words."""
    element = (markup["name"] or "").lower()
    if element in rows.layout.breaks:
        rows.end_sentence(place + 1)
    elif markup[0] == GLUE and rows.in_sentence():
        rows.glued.append(rows.count - 1)


def _accept_word(rows: Rows, place: int, cells: list[str], width: int) -> bool:
    """Check the cells of the record at `place`, and return whether they hold a word.

    The cells are changed in place: they are filled out to `width`, and any escaping is undone.
    """
    layout = rows.layout
    if NO_BREAK_SPACE in rows.records[place] and _is_only_a_space(rows.table[place], layout):
        rows.spaces += 1
        return False
    if not layout.to_tag:
        if layout.most < min(filled(cells), OPEN_WIDTH):
            raise rows.wrong_width(place, layout.most, filled(cells))
        if len(cells) < layout.least:
            raise rows.wrong_width(place, layout.least, filled(cells))
    cells += [""] * (width - len(cells))
    if layout.numbers is not None and rows.skip_non_word(cells[layout.numbers], cells):
        return False
    if not cells[layout.word]:
        if not layout.to_tag and any(cells[column] for column in layout.tags):
            raise rows.error(place, "this line has a tag, but the word is missing")
        rows.end_sentence(place + 1)  # an empty row, but for its number
        return False
    if layout.breaks or layout.header:
        columns_read = [layout.word] if layout.to_tag else [layout.word, *layout.targets()]
        for column in columns_read:
            if layout.breaks:
                cells[column] = _ENTITY.sub(_unescaped, cells[column])
            else:
                cells[column] = from_text_cell(cells[column])
    return True


def _unescaped(entity: re.Match[str]) -> str:
    """The character that one of XML's entities stands for."""
    return _ENTITIES[entity[0]]


def _is_only_a_space(record: Record, layout: Layout) -> bool:
    """Whether a record's word is nothing but no-break spaces."""
    cells = record.cells
    if len(layout.separator) > 1:  # those cells lost the no-break spaces at the ends of the line
        cells = re.split(layout.separator, record.text.strip(" \t\r"))
    return layout.word < len(cells) and set(cells[layout.word].strip(" \r")) == {NO_BREAK_SPACE}


def _is_comment(rows: Rows, record: str, cells: list[str]) -> bool:
    """Whether a record, which has these cells and follows these rows, is a comment.

    `# a remark` is one, but `#<tab>SYM` and `#win NOUN` are words.
    """
    if not record.lstrip(BOM).startswith(("#", "%%")):
        return False
    layout = rows.layout
    width = filled(cells)
    if width == 1 and " " in cells[0]:
        return True
    if layout.header and len(layout.separator) == 1 and width == len(layout.header):
        return False  # a full row of a spreadsheet, whose first cell may be a file called `#1.txt`

    is_lone_mark = cells[0] == "#"
    is_spaced = layout.separator == SPACES  # so that a remark's words look like cells
    if len(cells) < layout.least or width > layout.most:
        return not is_lone_mark or (is_spaced and len(cells) > 1)

    # It has the shape of a row. Only between sentences, and between spaces, is that likely chance.
    may_be_remark = is_spaced and not rows.in_sentence()
    tag_column = layout.tags[0]
    if layout.word > 0:  # the first cell is no word, so a row can start only with the tag `#`
        starts_with_tag = tag_column == 0 and is_lone_mark
        return not starts_with_tag or (may_be_remark and cells[-1].isalpha())
    if not may_be_remark:
        return False
    tag = cells[min(tag_column, len(cells) - 1)]
    return tag not in layout.seen_tags and (tag.isdigit() or tag != tag.upper())


def _starts_sentence(rows: Rows, cells: list[str]) -> bool:
    """Whether a word's cells start a sentence, going by its number or by the word before it."""
    column = rows.layout.numbers
    if column is not None:
        if cells[column] == "0":
            return True
        if cells[column] == "1":
            return rows.cells[-1][column] != "0"  # some files count from 0
    return rows.follows_final_punctuation(cells[rows.layout.word])


def rewrite(
    passage: Passage, annotations: Annotations, options: WriteOptions, placer: Placer
) -> list[str]:
    """Return each block as it came, with new values in the columns that its layout chose."""
    texts = []
    for rows, values in values_by_block(passage, annotations):
        if LEMMA in values:
            values[LEMMA] = _escaped(values[LEMMA], rows.layout)
        changes = _new_cells(rows, values, placer, options.keep_tags)
        texts.append(with_new_cells(rows, changes, rows.layout.targets()))
    return texts


def _escaped(lemmas: list[str], layout: Layout) -> list[str]:
    """Escape lemmas as a file of this layout escapes its words: for XML, for a sheet, or not."""
    if layout.breaks:
        return [lemma.translate(XML_ESCAPES) for lemma in lemmas]
    if layout.header:
        return [as_text(lemma) for lemma in lemmas]
    return lemmas


def _new_cells(
    rows: Rows, values: Mapping[str, Sequence[str]], placer: Placer, keep_tags: bool
) -> Iterator[dict[int, str]]:
    """Yield the cells to write in each row, by column, given each row's new values by name.

    A cell that holds something which the placer may not replace is an error.
    """
    layout = rows.layout
    targets = layout.targets()
    # In the widest formats, sentences differ in width, so a new column goes at each row's end.
    is_ragged = layout.numbers is not None and layout.most >= OPEN_WIDTH and not layout.header
    for row, (place, cells) in enumerate(zip(rows.record_numbers, rows.cells, strict=True)):
        new_cells = {}
        for column, name in targets.items():
            if is_ragged and column >= layout.most:
                column += len(rows.table[place].cells) - layout.most
            elif cells[column] not in BLANK:
                if not placer.replaceable(name, cells[column]):
                    raise rows.block.error(
                        rows.lines[place],
                        f"column {column + 1} was chosen for the {name}, but here it holds "
                        f"{quote(cells[column])}, which would be lost. Give it a header, or use "
                        "`output='conll'`",
                    )
                if keep_tags and column in layout.tags:
                    continue
            new_cells[column] = values[name][row]
        yield new_cells


FORMAT = Format(
    COLUMNS,
    # CoNLL-U has columns too, so it is asked first.
    chooser=Chooser(form=VERTICAL, rank=4, recognise=recognise, precedence=30),
    table=Table(
        parse,
        whole_sentences,
        corpus_rank=2,
        rewriter=Rewriter(from_rows, rewrite, has_word_rows=True),
    ),
)
