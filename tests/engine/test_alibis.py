"""The search for a repair skips parts of a side, and must find what it would have found without skipping."""

from collections.abc import Callable

import pytest

from verify.checks import blame, repair
from verify.results import Claim

Audit = Callable[..., list[Claim]]

WRONG = {
    "a term": r"(a+b)^2 + 2 e^{c} c = a^2 + 3ab + b^2 + c e^c + e^c c",
    "a factor": r"e^{a} e^{b} (c+d)^2 = e^{a-b} (c^2 + 2cd + d^2)",
    "under a sum": r"\sum_{i=1}^n (x_i - a)^2 = \sum_{i=1}^n (x_i^2 + 2a x_i + a^2)",
    "under a log": r"\log a + 2 \log b + \log(c^2) = \log(a b^3 c c)",
    "in an exponent": r"e^{-a^2} e^{-b^2} e^{c} = e^{c - a^2 - 2b^2}",
    "an array": r"(A + B)^T (u + v) = A^T u + A^T v + B^T u - B^T v",
    "a symbol that should cancel": r"(a+b)^2 = (a+b+c)^2 - 2c(a+b) + c^2",
    "a factor that should vanish": r"(a+b)^2 = a^2 + 2ab + b^2 + c (2a + 3b - (a + b) - (a + b))",
    "a symbol that an integral loses": r"a + a = 2a \int_0^\infty \lambda e^{-2 \lambda t} dt",
    "beside a density": r"\log p(u, v) + 2 \log q(u) = \log p(u \mid v) + \log p(v) + 3 \log q(u)",
    "a law that should cancel": r"\log q(u) + c = \log(q(u) p(v)) + \log p(v) + c",
    "an index": r"\sum_{i=1}^n x_i (y_j + b) = y_j \sum_{i=1}^n x_i + b \sum_{i=1}^n x_j",
}


@pytest.mark.parametrize("step", WRONG.values(), ids=list(WRONG))
def test_the_repair_is_the_one_that_a_full_search_finds(
    step: str, audit: Audit, monkeypatch: pytest.MonkeyPatch
) -> None:
    claims = audit(f"$$s = {step}$$")
    monkeypatch.setattr(blame, "cleared", lambda *_: [])
    assert claims[-1].repair
    assert claims == audit(f"$$s = {step}$$")


def test_fewer_changes_are_tried(audit: Audit, monkeypatch: pytest.MonkeyPatch) -> None:
    note, screened, tried = r"$$s = (a+b)^2 + (c+d)^2 = a^2 + 2ab + b^2 + c^2 + d^2$$", repair._is_screened_out, []
    monkeypatch.setattr(repair, "_is_screened_out", lambda *args: tried.append(args) or screened(*args))
    audit(note)
    with_alibis = len(tried)
    monkeypatch.setattr(blame, "cleared", lambda *_: [])
    audit(note)
    assert 0 < with_alibis < len(tried) - with_alibis
