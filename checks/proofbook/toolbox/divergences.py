"""Changing the measure: Donsker and Varadhan's inequality, Pinsker's, and the two PAC-Bayes arguments."""

from proofbook import (
    KL,
    E,
    Eq,
    If,
    Lambda,
    Laws,
    P,
    Reals,
    Script,
    Space,
    Statements,
    almost_surely,
    chi_squared,
    defined,
    density,
    dominated_by,
    exp,
    fact,
    function,
    has_density,
    indicator,
    log,
    signs,
    sqrt,
    symbols,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.bounded import hoeffding_unit
from proofbook.toolbox.convexity import cauchy_schwarz

W = Space("W")
w = symbols("w", W)
Q, prior = symbols("Q P", Laws(W))
f = function("f", W, Reals)
ratio = density(Q, prior, w)
q, p, r, x = symbols("q p r x")


def change_of_measure(value: object) -> object:
    return fact("change_of_measure")(Q=Q, D=prior, f=Lambda(w, value))


@book.lemma(
    "change-of-measure",
    E(f(w) / ratio, (w, Q)) <= E(f(w), (w, prior)),
    given=[has_density(Q, prior), almost_surely(f(w) >= 0, (w, prior)), defined(E(f(w), (w, prior)))],
    title="Dividing by the density",
    example={f: Lambda(w, 1), Q: signs, prior: signs},
)
def divided_by_density(proof: Script) -> None:
    """It is an inequality, because Q may miss a part of the space that the prior covers."""
    # The divisor is the density where that is positive, and 1 elsewhere.
    covered = f(w) * indicator(ratio > 0)
    quotient = covered / If(ratio > 0, ratio, 1)
    proof.start(E(covered, (w, prior)))
    proof.eq(E(ratio * quotient, (w, prior)))
    proof.eq(E(quotient, (w, Q)), by=change_of_measure(quotient))
    proof.eq(E(f(w) / ratio, (w, Q)))
    proof.have(E(covered, (w, prior)) <= E(f(w), (w, prior)))


tangent = book.lemma(
    "exp-tangent",
    x <= log(r) + log(p) - 1 + exp(x) / r / p,
    given=[r > 0, p > 0],
    title="The exponential lies over its tangents",
    intuition="This is 1 + u <= exp(u), at u = x - log(r p).",
)

moment = E(exp(f(w)), (w, prior))
both_signs = {Q: signs, prior: signs}


@book.lemma(
    "donsker-varadhan",
    E(f(w), (w, Q)) <= KL(Q, prior) + log(moment),
    given=[defined(KL(Q, prior), E(f(w), (w, Q)), moment)],
    title="The Donsker-Varadhan inequality",
    example=both_signs,
)
def donsker_varadhan(proof: Script) -> None:
    """A mean under any law costs its divergence from the prior, and one exponential moment under the
    prior."""
    proof.have(has_density(Q, prior))
    proof.have(moment > 0)
    proof.use(divided_by_density(f=Lambda(w, exp(f(w)))))
    with proof.almost_surely(w, Q):
        proof.have(
            f(w) <= log(ratio) + log(moment) - 1 + exp(f(w)) / ratio / moment,
            "1 + x is at most exp(x)",
            by=tangent(x=f(w), r=ratio, p=moment),
        )
    proof.start(E(f(w), (w, Q)))
    proof.le(KL(Q, prior) + log(moment) - 1 + E(exp(f(w)) / ratio, (w, Q)) / moment)
    proof.le(KL(Q, prior) + log(moment))


@book.lemma(
    "kl-nonnegative",
    KL(Q, prior) >= 0,
    given=[defined(KL(Q, prior))],
    title="A divergence is not negative",
    example=both_signs,
)
def kl_nonnegative(proof: Script) -> None:
    """The Donsker-Varadhan inequality for the zero function."""
    proof.use(donsker_varadhan(f=Lambda(w, 0)))


@book.lemma(
    "finite-under-posterior",
    defined(E(f(w), (w, Q))),
    given=[defined(KL(Q, prior), moment), almost_surely(f(w) >= 0, (w, prior))],
    title="A finite divergence carries an exponential moment over to a mean",
    example={f: Lambda(w, 1), **both_signs},
)
def finite_under_posterior(proof: Script) -> None:
    """The pointwise inequality behind Donsker and Varadhan's has an integrable right side."""
    proof.have(has_density(Q, prior))
    proof.use(divided_by_density(f=Lambda(w, exp(f(w)))))
    with proof.almost_surely(w, Q):
        proof.have(f(w) <= log(ratio) - 1 + exp(f(w)) / ratio, by=tangent(x=f(w), r=ratio, p=1))
    proof.have(defined(E(f(w), (w, Q))), by=dominated_by(log(ratio) - 1 + exp(f(w)) / ratio, w))


chi2, square = chi_squared(Q, prior), E(f(w) ** 2, (w, prior))


@book.lemma(
    "chi-squared-change",
    abs(E(f(w), (w, Q))) <= sqrt(square * (chi2 + 1)),
    given=[defined(chi2, square)],
    title="Changing the measure with the chi-squared divergence",
    example=both_signs,
)
def chi_squared_change(proof: Script) -> None:
    """Write the mean under the prior, with the density, and apply the Cauchy-Schwarz inequality."""
    proof.have(has_density(Q, prior))
    proof.have(Eq(E(ratio**2, (w, prior)), chi2 + 1), by=change_of_measure(ratio))
    proof.use(cauchy_schwarz(X=ratio, Y=f(w)).under(w, prior))
    proof.have(Eq(E(f(w), (w, Q)), E(ratio * f(w), (w, prior))), by=change_of_measure(f(w)))


@book.lemma(
    "chi-squared-nonnegative",
    chi2 >= 0,
    given=[defined(chi2)],
    title="The chi-squared divergence is not negative",
    example=both_signs,
)
def chi_squared_nonnegative(proof: Script) -> None:
    """The change of measure for the constant 1."""
    proof.use(chi_squared_change(f=Lambda(w, 1)))


A = function("A", W, Statements)
gap = P(A(w), (w, Q)) - P(A(w), (w, prior))


@book.lemma(
    "pinsker",
    2 * gap**2 <= KL(Q, prior),
    given=[defined(KL(Q, prior))],
    title="Pinsker's inequality",
    example=both_signs,
)
def pinsker(proof: Script) -> None:
    """Donsker and Varadhan's inequality for a multiple of the centred indicator, with Hoeffding's lemma."""
    tilt = 4 * gap * (indicator(A(w)) - P(A(w), (w, prior)))
    proof.use(hoeffding_unit(X=indicator(A(w)), t=4 * gap).under(w, prior))
    proof.use(donsker_varadhan(f=Lambda(w, tilt)))
    proof.have(Eq(E(tilt, (w, Q)), 4 * gap**2))
    proof.have(log(E(exp(tilt), (w, prior))) <= 2 * gap**2)
