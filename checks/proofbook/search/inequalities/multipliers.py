"""The tangent line trick: a sum of functions of one variable each, under a constraint of the same form.

With Lagrange's multiplier at the point where all variables are equal, each variable has its own inequality.
"""

from __future__ import annotations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.analysis.calculus import derivative
from proofbook.language import build as b
from proofbook.language.terms import Term, make, num, substitute, variables
from proofbook.search.core.steps import Forward, need
from proofbook.search.inequalities.control import Control, add_law, learn
from proofbook.search.inequalities.regions import add_range
from proofbook.search.inequalities.samples import constant, sign_of
from proofbook.search.inequalities.shapes import as_sign, is_comparison, parts
from proofbook.search.inequalities.solver import linear

# Where the variables are all equal, they are looked for at these values.
_MIDDLES = [
    num(p, q) for p, q in ((1, 1), (1, 2), (1, 3), (1, 4), (1, 5), (2, 1), (2, 3), (3, 1), (3, 2), (4, 1))
]


def _by_variable(f: Term, names: list[Term]) -> list[Term]:
    """The part of a sum that depends on each variable. Raises `Stuck` if a part depends on two."""
    poly = polynomial(f)
    owners = {monomial: frozenset().union(*[atom.free for atom, _ in monomial]) for monomial in poly}
    need(all(len(owner) <= 1 and owner <= set(names) for owner in owners.values()))
    return [P.to_term({m: c for m, c in poly.items() if x in owners[m]}) for x in names]


def _in_logarithms(search: Control, steps: Forward, goal: Goal) -> Term:
    """The gap of a comparison of products, as a sum."""
    larger, smaller = goal.conclusion.args[:: 1 if goal.conclusion.op == "ge" else -1]
    need(all(learn(steps, goal.show(side > 0), search.quick) for side in (larger, smaller)))
    add_law(steps, "log-order", larger, smaller)
    simpler, step = search.simplify(goal.show(b.log(larger) >= b.log(smaller)), factor=False)
    implied = b.Implies(simpler, b.log(larger) >= b.log(smaller))
    proof = need(step(Proof("assumption")))
    steps.step("cut", (implied,), Proof("suppose", (), (proof,)))
    return simpler.args[0]


def by_a_multiplier(search: Control, goal: Goal) -> Proof | None:
    """For a weak inequality in several variables, which one hypothesis binds together."""
    wanted, names = goal.conclusion, variables(goal.conclusion)
    binding = [h for h in goal.hypotheses if is_comparison(h) and h.free == wanted.free and h.op != "ne"]
    need(wanted.op in ("le", "ge") and len(names) > 2 and bool(binding))
    steps, constraint = Forward(goal), binding[0]
    level = constraint.args[0] - constraint.args[1]
    ties = _by_variable(level, names)
    has_towers = any(part.op == "pow" and part.args[1].free for part in parts(wanted))
    gap = _in_logarithms(search, steps, goal) if has_towers else need(as_sign(wanted)).args[0]
    shares, x = _by_variable(gap, names), names[0]
    middle = need(
        next((c for c in _MIDDLES if abs(constant(substitute(level, dict.fromkeys(names, c)))) < 1e-12), None)
    )
    slopes = [substitute(derivative(f, x), {x: middle}) for f in (shares[0], ties[0])]
    need(sign_of(constant(slopes[1])) in (1, -1))
    multiplier = normal(search.expanded(Goal((), wanted), slopes[0] / slopes[1]))
    claims, at_the_middle = [], substitute(gap - multiplier * level, dict.fromkeys(names, middle))
    for name, share, tie in zip(names, shares, ties, strict=True):
        own = normal(share - multiplier * tie)
        claims.append(make("ge", own, substitute(own, {name: middle})))
        alone = Goal(tuple(h for h in goal.hypotheses if h.free == {name}), claims[-1])
        alone = alone.assume(*add_range(steps, goal, name))
        need(search.plausible(alone) and learn(steps, alone, search.prove))
    need(learn(steps, Goal((), at_the_middle >= 0), search.prove))
    if multiplier.op != "num" and constraint.op == "eq":
        need(learn(steps, Goal((constraint,), b.Eq(multiplier * level, 0)), search.quick))
    return steps.finish(linear(steps.goal, search.budget))
