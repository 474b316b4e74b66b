"""Facts about exp, log, powers, the trigonometric functions, erf, gamma and Lambert's W."""

from proofbook.kernel.facts.table import state
from proofbook.language import build as b
from proofbook.language.build import PI, And, Eq, Iff, Implies, cos, exp, gamma, log, sin
from proofbook.language.functions import FUNCTIONS
from proofbook.language.sorts import REAL
from proofbook.language.terms import num

x, y, p, q = b.symbols("x y p q", REAL)

for name, f in FUNCTIONS.items():
    if len(f.rises + f.falls) == 1:
        (stretch,), (small, large) = f.rises + f.falls, (x, y) if f.rises else (y, x)
        state(
            f"{name}-order",
            f"{name} is strictly {'increasing' if f.rises else 'decreasing'}",
            And(Iff(x < y, f(small) < f(large)), Iff(y < x, f(large) < f(small))),
            *b.conjuncts(And(stretch.holds(x), stretch.holds(y))),
        )

state(
    "quotient-sign",
    "dividing by a positive number keeps the sign",
    And(Iff(x / y > 0, x > 0), Iff(x / y >= 0, x >= 0)),
    y > 0,
)
state(
    "exp-tangent",
    "exp lies above its tangents, and meets each only once",
    And(exp(x) >= exp(y) * (1 + x - y), Implies(b.Ne(x, y), exp(x) > exp(y) * (1 + x - y))),
)
state("exp-sum", "exp turns sums into products", Eq(exp(x + y), exp(x) * exp(y)))
state("exp-log", "exp undoes log", Eq(exp(log(x)), x), x > 0)
state(
    "exp-log-order",
    "log is the inverse of exp, and both increase",
    And(Iff(exp(x) < y, x < log(y)), Iff(y < exp(x), log(y) < x)),
    y > 0,
)
state(
    "log-tangent",
    "log lies below its tangents, and meets each only once",
    And(y * (log(x) - log(y)) <= x - y, Implies(b.Ne(x, y), y * (log(x) - log(y)) < x - y)),
    x > 0,
    y > 0,
)
state("log-product", "log turns products into sums", Eq(log(x * y), log(x) + log(y)), x > 0, y > 0)
state("power-as-exp", "the definition of a real power", Eq(x**p, exp(p * log(x))), x > 0)
state("power-of-zero", "a positive power of 0 is 0", Eq(x**p, 0), Eq(x, 0), p > 0)
state("power-zero", "the power 0 of any number is 1", Eq(x**p, 1), Eq(p, 0))
state(
    "power-sign",
    "a power of a positive number is positive",
    And(x**p >= 0, Implies(x > 0, x**p > 0)),
    x >= 0,
    b.Or(x > 0, p >= 0),
)
state(
    "power-base-order",
    "a positive power increases with its base",
    Iff(x <= y, x**p <= y**p),
    x >= 0,
    y >= 0,
    p > 0,
)
state(
    "power-exponent-order",
    "a power increases with its exponent if the base is above 1, and decreases if it is below",
    And(Implies(x >= 1, x**p <= x**q), Implies(x <= 1, x**q <= x**p)),
    x > 0,
    p <= q,
)

state("pythagoras", "the squares of sin and cos add up to 1", Eq(sin(x) ** 2 + cos(x) ** 2, 1))
state(
    "sin-sign",
    "the sign and the zeros of sin within a turn of 0",
    And(
        Implies(And(0 < abs(x), abs(x) < PI), x * sin(x) > 0),
        Implies(And(PI < abs(x), abs(x) < 2 * PI), x * sin(x) < 0),
        Implies(b.Or(Eq(x, 0), Eq(abs(x), PI), Eq(abs(x), 2 * PI)), Eq(sin(x), 0)),
    ),
)
state("sin-zeros", "sin is 0 at the whole multiples of pi alone", Iff(Eq(sin(x), 0), b.is_integer(x / PI)))
state("cos-zeros", "cos is 0 halfway between them", Iff(Eq(cos(x), 0), b.is_integer(x / PI - num(1, 2))))
state(
    "cos-sign",
    "the sign and the zeros of cos within three quarters of a turn of 0",
    And(
        Implies(abs(x) < PI / 2, cos(x) > 0),
        Implies(And(PI / 2 < abs(x), abs(x) < 3 * PI / 2), cos(x) < 0),
        Implies(b.Or(Eq(abs(x), PI / 2), Eq(abs(x), 3 * PI / 2)), Eq(cos(x), 0)),
    ),
)
state(
    "asin-range",
    "asin stays within a right angle of 0, and has the sign of its argument",
    And(abs(b.asin(x)) <= PI / 2, Iff(x > 0, b.asin(x) > 0), Iff(x < 0, b.asin(x) < 0)),
    abs(x) <= 1,
)

state("gamma-order", "gamma increases from 3/2 on", gamma(x) < gamma(y), 2 * x >= 3, x < y)
state(
    "euler-reflection",
    "Euler's reflection formula, off the integers",
    And(b.Ne(gamma(x), 0), b.Ne(sin(PI * x), 0), Eq(gamma(1 - x), PI / (sin(PI * x) * gamma(x)))),
    b.Or(b.Ne(sin(PI * x), 0), b.Ne(gamma(x) * gamma(1 - x), 0)),
)
state(
    "gamma-log-convex",
    "the logarithm of gamma is convex",
    (q - x) * log(gamma(y)) <= (q - y) * log(gamma(x)) + (y - x) * log(gamma(q)),
    0 < x,
    x <= y,
    y <= q,
)
STIRLING_REMAINDER = log(gamma(x)) - ((x - num(1, 2)) * log(x) - x + log(2 * PI) / 2)
state(
    "gamma-stirling",
    "the partial sums of Stirling's series lie on alternate sides of the logarithm of gamma",
    And(
        0 < STIRLING_REMAINDER,
        STIRLING_REMAINDER < 1 / (12 * x),
        1 / (12 * x) - 1 / (360 * x**3) < STIRLING_REMAINDER,
        STIRLING_REMAINDER < 1 / (12 * x) - 1 / (360 * x**3) + 1 / (1260 * x**5),
    ),
    x > 0,
)

_w, _lower = b.lambertw(x), b.lambertw_lower(x)
state("w-definition", "the principal branch of W", And(Eq(_w * exp(_w), x), _w >= -1), x >= -exp(-1))
state(
    "w-lower-definition",
    "the lower branch of W",
    And(Eq(_lower * exp(_lower), x), _lower <= -1),
    x >= -exp(-1),
    x < 0,
)

_digamma = FUNCTIONS["digamma"]
state("digamma-law", "the recurrence of digamma", Eq(_digamma(x + 1), _digamma(x) + 1 / x), x > 0)
