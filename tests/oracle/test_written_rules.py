"""Update rules from notes, run as written."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from verify.cli.app import build_app
from verify.oracle import Diagnosis, Fit, Outcome, fit_note

SQUARES = r"Minimise $J(\theta) = \frac{1}{2} \sum_{i=1}^n (y^{(i)} - \theta^T x^{(i)})^2$."
MATRIX = r"Minimise $J(\beta) = \frac{1}{2n} \|y - X\beta\|^2$ for $X \in \mathbb{R}^{n \times d}$."
LIKELIHOOD = (
    r"Let $g(z) = \frac{1}{1 + e^{-z}}$. Maximise "
    r"$\ell(w) = \sum_{i=1}^m [t_i \log g(w^T u_i) + (1 - t_i) \log(1 - g(w^T u_i))]$."
)
RIDGE = r"Minimise $E(w, b) = \frac{1}{2} \sum_{i=1}^N (w^T x_i + b - t_i)^2 + \frac{\lambda}{2} w^T w$."
LINE = r"Minimise $J = \frac{1}{2m} \sum_{i=1}^m (\theta_0 + \theta_1 x_i - y_i)^2$."
RESIDUALS = r"\sum_{i=1}^n (y^{(i)} - \theta^T x^{(i)}) x_j^{(i)}"

RIGHT = {
    "batch": ("ols", SQUARES, rf"\theta_j := \theta_j + \alpha {RESIDUALS}"),
    "derivative": ("ols", SQUARES, r"\theta_j := \theta_j - \alpha \frac{\partial J}{\partial \theta_j}"),
    "gradient": ("ols", SQUARES, r"\theta \leftarrow \theta - \eta \nabla_\theta J(\theta)"),
    "numeric step size": ("ols", SQUARES, rf"\theta_j := \theta_j + 0.005 {RESIDUALS}"),
    "stochastic": ("ols", SQUARES, r"\theta_j := \theta_j + \alpha (y^{(i)} - \theta^T x^{(i)}) x_j^{(i)}"),
    "no objective": ("ols", "Repeat this.", rf"\theta_j := \theta_j + \alpha {RESIDUALS}"),
    "one example": ("ols", "Repeat this.", r"\theta := \theta + \alpha (y - \theta^T x) x"),
    "letters swapped": (
        "ols",
        r"Minimise $C(x) = \sum_{k=1}^d (x^T y_k - \theta_k)^2$.",
        r"x \leftarrow x - \eta \sum_{k=1}^d (x^T y_k - \theta_k) y_k",
    ),
    "matrices": ("ols", MATRIX, r"\beta \leftarrow \beta - \frac{\eta}{n} X^T (X\beta - y)"),
    "Newton": ("ols", MATRIX, r"\beta \leftarrow \beta - (X^T X)^{-1} X^T (X\beta - y)"),
    "slope of a line": (
        "ols",
        LINE,
        r"\theta_1 := \theta_1 - \frac{\alpha}{m} \sum_{i=1}^m (\theta_0 + \theta_1 x_i - y_i) x_i",
    ),
    "ascent": ("logit", LIKELIHOOD, r"w \leftarrow w + \eta \sum_{i=1}^m (t_i - g(w^T u_i)) u_i"),
    "labels of either sign": (
        "logit",
        r"Minimise $L(w) = \sum_{i=1}^n \log(1 + e^{-y_i w^T x_i})$.",
        r"w \leftarrow w + \eta \sum_{i=1}^n \frac{y_i x_i}{1 + e^{y_i w^T x_i}}",
    ),
    "weight decay": ("ridge", RIDGE, r"w \leftarrow (1 - \eta\lambda) w - \eta \sum_{i=1}^N (w^T x_i + b - t_i) x_i"),
    "bias": ("ridge", RIDGE, r"b \leftarrow b - \eta \sum_{i=1}^N (w^T x_i + b - t_i)"),
    "weights": (
        "wls",
        r"Minimise $J(\theta) = \sum_{i=1}^n c_i (y_i - \theta^T x_i)^2$.",
        r"\theta := \theta + \alpha \sum_{i=1}^n c_i (y_i - \theta^T x_i) x_i",
    ),
    "counts": (
        "poisson",
        r"Maximise $\ell(\beta) = \sum_{i=1}^n (y_i \beta^T x_i - e^{\beta^T x_i})$.",
        r"\beta := \beta + \alpha \sum_{i=1}^n (y_i - e^{\beta^T x_i}) x_i",
    ),
}


def write(folder: Path, context: str, *rules: str) -> str:
    path = folder / "note.md"
    path.write_text("\n\n".join([context, *[f"$${rule}$$" for rule in rules]]) + "\n", "utf-8")
    return str(path)


def run(folder: Path, context: str, rule: str) -> Fit:
    (fit,) = fit_note(write(folder, context, rule))
    return fit


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_rule_agrees_with_the_model_that_it_is_for(name: str, tmp_path: Path) -> None:
    model, context, rule = RIGHT[name]
    fit = run(tmp_path, context, rule)
    assert (fit.verdict, fit.name, fit.line) == (Outcome.AGREES, model, 3), fit.message


WRONG = {
    "climbs the squares": (Outcome.DIVERGES, "batch", "+", "-"),
    "climbs, with no objective": (Outcome.DIVERGES, "no objective", "+", "-"),
    "climbs with a numeric step": (Outcome.DIVERGES, "numeric step size", "+", "-"),
    "climbs one sample at a time": (Outcome.DIVERGES, "stochastic", "+", "-"),
    "descends the likelihood": (Outcome.DIVERGES, "ascent", "+", "-"),
    "forgets the sigmoid": (Outcome.DISAGREES, "ascent", "g(w^T u_i)", "w^T u_i"),
    "decays twice": (Outcome.DISAGREES, "weight decay", r"\eta\lambda", r"2\eta\lambda"),
    "forgets the weights": (Outcome.DISAGREES, "weights", "c_i", ""),
    "is off by a thousandth": (Outcome.DISAGREES, "stochastic", "(y", "(1.001 y"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_rule_is_blamed(name: str, tmp_path: Path) -> None:
    verdict, original, old, new = WRONG[name]
    _, context, rule = RIGHT[original]
    assert run(tmp_path, context, rule.replace(old, new, 1)).verdict is verdict


@pytest.mark.parametrize(
    ("diagnosis", "context", "rule"),
    [
        (Diagnosis.STEP_TOO_LARGE, SQUARES, rf"\theta_j := \theta_j + 0.5 {RESIDUALS}"),
        (Diagnosis.SLOW_CONVERGENCE, SQUARES, rf"\theta_j := \theta_j + 0.000001 {RESIDUALS}"),
        (Diagnosis.UNSUPPORTED_RULE, "Minimise a smooth function $f$.", r"x \leftarrow x - \eta f'(x)"),
        (Diagnosis.UNKNOWN_MODEL, r"Minimise $f(x) = x^4$.", r"x \leftarrow x - 4 \eta x^3"),
    ],
)
def test_a_right_rule_that_cannot_be_compared_is_not_blamed(
    diagnosis: Diagnosis, context: str, rule: str, tmp_path: Path
) -> None:
    fit = run(tmp_path, context, rule)
    assert (fit.verdict, fit.diagnosis) == (Outcome.UNCHECKED, diagnosis)


def test_a_wrong_rule_for_the_bias_does_not_fall_on_the_rule_for_the_weights(tmp_path: Path) -> None:
    path = write(tmp_path, RIDGE, RIGHT["weight decay"][2], RIGHT["bias"][2].replace("b -", "b +", 1))
    assert [fit.verdict for fit in fit_note(path)] == [Outcome.AGREES, Outcome.DIVERGES]


def command(*arguments: str) -> tuple[int, str, str]:
    result = CliRunner().invoke(build_app(["fit"]), ["fit", *arguments])
    return result.exit_code, result.stdout, result.stderr


def test_a_diverging_rule_gives_status_1_and_strict_json(tmp_path: Path) -> None:
    status, output, _ = command(write(tmp_path, SQUARES, RIGHT["batch"][2].replace("+", "-")), "--format", "json")
    (fit,) = json.loads(output, parse_constant=pytest.fail)["fits"]
    assert (status, fit["verdict"], fit["line"]) == (1, "diverges", 3)
    assert {"name", "dataset", "theta", "oracle", "max_error"} <= set(fit)


def test_markdown_has_a_loss_curve_and_its_figure(tmp_path: Path) -> None:
    report = tmp_path / "fits.md"
    assert command(write(tmp_path, *RIGHT["batch"][1:]), "--format", "markdown", "--output", str(report))[0] == 0
    (figure,) = (tmp_path / "fits-figures").iterdir()
    assert "Loss curve: `█" in report.read_text("utf-8")
    assert f"(fits-figures/{figure.name})" in report.read_text("utf-8")


def test_a_missing_note_gets_one_line_and_the_others_still_run(tmp_path: Path) -> None:
    status, output, errors = command(str(tmp_path / "absent.md"), write(tmp_path, *RIGHT["batch"][1:]))
    assert (status, errors.count("\n")) == (2, 1)
    assert "agrees: 1" in output


def test_a_note_without_rules_says_so(tmp_path: Path) -> None:
    assert command(write(tmp_path, "Only words.")) == (0, "No update rule was found.\n", "")
