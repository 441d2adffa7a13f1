"""Checks one formula, for people's own tests."""

import re
from collections.abc import Iterable
from typing import Any

from verify.reports import FormulaReport
lazy from verify.auditing.expressions import translate
lazy from verify.driver import check_formula
lazy from verify.meaning.assumptions import BadAssumption

# What Python makes of \theta or \frac in a string without the r. A real tab or line end is not followed by these.
_SWALLOWED_COMMAND = re.compile(
    r"[\a\b\f\v]|\t(?:heta|imes|ext|ilde|an|op?\b|au|frac)|\r(?:ho|ight|angle)|\n(?:abla|eq)"
)


def check(latex: str, given: str | Iterable[str] = ()) -> FormulaReport:
    """Check an equation, an inequality or a chain of them.

    `given` holds definitions and constraints, in LaTeX or in words such as "A is symmetric".
    One that cannot be read raises ValueError.
    """
    facts = _listed(given)
    for text in (latex, *facts):
        _require_latex(text)
    try:
        return FormulaReport(latex, tuple(check_formula(latex, facts)))
    except BadAssumption as error:
        raise ValueError(f"given: {error}") from None


def assert_holds(claim: object, equals: object = None, *, given: object = ()) -> None:
    """Raise AssertionError, with the evidence, unless the claim is proved or tested.

    The claim is a relation, or the left side of an equation whose right side is `equals`.
    Each of them, and each item of `given`, is LaTeX or a SymPy expression.
    """
    __tracebackhide__ = True
    sides = [claim] if equals is None else [claim, equals]
    translation = translate([*sides, *_listed(given)])
    latex = " = ".join(translation.formulas[: len(sides)])
    result = check(latex, [*translation.facts, *translation.formulas[len(sides) :]])
    if not result:
        raise AssertionError("\n".join([str(result), *translation.legend]))


def _listed(given: object) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _require_latex(text: object) -> None:
    if not isinstance(text, str):
        raise TypeError(f"expected LaTeX, not {type(text).__name__}; assert_holds takes SymPy expressions")
    if found := _SWALLOWED_COMMAND.search(text):
        raise ValueError(f"Python read {found[0][0]!a} in {text!r} as a control character; write the string as r'...'")
