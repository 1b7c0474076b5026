"""`hmm tag` turns its options into a plan of files and a pipeline, which `tagging/` then runs."""

import os
import re
import shlex
import sys
from typing import Annotated

import typer

from hmm_cli.cli import options
from hmm_cli.cli.format_options import Formats, format_option
from hmm_cli.cli.progress import progress
from hmm_cli.cli.streams import FAILED, clean_exit, say, write
from hmm_cli.errors import HmmError, UsageError
lazy from hmm_cli.formats.blocks import STDIN
lazy from hmm_cli.formats.interface import InputOptions
lazy from hmm_cli.formats.outputs import named_format
lazy from hmm_cli.languages import names
lazy from hmm_cli.store.file import BUNDLED
lazy from hmm_cli.tagger import Tagger
lazy from hmm_cli.tagging.destinations import run
lazy from hmm_cli.tagging.least_sure import LeastSure
lazy from hmm_cli.tagging.pipeline import Pipeline, TagOptions
lazy from hmm_cli.tagging.plan import Plan, has_contents
lazy from hmm_cli.text.annotations import Wanted

MAX_JOBS = 61  # the most that Windows allows, and more than one reader can feed
_LIKE_A_PATH = re.compile(r"[/\\]|\.\w+$|^-$")  # it has a folder or an extension, or is stdin

EXAMPLES = """\b
Examples:
  echo "Dogs bark" | hmm tag
  hmm tag book.txt --to conllu --confidence -o book.conllu
  hmm tag novels --to counts -o frequencies.csv
  hmm tag reviews.csv --text-column review
  hmm tag corrected.conllu --keep-tags
"""


def _check_separator(typed: str | None) -> str | None:
    """Return the value of --separator, or refuse one that would make the output unreadable."""
    if typed is not None and (len(typed) != 1 or typed.isalnum() or not typed.strip()):
        raise typer.BadParameter("it must be a single mark, such as _")
    return typed


@clean_exit()
def tag(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE",
            help="Tag these files, or every text file in these folders. Without any, "
            "standard input is tagged.",
        ),
    ] = None,
    model: options.Model = None,
    form: Annotated[
        str | None,
        format_option(
            "--from",
            Formats.INPUT,
            help="Read the input in this format. Without this option, it is ordinary text unless "
            "its name or structure shows otherwise. Use paragraphs if sentences run over line "
            "ends, tokens if each line is a sentence already cut into words, and vertical if "
            "each line is one word.",
        ),
    ] = None,
    text_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Tag the text in this column of a spreadsheet, or under this key of JSON Lines, "
            "and keep everything else.",
        ),
    ] = None,
    destination: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Write to this file. If PATH is a folder, each input gets its own file there.",
        ),
    ] = None,
    output: Annotated[
        str | None,
        format_option(
            "--to",
            Formats.OUTPUT,
            help="Write this format. Without this option, a table keeps its own columns, and "
            "text becomes word/TAG unless the extension of -o names a format. The format counts "
            "is a frequency list.",
        ),
    ] = None,
    separator: Annotated[
        str | None,
        typer.Option(
            metavar="C",
            callback=_check_separator,
            help="Put this mark between each word and its tag, in place of a slash.",
        ),
    ] = None,
    tagset: options.Tagset = None,
    lemmas: Annotated[
        bool, typer.Option("--lemmas", help="Add each word's lemma, which is its dictionary form.")
    ] = False,
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Add the probability that each tag is right.")
    ] = False,
    keep_tags: Annotated[
        bool,
        typer.Option(
            "--keep-tags", help="Keep the tags that a table already has, and fill only the gaps."
        ),
    ] = False,
    least_sure: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Print only the N sentences most worth correcting."),
    ] = None,
    lexicon: options.Lexicon = None,
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs",
            "-j",
            min=1,
            max=MAX_JOBS,
            metavar="N",
            help="Use N processes on large input. Without this option, there is one for each core.",
        ),
    ] = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Tag each word with its part of speech.

    A tag says what kind of word it is, such as NOUN or VERB. The text is taken to be English unless
    you name another model with -m.
    """
    _refuse_text_as_files(files or [])
    model_path = names.source(model)
    also_read = [str(path) for path in (model_path, lexicon) if path]
    plan = Plan(files or [STDIN], destination, also_read)
    tagger = Tagger.load(model_path, tagset=tagset, lexicon=lexicon)
    variable = os.environ.get(names.MODEL_VARIABLE)
    if not model and model_path != BUNDLED:
        origin = f"named by ${names.MODEL_VARIABLE}" if variable else "in this folder"
        name = variable or model_path
        say(f"Using the model {name}, {origin}. For the bundled one, use -m english")
    for note in plan.notes:
        say(note)
    if not files and sys.stdin.isatty():
        say("Type a sentence and press Enter. To finish, press Ctrl-D (on Windows, Ctrl-Z).")

    tagging = TagOptions(
        input=InputOptions(form=form, text_column=text_column, encoding=encoding),
        output=output,
        wanted=Wanted(lemmas=lemmas, confidence=confidence),
        keep_tags=keep_tags,
        merged=plan.merged,
        named_output=None if plan.to_folder else named_format(plan.output),
        expects_english=model_path == BUNDLED and not (model or variable),
        separator=separator,
        replaced=plan.replaced,
    )
    pipeline: Pipeline
    if least_sure:
        _check_least_sure(tagging, plan)
        pipeline = LeastSure(tagger, tagging, least_sure)
    else:
        pipeline = Pipeline(tagger, tagging)

    writes_to_terminal = not destination and sys.stdout.isatty()  # where a bar would be in the way
    shows_bar = len(plan.files) > 1 and not writes_to_terminal
    with progress(shown=shows_bar) as status:
        every_file_was_good = run(pipeline, plan, jobs, write, say, status)
    if not every_file_was_good:
        raise typer.Exit(FAILED)


def _refuse_text_as_files(files: list[str]) -> None:
    """Show what to type if the arguments are words, and not the names of files."""
    if files and not any(os.path.lexists(name) or _LIKE_A_PATH.search(name) for name in files):
        text = " ".join(files)
        raise HmmError(
            f"there is no file or folder called {text}. To tag the words themselves, pipe them "
            f"in: echo {shlex.quote(text)} | hmm tag"
        )


def _check_least_sure(tagging: TagOptions, plan: Plan) -> None:
    """Refuse the options and the destinations that do not go with --least-sure."""
    if tagging.keep_tags or tagging.output == "counts" or plan.to_folder or plan.in_place:
        raise UsageError(
            "--least-sure writes a few sentences to one new file, so it cannot write to a folder "
            "or over its input, and cannot be used with --keep-tags or --to counts"
        )
    if plan.output and has_contents(plan.output):
        raise HmmError(
            f"{plan.output} exists, and may hold your corrections, so --least-sure does not "
            "replace it. Give -o a new name for each round"
        )
