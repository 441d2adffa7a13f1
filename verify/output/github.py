"""Workflow commands that GitHub Actions turns into annotations."""

from collections.abc import Sequence

from verify.output import Options
from verify.output.escaping import one_line, printable
from verify.output.evidence import explanation, file_region, line_name
from verify.output.statistics import summary
from verify.reports import FileReport
from verify.results import Claim, Verdict

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def render(reports: Sequence[FileReport], options: Options) -> str:
    findings = [(report.path, claim) for report in reports for claim in report.findings]
    # GitHub shows ten annotations of a kind, so errors go before their copies.
    lines = [_annotation(*finding) for finding in sorted(findings, key=lambda finding: bool(finding[1].caused_by))]
    lines += [_command("error", {"file": report.path}, [report.error]) for report in reports if report.error]
    return "\n".join([*lines, summary(reports)]) + "\n"


def _annotation(path: str, claim: Claim) -> str:
    properties = {"title": f"{claim.verdict} ({claim.rule})", "file": path}
    if place := file_region(claim):
        properties |= {"line": str(place.line), "endLine": str(place.end_line)}
        if place.line == place.end_line:  # GitHub takes columns only within one line.
            properties |= {"col": str(place.column), "endColumn": str(place.end_column)}
    else:
        properties["title"] += f" in {line_name(claim.place)}"
    return _command("error" if claim.verdict is Verdict.REFUTED else "warning", properties, explanation(claim, path))


def _command(level: str, properties: dict[str, str], lines: list[str]) -> str:
    listed = ",".join(f"{name}={printable(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
    message = "\n".join(printable(one_line(line)) for line in lines)
    return f"::{level} {listed}::{message.translate(_MESSAGE_ESCAPES)}"
