"""The VC dimensions of the polynomial and the Gaussian kernel."""

from collections.abc import Callable
from typing import Any

from proofbook import *
from proofbook import toolbox

from .dimension import dependence_forbids, interpolation_shatters
from .growth import all_labellings
from .labellings import SignsOf, are_signs, h, m, v
from .notation import SIGN_READING, book, i, j, n, sgn, sigma

d, p, width = dim("d"), integers("p"), symbols("s")
EXPANSIONS = "A classifier is the sign of a finite sum of multiples of the kernel, at any centres."


def expansions(name: str, kernel: Callable[[Any, Any], Any], size: str | int = "d") -> SignsOf:
    """A parameter is a number of terms, and a sequence of coefficients with their centres."""
    u = symbols("u", Vectors(size))
    theta = symbols("theta", Pairs(Reals, Sequences(Pairs(Reals, Vectors(size)))))
    term, terms = second(theta)[j], define("N", floor(first(theta)))
    coefficient, centre = define(r"\alpha_{#1}", first(term), j), define("w_{#1}", second(term), j)
    total = Sum(coefficient(j) * kernel(u, centre(j)), (j, 1, terms))
    return SignsOf(name, Vectors(size), theta, u, total)


def expansion(terms: Any, coefficient: Any, centre: Any) -> Any:
    return pair(terms, sequence(pair(coefficient, centre), j))


polynomials = expansions(r"\mathcal{P}", lambda u, w: (u @ w + 1) ** p)
parabolas = expansions(r"\mathcal{P}_2", lambda u, w: (u @ w + 1) ** 2, 1)
x = polynomials.points
parabolas_on_a_line = Instance({d: 1, p: 2, h: 2})


@parabolas_on_a_line
def three_points_are_shattered(proof: Script) -> None:
    points = sequence(vector(i - 2), i)
    with proof.fix(v):
        middle = 2 * v[2] - (v[1] + v[3]) / 2
        through = expansion(3, If(Eq(j, 2), middle, (v[j] - middle) / 4), points[j])
        proof.have(parabolas.fits(v, points, 3), by=exhibit(through))
    proof.have(
        Exists(m, (m > 2) & ~(parabolas.growth(m) < 2**m)),
        by=[interpolation_shatters(f=parabolas.values, x=points, n=3), exhibit(3)],
    )


vc_polynomial = book.claim(
    "vc-polynomial",
    polynomials.has_vc_dimension(h),
    given=[p >= 1, Eq(h, binomial(d + p - 1, p) + 1)],
    title="The polynomial kernel has VC dimension C(d + p − 1, p) + 1",
    number="VC dimension, polynomial",
    at="VC dimension (4), second item",
    readings=[EXPANSIONS, SIGN_READING],
    intuition="On a line with p = 2 the formula gives 2, but a parabola passes through any three heights.",
    counterexample=parabolas_on_a_line,
)


@book.theorem(
    "vc-polynomial-repaired",
    polynomials.has_vc_dimension(h),
    given=[p >= 1, Eq(h, binomial(d + p, p))],
    title="The polynomial kernel has VC dimension C(d + p, p)",
    readings=[EXPANSIONS, SIGN_READING],
    example={d: 1, p: 1, h: 2},
)
def vc_polynomial_repaired(proof: Script) -> None:
    """The expansions are all the polynomials of degree at most p, and those have C(d + p, p) coefficients."""
    proof.have(h >= 0, by=toolbox.binomial_nonnegative(n=d + p, k=p))
    proof.obtain(x, ForAll(v, polynomials.fits(v, x, h)), by=toolbox.polynomial_dimension(k=h))
    with proof.fix(m, given=[m > h]):
        proof.use(dependence_forbids(f=polynomials.values, n=m), by=toolbox.polynomial_dimension(k=h))
    proof.conclude(interpolation_shatters(f=polynomials.values, x=x, n=h))


book.finding(
    "polynomial-kernel-dimension",
    vc_polynomial,
    severity="major",
    at="VC dimension (4), second item",
    title="The VC dimension given for the polynomial kernel is too small",
    why="The printed value counts the monomials of degree exactly p, and a bias: it belongs to the kernel "
    "⟨x, w⟩ᵖ. The kernel (⟨x, w⟩ + 1)ᵖ also gives every lower degree, so its dimension is C(d + p, p). The "
    "two agree at p = 1. From p = 2 on the printed value is the smaller, so the VC bound is not justified "
    "with it.",
    transcription="Unlikely to be the transcription: the formula is right for the homogeneous kernel.",
    repair=vc_polynomial_repaired,
)


def bump(u: Any, w: Any) -> Any:
    return exp(-((u - w) @ (u - w)) / width**2)


gaussians = expansions(r"\mathcal{K}", bump)


@book.theorem(
    "vc-rbf",
    Eq(gaussians.growth(n), 2**n),
    given=[n >= 0, width > 0],
    title="The Gaussian kernel has infinite VC dimension",
    number="VC dimension, Gaussian RBF",
    at="VC dimension (4), third item",
    readings=[
        EXPANSIONS,
        "An infinite h means that S(n) = 2ⁿ for every n.",
        "The width σ is written s.",
        SIGN_READING,
    ],
)
def vc_rbf(proof: Script) -> None:
    """Put a bump with the wanted sign on each point. If the points are far enough apart, each one's own bump
    outweighs all the others together."""
    points, spacing = symbols("z", Sequences(Vectors("d"))), n * width**2
    apart = Eq((points[i] - points[j]) @ (points[i] - points[j]), spacing * (i - j) ** 2)
    proof.obtain(points, ForAll((i, j), apart), by=toolbox.evenly_spaced(s=spacing, d=d))
    proof.have(n * exp(-n) < 1)
    with proof.fix(sigma, given=[are_signs(sigma, n)]):
        with proof.fix(i, given=[between(i, 1, n)]):
            with proof.fix(j, given=[between(j, 1, n)]):
                proof.have(apart)
                proof.have(Eq(bump(points[i], points[j]), exp(-n * (i - j) ** 2)))
                with proof.assume(Ne(j, i)):
                    proof.have((i - j) ** 2 >= 1, by=cases(i < j))
                    proof.have(bump(points[i], points[j]) <= exp(-n))
                proof.have(sigma[i] * sigma[j] * bump(points[i], points[j]) >= indicator(Eq(j, i)) - exp(-n))
            total = Sum(sigma[j] * bump(points[i], points[j]), (j, 1, n))
            proof.start(sigma[i] * total)
            proof.ge(Sum(indicator(Eq(j, i)) - exp(-n), (j, 1, n)))
            proof.eq(Sum(indicator(Eq(j, i)), (j, 1, n)) - n * exp(-n))
            proof.gt(0, by=toolbox.one_term(k=i))
            proof.have(Eq(sgn(total), sigma[i]))
        proof.have(gaussians.realises(sigma, points, n), by=exhibit(expansion(n, sigma[j], points[j])))
    proof.conclude(all_labellings(**gaussians.as_family, x=points))
