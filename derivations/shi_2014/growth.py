"""How the number of labellings, shattering and the growth function bear on each other."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .labellings import Classifiers, any_class, are_signs, each, h, m, tau, u
from .notation import G, binary_class, book, g, i, n, nonempty_class, sgn, sigma, theta

x = any_class.points
realises, labellings, growth = any_class.realises, any_class.labellings, any_class.growth
random_labels, s = (tau, sample(signs, n)), symbols("s")
agrees = each(Eq(tau[i], sigma[i]), n)
one_classifier = {g: Lambda((theta, u), 1)}


def outputs(parameter: Any) -> Any:
    return sequence(g(parameter, x[i]), i)


@book.lemma(
    "growth-range",
    (labellings(x, n) >= 0) & (labellings(x, n) <= growth(n)) & (growth(n) <= 2**n),
    given=[n >= 0],
    title="At most 2ⁿ labellings",
    at="Counting outputs",
)
def growth_range(proof: Script) -> None:
    """Each point has two possible labels. The growth function is the count at the best points."""
    proof.have(between(P(realises(tau, x, n), random_labels), 0, 1))


@book.lemma(
    "one-labelling",
    Eq(2**n * P(agrees, random_labels), 1),
    given=[n >= 0, are_signs(sigma, n)],
    title="Each labelling counts once",
)
def one_labelling(proof: Script) -> None:
    """Random labels match given ones at each point with chance 1/2, independently."""
    match = Lambda(i, indicator(Eq(tau[i], sigma[i])))
    product = Product(match(i), (i, 1, n))
    with proof.fix(tau):
        proof.have(
            Eq(indicator(agrees), product),
            by=toolbox.product_of_indicators(A=Lambda(i, Eq(tau[i], sigma[i])), a=1, b=n),
        )
    proof.start(P(agrees, random_labels))
    proof.eq(E(product, random_labels))
    chance, half = Lambda(i, P(Eq(s, sigma[i]), (s, signs))), Lambda(i, Rational(1, 2))
    proof.eq(Product(chance(i), (i, 1, n)))
    proof.eq(Product(half(i), (i, 1, n)))
    proof.eq(1 / 2**n)


@book.lemma(
    "all-labellings",
    any_class.shatters(x, n) & Eq(growth(n), 2**n),
    given=[n >= 0, ForAll(sigma, realises(sigma, x, n), where=are_signs(sigma, n))],
    title="Points that take every labelling are shattered",
    example={n: 0},
)
def all_labellings(proof: Script) -> None:
    """Then a labelling drawn at random is sure to be realised."""
    with proof.almost_surely(*random_labels):
        proof.have(are_signs(tau, n))
        proof.have(realises(tau, x, n))
    proof.have(Eq(P(realises(tau, x, n), random_labels), 1))
    proof.conclude(growth_range)


@book.lemma(
    "missing-labelling",
    labellings(x, n) <= 2**n - 1,
    given=[n >= 0, are_signs(sigma, n), ~realises(sigma, x, n)],
    title="Points that miss a labelling are not shattered",
    example={n: 1, G: Lambda(theta, false)},
)
def missing_labelling(proof: Script) -> None:
    """The missing labelling counts once, and is not among those that are counted."""
    with proof.fix(tau):
        with proof.assume(realises(tau, x, n), agrees):
            proof.obtain(theta, G(theta) & each(Eq(g(theta, x[i]), tau[i]), n))
            proof.have(realises(sigma, x, n), by=exhibit(theta))
            proof.have(false)
        proof.have(indicator(realises(tau, x, n)) <= 1 - indicator(agrees))
    proof.have(P(realises(tau, x, n), random_labels) <= 1 - P(agrees, random_labels))
    proof.conclude(one_labelling)


w = function("w", Integers, Reals, Reals)


def weight(labels: Any) -> Any:
    return exp(Sum(w(i, labels[i]), (i, 1, n)))


total_weight = 2**n * E(indicator(realises(tau, x, n)) * weight(tau), random_labels)


@book.lemma(
    "one-of-the-labellings",
    weight(outputs(theta)) <= total_weight,
    given=[n >= 0, binary_class, G(theta), defined(total_weight)],
    title="A sum over the labellings is at least each of its terms",
    example=one_classifier,
)
def one_of_the_labellings(proof: Script) -> None:
    """A member of the class gives the points one of the labellings that are summed over."""
    is_own = agrees.subs(sigma, outputs(theta))
    with proof.fix(tau):
        with proof.assume(is_own):
            proof.show(realises(tau, x, n), by=exhibit(theta))
            proof.have(Eq(Sum(w(i, g(theta, x[i])), (i, 1, n)), Sum(w(i, tau[i]), (i, 1, n))))
            proof.show(Eq(weight(outputs(theta)), weight(tau)))
        proof.have(weight(outputs(theta)) * indicator(is_own) <= indicator(realises(tau, x, n)) * weight(tau))
    proof.have(
        weight(outputs(theta)) * P(is_own, random_labels)
        <= E(indicator(realises(tau, x, n)) * weight(tau), random_labels)
    )
    proof.conclude(one_labelling(sigma=outputs(theta)))


@book.lemma(
    "growth-positive",
    growth(n) >= 1,
    given=[n >= 0, binary_class, nonempty_class],
    title="A class with a member has a labelling",
    example=one_classifier,
)
def growth_positive(proof: Script) -> None:
    """Give every labelling the weight 1."""
    proof.obtain(theta, G(theta))
    proof.conclude(one_of_the_labellings(w=Lambda((i, s), 0)))


@book.lemma(
    "shattering-needs-a-member",
    nonempty_class,
    given=[n >= 0, Eq(growth(n), 2**n)],
    title="The empty class shatters nothing",
    example={n: 0},
)
def shattering_needs_a_member(proof: Script) -> None:
    """With no member there is no labelling."""
    with proof.assume(~nonempty_class):
        with proof.fix(x):
            with proof.fix(tau):
                proof.have(~realises(tau, x, n))
            proof.have(Eq(P(realises(tau, x, n), random_labels), 0))
        proof.have(growth(n) <= 0)
        proof.have(false)


constants = Classifiers(r"\mathcal{C}", Reals, s, symbols("u"), sgn(s))


@book.lemma(
    "vc-constants", constants.has_vc_dimension(1), title="The two constant classifiers have VC dimension 1"
)
def vc_constants(proof: Script) -> None:
    """They give one point either label, and two points never different ones."""
    points, mixed = constants.points, sequence(If(Eq(i, 1), -1, 1), i)
    with proof.fix(sigma, given=[are_signs(sigma, 1)]):
        proof.have(constants.realises(sigma, points, 1), by=exhibit(sigma[1]))
    with proof.fix(m, given=[m > 1]):
        with proof.fix(points):
            with proof.assume(constants.realises(mixed, points, m)):
                fits = each(Eq(sgn(s), mixed[i]), m)
                proof.obtain(s, fits)
                proof.have(false, by=[specialise(fits, 1), specialise(fits, 2)])
            proof.use(missing_labelling(**constants.as_family, sigma=mixed, n=m))
        proof.have(constants.growth(m) <= 2**m - 1)
        proof.have(constants.growth(m) < 2**m)
    proof.conclude(all_labellings(**constants.as_family, n=1))


two_constants = Instance({g: constants.as_family["g"], G: Lambda(s, true), h: 1}, by=vc_constants)
