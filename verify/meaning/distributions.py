"""The named distributions. A formula is written in x and the parameters a and b."""

import re
from dataclasses import dataclass

from verify.meaning.setting import Trait


@dataclass(frozen=True)
class Family:
    spellings: str
    words: str
    """How prose names it, as a regular expression."""
    parameters: tuple[Trait | None, ...]
    density: str
    lower: str
    upper: str
    mean: str
    variance: str
    discrete: bool = False
    has_rate: bool = False
    """Its last parameter is a rate, for which some authors write a scale."""


_P, _U = Trait.POSITIVE, Trait.UNIT
FAMILIES = {
    "normal": Family(
        "N 𝒩 Normal Gauss Gaussian", "normal|gaussian|正态|高斯", (None, _P),
        r"\frac{1}{\sqrt{2\pi b}} e^{-\frac{(x-a)^2}{2b}}", r"-\infty", r"\infty", "a", "b",
    ),
    "bernoulli": Family(
        "Bern Ber Bernoulli", "bernoulli|伯努利", (_U,), "a^x (1-a)^{1-x}", "0", "1", "a", "a - a^2", discrete=True
    ),
    "binomial": Family(
        "Bin Binom Binomial B b", "binomial|二项", (Trait.SIZE, _U),
        r"\binom{a}{x} b^x (1-b)^{a-x}", "0", "a", "a b", r"a b \cdot (1-b)", discrete=True,
    ),
    "poisson": Family(
        "Po Poi Pois Poiss Poisson", "poisson|泊松", (_P,),
        r"\frac{a^x e^{-a}}{x!}", "0", r"\infty", "a", "a", discrete=True
    ),
    "exponential": Family(
        "Exp Exponential", "exponential|指数", (_P,), "a e^{-a x}", "0", r"\infty", "1/a", "1/a^2", has_rate=True
    ),
    "gamma": Family(
        "Gam Gamma Ga", "gamma|伽马", (_P, _P),
        r"\frac{b^a}{\Gamma(a)} x^{a-1} e^{-b x}", "0", r"\infty", "a/b", "a/b^2", has_rate=True,
    ),
    "beta": Family(
        "Bet Beta", "beta|贝塔", (_P, _P),
        r"\frac{\Gamma(a+b)}{\Gamma(a)\Gamma(b)} x^{a-1} \cdot (1-x)^{b-1}", "0", "1",
        r"\frac{a}{a+b}", r"\frac{a b}{(a+b)^2 (a+b+1)}",
    ),
    "uniform": Family(
        "U 𝒰 Unif Uniform", "uniform|均匀", (None, None), r"\frac{1}{b-a}", "a", "b",
        r"\frac{a+b}{2}", r"\frac{(b-a)^2}{12}",
    ),
}  # fmt: skip

MULTIVARIATE_NORMAL = r"\frac{1}{\sqrt{\det(2\pi b)}} e^{-\frac{1}{2} (x-a)^\top b^{-1} (x-a)}"

_SPELLINGS = {spelling: name for name, family in FAMILIES.items() for spelling in family.spellings.split()}
ONLY_AFTER_TILDE = {
    "B": "binomial",
    "b": "binomial",
    "U": "uniform",
    "P": "poisson",
    "π": "poisson",
    "E": "exponential",
}
"""Elsewhere these letters are other functions."""


def family_in(words: str) -> str:
    return next((name for name, family in FAMILIES.items() if re.search(family.words, words, re.IGNORECASE)), "")


def family_called(spelling: str, before: int, behind: int) -> str:
    """The family that a call names, given how many arguments stand before and behind its bar."""
    name = _SPELLINGS.get(spelling, "")
    if not name or spelling in ONLY_AFTER_TILDE:
        return ""
    wanted = len(FAMILIES[name].parameters)
    return name if (before, behind) in ((wanted, 0), (1, wanted)) else ""
