"""Splits "if a then b, if c then d, otherwise e" into branches, so that each supposition holds only in its own."""

from verify.meaning.cues import says
from verify.meaning.steps import Chain


def branch_of(chain: Chain) -> list[Chain]:
    """The chains of its sentence that share its suppositions."""
    branches: list[list[Chain]] = []
    for each in chain.neighbours:
        if not branches or is_alternative(each) or _opens_case(each, branches[-1]):
            branches.append([])
        branches[-1].append(each)
    return next((branch for branch in branches if chain in branch), [chain])


def is_alternative(chain: Chain) -> bool:
    formula = chain.formula
    ending = formula.tail[:16] if formula is formula.sentence.formulas[-1] else ""
    return says("otherwise", f"{formula.lead} {chain.statement.lead} {ending}")


def _opens_case(chain: Chain, before: list[Chain]) -> bool:
    """A second "if", after a first one has had its conclusion."""
    return (
        chain.role == before[0].role == "supposes"
        and before[-1].role != "supposes"
        and says("case", before[0].formula.lead)
        and says("case", chain.formula.lead)
    )
