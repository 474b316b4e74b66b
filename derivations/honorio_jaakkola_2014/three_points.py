"""Theorem 2: its three-point law never attains the bound, but the theorem holds unless the mean is 0."""

from proofbook import *
from proofbook.toolbox import centred_is_sometimes_positive

from .minimax import ON_TWO_LINES, UNLABELLED, attains, eq_6_attained, omega_is_not_empty
from .notation import Sigma, Z, book, has_moments, mu, risk, w, z
from .preliminaries import margin_moments

s, q, centre, eps = symbols("s q beta varepsilon")
three_points = define(r"\mathcal{T}_{#1}", finite({centre - 1: q, centre: 1 - 2 * q, centre + 1: q}), q)

q_eps = define(r"q(\varepsilon)", eps * (eps + sqrt(eps**2 + 8)) / 4)
draw = (s, three_points(q_eps))
RANGE = [eps > 0, eps < sqrt(Rational(1, 3)), centre > 0]
mu_s, sigma_s = define(r"\mu_s", E(s, draw)), define(r"\sigma_s", sqrt(Var(s, draw)))
tail, bound = P(mu_s - s >= eps, draw), 1 / (1 + (eps / sigma_s) ** 2)


@book.lemma(
    "three-point-law",
    Eq(E(s, (s, three_points(q))), centre)
    & Eq(Var(s, (s, three_points(q))), 2 * q)
    & Eq(P(E(s, (s, three_points(q))) - s >= eps, (s, three_points(q))), q),
    given=[between(q, 0, Rational(1, 2)), eps > 0, eps <= 1],
    title="The mean, the variance and the lower tail of the three-point law",
)
def three_point_law(proof: Script) -> None:
    """The law is symmetric about β, and only its lowest point is in the tail."""
    law = (s, three_points(q))
    proof.have(Eq(E(s, law), centre))
    proof.have(Eq(Var(s, law), 2 * q))
    proof.have(Eq(P(E(s, law) - s >= eps, law), q))


@book.claim(
    "eq-10",
    (q_eps > 0) & (2 * q_eps < 1) & Eq(mu_s, centre) & Eq(Var(s, draw), 2 * q_eps) & Eq(tail, q_eps),
    given=RANGE,
    title="Eq. (10) is a law with the printed mean and variance",
    at="eq. (10)",
)
def eq_10(proof: Script) -> None:
    """The printed range of ε ends just where q reaches 1/2."""
    proof.have((q_eps > 0) & (2 * q_eps < 1) & (eps <= 1))
    proof.conclude(three_point_law)


SIXTH = {eps: Rational(1, 6), centre: Rational(1, 6)}
theorem_2_witness = book.claim(
    "theorem-2-witness",
    Eq(tail, bound),
    given=RANGE,
    title="The printed three-point law attains the bound",
    at="proof of Theorem 2, eq. (10)",
    intuition="A symmetric law spends half of its variance on the upper tail, where it does not help. The "
    "lower tail has probability q, which is below 1/2, while the bound is above 3/4.",
    counterexample=SIXTH,
)


@book.claim(
    "theorem-2-witness-never",
    (tail < Rational(1, 2)) & (bound > Rational(3, 4)),
    given=RANGE,
    title="The printed law misses the bound for every ε",
)
def theorem_2_witness_never(proof: Script) -> None:
    """The printed q solves 2 q² = ε² (1 + q), which makes the bound (1 + q)/(1 + 2q)."""
    proof.have(Eq(2 * q_eps**2, eps**2 * (1 + q_eps)))
    proof.have(bound > Rational(3, 4))


@book.lemma(
    "centred-risk",
    risk < 1,
    given=[has_moments(Z, mu, Sigma), Eq(w @ mu, 0), Ne(w @ Sigma @ w, 0)],
    title="A centred margin is sometimes positive",
    example={Z: finite({vector(-1): Rational(1, 2), vector(1): Rational(1, 2)}), mu: vector(0)},
)
def centred_risk(proof: Script) -> None:
    """A margin with mean 0 that is never positive is 0, and so has no variance."""
    proof.have(Eq(E(w @ z, (z, Z)), 0) & Ne(E((w @ z) ** 2, (z, Z)), 0), by=margin_moments)
    proof.conclude(centred_is_sometimes_positive(X=w @ z).under(z, Z))


Z_1, w_1 = symbols("Z", Laws(Vectors(1))), symbols("w", Vectors(1))


@Instance({mu: vector(0), Sigma: matrix([1])})
def mean_zero(proof: Script) -> None:
    with proof.fix(Z_1, w_1, given=[attains.subs({Z: Z_1, w: w_1, mu: vector(0), Sigma: matrix([1])})]):
        proof.have(false, "the bound is 1", by=centred_risk)


theorem_2 = book.theorem(
    "theorem-2",
    Exists((Z, w), attains),
    given=[positive_definite(Sigma)],
    title="Theorem 1 is tight for an arbitrary mean",
    number="Theorem 2",
    at="Theorem 2, eq. (9)",
    readings=[UNLABELLED],
    intuition="If the mean is 0 the bound is 1, and a centred margin that varies cannot be a mistake every "
    "time. That is the only exception.",
    counterexample=mean_zero,
)


@theorem_2.printed
def printed_proof(proof: Script) -> None:
    v, alpha = symbols("v alpha", Vectors("n"))
    V, root = symbols("V", Laws(Vectors("n"))), symbols("R", SymmetricMatrices("n"))
    v_1 = define("v_1", (s + centre) / sqrt(2 * q_eps))
    proof.invoke(theorem_2_witness)
    with proof.fix(eps, centre, given=RANGE):
        proof.use(eq_10, at="after eq. (10)")
        proof.have(Eq(E(v_1, draw), 0), at="v₁ has zero mean", label="centred", counterexample=SIXTH)
        proof.have(Eq(Var(v_1, draw), 1), at="v₁ has unit variance")
        proof.have(
            Eq(sqrt(2 * q_eps) * v_1 + centre, s),
            "αᵀv is the first component of α times v₁",
            at="αᵀv + β = s",
            label="recovers",
            counterexample={**SIXTH, s: Rational(1, 6)},
        )
    proof.use(omega_is_not_empty, "z is the square root of Σ times v, plus μ", at="z has the moments")
    with proof.fix(root, alpha, w, given=[Eq(root @ root, Sigma), Eq(root @ w, alpha), alpha[1] > 0]):
        proof.have(
            w @ mu > 0,
            "R is the square root of Σ, and β = wᵀμ",
            at="β > 0",
            label="positive",
            counterexample={
                mu: vector(-1),
                Sigma: matrix([1]),
                root: matrix([1]),
                alpha: vector(1),
                w: vector(1),
            },
        )
        proof.have(
            Eq(P(w @ (root @ v + mu) <= 0, (v, V)), P(alpha @ v + w @ mu <= 0, (v, V))),
            at="last chain, line 1",
        )
    with proof.fix(eps, centre, given=[*RANGE, Eq(eps, centre)]):
        proof.have(
            Eq(P(sqrt(2 * q_eps) * v_1 + centre <= 0, draw), P(s <= 0, draw)),
            at="last chain, line 2",
            label="same-event",
            counterexample={eps: Rational(7, 20), centre: Rational(7, 20)},
        )
        proof.have(Eq(P(s <= 0, draw), tail), at="last chain, line 3")
        proof.have(Eq(tail, bound), at="last chain, line 4", label="attains", counterexample=SIXTH)


@book.theorem(
    "theorem-2-repaired",
    Exists((Z, w), (w @ mu > 0) & attains),
    given=[positive_definite(Sigma), Ne(mu, zero(Vectors("n")))],
    title="Theorem 1 is tight for every mean but 0",
    restates=theorem_2,
    condition="the mean is not 0",
    readings=[UNLABELLED],
    tests=[ON_TWO_LINES],
)
def theorem_2_repaired(proof: Script) -> None:
    """Take w = μ, and the law on two planes that attains eq. (6)."""
    worst = symbols("V", Laws(Vectors("n")))
    proof.have(mu @ mu > 0)
    proof.obtain(worst, attains.subs({Z: worst, w: mu}), by=eq_6_attained)
    proof.conclude(exhibit(worst, mu))


book.finding(
    "theorem-2-three-points",
    theorem_2_witness,
    *map(theorem_2.line, ("attains", "positive")),
    severity="major",
    rank=5,
    at="proof of Theorem 2, eq. (10)",
    title="The construction in the proof of Theorem 2 does not attain the bound",
    why="At ε = 1/6 the three-point distribution has q = 1/8, so the risk is 1/8, while the bound is 9/10. "
    "No ε in the printed range does better: the risk stays below 1/2 and the bound above 3/4. Nor does the "
    "choice of w make β = wᵀμ positive. The theorem is true for every mean but 0. A distribution on two "
    "points attains the bound, and does so for every w with wᵀμ > 0, which is what eq. (6) needs. No later "
    "result uses Theorem 2.",
    evidence=[theorem_2_witness_never, eq_6_attained],
    transcription="Unlikely: the printed range of ε ends exactly where the printed q reaches 1/2.",
    repair=theorem_2_repaired,
)
book.finding(
    "theorem-2-mean-zero",
    theorem_2,
    severity="remark",
    at="Theorem 2",
    title="In Theorem 2, an arbitrary mean must be one other than 0",
    why="At mean 0 the right side of eq. (9) is 1, which no distribution with a positive variance attains. "
    "But Theorem 1 needs wᵀμ > 0, so it then gives no bound to attain, and the case is surely not meant.",
    repair=theorem_2_repaired,
)


@book.claim(
    "theorem-2-sign-repaired",
    Eq(E((s - centre) / sqrt(2 * q_eps), draw), 0) & Eq(E(((s - centre) / sqrt(2 * q_eps)) ** 2, draw), 1),
    given=RANGE,
    title="With s − β, the first component is standardised",
)
def sign_repaired(proof: Script) -> None:
    """Subtract the mean, and divide by the standard deviation."""
    proof.have((q_eps > 0) & (2 * q_eps < 1), by=eq_10)


book.finding(
    "theorem-2-sign",
    *map(theorem_2.line, ("centred", "recovers", "same-event")),
    title="A sign in the definition of v₁",
    severity="slip",
    at="proof of Theorem 2",
    why="The proof standardises s by adding its mean β. The result has mean 2/3 at ε = β = 1/6, and αᵀv + β "
    "comes to s + 2 β. Subtracting β mends both.",
    transcription="Quite possibly: it is a single sign.",
    repair=sign_repaired,
)

book.covers("eq. (9)", theorem_2, theorem_2_repaired)
book.covers("eq. (10)", eq_10, theorem_2_witness)
