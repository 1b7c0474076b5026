"""Standard input, output and error, and how a command ends when something goes wrong."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from hmm_cli.errors import HmmError, UsageError, visible

if TYPE_CHECKING:
    from hmm_cli.explain.parts import Report

PIPED_WIDTH = 100  # for tables that are not going to a terminal, unless $COLUMNS says otherwise


@contextmanager
def clean_exit() -> Iterator[None]:
    """Turn every expected failure into one line and an exit status."""
    try:
        yield
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    except BrokenPipeError:  # the reader has all that it wants
        _drop_output()
    except HmmError as error:
        say(f"hmm: {error}")
        raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None
    except OSError as error:
        say(f"hmm: {error.filename or 'cannot write the output'}: {error.strerror or error}")
        _drop_output()
        raise typer.Exit(1) from None


def say(message: str) -> None:
    """Tell the user something, on standard error."""
    print(visible(message), file=sys.stderr)


def write(data: bytes) -> None:
    """Send data on its way now, whatever the terminal's encoding."""
    rest = memoryview(data)
    while rest:  # an unbuffered stream may take only some
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def show(report: "Report") -> None:
    """Print headings, paragraphs and tables."""
    from rich.console import Console, Group

    from hmm_cli.explain.terminal import renderables

    console = Console()
    if not console.is_terminal and "COLUMNS" not in os.environ:
        console.width = PIPED_WIDTH
    with console.capture() as captured:
        console.print(Group(*renderables(report, console.options)), crop=False)
    text = "".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines())
    write(text.encode(console.encoding, "backslashreplace"))


def inputs(paths: Sequence[str] | None, what: str) -> Sequence[str]:
    """The files named, or standard input if something is piped to it."""
    if not paths and sys.stdin.isatty():
        raise UsageError(f"name {what}, or pipe one in")
    return paths or ["-"]


def model_name(path: Path) -> str:
    """What to call a model in a report."""
    from hmm_cli.model.file import BUNDLED

    return "the bundled English model" if path == BUNDLED else str(path)


def _drop_output() -> None:
    """Python flushes standard output as it exits, and must not meet the same failure again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
