"""Reads what words and declarations say about symbols: "A is symmetric", "x > 0", "y ∈ {0, 1}"."""

from __future__ import annotations

import re

from verify.documents.model import Span
from verify.meaning import laws
from verify.meaning.branches import branch_of, is_alternative
from verify.meaning.cues import cue, says
from verify.meaning.definitions import Definition, head_key
from verify.meaning.distributions import FAMILIES
from verify.meaning.kinds import Kind, key_of
from verify.meaning.narrative import FORMULA, Formula, Sentence
from verify.meaning.resolve import unread_cause
from verify.meaning.scope import Scope
from verify.meaning.setting import Trait
from verify.meaning.steps import Chain, Step, chains_of
from verify.syntax.letters import is_capital
from verify.syntax.lexer import Unreadable
from verify.syntax.statements import read_statements
from verify.terms import INFINITY, ONE, TWO, ZERO, Term, node, power, rational

_UNSPOKEN = (Trait.INDEX, Trait.COUNT, Trait.NEGATIVE)
_PROPERTIES: dict[str, Trait | Kind | None] = {
    **{trait.value: trait for trait in Trait if trait not in _UNSPOKEN},
    **{kind.value: kind for kind in (Kind.SCALAR, Kind.COLUMN, Kind.MATRIX)},
    "constant": None,
}
_FAR_REACHING = (Trait.SIMPLEX, Trait.INDEPENDENT, Trait.IDENTICAL, Trait.SIGN, Trait.BINARY, Trait.RANDOM)
"""These are often said a clause away from their subject."""
_COPULA = re.compile(r"\s*(is|are|be|为|是|都是|均为|表示)(?P<rest>.*)", re.DOTALL)
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class BadAssumption(Exception):
    """An `assume` comment that cannot be read."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message, offset)
        self.offset = offset

    def __str__(self) -> str:
        return str(self.args[0])


def subjects(term: Term) -> list[Term]:
    if term.op == "pow" and term.args[0].op == "sym":
        return [term.args[0]]
    items = term.args if term.op == "tuple" else [term]
    return [item for item in items if item.op == "sym"]


def hear(sentence: Sentence, chains: list[Chain], scope: Scope, line: int) -> None:
    """Take in a sentence's words about its symbols, before any of its claims is checked."""
    if not chains:
        return
    named: dict[int, list[Term]] = {}
    for chain in chains:
        if chain.expressions[0] and not chain.continues:
            named.setdefault(chain.formula.number - sentence.formulas[0].number, subjects(chain.expressions[0].term))
    gaps = sentence.gaps
    scope.states_limit_condition |= says("tends to", sentence.text)
    for words, meaning in _PROPERTIES.items():
        for match in cue(words).finditer(sentence.text):
            if not says("negation", sentence.text[max(match.start() - 20, 0) : match.start()]):
                at = sentence.text.count(FORMULA, 0, match.start())
                for symbol in _described(sentence.text, gaps, named, at, match, far=meaning in _FAR_REACHING):
                    _apply(symbol, meaning, scope)
    for chain in chains:
        for step in chain.steps:
            if step.is_complete:
                declare(step, scope, line)
    _hear_any_function(chains, scope)
    _hear_shapes(sentence, chains, named, scope)
    _hear_laws(sentence, chains, named, scope, line)


def _hear_any_function(chains: list[Chain], scope: Scope) -> None:
    """After "for any convex f", the f of an earlier example is no longer meant."""
    for chain in chains:
        name, formula = chain.expressions[0], chain.formula
        is_general = says("any function", formula.lead[-80:]) or says("is any function", formula.tail)
        if name and name.term.op in ("sym", "call") and not chain.statement.relations and is_general:
            forms = scope.definitions.get(head_key(name.term), [])
            forms[:] = [each for each in forms if each.head.op != "call" or _is_from(each, formula.sentence)]


def _is_from(definition: Definition, sentence: Sentence) -> bool:
    return definition.origin is None or definition.origin.formula.sentence is sentence


def enter_branch(chain: Chain, scope: Scope, line: int) -> None:
    """A sign that an "if" supposed lasts until the note turns to another case, or back to all numbers."""
    branch, sentence = branch_of(chain), chain.formula.sentence
    if chain is not branch[0]:
        return
    own = _case_bounds(branch)
    others = _case_bounds([each for each in chain.neighbours if each not in branch])
    is_over = is_alternative(chain) or says("all numbers", sentence.text)
    for name in _bounded(others) | (scope.cased if is_over else scope.cased & _bounded(own)):
        scope.forget_sign(name)
    for step in own:
        declare(step, scope, line)
    scope.cased |= _bounded(own)


def _case_bounds(chains: list[Chain]) -> list[Step]:
    cases = [chain for chain in chains if chain.role == "supposes" and says("case", chain.words)]
    steps = [step for chain in cases for step in chain.steps if step.is_complete]
    return [step for step in steps if step.relation.name in _FLIPPED and is_bound(step)]


def _bounded(steps: list[Step]) -> set[str]:
    return {symbol.name for step in steps for side in (step.left, step.right) for symbol in subjects(side.term)}


def _described(
    text: str, gaps: list[str], named: dict[int, list[Term]], at: int, match: re.Match[str], *, far: bool
) -> list[Term]:
    """The symbols that a word in gap `at` is about: those just after it, or else the last ones before it."""
    ahead = text[match.end() :].partition(FORMULA)[0]
    if (
        at + 1 < len(gaps)
        and len(ahead.split()) <= 2
        and len(ahead.strip()) < 24
        and not says("breaks a phrase", ahead)
    ):
        subject = at if named.get(at) or len(gaps[at + 1].split()) > 1 else at + 1
        if named.get(subject):
            return _group(gaps, named, subject, 1)
    place = next(
        (place for place in range(at - 1, max(at - 4, -1), -1) if named.get(place) and not _is_size(gaps[place + 1])),
        None,
    )
    if place is None:
        return []
    between = text[: match.start()].split(FORMULA, place + 1)[-1]
    copula = _COPULA.match(between)
    is_near = copula is not None and len(copula["rest"].split()) <= 4 and not says("breaks a phrase", copula["rest"])
    is_near |= between == " " and not ahead.strip()[:1].isalpha()
    return _group(gaps, named, place, -1) if is_near or (far and len(between) < 60 and " of " not in between) else []


def _is_size(words_after: str) -> bool:
    return words_after.startswith(("-", "维", "个", "阶"))


def _group(gaps: list[str], named: dict[int, list[Term]], place: int, direction: int) -> list[Term]:
    found = list(named[place])
    while named.get(place + direction) and cue("conjunction").fullmatch(gaps[place + (direction > 0)]):
        place += direction
        found += named[place]
    return found


def _apply(symbol: Term, meaning: Trait | Kind | None, scope: Scope, *, lasting: bool = False) -> None:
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


def declare(step: Step, scope: Scope, line: int, *, lasting: bool = False) -> bool:
    """Take in a relation that fixes the domain, shape or law of its symbols, and say whether it was one."""
    left, right, relation = step.left.term, step.right.term, step.relation.name
    if relation == "∈":
        for symbol in subjects(left):
            _member(symbol, right, scope)
        return True
    if (
        relation == "="
        and right == node("either", ONE)
        and left.op == "sym"
        and step.chain.role in ("supposes", "defines")
    ):
        scope.declare(left.name, Trait.SIGN)
    if relation == "~":
        variable = left.args[0] if left.op == "opaque" and left.name == "|" else left
        for symbol in subjects(variable):
            symbol = symbol.with_args(Term("sym", "i") if index.name == ":" else index for index in symbol.args)
            scope.declare(symbol.name, Trait.RANDOM)
            for trait in (Trait.INDEPENDENT, Trait.IDENTICAL):
                if says(trait.value, step.relation.remark.replace(" ", "").replace(".", "")):
                    scope.declare(symbol.name, trait)
            if (law := laws.as_law(right)) and variable is left and not step.chain.is_announced:
                if (
                    law.name == "normal"
                    and not law.args[1].free
                    and says("deviation", step.chain.formula.sentence.text)
                ):
                    law = law.with_args([law.args[0], power(law.args[1], TWO)])
                laws.note_law(symbol, law, scope, line)
        return True
    if relation not in _FLIPPED or not is_bound(step):
        return False
    if rational(left) is not None:
        left, right, relation = right, left, _FLIPPED[relation]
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


def _member(symbol: Term, domain: Term, scope: Scope) -> None:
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
        sizes = (
            (domain.args[1].args if domain.args[1].op == "mul" else domain.args[1:])
            if domain.op == "pow"
            else base.args
        )
        scope.shapes.pop(key, None)
        if len(sizes) <= 2:
            _shaped(symbol, sizes, scope)
    elif base.name[:1] in ("ℕ", "ℤ"):
        if base.name[0] == "ℕ" or "+" in base.name:
            scope.declare(symbol.name, Trait.COUNT if base.name == "ℕ_0" else Trait.SIZE)
        scope.constrained.add(symbol.name)
    elif not scope.lexicon.is_index(symbol.name):
        scope.constrained.add(symbol.name)


def _shaped(symbol: Term, sizes: tuple[Term, ...], scope: Scope) -> None:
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


def _hear_shapes(sentence: Sentence, chains: list[Chain], named: dict[int, list[Term]], scope: Scope) -> None:
    """ "A is an n × p matrix", or "an n × p matrix A"."""
    for chain in chains:
        term = chain.expressions[0].term if len(chain.expressions) == 1 and chain.expressions[0] else ZERO
        tail, at = chain.formula.tail, chain.formula.number - sentence.formulas[0].number
        word = cue("a matrix").search(tail[:32]) or cue("a vector").search(tail[:32])
        if (
            word
            and term.op == "mul"
            and len(term.args) == 2
            and ("times" in chain.formula.span.text or "×" in chain.formula.span.text)
        ):
            is_ahead = not tail[word.end() :].strip()
            for symbol in (
                named.get(at + 1, []) if is_ahead else named.get(at - 1, []) * bool(_COPULA.match(chain.formula.lead))
            ):
                _shaped(symbol, term.args, scope)


def _hear_laws(sentence: Sentence, chains: list[Chain], named: dict[int, list[Term]], scope: Scope, line: int) -> None:
    """ "X has mean μ and variance σ²", "X is uniform on [a, b]", "s is the standard deviation of S"."""
    variable: Term | None = None
    for chain in chains:
        if not chain.expressions[0]:
            continue
        term, formula = chain.expressions[0].term, chain.formula
        part = next((part for part in ("mean", "variance") if says(part, formula.lead)), "")
        family = next(
            (
                name
                for name, family in FAMILIES.items()
                if re.search(family.words, formula.lead + formula.tail[:12], re.I)
            ),
            "",
        )
        if variable and says("deviation of", formula.lead):
            scope.define([laws.deviation(variable, term, scope, line)])
        elif (
            variable
            and part
            and term.op not in ("expect", "variance")
            and (len(chain.expressions) == 1 or chain.statement.relations[0].name != "=")
        ):
            indexed = [each for each in term.walk() if each.op == "sym" and each.args]
            subject = variable.with_args(indexed[0].args if indexed else [Term("sym", "i")][: len(variable.args)])
            laws.note_moment(subject, part, term, scope, line)
        elif (
            variable
            and family
            and len(chain.expressions) == 1
            and (says("distributed", formula.lead) or says("distributed", formula.tail[:12]))
        ):
            parameters = term.args if term.op in ("tuple", "interval") else (term,)
            if len(parameters) == len(FAMILIES[family].parameters) and not (
                family == "normal" or variable.name in term.free
            ):
                laws.note_law(variable, node("law", *parameters, name=family), scope, line)
        elif not part and (found := subjects(term)):
            variable = found[0]


def assume(words: str, offset: int, scope: Scope) -> list[Chain]:
    """Take in an author's assumption. Equations are returned, for the caller to record."""
    equations = []
    for clause in filter(str.strip, words.replace("$", " ").replace("the variables of ", "").split(";")):
        subject, *described = re.split(r"\s(?:is|are)\s|[是为]", clause, maxsplit=1)
        chains = _chains(re.sub(r"\sand\s|[和与]", ",", subject), offset, scope)
        if described:
            meanings = [
                meaning
                for name, meaning in _PROPERTIES.items()
                if says(name, "is " + described[0]) or name.split()[-1] + "s" in described[0]
            ]
            symbols = [
                symbol for chain in chains if chain.expressions[0] for symbol in _named_in(chain.expressions[0].term)
            ]
            if not meanings or not symbols or re.search(r"\bnot\b|不", described[0]):
                raise BadAssumption(
                    f"cannot read “{clause.strip()}”; a symbol can be: {', '.join(_PROPERTIES)}", offset
                )
            for symbol in symbols:
                for meaning in meanings:
                    _apply(symbol, meaning, scope, lasting=True)
            continue
        if not chains or not all(chain.steps and all(step.is_complete for step in chain.steps) for chain in chains):
            raise BadAssumption(
                f"cannot read “{clause.strip()}”; write a relation, or words such as “A is symmetric”", offset
            )
        for step in (step for chain in chains for step in chain.steps):
            declare(step, scope, 0, lasting=True)
            if step.relation.name in (*_FLIPPED, "!="):
                scope.assumed.append(node("rel", step.left.term, step.right.term, name=step.relation.name))
        equations += chains
    return equations


def _named_in(term: Term) -> list[Term]:
    return subjects(term) or ([Term("sym", term.name)] if term.op in ("call", "density") else [])


def _chains(latex: str, offset: int, scope: Scope) -> list[Chain]:
    try:
        statements = read_statements(latex)
    except Unreadable as problem:
        raise BadAssumption(f"cannot read “{latex.strip()}”: {problem}", offset) from None
    sentence = Sentence(FORMULA, section=scope.section)
    formula = Formula(Span("inline", latex, offset, offset + len(latex)), -1, sentence, statements, lead="let")
    sentence.formulas.append(formula)
    chains = chains_of(formula, scope.lexicon, None)
    for expression in (each for chain in chains for each in chain.expressions if each):
        if unread := unread_cause(expression.term):
            raise BadAssumption(f"cannot read {unread[0]} in “{latex.strip()}”", offset)
    return chains
