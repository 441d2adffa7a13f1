"""Interpreter settings for the processes that are ours alone: the command and its workers."""

import gc
from collections.abc import Callable


def run_tuned(function: Callable[[], None]) -> None:
    # Imports and tables make many lasting objects, and an audit leaves few cycles: collecting often would find little.
    gc.set_threshold(1_000_000)
    function()


# CPython maps and unmaps a 16 KB block of frames whenever a call crosses its edge, which nested imports and tree
# walks do thousands of times. One oversized frame makes it take a single block with a megabyte to spare.
run_tuned.__code__ = run_tuned.__code__.replace(co_stacksize=2**17)
