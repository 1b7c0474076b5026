"""Reads tagged corpora, for `train` and `eval`."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from hmm_cli.errors import HmmError
from hmm_cli.model.base import JOINER, UNIVERSAL_TAGS, tagset_name
from hmm_cli.text.blocks import read_blocks, source_name
from hmm_cli.text.detect import CorpusOptions, corpus_layout, peek
from hmm_cli.text.layout import CONLLU, CONLLU_COLUMNS, UNTAGGED, Layout
from hmm_cli.text.table import Table, whole_sentences


class Sentence(NamedTuple):
    """A tagged sentence, with what the corpus says of how it was written."""

    words: Sequence[str]
    tags: Sequence[str | None]  # None: untagged. Two columns' tags are joined, as in NOUN|NNS.
    glued: Sequence[int] = ()  # positions of words with no space after them
    multiwords: Sequence[tuple[int, int, str]] = ()  # start, end and text, as in (3, 5, "don't")


class Corpus(NamedTuple):
    """The sentences of one or more files."""

    sentences: list[Sentence]
    tagsets: list[str]  # the CoNLL-U column, or two, that its tags belong in
    layouts: Sequence[tuple[str, Layout]] = ()  # each file's name, and how it was read

    def describe(self) -> list[str]:
        """How each file was read, and what was found."""
        by_layout: dict[str, list[str]] = {}
        for source, layout in self.layouts:
            by_layout.setdefault(layout.describe(), []).append(source)
        lines = [
            f"Read {', '.join(names) if len(names) < 4 else f'{len(names)} files'}: {layout}"
            for layout, names in by_layout.items()
        ]
        tags = Counter(chain.from_iterable(sentence.tags for sentence in self.sentences))
        tokens, untagged = tags.total(), tags.pop(None, 0)
        counts = {"sentence": len(self.sentences), "token": tokens, "tag": len(tags)}
        summary = ", ".join(f"{n:,} {name}{'s' * (n != 1)}" for name, n in counts.items())
        return [*lines, summary + f"; {untagged:,} untagged, and left out" * bool(untagged)]


def read_corpus(
    paths: Iterable[str], options: CorpusOptions, progress: Callable[[str], None] = lambda _: None
) -> Corpus:
    """Read files in any supported layout. "-" is standard input."""
    sentences: list[Sentence] = []
    layouts = []
    for path in paths:
        layout, found = _read_file(path, options, progress)
        layouts.append((source_name(path), layout))
        sentences += found
    tags = {tag for sentence in sentences for tag in sentence.tags if tag}
    if miscased := _miscased(tags):
        mended = {tag: tag.upper() for tag in miscased}
        sentences = [s._replace(tags=[t and mended.get(t, t) for t in s.tags]) for s in sentences]
    names = (options.tag_column or "").split(",")
    tagsets = names if names[0] in CONLLU_COLUMNS else [tagset_name(tags - miscased)]
    return Corpus(sentences, tagsets, layouts)


def _read_file(
    path: str, options: CorpusOptions, progress: Callable[[str], None]
) -> tuple[Layout, list[Sentence]]:
    lines, blocks = peek(read_blocks(path, options.encoding))
    source = source_name(path)
    if not "".join(lines).strip():
        raise HmmError(f"{source} is empty")
    try:
        layout = corpus_layout(lines, options)
    except HmmError as error:
        raise type(error)(f"{source}: {error}") from None
    sentences: list[Sentence] = []
    table = None
    for block in whole_sentences(blocks, layout):
        progress(f"Reading {source}, line {block.line:,}")
        table = Table(block, layout)
        sentences += _sentences(table)
    if not any(any(sentence.tags) for sentence in sentences):
        raise HmmError(f"{source}: {_where_tags_are(layout, table)}")
    return layout, sentences


def _sentences(table: Table) -> Iterator[Sentence]:
    layout = table.layout
    words = table.column(layout.word)
    tags = [
        None if tag in UNTAGGED else tag for tag in map(str.strip, table.column(layout.tags[0]))
    ]
    for column in layout.tags[1:]:
        pairs = zip(tags, table.column(column), strict=True)
        tags = [tag and f"{tag}{JOINER}{other.strip() or '_'}" for tag, other in pairs]
    if any("\t" in field for field in {*words, *filter(None, tags)}):
        row = next(i for i, fields in enumerate(table.rows) if "\t" in "".join(fields))
        raise table.block.error(table.row_lines[row], "a word or a tag has a tab in it")

    glued = table.glued
    if layout.format == CONLLU:
        glued = [i for i, row in enumerate(table.rows) if "SpaceAfter=No" in row[-1]]
    multiwords = [(row, row + size, fields[layout.word]) for row, size, fields in table.multiwords]
    for start, end in pairwise(table.bounds):
        own_glued = glued[bisect_left(glued, start) : bisect_left(glued, end - 1)]
        own = multiwords[bisect_left(multiwords, (start,)) : bisect_left(multiwords, (end,))]
        yield Sentence(
            words[start:end],
            tags[start:end],
            [row - start for row in own_glued],
            [(first - start, last - start, text) for first, last, text in own],
        )


def _miscased(tags: set[str]) -> set[str]:
    """`noun` beside `NOUN` is a slip. `Nc` beside `NC` may be meant, so it stays."""
    twins = {tag for tag in tags if tag != tag.upper() and tag.upper() in tags}
    return {tag for tag in twins if tag.islower() or tag.upper() in UNIVERSAL_TAGS}


def _where_tags_are(layout: Layout, table: Table | None) -> str:
    problem = f"found no tags in column {layout.tags[0] + 1}"
    if table is None or not table.rows:
        return "found no words, and so no tags"
    if layout.format == CONLLU:
        for name in ("upos", "xpos"):
            if set(table.column(CONLLU_COLUMNS[name])).difference(UNTAGGED):
                column = CONLLU_COLUMNS[name] + 1
                return f"{problem}, but column {column} has some: use --tag-column {name}"
    return f"{problem}. If another column has them, say which with --tag-column N"
