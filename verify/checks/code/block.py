"""One block of code, with the trainings in it and the search for an edit that repairs one."""

import ast
from collections.abc import Iterable, Iterator, Mapping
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

    def repairs(self, question: Question, found: Assessment, sign: int, *, in_loss: bool = False) -> Iterator[CodeEdit]:
        """Edits, of one side alone, after which the question has this answer."""
        _, loss, claimed = self.parts(question)
        edited, kept = (loss, claimed) if in_loss else (claimed, loss)
        shared = self._statements(kept)
        statements = [statement for statement in self._statements(edited) if statement not in shared]
        count = _sample_count(edited, found)
        for edit in islice(
            (e for statement in statements for e in edits_of(statement, self.source, count)), _MAX_EDITS
        ):
            if (changed := self.after(edit)) and changed.answers(question) == sign:
                yield edit

    def after(self, edit: CodeEdit) -> "Block | None":
        source = parse_code(edit.applied(self.source.text))
        return Block(source, self.elsewhere) if source else None

    def answers(self, question: Question) -> int:
        try:
            return self.assess(question).sign
        except IndexError:
            return 0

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
