"""`hmm train`."""

from pathlib import Path
from typing import Annotated

import typer

from hmm_cli.cli import options
from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import clean_exit, inputs, say

EXAMPLES = """\b
Examples:
  hmm train corpora/sample.conll
  hmm train treebank.conllu --tag-column upos,xpos -m joined.json
"""


@clean_exit()
def train(
    corpora: options.Corpora = None,
    model: Annotated[
        Path | None,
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
    force: Annotated[
        bool, typer.Option("--force", help="Replace the file even if it is not a trained model.")
    ] = False,
    layout: options.Format = None,
    word_column: options.WordColumn = None,
    tag_column: options.TagColumn = None,
    separator: options.Separator = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Learn a model from tagged text."""
    from hmm_cli.model import file
    from hmm_cli.text.corpus import read_corpus
    from hmm_cli.text.detect import CorpusOptions
    from hmm_cli.training import check_options, fit

    paths, target = inputs(corpora, "a corpus"), model or file.default_target()
    check_options(textbook, add_k)
    file.check_target(target, force)
    with progress() as status:
        choices = CorpusOptions(layout, word_column, tag_column, separator, encoding)
        corpus = read_corpus(paths, choices, status)
        status(f"Learning from {len(corpus.sentences):,} sentences")
        trained = fit(corpus, textbook, add_k)
        file.save(trained.document, target)
    for line in corpus.describe():
        say(line)
    say(f"Saved a {trained.document['kind']} model to {target}")
