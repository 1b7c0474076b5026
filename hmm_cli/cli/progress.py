"""Shows what a long command is doing, on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hmm_cli.errors import visible


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Gives a function that changes the message beside a spinner."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    message = TextColumn("{task.description}", markup=False)
    with Progress(
        SpinnerColumn("line"),
        message,
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task("")
        yield lambda text: display.update(task, description=visible(text), refresh=True)
