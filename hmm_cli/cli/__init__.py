"""The `hmm` command: options in, a library call, output out.

Each command is a function in a file of its name, and typer reads its options from its parameters.
Their imports of the library are `lazy`, so that `--help` does not wait for numpy.
"""

import gc
import sys
from typing import Annotated

import typer

from hmm_cli import __version__
from hmm_cli.cli import check, evaluate, explain, get, process, show, tag, train
from hmm_cli.cli.format_options import CommandWithFormats
from hmm_cli.cli.streams import stand_in_for_closed_streams

# Windows leaves it to programs to expand `*.txt`. These commands take words, so a star is a star.
_COMMANDS_OF_WORDS = ("show", "explain")

app = typer.Typer(
    help="hmm tags each word of a text with its part of speech, such as noun or verb, and can "
    "show how it chose. To learn about one command, run: hmm COMMAND --help",
    epilog='Example: echo "Dogs bark" | hmm tag',
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(cls=CommandWithFormats, epilog=train.EXAMPLES)(train.train)
app.command(cls=CommandWithFormats, epilog=tag.EXAMPLES)(tag.tag)
app.command(cls=CommandWithFormats, epilog=get.EXAMPLES)(get.get)
app.command(cls=CommandWithFormats, epilog=explain.EXAMPLES)(explain.explain)
app.command(cls=CommandWithFormats, epilog=show.EXAMPLES)(show.show)
app.command("eval", cls=CommandWithFormats, epilog=evaluate.EXAMPLES)(evaluate.evaluate)
app.command(cls=CommandWithFormats, epilog=check.EXAMPLES)(check.check)


def _show_version(asked: bool) -> None:
    """Print the version and exit, if --version was given."""
    if asked:
        print(f"hmm {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Declare the options that come before a command's name."""


def main() -> None:
    """Run the command line, in a process that is ours to tune."""
    process.tune_for_speed()
    stand_in_for_closed_streams()
    process.clean_up_on_signals()
    takes_words = len(sys.argv) > 1 and sys.argv[1] in _COMMANDS_OF_WORDS
    try:
        app(prog_name="hmm", windows_expand_args=not takes_words)
    finally:
        gc.freeze()  # which spares a last search for cycles on the way out
