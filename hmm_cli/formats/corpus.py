"""Reads tagged corpora, for `train`, `eval` and `check`."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from hmm_cli.errors import HmmError, listed, quote
from hmm_cli.figures import plural
from hmm_cli.formats import tables, text_column
from hmm_cli.formats.blocks import peek, read_blocks, source_name
from hmm_cli.formats.cells import BLANK
from hmm_cli.formats.detect import headers, sanity
from hmm_cli.formats.detect.recognise import CorpusOptions, corpus_layout
from hmm_cli.formats.detect.sample import is_header
from hmm_cli.formats.folders import InputFile, find_files
from hmm_cli.formats.layout import CONLLU, Layout
from hmm_cli.formats.rows import Rows
from hmm_cli.text.corpus import Corpus, TaggedSentence
from hmm_cli.text.forms import normalise
from hmm_cli.text.tags import UNIVERSAL_TAGS, is_printable, join_state, tagset_name


def read_corpus(
    paths: Iterable[str],
    options: CorpusOptions,
    progress: Callable[[str], None] = lambda _: None,
) -> Corpus:
    """Read files and folders in any supported layout. "-" is standard input."""
    found = find_files(paths)
    files, empty = _read_files(found.files, options.checked(), progress)
    sanity.check_tagsets([(file.source, file.tags) for file in files])
    sentences = [sentence for file in files for sentence in file.sentences]
    tags = sum((file.tags for file in files), Counter[str]())
    if mended := _miscased(tags):
        sentences = [s._replace(tags=[t and mended.get(t, t) for t in s.tags]) for s in sentences]
    named = next((file.layout.tagsets for file in files if file.layout.tagsets), None)
    corpus = Corpus(sentences, named or [tagset_name(tags.keys() - mended)])

    by_layout: dict[str, list[str]] = {}
    for file in files:
        layout = file.layout.describe()
        if file.heading:
            layout += f", in the column headed {quote(file.heading)}"
        by_layout.setdefault(layout, []).append(file.source)
    notes = [
        f"Read {', '.join(names) if len(names) < 4 else f'{len(names)} files'}: {layout}"
        for layout, names in by_layout.items()
    ]
    tokens = sum(len(sentence.words) for sentence in sentences)
    sizes = {"sentence": len(sentences), "token": tokens, "tag": len(tags) - len(mended)}
    summary = ", ".join(plural(count, name) for name, count in sizes.items())
    if untagged := tokens - tags.total():
        summary += f"; {untagged:,} untagged, and left out"
    if spaces := sum(file.spaces for file in files):
        summary += f"; {plural(spaces, 'word')} of only white space, left out"
    if empty:
        notes.append(f"Skipped {plural(len(empty), 'file')} with no words: {listed(empty, 5)}")
    return replace(corpus, notes=[*found.notes, *notes, summary, *sanity.slip_notes(corpus)])


class _NoWordsError(HmmError):
    """A file is empty, or has nothing but a header."""


def _read_files(
    inputs: Sequence[InputFile], options: CorpusOptions, progress: Callable[[str], None]
) -> tuple[list["_File"], list[str]]:
    """Each file's sentences, and the paths of any files in folders that have no words."""
    files, empty = [], []
    for each in inputs:
        try:
            files.append(_File(each.path, options, progress))
        except HmmError as error:
            is_last_hope = not files and each is inputs[-1]
            if isinstance(error, _NoWordsError) and each.in_folder and not is_last_hope:
                empty.append(each.path)
            elif each.in_folder and "-ud-" not in each.name and (part := _treebank_part(inputs)):
                raise HmmError(
                    f"{each.path} is not a corpus. The folder is a treebank's repository, so name "
                    f"the one file to read, such as {part}"
                ) from None
            else:
                raise
    return files, empty


def _treebank_part(inputs: Sequence[InputFile]) -> str | None:
    """The file of a Universal Dependencies treebank that is best to train on, if there is one."""
    for part in ("train", "dev", "test"):
        for each in inputs:
            if f"-ud-{part}" in each.name and ".conllu" in each.name:
                return each.path
    return None


def _tagged_column(lines: list[str]) -> Layout | None:
    """The layout of a spreadsheet to which `tag` has added a last column of tagged text."""
    if not any(text_column.TAGGED in line for line in lines):
        return None
    sheet = headers.find_header(lines, text_column.TAGGED)
    if sheet and sheet.word == sheet.most - 1 > 0 and not is_header(sheet.header):
        return sheet
    return None


class _File:
    """One file's sentences."""

    def __init__(self, path: str, options: CorpusOptions, progress: Callable[[str], None]) -> None:
        lines, blocks = peek(read_blocks(path, options.encoding))
        self.source, self.spaces = source_name(path), 0
        self.heading = ""  # of the column that holds the corpus, if it is in a spreadsheet's cells
        if not options.tag_column and (sheet := _tagged_column(lines)):
            records = tables.whole_sentences(blocks, sheet)
            lines, blocks = peek(text_column.only_the_text(block, sheet) for block in records)
            self.heading = sheet.header[sheet.word]
        if not "".join(lines).strip():
            raise _NoWordsError(f"{self.source} is empty")
        try:
            self.layout = corpus_layout(lines, options)
        except HmmError as error:
            raise type(error)(f"{self.source}: {error}") from None
        self.sentences: list[TaggedSentence] = []
        rows = None
        for block in tables.whole_sentences(blocks, self.layout):
            progress(f"Reading {self.source}, line {block.line:,}")
            rows = tables.parse(block, self.layout)
            self.sentences += _sentences(rows, options.gaps)
            self.spaces += rows.spaces
        self.tags = Corpus(self.sentences, ()).tag_counts()
        if rows is None or not self.sentences:
            raise _NoWordsError(f"{self.source}: found no words, and so no tags")
        if not self.tags:
            raise HmmError(f"{self.source}: {_where_tags_are(self.layout, rows)}")
        sanity.check_reading(self.sentences, self.tags, self.layout, options)


def _sentences(rows: Rows, gaps: bool) -> Iterator[TaggedSentence]:
    layout = rows.layout
    words, lines = rows.column(layout.word), rows.row_lines()
    cells = list(zip(*map(rows.column, layout.tags), strict=True))
    states = {each: _state(each, gaps) for each in set(cells)}
    tags = list(map(states.__getitem__, cells))
    lemmas: list[str | None] = []
    if layout.lemma is not None:
        pairs = zip(words, rows.column(layout.lemma), strict=True)
        lemmas = [None if lemma in _NO_LEMMA and lemma != word else lemma for word, lemma in pairs]
    for text in filter(None, {*words, *states.values(), *lemmas}):
        if not is_printable(text):
            row = next(
                i
                for i, row in enumerate(zip(words, tags, lemmas or words, strict=True))
                if text in row
            )
            raise rows.error(
                rows.places[row], "a word, tag or lemma has a tab or a line break in it"
            )
    if not any(lemma and lemma != "_" for lemma in lemmas):
        lemmas = []

    glued = rows.glued
    multiwords = [(row, row + size, cells[layout.word]) for row, size, cells in rows.multiwords]
    for start, end in pairwise(rows.bounds()):
        own_glued = glued[bisect_left(glued, start) : bisect_left(glued, end - 1)]
        own = multiwords[bisect_left(multiwords, (start,)) : bisect_left(multiwords, (end,))]
        yield TaggedSentence(
            words[start:end],
            tags[start:end],
            lemmas[start:end],
            [row - start for row in own_glued],
            [(first - start, last - start, text) for first, last, text in own],
            rows.block.source,
            lines[start:end],
        )


_NO_LEMMA = (*BLANK, "<unknown>", "@card@")  # the last two are TreeTagger's


def _state(cells: tuple[str, ...], gaps: bool) -> str | None:
    tags = [normalise(cell.strip()) or "_" for cell in cells]
    return join_state(tags) if set(tags if gaps else tags[:1]) != {"_"} else None


def _miscased(tags: Counter[str]) -> dict[str, str]:
    """`noun` beside `NOUN` is a slip. `Nc` beside `NC` may be meant, so it stays."""
    twins = (tag for tag in tags if tag != tag.upper() and tag.upper() in tags)
    return {tag: tag.upper() for tag in twins if tag.islower() or tag.upper() in UNIVERSAL_TAGS}


def _where_tags_are(layout: Layout, rows: Rows) -> str:
    problem = f"found no tags in column {layout.tags[0] + 1}"
    for column, name in enumerate(layout.header if layout.format == CONLLU else ()):
        if name in ("upos", "xpos") and set(rows.column(column)).difference(BLANK):
            return f"{problem}, but column {column + 1} has some: use `tag_column={name!r}`"
    return f"{problem}. If another column has them, say which with `tag_column=N`"
