"""Facts about exp, log, powers, the trigonometric functions, erf, gamma and Lambert's W."""

from proofbook.kernel.facts.table import state
from proofbook.language import build as b
from proofbook.language.build import PI, And, Eq, Iff, Implies, atan, cos, erfc, exp, gamma, log, sin, sqrt
from proofbook.language.sorts import REAL
from proofbook.language.terms import num

x, y, p, q = b.symbols("x y p q", REAL)

QUOTIENT_SIGN = state(
    "quotient-sign",
    "dividing by a positive number keeps the sign",
    And(Iff(x / y > 0, x > 0), Iff(x / y >= 0, x >= 0)),
    y > 0,
)
EXP_TANGENT = state(
    "exp-tangent",
    "exp lies above its tangents, and meets each only once",
    And(exp(x) >= exp(y) * (1 + x - y), Implies(b.Ne(x, y), exp(x) > exp(y) * (1 + x - y))),
)
EXP_ORDER = state(
    "exp-order", "exp is strictly increasing", And(Iff(x < y, exp(x) < exp(y)), Iff(y < x, exp(y) < exp(x)))
)
EXP_SUM = state("exp-sum", "exp turns sums into products", Eq(exp(x + y), exp(x) * exp(y)))
EXP_TAYLOR = state(
    "exp-taylor",
    "exp against its Taylor polynomials of degrees 2 and 3",
    And(Implies(x <= 0, exp(x) <= 1 + x + x**2 / 2), exp(x) >= 1 + x + x**2 / 2 + x**3 / 6),
)
EXP_PADE = state(
    "exp-pade",
    "exp against its first Pade approximant",
    And(Implies(x >= 0, exp(x) * (2 - x) <= 2 + x), Implies(x <= 0, exp(x) * (2 - x) >= 2 + x)),
)
EXP_LOG = state("exp-log", "exp undoes log", Eq(exp(log(x)), x), x > 0)
EXP_LOG_ORDER = state(
    "exp-log-order",
    "log is the inverse of exp, and both increase",
    And(Iff(exp(x) < y, x < log(y)), Iff(y < exp(x), log(y) < x)),
    y > 0,
)
LOG_TANGENT = state(
    "log-tangent",
    "log lies below its tangents, and meets each only once",
    And(y * (log(x) - log(y)) <= x - y, Implies(b.Ne(x, y), y * (log(x) - log(y)) < x - y)),
    x > 0,
    y > 0,
)
LOG_ORDER = state(
    "log-order",
    "log is strictly increasing",
    And(Iff(x < y, log(x) < log(y)), Iff(y < x, log(y) < log(x))),
    x > 0,
    y > 0,
)
LOG_PRODUCT = state(
    "log-product", "log turns products into sums", Eq(log(x * y), log(x) + log(y)), x > 0, y > 0
)
LOG_PADE = state(
    "log-pade",
    "log against its first Pade approximant",
    And(Implies(x >= 1, (x + 1) * log(x) >= 2 * (x - 1)), Implies(x <= 1, (x + 1) * log(x) <= 2 * (x - 1))),
    x > 0,
)
POWER_AS_EXP = state("power-as-exp", "the definition of a real power", Eq(x**p, exp(p * log(x))), x > 0)
POWER_OF_ZERO = state("power-of-zero", "a positive power of 0 is 0", Eq(x**p, 0), Eq(x, 0), p > 0)
POWER_ZERO = state("power-zero", "the power 0 of any number is 1", Eq(x**p, 1), Eq(p, 0))
POWER_SIGN = state(
    "power-sign",
    "a power of a positive number is positive",
    And(x**p >= 0, Implies(x > 0, x**p > 0)),
    x >= 0,
    b.Or(x > 0, p >= 0),
)
POWER_BASE_ORDER = state(
    "power-base-order",
    "a positive power increases with its base",
    Iff(x <= y, x**p <= y**p),
    x >= 0,
    y >= 0,
    p > 0,
)
POWER_EXPONENT_ORDER = state(
    "power-exponent-order",
    "a power increases with its exponent if the base is above 1, and decreases if it is below",
    And(Implies(x >= 1, x**p <= x**q), Implies(x <= 1, x**q <= x**p)),
    x > 0,
    p <= q,
)

PYTHAGORAS = state("pythagoras", "the squares of sin and cos add up to 1", Eq(sin(x) ** 2 + cos(x) ** 2, 1))
SIN_SIGN = state(
    "sin-sign",
    "the sign and the zeros of sin within a turn of 0",
    And(
        Implies(And(0 < abs(x), abs(x) < PI), x * sin(x) > 0),
        Implies(And(PI < abs(x), abs(x) < 2 * PI), x * sin(x) < 0),
        Implies(b.Or(Eq(x, 0), Eq(abs(x), PI), Eq(abs(x), 2 * PI)), Eq(sin(x), 0)),
    ),
)
SIN_ZERO = state(
    "sin-zero", "within a half turn of 0, sin is 0 only at 0", Eq(x, 0), Eq(sin(x), 0), -PI < x, x < PI
)
COS_SIGN = state(
    "cos-sign",
    "the sign and the zeros of cos within three quarters of a turn of 0",
    And(
        Implies(abs(x) < PI / 2, cos(x) > 0),
        Implies(And(PI / 2 < abs(x), abs(x) < 3 * PI / 2), cos(x) < 0),
        Implies(b.Or(Eq(abs(x), PI / 2), Eq(abs(x), 3 * PI / 2)), Eq(cos(x), 0)),
    ),
)
SIN_TAYLOR = state(
    "sin-taylor",
    "sin lies between its first two Taylor polynomials",
    And(
        Implies(x > 0, And(x - x**3 / 6 < sin(x), sin(x) < x)),
        Implies(x < 0, And(x < sin(x), sin(x) < x - x**3 / 6)),
    ),
)
COS_TAYLOR = state(
    "cos-taylor",
    "cos lies between its Taylor polynomials of degrees 2 and 4",
    And(1 - x**2 / 2 <= cos(x), cos(x) <= 1 - x**2 / 2 + x**4 / 24),
)
SIN_LIPSCHITZ = state("sin-lipschitz", "sin has slope at most 1", abs(sin(x) - sin(y)) <= abs(x - y))
COS_LIPSCHITZ = state("cos-lipschitz", "cos has slope at most 1", abs(cos(x) - cos(y)) <= abs(x - y))
ATAN_RANGE = state(
    "atan-range", "atan stays within a right angle of 0", And(-PI / 2 < atan(x), atan(x) < PI / 2)
)
ATAN_ORDER = state(
    "atan-order",
    "atan is strictly increasing",
    And(Iff(x < y, atan(x) < atan(y)), Iff(y < x, atan(y) < atan(x))),
)
ASIN_RANGE = state(
    "asin-range",
    "asin stays within a right angle of 0, and has the sign of its argument",
    And(abs(b.asin(x)) <= PI / 2, Iff(x > 0, b.asin(x) > 0), Iff(x < 0, b.asin(x) < 0)),
    abs(x) <= 1,
)
ERFC_ORDER = state(
    "erfc-order",
    "erfc is strictly decreasing",
    And(Iff(x < y, erfc(y) < erfc(x)), Iff(y < x, erfc(x) < erfc(y))),
)

GAMMA_STEP = state(
    "gamma-step", "the recurrence of gamma", And(gamma(x) > 0, Eq(gamma(x + 1), x * gamma(x))), x > 0
)
GAMMA_ORDER = state("gamma-order", "gamma increases from 3/2 on", gamma(x) < gamma(y), 2 * x >= 3, x < y)
GAMMA_LOG_CONVEX = state(
    "gamma-log-convex",
    "the logarithm of gamma is convex",
    (q - x) * log(gamma(y)) <= (q - y) * log(gamma(x)) + (y - x) * log(gamma(q)),
    0 < x,
    x <= y,
    y <= q,
)
GAMMA_DUPLICATION = state(
    "gamma-duplication",
    "Legendre's duplication formula",
    Eq(gamma(2 * x), 2 ** (2 * x - 1) * gamma(x) * gamma(x + num(1, 2)) / sqrt(PI)),
    x > 0,
)
GAMMA_REFLECTION = state(
    "gamma-reflection",
    "Euler's reflection formula",
    Eq(gamma(1 - x), PI / (sin(PI * x) * gamma(x))),
    0 < x,
    x < 1,
)
STIRLING_REMAINDER = log(gamma(x)) - ((x - num(1, 2)) * log(x) - x + log(2 * PI) / 2)
GAMMA_STIRLING = state(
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
W_DEFINITION = state(
    "w-definition", "the principal branch of W", And(Eq(_w * exp(_w), x), _w >= -1), x >= -exp(-1)
)
W_LOWER_DEFINITION = state(
    "w-lower-definition",
    "the lower branch of W",
    And(Eq(_lower * exp(_lower), x), _lower <= -1),
    x >= -exp(-1),
    x < 0,
)
W_ORDER = state(
    "w-order",
    "x exp(x) falls until -1 and rises after it",
    And(
        Implies(And(-1 <= x, x < y), x * exp(x) < y * exp(y)),
        Implies(And(x < y, y <= -1), x * exp(x) > y * exp(y)),
    ),
)
