"""Formulas that the field takes as known, written in LaTeX and read with our own parser."""

from functools import cache

from verify.meaning.distributions import FAMILIES, MULTIVARIATE_NORMAL
from verify.meaning.lexicon import survey
from verify.meaning.resolve import Reading, resolve
from verify.syntax.letters import undecorated
from verify.syntax.statements import read_statements
from verify.terms import TWO, Term, power, substitute

FUNCTIONS = {
    "sigmoid": r"\frac{1}{1+e^{-x}}",
    "sigm": r"\frac{1}{1+e^{-x}}",
    "logit": r"\ln\frac{x}{1-x}",
    "softplus": r"\ln(1+e^x)",
    "ReLU": r"\max(x, 0)",
    "relu": r"\max(x, 0)",
    "arcsin": r"2 \arctan\frac{x}{1 + \sqrt{1 - x^2}}",
    "arccos": r"\frac{\pi}{2} - 2 \arctan\frac{x}{1 + \sqrt{1 - x^2}}",
    "cot": r"\frac{\cos x}{\sin x}",
    "Φ": r"\frac{1}{2} + \frac{1}{2}\operatorname{erf}(x / \sqrt{2})",
}
"""Functions of x, by the names under which notes use them without a definition."""


@cache
def formula(latex: str) -> Term:
    tree = read_statements(latex)[0].sides[0].parses[0].tree
    return _unplaced(resolve(tree, survey([tree]), Reading())[0])


def _unplaced(term: Term) -> Term:
    return Term(term.op, term.name, tuple(map(_unplaced, term.args)))


def of_law(law: str, part: str, parameters: tuple[Term, ...], value: Term | None = None) -> Term:
    """A formula from the table of distributions, such as "mean", for these parameters."""
    if law == "normal" and is_deviation(parameters[1]):
        parameters = parameters[0], power(parameters[1], TWO)
    latex = MULTIVARIATE_NORMAL if part == "joint density" else getattr(FAMILIES[law], part)
    return substitute(formula(latex), dict(zip("ab", parameters, strict=False)) | ({"x": value} if value else {}))


def is_deviation(spread: Term) -> bool:
    """N(μ, σ) gives the standard deviation."""
    return spread.op == "sym" and undecorated(spread.name) == "σ"
