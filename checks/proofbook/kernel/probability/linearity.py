"""The rules of probability that a single listed fact cannot express. The rest are in `facts/`."""

from __future__ import annotations

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.logic.goals import Goal, Refusal, require, require_new
from proofbook.kernel.probability import discrete
from proofbook.language import build as b
from proofbook.language.build import And, Eq, Iff, Implies
from proofbook.language.meaning import defined
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term, call, fresh, make


def at_a_typical_point(goal: Goal, law: Term, x: Term) -> Goal:
    """`goal`, with what it knows almost surely under `law` assumed of `x`."""
    sure = [h for h in goal.hypotheses if h.op == "almost" and normal(h.args[0]) == normal(law)]
    return goal.assume(*[call(hypothesis.args[1], x) for hypothesis in sure])


def almost_surely(goal: Goal, x: Term) -> list[Goal]:
    """What follows at a point from statements that hold almost surely holds almost surely."""
    require(goal.conclusion.op == "almost", "the conclusion is not an almost sure statement")
    law, statement = goal.conclusion.args
    require_new(goal, x)
    require(x.sort == statement.data, "the point has another sort")
    return [at_a_typical_point(goal, law, x).show(call(statement, x))]


def linearity(goal: Goal, law: Term, constant: Term, parts: tuple[tuple[Term, Term], ...]) -> list[Goal]:
    """A constant plus multiples of integrable functions is integrable, and its mean is taken term by term."""
    require(is_number(constant.sort), "the constant is not a number")
    x = fresh("x", law.sort.args[0], law, constant, *[term for part in parts for term in part])
    whole = b.total([constant, *[factor * call(f, x) for factor, f in parts]])
    mean = b.total([constant, *[factor * make("expect", law, f) for factor, f in parts]])
    integrable = And(*[make("integrable", law, f) for _, f in parts])
    return [
        goal.assume(Implies(integrable, And(b.Integrable(whole, x, law), Eq(b.Expect(whole, x, law), mean))))
    ]


def outcomes(goal: Goal, term: Term) -> list[Goal]:
    """Under a discrete law, a mean is a weighted sum, and an almost sure statement holds at each outcome."""
    require(term.op in ("expect", "almost"), "only a mean or an almost sure statement has outcomes")
    found = discrete.outcomes(*term.args)
    if found is None:
        raise Refusal("the law is not discrete, or has too many outcomes")
    value = discrete.over_outcomes(term, found[0])
    known = Iff(term, value) if term.op == "almost" else And(make("integrable", *term.args), Eq(term, value))
    return [goal.assume(Implies(found[1], known))]


def integrate(goal: Goal, mean: Term) -> list[Goal]:
    """Under a law with a density, a mean is an integral, if that converges absolutely."""
    require(mean.op == "expect" and is_number(mean.sort), "only the mean of a number is an integral")
    law, f = mean.args
    x = fresh("x", f.data, mean)
    if law.op == "normal":
        centre, variance = law.args
        density = b.exp(-((x - centre) ** 2) / (2 * variance)) / b.sqrt(2 * b.PI * variance)
        low, high = b.MINUS_OO, b.OO
    else:
        require(law.op in ("uniform", "with_density"), "the law has no known density")
        low, high = law.args[-2:]
        density = 1 / (high - low) if law.op == "uniform" else call(law.args[0], x)
    signed, absolute = (b.Integral(value * density, x, low, high) for value in (call(f, x), abs(call(f, x))))
    converge = [make("integral_converges", *integral.args) for integral in (signed, absolute)]
    return [
        goal.assume(Implies(And(defined(law), *converge), And(make("integrable", law, f), Eq(mean, signed))))
    ]
