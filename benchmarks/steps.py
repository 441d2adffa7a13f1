"""Writes out the identities of `identities.py`, true or spoilt, in random letters and notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from identities import IDENTITIES

from verify.documents import parse_document
from verify.driver import check_document, check_formula
from verify.results import Claim

TEMPLATES = [(kind, template) for kind, templates in IDENTITIES.items() for template in templates]

_CHOICE = re.compile("⟦(.*?)⟧")
_SLOT = re.compile(r"@([xyz])\[(\w)\]|@(\w)")
# No letter here is positive, a probability or a function by convention.
_REALS = [*"abcstuvwxyz", r"\theta", r"\mu", r"\xi"]
_QUANTITIES = ["#", "#", "#", "(# + 2)", "(1 - #)", "(3 # - 1)", "(#^3 + #)", r"(\frac{#}{2})", "(5 #)"]
_SPELLINGS = {
    r"\frac": [r"\frac", r"\dfrac", r"\tfrac"],
    r"\log": [r"\log", r"\ln"],
    r"\sum_": [r"\sum_", r"\sum\limits_"],
    r"\le ": [r"\le ", r"\leq ", "≤ "],
    r"\ge ": [r"\ge ", r"\geq ", r"\geqslant "],
    r"\mid": [r"\mid", "|"],
    r"\operatorname": [r"\operatorname", r"\mathrm", r"\text"],
    r"\, d": [r"\, d", r"\,\mathrm{d}", " d"],
    "@T": ["T", r"\top", r"{\mathrm{T}}", r"\intercal"],
    "@E": ["E", r"\mathbb{E}", r"\mathrm{E}"],
    "@V": [r"\operatorname{Var}", r"\mathrm{Var}", r"\text{Var}"],
}


@dataclass(frozen=True)
class Step:
    kind: str
    latex: str
    given: tuple[str, ...]

    def check(self, *, in_note: bool) -> list[Claim]:
        """A note is read more charitably than a lone formula, so the two take different paths."""
        if not in_note:
            return check_formula(self.latex, self.given)
        comments = "".join(f"<!-- verify: assume {fact} -->\n" for fact in self.given)
        return check_document(parse_document(f"{comments}\nTherefore\n\n$${self.latex}$$\n", "step.md"))


def spoilings(template: str) -> list[str]:
    """Every way to make one edit."""
    return [
        unspoilt(template[: place.start()] + wrong + template[place.end() :])
        for place in _CHOICE.finditer(template)
        for wrong in place[1].split("¦")[1:]
    ]


def unspoilt(template: str) -> str:
    return _CHOICE.sub(lambda place: place[1].split("¦")[0], template)


def write(kind: str, template: str, *, content: int, letters: int, style: int) -> Step:
    """Three seeds, so that the letters or the notation can change while the mathematics stays."""
    notation = Random(style)
    for usual, spellings in _SPELLINGS.items():
        template = template.replace(usual, notation.choice(spellings))
    sample = notation.choice(["{}_{{{}}}", "{}^{{({})}}"])
    names = _names(Random(letters), Random(content), bold=notation.choice(["{}", r"\mathbf{{{}}}"]))

    def fill(slot: re.Match[str]) -> str:
        text = names[slot[3]] if slot[3] else sample.format(names[slot[1]], names.get(slot[2], slot[2]))
        return f" {text}" if text[0].isalpha() and slot.string[slot.start() - 1] == "d" else text

    latex, _, facts = _SLOT.sub(fill, template).partition(" if ")
    if notation.random() < 0.3:
        latex = re.sub(r"\^\{\(\w\)\}|[()]", lambda at: {"(": r"\left(", ")": r"\right)"}.get(at[0], at[0]), latex)
    return Step(kind, latex, tuple(filter(None, facts.split("; "))))


def _names(letters: Random, content: Random, *, bold: str) -> dict[str, str]:
    names = dict(zip("abcxyz", letters.sample(_REALS, 6), strict=True))
    for slot in "abc":
        names[slot] = content.choice(_QUANTITIES).replace("#", names[slot])
    for slots, pool, font in (("uv", "abuvwxyz", bold), ("AB", "ABCGMW", bold), ("XY", "UWXYZ", "{}")):
        names |= dict(zip(slots, map(font.format, letters.sample(pool, 2)), strict=True))
    names |= dict(zip("ij", letters.sample("ijk", 2), strict=True))
    return names | {"n": letters.choice("nmN"), "k": str(content.randint(3, 9))}


def false_steps(seed: int) -> Iterator[Step]:
    """An endless stream in which no step comes twice."""
    random, seen = Random(seed), set()
    spoilt = [(kind, wrong) for kind, template in TEMPLATES for wrong in spoilings(template)]
    while True:
        for kind, template in random.sample(spoilt, len(spoilt)):
            content, letters, style = (random.getrandbits(32) for _ in range(3))
            step = write(kind, template, content=content, letters=letters, style=style)
            if step.latex not in seen:
                seen.add(step.latex)
                yield step
