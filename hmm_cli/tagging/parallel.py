"""Spreads tasks over processes, and writes their output in order.

Each worker has a pipe of its own. `ProcessPoolExecutor` shares one, and waits for ever if a worker
is killed halfway through an answer.
"""

import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any, TypeVar

from hmm_cli.errors import HmmError
from hmm_cli.saving import STOP_SIGNALS

TASKS_AHEAD = 4  # for each worker: enough to keep it busy, and a bound on memory
# A forked worker starts with the model loaded and its caches warm, but only Linux forks safely.
CONTEXT = get_context("fork") if sys.platform == "linux" else get_context("spawn")

Task = TypeVar("Task")
Answer = TypeVar("Answer")


def run_in_parallel(
    work: Callable[[Task], Answer],
    tasks: Iterator[Task],
    write: Callable[[Answer], None],
    jobs: int,
) -> None:
    """Threads wait on the workers and write, so that answers go out while this one reads."""
    idle: SimpleQueue[Connection] = SimpleQueue()

    def delegate(task: Task) -> Answer:
        worker = idle.get()
        try:
            worker.send(task)
            answer: Answer = worker.recv()
        except (EOFError, OSError):
            raise HmmError("a worker process died, so the output is incomplete") from None
        finally:
            idle.put(worker)
        return answer

    def write_in_turn(earlier: Future[None] | None, answer: Future[Answer]) -> None:
        if earlier:
            earlier.result()  # after a failure nothing more is written
        write(answer.result())

    with ExitStack() as cleanup:
        processes = [_start_worker(work, idle, cleanup) for _ in range(jobs)]
        waiters = cleanup.enter_context(ThreadPoolExecutor(jobs))
        writer = cleanup.enter_context(ThreadPoolExecutor(1))
        for process in processes:  # first of all on the way out, or the threads would wait for them
            cleanup.callback(process.kill)
        writes: deque[Future[None]] = deque()
        for task in tasks:
            answer = waiters.submit(delegate, task)
            writes.append(writer.submit(write_in_turn, writes[-1] if writes else None, answer))
            if len(writes) > TASKS_AHEAD * jobs:
                writes.popleft().result()
        for pending in writes:
            pending.result()


def _start_worker(
    work: Callable[[Any], Any], idle: SimpleQueue[Connection], cleanup: ExitStack
) -> BaseProcess:
    """Start a process, and put our end of its pipe among the idle ones."""
    ours, theirs = CONTEXT.Pipe()
    process = CONTEXT.Process(target=_serve, args=(work, theirs, ours), daemon=True)
    process.start()
    theirs.close()
    cleanup.callback(process.join)
    cleanup.callback(process.kill)
    idle.put(ours)
    return process


def _serve(work: Callable[[Any], Any], parent: Connection, parents_end: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for number in STOP_SIGNALS:
        if callable(signal.getsignal(number)):  # and so is cleaning up after these
            signal.signal(number, signal.SIG_DFL)
    parents_end.close()  # or this copy would keep the pipe open after the parent has gone
    with suppress(EOFError, OSError):
        while True:
            parent.send(work(parent.recv()))
