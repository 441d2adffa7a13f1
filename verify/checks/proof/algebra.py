"""Sparse polynomials over atoms, and the state of one proof.

A value is a polynomial with rational coefficients in atoms: symbols, and whatever else has no polynomial form, such as
log x or an indexed sum. Exponents are rational, so 1/x, √x and exp(-x/2) are monomials. SymPy does the arithmetic.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from sympy.polys.domains import QQ
from sympy.polys.rings import PolyElement, PolyRing

from verify.meaning.setting import Setting, Trait

STEPS = 30_000
"""The work that one proof may take. A step is about one product of two monomials."""
LARGEST_BITS = 4096

Exponent = int | Fraction
Monomial = tuple[tuple["Atom", Exponent], ...]
Coefficient = Any
"""An element of SymPy's QQ."""
Free = frozenset["str | Atom"]


class Undecided(Exception):
    """A value is undefined, so this line of attack ends."""


class Unsupported(Undecided):
    """A term has no normal form. It can still be compared with itself."""


class Exhausted(Exception):
    """The proof has used its budget."""


class Atom(int):
    """One generator of the ring. It is its own serial number, which orders and hashes it the same way on every run."""

    kind: str
    name: Any
    args: tuple[Poly, ...]
    bound: tuple[Atom, ...]
    """The variables that it binds in its only argument."""
    make: Callable[..., Poly]
    """Normalises it anew: make(algebra, *args), or make(algebra, bound, body)."""
    free: Free
    """The names of the symbols, and the unbound variables, that it depends on."""
    height: int
    """How deeply binders nest in it."""
    poly: Poly
    hidden: Free = frozenset()
    """Symbols that it may depend on other than through its arguments."""
    period: int = 0
    """If not 0, the atom to this power is `folded`."""
    folded: Poly
    symmetric = False
    """Whether its last two arguments commute."""

    def __repr__(self) -> str:
        head = str(self.name) if self.kind == "symbol" else f"{self.kind}{self.name or ''}"
        return head + (f"{list(self.args)}" if self.args and self.kind != "variable" else "")


class Poly(PolyElement):  # type: ignore[misc]
    """Never changed once built."""

    _free: Free | None = None
    _key: int | None = None
    __eq__ = dict.__eq__
    __ne__ = dict.__ne__

    def __hash__(self) -> int:
        if self._key is None:
            self._key = hash(frozenset(self)) + (int(self[()].numerator) if () in self else 0)
        return self._key

    def __repr__(self) -> str:
        terms = [" ".join([str(c), *(f"{x!r}^{e}".removesuffix("^1") for x, e in m)]) for m, c in self.items()]
        return " + ".join(term.removeprefix("1 ") for term in terms) or "0"

    __str__ = __repr__

    @property
    def free(self) -> Free:
        if self._free is None:
            self._free = frozenset().union(*[atom.free for monomial in self for atom, _ in monomial])
        return self._free

    @property
    def atoms(self) -> list[Atom]:
        return sorted({atom for monomial in self for atom, _ in monomial})

    @property
    def rational(self) -> Fraction | None:
        if len(self) == 1 and () in self:
            return fraction(self[()])
        return None if self else Fraction(0)

    @property
    def lone(self) -> Atom | None:
        """The atom, if that is all there is."""
        if len(self) == 1:
            ((monomial, coefficient),) = self.items()
            if len(monomial) == 1 and monomial[0][1] == 1 and coefficient == 1:
                return monomial[0][0]  # type: ignore[no-any-return]
        return None


def times(left: Monomial, right: Monomial) -> Monomial:
    if not (left and right):
        return left or right
    exponents = dict(left)
    for atom, exponent in right:
        if atom not in exponents:
            exponents[atom] = exponent
        elif total := exponents[atom] + exponent:
            exponents[atom] = total
        else:
            del exponents[atom]
    return tuple(sorted(exponents.items()))


def raised(monomial: Monomial, exponent: Exponent) -> Monomial:
    return tuple((atom, own * exponent) for atom, own in monomial) if exponent else ()


def partition(monomial: Monomial, test: Callable[[Atom], object]) -> tuple[Monomial, Monomial]:
    """The factors that pass the test, and the others."""
    passed: list[tuple[Atom, Exponent]] = []
    failed: list[tuple[Atom, Exponent]] = []
    for factor in monomial:
        (passed if test(factor[0]) else failed).append(factor)
    return tuple(passed), tuple(failed)


def free_in(monomial: Monomial) -> Free:
    return frozenset().union(*[atom.free for atom, _ in monomial])


class _OpenRing(PolyRing):  # type: ignore[misc]
    """SymPy's sparse ring, with monomials that list their own generators, since atoms appear as a proof goes on."""

    def __init__(self, *_: object) -> None:
        self.dtype = lambda terms: Poly(self, terms)
        self.monomial_mul = times
        self.zero_monom = ()

    def is_element(self, element: object) -> bool:
        return isinstance(element, Poly)


_RING = _OpenRing("t", QQ)
UNITY: Coefficient = QQ.one


def poly_of(terms: dict[Monomial, Coefficient]) -> Poly:
    return Poly(_RING, terms)


def single(monomial: Monomial, coefficient: Coefficient = UNITY) -> Poly:
    return Poly(_RING, {monomial: coefficient} if coefficient else {})


def number(value: Exponent) -> Poly:
    return single((), QQ(value.numerator, value.denominator))


def fraction(coefficient: Coefficient) -> Fraction:
    return Fraction(int(coefficient.numerator), int(coefficient.denominator))


def exponent_of(coefficient: Coefficient) -> Exponent:
    return int(coefficient.numerator) if coefficient.denominator == 1 else fraction(coefficient)


def bits(coefficient: Coefficient) -> int:
    return int(coefficient.numerator.bit_length() + coefficient.denominator.bit_length())


ZERO, ONE, HALF = number(0), number(1), number(Fraction(1, 2))


def total(polys: Iterable[Poly]) -> Poly:
    result = ZERO
    for poly in polys:
        result = result + poly if result else poly
    return result


def collected(poly: Poly, test: Callable[[Atom], object]) -> dict[Monomial, Poly]:
    """The polynomial in the atoms that pass the test, with coefficients in the others."""
    groups: dict[Monomial, dict[Monomial, Coefficient]] = {}
    for monomial, coefficient in poly.items():
        passed, failed = partition(monomial, test)
        groups.setdefault(passed, {})[failed] = coefficient
    return {monomial: poly_of(terms) for monomial, terms in groups.items()}


def nested(poly: Poly, enters: Callable[[Atom], object] = lambda _: True) -> Iterator[Atom]:
    """Each atom once, with those in its arguments."""
    stack = poly.atoms
    seen = set(stack)
    while stack:
        yield (atom := stack.pop())
        if atom.args and enters(atom):
            found = sorted({inner for arg in atom.args for monomial in arg for inner, _ in monomial} - seen)
            seen.update(found)
            stack += found


class Algebra:
    """The atoms, facts and budget of one proof. Proofs share nothing, so none can affect another."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.traits = dict(setting.traits)
        self.steps = STEPS
        self.signs: dict[Atom, int] = {}
        """What the conventions and the stated inequalities tell."""
        self.limits: dict[Atom, tuple[Poly, Poly]] = {}
        """The first and last value of free indices."""
        self.spans: dict[str, tuple[Poly, Poly]] = {}
        """The same for the last index of a symbol whose entries have a known sum."""
        self.arrays: dict[str, tuple[int, list[tuple[Poly, Poly]]]] = {}
        """For a symbol with a shape: how many indices it has of its own, and the range of each further one."""
        self.moment: Callable[..., Poly | None] = lambda *_: None
        """The stated mean of one random atom, or covariance of two."""
        self.memory: dict[Hashable, Any] = {}
        self._atoms: dict[Hashable, Atom] = {}

    def has(self, name: str, *traits: Trait) -> bool:
        return name in self.traits and not self.traits[name].isdisjoint(traits)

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
        own: list[Any] = [name] if kind == "symbol" else [atom] if kind == "variable" else []
        atom.free = hidden.union(own, *[part.free for part in (*args, *bound)]).difference(bound)
        atom.height = bool(bound) + max([x.height for arg in args for m in arg for x, _ in m], default=0)
        atom.poly = single(((atom, 1),))
        return atom

    def mul(self, *factors: Poly) -> Poly:
        result = ONE
        for factor in factors:
            if result is ONE:
                result = factor
            elif factor is not ONE:
                self.spend(1 + len(result) * len(factor))
                result = self.settled(result * factor)
        return result

    def settled(self, poly: Poly) -> Poly:
        """With whole periods taken out of every exponent: √2·√2 is 2, and a bracket is multiplied out."""
        pending = [m for m in poly for atom, e in m if atom.period and not 0 <= e < atom.period and _folds(atom, e)]
        if not pending:
            return poly
        rest = poly_of({m: c for m, c in poly.items() if m not in pending})
        return total([rest, *(self._folded(m, poly[m]) for m in dict.fromkeys(pending))])

    def _folded(self, monomial: Monomial, coefficient: Coefficient) -> Poly:
        atom, exponent = next((x, e) for x, e in monomial if x.period and not 0 <= e < x.period and _folds(x, e))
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
            return self.settled(single(raised(monomial, exponent), coefficient**exponent))
        self.spend(exponent * exponent)
        return self.mul(*[base] * exponent)


def _folds(atom: Atom, exponent: Exponent) -> bool:
    return exponent > 0 or (len(atom.folded) == 1 and atom.folded is not atom.poly)


_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def remembered(
    function: Callable[Concatenate[Algebra, _Arguments], _Result],
) -> Callable[Concatenate[Algebra, _Arguments], _Result]:
    """Compute once per proof."""

    @wraps(function)
    def recall(a: Algebra, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        key = (function, args)
        result: _Result | None = a.memory.get(key)
        if result is None:
            a.spend(2)
            result = a.memory[key] = function(a, *args, **kwargs)
        return result

    return recall
