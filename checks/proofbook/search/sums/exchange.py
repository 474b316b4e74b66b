"""Exchanges the order of a double sum, if the conclusion's other sums suggest that."""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language.build import ONE
from proofbook.language.terms import Term, lam, open_lam, replace
from proofbook.search.core.forms import as_a_multiple, is_finite, notable
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, need
from proofbook.search.core.tactics import WEAK, Cost, Search, knowledge, tactic


def _opened(total: Term, *avoid: Term) -> tuple[Term, Term] | None:
    """The index of a double sum, and the inner sum with any factor taken into it."""
    i, body = open_lam(total.args[0], *avoid)
    if total.op != "sum" or not (found := as_a_multiple(body, lambda t: t.op == "sum" and is_finite(t))):
        return None
    factor, inner = found
    j, term = open_lam(inner.args[0], i, *avoid)
    return i, inner if factor == ONE else inner.with_args([lam(j, factor * term), *inner.args[1:]])


def _lone_double_sum(goal: Goal) -> tuple[Term, Term, Term] | None:
    """A double sum, opened, if the other sums have its inner range alone."""
    sums = [total for total in notable(goal.conclusion) if total.op == "sum" and is_finite(total)]
    for total in sums if len(sums) > 1 else ():
        if found := _opened(total, *goal.terms):
            (i, inner), others = found, {other.args[1:] for other in sums if other != total}
            if (
                others == {inner.args[1:]} != {total.args[1:]}
                and i not in inner.args[1].free | inner.args[2].free
            ):
                return total, i, inner
    return None


@tactic(WEAK, Cost.STRUCTURAL, when=_lone_double_sum)
def by_exchanging_sums(prover: Search, goal: Goal) -> Proof | None:
    """The outer sum may then vanish, as one over the values of an index does."""
    (total, i, inner), forward = need(_lone_double_sum(goal)), Forward(goal)
    (_, low, high), (h, m, n) = total.args, inner.args
    swapped = add_fact(forward, "sum_swap", h=lam(i, h), a=low, b=high, m=m, n=n).args
    other = need(next((side for side in swapped if normal(side) != normal(total)), None))
    is_enough = forward.have(replace(goal.conclusion, {total: other}), prover.prove)
    return forward.finish(prover.scalar(forward.goal)) if is_enough else None


@knowledge(["sum"])
def the_other_order(prover: Search, forward: Forward, total: Term) -> None:
    """Over a rectangle, or over the triangle under its diagonal."""
    others = [other for other in notable(forward.goal.conclusion) if other != total and is_finite(other)]
    ours = _opened(total, *forward.goal.terms) if others and is_finite(total) else None
    if ours is None:
        return
    (i, inner), (low, high) = ours, total.args[1:]
    for j, theirs in filter(None, (_opened(other, *forward.goal.terms) for other in others)):
        if theirs.args[1:] == (low, high) and i not in inner.args[1].free | inner.args[2].free:
            add_fact(
                forward, "sum_swap", h=lam(i, inner.args[0]), a=low, b=high, m=inner.args[1], n=inner.args[2]
            )
        elif inner.args[1:] == (low, i) and theirs.args[1:] == (j, high):
            prover.use(forward, "sum_over_a_triangle", h=lam(i, inner.args[0]), a=low, b=high)
