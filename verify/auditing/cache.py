"""Remembers the claims of each document.

The key is the document as read, so it covers macros from other files, together with this package's source and the
versions of the libraries that decide claims. Settings and comments that silence claims are applied afterwards.
"""

import hashlib
import json
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy from platformdirs import user_cache_path

from verify.documents.model import Document
from verify.results import Claim, Counterexample, Edit, Place, Repair, Verdict

ENGINE_LIBRARIES = ("sympy", "flint", "mpmath")
KEPT_FOR_SECONDS = 30 * 24 * 3600


def entry_for(document: Document) -> Path:
    content = [_engine_version(), Path(document.path).suffix, document.source, document.cells]
    key = _digest(json.dumps([content, [vars(span) for span in document.spans]]).encode())
    return _folder() / key[:2] / f"{key}.claims"


def load(entry: Path) -> list[Claim] | None:
    """None when the entry is absent or damaged."""
    try:
        checksum, _, payload = entry.read_bytes().partition(b"\n")
    except OSError:
        return None
    if checksum != _checksum(entry, payload):
        return None
    return [_claim(fields) for fields in json.loads(payload)]


def store(entry: Path, claims: Sequence[Claim]) -> None:
    payload = json.dumps(claims, default=vars).encode()
    draft = entry.with_suffix(f".{os.getpid()}.claims")
    with suppress(OSError):  # A cache that cannot be written only costs time.
        entry.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(_checksum(entry, payload) + b"\n" + payload)
        draft.replace(entry)
        for neighbour in entry.parent.glob("*.claims"):
            if neighbour.stat().st_mtime < time.time() - KEPT_FOR_SECONDS:
                neighbour.unlink()


def _folder() -> Path:
    if chosen := os.environ.get("VERIFY_CACHE_DIR"):
        return Path(chosen)
    return user_cache_path("verify-notes")


@cache
def _engine_version() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    # importlib.metadata would add a tenth to the start-up; an installed library's folder names its version too.
    homes = {Path(spec.origin).parents[1] for name in ENGINE_LIBRARIES if (spec := find_spec(name)) and spec.origin}
    libraries = [found.name for home in homes for name in ENGINE_LIBRARIES for found in home.glob(f"*{name}-*-info")]
    return _digest(repr([sys.version, sorted(libraries)]).encode() + b"\0".join(map(Path.read_bytes, sources)))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _checksum(entry: Path, payload: bytes) -> bytes:
    return _digest(entry.name.encode() + payload).encode()


def _claim(fields: dict[str, Any]) -> Claim:
    for name in ("place", "fault", "caused_by"):
        fields[name] = fields[name] and Place(**fields[name])
    if example := fields["counterexample"]:
        fields["counterexample"] = Counterexample(**example | {"values": tuple(map(tuple, example["values"]))})
    if repair := fields["repair"]:
        fields["repair"] = Repair(**repair | {"edits": tuple(Edit(**edit) for edit in repair["edits"])})
    fields.update(verdict=Verdict(fields["verdict"]), assumptions=tuple(fields["assumptions"]))
    return Claim(**fields)
