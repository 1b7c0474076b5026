"""CoNLL-U, CoNLL-U Plus, which names its columns, and CoNLL-X, which shares the first six."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise, repeat
from unicodedata import normalize

from hmm_cli.errors import HmmError
from hmm_cli.formats.blocks import BOM, Block
from hmm_cli.formats.layout import CONFIDENCE, CONLLU, CONLLU_NAMES, LEMMA, Layout
from hmm_cli.formats.passage import Passage
from hmm_cli.formats.rows import Rows
from hmm_cli.formats.strings import decimals, each
from hmm_cli.text.annotations import Annotations
from hmm_cli.tokenise.chunks import Written

CONFIDENCE_COLUMN = "hmm:confidence"  # CoNLL-U Plus wants a prefix on a name of our own
COMMENT = re.compile(r"# ?(?:[\w.]+ ?=|newdoc|newpar)")
_PLUS_HEADER = re.compile(r"# ?global\.columns ?=(.*\bFORM\b.*)")
_ROW_START = re.compile(r"\d[\d.-]*\t")
_EMPTY_NODE = re.compile(r"\d+\.\d+\t")
_SENTENCE_ID = re.compile(r"(?m)^(?P<key># ?sent_id ?= ?)(?P<id>\S+)")
_NEW_ID = re.compile(r"(?:f(?P<file>\d{1,9})-)?\d+(?:-\d+)?")  # as `_sentence_names` gives
_SPACE = re.compile(r"\s+")


def layout_of(lines: Sequence[str], certain: bool = False) -> Layout | None:
    """The columns of a file whose header names them, or whose rows are a number and nine more."""
    names: tuple[str, ...] = CONLLU_NAMES
    content = [line for line in lines if line.strip() and not line.startswith("#")]
    if plus := next(filter(None, map(_PLUS_HEADER.match, lines[:3])), None):
        names = tuple(plus[1].lower().split())
    elif not certain:
        rows = sum(bool(_ROW_START.match(line)) and line.count("\t") == 9 for line in content)
        first = next(iter(content), "")
        announced = (
            lines and COMMENT.match(lines[0]) and _ROW_START.match(first) and first.count("\t") > 5
        )
        if first.lower().startswith("id\t") or not (announced or 2 * rows >= len(content) > 0):
            return None
    return Layout(CONLLU, word=names.index("form"), header=names, least=len(names), most=len(names))


def parse(block: Block, layout: Layout) -> Rows:
    """Find the rows that hold words. Ranges and empty nodes do not."""
    rows, width, form = Rows(block, layout), layout.most, layout.word
    has_ids = "id" in layout.header
    number = layout.header.index("id") if has_ids else 0
    add_cells, add_place = rows.cells.append, rows.places.append
    lines = rows.records
    if "\r" in block.text or BOM in block.text:
        lines = [line.rstrip("\r").lstrip(BOM) for line in lines]
    for place, line in enumerate(lines):
        cells = line.split("\t")
        fits = len(cells) == width and cells[form]
        if fits and (cells[number].isdecimal() if has_ids else line[:2] != "# "):
            if cells[number] == "1" and has_ids:
                rows.end_sentence(place)
            add_cells(cells)
            add_place(place)
        elif not line.strip():
            rows.end_sentence(place + 1)
        elif line.startswith("#"):
            continue
        elif len(cells) != width:
            raise rows.error(
                place, f"expected {width} columns separated by tabs, found {len(cells)}"
            )
        elif not rows.skip_non_word(cells[number], cells):
            raise rows.error(place, "expected a word's number and then the word")
    if "misc" in layout.header and not layout.to_tag:
        notes = rows.column(layout.header.index("misc"))
        rows.glued = [i for i, note in enumerate(notes) if "SpaceAfter=No" in note]
    return rows


def rewrite(
    rows: Rows,
    new: Mapping[str, Sequence[str]],
    replaceable: Callable[[str, str], bool],
    keep: bool,
) -> str:
    """The block as it came, with new values by name. One that has no free cell goes in MISC."""
    layout, records = rows.layout, rows.records
    misc = layout.header.index("misc") if "misc" in layout.header else None
    for column, name in layout.targets().items():
        values = new[name] if name == LEMMA else _without_spaces(new[name])
        if column >= layout.most:
            _add_column(rows, CONFIDENCE_COLUMN if name == CONFIDENCE else name, values)
            continue
        if name == CONFIDENCE and column == misc:
            values = list(map(_with_note, rows.column(column), repeat("Confidence"), values))
        elif held := set(rows.column(column)) - {"_", ""}:
            kept = {
                old for old in held if (keep and name != CONFIDENCE) or not replaceable(name, old)
            }
            values = (
                _around(rows, column, values, kept, "" if keep else f"Hmm{name.title()}")
                if kept
                else values
            )
        for cells, value in zip(rows.cells, values, strict=True):
            cells[column] = value
    has_returns = "\r" in rows.block.text
    for place, text in zip(rows.places, map("\t".join, rows.cells), strict=True):
        records[place] = text + "\r" if has_returns and records[place][-1] == "\r" else text
    return rows.block.rewritten(records)


def _around(rows: Rows, column: int, values: Sequence[str], kept: set[str], key: str) -> list[str]:
    """New values, except where an old one is kept. Then the new goes in MISC under any `key`."""
    merged, header = list(values), rows.layout.header
    for row, cells in enumerate(rows.cells):
        if cells[column] in kept:
            if key and "misc" not in header:
                raise rows.error(
                    rows.places[row], f"column {column + 1} holds a tag that would be lost"
                )
            if key:
                misc = header.index("misc")
                cells[misc] = _with_note(cells[misc], key, values[row].replace("|", ","))
            merged[row] = cells[column]
    return merged


def _add_column(rows: Rows, name: str, values: Sequence[str]) -> None:
    """CoNLL-U Plus may lack a column. Every row gets one, and so does the header."""
    for cells, value in zip(rows.cells, values, strict=True):
        cells.append(value)
    for place, record in enumerate(rows.records):
        text = record.rstrip("\r")
        if _PLUS_HEADER.match(text):
            rows.records[place] = f"{text} {name.upper()}{record[len(text) :]}"
        elif "\t" in text and not text.startswith("# "):
            rows.records[place] = f"{text}\t_{record[len(text) :]}"


def _with_note(misc: str, key: str, value: str) -> str:
    if misc == "_":
        return f"{key}={value}"
    kept = [item for item in misc.split("|") if item and not item.startswith(f"{key}=")]
    return "|".join([f"{key}={value}", *kept])


def _without_spaces(tags: Sequence[str]) -> Sequence[str]:
    return [tag.replace(" ", "_") for tag in tags] if any(" " in t for t in set(tags)) else tags


def _standard(text: str) -> str:
    """CoNLL-U wants composed accents, and no white space but single spaces."""
    if text.isascii() and text.isalpha():
        return text
    return _SPACE.sub(" ", normalize("NFC", text)).strip() or "_"


def write(passage: Passage, annotations: Annotations) -> list[str]:
    """New CoNLL-U, for input that was not."""
    sentences, size = annotations.sentences, len(annotations.tags.ids)
    blank = ["_"] * size
    tags = [
        each(annotations.tagsets[name], lambda tag: _SPACE.sub("_", tag))
        if name in annotations.tagsets
        else blank
        for name in ("upos", "xpos", "feats")
    ]
    lemmas = each(annotations.lemmas, _standard) if annotations.lemmas else blank
    spelt = sentences._replace(spellings=list(map(_standard, sentences.spellings)))
    middles = map("\t".join, zip(spelt.words(), lemmas, *tags, strict=True))
    notes = [""] * size
    if annotations.confidence is not None:
        notes = each(decimals(annotations.confidence), "Confidence=".__add__)
    written = (
        passage.written() if passage.written else [Written(w, 1, False) for w in spelt.spellings]
    )
    written = [
        w if w.token.isascii() and w.token.isprintable() else w._replace(token=_standard(w.token))
        for w in written
    ]
    words = list(
        zip(map(written.__getitem__, sentences.spelling_ids.tolist()), middles, notes, strict=True)
    )
    names = _sentence_names(passage)
    return passage.by_block(list(map(_sentence, names, sentences.split(words))))


def _sentence(name: str, words: Sequence[tuple[Written, str, str]]) -> str:
    text, lines = [], []
    for number, ((token, size, glued), middle, note) in enumerate(words, 1):
        spacing = "SpaceAfter=No" if glued else ""
        if token:
            text.append(token if glued else token + " ")
        if size > 1:
            if token:
                span = f"{number}-{number + size - 1}"
                lines.append(f"{span}\t{token}\t_\t_\t_\t_\t_\t_\t_\t{spacing or '_'}\n")
            spacing = ""
        misc = f"{note}|{spacing}" if note and spacing else note or spacing or "_"
        lines.append(f"{number}\t{middle}\t_\t_\t_\t{misc}\n")
    return f"# sent_id = {name}\n# text = {''.join(text).rstrip()}\n{''.join(lines)}\n"


def _sentence_names(passage: Passage) -> Iterator[str]:
    """A sentence is named after its line, which a block knows without counting the ones before."""
    previous, count = (0, 0), 0
    for block, line in passage.origins():
        count = count + 1 if (block.file, line) == previous else 1
        previous = block.file, line
        yield f"f{block.file}-" * (block.file > 1) + str(line) + f"-{count}" * (count > 1)


class Merger:
    """Makes one valid file out of several: with one header, and no sentence id used twice."""

    def __init__(self) -> None:
        self._header: str | None = None  # the columns of the first file
        self._ids: set[str] = set()  # of sentences that came with an id
        self._numbered_files: set[int] = set()  # whose sentences `write` has named

    def opening(self, text: str, source: str) -> str:
        """The start of one file's output, saying which file it is unless it says so already."""
        text = text.lstrip(BOM)
        header = ""
        columns = " ".join(CONLLU_NAMES).upper()
        if match := _PLUS_HEADER.match(text):
            header, text = text[: match.end() + 1], text[match.end() + 1 :]
            columns = " ".join(match[1].upper().split())
        if self._header is None:
            self._header = columns
        elif columns == self._header:
            header = ""
        else:
            raise HmmError(
                f"{source}: its columns ({columns}) are not those of the files before it, so they "
                "cannot share one CoNLL-U file. Give `destination` a folder"
            )
        if text.startswith("# newdoc"):
            return header + text
        return f"{header}# newdoc id = {_standard(source)}\n{text}"

    def with_unique_ids(self, text: str, file: int, ids_are_new: bool) -> str:
        """A part of a file, in which any id that is already taken has the file's number before it.

        Ids that `write` made are known by their form, so they need not all be remembered.
        """

        def unique(match: re.Match[str]) -> str:
            name = match["id"]
            while name in self._ids or (not ids_are_new and self._could_be_new(name)):
                name = f"f{file}-{name}"
            if not ids_are_new:
                self._ids.add(name)
            return match["key"] + name

        if ids_are_new:
            self._numbered_files.add(file)
        return _SENTENCE_ID.sub(unique, text) if self._ids or not ids_are_new else text

    def _could_be_new(self, name: str) -> bool:
        """Whether `write` could have given this id to a sentence of an earlier file."""
        match = _NEW_ID.fullmatch(name)
        return bool(match and int(match["file"] or 1) in self._numbered_files)


def sentence_texts(rows: Rows) -> list[str]:
    """Each sentence of a block that has been rewritten, with its comments and a blank line."""
    lines = rows.records
    texts = []
    start = 0
    for first, after in pairwise(rows.bounds()):
        end = rows.places[after - 1] + 1
        while end < len(lines) and _EMPTY_NODE.match(lines[end]):
            end += 1
        own = [line for line in lines[start:end] if line.strip() and not _PLUS_HEADER.match(line)]
        ending = "\r\n" if lines[rows.places[first]].endswith("\r") else "\n"
        texts.append("\n".join(own) + "\n" + ending)
        start = end
    return texts


def header_line(layout: Layout) -> str:
    """The line that must open a file of CoNLL-U Plus once it is tagged. Plain CoNLL-U has none."""
    if layout.header == CONLLU_NAMES:
        return ""
    added = [name for column, name in layout.targets().items() if column >= layout.most]
    names = [*layout.header, *(CONFIDENCE_COLUMN if n == CONFIDENCE else n for n in added)]
    return f"# global.columns = {' '.join(names).upper()}\n"
