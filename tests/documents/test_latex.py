import pytest

from verify.documents import Span, parse_document


def spans(text: str, *kinds: str) -> list[Span]:
    return [span for span in parse_document(text, "note.tex").spans if span.kind in (kinds or ("inline", "display"))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand{\p}[2][2]{#2^#1} $\p{a}+\p[3]b$", "a^2+b^3"),
        (r"\newcommand*\s{a+b} $2\s$", "2a+b"),
        (r"\def\s{a+b} $\frac\s\s + \frac{1}\s$", r"\frac{a+b}{a+b} + \frac{1}{a+b}"),
        (r"\def\m#1{\alpha#1} $\m x$", r"\alpha x"),
        (r"\def\pair(#1,#2){#1-#2} $\pair(a,b)$", "a-b"),
        (r"\def\a{\b}\def\b{c}\renewcommand{\xi}{\a} $\xi$", "c"),
        (r"\def\a{x}\providecommand{\a}{y} $\a$", "x"),
        (r"\let\old\sum \renewcommand{\sum}{\old\limits} $\sum_i$", r"\sum\limits_i"),
        (r"\def\a{x}\let\b=\a\def\a{y} $\b\a$", "xy"),
        (r"\DeclareMathOperator*{\amax}{arg\,max} $\amax_x$", r"\operatorname*{arg\,max}_x"),
        (
            r"\DeclarePairedDelimiter\n{\lVert}{\rVert} $\n*{x}\n[\big]y$",
            r"\left\lVert x\right\rVert\left\lVert y\right\rVert",
        ),
        (r"\DeclarePairedDelimiterX\ip[2]{(}{)}{#1,#2} $\ip{a}{b}$", r"\left(a,b\right)"),
        (r"\NewDocumentCommand\p{O{2} m}{#2^#1} $\p{a}$", "a^2"),
        (r"\newcommand{\R}{\ensuremath{\mathbb{R}}\xspace} Take \R now", r"\mathbb{R}"),
        (r"\newcommand{\R}{\ensuremath{r}\xspace} $\R$", "r"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a \ee", r"\begin{equation} a \end{equation}"),
        (r"\newenvironment{m}[1]{\[#1=}{\]} \begin{m}{a}b\end{m}", "a=b"),
        (r"\newenvironment{e}{\equation}{\endequation}\begin{e}b\end{e}", r"\begin{equation}b\end{equation}"),
        (r"\newcommand{\eq}[1]{\[#1\]} \eq{a \label{x}}", r"a \label{x}"),
        ("$a % $ b\n + 5\\% \\unknown$", r"a + 5\% \unknown"),
        ("% \\def\\a{x}\n$\\a$", r"\a"),
        (r"\iffalse $a \iff c$ \fi \verb|$| \\[2pt] \$ $b$", "b"),
        (r"$a$ \begin{document} $b$ \end{document} $c$", "b"),
        (r"\begin{tikzpicture} \node {$a$}; \end{tikzpicture} \(b\)", "b"),
    ],
)
def test_formula(text: str, expected: str) -> None:
    assert [(span.text, span.problem) for span in spans(text)] == [(expected, "")]


def test_arguments_keep_their_place_and_a_body_stands_for_the_call() -> None:
    text = r"\def\sq#1{(#1)^2} $1+\sq{ab}$"
    (span,) = spans(text)
    assert span.text == "1+(ab)^2"
    assert [text[slice(*span.source_range(at, at + 1))] for at in (1, 2, 4, 7)] == ["+", r"\sq{ab}", "b", r"\sq{ab}"]


@pytest.mark.parametrize(
    ("definitions", "cause"),
    [
        (r"\def\a{x\a}", "calls itself"),
        (r"\def\b#1{#1#1}\def\a{" + r"\b{" * 30 + "x" + "}" * 31, "limit"),
        (r"\def\a#1{#1}", "lacks an argument"),
        (r"\def\a{" + "x+" * 11_000 + "}", "longer than the limit"),
    ],
    ids=["recursion", "doubling", "argument", "length"],
)
def test_a_bad_macro_costs_only_its_formula(definitions: str, cause: str) -> None:
    bad, good = spans(definitions + r"\def\c{y} $\a$ and $\c$")
    assert cause in bad.problem
    assert (good.text, good.problem) == ("y", "")


def test_prose() -> None:
    text = (
        r"\newtheorem{key}{Key fact}\begin{key}It is \emph{so}~by \eqref{e}\cite{k}.\end{key}"
        r"\begin{proof}\begin{itemize}\item A \item B\end{itemize}\end{proof}"
    )
    paragraphs = [part.strip() for part in spans(text, "prose")[0].text.split("\n\n") if part.strip()]
    assert paragraphs == [r"Key fact: It is so by \eqref{e}.", "Proof:", "A", "B"]


def test_sections_frames_and_exercises_are_headings() -> None:
    text = r"\section*{One} \begin{frame}[t]{Two}\end{frame} \begin{frame}\frametitle{Three}\end{frame}\begin{exercise}"
    assert [(span.text, span.level) for span in spans(text, "heading")] == [
        ("One", 2),
        ("Two", 4),
        ("Three", 4),
        ("Exercise", 4),
    ]


def test_a_listing_is_code_as_written() -> None:
    (code,) = spans(
        "\\def\\n{z}\\begin{lstlisting}[language=Python]\na = '\\n' % $b$\n\\end{lstlisting}", "code", "inline"
    )
    assert (code.text, code.language) == ("a = '\\n' % $b$\n", "python")


def test_a_directive_inside_a_formula_follows_it() -> None:
    found = spans("\\def\\v{x}\\[ a % verify: assume \\v > 0\n = b \\]", "display", "directive")
    assert [" ".join(span.text.split()) for span in found] == ["a = b", "assume x > 0"]
