"""Appendix B's proof of eq. (37), line by line, and what is wrong with it."""

from proofbook import *
from proofbook import toolbox

from .appendix_b import (
    SUB_GAUSSIAN,
    appendix_b_series,
    closed_form,
    data,
    eq_37,
    eq_37_centred,
    generating_function,
    geometric,
    moments,
    moments_centred,
    mu_s,
    mu_v,
    r,
    s,
    series,
    sigma,
    small,
    t,
    term,
)
from .kl import lemma_13_sharp
from .notation import book
from .preliminaries import cosh_bound
from .squares import D, square_generating_function

m, p, x, y = symbols("m p x y")
v = define("v", s**2)
central = t**r * E((v - mu_v) ** r, data) / factorial(r)
absolute = t**r * E(abs(s) ** (2 * r), data) / factorial(r)
expansion = 1 + t * E(v - mu_v, data) + series(central)


@book.lemma(
    "under-the-end",
    exp(t * (s**2 - m)) <= exp(-t * m) * exp(s**2 / (4 * sigma**2)),
    given=[sigma > 0, small],
    title="The exponential of a square is largest at the end of the range",
)
def under_the_end(proof: Script) -> None:
    """Compare the exponents."""
    proof.have(t * s**2 <= s**2 / (4 * sigma**2))
    proof.have(exp(t * s**2) <= exp(s**2 / (4 * sigma**2)))
    proof.have(Eq(exp(t * (s**2 - m)), exp(-t * m) * exp(t * s**2)))


@book.lemma(
    "appendix-b-expansion",
    Eq(generating_function, expansion),
    given=[*SUB_GAUSSIAN, small, Ne(t, 0)],
    title="The generating function of the square is the sum of its series",
    at="Appendix B, line 1 of the chain",
    example={D: finite({0: 1}), sigma: 1, t: Rational(1, 4)},
)
def power_series(proof: Script) -> None:
    """The generating function is finite throughout the range of t, whatever the mean."""
    end = 1 / (4 * sigma**2)
    largest = exp(end * s**2)
    proof.have(
        defined(E(largest, data)),
        by=square_generating_function(f=Lambda(s, s), D=D, m=mu_s, v=sigma**2, tau=end),
    )
    proof.have(defined(mu_v), by=dominated_by(4 * sigma**2 * largest, s))
    for rate in (t, -t):
        with proof.fix(s):
            proof.have(
                exp(rate * (v - mu_v)) <= exp(-rate * mu_v) * largest, by=under_the_end(t=rate, m=mu_v)
            )
        proof.have(defined(E(exp(rate * (v - mu_v)), data)))
    proof.conclude(toolbox.moments_from_second(D=D, f=Lambda(s, v - mu_v), t=t))


rare = Rational(1, 2000)
AROUND_TWO = finite({1: Rational(1, 2), 3: Rational(1, 2)})
SPIKES = finite({-3: rare, 0: 1 - 2 * rare, 3: rare})


@book.lemma(
    "rare-spikes",
    1 - 2 * rare + rare * (exp(3 * t) + exp(-3 * t)) <= exp(t**2 / 2),
    title="Rare values of size 3 can have the parameter 1",
)
def rare_spikes(proof: Script) -> None:
    """Near 0 compare with the ninth power of the right side, and further out complete the square."""
    y = exp(t**2 / 2)
    proof.have(Eq(exp((3 * t) ** 2 / 2), y**9) & (y >= 1))
    for side in (1, -1):
        proof.have(exp(side * 3 * t) <= exp(Rational(9, 2)) * y)
    proof.have(exp(Rational(9, 2)) <= 91)
    proof.conclude(cosh_bound(t=3 * t))


@Instance({D: SPIKES, sigma: 1, t: Rational(-1, 4)})
def negative_t(proof: Script) -> None:
    with proof.fix(t):
        proof.use(rare_spikes)
    values = {"D": SPIKES, "t": Rational(-1, 4), "p": 2 * rare}
    centred = Lambda(s, v - mu_v.subs(D, SPIKES))
    proof.use(toolbox.two_value_series(**values, f=centred, n=1, u=9 - 18 * rare, y=-18 * rare))
    proof.use(toolbox.two_value_series(**values, f=Lambda(s, abs(s)), n=2, u=9, y=0))


@Instance({D: AROUND_TWO, sigma: 1, t: Rational(1, 4)})
def mean_two(proof: Script) -> None:
    with proof.fix(t):
        proof.use(cosh_bound)
    values = {"D": AROUND_TWO, "t": Rational(1, 4), "p": Rational(1, 2), "u": 9, "y": 1}
    proof.use(toolbox.two_value_series(**values, f=Lambda(s, abs(s)), n=2))
    proof.use(appendix_b_series(t=values["t"], sigma_s=1))


@eq_37.printed
def printed_proof(proof: Script) -> None:
    proof.invoke(moments)
    with proof.assume(Ne(t, 0)):
        proof.use(power_series, "at t = 0 both sides are 1", at="line 1")
    proof.have(
        expansion <= 1 + series(absolute),
        at="Appendix B, line 2",
        label="negative-t",
        counterexample=negative_t,
    )
    proof.have(
        1 + series(absolute) <= 1 + series(term),
        at="Appendix B, line 3",
        label="moments",
        counterexample=mean_two,
    )
    proof.start(1 + series(term))
    proof.eq(1 + series(geometric), at="line 4", by=appendix_b_series)
    proof.eq(1 + closed_form, at="line 5", by=appendix_b_series)
    proof.have(1 / (1 - 2 * t * sigma**2) <= 2, at="after the chain")
    proof.le(1 + 16 * t**2 * sigma**4)
    proof.le(exp(16 * t**2 * sigma**4), "1 + α is at most exp(α)")


book.finding(
    "eq-37-mean",
    eq_37,
    moments,
    eq_37.line("moments"),
    severity="major",
    kind="missing-hypothesis",
    rank=6,
    at="Appendix B, eq. (37)",
    title="Eq. (37) needs a mean of zero, which leaves a gap under Lemma 13 and Theorem 14",
    why="Appendix B gives s a mean, and then uses a moment bound that holds for centred variables. For a "
    "Gaussian with mean 2 and variance 1 that bound reads 5 ≤ 4 at r = 2, and at t = 1/4 eq. (37) reads "
    "2.994 ≤ e. Lemma 13 applies eq. (37) to a margin that is not centred. Its statement and Theorem 14 are "
    "true all the same, by another argument and with smaller constants.",
    evidence=[moments_centred, lemma_13_sharp],
    transcription="Unlikely: the appendix names the mean, and subtracts it in its first display.",
    repair=eq_37_centred,
)
book.finding(
    "appendix-b-negative-t",
    eq_37.line("negative-t"),
    severity="minor",
    rank=3,
    at="Appendix B, line 2 of the chain",
    title="Line 2 of Appendix B's chain fails for negative t",
    why="The line replaces each central moment by a larger number, which raises a term only if tʳ is not "
    "negative. It fails at t = −1/4 even with mean zero, for a variable that is 3 or −3 once in a thousand "
    "times and else 0. For mean zero the conclusion holds all the same, for both signs of t.",
    transcription="Possibly: the line may have had |t| for t.",
    repair=eq_37_centred,
)
book.finding(
    "appendix-b-lost-subscript",
    concerns=appendix_b_series,
    severity="slip",
    at="Appendix B, line 5 of the chain",
    title="A denominator has σ for σₛ",
    why="The sentence after the chain has σₛ, and with it the line is right.",
    transcription="A typing slip, in the paper or in the transcription.",
    repair=appendix_b_series,
)
book.covers("eq. (37)", eq_37, eq_37_centred)
