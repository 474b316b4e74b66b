"""Other ways to write a comparison: at infinity, in one period, with its angles apart, or as a sum."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.algebra.ratios import Ratio
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.sorts import INT, REAL
from proofbook.language.terms import Term, fresh, make, num, replace, substitute, variables
from proofbook.search.algebra import factoring as F
from proofbook.search.algebra.laws import Knows, Rewriter
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, apart, attempt, by, need
from proofbook.search.inequalities import taylor
from proofbook.search.inequalities.boxes import by_boxes
from proofbook.search.inequalities.control import Attempt, Control, add_law, learn
from proofbook.search.inequalities.grids import End, at, ends_of, grid
from proofbook.search.inequalities.shapes import as_sign, functions_in, linear_in, parts
from proofbook.search.inequalities.signs import evident
from proofbook.search.inequalities.solver import linear

_WAVES = ("sin", "cos", "tan")
MAX_ROOT = 6


def _factored(search: Control, steps: Forward, goal: Goal, term: Term, split_angles: bool = False) -> Term:
    """Add the equation between a term and its factors, which holds under the hypotheses of `goal`."""

    def compute(knows: Knows) -> Term:
        laws = Rewriter(knows)
        if split_angles:
            laws.find_angle_steps(b.Eq(term, 0))
        return F.product_term(*laws.factored(laws.expand(term)))

    new, used = search.consulting(goal, compute)
    search.budget.spend(2 + (term.size + new.size) // 12)
    sides = need(search.restated(goal, term, new, used))
    proof = Proof("simplify", (term, new, tuple(sides)), (*sides.values(), Proof("assumption")))
    learn(steps, goal.show(b.Eq(term, new)), lambda _: proof)
    return new


def _algebraic_parts(term: Term, x: Term) -> Iterator[Term]:
    """The largest parts that hold x under no function."""
    if x in term.free and not functions_in(term):
        yield term
    elif x in term.free:
        yield from (part for arg in term.args for part in _algebraic_parts(arg, x))


def _root_order(term: Term) -> int:
    roots = [part for part in parts(term) if part.op in ("sqrt", "pow") and part.free]
    exponents = [part.args[1].data for part in roots if part.op == "pow" and part.args[1].op == "num"]
    return math.lcm(*[2 for part in roots if part.op == "sqrt"], *[k.denominator for k in exponents])


def has_inner_roots(term: Term) -> bool:
    """Whether functions are taken of several roots, or of a high one. Their derivatives soon grow long."""
    orders = [_root_order(function) for function in functions_in(term)]
    return sum(order - 1 for order in orders) > 1


def _in_the_reciprocal(
    search: Control, x: Term, side: int, start: int, order: int, goal: Goal
) -> Proof | None:
    """Beyond `start` to the power `order`, x is u^-order for a small u."""
    steps, u = Forward(goal), fresh("u", REAL, *goal.terms)
    steps.step("keep", (tuple(h for h in goal.hypotheses if h.free == {x} and not functions_in(h)),))
    root, far = (side * x) ** num(1, order), steps.goal
    known = b.And(1 / root > 0, 1 / root <= num(1, start), b.Eq(x, side / (1 / root) ** order))
    need(all(learn(steps, far.show(part), search.side) for part in known.args))
    steps.step("abbreviate", (u, 1 / root))
    steps.step("rewrite", (x, side / u**order), Proof("assumption"))
    near = Goal((u > 0, u <= num(1, start)), steps.goal.conclusion)
    steps.step("keep", (near.hypotheses,))
    for part in dict.fromkeys(_algebraic_parts(near.conclusion, u)):
        if part in parts(steps.goal.conclusion) and (new := _factored(search, steps, near, part)) != part:
            steps.step("rewrite", (part, new), Proof("assumption"))
    plain = near.show(steps.goal.conclusion)
    ways: list[Attempt] = [*taylor.as_written(search, plain), partial(search.compare, plain)]
    if (sign := as_sign(plain.conclusion)) is not None and sign.op in ("ge", "gt"):
        ends = End(b.ZERO, 0), End(num(1, start), 1 / start)
        rest = partial(by_boxes, budget=search.budget)
        modelled = partial(taylor.from_a_zero, search, x=u, ends=ends, rest=rest)
        ways.insert(0, partial(by, plain, "restate", (sign,), modelled))
    return steps.finish(apart(plain, lambda _: search.first(ways)))


def at_infinity(search: Control, goal: Goal) -> Attempt | None:
    """In the reciprocal of a large variable, quotients are bounded and roots have Taylor series."""
    wanted, names = goal.conclusion, variables(goal.conclusion)
    functions = functions_in(wanted)
    if len(names) != 1 or names[0].sort != REAL or not functions or (order := _root_order(wanted)) > MAX_ROOT:
        return None
    (x,), ends = names, ends_of(goal, names[0])
    for side, far, near in ((1, ends[1], ends[0]), (-1, ends[0], ends[1])):
        samples = at(x, [side * 1e30])
        # A wave or an exponential of what grows has no such series.
        rates = [samples.of(f.args[0])[0] for f in functions if f.op not in ("log", "atan")]
        if math.isinf(far.place) and all(abs(rate) < 1e3 for rate in rates):
            start = math.ceil(max(4 * side * near.place, 8) ** (1 / order))
            tail = partial(_in_the_reciprocal, search, x, side, start, order)
            return partial(search.cases, goal, side * x >= start**order, tail, partial(_nearer, search))
    return None


def _nearer(search: Control, goal: Goal) -> Proof | None:
    boxes = (attempt(search.budget, way, search.budget.left // 2) for way in taylor.as_written(search, goal))
    return next(filter(None, boxes), None) or search.compare(goal)


def with_angles_apart(search: Control, goal: Goal) -> Iterator[Attempt]:
    """The addition formulas may show factors."""
    f = goal.conclusion.args[0]

    def factored() -> Proof | None:
        steps = Forward(goal)
        new = _factored(search, steps, goal, f, split_angles=True)
        moving = [factor for factor in (new.args if new.op == "mul" else [new]) if factor.free]
        need(len(moving) > 1 or any(factor.op == "pow" for factor in moving))
        compared = make(goal.conclusion.op, new, 0)
        need(learn(steps, goal.show(compared), search.compare))
        return search.close(steps, compared, b.Eq(f, new))

    if any(wave.op in _WAVES and len(wave.free) > 1 for wave in functions_in(f)):
        yield factored


def on_the_circle(search: Control, goal: Goal) -> Iterator[Attempt]:
    """A polynomial in sines and cosines may be a sum of squares, given that their squares add up to 1."""
    functions = functions_in(goal.conclusion)

    def by_squares() -> Proof | None:
        from proofbook.search.positivity.entry import by_positivity
        from proofbook.search.positivity.reduction import Depth

        steps = Forward(goal)
        for angle in dict.fromkeys(wave.args[0] for wave in functions):
            add_law(steps, "pythagoras", angle)
        return steps.finish(by_positivity(steps.goal, search.budget, Depth.SQUARES))

    is_free = all(h.free.isdisjoint(wave.free) for h in goal.hypotheses for wave in functions)
    if (
        functions
        and is_free
        and len(goal.conclusion.free) > 1
        and all(f.op in ("sin", "cos") for f in functions)
    ):
        yield by_squares


def _is_periodic(goal: Goal, x: Term) -> bool:
    """Whether x occurs only in angles, as a whole multiple."""
    waves = [wave for wave in functions_in(goal.conclusion) if wave.op in _WAVES and x in wave.free]
    lines = {wave: linear_in(wave.args[0], x) for wave in waves}
    turning = [wave for wave, line in lines.items() if line and line[0].op == "num" and line[0].sort == INT]
    return bool(turning) and x not in replace(goal.conclusion, dict.fromkeys(turning, b.ZERO)).free


def _in_one_period(search: Control, goal: Goal, x: Term) -> Proof | None:
    steps, turns, rest = Forward(goal), fresh("n", INT, *goal.terms), fresh("r", REAL, *goal.terms)
    period, share = 2 * b.PI, x / (2 * b.PI)
    part = share - b.floor(share)
    need(learn(steps, Goal((), b.between(part, 0, 1)), partial(linear, budget=search.budget)))
    need(learn(steps, steps.goal.show(b.between(period * part, 0, 7)), evident))
    need(learn(steps, Goal((), b.Eq(x, period * part + period * b.floor(share))), search.prove))
    steps.step("abbreviate", (rest, period * part))
    steps.step("abbreviate", (turns, b.floor(share)))
    steps.step("rewrite", (x, rest + period * turns), Proof("assumption"))
    for wave in functions_in(steps.goal.conclusion):
        if wave.op in _WAVES and turns in wave.free and wave in parts(steps.goal.conclusion):
            plain = substitute(wave, {turns: b.ZERO})
            sides = need(search.restated(steps.goal, wave, plain, {}))
            same = Proof("simplify", (wave, plain, tuple(sides)), (*sides.values(), Proof("assumption")))
            steps.step("rewrite", (wave, plain), same)
    others = Goal(tuple(h for h in goal.hypotheses if x not in h.free), steps.goal.conclusion)
    return steps.finish(apart(others.assume(b.between(rest, 0, 7)), search.prove))


def by_periods(search: Control, goal: Goal) -> Attempt | None:
    """An unbounded variable that occurs only in angles need only run through one period."""
    known = ranges_under(goal.hypotheses)
    for x in variables(goal.conclusion):
        if x.sort == REAL and not known.of(x).is_bounded and _is_periodic(goal, x):
            return partial(_in_one_period, search, goal, x)
    return None


def _split(f: P.Poly, x: Term, below: P.Poly, other_below: P.Poly) -> tuple[P.Poly, P.Poly] | None:
    """A in x and B in the other variable, such that f/(below * other_below) is A/below + B/other_below."""
    first = P.ordered(other_below)[0]
    own = {}
    for monomial, c in f.items():
        if tuple(pair for pair in monomial if x not in pair[0].free) == first:
            own[tuple(pair for pair in monomial if x in pair[0].free)] = c / other_below[first]
    rest = Ratio.lowest(P.subtract(f, P.multiply(own, other_below)), below)
    return (own, rest.top) if rest.is_polynomial and x not in rest.term.free else None


def _least(search: Control, goal: Goal, x: Term, f: Term) -> float:
    low, high = ends_of(goal, x)
    return min(float(value) for value in search.values(at(x, grid(low.place, high.place)), f))


def _apart(search: Control, goal: Goal, halves: list[tuple[Term, Term, Term]]) -> Proof | None:
    below, other_below = (half[2] for half in halves)
    lows = [_least(search, goal, name, top / bottom) for name, top, bottom in halves]
    need(all(map(math.isfinite, lows)))
    guesses = (Fraction((lows[0] - lows[1]) / 2).limit_denominator(10**k) for k in range(7))
    level = need(next((c for c in guesses if -lows[1] <= c <= lows[0]), None))
    steps, op = Forward(goal), goal.conclusion.op
    claims = [below > 0, other_below > 0]
    claims += [
        make(op, normal(top - num(c) * bottom), 0)
        for (_, top, bottom), c in zip(halves, (level, -level), strict=True)
    ]
    for claim in claims:
        alone = tuple(h for h in goal.hypotheses if h.free == claim.free)
        need(learn(steps, Goal(alone, claim), search.prove))
    first, second = (claim.args[0] for claim in claims[2:])
    laws = [
        add_fact(steps, "sign_of_combination", c=below, x=second, r=0, y=below * second),
        add_fact(
            steps, "sign_of_combination", c=other_below, x=first, r=below * second, y=goal.conclusion.args[0]
        ),
    ]
    return search.close(steps, *laws, *claims)


def by_separation(search: Control, goal: Goal, divisors: tuple[Term, ...]) -> Iterator[Attempt]:
    """Over its divisors in one variable each, a function of two may be a sum of two functions of one."""
    f, names = goal.conclusion.args[0], variables(goal.conclusion)
    if (
        len(names) != 2
        or not any(map(functions_in, divisors))
        or any(len(h.free) > 1 for h in goal.hypotheses)
    ):
        return
    samples, belows = search.samples(goal.hypotheses), []
    for x in names:
        below = b.product_of([d for d in divisors if d.free == {x}])
        belows.append(polynomial(below if samples.support(below > 0) else -below))
    if tops := _split(polynomial(f), names[0], *belows):
        halves = [
            (x, P.to_term(top), P.to_term(below)) for x, top, below in zip(names, tops, belows, strict=True)
        ]
        yield partial(_apart, search, goal, halves)
