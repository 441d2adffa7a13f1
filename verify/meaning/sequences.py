"""Arithmetic on indices, so that a formula for Q_{n+1} also gives Q_n."""

from fractions import Fraction

from verify.terms import Term, add, num, rational, substitute

_FARTHEST = 3
"""How many places a formula is moved along its sequence."""


def offset(index: Term) -> tuple[tuple[Term, ...], Fraction]:
    """t + 1 - 2 as t and -1."""
    if (number := rational(index)) is not None:
        return (), number
    if index.op != "add":
        return (index,), Fraction(0)
    parts = [offset(arg) for arg in index.args]
    return tuple(each for letters, _ in parts for each in letters), sum((number for _, number in parts), Fraction(0))


def tidied(term: Term) -> Term:
    """With the whole numbers of each sum added up."""
    term = term.map(tidied)
    if term.op != "add":
        return term
    letters, number = offset(term)
    return add(*letters, *[num(number)] * bool(number)) if number.denominator == 1 else term


def member(head: Term, value: Term, term: Term, *, is_generic: bool) -> Term | None:
    """The value of `term` by the formula head = value, moved along its sequence.

    A closed form whose index is a parameter is matched as it stands, and needs no moving.
    """
    if head.op != "sym" or head.name != term.name or len(head.args) != len(term.args):
        return None
    slots = [at for at, index in enumerate(head.args) if index != term.args[at]]
    if len(slots) != 1:
        return None
    (letters, written), (wanted_letters, wanted) = offset(head.args[slots[0]]), offset(term.args[slots[0]])
    if len(letters) != 1 or letters != wanted_letters or abs(wanted - written) > _FARTHEST:
        return None
    letter = letters[0]
    own = [part for part in value.walk() if part.op == "sym" and part.name == head.name]
    is_recursive = any(len(part.args) == len(head.args) and offset(part.args[slots[0]])[0] == letters for part in own)
    # p_K = 1 - Σ p_k is about the last member only.
    is_closed_form = not own and letter.name in value.free and (bool(written) or not is_generic)
    if letter.op != "sym" or not (is_closed_form or is_recursive) or wanted == written:
        return None
    return tidied(substitute(value, {letter.name: add(letter, num(wanted - written))}))
