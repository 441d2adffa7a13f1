"""Correct notes with model-labelled lines that hold, and errors to plant in them one at a time."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from verify.documents import parse_document
from verify.driver import check_document
from verify.results import Claim

NOTES = sorted(path for path in (Path(__file__).parent / "notes").iterdir() if path.suffix != ".toml")
CONFIRMED = {"proved", "tested"}
FLAGGED = {"refuted", "slip"}
MAY_BE_SLIPS = ("index", "bound", "transpose")


def labels(note: Path) -> dict[str, Any]:
    return tomllib.loads(note.with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def claims_of(text: str, name: str) -> list[Claim]:
    return check_document(parse_document(text, name))


def verdicts_on(line: int, text: str, note: Path) -> set[str]:
    return {each.verdict for each in claims_of(text, note.name) if each.place.line <= line <= each.place.end_line}


def planted(text: str, plant: dict[str, Any]) -> str:
    lines = text.split("\n")
    assert plant["old"] in lines[plant["line"] - 1]
    lines[plant["line"] - 1] = lines[plant["line"] - 1].replace(plant["old"], plant["new"])
    return "\n".join(lines)


@pytest.mark.parametrize("note", NOTES, ids=lambda note: note.stem)
def test_no_alarm(note: Path) -> None:
    claims = claims_of(note.read_text(encoding="utf-8"), note.name)
    assert [claim.latex for claim in claims if claim.verdict in FLAGGED] == []


@pytest.mark.parametrize("note", NOTES, ids=lambda note: note.stem)
def test_no_plant_is_confirmed(note: Path) -> None:
    text = note.read_text(encoding="utf-8")
    for plant in labels(note)["plant"]:
        wrong = planted(text, plant)
        offset = next(at for at, (old, new) in enumerate(zip(text, wrong, strict=False)) if old != new)
        covering = {
            each.verdict for each in claims_of(wrong, note.name) if each.place.start <= offset <= each.place.end
        }
        assert verdicts_on(plant["line"], wrong, note) & FLAGGED or not covering & CONFIRMED, plant


def test_most_lines_that_hold_are_confirmed() -> None:
    holds = [(note, line) for note in NOTES for line in labels(note)["holds"]]
    missed = [
        (note.name, line)
        for note, line in holds
        if not verdicts_on(line, note.read_text(encoding="utf-8"), note) & CONFIRMED
    ]
    assert len(missed) <= 0.05 * len(holds), missed


def test_most_plants_are_caught() -> None:
    plants = [(note, plant) for note in NOTES for plant in labels(note)["plant"]]
    missed = [
        (note.name, plant)
        for note, plant in plants
        if not verdicts_on(plant["line"], planted(note.read_text(encoding="utf-8"), plant), note)
        & (FLAGGED if plant["kind"] in MAY_BE_SLIPS else {"refuted"})
    ]
    assert len(missed) <= 0.05 * len(plants), missed
