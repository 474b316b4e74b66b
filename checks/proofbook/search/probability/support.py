"""What holds almost surely under a distribution, and which distributions have densities."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.probability import discrete
from proofbook.language import build as b
from proofbook.language.terms import Term, fresh, make
from proofbook.search.core.forms import is_known
from proofbook.search.core.steps import Forward, by
from proofbook.search.core.tactics import Cost, Search, knowledge, tactic


@tactic(["almost"], Cost.EXACT)
def by_a_typical_point(prover: Search, goal: Goal) -> Proof | None:
    law, body = goal.conclusion.args
    forward = Forward(goal)
    learn_supports(prover, forward, law)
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
    is_discrete = discrete.outcomes(prior) is not None
    return forward.conclude(is_discrete and prover.use(forward, "density_on_atoms", Q=posterior, D=prior))


@knowledge(["density"])
def density_at_an_atom(prover: Search, forward: Forward, density: Term) -> None:
    posterior, prior, point = density.args
    if discrete.outcomes(prior):
        prover.use(forward, "density_at_atom", Q=posterior, D=prior, y=point)


def sure_statements(forward: Forward, law: Term) -> list[Term]:
    return [
        h.args[1] for h in forward.goal.hypotheses if h.op == "almost" and normal(h.args[0]) == normal(law)
    ]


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
    for hypothesis in forward.goal.hypotheses:
        if hypothesis.op == "has_density" and law in hypothesis.args:
            posterior, prior = hypothesis.args
            prover.use(forward, "density_sign", Q=posterior, D=prior)
            if posterior == prior:
                prover.use(forward, "density_self", D=prior)
            for statement in sure_statements(forward, prior) if law == posterior != prior else []:
                if not is_known(forward.goal, make("almost", law, statement)):
                    prover.use(forward, "density_almost", Q=posterior, D=prior, p=statement)
