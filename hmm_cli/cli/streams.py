"""Standard input, output and error, and how a command ends when something goes wrong."""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import typer

from hmm_cli.cli.wording import with_options, worded
from hmm_cli.errors import HmmError, UsageError, visible

if TYPE_CHECKING:
    from hmm_cli.render.report import Report

# ASCII's control codes, other than tabs and line ends, and the UTF-8 of Latin-1's.
_CONTROL_CODE = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\xc2[\x80-\x9f]")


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
    print(visible(with_options(message)), file=sys.stderr)


def write(data: bytes) -> None:
    """Send UTF-8 on its way now. On a terminal, codes that would steer it are spelt out."""
    if sys.stdout.isatty():
        data = _CONTROL_CODE.sub(lambda code: visible(code[0].decode()).encode(), data)
    _send(data)


def _send(data: bytes) -> None:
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
    """Print headings, paragraphs and tables: as a terminal can show them, or else in UTF-8."""
    from rich.console import Console, Group

    from hmm_cli.render.terminal import renderables, text_of

    report = worded(report)
    if not sys.stdout.isatty():
        _send(text_of(report, Console(file=io.StringIO())).encode("utf-8", "backslashreplace"))
        return
    console = Console()
    if console.legacy_windows:  # which is coloured by calls to the system, and not by codes
        console.print(Group(*renderables(report, console.options)), crop=False)
    else:
        _send(text_of(report, console).encode(console.encoding, "backslashreplace"))


def stand_in_for_closed_streams() -> None:
    """Python makes a closed stream None. Put one there that fails as a closed one does."""
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY))
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:  # with nowhere to report a failure, messages are dropped
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def inputs(paths: Sequence[str] | None, what: str) -> Sequence[str]:
    """The files named, or standard input if something is piped to it."""
    if not paths and sys.stdin.isatty():
        raise UsageError(f"name {what}, or pipe one in")
    return paths or ["-"]


def _drop_output() -> None:
    """Python flushes standard output as it exits, and must not meet the same failure again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
