"""`hmm tag`."""

import sys
from typing import Annotated, Literal

import typer

from hmm_cli.cli import options
from hmm_cli.cli.streams import clean_exit, say, write

MAX_JOBS = 61  # the most that Windows allows, and more than one reader can feed

EXAMPLES = """\b
Examples:
  echo "Dogs bark" | hmm tag
  hmm tag book.txt --to conllu --confidence > book.conllu
  hmm tag corrected.conllu --keep-tags
"""


@clean_exit()
def tag(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="Files, plain or .gz. Default or -: stdin."),
    ] = None,
    model: options.Model = None,
    form: Annotated[
        Literal["text", "paragraphs", "tokens", "vertical", "conllu"] | None,
        typer.Option(
            "--from",
            case_sensitive=False,
            help="Raw text; hard-wrapped raw text; a sentence of tokens a line; a token a line; "
            "or CoNLL-U. Default: text, unless the input is CoNLL-U or columns.",
        ),
    ] = None,
    output: Annotated[
        Literal["inline", "conll", "conllu", "jsonl"] | None,
        typer.Option(
            "--to", case_sensitive=False, help="Default: inline, or the input's own columns."
        ),
    ] = None,
    tagset: options.Tagset = None,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Add each tag's probability.")
    ] = False,
    keep_tags: Annotated[
        bool, typer.Option("--keep-tags", help="Keep the input's tags, and fill the gaps.")
    ] = False,
    lexicon: options.Lexicon = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            "-j",
            min=1,
            max=MAX_JOBS,
            metavar="N",
            help="Processes to use on large input. Default: one for each core.",
        ),
    ] = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Tag each word with its part of speech."""
    from hmm_cli.pipeline import Pipeline
    from hmm_cli.tagger import Tagger

    tagger = Tagger.load(model, tagset=tagset, lexicon=lexicon)
    if not files and sys.stdin.isatty():
        say("Type a sentence and press Enter. To finish, press Ctrl-D (on Windows, Ctrl-Z).")
    pipeline = Pipeline(tagger, output, confidence, keep_tags)
    pipeline.stream(pipeline.tasks(files or ["-"], form, encoding), write, jobs)
