"""Takes the claims of a note in order, and writes each accepted repair back for the claims after it."""

import logging
import os
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace

from verify.checks import verdicts
from verify.checks.case import MOST_STEPS_OF_A_TRIAL, Case
from verify.checks.dispatch import decide, reviewed
from verify.checks.evaluation.evaluator import Budget
from verify.checks.rules import code, index, notation, stray, theorem, update
from verify.checks.rules.update import UpdateRule
from verify.checks.verdicts import Ruling
from verify.documents.model import Document, Span
from verify.meaning import facts
from verify.meaning.assumptions import assume
from verify.meaning.branches import enter_branch
from verify.meaning.memory import remember
from verify.meaning.narrative import Sentence
from verify.meaning.note import read_note
from verify.meaning.resolve import Reading
from verify.meaning.scope import Miscopy, Scope, Section
from verify.meaning.steps import Chain, Expression, Step
from verify.meaning.wording import hear
from verify.results import Claim, Verdict

__all__ = ["UpdateRule", "check_document", "check_formula", "update_rules"]

_PRECISION_LOCK = threading.RLock()
"""flint has one working precision for all threads, so they check their notes in turn."""
if sys.platform != "win32":
    # A worker must not be born with the lock in the hands of a thread that it does not have.
    os.register_at_fork(
        before=_PRECISION_LOCK.acquire, after_in_parent=_PRECISION_LOCK.release, after_in_child=_PRECISION_LOCK.release
    )


def check_document(document: Document) -> list[Claim]:
    return _Audit(document).run()


def check_formula(latex: str, given: Sequence[str] = ()) -> list[Claim]:
    """Check one formula, in which every relation is a claim. `given` holds what an `assume` comment could."""
    spans = [Span("directive", "assume " + words, 0, 0) for words in given]
    return _Audit(Document("<formula>", latex, (*spans, Span("display", latex, 0, len(latex)))), assertive=True).run()


def update_rules(document: Document) -> list[UpdateRule]:
    audit = _Audit(document, updates=[])
    audit.run()
    return audit.updates or []


def _line(document: Document, chain: Chain) -> int:
    side = chain.statement.sides[0]
    return document.position(chain.formula.span.source_range(side.start, side.end)[0]).line


class _Audit:
    def __init__(self, document: Document, *, assertive: bool = False, updates: list[UpdateRule] | None = None) -> None:
        self.document = document
        self.note = read_note(document)
        self.scope = Scope(self.note.lexicon, section=-1, assertive=assertive)
        self.updates = updates
        self.claims: list[Claim] = []
        self.claim_of: dict[Expression, int] = {}
        """Where the claim that leads to an expression stands in `claims`."""
        self.recent: list[Chain] = []
        self.reported: set[Expression] = set()
        self.lines = {
            chain: _line(document, chain) for item in self.note.items if not isinstance(item, Span) for chain in item[1]
        }

    def run(self) -> list[Claim]:
        with _PRECISION_LOCK, closing(self.note), closing(self.scope):
            return self.checked()

    def checked(self) -> list[Claim]:
        for chain, line in self.lines.items():
            for definition in facts.upcoming(chain, self.scope, line):
                self.scope.upcoming.setdefault(definition.key, []).append(definition)
        for item in self.note.items:
            if not isinstance(item, Span):
                self.sentence(*item)
            elif item.kind == "code":
                self.claims += code.check_code(item, self.document)
            elif item.text.split()[:1] == ["assume"]:
                for chain in assume(item.text.strip()[6:], item.start, self.scope):
                    line = self.document.position(item.start).line
                    remember(
                        chain,
                        [False] * len(chain.steps),
                        self.scope,
                        line,
                        conflicts=True,
                        solved=False,
                        is_update=False,
                    )
        self.close_proof()
        return sorted(self.claims, key=lambda claim: claim.place.start)

    def close_proof(self) -> None:
        for step in (chain.steps[0] for chain in self.scope.announced):
            case = Case(step, self.scope, self.document)
            if step.right in self.claim_of and (ruling := theorem.check(case)):
                self.claims[self.claim_of[step.right]] = reviewed(case, ruling).claim
        self.scope.announced = []

    def sentence(self, sentence: Sentence, chains: list[Chain]) -> None:
        if sentence.section != self.scope.section or (
            sentence.part == "theorem" and sentence.previous and sentence.previous.part == "proof"
        ):
            self.close_proof()
        if sentence.section != self.scope.section:
            self.scope.enter(sentence.section, self.note.sections.get(sentence.section, Section()), sentence.enclosing)
        for formula in sentence.formulas:
            if problem := formula.problem:
                self.claims.append(
                    verdicts.unreadable(
                        self.document, formula.span, 0, len(formula.span.text), str(problem), problem.position
                    )
                )
        for chain in chains:
            try:
                if chain is chains[0]:
                    hear(sentence, chains, self.scope, self.lines[chain])
                enter_branch(chain, self.scope, self.lines[chain])
                self.chain(chain)
            except Exception as error:  # One formula that we mishandle must not cost the others.
                logging.getLogger(__name__).debug("checking a formula failed", exc_info=True)
                sides, cause = (
                    chain.statement.sides,
                    f"the checker failed on it ({type(error).__name__}); please report it",
                )
                claim = verdicts.unreadable(
                    self.document, chain.formula.span, sides[0].start, sides[-1].end, cause, sides[0].start
                )
                self.claims.append(replace(claim, reason="internal-error"))
        self.scope.premise = None

    def chain(self, chain: Chain) -> None:
        self.mend(
            notation.wrong_variable(chain), notation.lost_square(chain), index.lost_sum(chain, self.recent, self.scope)
        )
        rulings = [self.step(step) for step in chain.steps]
        confirmed = [bool(ruling and ruling.claim.verdict.confirmed) for ruling in rulings]
        for at, expression in enumerate(chain.expressions):
            if expression and expression not in self.reported:
                self.reported.add(expression)
                is_confirmed = any(confirmed[max(at - 1, 0) : at + 1])
                self.claims += [
                    verdicts.slip(self.document, expression, slip, checked=is_confirmed)
                    for slip in notation.slips_of(expression)
                ]
                if not is_confirmed and not expression.written:
                    self.mend(index.misnamed(chain, expression, self.scope))
                    self.claims += [
                        verdicts.slip(self.document, expression, slip, checked=False)
                        for slip in stray.slips_of(chain, expression, self.scope)
                    ]
        if (
            chain.is_announced
            and rulings
            and rulings[0]
            and rulings[0].claim.verdict in (Verdict.GIVEN, Verdict.UNCHECKED)
            and chain.steps[0].relation.name == "="
        ):
            self.scope.announced.append(chain)
        held = [
            bool(ruling and (ruling.claim.verdict.confirmed or ruling.fix) and not ruling.solved) for ruling in rulings
        ]
        first = rulings[0] if rulings else None
        is_update = bool(first and (first.claim.rule == update.RULE or "assignment" in first.claim.message))
        is_special_case = bool(first and first.is_particular) and chain.formula.span.kind == "inline"
        if any(confirmed):
            self.scope.last_confirmed = chain.formula.number
        if not is_special_case and not any(
            ruling and ruling.claim.verdict is Verdict.REFUTED and not ruling.fix for ruling in rulings
        ):
            remember(
                chain,
                held,
                self.scope,
                self.lines[chain],
                conflicts=bool(first and first.conflicts),
                solved=bool(first and first.solved),
                is_update=is_update,
            )
        self.recent = [*self.recent[-1:], chain] if chain.steps else self.recent

    def mend(self, *found: Iterable[notation.Mending]) -> None:
        for mendings in found:
            for expression, slip, term in mendings:
                self.claims.append(verdicts.slip(self.document, expression, slip, checked=False))
                expression.term = term

    def step(self, step: Step) -> Ruling | None:
        if not step.is_complete:
            if step.chain.expressions[step.at + 1] or step.at:
                span, relation = step.chain.formula.span, step.relation
                self.claims.append(
                    verdicts.unreadable(
                        self.document,
                        span,
                        relation.start,
                        step.chain.statement.sides[step.at + 1].end,
                        "one side is missing",
                        relation.start,
                    )
                )
            return None
        try:
            ruling = self.best_ruling(step)
        except Exception as error:  # One claim that we mishandle must not cost the others.
            logging.getLogger(__name__).debug("checking a step failed", exc_info=True)
            message = f"The checker failed on this step ({type(error).__name__}); please report it."
            ruling = verdicts.unchecked(Case(step, self.scope, self.document), "equality", "internal-error", message)
        if self.updates is not None and update.applies(case := Case(step, self.scope, self.document)):
            self.updates += filter(None, [update.as_written(case, ruling.claim.place, ruling.claim.latex)])
        if ruling.fix:
            return self.repair(step, ruling)
        self.claim_of[step.right] = len(self.claims)
        self.claims.append(ruling.claim)
        step.right.trusted, step.right.grounds = ruling.claim.verdict.confirmed, ruling.grounds
        return ruling

    def best_ruling(self, step: Step) -> Ruling:
        """Of several ways to repair a bracket, the one that makes the step hold is the one that was meant."""
        first = decide(Case(step, self.scope, self.document))
        broken = [
            each
            for each in (step.right, step.left)
            if len(each.side.parses) > 1 and each not in self.reported and not each.trusted
        ]
        if first.claim.verdict.confirmed or not broken:
            return first
        expression, written = broken[0], broken[0].term
        budget = Budget(MOST_STEPS_OF_A_TRIAL, self.scope.computed)
        for parse in expression.side.parses[1:]:
            expression.term = expression.reread(self.scope.lexicon, Reading(), parse)
            if (
                budget.steps > 0
                and (ruling := decide(Case(step, self.scope, self.document, budget))).claim.verdict.confirmed
            ):
                expression.parse = parse
                return ruling
        expression.term = written
        if first.claim.verdict is Verdict.REFUTED:
            return verdicts.unchecked(
                Case(step, self.scope, self.document),
                first.claim.rule,
                "unreadable",
                "No way of closing the bracket makes this step hold.",
            )
        return first

    def repair(self, step: Step, ruling: Ruling) -> Ruling:
        assert ruling.fix
        fix, claim = ruling.fix, ruling.claim
        expression = fix.expression
        self.claims.append(claim)
        origin = claim.caused_by or claim.place
        miscopy = Miscopy(expression.term, fix.term, origin, fix.has_rival)
        self.scope.miscopies.setdefault(expression.term.key, []).append(miscopy)
        self.scope.rewrite(expression, fix.term, origin)
        expression.trusted = expression is step.right
        return ruling
