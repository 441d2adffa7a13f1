"""Writes a counterexample as a reader would."""

from fractions import Fraction

from flint import arb, arb_mat

from verify.checks.evaluation.evaluator import Environment, Evaluator
from verify.checks.evaluation.world import Indices, Value
from verify.results import Counterexample

_MOST_VALUES = 16


def shown(value: Value, digits: int = 4) -> str:
    if isinstance(value, arb_mat):
        rows = value.tolist() if value.ncols() > 1 else [value.entries()]
        return "[" + "; ".join(", ".join(shown(entry, digits) for entry in row) for row in rows) + "]"
    ball = arb(value)
    if ball.contains(0) and ball.is_finite():
        return "0"
    number = float(ball)
    if ball.is_finite() and (number == 0 or abs(number) == float("inf")):
        return str(ball.mid().str(digits, radius=False))
    if 1e-3 < abs(number) < 1e6 and abs(float(ratio := Fraction(number).limit_denominator(16)) - number) < 1e-15:
        return str(ratio)
    return f"{number:.{digits}g}".replace("inf", "∞")


def _name(name: str, indices: Indices) -> str:
    stem = "size" if name.startswith("#") else name.rstrip("~")
    return stem + (f"[{', '.join(f'{index:g}' for index in indices)}]" if indices else "")


def counterexample(ev: Evaluator, left: Value, right: Value, environment: Environment | None = None) -> Counterexample:
    world = ev.world
    values = {
        _name(name, indices): shown(ev.cell(name, indices, environment or {}))
        for name, indices in sorted(world.cells, key=lambda key: (key[0] not in world.sizes, key))
        if name not in world.cast.random
    }
    for name in sorted(world.cast.random):
        outcomes = [value for key, value in ev.known.items() if isinstance(key, tuple) and key[:2] == ("chance", name)]
        values[name.rstrip("°")] = "random, with values such as " + ", ".join(dict.fromkeys(map(shown, outcomes[:4])))
    digits = next((count for count in (4, 8, 16) if shown(left, count) != shown(right, count)), 4)
    return Counterexample(tuple(values.items())[:_MOST_VALUES], shown(left, digits), shown(right, digits))
