"""The divergences of product laws and of shifted Gaussians, which are cited."""

from proofbook.kernel.facts.table import cite
from proofbook.language import sorts as s
from proofbook.language.build import Eq, Exists, Expect, ForAll, exp, log, symbols
from proofbook.language.terms import Term, lam, make, var

COVER_THOMAS = "Cover and Thomas, Elements of Information Theory, second edition (2006)"


def divergence(posterior: Term, prior: Term) -> Term:
    point = var("w", prior.sort.args[0])
    return Expect(log(make("density", posterior, prior, point)), point, posterior)


Q, P = symbols("Q P", s.law(s.space("A")))
n = var("n", s.INT)
cite(
    "product_divergence",
    "The divergence between two samples of n independent draws is n times that between single draws.",
    f"{COVER_THOMAS}, Theorem 2.5.3, the chain rule",
    Eq(divergence(make("power", Q, n), make("power", P, n)), n * divergence(Q, P)),
    n >= 1,
    make("defined", divergence(Q, P)),
)

g, u = symbols("g u", s.vector(s.dimension("d")))
G = var("G", s.law(g.sort))
# The generating function fixes the law: this says that G is the standard Gaussian.
is_standard = ForAll(u, Eq(Expect(exp(u @ g), g, G), exp(u @ u / 2)))
cite(
    "standard_gaussian",
    "Every dimension has a standard Gaussian, whose generating function at u is exp(|u|^2 / 2).",
    "Anderson, An Introduction to Multivariate Statistical Analysis, third edition (2003), section 2.6",
    Exists(G, is_standard),
)
cite(
    "gaussian_divergence",
    "Shifting the standard Gaussian by u moves it by |u|^2 / 2 in divergence.",
    "Rasmussen and Williams, Gaussian Processes for Machine Learning (2006), eq. (A.23)",
    Eq(divergence(make("bind", G, lam(g, make("finite", 1, g + u))), G), u @ u / 2),
    is_standard,
)
