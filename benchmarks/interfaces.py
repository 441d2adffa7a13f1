"""Times every command, the API and the pytest plugin as whole processes, on small and large inputs.

Prints a Markdown table. Run it on an idle machine: `make benchmark`, or pass words to time only the matching cases.
"""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import verify

BIN = Path(sys.executable).parent
EXAMPLES = Path(__file__).parents[1] / "examples"
SECONDS_PER_CASE = 4

SECTION = r"""
## Fitting a line, part NUMBER

Let $J(\theta) = \frac{1}{2}\sum_{i=1}^n (\theta x_i - y_i)^2 + NUMBER$. Its derivative is

$$
\begin{aligned}
\frac{\partial J}{\partial \theta} &= \sum_{i=1}^n (\theta x_i - y_i) x_i \\
&= \theta \sum_{i=1}^n x_i^2 - \sum_{i=1}^n x_i y_i .
\end{aligned}
$$

We will also use $(a + NUMBER b)^2 = a^2 + 2 \cdot NUMBER ab + NUMBER^2 b^2$
and $\log(NUMBER u v) = \log(NUMBER u) + \log v$.
"""
MISTAKE = "\nFinally, $(c + NUMBER)(c - NUMBER) = c^2 + NUMBER^2$.\n"


class Case(NamedTuple):
    name: str
    command: str
    warm: bool = False
    """Whether the cache is filled first."""


class Timing(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


BASELINE = Case("Import SymPy", "python -c 'import sympy'", warm=True)
CASES = [
    Case("Help", "verify --help"),
    Case("Explain the rules", "verify rule"),
    Case("Audit a note of 5 sections", "verify audit note.md"),
    Case("The same from the cache", "verify audit note.md", warm=True),
    Case("Audit a note of 50 sections", "verify audit long.md"),
    Case("Audit a chain of 10 rows", "verify audit chain10.md"),
    Case("Audit a chain of 100 rows", "verify audit chain100.md"),
    Case("Audit a folder of 20 notes", "verify audit small"),
    Case("Audit a folder of 200 notes", "verify audit large"),
    Case("The same with one worker", "verify audit large --jobs 1"),
    Case("The same from the cache", "verify audit large", warm=True),
    Case("HTML of one cached note", "verify audit note.md --format html", warm=True),
    Case("HTML of 200 cached notes", "verify audit large --format html", warm=True),
    Case("Fix 5 errors", "cp wrong5.md copy.md && verify audit copy.md --fix"),
    Case("Fix 50 errors", "cp wrong50.md copy.md && verify audit copy.md --fix"),
    Case("Derive everything", "verify derive"),
    Case("Derive one result", "verify derive $(verify derive --list | head -n 1 | cut -d ' ' -f 1)"),
    Case("Fit the derived rules", "verify fit"),
    Case("Fit the examples' rules", "verify fit examples"),
    Case("Simulate 10,000 sums", "verify clt lindeberg-levy --reps 10000"),
    Case("Simulate 1,000,000 sums", "verify clt lindeberg-levy --reps 1000000"),
    Case("Write the reports", "verify report examples --output reports"),
    Case("API: one formula", "python -c 'import verify; verify.check(\"(a+b)^2 = a^2+2ab+b^2\")'"),
    Case(
        "API: 100 formulas", "python -c 'import verify; [verify.check(f\"{n}(a+b) = {n}a+{n}b\") for n in range(100)]'"
    ),
    Case("API: one note", "python -c 'import verify; verify.audit(\"note.md\")'"),
    Case("pytest, plugin disabled", "pytest -q test_empty.py -p no:verify"),
    Case("pytest, plugin idle", "pytest -q test_empty.py"),
    Case("pytest on one note", "pytest -q --verify-notes note.md"),
    Case("pytest on 200 notes", "pytest -q --verify-notes large"),
]


def note(sections: int, first: int = 0, section: str = SECTION) -> str:
    return "".join(section.replace("NUMBER", str(number + 2)) for number in range(first, first + sections))


def chain(rows: int) -> str:
    steps = "".join(rf"&= (x + {row})^2 - {2 * row}x - {row * row} \\" + "\n" for row in range(1, rows + 1))
    return f"$$\n\\begin{{aligned}}\nx^2 {steps}\\end{{aligned}}\n$$\n"


def write_inputs(folder: Path) -> None:
    files = {"note.md": note(5), "long.md": note(50), "test_empty.py": "def test_nothing(): pass\n"}
    files |= {f"chain{rows}.md": chain(rows) for rows in (10, 100)}
    files |= {f"wrong{count}.md": note(count, section=SECTION + MISTAKE) for count in (5, 50)}
    files |= {
        f"{name}/{at}.md": note(5, 5 * at) for name, count in [("small", 20), ("large", 200)] for at in range(count)
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    shutil.copytree(EXAMPLES, folder / "examples")


def run_once(case: Case, folder: Path) -> Timing:
    if not case.warm:
        shutil.rmtree(folder / ".cache", ignore_errors=True)
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "VERIFY_CACHE_DIR": ".cache"}
    quiet = subprocess.DEVNULL
    started = time.perf_counter()
    process = subprocess.Popen(case.command, shell=True, cwd=folder, env=environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"`{case.command}` exited with status {process.returncode}")
    return Timing(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measure(case: Case, folder: Path) -> list[float]:
    """Medians over as many runs as fit in the time allowed. Each run is paired with the baseline, for the ratio."""
    if case.warm:
        run_once(case, folder)
    rows, deadline = [], time.perf_counter() + SECONDS_PER_CASE
    while time.perf_counter() < deadline:
        timing = run_once(case, folder)
        rows.append((*timing, timing.wall / run_once(BASELINE, folder).wall))
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def main(words: list[str]) -> None:
    compileall.compile_dir(Path(verify.__file__).parent, quiet=1)  # As pip does when it installs a wheel.
    chosen = [case for case in CASES if not words or any(word in case.name + case.command for word in words)]
    print("| Case | Wall, s | CPU, s | Largest process, MB | Wall / importing SymPy |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(Path(scratch))
        for case in [BASELINE, *chosen]:
            wall, cpu, megabytes, ratio = measure(case, Path(scratch))
            print(f"| {case.name} | {wall:.2f} | {cpu:.2f} | {megabytes:.0f} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
