"""Builds arithmetic with its rational part already done. Nothing here is trusted: x/x is 1."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction

from proofbook.language import build as b
from proofbook.language.build import FALSE, ONE, TRUE, ZERO
from proofbook.language.memory import remembered
from proofbook.language.sorts import BOOL, is_number
from proofbook.language.terms import Term, make, num
from proofbook.numerics import reals

_COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_EXACT: dict[str, Callable[..., Fraction | int]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "floor": math.floor,
    "ceiling": math.ceil,
    "sign": lambda x: (x > 0) - (x < 0),
}


_MINUS_ONE = num(-1)
_Operation = Callable[[Fraction, Fraction], Fraction]


@remembered(1 << 12)
def _of_numbers(operation: _Operation, x: Term, y: Term) -> Term:
    return num(operation(x.data, y.data))


def _gathered(operation: _Operation, neutral: Term, terms: Sequence[Term]) -> tuple[Term, list[Term]]:
    """The numbers among some terms as one, and the others."""
    constant, rest = neutral, []
    for term in terms:
        if term.op != "num":
            rest.append(term)
        else:
            constant = term if constant is neutral else _of_numbers(operation, constant, term)
    return constant, rest


def total(terms: Sequence[Term]) -> Term:
    """A sum, with its numbers added up and written last."""
    constant, rest = _gathered(operator.add, ZERO, terms)
    if not rest or constant == ZERO:
        return b.total(rest) if rest else constant
    return (
        make("add", *rest, constant) if constant.data.numerator > 0 else make("sub", b.total(rest), -constant)
    )


def product(terms: Sequence[Term]) -> Term:
    """A product, with its numbers multiplied out and written first."""
    constant, rest = _gathered(operator.mul, ONE, terms)
    if not rest or constant == ZERO:
        return constant
    if constant == ONE:
        return b.product_of(rest)
    return _negative(b.product_of(rest)) if constant == _MINUS_ONE else make("mul", constant, *rest)


def _negative(x: Term) -> Term:
    return x.args[0] if x.op == "neg" else -x


def _difference(x: Term, y: Term) -> Term:
    if x == y:
        return ZERO
    if y.op == "num":
        return total([x, -y])
    return _negative(y) if x == ZERO else x - y


def _quotient(x: Term, y: Term) -> Term:
    if ZERO in (x, y):
        return ZERO
    if y.op == "num":
        return product([num(1 / y.data), x])
    return ONE if x == y else x / y


def _power(x: Term, y: Term) -> Term:
    return x if y == ONE else ONE if y == ZERO or x == ONE else x**y


def _choice(test: Term, then: Term, otherwise: Term) -> Term:
    if test.op in ("true", "false") or then == otherwise:
        return otherwise if test == FALSE else then
    return b.ite(test, then, otherwise)


def _indicator(test: Term) -> Term:
    return ONE if test == TRUE else ZERO if test == FALSE else b.indicator(test)


def _implication(premise: Term, conclusion: Term) -> Term:
    return b.Or(b.Not(premise), conclusion)


def _equivalence(p: Term, q: Term) -> Term:
    return b.Or(b.And(p, q), b.And(b.Not(p), b.Not(q)))


_BUILDERS: dict[str, Callable[..., Term]] = {
    "add": lambda *terms: total(terms),
    "mul": lambda *terms: product(terms),
    "sub": _difference,
    "neg": _negative,
    "div": _quotient,
    "pow": _power,
    "ite": _choice,
    "indicator": _indicator,
    "not": b.Not,
    "and": b.And,
    "or": b.Or,
    "implies": _implication,
    "iff": _equivalence,
}


def combine(op: str, *args: Term) -> Term:
    """An operation on numbers or on statements, carried out as far as that is exact."""
    if op in ("min", "max") and len(set(args)) == 1:
        return args[0]
    if op in _COMPARISONS:
        left, right = args
        if left == right or left.op == right.op == "num":
            values = (0, 0) if left == right else (left.data, right.data)
            return TRUE if _COMPARISONS[op](*values) else FALSE
    elif args and all(arg.op == "num" for arg in args):
        if op in _EXACT:
            return num(_EXACT[op](*[arg.data for arg in args]))
        if op in reals.FUNCTIONS:
            with suppress(reals.Undefined, reals.Inconclusive):
                value = reals.FUNCTIONS[op](*[reals.tidy(arg.data) for arg in args])
                if reals.is_exact(value):
                    return num(value)
    return _BUILDERS[op](*args) if op in _BUILDERS else make(op, *args)


@remembered(1 << 12)
def folded(term: Term) -> Term:
    """A term of any sort, with its arithmetic carried out and the equal neighbours of a table merged."""
    args = [folded(arg) for arg in term.args]
    if term.op == "ite" and args[0].op == "le" and args[2].op == "ite":
        test, then, _ = args[2].args
        is_wider = test.op == "le" and test.args[0] == args[0].args[0]
        if is_wider and then == args[1] and combine("le", args[0].args[1], test.args[1]) == TRUE:
            return args[2]
    is_arithmetic = all(is_number(part.sort) or part.sort == BOOL for part in (term, *args))
    result = combine(term.op, *args) if args and is_arithmetic else term.with_args(args)
    if result.op == "add" and is_arithmetic and result.args[-1].op == "neg":
        return b.total(result.args[:-1]) - result.args[-1].args[0]
    return result


def merged(value: Term) -> Term:
    """A finite law with each outcome once."""
    if value.op != "finite":
        return value
    masses: dict[Term, Term] = {}
    for weight, x in zip(value.args[::2], value.args[1::2], strict=True):
        masses[x] = combine("add", masses.get(x, ZERO), weight)
    return value.with_args(part for x, mass in masses.items() for part in (mass, x))
