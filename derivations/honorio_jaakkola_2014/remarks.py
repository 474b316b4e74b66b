"""How far the results of section 3 reach: Fisher's discriminant, and data that really carry a label."""

from proofbook import *
from proofbook.toolbox import cauchy_schwarz_dual

from .minimax import attains, eq_6
from .notation import (
    DATA,
    F,
    Sigma,
    Z,
    book,
    fisher,
    has_moments,
    is_labelled,
    is_sub_gaussian,
    mu,
    risk,
    w,
    z,
)
from .preliminaries import (
    a,
    coin,
    coin_is_sub_gaussian,
    definite_form,
    margin_generating_function,
    margin_moments,
)

u = symbols("u", Vectors("n"))
half = Rational(1, 2)
discriminant = define(r"\mathbf{w}^*", inverse(Sigma) @ mu)


@book.claim(
    "best-fisher",
    (F <= mu @ discriminant) & Eq(fisher(discriminant, mu, Sigma), mu @ discriminant),
    given=[positive_definite(Sigma), w @ mu > 0],
    title="Fisher's discriminant has the least worst-case risk",
    at="section 1, the closed form for the best classifier",
)
def best_fisher(proof: Script) -> None:
    """By eq. (6) the worst case falls as F grows. The largest F is the squared length of the mean in the
    metric of the covariance."""
    proof.have(F <= mu @ discriminant, by=cauchy_schwarz_dual)
    proof.have(Eq(discriminant @ Sigma @ discriminant, mu @ discriminant))


fisher_is_best = book.claim(
    "fisher-is-best",
    risk.subs(w, discriminant) <= risk,
    given=[positive_definite(Sigma), is_labelled(Z), attains.subs(w, discriminant)],
    title="Where the bound is attained, no linear classifier beats Fisher's",
    readings=[
        "The paper claims only that some such family exists. This is the one that its argument suggests."
    ],
    intuition="On such a law all of Fisher's mistakes are ties. A small bias settles half of them rightly.",
    counterexample={
        Z: finite({vector(x, y): Rational(1, 4) for x in (0, 1) for y in (-1, 1)}),
        mu: vector(half, 0),
        Sigma: matrix([Rational(1, 4), 0], [0, 1]),
        w: vector(1, half),
    },
)

book.finding(
    "fisher-is-minimax",
    fisher_is_best,
    severity="remark",
    at="section 1",
    title="Tightness makes Fisher's discriminant best in the worst case, not on the worst distribution",
    why="The introduction infers from tightness that Fisher's discriminant is as good as any other on some "
    "family of distributions. Such a family may well exist, but tightness does not give one. On the "
    "distribution of the example Fisher's discriminant attains the bound, with the risk 1/2, and the same "
    "weights with a bias have 1/4. What does follow is that it has the least worst-case risk.",
    evidence=best_fisher,
)

Z_2, z_2 = symbols("Z", Laws(Vectors(2))), symbols("z", Vectors(2))
UNEVEN = {mu: vector(0, half), Sigma: matrix([1, 0], [0, Rational(3, 4)]), w: vector(0, 1)}
weights = {-1: Rational(1, 8), 1: Rational(3, 8)}
labelled = symbols("V", Laws(Vectors("n")))


@Instance({**UNEVEN, labelled: finite({vector(x, y): weights[y] for x in (-1, 1) for y in (-1, 1)})})
def only_the_bias(proof: Script) -> None:
    label, values = vector(0, 1) @ z_2, {Z: Z_2, **UNEVEN}
    with proof.fix(Z_2, given=[(is_labelled(Z) & attains).subs(values)]):
        proof.have(Eq(E(label, (z_2, Z_2)), half), by=margin_moments)
        proof.have(Eq(risk.subs(values), (1 - E(label, (z_2, Z_2))) / 2))
        proof.have(false)


eq_6_labelled = book.claim(
    "eq-6-labelled",
    Exists(Z, is_labelled(Z) & attains),
    given=[positive_definite(Sigma), w @ mu > 0, has_moments(labelled, mu, Sigma), is_labelled(labelled)],
    title="Eq. (6) is attained by labelled data",
    readings=["The paper takes Ω to hold all distributions. Here it holds only those of z = y [x; 1]."],
    intuition="The moments fix how often each label occurs. So they fix the risk of a classifier that has "
    "only a bias, here at 1/4, where eq. (6) gives 3/4.",
    counterexample=only_the_bias,
)

book.finding(
    "labels",
    eq_6_labelled,
    severity="remark",
    at="section 2, and eq. (6)",
    title="The bound is tight among all distributions, but need not be among labelled ones",
    why="Eq. (6) is true as the paper defines Ω. But the last component of z is the label, 1 or −1, and the "
    "distributions that attain the bound need not respect that. So on labelled data the worst risk can be "
    "smaller. The upper bounds are not affected.",
    evidence=eq_6,
)

m, t, x = symbols("m t x")
log_odds = log((1 - m) / (1 + m))


@book.lemma(
    "biased-sign",
    exp(-log_odds * m) > exp(log_odds**2 * (1 - m**2) / 2),
    given=[m**2 < 1, Ne(m, 0)],
    title="A biased sign breaks eq. (11) at its log-odds",
)
def biased_sign(proof: Script) -> None:
    """In terms of the log-odds t, this is |t| < |sinh t|."""
    with proof.assume(m > 0):
        proof.have((log_odds < 0) & (-log_odds < 2 * m / (1 - m**2)))
    with proof.assume(m < 0):
        proof.have((log_odds > 0) & (log_odds < -2 * m / (1 - m**2)))
    proof.have(-log_odds * m > log_odds**2 * (1 - m**2) / 2)


@book.lemma(
    "sign-at-its-log-odds",
    Eq(exp(log_odds * (x - m)), exp(-log_odds * m) * (1 + m**2 - 2 * m * x) / (1 - m**2)),
    given=[m**2 < 1, Eq(x**2, 1)],
    title="On two points an exponential is a line",
)
def sign_at_log_odds(proof: Script) -> None:
    """Check both values."""
    proof.have((1 - m > 0) & (1 + m > 0))
    for value in (1, -1):
        with proof.assume(Eq(x, value)):
            proof.have(sign_at_log_odds.statement)
    proof.have(Eq(x, 1) | Eq(x, -1))


@book.theorem(
    "labels-are-balanced",
    Eq(w @ mu, 0),
    given=[*DATA, is_sub_gaussian(Z), almost_surely(Eq((w @ z) ** 2, 1), (z, Z))],
    title="Under Definition 3 the two classes are equally likely",
    tests=[{Z: coin.subs(a, 0), mu: vector(0), Sigma: matrix([1]), w: vector(-1)}],
    example=Instance(
        {Z: coin.subs(a, 0), mu: vector(0), Sigma: matrix([1]), w: vector(1)}, by=coin_is_sub_gaussian(a=0)
    ),
)
def labels_are_balanced(proof: Script) -> None:
    """Take w to pick out the last component of z, which is the label. A biased sign is skewed, and Definition
    3 allows no skew. So Theorems 4 and 14 apply to labelled data only if the classes are exactly balanced."""
    bias, rate = w @ mu, log_odds.subs(m, w @ mu)
    line = exp(-rate * bias) * (1 + bias**2 - 2 * bias * (w @ z)) / (1 - bias**2)
    proof.have(Eq(E((w @ z) ** 2, (z, Z)), 1))
    proof.have(Eq(w @ Sigma @ w, 1 - bias**2), by=margin_moments)
    with proof.assume(Ne(bias, 0)):
        proof.have(bias**2 < 1, by=definite_form)
        proof.start(E(exp(rate * (w @ z - bias)), (z, Z)))
        proof.eq(E(line, (z, Z)), by=sign_at_log_odds)
        proof.eq(exp(-rate * bias))
        proof.gt(exp(rate**2 * (1 - bias**2) / 2), by=biased_sign(m=bias))
        proof.have(false, by=margin_generating_function(t=rate))
