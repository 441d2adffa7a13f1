"""Every claim with all its evidence, for scripts."""

import json
from collections.abc import Sequence
from typing import Any

from verify.output import Options
from verify.output.statistics import count_reasons, count_rules
from verify.reports import FileReport, count_verdicts
from verify.results import Claim, Place


def render(reports: Sequence[FileReport], options: Options) -> str:
    result = {"schema": 1, "files": [_file(report) for report in reports], "summary": count_verdicts(reports)}
    if options.statistics:
        result["statistics"] = {"rules": count_rules(reports), "unchecked": count_reasons(reports)}
    return dump(result)


def dump(value: object) -> str:
    # GitHub obeys `##[` anywhere in a log. The escape reads back as the same string.
    return json.dumps(value, default=vars).replace("##[", "##\\u005b") + "\n"


def _file(report: FileReport) -> dict[str, Any]:
    claims = [_claim(claim) for claim in report.claims]
    return {"path": report.path, "claims": claims, "silenced": report.silenced, "error": report.error or None}


def _claim(claim: Claim) -> dict[str, Any]:
    """Evidence that a claim lacks is left out."""
    fields = _place(claim.place) | {"verdict": claim.verdict, "rule": claim.rule, "message": claim.message}
    for name, value in vars(claim).items():
        if value and name != "place":
            fields[name] = _place(value) if isinstance(value, Place) else value
    return fields


def _place(place: Place) -> dict[str, Any]:
    fields = {"line": place.line, "column": place.column, "end_line": place.end_line, "end_column": place.end_column}
    return fields if place.cell is None else fields | {"cell": place.cell}
