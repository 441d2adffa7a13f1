"""Counts how many false steps the checker confirms. The exit status is 1 if there is any, or a crash.

Each step is a true identity with one edit that makes it false. Half are checked alone, and half inside a note.
"""

import argparse
import sys
import time
from collections import Counter
from contextlib import nullcontext
from functools import partial
from itertools import islice
from multiprocessing import Pool
from unittest.mock import patch

from steps import Step, false_steps

SHOWN = 40


def outcome(numbered: tuple[int, Step], *, repairs: bool) -> str:
    number, step = numbered
    # `judge` only chooses among refuted, conditional and unchecked, and its search for a repair is most of the work.
    with nullcontext() if repairs else patch("verify.checks.failure.judge", lambda *_, **__: None):
        claims = step.check(in_note=number % 2 == 1)
    # A checker that crashes confirms nothing, and must not pass for that.
    if any(claim.reason == "internal-error" for claim in claims):
        return "crashed"
    return "confirmed" if any(claim.verdict.confirmed for claim in claims) else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100_000, help="how many distinct steps")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="default: every core")
    parser.add_argument("--repairs", action="store_true", help="go on to refute and repair, as an audit does")
    options = parser.parse_args()

    started = time.perf_counter()
    steps = list(islice(false_steps(options.seed), options.count))
    with Pool(options.jobs) as pool:
        outcomes = pool.map(partial(outcome, repairs=options.repairs), enumerate(steps), chunksize=50)
    failures = [(what, step) for what, step in zip(outcomes, steps, strict=True) if what]
    passed = [step for what, step in failures if what == "confirmed"]

    for what, step in failures[:SHOWN]:
        print(f"{what}: {step.latex}", *step.given, sep="; ", file=sys.stderr)
    print("| Kind | False steps | Confirmed |\n|---|---:|---:|")
    for kind, count in sorted(Counter(step.kind for step in steps).items()):
        print(f"| {kind} | {count:,} | {sum(step.kind == kind for step in passed)} |")
    print(f"| all | {len(steps):,} | {len(passed)} |")
    print(f"\nSeed {options.seed}, {outcomes.count('crashed')} crashes, {time.perf_counter() - started:.0f} s.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
