"""How well a class can fit random signs, by the number of its labellings.

At given points a class acts only through its labellings, which are finitely many, so a maximum over them
can be bounded by their sum.
"""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .growth import labellings, one_classifier, one_of_the_labellings, outputs, random_labels, realises, s, x
from .labellings import each, tau
from .notation import G, binary_class, book, i, n, nonempty_class, random_signs, sigma, theta

t, a, c = symbols("t"), function("a", Integers, Reals), function("c", Integers, Reals, Reals)
a_class = [n >= 1, binary_class, nonempty_class]


@book.lemma(
    "signed-average",
    E(exp(t * Sum(sigma[i] * a(i), (i, 1, n)) / n), random_signs) <= exp(t**2 / (2 * n)),
    given=[n >= 1, each(between(a(i), -1, 1), n)],
    title="The generating function of a randomly signed average",
)
def signed_average(proof: Script) -> None:
    """The signs are independent, and Hoeffding's lemma bounds the factor that each contributes."""
    with proof.fix(i, given=[between(i, 1, n)]):
        proof.start(E(exp(t * s * a(i) / n), (s, signs)))
        proof.le(
            exp((t * a(i) / n) ** 2 / 2),
            by=toolbox.hoeffding_lemma(X=s, t=t * a(i) / n, a=-1, b=1).under(s, signs),
        )
        proof.le(exp(t**2 / (2 * n**2)))
    proof.start(E(exp(t * Sum(sigma[i] * a(i), (i, 1, n)) / n), random_signs))
    proof.eq(E(Product(exp(t * sigma[i] * a(i) / n), (i, 1, n)), random_signs))
    factor = Lambda(i, E(exp(t * s * a(i) / n), (s, signs)))
    proof.eq(Product(factor(i), (i, 1, n)))
    proof.le(exp(t**2 / (2 * n)), by=toolbox.product_below_power(f=factor, t=t**2 / (2 * n**2)))


def correlation(labels: Any) -> Any:
    return Sum(sigma[i] * c(i, labels[i]), (i, 1, n)) / n


best_correlation = Sup(correlation(outputs(theta)), theta, G(theta))


@book.lemma(
    "maximum-over-labellings",
    E(exp(t * best_correlation), random_signs) <= labellings(x, n) * exp(t**2 / (2 * n)),
    given=[*a_class, t > 0, ForAll((i, s), between(c(i, s), -1, 1))],
    title="The best correlation with noise, by the number of labellings",
    example={**one_classifier, c: Lambda((i, s), 0)},
)
def maximum_over_labellings(proof: Script) -> None:
    """The largest of finitely many positive terms is at most their sum, and each term is a signed average."""
    counted = indicator(realises(tau, x, n)) * exp(t * correlation(tau))
    total = 2**n * E(counted, random_labels)
    with proof.almost_surely(*random_signs):
        with proof.fix(theta, given=[G(theta)]) as each_member:
            proof.have(
                exp(t * correlation(outputs(theta))) <= total,
                by=one_of_the_labellings(w=Lambda((i, s), t * sigma[i] * c(i, s) / n)),
            )
            proof.show(total > 0)
            proof.show(correlation(outputs(theta)) <= log(total) / t)
        proof.obtain(theta, G(theta))
        proof.have(total > 0, by=specialise(each_member, theta))
        proof.have(best_correlation <= log(total) / t)
        proof.have(exp(t * best_correlation) <= total)
    with proof.fix(tau):
        proof.have(
            Eq(
                E(counted, random_signs),
                indicator(realises(tau, x, n)) * E(exp(t * correlation(tau)), random_signs),
            )
        )
        proof.have(
            E(counted, random_signs) <= indicator(realises(tau, x, n)) * exp(t**2 / (2 * n)),
            by=signed_average(a=Lambda(i, c(i, tau[i]))),
        )
    chance = P(realises(tau, x, n), random_labels)
    proof.have(E(counted, random_labels, random_signs) <= exp(t**2 / (2 * n)) * chance)
    proof.start(E(exp(t * best_correlation), random_signs))
    proof.le(2**n * E(counted, random_signs, random_labels))
    exchange = toolbox.exchange_nonnegative(
        h=Lambda((sigma, tau), counted), D=sample(signs, n), R=sample(signs, n)
    )
    proof.eq(2**n * E(counted, random_labels, random_signs), by=exchange)
    proof.le(labellings(x, n) * exp(t**2 / (2 * n)))
