"""The three things that can be proved. Each may raise `Undecided` or `Exhausted`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial

from verify.checks.proof.algebra import Algebra, Exhausted, Undecided
from verify.checks.proof.binding import Substitution
from verify.checks.proof.equations import Rewrite
from verify.checks.proof.factoring import cancel, numerator
from verify.checks.proof.functions import symbol
from verify.checks.proof.inequalities import deep_sign, written_sign
from verify.checks.proof.polynomials import Atom, Poly, collected, nested
from verify.checks.proof.powers import quotient
from verify.checks.proof.premises import assume_inequalities, differences, rule_sets
from verify.checks.proof.reading import in_words, outer_scope
from verify.checks.proof.reading.binders import extended, stand_in
from verify.checks.proof.reading.blocks import chained, is_inverse
from verify.checks.proof.reading.products import suits_words
from verify.checks.proof.reading.scope import Scope, distinct
from verify.checks.proof.search import forms, simplified, vanishes
from verify.checks.proof.signs import NIL, SIGNS, flipped, is_infinite, is_positive, sum_sign
from verify.meaning.setting import Setting, Trait
from verify.terms import Term, node

type Test = Callable[[Scope, Sequence[Rewrite]], bool]


_SENSITIVE = ("abs", "power", "product", "step", "frozen", "infinity")
"""Atoms that a known sign might have done away with."""
_INEQUALITY_STEPS = 5_000
"""A sign shows soon or not at all."""
_WORD_STEPS = 10_000
_LONG_STEP = 30
_POINTWISE = frozenset({"add", "mul", "neg", "div", "pow", "fn", "transpose", "trace", "det", "norm", "hadamard"})


def is_true(relation: Term, setting: Setting) -> bool:
    parts = distinct([relation, *setting.constraints])
    if relation.name == "=" and suits_words(parts) and holds_in_words(relation, setting, parts):
        return True
    return attempt(partial(holds, relation), [relation], setting, parts)


def holds_in_words(relation: Term, setting: Setting, parts: Sequence[Term] = ()) -> bool:
    """Whether the sides are equal by matrix algebra alone. A miss leaves no trace on the proof by entries."""
    with closing(Algebra(setting)) as a, suppress(Undecided, Exhausted, RecursionError):
        a.steps = _WORD_STEPS
        scope = in_words(outer_scope(a, parts or distinct([relation])))
        return not any(numerator(a, gap) for _, gap in differences(scope, *relation.args))
    return False


def attempt(test: Test, terms: Sequence[Term], setting: Setting, parts: Sequence[Term] = ()) -> bool:
    """The parts are those of the terms and the constraints, if they are at hand."""
    with closing(Algebra(setting)) as a:
        return _attempt(test, terms, outer_scope(a, parts or distinct([*terms, *setting.constraints])))


def _attempt(test: Test, terms: Sequence[Term], scope: Scope) -> bool:
    a = scope.a
    assume_inequalities(scope)
    if _passes(test, scope, []):
        return True
    if a.signs and not a.kinds.isdisjoint(_SENSITIVE):
        # What was read first was read without the signs that came to light later.
        a.memory.clear()
        scope.forget()
        if _passes(test, scope, []):
            return True
    mentioned = frozenset().union(*[term.free for term in terms])
    return any(_passes(test, scope, rules) for rules in rule_sets(scope, mentioned))


def _passes(test: Test, scope: Scope, rules: Sequence[Rewrite]) -> bool:
    with suppress(Undecided):
        return test(scope, rules)
    return False


def holds(relation: Term, scope: Scope, rules: Sequence[Rewrite]) -> bool:
    a, (left, right), allowed = scope.a, relation.args, SIGNS[relation.name]
    if allowed == NIL and _holds_inside(scope, left, right, rules):
        return True
    if not (left.shape or right.shape):
        sides = [extended(scope, side) for side in relation.args]
        if any(map(is_infinite, sides)):
            return allowed == NIL and sides[0] == sides[1]
    if allowed != NIL:
        return not (left.shape or right.shape) and any(not x & ~allowed for x in _signs(scope, left, right, rules))
    return (
        all(vanishes(a, gap, rules) for _, gap in differences(scope, left, right))
        or _has_equal_parts(scope, left, right, rules)
        or _multiplied_across(scope, left, right, rules)
        or _multiplied_across(scope, right, left, rules)
    )


def _holds_inside(scope: Scope, left: Term, right: Term, rules: Sequence[Rewrite]) -> bool:
    """Most steps rewrite one small part of a long row, and then the rest need not be read."""
    if (whole := left.size + right.size) < _LONG_STEP:
        return False
    left, right = _differing_parts(left, right)
    if 3 * (left.size + right.size) < 2 * whole:
        return _is_equal(scope, left, right, rules)
    return left.op == right.op == "diff" and _has_equal_slopes(scope, left, right, rules)


def _has_equal_slopes(scope: Scope, left: Term, right: Term, rules: Sequence[Rewrite]) -> bool:
    """The bodies must agree all around the point, so nothing that confines the variable may be used."""
    a, variable = scope.a, left.args[1]
    if variable != right.args[1] or left.args[0].shape != right.args[0].shape or a.setting.constraints:
        return False
    unconfined = stand_in(scope, variable, a.traits.get(variable.name, frozenset()) & {Trait.RANDOM})
    return _is_equal(scope.binding({variable.name: unconfined}), left.args[0], right.args[0], rules)


def _differing_parts(left: Term, right: Term) -> tuple[Term, Term]:
    """If these are equal, so are the sides."""
    while left.op == right.op and left.op in _POINTWISE and (left.name, left.shape) == (right.name, right.shape):
        ours, theirs = list(left.args), list(right.args)
        for end in (0, -1):
            while len(ours) > 1 < len(theirs) and ours[end] == theirs[end]:
                del ours[end], theirs[end]
        if len(ours) == len(theirs) == 1 and ours[0].shape == theirs[0].shape:
            left, right = ours[0], theirs[0]
            continue
        if left.op in ("add", "mul") and not any(arg.shape for arg in left.args + right.args):
            left, right = left.with_args(ours), right.with_args(theirs)
        break
    return left, right


def _has_equal_parts(scope: Scope, left: Term, right: Term, rules: Sequence[Rewrite]) -> bool:
    """Whether the sides are the same operation on equal arguments, though that has no telling normal form."""
    if (left.op, left.name, left.shape, len(left.args)) != (right.op, right.name, right.shape, len(right.args)):
        return False
    if left.op in ("sum", "prod", "integral"):
        return left.args[2:] == right.args[2:] and _has_equal_bodies(scope, left, right, rules)
    if left.op == "total" and left.args[1] == right.args[1]:
        # The variable is read as a free symbol, of which nothing may be known.
        name = left.args[1].name
        is_known = rules or name in scope.names or any(name in atom.free for atom in scope.a.signs)
        return not is_known and _is_equal(scope, left.args[0], right.args[0], rules)
    if left.op not in _POINTWISE or not left.args:
        return False
    return all(x == y or _is_equal(scope, x, y, rules) for x, y in zip(left.args, right.args, strict=True))


def _has_equal_bodies(scope: Scope, left: Term, right: Term, rules: Sequence[Rewrite]) -> bool:
    names = [side.args[1].name for side in (left, right)]
    if left.args[1].args or right.args[1].args or not (left.free | right.free).isdisjoint(names):
        return False
    ends = tuple(extended(scope, end) for end in left.args[2:])
    variable = scope.variable("real" if left.op == "integral" else "index", ends)
    return _is_equal(scope.binding(dict.fromkeys(names, variable.poly)), left.args[0], right.args[0], rules)


def _multiplied_across(scope: Scope, left: Term, right: Term, rules: Sequence[Rewrite]) -> bool:
    """A⁻¹·B = C if B = A·C, and likewise on the other side."""
    factors = left.args if left.op == "mul" else (left,)
    if not (right.shape and all(factor.shape for factor in factors)):
        return False
    for side in (1, -1):
        outer, *rest = factors[::side]
        if is_inverse(outer):
            moved = chained(*(outer.args[0], right)[::side])
            kept = chained(*rest[::side]) if rest else Term("identity", "", (), left.shape)
            return _is_equal(scope, kept, moved, rules)
    return False


def _is_equal(scope: Scope, left: Term, right: Term, rules: Sequence[Rewrite]) -> bool:
    scope.a.spend(20)
    return _passes(partial(holds, node("rel", left, right, name="=")), scope, rules)


def _signs(scope: Scope, left: Term, right: Term, rules: Sequence[Rewrite]) -> Iterator[int]:
    """Bounds on the sign of left - right."""
    a = scope.a
    a.steps = min(a.steps, _INEQUALITY_STEPS)
    # An expectation in which nothing is random was probably misread, and would make a bound trivial.
    means = [part.args[0].free for part in distinct([left, right]) if part.op == "expect"]
    if any(names and not any(a.has(name, Trait.RANDOM) for name in names) for names in means):
        return
    if not rules:
        yield sum_sign(written_sign(scope, left), flipped(written_sign(scope, right)))
    for form in forms(a, scope.value(left) - scope.value(right), rules):
        yield deep_sign(a, form)


def is_constant(term: Term, variables: frozenset[str], scope: Scope, rules: Sequence[Rewrite]) -> bool:
    """It is if it has the same value when the variables take any others."""
    a = scope.a
    copies = {name: f"{name}°" for name in sorted(variables)}
    for name, copy in copies.items():
        a.traits[copy] = a.traits.get(name, frozenset())
        for table in (a.arrays, a.spans):
            if name in table:
                table[copy] = table[name]  # type: ignore[assignment]
    for _, at in scope.places(term):
        value = simplified(a, cancel(a, scope.value(term, at)), rules)
        if any(a.has(name, Trait.SIZE, Trait.INDEX) and name in value.free for name in variables):
            return False
        moved = Substitution(a, {}, {name: partial(symbol, a, copy) for name, copy in copies.items()}, faithful=True)
        if not vanishes(a, value - moved(value), rules):
            return False
    return True


def is_positive_multiple(term: Term, other: Term, scope: Scope, rules: Sequence[Rewrite]) -> bool:
    a = scope.a
    if term.shape != other.shape:
        return False
    pairs = [[simplified(a, scope.value(side, at), rules) for side in (term, other)] for _, at in scope.places(term)]
    return any(
        is_positive(a, scale) and all(vanishes(a, left - a.mul(scale, right), rules) for left, right in pairs)
        for scale in _scales(a, *next((pair for pair in pairs if pair[1]), pairs[0]))
    )


def _scales(a: Algebra, left: Poly, right: Poly) -> Iterator[Poly]:
    """Guesses at left / right that are built of numerals and positive symbols without indices."""

    def is_plain(atom: Atom) -> bool:
        leaves = [x for x in nested(atom.poly) if x.free and x.kind not in ("bracket", "abs", "exp", "log")]
        return all(x.kind == "symbol" and not x.args and is_positive(a, x.poly) for x in leaves)

    if not right:
        return
    ours, theirs = (collected(side, lambda atom: not is_plain(atom)) for side in (left, right))
    yield from dict.fromkeys(cancel(a, quotient(a, ours[key], theirs[key])) for key in theirs if key in ours)
    if all(map(is_plain, (ratio := cancel(a, quotient(a, left, right))).atoms)):
        yield ratio
