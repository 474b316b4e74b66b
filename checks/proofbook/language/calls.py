"""The functions that a claim may call, and the term that each call stands for."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from proofbook.language import build as b
from proofbook.language import randomness, vocabulary
from proofbook.language.background import AMBIENT
from proofbook.language.functions import FUNCTIONS
from proofbook.language.sorts import BOOL, INT
from proofbook.language.spelling import BINDERS, suggestion
from proofbook.language.terms import Term, make, num, variables

AVERAGES = ("E", "P", "Pr", "Var", "Cov")
NORM_ORDERS: dict[str, Term | str] = {
    **dict.fromkeys(("oo", "inf", "infty"), b.OO),
    "F": vocabulary.FROBENIUS,
}

_OF_ONE = (*[name for name in FUNCTIONS if "lambertw" not in name], "abs", "floor", "ceiling", "sign")
# How many arguments each takes, and what builds it.
_BUILDERS: dict[str, tuple[int, Callable[..., Term]]] = {
    **{op: (1, partial(make, op)) for op in (*_OF_ONE, "indicator", "trace", "inverse", "transpose", "det")},
    "log2": (1, lambda x: b.log(x) / b.log(2)),
    "log10": (1, lambda x: b.log(x) / b.log(10)),
    "binomial": (2, b.binomial),
    "if": (3, b.ite),
    "dot": (2, vocabulary.inner),
    "outer": (2, b.outer),
    "Phi": (1, vocabulary.Phi),
    "sigmoid": (1, vocabulary.sigmoid),
    "cbrt": (1, vocabulary.cbrt),
    "kl": (2, vocabulary.kl),
    "beta": (2, vocabulary.beta),
}
_NAMES = (*_BUILDERS, *BINDERS, "min", "max", "LambertW", "norm", "grad", "identity")
_ALIASES = {
    **{alias: function.name for function in FUNCTIONS.values() for alias in function.aliases},
    "ceil": "ceiling",
    "sgn": "sign",
    "Abs": "abs",
    "Min": "min",
    "Max": "max",
    "binom": "binomial",
    "tr": "trace",
    "inv": "inverse",
    "inner": "dot",
}


def require_function(name: str) -> str:
    """The usual spelling of a function's name."""
    if name in _NAMES or name in _ALIASES:
        return _ALIASES.get(name, name)
    known = (*_NAMES, *AVERAGES)
    advice = "; did you mean 'LambertW'?" if name == "W" else suggestion(name, known) if name[1:] else ""
    name = name[:30]
    advice = advice or f"; for a product, write {name}*(...), or else declare 'function {name}'"
    raise ValueError(f"unknown function '{name}'{advice}")


def apply_function(name: str, args: list[Term]) -> Term:
    """The function of this name at these arguments."""
    if name == "LambertW":
        if args[1:] not in ([], [num(0)], [num(-1)]):
            raise ValueError("the real branches are LambertW(x) and LambertW(x, -1)")
        return make("lambertw_lower" if args[1:] == [num(-1)] else "lambertw", args[0])
    if name in ("min", "max"):
        if len(args) < 2:
            raise ValueError(f"{name} takes two or more arguments, or a range as in {name}(x[i], (i, 1, n))")
        return make(name, *args)
    if name == "norm":
        if len(args) > 2:
            raise ValueError("norm takes a vector, and perhaps its order")
        return vocabulary.norm(*args)
    if name == "log" and len(args) == 2:
        return b.log(args[0]) / b.log(args[1])
    count, builder = _BUILDERS[name]
    if len(args) != count:
        raise ValueError(f"{name} takes {('one argument', 'two arguments', 'three arguments')[count - 1]}")
    return builder(*args)


def apply_average(name: str, values: list[Term], given: list[Term]) -> Term:
    """One of `AVERAGES`, of what stands before its bar and given what stands after it."""
    is_probability = name in ("P", "Pr")
    if any((value.sort == BOOL) != is_probability for value in values):
        raise ValueError(
            f"{name} takes {'an event, as in P[X > 0]' if is_probability else 'a value, not an event'}"
        )
    if is_probability:
        values = [b.And(*values)]
    if len(values) != (2 if name == "Cov" else 1):
        raise ValueError(f"{name} takes {'two arguments' if name == 'Cov' else 'one argument'}")
    for value in (*values, *given):
        _require_random(name, value)
    if not given:
        plain: dict[str, Callable[..., Term]] = {
            "E": randomness.mean,
            "Var": randomness.variance,
            "Cov": randomness.covariance,
        }
        return plain.get(name, randomness.probability)(*values)
    if name == "Cov":
        raise ValueError("Cov takes no condition: write it with E[... | ...]")
    conditional = {"E": randomness.conditional_mean, "Var": randomness.conditional_variance}
    return conditional.get(name, randomness.conditional_probability)(values[0], *given)


def _require_random(name: str, value: Term) -> None:
    """An undeclared X is a constant, of which E[X^2] = E[X]^2 is true. That is surely not what is meant."""
    if value.free and not randomness.is_random(value) and AMBIENT not in value.free:
        symbol = min(variables(value), key=lambda x: (x.sort == INT, not x.name[0].isupper()))
        declared = symbol.name + ("_i" if symbol.sort.kind == "sequence" else "")
        raise ValueError(f"nothing in {value} is random, under {name}: declare 'random {declared}'")
