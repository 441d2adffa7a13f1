"""Operations on balls and matrices of balls."""

from collections.abc import Callable
from fractions import Fraction

from flint import arb, arb_mat

from verify.checks.evaluation.world import Number, Unsupported, Value

_LARGEST_EXPONENT = 10**6
_LARGEST_MATRIX_EXPONENT = 1000


def entries(value: Value) -> list[Number]:
    return value.entries() if isinstance(value, arb_mat) else [value]


def entrywise(function: Callable[..., Number], *values: Value) -> Value:
    arrays = [value for value in values if isinstance(value, arb_mat)]
    if not arrays:
        return function(*values)
    rows, columns = arrays[0].nrows(), arrays[0].ncols()
    if any((array.nrows(), array.ncols()) != (rows, columns) for array in arrays):
        raise Unsupported("the shapes do not match")
    spread = [value.entries() if isinstance(value, arb_mat) else [value] * (rows * columns) for value in values]
    return arb_mat(rows, columns, [function(*cells) for cells in zip(*spread, strict=True)])


def plus(left: Value, right: Value) -> Value:
    if isinstance(left, arb_mat) is isinstance(right, arb_mat):
        return left + right
    # flint would add a number to the diagonal only.
    return entrywise(lambda a, b: a + b, left, right)


def scalar(value: Value) -> Number:
    if not isinstance(value, arb_mat):
        return value
    if (value.nrows(), value.ncols()) != (1, 1):
        raise Unsupported("an array stands where a number must")
    return value[0, 0]


def whole(value: Value) -> int | None:
    if isinstance(value, int):
        return value
    ball: arb = scalar(value)
    is_sharp = ball.contains_integer() and ball.is_finite() and ball.rad() < 1e-20 and abs(ball) < 1e40
    exact = ball.unique_fmpz() if is_sharp else None
    return None if exact is None else int(exact)


def ball(fraction: Fraction) -> Number:
    return fraction.numerator if fraction.denominator == 1 else arb(fraction.numerator) / fraction.denominator


def is_finite(value: Value) -> bool:
    if isinstance(value, arb):
        return bool(value.is_finite())
    return isinstance(value, int) or all(map(arb.is_finite, value.entries()))


def size(value: Value) -> arb:
    return value.abs_upper() if isinstance(value, arb) else arb(sum(map(abs, entries(value)))).upper()


def widened(value: Value, error: arb) -> Value:
    return entrywise(lambda entry: arb(entry) + arb(0, error.upper()), value)


def raised(base: Number, exponent: Number) -> Number:
    count = whole(exponent)
    if count is None:
        return 0 if base == 0 and exponent > 0 else arb(base) ** exponent
    if count == 2:
        return base * base
    if count >= 0 and isinstance(base, int) and count * base.bit_length() < 200:
        return base**count
    if 0 < count < _LARGEST_EXPONENT and arb(base).contains(0):
        # flint's power of a ball around zero is NaN.
        return arb(0, abs(arb(base)).upper() ** count) if base != 0 else 0
    return arb(base) ** count


def matrix_power(base: arb_mat, exponent: Number) -> arb_mat:
    halves = whole(2 * exponent)
    if halves is None or abs(halves) > _LARGEST_MATRIX_EXPONENT * 2:
        raise Unsupported("this power of a matrix")
    base = _matrix_root(base) if halves % 2 else base
    count = halves if halves % 2 else halves // 2
    return (base.inv() if count < 0 else base) ** abs(count)


def _matrix_root(matrix: arb_mat) -> arb_mat:
    """The Denman-Beavers iteration."""
    root, inverse = matrix, matrix**0
    for _ in range(12):
        root, inverse = ((root + inverse.inv()) / 2).mid(), ((inverse + root.inv()) / 2).mid()
    error = arb(sum(abs(entry) for entry in (root * root - matrix).entries())).upper()
    return entrywise(lambda entry: arb(entry, 100 * error), root)


def order(left: Number, right: Number) -> int:
    """-1, 0 or 1; balls that overlap count as equal."""
    return -1 if left < right else int(left > right)


def _binomial(top: Number, bottom: Number) -> Number:
    top, bottom = arb(top), arb(bottom)
    return (top + 1).gamma() * (bottom + 1).rgamma() * (top - bottom + 1).rgamma()


def _root(value: Number) -> Number:
    value = arb(value)
    return value.nonnegative_part().sqrt() if value.contains(0) else value.sqrt()


def _method(name: str) -> Callable[[Number], Number]:
    method = getattr(arb, name)
    return lambda value: method(value if type(value) is arb else arb(value))


FUNCTIONS: dict[str, Callable[..., Number]] = {
    **{
        name: _method(name)
        for name in [
            "exp",
            "log",
            "sin",
            "cos",
            "tan",
            "tanh",
            "sinh",
            "cosh",
            "erf",
            "gamma",
            "digamma",
            "floor",
            "ceil",
        ]
    },
    "arctan": _method("atan"),
    "sqrt": _root,
    "abs": abs,
    "sign": lambda value: order(value, 0),
    "factorial": lambda value: arb(value + 1).gamma(),
    "binom": _binomial,
    "beta": lambda a, b: arb(a).gamma() * arb(b).gamma() / arb(a + b).gamma(),
    "max": lambda a, b: b if a < b else a,
    "min": lambda a, b: b if a > b else a,
}

RELATIONS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
"""The orders under which each relation holds."""
