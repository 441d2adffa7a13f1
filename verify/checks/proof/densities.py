"""Densities. p(x | y) is the ratio of two `joint` atoms, which makes the product rule and Bayes' rule plain algebra."""

from collections.abc import Hashable
from functools import partial

from verify.checks.proof.algebra import Algebra
from verify.checks.proof.functions import in_order
from verify.checks.proof.polynomials import ONE, Atom, Monomial, Poly
from verify.meaning.setting import Trait


def joint(law: Hashable, a: Algebra, *items: Poly) -> Poly:
    """Each item is an atom that names a random variable, with its indices and then its value as arguments."""
    for item in items:
        variable = item.atoms[0]
        if a.has(variable.name, Trait.BINARY) and not variable.args[-1]:
            others = [other for other in items if other != item]
            return joint(law, a, *others) - joint(law, a, *others, variable.make(a, *variable.args[:-1], ONE))
    return a.atom("joint", law, tuple(in_order(*set(items))), partial(joint, law)).poly if items else ONE


def marginal(a: Algebra, variable: Atom, monomial: Monomial) -> Poly | None:
    """The total over the variable, if the monomial is one joint density and the variable is one of its values."""
    if len(monomial) != 1 or monomial[0][0].kind != "joint" or monomial[0][1] != 1:
        return None
    density = monomial[0][0]
    summed = [item for item in density.args if variable in item.free]
    item = summed[0].atoms[0]
    *indices, value = item.args
    if len(summed) > 1 or value != variable.poly or any(variable in index.free for index in indices):
        return None
    others = [other for other in density.args if other != summed[0]]
    # Another item might fix the same variable.
    for twin in (other.atoms[0] for other in others if other.atoms[0].name == item.name):
        if not any((mine - its).rational for mine, its in zip(indices, twin.args[:-1], strict=False)):
            return None
    return joint(density.name, a, *others)
