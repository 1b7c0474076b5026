"""The library's `train` and `read_corpus`: what each option of training leads to.

Training has two stages, and either may be left out. A tagged corpus is counted, to make a new
model or to add to a *base* model. Then untagged text refines the result. The arithmetic of both
is in `training/`, and this file only chooses which part of it to call.
"""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from hmm_cli.errors import HmmError, UsageError
from hmm_cli.formats import corpus as corpora
from hmm_cli.formats.detect.recognise import CorpusOptions
from hmm_cli.formats.folders import find_files
from hmm_cli.formats.interface import InputOptions
from hmm_cli.model.base import Model
from hmm_cli.model.classroom import ClassroomModel, TextbookModel
from hmm_cli.model.field_rules import MAX_NUMBER
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.saving import StrPath
from hmm_cli.tagger import Tagger
from hmm_cli.tagging.pipeline import Pipeline, Say, TagOptions
from hmm_cli.text.annotations import Wanted
from hmm_cli.text.corpus import Corpus, TaggedInput, as_corpus
from hmm_cli.text.sentences import Sentences, in_blocks
from hmm_cli.training import (
    baum_welch,
    completing,
    corrections,
    fit_sentence,
    rare_states,
    supervised,
    untagged,
)
from hmm_cli.training.cutting import learn_rules
from hmm_cli.training.plain_text import Text
from hmm_cli.training.pruning import Limits


class TrainOptions(NamedTuple):
    """What the user has asked of `train`."""

    textbook: bool = False  # make plain count-and-divide estimates, and not the default model
    add_k: float = 0.0  # is added to each of the textbook model's counts
    end: bool = False  # give the textbook model an end state
    thorough: bool = False  # also fit the default model's sentence clues
    untagged: Sequence[str | Sequence[str]] = ()  # files, folders and sentences of words
    iterations: int | None = None  # of Baum-Welch, which by default runs until it converges
    encoding: str = "utf-8"  # of the untagged files
    text_column: str | None = None  # where those keep their text, if they are sheets or JSON Lines

    def check(self, has_corpus: bool, base: Model | None) -> None:
        """Refuse options that do not fit each other or the base model, before any work is done."""
        if not 0 <= self.add_k <= MAX_NUMBER:
            raise UsageError(f"`add_k` must be a number from 0 up, not {self.add_k}")
        if (self.add_k or self.end) and not self.textbook:
            raise UsageError(
                "`add_k` and `end` apply only to the textbook model, so they need `textbook`"
            )
        if self.thorough and self.textbook:
            raise UsageError(
                "`thorough` adds clues to the default kind of model, so it cannot be used with "
                "`textbook`"
            )
        if base and (self.textbook or self.thorough):
            raise UsageError(
                "the new model is of the same kind as its `base`, so `textbook` and `thorough` "
                "cannot be used"
            )
        is_classroom = self.textbook or isinstance(base, ClassroomModel)
        runs_baum_welch = is_classroom and bool(self.untagged)
        if self.iterations is not None and not (runs_baum_welch and self.iterations > 0):
            raise UsageError(
                "`iterations` must be 1 or more, and applies only when a hand-written or "
                "textbook model learns from `untagged` text"
            )
        if self.text_column and not self.untagged:
            raise UsageError(
                "`text_column` says where the text lies in the files given as `untagged`, and "
                "none was given"
            )
        if self.untagged and not (has_corpus or base):
            raise UsageError("`untagged` needs something to start from: a corpus, or a `base`")
        if base and has_corpus and not base.counts:
            raise UsageError(
                "a hand-written `base` has no counts to which a corpus could be added. It can "
                "learn only from `untagged` text"
            )


def train(
    sentences: TaggedInput | None = None,
    *,
    textbook: bool = False,
    add_k: float = 0.0,
    end: bool = False,
    thorough: bool = False,
    base: Tagger | StrPath | Mapping[str, object] | None = None,
    untagged: StrPath | Iterable[StrPath | Sequence[str]] = (),
    text_column: str | None = None,
    iterations: int | None = None,
    report: Say = lambda _: None,
) -> Tagger:
    """Train on a corpus, or on sentences of (word, tag) or (word, tag, lemma).

    A tag of None leaves its word out. `base` is a model to add to, and `untagged` has files,
    folders or lists of words. `report` is given each line that the command would print, such as
    Baum-Welch's log-likelihoods. `TrainOptions` describes the other arguments.
    """
    if isinstance(untagged, str | os.PathLike):
        untagged = [untagged]
    options = TrainOptions(
        textbook=textbook,
        add_k=add_k,
        end=end,
        thorough=thorough,
        untagged=[os.fspath(item) if isinstance(item, os.PathLike) else item for item in untagged],
        text_column=text_column,
        iterations=iterations,
    )
    if base is not None and not isinstance(base, Tagger):
        base = Tagger.load(base)
    base_model = base.model if base else None
    corpus = None if sentences is None else as_corpus(sentences)
    if base_model and not corpus:  # an empty corpus adds nothing to a base, and is no error
        corpus = None
    return Tagger(fit(corpus, options, base_model, say=report))


def read_corpus(
    paths: StrPath | Iterable[StrPath],
    *,
    format: str | None = None,
    word_column: int | None = None,
    tag_column: str | int | None = None,
    lemma_column: int | None = None,
    separator: str | None = None,
    encoding: str = "utf-8",
) -> Corpus:
    """Read tagged files or folders, as `hmm train` does.

    Whatever the arguments do not say of the layout is detected. Columns count from 1, and
    `tag_column` may also name tag sets, as in "upos,xpos".
    """
    if isinstance(paths, str | os.PathLike):
        paths = [paths]
    options = CorpusOptions(
        format=format,
        word_column=word_column,
        tag_column=None if tag_column is None else str(tag_column),
        lemma_column=lemma_column,
        separator=separator,
        encoding=encoding,
    )
    return corpora.read_corpus([os.fspath(path) for path in paths], options)


def fit(
    corpus: Corpus | None,
    options: TrainOptions,
    base: Model | None = None,
    progress: Say = lambda _: None,
    say: Say = lambda _: None,
) -> Model:
    """Learn a model from a corpus or add it to a base, and then learn from any untagged text.

    `progress` is told what is being done at the moment, and `say` is given lines worth keeping.
    """
    options.check(corpus is not None, base)
    if isinstance(base, LexicalisedModel) and base.origin.accuracy:
        # The treebank's licence still holds for the new model, but its scores do not.
        base = LexicalisedModel(base.parameters._replace(origin=base.origin._replace(accuracy={})))
    if corpus is not None:
        if base:
            corpus = completing.without_foreign_tags(corpus, base.states)
        else:
            corpus = rare_states.within_limit(corpus)
        progress(f"Learning from {len(corpus):,} sentences")
        notes = list(corpus.notes)
        model = _learn_from_corpus(corpus, options, base, progress, notes.append)
        for note in notes:
            say(note)
    elif base:
        model = base
    else:
        raise HmmError("there are no tagged words to train on")
    if options.untagged:
        return _learn_from_untagged(model, options, progress, say)
    return model


def _learn_from_corpus(
    corpus: Corpus, options: TrainOptions, base: Model | None, progress: Say, say: Say
) -> Model:
    """Return the base with a corpus added, or else a new model of the kind that is asked for."""
    if isinstance(base, TextbookModel):
        return corrections.add_to_textbook(base, corpus)
    if isinstance(base, LexicalisedModel):
        return corrections.add_to_lexicalised(base, corpus, say)
    rules = learn_rules(corpus)
    if options.textbook:
        return supervised.textbook(corpus, rules, options.add_k, options.end)
    model = supervised.lexicalised(corpus, rules)
    if options.thorough:
        return fit_sentence.thorough(corpus, model, Limits(), progress)
    return model


def _learn_from_untagged(model: Model, options: TrainOptions, progress: Say, say: Say) -> Model:
    """Return a model refined by the options' untagged text, in the way that suits its kind."""
    text = Text.of(_read_untagged(model, options, progress, say))
    is_word = text.words.ids > 0  # number 0 is the boundary between sentences
    say(f"{is_word.sum():,} untagged words")
    if isinstance(model, ClassroomModel):
        return baum_welch.baum_welch(model, text, options.iterations, say)
    assert isinstance(model, LexicalisedModel)
    return untagged.with_text(model, text, progress)


def _read_untagged(
    model: Model, options: TrainOptions, progress: Say, say: Say
) -> Iterator[Sentences]:
    """Give the options' untagged text in blocks: first the lists of words, and then the files.

    Files are read just as `tag` would read them with this model.
    """
    tagger = Tagger(model)
    pipeline = Pipeline(
        tagger, TagOptions(InputOptions(text_column=options.text_column, encoding=options.encoding))
    )
    files, notes = find_files(item for item in options.untagged if isinstance(item, str))
    word_lists = (item for item in options.untagged if item and not isinstance(item, str))
    for block in in_blocks(word_lists, lambda words: words):
        tagger.tag_sents(block)  # which refuses a word that is no string, or has no path
        yield Sentences.of(block)
    for note in notes:
        say(note)
    for task in pipeline.tasks(files, say):
        if task.blocks:
            first_block = task.blocks[0]
            progress(f"Reading {first_block.source}, line {first_block.line:,}")
            passage = pipeline.read(task)
            if isinstance(model, ClassroomModel):  # to name the line of a sentence with no path
                pipeline.annotate(passage, Wanted())
            yield passage.sentences
        for result in task.then:
            if result.error:  # `tag` would go on to the next file, but training must stop
                raise result.error
