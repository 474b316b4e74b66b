"""What the Rademacher bound needs: one draw moves the worst gap and the complexity little, and the mean of
the one is at most the mean of the other."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .complexity import D, G, Points, S, T, any_g, draws, empirical_mean, g, z
from .notation import book, i, j, n, random_signs, sigma, theta

a, c, u = symbols("a c u")
w = function("w", Integers, Points, Reals)
neighbours = between(j, 1, n) & ForAll(i, Eq(S[i], T[i]), where=between(i, 1, n) & Ne(i, j))
unit_range = [
    n >= 1,
    Exists(theta, G(theta)),
    ForAll((theta, z), between(g(theta, z), a, a + 1), where=G(theta)),
]
a_constant = {g: Lambda((theta, z), 0), a: 0}

gap = E(g(theta, z), (z, D)) - empirical_mean(g(theta, z))
worst_gap = define(r"\Phi(#1)", any_g.largest(gap), S)(S)
expected_complexity = define(r"\mathcal{R}_n(\mathcal{G})", E(any_g.complexity(), draws))


@book.lemma(
    "one-draw-changed",
    Eq(Sum(w(i, S[i]), (i, 1, n)) - Sum(w(i, T[i]), (i, 1, n)), w(j, S[j]) - w(j, T[j])),
    given=[neighbours],
    title="A sum over a sample, with one draw changed",
)
def one_draw_changed(proof: Script) -> None:
    """The other terms cancel."""
    change, ones = w(j, S[j]) - w(j, T[j]), Sum(indicator(Eq(i, j)), (i, 1, n))
    with proof.fix(i, given=[between(i, 1, n)]):
        with proof.assume(Eq(i, j)):
            proof.have(Eq(w(i, S[i]) - w(i, T[i]), change))
        with proof.assume(Ne(i, j)):
            proof.have(Eq(w(i, S[i]), w(i, T[i])))
        proof.have(Eq(w(i, S[i]) - w(i, T[i]), change * indicator(Eq(i, j))))
    proof.start(Sum(w(i, S[i]) - w(i, T[i]), (i, 1, n)))
    proof.eq(Sum(change * indicator(Eq(i, j)), (i, 1, n)))
    proof.eq(change * ones)
    proof.eq(change, by=toolbox.one_term(k=j))


@book.lemma(
    "gap-differences",
    worst_gap - worst_gap.subs(S, T) <= 1 / n,
    given=[*unit_range, neighbours],
    title="One draw moves the worst gap by at most 1/n",
    example=a_constant,
)
def gap_differences(proof: Script) -> None:
    """It moves each function's empirical mean by at most that."""
    other = worst_gap.subs(S, T)
    proof.have(defined(other))
    with proof.fix(theta, given=[G(theta)]):
        proof.have(g(theta, T[j]) - g(theta, S[j]) <= 1)
        proof.start(gap)
        proof.le(gap.subs(S, T) + 1 / n, by=one_draw_changed(w=Lambda((i, z), g(theta, z))))
        proof.le(other + 1 / n)


correlation = any_g.correlation()


def moves_little(complexity: Any) -> Any:
    return abs(complexity - complexity.subs(S, T)) <= 2 / n


@book.lemma(
    "correlation-differences",
    moves_little(correlation),
    given=[*unit_range, neighbours, G(theta), between(sigma[j], -1, 1)],
    title="One draw moves a correlation by at most 2/n",
    example=a_constant,
)
def correlation_differences(proof: Script) -> None:
    """Only the width of the range matters, and not where it lies."""
    proof.have(between(g(theta, S[j]) - g(theta, T[j]), -1, 1))
    proof.have(between(sigma[j] * (g(theta, S[j]) - g(theta, T[j])), -1, 1))
    proof.conclude(one_draw_changed(w=Lambda((i, z), sigma[i] * g(theta, z))))


def differences_of(id: str, name: str, complexity: Any, value: Any) -> Any:
    """The same argument serves with the absolute value and without it."""

    @book.lemma(
        id,
        abs(complexity - complexity.subs(S, T)) <= 2 / n,
        given=[*unit_range, neighbours],
        title=f"One draw moves the {name} by at most 2/n",
        example=a_constant,
    )
    def differences(proof: Script) -> None:
        """It moves each correlation by at most that, so also the best of them, whatever the signs."""
        here, there = value, value.subs(S, T)
        with proof.almost_surely(*random_signs):
            proof.have(between(sigma[j], -1, 1))
            proof.have(defined(any_g.largest(here), any_g.largest(there)))
            for one, other in ((here, there), (there, here)):
                bound = any_g.largest(other) + 2 / n
                with proof.fix(theta, given=[G(theta)]):
                    proof.use(correlation_differences)
                    proof.have(one <= bound, by=any_g.includes(theta, other))
                proof.show(any_g.largest(one) <= bound, by=any_g.at_most(bound, one))
        proof.have(complexity <= complexity.subs(S, T) + 2 / n)
        proof.have(complexity.subs(S, T) <= complexity + 2 / n)

    return differences


complexity_differences = differences_of(
    "complexity-differences", "complexity", any_g.complexity(), abs(correlation)
)
signed_differences = differences_of(
    "signed-differences", "signed complexity", any_g.signed_complexity(), correlation
)


@book.lemma(
    "mean-gap",
    (E(worst_gap, draws) <= E(any_g.signed_complexity(), draws))
    & (E(worst_gap, draws) <= expected_complexity),
    given=unit_range,
    title="On average, the worst gap is at most the complexity",
    example=a_constant,
)
def mean_gap(proof: Script) -> None:
    """Symmetrisation gives the signed complexity, which the absolute value can only raise."""
    proof.have(
        E(worst_gap, draws) <= E(any_g.signed_complexity(), draws),
        by=toolbox.symmetrisation(f=g, G=G, D=D, phi=Lambda(u, u), a=a, b=a + 1, n=n),
    )
    with proof.fix(S):
        with proof.almost_surely(*random_signs):
            proof.have(defined(any_g.best()))
            with proof.fix(theta, given=[G(theta)]):
                proof.have(correlation <= any_g.best())
            proof.have(any_g.signed_best() <= any_g.best())
        proof.have(any_g.signed_complexity() <= any_g.complexity())
    proof.have(E(any_g.signed_complexity(), draws) <= expected_complexity)
