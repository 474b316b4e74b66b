"""What independence gives."""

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
    fact,
    finite,
    first,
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

X, Y = random("X Y")
other, xy = symbols("omega_2", Space("Omega")), symbols("p", Pairs(Reals, Reals))


@book.lemma(
    "product-rule",
    Eq(E(X * Y), E(X) * E(Y)),
    given=[independent(X, Y), defined(E(X), E(Y))],
    title="The mean of an independent product",
    example={X: 1, Y: 1},
)
def product_rule(proof: Script) -> None:
    """The joint law is the one in which the second variable is drawn afresh."""
    afresh, product = Y.subs(omega, other), first(xy) * second(xy)
    joint, apart = law_of(pair(X, Y)), law_of(pair(X, afresh), (omega, Pr), (other, Pr))
    one_fixed = law_of(pair(X, afresh), (other, Pr))
    with proof.almost_surely():
        proof.start(E(abs(X * afresh), (other, Pr)))
        proof.eq(E(abs(X) * abs(afresh), (other, Pr)))
        proof.eq(abs(X) * E(abs(Y)))
        proof.show(Eq(E(abs(product), (xy, one_fixed)), abs(X) * E(abs(Y))))
        proof.show(Eq(E(product, (xy, one_fixed)), X * E(Y)))
    proof.start(E(X) * E(Y))
    proof.eq(E(X * E(Y)))
    proof.eq(E(product, (omega, Pr), (xy, one_fixed)))
    proof.eq(E(product, (xy, apart)))
    proof.eq(E(product, (xy, joint)), by=rewrite(joint, apart))
    proof.eq(
        E(X * Y),
        by=fact("mixture_mean")(D=Pr, K=Lambda(omega, finite({pair(X, Y): 1})), f=Lambda(xy, product)),
    )
