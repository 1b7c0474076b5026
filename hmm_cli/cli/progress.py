"""Shows what a long command is doing, on a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
)

from hmm_cli.errors import visible
lazy from hmm_cli.installer import Status


@contextmanager
def progress(shown: bool = True) -> Iterator[Status]:
    """Show a spinner on standard error, and give the function that sets the message beside it.

    A bar shows how much is done, if it is told. Nothing appears unless `shown`, nor off a terminal.
    """
    if not (shown and sys.stderr.isatty()):
        yield lambda message, done=None, total=None: None
        return
    columns = (
        SpinnerColumn("line"),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        task = display.add_task("", total=None)

        def update(message: str, done: int | None = None, total: int | None = None) -> None:
            display.tasks[task].total = total  # without one, the bar only pulses
            display.update(task, description=visible(message), completed=done or 0)

        yield update
