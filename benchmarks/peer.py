r"""Times Math-Verify on the chain rows of a folder of notes, and `verify audit` on every claim in it.

A chain row is a line that opens with `&=` or the like. Math-Verify compares it with the expression before it.
Install `math-verify` in an environment of its own, and pass that environment's interpreter.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from processes import measure, measure_audit

from verify.documents import find_notes

EQUALS = r"(?:&\s*(?:=|\\(?:overset|stackrel)\{.*?\}\{=\})|=\s*&)"
CHAIN_ROW = re.compile(r"\s*(?:\\\\\s*)?" + EQUALS)
_OPENING = re.compile(EQUALS + r"|\$\$|\\begin\{(?:align|split|eqnarray|equation)\w*\*?\}")
_CLOSING = re.compile(_OPENING.pattern + r"|\\end\{(?:align|split|eqnarray|equation)|\\\\[^&\\]*\n[^&\n]*\w[^&\n]*&")
_LAYOUT = re.compile(r"\\(?:label|tag)\{[^}]*\}|\\nonumber|\\notag|\\\\|&|\\[;,]|\\q?quad")
# Its limits are in whole seconds and for each call, so one timer of ours bounds the step.
PEER = """
import json, logging, signal, sys
from math_verify import parse, verify

class Late(BaseException): pass
def late(*_): raise Late
signal.signal(signal.SIGALRM, late)
logging.disable()
confirmed = 0
for sides in json.load(open(sys.argv[1])):
    try:
        signal.alarm(2)
        confirmed += verify(*(parse(f"$${side}$$", parsing_timeout=None) for side in sides), timeout_seconds=None)
        signal.alarm(0)
    except Late:
        pass
print(confirmed)
"""


class Row(NamedTuple):
    path: str
    line: int
    before: str
    after: str


def chain_rows(path: str) -> list[Row]:
    text = Path(path).read_text(encoding="utf-8")
    rows, offset = [], 0
    for number, line in enumerate(text.split("\n"), 1):
        if sign := CHAIN_ROW.match(line):
            before = _OPENING.split(text[:offset])[-1]
            after = _CLOSING.split(text[offset + sign.end() :], maxsplit=1)[0]
            rows.append(Row(path, number, _bare(before), _bare(after)))
        offset += len(line) + 1
    return rows


def _bare(latex: str) -> str:
    """Without the layout of the chain. A matrix or a list of cases needs its own."""
    return " ".join((latex if r"\begin" in latex else _LAYOUT.sub(" ", latex)).split()).rstrip(".,\\ ")


def confirmed_lines(report: str) -> set[tuple[str, int]]:
    return {
        (file["path"], claim["line"])
        for file in json.loads(report)["files"]
        for claim in file["claims"]
        if claim["verdict"] in ("proved", "tested")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="an interpreter that has math-verify")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    rows = [row for path in find_notes([str(options.folder)], []) for row in chain_rows(path)]
    if not rows:
        parser.error(f"no chain rows in {options.folder}")

    with tempfile.NamedTemporaryFile("w", suffix=".json") as steps:
        json.dump([(row.before, row.after) for row in rows], steps)
        steps.flush()
        peer = measure(options.python, "-c", PEER, steps.name)
    ours = measure_audit(options.folder, jobs=2)
    lines = confirmed_lines(ours.output)
    confirmed = sum((row.path, row.line) in lines for row in rows)

    print(f"| Checker | Wall time | CPU time | Peak memory of a process | Of {len(rows):,} chain rows, confirmed |")
    print("|---|---:|---:|---:|---:|")
    for name, run, count in (("Math-Verify", peer, int(peer.output)), ("verify, 2 jobs", ours, confirmed)):
        print(f"| {name} | {run.wall:.1f} s | {run.cpu:.1f} s | {run.megabytes:.0f} MB | {count / len(rows):.1%} |")
    print(f"\nMath-Verify takes {peer.wall / ours.wall:.1f} times as long.")


if __name__ == "__main__":
    main()
