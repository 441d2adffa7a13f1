"""Issues the verdicts on one training: which of its lines hold, and which one is to blame."""

import ast
from collections.abc import Container
from dataclasses import dataclass, replace

from verify.checks.code.assessment import Assessment, scrutinise
from verify.checks.code.block import Block, Question
from verify.checks.code.edits import CodeEdit
from verify.checks.verdicts import locate
from verify.documents.model import Document, Span
from verify.meaning.code.flow import Value
from verify.meaning.code.training import Training
from verify.results import Claim, Edit, Place, Repair, Verdict

RULE = "code"


@dataclass(frozen=True)
class Page:
    """Ties offsets in a block's text to the note."""

    span: Span
    document: Document

    def place(self, start: int, end: int) -> Place:
        return locate(self.document, self.span, start, end)

    def edit(self, start: int, end: int, new: str) -> Edit:
        first, last = self.span.source_range(start, max(end, start + 1))
        last = last if end > start else first
        return Edit(first, last, self.document.source[first:last], new)


@dataclass(frozen=True)
class Review:
    block: Block
    page: Page
    number: int
    """Of the training in the block."""

    @property
    def training(self) -> Training:
        return self.block.trainings[self.number]

    def is_covered_by(self, places: Container[Place]) -> bool:
        gradient = self.training.gradient
        return (
            not self.training.update
            and gradient is not None
            and self.claim(gradient, Verdict.GIVEN, "").place in places
        )

    def claims(self) -> list[Claim]:
        training = self.training
        if not training.losses:
            return [self.unchecked(training.gradient, "no loss stands beside it")] if training.gradient else []
        answers = [self.answers(loss) for loss in range(len(training.losses))]
        loss = next((at for at, pair in enumerate(answers) if any(each.sign for each in pair)), 0)
        gradient, update = answers[loss]
        if gradient.sign or update.sign:
            return self.when_one_belongs(loss, gradient, update)
        # Of several losses, any might be the one that is meant.
        if others := [each for pair in answers[1:] for each in pair if each.obstacle]:
            gradient = update = Assessment(obstacle=f"there are several losses, and for one {others[0].obstacle}")
        return self.when_neither_belongs(gradient, update)

    def answers(self, loss: int) -> tuple[Assessment, Assessment]:
        def answer(claimed: Value | None, is_update: bool) -> Assessment:
            if claimed is None:
                return Assessment()
            return scrutinise(self.block.assess(Question(self.number, loss, is_update)), self.training, claimed)

        return answer(self.training.gradient, False), answer(self.training.update, True)

    def when_one_belongs(self, loss: int, gradient: Assessment, update: Assessment) -> list[Claim]:
        training = self.training
        wanted = training.losses[loss].direction
        is_reversed = bool(wanted) and update.sign == -wanted and training.is_whole
        claims = []
        if (
            training.gradient
            and gradient.sign < 0
            and (is_reversed or (wanted and self.is_never_used(training.gradient)))
        ):
            claims.append(self.refuted(Question(self.number, loss, False), gradient, 1, "has the wrong sign for"))
        elif training.gradient and (gradient.sign > 0 or (gradient.sign and update.sign == (wanted or -1))):
            verb = "is the gradient of" if gradient.sign > 0 else "is the negative gradient of"
            claims.append(self.confirmed(training.gradient, loss, gradient, verb))
        elif training.gradient and not update.sign:
            claims.append(
                self.unchecked(training.gradient, "it is the negative gradient, and its use is not understood")
            )
        if training.update is None or any(claim.verdict is Verdict.REFUTED for claim in claims):
            return claims
        if update.sign == (wanted or -1):
            return [*claims, self.confirmed(training.update, loss, update, "climbs" if wanted > 0 else "descends")]
        if is_reversed:
            verb = "climbs" if wanted < 0 else "descends"
            return [*claims, self.refuted(Question(self.number, loss, True), update, wanted, verb)]
        return [*claims, self.unchecked(training.update, update.obstacle or "it is not a plain step down the gradient")]

    def when_neither_belongs(self, gradient: Assessment, update: Assessment) -> list[Claim]:
        training, wanted = self.training, self.training.losses[0].direction
        is_update = training.update is not None and not training.only_follows_gradient
        claimed, found = (training.update, update) if is_update else (training.gradient, gradient)
        assert claimed is not None
        if not (found.differs and wanted and training.is_whole):
            return [
                self.unchecked(claimed, found.obstacle or "it may be only a part of the step, or follow another loss")
            ]
        verb = "does not follow the gradient of" if is_update else "is not a constant multiple of the gradient of"
        question = Question(self.number, 0, is_update)
        claim = self.refuted(question, found, wanted if is_update else self.intended_sign(wanted), verb)
        # Many good updates are not gradient steps, so short of the plain case only a repair shows a mistake.
        if claim.repair or (found.is_plain and training.losses[0].is_beside and not is_update):
            return [claim]
        return [self.unchecked(claimed, "it differs from the loss's gradient, but may be meant to")]

    def intended_sign(self, wanted: int) -> int:
        """Code that adds its `gradient` in order to descend means the negative one."""
        update = self.training.update
        if update is None or not isinstance(update.expression, ast.BinOp):
            return 1
        return wanted if isinstance(update.expression.op, ast.Add) else -wanted

    def is_never_used(self, gradient: Value) -> bool:
        """With no update anywhere in the note, a gradient cannot be meant to have the other sign."""
        code = "\n".join(span.text for span in self.page.document.spans if span.kind == "code")
        return self.training.update is None and "neg" not in gradient.name and code.count(gradient.name) == 1

    def claim(self, value: Value, verdict: Verdict, message: str) -> Claim:
        home = value if value is self.training.update else self.block.home(value) or value
        assert home.statement is not None
        source = self.block.source
        return Claim(
            self.page.place(*source.range_of(home.statement)), verdict, RULE, message, source.text_of(home.statement)
        )

    def subject(self, value: Value) -> str:
        return f"The update of `{self.training.parameter}`" if value is self.training.update else f"`{value.name}`"

    def unchecked(self, value: Value, obstacle: str) -> Claim:
        message = f"{self.subject(value)} was not checked, because {obstacle[:120]}."
        return replace(self.claim(value, Verdict.UNCHECKED, message), reason="code")

    def confirmed(self, value: Value, loss: int, found: Assessment, verb: str) -> Claim:
        factor = "" if value is self.training.update else ", up to a positive constant"
        message = f"{self.subject(value)} {verb} `{self.training.losses[loss].value.name}`{factor}."
        verdict = Verdict.PROVED if found.is_proved(self.training) else Verdict.TESTED
        evidence = found.comparison
        claim = self.claim(value, verdict, message)
        return replace(claim, assumptions=_assumptions(found), instances=evidence.instances, digits=evidence.digits)

    def refuted(self, question: Question, found: Assessment, sign: int, verb: str) -> Claim:
        training, loss, claimed = self.block.parts(question)
        if not question.is_update and self.block.home(claimed) is None:
            return self.unchecked(claimed, "it differs from the loss's gradient in a function of another block")
        claim = self.claim(claimed, Verdict.REFUTED, f"{self.subject(claimed)} {verb} `{loss.name}`.")
        claim = replace(claim, assumptions=_assumptions(found), counterexample=found.counterexample(training, sign))
        # Every edit that passes leaves a multiple of the same gradient, so only one in the loss is a rival.
        own = self.block.best_edit(question, found, sign)
        rival = self.block.best_edit(question, found, sign, in_loss=True) if found.differs else None
        if own is None:
            return replace(
                claim, repair=self.repair(rival.edit, f", in `{loss.name}`", is_safe=False) if rival else None
            )
        is_safe = rival is None or (own.is_exact and not rival.is_exact)
        repair = self.repair(own.edit, "" if is_safe else f", or else change `{loss.name}`", is_safe=is_safe)
        return replace(claim, fault=self.page.place(own.edit.start, own.edit.end), repair=repair)

    def repair(self, edit: CodeEdit, remark: str, *, is_safe: bool) -> Repair:
        text = edit.applied(self.block.source.text)
        line = text[text.rfind("\n", 0, edit.start) + 1 :].partition("\n")[0].strip()
        return Repair(edit.description + remark, line, (self.page.edit(edit.start, edit.end, edit.new),), is_safe)


def _assumptions(found: Assessment) -> tuple[str, ...]:
    shapes = [f"{name} has shape ({', '.join(axes)})" for name, axes in found.readings[0].shapes.items() if axes]
    return (*shapes, *[f"{found.binary} is 0 or 1"] * bool(found.binary))
