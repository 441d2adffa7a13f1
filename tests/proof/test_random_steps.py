"""Random expressions, held against plain evaluation in floating point."""

import math
import random
from collections.abc import Callable

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from verify.meaning.setting import Setting
from verify.terms import Term

Situation = Callable[[str], tuple[list[Term], Setting]]
quick = settings(
    max_examples=250, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

LEAVES = ["a", "x[i]", "x[j]", "y[i, j]", "y[j, i]", "y[i, i]", "indicator(i == j)", "i", "n", "2"]
FORMS = [
    "({} + {})",
    "({} - {})",
    "({} * {})",
    "({} / (1 + ({})**2))",
    "abs({})",
    "sqrt(({})**2 + 1)",
    "log(({})**2 + 2)",
    "tanh({})",
    "sum({}, i, 1, n)",
    "sum({}, j, 1, n)",
    "sum({}, j, 1, i)",
    "prod({}, i, 1, n)",
    "max({}, {})",
]
FREE_INDICES = " | range i 1 n; range j 1 n"
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "max": max,
    "sqrt": math.sqrt,
    "log": math.log,
    "tanh": math.tanh,
}


def _combined(parts: st.SearchStrategy[str]) -> st.SearchStrategy[str]:
    return st.builds(str.format, st.sampled_from(FORMS), parts, parts)


expressions = st.recursive(st.sampled_from(LEAVES), _combined, max_leaves=7)


def value(term: Term, seed: int, indices: dict[str, int]) -> float:
    if term.op in ("sum", "prod"):
        body, index, lower, upper = term.args
        first, last = (round(value(end, seed, indices)) for end in (lower, upper))
        terms = [value(body, seed, indices | {index.name: k}) for k in range(first, last + 1)]
        return sum(terms) if term.op == "sum" else math.prod(terms)
    args = [value(arg, seed, indices) for arg in term.args]
    match term.op:
        case "num":
            return float(term.name)
        case "sym":
            return indices.get(term.name) or random.Random(f"{seed}{term.name}{args}").uniform(-2, 2)
        case "add":
            return sum(args)
        case "neg":
            return -args[0]
        case "mul" | "indicator":
            return math.prod(args)
        case "div":
            return args[0] / args[1]
        case "pow":
            return math.pow(*args)
        case "rel":
            return float(args[0] == args[1])
    return _FUNCTIONS[term.name](*args)


def agree(left: Term, right: Term) -> bool:
    worlds = [{"n": 3, "i": 1, "j": 3}, {"n": 3, "i": 2, "j": 2}, {"n": 2, "i": 2, "j": 1}, {"n": 1, "i": 1, "j": 1}]
    pairs = [(value(left, seed, world), value(right, seed, world)) for seed, world in enumerate(worlds)]
    return all(math.isclose(*pair, rel_tol=1e-6, abs_tol=1e-6) for pair in pairs)


@quick
@given(
    expressions,
    st.sampled_from([("[i", "[j"), ("j]", "i]"), ("abs", ""), ("+", "-"), ("prod", "sum"), ("i, 1", "j, 1")]),
)
def test_a_small_change_is_proved_only_if_it_is_harmless(
    situation: Situation, proves: Callable[[str], bool], text: str, change: tuple[str, str]
) -> None:
    step = f"{text} == {text.replace(*change, 1)}{FREE_INDICES}"
    (relation,), _ = situation(step)
    assert not proves(step) or agree(*relation.args)


@quick
@given(expressions, expressions)
def test_a_factor_leaves_a_sum_only_if_it_is_constant(
    situation: Situation, proves: Callable[[str], bool], factor: str, rest: str
) -> None:
    step = f"sum({factor} * {rest}, i, 1, n) == {factor} * sum({rest}, i, 1, n){FREE_INDICES}"
    (relation,), _ = situation(step)
    assert not proves(step) or agree(*relation.args)


@quick
@given(expressions)
def test_sums_commute_under_any_names(proves: Callable[[str], bool], body: str) -> None:
    swapped = body.replace("indicator", "?").translate(str.maketrans("ij", "ji")).replace("?", "indicator")
    assert proves(f"sum(sum({body}, i, 1, n), j, 1, n) == sum(sum({swapped}, i, 1, n), j, 1, n)")
