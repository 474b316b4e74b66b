"""A function of a draw as a polynomial: monomials that depend on the draw, with coefficients that do not."""

from __future__ import annotations

from collections.abc import Iterator

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.algebra.polynomials import Monomial, Poly
from proofbook.language import build as b
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term, call, fresh, lam


def collect(body: Term, x: Term) -> dict[Monomial, Poly]:
    """`body` as monomials in the atoms that depend on `x`, each with a coefficient that does not."""
    result: dict[Monomial, Poly] = {}
    poly = polynomial(body)
    for monomial in P.ordered(poly):
        moving = tuple(factor for factor in monomial if x in factor[0].free)
        fixed = tuple(factor for factor in monomial if x not in factor[0].free)
        result.setdefault(moving, {})[fixed] = poly[monomial]
    return result


def term_of(monomial: Monomial) -> Term:
    """The product of a monomial's factors."""
    return b.product_of(P.factors(monomial))


def degree(monomial: Monomial) -> int:
    """How many factors a monomial has."""
    return sum(exponent for _, exponent in monomial)


def summands(body: Term, x: Term) -> tuple[Term, list[tuple[Term, Term]]]:
    """The part of `body` that does not depend on `x`, and the coefficient and monomial of each other part."""
    parts = collect(body, x)
    constant = P.to_term(parts.pop((), {}))
    return constant, [(P.to_term(coefficient), term_of(monomial)) for monomial, coefficient in parts.items()]


def is_finite_range(binder: Term, x: Term) -> bool:
    """Whether `binder` is a sum or a product over a finite range that does not depend on `x`."""
    limits = binder.args[1:]
    return binder.op in ("sum", "product") and all(x not in end.free and end.sort == INT for end in limits)


def as_one_sum(body: Term, x: Term, *avoid: Term) -> tuple[Term, Term] | None:
    """A constant and one finite sum that add up to `body`, if all that depends on `x` is in such sums."""
    constant, parts = summands(body, x)
    if not parts or any(part.op != "sum" or not is_finite_range(part, x) for _, part in parts):
        return None
    limits = parts[0][1].args[1:]
    if any(part.args[1:] != limits for _, part in parts):
        return None
    i = fresh(parts[0][1].args[0].hint or "i", INT, body, *avoid)
    term = b.total([factor * call(part.args[0], i) for factor, part in parts])
    return constant, Term("sum", (lam(i, term), *limits))


def tidied(body: Term, x: Term, split_events: bool = False) -> Term:
    """An equal polynomial, wherever `body` is defined, in which equal monomials look alike.

    A monomial keeps one exponential, whose exponent has no constant part, and no power of an indicator.
    """
    parts = []
    for monomial, coefficient in collect(body, x).items():
        exponents = [k * atom.args[0] for atom, k in monomial if atom.op == "exp"]
        factors = [_tidy_power(atom, k, split_events) for atom, k in monomial if atom.op != "exp"]
        constant, moving = summands(b.total(exponents), x)
        factors += [exponential(constant), b.exp(b.total([factor * part for factor, part in moving]))]
        parts.append(b.product_of([P.to_term(coefficient), *factors]))
    return normal(b.total(parts))


def exponential(exponent: Term) -> Term:
    """exp(exponent), in which whole multiples of a logarithm have become powers."""
    factors, rest = [], {}
    for monomial, c in polynomial(exponent).items():
        if degree(monomial) == 1 and monomial[0][0].op == "log" and c.denominator == 1:
            factors.append(monomial[0][0].args[0] ** c)
        else:
            rest[monomial] = c
    return b.product_of([*factors, b.exp(P.to_term(rest))])


def _tidy_power(atom: Term, k: int, split_events: bool) -> Term:
    if atom.op == "indicator":
        return _indicator(atom.args[0], split_events)
    if atom.op in ("abs", "sqrt"):
        square = atom.args[0] ** 2 if atom.op == "abs" else atom.args[0]
        return square ** (k // 2) * atom ** (k % 2)
    return atom**k


def _indicator(event: Term, split: bool) -> Term:
    """Of a normal event. With `split`, it is a polynomial in the indicators of the simplest events."""
    if event.op == "not":
        return 1 - _indicator(event.args[0], split)
    if split and event.op == "and":
        return b.product_of([_indicator(part, split) for part in event.args])
    if split and event.op == "ge":
        for monomial, c in polynomial(event.args[0]).items():
            if degree(monomial) == 1 and (extreme := monomial[0][0]).op in ("max", "min"):
                rest = event.args[0] - c * extreme
                join = b.Or if (c > 0) == (extreme.op == "max") else b.And
                return _indicator(normal(join(*[rest + c * arg >= 0 for arg in extreme.args])), split)
    return b.indicator(event)


def gaps_of(statement: Term) -> Iterator[Term]:
    """Relations `gap >= 0` and `gap > 0` that a normal statement gives, with no size |u| bounded above."""
    if statement.op == "and":
        for part in statement.args:
            yield from gaps_of(part)
        return
    is_strict = statement.op == "not"
    relation = statement.args[0] if is_strict else statement
    if relation.op not in ("ge", "eq") or not is_number(relation.args[0].sort):
        return
    if relation.op == "eq":
        yield from () if is_strict else (relation.args[0] >= 0, -relation.args[0] >= 0)
        return
    gap = normal(-relation.args[0]) if is_strict else relation.args[0]
    for side in (gap, *(without_size(gap, -1) or ()), *_squared(gap)):
        yield side > 0 if is_strict else side >= 0


def _squared(gap: Term) -> Iterator[Term]:
    """A bound on a length is one on its square, which is what means are taken of."""
    for monomial, c in polynomial(gap).items():
        if degree(monomial) == 1 and (root := monomial[0][0]).op == "sqrt" and c < 0:
            yield normal((gap - c * root) ** 2 - c**2 * root.args[0])


def without_size(gap: Term, sign: int) -> tuple[Term, Term] | None:
    """`gap` with u and with -u for a term |u| whose coefficient is a numeral of this sign."""
    for monomial, c in polynomial(gap).items():
        if degree(monomial) == 1 and (size := monomial[0][0]).op == "abs" and c * sign > 0:
            return normal(gap + c * (size.args[0] - size)), normal(gap - c * (size.args[0] + size))
    return None
