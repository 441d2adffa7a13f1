"""`verify clt` as a user runs it."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from typer.testing import CliRunner

from simulations import Settings, de_moivre_laplace, sums
from verify.cli.app import build_app
from verify.output.limit_figures import bar_edges


def run(arguments: str) -> Any:
    return CliRunner().invoke(build_app(["clt"]), ["clt", "--reps", "2e4", "--n", "1,16,64", *shlex.split(arguments)])


@pytest.mark.parametrize("theorem", ["lindeberg-levy", "lyapunov", "De Moivre–Laplace"])
def test_defaults_converge(theorem: str) -> None:
    result = run(f"'{theorem}'")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Hypotheses: hold" in result.stdout
    assert "Verdict: converges" in result.stdout


def test_a_control_exits_with_one_and_gives_the_fixed_fields() -> None:
    result = run("lyapunov --dist 'bernoulli(p=1/k**2)' --format json")
    report = json.loads(result.stdout)
    assert result.exit_code == 1
    assert [report[key] for key in ("schema", "theorem", "hypotheses", "verdict")] == [1, "lyapunov", "broken", "fails"]
    assert [(row["n"], row["bound"] is None) for row in report["rows"]] == [(1, True), (16, False), (64, False)]
    assert all(row["distance"] > row["band"] for row in report["rows"])


def test_markdown_links_to_figures_beside_it(tmp_path: Path) -> None:
    page = tmp_path / "my page.md"
    assert run(f"de-moivre-laplace --p 1/3 --format markdown --output '{page}'").exit_code == 0
    links = re.findall(r"!\[.*\]\((.*)\)", page.read_text(encoding="utf-8"))
    assert len(links) == 3
    assert all((tmp_path / link.replace("%20", " ")).read_bytes().startswith(b"\x89PNG") for link in links)


def test_piped_markdown_carries_its_figures_even_for_a_constant_sum() -> None:
    result = run("de-moivre-laplace --p 0 --format markdown")
    assert result.stdout.count("](data:image/png;base64,") == 3
    assert "**fails**" in result.stdout


def test_histogram_bars_follow_the_lattice() -> None:
    (tally,) = de_moivre_laplace(0.5, Settings(sizes=(100,), repetitions=5000)).tallies
    assert np.diff(bar_edges(tally)) == pytest.approx(0.2, abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gauss", "unknown theorem"),
        ("lyapunov --dist nonesuch", "unknown distribution"),
        ("lyapunov --dist 'gamma(a=-1)'", "does not allow"),
        ("lyapunov --dist '\x1b[2J\n'", "cannot read"),
        ("lyapunov --n 1e30", "whole number"),
        ("lyapunov --n 1,024", "not 1,024"),
        ("lyapunov --n ten", "needs a number"),
        ("lyapunov --n 1000000 --reps 1,000,000,000", "over the limit"),
        ("lyapunov --delta 0", "delta"),
        ("lyapunov --p 0.5", "does not apply"),
        ("lyapunov --format pdf", "unknown format"),
        ("lyapunov --output no/such/folder.md", "cannot write"),
        ("de-moivre-laplace --p 1.5", "between 0 and 1"),
        ("de-moivre-laplace --p 1/0", "needs a number"),
        ("de-moivre-laplace --dist expon", "does not apply"),
    ],
)
def test_bad_input_gets_one_line_and_status_two(arguments: str, message: str) -> None:
    result = run(arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.removesuffix("\n").isprintable()


def test_an_interrupt_leaves_the_output_file_alone(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def interrupt(*_: object) -> None:
        raise KeyboardInterrupt

    monkeypatch.setattr(sums.PartialSums, "draw", interrupt)
    page = tmp_path / "old.txt"
    page.write_text("kept")
    result = run(f"lindeberg-levy --jobs 1 --output '{page}'")
    assert (result.exit_code, page.read_text()) == (130, "kept")
    assert result.stderr.startswith("interrupted")
