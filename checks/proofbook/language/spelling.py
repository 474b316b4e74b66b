"""The names of the claim language, for the parser and the printer alike."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

from proofbook.language import build as b
from proofbook.language.signature import FUNCTIONS
from proofbook.language.sorts import INT, REAL
from proofbook.language.terms import Term, make, num

CONSTANTS = {"pi": b.PI, "E": b.EULER, "e": b.EULER, "oo": b.OO}
RELATIONS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
# The operator, the sort of its variable, how many limits follow that variable, and an example.
BINDERS = {
    "Sum": ("sum", INT, 2, "Sum(f, (k, a, b))"),
    "Product": ("product", INT, 2, "Product(f, (k, a, b))"),
    "Integral": ("integral", REAL, 2, "Integral(f, (x, a, b))"),
    "Limit": ("limit", REAL, 1, "Limit(f, x, a)"),
    "Derivative": ("derivative", REAL, 0, "Derivative(f, x)"),
}
_UNARY = (*[name for name in FUNCTIONS if "lambertw" not in name], "abs", "floor", "ceiling", "sign")
_BASES = {"log2": 2, "log10": 10}
_NAMES = (*_UNARY, *_BASES, *BINDERS, "min", "max", "binomial", "LambertW")
_ALIASES = {
    "ln": "log",
    "ceil": "ceiling",
    "sgn": "sign",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "Abs": "abs",
    "Min": "min",
    "Max": "max",
    "Gamma": "gamma",
    "binom": "binomial",
}


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, if any is near."""
    spellings = {name.lower(): name for name in known}
    nearest = get_close_matches(word[:100].lower(), spellings, n=1)
    return f"; did you mean '{spellings[nearest[0]]}'?" if nearest else ""


def require_function(name: str) -> str:
    """The usual spelling of a function's name."""
    if name in _NAMES or name in _ALIASES:
        return _ALIASES.get(name, name)
    advice = "; did you mean 'LambertW'?" if name == "W" else suggestion(name, _NAMES) if name[1:] else ""
    name = name[:30]
    raise ValueError(f"unknown function '{name}'{advice or f'; for a product, write {name}*(...)'}")


def apply_function(name: str, args: list[Term]) -> Term:
    if name == "LambertW":
        if args[1:] not in ([], [num(0)], [num(-1)]):
            raise ValueError("the real branches are LambertW(x) and LambertW(x, -1)")
        return make("lambertw_lower" if args[1:] == [num(-1)] else "lambertw", args[0])
    if name in ("min", "max"):
        if len(args) < 2:
            raise ValueError(f"{name} takes two or more arguments")
        return make(name, *args)
    if name == "log" and len(args) == 2:
        return b.log(args[0]) / b.log(args[1])
    if len(args) != 1 + (name == "binomial"):
        raise ValueError(f"{name} takes {'two arguments' if name == 'binomial' else 'one argument'}")
    return b.log(args[0]) / b.log(_BASES[name]) if name in _BASES else make(name, *args)
