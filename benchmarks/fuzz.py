"""Damages notes and formulas at random for a while, and reports each distinct crash or hang with a small input.

The exit status is 1 if there is any. Needs a POSIX system, for the alarm.
"""

import argparse
import logging
import re
import signal
import sys
import time
import traceback
from pathlib import Path
from random import Random

from steps import false_steps

from verify.documents import UnreadableFile, parse_document
from verify.driver import check_document
from verify.meaning.assumptions import BadAssumption

ROOT = Path(__file__).parents[1]
PATIENCE = 5
"""Seconds of processor time after which an input counts as a hang."""
PIECES = r"""
{ } ( ) [ ] | \| ^ _ ' ! , ; : . & \\ = = = + - / * < > := $ $$ % 0 1 2 0.5 -1 x y i n e d A T E P p f x_i ^T ^{-1}
^{(i)} _{ij} {} () dx \frac \sqrt \sum \sum_{i=1}^n \prod_i \int \int_0^1 \lim_{x\to0} \partial \nabla \nabla_x \log
\exp \max \min_x \arg\max_x \det \binom \left( \right) \left. \right| \mid \cdot \times \odot \dots \infty \to \sim
\approx \propto \le \ne \in \leftarrow \implies \hat \bar \mathbf \mathbb{R} \mathbb{E} \mathcal{N} \text{const}
\text{if} \operatorname{tr} \mathrm{Var} O( \over \quad \overset \underbrace \tag{1} \langle \rangle \{ \} \Gamma \theta
\frac{d}{dx} \begin{aligned} \end{aligned} \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix} θ ² ≤ ， （ 其中
""".split()  # noqa: SIM905
_TOKEN = re.compile(r"\\[A-Za-z]+|[A-Za-z]{3,}|.", re.DOTALL)


class Hang(BaseException):
    """Not an Exception, which the checker would catch."""


class Reraise(logging.Handler):
    """The checker survives a failure in one step and logs it. Here that is a find too."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            raise record.exc_info[1]


def give_up(*_: object) -> None:
    raise Hang


def failure(text: str, name: str) -> str:
    """The kind and place of the failure; empty for none."""
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        claims = check_document(parse_document(text, name))
    except UnreadableFile, BadAssumption:
        return ""
    except Hang:
        return "hang"
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = [each for each in frames if Path(each.filename).is_relative_to(ROOT / "verify")][-1]
        return f"{type(error).__name__} at {Path(frame.filename).relative_to(ROOT)}:{frame.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    edits = [edit for claim in claims if claim.repair for edit in claim.repair.edits]
    if any(text[edit.start : edit.end] != edit.old for edit in edits):
        return "a repair misquotes the note"
    return "" if all(0 <= each.place.start <= each.place.end <= len(text) for each in claims) else "a place is outside"


def damaged(text: str, random: Random) -> str:
    tokens = _TOKEN.findall(text)
    for _ in range(random.randint(1, 2 + len(tokens) // 60)):
        at, source = random.randint(0, len(tokens)), random.randint(0, len(tokens))
        new = random.choice([[], [random.choice(PIECES) + " "], tokens[source : source + random.randint(1, 8)]])
        tokens[at : at + random.choice([0, 1, 1, 3])] = new
    return "".join(tokens)


def shrunk(text: str, name: str, found: str) -> str:
    tokens = _TOKEN.findall(text)
    for size in (64, 16, 4, 3, 2, 1) if found != "hang" else ():
        for at in reversed(range(0, len(tokens), max(size // 2, 1))):
            if failure("".join(fewer := tokens[:at] + tokens[at + size :]), name) == found:
                tokens = fewer
    return "".join(tokens)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, give_up)
    logging.getLogger("verify").setLevel(logging.DEBUG)
    logging.getLogger("verify").addHandler(Reraise())

    paths = sorted([*ROOT.glob("examples/*"), *ROOT.glob("tests/engine/notes/*")])
    notes = [(path.read_text(encoding="utf-8"), path.name) for path in paths if path.suffix != ".toml"]
    random, steps, finds, tried = Random(options.seed), false_steps(options.seed), set(), 0
    deadline = time.monotonic() + options.seconds
    while time.monotonic() < deadline:
        noise = " ".join(random.choices(PIECES, k=random.randint(1, 12)))
        sources = [(f"$${noise}$$", "noise.md"), (f"$${next(steps).latex}$$", "step.md"), random.choice(notes)]
        [(text, name)] = random.choices(sources, weights=[10, 10, 1])
        text, tried = damaged(text, random), tried + 1
        if (found := failure(text, name)) and found not in finds:
            finds.add(found)
            print(f"{found}: {name} {shrunk(text, name, found)!r}", flush=True)
    print(f"{tried:,} inputs, {len(finds)} distinct failures, seed {options.seed}")
    return 1 if finds else 0


if __name__ == "__main__":
    sys.exit(main())
