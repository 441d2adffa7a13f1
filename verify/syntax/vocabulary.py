"""Every spelling that the lexer knows, and the token that it stands for."""

import unicodedata


def _spellings(kind: str, table: dict[str, str]) -> dict[str, tuple[str, str]]:
    return {spelling: (kind, text) for text, spellings in table.items() for spelling in spellings.split()}


def _greek() -> dict[str, str]:
    names = (
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
        "omega"
    )
    table = {}
    for name in names.split():
        unicode_name = name.upper().replace("LAMBDA", "LAMDA")
        capital = name.capitalize()
        table[unicodedata.lookup(f"GREEK SMALL LETTER {unicode_name}")] = rf"\{name} \var{name} \up{name}"
        table[unicodedata.lookup(f"GREEK CAPITAL LETTER {unicode_name}")] = rf"\{capital} \var{capital}"
    # These two are often different functions in one note.
    return table | {"φ": r"\varphi", "ϕ": r"\phi ϕ", "ℓ": r"\ell ℓ", "ε": r"\epsilon \varepsilon ϵ"}


FUNCTIONS = {
    "exp": "exp", "log": "log", "ln": "ln", "lg": "lg", "sin": "sin", "cos": "cos", "tan": "tan", "tanh": "tanh",
    "sinh": "sinh", "cosh": "cosh", "arctan": "arctan", "erf": "erf", "sign": "sign", "sgn": "sign", "det": "det",
    "tr": "tr", "Tr": "tr", "trace": "tr", "diag": "diag", "abs": "abs", "sqrt": "root",
    "arcsin": "", "arccos": "", "cot": "",
}  # fmt: skip
"""Words that take an argument, with or without brackets. One with no name here has a formula in `meaning.library`."""

OPTIMISERS = frozenset({"max", "min", "sup", "inf", "argmax", "argmin"})

BARE_WORDS = (
    "argmax",
    "argmin",
    "arctan",
    "const",
    "sqrt",
    "tanh",
    "exp",
    "log",
    "sin",
    "cos",
    "max",
    "min",
    "arg",
    "ln",
)
"""Recognised inside a run of letters that has no backslash, as in `nlnL`."""

WHOLE_WORDS = frozenset(
    [
        "tr",
        "Tr",
        "Pr",
        "Var",
        "var",
        "Cov",
        "cov",
        "det",
        "lim",
        "tan",
        "erf",
        "sgn",
        "KL",
        "RSS",
        "MSE",
        "SSE",
        "SSR",
        "SST",
        "TSS",
        "ESS",
        "MLE",
        "MAP",
    ]
)
"""Recognised only as a whole run."""

TOKENS: dict[str, tuple[str, str]] = {
    **_spellings("letter", _greek()),
    **_spellings("letter", {"∞": r"\infty ∞", "⊤": r"\top \intercal ⊤", "∅": r"\emptyset \varnothing", "μ": "µ"}),
    **_spellings("word", {name: "\\" + name for name in [*FUNCTIONS, *OPTIMISERS, "arg", "lim", "Pr"]}),
    **_spellings("word", {name: "\\" + name for name in ["sec", "csc", "dim", "Var", "Cov"]}),
    **_spellings(
        "word", {"sum": r"\sum ∑", "prod": r"\prod ∏", "int": r"\int ∫", "iint": r"\iint", "iiint": r"\iiint"}
    ),
    **_spellings("word", {"partial": r"\partial ∂", "nabla": r"\nabla \bigtriangledown \triangledown ∇ ▽"}),
    **_spellings("sign", {"+": "+", "-": "- − – —", "±": r"\pm ±", "∓": r"\mp"}),
    **_spellings("times", {"·": r"\cdot \bullet \cdotp · ⋅ • ∙", "×": r"\times ×", "*": r"* \ast \star ∗"}),
    **_spellings("slash", {"/": r"/ \div ÷"}),
    **_spellings("infix", {"⊙": r"\odot ⊙", "∘": r"\circ ∘", "⊗": r"\otimes ⊗", "⊕": r"\oplus"}),
    **_spellings("infix", {"∪": r"\cup ∪", "∩": r"\cap ∩", "∧": r"\wedge \land", "∨": r"\vee \lor"}),
    **_spellings("accent", {"\u0338": r"\neg \lnot ¬"}),
    **_spellings("infix", {"∖": r"\setminus \backslash"}),
    **_spellings(
        "relation",
        {
            "=": "=",
            ":=": r":= \coloneqq ≔",
            "=:": r"=: \eqqcolon",
            "≡": r"\equiv \triangleq \doteq ≡ ≜",
            "←": r"\leftarrow \gets \longleftarrow ←",
            "→": r"\to \rightarrow \longrightarrow → ->",
            "!=": r"\ne \neq ≠",
            "<": r"< \lt",
            ">": r"> \gt",
            "<=": r"\le \leq \leqslant \leqq ≤ ⩽ <=",
            ">=": r"\ge \geq \geqslant \geqq ≥ ⩾ >=",
            "≈": r"\approx \simeq \cong \approxeq ≈ ≃",
            "∝": r"\propto \varpropto ∝",
            "~": r"\sim \thicksim ∼ ～",
            "∈": r"\in ∈",
            "⊥": r"\perp \bot ⊥ ⫫",
            "other": r"\notin \subset \subseteq \supset \supseteq \ll \gg \succ \succeq \prec \preceq \mapsto \ni "
            r"\lessapprox \gtrapprox \lesssim \gtrsim \nleq \ngeq \subsetneq \leftrightarrow \nsim ⊂ ⊆ ∉",
        },
    ),
    **_spellings(
        "connective",
        {
            "so": r"\Rightarrow \Longrightarrow \implies \Leftrightarrow \Longleftrightarrow \iff \therefore ⇒ ⇔ ⟹ ∴",
            "for": r"\forall \exists \because \Leftarrow ∀ ∃",
        },
    ),
    **_spellings("open", {"(": "(", "[": r"[ \lbrack 【", "{": r"\{ \lbrace", "⟨": r"\langle ⟨"}),
    **_spellings("open", {"⌊": r"\lfloor", "⌈": r"\lceil", "|": r"\lvert", "‖": r"\lVert"}),
    **_spellings("close", {"(": ")", "[": r"] \rbrack 】", "{": r"\} \rbrace", "⟨": r"\rangle ⟩"}),
    **_spellings("close", {"⌊": r"\rfloor", "⌈": r"\rceil", "|": r"\rvert", "‖": r"\rVert"}),
    **_spellings("bar", {"|": r"| \vert \mid ∣", "‖": r"\| \Vert \parallel ‖ ∥"}),
    **_spellings("separator", {",": ", 、", ";": ";", ":": r": \colon", ".": ". 。"}),
    **_spellings("script", {"^": "^", "_": "_"}),
    **_spellings("postfix", {"'": r"' \prime ′ ’", "!": "!", "%": r"\%", "†": r"\dagger"}),
    **_spellings("dots", {"…": r"... \ldots \dots \cdots \dotsb \dotsc \dotsm \ddots \vdots … ⋯"}),
    **_spellings("gap", {"": r"\quad \qquad"}),
    **_spellings("align", {"&": "&"}),
    **_spellings("newline", {"": r"\\ \cr \newline"}),
    **_spellings("brace", {"{": "{", "}": "}"}),
    **_spellings(
        "command",
        {
            "frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
            "sqrt": r"\sqrt √",
            "binom": r"\binom \dbinom \tbinom",
            "over": r"\over",
            "choose": r"\choose",
            "overset": r"\overset \stackrel",
            "underset": r"\underset",
            "underbrace": r"\underbrace \overbrace",
            "not": r"\not",
        },
    ),
    **_spellings(
        "accent",
        {
            "\u0302": r"\hat \widehat",
            "\u0304": r"\bar \overline",
            "\u0303": r"\tilde \widetilde",
            "\u0307": r"\dot",
            "\u0308": r"\ddot",
            "\u030c": r"\check",
            "\u0332": r"\underline",
        },
    ),
}

HAT, BAR = "\u0302", "\u0304"

FONTS = {
    spelling: font
    for font, spellings in {
        "BOLD": r"\mathbf \boldsymbol \bm \pmb \bf \vec \overrightarrow \textbf \mathbold \bold \symbf",
        "SCRIPT": r"\mathcal \mathscr \cal",
        "DOUBLE-STRUCK": r"\mathbb \mathbbm \mathds \Bbb",
        "FRAKTUR": r"\mathfrak",
        "upright": r"\mathrm \operatorname \rm \mathsf \mathtt \mathit \sf",
    }.items()
    for spelling in spellings.split()
}
FONT_SWITCHES = frozenset({r"\bf", r"\cal", r"\rm", r"\sf"})

TEXT_COMMANDS = frozenset(
    [
        r"\text",
        r"\textrm",
        r"\textit",
        r"\textsf",
        r"\texttt",
        r"\mbox",
        r"\hbox",
        r"\textnormal",
        r"\emph",
        r"\intertext",
    ]
)

TEXT_WORDS = frozenset(
    [
        "if",
        "for",
        "where",
        "and",
        "with",
        "or",
        "when",
        "otherwise",
        "else",
        "then",
        "since",
        "as",
        "by",
        "so",
        "given",
        "because",
        "i.e",
        "st",
    ]
)
"""In `\\text`, these are prose and not names."""

SIZES = frozenset(
    [r"\left", r"\right", r"\middle"]
    + [f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")]
)

INVISIBLE = frozenset(
    [
        r"\,",
        r"\;",
        r"\:",
        r"\!",
        r"\>",
        r"~",
        r"\limits",
        r"\nolimits",
        r"\displaystyle",
        r"\textstyle",
        r"\scriptstyle",
        r"\nonumber",
        r"\notag",
        r"\mathop",
        r"\mathrel",
        r"\mathbin",
        r"\mathord",
        r"\boxed",
        r"\enspace",
        r"\thinspace",
        r"\hfill",
        r"\small",
        r"\tiny",
        r"\footnotesize",
        r"\scriptsize",
        r"\large",
        r"\Large",
        r"\hline",
        r"\normalsize",
        r"\allowbreak",
        r"\displaybreak",
        r"\qedhere",
        r"\pause",
        r"\smash",
        r"\mathclap",
        r"\ensuremath",
        r"\cancel",
        r"\relax",
        r"\it",
        r"\/",
    ]
)

INVISIBLE_WITH_ARGUMENT = frozenset(
    [
        r"\hspace",
        r"\vspace",
        r"\phantom",
        r"\hphantom",
        r"\vphantom",
        r"\color",
        r"\textcolor",
        r"\mspace",
        r"\textcircled",
        r"\tag",
        r"\label",
    ]
)

REFERENCES = frozenset([r"\eqref", r"\ref", r"\cref", r"\autoref"])

MATRICES = {"matrix": "", "smallmatrix": "", "array": "", "pmatrix": "(", "bmatrix": "[", "vmatrix": "|"}
"""Each with the bracket that it draws."""
