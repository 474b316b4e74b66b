"""Theorem 5: no sub-Gaussian law attains the bound, on either branch of Lambert's W or otherwise."""

from proofbook import *

from .chebyshev import theorem_1
from .chernoff import crossing, theorem_4_sharp, theorem_4_strict
from .minimax import UNLABELLED
from .notation import DATA, F, Sigma, Z, book, has_moments, is_sub_gaussian, mu, risk, w
from .preliminaries import a, coin, coin_is_sub_gaussian
from .sub_gaussian import bounded_is_sub_gaussian
from .three_points import Z_1, centre, eps, s, three_points, w_1

t = symbols("t")
RANGE = [eps > 0, eps < sqrt(2 / e)]
q_upper = define("q_0", exp(LambertW(-(eps**2) / 4)))
q_lower = define("q_{-1}", exp(LambertW(-(eps**2) / 4, -1)))
BRANCHES = "The paper does not name a branch of W. Two are real here, and each is checked."
WHERE = "proof of Theorem 5"

upper_identity, lower_identity = (
    book.claim(
        f"theorem-5-lambert-identity-{name}",
        Eq(q, exp(-(eps**2) / (4 * q))),
        given=RANGE,
        title=f"The {name} branch solves the equation for q",
        intuition="Taking logarithms gives q log q = −ε²/4, which is Lambert's equation for log q.",
    )
    for name, q in (("principal", q_upper), ("lower", q_lower))
)

with book.setting(given=RANGE, readings=[BRANCHES]):
    lambert_identity = book.claim(
        "theorem-5-lambert-identity",
        upper_identity.statement & lower_identity.statement,
        title="q = exp(W(−ε²/4)) solves the equation for q, on both real branches",
        at=WHERE,
        intuition="The three-point law has the tail q and the variance 2q, so it meets the Chernoff bound "
        "just if q = exp(−ε²/(4q)). This much of the proof is right.",
        by=[upper_identity, lower_identity],
    )

    principal_branch = book.claim(
        "theorem-5-principal-branch",
        1 - 2 * q_upper >= 0,
        title="On the principal branch, eq. (10) is a probability distribution",
        at=WHERE,
        readings=["The weights sum to 1 and q is positive, so only the middle weight is in question."],
        intuition="On this branch q is near 1, so the two outer points already weigh more than 1 together.",
        counterexample={eps: Rational(1, 2)},
    )

    draw = (s, three_points(q_lower))
    generating_bound = E(exp(t * (s - E(s, draw))), draw) <= exp(t**2 * Var(s, draw) / 2)
    lower_branch = book.claim(
        "theorem-5-lower-branch",
        generating_bound,
        given=[centre > 0],
        title="On the lower branch, eq. (10) meets Definition 3",
        at=WHERE,
        readings=["In one dimension the w of eq. (11) is a number, here t."],
        intuition="On this branch q is small. The variance 2q is then small too, but the outer points stay "
        "at distance 1, so the tails are heavier than those of a Gaussian with that variance.",
        counterexample={eps: Rational(1, 2), centre: Rational(1, 2), t: 1},
    )

principal_never = book.claim(
    "theorem-5-principal-branch-never",
    q_upper > Rational(3, 4),
    given=RANGE,
    title="The principal branch gives no distribution for any ε",
    intuition="A distribution needs q to be at most 1/2.",
)
lower_is_small = book.claim(
    "theorem-5-lower-branch-small",
    q_lower < Rational(1, 14),
    given=RANGE,
    title="The lower branch stays below 1/14",
    intuition="So eq. (10) is a distribution, with the kurtosis 1/(2q) above 7. Definition 3 allows only 3.",
)

attains = has_moments(Z, mu, Sigma) & is_sub_gaussian(Z) & Eq(risk, exp(-F / 2))
FAR = {"mu": vector(2), "Sigma": matrix([1])}


@book.lemma(
    "risk-of-the-wrong-side",
    risk >= F / (1 + F),
    given=[*DATA, w @ mu < 0],
    title="A classifier with a negative mean margin errs often",
    example={Z: finite({vector(0): Rational(1, 2), vector(2): Rational(1, 2)}), w: vector(-1)},
)
def wrong_side(proof: Script) -> None:
    """Where w is right, −w is wrong, and Theorem 1 applies to −w."""
    proof.have(risk >= 1 - risk.subs(w, -w))
    proof.conclude(theorem_1)


@book.lemma(
    "chernoff-not-attained",
    Ne(risk, exp(-F / 2)),
    given=[*DATA, is_sub_gaussian(Z), F >= 2],
    title="If F is at least 2, the risk is never exp(−F/2)",
    example=Instance(
        {Z: coin.subs(a, 2), mu: vector(2), Sigma: matrix([1]), w: vector(1)}, by=coin_is_sub_gaussian(a=2)
    ),
)
def not_attained(proof: Script) -> None:
    """The risk is smaller if the mean margin is positive, and larger if it is negative."""
    with proof.assume(w @ mu > 0):
        proof.have(risk < exp(-F / 2), by=theorem_4_strict)
    with proof.assume(w @ mu < 0):
        proof.have(exp(-F / 2) < Rational(1, 2))
        proof.have(risk > exp(-F / 2), by=wrong_side)
    proof.have(Ne(w @ mu, 0))


@Instance({mu: vector(2), Sigma: matrix([1])})
def no_law_attains(proof: Script) -> None:
    with proof.fix(Z_1, w_1, given=[attains.subs({Z: Z_1, w: w_1, mu: vector(2), Sigma: matrix([1])})]):
        proof.have(false, by=not_attained)


theorem_5 = book.theorem(
    "theorem-5",
    Exists((Z, w), attains),
    given=[positive_definite(Sigma)],
    title="Theorem 4's bound is attained by a sub-Gaussian law",
    number="Theorem 5",
    reading="the distribution is sub-Gaussian, as the words and the proof say",
    at="Theorem 5, eq. (14)",
    readings=[
        "Eq. (14) does not say that the law is sub-Gaussian. The words of the theorem and its proof do, so "
        "that is required here.",
        UNLABELLED,
    ],
    intuition="With mean 2 and variance 1 on the line, every w other than 0 has F = 4. The risk is below "
    "exp(−2) if w is positive, and at least 4/5 if it is negative.",
    counterexample=no_law_attains,
)


@theorem_5.printed
def printed_proof(proof: Script) -> None:
    proof.invoke(principal_branch, lower_branch, bounded_is_sub_gaussian)
    with proof.fix(eps, centre, given=[*RANGE, centre > 0]):
        proof.use(lower_identity, "the lower branch, on which eq. (10) is a distribution")
        proof.have(
            Eq(P(E(s, draw) - s >= eps, draw), exp(-((eps / sqrt(Var(s, draw))) ** 2) / 2)),
            at="equality holds",
        )


bare = has_moments(Z, mu, Sigma) & (w @ mu > 0) & Eq(risk, exp(-F / 2))
NEAR = {mu: vector(Rational(3, 2)), Sigma: matrix([1])}


@book.lemma(
    "below-chernoff",
    risk < exp(-F / 2),
    given=[*DATA, w @ mu > 0, Eq(F, Rational(9, 4))],
    title="At F = 9/4, every distribution has a risk below exp(−F/2)",
    example={Z: coin.subs(a, Rational(3, 2)), w: vector(1), **NEAR},
)
def below_chernoff(proof: Script) -> None:
    """There Theorem 1 is the better bound: 4/13 is below exp(−9/8)."""
    proof.start(risk)
    proof.le(1 / (1 + F), by=theorem_1)
    proof.lt(exp(-F / 2), by=crossing)


@Instance(NEAR)
def theorem_1_forbids(proof: Script) -> None:
    with proof.fix(Z_1, w_1, given=[bare.subs({Z: Z_1, w: w_1, **NEAR})]):
        proof.have(false, by=below_chernoff)


eq_14 = book.claim(
    "eq-14",
    Exists((Z, w), bare),
    given=[positive_definite(Sigma)],
    title="Theorem 4's bound is attained by some law, sub-Gaussian or not",
    restates=theorem_5,
    reading="by eq. (14) alone, with any distribution",
    readings=["As in Theorem 4, wᵀμ is positive.", UNLABELLED],
    intuition="With mean 3/2 and variance 1 on the line, every such w has F = 9/4. Theorem 1 then "
    "keeps every distribution's risk below exp(−F/2).",
    counterexample=theorem_1_forbids,
)

x = symbols("x")
exponent_is_right = book.claim(
    "gaussian-risk",
    P(s <= 0, (s, normal(x, 1))) >= exp(-(x**2) / 2) / (3 + 3 * x),
    given=[x >= 0],
    title="A Gaussian margin comes within a factor 3 + 3√F of Theorem 4's bound",
    readings=["The margin has the variance 1 and the mean x, so F = x²."],
)


@exponent_is_right
def _(proof: Script) -> None:
    """So the exponent −F/2 cannot be improved."""
    proof.start(P(s <= 0, (s, normal(x, 1))))
    proof.eq(erfc(x / sqrt(2)) / 2)
    proof.ge(exp(-(x**2) / 2) / (3 + 3 * x))


book.finding(
    "theorem-5-not-tight",
    theorem_5,
    eq_14,
    principal_branch,
    lower_branch,
    severity="major",
    rank=1,
    at="Theorem 5",
    title="Theorem 5 is false: the bound of Theorem 4 is never attained",
    why="Under Definition 3 the risk is strictly below exp(−F/2) whenever the mean margin is positive: at F "
    "= 4 it is at most 0.1270, against 0.1353. The printed construction fails on both branches of W. One "
    "gives the middle point a negative weight, and the other gives the wanted equality, but with a "
    "distribution that is sub-Gaussian only in the usual sense, which Theorem 4 does not cover. Allowing "
    "every distribution does not save eq. (14): at F = 9/4, Theorem 1 rules out equality. Theorem 4 "
    "stands, and its exponent is right, as a Gaussian margin shows. No later result uses Theorem 5.",
    evidence=[theorem_4_strict, principal_never, lower_is_small, exponent_is_right],
    transcription="No: the abstract makes the same claim, and the printed q solves the proof's equation.",
    repair=theorem_4_sharp,
)
book.covers("eq. (14)", theorem_5, eq_14)
