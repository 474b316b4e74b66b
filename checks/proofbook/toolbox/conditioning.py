"""Conditional means. Each is an ordinary mean under a conditional law, so the other lemmas apply to it."""

from proofbook import (
    E,
    Eq,
    Lambda,
    Pr,
    Script,
    Space,
    Statements,
    almost_surely,
    conditional_law,
    conditional_mean,
    defined,
    fact,
    mixture,
    omega,
    random,
    rewrite,
    true,
)
from proofbook.toolbox.base import book

X, Y, A = random("X"), random("Y", Space("B")), random("A", Statements)
given_Y = conditional_law(Y)
two_steps = mixture(given_Y, (omega, Pr))
steps = {"D": Pr, "K": Lambda(omega, given_Y)}


@book.lemma(
    "tower",
    Eq(E(conditional_mean(X, Y)), E(X)),
    given=[defined(E(X))],
    title="The tower law",
    example={X: 0, Y: 0},
)
def tower(proof: Script) -> None:
    """To draw Y, and then the outcome given Y, is to draw the outcome."""
    proof.use(fact("conditional_mixture")(D=Pr, g=Lambda(omega, Y)))
    proof.have(Eq(E(X, (omega, two_steps)), E(X)), by=rewrite(two_steps, Pr))
    proof.use(fact("mixture_mean")(**steps, f=Lambda(omega, X)))


@book.lemma(
    "conditional-almost",
    almost_surely(A, (omega, given_Y)),
    given=[A],
    title="What is almost sure stays so under conditioning",
    example={A: true, Y: 0},
)
def conditional_almost(proof: Script) -> None:
    """A mixture misses a set only if almost all of its components do."""
    proof.use(fact("conditional_mixture")(D=Pr, g=Lambda(omega, Y)))
    proof.have(almost_surely(A, (omega, two_steps)), by=rewrite(two_steps, Pr))
    proof.use(fact("mixture_almost")(**steps, p=Lambda(omega, A)))
