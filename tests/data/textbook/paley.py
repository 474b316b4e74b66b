from proofbook import *

book = Workbook("paley", title="Paley-Zygmund")
D = symbols("D", Laws(Reals))
z, th = symbols("z theta")
Ex = lambda v: E(v, (z, D))
y = symbols("y")
mu = E(y, (y, D))


@book.theorem(
    "main",
    P(z > th * mu, (z, D)) >= (1 - th) ** 2 * mu**2 / Ex(z**2),
    given=[almost_surely(z >= 0, (z, D)), between(th, 0, 1), Ex(z**2) > 0],
)
def main(proof):
    proof.start(mu)
    proof.eq(Ex(z * indicator(z <= th * mu)) + Ex(z * indicator(z > th * mu)))
    proof.le(th * mu + Ex(z * indicator(z > th * mu)))
    proof.le(th * mu + sqrt(Ex(z**2)) * sqrt(P(z > th * mu, (z, D))), "Cauchy-Schwarz")
    proof.have((1 - th) ** 2 * mu**2 <= Ex(z**2) * P(z > th * mu, (z, D)))
