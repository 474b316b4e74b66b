"""The dimension argument: the signs of a k-dimensional space of functions have VC dimension k."""

from proofbook import *
from proofbook import toolbox

from .growth import all_labellings, missing_labelling, x
from .labellings import SignsOf, are_signs, c, each, is_nontrivial, tau, u, v
from .notation import Inputs, Parameters, book, i, j, n, sgn, sigma, theta

f = function("f", Parameters, Inputs, Reals)
signs_of_f = SignsOf(r"\mathcal{F}", Inputs, theta, u, f(theta, u))


@book.lemma(
    "interpolation-shatters",
    Eq(signs_of_f.growth(n), 2**n),
    given=[n >= 0, ForAll(v, signs_of_f.fits(v, x, n))],
    title="Points that take any values are shattered",
    example={n: 0},
)
def interpolation_shatters(proof: Script) -> None:
    """Ask for the labels themselves as the values."""
    with proof.fix(sigma, given=[are_signs(sigma, n)]):
        proof.obtain(theta, each(Eq(f(theta, x[i]), sigma[i]), n))
        proof.have(signs_of_f.realises(sigma, x, n), by=exhibit(theta))
    proof.conclude(all_labellings(**signs_of_f.as_family))


vanishes = signs_of_f.cancels(x, n)
zero_function = Instance({n: 1, f: Lambda((theta, u), 0)})


@zero_function
def any_coefficient_cancels(proof: Script) -> None:
    proof.have(Exists(c, is_nontrivial(1)), by=exhibit(sequence(1, i)))


@book.lemma(
    "dependence-forbids-shattering",
    signs_of_f.growth(n) < 2**n,
    given=[n >= 0, ForAll(x, signs_of_f.is_dependent(x, n))],
    title="Points whose values are dependent are not shattered",
    example=zero_function,
)
def dependence_forbids(proof: Script) -> None:
    """Label each point against the sign of its coefficient. A function with those signs would make a
    vanishing sum negative."""
    against = sequence(If(c[i] > 0, -1, 1), i)
    with proof.fix(x):
        proof.obtain(c, is_nontrivial(n) & vanishes)
        proof.obtain(j, between(j, 1, n) & (c[j] > 0))
        with proof.assume(signs_of_f.realises(against, x, n)):
            proof.obtain(theta, each(Eq(sgn(f(theta, x[i])), against[i]), n))
            term = Lambda(i, c[i] * f(theta, x[i]))
            proof.have(Sum(term(i), (i, 1, n)) < 0, by=toolbox.sum_negative(f=term, a=1, b=n, j=j))
            proof.have(false)
        proof.use(missing_labelling(**signs_of_f.as_family, sigma=against))
    proof.have(signs_of_f.growth(n) <= 2**n - 1)


a, b, other = symbols("a b c", Inputs)
tables = SignsOf(r"\mathcal{T}", Inputs, tau, u, If(Eq(u, a), tau[1], If(Eq(u, b), tau[2], tau[3])))


@book.claim(
    "growth-unrestricted",
    Eq(tables.growth(3), 2**3),
    given=[Ne(a, b), Ne(other, a), Ne(other, b)],
    title="With no restriction, three points take all eight labellings",
    at="Growth function, ‘If no restriction on g’",
    readings=[
        "The space has three different points.",
        "All classifiers together are not a Borel family. Those that look a label up in a table of three "
        "entries already reach 2³, which no class exceeds.",
    ],
    example={a: 1, b: 2, other: 3},
)
def growth_unrestricted(proof: Script) -> None:
    """Write the wanted labels into the table."""
    points = sequence(If(Eq(i, 1), a, If(Eq(i, 2), b, other)), i)
    with proof.fix(v):
        proof.have(And(*[Eq(tables.value_at(points[place]).subs(tau, v), v[place]) for place in (1, 2, 3)]))
        proof.have(tables.fits(v, points, 3), by=exhibit(v))
    proof.conclude(interpolation_shatters(f=tables.values, x=points, n=3))
