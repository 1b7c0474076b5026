"""Spreads tasks over processes, and writes their output in order.

The calling thread only reads tasks. For each worker process, a thread sends it a task and waits for
the answer, and one more thread writes the answers. So output flows even while input is awaited.

Each worker has a separate pipe. `ProcessPoolExecutor` shares one, and waits for ever if a worker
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

from hmm_cli.errors import HmmError
from hmm_cli.saving import STOP_SIGNALS

TASKS_AHEAD = 4  # for each worker: enough to keep it busy, and a bound on memory
# A forked worker starts with the model loaded and its caches warm, but only Linux forks safely.
CONTEXT = get_context("fork") if sys.platform == "linux" else get_context("spawn")


def run_in_parallel[Task, Answer](
    work: Callable[[Task], Answer],
    tasks: Iterator[Task],
    write: Callable[[Answer], None],
    jobs: int,
) -> None:
    """Call `work` on each task in one of `jobs` processes, and `write` each answer in order."""
    idle_pipes: SimpleQueue[Connection] = SimpleQueue()

    def delegate(task: Task) -> Answer:
        """Send a task to the next idle worker, and wait for its answer."""
        pipe = idle_pipes.get()
        try:
            pipe.send(task)
            answer: Answer = pipe.recv()
        except EOFError, OSError:
            raise HmmError("a worker process died, so the output is incomplete") from None
        finally:
            idle_pipes.put(pipe)
        return answer

    def write_in_turn(previous_write: Future[None] | None, answer: Future[Answer]) -> None:
        """Wait for an answer and write it, unless the write before it has failed."""
        if previous_write:
            previous_write.result()  # which raises that failure again
        write(answer.result())

    with ExitStack() as cleanup:
        workers = []
        for _ in range(jobs):
            worker, pipe = _start_worker(work, cleanup)
            workers.append(worker)
            idle_pipes.put(pipe)
        waiters = cleanup.enter_context(ThreadPoolExecutor(jobs))
        writer = cleanup.enter_context(ThreadPoolExecutor(1))
        # Cleaning up runs backwards. The workers must go first, or the threads would wait for them.
        for worker in workers:
            cleanup.callback(worker.kill)

        writes: deque[Future[None]] = deque()
        for task in tasks:
            answer = waiters.submit(delegate, task)
            previous_write = writes[-1] if writes else None
            writes.append(writer.submit(write_in_turn, previous_write, answer))
            if len(writes) > TASKS_AHEAD * jobs:
                writes.popleft().result()
        for pending in writes:
            pending.result()


def _start_worker[Task, Answer](
    work: Callable[[Task], Answer], cleanup: ExitStack
) -> tuple[BaseProcess, Connection]:
    """Start a process that does `work` until `cleanup` ends it. Returns it and the pipe to it."""
    parents_end, workers_end = CONTEXT.Pipe()
    worker = CONTEXT.Process(target=_serve, args=(work, workers_end, parents_end), daemon=True)
    worker.start()
    workers_end.close()
    cleanup.callback(worker.join)
    cleanup.callback(worker.kill)
    return worker, parents_end


def _serve[Task, Answer](
    work: Callable[[Task], Answer], pipe: Connection, parents_end: Connection
) -> None:
    """In a worker, answer each task that comes down the pipe, until the parent has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for number in STOP_SIGNALS:
        # A forked worker inherits the parent's handler, but cleaning up is the parent's job.
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    parents_end.close()  # or this copy would keep the pipe open after the parent has gone
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv()
            pipe.send(work(task))
