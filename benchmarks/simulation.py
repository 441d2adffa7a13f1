"""Time the simulator against plain NumPy and SciPy, and measure its memory.

    python benchmarks/simulation.py

Run it on an idle machine. Our time is that of the whole API call: hypotheses, draws, distances and exact laws.
The baselines only draw and add. The exit status is 1 if a target is missed.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from simulations import Settings, lyapunov

SIZES = (16, 64, 256, 1024, 4096)
BASELINE_CHUNK = 2**20
ROUNDS = 2
MEMORY_LIMIT_MB = 500
# Many summands with few repetitions, and the other way round. Each is 1e10 draws or slightly more.
MEMORY_RUNS = (("16,64,256,1024,4096", 2_441_407), ("16", 625_000_000), ("1048576", 9_537))

Draw = Callable[[np.random.Generator, tuple[int, int]], Any]


@dataclass(frozen=True)
class Case:
    summands: str
    baseline: Draw
    repetitions: int
    target: float


def indices(shape: tuple[int, int]) -> Any:
    return np.arange(1, shape[1] + 1)


def rvs(frozen: Any) -> Draw:
    return lambda rng, shape: frozen.rvs(size=shape, random_state=rng)


CASES = (
    Case("expon", lambda rng, shape: rng.exponential(size=shape), 500_000, 8),
    Case("uniform", lambda rng, shape: rng.random(shape), 500_000, 6),
    Case("uniform(scale=k)", lambda rng, shape: rng.random(shape) * indices(shape), 500_000, 6),
    Case("bernoulli(p=1/sqrt(k+1))", lambda rng, shape: rng.random(shape) < (indices(shape) + 1) ** -0.5, 500_000, 6),
    Case("norm", rvs(stats.norm()), 20_000, 1),
    Case("gamma(a=2)", rvs(stats.gamma(2)), 20_000, 1),
    Case("lognorm(s=1)", rvs(stats.lognorm(1)), 20_000, 1),
    Case("poisson(mu=3)", rvs(stats.poisson(3)), 20_000, 1),
    Case("pareto(b=1.5)", rvs(stats.pareto(1.5)), 20_000, 1),
    Case("cauchy", rvs(stats.cauchy()), 20_000, 1),
)


def run_baseline(case: Case) -> None:
    rng = np.random.default_rng(0)
    for n in SIZES:
        rows = BASELINE_CHUNK // n
        for done in range(0, case.repetitions, rows):
            case.baseline(rng, (min(rows, case.repetitions - done), n)).sum(axis=1)


def run_ours(case: Case) -> None:
    lyapunov(case.summands, Settings(sizes=SIZES, repetitions=case.repetitions, jobs=2))


def seconds(run: Callable[[Case], None], case: Case) -> float:
    start = time.perf_counter()
    run(case)
    return time.perf_counter() - start


def compare_speed(case: Case) -> bool:
    rounds = [(seconds(run_baseline, case), seconds(run_ours, case)) for _ in range(ROUNDS)]
    baseline, ours = map(min, zip(*rounds, strict=True))
    cells = f"{case.repetitions:,} | {baseline:.2f} s | {ours:.2f} s | {baseline / ours:.1f} | {case.target}"
    print(f"| `{case.summands}` | {cells} |", flush=True)
    return bool(baseline / ours >= case.target)


def measure_memory(sizes: str, repetitions: int) -> bool:
    """Run in a new process, so that the peak and the start-up time are its own."""
    call = f"lindeberg_levy('expon', Settings(sizes=({sizes},), repetitions={repetitions}, jobs=2))"
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-c", f"from simulations import *; {call}"])
    _, status, usage = os.wait4(child.pid, 0)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(f"| {sizes} | {repetitions:,} | {time.perf_counter() - start:.1f} s | {megabytes:.0f} MB |", flush=True)
    return status == 0 and megabytes < MEMORY_LIMIT_MB


def main() -> int:
    print(f"Load average at the start: {os.getloadavg()[0]:.2f}\n")
    print("| n | Repetitions | Time with start-up | Peak memory |\n|---|---|---|---|")
    met = [measure_memory(*run) for run in MEMORY_RUNS]
    print("\n| Summands | Repetitions | Baseline | Ours | Ratio | Target |\n|---|---|---|---|---|---|")
    met += [compare_speed(case) for case in CASES]
    print("\nEvery target is met." if all(met) else "\nA target is missed.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
