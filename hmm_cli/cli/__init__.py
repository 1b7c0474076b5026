"""The `hmm` command: options in, a library call, output out.

Commands import what they need when they run, so that `--help` does not wait for numpy.
"""

import gc
import os
import signal
import sys
from types import FrameType
from typing import Annotated

import typer

from hmm_cli import __version__
from hmm_cli.cli import check, evaluate, explain, show, tag, train
from hmm_cli.cli.streams import stand_in_for_closed_streams
from hmm_cli.saving import STOP_SIGNALS, discard_drafts

app = typer.Typer(
    help="A part-of-speech tagger on hidden Markov models that can show its working.",
    epilog='Example: echo "Dogs bark" | hmm tag',
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(epilog=train.EXAMPLES)(train.train)
app.command(epilog=tag.EXAMPLES)(tag.tag)
app.command(epilog=explain.EXAMPLES)(explain.explain)
app.command(epilog=show.EXAMPLES)(show.show)
app.command("eval", epilog=evaluate.EXAMPLES)(evaluate.evaluate)
app.command(epilog=check.EXAMPLES)(check.check)


def _show_version(asked: bool) -> None:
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
    pass


def _stop(number: int, frame: FrameType | None) -> None:
    """End as the signal would have ended the process, but leave no draft or worker behind."""
    discard_drafts()
    if "multiprocessing" in sys.modules:
        for worker in sys.modules["multiprocessing"].active_children():
            worker.kill()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def main() -> None:
    """Run the command line, in a process that is ours to tune."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are too small for threads
    gc.set_threshold(1_000_000)  # models and blocks are many objects, and have no cycles to find
    # Freeing one large block teaches glibc to keep freed memory, and not fetch it again for each
    # block of text, which costs a tenth of the time.
    bytes(30_000_000)
    stand_in_for_closed_streams()
    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # under nohup, it is being ignored
            signal.signal(number, _stop)
    try:
        # Windows leaves it to programs to expand `*.txt`, but these commands take words, not files.
        app(prog_name="hmm", windows_expand_args=sys.argv[1:2] not in (["show"], ["explain"]))
    finally:
        gc.freeze()  # nor is there any point in a last search, on the way out
