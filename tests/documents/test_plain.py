import pytest

from verify.documents import Span, parse_document


def spans(text: str, *kinds: str) -> list[Span]:
    return [span for span in parse_document(text, "note.txt").spans if span.kind in kinds]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"于是u=\frac{a}{b}成立，而v_i>0。", [r"u=\frac{a}{b}", "v_i>0"]),
        (r"The slope is \frac{dy}{dx} = 2x, which is zero at x = 0.", [r"\frac{dy}{dx} = 2x", "x = 0"]),
        (r"We have a = b + c and a good bound (namely c \le 1).", ["a = b + c", r"c \le 1"]),
        (r"So Var(X) = np(1-p) if X is binomial, i.e. it's a sum.", ["Var(X) = np(1-p)", "X"]),
        (r"Then l = nlog\sigma + exp(-t) dx holds", [r"l = nlog\sigma + exp(-t) dx"]),
        (r"Hence loss = \sum_i e_i^2. Next", [r"loss = \sum_i e_i^2"]),
        (r"Since y = ax + by we are done", ["y = ax + by"]),
        (r"Take the OLS \beta = 2 here", [r"\beta = 2"]),
        (r"where A is symmetric and I think so", ["A"]),
        ("已知θ²≤1且f（x）＝x²（见上）", ["θ²≤1", "f（x）＝x²"]),
        (r"记f(x;w)=x_{\text{总 和}}；完", [r"f(x;w)=x_{\text{总 和}}"]),
        (r"取q(a，b)=1，r=2", ["q(a，b)=1", "r=2"]),
        (r"A = \begin{pmatrix} 1 \\ 2 \end{pmatrix} is tall", [r"A = \begin{pmatrix} 1 \\ 2 \end{pmatrix}"]),
        (r"u = \left. f \right|_0^1 here", [r"u = \left. f \right|_0^1"]),
        ("y = (a+b)^2\n= a^2 +\n2ab + b^2", ["y = (a+b)^2", "= a^2 +\n2ab + b^2"]),
        ("- x = 1\n(2) y = 2\n-z = 3", ["x = 1", "y = 2", "-z = 3"]),
        (r"设$a=b$，则c=\pi", ["a=b", r"c=\pi"]),
        (r"则w=\sum_i(a_i-f(b_i)c", [r"w=\sum_i(a_i-f(b_i)c"]),
        ("总误差 = a_1 + b", ["a_1 + b"]),
        ("P(k=1) = g(t) P(k=0) = 1-g(t)", ["P(k=1) = g(t)", "P(k=0) = 1-g(t)"]),
        ("p(x,y) = p(x) p(y|x) = p(y) p(x|y)", ["p(x,y) = p(x) p(y|x) = p(y) p(x|y)"]),
        ("Set learning_rate for L2-norm, see http://a.b/c_d?e=1 (page 3).", []),
    ],
)
def test_formulas(text: str, expected: list[str]) -> None:
    assert [span.text for span in spans(text, "inline", "display")] == expected


@pytest.mark.parametrize("text", ["y = 2 * learning rate", "误差+a=b"])
def test_a_formula_cut_short_by_words_is_not_passed_on_as_whole(text: str) -> None:
    assert [span.problem for span in spans(text, "inline", "display")] == ["part of it is written in words"]


@pytest.mark.parametrize(
    "code",
    [
        "    def step(w):\n    g = 2 * w  # 梯度\n\n    return w - g",
        "def step(w):\n    return w - 1",
        "    rate = 0.1\n    w = np.zeros(3)",
        "import numpy as np\nw = np.ones(2)\nprint(w)",
    ],
)
def test_python_is_one_span_from_the_start_of_its_line(code: str) -> None:
    text = f"代码如下：\n\n{code}\n\n于是a=b"
    assert [(span.text, span.start) for span in spans(text, "code")] == [(code, 7)]
    assert [span.text for span in spans(text, "inline")] == ["a=b"]


def test_numbered_titles_are_headings_and_list_items_are_not() -> None:
    text = "一、引言\n\n2.1 The model\n\n1. Take a sample\n2. Average it\n\n3、令x=1\n\n0.5 is small"
    assert [(span.text, span.level) for span in spans(text, "heading")] == [("一、引言", 1), ("2.1 The model", 2)]
