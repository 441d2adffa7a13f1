"""The small changes that might repair an expression: each gives the new term, and the change to the text."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import partial

from verify.checks.sites import OPENING, Change, Site, with_arg
from verify.meaning.lexicon import Lexicon
from verify.meaning.operators import UNSTATED
from verify.syntax.brackets import TextEdit
from verify.syntax.letters import is_bold, is_capital, latex_of, unbold
from verify.terms import ONE, TWO, ZERO, Term, add, div, fn, minus, mul, neg, node, num, power, rational, sym


class Evidence(IntEnum):
    """How surely a step that this edit repairs was wrong, rather than resting on something that we missed."""

    STRONG = 1
    FAIR = 2
    """A stock condition, such as symmetry, could explain it too."""
    WEAK = 3
    """It adds or removes a symbol, which an unstated fact could explain."""


_DIMENSIONS = frozenset("dmnpDMN")
_LINEAR = frozenset({"sum", "integral", "total", "expect"})
type Editor = Callable[[Site], Iterator[Change]]
EDITORS: dict[Evidence, list[tuple[Editor, bool]]] = {evidence: [] for evidence in Evidence}


def editor(evidence: Evidence, *, brings_symbol: bool = False) -> Callable[[Editor], Editor]:
    """An edit that brings in a symbol is tried even in the parts that have an alibi."""

    def register(function: Editor) -> Editor:
        EDITORS[evidence].append((function, brings_symbol))
        return function

    return register


def _is_summand(site: Site) -> bool:
    return site.role in ("side", "add") or (site.role in _LINEAR and site.at == 0)


@editor(Evidence.STRONG)
def short_root(site: Site) -> Iterator[Change]:
    """\\sqrt2\\pi for \\sqrt{2\\pi}."""
    factors = site.term.args if site.term.op == "mul" else ()
    for at, (root, beside) in enumerate(itertools.pairwise(factors)):
        if root.op == "fn" and root.name == "sqrt" and min(root.args[0].start, beside.start) >= 0:
            inside = (
                site.text[root.args[0].start : root.args[0].end]
                + " " * site.text[beside.start].isalpha()
                + site.text[beside.start : beside.end]
            )
            term = mul(*factors[:at], fn("sqrt", mul(root.args[0], beside)), *factors[at + 2 :])
            yield Change(
                term,
                rf"write \sqrt{{{inside}}}",
                (TextEdit(root.start, beside.end, rf"\sqrt{{{inside}}}"),),
                root.start,
                beside.end,
            )


@editor(Evidence.STRONG)
def sign(site: Site) -> Iterator[Change]:
    term, text = site.term, site.text
    if term.op == "neg":
        if found := re.search("[-−–]", text[term.start : max(term.args[0].start, term.start + 1)]):
            at = term.start + found.start()
            is_infix = site.role == "add" and site.at > 0
            yield Change(
                term.args[0],
                "change - to +" if is_infix else "remove the minus",
                (TextEdit(at, at + 1, "+" * is_infix),),
                at,
                at + 1,
            )
    elif site.role == "add" and site.at > 0 and site.parent:
        at = text.rfind("+", max(site.parent.args[site.at - 1].end, 0), term.start)
        yield Change(
            neg(term),
            "change + to -",
            (TextEdit(at, at + 1, "-"),) * (at >= 0),
            max(at, term.start - 3),
            term.start if at < 0 else at + 1,
        )
    elif site.role in ("side", "add") or (
        site.parent and (site.parent.name == "exp" or (site.role == "pow" and site.at == 1))
    ):
        inner = OPENING.match(site.source) if site.role == "fn" else None
        if inner and term.op != "add":
            at = term.start + inner.end()
            yield Change(neg(term), "add a minus", (TextEdit(at, at, "-"),), term.start, term.end)
        else:
            yield site.enclosed(neg(term), "add a minus", "-")


@editor(Evidence.STRONG)
def number(site: Site) -> Iterator[Change]:
    term = site.term
    if term.op != "num" or not term.name.isdigit() or site.role == "sym" or site.source != term.name:
        return
    value = int(term.name)
    others = {int(part.name) for part in site.met("num") if part.name.isdigit() and len(part.name) < 6}
    candidates = [value - 1, value + 1, *sorted(others)[:4], 2 * value, value * value, 3 * value, value // 2]
    is_limit = site.role in ("sum", "prod", "integral")
    is_idle = site.role in ("pow", "mul") or (site.role == "div" and site.at == 1)
    for new in dict.fromkeys(candidates):
        if new != value and (new > 0 or (new == 0 and is_limit)) and (new != 1 or not is_idle):
            yield site.rewritten(num(new), f"change {value} to {new}", str(new))


@editor(Evidence.STRONG)
def numeric_factor(site: Site) -> Iterator[Change]:
    term = site.term
    if term.op == "mul":
        yield from _dropped_factors(site, numeric=True)
    if term.op == "div" and term.args[1].op == "num" and term.args[0].start >= 0 and term.args[0].free:
        top = site.text[term.args[0].start : term.args[0].end]
        is_loose = term.args[0].op in ("add", "neg") and not top.startswith(("(", "\\left"))
        yield site.rewritten(term.args[0], f"do not divide by {term.args[1].name}", f"({top})" if is_loose else top)
    is_exponent = site.parent is not None and (
        site.parent.name == "exp" or (site.role == "call" and len(site.parent.args) == 1)
    )
    if (
        (_is_summand(site) or is_exponent or site.role == "neg")
        and term.op != "neg"
        and (term.op != "num" or site.role == "neg")
        and not site.is_bracketed
        # A factor in front of the sum comes to the same.
        and not (site.role in _LINEAR and site.above and _is_summand(site.above) and not site.above.is_bracketed)
    ):
        yield site.enclosed(mul(TWO, term), "add the factor 2", "2" + site.times)
        yield site.enclosed(mul(div(ONE, TWO), term), "add the factor 1/2", r"\frac{1}{2}" + site.times)


def _dropped_factors(site: Site, *, numeric: bool) -> Iterator[Change]:
    factors = site.term.args
    for at, factor in enumerate(factors):
        if (rational(factor) is not None) == numeric and factor.start >= 0 and factor != ZERO:
            start, end = (
                (factor.start, factors[at + 1].start) if at + 1 < len(factors) else (factors[at - 1].end, factor.end)
            )
            words = f"remove the factor {_short(site.text[factor.start : factor.end])}"
            yield Change(
                mul(*factors[:at], *factors[at + 1 :]), words, (TextEdit(start, end, ""),), factor.start, factor.end
            )


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) < 40 else text[:37] + "..."


def _is_operand(site: Site) -> bool:
    is_limit = site.role in ("sum", "prod", "integral", "total", "diff", "let", "limit", "optimum") and site.at > 0
    return (
        site.role not in ("sym", "tuple", "rel", "entry")
        and not is_limit
        and site.term.op not in ("num", "neg", "tuple", "rel")
    )


@editor(Evidence.STRONG)
def missing_function(site: Site) -> Iterator[Change]:
    term = site.term
    if term.op == "fn" and term.name in ("log", "sqrt") and term.args[0].start >= 0:
        inner = site.text[term.args[0].start : term.args[0].end]
        is_below_slash = site.role == "div" and site.at == 1 and not site.is_in_fraction
        is_loose = term.name == "sqrt" and (term.args[0].op == "add" or (is_below_slash and term.args[0].op == "mul"))
        yield site.rewritten(
            term.args[0], f"remove the {term.name.replace('sqrt', 'root')}", f"({inner})" if is_loose else inner
        )
    if term.op == "fn" and term.name == "exp" and term.args[0].op == "sym" and term.args[0].start >= 0:
        yield site.rewritten(term.args[0], "remove the exponential", written(term.args[0]))
    if not _is_operand(site) or term.op in ("sum", "const") or term.name == "log":
        return
    names = [part.name for part in site.met("fn")]
    spelling = r"\ln" if "ln" in site.text else r"\log"
    if "log" in names:
        is_bare = term.op == "sym" and not site.is_followed
        brackets = ("", "") if site.is_bracketed else (" ", "") if is_bare else (r"\left(", r"\right)")
        yield site.wrapped(fn("log", term), f"add the missing {spelling[1:]}", spelling + brackets[0], brackets[1])
    if ("sqrt" in names or (site.role == "div" and site.at == 1)) and not (term.op == "pow" and term.args[1] == TWO):
        yield site.wrapped(fn("sqrt", term), "add the missing root", r"\sqrt{", "}")


@editor(Evidence.STRONG)
def swap(site: Site) -> Iterator[Change]:
    term = site.term
    if term.op == "optimum" and term.name.startswith("arg") and (found := re.search("max|min", site.source)):
        new = "min" if found[0] == "max" else "max"
        start = term.start + found.start()
        yield Change(
            Term("optimum", term.name.replace(found[0], new), term.args),
            f"change {found[0]} to {new}",
            (TextEdit(start, start + 3, new),),
            start,
            start + 3,
        )
    if term.op == "div" and min(arg.start for arg in term.args) >= 0 and ONE not in term.args:
        top, bottom = term.args
        edits = (
            TextEdit(top.start, top.end, site.text[bottom.start : bottom.end]),
            TextEdit(bottom.start, bottom.end, site.text[top.start : top.end]),
        )
        yield Change(div(bottom, top), "turn the fraction over", edits, term.start, term.end)
    if term.op == "div" and term.args[0].op == "mul" and term.args[1].op == "density":
        (top, bottom), text = term.args, site.text
        for factor in (each for each in top.args if each.op == "density" and min(each.start, bottom.start) >= 0):
            edits = (
                TextEdit(factor.start, factor.end, text[bottom.start : bottom.end]),
                TextEdit(bottom.start, bottom.end, text[factor.start : factor.end]),
            )
            swapped = div(top.with_args(bottom if each is factor else each for each in top.args), factor)
            yield Change(
                swapped, f"swap {_short(edits[1].new)} and {_short(edits[0].new)}", edits, term.start, term.end
            )


@editor(Evidence.STRONG)
def operation(site: Site) -> Iterator[Change]:
    """A product for a quotient, and a count that is off by one."""
    term = site.term
    if (
        term.op == "mul"
        and len(term.args) == 2
        and "/" not in site.text
        and (found := re.search(r"\\cdot|\\times|\*", site.text[term.args[0].end : term.args[1].start]))
    ):
        start = term.args[0].end + found.start()
        yield Change(
            div(*term.args),
            "divide instead of multiplying",
            (TextEdit(start, start + len(found[0]), "/"),),
            term.start,
            term.end,
        )
    is_counted = (site.role == "pow" and site.at == 1) or (
        site.parent is not None and site.parent.name in ("gamma", "digamma")
    )
    if is_counted and term.op in ("add", "sym") and not any(rational(arg) for arg in term.args):
        yield from (
            site.rewritten(add(term, num(step)), f"write {_short(site.source)}{step:+}", f"{site.source}{step:+}")
            for step in (-1, 1)
        )


@editor(Evidence.STRONG)
def loop(site: Site) -> Iterator[Change]:
    """A product that should have become a sum under a log, or the reverse."""
    term, other = site.term, {"sum": "prod", "prod": "sum"}.get(site.term.op)
    if other and site.source.startswith("\\" + term.op) and (term.op == "prod" or site.other.holds("prod")):
        edit = TextEdit(term.start, term.start + len(term.op) + 1, "\\" + other)
        yield Change(node(other, *term.args), f"write \\{other}", (edit,), edit.start, edit.end)


@editor(Evidence.STRONG)
def square_of_sum(site: Site) -> Iterator[Change]:
    """The square of a sum for a sum of squares, and (1 - t)² for 1 - t²."""
    term = site.term
    if term.op != "pow" or term.args[1] != TWO:
        return
    whole = term.args[0]
    if whole.op == "sum":
        part, rebuild = whole.args[0], partial(with_arg, whole, 0)
    elif whole.op == "add" and len(whole.args) == 2 and whole.args[0] == ONE and whole.args[1].op == "neg":
        part, rebuild = whole.args[1].args[0], partial(minus, ONE)
    else:
        return
    if not term.start <= whole.start < part.start:
        return
    inner = site.text[part.start : part.end]
    is_bare = part.op in ("sym", "call") and "^" not in inner
    head = site.text[whole.start : part.start]
    head = head[opening.end() :] if (opening := OPENING.match(head)) else head
    new = head + (f"{inner}^2" if is_bare or OPENING.match(inner) else f"({inner})^2")
    yield site.rewritten(
        rebuild(power(part, TWO)), "move the square inside", new if site.role == "side" else f"({new})"
    )


@editor(Evidence.FAIR)
def reciprocal(site: Site) -> Iterator[Change]:
    if site.role == "side" and site.term.op in ("mul", "sym", "pow") and site.other.holds("div", "integral"):
        yield site.wrapped(div(ONE, site.term), "take the reciprocal", r"\frac{1}{", "}")


@editor(Evidence.FAIR)
def exponent(site: Site) -> Iterator[Change]:
    term = site.term
    if (
        term.op == "pow"
        and term.args[1] == TWO
        and term.args[0].op == "sym"
        and is_capital(term.args[0].name)
        and "I" in map(unbold, site.other.free)
    ):
        return  # A projection equals its square.
    if term.op == "pow" and rational(term.args[1]) is not None and term.args[0].end >= 0:
        start = site.text.rfind("^", term.start, term.args[1].start + 1)
        edit = TextEdit(
            start,
            term.args[1].end
            + (
                site.text[term.args[1].end : term.args[1].end + 1] == "}"
                and "{" in site.text[start : term.args[1].start]
            ),
            "",
        )
        yield Change(term.args[0], "remove the exponent", (edit,) * (start >= 0), term.start, term.end)
    elif (
        _is_operand(site)
        and site.role != "pow"
        and (term.op in ("sym", "call", "norm", "bars", "let", "entry") or site.is_bracketed or site.role == "div")
    ):
        inside = ("(", ")") if "^" in site.source and term.op == "sym" else ("", "")
        yield site.enclosed(power(term, TWO), "add the missing square", inside[0], inside[1] + "^2")
        if any(is_capital(part.name) and not part.args for part in term.walk() if part.op == "sym"):
            yield site.enclosed(power(term, neg(ONE)), "add the missing inverse", inside[0], inside[1] + "^{-1}")


@editor(Evidence.FAIR)
def transpose(site: Site) -> Iterator[Change]:
    term = site.term
    if term.op == "transpose" and term.args[0].end >= 0:
        yield Change(
            term.args[0], "remove the transpose", (TextEdit(term.args[0].end, term.end, ""),), term.start, term.end
        )
    elif (
        term.op == "sym"
        and _is_operand(site)
        and site.role != "transpose"
        # A row cannot be added to a column.
        and (is_capital(term.name) or site.role not in ("add", "neg"))
        and (is_capital(term.name) or is_bold(term.name) or "top" in site.text or "^T" in site.text)
    ):
        inside = ("{", "}") if "^" in site.source else ("", "")
        yield site.wrapped(
            node("transpose", term),
            "add a transpose",
            inside[0],
            inside[1] + (r"^\top " if "top" in site.text else "^T"),
        )
    if (
        term.op == "mul"
        and len(term.args) == 2
        and not any(len(arg.args) == 2 and arg.op == "sym" for arg in term.args)
        and min(arg.start for arg in term.args) >= 0
        and any(map(is_capital, term.free)) | ("^" in site.source)
    ):
        first, second = (site.text[arg.start : arg.end] for arg in term.args)
        yield site.rewritten(mul(*term.args[::-1]), "swap the factors", f"{second} {first}")
        flipped = [arg.args[0] if arg.op == "transpose" else node("transpose", arg) for arg in term.args]
        texts = [
            site.text[new.start : new.end] if new.op != "transpose" else f"{{{site.text[arg.start : arg.end]}}}^T"
            for arg, new in zip(term.args, flipped, strict=True)
        ]
        yield site.rewritten(mul(*flipped[::-1]), "transpose the product", f"{texts[1]} {texts[0]}")
        yield site.rewritten(mul(*flipped), "transpose each factor", " ".join(texts))


@editor(Evidence.FAIR, brings_symbol=True)
def index(site: Site) -> Iterator[Change]:
    term = site.term
    if (
        site.role == "sym"
        and term.op in ("sym", "num")
        and not term.args
        and not any(part.args[1].args for part in site.met("total"))
    ):
        others = sorted(
            name for name in {*site.bound, *site.other.free} if name in site.lexicon.indices and name != term.name
        )
        for name in others[:4]:
            yield site.rewritten(sym(name), f"change the index {term.name} to {name}", latex_of(name))
    elif (
        term.op == "sym"
        and len(term.args) == 2
        and not is_bold(term.name)
        and term.args[0] != term.args[1]
        and min(arg.start for arg in term.args) >= 0
    ):
        edits = tuple(TextEdit(a.start, a.end, site.text[b.start : b.end]) for a, b in (term.args, term.args[::-1]))
        yield Change(term.with_args(term.args[::-1]), "swap the indices", edits, term.start, term.end)
    elif site.role in ("sum", "prod") and site.at == 3:
        if term.op == "sym":
            yield site.rewritten(add(term, neg(ONE)), f"sum to {term.name} - 1", site.source + "-1")
        elif term.op == "add" and len(term.args) == 2 and term.args[0].start >= 0:
            yield site.rewritten(
                term.args[0], f"sum to {term.args[0].name}", site.text[term.args[0].start : term.args[0].end]
            )
    elif site.role == "integral" and site.at == 2 and term == ZERO:
        yield site.rewritten(neg(Term("const", "inf")), "integrate from -∞", r"-\infty")


def are_siblings(first: str, second: str) -> bool:
    """σ_1 and σ_2."""
    (stem, _, label), (other_stem, _, other_label) = first.partition("_"), second.partition("_")
    return stem == other_stem and label != other_label and label.isdigit() and other_label.isdigit()


@editor(Evidence.FAIR, brings_symbol=True)
def sibling(site: Site) -> Iterator[Change]:
    return _other_symbols(site, siblings=True) if site.term.name.partition("_")[2].isdigit() else iter(())


@editor(Evidence.WEAK, brings_symbol=True)
def symbol(site: Site) -> Iterator[Change]:
    """A stray symbol: one that the other side does not have at all."""
    return (
        _other_symbols(site, siblings=False)
        if site.term.name not in site.other.args[0].free or site.other.args[0].op == "div"
        else iter(())
    )


def _other_symbols(site: Site, *, siblings: bool) -> Iterator[Change]:
    term = site.term
    if term.op != "sym" or (not _is_operand(site) and site.role != "tuple"):
        return
    lettered = [sym(name) for name in sorted(site.lexicon.numbered) if siblings]
    others = dict.fromkeys(
        part
        for part in [*site.met("sym"), *lettered]
        if part != term and part.name not in site.lexicon.indices and part.name[0] != UNSTATED
    )
    ranked = sorted(
        (part for part in others if are_siblings(part.name, term.name) == siblings),
        key=lambda part: (part.name[0] != term.name[0], part.name in site.text[site.term.end :]),
    )
    for other in ranked[:4]:
        if other.free - {other.name} <= {*site.bound, *site.other.free}:
            yield site.rewritten(other, f"write {written(other)} for {_short(site.source)}", written(other))


def written(symbol: Term) -> str:
    """LaTeX for a symbol whose indices are single letters or numerals."""
    label = symbol.name.partition("_")[2]
    below = label + "".join(
        latex_of(index.name) + " " * (len(index.name) == 1 and not index.name.isascii())
        for index in symbol.args
        if index.name
    )
    return latex_of(symbol.name) + (f"_{{{below}}}" if below else "")


@editor(Evidence.WEAK, brings_symbol=True)
def factor_or_term(site: Site) -> Iterator[Change]:
    term = site.term
    if term.op == "mul":
        yield from _dropped_factors(site, numeric=False)
    if term.op == "add":
        for at, each in list(enumerate(term.args))[1:]:
            edit = TextEdit(term.args[at - 1].end, each.end, "")
            words = f"remove the term {_short(site.text[each.start : each.end])}"
            yield Change(
                add(*term.args[:at], *term.args[at + 1 :]), words, (edit,) * (edit.start >= 0), each.start, each.end
            )
    if (_is_summand(site) or site.role == "neg") and term.op != "neg":
        factors = [part for part in site.met("sym") if part.name not in site.lexicon.indices]
        yield from _added_factors(site, factors)


@editor(Evidence.FAIR, brings_symbol=True)
def count(site: Site) -> Iterator[Change]:
    """A constant that comes out of a sum or a product is counted once for each term."""
    if (_is_summand(site) or site.role == "neg") and site.term.op != "neg":
        yield from _added_factors(
            site,
            [part.args[3] for part in site.met("sum") + site.met("prod") if part.args[3].op == "sym"],
        )
    products = dict.fromkeys(part.args[3] for part in site.met("prod"))
    if site.role == "mul" and not site.bound and site.term.op in ("sym", "div") and not site.term.holds("sum", "prod"):
        for size in (each for each in products if each.op == "sym" and each.name.isalpha()):
            yield site.enclosed(power(site.term, size), f"raise it to the power {size.name}", "", f"^{size.name} ")
    if site.role in ("side", "add") and site.term.op != "neg" and site.other.args[0].holds("variance", "covariance"):
        for name in sorted((site.other.free - site.term.free) & set("nNm")):
            yield site.wrapped(div(site.term, sym(name)), f"divide by {name}", r"\frac{", f"}}{{{name}}}")
    is_size = site.term.op == "sym" and not site.term.args and site.term.name in {*site.lexicon.sizes, "n"}
    if site.role == "side" and site.source in _DIMENSIONS and site.other.holds("trace"):
        for name in sorted(_DIMENSIONS.intersection(site.lexicon.mentions) - {site.source}):
            yield site.rewritten(sym(name), f"write {name} for {site.source}", name)
    if is_size and site.role in ("mul", "div"):
        new = f"{site.source}-1" if site.is_in_fraction else f"({site.source}-1)"
        yield site.rewritten(add(site.term, neg(ONE)), f"write {site.source} - 1", new)


def _added_factors(site: Site, factors: list[Term]) -> Iterator[Change]:
    for factor in list(dict.fromkeys(factors))[:6]:
        if factor.name[0] != UNSTATED and factor.free - {factor.name} <= {*site.bound, *site.other.free}:
            words = f"add the factor {written(factor)}"
            if site.term == ONE:
                yield site.rewritten(factor, f"write {written(factor)} for 1", written(factor))
            elif factor != site.term:
                yield site.enclosed(mul(factor, site.term), words, written(factor) + site.times)


def changes(
    side: Term,
    other: Term,
    text: str,
    lexicon: Lexicon,
    evidence: Evidence,
    *,
    everywhere: bool = False,
    cleared: Sequence[Term] = (),
) -> Iterator[Change]:
    """Each edit of one kind, applied to the whole side. What both sides share is left alone inside."""
    shared = (
        set()
        if everywhere
        else {part.key for part in other.walk() if len(part.args) > 1 and not (part.op == "div" and part.size == 3)}
    )
    sites, waiting = [], [Site(side, None, 0, text, other, lexicon, ())]
    while waiting:
        site = waiting.pop()
        if site.term.start >= 0:
            sites.append(site)
        if site.term.args and (site.term.key not in shared or site.term.op == "sym" or site.bound):
            waiting += site.below()[::-1]
    sites.sort(key=lambda site: site.term.key in shared)
    innocent = set(map(id, cleared))
    suspects = [site for site in sites if id(site.term) not in innocent]
    for function, brings_symbol in EDITORS[evidence]:
        for site in sites if brings_symbol else suspects:
            for term, description, edits, start, end in function(site):
                yield Change(site.side_with(term), description, edits, start, end)


def is_absurd(written: Term, changed: Term) -> bool:
    """Nobody meant x - x, x · 1/x or an integral from a to a, though such an edit makes many a step hold."""

    def cancellations(term: Term) -> int:
        return sum(
            (part.op == "add" and any(neg(arg) in part.args for arg in part.args))
            or (part.op == "div" and part.args[0] == part.args[1])
            or (part.op == "integral" and part.args[2] == part.args[3])
            or (part.op == "mul" and any(each.free and each in part.args for each in _divisors(part)))
            for part in _flat(term).walk()
        )

    return cancellations(changed) > cancellations(written)


def _divisors(product: Term) -> list[Term]:
    bottoms = [arg.args[1] for arg in product.args if arg.op == "div"]
    return [factor for bottom in bottoms for factor in (bottom.args if bottom.op == "mul" else [bottom])]


def _flat(term: Term) -> Term:
    term = term.map(_flat)
    if term.op != "mul":
        return term
    return mul(*(factor for arg in term.args for factor in (arg.args if arg.op == "mul" else [arg])))
