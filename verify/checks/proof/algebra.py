"""The state of one proof: its atoms, what it knows of them, and its budget."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Concatenate

from verify.checks.proof.polynomials import (
    ONE,
    UNITY,
    Atom,
    Coefficient,
    Exponent,
    Free,
    Monomial,
    Poly,
    bits,
    multiplied,
    own_poly,
    raised,
    single,
    times,
    total,
)
from verify.meaning.setting import Setting, Trait

STEPS = 45_000
"""The work that one proof may take. A step is about one product of two monomials."""
LARGEST_BITS = 4096


class Undecided(Exception):
    """A value is undefined, so this line of attack ends."""


class Unsupported(Undecided):
    """A term has no normal form. It can still be compared with itself."""


class Exhausted(Exception):
    """The proof has used its budget."""


class Algebra:
    """The atoms, facts and budget of one proof. Proofs share nothing, so none can affect another."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.traits = dict(setting.traits)
        self.steps = STEPS
        self.signs: dict[Atom, int] = {}
        """What the conventions and the stated inequalities tell."""
        self.positives: dict[Atom, tuple[int, list[Atom]]] = {}
        """For an atom of unknown sign: a sign and other atoms, whose product with it is positive."""
        self.limits: dict[Atom, tuple[Poly, Poly]] = {}
        """The first and last value of free indices."""
        self.spans: dict[str, tuple[Poly, Poly]] = {}
        """The same for the last index of a symbol whose entries have a known sum."""
        self.arrays: dict[str, tuple[int, list[tuple[Poly, Poly]]]] = {}
        """For a symbol with a shape: how many indices it has of its own, and the range of each further one."""
        self.fixed: set[str] = set()
        """The random variables that occur only with a value, as in p(X = x)."""
        self.moment: Callable[..., Poly | None] = lambda *_: None
        """The stated mean of one random atom, or covariance of two."""
        self.has_split_series = False
        """Whether a sum or integral over an infinite range was split, perhaps into parts that diverge."""
        self.kinds: set[str] = set()
        """The kinds of the atoms so far."""
        self.memory: dict[Hashable, Any] = {}
        self.variables: dict[tuple[str, tuple[Poly, ...]], list[Atom]] = {}
        """The fresh variables of each domain and range so far."""
        self._atoms: dict[Hashable, Atom] = {}

    def has(self, name: str, *traits: Trait) -> bool:
        return name in self.traits and not self.traits[name].isdisjoint(traits)

    def variable_of(self, name: str) -> str:
        """The random variable that a symbol is a value of: p(x) is p(X = x) where both forms occur."""
        name = name.rstrip("~")
        return name.upper() if name.upper() in self.fixed else name

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Exhausted

    def atom(
        self,
        kind: str,
        name: Hashable = "",
        args: tuple[Poly, ...] = (),
        make: Callable[..., Poly] | None = None,
        bound: tuple[Atom, ...] = (),
        hidden: Free = frozenset(),
    ) -> Atom:
        key = (kind, name, args, bound, hidden)
        if (atom := self._atoms.get(key)) is not None:
            return atom
        self.spend(3)
        atom = self._atoms[key] = Atom(len(self._atoms) + 1)
        atom.kind, atom.name, atom.args, atom.bound, atom.hidden = kind, name, args, bound, hidden
        atom.make = make or (lambda a, *new: a.atom(kind, name, new, hidden=hidden).poly)
        free = hidden | {str(name)} if kind == "symbol" else hidden | {atom} if kind == "variable" else hidden
        height = 0
        for arg in args:
            free = free | arg.free if free else arg.free
            for monomial in arg:
                for inner, _ in monomial:
                    if inner.height > height:
                        height = inner.height
        if bound:
            free = free.union(*[variable.free for variable in bound]).difference(bound)
        atom.free, atom.height = free, height + bool(bound)
        atom.poly = own_poly(atom)
        self.kinds.add(kind)
        return atom

    def close(self) -> None:
        """End the proof. Its atoms refer to themselves, so they would pile up until the collector found them."""
        for atom in self._atoms.values():
            vars(atom).clear()
        vars(self).clear()

    def mul(self, *factors: Poly) -> Poly:
        result = ONE
        for factor in factors:
            if result is ONE:
                result = factor
            elif factor is not ONE:
                self.spend(1 + len(result) * len(factor))
                result = self.settled(multiplied(result, factor))
        return result

    def settled(self, poly: Poly) -> Poly:
        """With whole periods taken out of every exponent: √2·√2 is 2, and a bracket is multiplied out."""
        for monomial in poly:
            for atom, exponent in monomial:
                if atom.period and _folds(atom, exponent):
                    pending = [m for m in poly if any(x.period and _folds(x, e) for x, e in m)]
                    rest = Poly({m: c for m, c in poly.items() if m not in pending})
                    return total([rest, *(self._folded(m, poly[m]) for m in pending)])
        return poly

    def _folded(self, monomial: Monomial, coefficient: Coefficient) -> Poly:
        atom, exponent = next((x, e) for x, e in monomial if x.period and _folds(x, e))
        if atom.folded is atom.poly:
            return self.settled(single(times(monomial, ((atom, 1 - exponent),)), coefficient))
        turns = int(exponent // atom.period)
        rest = single(times(monomial, ((atom, -turns * atom.period),)), coefficient)
        return self.mul(rest, self.expanded(atom.folded, turns))

    def expanded(self, base: Poly, exponent: int) -> Poly:
        """A whole power, which may be negative only for a single term."""
        if len(base) == 1:
            ((monomial, coefficient),) = base.items()
            if abs(exponent) * (bits(coefficient) - 2) > LARGEST_BITS or abs(exponent) > LARGEST_BITS:
                raise Exhausted
            scale = coefficient if coefficient is UNITY else coefficient**exponent
            return self.settled(single(raised(monomial, exponent), scale))
        self.spend(exponent * exponent)
        return self.mul(*[base] * exponent)


def _folds(atom: Atom, exponent: Exponent) -> bool:
    return exponent >= atom.period or (exponent < 0 and len(atom.folded) == 1 and atom.folded is not atom.poly)


_UNKNOWN: Any = sentinel("_UNKNOWN")


def remembered[**Arguments, Result](
    function: Callable[Concatenate[Algebra, Arguments], Result],
) -> Callable[Concatenate[Algebra, Arguments], Result]:
    """Compute once per proof."""

    @wraps(function)
    def recall(a: Algebra, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        key = (function, args)
        result: Result = a.memory.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            a.spend(2)
            result = a.memory[key] = function(a, *args, **kwargs)
        return result

    return recall
