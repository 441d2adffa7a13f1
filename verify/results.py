"""What an audit returns: plain data, which every output format and the cache read."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    SLIP = "slip"
    CONDITIONAL = "conditional"
    GIVEN = "given"
    UNCHECKED = "unchecked"

    @property
    def confirmed(self) -> bool:
        return self in (Verdict.PROVED, Verdict.TESTED)


@dataclass(frozen=True)
class Place:
    """A range of the note. Lines and columns count from 1, and `end_column` is one past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int
    start: int
    """Offset into the document's source."""
    end: int
    cell: int | None = None


@dataclass(frozen=True)
class Edit:
    """Replace `source[start:end]`, which reads `old`, by `new`."""

    start: int
    end: int
    old: str
    new: str


@dataclass(frozen=True)
class Repair:
    description: str
    """Such as "change + to -"."""
    corrected: str
    """The claim's LaTeX after the repair, with macros expanded."""
    edits: tuple[Edit, ...] = ()
    """Empty when the fault lies inside a macro."""
    safe: bool = False
    """The repair was checked and has no rival, so `--fix` may apply it."""


@dataclass(frozen=True)
class Counterexample:
    values: tuple[tuple[str, str], ...]
    """Pairs of a symbol and its value, both as plain text."""
    left: str
    right: str


@dataclass(frozen=True)
class Claim:
    place: Place
    verdict: Verdict
    rule: str
    message: str
    """One plain sentence."""
    latex: str = ""
    """Both sides and the relation, with macros expanded. For the rule `code` it is the source text."""
    fault: Place | None = None
    """Where the caret goes, when that is narrower than `place`."""
    assumptions: tuple[str, ...] = ()
    """The definitions, readings and conventions that the verdict rests on."""
    instances: int = 0
    """How many random instances were tried."""
    digits: int = 0
    """To how many digits the sides agreed on them."""
    counterexample: Counterexample | None = None
    repair: Repair | None = None
    caused_by: Place | None = None
    """The `place` of the earlier error that this claim copies."""
    condition: str = ""
    """For `conditional`: the words that settle it when they follow `verify: assume`."""
    reason: str = ""
    """For `unchecked`: the kind of obstacle, as a short slug that `--statistics` counts."""
