import pytest

from verify.documents import Span, parse_document


def spans(text: str, *kinds: str, name: str = "note.md") -> list[Span]:
    return [span for span in parse_document(text, name).spans if span.kind in kinds]


def formulas(text: str) -> list[str]:
    return [span.text for span in spans(text, "inline", "display") if not span.problem]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $$x$$ be $$y$$.", ["x", "y"]),
        ("so $ a + b $ and $c$$d$", ["a + b", "c", "d"]),
        ("We get\n$$\na\n=\n+ b\n$$.\nNext $c$", ["a\n=\n+ b", "c"]),
        ("$$\na = b\n\n+ c\n$$", ["a = b\n\n+ c"]),
        (r"Take \(x\) and \[y = 2\] or \\(z^2\\)", ["x", "y = 2", "z^2"]),
        ("Thus\n\\begin{align}\na &= b\n\\end{align}", ["\\begin{align}\na &= b\n\\end{align}"]),
        ("```math\na = b\n```", ["a = b"]),
        ("```{math}\n:label: one\na = b\n```", ["a = b"]),
        (":::{math}\na = b\n:::", ["a = b"]),
        ("```{note}\nHere $a$.\n```\nThen $b$", ["a", "b"]),
        ("See $`a_1`$ and {math}`b_2`.", ["a_1", "b_2"]),
        ('<script type="math/tex">a=b</script>', ["a=b"]),
        ("It costs $5 and then $10.", []),
        ("From $5-$10, or $3, $4.", []),
        ("Pay $5 for $x$ units", ["x"]),
        ("花了$5，又花了$10。", []),
        (r"\$x\$ and `$y$` and [a](http://b/$c$d)", []),
        (r"As in \[1\], \[2, 3\] and \[Smith 2001\] \(see below\)", []),
        ("```r\nd$a + d$b\n```", []),
        ("Run\n\n    d$a + d$b\n", []),
        ("- item\n\n    so $a$\n", ["a"]),
        ("<!-- $a$ -->$b$", ["b"]),
        ("| $P(A|B)$ | $\\|x\\|$ | $P(A\\|B)$ |", ["P(A|B)", r"\|x\|", "P(A |B)"]),
        ("> $$\n> a\n> > b\n> $$", ["a\n  > b"]),
        ("> ```math\n> a\n> = b\n> ```", ["a\n  = b"]),
        ("$$\na\n> b\n$$", ["a\n> b"]),
        ("---\ntitle: T\nprice: $a$\n---\n$b$", ["b"]),
        (r"$a &lt; b\_i &#62; c$", ["a < b_i > c"]),
        ("$$a % why\n= b$$ and $p = 5%$", ["a = b", "p = 5%"]),
        (r"$a \text{ if $b$}$", [r"a \text{ if $b$}"]),
        ("$θ²≤1，x$", ["θ²≤1，x"]),
        (r"The mean is \frac{a+b}{2} here.", [r"\frac{a+b}{2}"]),
        (r"$\newcommand{\R}{\mathbb{R}}$ Take $x \in \R$", [r"x \in \mathbb{R}"]),
        ("\\newcommand{\\sq}[1]{\n#1^2}\n\n$\\sq{y}$", ["y^2"]),
        ("---\nmath:\n  '\\dd': '\\mathrm{d}'\nx: 'y'\n---\n$\\dd \\x$", [r"\mathrm{d} \x"]),
        ("---\nheader-includes:\n - \\newcommand{\\k}{c}\n---\n$\\k$", ["c"]),
        (r'<script>M = {macros: {R: "\\mathbb{R}", b: ["{\\bf #1}", 1]}}</script>$\R \b x$', [r"\mathbb{R} {\bf x}"]),
    ],
)
def test_formulas(text: str, expected: list[str]) -> None:
    assert formulas(text) == expected


@pytest.mark.parametrize(
    "broken",
    [
        "$$a = b\n\nThus\n\n",
        "$$\na = b\nand from this we find\n",
        "$$\na = b\n\n",
        "$$a = b\n\n于是\n\n",
        "a = b\n$$\n\n# Next\n\n",
        "Take $a = b and then some more words\n\n",
        "\\[ a = b\n\n",
        "\\begin{align} a &= b\n\n",
    ],
)
def test_an_unclosed_formula_costs_only_itself(broken: str) -> None:
    text = broken + "$$\nc = d\n$$\n\nand $e$, $$f$$"
    assert formulas(text) == ["c = d", "e", "f"]
    assert ["never closed" in span.problem for span in spans(text, "inline", "display") if span.problem] == [True]


def test_a_formula_alone_on_its_lines_is_a_display() -> None:
    found = spans("$a$.\n\nso $$b$$ is\n\n$$c$$ {#eq-c}", "inline", "display")
    assert [span.kind for span in found] == ["display", "inline", "display"]


def test_prose_loses_its_markup_and_keeps_its_paragraphs() -> None:
    text = "**Proof:** a [_good_ idea](/P/x) &amp; \\eqref{e}\n- one\n- two"
    assert [span.text for span in spans(text, "prose")] == ["Proof: a good idea & \\eqref{e}\n\none\n\ntwo"]


def test_a_dash_after_a_formula_is_not_a_bullet() -> None:
    assert [span.text for span in spans("$a$ - the mean", "prose")] == [" - the mean"]


@pytest.mark.parametrize("text", ["::: {.proof}\nEasy.\n:::", "```{prf:proof}\nEasy.\n```"])
def test_theorem_blocks_become_words(text: str) -> None:
    assert "".join(span.text for span in spans(text, "prose")).split() == ["Proof:", "Easy."]


def test_headings() -> None:
    found = spans("One\n===\n\n### Two ###\n\nThree\n---\n", "heading")
    assert [(span.text, span.level) for span in found] == [("One", 1), ("Two", 3), ("Three", 2)]


@pytest.mark.parametrize("info", ["python", "{python}", "{code-cell} ipython3", "{.python .input}", "Py"])
def test_code_names_its_language(info: str) -> None:
    (code,) = spans(f"```{info}\nx = 1\n```\n", "code")
    assert (code.text, code.language) == ("x = 1\n", "python")
