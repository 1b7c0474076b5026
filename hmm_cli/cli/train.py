"""`hmm train` learns a model and saves it. Whatever can be refused is refused before training."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from hmm_cli.cli import options
from hmm_cli.cli.option_groups import (
    CorpusGroup,
    TrainingGroup,
    corpus_options,
    training_options,
    with_groups,
)
from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import clean_exit, inputs, say
from hmm_cli.errors import HmmError
lazy from hmm_cli.formats.corpus import read_corpus
lazy from hmm_cli.languages import names
lazy from hmm_cli.store import file
lazy from hmm_cli.trainer import fit

EXAMPLES = """\b
Examples:
  hmm train corpora/sample.conll
  hmm train treebank.conllu --tag-column upos,xpos -m joined.json
  hmm train little.conll --untagged plain-texts
  hmm train corrections.conll --base english -m mine.json
"""


@clean_exit()
@with_groups(training=training_options, reading=corpus_options)
def train(
    corpora: options.Corpora = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            "-o",
            metavar="PATH",
            help="Save the model in this file. Without this option, it goes in $HMM_MODEL if "
            "that is set, and otherwise in ./hmm-model.json.",
        ),
    ] = None,
    *,
    training: TrainingGroup,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="Start from this model, and add what the corpus teaches. Its own file is not "
            "changed.",
        ),
    ] = None,
    untagged: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="Also learn from this file or folder of plain text, which has no tags.",
        ),
    ] = None,
    text_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="If the --untagged files are spreadsheets or JSON Lines, take the text from "
            "this column or key.",
        ),
    ] = None,
    iterations: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Stop after N rounds of Baum-Welch, which is how a textbook or hand-written "
            "model learns from --untagged text. Without this option, it runs until the model "
            "stops improving.",
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file even if it is not a trained model.")
    ] = False,
    reading: CorpusGroup,
) -> None:
    """Learn a model from tagged text, or add to one.

    A corpus is text whose words have been tagged already. It may have a word and its tag on each
    line, or lines of word/TAG pairs, or be a spreadsheet, CoNLL-U or JSON Lines.
    """
    untagged = untagged or []
    corpus_paths = _corpus_paths(corpora, has_untagged=bool(untagged), has_base=bool(base))
    training = training._replace(
        untagged=untagged, text_column=text_column, iterations=iterations, encoding=reading.encoding
    )
    source_paths = [*corpus_paths, *untagged]
    base_model = None
    if base:
        base_path = names.source(base)
        source_paths.append(str(base_path))
        base_model = file.load(base_path)
        # In CoNLL-U, the new tags are by default in the columns that the base came from.
        reading = reading._replace(usual_columns=",".join(base_model.states.tagsets), gaps=True)
    training.check(bool(corpus_paths), base_model)

    target = names.target(model)
    file.check_target(target, force)
    is_replacing = target.exists() and target.stat().st_size > 0
    if is_replacing:
        _check_replaceable(target, source_paths, is_named=bool(model))

    with progress() as status:
        corpus = read_corpus(corpus_paths, reading, status) if corpus_paths else None
        trained = fit(corpus, training, base_model, progress=status, say=say)
        file.save(trained, target)
    saved = f"a {trained.kind} model" if trained.counts else "the re-estimated tables"
    if is_replacing:
        say(f"Saved {saved} to {target}, replacing the one there")
    else:
        say(f"Saved {saved} to {target}")


def _corpus_paths(corpora: list[str] | None, has_untagged: bool, has_base: bool) -> Sequence[str]:
    """Return the corpus files that were named, or else standard input, or else none at all.

    Untagged text needs no corpus if there is a base. With neither a base nor a pipe, there is no
    corpus either, which leaves it to `TrainOptions.check` to say what is missing.
    """
    if has_untagged and not corpora and (has_base or sys.stdin.isatty()):
        return []
    return inputs(corpora, "a corpus")


def _check_replaceable(target: Path, source_paths: Sequence[str], is_named: bool) -> None:
    """Refuse to replace a file that only $HMM_MODEL names, or that training is about to read.

    `is_named` says whether the user gave the target with -m.
    """
    if not is_named and os.environ.get(names.MODEL_VARIABLE):
        raise HmmError(
            f"${names.MODEL_VARIABLE} names {target}, which exists: to replace it, name it with -m"
        )
    if any(os.path.exists(path) and target.samefile(path) for path in source_paths):
        raise HmmError(
            f"{target} is being learnt from, and is left alone: save to another file with -m"
        )
