"""Standard input, output and error, and how a command ends when something goes wrong."""

import errno
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import typer

from hmm_cli.errors import HmmError, UsageError, visible

if TYPE_CHECKING:
    from hmm_cli.render.report import Report


@contextmanager
def clean_exit() -> Iterator[None]:
    """Turn every expected failure into one line and an exit status."""
    try:
        yield
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    except HmmError as error:
        say(f"hmm: {error}")
        raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None
    except OSError as error:
        # The reader of a pipe has all that it wants. Windows calls that an invalid argument.
        if error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename:
            return _drop_output()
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


def write_text(text: str) -> None:
    """The same for text, which is always written as UTF-8."""
    write(text.encode("utf-8", "backslashreplace"))


def write_json(data: object, indent: int | None = 2) -> None:
    """The same for JSON."""
    write_text(json.dumps(data, ensure_ascii=False, indent=indent) + "\n")


def print_report(report: "Report") -> None:
    """Print headings, paragraphs and tables."""
    from rich.console import Console

    from hmm_cli.render.terminal import text_of

    console = Console()
    write(text_of(report, console).encode(console.encoding, "backslashreplace"))


def inputs(paths: Sequence[str] | None, what: str) -> Sequence[str]:
    """The files named, or standard input if something is piped to it."""
    if not paths and sys.stdin.isatty():
        raise UsageError(f"name {what}, or pipe one in")
    return paths or ["-"]


def _drop_output() -> None:
    """Python flushes standard output as it exits, and must not meet the same failure again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
