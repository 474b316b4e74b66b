"""A figure and exercises on the PAC-Bayes bounds."""

from proofbook import *

from .average import factor_two
from .gibbs import corollary, p, pinsker, q, seeger
from .notation import book

C, b, v = symbols("C b v")
in_logarithms = q * log(q / p) + (1 - q) * log((1 - q) / (1 - p))

book.figure(
    "kl-against-squares",
    pinsker,
    title="kl, and the two parabolas under it",
    caption="The risks p that a bound allows are those where its curve is low. For a small training error "
    "q, kl rises much faster than either parabola.",
    x=(p, 0.005, 0.8),
    y=(0, 0.6),
    sliders=[(q, 0.01, 0.5, 0.1)],
    curves={"kl(q, p)": in_logarithms, "Pinsker": 2 * (q - p) ** 2, "the slide": (q - p) ** 2},
)

book.exercise(
    "no-training-error",
    seeger,
    kind="next-line",
    prompt="A posterior makes no training error, so kl is −log(1 − p). It equals the right side b of "
    "Seeger's bound. Give the risk p in terms of b.",
    given=[p > 0, p < 1, Eq(-log(1 - p), b)],
    claim=Eq(p, C),
    blank=C,
    answer=1 - exp(-b),
    hint="Take exponentials.",
    solution="That is at most b, which is of order log(n)/n. The square-root bound gives only the root of b.",
)
book.exercise(
    "vote-and-gibbs",
    factor_two,
    kind="constant",
    prompt="At an example where the vote is wrong, its margin v is at most 0, and the Gibbs classifier errs "
    "with probability (1 − v)/2. Find the least C that pays for the vote's mistake.",
    given=[v >= -1, v <= 0],
    claim=C * (1 - v) / 2 >= 1,
    blank=C,
    answer=2,
    hint="Which wrong vote does the Gibbs classifier get wrong least often?",
    solution="At a tie only half of the weight is wrong. So the factor 2 cannot be lowered.",
)
book.exercise(
    "root-of-the-bound",
    corollary,
    kind="false-step",
    prompt="From Seeger's bound, the squared difference of the risk p and the training error q is at most "
    "b. Which line is false?",
    given=[between(q, 0, 1), between(p, 0, 1), (q - p) ** 2 <= b],
    lines=[abs(p - q) <= sqrt(b), p <= q + sqrt(b), p <= q + b],
    answer=3,
    hint="A useful b is below 1.",
    solution="Below 1 the root of b is larger than b. It is why the corollary falls like 1/√n, and not like "
    "1/n.",
)
