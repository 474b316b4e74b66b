"""Terms as sympy expressions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy

from proofbook.language import build as b
from proofbook.language import extended_limits, vocabulary
from proofbook.language.functions import FUNCTIONS
from proofbook.language.sorts import BOOL, INT, REAL, is_number, sequence
from proofbook.language.terms import Term, call, lam, open_lam, variables

HEADS = {
    **{name: getattr(sympy, name) for name in FUNCTIONS if name != "sqrt" and "lambertw" not in name},
    **{name: getattr(sympy, name) for name in ("floor", "ceiling", "sign", "binomial")},
    **{op: getattr(sympy, op.capitalize()) for op in ("add", "mul", "pow", "abs", "min", "max")},
    **{op: getattr(sympy, op.capitalize()) for op in ("eq", "ne", "lt", "le", "gt", "ge")},
    **{op: getattr(sympy, op.capitalize()) for op in ("and", "or", "not", "implies")},
    "iff": sympy.Equivalent,
}
CONSTANTS = {
    b.PI: sympy.pi,
    b.EULER: sympy.E,
    b.OO: sympy.oo,
    b.MINUS_OO: -sympy.oo,
    b.TRUE: sympy.true,
    b.FALSE: sympy.false,
}
_BUILDERS: dict[str, Callable[..., Any]] = {
    **HEADS,
    "sub": lambda x, y: x - y,
    "div": lambda x, y: x / y,
    "neg": lambda x: -x,
    "sqrt": sympy.sqrt,
    "lambertw": sympy.LambertW,
    "lambertw_lower": lambda x: sympy.LambertW(x, -1),
    "ite": lambda test, then, otherwise: sympy.Piecewise((then, test), (otherwise, True)),
    "indicator": lambda test: sympy.Piecewise((1, test), (0, True)),
}
_RANGED = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}


class Opaque(sympy.Symbol):  # type: ignore[misc]
    """Stands for a term that sympy lacks, such as an expectation. `from_sympy` gives the term back."""

    term: Term

    def __new__(cls, term: Term) -> Opaque:
        assumptions = {} if term.sort == BOOL else _kind(term)
        atom: Opaque = sympy.Symbol.__xnew__(cls, f"[{term}]", **assumptions)
        atom.term = term
        return atom

    def __getnewargs_ex__(self) -> tuple[tuple[Term], dict[str, Any]]:
        return (self.term,), {}

    def _hashable_content(self) -> tuple[Any, ...]:
        return (*super()._hashable_content(), self.term.key)


class OpaqueFunction(sympy.Function):  # type: ignore[misc]
    """An opaque term at the values of the numbers that it depends on, so that sympy sees the dependence."""

    is_real = True

    def _eval_derivative(self, symbol: Any) -> None:
        return None


def to_sympy(term: Term, moving: tuple[Term, ...] = ()) -> Any:
    """A closed number or statement as sympy would evaluate it.

    What sympy lacks becomes an opaque symbol, or an opaque function of those variables that are bound
    around it or listed in `moving`. List there any that you will differentiate by or substitute for.
    """
    op, args = term.op, term.args
    if op == "num":
        return sympy.Rational(term.data.numerator, term.data.denominator)
    if term in CONSTANTS:
        return CONSTANTS[term]
    if op == "var" and is_number(term.sort):
        return sympy.Symbol(term.name, **_kind(term))
    if term == vocabulary.UNDEFINED:
        return sympy.nan
    if (parts := extended_limits.parts_of(term)) is not None and parts[1] is None:
        return _limit(parts[0], moving)
    if op == "named":
        return to_sympy(call(*args), moving)
    if op == "at" and args[0].op == "var" and args[0].sort in (sequence(REAL), sequence(INT)):
        return sympy.IndexedBase(args[0].name, **_kind(term))[to_sympy(args[1], moving)]
    if op == "apply" and all(is_number(part.sort) for part in (term, *args[1:])):
        function = sympy.Function(args[0].name, variable=args[0], **_kind(term))
        return function(*[to_sympy(arg, moving) for arg in args[1:]])
    if op in _BUILDERS and all(is_number(arg.sort) or arg.sort == BOOL for arg in args):
        return _BUILDERS[op](*[to_sympy(arg, moving) for arg in args])
    if op in (*_RANGED, "derivative") and is_number(term.sort):
        return _binder_to_sympy(term, moving)
    changing = [x for x in variables(term) if x in moving]
    if not changing or term.sort == BOOL:
        return Opaque(term)
    for x in reversed(changing):
        term = lam(x, term)
    return OpaqueFunction(Opaque(term), *map(to_sympy, changing))


def _kind(term: Term) -> dict[str, bool]:
    return {"integer" if term.sort == INT else "real": True}


def _limit(approach: extended_limits.LimitPoint, moving: tuple[Term, ...]) -> Any:
    x, body = open_lam(approach.function, approach.point)
    point = to_sympy(approach.point, moving)
    return sympy.Limit(to_sympy(body, (*moving, x)), to_sympy(x), point, approach.side or "+-")


def _binder_to_sympy(term: Term, moving: tuple[Term, ...]) -> Any:
    function, *limits = term.args
    x, body = open_lam(function, term)
    inner, symbol = to_sympy(body, (*moving, x)), to_sympy(x)
    ends = [to_sympy(limit, moving) for limit in limits]
    if term.op == "derivative":
        return sympy.Subs(sympy.Derivative(inner, symbol), symbol, ends[0])
    return _RANGED[term.op](inner, (symbol, *ends))
