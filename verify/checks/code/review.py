"""All the claims of one block of code."""

from collections.abc import Sequence
from functools import lru_cache

from verify.checks.code.block import Block
from verify.checks.code.claims import RULE, Page, Review
from verify.documents.model import Document, Span
from verify.meaning.code.flow import Routine
from verify.meaning.code.source import INDENT, LostIndentation, parse_code
from verify.results import Claim, Place, Repair, Verdict

_MAX_TRAININGS = 20


def review_block(span: Span, document: Document, earlier: Sequence[str]) -> list[Claim]:
    """`earlier` is the text of the blocks above, whose functions this one may call."""
    if (source := parse_code(span.text)) is None:
        return []
    page = Page(span, document)
    # A gradient that is a function is met twice: where a loop calls it, which says more, and then alone.
    claims: dict[Place, Claim] = {}
    try:
        block = Block(source, {name: routine for text in earlier for name, routine in _functions(text).items()})
        for number in range(len(block.trainings[:_MAX_TRAININGS])):
            review = Review(block, page, number)
            if not review.is_covered_by(claims):
                claims |= {claim.place: claim for claim in review.claims() if claim.place not in claims}
    except RecursionError:
        message = "The code was not checked, because it nests too deeply."
        return [Claim(page.place(0, len(span.text)), Verdict.UNCHECKED, RULE, message, reason="code")]
    slips = [_indentation_slip(source.lost, page)] if source.lost and block.trainings else []
    return sorted([*slips, *claims.values()], key=lambda claim: claim.place.start)


@lru_cache(maxsize=256)
def _functions(text: str) -> dict[str, Routine]:
    source = parse_code(text)
    return Block(source, {}).own_functions if source else {}


def _indentation_slip(lost: LostIndentation, page: Page) -> Claim:
    header = page.span.text[slice(*lost.header)]
    edits = tuple(page.edit(at, at, INDENT) for at in lost.insertions)
    repair = Repair("indent the body", "", edits, safe=lost.is_certain)
    return Claim(
        page.place(*lost.header), Verdict.SLIP, RULE, "The body has lost its indentation.", header, repair=repair
    )
