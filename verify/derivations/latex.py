"""SymPy expressions as the LaTeX of lecture notes, in the subset that GitHub renders."""

from typing import Any

from sympy import Add, Derivative, Expr, Indexed, MatrixSymbol, Mul, Product, S, Sum, count_ops, exp, log
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter, translate

from verify.derivations.symbols import TWO_PI, Inner, i, k


def to_latex(expression: Any) -> str:
    return str(_Printer({"mat_symbol_style": "plain"}).doprint(expression))


def _bracketed(text: str) -> str:
    is_tall = any(command in text for command in (r"\frac", r"\sum", r"\left"))
    return rf"\left({text}\right)" if is_tall else f"({text})"


def _factor_order(factor: Expr) -> tuple[int, int, str]:
    """Constants, then weights and labels, brackets, the entries of an input, and last what reaches to the right."""
    base = factor.as_base_exp()[0]
    if isinstance(factor, Sum | Product | Derivative | log | exp):
        rank = 5
    elif isinstance(base, Indexed):
        rank = 4 if len(base.indices) > 1 else 2
    else:
        rank = 0 if base.is_number else 1 if base.is_Symbol else 3
    return rank, count_ops(base), str(base)


def simplicity(term: Expr) -> tuple[bool, int, list[int]]:
    """Numbers sort first. Among equals, a variable from the end of the alphabet precedes a constant from its start."""
    return not term.is_number, count_ops(term), [-ord(letter) for letter in str(term)]


def _term_order(term: Expr) -> tuple[object, ...]:
    """A sum goes last, where its reach is plain, and the data term precedes a penalty."""
    coefficient, rest = term.as_coeff_Mul()
    return term.is_Order, coefficient.is_negative, term.has(Sum), term.has(Sum) and not term.has(i), simplicity(rest)


class _Printer(LatexPrinter):  # type: ignore[misc]
    def text(self, expression: Any) -> str:
        return str(self._print(expression))

    def operand(self, expression: Expr) -> str:
        return _bracketed(self.text(expression)) if expression.is_Add else self.text(expression)

    def _print_Add(self, total: Expr, order: None = None) -> str:
        first, *rest = [self.text(term) for term in sorted(Add.make_args(total), key=_term_order)]
        return first + "".join(f" - {term[1:].lstrip()}" if term[0] == "-" else f" + {term}" for term in rest)

    def _print_Mul(self, product: Expr) -> str:
        coefficient, rest = product.as_coeff_Mul()
        above, below = [S(abs(coefficient.p))], [S(coefficient.q)]
        for factor in Mul.make_args(rest):
            base, exponent = factor.as_base_exp()
            if factor.is_Pow and exponent.is_number and exponent.is_negative:
                below.append(base**-exponent)
            else:
                above.append(factor)
        sign = "-" if coefficient.is_negative else ""
        if below == [1]:
            return sign + self.factors(above)
        beside = [part for part in above if _stands_beside(part, has_company=len(above) > 2)]
        top, bottom = self.factors([part for part in above if part not in beside], bare=True), self.factors(below, True)
        return rf"{sign}\frac{{{top}}}{{{bottom}}}" + (" " + self.factors(beside) if beside else "")

    def factors(self, factors: list[Expr], bare: bool = False) -> str:
        shown = sorted((factor for factor in factors if factor != 1), key=_factor_order)
        return self.text(shown[0]) if bare and len(shown) == 1 else " ".join(map(self.operand, shown)) or "1"

    def _print_Pow(self, power: Expr) -> str:
        base, exponent = power.args
        if exponent == S.Half:
            return rf"\sqrt{{{self.text(base)}}}"
        if exponent.is_number and exponent.is_negative:
            return rf"\frac{{1}}{{{self.text(base**-exponent)}}}"
        text = self.text(base)
        is_closed = base.is_Symbol or base.is_Function or isinstance(base, Indexed)
        if not is_closed or (not text.endswith((")", "rvert", "]")) and "^" in text) or isinstance(base, Inner):
            text = _bracketed(text)
        return f"{text}^{{{self.text(exponent)}}}"

    def _print_Indexed(self, entry: Expr) -> str:
        """The sample goes on top and the entry below; a whole vector shows no entry."""
        text = self.text(entry.base.label)
        for index in reversed(entry.indices):
            text += "^{(i)}" if index == i else "" if index == k else f"_{self.text(index)}"
        return text

    def _print_Inner(self, inner: Expr) -> str:
        left, right = map(self.text, inner.args)
        return rf"{left}^\top {right}"

    def _print_Abs(self, value: Expr) -> str:
        return rf"\lvert {self.text(value.args[0])} \rvert"

    def _print_Sum(self, total: Expr) -> str:
        sign = r"\sum" if isinstance(total, Sum) else r"\prod"
        heads = [f"{sign}_{{{index}={first}}}^{{{last}}} " for index, first, last in reversed(total.limits)]
        body = self.operand(total.function)
        return "".join(heads) + (_bracketed(body) if body[0] == "-" else body)

    _print_Product = _print_Sum

    def _print_ExpBase(self, power: Expr, exp: None = None) -> str:
        exponent = self.text(power.args[0])
        return r"\exp" + _bracketed(exponent) if _is_tall_exponential(power) else f"e^{{{exponent}}}"

    def _print_log(self, logarithm: Expr) -> str:
        (argument,) = logarithm.args
        is_bare = argument != TWO_PI and (
            argument.is_Atom or isinstance(argument, AppliedUndef) or hasattr(argument, "letter")
        )
        return rf"\log {self.text(argument)}" if is_bare else r"\log" + _bracketed(self.text(argument))

    def _print_Function(self, call: Expr, exp: None = None) -> str:
        return self.letter(call) + _bracketed(", ".join(map(self.text, call.args)))

    def letter(self, call: Expr) -> str:
        return str(getattr(call, "letter", None) or translate(call.func.__name__))

    def _print_Max(self, extreme: Expr) -> str:
        arguments = sorted(extreme.args, key=lambda argument: argument.is_number)
        return rf"\{extreme.func.__name__.lower()}" + _bracketed(", ".join(map(self.text, arguments)))

    _print_Min = _print_Max

    def _print_Derivative(self, derivative: Expr) -> str:
        body, variables = derivative.expr, derivative.variables
        if isinstance(variables[0], MatrixSymbol):
            return rf"\nabla_{{{self.text(variables[0])}}} {self.operand(body)}"
        if body.is_Function and len(body.args) == 1 and set(body.args) == set(variables):
            return self.letter(body) + "'" * len(variables) + _bracketed(self.text(body.args[0]))
        order = f"^{len(variables)}" if len(variables) > 1 else ""
        below = " ".join(rf"\partial {self.text(variable)}" for variable in variables)
        text = self.text(body)
        return rf"\frac{{\partial{order}}}{{{below}}} " + (_bracketed(text) if body.is_Add or body.is_Mul else text)

    def _print_Limit(self, limit: Expr) -> str:
        body, variable, point, _ = limit.args
        return rf"\lim_{{{self.text(variable)} \to {self.text(point)}}} {self.operand(body)}"

    def _print_Order(self, order: Expr) -> str:
        return f"O({self.text(order.expr)})"

    def _print_Mean(self, mean: Expr) -> str:
        return rf"E\left[{self.text(mean.args[0])}\right]"

    def _print_Variance(self, variance: Expr) -> str:
        return r"\mathrm{Var}" + _bracketed(self.text(variance.args[0]))

    def _print_Argmax(self, optimum: Expr) -> str:
        objective, variable = optimum.args
        return rf"\arg\{optimum.func.__name__[3:]}_{{{self.text(variable)}}} {self.operand(objective)}"

    _print_Argmin = _print_Argmax

    def _print_Transpose(self, transpose: Expr) -> str:
        return self.operand(transpose.arg) + r"^\top"

    def _print_Inverse(self, inverse: Expr) -> str:
        return _bracketed(self.text(inverse.arg)) + "^{-1}"

    def _print_MatMul(self, product: Expr) -> str:
        coefficient, matrices = product.as_coeff_matrices()
        prefix = {1: "", -1: "-"}.get(coefficient, self.text(coefficient) + " ")
        return prefix + " ".join(map(self.operand, matrices))

    def _print_MatAdd(self, total: Expr) -> str:
        first, *rest = sorted(map(self.text, total.args), key=lambda term: (term[0] == "-", len(term), term))
        return first + "".join(f" - {term[1:].lstrip()}" if term[0] == "-" else f" + {term}" for term in rest)

    def _print_ZeroMatrix(self, _: Expr) -> str:
        return "0"

    def _print_Piecewise(self, cases: Expr) -> str:
        rows = [
            self.text(value) + " & " + (r"\text{otherwise}" if condition is S.true else self.text(condition))
            for value, condition in cases.args
        ]
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _stands_beside(factor: Expr, *, has_company: bool) -> bool:
    """Whether a factor is written after a fraction, and not on top of it."""
    is_bracket = factor.as_base_exp()[0].is_Add
    return bool(factor.has(Sum, Derivative, log) or _is_tall_exponential(factor) or (is_bracket and has_company))


def _is_tall_exponential(factor: Expr) -> bool:
    return isinstance(factor, exp) and not factor.args[0].as_numer_denom()[1].is_number
