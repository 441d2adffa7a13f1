"""SARIF 2.1.0, for code scanning services and editors."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from verify import __version__
from verify.auditing.rules import explain, rule_modules, summarise
from verify.output import Options
from verify.output.evidence import explanation, file_region, is_fixable, line_name
from verify.output.json import dump
from verify.reports import FileReport
from verify.results import Claim, Verdict

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# In a SARIF message, brackets make links and braces make placeholders.
_MESSAGE_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})

type Json = dict[str, Any]


def render(reports: Sequence[FileReport], options: Options) -> str:
    errors = [
        {"level": "error", "message": _message([report.error]), "locations": [_location(report.path)]}
        for report in reports
        if report.error
    ]
    run = {
        "tool": {"driver": {"name": "verify", "version": __version__, "rules": list(map(_rule, rule_modules()))}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": errors}],
        "results": [result for report in reports for result in _results(report)],
    }
    return dump({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(name: str) -> Json:
    manual = {"text": explain(name), "markdown": explain(name)}
    return {"id": name, "shortDescription": {"text": summarise(name)}, "help": manual}


def _results(report: FileReport) -> Iterator[Json]:
    seen: Counter[str] = Counter()
    for claim in report.findings:
        # Without the line number, a finding stays the same one when text is added above it.
        identity = ascii([report.path, claim.rule, "".join(claim.latex.split())])
        seen[identity] += 1
        fingerprint = f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}:{seen[identity]}"
        yield _result(report, claim) | {"partialFingerprints": {"formula/v1": fingerprint}}


def _result(report: FileReport, claim: Claim) -> Json:
    location, lines = _location(report.path), explanation(claim, report.path)
    result: Json = {"ruleId": claim.rule, "level": "error" if claim.verdict is Verdict.REFUTED else "warning"}
    if place := file_region(claim):
        location["physicalLocation"]["region"] = _region(place.line, place.column, place.end_line, place.end_column)
        if is_fixable(claim):
            result["fixes"] = _fixes(report, claim)
    else:
        location["physicalLocation"]["region"] = {"startLine": 1}
        lines.append(f"in {line_name(claim.place)}")
    return result | {"message": _message(lines), "locations": [location], "properties": {"verdict": claim.verdict}}


def _fixes(report: FileReport, claim: Claim) -> list[Json]:
    assert claim.repair and report.document
    position = report.document.position
    replacements = [
        {
            "deletedRegion": _region(*position(edit.start)[:2], *position(edit.end)[:2]),
            "insertedContent": {"text": edit.new},
        }
        for edit in claim.repair.edits
    ]
    change = {"artifactLocation": _artifact(report.path), "replacements": replacements}
    return [{"description": _message([claim.repair.description]), "artifactChanges": [change]}]


def _message(lines: list[str]) -> Json:
    return {"text": "\n".join(lines).translate(_MESSAGE_ESCAPES)}


def _location(path: str) -> Json:
    return {"physicalLocation": {"artifactLocation": _artifact(path)}}


def _artifact(path: str) -> Json:
    file = Path(path)
    return {"uri": file.as_uri() if file.is_absolute() else quote(os.fsencode(file.as_posix()))}


def _region(line: int, column: int, end_line: int, end_column: int) -> Json:
    return {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column}
