"""Expectation: order, integrability, iterated means, samples, densities and the normal law."""

from proofbook.kernel.facts.table import state
from proofbook.language import sorts as s
from proofbook.language.build import (
    Almost,
    And,
    Eq,
    Expect,
    ForAll,
    Iff,
    Implies,
    Integrable,
    Max,
    Min,
    Ne,
    Prob,
    Product,
    Sum,
    between,
    exp,
    ite,
    sqrt,
    symbols,
)
from proofbook.language.independence import family_independence
from proofbook.language.sorts import BOOL, INT, REAL
from proofbook.language.terms import Operand, Term, lam, make, var

A, B = s.space("A"), s.space("B")
D, Q = symbols("D Q", s.law(A))
x, y = var("x", A), var("y", B)
f, g = symbols("f g", s.function(A, REAL))
p = var("p", s.function(A, BOOL))
i, j, n, a, b = symbols("i j n a b", INT)
F = var("F", s.function(INT, A, REAL))


def has_mean(body: Term, point: Term, law: Term, value: Operand) -> Term:
    return And(Integrable(body, point, law), Eq(Expect(body, point, law), value))


state(
    "mean_nonnegative",
    "A function that is almost surely non-negative has a non-negative mean.",
    Expect(f(x), x, D) >= 0,
    Integrable(f(x), x, D),
    Almost(f(x) >= 0, x, D),
)
state(
    "mean_zero",
    "A non-negative function with mean zero is almost surely zero.",
    Almost(Eq(f(x), 0), x, D),
    has_mean(f(x), x, D, 0),
    Almost(f(x) >= 0, x, D),
)
state(
    "mean_of_equals",
    "Functions that are almost surely equal have one mean.",
    has_mean(f(x), x, D, Expect(g(x), x, D)),
    Integrable(g(x), x, D),
    Almost(Eq(f(x), g(x)), x, D),
)
state(
    "dominated",
    "A measurable function that is no larger than an integrable one is integrable.",
    Integrable(f(x), x, D),
    Integrable(g(x), x, D),
    Almost(abs(f(x)) <= abs(g(x)), x, D),
)
state(
    "mean_of_sum",
    "The mean of a finite sum is the sum of the means.",
    has_mean(Sum(F(i, x), i, a, b), x, D, Sum(Expect(F(i, x), x, D), i, a, b)),
    ForAll(i, Implies(between(i, a, b), Integrable(F(i, x), x, D))),
)
each = var("p", s.function(INT, A, BOOL))
state(
    "almost_all",
    "Countably many almost sure statements hold together almost surely.",
    Almost(ForAll(i, each(i, x)), x, D),
    ForAll(i, Almost(each(i, x), x, D)),
)

# Two draws.

R, K = var("R", s.law(B)), var("K", s.function(A, s.law(B)))
h, q = var("h", s.function(A, B, REAL)), var("q", s.function(A, B, BOOL))
state(
    "fubini",
    "Two independent means may be exchanged if the iterated mean of the absolute value is finite.",
    And(
        Almost(Integrable(h(x, y), x, D), y, R),
        Integrable(Expect(h(x, y), y, R), x, D),
        has_mean(Expect(h(x, y), x, D), y, R, Expect(Expect(h(x, y), y, R), x, D)),
    ),
    Almost(Integrable(h(x, y), y, R), x, D),
    Integrable(Expect(abs(h(x, y)), y, R), x, D),
)
state(
    "almost_exchange",
    "Two independent almost sure quantifiers may be exchanged.",
    Almost(Almost(q(x, y), x, D), y, R),
    Almost(Almost(q(x, y), y, R), x, D),
)
mixture = make("bind", D, lam(x, K(x)))
u, r = var("f", s.function(B, REAL)), var("p", s.function(B, BOOL))
state(
    "mixture_integrable",
    "A function is integrable under a mixture if the mean of its conditional absolute mean is finite.",
    Integrable(u(y), y, mixture),
    Almost(Integrable(u(y), y, K(x)), x, D),
    Integrable(Expect(abs(u(y)), y, K(x)), x, D),
)
state(
    "mixture_mean",
    "The mean under a mixture is the mean of the conditional means.",
    And(
        Almost(Integrable(u(y), y, K(x)), x, D),
        has_mean(Expect(u(y), y, K(x)), x, D, Expect(u(y), y, mixture)),
    ),
    Integrable(u(y), y, mixture),
)
state(
    "mixture_almost",
    "A statement is almost sure under a mixture just if it is under almost every component.",
    Iff(Almost(r(y), y, mixture), Almost(Almost(r(y), y, K(x)), x, D)),
)

# Conditioning. These two define the conditional law, and say nothing of it on a set of probability 0.

seen, other = var("g", s.function(A, B)), var("z", A)
given = make("conditional", D, lam(x, seen(x)), seen(x))
state(
    "conditional_mixture",
    "A law is the mixture of its conditional laws.",
    Eq(make("bind", D, lam(x, given)), D),
)
state(
    "conditional_given",
    "Under a conditional law, what is given has the given value.",
    Almost(Almost(Eq(seen(other), seen(x)), other, given), x, D),
)

# Independent, identically distributed samples.

S, sample = var("S", s.sequence(A)), make("power", D, n)
state(
    "sample_marginal",
    "Each draw of a sample has the law that the sample is drawn from.",
    has_mean(f(S[i]), S, sample, Expect(f(x), x, D)),
    between(i, 1, n),
    Integrable(f(x), x, D),
)
state(
    "sample_almost",
    "What is almost sure of one draw is almost sure of all the draws of a sample.",
    Almost(ForAll(i, Implies(between(i, 1, n), p(S[i]))), S, sample),
    Almost(p(x), x, D),
)
state(
    "sample_pair",
    "Two different draws of a sample are independent.",
    has_mean(f(S[i]) * g(S[j]), S, sample, Expect(f(x), x, D) * Expect(g(x), x, D)),
    And(between(i, 1, n), between(j, 1, n), Ne(i, j)),
    And(Integrable(f(x), x, D), Integrable(g(x), x, D)),
)
state(
    "sample_product",
    "The mean of a product over the draws of a sample is the product of the means.",
    has_mean(Product(F(i, S[i]), i, 1, n), S, sample, Product(Expect(F(i, x), x, D), i, 1, n)),
    n >= 0,
    ForAll(i, Implies(between(i, 1, n), Integrable(F(i, x), x, D))),
)
state(
    "sample_independent",
    "The draws of a sample are mutually independent.",
    family_independence(sample, lam(i, lam(S, S[i]))),
    n >= 0,
)
G = var("G", s.function(S.sort, REAL))
T, size = var("T", S.sort), var("m", INT)
alike = ForAll(i, Implies(between(i, 1, n), Eq(S[i], T[i])))
state(
    "sample_prefix",
    "The first n draws of a longer sample are a sample of size n.",
    has_mean(G(S), S, make("power", D, size), Expect(G(S), S, sample)),
    between(n, 0, size),
    ForAll(S, ForAll(T, Implies(alike, Eq(G(S), G(T))))),
    Integrable(G(S), S, sample),
)
longer, extended = make("power", D, n + 1), make("sequence", lam(i, ite(Eq(i, n + 1), x, S[i])))
state(
    "sample_step",
    "A sample of size n + 1 is a sample of size n and one more independent draw.",
    And(
        Almost(Integrable(G(extended), x, D), S, sample),
        has_mean(Expect(G(extended), x, D), S, sample, Expect(G(S), S, longer)),
    ),
    n >= 0,
    Integrable(G(S), S, longer),
)

# Densities.

ratio, continuous = make("density", Q, D, x), make("has_density", Q, D)
state(
    "change_of_measure",
    "A mean under Q is the mean under D of the function times the density of Q.",
    And(
        Iff(Integrable(f(x), x, Q), Integrable(ratio * f(x), x, D)),
        Implies(Integrable(f(x), x, Q), Eq(Expect(f(x), x, Q), Expect(ratio * f(x), x, D))),
    ),
    continuous,
)
state(
    "density_sign",
    "A density is non-negative, and almost surely positive under its own law.",
    And(Almost(ratio >= 0, x, D), Almost(ratio > 0, x, Q)),
    continuous,
)
state(
    "density_almost",
    "A law that has a density keeps what is almost sure.",
    Almost(p(x), x, Q),
    continuous,
    Almost(p(x), x, D),
)
state(
    "density_self",
    "A law has density 1 with respect to itself.",
    And(make("has_density", D, D), Almost(Eq(make("density", D, D, x), 1), x, D)),
)

point = var("y", A)
mass, prior_mass = Prob(Eq(x, point), x, Q), Prob(Eq(x, point), x, D)
state(
    "density_on_atoms",
    "A law that lives on the atoms of another has a density with respect to it.",
    continuous,
    Almost(prior_mass > 0, point, Q),
)
state(
    "density_at_atom",
    "At an atom, a density is the ratio of the two masses.",
    Eq(make("density", Q, D, point) * prior_mass, mass),
    continuous,
)

# The uniform law, and the normal law with mean m and variance v.

t, m, v, c2, c1, c0 = symbols("t m v c2 c1 c0", REAL)
gaussian = make("normal", m, v)
low, high, start, end = symbols("l u a b", REAL)
state(
    "uniform_interval",
    "A uniform law gives an interval the share of the range that it covers.",
    Eq(
        Prob(between(t, start, end), t, make("uniform", low, high)) * (high - low),
        Max(0, Min(end, high) - Max(start, low)),
    ),
    low < high,
)
state(
    "normal_moments",
    "The first four moments of a normal law.",
    And(
        has_mean(t, t, gaussian, m),
        has_mean(t**2, t, gaussian, m**2 + v),
        has_mean(t**3, t, gaussian, m**3 + 3 * m * v),
        has_mean(t**4, t, gaussian, m**4 + 6 * m**2 * v + 3 * v**2),
    ),
    v > 0,
)
state(
    "normal_exponential",
    "The Gaussian integral: the mean of the exponential of a quadratic under a normal law.",
    has_mean(
        exp(c2 * t**2 + c1 * t + c0),
        t,
        gaussian,
        exp(c2 * m**2 + c1 * m + c0 + (2 * c2 * m + c1) ** 2 * v / (2 * (1 - 2 * c2 * v)))
        / sqrt(1 - 2 * c2 * v),
    ),
    v > 0,
    2 * c2 * v < 1,
)
centre, spread = symbols("m0 v0", REAL)
reference = make("normal", centre, spread)
state(
    "normal_density",
    "The density of one normal law with respect to another is the ratio of their densities on the line.",
    And(
        make("has_density", gaussian, reference),
        Almost(
            Eq(
                make("density", gaussian, reference, t),
                sqrt(spread) / sqrt(v) * exp((t - centre) ** 2 / (2 * spread) - (t - m) ** 2 / (2 * v)),
            ),
            t,
            gaussian,
        ),
    ),
    v > 0,
    spread > 0,
)
