"""Further trials for an equality that held but has no proof."""

from contextlib import suppress

from flint import ctx

from verify.checks.evaluation.compare import PRECISION, Comparison, agreeing, both, comparison, equal
from verify.checks.evaluation.evaluator import Budget
from verify.checks.evaluation.sampler import Sampler
from verify.checks.evaluation.survey import STAIRS
from verify.checks.evaluation.world import Style, Unsupported
from verify.meaning.setting import Setting
from verify.terms import Term, rational


def has_extremes(*terms: Term) -> bool:
    """A very large or small number can hide a fault in a region that sampling does not reach."""
    parts = [part for term in terms for part in term.walk()]
    powers = [
        part for part in parts if part.op == "pow" and not part.free and abs(float(rational(part.args[1]) or 0)) > 2
    ]
    return bool(powers) or any(part.op == "num" and not 1e-2 < float(rational(part) or 1) < 200 for part in parts)


def fails_at_other_sizes(left: Term, right: Term, setting: Setting) -> bool:
    sampler = Sampler([left, right], setting, Budget(12_000))
    with ctx.workprec(PRECISION), suppress(Unsupported):
        for name in sampler.sizes[:2] if not sampler.has_analysis else ():
            found = sampler.sample(30, agreeing(both(left, right)), sizes={name: 7})
            if found and not found.result:
                return True
    return False


@comparison
def at_one_point(left: Term, right: Term, setting: Setting) -> Comparison:
    """A side that diverges gives no point, and not the failure of its stand-in."""
    sampler = Sampler([left, right], setting, Budget(12_000))
    result = equal(sampler, both, [0])
    return result if result.holds else equal(sampler, both, [0], exact=True)


def _at_other_scales(sampler: Sampler, left: Term, right: Term) -> Comparison:
    """A limit often holds only while some factor is small."""
    for number in range(30, 34):
        found = sampler.sample(number, agreeing(both(left, right)), exact=True, style=Style.SCALED)
        if found and not found.result:
            return Comparison(fails=True)
    return Comparison(holds=True)


def _across_kinks(sampler: Sampler, left: Term, right: Term) -> Comparison:
    """The few points that stand for an integral may all lie on one side of a kink: spread them, or else compute it."""
    sides = both(left, right)
    with suppress(Unsupported):
        samples = [sampler.sample(number, agreeing(sides), style=Style.SPREAD) for number in range(6)]
        agreed = [found.result for found in samples if found]
        if agreed and all(agreed) and all(len(met) > 1 for met in sampler.branches.values()):
            return Comparison(holds=True)
        sampler.budget = Budget()
        if (found := sampler.sample(0, agreeing(sides), exact=True)) and found.result:
            return Comparison(holds=True)
    return Comparison(fails=True)


@comparison
def strained(left: Term, right: Term, setting: Setting) -> Comparison:
    """Try other worlds, the step's own numbers, many more digits and a larger size."""
    sampler = Sampler([left, right], setting, Budget(12_000))
    # Our stand-ins for unknown functions never tie, so what happens at a tie is never tested.
    events = [part.args[0] for side in (left, right) for part in side.walk() if part.op == "indicator"]
    if any(event.name in ("=", "!=") and event.holds("call", "opaque") for event in events):
        return Comparison(fails=True)
    if sampler.has_analysis and sampler.has_kinks and not left.holds("limit"):
        return _across_kinks(sampler, left, right)
    if sampler.has_analysis:
        return _at_other_scales(sampler, left, right) if left.holds("limit") else Comparison(holds=True)
    trials: list[tuple[Style, dict[str, int]]] = [(Style.GENERIC, {}), (Style.NEGATIVE, {})] + [
        (Style.GENERIC, {name: 7}) for name in sampler.sizes[:2]
    ]
    trials += [(Style.MARKED, {})] * (30 * sampler.has_kinks)
    has_steps = any(part.name in STAIRS and part.free for side in (left, right) for part in side.walk())
    if has_steps or (sampler.has_kinks and has_extremes(left, right)):
        return Comparison(fails=True)
    has_slope = left.holds("diff") or right.holds("diff")
    with suppress(Unsupported):
        for number, (style, sizes) in enumerate(trials, 30):
            # Two worlds in three sit right on a kink, where there is no derivative.
            if style is Style.MARKED and number % 3 != 2 and has_slope:
                continue
            # A derivative is known to some 30 digits, whatever the precision.
            with ctx.workprec(PRECISION if has_slope or sizes else 2400):
                found = sampler.sample(number, agreeing(both(left, right)), style=style, sizes=sizes)
            if found and not found.result:
                return Comparison(fails=True)
    # A kink that was only ever met from one side was not tested, unless the note confines its symbols.
    unseen = [kink for kink, sides in sampler.branches.items() if len(sides) < 2 and kink not in setting.constraints]
    is_untested = not setting.constraints and any(not setting.traits.get(name) for kink in unseen for name in kink.free)
    is_untested |= any(kink.holds("call", "opaque") for kink in unseen)
    return Comparison(holds=not is_untested, fails=is_untested)
