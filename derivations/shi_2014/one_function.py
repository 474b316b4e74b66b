"""How well one function fits random signs: to order 1/sqrt(n), where the lecture says not at all."""

from proofbook import *
from proofbook import toolbox

from .complexity import Functions, Points, S, empirical_mean, g, z
from .notation import Parameters, book, i, j, n, random_signs, sigma, theta

h = function("h", Points, Reals)
alone = Functions(r"\{h\}", h(z))
noise_level = 2 * sqrt(empirical_mean(h(z) ** 2) / n)


@book.lemma(
    "one-correlation",
    E(abs(alone.correlation()), random_signs) <= noise_level,
    given=[n >= 1],
    title="The correlation of one function with noise",
)
def one_correlation(proof: Script) -> None:
    """The mean of a size is at most the root of the mean square, in which the cross terms cancel."""
    size = abs(alone.correlation())
    proof.have(empirical_mean(h(z) ** 2) >= 0)
    proof.start(E(size, random_signs) ** 2)
    proof.le(E(size**2, random_signs), by=toolbox.jensen_square(X=size).under(*random_signs))
    proof.eq(E(alone.correlation() ** 2, random_signs))
    proof.eq(
        4 * empirical_mean(h(z) ** 2) / n,
        by=toolbox.signed_form(K=Lambda((i, j), 4 * h(S[i]) * h(S[j]) / n**2)),
    )


only = symbols("theta_0", Parameters)
singleton = Functions(r"\{g\}", g(theta, z), Eq(theta, only))
is_one = Instance({n: 1, g: Lambda((theta, z), 1), only: 0})


@is_one
def has_complexity_two(proof: Script) -> None:
    t = symbols("t")
    proof.have(
        Eq(Sup(2, t, Eq(t, 0)), 2), by=toolbox.supremum_attained(p=Lambda(t, Eq(t, 0)), f=Lambda(t, 2), y=0)
    )


rademacher_singleton = book.claim(
    "rademacher-singleton",
    Eq(singleton.complexity(), 0),
    given=[n >= 1],
    title="One function has Rademacher complexity 0",
    at="First sight, last item",
    intuition="The signs cancel on average, but the absolute value is taken first. "
    "On one point, the constant 1 has complexity 2.",
    counterexample=is_one,
)


@book.theorem(
    "rademacher-singleton-repaired",
    singleton.complexity() <= 2 * sqrt(empirical_mean(g(only, z) ** 2) / n),
    given=[n >= 1],
    title="One function has Rademacher complexity of order 1/√n",
)
def singleton_repaired(proof: Script) -> None:
    """There is nothing to choose, so what is left is the size of a random walk."""
    size = abs(singleton.correlation()).subs(theta, only)
    with proof.fix(sigma):
        proof.have(singleton.best() <= size, by=singleton.at_most(size))
    proof.start(singleton.complexity())
    proof.le(E(size, random_signs))
    proof.le(2 * sqrt(empirical_mean(g(only, z) ** 2) / n), by=one_correlation(h=Lambda(z, g(only, z))))


book.finding(
    "one-function-fits-noise",
    rademacher_singleton,
    severity="minor",
    rank=1,
    at="First sight, last item",
    title="One function does not have Rademacher complexity 0",
    why="On one point, the constant 1 has complexity 2. The remark is true of the definition without an "
    "absolute value, but the lecture's has one. With it, the complexity of one function is 0 only if the "
    "function vanishes on the sample. It is at most of order 1/√n.",
    transcription="Unlikely: the absolute value is in the definition and twice on this slide, and property 2 "
    "uses it.",
    repair=singleton_repaired,
)
