"""Finite sums: the Cauchy-Schwarz inequality for any three that fit, and the norm of a sum of vectors."""

from __future__ import annotations

from itertools import combinations

from flint import ctx

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.arrays import array_of, words
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, call, fresh, lam
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import range_of, shows, sides_of, surface
from proofbook.search.core.steps import Forward, kept, need
from proofbook.search.core.tactics import ORDER, Cost, Search, tactic
from proofbook.search.inequalities.samples import PRECISION, samples_under
from proofbook.search.inequalities.shapes import unknowns_of
from proofbook.search.matrices.norms import EUCLIDEAN, Norm, as_norm, triangle
from proofbook.search.matrices.offers import Offers

MAX_SUMS = 8


def _sums(*statements: Term) -> list[Term]:
    return [x for x in surface(*statements) if x.op == "sum" and x.args[1].sort == x.args[2].sort == s.INT]


def _fits(f: Term, g: Term, h: Term) -> bool:
    """Whether h^2 seems to be f g where all the unknowns are positive."""
    with ctx.workprec(PRECISION):
        samples = samples_under(tuple(x > 0 for x in unknowns_of(f, g, h)))
        return not samples.refute(b.Eq(h * h, f * g)) and samples.support(f * g > 0)


@tactic(ORDER, Cost.STRUCTURAL, when=shows("sum"))
def by_cauchy_schwarz(prover: Search, goal: Goal) -> Proof | None:
    """The number of terms is the sum of ones, so that may be one of the three."""
    offers = Offers(prover, goal)
    wanted = [x for x in _sums(normal(goal.conclusion), goal.conclusion) if s.is_number(x.sort)]
    if not wanted:
        return None
    _, low, high = wanted[0].args
    i = fresh("i", s.INT, *goal.terms)
    alike = [x for x in (*wanted, *_sums(*offers.written)) if range_of(x) == range_of(wanted[0])]
    # As written a sum may be one square, which the normal form spreads over several.
    bodies = {normal(body): body for x in reversed(alike) if s.is_number((body := call(x.args[0], i)).sort)}
    terms = list(dict.fromkeys([*list(bodies.values())[::-1][:MAX_SUMS], b.ONE]))
    for f, g in combinations(terms, 2):
        prover.budget.spend(len(terms) // 2)
        for h in terms:
            if h not in (f, g) and _fits(f, g, h):
                functions = {name: lam(i, body) for name, body in zip("fgh", (f, g, h), strict=True)}
                if offers.lemma("cauchy_schwarz_sums", a=low, b=high, **functions):
                    for body in (f, g):
                        offers.lemma("sum_mono", f=lam(i, 0), g=lam(i, body), a=low, b=high)
    if not offers.statements:
        return None
    used = (*offers.written[1:], *offers.statements)
    closing = prover.scalar(Goal(used, goal.conclusion), Allowance.FIRST_ROUND)
    return closing and offers.justified(used, kept(used, closing))


def _bounded_sum(goal: Goal) -> Norm | None:
    """The norm on the smaller side, if its vector has a finite sum in it."""
    sides = sides_of(goal.conclusion)
    found = as_norm(sides[0]) if sides and sides[0].op == "sqrt" else None
    return found if found and found.kind == EUCLIDEAN and _sums(found.array) else None


@tactic(("le", "ge"), Cost.STRUCTURAL, when=_bounded_sum)
def by_the_norms_of_the_terms(prover: Search, goal: Goal) -> Proof | None:
    """The triangle inequality, down to the terms of each sum."""
    whole, offers, forward = need(_bounded_sum(goal)), Offers(prover, goal), Forward(goal)
    parts = [(P.to_term(c), array_of(word, whole.array.sort)) for word, c in words(whole.array).items()]
    triangle(offers, whole, parts, forward)
    bounds = []
    for factor, vector in parts:
        length = Norm(EUCLIDEAN, vector).term
        if vector.op == "sum":
            f, low, high = vector.args
            *_, bounded = b.conjuncts(offers.apply(forward, "norm_of_sum", x=f, a=low, b=high))
            length = bounded.args[1]
        bounds.append(abs(factor) * length)
    if not forward.have(b.total(bounds) <= need(sides_of(goal.conclusion))[1], prover.prove):
        return None
    return forward.finish(prover.scalar(forward.goal, Allowance.FIRST_TRY))
