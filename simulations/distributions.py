"""Read text such as `gamma(a=2, scale=k)`, or a frozen SciPy distribution, into a family and its parameters."""

import ast
import difflib
import unicodedata
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from scipy import stats

from simulations.base import InvalidInput
from simulations.formulas import Formula, number, read_formula

MOST_CHARACTERS = 200
_FAMILY_TYPES = (stats.rv_continuous, stats.rv_discrete)
# Replaced before parsing, because Python gives `^` a lower precedence than `+`.
_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "π": "pi", "²": "**2", "³": "**3"})
_TEXTBOOK_NAMES = {"exponential": "expon", "exp": "expon", "normal": "norm", "gaussian": "norm", "student": "t"}


@dataclass(frozen=True)
class Distribution:
    """A SciPy family whose parameters may depend on the index k."""

    label: str
    family: Any
    shapes: Mapping[str, Formula]
    location: Formula
    scale: Formula


def parse_distribution(text: str) -> Distribution:
    """Read a family's name, alone or called with positional and named parameters."""
    text = " ".join(text.split())
    if len(text) > MOST_CHARACTERS:
        raise InvalidInput(f"the distribution is longer than {MOST_CHARACTERS} characters")
    source = unicodedata.normalize("NFKC", text.translate(_SPELLINGS)).removeprefix("scipy.").removeprefix("stats.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except SyntaxError, ValueError:
        tree = None
    match tree:
        case ast.Name(id=name):
            return _bind(text, _family(name), [], [])
        case ast.Call(func=ast.Name(id=name), args=positional, keywords=named):
            family = _family(name)
            pairs = [(keyword.arg or "**", read_formula(keyword.value)) for keyword in named]
            return _bind(text, family, [read_formula(node) for node in positional], pairs)
    raise InvalidInput(f"cannot read the distribution {text!r}: write it like expon, gamma(a=2) or uniform(scale=2*k)")


def from_frozen(frozen: Any) -> Distribution:
    """Take the family and the parameters of a value such as `scipy.stats.gamma(2)`."""
    family = getattr(frozen, "dist", frozen)
    if type(vars(stats).get(family.name, family)) is not type(family):
        raise InvalidInput(f"your distribution would be mistaken for SciPy's {family.name}: give it another name")
    positional, named = getattr(frozen, "args", ()), getattr(frozen, "kwds", {})
    if not all(isinstance(value, Real) for value in (*positional, *named.values())):
        raise InvalidInput("each parameter must be one number: write a formula in k as text")
    shown = ", ".join([*map(str, positional), *(f"{name}={value}" for name, value in named.items())])
    pairs = [(name, number(float(value))) for name, value in named.items()]
    return _bind(f"{family.name}({shown})", family, [number(float(value)) for value in positional], pairs)


def is_scipy_distribution(value: object) -> bool:
    return isinstance(getattr(value, "dist", value), _FAMILY_TYPES)


def _family(name: str) -> Any:
    families = {known: value for known, value in vars(stats).items() if isinstance(value, _FAMILY_TYPES)}
    # Its parameter is a list, which no formula can give.
    families.pop("poisson_binom", None)
    if name.lower() in families:
        return families[name.lower()]
    close = _TEXTBOOK_NAMES.get(name.lower()) or next(iter(difflib.get_close_matches(name.lower(), families)), None)
    hint = f"did you mean {close}?" if close else "use the name of a scipy.stats distribution"
    raise InvalidInput(f"unknown distribution {name!r}: {hint}")


def _bind(label: str, family: Any, positional: Sequence[Formula], named: Sequence[tuple[str, Formula]]) -> Distribution:
    if family.name == "vonmises":
        # The same draws, but a density that is not repeated along the whole line, so that it has moments.
        family = stats.vonmises_line
    shapes = (family.shapes or "").replace(",", " ").split()
    names = [*shapes, "loc", *(["scale"] if isinstance(family, stats.rv_continuous) else [])]
    takes = f"{family.name} takes {', '.join(names)}"
    if len(positional) > len(names):
        raise InvalidInput(f"too many parameters: {takes}")
    given = dict(zip(names, positional, strict=False))
    for name, formula in named:
        if name not in names:
            raise InvalidInput(f"unknown parameter {name!r}: {takes}")
        if name in given:
            raise InvalidInput(f"the parameter {name} is given twice")
        given[name] = formula
    if missing := [name for name in shapes if name not in given]:
        raise InvalidInput(f"{family.name} needs a value for {' and '.join(missing)}")
    location, scale = given.get("loc", number(0)), given.get("scale", number(1))
    return Distribution(label, family, {name: given[name] for name in shapes}, location, scale)
