"""What must hold for every step that benchmarks/steps.py can write, and for any text at all."""

from itertools import islice

from fuzz import PIECES
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from steps import TEMPLATES, false_steps, spoilings, unspoilt, write

from verify.driver import check_formula
from verify.results import Verdict

# A smaller seed is no simpler a step, so there is nothing to shrink.
quick = settings(derandomize=True, max_examples=150, deadline=None, database=None, phases=[Phase.generate])
seeds = st.integers(0, 2**32)
TRUE = [(kind, unspoilt(template)) for kind, template in TEMPLATES]
FALSE = [(kind, wrong) for kind, template in TEMPLATES for wrong in spoilings(template)]
# Whether these are refuted or only left unconfirmed turns on where the samples fall, and on whether a letter suggests a
# label, which may be 0 or 1.
FALSE_IN_PLACES = {"false in a narrow region", "true in part of the range", "true for positive values"}


def verdicts(template: tuple[str, str], content: int, letters: int, style: int, *, in_note: bool) -> list[Verdict]:
    step = write(*template, content=content, letters=letters, style=style)
    return [claim.verdict for claim in step.check(in_note=in_note)]


def assert_alike(template: tuple[str, str], first: list[Verdict], second: list[Verdict]) -> None:
    if template[0] in FALSE_IN_PLACES:
        assert [each.confirmed for each in first] == [each.confirmed for each in second]
    else:
        assert first == second


@quick
@given(st.sampled_from(TRUE + FALSE), seeds, seeds, seeds, seeds)
def test_renaming_changes_no_verdict(template: tuple[str, str], content: int, style: int, old: int, new: int) -> None:
    assert_alike(template, *(verdicts(template, content, letters, style, in_note=False) for letters in (old, new)))


@quick
@given(st.sampled_from(TRUE + FALSE), seeds, seeds, seeds, seeds)
def test_restyling_changes_no_verdict(
    template: tuple[str, str], content: int, letters: int, old: int, new: int
) -> None:
    assert_alike(template, *(verdicts(template, content, letters, style, in_note=False) for style in (old, new)))


@quick
@given(st.sampled_from(TRUE), seeds, seeds, seeds, st.booleans())
def test_true_step_is_never_refuted(
    template: tuple[str, str], content: int, letters: int, style: int, in_note: bool
) -> None:
    assert {Verdict.REFUTED, Verdict.SLIP}.isdisjoint(verdicts(template, content, letters, style, in_note=in_note))


@quick
@given(st.sampled_from(FALSE), seeds, seeds, seeds, st.booleans())
def test_false_step_is_never_confirmed(
    template: tuple[str, str], content: int, letters: int, style: int, in_note: bool
) -> None:
    assert not any(verdict.confirmed for verdict in verdicts(template, content, letters, style, in_note=in_note))


def test_a_slice_of_the_attack_confirms_nothing() -> None:
    steps = enumerate(islice(false_steps(seed=0), 2 * len(FALSE)))
    passed = [step for at, step in steps if any(claim.verdict.confirmed for claim in step.check(in_note=at % 2 == 1))]
    assert passed == []


def test_the_attack_starts_from_steps_that_are_confirmed() -> None:
    """Or a checker that could read none of them would pass it."""
    confirmed = [
        all(each.confirmed for each in verdicts(true, at, at, at, in_note=False)) for at, true in enumerate(TRUE)
    ]
    assert sum(confirmed) >= 0.95 * len(TRUE)


@settings(quick, max_examples=500)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map(" ".join))
def test_no_text_crashes_the_checker(latex: str) -> None:
    assert [claim.message for claim in check_formula(latex) if claim.reason == "internal-error"] == []
