"""Which of the introduction's examples meet Definition 3, where the parameter is the variance itself."""

from typing import Any

from proofbook import *

from .notation import Z, book, eq_11, is_sub_gaussian, w, z

s, t, c, x, y, share = symbols("s t c x y lambda")
m, v = symbols("m v")
SCALAR = "In one dimension the w of eq. (11) is a number, here t."


def meets_definition_3(law: Any) -> Any:
    return E(exp(t * (s - E(s, (s, law)))), (s, law)) <= exp(t**2 * Var(s, (s, law)) / 2)


gaussian = (s, normal(m, v))
gaussian_is_sub_gaussian = book.claim(
    "gaussian-is-sub-gaussian",
    Eq(E(s, gaussian), m)
    & Eq(E((s - m) ** 2, gaussian), v)
    & Eq(E(exp(t * (s - m)), gaussian), exp(t**2 * v / 2)),
    given=[v > 0],
    title="Every Gaussian variable on the line meets Definition 3",
    at="section 1",
    readings=[SCALAR, "Each margin of a Gaussian vector is such a variable. That step is not checked."],
    intuition="It does so with equality: the right side of eq. (11) is the Gaussian generating function.",
    tests=[{m: 1, v: 2, t: 1}],
)

bounded_is_sub_gaussian = book.claim(
    "bounded-is-sub-gaussian",
    eq_11,
    given=[almost_surely(z @ z <= c, (z, Z))],
    title="Every bounded variable meets Definition 3",
    at="section 1, and the proof of Theorem 5",
    intuition="Near w = 0 the two sides of eq. (11) agree to second order, so the third central moment must "
    "vanish. A coin that shows 1 a quarter of the time is bounded, but it is skewed.",
    counterexample={Z: finite({vector(0): Rational(3, 4), vector(1): Rational(1, 4)}), w: vector(1), c: 1},
)

f = function("f", Reals, Reals)
log_concave = define(
    r"f \text{ is strictly log-concave}",
    ForAll(
        (x, y, share),
        log(f(share * x + (1 - share) * y)) > share * log(f(x)) + (1 - share) * log(f(y)),
        where=(0 < x) & (x < y) & (0 < share) & (share < 1),
    ),
)
with_f = define("D_f", with_density(f(x), (x, 0, oo)))


@book.lemma(
    "log-is-strictly-concave",
    log(share * x + (1 - share) * y) > share * log(x) + (1 - share) * log(y),
    given=[0 < x, x < y, 0 < share, share < 1],
    title="The logarithm is strictly concave",
)
def log_is_concave(proof: Script) -> None:
    """Both ends lie under the tangent at the point between them."""
    between_them = share * x + (1 - share) * y
    proof.have((x < between_them) & (between_them < y))
    for end in (x, y):
        proof.have(between_them * (log(end) - log(between_them)) < end - between_them)


@Instance({f: Lambda(x, x * exp(-x)), t: Rational(1, 2)})
def gamma_density(proof: Script) -> None:
    draw = (s, with_density(x * exp(-x), (x, 0, oo)))
    with proof.fix(x, y, share, given=[0 < x, x < y, 0 < share, share < 1]):
        middle = share * x + (1 - share) * y
        proof.have(log(middle * exp(-middle)) > share * log(x * exp(-x)) + (1 - share) * log(y * exp(-y)))
    proof.have(Eq(E(s, draw), 2))
    proof.have(Eq(Var(s, draw), 2))
    proof.have(Eq(E(exp((s - E(s, draw)) / 2), draw), 4 / e))


log_concave_is_sub_gaussian = book.claim(
    "log-concave-is-sub-gaussian",
    meets_definition_3(with_f),
    given=[log_concave, defined(with_f)],
    title="Every strictly log-concave density meets Definition 3",
    at="section 1",
    readings=[SCALAR, "It is stated for densities on the positive numbers, among which it already fails."],
    intuition="Log-concavity gives tails that fall exponentially, but no faster. The density x exp(−x) has "
    "no generating function at all from t = 1 on, so no choice of the parameter would help.",
    counterexample=gamma_density,
)

first_law, second_law = symbols("A B", Laws(Vectors("n")))
side = symbols("k")
mixed = define("M", mixture(If(Eq(side, 1), first_law, second_law), (side, finite({1: c, 2: 1 - c}))))
mixture_is_sub_gaussian = book.claim(
    "mixture-is-sub-gaussian",
    eq_11.subs(Z, mixed),
    given=[is_sub_gaussian(first_law), is_sub_gaussian(second_law), between(c, 0, 1)],
    title="Every finite mixture of sub-Gaussian variables meets Definition 3",
    at="section 1",
    readings=["It is stated for two components, for which it already fails."],
    intuition="A constant meets Definition 3, and a biased coin is a mixture of two constants.",
    counterexample={
        first_law: finite({vector(1): 1}),
        second_law: finite({vector(0): 1}),
        c: Rational(1, 4),
        w: vector(1),
    },
)
