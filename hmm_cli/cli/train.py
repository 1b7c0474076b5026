"""`hmm train`."""

import os
import sys
from typing import Annotated

import typer

from hmm_cli.cli import options
from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import clean_exit, inputs, say
from hmm_cli.errors import HmmError

EXAMPLES = """\b
Examples:
  hmm train corpora/sample.conll
  hmm train treebank.conllu --tag-column upos,xpos -m joined.json
  hmm train little.conll --untagged plain-texts
  hmm train corrections.conll --base english -m mine.json
"""


@clean_exit()
def train(
    corpora: options.Corpora = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            "-m",
            "-o",
            metavar="PATH",
            help="Where to save the model. Default: $HMM_MODEL, else ./hmm-model.json.",
        ),
    ] = None,
    textbook: options.Textbook = False,
    add_k: options.AddK = 0.0,
    end: options.End = False,
    thorough: options.Thorough = False,
    base: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="Add to this model, and leave its file alone."),
    ] = None,
    untagged: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Also learn from this file or folder of plain text."),
    ] = None,
    iterations: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Of Baum-Welch. Default: until it converges."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file even if it is not a trained model.")
    ] = False,
    layout: options.Format = None,
    word_column: options.WordColumn = None,
    tag_column: options.TagColumn = None,
    lemma_column: options.LemmaColumn = None,
    separator: options.Separator = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Learn a model from tagged text, or add to one."""
    from hmm_cli.formats.corpus import read_corpus
    from hmm_cli.formats.detect.recognise import CorpusOptions
    from hmm_cli.store import file
    from hmm_cli.trainer import TrainOptions, fit

    paths = (
        []
        if untagged and not corpora and (base or sys.stdin.isatty())
        else inputs(corpora, "a corpus")
    )
    training = TrainOptions(textbook, add_k, end, thorough, untagged or (), iterations, encoding)
    start = file.load(file.target(base)) if base else None
    training.check(bool(paths), start)
    target = file.target(model)
    file.check_target(target, force)
    if replaces := target.exists() and target.stat().st_size:
        if not model and os.environ.get(file.VARIABLE):
            raise HmmError(
                f"${file.VARIABLE} names {target}, which exists: to replace it, name it with -m"
            )
        read = [*paths, *(untagged or ()), *([str(file.target(base))] if base else [])]
        if any(os.path.exists(path) and target.samefile(path) for path in read):
            raise HmmError(
                f"{target} is being learnt from, and is left alone: save to another file with -m"
            )

    choices = CorpusOptions(layout, word_column, tag_column, lemma_column, separator, encoding)
    if start:
        choices = choices._replace(usual_columns=",".join(start.states.tagsets), gaps=True)
    with progress() as status:
        corpus = read_corpus(paths, choices, status) if paths else None
        trained = fit(corpus, training, start, status, say)
        file.save(trained, target)
    kind = "the re-estimated tables" if not trained.counts else f"a {trained.kind} model"
    say(f"Saved {kind} to {target}" + ", replacing the one there" * bool(replaces))
