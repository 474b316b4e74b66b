"""Shows that a mean or a supremum exists: by boundedness, linearity, independence or domination."""

from __future__ import annotations

from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.facts.random_signs import SIGN
from proofbook.kernel.probability.boundedness import MovingPart
from proofbook.kernel.probability.linearity import at_a_typical_point
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, lam, make, open_lam, replace
from proofbook.language.vocabulary import range_of
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import is_known, sides_of, surface
from proofbook.search.core.hypotheses import instantiate
from proofbook.search.core.steps import Forward, by, detach
from proofbook.search.core.tactics import EXPLORING, Cost, Search, tactic
from proofbook.search.inequalities.shapes import unknowns
from proofbook.search.probability import generating, means
from proofbook.search.probability.domination import Planner, known_integrable
from proofbook.search.probability.evaluation import with_inner_values
from proofbook.search.probability.events import as_a_maximum
from proofbook.search.probability.families import lemma_on_a_sum
from proofbook.search.probability.independence import twins
from proofbook.search.probability.monomials import collect, degree, tidied
from proofbook.search.probability.support import learn_supports
from proofbook.search.probability.views import view

Bounds = list[tuple[Term, Term]]


@tactic(["integrable", "has_sup"], Cost.EXACT)
def by_existence(prover: Search, goal: Goal) -> Proof | None:
    wanted = goal.conclusion
    if wanted.op == "has_sup":
        return by_boundedness(prover, goal)
    law, f = wanted.args
    x, body = open_lam(f, *goal.terms)
    if s.is_array(body.sort):
        forward = Forward(goal)
        if law.op == "finite":
            forward.step("outcomes", (b.Expect(body, x, law),))
            return forward.finish(prover.scalar(forward.goal))
        name, key = ("vector_integrable", "f") if body.sort.kind == "vector" else ("matrix_integrable", "F")
        return forward.conclude(prover.use(forward, name, D=law, **{key: f}))
    methods = [
        _by_finitely_many_signs,
        _by_hypothesis,
        _by_known_sizes,
        _by_equal_partner,
        _by_known_polynomials,
        by_boundedness,
        _by_squared_lengths,
        _by_structure,
        _by_a_twin,
        _by_sure_relation,
        _by_larger_partner,
        _by_linearity,
        _by_scaling,
        _by_inner_means,
        _by_generating_function,
        *([] if prover.is_within(EXPLORING) else [_by_domination]),
    ]
    for method in methods:
        if proof := prover.attempt(partial(method, prover, goal), Allowance.TACTIC):
            return proof
    return None


def _by_finitely_many_signs(prover: Search, goal: Goal) -> Proof | None:
    law, f = goal.conclusion.args
    if law.op != "power" or normal(law.args[0]) != SIGN:
        return None
    forward = Forward(goal)
    return forward.conclude(prover.use(forward, "signs_integrable", n=law.args[1], f=f))


def _learn_all_supports(prover: Search, forward: Forward, term: Term) -> None:
    for law in subterms(term):
        if law.sort.kind == "law":
            learn_supports(prover, forward, law)


def by_boundedness(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    _learn_all_supports(prover, forward, goal.conclusion)
    goal = forward.goal
    bounds = _bounds(prover, MovingPart(goal.conclusion, goal).inside(goal.conclusion))
    return None if bounds is None else forward.finish(by(goal, "bounded", (tuple(bounds),), prover.prove))


def _bounds(prover: Search, part: MovingPart) -> Bounds | None:
    """The bounds that the kernel's rule will ask for, in its order."""
    parts = part.parts()
    if parts is not None:
        found: Bounds = []
        for smaller in parts:
            inner = _bounds(prover, smaller)
            if inner is None:
                break
            found += inner
        else:
            return found
    # A sum or a mean of unbounded parts may still be known to be bounded as a whole.
    bound = _bound(prover, part)
    return None if bound is None else [(part.term, bound)]


def _bound(prover: Search, part: MovingPart) -> Term | None:
    """A fixed bound on the size of a part, from the comparisons that mention its atoms."""
    forward = Forward(part.known)
    instantiate(prover, forward, part.term)
    moving = {t for t in surface(normal(part.term)) if s.is_number(t.sort) and not part.is_fixed(t)}
    limits = []
    for relation in surface(*forward.goal.hypotheses):
        if relation.op in ("le", "lt", "ge", "gt", "eq") and s.is_number(relation.args[0].sort):
            theirs = {x for x in unknowns(relation) if not part.is_fixed(x)}
            # An equation among several moving terms bounds none of them.
            if theirs & moving and (relation.op != "eq" or theirs <= moving):
                is_length = any(side.op == "sqrt" for side in relation.args) and part.term.op != "sqrt"
                limits += [side**2 if is_length else side for side in relation.args if part.is_fixed(side)]
    if not limits and part.term.op not in ("min", "max", "exp", "div"):
        return None
    numbers = [abs(limit.data) for limit in map(normal, limits) if limit.op == "num"]
    others = [abs(limit) for limit in dict.fromkeys(map(normal, limits)) if limit.op != "num"]
    bound = b.total([*others[:4], max([1, *numbers])])
    return bound if prover.evident(forward.goal.show(b.between(part.term, -bound, bound))) else None


def _by_structure(prover: Search, goal: Goal) -> Proof | None:
    """Each fact that computes a mean also says that it exists."""
    forward = Forward(goal)
    law, f = goal.conclusion.args
    x, body = open_lam(f, *goal.terms)
    if (found := _of_a_maximum(body, x)) is not None:
        return forward.conclude(prover.use(forward, "maximum_mean_exists", Pr=law, **found))
    if lemma := lemma_on_a_sum(body, x):
        return forward.conclude(prover.use(forward, lemma[0], Pr=law, **lemma[1]))
    if body.op in ("abs", "min", "max"):
        if body.op == "abs":
            return forward.conclude(prover.use(forward, "dominated", D=law, f=f, g=lam(x, body.args[0])))
        return dominate(prover, goal, lam(x, b.total([abs(arg) for arg in body.args])))
    if law.op == "bind":
        return forward.conclude(prover.use(forward, "mixture_integrable", D=law.args[0], K=law.args[1], f=f))
    return forward.conclude(means.compute(prover, forward, law, f))


def _by_known_sizes(prover: Search, goal: Goal) -> Proof | None:
    """A sum of the sizes of functions that have means, which is what most others are dominated by."""
    forward, (law, f) = Forward(goal), goal.conclusion.args
    x, body = open_lam(f, *goal.terms)
    parts = [part for part in body.args if x in part.free] if body.op == "add" else []
    if parts and all(p.op == "abs" and is_known(goal, b.Integrable(p.args[0], x, law)) for p in parts):
        for part in parts:
            prover.use(forward, "dominated", D=law, f=lam(x, part), g=lam(x, part.args[0]))
        return forward.conclude(means.expand_as_written(prover, forward, law, f))
    return None


def _by_squared_lengths(prover: Search, goal: Goal) -> Proof | None:
    forward, (law, f) = Forward(goal), goal.conclusion.args
    x, body = open_lam(f, *goal.terms)
    if (body := normal(body)).op != "dot" or body.args[0] == body.args[1]:
        return None
    moving = [u for u in body.args if x in u.free]
    if len(moving) == 1 and not is_known(goal, b.Integrable(moving[0] @ moving[0], x, law)):
        return None
    left, right = (lam(x, u) for u in body.args)
    return forward.conclude(prover.use(forward, "inner_mean_exists", Pr=law, U=left, V=right))


def _by_a_twin(prover: Search, goal: Goal) -> Proof | None:
    """Values are taken one way along an equation of two distributions, but existence passes both ways."""
    forward, (law, f) = Forward(goal), goal.conclusion.args
    x, body = open_lam(f, *goal.terms)
    if prover.is_within(_by_a_twin):
        return None
    with prover.within(_by_a_twin):
        for values in twins(forward, law, x, body, backwards=True):
            if prover.use(forward, "same_distribution", **values):
                return forward.conclude()
    return None


def _of_a_maximum(body: Term, x: Term) -> dict[str, Term] | None:
    """The family X, its limits and the function f, if `body` is f of a finite maximum."""
    for largest in surface(body):
        maximum = as_a_maximum(largest, x)
        limits, f = maximum and range_of(maximum), maximum and view(body, largest, x)
        if limits and f:
            i, member = open_lam(largest.args[1], x)
            return {"X": lam(i, lam(x, member)), "f": f, "a": limits[0], "n": limits[1]}
    return None


def dominate(prover: Search, goal: Goal, larger: Term) -> Proof | None:
    forward = Forward(goal)
    law, f = goal.conclusion.args
    return forward.conclude(prover.use(forward, "dominated", D=law, f=f, g=larger))


def _by_hypothesis(prover: Search, goal: Goal) -> Proof | None:
    """A hypothesis may say that this mean exists if something else holds."""
    wanted = normal(goal.conclusion)
    for hypothesis in goal.hypotheses:
        ways = {"implies": [hypothesis.args], "iff": [hypothesis.args, hypothesis.args[::-1]]}
        for premise, conclusion in ways.get(hypothesis.op, []):
            forward = Forward(goal)
            if wanted in map(normal, b.conjuncts(conclusion)) and forward.have(premise, prover.prove):
                return forward.conclude(detach(forward, hypothesis, premise, conclusion))
    return None


def _equate(prover: Search, goal: Goal, equal: Term) -> Proof | None:
    forward = Forward(goal)
    law, f = goal.conclusion.args
    return forward.conclude(prover.use(forward, "mean_of_equals", D=law, f=f, g=equal))


def _partner(prover: Search, goal: Goal, is_equal: bool) -> Term | None:
    """Of two means that a line compares, one often exists because the other does."""
    law, f = goal.conclusion.args
    for relation in [whole.conclusion.args[-1] for whole in prover.path if whole.conclusion.op == "and"]:
        is_alike = relation.op in (("eq",) if is_equal else ("le", "ge"))
        if is_alike and all(side.op == "expect" and side.args[0] == law for side in relation.args):
            for side, other in (relation.args, relation.args[::-1]):
                if side.args[1] == f and is_known(goal, make("integrable", *other.args)):
                    return other.args[1]
    return None


def _by_equal_partner(prover: Search, goal: Goal) -> Proof | None:
    partner = _partner(prover, goal, True)
    return None if partner is None else _equate(prover, goal, partner)


def _by_larger_partner(prover: Search, goal: Goal) -> Proof | None:
    partner = _partner(prover, goal, False)
    return None if partner is None else dominate(prover, goal, partner)


def _by_sure_relation(prover: Search, goal: Goal) -> Proof | None:
    """An earlier line may have evaluated or bounded a part of the function, such as an inner mean."""
    law, f = goal.conclusion.args
    x, body = open_lam(f, *goal.terms)
    if body.op == "expect" and normal(body).op != "expect":
        return by(goal, "restate", (b.Integrable(normal(body), x, law),), partial(by_existence, prover))
    inside = Forward(at_a_typical_point(goal, law, x))
    instantiate(prover, inside, body)
    parts = {normal(t): t for t in surface(body) if x in t.free and t != x and s.is_number(t.sort)}
    relations = [h for h in reversed(inside.goal.hypotheses) if sides_of(h)]
    turned = [b.Eq(*h.args[::-1]) for h in relations if h.op == "eq" and h.args[1] == body]
    for relation in relations + turned:
        old, new = relation.args[:: -1 if relation.op == "ge" else 1]
        usable = normal(old) in parts if relation.op == "eq" else normal(old) == normal(body)
        if usable and normal(old) in parts and normal(old) not in surface(normal(new)):
            other = lam(x, replace(body, {parts[normal(old)]: new}))
            method = _equate if relation.op == "eq" else dominate
            if proof := prover.attempt(partial(method, prover, goal, other), Allowance.GUESS):
                return proof
    return None


def _by_linearity(prover: Search, goal: Goal) -> Proof | None:
    law, f = goal.conclusion.args
    forward = Forward(goal)
    return forward.conclude(
        means.expand_as_written(prover, forward, law, f) or means.expand(prover, forward, law, f)
    )


def _by_scaling(prover: Search, goal: Goal) -> Proof | None:
    """A multiple of a function whose mean is known to exist."""
    law, f = goal.conclusion.args
    x, body = open_lam(f, *goal.terms)
    ours = collect(tidied(body, x), x)
    for g in known_integrable(goal, law):
        theirs = collect(tidied(call(g, x), x), x)
        if ours and ours.keys() == theirs.keys():
            monomial = max(ours, key=len)
            factor = P.to_term(ours[monomial]) / P.to_term(theirs[monomial])
            forward = Forward(goal)
            means.combine(forward, law, b.ZERO, [(factor, g)])
            return forward.finish(_equate(prover, forward.goal, lam(x, factor * call(g, x))))
    return None


def _by_inner_means(prover: Search, goal: Goal) -> Proof | None:
    forward, (law, f) = Forward(goal), goal.conclusion.args
    g = with_inner_values(prover, forward, law, f)
    return None if g is None else forward.finish(_equate(prover, forward.goal, g))


def _by_known_polynomials(prover: Search, goal: Goal) -> Proof | None:
    return Planner(prover, goal).proof()


def _by_generating_function(prover: Search, goal: Goal) -> Proof | None:
    """An exponential has a mean if that can be bounded. Two of them lie over a number and its square."""
    law, f = goal.conclusion.args
    x, body = open_lam(f, *goal.terms)
    forward, parts = Forward(goal), collect(body, x)
    if body.op == "exp" and not prover.is_within(generating.BOUNDING):
        return forward.conclude(generating.exponent_bound(prover, forward, law, x, body.args[0]) is not None)
    if len(parts) != 1 or len(monomial := next(iter(parts))) != 1 or not generating.has_every_rate(goal):
        return None
    both = [monomial[0][0], -monomial[0][0]]
    if degree(monomial) > 2 or any(
        generating.exponent_bound(prover, forward, law, x, u) is None for u in both
    ):
        return None
    return forward.finish(dominate(prover, forward.goal, lam(x, b.total([b.exp(u) for u in both]))))


def _is_polynomial(body: Term, x: Term) -> bool:
    return all(atom.op in ("var", "apply", "at") for monomial in collect(body, x) for atom, _ in monomial)


def _by_domination(prover: Search, goal: Goal) -> Proof | None:
    """Try the integrable functions that share an atom with this one."""
    law, f = goal.conclusion.args
    x, body = open_lam(f, *goal.terms)

    def leaves(term: Term) -> set[Term]:
        return {
            t
            for t in surface(normal(term))
            if x in t.free and t.op in ("var", "apply", "dot", "at", "expect", "sup")
        }

    ours = leaves(body)
    related = [call(g, x) for g in known_integrable(goal, law) if leaves(call(g, x)) & ours]
    if _is_polynomial(body, x):
        related = [g for g in related if not _is_polynomial(g, x)]
    squares = [g for g in related if any(t.op == "pow" for t in surface(normal(g)))]
    for larger in [*([b.total([1, *map(abs, squares[:3])])] if squares else []), *related[:3]]:
        method = partial(dominate, prover, goal, lam(x, larger))
        if not is_known(goal, b.Eq(larger, body)) and (proof := prover.attempt(method, Allowance.FIRST_TRY)):
            return proof
    return None
