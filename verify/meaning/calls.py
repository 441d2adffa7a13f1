"""Tells calls from products, and reads functions, expectations, probabilities and distributions."""

from functools import partial, reduce
from typing import TYPE_CHECKING

from verify.meaning import symbols
from verify.meaning.derivatives import Found, derivative_of_call
from verify.meaning.distributions import family_called
from verify.meaning.lexicon import holds_arguments, use_of
from verify.meaning.trees import base_of, is_bracket, letters, only_item, only_letter, parts, peel, placed, spelled
from verify.syntax.letters import is_bold, is_capital, may_be_a_variate, unbold, undecorated
from verify.syntax.tree import Tree
from verify.syntax.vocabulary import FUNCTIONS
from verify.terms import INFINITY, ONE, TWO, ZERO, Term, div, fn, mul, neg, node, num, rational, sym

if TYPE_CHECKING:
    from verify.meaning.resolve import Items, Resolver

_MOMENTS = {
    "𝔼": "expect", "𝐄": "expect", "Var": "variance", "var": "variance", "𝕍": "variance",
    "Cov": "covariance", "cov": "covariance",
}  # fmt: skip
_PROBABILITIES = frozenset({"p", "P", "Pr", "ℙ", "Prob"})
_INDICATORS = frozenset({"I", "𝕀", "𝟙", "𝟏", "1", "𝐈", "δ"})
_SPECIAL = {("Γ", 1): "gamma", ("B", 2): "beta"}
_ARRAY_FUNCTIONS = {"det": "det", "tr": "trace", "diag": "diag"}
_USUAL_FUNCTIONS = frozenset("fgϕφℓ")


def is_function(word: str) -> bool:
    return word in FUNCTIONS or word in _MOMENTS


def call(r: Resolver, items: Items, at: int) -> Found | None:
    base, scripts = peel(items[at])
    if base.op not in ("letter", "word") and base.name != "1":
        return None
    if base.op == "word" and base.name in FUNCTIONS:
        return _function(r, items, at)
    if base.name in _INDICATORS and scripts and scripts[0].op == "sub" and (event := _event_below(r, base, scripts[0])):
        return placed(node("indicator", event), base.start, items[at].end), at + 1
    if at + 1 >= len(items):
        return None
    if base.name == "Δ" and not scripts and base_of(items[at + 1]).op in ("letter", "word"):
        return _increment(r, items, at)
    if not is_bracket(items[at + 1], "([{"):
        if base.name in r.lexicon.bracketless and not scripts and may_be_a_variate(base_of(items[at + 1]).name):
            body, after = r.run(items, at + 1, past_brackets=False) if base.name == "E" else r.operand(items, at + 1)
            if body.holds("expect"):
                body, after = r.operand(items, at + 1)
            return placed(node("expect" if base.name == "E" else "variance", body), base.start, body.end), after
        is_averaged = base.name == "E" and r.lexicon.plain_e_is_expectation and base_of(items[at + 1]).name == "sum"
        if is_averaged or (base.name == "𝔼" and items[at + 1].op not in ("sign", "times", "slash")):
            return _unbracketed_mean(r, items, at)
        return None
    bracket, outer = peel(items[at + 1])
    if moment := _moment(r, base, bracket):
        return _moment_call(r, moment, items, at)
    # The brackets of w (x^{(i)})^2 are there for the power.
    use = use_of(items[at])
    if outer and use in r.lexicon.operands and use not in r.lexicon.called and bracket.args[0].op == "row":
        return None
    term, inner = _applied(r, items[at], bracket)
    if term is None:
        return None
    return symbols.scripted(r, placed(term, base.start, bracket.end), inner + outer), at + 2


def _increment(r: Resolver, items: Items, at: int) -> Found | None:
    """Δx is one symbol."""
    base, scripts = peel(items[at + 1])
    term, rest = symbols.symbol(r, base, scripts)
    if term.op != "sym" or is_function(base.name):
        return None
    name = term.name[0] + "Δ" + term.name[1:] if is_bold(term.name) else "Δ" + term.name
    return symbols.scripted(r, Term("sym", name, term.args, None, items[at].start, term.end), rest), at + 2


def _listed_vector(argument: Term) -> Term | None:
    """(s_1, …, s_d) is the vector s, which the vector of ones holds to that length."""
    family = argument.args[0] if argument.op == "tuple" and len(argument.args) == 1 else argument
    if family.op != "sym" or [index.name for index in family.args] != [":"]:
        return None
    first, last = family.args[0].args[0], family.args[0].args[-1]
    is_whole = first == ONE and last.op in ("sym", "num") and not last.args
    return node("hadamard", sym(family.name), Term("ones", last.name)) if is_whole else None


def _function(r: Resolver, items: Items, at: int) -> Found:
    base, scripts = peel(items[at])
    name = FUNCTIONS[base.name]
    below = _below(scripts)
    after_call = [script for script in scripts if script.op != "sub"]
    argument, after, outer = _argument(r, items, at + 1, name)
    if name in ("log", "ln", "lg"):
        term = placed(fn("log", argument), base.start, argument.end)
        implied = {"log": r.lexicon.log_base, "ln": None, "lg": 10}[name]
        if name == "log" and not below and r.unusual("the base of log"):
            implied = None if implied else 2
        if (
            name == "log"
            and not below
            and rational(argument) in (10, 100, 1000, 10_000)
            and r.unusual("the base of log, as 10")
        ):
            implied = 10
        if radix := r.term(below) if below else num(implied) if implied else None:
            term = div(term, fn("log", radix))
    elif name == "diag" and (entries := _listed_vector(argument)):
        term = node("diag", entries)
    elif name in _ARRAY_FUNCTIONS:
        term = node(_ARRAY_FUNCTIONS[name], argument)
    else:
        term = fn("sqrt" if name == "root" else name, argument) if name else node("call", argument, name=base.name)
    if term.op == "fn" and after_call and all(script.op == "after" and script.name == "'" for script in after_call):
        term, after_call = derivative_of_call(term, len(after_call)), []
    elif any(spelled(script.args[-1]) == "-1" or script.op == "after" for script in after_call):
        term, after_call = node("call", argument, name=spelled(items[at])), []
    term = placed(term, base.start, argument.end)
    return placed(symbols.scripted(r, term, after_call + outer), base.start, items[after - 1].end), after


def _argument(r: Resolver, items: Items, at: int, name: str) -> tuple[Term, int, list[Tree]]:
    """A function's argument, where it ends, and any scripts that act on the result."""
    if at < len(items) and base_of(items[at]).op in ("bracket", "braces"):
        bracket, outer = peel(items[at])
        if outer and name in ("log", "ln", "tr", "det") and not is_bracket(bracket, "|‖"):
            # log(x)^2 is mostly a squared log, and log(1-p)^n the log of a power.
            is_square = outer[-1].op == "sup" and spelled(outer[-1].args[1]) == "2"
            if is_square != r.unusual("what the power after a bracket acts on"):
                return r.item((bracket,), 0), at + 1, outer
        elif not is_bracket(bracket, "|‖"):
            first = r.item((bracket,), 0)
            goes_on = name in ("log", "ln") and at + 1 < len(items) and r.continues_run(items, at + 1, True)
            if not (goes_on and r.unusual("the reach of log")):
                return first, at + 1, outer
    first, after = r.operand(items, at)
    if after < len(items) and r.continues_run(items, after, True):
        is_closed = at < len(items) and base_of(items[at]).op in ("bracket", "frac") and name != "exp"
        is_closed |= is_bracket(items[after], "([") and first.op not in ("num", "const")
        if is_closed == r.unusual("the reach of log"):
            return *r.run(items, at), []
    return first, after, []


def _event_below(r: Resolver, base: Tree, script: Tree) -> Term | None:
    below = script.args[1]
    if base.name == "δ":
        indices = [item for part in parts(below) for item in part.args]
        is_kronecker = len(indices) == 2 and all(r.lexicon.is_index(base_of(item).name) for item in indices)
        return node("rel", *(r.item((item,), 0) for item in indices), name="=") if is_kronecker else None
    item = only_item(below)
    inside = item.args[0] if item and item.op == "bracket" else below
    return r.term(inside) if inside.op == "rel" or inside.name == "and" else None


def _moment(r: Resolver, base: Tree, bracket: Tree) -> str:
    inside = bracket.args[0]
    is_chance = r.lexicon.plain_e_is_expectation and inside.op != "list"
    if base.name == "E" and is_chance:
        return "expect"
    is_spread = base.name in ("D", "V") and r.lexicon.is_summary(base.name) and base.name not in r.lexicon.operands
    if is_spread and is_chance and inside.op == "row":
        is_variate = may_be_a_variate if base.name in r.lexicon.bracketless else is_capital
        return "variance" if any(map(is_variate, letters(inside))) or bracket.name == "[" else ""
    return "" if base.name == "𝐄" and base.name in r.lexicon.operands else _MOMENTS.get(base.name, "")


def _below(scripts: list[Tree]) -> Tree | None:
    return next((script.args[1] for script in scripts if script.op == "sub"), None)


def _unbracketed_mean(r: Resolver, items: Items, at: int) -> Found:
    (base, scripts), (body, after) = peel(items[at]), r.run(items, at + 1)
    return placed(_mean(r, body, _below(scripts)), base.start, body.end), after


def _moment_call(r: Resolver, moment: str, items: Items, at: int) -> Found:
    (base, scripts), (bracket, outer) = peel(items[at]), peel(items[at + 1])
    below = _below(scripts + outer)
    outer = [script for script in scripts + outer if script.op != "sub"]
    inside = bracket.args[0]
    is_compound = inside.op == "row" and any(item.op == "sign" for item in inside.args[1:])
    takes_power = outer and moment == "expect" and is_compound and bracket.name == "("
    if takes_power and not r.unusual("what the power after a bracket acts on"):
        return _unbracketed_mean(r, items, at)
    term = placed(expectation(r, moment, inside, below), base.start, bracket.end)
    return symbols.scripted(r, term, outer), at + 2


def expectation(r: Resolver, moment: str, inside: Tree, below: Tree | None) -> Term:
    conditions = r.arguments(inside.args[1]) if inside.op == "given" else []
    bodies = r.arguments(inside.args[0] if inside.op == "given" else inside)
    if moment == "covariance" and len(bodies) == 1:
        moment = "variance"
    if len(bodies) != (2 if moment == "covariance" else 1):
        return r.unread(inside, "these arguments")
    if moment == "expect" and not conditions:
        return _mean(r, bodies[0], below)
    return node(moment, *bodies, *conditions, name=spelled(below) if below else "")


def _mean(r: Resolver, body: Term, below: Tree | None) -> Term:
    """E_{x ~ p} and E_{p(x)} name their density, so they are sums or integrals against it."""
    if below is None:
        return node("expect", body)
    is_drawn = below.op == "rel" and below.name == "~"
    if is_drawn and (law := only_letter(below.args[1])):
        weight = _density(law, [r.term(below.args[0])], [])
    else:
        weight = r.term(below.args[1] if is_drawn else below)
    if weight.op != "density" or any(item.op != "sym" for item in weight.args[0].args):
        return node("expect", body, name=spelled(below))
    term = mul(weight, body)
    for variable in reversed(weight.args[0].args):
        term = node("total", term, variable)
    return term


def norm(r: Resolver, inside: Tree, below: Tree | None) -> Term:
    order = TWO if below is None or only_letter(below) == "F" else r.term(below)
    if rational(order) is None and order not in (INFINITY, sym("p")):
        return node("opaque", r.term(inside), order, name="norm")
    return node("norm", r.term(inside), order)


def _applied(r: Resolver, item: Tree, bracket: Tree) -> tuple[Term | None, list[Tree]]:
    """The call, or None for a product; and the scripts on the name that act on the result."""
    base, scripts = peel(item)
    inside = bracket.args[0]
    if base.name in _INDICATORS and (inside.op == "rel" or inside.name == "and"):
        return node("indicator", r.term(inside)), []
    if base.name == "1" or not inside.args:
        return None, []
    before, behind = _parts(_listed(inside, 0)), _parts(_listed(inside, 1))
    if not scripts and (family := family_called(base.name, len(before), len(behind))):
        return node("named" if behind else "law", *(r.term(part) for part in before + behind), name=family), []
    if base.name in ("O", "o", "𝒪") and not scripts and bracket.name == "(":
        return node("order", r.term(inside), name="small" if base.name == "o" else "big"), []
    if base.name in ("max", "min") and not scripts and len(before) > 1 and not behind and not inside.holds("dots"):
        return reduce(partial(fn, base.name), r.arguments(inside)), []
    if not _is_call(r, item, bracket):
        return None, []
    primes = [script for script in scripts if script.op == "after" and script.name == "'"]
    inverted = [script for script in scripts if script.op == "sup" and spelled(script.args[1]) == "-1"]
    head, rest = symbols.symbol(r, base, [script for script in scripts if script not in primes + inverted])
    if head.op != "sym":
        head = sym(base.name)
    first = [term for tree in _listed(inside, 0) for term in r.arguments(tree)]
    second = [term for tree in _listed(inside, 1) for term in r.arguments(tree)]
    if not (primes or inverted):
        if probability := _probability(r, head, first, second):
            return probability, rest
        if special := _SPECIAL.get((head.name, len(first))):
            return fn(special, *first), rest
    name = head.name + "^-1" * bool(inverted) + f"|{len(first)}" * bool(second)
    # F(a - 0) is the limit from the left.
    if len(first) == 1 and first[0].op == "add" and first[0].args[-1] in (ZERO, neg(ZERO)):
        name += spelled(inside)[-2:]
    term = node("call", *head.args, *first, *second, name=name)
    if primes and len(first + second) == 1:
        return derivative_of_call(term, len(primes)), rest
    return (node("call", *term.args, name=name + "'" * len(primes)) if primes else term), rest


def _listed(inside: Tree, side: int) -> tuple[Tree, ...]:
    """The arguments before a bar or semicolon (side 0), or after it (side 1)."""
    if inside.op == "given" or (inside.op == "list" and inside.name == ";"):
        return inside.args[1:] if side else inside.args[:1]
    return () if side else (inside,)


def _parts(trees: tuple[Tree, ...]) -> list[Tree]:
    return [part for tree in trees for part in parts(tree)]


def _is_call(r: Resolver, item: Tree, bracket: Tree) -> bool:
    base, scripts = peel(item)
    inside, use = bracket.args[0], use_of(item)
    if base.name in _PROBABILITIES and (inside.op == "rel" or inside.name == "and"):
        return not (base.name == "p" and base.name in letters(inside))
    if inside.op == "rel" or inside.name == "and" or (inside.op == "list" and inside.args[0].op == "rel"):
        return base.name in _PROBABILITIES or (use not in r.lexicon.operands and len(parts(inside)) < 3)
    if inside.op != "row":
        return True
    is_number = use in r.lexicon.operands
    if bracket.name != "(":
        return not is_number and (base.op == "word" or (holds_arguments(inside) and bracket.name == "["))
    has_power = any(
        script.op == "sup" and rational(r.term(script.args[1])) is not None for script in scripts if script.args[1:]
    )
    if holds_arguments(inside):
        is_numeral = base_of(inside.args[0]).op == "number"
        return not (is_number and (has_power or (is_numeral and use in r.numbers)))
    if any(script.op == "after" and script.name == "'" for script in scripts) and not r.lexicon.prime_transposes:
        return True
    if base.name == "Γ" or (use in r.lexicon.called and use not in r.numbers and not (has_power and is_number)):
        return True
    if use in r.numbers or (base.name in letters(inside) and use not in r.lexicon.called):
        return False
    return not is_number and (base.op == "word" or unbold(base.name) in _USUAL_FUNCTIONS or base.name in "hσψΦFJL")


def _probability(r: Resolver, head: Term, first: list[Term], second: list[Term]) -> Term | None:
    stem, _, label = head.name.partition("_")
    variables = label.replace("|", ",").split(",")
    values = first + second
    names_variables = stem in ("f", "p") and all(map(is_capital, variables)) and len(variables) == len(values)
    if label and names_variables and all(value.op != "rel" for value in values):
        fixed = [node("rel", sym(name), value, name="=") for name, value in zip(variables, values, strict=True)]
        return _density("p", fixed[: len(first)], fixed[len(first) :])
    is_usual = stem in _PROBABILITIES or (stem in "qQ" and stem == undecorated(stem))
    is_computed = (stem == "Q" or stem in r.lexicon.computed) and stem not in r.lexicon.conditioned
    if head.args or is_computed or not (is_usual or (second and stem in "fgπ")):
        return None
    first = [event for item in first for event in _conjuncts(item)]
    second = [event for item in second for event in _conjuncts(item)]
    if all(map(_fixes_variable, first)):
        second = [item if _fixes_variable(item) else _as_variable(item) for item in second]
        return _density(head.name, first, second)
    if (
        stem in _PROBABILITIES
        and not second
        and all(item.op in ("rel", "and") for item in first)
        and all(
            part.name in ("=", "!=", "<", "<=", ">", ">=") for item in first for part in item.walk() if part.op == "rel"
        )
    ):
        events = [part for item in first for part in (item.args if item.op == "and" else [item])]
        return node("expect", node("indicator", events[0] if len(events) == 1 else node("and", *events)))
    return None


def _as_variable(item: Term) -> Term:
    """A parameter such as σ², known by its value."""
    return node("rel", sym("|".join(sorted(item.free)) or "value"), item, name="=")


def _conjuncts(event: Term) -> list[Term]:
    if event.op == "opaque" and event.name in ("∩", "∧"):
        return [part for arg in event.args for part in _conjuncts(arg)]
    return [event]


def _fixes_variable(item: Term) -> bool:
    return item.op == "sym" or (item.op == "rel" and item.name == "=" and item.args[0].op == "sym")


def _density(name: str, first: list[Term], second: list[Term]) -> Term:
    stem, mark, label = name.partition("_")
    return node(
        "density",
        node("tuple", *first),
        node("tuple", *second),
        name=("p" if stem in _PROBABILITIES else stem) + mark + label,
    )
