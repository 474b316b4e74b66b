"""The limit of a function at an open end of an interval."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from proofbook.kernel import Goal, Refusal
from proofbook.language.terms import Term
from proofbook.search.algebra.laws import Knows
from proofbook.search.core.steps import Forward, kept
from proofbook.search.inequalities.control import Control


def add_limit(
    search: Control, steps: Forward, goal: Goal, limit: Term, orders: tuple[int, ...] = ()
) -> Term | None:
    """Show that a limit at infinity exists, and return the equation that gives its value."""
    # Most goals need no limit, and these modules take a while to load.
    from proofbook.kernel.analysis.asymptotics import answer
    from proofbook.search.analysis.work import ORDERS, Laws

    def expand(order: int, knows: Knows) -> Term:
        return answer(Laws(knows, search.budget), limit, order)

    for order in orders or ORDERS:
        with suppress(Refusal):
            found, used = search.consulting(goal, partial(expand, order))
            if found.op != "and":
                return None
            reasons = [kept(goal.hypotheses, proof) for proof in used.values()]
            steps.step("asymptotic_expansion", (limit, order, tuple(used), found), *reasons)
            return found.args[1]
    return None
