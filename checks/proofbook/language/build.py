"""Constructors for terms. They keep what is written, except that the connectives drop `true` and `false`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from proofbook.language.sorts import INFINITE, INT, Sort
from proofbook.language.terms import Operand, Term, as_term, lam, make, num, var

TRUE, FALSE = Term("true"), Term("false")
ZERO, ONE = num(0), num(1)
PI, EULER, OO, MINUS_OO = Term("pi"), Term("e"), Term("oo"), Term("minus_oo")


def _operator(op: str) -> Callable[..., Term]:
    return lambda *args: make(op, *args)


sqrt, exp, log, sign, floor, ceiling = map(_operator, ("sqrt", "exp", "log", "sign", "floor", "ceiling"))
sin, cos, tan, asin, acos, atan = map(_operator, ("sin", "cos", "tan", "asin", "acos", "atan"))
sinh, cosh, tanh, erf, erfc = map(_operator, ("sinh", "cosh", "tanh", "erf", "erfc"))
gamma, factorial, binomial = map(_operator, ("gamma", "factorial", "binomial"))
lambertw, lambertw_lower = map(_operator, ("lambertw", "lambertw_lower"))
Eq, Ne, Iff, Min, Max, indicator, ite = map(_operator, ("eq", "ne", "iff", "min", "max", "indicator", "ite"))
outer, transpose, inverse, trace = map(_operator, ("outer", "transpose", "inverse", "trace"))


def symbols(names: str, sort: Sort) -> list[Term]:
    """Variables of one sort, from names with spaces between."""
    return [var(name, sort) for name in names.split()]


def total(terms: Sequence[Operand]) -> Term:
    """A sum, which may be empty."""
    return make("add", *terms) if len(terms) > 1 else as_term(terms[0] if terms else 0)


def product_of(terms: Sequence[Operand]) -> Term:
    """A product, which may be empty."""
    return make("mul", *terms) if len(terms) > 1 else as_term(terms[0] if terms else 1)


def conjuncts(statement: Term) -> Iterator[Term]:
    """The parts of a conjunction, however nested."""
    if statement.op == "and":
        for part in statement.args:
            yield from conjuncts(part)
    elif statement.op != "true":
        yield statement


def And(*statements: Term) -> Term:
    """A conjunction, flat and without repeats."""
    parts = dict.fromkeys([part for statement in statements for part in conjuncts(statement)])
    if FALSE in parts:
        return FALSE
    return make("and", *parts) if len(parts) > 1 else next(iter(parts), TRUE)


def Or(*statements: Term) -> Term:
    """A disjunction, without repeats."""
    parts = [part for part in dict.fromkeys(statements) if part != FALSE]
    if TRUE in parts:
        return TRUE
    return make("or", *parts) if len(parts) > 1 else parts[0] if parts else FALSE


def Not(statement: Term) -> Term:
    """A negation; two cancel."""
    if statement.op == "not":
        return statement.args[0]
    return FALSE if statement.op == "true" else TRUE if statement.op == "false" else make("not", statement)


def Implies(premise: Term, conclusion: Term) -> Term:
    """An implication."""
    if premise == FALSE or conclusion == TRUE:
        return TRUE
    return conclusion if premise == TRUE else make("implies", premise, conclusion)


def ForAll(x: Term, statement: Term) -> Term:
    """That a statement holds for every x."""
    return TRUE if statement == TRUE else make("forall", lam(x, statement))


def Exists(x: Term, statement: Term) -> Term:
    """That a statement holds for some x."""
    return make("exists", lam(x, statement))


def ordered(a: Term, b: Term, strict: bool = False) -> Term:
    """a <= b, or a < b, where either may be infinite."""
    if a == MINUS_OO or b == OO:
        return FALSE if strict and a == b else TRUE
    return FALSE if a == OO or b == MINUS_OO else a < b if strict else a <= b


def between(x: Term, low: Operand, high: Operand, strict: bool = False) -> Term:
    """low <= x <= high, where either limit may be infinite."""
    return And(ordered(as_term(low), x, strict), ordered(x, as_term(high), strict))


def is_integer(term: Term) -> Term:
    """The statement that a number is whole, settled at once if its sort or its value shows it."""
    if term.op == "num":
        return TRUE if term.sort == INT else FALSE
    return TRUE if term.sort in (INT, INFINITE) else Eq(floor(term), term)


def against(op: str, term: Term, bound: int = 0) -> Term:
    """A comparison with a whole number, settled at once if `term` is a numeral."""
    if term.op != "num":
        return make(op, term, bound)
    value = term.data
    decided = {"ne": value != bound, "gt": value > bound, "ge": value >= bound, "lt": value < bound}
    return TRUE if decided[op] else FALSE


def off_poles(x: Term, last_pole: int) -> Term:
    """That x is none of the integers up to `last_pole`."""
    return Or(against("gt", x, last_pole), Not(is_integer(x)))


def Sum(body: Operand, k: Term, low: Operand, high: Operand) -> Term:
    """The sum over the integers from `low` to `high`."""
    return make("sum", lam(k, body), low, high)


def Product(body: Operand, k: Term, low: Operand, high: Operand) -> Term:
    """The product over the integers from `low` to `high`."""
    return make("product", lam(k, body), low, high)


def Integral(body: Operand, x: Term, low: Operand, high: Operand) -> Term:
    """The improper Riemann integral."""
    return make("integral", lam(x, body), low, high)


def Derivative(body: Operand, x: Term) -> Term:
    """The derivative in x, at x."""
    return make("derivative", lam(x, body), x)


def Limit(body: Operand, x: Term, point: Operand) -> Term:
    """The finite, two-sided limit."""
    return make("limit", lam(x, body), point)


def Sup(body: Operand, x: Term, where: Term = TRUE) -> Term:
    """The least upper bound where a condition holds."""
    return make("sup", lam(x, where), lam(x, body))


def Expect(body: Operand, x: Term, law: Term) -> Term:
    """The expectation, with x drawn from a distribution."""
    return make("expect", law, lam(x, body))


def Prob(event: Term, x: Term, law: Term) -> Term:
    """The probability, with x drawn from a distribution."""
    return Expect(indicator(event), x, law)


def Integrable(body: Operand, x: Term, law: Term) -> Term:
    """That the expectation is finite."""
    return make("integrable", law, lam(x, body))


def Almost(statement: Term, x: Term, law: Term) -> Term:
    """That a statement holds almost surely."""
    return make("almost", law, lam(x, statement))
