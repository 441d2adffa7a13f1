"""Reads the author's `assume` comments."""

import re

from verify.documents.model import Span
from verify.meaning.cues import says
from verify.meaning.declarations import FLIPPED, PROPERTIES, declare, describe, subjects
from verify.meaning.narrative import FORMULA, Formula, Sentence
from verify.meaning.resolve import unread_cause
from verify.meaning.scope import Scope
from verify.meaning.setting import UNRELATED
from verify.meaning.steps import Chain, chains_of
from verify.syntax.lexer import Unreadable
from verify.syntax.statements import read_statements
from verify.terms import Term, node

_DENIAL = re.compile(r"\bnot\b|不")


class BadAssumption(Exception):
    """An `assume` comment that cannot be read."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message, offset)
        self.offset = offset

    def __str__(self) -> str:
        return str(self.args[0])


def assume(words: str, offset: int, scope: Scope) -> list[Chain]:
    """Take in an author's assumption. Equations are returned, for the caller to record."""
    equations = []
    for clause in filter(str.strip, words.replace("$", " ").replace("the variables of ", "").split(";")):
        if says("Frobenius", clause) and not _DENIAL.search(clause):
            scope.lexicon.speaks_of_frobenius = True
            continue
        subject, *described = re.split(r"\s(?:is|are)\s|[是为]", clause, maxsplit=1)
        chains = _chains(re.sub(r"\sand\s|[和与]", ",", subject), offset, scope)
        if described:
            meanings = [
                meaning
                for name, meaning in PROPERTIES.items()
                if says(name, "is " + described[0]) or name.split()[-1] + "s" in described[0]
            ]
            symbols = [
                symbol for chain in chains if chain.expressions[0] for symbol in _named_in(chain.expressions[0].term)
            ]
            if not meanings or not symbols or _DENIAL.search(described[0]):
                raise BadAssumption(f"cannot read “{clause.strip()}”; a symbol can be: {', '.join(PROPERTIES)}", offset)
            for symbol in symbols:
                for meaning in meanings:
                    describe(symbol, meaning, scope, lasting=True)
            for trait in filter(meanings.__contains__, UNRELATED):
                scope.group([symbol.name for symbol in symbols], trait)
            continue
        if not chains or not all(chain.steps and all(step.is_complete for step in chain.steps) for chain in chains):
            raise BadAssumption(
                f"cannot read “{clause.strip()}”; write a relation, or words such as “A is symmetric”", offset
            )
        for step in (step for chain in chains for step in chain.steps):
            declare(step, scope, 0, lasting=True)
            if step.relation.name in (*FLIPPED, "!="):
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
    chains = chains_of(formula, scope.lexicon, None, {})
    for expression in (each for chain in chains for each in chain.expressions if each):
        if unread := unread_cause(expression.term):
            raise BadAssumption(f"cannot read {unread[0]} in “{latex.strip()}”", offset)
    return chains
