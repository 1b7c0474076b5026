"""Groups of options that several commands share, each declared once.

Typer reads a command's options from the parameters of its function. A *group* is a function whose
parameters are options too, and which gathers their values into one record. A command names a
group, and receives only the record:

    @with_groups(reading=corpus_options)
    def check(corpora: options.Corpora = None, *, reading: CorpusGroup) -> None: ...
"""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated

import typer

from hmm_cli.cli import options
from hmm_cli.cli.format_options import Formats, format_option
from hmm_cli.cli.wording import with_options
from hmm_cli.errors import UsageError
lazy from hmm_cli.formats.detect.recognise import CorpusOptions
lazy from hmm_cli.text.tags import tag_columns
lazy from hmm_cli.trainer import TrainOptions

type Command = Callable[..., None]
# Reading a signature would import these records, and numpy with them. An alias prevents that.
type CorpusGroup = CorpusOptions
type TrainingGroup = TrainOptions

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def with_groups(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """Make a decorator that shows typer each group's options in place of the parameter named."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**values: object) -> None:
            """Replace the values of each group's options with its record, and run the command."""
            for name, group in groups.items():
                option_names = inspect.signature(group).parameters
                values[name] = group(**{option: values.pop(option) for option in option_names})
            command(**values)

        parameters: list[inspect.Parameter] = []
        for name, parameter in inspect.signature(command).parameters.items():
            if name in groups:
                parameters += inspect.signature(groups[name]).parameters.values()
            else:
                parameters.append(parameter)
        _declare_parameters(run, parameters)
        return run

    return decorate


def _declare_parameters(function: Command, parameters: list[inspect.Parameter]) -> None:
    """Make a function that takes any keywords appear, to typer, to have these parameters."""
    keywords = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    vars(function)["__signature__"] = inspect.Signature(keywords)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in keywords}


def _check_tag_column(typed: str | None) -> str | None:
    """Return the value of --tag-column as the library spells it, or refuse it."""
    if typed is None:
        return None
    try:
        return tag_columns(typed)
    except UsageError as error:
        raise typer.BadParameter(with_options(str(error))) from None


def _check_separator(typed: str | None) -> str | None:
    """Return the character that the value of --separator is or names, or refuse it."""
    if typed is None:
        return None
    separator = _SEPARATOR_NAMES.get(typed.lower(), typed)
    if len(separator) != 1:
        raise typer.BadParameter("it must be one character, or the word tab or space")
    return separator


def corpus_options(
    format: Annotated[
        str | None,
        format_option(
            "--format",
            Formats.CORPUS,
            help="Read the corpus in this format. Without this option, hmm works the format out "
            "and says which it chose.",
        ),
    ] = None,
    word_column: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Take the words from column N, counting from 1."),
    ] = None,
    tag_column: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            callback=_check_tag_column,
            help="Take the tags from this column. Give its number or, for CoNLL-U, upos or xpos. "
            "To learn several at once, join them, as in upos,xpos,feats.",
        ),
    ] = None,
    lemma_column: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Take the lemmas (dictionary forms) from column N."),
    ] = None,
    separator: Annotated[
        str | None,
        typer.Option(
            metavar="C",
            callback=_check_separator,
            help="Say what lies between the columns, or between a word and its tag. Give one "
            "character, or the word tab or space.",
        ),
    ] = None,
    encoding: options.Encoding = "utf-8",
) -> CorpusGroup:
    """Gather the options that say how to read a corpus."""
    return CorpusOptions(
        format=format,
        word_column=word_column,
        tag_column=tag_column,
        lemma_column=lemma_column,
        separator=separator,
        encoding=encoding,
    )


def training_options(
    textbook: Annotated[
        bool,
        typer.Option(
            "--textbook",
            help="Train the simple model of the textbooks, whose probabilities are just counts "
            "divided by totals.",
        ),
    ] = False,
    add_k: Annotated[
        float,
        typer.Option(
            metavar="K",
            help="With --textbook, add K to every count, so that nothing is impossible.",
        ),
    ] = 0.0,
    end: Annotated[
        bool,
        typer.Option(
            "--end", help="With --textbook, also learn how likely each tag is to end a sentence."
        ),
    ] = False,
    thorough: Annotated[
        bool,
        typer.Option(
            "--thorough",
            help="Also learn clues from the whole sentence. The model is a little more accurate, "
            "and takes longer to train.",
        ),
    ] = False,
) -> TrainingGroup:
    """Gather the options that say what kind of model to train."""
    return TrainOptions(textbook=textbook, add_k=add_k, end=end, thorough=thorough)
