import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pytest

import verify.derivations

Run = Callable[..., Any]
Write = Callable[[str, str], Path]


@pytest.mark.skipif(sys.platform != "linux", reason="workers inherit the patches only when forked")
def test_a_report_has_every_part_and_figure(run: Run, write: Write, monkeypatch: pytest.MonkeyPatch) -> None:
    # One of each is enough here; `.ci/run` writes the whole report.
    derivations = verify.derive(next(iter(verify.derivations.NAMES)))
    monkeypatch.setattr("verify.cli.report.derive", lambda: derivations)
    monkeypatch.setattr("verify.cli.report.fit_standard", lambda: [verify.fit([[0], [1], [2], [4]], [1, 2, 2, 5])])
    monkeypatch.setattr("verify.cli.report._SIMULATIONS", [("de-moivre-laplace", 0.3)])
    write("note.md", "$a + a = 3a$")
    assert run("report", ".", "--output", "out").exit_code == 0
    verdicts = json.loads(Path("out/verdicts.json").read_text())
    assert verdicts["Audit of the notes"] == ["note.md:1:8: refuted"]
    assert verdicts["Limit theorems"] == ["de-moivre-laplace bernoulli(p=0.3): converges"]
    pages = "".join(page.read_text(encoding="utf-8") for page in Path("out").glob("*.md"))
    linked = {Path("out", unquote(target)) for target in re.findall(r"\]\(([^ )]+\.(?:md|html|png))\)", pages)}
    assert linked == set(Path("out").rglob("*.*")) - {Path("out/README.md"), Path("out/verdicts.json")}


def test_a_report_never_overwrites_other_files(run: Run, write: Write) -> None:
    readme = write("README.md", "Mine.")
    result = run("report", "--output", ".")
    assert (result.exit_code, readme.read_text()) == (2, "Mine.")
    assert "holds other files" in result.stderr
