"""Shows what a long command is doing, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hmm_cli.errors import visible


@contextmanager
def progress(total: int | None = None, shown: bool = True) -> Iterator[Callable[..., None]]:
    """Gives a function that changes the message beside a spinner, and how much of a bar is done."""
    if not (shown and sys.stderr.isatty()):
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        SpinnerColumn,
        TextColumn,
        TimeElapsedColumn,
    )

    message = TextColumn("{task.description}", markup=False)
    with Progress(
        SpinnerColumn("line"),
        message,
        *([BarColumn(), MofNCompleteColumn()] if total else []),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task("", total=total)
        yield lambda text, done=None: display.update(
            task, description=visible(text), completed=done
        )
