"""Exchanges the order of a double sum, if the conclusion also has a sum in the other order."""

from __future__ import annotations

from proofbook.language.build import ONE
from proofbook.language.terms import Term, lam, open_lam
from proofbook.search.core.forms import as_a_multiple, is_finite, notable
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import Search, knowledge


def _opened(total: Term, *avoid: Term) -> tuple[Term, Term] | None:
    """The index of a double sum, and the inner sum with any factor taken into it."""
    i, body = open_lam(total.args[0], *avoid)
    if total.op != "sum" or not (found := as_a_multiple(body, lambda t: t.op == "sum" and is_finite(t))):
        return None
    factor, inner = found
    j, term = open_lam(inner.args[0], i, *avoid)
    return i, inner if factor == ONE else inner.with_args([lam(j, factor * term), *inner.args[1:]])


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
