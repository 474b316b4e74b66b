"""The inequalities of Hölder, Lyapunov, Minkowski and Chebyshev, where a goal's means have their shape."""

from __future__ import annotations

from itertools import combinations, islice

from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, lam, num, open_lam
from proofbook.language.vocabulary import range_of
from proofbook.search.core.forms import surface
from proofbook.search.probability.moments import Moments
from proofbook.search.probability.monomials import collect, term_of
from proofbook.search.probability.views import view

MAX_PAIRS = 3


def _under_a_root(moments: Moments) -> list[Term]:
    bases = [t.args[0] for t in surface(moments.goal.conclusion) if t.op in ("pow", "sqrt")]
    return [mean for mean in bases if mean.op == "expect"]


def learn_norms(moments: Moments) -> None:
    """Compare the roots of moments: of one variable with each other, and of two with their product's mean."""
    powers = []
    for law, x, body in map(moments.opened, _under_a_root(moments)):
        base, power = body.args if body.op == "pow" else (body, b.ONE)
        if x not in power.free:
            powers.append((law, x, base.args[0] if base.op == "abs" else base, power))
        is_centred = base.op == "sub" and base.args[1] == b.Expect(base.args[0], x, law)
        if power == num(2) and is_centred and base.args[0].op == "add":
            first, *rest = base.args[0].args
            moments.apply("deviation_triangle", Pr=law, X=lam(x, first), Y=lam(x, b.total(rest)))
    for (law, x, u, p), (other, _, v, q) in islice(combinations(powers, 2), MAX_PAIRS):
        if law != other or p == q:
            continue
        if u != v:
            moments.apply("holder_means", Pr=law, X=lam(x, u), Y=lam(x, v), p=p, q=q)
        elif not moments.apply("lyapunov", Pr=law, X=lam(x, u), p=p, q=q):
            moments.apply("lyapunov", Pr=law, X=lam(x, u), p=q, q=p)


def learn_maximum(moments: Moments) -> None:
    """The mean of a finite maximum, beside a root of a sum of moments."""
    roots = [t for t in surface(moments.goal.conclusion) if t.op in ("pow", "sqrt") and t.args[0].op == "sum"]
    for law, x, body in map(moments.opened, [mean for mean in moments.floored if mean.op == "expect"]):
        if body.op != "sup" or not (limits := range_of(body)):
            continue
        for root in roots:
            i, member = open_lam(body.args[1], x)
            power = num(2) if root.op == "sqrt" else normal(1 / root.args[1])
            moments.apply(
                "maximum_moments", Pr=law, X=lam(i, lam(x, member)), a=limits[0], n=limits[1], p=power
            )


def learn_association(moments: Moments) -> None:
    """Two functions of one variable may move together, or against each other."""
    spoken = set(moments.simplest)
    for mean in moments.simplest:
        law, x, body = moments.opened(mean)
        (monomial, *others) = collect(body, x) or [()]
        factors = [term_of((factor,)) for factor in monomial]
        if others or len(factors) != 2 or any(normal(b.Expect(u, x, law)) not in spoken for u in factors):
            continue
        cores = [t for t in surface(body) if t.op in ("apply", "at", "var") and s.is_number(t.sort)]
        for core in [t for t in cores if x in t.free][-1:]:
            f, g = (view(factor, core, x) for factor in factors)
            if f and g and not moments.apply("association", Pr=law, X=lam(x, core), f=f, g=g):
                opposite = view(-factors[1], core, x) or g
                moments.apply("association", Pr=law, X=lam(x, core), f=f, g=opposite)
