"""In several variables: choose one in which the function is monotone from an anchor, or concave."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.kernel.calculus import derivative
from proofbook.kernel.normal import normal
from proofbook.language.build import MINUS_OO, ONE, OO, ZERO
from proofbook.language.sorts import INFINITE, REAL
from proofbook.language.terms import Term, substitute, variables
from proofbook.search.inequalities.descent import descent, from_both_ends, is_singular
from proofbook.search.inequalities.factors import by_signs
from proofbook.search.inequalities.forms import Form, cost_of, difficulty, forms
from proofbook.search.inequalities.pieces import edge_split
from proofbook.search.inequalities.roots import roots
from proofbook.search.inequalities.samples import sign_of
from proofbook.search.inequalities.search import Attempt, Search
from proofbook.search.inequalities.shapes import functions_in, solved
from proofbook.search.tactics import Tactic

MAX_PLANS = 6
# What a plan costs, beyond its slope, if it needs a limit; or a split into cases first.
LIMIT_COST, SPLIT_COST = 1, 3


class Plan(NamedTuple):
    cost: tuple[int, ...]
    attempt: Attempt


def bounds(search: Search, goal: Goal, x: Term) -> tuple[list[Term], list[Term]]:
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


def _from_anchor(search: Search, x: Term, anchor: Term, sides: set[int], goal: Goal) -> Proof | None:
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


def _monotone_plans(search: Search, form: Form) -> Iterator[Plan]:
    goal, x = form.goal, form.x
    samples, f = search.samples(goal.hypotheses), form.term(goal)
    slopes = list(map(sign_of, search.values(samples, form.slope)))
    lows, highs = bounds(search, goal, x)
    anchors = [*lows, *highs, *_landmarks(goal.conclusion.args[0], x)]
    if {1, -1} <= set(slopes):
        anchors += [root for base, k in form.slope_factors if k % 2 == 1 for root in roots(base, x)]
    else:
        anchors += [MINUS_OO] * (not lows and -1 not in slopes) + [OO] * (not highs and 1 not in slopes)
    for anchor in dict.fromkeys(anchors):
        if anchor.sort == INFINITE:
            sides: list[int | None] = [1 if anchor == MINUS_OO else -1] * samples.size
        else:
            sides = list(map(sign_of, samples.of(x - anchor)))
        if sides.count(None) * 4 > samples.size or any(
            s and s == -(t or 0) for s, t in zip(sides, slopes, strict=True)
        ):
            continue
        singular = is_singular(search, goal, f, x, anchor)
        signs = {1} if singular else set(map(sign_of, search.values(samples, substitute(f, {x: anchor}))))
        if -1 not in signs:
            tactic: Tactic = partial(_from_anchor, search, x, anchor, {side for side in sides if side})
            cost = (form.cost[0] + LIMIT_COST * singular, 1 in signs, form.cost[1], anchor.size)
            split = edge_split(search, goal, substitute(f, {x: anchor})) if None in signs else None
            yield Plan(cost, split or partial(form.prove, goal, tactic))


def _concave_plans(search: Search, form: Form) -> Iterator[Plan]:
    goal, x = form.goal, form.x
    for ends in product(*bounds(search, goal, x)):
        bend = derivative(form.slope, x)
        if 1 in map(sign_of, search.values(search.samples(goal.hypotheses), bend)):
            return
        if not any(is_singular(search, goal, form.term(goal), x, end) for end in ends):
            cost = cost_of(goal, search.factors(goal, bend))
            tactic: Tactic = partial(from_both_ends, search, x=x, ends=ends)
            yield Plan((cost[0] + 1, True, cost[1]), partial(form.prove, goal, tactic))


def _splits(search: Search, form: Form) -> list[Term]:
    """Simple terms on whose sign it depends whether the form can be used."""
    samples = search.samples(form.goal.hypotheses)
    unsure = [d for d in form.divisors if samples.signs(d) - {None} not in ({1}, {-1})]
    return [base for divisor in unsure for base, _ in search.factors(form.goal, divisor)]


def _plans(search: Search, goal: Goal, denominators: tuple[Term, ...]) -> Iterator[Plan]:
    names = [x for x in variables(goal.conclusion) if x.sort == REAL]
    # A variable that few functions hold is the likeliest to be got rid of.
    names.sort(key=lambda x: sum(x in g.free for g in functions_in(goal.conclusion)))
    waiting = {x: forms(search, goal, x, denominators) for x in names}
    samples, split = search.samples(goal.hypotheses), set()
    while waiting:
        for x in list(waiting):
            form = next(waiting[x], None)
            if form is None:
                del waiting[x]
                continue
            splits = _splits(search, form)
            if not splits:
                plans = sorted(_monotone_plans(search, form), key=lambda plan: plan.cost)[:2]
                yield from plans or _concave_plans(search, form)
                # A factor of the slope that x does not move turns a rise into a fall.
                splits = (
                    []
                    if plans
                    else [base for base, k in form.slope_factors if k % 2 == 1 and x not in base.free]
                )
            for term in splits:
                if (
                    len(samples.signs(term) - {None}) > 1
                    and not difficulty(term)
                    and normal(term) not in split
                ):
                    split.add(normal(term))
                    yield Plan((form.cost[0] + SPLIT_COST,), partial(by_signs, goal, term, search.prove))


def by_slopes(search: Search, goal: Goal, denominators: tuple[Term, ...]) -> Iterator[Attempt]:
    """A plan whose slope is algebraic is tried as soon as it is found; the rest from the cheapest up."""
    later = []
    for plan in _plans(search, goal, denominators):
        if plan.cost[0]:
            later.append(plan)
        else:
            yield plan.attempt
    ceiling = difficulty(goal.conclusion.args[0]) + SPLIT_COST
    yield from [
        plan.attempt for plan in sorted(later, key=lambda plan: plan.cost) if plan.cost[0] <= ceiling
    ][:MAX_PLANS]
