"""pytest as the proof-checker: one test for each step, and one that corrupts it."""

import json
import re
from dataclasses import replace
from functools import cache

import pytest
from sympy import Expr, MatrixExpr, Rational
from typer.testing import CliRunner

from verify.cli.app import build_app
from verify.derivations import NAMES, Derivation, derive, work_out
from verify.derivations.note import check
from verify.derivations.steps import Line
from verify.derivations.symbols import Argmax, Argmin
from verify.derivations.topics.least_squares import COEFFICIENTS
from verify.documents import parse_document
from verify.driver import check_document
from verify.output.derivations import render_markdown
from verify.results import Verdict

LINES = [
    pytest.param(name, number, at, id=f"{name}/{step.name}/{at + 1}")
    for name in NAMES
    for number, step in enumerate(work_out(name).steps)
    for at in range(step.premises, len(step.lines))
]


@cache
def checked(name: str) -> Derivation:
    return derive(name)[0]


@pytest.mark.parametrize(("name", "number", "at"), LINES)
def test_step_holds(name: str, number: int, at: int) -> None:
    step = checked(name).steps[number]
    assert step.verdicts[at].confirmed, [claim.message for claim in step.lines[at].claims]


def corrupt(line: Line, left: Expr) -> Line:
    """Reverse an inequality, an optimum or a step; otherwise move the value a little."""
    value = line.value
    if line.relation == r"\leftarrow":
        return replace(line, value=2 * left - value)
    if line.relation != "=":
        return replace(line, relation=">" if line.relation == "<" else "<")
    if isinstance(value, Argmax | Argmin):
        return replace(line, value=(Argmin if isinstance(value, Argmax) else Argmax)(*value.args))
    if isinstance(value, MatrixExpr):
        return replace(line, value=value * Rational(9, 8) if not value.is_ZeroMatrix else COEFFICIENTS)
    return replace(line, value=value + Rational(1, 8))


@pytest.mark.parametrize(("name", "number", "at"), LINES)
def test_corrupted_step_is_rejected(name: str, number: int, at: int) -> None:
    derivation = work_out(name)
    step = derivation.steps[number]
    step = replace(step, lines=(*step.lines[:at], corrupt(step.lines[at], step.left)))
    result = check(replace(derivation, steps=(*derivation.steps[:number], step)))
    # The audit is wary of refuting: it may take a false line for an equation to solve, or leave it unchecked.
    assert not result.steps[number].verdicts[at].confirmed
    assert not result.holds


def test_the_markdown_passes_its_own_audit() -> None:
    markdown = render_markdown([checked(name) for name in NAMES])
    verdicts = [claim.verdict for claim in check_document(parse_document(markdown, "derivations.md"))]
    assert verdicts.count(Verdict.PROVED) >= 60
    assert set(verdicts) <= {Verdict.PROVED, Verdict.TESTED, Verdict.GIVEN}


def test_the_markdown_keeps_to_what_github_renders() -> None:
    markdown = render_markdown([work_out(name) for name in NAMES])
    assert not re.search(r"\\operatorname|\\phantom|\\mbox|(?<!`)\$(?!`)", markdown)


def test_the_command_shows_the_named_derivations_with_verdicts() -> None:
    result = CliRunner().invoke(build_app(["derive"]), ["derive", "sigmoid", "--format", "json"])
    (derivation,) = json.loads(result.stdout)["derivations"]
    assert (result.exit_code, derivation["name"], derivation["holds"]) == (0, "sigmoid", True)
    assert derivation["steps"][1]["lines"][-1] == {"relation": "=", "latex": "g(z) (1 - g(z))", "verdict": "proved"}


def test_an_unknown_name_gets_one_line_and_status_2() -> None:
    result = CliRunner().invoke(build_app(["derive"]), ["derive", "sigmoid", "svm"])
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    with pytest.raises(ValueError, match="no derivation named 'svm'"):
        derive("svm")
