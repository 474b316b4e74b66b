"""Conditional means. Each is an ordinary mean under a conditional law, so the other lemmas apply to it."""

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.workbook.authoring.expressions import Expression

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


first_one, x = random("X", Space("A")), symbols("x")
zeros = {first_one: 0, Y: 0}


def _is_its_own_conditional_mean(value: Expression, given: Expression, proof: Script) -> None:
    """The difference is a function of what is given, so it is uncorrelated with its own sign."""
    difference = conditional_mean(value, given) - E(value)
    proof.use(tower(X=value, Y=given))
    proof.have(defined(E(difference * sign(difference)), E((value - E(value)) * sign(difference))))
    proof.start(E(abs(difference)))
    proof.eq(E(difference * sign(difference)))
    proof.eq(E((value - E(value)) * sign(difference)))
    proof.eq(0)
    proof.use(fact("mean_zero")(D=Pr, f=Lambda(omega, abs(difference))))


f, g = function("f", Space("A"), Reals, borel=False), function("f", Space("B"), Reals, borel=False)


@book.lemma(
    "given-the-independent-second",
    Eq(conditional_mean(f(first_one), Y), E(f(first_one))),
    given=[independent(first_one, Y), defined(E(f(first_one)))],
    title="To condition on an independent variable changes no mean",
    example={**zeros, f: Lambda(x, 0)},
)
def given_the_independent_second(proof: Script) -> None:
    """The difference is uncorrelated with its own sign."""
    _is_its_own_conditional_mean(f(first_one), Y, proof)


@book.lemma(
    "given-the-independent-first",
    Eq(conditional_mean(g(Y), first_one), E(g(Y))),
    given=[independent(first_one, Y), defined(E(g(Y)))],
    title="To condition on an independent variable changes no mean, either way round",
    example={**zeros, g: Lambda(x, 0)},
)
def given_the_independent_first(proof: Script) -> None:
    """The difference is uncorrelated with its own sign."""
    _is_its_own_conditional_mean(g(Y), first_one, proof)
