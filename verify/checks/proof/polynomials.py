"""Sparse polynomials over atoms, and the state of one proof.

A value is a polynomial with rational coefficients in atoms: symbols, and whatever else has no polynomial form, such as
log x or an indexed sum. Exponents are rational, so 1/x, √x and exp(-x/2) are monomials. SymPy does the arithmetic.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sympy.polys.domains import QQ
from sympy.polys.rings import PolyElement, PolyRing

type Exponent = int | Fraction
type Monomial = tuple[tuple["Atom", Exponent], ...]
Coefficient = Any
"""An element of SymPy's QQ."""
type Free = frozenset["str | Atom"]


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


class _Lazy[Value]:
    """A `cached_property` without the lock, which costs more than these values do."""

    def __init__(self, compute: Callable[[Poly], Value]) -> None:
        self.compute, self.name = compute, compute.__name__

    def __get__(self, poly: Poly, _: type) -> Value:
        setattr(poly, self.name, value := self.compute(poly))
        return value


class Poly(PolyElement):  # type: ignore[misc]
    """Never changed once built."""

    _key: int | None = None
    __eq__ = dict.__eq__
    __ne__ = dict.__ne__

    if TYPE_CHECKING:

        def __init__(self, terms: Mapping[Monomial, Coefficient] = ...) -> None: ...
        def __add__(self, other: Poly) -> Poly: ...
        def __sub__(self, other: Poly) -> Poly: ...
        def __mul__(self, other: Poly | Coefficient) -> Poly: ...
        def __neg__(self) -> Poly: ...

    else:
        # There is one ring, which the class holds, so making an element takes no more than making its dict.
        __init__ = dict.__init__

    def new(self, terms: Mapping[Monomial, Coefficient]) -> Poly:
        return Poly(terms)

    def __hash__(self) -> int:
        if self._key is None:
            self._key = hash(frozenset(self)) + (int(self[()].numerator) if () in self else 0)
        return self._key

    def __repr__(self) -> str:
        terms = [" ".join([str(c), *(f"{x!r}^{e}".removesuffix("^1") for x, e in m)]) for m, c in self.items()]
        return " + ".join(term.removeprefix("1 ") for term in terms) or "0"

    __str__ = __repr__

    @_Lazy
    def free(self) -> Free:
        free: Free = frozenset()
        for monomial in self:
            for atom, _ in monomial:
                free = free | atom.free if free else atom.free
        return free

    @_Lazy
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(sorted({atom for monomial in self for atom, _ in monomial}))

    @property
    def rational(self) -> Exponent | None:
        if len(self) == 1 and () in self:
            return exponent_of(self[()])
        return None if self else 0

    @_Lazy
    def lone(self) -> Atom | None:
        """The atom, if that is all there is."""
        if len(self) == 1:
            ((monomial, coefficient),) = self.items()
            if len(monomial) == 1 and monomial[0][1] == 1 and (coefficient is UNITY or coefficient == UNITY):
                return monomial[0][0]  # type: ignore[no-any-return]
        return None


def times(left: Monomial, right: Monomial) -> Monomial:
    if not (left and right):
        return left or right
    if left[-1][0] < right[0][0]:
        return left + right
    if right[-1][0] < left[0][0]:
        return right + left
    exponents = dict(left)
    for atom, exponent in right:
        if atom not in exponents:
            exponents[atom] = exponent
        elif total := exponents[atom] + exponent:
            exponents[atom] = _plain(total)
        else:
            del exponents[atom]
    return tuple(sorted(exponents.items()))


def raised(monomial: Monomial, exponent: Exponent) -> Monomial:
    if exponent == 1:
        return monomial
    return tuple([(atom, _plain(own * exponent)) for atom, own in monomial]) if exponent else ()


def _plain(exponent: Exponent) -> Exponent:
    """A whole exponent is kept as an int, as a Fraction is hashed and compared in Python."""
    return exponent.numerator if exponent.denominator == 1 else exponent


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
        self.dtype = Poly
        self.is_element = Poly.__instancecheck__
        self.monomial_mul = times
        self.zero_monom = ()


Poly.ring = _OpenRing("t", QQ)
UNITY: Coefficient = QQ.one
ONE = Poly({(): UNITY})


def single(monomial: Monomial, coefficient: Coefficient = UNITY) -> Poly:
    if not monomial and coefficient is UNITY:
        return ONE
    return Poly({monomial: coefficient}) if coefficient else Poly()


def own_poly(atom: Atom) -> Poly:
    """The atom as a polynomial, with all that would soon be asked of it."""
    poly = Poly({((atom, 1),): UNITY})
    poly.lone, poly.atoms, poly.free, poly._key = atom, (atom,), atom.free, hash(frozenset(poly))
    return poly


def number(value: Exponent) -> Poly:
    return _number(value.numerator, value.denominator)


@lru_cache(maxsize=256)
def _number(top: int, bottom: int) -> Poly:
    return ONE if top == bottom else single((), QQ(top, bottom))


def fraction(coefficient: Coefficient) -> Fraction:
    return Fraction(int(coefficient.numerator), int(coefficient.denominator))


def exponent_of(coefficient: Coefficient) -> Exponent:
    if coefficient is UNITY:
        return 1
    return int(coefficient.numerator) if coefficient.denominator == 1 else fraction(coefficient)


def bits(coefficient: Coefficient) -> int:
    if coefficient is UNITY:
        return 2
    return int(coefficient.numerator.bit_length() + coefficient.denominator.bit_length())


ZERO, HALF = number(0), number(Fraction(1, 2))


def multiplied(left: Poly, right: Poly) -> Poly:
    """Most products are of two single terms, which need no collecting."""
    if len(left) != 1 or len(right) != 1:
        return left * right
    ((first, mine),), ((second, its),) = left.items(), right.items()
    return Poly({times(first, second): its if mine is UNITY else mine if its is UNITY else mine * its})


def total(polys: Iterable[Poly]) -> Poly:
    result = ZERO
    for poly in polys:
        result = result + poly if result else poly
    return result


def collected(poly: Poly, test: Callable[[Atom], object]) -> dict[Monomial, Poly]:
    """The polynomial in the atoms that pass the test, with coefficients in the others."""
    groups: dict[Monomial, Poly] = {}
    for monomial, coefficient in poly.items():
        passed, failed = partition(monomial, test)
        if (group := groups.get(passed)) is None:
            groups[passed] = Poly({failed: coefficient})
        else:
            group[failed] = coefficient
    return groups


def nested(poly: Poly, enters: Callable[[Atom], object] = lambda _: True) -> Iterator[Atom]:
    """Each atom once, with those in its arguments."""
    stack = list(poly.atoms)
    seen = set(stack)
    while stack:
        yield (atom := stack.pop())
        if atom.args and enters(atom):
            found = sorted({inner for arg in atom.args for inner in arg.atoms if inner not in seen})
            seen.update(found)
            stack += found
