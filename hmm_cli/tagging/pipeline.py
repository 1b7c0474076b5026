"""`tag`'s flow of data: files to blocks, blocks to sentences, to annotations, and to bytes.

`Pipeline.tasks` reads the files, in the main process. `Pipeline.run` does all the rest for one
task, and may be called in a worker. `Pipeline.stream` joins the two.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

from hmm_cli.errors import HmmError, NoPathError, UsageError
from hmm_cli.formats import outputs
from hmm_cli.formats.blocks import STDIN, Block, source_name
from hmm_cli.formats.detect.placing import Placer
from hmm_cli.formats.folders import InputFile
from hmm_cli.formats.html import XML_NAME
from hmm_cli.formats.inputs import has_document_name, has_word_rows, open_input, read_passage
from hmm_cli.formats.interface import InputOptions, Reading, WriteOptions
from hmm_cli.formats.layout import INLINE, TEXT_COLUMN
from hmm_cli.formats.passage import Passage
from hmm_cli.model.annotator import Annotator
from hmm_cli.model.base import Model
from hmm_cli.model.cache import Pins
from hmm_cli.model.states import Restriction
from hmm_cli.tagging.foreign import Opening, WordJudge
from hmm_cli.tagging.tasks import (
    InputBlock,
    Result,
    Task,
    attempt,
    in_tasks,
    results_of,
    run_in_order,
)
from hmm_cli.text.annotations import Annotations, Wanted
from hmm_cli.text.tags import FEATURES
from hmm_cli.tokenise.tokeniser import Tokeniser
lazy from hmm_cli.formats.lexicon import kept_tags

type Say = Callable[[str], None]  # tells the user something
type Take = Callable[[list[Result]], None]  # is given the results of each task in turn


class Tagger(Protocol):
    """What a pipeline needs of the library's `Tagger`, which lies in the layer above."""

    model: Model
    annotator: Annotator

    @property
    def tokeniser(self) -> Tokeniser: ...

    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> object: ...


class TagOptions(NamedTuple):
    """What the user has asked of `tag`."""

    input: InputOptions = InputOptions()
    output: str | None = None  # one of `registry.output_names()`
    wanted: Wanted = Wanted()
    keep_tags: bool = False  # the tags that a table has are kept, and only its gaps are filled
    merged: bool = False  # several files go to one output
    named_output: str | None = None  # the format that the output file's extension stands for
    expects_english: bool = False  # no model was named, so text in another language is a mistake
    separator: str | None = None  # between a word and its tag, if not the usual slash
    replaced: str | None = None  # the path of the input, if any, that the output is to replace


class Pipeline:
    """One run of `tag`. A task's results depend on nothing but the task."""

    def __init__(self, tagger: Tagger, options: TagOptions) -> None:
        """Refuse options that do not fit the model or each other, before anything is read."""
        tagger.annotator.check(options.wanted)
        if options.output:
            outputs.check(options.output, options.wanted)
        if options.input.text_column and options.input.form:
            raise UsageError(
                "`text_column` reads a spreadsheet or JSON Lines, so it cannot be used with `form`"
            )
        self.tagger = tagger
        self.options = options
        self.placer = Placer(tagger.annotator.tagsets, options.wanted, options.keep_tags)

    def write_options(self, output: str | None) -> WriteOptions:
        """What the writer and the finisher of an output format are told about this run."""
        has_lemmas = bool(self.tagger.model.lemmatiser)
        tagsets = self.tagger.annotator.tagsets
        return WriteOptions(
            wanted=outputs.wanted_by(output, self.options.wanted, has_lemmas),
            merged=self.options.merged,
            keep_tags=self.options.keep_tags,
            features=FEATURES in tagsets and len(tagsets) > 1,
            separator=self.options.separator or "/",
        )

    def is_document(self, path: str) -> bool:
        """Whether a file will be read as a document. XML may be a table, so it must be opened."""
        if XML_NAME.search(path) and (reading := self._look_ahead(path)):
            return bool(reading.document)
        return has_document_name(path)

    def tasks(self, files: Sequence[InputFile], say: Say) -> Iterator[Task]:
        """Read files as tasks, one at a time. `say` is told once how each kind of file was read."""
        return in_tasks(self._input_blocks(files, say))

    def stream(self, tasks: Iterator[Task], take: Take, jobs: int | None) -> None:
        """Run tasks, on up to `jobs` workers, and give their results to `take` in order."""
        run_in_order(self.run, tasks, take, jobs)

    def run(self, task: Task) -> list[Result]:
        """Tag a task's blocks. Returns a result for each, which holds its output or its error."""
        return results_of(task, attempt(self._tag_and_write, task))

    def read(self, task: Task) -> Passage:
        """Cut a task's blocks into sentences."""
        return read_passage(task.blocks, task.readings, self.tagger.tokeniser)

    def annotate(self, passage: Passage, wanted: Wanted) -> Annotations:
        """Decode a passage's sentences. One with no path is an error that names its line."""
        pins = self._kept_tags(passage) if self.options.keep_tags else None
        try:
            return self.tagger.annotator.annotate(passage.sentences, wanted, pins)
        except NoPathError as error:
            raise HmmError(f"{passage.place(error.word)}: {error}") from None

    def _tag_and_write(self, task: Task) -> list[outputs.Part]:
        """Make a part of the output from each block of a task."""
        options = self.write_options(task.output)
        passage = self.read(task)
        annotations = self.annotate(passage, options.wanted)
        return outputs.write(task.output, passage, annotations, options, self.placer)

    def _input_blocks(self, files: Sequence[InputFile], say: Say) -> Iterator[InputBlock | Result]:
        """Yield each file's blocks. A file that has none, or turns out bad, yields a result."""
        asked = self.options.output
        if not asked and self.options.named_output and self._has_text_file(files):
            asked = self.options.named_output  # one output must not mix two formats
        notes_said: set[str] = set()
        judge = WordJudge(self.tagger.model) if self.options.expects_english else None
        for number, file in enumerate(files, 1):
            source = source_name(file.path)
            is_file = file.in_folder or (file.path != STDIN and os.path.isfile(file.path))
            try:
                reading, blocks = open_input(
                    file.path, number, self.options.input, self.placer, is_file
                )
                if not reading.layout:
                    # Text has no columns to come back in, so the output file's extension decides.
                    asked = asked or self.options.named_output
                output = outputs.output_format(asked, reading)
                _say_once(reading.note(output == outputs.REWRITTEN), file, notes_said, say)
                self._check_output(file, reading, output)
                opening = Opening(judge) if judge else None
                is_empty = True
                for block in blocks:
                    is_empty = False
                    self._check_tags_can_be_kept(block, reading)
                    if opening:
                        opening.add(block, reading)
                    self._warn_of_script(block, reading, notes_said, say)
                    yield InputBlock(block, reading, output, can_wait=is_file)
                if is_empty:  # in an output folder, it still gets a file
                    yield Result(number, source)
                elif opening and (doubt := opening.doubt(source)):
                    say(doubt)
            except UsageError:
                raise  # the options are at fault, so the whole run stops
            except HmmError as error:
                yield Result(number, source, error=error)
            except OSError as error:
                yield Result(number, source, error=HmmError(f"{source}: {error.strerror}"))

    def _check_output(self, file: InputFile, reading: Reading, output: str) -> None:
        """Refuse to replace a document with its text, or a separator that the output cannot use."""
        if file.path == self.options.replaced and (
            reading.document or has_document_name(file.path)
        ):
            raise HmmError(
                f"{file.path} would lose everything but its words if its tags replaced it: give "
                "`destination` another name"
            )
        is_inline = output == INLINE or (
            output == outputs.REWRITTEN and reading.form == TEXT_COLUMN
        )
        if self.options.separator and not is_inline:
            raise UsageError(
                "`separator` goes between a word and its tag, so it works only with "
                "`output='inline'`"
            )

    def _warn_of_script(self, block: Block, reading: Reading, said: set[str], say: Say) -> None:
        """Tell the user, once, if raw text is in a script that the model cannot cut into words."""
        if reading.form in ("tokens", "characters") or has_word_rows(reading):
            return
        warning = self.tagger.tokeniser.warning(block.text)
        if warning and warning not in said:
            said.add(warning)
            say(f"{block.source}: {warning}")

    def _has_text_file(self, files: Sequence[InputFile]) -> bool:
        """Whether any of several files is text and not a table. A pipe cannot be read twice."""
        if len(files) == 1:
            return False
        readings = (self._look_ahead(file.path) for file in files)
        return any(reading and not reading.layout for reading in readings)

    def _look_ahead(self, path: str) -> Reading | None:
        """How a file will be read when its turn comes. None for a pipe, or for a bad file."""
        if path != STDIN and os.path.isfile(path):
            with suppress(HmmError, OSError):  # it is reported in its turn
                reading, _ = open_input(path, 0, self.options.input, self.placer, is_file=True)
                return reading
        return None

    def _check_tags_can_be_kept(self, block: Block, reading: Reading) -> None:
        """Refuse to keep the tags of a block that has words and nowhere to hold their tags."""
        if self.options.keep_tags and not has_word_rows(reading) and block.text.strip():
            raise UsageError(
                f"`keep_tags` needs CoNLL-U or columns, and {block.source} looks like running "
                "text: if it is not, say so with `form='vertical'`"
            )

    def _kept_tags(self, passage: Passage) -> Pins:
        """Pin each word of a passage whose row has a tag already to the states with that tag."""
        annotator = self.tagger.annotator
        pins: dict[int, Restriction] = {}
        for rows, first_word in zip(passage.rows, passage.word_bounds(), strict=False):
            tagsets = [annotator.tagsets[name] for name in rows.layout.tagsets]
            pins |= kept_tags(rows, tagsets or [annotator.tagset], first_word)
        return pins


def _say_once(note: str, file: InputFile, notes_said: set[str], say: Say) -> None:
    """Give the user a note on how a file was read, unless it is empty or is in `notes_said`."""
    if not note or note in notes_said:
        return
    notes_said.add(note)
    subject = source_name(file.path)
    if file.in_folder:
        subject += " and any like it"
    say(f"Read {subject} {note}")
