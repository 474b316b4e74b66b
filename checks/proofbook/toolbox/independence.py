"""What independence gives, and what having one distribution does."""

from proofbook import (
    E,
    Eq,
    Lambda,
    Pairs,
    Pr,
    Reals,
    Script,
    Space,
    defined,
    exp,
    fact,
    finite,
    first,
    function,
    independent,
    law_of,
    omega,
    pair,
    random,
    rewrite,
    second,
    symbols,
)
from proofbook.toolbox.base import book

A, B = Space("A"), Space("B")
X, Y, U, V = random("X", A), random("Y", B), random("U"), random("V")
f, g = function("f", A, Reals, borel=False), function("g", B, Reals, borel=False)
other, xy, x = symbols("omega_2", Space("Omega")), symbols("p", Pairs(A, B)), symbols("x", A)
c, p, q = symbols("c p q")
apart = [independent(X, Y), Eq(U, f(X)), Eq(V, g(Y))]
constants = {X: 0, Y: 0, U: 0, V: 0, f: Lambda(c, 0), g: Lambda(c, 0)}


@book.lemma(
    "independent-product",
    Eq(E(U * V), E(U) * E(V)),
    given=[*apart, defined(E(U), E(V))],
    title="Functions of independent variables are uncorrelated",
    example=constants,
)
def independent_product(proof: Script) -> None:
    """The joint law is the one in which the second variable is drawn afresh."""
    afresh, product = Y.subs(omega, other), f(first(xy)) * g(second(xy))
    joint, separate = law_of(pair(X, Y)), law_of(pair(X, afresh), (omega, Pr), (other, Pr))
    one_fixed = law_of(pair(X, afresh), (other, Pr))
    proof.have(Eq(E(f(X)), E(U)) & Eq(E(g(Y)), E(V)))
    with proof.almost_surely():
        proof.start(E(abs(f(X) * g(afresh)), (other, Pr)))
        proof.eq(E(abs(f(X)) * abs(g(afresh)), (other, Pr)))
        proof.eq(abs(f(X)) * E(abs(g(Y))))
        proof.show(Eq(E(abs(product), (xy, one_fixed)), abs(f(X)) * E(abs(g(Y)))))
        proof.show(Eq(E(product, (xy, one_fixed)), f(X) * E(g(Y))))
    proof.start(E(U) * E(V))
    proof.eq(E(f(X) * E(g(Y))))
    proof.eq(E(product, (omega, Pr), (xy, one_fixed)))
    proof.eq(E(product, (xy, separate)))
    proof.eq(E(product, (xy, joint)), by=rewrite(joint, separate))
    proof.eq(
        E(f(X) * g(Y)),
        by=fact("mixture_mean")(D=Pr, K=Lambda(omega, finite({pair(X, Y): 1})), f=Lambda(xy, product)),
    )
    proof.eq(E(U * V))


real_X, real_Y = random("X Y")
product_rule = book.lemma(
    "product-rule",
    Eq(E(real_X * real_Y), E(real_X) * E(real_Y)),
    given=[independent(real_X, real_Y), defined(E(real_X), E(real_Y))],
    title="The mean of an independent product",
    example={real_X: 1, real_Y: 1},
)


@book.lemma(
    "exponential-shift",
    E(exp(U)) <= exp(p + c),
    given=[Eq(U, V + c), E(exp(V)) <= exp(p)],
    title="A constant comes out of a generating function",
    example={U: 0, V: 0, c: 0, p: 0},
)
def exponential_shift(proof: Script) -> None:
    """It is a factor of the exponential."""
    proof.start(exp(c) * E(exp(V)))
    proof.eq(E(exp(c) * exp(V)))
    proof.eq(E(exp(U)))


@book.lemma(
    "independent-exponential-bound",
    E(exp(U + V)) <= exp(p + q),
    given=[*apart, E(exp(U)) <= exp(p), E(exp(V)) <= exp(q)],
    title="Bounds on the generating functions of independent variables multiply",
    example={**constants, p: 0, q: 0},
)
def independent_exponential_bound(proof: Script) -> None:
    """The exponential of the sum is a product of independent factors."""
    y = symbols("y", B)
    proof.use(independent_product(U=exp(U), V=exp(V), f=Lambda(x, exp(f(x))), g=Lambda(y, exp(g(y)))))
    proof.have(Eq(E(exp(U + V)), E(exp(U) * exp(V))))
    proof.have(E(exp(V)) >= 0)


twin = random("Y", A)


@book.lemma(
    "same-distribution",
    Eq(E(f(X)), E(f(twin))),
    given=[Eq(law_of(X), law_of(twin)), defined(E(f(twin)))],
    title="A mean depends only on the distribution",
    example={X: 0, twin: 0, f: Lambda(c, 0)},
)
def same_distribution(proof: Script) -> None:
    """Each side is the mean of f under that distribution."""
    proof.start(E(f(twin)))
    proof.eq(E(f(x), (x, law_of(twin))))
    proof.eq(E(f(x), (x, law_of(X))), by=rewrite(law_of(X), law_of(twin)))
    proof.eq(E(f(X)), by=fact("mixture_mean")(D=Pr, K=Lambda(omega, finite({X: 1})), f=f))
