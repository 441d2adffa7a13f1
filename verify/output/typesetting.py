"""Brings an author's LaTeX down to what GitHub and latex2mathml can typeset."""

import re

_DROPPED = re.compile(
    r"\\(?:label|tag\*?|[hv]?phantom|[hv]space\*?)\s*\{[^{}]*\}"
    r"|\\(?:nonumber|notag|qedhere|displaybreak|allowbreak|ensuremath|xspace|small|scriptsize|footnotesize)(?![A-Za-z])"
    r"|\\(?:begin|end)\{(?:equation|displaymath|math|subequations)\*?\}"
)
_ROWS = re.compile(
    r"\\(begin|end)\{(?:(?:alignat|alignedat)\*?\}(?:\{\d+\})?|(?:aligned|align|flalign|eqnarray|split|gathered"
    r"|gather|multline)\*?\})"
)
_ROW_SPACING = re.compile(r"\\\\\*?\s*\[\s*-?[\d.]+\s*[a-z]{2}\s*\]")
_REFERENCE = re.compile(r"\\(?:eq|c|auto)?ref\{[^{}]*\}")
_COMMAND = re.compile(r"\\(?:[A-Za-z]+\*?|.)", re.DOTALL)
_SYNONYMS = {
    r"\operatorname": r"\mathrm",
    r"\operatorname*": r"\mathrm",
    r"\mbox": r"\text",
    r"\textnormal": r"\text",
    r"\bm": r"\boldsymbol",
    r"\mathds": r"\mathbb",
    r"\mathbbm": r"\mathbb",
    r"\argmax": r"\mathrm{argmax}",
    r"\argmin": r"\mathrm{argmin}",
    r"\arg": r"\mathrm{arg}",
    "\\ ": r"\;",
    "\\\n": r"\;",
}
# These would let a note restyle the page, link away from it, or expand without end.
_ACTIVE = re.compile(r"\\(?:href|url|style|class|cssId|require|let|[gex]?def|(?:re)?new\w+|DeclareMathOperator)\*?")


def portable(latex: str, rows: str = "aligned") -> str:
    """One line of LaTeX, in which every environment of aligned rows has the name `rows`."""
    latex = _REFERENCE.sub("(*)", _DROPPED.sub(" ", _ROW_SPACING.sub(r"\\\\", latex)))
    latex = _ROWS.sub(rf"\\\1{{{rows}}}", latex)
    latex = " ".join(_COMMAND.sub(lambda found: _command(found[0]), latex).split())
    if not latex.startswith(r"\begin") and _has_loose_rows(latex):
        return rf"\begin{{{rows}}} {latex} \end{{{rows}}}"
    return latex


def _command(name: str) -> str:
    return rf"\text{{{name[1:]}}}" if _ACTIVE.fullmatch(name) else _SYNONYMS.get(name, name)


def _has_loose_rows(latex: str) -> bool:
    """Whether `&` or a row break stands outside every environment and group."""
    depth = 0
    for token in re.findall(r"\\begin|\\end|\\.|[&{}]", latex):
        depth += (token in (r"\begin", "{")) - (token in (r"\end", "}"))
        if depth == 0 and token in ("&", "\\\\"):
            return True
    return False
