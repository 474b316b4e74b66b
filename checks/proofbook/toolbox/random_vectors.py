"""Means of random vectors: when they exist, their lengths, and their inner products under independence."""

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.independence import same_distribution

A, B, SPACE = Space("A"), Space("B"), Vectors("d")
X, Y, U, V = random("X", A), random("Y", B), random("U", SPACE), random("V", SPACE)
f, g = function("f", A, SPACE, borel=False), function("g", B, SPACE, borel=False)
other, xy, c = symbols("omega_2", Space("Omega")), symbols("p", Pairs(A, B)), symbols("c")
ORIGIN = zero(SPACE)


@book.lemma(
    "inner-mean-exists",
    defined(E(U @ V)),
    given=[defined(E(U @ U), E(V @ V))],
    title="An inner product of vectors with mean square lengths has a mean",
    example={U: ORIGIN, V: ORIGIN},
)
def inner_mean_exists(proof: Script) -> None:
    """An inner product is no larger than the sum of the squared lengths."""
    proof.have(abs(U @ V) <= abs(U @ U + V @ V))
    proof.conclude(dominated_by(U @ U + V @ V))


@book.lemma(
    "squared-norm-of-mean",
    E(U) @ E(U) <= E(U @ U),
    given=[defined(E(U), E(U @ U))],
    title="The squared length of a mean is at most the mean squared length",
    example={U: ORIGIN},
)
def squared_norm_of_mean(proof: Script) -> None:
    """Their difference is the mean squared distance from the mean."""
    spread = E((U - E(U)) @ (U - E(U)))
    proof.have(Eq(spread, E(U @ U) - E(U) @ E(U)))
    proof.have(spread >= 0)


@book.lemma(
    "norm-of-mean",
    norm(E(U)) <= E(norm(U)),
    given=[defined(E(U), E(norm(U)))],
    title="The length of a mean is at most the mean length",
    example={U: ORIGIN},
)
def norm_of_mean(proof: Script) -> None:
    """Take the inner product with the mean itself, and bound it by Cauchy and Schwarz."""
    proof.have(E(U) @ U <= norm(E(U)) * norm(U))
    proof.start(E(U) @ E(U))
    proof.eq(E(E(U) @ U))
    proof.le(norm(E(U)) * E(norm(U)))
    proof.have((E(norm(U)) >= 0) & (E(U) @ E(U) >= 0))


@book.lemma(
    "independent-inner-product",
    Eq(E(U @ V), E(U) @ E(V)),
    given=[independent(X, Y), Eq(U, f(X)), Eq(V, g(Y)), defined(E(U), E(V), E(U @ V))],
    title="The mean of an inner product of independent vectors",
    example={X: 0, Y: 0, U: ORIGIN, V: ORIGIN, f: Lambda(c, ORIGIN), g: Lambda(c, ORIGIN)},
)
def independent_inner_product(proof: Script) -> None:
    """The joint law is the one in which the second variable is drawn afresh."""
    afresh, product = Y.subs(omega, other), f(first(xy)) @ g(second(xy))
    joint, separate = law_of(pair(X, Y)), law_of(pair(X, afresh), (omega, Pr), (other, Pr))
    one_fixed, u = law_of(pair(X, afresh), (other, Pr)), symbols("u", SPACE)
    with proof.fix(u):
        proof.have(Eq(u @ V, u @ g(Y)))
        proof.start(u @ E(V))
        proof.eq(E(u @ V))
        proof.eq(E(u @ g(Y)))
        proof.have(Eq(E(u @ g(Y)), u @ E(V)))
    with proof.almost_surely():
        proof.have(Eq(E(f(X) @ g(afresh), (other, Pr)), f(X) @ E(V)))
        proof.have(Eq(E(product, (xy, one_fixed)), f(X) @ E(V)))
        proof.have(Eq(E(product, (xy, one_fixed)), U @ E(V)))
    proof.start(E(U @ V))
    proof.eq(E(f(X) @ g(Y)))
    proof.eq(E(product, (xy, joint)))
    proof.eq(E(product, (xy, separate)), by=rewrite(separate, joint))
    proof.eq(E(product, (omega, Pr), (xy, one_fixed)))
    proof.eq(E(U @ E(V)))
    proof.eq(E(U) @ E(V))


twin = random("Y", A)


@book.lemma(
    "same-distribution-vectors",
    Eq(E(f(X)), E(f(twin))),
    given=[Eq(law_of(X), law_of(twin)), defined(E(f(twin)))],
    title="The mean of a vector depends only on the distribution",
    example={X: 0, twin: 0, f: Lambda(c, ORIGIN)},
)
def same_distribution_vectors(proof: Script) -> None:
    """So does the mean of each inner product."""
    u, x = symbols("u", SPACE), symbols("x", A)
    with proof.fix(u):
        proof.have(Eq(u @ E(f(twin)), E(u @ f(twin))))
        proof.have(Eq(E(u @ f(X)), E(u @ f(twin))), by=same_distribution(X=X, Y=twin, f=Lambda(x, u @ f(x))))
    proof.have(defined(E(f(X))))
    with proof.fix(u):
        proof.have(Eq(u @ E(f(X)), E(u @ f(X))))
        proof.have(Eq(u @ E(f(X)), u @ E(f(twin))))
