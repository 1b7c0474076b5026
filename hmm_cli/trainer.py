"""The library's `train`, `read_corpus` and `check`: what each option of training leads to."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from hmm_cli.errors import HmmError, UsageError
from hmm_cli.formats import corpus as corpora
from hmm_cli.formats.detect.recognise import CorpusOptions
from hmm_cli.formats.folders import find_files
from hmm_cli.formats.inputs import InputOptions
from hmm_cli.model.base import Model
from hmm_cli.model.classroom import ClassroomModel, TextbookModel
from hmm_cli.model.field_rules import MAX_NUMBER
from hmm_cli.model.lexicalised.model import LexicalisedModel
from hmm_cli.store.file import StrPath
from hmm_cli.tagger import Tagger
from hmm_cli.tagging.pipeline import Pipeline, TagOptions
from hmm_cli.text.annotations import Wanted
from hmm_cli.text.corpus import Corpus, TaggedInput, as_corpus
from hmm_cli.text.sentences import Sentences, in_blocks
from hmm_cli.tokenise.learn import learn_rules
from hmm_cli.training import baum_welch, corrections, fit_sentence, supervised, untagged
from hmm_cli.training.counting import Limits
from hmm_cli.training.plain_text import Text

Say: TypeAlias = Callable[[str], None]


class TrainOptions(NamedTuple):
    """What the user has asked of `train`."""

    textbook: bool = False
    add_k: float = 0.0
    end: bool = False
    thorough: bool = False
    untagged: Sequence[str | Sequence[str]] = ()  # files, folders and sentences of words
    iterations: int | None = None
    encoding: str = "utf-8"

    def check(self, has_corpus: bool, base: Model | None) -> None:
        """Refuse options that do not fit together, before any work is done."""
        classroom = self.textbook or isinstance(base, ClassroomModel)
        if not 0 <= self.add_k <= MAX_NUMBER:
            raise UsageError(f"`add_k` must be a number from 0 up, not {self.add_k}")
        if (self.add_k or self.end) and not self.textbook:
            raise UsageError("`add_k` and `end` shape the textbook model, so they need `textbook`")
        if self.thorough and self.textbook:
            raise UsageError("`thorough` adds to the default model, not to `textbook`")
        if base and (self.textbook or self.thorough):
            raise UsageError("a `base` keeps its own kind, so it takes no `textbook` or `thorough`")
        if self.iterations is not None and not (
            self.untagged and classroom and self.iterations > 0
        ):
            raise UsageError(
                "`iterations` counts from 1, and needs `untagged` with a hand-written or "
                "textbook model"
            )
        if self.untagged and not (has_corpus or base):
            raise UsageError("`untagged` needs something to start from: a corpus, or a `base`")
        if base and has_corpus and not base.counts:
            raise UsageError("a hand-written `base` has no counts to add to: use only `untagged`")


def fit(
    corpus: Corpus | None,
    options: TrainOptions,
    base: Model | None = None,
    progress: Say = lambda _: None,
    say: Say = lambda _: None,
) -> Model:
    """Learn from a corpus or add it to a base, and then learn from any untagged text."""
    options.check(corpus is not None, base)
    if corpus is not None:
        progress(f"Learning from {len(corpus):,} sentences")
        model = _from_corpus(corpus, options, base, progress)
        for note in corpus.notes:
            say(note)
    elif base:
        model = base
    else:
        raise HmmError("there are no tagged words to train on")
    if not options.untagged:
        return model
    text = Text.of(_read_untagged(model, options, progress, say))
    say(f"{(text.words.ids > 0).sum():,} untagged words")
    if isinstance(model, ClassroomModel):
        return baum_welch.baum_welch(model, text, options.iterations, say)
    assert isinstance(model, LexicalisedModel)
    return untagged.with_text(model, text, progress)


def _from_corpus(corpus: Corpus, options: TrainOptions, base: Model | None, progress: Say) -> Model:
    if isinstance(base, TextbookModel):
        return corrections.add_to_textbook(base, corpus)
    if isinstance(base, LexicalisedModel):
        return corrections.add_to_lexicalised(base, corpus)
    rules = learn_rules(corpus.sentences)
    if options.textbook:
        return supervised.textbook(corpus, rules, options.add_k, options.end)
    model = supervised.lexicalised(corpus, rules)
    return fit_sentence.thorough(corpus, model, Limits(), progress) if options.thorough else model


def _read_untagged(
    model: Model, options: TrainOptions, progress: Say, say: Say
) -> Iterator[Sentences]:
    pipeline = Pipeline(Tagger(model), TagOptions(InputOptions(encoding=options.encoding)))
    files, notes = find_files(item for item in options.untagged if isinstance(item, str))
    word_lists = (item for item in options.untagged if item and not isinstance(item, str))
    for block in in_blocks(word_lists, lambda words: words):
        pipeline.tagger.tag_sents(block)  # which refuses a word that is no string, or has no path
        yield Sentences.of(block)
    for note in notes:
        say(note)
    for task in pipeline.tasks(files, say):
        if task.blocks:
            progress(f"Reading {task.blocks[0].source}, line {task.blocks[0].line:,}")
            passage = pipeline.read(task)
            if isinstance(model, ClassroomModel):  # to name the line of a sentence with no path
                pipeline.annotate(passage, Wanted())
            yield passage.sentences
        for result in task.then:
            if result.error:
                raise result.error


def train(
    sentences: TaggedInput | None = None,
    *,
    textbook: bool = False,
    add_k: float = 0.0,
    end: bool = False,
    thorough: bool = False,
    base: Tagger | StrPath | Mapping[str, Any] | None = None,
    untagged: StrPath | Iterable[StrPath | Sequence[str]] = (),
    iterations: int | None = None,
    report: Say = lambda _: None,
) -> Tagger:
    """Train on a corpus, or on sentences of (word, tag) or (word, tag, lemma).

    A tag of None leaves its word out. `untagged` has files, folders or lists of words. `report`
    is given each line that the command would print, such as Baum-Welch's log-likelihoods.
    """
    items = [untagged] if isinstance(untagged, str | os.PathLike) else untagged
    texts = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items]
    options = TrainOptions(textbook, add_k, end, thorough, texts, iterations)
    if base is not None and not isinstance(base, Tagger):
        base = Tagger.load(base)
    corpus = None if sentences is None else as_corpus(sentences)
    if base and corpus is not None and not corpus.sentences:
        corpus = None
    return Tagger(fit(corpus, options, base.model if base else None, say=report))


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
    """Read tagged files or folders, as `hmm train` does."""
    tags = None if tag_column is None else str(tag_column)
    options = CorpusOptions(format, word_column, tags, lemma_column, separator, encoding)
    return corpora.read_corpus(_paths(paths), options)


def check(sentences: TaggedInput, *, limit: int | None = None) -> list[dict[str, Any]]:
    """Likely mistakes in a corpus, as the `check` command lists them in JSON."""
    from hmm_cli.checking import suspects

    if limit is not None and limit < 1:
        raise UsageError("`limit` must be 1 or more")
    return [suspect.as_json() for suspect in suspects(as_corpus(sentences))[:limit]]


def _paths(paths: StrPath | Iterable[StrPath]) -> list[str]:
    return [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
