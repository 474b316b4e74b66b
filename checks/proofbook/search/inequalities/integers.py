"""What fails between the first few integers may hold at them, so those are taken one by one."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language.build import Eq
from proofbook.language.sorts import INT
from proofbook.language.terms import Term, num
from proofbook.search.core.steps import Forward, apart, by
from proofbook.search.inequalities.control import Attempt, Control, learn
from proofbook.search.inequalities.relevance import pruned
from proofbook.search.inequalities.shapes import parts, unknowns


def _least_apart(search: Control, goal: Goal, n: Term, least: Fraction) -> Proof | None:
    def above(case: Goal) -> Proof | None:
        steps, bound = Forward(case), n >= num(least + 1)
        if not learn(steps, case.show(bound), search.quick):
            return None
        return steps.finish(apart(pruned(goal.assume(bound)), search.prove))

    return by(goal, "cases", (Eq(n, num(least)),), search.prove, above)


def by_least_values(search: Control, goal: Goal) -> Iterator[Attempt]:
    for n in [x for x in unknowns(goal.conclusion) if x.sort == INT][:2]:
        least = ranges_under(goal.hypotheses).of(n).low
        if isinstance(least, Fraction):
            yield partial(search.deeper, partial(_least_apart, search, goal, n, least))


def by_roundings(search: Control, goal: Goal) -> Iterator[Attempt]:
    """Two roundings of numbers that are less than 1 apart either agree or differ by 1."""
    roundings = [part for part in parts(goal.conclusion) if part.op in ("floor", "ceiling")]
    for first, second in combinations(roundings, 2):
        gap, agree = normal(first.args[0] - second.args[0]), Eq(first, second)
        if gap.op == "num" and abs(gap.data) < 1:
            yield partial(by, goal, "cases", (agree,), search.quick)
