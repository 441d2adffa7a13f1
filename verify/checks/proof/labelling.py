"""Orders the variables of a multiple sum by the part that each plays, so that the order of summation is lost.

Variables are told apart by refining colours. A tie that is broken badly can cost a proof, but never gives a false one.
"""

from verify.checks.proof.algebra import Algebra
from verify.checks.proof.polynomials import Atom, Monomial


def ordered(a: Algebra, variables: tuple[Atom, ...], body: Monomial) -> list[Atom]:
    if len(variables) == 1:
        return list(variables)
    uses = {variable: tuple(pair for pair in body if variable in pair[0].free) for variable in variables}
    colours = {variable: int(a.atom("variable", (0, variable.name[1]), variable.args)) for variable in variables}
    while (distinct := len(set(colours.values()))) < len(variables):
        a.spend(2 * len(body))
        colours = {v: hash((colours[v], _of_monomial(a, uses[v], {**colours, v: 0}))) for v in variables}
        if len(set(colours.values())) == distinct:
            values = list(colours.values())
            tied = min((v for v in variables if values.count(colours[v]) > 1), key=colours.__getitem__)
            colours[tied] += 1
    return sorted(variables, key=colours.__getitem__)


def _of_monomial(a: Algebra, monomial: Monomial, colours: dict[Atom, int]) -> int:
    total = 0
    for atom, exponent in monomial:
        if atom in colours:
            colour = colours[atom]
        else:
            colour = int(atom) if atom.free.isdisjoint(colours) else _of_arguments(a, atom, colours)
        total += hash((colour, exponent))
    return total


def _of_arguments(a: Algebra, atom: Atom, colours: dict[Atom, int]) -> int:
    a.spend(1)
    if atom.bound:
        colours = {**colours, **dict.fromkeys(atom.bound, 1)}
    parts = []
    for arg in atom.args:
        total = 0
        for monomial in arg:
            total += hash((_of_monomial(a, monomial, colours), 1))
        parts.append(total)
    if atom.symmetric:
        parts[-2:] = sorted(parts[-2:])
    # Serial numbers stand for names, whose hashes change from run to run.
    return hash((int(a.atom("head", (atom.kind, atom.name))), *parts))
