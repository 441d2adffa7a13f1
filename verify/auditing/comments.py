"""The author's comments that silence claims. Those that start with `assume` are the engine's."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.auditing.rules import rule_modules, unknown_name
from verify.documents.model import Document, Span
from verify.results import Claim

COMMANDS = ("assume", "ignore", "ignore-file", "off", "on")
_REASON = re.compile(r"(?:^|\s)(?:--|—).*", re.DOTALL)
_VISIBLE = re.compile(r"\S")


class BadComment(ValueError):
    def __init__(self, offset: int, message: str) -> None:
        super().__init__(message)
        self.offset = offset


@dataclass(frozen=True)
class Silence:
    """Silences the claims of `rules`, or of any rule, that touch `source[start:end]`."""

    start: int
    end: int
    rules: tuple[str, ...]

    def covers(self, claim: Claim) -> bool:
        touches = claim.place.start < self.end and self.start < claim.place.end
        return touches and (not self.rules or claim.rule in self.rules)


def read_silences(document: Document) -> list[Silence]:
    silences: list[Silence] = []
    switched_off: list[Silence] = []
    content = [span for span in document.spans if span.kind != "directive" and span.text.strip()]
    for span, command, rules in _commands(document):
        if command == "ignore":
            silences.append(Silence(*_target(span, document.source, content), rules))
        elif command == "ignore-file":
            silences.append(Silence(0, len(document.source), rules))
        elif command == "off":
            switched_off.append(Silence(span.end, len(document.source), rules))
        elif rules or not switched_off:
            raise BadComment(span.start, "'on' takes no rules" if rules else "'on' has no 'off' before it")
        else:
            opened = switched_off.pop()
            silences.append(Silence(opened.start, span.start, opened.rules))
    return silences + switched_off


def _commands(document: Document) -> Iterator[tuple[Span, str, tuple[str, ...]]]:
    for span in document.spans:
        if span.kind != "directive" or span.text.lstrip().startswith("assume"):
            continue
        command, *rules = re.findall(r"[^\s,，]+", _REASON.sub("", span.text)) or [""]
        if command not in COMMANDS:
            raise BadComment(span.start, unknown_name("comment", command, COMMANDS))
        for rule in rules:
            if rule not in rule_modules():
                raise BadComment(span.start, unknown_name("rule", rule, rule_modules()) + " (a reason follows ' -- ')")
        yield span, command, tuple(rules)


def _target(comment: Span, source: str, content: Sequence[Span]) -> tuple[int, int]:
    """The comment's own line if text precedes it there, or else the next line with any formula that starts on it."""
    line_start = source.rfind("\n", 0, comment.start) + 1
    following = bisect_left(content, comment.start, key=lambda span: span.start)
    before = content[following - 1] if following else None
    if before and before.end > comment.start and before.kind in ("inline", "display", "code"):
        if source[line_start : comment.start].partition("verify:")[0].strip(" \t%#"):
            return line_start, comment.start
        return comment.end, _end_of_next_line(source, comment.end)
    if before and before.end > line_start and source[line_start : min(before.end, comment.start)].strip():
        return line_start, comment.start
    if following == len(content):
        return comment.end, comment.end
    end = _end_of_next_line(source, content[following].start)
    last = content[bisect_left(content, end, key=lambda span: span.start) - 1]
    return comment.end, end if last.kind == "prose" else max(end, last.end)


def _end_of_next_line(source: str, offset: int) -> int:
    visible = _VISIBLE.search(source, offset)
    end = source.find("\n", visible.start()) if visible else -1
    return len(source) if end < 0 else end
