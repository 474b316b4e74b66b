"""What determines a law, and the limits of means: the definitions and first laws behind the toolbox."""

from proofbook.kernel.facts.expectation import has_mean
from proofbook.kernel.facts.series import has_sum
from proofbook.kernel.facts.table import state
from proofbook.language import sorts as s
from proofbook.language.build import (
    OO,
    Almost,
    And,
    Eq,
    Exists,
    Expect,
    ForAll,
    Implies,
    Integrable,
    Min,
    Prob,
    Sum,
    exp,
    symbols,
)
from proofbook.language.sorts import BOOL, INT, REAL
from proofbook.language.terms import make, var

A = s.space("A")
D, Q = symbols("D Q", s.law(A))
x, k = var("x", A), var("k", INT)
b, c = symbols("b c", REAL)
f, p = var("f", s.function(A, REAL)), var("p", s.function(A, BOOL))
F = var("F", s.function(INT, A, REAL))

state(
    "equal_laws",
    "Laws that give each event the same probability are equal.",
    Eq(Q, D),
    ForAll(p, Eq(Prob(p(x), x, Q), Prob(p(x), x, D))),
)
state(
    "sample_empty",
    "A sample of size 0 is the same from every law.",
    Eq(make("power", Q, 0), make("power", D, 0)),
)
state(
    "law_with_density",
    "A non-negative function with mean 1 is the density of a law.",
    Exists(Q, And(make("has_density", Q, D), Almost(Eq(make("density", Q, D, x), f(x)), x, D))),
    Almost(f(x) >= 0, x, D),
    has_mean(f(x), x, D, 1),
)

u, v = symbols("u v", s.vector(s.dimension("n")))
V, W = symbols("V W", s.law(u.sort))
state(
    "equal_generating_functions",
    "A generating function that is finite everywhere determines the law.",
    Eq(V, W),
    ForAll(u, And(Integrable(exp(u @ v), v, W), has_mean(exp(u @ v), v, V, Expect(exp(u @ v), v, W)))),
)

state(
    "mean_by_truncation",
    "The mean of a non-negative function is the least bound on the means of its truncations.",
    And(Integrable(f(x), x, D), Expect(f(x), x, D) <= b),
    Almost(f(x) >= 0, x, D),
    ForAll(c, Implies(c >= 0, Expect(Min(f(x), c), x, D) <= b)),
)
state(
    "mean_of_series",
    "Monotone convergence: a series of non-negative functions may be averaged term by term.",
    And(
        ForAll(k, Implies(k >= 0, Integrable(F(k, x), x, D))),
        has_sum(Sum(Expect(F(k, x), x, D), k, 0, OO), Expect(f(x), x, D)),
    ),
    ForAll(k, Implies(k >= 0, Almost(F(k, x) >= 0, x, D))),
    Almost(has_sum(Sum(F(k, x), k, 0, OO), f(x)), x, D),
    Integrable(f(x), x, D),
)
