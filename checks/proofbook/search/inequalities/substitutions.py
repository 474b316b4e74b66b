"""Changes of variable: to the value of Lambert's W, and to a combination on which alone the goal depends."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from proofbook.kernel import Goal, Proof
from proofbook.language import build as b
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, fresh, substitute, variables
from proofbook.search.core.steps import Forward, apart
from proofbook.search.inequalities.control import Attempt, Control, add_law, learn
from proofbook.search.inequalities.forms import open_factors
from proofbook.search.inequalities.regions import add_range
from proofbook.search.inequalities.shapes import functions_in, linear_in, roots

MAX_COMBINATIONS = 6


def _replace(search: Control, steps: Forward, x: Term, value: Term, forgotten: list[Term]) -> Proof | None:
    """Put a value that the hypotheses give for x in its place, and forget the equations that gave it."""
    steps.step("keep", (tuple(h for h in steps.goal.hypotheses if h not in forgotten[1:]),))
    reason = search.quick(steps.goal.show(b.Eq(x, value)))
    if reason is None:
        return None
    steps.step("rewrite", (x, value), reason)
    used = (b.Eq(x, value), substitute(forgotten[0], {x: value}))
    rest = Goal(tuple(h for h in steps.goal.hypotheses if h not in used), steps.goal.conclusion)
    return steps.finish(apart(rest, search.prove))


def _by_lambert(search: Control, goal: Goal, atom: Term, x: Term) -> Proof | None:
    steps, w = Forward(goal), fresh("w", REAL, *goal.terms)
    argument = atom.args[0]
    fact = add_law(steps, "w-definition" if atom.op == "lambertw" else "w-lower-definition", argument)
    domain, definition = fact.args
    if not learn(steps, goal.show(domain), search.side):
        return None
    steps.have(definition, lambda part: search.close(Forward(part), fact, domain))
    steps.step("keep", (goal.assume(definition).hypotheses,))
    steps.step("abbreviate", (w, atom))
    equation = b.Eq(w * b.exp(w), argument)
    for value in roots(argument - w * b.exp(w), x):
        if search.samples(goal.hypotheses).support(b.Eq(x, substitute(value, {w: atom}))):
            return _replace(search, steps, x, value, [equation, b.Eq(w, atom)])
    return None


def by_lambert(search: Control, goal: Goal) -> Iterator[Attempt]:
    for atom in functions_in(goal.conclusion):
        if atom.op in ("lambertw", "lambertw_lower"):
            yield from [partial(_by_lambert, search, goal, atom, x) for x in variables(atom)][:2]
            return


def _by_combination(
    search: Control, goal: Goal, combination: Term, x: Term, t: Term, value: Term
) -> Proof | None:
    steps = Forward(goal)
    bounds = add_range(steps, goal, combination)
    for mark in (0, 1):
        for options in ((combination > mark, combination >= mark), (combination < mark, combination <= mark)):
            bounds += [
                next((bound for bound in options if learn(steps, goal.show(bound), search.quick)), b.TRUE)
            ]
    steps.step("abbreviate", (t, combination))
    return _replace(search, steps, x, value, [b.Eq(t, combination)])


def by_combinations(search: Control, goal: Goal) -> Iterator[Attempt]:
    f = goal.conclusion.args[0]
    names, t = variables(f), fresh("t", REAL, *goal.terms)
    candidates = [g.args[0] for g in functions_in(f) if len(g.free) > 1]
    candidates += [x / y for x, y in combinations(names, 2)] + [x - y for x, y in combinations(names, 2)]
    samples = search.samples(goal.hypotheses)
    # A ratio cannot take a variable out of exp(x), nor a difference take it out of log(x).
    alone = [g for g in functions_in(f) if g.args[0] in names or len(g.free) == 1]
    stuck = {
        "div": {x for g in alone if g.op != "log" for x in g.free},
        "sub": {x for g in alone if g.op != "exp" for x in g.free},
    }
    candidates = [c for c in candidates if c.size > 3 or c.free.isdisjoint(stuck.get(c.op, ()))]
    for combination in list(dict.fromkeys(candidates))[:MAX_COMBINATIONS]:
        for x in variables(combination):
            line = linear_in(combination, x)
            if line is not None and samples.support(b.Ne(line[0], 0)) and samples.is_defined(combination):
                value = (t - line[1]) / line[0]
                trial = goal.assume(b.Eq(t, combination))
                factors = open_factors(trial, search.factors(trial, substitute(f, {x: value})))
                if all(len(factor.free) < len(names) for factor in factors):
                    yield partial(_by_combination, search, goal, combination, x, t, value)
                    return
                break
