"""Takes means in what holds almost surely: the bounds on a variable, and their products."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.polynomials import Monomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import surface
from proofbook.search.core.quotients import exact_quotient
from proofbook.search.core.steps import by
from proofbook.search.core.tactics import Search
from proofbook.search.probability.arithmetic import at_a_point
from proofbook.search.probability.moments import Moments, is_nonnegative
from proofbook.search.probability.monomials import collect, degree, gaps_of, term_of, tidied
from proofbook.search.probability.support import sure_gaps

MAX_PRODUCTS = 12


def _draws(moments: Moments) -> Iterator[tuple[Term, Term, set[Monomial]]]:
    """Each law, its draw, and the monomials whose means are spoken of."""
    by_law: dict[tuple[Term, Term], set[Monomial]] = {}
    for law, x, body in map(moments.opened, moments.simplest):
        by_law.setdefault((law, x), set()).update(collect(body, x))
    for (law, x), monomials in by_law.items():
        yield law, x, monomials - {()}


def learn_signs(moments: Moments) -> None:
    """The mean of a square, of a probability's complement, and of each bound on a variable."""
    for law, x, body in map(moments.opened, moments.written):
        if is_nonnegative(body):
            moments.integrate(law, x, body > 0 if body.op == "exp" else body >= 0)
        if body.op == "indicator":
            moments.integrate(law, x, 1 - body >= 0)
    for law, x, monomials in _draws(moments):
        moments.learn_supports(law)
        bounds = sure_gaps(moments.forward, law, x)
        # The limits of a variable are in order.
        for lower, upper in combinations(bounds, 2):
            if x not in (width := normal(lower.args[0] + upper.args[0])).free and width.free:
                moments.forward.have(width >= 0, partial(_as_it_is_sure, moments.prover, law, x))
        for relation in bounds:
            if collect(relation.args[0], x).keys() & monomials:
                moments.integrate(law, x, relation)
        for monomial in sorted(monomials, key=lambda m: term_of(m).rank):
            if degree(monomial) == 1:
                for gap in _own_gaps(monomial[0][0]):
                    if collect(gap, x).keys() <= {(), *monomials}:
                        moments.integrate(law, x, gap >= 0)


def _as_it_is_sure(prover: Search, law: Term, x: Term, goal: Goal) -> Proof | None:
    """What does not depend on the draw holds if it does almost surely."""
    return by(
        goal, "restate", (b.Almost(goal.conclusion, x, law),), partial(at_a_point, prover, Allowance.GLANCE)
    )


def _own_gaps(atom: Term) -> list[Term]:
    """What is never negative because of what `atom` is."""
    if atom.op == "abs":
        return [atom - atom.args[0], atom + atom.args[0]]
    if atom.op in ("max", "min"):
        return [atom - arg if atom.op == "max" else arg - atom for arg in atom.args]
    if atom.op == "indicator":
        inside = [atom * gap.args[0] for gap in gaps_of(atom.args[0])]
        outside = [(1 - atom) * gap.args[0] for gap in gaps_of(b.Not(atom.args[0]))]
        return [1 - atom, *inside, *outside]
    return []


def learn_products(moments: Moments) -> None:
    """The mean of each product of bounds, and of signs, whose highest terms are spoken of."""
    for law, x, monomials in _draws(moments):
        ordered = sorted(monomials, key=lambda m: term_of(m).rank)
        atoms = [t for t in surface(*map(term_of, ordered)) if x in t.free and s.is_number(t.sort)]
        own = [gap for atom in atoms for gap in _own_gaps(atom)]
        gaps = [relation.args[0] for relation in sure_gaps(moments.forward, law, x)]
        denials = [1 - atom for atom in atoms if atom.op == "indicator"]
        products = [p * q for p, q in (*combinations(gaps, 2), *product(gaps, denials))] + own
        products += [gap * factor for gap in gaps + own for factor in _cofactors(gap, ordered, x)]
        products += [term_of(m) for m in ordered if is_nonnegative(normal(_with_powers(m)))]
        fitting = [p for p in dict.fromkeys(tidied(p, x) for p in products) if _fits(p, x, monomials)]
        for gap in sorted(fitting, key=lambda p: len(collect(p, x).keys() - monomials))[:MAX_PRODUCTS]:
            moments.integrate(law, x, gap >= 0)


def _with_powers(monomial: Monomial) -> Term:
    """What is left of a monomial without its squares."""
    return b.product_of([atom for atom, k in monomial if k % 2])


def _cofactors(gap: Term, monomials: list[Monomial], x: Term) -> Iterator[Term]:
    """The monomials of plain sign that take a term of `gap` to one of `monomials`."""
    for own in collect(gap, x):
        for monomial in monomials:
            for factor in exact_quotient({monomial: Fraction(1)}, {own: Fraction(1)}) or ():
                if factor and is_nonnegative(_with_powers(factor)):
                    yield term_of(factor)


def _fits(gap: Term, x: Term, monomials: set[Monomial]) -> bool:
    found = collect(gap, x).keys()
    highest = max(map(degree, found), default=0)
    return highest > 0 and all(m in monomials for m in found if degree(m) == highest)
