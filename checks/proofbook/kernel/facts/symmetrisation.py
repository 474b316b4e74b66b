"""Symmetrisation, which is cited: a class's deviations are bounded by its correlation with random signs."""

from proofbook.kernel.facts.table import cite
from proofbook.language import sorts as s
from proofbook.language.build import Exists, Expect, ForAll, Implies, Sum, Sup, between, symbols
from proofbook.language.sorts import BOOL, INT, REAL
from proofbook.language.terms import make, num, var

A, Theta = s.space("A"), s.space("Theta")
z, theta, D = var("z", A), var("theta", Theta), var("D", s.law(A))
S, sigma = var("S", s.sequence(A)), var("sigma", s.sequence(REAL))
f, G = var("f", s.function(Theta, A, REAL, borel=True)), var("G", s.function(Theta, BOOL, borel=True))
phi = var("phi", s.function(REAL, REAL, borel=True))
i, n = symbols("i n", INT)
a, b, u, v = symbols("a b u v", REAL)

sample = make("power", D, n)
signs = make("power", make("finite", num(1, 2), -1, num(1, 2), 1), n)
deviation = Sup(Expect(f(theta, z), z, D) - Sum(f(theta, S[i]), i, 1, n) / n, theta, G(theta))
correlation = Sup(2 * Sum(sigma[i] * f(theta, S[i]), i, 1, n) / n, theta, G(theta))

cite(
    "symmetrisation",
    "Under an increasing convex function, the largest deviation of a bounded class from its means is on "
    "average at most twice its largest correlation with random signs.",
    "van der Vaart and Wellner, Weak Convergence and Empirical Processes (1996), Lemma 2.3.1, "
    "whose proof is the same without absolute values",
    Expect(phi(deviation), S, sample) <= Expect(Expect(phi(correlation), sigma, signs), S, sample),
    n >= 1,
    Exists(theta, G(theta)),
    ForAll(theta, Implies(G(theta), ForAll(z, between(f(theta, z), a, b)))),
    ForAll(u, ForAll(v, Implies(u <= v, phi(u) <= phi(v)))),
    # A monotone function that is convex at midpoints is convex.
    ForAll(u, ForAll(v, 2 * phi((u + v) / 2) <= phi(u) + phi(v))),
)
