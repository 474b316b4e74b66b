"""Limits and derivatives of any function. The rules of the calculus need a formula, and these do not."""

from proofbook.kernel.facts.table import state
from proofbook.language.build import And, Derivative, Exists, ForAll, Implies, Limit, Ne, between, symbols
from proofbook.language.sorts import REAL, function
from proofbook.language.terms import make

f, g = symbols("f g", function(REAL, REAL))
a, b, x, epsilon, delta = symbols("a b x epsilon delta", REAL)
limit = Limit(f(x), x, a)
slopes = Derivative(f(x), x), Derivative(g(x), x)

state(
    "limit_definition",
    "Near enough to a point, a function is as near as one likes to its limit there.",
    Exists(
        delta,
        And(delta > 0, ForAll(x, Implies(And(Ne(x, a), abs(x - a) < delta), abs(f(x) - limit) < epsilon))),
    ),
    make("limit_exists", *limit.args),
    epsilon > 0,
)
state(
    "mean_value_inequality",
    "Over an interval, the function with the smaller derivative rises less.",
    f(b) - f(a) <= g(b) - g(a),
    a <= b,
    ForAll(
        x,
        Implies(
            between(x, a, b),
            And(*[make("differentiable", *slope.args) for slope in slopes], slopes[0] <= slopes[1]),
        ),
    ),
)
