"""One term is at most its sum if no other is negative, and is the sum if the others are 0."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.sorts import INT
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, open_lam, variables
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import each_term, is_finite, is_opaque, notable
from proofbook.search.core.hypotheses import arguments
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import COMPARISONS, Cost, Search, tactic

MAX_TERMS = 4


def _singled_out(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """A sum, and an index at which its term stands beside it, or which its terms are tested against."""
    wanted = goal.conclusion
    present = set(notable(normal(wanted)))
    indices = [index for _, index in arguments(wanted) if index.sort == INT]
    indices += [x for x in variables(wanted) if x.sort == INT]
    for total in notable(wanted):
        if total.op == "sum" and is_finite(total):
            tests = [part for part in subterms(total, closed=False) if part.op in ("eq", "ne") and part.loose]
            for index in dict.fromkeys(indices):
                terms = [
                    t
                    for t in notable(normal(call(total.args[0], index)))
                    if is_opaque(t) and t not in notable(total)
                ]
                if (terms and present.issuperset(terms)) or any(index in test.args for test in tests):
                    yield total, index


def _single_out(prover: Search, forward: Forward, total: Term, j: Term) -> bool:
    f, low, high = total.args
    i, body = open_lam(f, *forward.goal.terms)
    if not forward.have(b.between(j, low, high), prover.evident):
        return False
    is_equation = forward.goal.conclusion.op == "eq"
    if not is_equation and forward.have(each_term(body >= 0, i, total), prover.briefly):
        return prover.use(forward, "sum_term_le", f=f, a=low, b=high, j=j)
    others = each_term(b.Implies(b.Ne(i, j), b.Eq(body, 0)), i, total)
    return forward.have(others, prover.guess if is_equation else prover.briefly) and prover.use(
        forward, "sum_of_one_term", f=f, a=low, b=high, j=j
    )


@tactic(COMPARISONS, Cost.STRUCTURAL, when=lambda goal: next(_singled_out(goal), None) is not None)
def by_one_term(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    found = [
        prover.attempt(partial(_single_out, prover, forward, *entry), Allowance.GUESS)
        for entry in islice(_singled_out(goal), MAX_TERMS)
    ]
    return forward.finish(prover.briefly(forward.goal) or prover.scalar(forward.goal)) if any(found) else None
