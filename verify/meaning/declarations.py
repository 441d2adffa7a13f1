"""Takes in the formulas that fix the domain, shape or law of a symbol: "x > 0", "y ∈ {0, 1}"."""

from verify.meaning import laws
from verify.meaning.cues import last_of, says
from verify.meaning.definitions import CHANCE
from verify.meaning.ellipses import DOTS
from verify.meaning.kinds import Kind, key_of
from verify.meaning.law_names import stated_law
from verify.meaning.regimes import regime_of
from verify.meaning.scope import Scope
from verify.meaning.setting import LABELS, UNRELATED, Trait
from verify.meaning.steps import Chain, Step
from verify.syntax.letters import is_capital, unbold
from verify.terms import INFINITY, ONE, Term, node, rational

_UNSPOKEN = (Trait.INDEX, Trait.COUNT)
PROPERTIES: dict[str, Trait | Kind | None] = {
    **{trait.value: trait for trait in Trait if trait not in _UNSPOKEN},
    **{kind.value: kind for kind in (Kind.SCALAR, Kind.COLUMN, Kind.MATRIX)},
    "constant": None,
}
_SET_ASIDE_BY = {"given something": "marginally", "a prior": "a posterior moment"}
SIGNS = (Trait.POSITIVE, Trait.NONNEGATIVE, Trait.NEGATIVE, Trait.UNIT)
FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def subjects(term: Term) -> list[Term]:
    if term.op == "pow" and term.args[0].op == "sym":
        return [term.args[0]]
    items = term.args if term.op == "tuple" else [term]
    return [item for item in items if item.op == "sym"]


def varying_arrays(term: Term) -> list[Term]:
    """The A(t) of "A(t) is a matrix"."""
    items = term.args if term.op == "tuple" else [term]
    return [item for item in items if item.op == "call" and is_capital(item.name)]


def member_of(family: Term) -> Term:
    """X_i for X_1, ..., X_n."""
    return family.with_args(Term("sym", "i") if index.name == ":" else index for index in family.args)


def is_pair(term: Term) -> bool:
    """The members of one (X_i, Y_i) may depend on each other, however independent the pairs are."""
    return term.op == "tuple" and bool(term.name)


def describe(symbol: Term, meaning: Trait | Kind | None, scope: Scope, *, lasting: bool = False) -> None:
    if isinstance(meaning, Trait):
        scope.declare(symbol.name, meaning, lasting=lasting)
    elif meaning is None or meaning is Kind.SCALAR:
        scope.constants.add(symbol.name)
    if meaning is Kind.SCALAR or (lasting and isinstance(meaning, Kind)):
        scope.kinds[key_of(symbol)] = meaning
    elif (
        isinstance(meaning, Kind)
        and not scope.lexicon.is_index(symbol.name)
        and (meaning is not Kind.MATRIX or is_capital(symbol.name))
    ):
        scope.hints[key_of(symbol)] = meaning
        if is_capital(symbol.name):
            scope.kinds[key_of(symbol)] = meaning


def declare_independent(first: Term, second: Term, scope: Scope) -> None:
    """Of two plain symbols, "c is independent of x" only says that c is a constant."""
    names = first.name, second.name
    is_random = all(scope.has(name, Trait.RANDOM) or name in scope.averaged for name in names)
    if is_random and first.op == second.op == "sym" and not (first.args or second.args):
        for name in names:
            scope.declare(name, Trait.INDEPENDENT, cased=True)
        scope.group(names)


def declare(step: Step, scope: Scope, line: int, *, lasting: bool = False) -> bool:
    """Take in a relation that fixes the domain, shape or law of its symbols, and say whether it was one."""
    left, right, relation = step.left.term, step.right.term, step.relation.name
    if relation == "∈":
        for symbol in subjects(left):
            _member(symbol, right, scope)
        for call in varying_arrays(left) if right.op == "pow" else ():
            _member(call, right, scope)
        return True
    if (
        relation == "="
        and right == node("either", ONE)
        and left.op == "sym"
        and step.chain.role in ("supposes", "defines")
    ):
        scope.declare(left.name, Trait.SIGN)
    is_pair_apart = left.op == "covariance" and all(scope.has(each.name, Trait.INDEPENDENT) for each in left.args[:2])
    is_nonzero = rational(right) or (right.op == "sym" and not right.args and is_pair_apart)
    if relation == "=" and left.op == "covariance" and step.chain.role in ("supposes", "defines") and is_nonzero:
        for each in left.args[:2] if left.args[0] != left.args[1] else ():
            scope.deny(each.name, *UNRELATED)
    if relation == "⊥" and step.chain.role in ("supposes", "defines"):
        declare_independent(left, right, scope)
    if relation == "~":
        variable = left.args[0] if left.op == "opaque" and left.name == "|" else left
        for symbol in map(member_of, subjects(variable)):
            scope.declare(symbol.name, Trait.RANDOM)
            for trait in (Trait.INDEPENDENT, Trait.IDENTICAL):
                if says(trait.value, step.relation.remark.replace(" ", "").replace(".", "")):
                    scope.declare(symbol.name, trait)
                    scope.group(each.name for each in ([] if is_pair(variable) else subjects(variable)))
            if variable is left and not step.chain.is_announced:
                _note_distribution(symbol, step, scope, line)
            elif not step.chain.is_announced:
                laws.note_conditional_law(symbol, step, scope, line)
        return True
    if relation not in FLIPPED or not is_bound(step):
        return False
    if rational(left) is not None:
        left, right, relation = right, left, FLIPPED[relation]
    bound = rational(right)
    for symbol in subjects(left) if bound is not None and (left.op != "pow" or relation == ">") else ():
        if (
            bound is not None
            and relation[0] == ">"
            and bound >= 0
            and symbol.name not in scope.lexicon.indices | scope.lexicon.sizes
        ):
            scope.declare(
                symbol.name, Trait.POSITIVE if bound or relation == ">" else Trait.NONNEGATIVE, lasting=lasting
            )
        elif (
            relation[0] == "<"
            and bound == 1
            and (scope.has(symbol.name, Trait.POSITIVE) or scope.has(symbol.name, Trait.NONNEGATIVE))
        ):
            scope.declare(symbol.name, Trait.UNIT, lasting=lasting)
        elif relation == "<" and bound == 0:
            scope.declare(symbol.name, Trait.NEGATIVE, lasting=lasting)
    return True


def _note_distribution(symbol: Term, step: Step, scope: Scope, line: int) -> None:
    law = stated_law(step)
    if step.chain.role in ("supposes", "defines"):
        scope.forget_masses(symbol.name, densities=says("anew", step.chain.words))
        if not law:
            scope.forget_law(symbol.name)
    # "Given X = x, Y ∼ U(0, x)" is not the law of Y itself.
    is_conditional = any(
        (says("conditioned on", each.formula.lead) or says("is a condition", each.formula.tail))
        and each is not step.chain
        and any(scope.has(name, Trait.RANDOM) for name in each.mentioned)
        and not each.mentioned.isdisjoint(step.right.term.free)
        for each in step.chain.neighbours
    )
    if _is_one_of_a_mixture(step):
        scope.forget_law(symbol.name)
    elif law and not is_conditional:
        note_conditioning([symbol], step.chain.words, scope)
        laws.note_law(symbol, law, scope, line)


def note_conditioning(symbols: list[Term], words: str, scope: Scope) -> None:
    qualifier = last_of(words, *_SET_ASIDE_BY, "a posterior")
    for symbol in symbols:
        scope.qualified.pop(symbol.name, None)
        if qualifier in _SET_ASIDE_BY:
            scope.qualified[symbol.name] = _SET_ASIDE_BY[qualifier]


def rival_laws(step: Step) -> list[Chain]:
    """Those chains of its sentence that give its symbol another law."""
    is_law = step.is_complete and step.relation.name == "~" and step.right.term.op == "law"
    return [
        chain
        for chain in (step.chain.neighbours if is_law else ())
        for other in chain.steps
        if other.is_complete and other.relation.name == "~" and other.left.term == step.left.term
        if other.right.term.op == "law" and other.right.term != step.right.term
    ]


def _is_one_of_a_mixture(step: Step) -> bool:
    """Its sentence sets it beside another law or outcome, and concludes nothing from either alone."""
    chain, chains = step.chain, step.chain.neighbours
    if regime_of(chain.formula) or chain not in chains:
        return False
    if says("with some probability", chain.formula.sentence.text) and says("otherwise", chain.words):
        return True
    places = [chains.index(each) for each in (chain, *rival_laws(step))]
    between = chains[min(places) : max(places)]
    is_used = any(each.first and each.first.term.holds(*CHANCE, "density") for each in between)
    return len(places) > 1 and not is_used


def is_bound(step: Step) -> bool:
    """A symbol is compared with a number, as in 0 < p."""
    left, right = step.left.term, step.right.term
    pairs = (left, right), (right, left)
    return any(
        (side.op != "pow" or step.relation.name in "<>")
        and subjects(side)
        and (rational(other) is not None or other == INFINITY)
        for side, other in pairs
    )


def note_lists(chain: Chain, scope: Scope) -> None:
    """Take in X_1, ..., X_m and k = 1, ..., K."""
    terms = [each.term for each in chain.expressions if each]
    for at, term in enumerate(terms):
        for part in term.walk() if term.holds("opaque") else ():
            owner = part if part.op == "sym" else terms[0] if at and part is term else None
            spans = [each for each in (part, *part.args) if each.op == "opaque" and each.name == ":"]
            if owner and owner.op == "sym" and spans:
                scope.listed[owner.name] = spans[0].args[:2]


def note_values(symbol: Term, values: Term, scope: Scope) -> None:
    """Take in a list such as 0, 1, ..., N."""
    listed = values.args if values.op == "set" else [values] * (values.name == ":")
    members = [each for item in listed for each in (item.args if item.name == ":" else [item])]
    if members and None not in map(rational, members):
        members.sort(key=lambda each: rational(each) or 0)
    if members and rational(members[0]) is not None:
        scope.extremes[unbold(symbol.name)] = members[0], INFINITY if members[-1] == DOTS else members[-1]


def _member(symbol: Term, domain: Term, scope: Scope) -> None:
    scope.extremes.pop(unbold(symbol.name), None)
    note_values(symbol, domain, scope)
    values = [rational(arg) for arg in domain.args]
    base, key = domain.args[0] if domain.op == "pow" else domain, key_of(symbol)
    if base.op == "set" and (members := {rational(arg) for arg in base.args}) in ({0, 1}, {-1, 1}):
        scope.declare(symbol.name, Trait.BINARY if 0 in members else Trait.SIGN)
    elif (
        domain.op in ("tuple", "interval") and len(values) == 2 and values[0] == 0 and domain.args[1] in (ONE, INFINITY)
    ):
        scope.declare(symbol.name, Trait.UNIT if values[1] == 1 else Trait.POSITIVE)
    elif base.op == "sym" and base.name[0] in "ℝR𝐑":
        if "+" in base.name:
            scope.declare(symbol.name, Trait.POSITIVE)
        elif base is domain:
            scope.deny(symbol.name, *LABELS)
        sizes = (
            (domain.args[1].args if domain.args[1].op == "mul" else domain.args[1:])
            if domain.op == "pow"
            else base.args
        )
        scope.shapes.pop(key, None)
        if len(sizes) <= 2:
            give_shape(symbol, sizes, scope)
    elif base.name[:1] in ("ℕ", "ℤ"):
        if base.name[0] == "ℕ" or "+" in base.name:
            scope.declare(symbol.name, Trait.COUNT if base.name == "ℕ_0" else Trait.SIZE)
        scope.constrained.add(symbol.name)
    elif not scope.lexicon.is_index(symbol.name):
        scope.constrained.add(symbol.name)


def give_shape(symbol: Term, sizes: tuple[Term, ...], scope: Scope) -> None:
    kind = Kind.SCALAR if not sizes else Kind.COLUMN if len(sizes) == 1 or sizes[1] == ONE else Kind.MATRIX
    if len(sizes) == 2 and sizes[0] == ONE:
        kind = Kind.ROW
    scope.kinds[key_of(symbol)] = kind
    if kind is Kind.ROW or (sizes and all(size.op in ("sym", "num") and not size.args for size in sizes)):
        names = [
            size.name if size.name.isalnum() and size.op in ("sym", "num") and len(size.name) < 2 else f"#{size!r}"
            for size in sizes
        ]
        scope.shapes[key_of(symbol)] = names[0], names[1] if len(names) > 1 else "1"
    is_oblong = kind is Kind.MATRIX and sizes[0] != sizes[1]
    scope.oblong = scope.oblong | {unbold(symbol.name)} if is_oblong else scope.oblong - {unbold(symbol.name)}
