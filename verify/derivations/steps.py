"""A derivation as data, and the draft in which one is worked out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from sympy import Basic, Expr

from verify.derivations.latex import to_latex
from verify.reports import worst_verdict
from verify.results import Claim, Verdict

type Move = Callable[[Expr], Expr]
"""Computes a line from the line above."""

type Rule = Mapping[Expr, Expr]
"""The new value of each parameter after one step."""


@dataclass(frozen=True)
class Line:
    relation: str
    """In LaTeX."""
    value: Basic
    claims: tuple[Claim, ...] = ()
    """What the audit says of this line; empty until the derivation is checked."""


type Conclusion = Callable[[Expr], Line]
"""Computes a closing inequality from the last line."""


@dataclass(frozen=True)
class Step:
    """Some words, then a formula: `left`, followed by a chain of lines. A remark has only the words."""

    name: str
    words: str
    """Mathematics in them stands between dollars."""
    left: Basic | None = None
    lines: tuple[Line, ...] = ()
    premises: int = 0
    """How many of the first lines define something or state an equation, and so claim nothing."""

    @property
    def verdicts(self) -> list[Verdict]:
        """The worst verdict on each line. A line that the audit passed over is unchecked."""
        return [worst_verdict(line.claims) for line in self.lines]


@dataclass(frozen=True)
class Derivation:
    name: str
    title: str
    steps: tuple[Step, ...]
    rules: Mapping[str, Rule] = field(default_factory=dict)
    """The update rules that it arrives at, for `verify fit` to run."""

    @property
    def holds(self) -> bool:
        """Whether the audit confirmed every line that claims something."""
        return all(
            verdict.confirmed or (verdict is Verdict.GIVEN and at < step.premises)
            for step in self.steps
            for at, verdict in enumerate(step.verdicts)
        )


class Draft:
    """Collects steps. Only a premise is handed in whole: every other line comes from a move."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.rules: dict[str, Rule] = {}
        self._definitions: dict[Expr, Expr] = {}

    def remark(self, words: str) -> None:
        self.steps.append(Step("remark", words))

    def state(self, name: str, words: str, left: Expr, right: Expr) -> None:
        """An assumption of the model, or an equation to solve."""
        self.steps.append(Step(name, words, left, (Line("=", right),), premises=1))

    def define(self, name: str, words: str, left: Expr, right: Expr, *moves: Move) -> Expr:
        lines = (Line("=", right), *_lines(right, moves))
        self.steps.append(Step(name, words, left, lines, premises=1))
        self._definitions[left] = lines[-1].value
        return lines[-1].value

    def derive(self, name: str, words: str, left: Expr, *moves: Move, then: Conclusion | None = None) -> Expr:
        lines = _lines(left, moves)
        self.steps.append(Step(name, words, left, (*lines, then(lines[-1].value)) if then else lines))
        return lines[-1].value

    def update(self, name: str, words: str, target: Expr, value: Expr, *moves: Move) -> Expr:
        lines = (Line(r"\leftarrow", value), *_lines(value, moves))
        self.steps.append(Step(name, words, target, lines))
        return lines[-1].value

    def relate(self, name: str, words: str, left: Expr, line: Line) -> None:
        self.steps.append(Step(name, words, left, (line,)))

    def remember(self, left: Expr, right: Expr) -> Expr:
        """Let `unfold` use a result."""
        self._definitions[left] = right
        return right

    def unfold(self, expression: Expr) -> Expr:
        """Put in what each name stands for, one level deep."""
        return expression.xreplace(self._definitions)

    def recall(self, expression: Expr) -> Expr:
        """Like `unfold`, for functions of one variable at any argument."""
        for left, right in self._definitions.items():
            if left.is_Function and len(left.args) == 1:
                expression = expression.replace(left.func, _as_function(left.args[0], right))
        return expression


def _as_function(variable: Expr, body: Expr) -> Move:
    return lambda argument: body.subs(variable, argument)


def _lines(start: Expr, moves: tuple[Move, ...]) -> tuple[Line, ...]:
    """A move that changes nothing visible adds no line."""
    values = [start]
    for move in moves:
        value = move(values[-1])
        if to_latex(value) == to_latex(values[-1]):
            values.pop()
        values.append(value)
    return tuple(Line("=", value) for value in values[1:])
