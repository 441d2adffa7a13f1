"""The index of keywords only saves work: it never hides a cue."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.meaning.cues import LANGUAGES, possible_cues
from verify.meaning.keywords import KeywordIndex, keywords


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"\b(gives?|so)\b", [" give", " so"]),
        (r"(very )?small", ["small"]),
        (r"(?<!negative )gain(?=fully)", ["gain"]),
        (r"an? (tall|wide)+ box", [" box"]),
        (r"\bi\.e|\bso\b|\bto ?do", [" i ", " so ", " to"]),
        (r"[(|]left|\(right", ["left", "right"]),
        (r"\bdifferentiable", [" differe"]),
        (r"正?无穷", ["无"]),
        (r"word|\?", []),
        (r"(word|)", []),
    ],
)
def test_keywords_of_a_pattern(pattern: str, expected: list[str]) -> None:
    assert keywords(pattern) == expected


def test_candidates_leave_out_what_cannot_match() -> None:
    index = KeywordIndex({"start": r"\bris", "inside": "ris", "none": r"\?"})
    start, inside, none = index.bits.values()
    assert index.candidates(["a", "surprise"]) == inside | none
    assert index.candidates(["取RİSK"]) == index.candidates(["(rıſ\u212a)"]) == start | inside | none


@pytest.mark.parametrize("name", sorted({name for table in LANGUAGES for name in table}))
@settings(max_examples=6, deadline=None, derandomize=True)
@given(data=st.data())
def test_a_cue_that_matches_is_possible(name: str, data: st.DataObject) -> None:
    pattern = data.draw(st.sampled_from([table[name] for table in LANGUAGES if name in table]))
    text = data.draw(st.from_regex(re.compile(pattern, re.IGNORECASE), fullmatch=True))
    assert possible_cues(text, [name]) or not text.strip()
