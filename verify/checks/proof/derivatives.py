"""Derivatives by one scalar: a symbol, an entry of an array, or a variable of integration."""

from collections.abc import Callable

from verify.checks.proof.algebra import Algebra, Unsupported
from verify.checks.proof.binding import Variables, domain_of, opened, put
from verify.checks.proof.expectations import is_random
from verify.checks.proof.functions import call, cos, digamma, is_zero, pi, signum, sin
from verify.checks.proof.matrices import inverse
from verify.checks.proof.polynomials import ONE, ZERO, Atom, Poly, nested, number, single, times, total
from verify.checks.proof.powers import exp, log, power, quotient, square_root
from verify.checks.proof.sums import summation

JUMPS = ("zero", "step", "floor")

_SLOPES: dict[str, Callable[[Algebra, Poly], Poly]] = {
    "bracket": lambda a, x: ONE,
    "exp": exp,
    "log": lambda a, x: power(a, x, -1),
    "abs": signum,
    "sin": cos,
    "cos": lambda a, x: -sin(a, x),
    "arctan": lambda a, x: power(a, ONE + a.mul(x, x), -1),
    "erf": lambda a, x: quotient(a, exp(a, -a.mul(x, x)) * 2, square_root(a, pi(a))),
    **dict.fromkeys(JUMPS, lambda a, x: ZERO),
}


class Derivative:
    def __init__(self, a: Algebra, target: Atom) -> None:
        if target.kind not in ("symbol", "variable", "component"):
            raise Unsupported
        self.a, self.target = a, target
        whole = target.args[0].atoms[0] if target.kind == "component" else target
        self.key: str | Atom = whole.name if whole.kind == "symbol" else whole
        self.known: dict[Atom, Poly] = {}

    def __call__(self, poly: Poly) -> Poly:
        terms = []
        for monomial, coefficient in poly.items():
            for atom, exponent in monomial:
                if self.key in atom.free and (slope := self._of_atom(atom)):
                    rest = self.a.settled(single(times(monomial, ((atom, -1),)), coefficient))
                    terms.append(self.a.mul(rest, number(exponent), slope))
        return total(terms)

    def _of_atom(self, atom: Atom) -> Poly:
        if self.key in atom.hidden:
            raise Unsupported
        if atom not in self.known:
            self.a.spend(3)
            self.known[atom] = self._by_kind(atom)
        return self.known[atom]

    def _by_kind(self, atom: Atom) -> Poly:
        a = self.a
        if atom.kind in _SLOPES:
            inner = self(atom.args[0])
            return a.mul(_SLOPES[atom.kind](a, atom.args[0]), inner) if inner else ZERO
        match atom.kind:
            case "symbol" | "variable" | "component":
                return self._of_leaf(atom)
            case "factorial":
                return a.mul(atom.poly, digamma(a, atom.args[0] + ONE), self(atom.args[0]))
            case "digamma":
                return a.mul(call("trigamma", a, atom.args[0]), self(atom.args[0]))
            case "power" | "product" if atom.kind == "product" or self.key not in atom.args[1].free:
                return a.mul(atom.poly, self(log(a, atom.poly)))
            case "sum":
                return self._of_sum(atom)
            case "expect" if not (atom.name.label or is_random(a, self.target)):
                self._require_smooth(atom.args[0])
                if all(self.key not in condition.free for condition in atom.args[1:]):
                    return atom.make(a, self(atom.args[0]), *atom.args[1:])
            case "det" | "inverse":
                return self._of_matrix_function(atom)
            case "call":
                return self._of_call(atom.name, atom.args)
            case "joint":
                return self._of_density(atom)
        raise Unsupported

    def _of_leaf(self, atom: Atom) -> Poly:
        target = self.target
        if atom is target:
            return ONE
        if atom.kind == "variable":
            return ZERO
        indices = atom.args[atom.kind == "component" :]
        if any(self.key in index.free for index in indices) or atom.kind != target.kind:
            raise Unsupported
        if len(atom.args) != len(target.args):
            return ZERO
        return self.a.mul(*[is_zero(self.a, mine - its) for mine, its in zip(atom.args, target.args, strict=True)])

    def _require_smooth(self, body: Poly) -> None:
        """A jump has no slope, but its integral has."""
        if any(atom.kind in JUMPS and self.key in atom.free for atom in nested(body)):
            raise Unsupported

    def _of_sum(self, atom: Atom) -> Poly:
        a = self.a
        variables, body = opened(a, atom, self.target.free)
        if any(variable.name[1] != "index" for variable in variables):
            self._require_smooth(body)
        terms = [summation(a, variables, self(body))]
        for variable in variables:
            others = tuple(other for other in variables if other is not variable)
            for end, side in zip(variable.args, (-1, 1), strict=False):
                if self.key in end.free:
                    if variable.name[1] != "real":
                        raise Unsupported
                    terms.append(a.mul(summation(a, others, put(a, body, variable, end)), self(end) * side))
        if any(self.key in end.free for variable in variables for end in variable.args[2:]):
            raise Unsupported
        return total(terms)

    def _entries(self, matrix: Atom, owner: Atom | Poly) -> tuple[Variables, Poly]:
        """The indices of an array, and the derivative of its entry."""
        if any(domain_of(v)[0] != "index" or self.key in v.free for v in matrix.bound):
            raise Unsupported
        variables, body = opened(self.a, matrix, self.target.free | owner.free)
        return variables, self(body)

    def _of_matrix_function(self, atom: Atom) -> Poly:
        a, matrix = self.a, atom.args[0]
        variables, slope = self._entries(matrix.atoms[0], atom)
        row, column = (variable.poly for variable in variables)
        if atom.kind == "det":
            return a.mul(atom.poly, summation(a, variables, a.mul(inverse(a, matrix, column, row), slope)))
        sides = inverse(a, matrix, atom.args[1], row), inverse(a, matrix, column, atom.args[2])
        return summation(a, variables, a.mul(-slope, *sides))

    def _of_call(self, name: object, args: tuple[Poly, ...]) -> Poly:
        a, terms = self.a, []
        for place, arg in enumerate(args):
            if self.key not in arg.free:
                continue
            inner = arg.lone
            if inner and inner.kind == "array":
                variables, slope = self._entries(inner, call(name, a, *args))
            else:
                variables, slope = (), self(arg)
            mark = a.atom("partial", place, tuple(variable.poly for variable in variables)).poly
            terms.append(summation(a, variables, a.mul(call(name, a, *args, mark), slope)))
        return total(terms)

    def _of_density(self, atom: Atom) -> Poly:
        """As an unknown function of the values of its items."""
        items = [item.atoms[0] for item in atom.args]
        name = ("density", atom.name, tuple((item.name, len(item.args)) for item in items))
        return self._of_call(name, tuple(arg for item in items for arg in item.args))
