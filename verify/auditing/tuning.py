"""Interpreter settings for the processes that are ours alone: the command and its workers."""

import gc
from collections.abc import Callable


def run_tuned(function: Callable[[], None]) -> None:
    # Imports and tables make many lasting objects, and an audit leaves few cycles: collecting often would find little.
    gc.set_threshold(1_000_000)
    function()
