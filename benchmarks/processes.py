"""Measures a command as a whole process, on a POSIX system."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    output: str
    wall: float
    cpu: float
    megabytes: float
    """The peak resident memory of its largest process."""


def measure(*command: str | Path) -> Run:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{command[0]} ended with status {process.returncode}")
        output.seek(0)
        peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        return Run(output.read().decode(), wall, usage.ru_utime + usage.ru_stime, peak)


def measure_audit(path: Path, jobs: int) -> Run:
    options = ["--no-cache", "--exit-zero", "--format", "json", "--jobs", str(jobs)]
    return measure(sys.executable, "-m", "verify", "audit", *options, path)
