"""Measures the audit of a note, a chain and a folder, at a size that outlasts start-up and at ten times that.

Start-up, measured on a note of one step, is taken off before the two are compared. Linear growth is 10.
"""

import json
import tempfile
from collections.abc import Callable
from itertools import batched
from pathlib import Path

from interfaces import MISTAKE, SECTION
from processes import Run, measure_audit

REPEATS = 5
ROWS_IN_A_DISPLAY = 150


def sections(first: int, count: int) -> str:
    """No two are alike, so nothing that is remembered of one can answer another."""
    return "".join((SECTION + MISTAKE).replace("NUMBER", str(number + 2)) for number in range(first, first + count))


def note(size: int) -> list[str]:
    return [sections(0, size)]


def chain(size: int) -> list[str]:
    """It runs on through several displays, as one formula may not be so long."""
    rows = [f"&= (a + {k})^2 - {2 * k} a - {k * k} + \\sum_{{i=1}}^n x_i \\\\\n" for k in range(1, size + 1)]
    rows[0] = "a^2 + \\sum_{i=1}^n x_i\n" + rows[0]
    displays = ["".join(each) for each in batched(rows, ROWS_IN_A_DISPLAY, strict=False)]
    return ["".join(f"$$\n\\begin{{aligned}}\n{each}\\end{{aligned}}\n$$\n\n" for each in displays)]


def folder(size: int) -> list[str]:
    return [sections(3 * number, 3) for number in range(size)]


CASES: list[tuple[str, Callable[[int], list[str]], int]] = [
    ("sections in a note", note, 100),
    ("rows in a chain", chain, 600),
    ("notes in a folder", folder, 30),
]


def audited(texts: list[str]) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        for number, text in enumerate(texts):
            Path(scratch, f"{number}.md").write_text(text, encoding="utf-8")
        return min((measure_audit(Path(scratch), jobs=1) for _ in range(REPEATS)), key=lambda run: run.cpu)


def main() -> None:
    start = audited(chain(1))
    print(f"Start-up: {start.cpu:.2f} s, {start.megabytes:.0f} MB. Each figure is the best of {REPEATS} runs.\n")
    print("| Input | Claims decided | CPU time | Peak memory | Growth in time |\n|---|---:|---:|---:|---:|")
    for name, build, usual in CASES:
        runs = {size: audited(build(size)) for size in (usual, 10 * usual)}
        for size, run in runs.items():
            claims = [claim for file in json.loads(run.output)["files"] for claim in file["claims"]]
            decided = sum(claim["verdict"] not in ("given", "unchecked") for claim in claims)
            growth = (run.cpu - start.cpu) / max(runs[usual].cpu - start.cpu, 0.01)
            print(f"| {size} {name} | {decided} | {run.cpu:.2f} s | {run.megabytes:.0f} MB | {growth:.1f} |")


if __name__ == "__main__":
    main()
