"""Hands a goal to arithmetic with a name for each mean, and without what arithmetic cannot use.

Its work grows with the size of the hypotheses, and a mean is a large term.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import is_finite, is_plain, surface
from proofbook.search.core.hypotheses import instantiate
from proofbook.search.core.library import add_fact, entry_named
from proofbook.search.core.steps import Forward, by
from proofbook.search.core.tactics import Search
from proofbook.search.order.signs import learn_signs
from proofbook.search.probability.support import learn_for_all_indices


@remembered(1 << 13)
def has_mean(term: Term) -> bool:
    """Whether there is a mean anywhere in `term`."""
    return term.op == "expect" or any(map(has_mean, term.args))


def means_in(*terms: Term) -> Iterator[Term]:
    """The means of numbers, and the finite sums and products of means, that lie under no binder."""
    for term in surface(*terms):
        if (term.op == "expect" and s.is_number(term.sort)) or (is_finite(term) and has_mean(term)):
            yield term


def vector_means_in(*terms: Term) -> Iterator[Term]:
    """The means of vectors that lie under no binder."""
    return (term for term in surface(*terms) if term.op == "expect" and term.sort.kind == "vector")


@remembered(1 << 13)
def _is_usable(hypothesis: Term) -> bool:
    if is_plain(hypothesis):
        is_law = hypothesis.op == "eq" and hypothesis.args[0].sort.kind == "law"
        return not is_law and normal(hypothesis) != b.TRUE
    return all(t.op not in ("integrable", "almost", "bind") for t in subterms(hypothesis, closed=False))


def with_names(prover: Search, work: int, goal: Goal) -> Proof | None:
    """As the prover's `scalar`, on the goal with a variable for each mean."""
    forward = Forward(goal)
    forward.step("keep", (tuple(filter(_is_usable, goal.hypotheses)),))
    for mean in sorted(means_in(*forward.goal.terms), key=lambda term: -term.size):
        if normal(mean) != mean:
            forward.step("rewrite", (mean, normal(mean)), Proof("assumption"))
    names: list[Term] = []
    for mean in sorted(means_in(*forward.goal.terms), key=lambda term: -term.size):
        names.append(fresh(f"mean{len(names)}", s.REAL, *forward.goal.terms))
        forward.step("abbreviate", (names[-1], mean))
    kept = [
        h
        for h in forward.goal.hypotheses
        if not (h.op == "eq" and h.args[0] in names and any(means_in(h.args[1])))
    ]
    forward.step("keep", (tuple(filter(_is_usable, kept)),))
    return forward.finish(prover.scalar(forward.goal, work))


def at_a_point(prover: Search, work: int, goal: Goal) -> Proof | None:
    """Prove that something holds almost surely by arithmetic alone, at a typical point."""
    body = goal.conclusion.args[1]

    def there(inner: Goal) -> Proof | None:
        forward = Forward(inner)
        instantiate(prover, forward)
        prover.learn(forward, inner.conclusion)
        for total in _sums_in(inner.conclusion):
            learn_signs(prover, forward, total)
        ours = set(means_in(normal(inner.conclusion)))
        near = [h for h in forward.goal.hypotheses if _bears_on(ours, h)]
        forward.step("keep", (tuple(near),))
        return forward.finish(with_names(prover, work, forward.goal))

    point = fresh(body.hint, body.data, *goal.terms)

    def attempt() -> Proof | None:
        forward = Forward(goal)
        learn_for_all_indices(prover, forward, *goal.conclusion.args)
        return forward.finish(by(forward.goal, "almost_surely", (point,), there))

    return by(goal, "assumption") or prover.attempt(attempt, 2 * work)


def _sums_in(relation: Term) -> list[Term]:
    """The sums without a mean that are terms of the sides, and nowhere else in them."""
    if relation.op not in ("ge", "gt", "le", "lt"):
        return []
    monomials = [*polynomial(relation.args[0]), *polynomial(relation.args[1])]
    squared = {atom for monomial in monomials for atom, k in monomial if k > 1}
    atoms = dict.fromkeys(atom for monomial in monomials for atom, _ in monomial if atom not in squared)
    return [atom for atom in atoms if is_finite(atom) and not has_mean(atom)]


def _bears_on(ours: set[Term], hypothesis: Term) -> bool:
    """Whether it has no mean but these, or gives the value of one."""
    is_value = hypothesis.op == "eq" and normal(hypothesis.args[0]) in ours
    return is_value or ours.issuperset(means_in(normal(hypothesis)))


def use(prover: Search, forward: Forward, name: str, /, **values: Term) -> bool:
    """As the prover's `use`, for a lemma whose almost sure hypotheses are a matter of arithmetic.

    Those are forgotten afterwards: each would be assumed at every later point.
    """
    if entry_named(name) is None:
        return False
    branch = Forward(forward.goal)
    statement = add_fact(Forward(forward.goal), name, **values)
    for condition in b.conjuncts(statement.args[0]) if statement.op == "implies" else ():
        is_sure = condition.op == "almost"
        if not branch.have(
            condition, partial(at_a_point, prover, Allowance.SIDE) if is_sure else prover.prove
        ):
            return False
    if not prover.use(branch, name, **values):
        return False
    forget_steps(branch, forward.goal)
    forward.adopt(branch)
    return True


def forget_steps(forward: Forward, before: Goal) -> None:
    """Of what has been added since `before`, keep only what is said of means."""
    added = forward.goal.hypotheses[len(before.hypotheses) :]
    useful = [h for h in added if h.op == "integrable" or (h.op != "implies" and is_plain(h) and has_mean(h))]
    if len(useful) < len(added):
        forward.step("keep", ((*before.hypotheses, *useful),))
