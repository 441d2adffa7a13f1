from collections.abc import Callable
from pathlib import Path

import pytest

import verify
from verify.auditing import cache
from verify.documents import parse_document
from verify.results import Claim, Counterexample, Edit, Place, Repair, Verdict

Write = Callable[[str, str], Path]

PLACE = Place(1, 2, 1, 5, 1, 4, cell=3)
REPAIR = Repair("change θ", "a = a", (Edit(3, 4, "θ", "a"),), safe=True)
EXAMPLE = Counterexample((("θ", "1"),), "1", "2")
CLAIMS = [
    Claim(PLACE, Verdict.REFUTED, "rule", "错", "a = θ", PLACE, ("θ > 0",), 3, 40, EXAMPLE, REPAIR, PLACE, "c", "r"),
    Claim(PLACE, Verdict.GIVEN, "rule", "A definition."),
]


def entry_of(text: str) -> Path:
    return cache.entry_for(parse_document(text, "note.md"))


def test_claims_come_back_as_they_went_in() -> None:
    assert cache.load(entry_of("a")) is None
    cache.store(entry_of("a"), CLAIMS)
    assert repr(cache.load(entry_of("a"))) == repr(CLAIMS)
    assert cache.load(entry_of("b")) is None


@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[:-9], lambda old: old.replace(b"refuted", b"proved")]
)
def test_a_damaged_entry_is_not_believed(damage: Callable[[bytes], bytes]) -> None:
    entry = entry_of("a")
    cache.store(entry, CLAIMS)
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.load(entry) is None


def test_an_entry_under_another_key_is_not_believed() -> None:
    cache.store(entry_of("a"), CLAIMS)
    cache.store(entry_of("b"), [])
    entry_of("a").replace(entry_of("b"))
    assert cache.load(entry_of("b")) is None


def test_a_change_to_the_source_changes_the_key(write: Write, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(cache, "__file__", str(write("package/auditing/cache.py", "")))
    monkeypatch.setattr(cache, "_engine_version", cache._engine_version.__wrapped__)
    write("package/checks/rule.py", "LIMIT = 1")
    before = entry_of("a")
    write("package/checks/rule.py", "LIMIT = 2")
    assert entry_of("a") != before


def test_a_change_to_a_macro_file_is_noticed(write: Write) -> None:
    note = write("note.tex", "\\input{macros}\n$\\twice{a} = a + a$\n")
    write("macros.tex", r"\newcommand{\twice}[1]{2#1}")
    assert verify.audit(note).claims[0].verdict.confirmed
    write("macros.tex", r"\newcommand{\twice}[1]{3#1}")
    assert verify.audit(note).claims[0].verdict is Verdict.REFUTED


def test_a_cache_that_cannot_be_written_is_done_without(write: Write, monkeypatch: pytest.MonkeyPatch) -> None:
    note = write("note.md", "$a + a = 2a$")
    monkeypatch.setenv("VERIFY_CACHE_DIR", str(note))
    assert verify.audit(note).claims[0].verdict.confirmed
