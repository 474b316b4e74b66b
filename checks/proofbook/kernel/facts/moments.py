"""Two citations about moments: from the tails of a variable, and from its generating function."""

from proofbook.kernel.facts.table import cite
from proofbook.language import sorts as s
from proofbook.language.build import (
    OO,
    Eq,
    Expect,
    ForAll,
    Implies,
    Integral,
    Prob,
    Sum,
    exp,
    factorial,
    symbols,
)
from proofbook.language.sorts import INT, REAL
from proofbook.language.terms import make, var

A = s.space("A")
D, x, k = var("D", s.law(A)), var("x", A), var("k", INT)
f, g = var("f", s.function(A, REAL)), var("g", s.function(REAL, REAL))
r, t, y = symbols("r t y", REAL)
BILLINGSLEY = "P. Billingsley, Probability and Measure, 3rd edition, Wiley, 1995, section 21"

layers = Integral(r * y ** (r - 1) * g(y), y, 0, OO)
cite(
    "layer_cake",
    "The layer-cake formula: a moment is an integral of the tail, so a bound on the tail bounds the moment.",
    BILLINGSLEY,
    Expect(abs(f(x)) ** r, x, D) <= layers,
    r > 0,
    ForAll(y, Implies(y > 0, Prob(abs(f(x)) > y, x, D) <= g(y))),
    make("defined", layers),
)
cite(
    "moment_series",
    "A generating function that is finite at t and at -t is the sum of its series of moments at t.",
    BILLINGSLEY,
    Eq(Expect(exp(t * f(x)), x, D), Sum(t**k * Expect(f(x) ** k, x, D) / factorial(k), k, 0, OO)),
    make("ne", t, 0),
    make("defined", Expect(exp(t * f(x)), x, D)),
    make("defined", Expect(exp(-t * f(x)), x, D)),
)
