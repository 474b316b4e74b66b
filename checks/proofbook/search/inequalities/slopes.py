"""In several variables: choose one in which the function is monotone from an anchor, or concave."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, product, zip_longest
from typing import NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.analysis.calculus import derivative
from proofbook.language.build import MINUS_OO, ONE, OO, ZERO
from proofbook.language.sorts import INFINITE, REAL
from proofbook.language.terms import Term, substitute, variables
from proofbook.search.core.steps import Tactic
from proofbook.search.inequalities.control import Attempt, Control
from proofbook.search.inequalities.factors import by_signs
from proofbook.search.inequalities.forms import Form, cost_of, difficulty, forms
from proofbook.search.inequalities.from_anchor import descent, from_both_ends, is_singular
from proofbook.search.inequalities.pieces import edge_split
from proofbook.search.inequalities.samples import sign_of
from proofbook.search.inequalities.shapes import functions_in, roots, solved

MAX_PLANS = 6
# What a plan costs, beyond its slope, if it needs a limit; or a split into cases first.
LIMIT_COST, SPLIT_COST = 1, 3


class Plan(NamedTuple):
    cost: tuple[int, ...]
    attempt: Attempt


def bounds(search: Control, goal: Goal, x: Term) -> tuple[list[Term], list[Term]]:
    """The lower and the upper bounds on x that the hypotheses state."""
    samples = search.samples(goal.hypotheses)
    found: tuple[list[Term], list[Term]] = ([], [])
    for hypothesis in goal.hypotheses:
        line = solved(hypothesis, x)
        if (
            line is not None
            and line.relation in ("ge", "gt")
            and len(signs := samples.signs(line.slope)) == 1
        ):
            found[-1 in signs].append(line.root)
    return found


def _landmarks(f: Term, x: Term) -> list[Term]:
    """Where a function of x takes a special value, or the same value as another."""
    functions = functions_in(f)
    special = [g.args[0] - (ONE if g.op == "log" else ZERO) for g in functions if x in g.free]
    equal = [g.args[0] - h.args[0] for g, h in combinations(functions, 2) if g.op == h.op]
    others = [y for y in variables(f) if y != x]
    return [ZERO, ONE, *others, *[-y for y in others], *[r for g in (*special, *equal) for r in roots(g, x)]]


def _from_anchor(search: Control, x: Term, anchor: Term, sides: set[int], goal: Goal) -> Proof | None:
    for side in sides if len(sides) == 1 else ():
        if anchor.sort == INFINITE or search.quick(goal.show(side * (x - anchor) >= 0)):
            attempt = descent(search, goal, x, anchor, side)
            return attempt and attempt()
    attempts = [
        descent(search, goal.assume(test), x, anchor, side)
        if side in sides
        else partial(search.prove, goal.assume(test))
        for side, test in ((1, x >= anchor), (-1, x < anchor))
    ]
    above, below = attempts
    return above and below and search.cases(goal, x >= anchor, lambda _: above(), lambda _: below())


class _Anchor(NamedTuple):
    """`sides` says, for each sample, whether x is above the anchor. It is of no use at the `misfits`."""

    term: Term
    sides: list[int | None]
    misfits: set[int]
    values: set[int | None]


def _anchors(search: Control, form: Form) -> Iterator[_Anchor]:
    goal, x = form.goal, form.x
    samples, f = search.samples(goal.hypotheses), form.term(goal)
    slopes = list(map(sign_of, search.values(samples, form.slope)))
    lows, highs = bounds(search, goal, x)
    terms = [*lows, *highs, *_landmarks(goal.conclusion.args[0], x)]
    if {1, -1} <= set(slopes):
        terms += [root for base, k in form.slope_factors if k % 2 == 1 for root in roots(base, x)]
    else:
        if not lows and -1 not in slopes:
            terms.append(MINUS_OO)
        if not highs and 1 not in slopes:
            terms.append(OO)
    for term in dict.fromkeys(terms):
        if term.sort == INFINITE:
            sides: list[int | None] = [1 if term == MINUS_OO else -1] * samples.size
        else:
            sides = list(map(sign_of, search.values(samples, x - term)))
        misfits = {
            k for k, (side, slope) in enumerate(zip(sides, slopes, strict=True)) if side and slope == -side
        }
        if 4 * sides.count(None) > samples.size or 4 * len(misfits) > 3 * samples.size:
            continue
        if term.sort == INFINITE and any(x in h.free and solved(h, x) is None for h in goal.hypotheses):
            continue
        if is_singular(search, goal, f, x, term):
            yield _Anchor(term, sides, misfits, set())
        else:
            values = list(map(sign_of, search.values(samples, substitute(f, {x: term}))))
            yield _Anchor(
                term, sides, misfits | {k for k, value in enumerate(values) if value == -1}, set(values)
            )


def _monotone_plan(search: Control, form: Form, anchor: _Anchor) -> Plan:
    goal, x = form.goal, form.x
    cost = (
        form.cost[0] + LIMIT_COST * (not anchor.values),
        anchor.values != {0},
        form.cost[1],
        anchor.term.size,
    )
    if None in anchor.values and (
        split := edge_split(search, goal, substitute(form.term(goal), {x: anchor.term}))
    ):
        return Plan(cost, split)
    tactic: Tactic = partial(_from_anchor, search, x, anchor.term, {side for side in anchor.sides if side})
    return Plan(cost, partial(form.prove, goal, tactic))


def _dividing_lines(search: Control, form: Form, anchors: list[_Anchor]) -> Iterator[Term]:
    """Terms on each side of whose zeros some anchor seems to serve."""
    goal, x = form.goal, form.x
    samples = search.samples(goal.hypotheses)
    rivals = [first - second for side in bounds(search, goal, x) for first, second in combinations(side, 2)]
    for line in (*rivals, x, x - 1, *[x - y for y in variables(goal.conclusion) if y != x]):
        signs = list(map(sign_of, samples.of(line)))
        halves = [{k for k, sign in enumerate(signs) if sign == side} for side in (1, -1)]
        if all(half and any(half.isdisjoint(anchor.misfits) for anchor in anchors) for half in halves):
            yield normal(line)
            return


def _concave_plans(search: Control, form: Form) -> Iterator[Plan]:
    goal, x = form.goal, form.x
    for ends in product(*bounds(search, goal, x)):
        bend = derivative(form.slope, x)
        if 1 in map(sign_of, search.values(search.samples(goal.hypotheses), bend)):
            return
        if not any(is_singular(search, goal, form.term(goal), x, end) for end in ends):
            cost = cost_of(goal, search.factors(goal, bend))
            tactic: Tactic = partial(from_both_ends, search, x=x, ends=ends)
            yield Plan((cost[0] + 1, True, cost[1]), partial(form.prove, goal, tactic))


def _plans_for(search: Control, form: Form) -> tuple[list[Plan], list[Term]]:
    """The plans that use a form; and the terms by whose signs a split might make way for some."""
    goal, x = form.goal, form.x
    samples = search.samples(goal.hypotheses)
    unsure = [
        divisor
        for divisor in form.divisors
        if len(samples.signs(divisor) - {None}) != 1 or 0 in samples.signs(divisor)
    ]
    if unsure:
        return [], [base for divisor in unsure for base, _ in search.factors(goal, divisor)]
    anchors = list(_anchors(search, form))
    fitting = [anchor for anchor in anchors if not anchor.misfits]
    plans = sorted((_monotone_plan(search, form, anchor) for anchor in fitting), key=lambda plan: plan.cost)[
        :2
    ]
    if any(anchor.values and None not in anchor.values for anchor in fitting):
        return plans, []
    # A factor of the slope that x does not move turns a rise into a fall.
    still = [base for base, k in form.slope_factors if k % 2 == 1 and x not in base.free]
    return plans or list(_concave_plans(search, form)), [*still, *_dividing_lines(search, form, anchors)]


def _plans(search: Control, goal: Goal, denominators: tuple[Term, ...]) -> Iterator[Plan]:
    names = [x for x in variables(goal.conclusion) if x.sort == REAL]
    # A variable that few functions hold is the likeliest to be got rid of.
    names.sort(key=lambda x: sum(x in g.free for g in functions_in(goal.conclusion)))
    samples, split = search.samples(goal.hypotheses), set()
    for row in zip_longest(*[forms(search, goal, x, denominators) for x in names]):
        for form in filter(None, row):
            plans, lines = _plans_for(search, form)
            yield from plans
            for line in lines:
                if (
                    len(samples.signs(line) - {None}) > 1
                    and not difficulty(line)
                    and normal(line) not in split
                ):
                    split.add(normal(line))
                    yield Plan((form.cost[0] + SPLIT_COST,), partial(by_signs, goal, line, search.prove))


def by_slopes(
    search: Control, goal: Goal, denominators: tuple[Term, ...], rivals: Iterable[Attempt]
) -> Iterator[Attempt]:
    """A plan with an algebraic slope is tried once it is found. Then come the `rivals`, then the rest."""
    later = []
    for plan in _plans(search, goal, denominators):
        if plan.cost[0]:
            later.append(plan)
        else:
            yield plan.attempt
    yield from rivals
    ceiling = difficulty(goal.conclusion.args[0]) + SPLIT_COST
    later.sort(key=lambda plan: plan.cost)
    yield from [plan.attempt for plan in later if plan.cost[0] <= ceiling][:MAX_PLANS]
