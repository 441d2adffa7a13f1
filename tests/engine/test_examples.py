"""The notes in examples/ give the findings that they were written for, and `--fix` mends them."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import verify
from verify.results import Verdict

EXAMPLES = Path(__file__).parents[2] / "examples"
FINDINGS = {
    "regression.md": [
        (9, "slip", "notation"),  # \sqrt(2\pi)
        (16, "refuted", "equality"),  # the log vanishes as the product becomes a sum
        (33, "refuted", "equality"),  # the gradient has lost its minus
        (39, "refuted", "update"),  # so the update climbs
        (60, "refuted", "limit"),  # the weight grows with distance
    ],
    "classification.txt": [
        (13, "refuted", "equality"),  # the second term lacks its log
        (14, "refuted", "equality"),  # a copy of that
        (19, "slip", "notation"),  # the wrong variable
        (22, "slip", "notation"),  # an unclosed bracket
        (27, "slip", "notation"),  # no square
        (28, "slip", "notation"),  # no ^
        (29, "slip", "notation"),  # a dash for \sim
        (37, "slip", "index"),
    ],
}


def findings(note: Path) -> list[tuple[int, str, str]]:
    claims = verify.audit(note).claims
    return [(each.place.line, each.verdict, each.rule) for each in claims if each.verdict in ("refuted", "slip")]


@pytest.mark.parametrize("name", FINDINGS)
def test_findings(name: str) -> None:
    assert findings(EXAMPLES / name) == FINDINGS[name]


@pytest.mark.parametrize("name", FINDINGS)
def test_every_step_is_decided(name: str) -> None:
    assert [each.latex for each in verify.audit(EXAMPLES / name).claims if each.verdict is Verdict.UNCHECKED] == []


def test_fix_leaves_nothing_to_find(tmp_path: Path) -> None:
    copies = shutil.copytree(EXAMPLES, tmp_path / "notes")
    command = [sys.executable, "-m", "verify", "audit", "--fix", "--no-cache", "notes"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert {name: findings(copies / name) for name in FINDINGS} == {name: [] for name in FINDINGS}
    assert run.returncode == 0, run.stderr
