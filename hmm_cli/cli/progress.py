"""Shows what a long command is doing, on a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from hmm_cli.errors import visible


class Status(Protocol):
    """A function that reports what is being done now, and perhaps how many items are finished."""

    def __call__(self, message: str, done: int | None = None, /) -> None: ...


@contextmanager
def progress(total: int | None = None, shown: bool = True) -> Iterator[Status]:
    """Show a spinner on standard error, and give the function that sets the message beside it.

    With a `total` of items there is a bar too. Nothing appears unless `shown`, nor off a terminal.
    """
    if not (shown and sys.stderr.isatty()):
        yield lambda message, done=None: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        ProgressColumn,
        SpinnerColumn,
        TextColumn,
        TimeElapsedColumn,
    )

    columns: list[ProgressColumn] = [
        SpinnerColumn("line"),
        TextColumn("{task.description}", markup=False),
    ]
    if total:
        columns += [BarColumn(), MofNCompleteColumn()]
    columns.append(TimeElapsedColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        task = display.add_task("", total=total)

        def update(message: str, done: int | None = None) -> None:
            display.update(task, description=visible(message), completed=done)

        yield update
