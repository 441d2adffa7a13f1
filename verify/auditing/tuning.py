"""Interpreter settings for the processes that are ours alone: the command and its workers."""

import gc
from collections.abc import Callable

_TASKS_BETWEEN_FULL_COLLECTIONS = 500


def run_tuned(function: Callable[[], None]) -> None:
    # Importing SymPy makes many lasting objects; at the default threshold they are scanned again and again.
    gc.set_threshold(1_000_000)
    function()


def collect_garbage() -> None:
    """For the end of a task. Its objects are still in the processor's cache, which more than halves the cost."""
    is_due = gc.get_count()[1] >= _TASKS_BETWEEN_FULL_COLLECTIONS
    gc.collect(2 if is_due else 0)


# CPython maps and unmaps a 16 KB block of frames whenever a call crosses its edge, which nested imports and tree
# walks do thousands of times. One oversized frame makes it take a single block with a megabyte to spare.
run_tuned.__code__ = run_tuned.__code__.replace(co_stacksize=2**17)
