"""The rule `code`, on right code in many styles, on wrong code, and on code that it only partly understands."""

from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.checks.rules.code import check_code
from verify.documents import parse_document
from verify.results import Claim, Verdict


def note(*blocks: str, language: str = "python") -> str:
    return "".join(f"Some words.\n\n```{language}\n{dedent(block).strip()}\n```\n\n" for block in blocks)


def audit(text: str) -> list[Claim]:
    document = parse_document(text, "note.md")
    return [claim for span in document.spans if span.kind == "code" for claim in check_code(span, document)]


def fixed(text: str) -> str:
    edits = [edit for claim in audit(text) if claim.repair and claim.repair.safe for edit in claim.repair.edits]
    for edit in sorted(edits, key=lambda edit: -edit.start):
        assert text[edit.start : edit.end] == edit.old
        text = text[: edit.start] + edit.new + text[edit.end :]
    return text


RIDGE = """
def train(X, y, lam, lr):
    w = np.zeros(X.shape[1])
    for _ in range(100):
        r = X @ w - y
        loss = np.mean(r ** 2) / 2 + lam / 2 * w @ w
        grad = X.T @ r / len(y) + lam * w
        w -= lr * grad
    return w
"""
FUNCTIONS = """
def sigmoid(z):
    return 1 / (1 + np.exp(-z))

def cost(theta, X, y):
    h = sigmoid(X.dot(theta))
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))

def gradient(theta, X, y):
    return X.T.dot(sigmoid(X.dot(theta)) - y) / len(y)
"""
LOOP = """
for step in range(500):
    g = gradient(theta, X, y)
    theta = theta - 0.1 * g
    print(cost(theta, X, y))
"""
BIAS = """
for epoch in range(epochs):
    y_hat = w * x + b
    loss = ((y - y_hat) ** 2).mean()
    dw = -2 * np.mean(x * (y - y_hat))
    db = -2 * np.mean(y - y_hat)
    w = w - rate * dw
    b = b - rate * db
"""

RIGHT = {
    "ridge": (RIDGE, 2),
    "a factor on the whole gradient": (RIDGE.replace("X.T @ r / len(y) + lam * w", "X.T @ r + len(y) * lam * w"), 2),
    "penalty in the update": (RIDGE.replace(" + lam * w", "").replace("lr * grad", "lr * (grad + lam * w)"), 1),
    "no gradient variable": (RIDGE.replace("grad =", "slope =").replace("lr * grad", "lr * slope"), 1),
    "norm": (RIDGE.replace("w @ w", "np.linalg.norm(w) ** 2"), 2),
    "functions": (FUNCTIONS, 1),
    "functions and a loop": (FUNCTIONS + LOOP, 2),
    "a call inside the update": (FUNCTIONS + LOOP.replace("* g", "* gradient(theta, X, y)"), 2),
    "scalar parameters": (BIAS, 4),
    "negative gradient, added": (
        RIDGE.replace("X.T @ r / len(y) + lam", "-X.T @ r / len(y) - lam").replace("-=", "+="),
        2,
    ),
    "ascent on a likelihood": (
        """
        while not done:
            z = np.dot(features, weights)
            log_likelihood = np.sum(target * z - np.log(1 + np.exp(z)))
            gradient = np.dot(features.T, target - expit(z))
            weights += step * gradient
        """,
        2,
    ),
    "samples in columns": (
        """
        def propagate(w, b, X, Y):
            m = X.shape[1]
            A = 1 / (1 + np.exp(-(np.dot(w.T, X) + b)))
            cost = -1 / m * np.sum(Y * np.log(A) + (1 - Y) * np.log(1 - A))
            dw = 1 / m * np.dot(X, (A - Y).T)
            db = 1 / m * np.sum(A - Y)
            return dw, db, cost
        """,
        2,
    ),
    "a class": (
        """
        class Model:
            def predict(self, X):
                return X @ self.w + self.b
            def fit(self, X, y):
                n, d = X.shape
                self.w = np.zeros(d)
                for _ in range(self.steps):
                    error = self.predict(X) - y
                    loss = np.sum(error ** 2) / (2 * n)
                    grad_w = (error[:, None] * X).mean(axis=0)
                    self.w -= self.lr * grad_w
                    self.b -= self.lr * error.mean()
        """,
        3,
    ),
    "labels that are 0 or 1": (
        """
        loss = np.sum(np.log1p(np.exp(-(2 * y - 1) * (X @ w))))
        grad = X.T @ (expit(X @ w) - y)
        """,
        1,
    ),
    "prompts": (">>> loss = (w - 3) ** 2\n>>> grad = 2 * (w - 3)\n>>> grad\n4.0", 1),
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_code_is_confirmed(name: str) -> None:
    code, count = RIGHT[name]
    assert [claim.verdict.confirmed for claim in audit(note(code))] == [True] * count


WRONG = {
    "sum against mean": (RIDGE, "X.T @ r / len(y)", "X.T @ r"),
    "penalty inside the mean": (
        RIDGE.replace("** 2) / 2 + lam / 2 * w @ w", "** 2 + lam * w @ w) / 2"),
        "X.T @ r / len(y)",
        "X.T @ r",
    ),
    "a script that makes its data": (
        "X = rng.normal(size=(50, 3))\ny = X @ truth + 10 * rng.normal(size=50)\nlam = 0.1\n"
        "loss = np.sum((X @ w - y) ** 2) + lam * w @ w\ngrad = X.T @ (X @ w - y) + lam * w",
        "+ lam * w @ w\ngrad = X.T @ (X @ w - y) +",
        "+ lam * w @ w\ngrad = X.T @ (X @ w - y) -",
    ),
    "sign of the penalty": (RIDGE, "+ lam * w", "- lam * w"),
    "factor on the penalty": (RIDGE, "+ lam * w", "+ 2 * lam * w"),
    "forgotten penalty": (RIDGE, " / len(y) + lam * w", " / len(y)"),
    "climbing update": (RIDGE, "w -= lr", "w += lr"),
    "reversed residual": (FUNCTIONS, "sigmoid(X.dot(theta)) - y", "y - sigmoid(X.dot(theta))"),
    "reversed residual, called in a loop": (FUNCTIONS + LOOP, "sigmoid(X.dot(theta)) - y", "y - sigmoid(X.dot(theta))"),
    "forgotten sigmoid": (FUNCTIONS, "sigmoid(X.dot(theta)) - y", "X.dot(theta) - y"),
    "lost minus": (BIAS, "db = -2", "db = 2"),
    "forgotten input": (BIAS, "x * (y - y_hat)", "(y - y_hat)"),
}


@pytest.mark.parametrize("name", WRONG)
def test_wrong_code_is_refuted_once_on_its_line(name: str) -> None:
    code, right, wrong = WRONG[name]
    text = note(code.replace(right, wrong))
    (finding,) = [claim for claim in audit(text) if claim.verdict is Verdict.REFUTED]
    assert wrong.splitlines()[-1] in text.splitlines()[finding.place.line - 1]
    assert finding.counterexample


@pytest.mark.parametrize("name", ["penalty inside the mean", "climbing update", "reversed residual", "lost minus"])
def test_a_safe_repair_makes_the_code_hold(name: str) -> None:
    code, right, wrong = WRONG[name]
    assert {claim.verdict.confirmed for claim in audit(fixed(note(code.replace(right, wrong))))} == {True}


def test_a_repair_is_not_safe_when_the_loss_could_be_the_wrong_one() -> None:
    (finding,) = audit(note(RIDGE.replace("+ lam * w", "- lam * w")))
    assert finding.repair and not finding.repair.safe


UNSURE = {
    "weight decay that the loss does not show": RIDGE.replace(" + lam / 2 * w @ w", ""),
    "a size that is passed in": RIDGE.replace("len(y)", "m"),
    "a size that is typed in": RIDGE.replace("len(y)", "100"),
    "decay in a statement of its own": RIDGE.replace(" + lam * w", "").replace("w -= lr", "w *= 1 - lr * lam; w -= lr"),
    "an entry changed in place": RIDGE.replace(" + lam * w", "; grad[1:] += lam * w[1:]"),
    "a branch": RIDGE.replace(" + lam * w", "\n        if lam:\n            grad = grad + lam * w"),
    "momentum": RIDGE.replace("w -= lr * grad", "v = 0.9 * v - lr * grad; w += v"),
    "Newton's step": RIDGE.replace("lr * grad", "np.linalg.solve(X.T @ X, grad)"),
    "a normalised step": RIDGE.replace("lr * grad", "lr * grad / np.linalg.norm(grad)"),
    "a root of the loss": "loss = np.sqrt(np.mean((X @ w - y) ** 2))\ngrad = X.T @ (X @ w - y)",
    "a guard in the logarithm": FUNCTIONS.replace("np.log(h)", "np.log(h + 1e-9)"),
    "a named guard": FUNCTIONS.replace("np.log(h)", "np.log(h + eps)"),
    "a symmetric matrix": "loss = w @ A @ w / 2 - b @ w\ngrad = A @ w - b",
    "columns that broadcast": "loss = np.mean((X @ w - y) ** 2)\ngrad = np.mean((X @ w - y) * X, axis=0)",
    "a mini-batch": "loss = np.mean((X @ w - y) ** 2)\ngrad = X[rows].T @ (X[rows] @ w - y[rows])",
    "a metric": "mse = np.mean((expit(X @ w) - y) ** 2)\ngrad = X.T @ (expit(X @ w) - y)",
    "softmax with one-hot labels": ("p = np.exp(z) / np.sum(np.exp(z))\nloss = -np.sum(y * np.log(p))\ngrad_z = p - y"),
    "automatic differentiation": "for X, y in data:\n    loss = net(X, w)\n    loss.backward()\n    w -= lr * w.grad",
    "a function that calls itself": "def f(w):\n    return f(w)\nloss = f(w)\ngrad = 2 * w",
    "two layers": """
        for _ in range(9):
            h = np.tanh(X @ W1)
            out = h @ W2
            loss = np.sum((out - y) ** 2)
            grad_W2 = 2 * h.T @ (out - y)
            grad_W1 = X.T @ ((2 * (out - y) @ W2.T) * (1 - h ** 2))
            W1 -= lr * grad_W1
            W2 -= lr * grad_W2
        """,
}


@pytest.mark.parametrize("name", UNSURE)
def test_right_code_that_is_only_partly_understood_raises_no_alarm(name: str) -> None:
    verdicts = {claim.verdict for claim in audit(note(UNSURE[name]))}
    assert verdicts <= {Verdict.PROVED, Verdict.TESTED, Verdict.UNCHECKED}


def test_functions_of_earlier_blocks_are_in_scope() -> None:
    blocks = FUNCTIONS.strip().split("\n\n")
    assert [claim.verdict.confirmed for claim in audit(note(*blocks, LOOP))] == [True] * 3


def test_lost_indentation_is_one_slip_and_does_not_stop_the_check() -> None:
    text = note(RIDGE.replace("\n    ", "\n").replace("lr * grad", "lr * grad  # 下降"))
    slip, *rest = audit(text)
    assert (slip.verdict, slip.place.line) == (Verdict.SLIP, 4)
    assert [claim.verdict.confirmed for claim in rest] == [True, True]
    assert fixed(text) == note(RIDGE.replace("lr * grad", "lr * grad  # 下降"))


@pytest.mark.parametrize(
    "text", [note(RIDGE, language="r"), note("x = 1\nprint(x)"), note("the loss is small (see above"), note("loss = 1")]
)
def test_other_code_makes_no_claim(text: str) -> None:
    assert audit(text) == []


def test_nothing_is_executed(tmp_path: pytest.TempPathFactory) -> None:
    marker = f"{tmp_path}/ran"
    claims = audit(note(f"loss = w ** 2 + len(open({marker!r}, 'w').name) * w\ngrad = 2 * w"))
    assert [claim.verdict for claim in claims] == [Verdict.UNCHECKED]
    with pytest.raises(FileNotFoundError):
        open(marker).close()  # noqa: PTH123


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from([RIDGE, FUNCTIONS + LOOP, BIAS]),
    st.integers(0, 400),
    st.integers(0, 12),
    st.text("()[]:,.=*- \n1w", max_size=3),
)
def test_damaged_code_never_crashes_and_places_stay_inside_the_note(code: str, at: int, length: int, new: str) -> None:
    text = note(code[:at] + new + code[at + length :])
    assert all(0 <= claim.place.start < claim.place.end <= len(text) for claim in audit(text))
