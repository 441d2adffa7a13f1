"""One block of code, with the trainings in it and the search for an edit that repairs one."""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from verify.checks.code.assessment import Assessment, assess
from verify.checks.code.edits import CodeEdit, edits_of
from verify.meaning.code.flow import Routine, Value, follow, name_of
from verify.meaning.code.source import Source, parse_code
from verify.meaning.code.training import Training, find_trainings
from verify.meaning.code.translation import SAMPLES

_MAX_EDITS = 60


@dataclass(frozen=True)
class Question:
    """Whether a gradient or an update belongs to a loss. Its parts are numbers, so it can be put to edited code too."""

    training: int
    loss: int
    is_update: bool


@dataclass(frozen=True)
class Remedy:
    edit: CodeEdit
    is_exact: bool
    """It leaves the derivative itself, and not just a multiple."""


@dataclass(frozen=True)
class Block:
    source: Source
    elsewhere: Mapping[str, Routine]
    """The functions of the note's earlier blocks."""

    @cached_property
    def routines(self) -> list[Routine]:
        return follow(self.source.tree, self.elsewhere)

    @cached_property
    def own_functions(self) -> dict[str, Routine]:
        """A name that is defined twice stands for neither definition."""
        names = [routine.name for routine in self.routines]
        return {r.name: r if names.count(r.name) == 1 else Routine(r.name) for r in self.routines[1:]}

    @cached_property
    def trainings(self) -> list[Training]:
        return find_trainings(self.routines, self.elsewhere)

    def parts(self, question: Question) -> tuple[Training, Value, Value]:
        training = self.trainings[question.training]
        claimed = training.update if question.is_update else training.gradient
        if claimed is None:
            raise IndexError(question)
        return training, training.losses[question.loss].value, claimed

    def assess(self, question: Question) -> Assessment:
        return assess(*self.parts(question), {**self.elsewhere, **self.own_functions})

    def home(self, value: Value) -> Value | None:
        """Where a value is really computed, behind calls and plain copies; None if that is in another block."""
        seen = set()
        while value not in seen:
            seen.add(value)
            expression = value.expression
            call = expression.value if isinstance(expression, ast.Subscript) else expression
            callee = name_of(call.func).removeprefix("self.") if isinstance(call, ast.Call) else ""
            if callee in self.own_functions:
                value = self.own_functions[callee].result or value
                if isinstance(expression, ast.Subscript) and isinstance(value.expression, ast.Tuple):
                    item = value.expression.elts[: getattr(expression.slice, "value", 0) + 1][-1]
                    value = value.scope.get(name_of(item), value)
            elif callee in self.elsewhere:
                return None
            elif expression and name_of(expression) and value.operands[0].expression:
                value = value.operands[0]
        return value

    def best_edit(self, question: Question, found: Assessment, sign: int, *, in_loss: bool = False) -> Remedy | None:
        """An edit, of one side alone, after which the question has this answer."""
        _, loss, claimed = self.parts(question)
        edited, kept = (loss, claimed) if in_loss else (claimed, loss)
        shared, count = self._statements(kept), _sample_count(edited, found)
        statements = [statement for statement in self._statements(edited) if statement not in shared]
        edits = (edit for statement in statements for edit in edits_of(statement, self.source, count))
        best = None
        for edit in islice(edits, _MAX_EDITS):
            remedy = self._try(edit, question, sign)
            # An update has a step size, so it is never the exact derivative.
            if remedy and (remedy.is_exact or question.is_update):
                return remedy
            best = best or remedy
        return best

    def _try(self, edit: CodeEdit, question: Question, sign: int) -> Remedy | None:
        if (source := parse_code(edit.applied(self.source.text))) is None:
            return None
        changed = Block(source, self.elsewhere)
        try:
            found = changed.assess(question)
        except IndexError:
            return None
        return Remedy(edit, found.is_exact(changed.parts(question)[0])) if found.sign == sign else None

    def _statements(self, value: Value) -> list[ast.stmt]:
        """Those of this block that the value is computed by, nearest first."""
        own = {each for routine in self.routines for each in routine.values}
        values = list(value.ancestry())
        for name in dict.fromkeys(_names(values)):
            result = self.own_functions[name].result if name in self.own_functions else None
            values += result.ancestry() if result else ()
        return list(dict.fromkeys(each.statement for each in values if each.statement and each in own))


def _names(values: Iterable[Value]) -> list[str]:
    return [operand.name.removeprefix("self.") for value in values for operand in value.operands]


def _sample_count(value: Value, found: Assessment) -> str:
    """Code for the number of samples, from an input that has one row for each."""
    shapes = found.readings[0].shapes
    names = [name for name, axes in shapes.items() if axes[:1] == (SAMPLES,) and name in value.sources]
    return f"len({min(names, key=lambda name: len(shapes[name]))})" if names else ""
