"""Statements -> chains of resolved expressions, each with the role that the prose gives it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from verify.meaning.cues import cue, last_of, mentions, says
from verify.meaning.definitions import Definition
from verify.meaning.lexicon import Lexicon, Operands
from verify.meaning.mending import mended
from verify.meaning.narrative import MOST_NEIGHBOURS, Formula
from verify.meaning.resolve import Reading, resolve
from verify.results import Place
from verify.syntax.statements import Parse, Relation, Side, Statement
from verify.terms import INFINITY, ZERO, Term

_USUAL = Reading()
_CLAUSE_END = re.compile("[,;，；]")
_CORRECTION = re.compile(r"correct|instead|rather|正确|应为|应该")


@dataclass(eq=False, slots=True)
class Expression:
    formula: Formula = field(repr=False)
    side: Side = field(repr=False)
    parse: Parse = field(repr=False)
    term: Term
    """Replaced when a repair is accepted, so that later claims are checked against the repaired text."""
    choices: frozenset[str]
    numbers: Operands = field(repr=False)
    written: Term | None = None
    """The term before it was repaired."""
    fault: Place | None = None
    """The claim that was refuted on its account."""
    trusted: bool = False
    """A confirmed step leads to it."""
    grounds: tuple[Definition, ...] = field(default=(), repr=False)
    """What that step used."""

    @property
    def latex(self) -> str:
        return " ".join(self.formula.span.text[self.side.start : self.side.end].split())

    def reread(self, lexicon: Lexicon, reading: Reading, parse: Parse | None = None) -> Term:
        return resolve((parse or self.parse).tree, lexicon, reading, self.numbers)[0]


@dataclass(eq=False)
class Chain:
    formula: Formula = field(repr=False)
    statement: Statement = field(repr=False)
    expressions: list[Expression | None]
    role: str = ""
    """"supposes", "defines", "concludes" or nothing."""
    continues: Chain | None = field(default=None, repr=False)
    """The chain of an earlier formula that supplies its first expression."""
    steps: list[Step] = field(init=False, repr=False)
    words: str = field(init=False, repr=False)
    """The sentence up to this chain."""

    def __post_init__(self) -> None:
        self.steps = [Step(self, at) for at in range(len(self.statement.relations))]
        self.words = f"{self.formula.before} {self.statement.lead}"

    @property
    def latex(self) -> str:
        sides = self.statement.sides
        return " ".join(self.formula.span.text[sides[0].start : sides[-1].end].split())

    @property
    def neighbours(self) -> list[Chain]:
        """The chains of its sentence."""
        return self.formula.sentence.leading_chains

    @property
    def mentioned(self) -> frozenset[str]:
        return frozenset().union(*[each.term.free for each in self.expressions if each])

    @property
    def is_mention(self) -> bool:
        """It only names a symbol, as half of all formulas do."""
        only = None if self.steps else self.expressions[0]
        return only is not None and only.term.op == "sym" and not only.term.holds("sum", "prod")

    @cached_property
    def first(self) -> Expression | None:
        return self.continues.first if self.continues else self.expressions[0]

    @cached_property
    def is_mistake(self) -> bool:
        """The author shows it in order to reject it."""
        formula = self.formula
        following = formula.sentence.following
        is_last = formula is formula.sentence.formulas[-1] and following is not None and len(formula.after) < 20
        afterwards = formula.tail[:60] + (following.gaps[0][:60] if following and is_last else "")
        ends = [match.end() for match in mentions("mistake", self.words)]
        return (bool(ends) and not _CORRECTION.search(self.words, ends[-1])) or says("retracted", afterwards)

    @property
    def is_announced(self) -> bool:
        """It is the conclusion of a theorem whose proof is still to come."""
        sentence = self.formula.sentence
        return sentence.part == "theorem" and self.role not in ("supposes", "defines")


@dataclass(slots=True, unsafe_hash=True)
class Step:
    chain: Chain
    at: int

    @property
    def relation(self) -> Relation:
        return self.chain.statement.relations[self.at]

    @property
    def left(self) -> Expression:
        expression = self.chain.expressions[self.at]
        assert expression
        return expression

    @property
    def right(self) -> Expression:
        expression = self.chain.expressions[self.at + 1]
        assert expression
        return expression

    @property
    def is_complete(self) -> bool:
        return all(self.chain.expressions[self.at : self.at + 2])

    @property
    def is_first(self) -> bool:
        """It states a fact about its left side, and does not carry a calculation on."""
        return self.at == 0 and self.chain.continues is None

    @property
    def following(self) -> Step | None:
        step = Step(self.chain, self.at + 1)
        return step if step.at < len(self.chain.statement.relations) and step.is_complete else None


def orders_in(chains: Iterable[Chain]) -> list[tuple[Term, Term]]:
    """The smaller and the larger side of each inequality."""
    return [
        (step.left.term, step.right.term) if step.relation.name[0] == "<" else (step.right.term, step.left.term)
        for chain in chains
        for step in chain.steps
        if step.is_complete and step.relation.name in ("<", "<=", ">", ">=")
    ]


type _Meaning = tuple[Side, Parse, Term, frozenset[str], Operands]
type Resolved = dict[tuple[str, int], list[_Meaning | None]]
"""The sides of each statement, by the text of its formula and its place there."""


def chains_of(formula: Formula, lexicon: Lexicon, previous: Chain | None, resolved: Resolved) -> list[Chain]:
    """`previous` is the last chain of the formula before this one."""
    chains: list[Chain] = []
    text = formula.span.text
    for at, statement in enumerate([part for whole in formula.statements for part in mended(whole, text)]):
        if (text, at) not in resolved:
            numbers = Operands(*[side.parses[0].tree for side in statement.sides if side.parses])
            resolved[text, at] = [_meaning(side, lexicon, numbers) for side in statement.sides]
        expressions = [Expression(formula, *each) if each else None for each in resolved[text, at]]
        # In "∂L/∂w = ..., \quad ∂L/∂b = ...", the second result is no side condition on the first.
        if statement.aside and chains and _computes(expressions[0]) & _computes(chains[0].expressions[0]):
            statement = replace(statement, aside=False)
        is_datum = says("gives data", formula.lead) and "moment" in _computes(expressions[0])
        role = "supposes" if is_datum else _role(formula, statement, chains[-1] if chains else previous)
        chain = Chain(formula, statement, expressions, role)
        if not chains and previous and expressions[0] is None and _carries_on(formula, previous):
            chain.continues, expressions[0] = previous, previous.expressions[-1]
        chains.append(chain)
    return chains


def _meaning(side: Side, lexicon: Lexicon, numbers: Operands) -> _Meaning | None:
    if not side.parses:
        return None
    return side, side.parses[0], *resolve(side.parses[0].tree, lexicon, _USUAL, numbers), numbers


def _computes(subject: Expression | None) -> set[str]:
    kinds = {"derivative": ("diff", "gradient"), "moment": ("expect", "variance", "covariance")}
    return {kind for kind, ops in kinds.items() if subject and subject.term.holds(*ops)}


def _carries_on(formula: Formula, previous: Chain) -> bool:
    is_display = formula.span.kind == previous.formula.span.kind == "display"
    is_near = formula.sentence.section == previous.formula.sentence.section
    return is_near and previous.expressions[-1] is not None and (is_display or not re.search(r"\w", formula.lead))


def first_case(formula: Formula) -> Formula | None:
    """For the b of "a if c, and b if d", this is a: the two are alike, and b is no part of the condition c."""
    is_last = says("otherwise", formula.tail[:16])
    if not (is_last or says("trailing case", formula.tail)) or says("trailing case", formula.lead):
        return None
    earlier = [each for each in formula.sentence.formulas[:MOST_NEIGHBOURS] if each.number < formula.number - 1]
    alike = (each for each in earlier if is_last or each.tail.strip(" ,\n") == formula.tail.strip(" ,\n"))
    first = next((each for each in alike if says("trailing case", each.tail)), None)
    return first if cue("conjunction").fullmatch(formula.lead) or says("contrast", formula.lead) else None


def _goes_on_declaring(formula: Formula) -> bool:
    """As in "let U be a matrix, ◊"."""
    first = formula.sentence.formulas[0]
    is_declaration = formula is not first and says("lets", first.lead) and says("is declared", first.tail)
    is_concluded = says("derives", formula.before) or says("continues", formula.before)
    return is_declaration and formula.span.kind == "inline" and not is_concluded


def _role(formula: Formula, statement: Statement, previous: Chain | None) -> str:
    roles = "supposes", "defines", "concludes"
    if statement.lead and (role := last_of(statement.lead, *roles) or "supposes" * says("introduces", statement.lead)):
        return role
    if statement.aside:
        return "supposes"
    if previous and previous.formula is formula:
        return previous.role
    if says("trailing supposition", formula.tail):
        return "supposes"
    # A clause that ends before the formula is about something else: "if you must, ◊".
    clause = _CLAUSE_END.split(formula.lead[-60:])[-1]
    if formula.span.kind == "inline" and says("introduces", clause):
        return "defines" if says("names", clause) else "supposes"
    if not clause.strip() and _goes_on_declaring(formula):
        return "supposes"
    if role := last_of(clause, *roles) or last_of(formula.lead[-80:], "concludes"):
        return role
    is_listed = previous is not None and previous.formula.sentence is formula.sentence and formula.span.kind == "inline"
    if (first := first_case(formula)) and first.statements:
        return _role(first, first.statements[0], None)
    if not (previous and is_listed and cue("conjunction").fullmatch(formula.lead)):
        return ""
    # After "if a" or "for a", a bare comma leads to the conclusion; after "where a", to one more definition.
    goes_on = previous.role != "supposes" or re.search(r"\w", formula.lead) or says("concludes", formula.tail[:12])
    return previous.role if goes_on else ""


def spoken_limits(chains: list[Chain]) -> list[Chain]:
    """Join "x tends to 0", where the verb is prose, into one chain."""
    joined = list(chains)
    for chain, following in zip(chains, [*chains[1:], None], strict=False):
        subject = chain.expressions[0]
        if not subject or chain.statement.relations or not says("tends to", chain.formula.tail):
            continue
        verb = re.match(rf"\s*(?:{cue('tends to').pattern})\s*", chain.formula.tail)
        if not verb or chain not in joined:
            continue
        rest = chain.formula.tail[verb.end() :]
        point = INFINITY if cue("infinity").match(rest) else ZERO if cue("zero").match(rest) else None
        if point:
            host, target = chain, replace(subject, term=point)
        elif not rest and following and not following.statement.relations and following.expressions[0]:
            host, target = following, following.expressions[0]
            joined.remove(following)
        else:
            continue
        relation = Relation("→", target.side.start, target.side.start)
        statement = replace(host.statement, sides=[subject.side, target.side], relations=[relation])
        joined[joined.index(chain)] = Chain(host.formula, statement, [subject, target], chain.role)
    return joined
