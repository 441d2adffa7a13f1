"""Worker processes that can be lost one at a time.

The pools of joblib and concurrent.futures fail every pending task when one worker dies, and cannot stop one task.
"""

import multiprocessing
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path

from verify.auditing.tuning import run_tuned


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a task whose worker died or ran out of time."""

    cause: str


def available_cores() -> int:
    return os.process_cpu_count() or 1


def run_tasks[Task, Result](
    function: Callable[[Task], Result], tasks: Sequence[Task], *, jobs: int, timeout: float
) -> Iterator[tuple[Task, Result | Lost]]:
    """Start the tasks in order, and yield each with its result as it finishes."""
    waiting = deque(tasks)
    busy: list[_Worker[Task, Result]] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                busy.append(_Worker(function, timeout))
                busy[-1].begin(waiting.popleft())
            patience = min(worker.deadline for worker in busy) - time.monotonic()
            wait([worker.pipe for worker in busy], max(patience, 0))
            for worker in [worker for worker in busy if worker.is_done()]:
                task, result = worker.task, worker.collect()
                if waiting and not isinstance(result, Lost):
                    worker.begin(waiting.popleft())
                else:
                    busy.remove(worker)
                    worker.stop()
                yield task, result
    finally:
        for worker in busy:
            worker.stop()


def _can_fork() -> bool:
    """A fork starts in a millisecond, but is only safe on Linux, and in a process with one thread."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


class _Worker[Task, Result]:
    def __init__(self, function: Callable[[Task], Result], timeout: float) -> None:
        context = multiprocessing.get_context("fork") if _can_fork() else multiprocessing.get_context("spawn")
        self.timeout = timeout
        self.pipe, far_end = context.Pipe()
        serve = partial(_serve, function, far_end, self.pipe, timeout)
        self.process = context.Process(target=run_tuned, args=(serve,), daemon=True)
        self.process.start()
        far_end.close()

    def begin(self, task: Task) -> None:
        self.task = task
        self.deadline = time.monotonic() + self.timeout
        with suppress(OSError):  # A dead worker is noticed in `collect`.
            self.pipe.send(task)

    def is_done(self) -> bool:
        return self.pipe.poll() or time.monotonic() >= self.deadline

    def collect(self) -> Result | Lost:
        if not self.pipe.poll():
            return Lost(f"gave up after {self.timeout:g} s")
        try:
            result: Result = self.pipe.recv()
        except EOFError, OSError:
            self.stop()
            return Lost(f"its worker died with status {self.process.exitcode}")
        return result

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve[Task, Result](
    function: Callable[[Task], Result], pipe: Connection, parents_end: Connection, timeout: float
) -> None:
    parents_end.close()  # Or this process would wait for ever on a parent that was killed.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    with suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            _end_process_in(2 * int(timeout) + 60)
            pipe.send(function(task))


def _end_process_in(seconds: int) -> None:
    """A parent that was killed can no longer stop a task that hangs."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(seconds)
