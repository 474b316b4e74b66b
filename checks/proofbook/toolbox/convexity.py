"""Jensen's and the Cauchy-Schwarz inequalities, and the product rule.

Each case of Jensen's inequality puts a tangent at the mean under the curve, and takes means.
"""

from proofbook import (
    E,
    Eq,
    Exists,
    ForAll,
    Lambda,
    Ne,
    Pr,
    Reals,
    Script,
    Sup,
    SymmetricMatrices,
    Vectors,
    almost_surely,
    cases,
    defined,
    dominated_by,
    exhibit,
    exp,
    fact,
    false,
    function,
    identity,
    inverse,
    log,
    omega,
    positive_definite,
    random,
    specialise,
    sqrt,
    symbols,
    zero,
)
from proofbook.toolbox.base import book

X, Y = random("X Y")
x, y, u, t = symbols("x y u t")
f = function("f", Reals, Reals)
convex = ForAll((x, u, y), (y - x) * f(u) <= (y - u) * f(x) + (u - x) * f(y), where=(x < u) & (u < y))


@book.lemma(
    "supporting-line",
    Exists(t, ForAll(y, f(y) >= f(u) + t * (y - u))),
    given=[convex],
    title="A convex function has a supporting line",
    example={f: Lambda(x, x), u: 0},
)
def supporting_line(proof: Script) -> None:
    """Chords from the left are never steeper than chords to the right, so their supremum is a slope that
    serves."""
    chord = (f(u) - f(x)) / (u - x)
    slope = Sup(chord, x, where=x < u)
    left = {"p": Lambda(x, x < u), "f": Lambda(x, chord)}
    proof.have(Exists(x, x < u), by=exhibit(u - 1))
    with proof.fix(y, given=[y > u]) as right:
        with proof.fix(x, given=[x < u]):
            proof.have(chord <= (f(y) - f(u)) / (y - u), by=specialise(convex, x, u, y))
        proof.use(fact("sup_is_least")(**left, c=(f(y) - f(u)) / (y - u)))
    proof.have(defined(slope), by=specialise(right, u + 1))
    with proof.fix(y):
        with proof.assume(y < u):
            proof.have(chord.subs(x, y) <= slope, by=fact("sup_is_upper_bound")(**left, y=y))
        with proof.assume(y > u):
            proof.have(slope <= (f(y) - f(u)) / (y - u), by=specialise(right, y))
        proof.have(f(y) >= f(u) + slope * (y - u), by=[cases(y < u, y > u)])
    proof.conclude(exhibit(slope))


@book.lemma(
    "jensen",
    f(E(X)) <= E(f(X)),
    given=[convex, defined(E(X), E(f(X)))],
    title="Jensen's inequality",
    example={f: Lambda(x, x)},
)
def jensen(proof: Script) -> None:
    """A convex function lies over its supporting line at the mean, and a line passes through a mean."""
    proof.obtain(t, ForAll(y, f(y) >= f(E(X)) + t * (y - E(X))), by=supporting_line(u=E(X)))
    proof.have(f(X) >= f(E(X)) + t * (X - E(X)))
    proof.have(E(f(X)) >= E(f(E(X)) + t * (X - E(X))))


@book.lemma(
    "jensen-square",
    E(X) ** 2 <= E(X**2),
    given=[defined(E(X**2))],
    title="Jensen's inequality for the square",
)
def jensen_square(proof: Script) -> None:
    """A variance is not negative."""
    proof.have(defined(E(X)))
    proof.have(E(X**2) >= E(2 * E(X) * X - E(X) ** 2))


@book.lemma(
    "jensen-exp",
    exp(E(X)) <= E(exp(X)),
    given=[defined(E(X), E(exp(X)))],
    title="Jensen's inequality for the exponential",
)
def jensen_exp(proof: Script) -> None:
    """The exponential lies over its tangent at the mean."""
    proof.start(E(exp(X)))
    proof.ge(E(exp(E(X)) * (1 + X - E(X))))
    proof.eq(exp(E(X)))


@book.lemma(
    "mean-positive", E(X) > 0, given=[X > 0, defined(E(X))], title="A positive variable has a positive mean"
)
def mean_positive(proof: Script) -> None:
    """A non-negative variable with mean zero is zero almost surely."""
    proof.have(E(X) >= 0)
    with proof.assume(Eq(E(X), 0)):
        proof.use(fact("mean_zero")(D=Pr, f=Lambda(omega, X)))
        proof.have(almost_surely(false))


@book.lemma(
    "jensen-log",
    E(log(X)) <= log(E(X)),
    given=[X > 0, defined(E(X), E(log(X)))],
    title="Jensen's inequality for the logarithm",
    example={X: 1},
)
def jensen_log(proof: Script) -> None:
    """The logarithm lies under its tangent at the mean."""
    proof.use(mean_positive)
    proof.start(E(log(X)))
    proof.le(E(log(E(X)) + X / E(X) - 1))
    proof.eq(log(E(X)))


@book.lemma(
    "jensen-sqrt",
    E(sqrt(X)) <= sqrt(E(X)),
    given=[X >= 0, defined(E(X))],
    title="Jensen's inequality for the square root",
)
def jensen_sqrt(proof: Script) -> None:
    """The case of the square, applied to the root."""
    proof.have(Eq(E(sqrt(X) ** 2), E(X)), by=dominated_by(X))
    proof.use(jensen_square(X=sqrt(X)))
    proof.have(E(X) >= 0)


a, b, c = symbols("a b c")


@book.lemma(
    "discriminant",
    b**2 <= a * c,
    given=[ForAll(t, a * t**2 - 2 * b * t + c >= 0)],
    title="A non-negative quadratic",
    example={a: 1, b: 0, c: 0},
)
def discriminant(proof: Script) -> None:
    """Look at its vertex, or far along it if it is a line."""
    never_negative = ForAll(t, a * t**2 - 2 * b * t + c >= 0)
    with proof.assume(Ne(a, 0)):
        proof.have(a * (b / a) ** 2 - 2 * b * (b / a) + c >= 0, by=specialise(never_negative, b / a))
    with proof.assume(a <= 0, Ne(b, 0)):
        proof.have(false, by=specialise(never_negative, (c + 1) / (2 * b)))
    with proof.assume(a < 0, Eq(b, 0)):
        proof.have(false, by=specialise(never_negative, 1 - c / a))
    proof.have(c >= 0, by=specialise(never_negative, 0))


@book.lemma(
    "cauchy-schwarz",
    E(X * Y) ** 2 <= E(X**2) * E(Y**2),
    given=[defined(E(X**2), E(Y**2))],
    title="The Cauchy-Schwarz inequality",
)
def cauchy_schwarz(proof: Script) -> None:
    """The mean of (tX - Y)^2 is a quadratic in t that is never negative."""
    proof.have(defined(E(X * Y)), by=dominated_by(X**2 + Y**2))
    with proof.fix(t):
        proof.have(E(X**2) * t**2 - 2 * E(X * Y) * t + E(Y**2) >= 0)
    proof.conclude(discriminant(a=E(X**2), b=E(X * Y), c=E(Y**2)))


v, w = symbols("v w", Vectors("n"))
M = symbols("M", SymmetricMatrices("n"))
semidefinite = ForAll(v, v @ M @ v >= 0)


@book.lemma(
    "cauchy-schwarz-form",
    (w @ M @ v) ** 2 <= (w @ M @ w) * (v @ M @ v),
    given=[semidefinite],
    title="The Cauchy-Schwarz inequality for a quadratic form",
)
def cauchy_schwarz_form(proof: Script) -> None:
    """The form at tw - v is a quadratic in t that is never negative."""
    with proof.fix(t):
        proof.have(
            (w @ M @ w) * t**2 - 2 * (w @ M @ v) * t + v @ M @ v >= 0, by=specialise(semidefinite, t * w - v)
        )
    proof.conclude(discriminant(a=w @ M @ w, b=w @ M @ v, c=v @ M @ v))


@book.lemma(
    "cauchy-schwarz-vectors",
    (w @ v) ** 2 <= (w @ w) * (v @ v),
    title="The Cauchy-Schwarz inequality for vectors",
)
def cauchy_schwarz_vectors(proof: Script) -> None:
    """The case of the identity matrix."""
    proof.use(cauchy_schwarz_form(M=identity("n")))


@book.lemma(
    "definite-form", semidefinite, given=[positive_definite(M)], title="A definite form is semidefinite"
)
def definite_form(proof: Script) -> None:
    """It is positive away from the origin, and zero there."""
    with proof.fix(v):
        with proof.assume(v @ v <= 0):
            proof.have(Eq(v, zero(Vectors("n"))), by=fact("norm_nonnegative")(u=v))
            proof.have(Eq(v @ M @ v, 0))
        proof.have(v @ M @ v >= 0)


@book.lemma(
    "cauchy-schwarz-dual",
    (w @ v) ** 2 <= (w @ M @ w) * (v @ inverse(M) @ v),
    given=[positive_definite(M)],
    title="The Cauchy-Schwarz inequality for a form and its inverse",
)
def cauchy_schwarz_dual(proof: Script) -> None:
    """The inequality for the form of M, at w and at the solution u of Mu = v."""
    solution = inverse(M) @ v
    proof.use(definite_form)
    proof.have(defined(inverse(M)))
    proof.have(Eq(w @ M @ solution, w @ v))
    proof.have(Eq(solution @ M @ solution, v @ solution))
    proof.use(cauchy_schwarz_form(v=solution))
