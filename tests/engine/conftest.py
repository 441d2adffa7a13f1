import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from verify.documents import parse_document
from verify.driver import check_document
from verify.results import Claim

# The generators of false steps and of noise are shared with the benchmarks.
sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))


@pytest.fixture
def audit() -> Callable[..., list[Claim]]:
    return lambda text, name="note.md": check_document(parse_document(text, name))


@pytest.fixture
def confirms(audit: Callable[..., list[Claim]]) -> Callable[..., list[bool]]:
    """Whether the last claim of a note is confirmed, with each filling in place of its @."""
    return lambda text, *fillings: [audit(text.replace("@", each))[-1].verdict.confirmed for each in fillings]
