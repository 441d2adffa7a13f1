"""Counts: the closing line of every audit, and the tables of `--statistics`."""

from collections import Counter
from collections.abc import Sequence

from verify.reports import FileReport, count_verdicts
from verify.results import Verdict

type Table = list[list[str]]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def summary(reports: Sequence[FileReport]) -> str:
    """Names every verdict, even at zero, so that a note that was barely read cannot pass for a clean one."""
    counts = count_verdicts(reports)
    parts = [f"{count} {verdict}" for verdict, count in counts.items()]
    if silenced := sum(report.silenced for report in reports):
        parts.append(f"{silenced} silenced")
    failed = sum(bool(report.error and not report.claims) for report in reports)
    total = f"{counted(sum(counts.values()) + silenced, 'claim')} in {counted(len(reports) - failed, 'note')}"
    return f"{total}: {', '.join(parts)}." + (f" {counted(failed, 'note')} could not be audited." if failed else "")


def count_rules(reports: Sequence[FileReport]) -> dict[str, dict[Verdict, int]]:
    counts = Counter((claim.rule, claim.verdict) for report in reports for claim in report.claims)
    return {rule: {verdict: counts[rule, verdict] for verdict in Verdict} for rule, _ in sorted(counts)}


def count_reasons(reports: Sequence[FileReport]) -> dict[str, int]:
    """Why claims are unchecked, commonest first."""
    unchecked = (claim for report in reports for claim in report.claims if claim.verdict is Verdict.UNCHECKED)
    return dict(Counter(sorted(claim.reason or "other" for claim in unchecked)).most_common())


def tables(reports: Sequence[FileReport]) -> list[Table]:
    """Each starts with its heading row."""
    rules = [[rule, *map(str, counts.values())] for rule, counts in count_rules(reports).items()]
    reasons = [[reason, str(count)] for reason, count in count_reasons(reports).items()]
    both = [["rule", *Verdict], *rules], [["unchecked because", "claims"], *reasons]
    return [table for table in both if len(table) > 1]
