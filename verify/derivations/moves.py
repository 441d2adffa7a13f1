"""General rewrites that take one line of a derivation to the next."""

from sympy import Add, Derivative, Dummy, Expr, Mul, Product, Sum, expand_log, expand_mul, factor, log, solve

from verify.derivations.latex import simplicity
from verify.derivations.steps import Line, Move
from verify.derivations.symbols import Inner, Notation, d, k, pick_by_deltas


def write_out(expression: Expr) -> Expr:
    return expression.replace(lambda part: isinstance(part, Notation), lambda part: part.written_out())


def log_of_product(expression: Expr) -> Expr:
    return expression.replace(
        lambda part: isinstance(part, log) and isinstance(part.args[0], Product),
        lambda part: Sum(log(part.args[0].function), *part.args[0].limits),
    )


def split_logs(expression: Expr) -> Expr:
    """Densities and their factors are positive, which is what forcing assumes."""
    return expression.replace(log, lambda argument: expand_log(log(argument), force=True))


def in_summands(move: Move) -> Move:
    return lambda expression: expression.replace(Sum, lambda body, *limits: Sum(move(body), *limits))


def split_sums(expression: Expr) -> Expr:
    """Sum term by term, with constant factors outside."""
    return expression.replace(Sum, lambda body, *limits: Add(*[_sum_of(term, limits) for term in Add.make_args(body)]))


def pull_constants(expression: Expr) -> Expr:
    return expression.replace(Sum, lambda body, *limits: _sum_of(body, limits))


def _sum_of(body: Expr, limits: tuple[Expr, ...]) -> Expr:
    constant, varying = body.as_independent(*[limit[0] for limit in limits], as_Add=False)
    return constant * (Sum(varying, *limits).doit() if varying == 1 else Sum(varying, *limits))


def differentiate_termwise(expression: Expr) -> Expr:
    """Move each derivative inside the sums that it acts on, without taking it yet. Constant terms drop out."""

    def inward(body: Expr, *variables: Expr) -> Expr:
        if body.is_Add:
            return Add(*[inward(term, *variables) for term in body.args if term.diff(*variables).doit() != 0])
        constant, rest = body.as_independent(Sum, as_Add=False)
        if isinstance(rest, Sum) and constant.diff(*variables) == 0:
            return constant * Sum(Derivative(rest.function, *variables), *rest.limits)
        return Derivative(body, *variables)

    return expression.replace(Derivative, inward)


def differentiate(expression: Expr) -> Expr:
    return pick_by_deltas(expression.replace(Derivative, lambda body, *variables: body.diff(*variables)))


def factorise(expression: Expr) -> Expr:
    """Factor, with each bracket led by its simplest term: 1 - g rather than -(g - 1)."""
    factors = []
    for part in Mul.make_args(factor(expression)):
        base, exponent = part.as_base_exp()
        if base.is_Add and exponent.is_integer and _simplest(base).could_extract_minus_sign():
            factors += [(-1) ** exponent, (-base) ** exponent]
        else:
            factors.append(part)
    number, rest = Mul(*[part for part in factors if part.is_Number]), Mul(*[p for p in factors if not p.is_Number])
    # SymPy would multiply a lone number back into a bracket.
    return Mul(number, rest, evaluate=False) if rest.is_Add and number != 1 else number * rest


def _simplest(total: Expr) -> Expr:
    return min(total.args, key=lambda term: simplicity(term.as_coeff_Mul()[1]))


def sum_entries(entry: Expr, index: Expr) -> Expr:
    """Sum a product over the entries of its two vectors, which makes their inner product."""
    constant, varying = entry.as_independent(index, as_Add=False)
    return constant * Inner(*sorted(Mul.make_args(varying.subs(index, k)), key=lambda part: len(part.indices)))


def over_entries(entry: Expr, index: Expr) -> Expr:
    return Sum(entry, (index, 1, d))


def root(expression: Expr, unknown: Expr) -> Expr:
    """The one value of the unknown at which the expression vanishes."""
    stand_in = Dummy(real=True)
    (value,) = solve(expression.xreplace({unknown: stand_in}), stand_in)
    return value


def sign_line(value: Expr) -> Line:
    """How a value compares with zero, as far as SymPy can tell."""
    for relation, holds in ((">", value.is_positive), ("<", value.is_negative), (r"\ge", _is_nonnegative(value))):
        if holds:
            return Line(relation, value * 0)
    raise ValueError(f"the sign of {value} is not known")


def _is_nonnegative(value: Expr) -> bool:
    return _is_nonnegative(value.function) if isinstance(value, Sum) else bool(value.is_nonnegative)


def distribute(expression: Expr) -> Expr:
    """Multiply out the brackets of each term, and leave what is under a sum alone."""
    return Add(*[expand_mul(term, deep=False) for term in Add.make_args(expression)])
