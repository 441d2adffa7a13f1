"""The short ways to read a formula, and to search for what decides it, give what the long ways do."""

from collections.abc import Callable
from pathlib import Path

import pytest

from verify.checks import conditions
from verify.checks.case import Attempt
from verify.meaning.lexicon import Lexicon, Operands
from verify.meaning.resolve import Reading, Resolver
from verify.meaning.symbols import symbol
from verify.results import Claim, Verdict
from verify.syntax.statements import read_statements
from verify.syntax.tree import Tree
from verify.syntax.vocabulary import TOKENS

Audit = Callable[..., list[Claim]]

NOTES = sorted((Path(__file__).parent / "notes").glob("*.md"))
LETTERS = {text for kind, text in TOKENS.values() if kind == "letter"} | {*"CEITdex𝐈𝟏𝟙𝟎", "const"}


def test_a_lone_letter_is_the_symbol_of_that_name() -> None:
    resolver = Resolver(Lexicon(), Reading(), Operands())
    for name in LETTERS:
        letter = Tree("letter", name, (), 0, 1)
        assert resolver.expression((letter,)) == symbol(resolver, letter, [])[0]


@pytest.mark.parametrize("text", ["x", "{x}+1", r"\frac{a}{b}^2", "(x", r"{a \over b}", r"\mathbf{1}_n", "a--b"])
def test_a_lone_expression_is_read_as_it_is_before_a_full_stop(text: str) -> None:
    assert read_statements(text) == read_statements(text + " .")


@pytest.mark.parametrize(
    ("formula", "condition"),
    [
        (r"\nabla_u (u^T B u + u^T C u) = 2Bu + (C + C^T) u", "B is symmetric"),
        (r"\sum_i (a_i + b_i) c = c + c \sum_i a_i", "b is a probability vector"),
        (r"\sum_i (a_i + b_i^2) = \sum_i (a_i + b_i)", "b is 0 or 1"),
    ],
)
def test_conditions_tried_together_find_the_one_that_is_needed(
    formula: str, condition: str, audit: Audit, monkeypatch: pytest.MonkeyPatch
) -> None:
    claims = audit(f"Then $${formula}$$")
    assert (claims[0].verdict, claims[0].condition) == (Verdict.CONDITIONAL, condition)
    monkeypatch.setattr(conditions, "_pooled", lambda variation, _: variation)
    assert claims == audit(f"Then $${formula}$$")


@pytest.mark.parametrize("note", NOTES[2::5], ids=lambda path: path.stem)
def test_plans_unfolded_late_give_the_verdicts_of_plans_unfolded_at_once(
    note: Path, audit: Audit, monkeypatch: pytest.MonkeyPatch
) -> None:
    verdicts = [claim.verdict for claim in audit(note.read_text(encoding="utf-8"))]
    monkeypatch.setattr(Attempt, "least_gap", lambda *_: -1)
    assert verdicts == [claim.verdict for claim in audit(note.read_text(encoding="utf-8"))]
