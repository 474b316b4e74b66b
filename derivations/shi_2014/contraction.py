"""Property 6, from contraction without absolute values; and properties 3 and 6 with the transcribed <."""

from proofbook import *
from proofbook import toolbox

from .complexity import F, Functions, S, any_f, f, is_finite, z
from .labellings import k, m
from .notation import Parameters, book, i, n, random_signs, theta
from .properties import (
    AT,
    READINGS,
    F_k,
    all_finite,
    eta,
    f_k,
    rademacher_sum,
    sum_of_complexities,
    summed,
)

A, (L, u, v) = function("A", Reals, Reals), symbols("L u v")
stretches = ForAll((u, v), abs(A(u) - A(v)) <= L * abs(u - v))
lipschitz = [L > 0, stretches, Eq(A(0), 0)]
composed = any_f.mapped(r"\mathcal{A} \circ \mathcal{F}", A(f(theta, z)))

# A weight of 0 or 1 puts the zero function beside the members of the class.
weighted = symbols("p", Pairs(Reals, Parameters))
weight, member = first(weighted), second(weighted)
with_zero = Functions(
    r"\mathcal{F}_0", weight * f(member, z), (Eq(weight, 0) | Eq(weight, 1)) & F(member), weighted
)
above = with_zero.mapped(r"\mathcal{A} \circ \mathcal{F}_0", A(with_zero.value))
below = with_zero.mapped(r"-\mathcal{A} \circ \mathcal{F}_0", -A(with_zero.value))


@book.lemma(
    "adjoining-zero",
    with_zero.signed_complexity() <= any_f.complexity(),
    given=is_finite,
    title="The signed complexity of a class with the zero function added",
)
def adjoining_zero(proof: Script) -> None:
    """A correlation is at most its size, and so is 0."""
    with proof.almost_surely(*random_signs):
        with proof.fix(weighted, given=[with_zero.is_member]):
            proof.have(with_zero.correlation() <= any_f.best(), by=any_f.includes(member))
        proof.obtain(eta, F(eta))
        proof.have(Exists(weighted, with_zero.is_member), by=exhibit(pair(0, eta)))
        proof.have(
            with_zero.signed_best() <= any_f.best(),
            by=with_zero.at_most(any_f.best(), with_zero.correlation()),
        )


@book.theorem(
    "rademacher-contraction",
    composed.complexity() <= 2 * L * any_f.complexity(),
    given=[*is_finite, *lipschitz],
    title="A Lipschitz map multiplies the complexity by at most 2L",
    number="Property 6",
    at=f"{AT}, 6",
    readings=[*READINGS, "The transcribed < is read as ≤."],
    example={A: Lambda(u, u), L: 1},
)
def rademacher_contraction(proof: Script) -> None:
    """Once the class holds 0, the best size of a correlation is at most the best correlation plus the best
    anticorrelation. Each of the two contracts by L."""
    both = above.signed_best() + below.signed_best()
    proof.use(adjoining_zero)
    points = {
        "a": Lambda((weighted, i), with_zero.value.subs(z, S[i])),
        "G": Lambda(weighted, with_zero.is_member),
    }
    for image, mapping in ((above, A(u)), (below, -A(u))):
        proof.have(
            image.signed_complexity() <= L * with_zero.signed_complexity(),
            by=toolbox.contraction(**points, phi=Lambda(u, mapping), n=n, L=L),
        )
    with proof.almost_surely(*random_signs):
        with proof.fix(theta, given=[F(theta)]):
            for image, sign in ((above, 1), (below, -1)):
                proof.have(image.signed_best() >= 0, by=image.includes(pair(0, theta), image.correlation()))
                proof.have(
                    image.signed_best() >= sign * composed.correlation(),
                    by=image.includes(pair(1, theta), image.correlation()),
                )
            proof.have(abs(composed.correlation()) <= both)
        proof.have(composed.best() <= both)
    proof.start(composed.complexity())
    proof.le(above.signed_complexity() + below.signed_complexity())
    proof.le(2 * L * any_f.complexity())


# Three functions on the points 1, 2, 3, with the values (1, 1, 0), (1, 0, 1) and (0, 1, -1).
three = Functions(
    r"\mathcal{F}",
    If(Eq(k + u, 4), 0, If(Eq(k + u, 6), -1, 1)),
    between(k, 1, 3),
    k,
    u,
    symbols("S", Sequences(Reals)),
)
book.claim(
    "contraction-needs-a-factor",
    three.mapped(r"|\mathcal{F}|", abs(three.value)).complexity() > three.complexity(),
    given=[Eq(n, 3), Eq(three.points, sequence(i, i))],
    title="With the absolute value, L alone would not do",
    intuition="The map |u| has L = 1, and takes the complexity of these three functions from 1 to 4/3.",
    by=[rewrite(n, 3), rewrite(three.points, sequence(i, i))],
    example={n: 3, three.points: sequence(i, i)},
)

strict_sum = summed.complexity() < sum_of_complexities
strict_contraction = composed.complexity() < 2 * L * any_f.complexity()
all_zero = Instance(
    {n: 1, m: 1, L: 1, A: Lambda(u, u), f: Lambda((theta, z), 0), f_k: Lambda((k, theta, z), 0)}
    | {F: Lambda(theta, true), F_k: Lambda((k, theta), true)}
)
NO_NOISE = "The zero function has complexity 0, and so have its sums and its images."
strict_parts = [
    book.claim(
        "rademacher-sum-strict",
        strict_sum,
        given=all_finite,
        title="Property 3 with a strict sign",
        readings=READINGS,
        intuition="With one class, the two sides are the same.",
        counterexample=all_zero,
    ),
    book.claim(
        "rademacher-contraction-strict",
        strict_contraction,
        given=[*is_finite, *lipschitz],
        title="Property 6 with a strict sign",
        readings=READINGS,
        intuition="For the class that holds only the zero function, both sides are 0.",
        counterexample=all_zero,
    ),
]
rademacher_strict = book.claim(
    "rademacher-strict",
    strict_sum & strict_contraction,
    given=[*all_finite, *is_finite, *lipschitz],
    title="Properties 3 and 6 with strict signs",
    readings=READINGS,
    intuition=NO_NOISE,
    counterexample=all_zero,
)
book.finding(
    "strict-signs",
    rademacher_strict,
    *strict_parts,
    severity="slip",
    at=f"{AT}, 3 and 6",
    title="Properties 3 and 6 hold with ≤, and not with <",
    why=f"Both can be equalities. {NO_NOISE} With ≤ both are true.",
    concerns=[rademacher_sum, rademacher_contraction],
    transcription="Very probably a misread ≤, which properties 1 and 4 have.",
    repair=rademacher_sum,
)
