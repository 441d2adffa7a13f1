"""The words in which every format gives a claim's place and evidence."""

from collections import defaultdict
from collections.abc import Sequence

from verify.documents import comment
from verify.results import Claim, Counterexample, Place, Verdict

# For readers who cannot tell the colours apart.
MARKS = {
    Verdict.PROVED: "✓",
    Verdict.TESTED: "≈",
    Verdict.REFUTED: "✗",
    Verdict.SLIP: "!",
    Verdict.CONDITIONAL: "?",
    Verdict.GIVEN: "≔",
    Verdict.UNCHECKED: "○",
}


def location(path: str, place: Place) -> str:
    cell = "" if place.cell is None else f"cell {place.cell}:"
    return f"{path}:{cell}{place.line}:{place.column}"


def line_name(place: Place) -> str:
    return f"line {place.line}" if place.cell is None else f"cell {place.cell}, line {place.line}"


def file_region(claim: Claim) -> Place | None:
    """Where to annotate the file. None in a notebook, whose lines are those of a cell and not of its JSON."""
    return claim.fault or claim.place if claim.place.cell is None else None


def evidence(claim: Claim, path: str) -> list[tuple[str, str]]:
    """Pairs of a label and a line of plain text. `path` is empty for a formula that belongs to no note."""
    lines = []
    if claim.caused_by:
        lines.append(("cause", f"copies the error on {line_name(claim.caused_by)}"))
    if claim.counterexample:
        lines.append(("counterexample", _counterexample(claim.counterexample)))
    if claim.assumptions:
        lines.append(("assuming", "; ".join(claim.assumptions)))
    if claim.verdict is Verdict.TESTED and claim.instances:
        digits = f", to {claim.digits} digits" if claim.digits else ""
        lines.append(("evidence", f"held on {claim.instances} random instances{digits}"))
    if claim.condition and not path:
        lines.append(("to settle it, give", claim.condition))
    elif claim.condition:
        lines.append(("to settle it, add", comment(path, f"assume {claim.condition}")))
    if claim.repair:
        lines.append(("fix" if is_fixable(claim) else "possible fix", claim.repair.description))
    return lines


def explanation(claim: Claim, path: str) -> list[str]:
    """The message and the evidence, for formats that show the source themselves."""
    return [claim.message, *(f"{label}: {text}" for label, text in evidence(claim, path))]


def is_fixable(claim: Claim) -> bool:
    return bool(claim.repair and claim.repair.safe and claim.repair.edits)


def with_copies(claims: Sequence[Claim]) -> list[tuple[Claim, list[Claim]]]:
    """Each claim with the later ones that only copy its error. A copy whose origin is silenced stands alone."""
    origins = {claim.place for claim in claims if not claim.caused_by and not claim.verdict.confirmed}
    copies: dict[Place, list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.caused_by and claim.caused_by in origins:
            copies[claim.caused_by].append(claim)
    return [
        (claim, [] if claim.verdict.confirmed else copies.pop(claim.place, []))
        for claim in claims
        if claim.caused_by not in origins
    ]


def _counterexample(example: Counterexample) -> str:
    values = ", ".join(f"{symbol} = {value}" for symbol, value in example.values)
    sides = f"the left side is {example.left} and the right side is {example.right}"
    if not (example.left or example.right):
        return values
    return f"at {values}, {sides}" if values else sides
