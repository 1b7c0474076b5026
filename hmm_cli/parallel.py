"""Spreads tasks over processes, and writes their output in order."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import parent_process
from typing import Any, TypeVar

from hmm_cli.errors import HmmError

TASKS_AHEAD = 4  # for each worker: enough to keep it busy, and a bound on memory

Task = TypeVar("Task")

_work: Callable[[Any], bytes]  # in a worker process


def run_in_parallel(
    work: Callable[[Task], bytes], tasks: Iterator[Task], write: Callable[[bytes], None], jobs: int
) -> None:
    """A thread does the writing, so that answers go out while this one waits for input."""

    def write_in_turn(earlier: Future[None] | None, result: Future[bytes]) -> None:
        if earlier:
            earlier.result()  # after a failure nothing more is written
        write(result.result())

    writes: deque[Future[None]] = deque()
    workers = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,))
    try:
        with ThreadPoolExecutor(1) as writer:
            for task in tasks:
                result = workers.submit(_run, task)
                writes.append(writer.submit(write_in_turn, writes[-1] if writes else None, result))
                if len(writes) > TASKS_AHEAD * jobs:
                    writes.popleft().result()
            for pending in writes:
                pending.result()
    except BrokenExecutor:
        raise HmmError("a worker process died, so the output is incomplete") from None
    finally:
        workers.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], bytes]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(task: object) -> bytes:
    return _work(task)
