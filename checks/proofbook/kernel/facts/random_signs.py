"""Means over random signs: they exist, and they contract under a Lipschitz map, which is cited."""

from proofbook.kernel.facts.table import cite, state
from proofbook.language import sorts as s
from proofbook.language.build import Expect, ForAll, Integrable, Sum, Sup, symbols
from proofbook.language.sorts import BOOL, INT, REAL
from proofbook.language.terms import make, num, var

Theta = s.space("Theta")
theta, sigma = var("theta", Theta), var("sigma", s.sequence(REAL))
i, n = symbols("i n", INT)
L, u, v = symbols("L u v", REAL)

SIGN = make("finite", num(1, 2), -1, num(1, 2), 1)
signs = make("power", SIGN, n)

state(
    "signs_integrable",
    "Every function of finitely many random signs has a mean, since it takes finitely many values.",
    Integrable(var("f", s.function(sigma.sort, REAL))(sigma), sigma, signs),
    n >= 0,
)

a, G = var("a", s.function(Theta, INT, REAL, borel=True)), var("G", s.function(Theta, BOOL, borel=True))
phi = var("phi", s.function(REAL, REAL, borel=True))
before, after = (
    Expect(Sup(2 * Sum(sigma[i] * value, i, 1, n) / n, theta, G(theta)), sigma, signs)
    for value in (a(theta, i), phi(a(theta, i)))
)

cite(
    "contraction",
    "Contraction, without absolute values: a map with Lipschitz constant L multiplies the mean of a set's "
    "largest correlation with random signs by at most L.",
    "Shalev-Shwartz and Ben-David, Understanding Machine Learning (2014), Lemma 26.9",
    after <= L * before,
    n >= 1,
    ForAll(u, ForAll(v, abs(phi(u) - phi(v)) <= L * abs(u - v))),
    make("defined", before),
)
