"""Formulas that cannot be read, or that would take for ever, cost only their own claims."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from verify.results import Claim, Verdict

Audit = Callable[..., list[Claim]]

RIGHT = "$$(s + t)^2 = s^2 + 2st + t^2$$"
# All are false.
HOSTILE = {
    "tower": "9^{9^{9^9}} = 9^{9^{9^9}} + 1",
    "long sum": r"\sum_{i=1}^{10^{12}} \sin i = 5",
    "large power": "(a+b+c+d)^{1000} = (a+b+c)^{1000} + d^{1000}",
    "factorial": r"(10^{9})! = \binom{10^{12}}{10^{11}}",
    "high derivative": r"\frac{d^{1000}}{dx^{1000}} e^{x^2} = e^{x^2}",
    "long number": "1" * 6000 + " = 2",
    "braces": "{" * 10_000 + "x" + "}" * 10_000 + " = x + 1",
    "brackets": "(" * 3000 + "x" + ")" * 3000 + " = x + 1",
    "fractions": r"\frac{1}{" * 300 + "x" + "}" * 300 + " = x + 1",
    "signs": "-" * 3000 + "x = x + 1",
    "functions": r"\sin" * 1000 + " x = 2",
    "calls itself": r"f(x) = f(f(x + 1)) + 1, \quad f(2) + 1 = f(2)",
    "call each other": r"a = b + 1, \quad b = 2a^2, \quad a + b + 1 = b + a",
}


def audit_in_process(folder: Path, **environment: str) -> str:
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))\n" * (sys.platform == "linux")
    program = cap + "import runpy; runpy.run_module('verify', run_name='__main__')"
    command = [sys.executable, "-c", program, "audit", "--no-cache", "--exit-zero", "--format", "json", "."]
    run = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, timeout=120)
    assert run.stdout, run.stderr
    return run.stdout.decode()


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory: pytest.TempPathFactory) -> dict[str, list[str]]:
    folder = tmp_path_factory.mktemp("hostile")
    for name, latex in HOSTILE.items():
        (folder / f"{name}.md").write_text(f"$${latex}$$\n\n{RIGHT}\n", encoding="utf-8")
    files = json.loads(audit_in_process(folder))["files"]
    return {Path(file["path"]).stem: [claim["verdict"] for claim in file["claims"]] for file in files}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_formula_costs_only_itself(verdicts: dict[str, list[str]], name: str) -> None:
    assert verdicts[name][-1:] == ["proved"]
    assert verdicts[name][:-1]
    assert {"proved", "tested"}.isdisjoint(verdicts[name][:-1])


@pytest.mark.parametrize("latex", [r"a + b = \frac{a}", r"2a = a + \mystery{a}", "a + b = b + a^", "a + b = {b + a"])
def test_unreadable_formula_is_reported_where_it_stands(audit: Audit, latex: str) -> None:
    *broken, last = audit(f"Then\n\n$${latex}$$\n\n{RIGHT}\n")
    assert last.verdict is Verdict.PROVED
    assert [claim.place.line for claim in broken if claim.verdict in (Verdict.UNCHECKED, Verdict.SLIP)] == [3]


@pytest.mark.parametrize("latex", [r"\det\begin{cases}\end"])
def test_what_the_fuzzer_found(audit: Audit, latex: str) -> None:
    claims = audit(f"$${latex}$$\n\n{RIGHT}\n")
    assert claims[-1].verdict is Verdict.PROVED
    assert "internal-error" not in [claim.reason for claim in claims]


def test_unclosed_display_does_not_swallow_the_note(audit: Audit) -> None:
    assert audit(f"$$a + b\n\nSome words.\n\n{RIGHT}\n")[-1].verdict is Verdict.PROVED


def test_hash_seed_changes_nothing() -> None:
    for folder in (Path(__file__).parent / "notes", Path(__file__).parents[2] / "examples"):
        assert audit_in_process(folder, PYTHONHASHSEED="1") == audit_in_process(folder, PYTHONHASHSEED="2")
