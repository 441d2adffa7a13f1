"""Bound variables: substitution without capture, and names that do not depend on the author's letters."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count

from verify.checks.proof.algebra import Algebra, Unsupported, remembered
from verify.checks.proof.factoring import factor
from verify.checks.proof.polynomials import (
    Atom,
    Coefficient,
    Exponent,
    Free,
    Monomial,
    Poly,
    free_in,
    single,
    total,
)
from verify.checks.proof.powers import power
from verify.checks.proof.signs import assume, infinity_sign, is_nonnegative

type Variables = tuple[Atom, ...]
STRUCTURES = frozenset({"array", "item", "partial", "event"})
"""Kinds of atom that are parts of another, not numbers."""


def fresh(a: Algebra, domain: str, ends: tuple[Poly, ...], taken: Free | set[str | Atom]) -> Atom:
    """A variable that is not taken. The domain is "index" or "real" between two ends, or else the label of a set."""
    known = a.variables.setdefault((domain, ends), [])
    for variable in known:
        if variable not in taken:
            return variable
    known.append(variable := a.atom("variable", (len(known), domain), ends))
    return variable


def domain_of(variable: Atom) -> tuple[str, tuple[Poly, ...]]:
    return variable.name[1], variable.args


def is_within(a: Algebra, index: Poly, ends: tuple[Poly, ...]) -> bool:
    lower, upper = ends
    if (atom := index.lone) and ends in (atom.args if atom.kind == "variable" else None, a.limits.get(atom)):
        return True
    return (infinity_sign(lower) < 0 or is_nonnegative(a, index - lower)) and (
        infinity_sign(upper) > 0 or is_nonnegative(a, upper - index)
    )


def mapped(a: Algebra, poly: Poly, image: Callable[[Atom], Poly | None]) -> Poly:
    """With each atom replaced by its image, if it has one."""
    a.spend(len(poly))
    same: dict[Monomial, Coefficient] = {}
    terms = []
    for monomial, coefficient in poly.items():
        values = [image(atom) for atom, _ in monomial]
        for value, (atom, _) in zip(values, monomial, strict=True):
            if value is not None and value is not atom.poly:
                terms.append(_rebuilt(a, monomial, coefficient, values))
                break
        else:
            same[monomial] = coefficient
    return total([Poly(same), *terms] if same else terms) if terms else poly


def _rebuilt(a: Algebra, monomial: Monomial, coefficient: Coefficient, values: list[Poly | None]) -> Poly:
    """Most substitutions put atoms for atoms, which takes no arithmetic."""
    plain: dict[Atom, Exponent] = {}
    parts = []
    for value, (atom, exponent) in zip(values, monomial, strict=True):
        new = atom if value is None else value.lone
        if new is not None and new not in plain and (new is atom or (exponent.denominator == 1 and not new.period)):
            plain[new] = exponent
        else:
            parts.append(
                power(a, atom.poly if value is None else value, exponent)
                if new is not atom
                else single(((atom, exponent),))
            )
    term = single(tuple(sorted(plain.items())), coefficient)
    return a.mul(term, *parts) if parts else term


class Substitution:
    """Puts values for atoms, and for all entries of a symbol, at once.

    It is `faithful` if each value is one that its atom could take, so that known signs carry over.
    Atoms that are `sealed` stay as they are, which is sound when each value equals its atom.
    """

    def __init__(
        self,
        a: Algebra,
        values: Mapping[Atom, Poly],
        symbols: Mapping[str, Callable[..., Poly]] | None = None,
        *,
        faithful: bool = False,
        sealed: str = "",
        taken: Free = frozenset(),
    ) -> None:
        self.a, self.values, self.symbols, self.faithful, self.sealed = a, values, symbols or {}, faithful, sealed
        self.keys: Free = frozenset(self.symbols).union(*[[x] if x.kind == "variable" else x.free for x in values])
        self.taken = taken
        self.images: dict[Atom, Poly] = dict(values)

    def __call__(self, poly: Poly) -> Poly:
        if self.keys.isdisjoint(poly.free):
            return poly
        atom = poly.lone
        return mapped(self.a, poly, self._image) if atom is None else self._image(atom)

    def _image(self, atom: Atom) -> Poly:
        if atom in self.images:
            return self.images[atom]
        if self.keys.isdisjoint(atom.free) or atom.kind in (self.sealed, "variable"):
            return atom.poly
        if not atom.hidden.isdisjoint(self.symbols):
            raise Unsupported
        self.a.spend(2)
        if atom.bound:
            image = self._under_binder(atom)
        elif atom.kind == "symbol" and atom.name in self.symbols:
            image = self.symbols[atom.name](*map(self, atom.args))
        else:
            args = tuple(map(self, atom.args))
            image = atom.poly if args == atom.args else atom.make(self.a, *args)
        if self.faithful and atom in self.a.signs and image:
            assume(self.a, factor(self.a, image), self.a.signs[atom])
        self.images[atom] = image
        return image

    def _under_binder(self, atom: Atom) -> Poly:
        values = {key: value for key, value in self.values.items() if key.free.isdisjoint(atom.bound)}
        taken = set(atom.free.union(self.taken, *[part.free for pair in values.items() for part in pair]))
        variables = []
        for old in atom.bound:
            variables.append(new := fresh(self.a, old.name[1], tuple(map(self, old.args)), taken))
            taken.add(new)
            values[old] = new.poly
        inner = Substitution(self.a, values, self.symbols, faithful=self.faithful, sealed="", taken=frozenset(taken))
        if self.sealed:
            # The bound variables must be renamed in sealed atoms too.
            renaming = {old: values.pop(old) for old in atom.bound}
            body = Substitution(self.a, renaming, faithful=True)(atom.args[0])
            return atom.make(self.a, tuple(variables), Substitution(self.a, values, sealed=self.sealed)(body))
        return atom.make(self.a, tuple(variables), inner(atom.args[0]))


def put(a: Algebra, poly: Poly, variable: Atom, value: Poly) -> Poly:
    return Substitution(a, {variable: value})(poly)


@remembered
def renamed(a: Algebra, poly: Poly, old: Variables, new: Variables) -> Poly:
    values = {before: after.poly for before, after in zip(old, new, strict=True) if before is not after}
    return Substitution(a, values, faithful=True)(poly) if values else poly


def opened(a: Algebra, atom: Atom, taken: Iterable[str | Atom] = ()) -> tuple[Variables, Poly]:
    """A binder's variables and body, under names that are not taken."""
    used = {*taken, *atom.free}
    variables = []
    for old in atom.bound:
        variables.append(new := fresh(a, old.name[1], old.args, used))
        used.add(new)
    return tuple(variables), renamed(a, atom.args[0], atom.bound, tuple(variables))


def closed(a: Algebra, variables: Sequence[Atom], body: Poly) -> tuple[Variables, Poly]:
    """The variables, in this order, and the body under standard names. Inner binders have lower names."""
    outer = body.free.difference(variables)
    for height in count(max([atom.height for monomial in body for atom, _ in monomial], default=0)):
        names = tuple(a.atom("variable", ((height, k), v.name[1]), v.args) for k, v in enumerate(variables))
        if outer.isdisjoint(names):
            break
    return names, renamed(a, body, tuple(variables), names)


def flattened(
    a: Algebra,
    monomial: Monomial,
    variables: Variables,
    opens: Callable[[Atom], object] = lambda _: True,
    avoided: Free = frozenset(),
) -> tuple[Variables, Poly]:
    """Pull the sums among the factors to the front, beside the variables that are summed already."""
    taken = {*variables, *avoided, *free_in(monomial)}
    kept, bodies, found = [], [], list(variables)
    for atom, exponent in monomial:
        is_sum = atom.kind == "sum" and exponent.denominator == 1 and exponent > 0 and opens(atom)
        if not is_sum or not all(inner.free.isdisjoint(variables) for v in atom.bound for inner in v.args):
            kept.append((atom, exponent))
            continue
        a.spend(int(exponent) ** 3)
        for _ in range(int(exponent)):
            inner, body = opened(a, atom, taken)
            taken.update(inner)
            found += inner
            bodies.append(body)
    return tuple(found), a.mul(single(tuple(kept)), *bodies)


def everywhere(a: Algebra, poly: Poly, step: Callable[[Algebra, Poly], Poly]) -> Poly:
    """Apply an identity to every argument, from the inside out, and then to the whole."""
    images: dict[Atom, Poly] = {}

    def image(atom: Atom) -> Poly:
        if not atom.args or atom.kind in ("variable", "symbol"):
            return atom.poly
        if atom not in images:
            args = tuple(map(visit, atom.args))
            head = [atom.bound] if atom.bound else []
            images[atom] = atom.poly if args == atom.args else atom.make(a, *head, *args)
        return images[atom]

    def visit(part: Poly) -> Poly:
        part = mapped(a, part, image)
        return part if (atom := part.lone) and atom.kind in STRUCTURES else step(a, part)

    return visit(poly)
