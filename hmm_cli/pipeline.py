"""Tags streams: files in, text out, a block at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from hmm_cli.errors import UsageError
from hmm_cli.model.trellis import NoPathError, Trellis
from hmm_cli.model.vocabulary import Pins
from hmm_cli.tagger import Tagger
from hmm_cli.text.blocks import Block, read_blocks, regroup, source_name, through_blank_line
from hmm_cli.text.detect import input_layout, is_conllu, peek, settles_input
from hmm_cli.text.layout import CONLLU, CONLLU_COLUMNS, Layout, conllu_layout
from hmm_cli.text.lexicon import TagIndex, kept_tags
from hmm_cli.text.passage import Passage, from_table, from_text, from_tokens
from hmm_cli.text.table import Table, whole_sentences
from hmm_cli.text.writers import Writer

BULK_CHARACTERS = 8000  # a block this big was not typed, nor sent a line at a time
SOLO_CHARACTERS = 500_000  # this much bulk is tagged before workers are worth starting


class Task(NamedTuple):
    """A block of whole sentences, to be read as "text", "paragraphs", "tokens" or a layout."""

    block: Block
    form: str | Layout


class Pipeline:
    """One run of `tag`. A task's output depends on nothing but the task."""

    def __init__(
        self, tagger: Tagger, output: str | None, confidence: bool, keep_tags: bool
    ) -> None:
        self._tagger, self._output, self._keep_tags = tagger, output, keep_tags
        self._writer = Writer(tagger.model, tagger.tagset, confidence, keep_tags)

    def tasks(self, paths: Iterable[str], form: str | None, encoding: str) -> Iterator[Task]:
        """Read files, recognising column files unless told their form."""
        gap = None
        for number, path in enumerate(paths, 1):
            if gap:  # or the last sentence of one column file would run into the next
                yield gap
            gap = None
            blocks = read_blocks(path, encoding, number)
            layout = None
            if form in (None, "vertical"):
                lines, blocks = peek(blocks, partial(settles_input, vertical=bool(form)))
                layout = self._recognise(lines, vertical=bool(form))
            if form == CONLLU:
                layout = conllu_layout((CONLLU_COLUMNS["upos"],))
            if layout:
                blocks = whole_sentences(blocks, layout)
            elif form == "paragraphs":
                blocks = regroup(blocks, through_blank_line)
            for block in blocks:
                if self._keep_tags and not layout and block.text.strip():
                    raise UsageError(
                        f"--keep-tags needs CoNLL-U or columns, and {source_name(path)} looks "
                        "like running text: if it is not, say so with --from vertical"
                    )
                yield Task(block, layout or form or "text")
                is_open = layout and through_blank_line(block) < len(block.text)
                gap = Task(block.after("\n"), layout) if layout and is_open else None

    def stream(
        self, tasks: Iterator[Task], write: Callable[[bytes], None], jobs: int | None
    ) -> None:
        """Run tasks in order. Workers are started only once the input has proved large."""
        jobs, bulk = jobs or _available_cores(), 0
        for task in tasks:
            if jobs > 1 and bulk >= SOLO_CHARACTERS:
                from hmm_cli.parallel import run_in_parallel

                return run_in_parallel(self.run, chain([task], tasks), write, jobs)
            write(self.run(task))
            if len(task.block.text) >= BULK_CHARACTERS:
                bulk += len(task.block.text)

    def run(self, task: Task) -> bytes:
        """Tag a block."""
        passage = self._read(task)
        try:
            trellis = self._tagger.decode(passage.sentences, self._pins(passage.table))
        except NoPathError as error:
            raise task.block.error(passage.lines[error.sentence], str(error)) from None
        return self._format(passage.table)(passage, trellis).encode("utf-8", "backslashreplace")

    def _recognise(self, lines: list[str], vertical: bool) -> Layout | None:
        if is_conllu(lines):
            return conllu_layout((CONLLU_COLUMNS["upos"],))
        tags = {tag.upper() for tag in self._tagger.model.tags(self._tagger.tagset)}
        return input_layout(lines, tags, vertical)

    def _read(self, task: Task) -> Passage:
        if isinstance(task.form, Layout):
            return from_table(Table(task.block, task.form))
        if task.form == "tokens":
            return from_tokens(task.block)
        return from_text(task.block, self._tagger.tokeniser, wrapped=task.form == "paragraphs")

    def _pins(self, table: Table | None) -> Pins | None:
        if not (self._keep_tags and table):
            return None
        return kept_tags(table, {c: TagIndex(t) for c, t in self._writer.columns(table).items()})

    def _format(self, table: Table | None) -> Callable[[Passage, Trellis], str]:
        """Column input is rewritten in place unless some other format was asked for."""
        writer = self._writer
        if table and self._output in (None, table.layout.output_name()):
            return lambda _, trellis: writer.rewrite(table, trellis)
        formats = {"conll": writer.conll, "conllu": writer.conllu, "jsonl": writer.jsonl}
        return formats.get(self._output or "", writer.inline)


def _available_cores() -> int:
    """Those that this process may use, up to as many as one reader can feed."""
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, 16)
