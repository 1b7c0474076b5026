"""Sets up the process in which a command runs: its memory, its threads and its signals.

The library does none of this, because there the process belongs to the caller.
"""

import gc
import os
import signal
import sys
from types import FrameType

from hmm_cli.saving import STOP_SIGNALS, discard_drafts

# How many new objects start a search for cycles. Models and blocks are many objects, and have none.
COLLECTION_THRESHOLD = 1_000_000
# Freeing one allocation this large teaches glibc to keep freed memory, and not fetch it again for
# each block of text, which costs a tenth of the time.
PRIMING_BYTES = 30_000_000


def tune_for_speed() -> None:
    """Adjust numpy's threads, the garbage collector and the allocator. Call this before numpy."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are too small for threads
    gc.set_threshold(COLLECTION_THRESHOLD)
    bytes(PRIMING_BYTES)


def clean_up_on_signals() -> None:
    """Arrange that a signal to stop leaves no draft of a file and no worker behind."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:  # under nohup, it is being ignored
            signal.signal(number, _stop)


def _stop(number: int, frame: FrameType | None) -> None:
    """Handle a signal: remove drafts and workers, and then let it end the process as usual."""
    discard_drafts()
    if "multiprocessing" in sys.modules:  # otherwise there can be no workers
        for worker in sys.modules["multiprocessing"].active_children():
            worker.kill()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
