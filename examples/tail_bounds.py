"""A short lesson with figures, findings and exercises: `proofbook audit examples/tail_bounds.py`."""

from proofbook import (
    E,
    Eq,
    Lambda,
    LambertW,
    P,
    Pr,
    Rational,
    Sum,
    Var,
    Workbook,
    binomial,
    e,
    erfc,
    exp,
    indicator,
    integers,
    log,
    random,
    signs,
    sqrt,
    symbols,
)

book = Workbook(
    "tail-bounds",
    title="A lesson on tail bounds",
    source="An example workbook. Its two faults are put there on purpose.",
    about="How a tail is bounded from two moments, and how a class of classifiers is counted.",
)

X = random("X")
F, C, s, t, x, mu, sigma, eps, delta = symbols("F C s t x mu sigma eps delta")
n, d, k = integers("n d k")

# Tails.

parabola = (1 - mu * s / (mu**2 + sigma**2)) ** 2
above = book.lemma(
    "parabola",
    indicator(s <= 0) <= parabola,
    given=[mu > 0],
    title="A parabola over the indicator",
    intuition="The parabola is 1 at zero, rises to the left of it, and is nowhere negative.",
)
book.figure(
    "parabola",
    above,
    title="The parabola and the indicator",
    x=(s, -2, 6),
    y=(-0.1, 3),
    sliders=[(mu, 0.2, 3, 1), (sigma, 0.2, 2, 1)],
    curves={"indicator": above.statement.lhs, "parabola": above.statement.rhs},
)


coin = {Pr: signs, X: Lambda(s, 2 + 3 * s), mu: 2, sigma: 3}


@book.theorem(
    "one-sided",
    P(X <= 0) <= 1 / (1 + mu**2 / sigma**2),
    given=[Eq(E(X), mu), Eq(Var(X), sigma**2), mu > 0, sigma > 0],
    title="The one-sided Chebyshev inequality",
    example=coin,
    at="section 1",
)
def one_sided(proof):
    """Take the mean of the parabola. It depends on the law only through two moments."""
    proof.start(P(X <= 0))
    proof.le(E(parabola.subs(s, X)), "the indicator lies under the parabola")
    proof.eq(sigma**2 / (mu**2 + sigma**2), "linearity")
    proof.eq(1 / (1 + mu**2 / sigma**2))


chebyshev, chernoff = 1 / (1 + F), exp(-F / 2)
always = book.claim(
    "chernoff-always", chernoff <= chebyshev, given=[F > 0], title="Chernoff always wins", at="section 1"
)
later = book.lemma("chernoff-later", chernoff <= chebyshev, given=[F >= 3], title="Chernoff wins from 3 on")
book.finding(
    "chernoff-always",
    always,
    title="Chernoff's bound is not always the smaller",
    kind="false-statement",
    why="Near zero the exponential falls only half as fast as the fraction does.",
    repair=later,
)
book.figure(
    "crossing",
    later,
    title="Two bounds, and the Gaussian tail",
    caption="F is the squared mean over the variance.",
    x=(F, 0, 10),
    curves={"Chebyshev": chebyshev, "Chernoff": chernoff, "Gaussian": erfc(sqrt(F / 2)) / 2},
    crossings=[("Chebyshev", "Chernoff")],
)

principal, lower = (LambertW(-(eps**2) / 4, branch) for branch in (0, -1))
lambert = book.lemma(
    "lambert",
    Eq(principal * exp(principal), -(eps**2) / 4),
    given=[eps > 0, eps < 1],
    title="A root from Lambert's function",
)
book.figure(
    "branches",
    lambert,
    title="The two real branches",
    x=(eps, 0.01, 1.2),
    y=(0, 1),
    y_label="q",
    curves={"branch 0": exp(principal), "branch −1": exp(lower)},
    shade={"1 − 2q is a probability": (0, Rational(1, 2))},
)

# Counting.

growth = Sum(binomial(n, k), (k, 0, d))
lines = book.lemma(
    "four-points",
    1 + 4 + binomial(4, 2) + binomial(4, 3) < Rational(2) ** 4,
    title="Four points have too many labellings",
    intuition="Lines shatter three points. Sauer's sum then allows 15 labellings of four, and there are 16.",
    at="section 2",
)
book.labellings(
    "three", lines, title="Three points", points=[(0, 0), (2, 0), (1, t)], sliders=[(t, -1, 1, 1)]
)
book.labellings("four", lines, title="Four points", points=[(0, 0), (1, 0), (0, 1), (1, 1)])
book.figure(
    "growth",
    lines,
    title="The growth function",
    x=(n, 1, 40),
    log_y=True,
    sliders=[(d, 1, 10, 3)],
    curves={"every labelling": 2**n, "Sauer's sum": growth, "its bound": (e * n / d) ** d},
)

radius = sqrt(log(2 / delta) / (2 * n))
solved = book.lemma(
    "radius",
    Eq(2 * exp(-2 * n * radius**2), delta),
    given=[n >= 1, delta > 0, delta < 1],
    title="The radius at a given confidence",
    at="section 3",
)


@solved.printed
def as_printed(proof):
    proof.start(2 * exp(-2 * n * radius**2))
    proof.eq(2 * exp(-log(2 / delta)))
    proof.eq(2 * delta, "undo the logarithm", label="undo")


book.finding(
    "lost-half",
    solved.line("undo"),
    title="A factor of two is lost",
    kind="broken-proof",
    why="The exponential is half of the confidence level, not all of it.",
    transcription="The statement has the right constant, so this is probably a slip.",
)
book.figure(
    "radii",
    solved,
    title="The radius against the size of the sample",
    x=(n, 10, 100_000, "log"),
    log_y=True,
    sliders=[(delta, 0.001, 0.5, 0.05, "log")],
    curves={"Hoeffding": radius, "Chebyshev": sqrt(1 / (4 * n * delta))},
)

# Exercises.

book.exercise(
    "which-line",
    later,
    kind="false-step",
    prompt="One of these lines is false. Which?",
    given=[F > 0],
    lines=[1 + F <= exp(F), exp(-F) <= chebyshev, chernoff <= exp(-F)],
    answer=3,
    hint="Halving a negative exponent moves it towards zero.",
    solution="The exponential increases, so the last line points the wrong way.",
)
book.exercise(
    "small-square",
    above,
    kind="hypothesis",
    prompt="What more must be true of x?",
    given=[x > 0],
    claim=x**2 <= sqrt(x),
    answer=x <= 1,
    solution="Higher powers are the smaller just where the base is at most 1.",
)
book.exercise(
    "parabola-mean",
    one_sided,
    kind="next-line",
    prompt="Give the mean of the parabola in terms of mu and sigma.",
    given=[Eq(E(X), mu), Eq(Var(X), sigma**2), mu > 0, sigma > 0],
    claim=Eq(E(parabola.subs(s, X)), C),
    blank=C,
    answer=sigma**2 / (mu**2 + sigma**2),
    example=coin,
    hint="Expand the square, and use the second moment.",
)
book.exercise(
    "largest-variance",
    one_sided,
    kind="constant",
    prompt="Find the least C that bounds the variance of every coin.",
    given=[x >= 0, x <= 1],
    claim=x * (1 - x) <= C,
    blank=C,
    answer=Rational(1, 4),
    solution="The fair coin has the largest variance.",
)
