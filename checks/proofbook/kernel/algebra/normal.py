"""Normal forms: terms with one normal form are equal at every point, with no side condition.

Numbers become polynomials in atoms. A quotient is a product with the atom 1/b, which is never cancelled
against b: as 1/0 is 0, the laws 1/(ab) = (1/a)(1/b) and 1/(1/a) = a hold everywhere, and a/a = 1 does not.
Finite sums are expanded by linearity. Expectations are not, since that needs integrability.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.polynomials import Poly
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.build import FALSE, TRUE, And, Not, Or
from proofbook.language.memory import remembered
from proofbook.language.terms import Term, call, make, num, rank, shift, uses_parameter

MAX_EXPANDED_POWER = 64
MAX_CONSTANT_BITS = 1 << 16
MAX_UNROLLED_TERMS = 16
_HALF = Fraction(1, 2)

# Numbers, arrays and finite ranges contain each other. `arrays.py` and `discrete.py` build on this file,
# and enter their own cases in these tables and in `NUMBERS`. The first two go by the kind of a sort.
FORMS: dict[str, Callable[[Term], Term]] = {}
EQUATIONS: dict[str, Callable[[Term, Term], Term]] = {}
STATEMENTS: dict[str, Callable[[Term], Term]] = {}
SPELLINGS: dict[str, Callable[[Term], Term | None]] = {}


@remembered(1 << 17)
def normal(term: Term) -> Term:
    """Bound variables count as atoms, so this also works under a binder."""
    if s.is_number(term.sort):
        return P.to_term(polynomial(term))
    if term.sort == s.BOOL:
        return _statement(term)
    return FORMS.get(term.sort.kind, reduced)(term)


def reduced(term: Term) -> Term:
    """`term` with normal arguments, after any selection, and with a small finite range spelt out."""
    if term.op == "matrix":
        return term.with_args(row.with_args(map(normal, row.args)) for row in term.args)
    # The index n*n stays as it is, since a power has the sort of a real number.
    args = [arg if arg.sort == s.INT != normal(arg).sort else normal(arg) for arg in term.args]
    if term.op in ("first", "second") and args[0].op == "pair":
        return args[0].args[term.op == "second"]
    if term.op == "at" and args[0].op == "sequence":
        return normal(call(args[0].args[0], args[1]))
    if term.op == "bind" and args[0].op == "finite" and args[0].args[::2] == (b.ONE,):
        return normal(call(args[1], args[0].args[1]))
    if term.op == "ite" and (args[0] in (TRUE, FALSE) or args[1] == args[2]):
        return args[2] if args[0] == FALSE else args[1]
    term = term.with_args(args)
    spelt_out = SPELLINGS[term.op](term) if term.op in SPELLINGS else None
    return term if spelt_out is None else normal(spelt_out)


def is_selection(term: Term) -> bool:
    """Whether the normal form may replace the term by one of its parts."""
    return term.op in ("first", "second", "at", "ite", "expect", "sup")


@remembered(1 << 17)
def polynomial(term: Term) -> Poly:
    """A number, as a polynomial in atoms that are in normal form."""
    if term.op in NUMBERS:
        return NUMBERS[term.op](term)
    simpler = reduced(term)
    return polynomial(simpler) if is_selection(term) and simpler.op != term.op else P.atom(simpler)


def reciprocal(poly: Poly) -> Poly:
    """1 over a polynomial, which is 0 where that is."""
    if not poly:
        return {}
    if len(poly) > 1:
        lead = P.leading(poly)
        return P.scale(P.atom(1 / P.to_term(P.scale(poly, 1 / lead))), 1 / lead)
    ((monomial, coefficient),) = poly.items()
    inverses = [P.power(polynomial(a.args[1]) if a.op == "div" else P.atom(1 / a), k) for a, k in monomial]
    return P.scale(P.multiply(*inverses), 1 / coefficient)


def _power(term: Term) -> Poly:
    base, exponent = map(polynomial, term.args)
    value, whole = P.as_constant(base), P.as_constant(exponent)
    if value == 1:
        return base
    if base == _exponential(P.constant(1)):
        return _exponential(exponent)
    if whole == _HALF:
        return polynomial(b.sqrt(term.args[0]))
    if whole is not None and whole.denominator == 1:
        size = abs(whole.numerator)
        bits = max([max(c.numerator.bit_length(), c.denominator.bit_length()) for c in base.values()] or [1])
        if size * bits <= MAX_CONSTANT_BITS and (size <= MAX_EXPANDED_POWER or value is not None):
            return P.power(base if whole >= 0 else reciprocal(base), size)
    return P.atom(reduced(term))


def _exponential(exponent: Poly) -> Poly:
    return P.atom(b.exp(P.to_term(exponent))) if exponent else P.constant(1)


def _root(term: Term) -> Poly:
    value = P.as_constant(polynomial(term.args[0]))
    if value is not None and value >= 0:
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return P.constant(root)
    return P.atom(reduced(term))


def _absolute(term: Term) -> Poly:
    inside = polynomial(term.args[0])
    value, lead = P.as_constant(inside), P.leading(inside)
    if value is not None:
        return P.constant(abs(value))
    return P.scale(P.atom(abs(P.to_term(P.scale(inside, 1 / lead)))), abs(lead))


def _extremum(term: Term) -> Poly:
    args = sorted(set(map(normal, term.args)), key=rank)
    if all(arg.op == "num" for arg in args):
        return P.constant((min if term.op == "min" else max)(arg.data for arg in args))
    return polynomial(args[0]) if len(args) == 1 else P.atom(term.with_args(args))


def _rounding(term: Term) -> Poly:
    inside = normal(term.args[0])
    if inside.op == "num":
        x = inside.data
        return P.constant(
            {"floor": math.floor(x), "ceiling": math.ceil(x), "sign": (x > 0) - (x < 0)}[term.op]
        )
    return polynomial(inside) if inside.sort == s.INT and term.op != "sign" else P.atom(reduced(term))


def _indicator(term: Term) -> Poly:
    event = normal(term.args[0])
    return P.constant(event == TRUE) if event in (TRUE, FALSE) else P.atom(b.indicator(event))


def _series(term: Term) -> Poly:
    f, low, high = term.args[0], *map(normal, term.args[1:])
    if low.sort != s.INT or high.sort != s.INT:
        return P.atom(reduced(term))
    if low.op == high.op == "num" and high.data - low.data < MAX_UNROLLED_TERMS:
        parts = [polynomial(call(f, num(k))) for k in range(int(low.data), int(high.data) + 1)]
        return (P.add if term.op == "sum" else P.multiply)(*parts)
    if term.op == "product":
        return P.atom(reduced(term))
    parts = []
    for monomial, coefficient in polynomial(f.args[0]).items():
        outside = [polynomial(shift(x, -1)) for x in P.factors(monomial) if not uses_parameter(x)]
        inside = [x for x in P.factors(monomial) if uses_parameter(x)]
        summed = make("sum", f.with_args([b.product_of(inside)]), low, high)
        rest = P.atom(summed) if inside else polynomial(b.Max(0, high - low + 1))
        parts.append(P.scale(P.multiply(rest, *outside), coefficient))
    return P.add(*parts)


def _dimension(term: Term) -> Poly:
    size = s.size_of(term.data)
    return P.atom(term) if size is None else P.constant(size)


NUMBERS: dict[str, Callable[[Term], Poly]] = {
    "num": lambda t: P.constant(t.data),
    "add": lambda t: P.add(*map(polynomial, t.args)),
    "sub": lambda t: P.subtract(*map(polynomial, t.args)),
    "neg": lambda t: P.scale(polynomial(t.args[0]), -1),
    "mul": lambda t: P.multiply(*map(polynomial, t.args)),
    "div": lambda t: P.multiply(polynomial(t.args[0]), reciprocal(polynomial(t.args[1]))),
    "e": lambda _: _exponential(P.constant(1)),
    "exp": lambda t: _exponential(polynomial(t.args[0])),
    "log": lambda t: {} if normal(t.args[0]) == b.ONE else P.atom(reduced(t)),
    "pow": _power,
    "sqrt": _root,
    "abs": _absolute,
    "min": _extremum,
    "max": _extremum,
    "floor": _rounding,
    "ceiling": _rounding,
    "sign": _rounding,
    "indicator": _indicator,
    "sum": _series,
    "product": _series,
    "dim": _dimension,
}


def _compared(op: str, difference: Poly) -> Term:
    """`difference` = 0 or >= 0, scaled to a leading coefficient of size 1."""
    if (value := P.as_constant(difference)) is not None:
        return TRUE if value == 0 or (op == "ge" and value > 0) else FALSE
    top, bottom = P.leading(difference).as_integer_ratio()
    divisor = top if op == "eq" else abs(top)
    scaled = difference if divisor == bottom else P.scale(difference, Fraction(bottom, divisor))
    return make(op, P.to_term(scaled), b.ZERO)


def _equation(left: Term, right: Term) -> Term:
    if s.is_number(left.sort):
        return _compared("eq", P.subtract(polynomial(left), polynomial(right)))
    if left.sort.kind in EQUATIONS:
        return EQUATIONS[left.sort.kind](left, right)
    left, right = sorted((normal(left), normal(right)), key=rank)
    return TRUE if left == right else b.Eq(left, right)


def _statement(term: Term) -> Term:
    """Only `p = 0`, `p >= 0`, `not`, `and` and `forall` are left of the relations and connectives."""
    op, args = term.op, term.args
    if op in ("eq", "ne"):
        return _equation(*args) if op == "eq" else Not(_equation(*args))
    if op in ("ge", "lt", "le", "gt"):
        larger, smaller = args if op in ("ge", "lt") else args[::-1]
        weak = _compared("ge", P.subtract(polynomial(larger), polynomial(smaller)))
        return weak if op in ("ge", "le") else Not(weak)
    if op == "not":
        return Not(normal(args[0]))
    if op == "and":
        return And(*sorted({part for arg in args for part in b.conjuncts(normal(arg))}, key=rank))
    if op == "or":
        return Not(normal(And(*map(Not, args))))
    if op == "implies":
        return normal(Or(Not(args[0]), args[1]))
    if op == "iff":
        return normal(And(b.Implies(*args), b.Implies(*args[::-1])))
    if op == "exists":
        return Not(normal(make("forall", args[0].with_args([Not(args[0].args[0])]))))
    if op in STATEMENTS:
        return STATEMENTS[op](term)
    simpler = reduced(term)
    if simpler.op in ("forall", "almost") and not uses_parameter(simpler.args[-1].args[0]):
        return normal(shift(simpler.args[-1].args[0], -1))
    return simpler
