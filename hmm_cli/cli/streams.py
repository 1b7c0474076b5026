"""Standard input, output and error, and how a command ends when something goes wrong.

Results go to standard output, as UTF-8 whatever the locale. Notes and errors go to standard error,
so that they never end up in a pipe or a file of results.
"""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import typer
lazy from rich.console import Console, Group

from hmm_cli.cli.wording import with_options, worded
from hmm_cli.errors import HmmError, UsageError, visible
lazy from hmm_cli.formats.blocks import STDIN
lazy from hmm_cli.render.report import Report
lazy from hmm_cli.render.terminal import renderables, text_of

# Exit statuses.
FAILED = 1  # the data or a file was at fault
BAD_USAGE = 2  # the options were, as when typer refuses one
INTERRUPTED = 130  # what a shell reports after Ctrl-C

# ASCII's control codes, other than tabs and line ends, and the UTF-8 of Latin-1's.
_CONTROL_CODE = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\xc2[\x80-\x9f]")


@contextmanager
def clean_exit() -> Iterator[None]:
    """Decorate a command, so that each expected failure becomes one line and an exit status."""
    try:
        yield
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    except HmmError as error:
        say(f"hmm: {error}")
        raise typer.Exit(BAD_USAGE if isinstance(error, UsageError) else FAILED) from None
    except OSError as error:
        if _is_closed_pipe(error):  # its reader has all that it wants, as `head` does
            _drop_output()
            return
        say(f"hmm: {error.filename or 'cannot write the output'}: {error.strerror or error}")
        _drop_output()
        raise typer.Exit(FAILED) from None


def _is_closed_pipe(error: OSError) -> bool:
    """Say whether an error means that the reader of standard output has gone."""
    # Windows calls that an invalid argument.
    return error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename


def say(message: str) -> None:
    """Print a line on standard error, with any argument that it names spelt as an option."""
    print(visible(with_options(message)), file=sys.stderr)


def write(data: bytes) -> None:
    """Write UTF-8 to standard output now. On a terminal, control codes are spelt out."""
    if sys.stdout.isatty():
        data = _CONTROL_CODE.sub(lambda code: visible(code[0].decode()).encode(), data)
    _send(data)


def _send(data: bytes) -> None:
    """Write bytes to standard output exactly as they are, and flush it."""
    rest = memoryview(data)
    while rest:  # an unbuffered stream may take only some
        written = sys.stdout.buffer.write(rest)
        rest = rest[written:]
    sys.stdout.buffer.flush()


def write_text(text: str) -> None:
    """Write text to standard output now, as UTF-8."""
    write(text.encode("utf-8", "backslashreplace"))


def write_json(data: object, indent: int | None = 2) -> None:
    """Write data to standard output as JSON. With no indent, it takes a single line."""
    write_text(json.dumps(data, ensure_ascii=False, indent=indent) + "\n")


def print_report(report: Report) -> None:
    """Print headings, paragraphs and tables: as a terminal can show them, or else in UTF-8."""
    report = worded(report)
    if not sys.stdout.isatty():
        plain_console = Console(file=io.StringIO())
        _send(text_of(report, plain_console).encode("utf-8", "backslashreplace"))
        return
    console = Console()
    if console.legacy_windows:  # which is coloured by calls to the system, and not by codes
        console.print(Group(*renderables(report, console.options)), crop=False)
    else:
        _send(text_of(report, console).encode(console.encoding, "backslashreplace"))


def stand_in_for_closed_streams() -> None:
    """Replace each standard stream that the shell has closed, which Python leaves as None.

    Input and output become the null device, opened the wrong way round, so that using them fails
    with the same error as using a closed stream.
    """
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY))
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:  # with nowhere to report a failure, messages are dropped
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def inputs(paths: Sequence[str] | None, what: str) -> Sequence[str]:
    """Return the files that were named, or else standard input if something is piped to it.

    With neither, the error asks the user to name `what`, such as "a corpus".
    """
    if paths:
        return paths
    if sys.stdin.isatty():
        raise UsageError(f"there is nothing to read: name {what}, or pipe one in")
    return [STDIN]


def _drop_output() -> None:
    """Point standard output at nothing, so that Python's last flush does not fail again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
