"""What the names of environments and commands mean to a reader."""

import re

DISPLAYS = {
    *("equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "dmath"),
    *("IEEEeqnarray", "aligned", "alignedat", "gathered", "split", "math"),
}
_PARTS = {"array", "cases", "dcases", "matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "smallmatrix"}
MATHEMATICS = rf"(?:{'|'.join(sorted(DISPLAYS | _PARTS))})\*?"

CODE = {"verbatim", "Verbatim", "lstlisting", "minted", "python", "pycode", "pyverbatim", "alltt"}
UNREAD_OPENING = rf"\\begin\{{(?:{'|'.join(sorted(CODE))}|comment|filecontents)\*?\}}|\\iffalse(?![a-zA-Z])"
PICTURES = {"tikzpicture", "tikzcd", "picture", "pspicture", "axis", "forest", "thebibliography"}

HEADINGS = {
    **{"part": 1, "chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4},
    **{"frametitle": 4, "exercise": 4, "problem": 4, "paragraph": 5, "subparagraph": 6},
}
FRAMES = {"frame", "vbframe", "vframe"}

STRUCTURAL = {f"\\{name}" for name in (*HEADINGS, "item", "label", "tag", "ref", "eqref", "left", "right", "par")}
"""Authors redefine these for their look alone."""

_LABELS = {
    "Theorem": "theorem thm theo satz",
    "Lemma": "lemma lem",
    "Proposition": "proposition prop",
    "Corollary": "corollary cor",
    "Claim": "claim fact",
    "Definition": "definition defn def dfn",
    "Assumption": "assumption",
    "Example": "example exmp",
    "Remark": "remark rem",
    "Proof": "proof pf",
    "Solution": "solution sol soln answer loesung",
    "Exercise": "exercise exr problem question",
}
_LABEL_OF = {name: label for label, names in _LABELS.items() for name in names.split()}
_CONDITIONAL = re.compile(r"\\(?:if(?!f\b|thenelse)[a-zA-Z]*|else\b|fi\b)")


def is_mathematics(environment: str) -> bool:
    return environment.rstrip("*") in DISPLAYS or environment.rstrip("*") in _PARTS


def label_of(environment: str) -> str:
    """The words that open a theorem-like block, such as "Proof: ", or nothing for any other block."""
    label = _LABEL_OF.get(environment.rstrip("*").lower())
    return f"{label}: " if label else ""


def end_of_unread(text: str, opening: str, start: int) -> int:
    """Where TeX resumes reading after `opening`, which ends at `start`."""
    if opening == r"\iffalse":
        depth = 0
        for match in _CONDITIONAL.finditer(text, start):
            if not depth and not match[0].startswith(r"\if"):
                return match.end()
            depth += match[0].startswith(r"\if") - (match[0] == r"\fi")
        return len(text)
    if not opening.startswith(r"\begin"):
        return start
    closing = opening.replace("begin", "end", 1)
    end = text.find(closing, start)
    return len(text) if end < 0 else end + len(closing)
