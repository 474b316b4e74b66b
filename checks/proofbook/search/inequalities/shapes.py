"""What a goal is made of: its unknowns, its atoms, and the bounds that it states."""

from __future__ import annotations

from typing import NamedTuple

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import MAX_EXPANDED_POWER, normal, polynomial
from proofbook.kernel.analysis.calculus import derivative
from proofbook.language.build import ZERO, Not
from proofbook.language.functions import FUNCTIONS
from proofbook.language.memory import remembered
from proofbook.language.signature import OPPOSITE, RELATIONS
from proofbook.language.sorts import BOOL, INT, is_number
from proofbook.language.terms import Term, lam, make, open_lam
from proofbook.numerics.solver import solutions

CONNECTIVES = frozenset(("true", "false", "not", "and", "or", "implies", "iff"))
PIECEWISE = frozenset(("abs", "min", "max", "sign", "ite", "indicator"))
TRANSCENDENTAL = frozenset(FUNCTIONS) - {"sqrt"} | {"pi", "e"}
INTERPRETED = (
    TRANSCENDENTAL | PIECEWISE | {"num", "add", "sub", "neg", "mul", "div", "pow", "sqrt", "floor", "ceiling"}
)
_RING = ("num", "add", "sub", "neg", "mul")


def is_comparison(statement: Term) -> bool:
    return statement.op in RELATIONS and is_number(statement.args[0].sort)


def is_unknown(term: Term) -> bool:
    """Whether `term` is a number or a statement into which this prover does not look."""
    if term.sort == BOOL:
        return term.op not in CONNECTIVES and not is_comparison(term)
    return term.op not in INTERPRETED


@remembered(1 << 15)
def parts(term: Term) -> tuple[Term, ...]:
    """The distinct subterms, down to the unknowns, children first."""
    inner = () if is_unknown(term) else (part for arg in term.args for part in parts(arg))
    return (*dict.fromkeys(inner), term)


@remembered(1 << 15)
def unknowns(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in parts(normal(term)) if is_unknown(part))


def unknowns_of(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(unknown for term in terms for unknown in unknowns(term)))


def is_transcendental(term: Term) -> bool:
    return term.op in TRANSCENDENTAL or (
        term.op == "pow" and (term.args[1].op != "num" or term.args[1].data.denominator > 11)
    )


def is_polynomial(statement: Term) -> bool:
    """Whether a comparison has nothing but sums and products of unknowns."""
    return all(is_unknown(part) or part.op in _RING for part in parts(statement)[:-1])


@remembered(1 << 15)
def degree(term: Term) -> int:
    """At least the degree of the polynomials that the solver would see."""
    if is_unknown(term) or not term.args:
        return int(term.op != "num")
    degrees = list(map(degree, term.args))
    if term.op == "pow" and term.args[1].op == "num" and abs(term.args[1].data) <= MAX_EXPANDED_POWER:
        return degrees[0] * abs(term.args[1].data.numerator) if degrees[0] else 0
    if is_transcendental(term):
        return 1
    return sum(degrees) if term.op in ("mul", "div") else max(degrees)


@remembered(1 << 13)
def is_plain(statement: Term) -> bool:
    """Whether it is an inequality of degree 1 in the unknowns. Its coefficients may be any constants."""
    sign = as_sign(statement)
    if sign is None:
        return False
    varying = ([(x, k) for x, k in monomial if x.free] for monomial in polynomial(sign.args[0]))
    return all(
        not factors or (len(factors) == factors[0][1] == 1 and is_unknown(factors[0][0]))
        for factors in varying
    )


def is_rational(statement: Term) -> bool:
    """Whether a comparison has nothing but sums, products, quotients and whole powers of unknowns."""
    return all(
        is_unknown(part)
        or part.op in (*_RING, "div")
        or (part.op == "pow" and part.args[1].op == "num" and part.args[1].sort == INT)
        for part in parts(statement)[:-1]
    )


def functions_in(*terms: Term) -> list[Term]:
    """The transcendental subterms that vary."""
    return list(
        dict.fromkeys(part for term in terms for part in parts(term) if is_transcendental(part) and part.free)
    )


def plain_comparison(statement: Term) -> Term | None:
    if statement.op == "not" and is_comparison(statement.args[0]):
        return make(OPPOSITE[statement.args[0].op], *statement.args[0].args)
    return statement if is_comparison(statement) else None


def denial(statement: Term) -> Term:
    return make(OPPOSITE[statement.op], *statement.args) if is_comparison(statement) else Not(statement)


def as_sign(statement: Term) -> Term | None:
    """An inequality as `f > 0` or `f >= 0`."""
    comparison = plain_comparison(statement)
    if comparison is None or comparison.op in ("eq", "ne"):
        return None
    larger, smaller = comparison.args[::-1] if comparison.op in ("lt", "le") else comparison.args
    return positive(larger if smaller == ZERO else larger - smaller, comparison.op in ("lt", "gt"))


class Solved(NamedTuple):
    """A comparison, as `slope * unknown + rest` against 0. The relation is eq, ne, ge or gt."""

    relation: str
    slope: Term
    rest: Term

    @property
    def root(self) -> Term:
        return normal(-self.rest / self.slope)


@remembered(1 << 14)
def linear_in(term: Term, atom: Term) -> tuple[Term, Term] | None:
    """The slope and the rest, if `term` is of degree 1 in an atom that occurs in no other."""
    slope: P.Poly = {}
    rest: P.Poly = {}
    for monomial, c in polynomial(term).items():
        others = tuple(factor for factor in monomial if factor != (atom, 1))
        if any(atom in parts(base) for base, _ in others):
            return None
        (rest if len(others) == len(monomial) else slope)[others] = c
    return (P.to_term(slope), P.to_term(rest)) if slope else None


@remembered(1 << 14)
def solved(statement: Term, unknown: Term) -> Solved | None:
    comparison = plain_comparison(statement)
    if comparison is None:
        return None
    left, right = comparison.args[::-1] if comparison.op in ("lt", "le") else comparison.args
    line = linear_in(left - right, unknown)
    return line and Solved({"lt": "gt", "le": "ge"}.get(comparison.op, comparison.op), *line)


def positive(term: Term, strict: bool) -> Term:
    return term > 0 if strict else term >= 0


def by_powers(term: Term, atom: Term) -> dict[int, Term]:
    """The coefficient of each power of an atom."""
    groups: dict[int, P.Poly] = {}
    for monomial, c in polynomial(term).items():
        rest = tuple(factor for factor in monomial if factor[0] != atom)
        groups.setdefault(dict(monomial).get(atom, 0), {})[rest] = c
    return {power: P.to_term(groups[power]) for power in sorted(groups)}


def roots(term: Term, x: Term) -> list[Term]:
    """Guesses at the x for which a term is 0, in normal form. Whoever uses one must prove what it needs."""
    return list(dict.fromkeys(map(normal, solutions(normal(term), ZERO, x, True))))


def slope_of(f: Term) -> Term:
    """The derivative of a `lam`, as a `lam`."""
    x, body = open_lam(f)
    return lam(x, derivative(body, x))
