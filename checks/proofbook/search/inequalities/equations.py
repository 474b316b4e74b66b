"""Writes in what an equation among the hypotheses says of a variable: sqrt(1 + x^2) for y, if y^2 = 1 + x^2.

`preparation.py` prefers a value with no root and no division, such as y^2 - 1 for x if y^2 = 1 + x. That is
easier for some methods and harder for others, so both spellings get a turn.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language.build import ZERO, Eq, conjuncts
from proofbook.language.meaning import defined
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, replace, substitute, variables
from proofbook.numerics.solver import solutions
from proofbook.search.core.steps import Forward, Tactic, apart, by
from proofbook.search.inequalities.shapes import is_comparison, is_polynomial
from proofbook.search.inequalities.signs import Signs, evident
from proofbook.search.inequalities.solver import Disproved, Effort, linear, with_lemmas

_EFFORT = Effort(rounds=3, work=30, retries=1)


def _equations(goal: Goal) -> Iterator[Term]:
    """Those that are stated, and those that two weak inequalities make."""
    weak: dict[Term, Term] = {}
    for hypothesis in filter(is_comparison, goal.hypotheses):
        if hypothesis.op == "eq":
            yield hypothesis
        elif hypothesis.op in ("le", "ge"):
            if normal(hypothesis.with_args(hypothesis.args[::-1])) in weak:
                yield Eq(*hypothesis.args)
            weak[normal(hypothesis)] = hypothesis


def _is_sign(hypothesis: Term, x: Term) -> bool:
    return is_comparison(hypothesis) and x in hypothesis.args and hypothesis.free == {x}


def _entanglement(x: Term, equation: Term, goal: Goal) -> tuple[int, ...]:
    """The variable that an equation defines stands on its left, and little else is said of it."""
    said = [h for h in goal.hypotheses if x in h.free and h != equation]
    return equation.args[0].free != {x}, sum(not _is_sign(h, x) for h in said), len(said)


def _options(goal: Goal) -> Iterator[tuple[Term, Term, tuple[Term, ...]]]:
    """Each equation with the variable that it defines, and that variable's possible values."""
    for equation in _equations(goal):
        reals = [x for x in variables(equation) if x.sort == REAL]
        for x in sorted(reals, key=partial(_entanglement, equation=equation, goal=goal)):
            if values := solutions(equation.args[0], equation.args[1], x, True):
                yield equation, x, values
                break


def has_hidden_value(goal: Goal) -> bool:
    """Whether a goal that is not polynomial has a variable fixed by a root, a quotient or two bounds."""
    return not is_polynomial(goal.conclusion) and any(
        equation not in goal.hypotheses or not is_polynomial(Eq(x, values[0]))
        for equation, x, values in _options(goal)
    )


def _is_cyclic(equation: Term) -> bool:
    names = variables(equation)
    return normal(substitute(equation, dict(zip(names, [*names[1:], names[0]], strict=True)))) == normal(
        equation
    )


def is_constrained(goal: Goal) -> bool:
    """Whether an equation binds several variables alike. Solving it would hide their symmetry."""
    binding = [h for h in goal.hypotheses if h.op == "eq" and len(h.free & goal.conclusion.free) > 2]
    return any(all(x.sort == REAL for x in h.free) and _is_cyclic(h) for h in binding)


def _proved(signs: Signs, goal: Goal) -> Proof | None:
    about = goal.conclusion.free.union(
        *[h.free for h in goal.hypotheses if h.op == "eq" and h.free & goal.conclusion.free]
    )
    near = Goal(tuple(h for h in goal.hypotheses if h.free <= about), goal.conclusion)
    with suppress(Disproved):
        return evident(goal) or apart(near, lambda part: with_lemmas(part, signs.budget, _EFFORT))
    return None


def written_in(goal: Goal, signs: Signs, then: Tactic) -> Proof | None:
    """Prove the goal with each such variable replaced by its value. A root of either sign makes two cases."""
    steps = Forward(goal)
    for _ in goal.hypotheses:
        if not any(_write_in(steps, signs, *option) for option in _options(steps.goal)):
            break
    for _, x, values in _options(steps.goal):
        is_even = len(values) == 2 and normal(values[0] + values[1]) == ZERO
        if is_even and not any(_is_sign(h, x) for h in steps.goal.hypotheses):
            return steps.finish(_by_sign(steps.goal, x, partial(written_in, signs=signs, then=then)))
    return steps.finish(then(steps.goal)) if steps.goal != goal else None


def _by_sign(goal: Goal, x: Term, then: Tactic) -> Proof | None:
    def negative(case: Goal) -> Proof | None:
        return by(
            case, "cut", (x < 0,), partial(by, rule="assumption"), lambda _: apart(goal.assume(x < 0), then)
        )

    return by(goal, "cases", (x >= 0,), then, negative)


def _write_in(steps: Forward, signs: Signs, equation: Term, x: Term, values: tuple[Term, ...]) -> bool:
    if not steps.have(equation, lambda goal: linear(goal, signs.budget)):
        return False
    for value in map(normal, values):
        reason = _proved(signs, steps.goal.show(Eq(x, value)))
        if reason is not None:
            for condition in conjuncts(defined(value)):
                if not evident(Goal((), condition)):
                    steps.have(condition, partial(_proved, signs))
            before = steps.goal.hypotheses
            steps.step("rewrite", (x, value), reason)
            untouched = tuple(h for h in before if x not in h.free)
            changed = [replace(h, {x: value}) for h in before if x in h.free and h != equation]
            telling = [h for h in changed if normal(h).op != "true" and not evident(Goal(untouched, h))]
            steps.step("keep", (Goal(untouched, equation).assume(*telling).hypotheses,))
            return True
    return False
