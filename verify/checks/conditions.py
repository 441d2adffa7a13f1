"""The stock conditions that an author may have left unsaid."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, permutations

from verify.checks.case import Attempt, Case, Question
from verify.checks.evaluation.compare import compare
from verify.meaning.instance import Instance, Variation
from verify.meaning.laws import CENTRED, STANDARD
from verify.meaning.preparation import SAMPLE
from verify.meaning.setting import Trait
from verify.syntax.letters import is_capital, latex_of, unbold
from verify.terms import ZERO

_MOST_CONDITIONS = 14


def rescue(case: Case, attempt: Attempt, question: Question) -> tuple[Attempt, str] | None:
    """A condition under which a failed step holds, in the words of an `assume` comment."""
    written = {unbold(name) for name in case.left.free}
    stock = (
        _conditions(attempt.instance, written, set(case.scope.moments) | case.scope.averaged)
        if attempt.instance
        else ()
    )
    conditions = list(islice(chain(_other_labels(case), stock), _MOST_CONDITIONS))
    variations = [variation for variation, _ in conditions]
    tried: dict[Variation, Attempt | None] = {}

    def under(variation: Variation) -> Attempt | None:
        if variation not in tried:
            constrained = replace(variation, constraints=question.variation.constraints)
            tried[variation] = case.replay(attempt.plan, replace(question, variation=constrained))
        return tried[variation]

    for variation, words in conditions:
        # What fails when all the symbols have a trait fails when only one of them has it.
        together = under(_pooled(variation, variations))
        result = None if together and together.comparison.fails else under(variation)
        if result and result.comparison.holds and result.instance:
            # A condition that makes both sides vanish explains nothing.
            is_void = (
                ZERO not in (question.left, question.right)
                and compare(result.instance.left, ZERO, result.instance.setting, compute=False).holds
            )
            if not is_void or ("independent" in words and result.instance.left.holds("expect")):
                return result, words
    return None


def _pooled(variation: Variation, others: list[Variation]) -> Variation:
    """With all the others that supply the same traits."""
    traits = {trait for _, trait in variation.traits}
    alike = [each for each in others if {trait for _, trait in each.traits} == traits]
    return replace(variation, traits=tuple(dict.fromkeys(pair for each in alike for pair in each.traits)))


def _other_labels(case: Case) -> Iterator[tuple[Variation, str]]:
    """A new section may code its labels the other way."""
    for name in sorted(map(unbold, case.left.free)):
        stated = case.scope.traits.get(name, {})
        for old, new in permutations((Trait.BINARY, Trait.SIGN)):
            if stated.get(old, case.scope.section) < case.scope.section:
                yield _condition([name], new)


def as_subject(names: list[str]) -> str:
    spelled = [
        latex_of(stem) + (f"_{{{label}}}" if label else "")
        for stem, _, label in (name.rstrip(STANDARD + CENTRED).partition("_") for name in names)
    ]
    return " and ".join(spelled) + (" is" if len(names) == 1 else " are")


def _condition(names: list[str], *traits: Trait) -> tuple[Variation, str]:
    return Variation(
        tuple((name, trait) for name in names for trait in traits)
    ), f"{as_subject(names)} {' and '.join(traits)}"


def _conditions(instance: Instance, written: set[str], lawful: set[str]) -> Iterator[tuple[Variation, str]]:
    setting = instance.setting
    parts = [*instance.left.walk(), *instance.right.walk()]
    free = instance.left.free | instance.right.free
    symbols = [
        part
        for part in dict.fromkeys(parts)
        if part.op == "sym"
        and part.name in free
        and not setting.has(part.name, Trait.ARBITRARY, Trait.SIZE, Trait.INDEX)
    ]
    if instance.guessed_matrices and not any(
        part.op == "pow" and part.shape and part.args[0].op == "mul" for part in parts
    ):
        yield Variation(commuting=True), f"{as_subject(list(instance.guessed_matrices))} scalars"
    if densities := sorted({part.name for part in parts if part.op == "density"}):
        yield (
            _condition(densities, Trait.INDEPENDENT)[0],
            f"the variables of {as_subject(densities).rsplit(' ', 1)[0]} are independent",
        )
    if random := sorted(name for name in free if setting.has(name, Trait.RANDOM) and name != SAMPLE):
        for name in [
            name
            for name in random
            if len(random) > 1 and name.rstrip(STANDARD + CENTRED) not in lawful and not is_capital(name)
        ]:
            yield Variation(constants=frozenset({name})), f"{as_subject([name])} constant"
        yield _condition(random, Trait.INDEPENDENT)
        yield _condition(random, Trait.INDEPENDENT, Trait.IDENTICAL)
    moved = {part.args[1].name for part in parts if part.op == "diff"}
    inverted = {
        each.name
        for part in parts
        if part.op in ("pow", "det") and part.args[0].shape
        for each in part.walk()
        if each.op == "sym"
    }
    mixed = {part.name for part in symbols if len({index.name in free for index in part.args}) > 1}
    # A matrix that the step does not start from, and that only maps one vector to another, is in no way special.
    quadratic = {
        name
        for part in parts
        if part.op == "trace" or (part.op == "mul" and not part.shape and len(part.args) > 2)
        for name in part.free
    }
    matrices = {part.name: part.shape[0] == part.shape[1] for part in symbols if part.shape and "1" not in part.shape}
    square = [name for name, is_square in matrices.items() if is_square] + [
        part.name for part in symbols if len(part.args) == 2 and not part.shape and part.name not in mixed
    ]
    square = [
        name
        for name in dict.fromkeys(square)
        if not setting.has(name, Trait.SYMMETRIC, Trait.DEFINITE) and name in written | inverted | quadratic
    ]
    yield from (_condition([name], Trait.SYMMETRIC) for name in square)
    if len(group := [name for name in square if name in inverted]) > 1:
        yield _condition(group, Trait.SYMMETRIC)
    transposed = {part.args[0].name for part in parts if part.op == "transpose"}
    yield from (_condition([name], Trait.ORTHONORMAL) for name in matrices if name in transposed and name not in moved)
    unknown = [
        part
        for part in symbols
        if not setting.has(part.name, Trait.BINARY, Trait.SIGN, Trait.SIMPLEX, Trait.CENTRED)
        and part.name not in matrices
    ]
    summed = {
        each.name for part in parts if part.op == "sum" for each in part.args[0].walk() if part.args[1] in each.args
    }
    for name in dict.fromkeys(part.name for part in unknown if part.name in summed):
        yield from (_condition([name], trait) for trait in (Trait.SIMPLEX, Trait.CENTRED))
    thresholds = {name for part in parts if part.op == "rel" and part.name[0] in "<>" for name in part.free}
    labels = [
        part.name
        for part in unknown
        if (part.args or part.name in "ytz")
        and part.name not in lawful | thresholds
        and part.name[0].isascii()
        and _has_any_sign(part.name, instance)
    ]
    for name in dict.fromkeys(labels + [part.name for part in parts if part.op == "call"]):
        yield from (_condition([name], trait) for trait in (Trait.BINARY, Trait.SIGN))
    signed = [name for name in dict.fromkeys(part.name for part in unknown) if _has_any_sign(name, instance)]
    if signed and any(
        part.op in ("fn", "pow", "rel") and part.name not in ("exp", "log") and part.args[-1].name != "2"
        for part in parts
    ):
        yield from (_condition([name], Trait.POSITIVE) for name in signed[:3])
        yield _condition(signed, Trait.POSITIVE)


def _has_any_sign(name: str, instance: Instance) -> bool:
    return not instance.setting.has(name, Trait.POSITIVE, Trait.UNIT, Trait.NEGATIVE)
