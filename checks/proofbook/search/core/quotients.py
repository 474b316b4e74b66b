"""Division with cancelling, for guesses. The normal form never cancels, since x/x is not always 1."""

from __future__ import annotations

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import polynomial, reciprocal
from proofbook.kernel.algebra.polynomials import Monomial, Poly
from proofbook.language.terms import Term

MAX_STEPS = 60


def _order(monomial: Monomial) -> list[tuple[int, int]]:
    return sorted(((atom.rank, k) for atom, k in monomial), reverse=True)


def _without(monomial: Monomial, divisor: Monomial) -> Monomial:
    lowered = dict(divisor)
    return tuple((atom, k - lowered.get(atom, 0)) for atom, k in monomial if k > lowered.get(atom, 0))


def exact_quotient(poly: Poly, divisor: Poly) -> Poly | None:
    """None unless `divisor` divides `poly`."""
    if not divisor:
        return None
    lead = max(divisor, key=_order)
    result: Poly = {}
    for _ in range(MAX_STEPS):
        if not poly:
            return result
        top = max(poly, key=_order)
        if _without(lead, top):
            return None
        part = {_without(top, lead): poly[top] / divisor[lead]}
        result, poly = P.add(result, part), P.subtract(poly, P.multiply(part, divisor))
    return None


def cancelled(poly: Poly) -> Poly:
    """With each atom cancelled against its reciprocal."""
    parts = []
    for monomial, coefficient in poly.items():
        powers = dict(monomial)
        for atom in list(powers):
            if atom.op == "div" and (count := min(powers[atom], powers.get(atom.args[1], 0))):
                powers[atom] -= count
                powers[atom.args[1]] -= count
        parts.append({tuple((atom, k) for atom, k in powers.items() if k): coefficient})
    return P.add(*parts)


def quotient(term: Term, divisor: Term) -> Term:
    """What `term / divisor` comes to where nothing is 0."""
    top, bottom = polynomial(term), polynomial(divisor)
    exact = exact_quotient(top, bottom)
    return P.to_term(cancelled(P.multiply(top, reciprocal(bottom))) if exact is None else exact)


def common_factor(poly: Poly) -> Monomial:
    """The largest monomial that divides each term."""
    first, *others = P.ordered(poly) or [()]
    for monomial in others:
        first = _without(first, _without(first, monomial))
    return first


def parted(poly: Poly, variables: frozenset[Term]) -> tuple[Poly, Poly]:
    """The terms that mention one of the variables, and the others."""
    moving = {m: c for m, c in poly.items() if any(not atom.free.isdisjoint(variables) for atom, _ in m)}
    return moving, {m: c for m, c in poly.items() if m not in moving}
