"""What holds almost surely under a distribution, and which distributions have densities."""

from __future__ import annotations

from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.probability import discrete
from proofbook.language import build as b
from proofbook.language.sorts import INT, is_function, is_number
from proofbook.language.terms import Term, call, fresh, lam, make, num, open_lam
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import is_known, is_plain, surface
from proofbook.search.core.steps import Forward, by
from proofbook.search.core.tactics import Cost, Search, knowledge, tactic
from proofbook.search.probability.conditioning import learn_conditional_laws
from proofbook.search.probability.monomials import gaps_of, summands

_VANISHING = "showing that a variable vanishes"
_GATHERING = "gathering the indices"


@tactic(["almost"], Cost.EXACT)
def by_a_typical_point(prover: Search, goal: Goal) -> Proof | None:
    law, body = goal.conclusion.args
    forward = Forward(goal)
    learn_supports(prover, forward, law)
    learn_for_all_indices(prover, forward, law, body)
    point = fresh(body.hint, body.data, *forward.goal.terms)
    return forward.finish(
        by(forward.goal, "assumption") or by(forward.goal, "almost_surely", (point,), prover.prove)
    )


@tactic(["has_density"], Cost.EXACT)
def by_atoms(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    posterior, prior = goal.conclusion.args
    if normal(posterior) == normal(prior):
        return forward.conclude(prover.use(forward, "density_self", D=prior))
    if posterior.op == prior.op == "normal":
        return forward.conclude(normal_density(prover, forward, posterior, prior))
    is_discrete = discrete.outcomes(prior) is not None
    return forward.conclude(is_discrete and prover.use(forward, "density_on_atoms", Q=posterior, D=prior))


@knowledge(["density"])
def density_at_an_atom(prover: Search, forward: Forward, density: Term) -> None:
    posterior, prior, point = density.args
    if discrete.outcomes(prior):
        prover.use(forward, "density_at_atom", Q=posterior, D=prior, y=point)


def normal_density(prover: Search, forward: Forward, posterior: Term, prior: Term) -> bool:
    """Add the density of one normal law with respect to another."""
    values = dict(zip(("m", "v", "m0", "v0"), (*posterior.args, *prior.args), strict=True))
    return prover.use(forward, "normal_density", **values)


def sure_statements(forward: Forward, law: Term) -> list[Term]:
    return [
        h.args[1] for h in forward.goal.hypotheses if h.op == "almost" and normal(h.args[0]) == normal(law)
    ]


def learn_for_all_indices(prover: Search, forward: Forward, law: Term, statement: Term) -> None:
    """What is almost sure at each index is almost surely so at all, which a sum or a maximum needs."""
    x, body = open_lam(statement, *forward.goal.terms)
    ranged = [t for t in surface(body) if t.op in ("sum", "product", "sup", "forall") and x in t.free]
    families = {y for term in ranged for y in term.free if is_function(y.sort)}
    for hypothesis in forward.goal.hypotheses if families and not prover.is_within(_GATHERING) else ():
        if (
            hypothesis.op != "forall"
            or hypothesis.args[0].data != INT
            or families.isdisjoint(hypothesis.free)
        ):
            continue
        i, each = open_lam(hypothesis.args[0], x, *forward.goal.terms)
        guard, said = each.args if each.op == "implies" else (b.TRUE, each)
        sure = b.And(
            *[call(p.args[1], x) for p in b.conjuncts(said) if p.op == "almost" and p.args[0] == law]
        )
        if sure == b.TRUE or not is_plain(sure):
            continue
        member = b.Implies(guard, sure)
        premise = b.ForAll(i, b.Almost(member, x, law))
        with prover.within(_GATHERING):
            if forward.have(premise, partial(_at_each_index, prover, i, guard)):
                prover.use(forward, "almost_all", D=law, p=lam(i, lam(x, member)))


def _at_each_index(prover: Search, i: Term, guard: Term, goal: Goal) -> Proof | None:
    return by(goal, "assumption") or by(
        goal, "fix", (i,), lambda inner: by(inner, "cases", (guard,), prover.guess)
    )


def sure_gaps(forward: Forward, law: Term, x: Term) -> list[Term]:
    """The relations `gap >= 0` and `gap > 0` that the hypotheses give for almost every draw x."""
    found = (gap for p in sure_statements(forward, law) for gap in gaps_of(normal(call(p, x))))
    return list(dict.fromkeys(gap for gap in found if x in gap.free))


def limits_of(forward: Forward, law: Term, x: Term, value: Term) -> tuple[Term, Term] | None:
    """Limits between which the hypotheses, or its being an indicator, seem to keep `value`."""
    limits: dict[bool, Term] = {}
    if normal(value).op == "indicator":
        return b.ZERO, b.ONE
    for relation in sure_gaps(forward, law, x):
        for sign in (1, -1):
            _, parts = summands(relation.args[0], x)
            scale = abs(parts[0][0].data) if parts and parts[0][0].op == "num" else 1
            rest = normal(value - sign * relation.args[0] / scale)
            if x not in rest.free:
                limits.setdefault(sign > 0, rest)
    return (limits[True], limits[False]) if len(limits) == 2 else None


def _learn_vanishing(prover: Search, forward: Forward, law: Term, mean: Term) -> None:
    """What is never negative, and has mean 0, is 0."""
    if mean.op != "expect" or mean.args[0] != law or not is_number(mean.sort) or prover.is_within(_VANISHING):
        return
    x, body = open_lam(mean.args[1], *forward.goal.terms)
    is_square = body.op in ("abs", "sqrt", "dot") or (body.op == "pow" and body.args[1] == num(2))
    if is_square or normal(body >= 0) in sure_gaps(forward, law, x):
        with prover.within(_VANISHING):
            use = partial(prover.use, forward, "mean_zero", D=law, f=mean.args[1])
            prover.attempt(use, Allowance.FIRST_TRY)


def learn_supports(prover: Search, forward: Forward, law: Term) -> None:
    """Add what is almost sure under `law` because of how it is made, or because of its density."""
    if law.op == "finite":
        x = fresh("x", law.sort.args[0], law)
        support = b.Almost(b.Or(*[b.Eq(x, value) for value in law.args[1::2]]), x, law)
        if normal(support) != b.TRUE:
            forward.step("outcomes", (support,))
        forward.have(support, prover.scalar)
    if law.op == "power":
        base, size = law.args
        learn_supports(prover, forward, base)
        for statement in sure_statements(forward, base):
            prover.use(forward, "sample_almost", D=base, n=size, p=statement)
    learn_conditional_laws(prover, forward, law)
    for hypothesis in forward.goal.hypotheses:
        if hypothesis.op in ("eq", "le") and hypothesis.args[1] == b.ZERO:
            _learn_vanishing(prover, forward, law, hypothesis.args[0])
        if hypothesis.op == "has_density" and law in hypothesis.args:
            posterior, prior = hypothesis.args
            prover.use(forward, "density_sign", Q=posterior, D=prior)
            if posterior.op == prior.op == "normal":
                normal_density(prover, forward, posterior, prior)
            if posterior == prior:
                prover.use(forward, "density_self", D=prior)
            for statement in sure_statements(forward, prior) if law == posterior != prior else []:
                if not is_known(forward.goal, make("almost", law, statement)):
                    prover.use(forward, "density_almost", Q=posterior, D=prior, p=statement)
