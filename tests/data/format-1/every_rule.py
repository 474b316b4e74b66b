"""The workbook whose report, as release 0.1 wrote it, is in `workbook/`. Its proofs use every rule."""

from proofbook import (
    Derivative,
    E,
    Eq,
    Exists,
    ForAll,
    Iff,
    Integral,
    Lambda,
    Laws,
    Limit,
    P,
    Rational,
    Reals,
    Sum,
    Vectors,
    Workbook,
    abbreviate,
    cases,
    define,
    defined,
    exhibit,
    exp,
    fact,
    factorial,
    finite,
    function,
    induction,
    integers,
    log,
    oo,
    random,
    signs,
    sin,
    sqrt,
    symbols,
    uniform,
)
from proofbook.toolbox import markov

book = Workbook("every-rule", title="Every rule", source="A test")
x, y, t, c = symbols("x y t c")
n, k = integers("n k")
u, v = symbols("u v", Vectors("d"))
D, X = symbols("D", Laws(Reals)), random("X")
f = function("f", Reals, Reals)
excess = define(r"\Delta(#1)", exp(x) - 1 - x, x)

square = book.lemma("square", x**2 + 1 >= 2 * x)
tangent = book.lemma("tangent", excess(x) >= 0, given=[x > 0])
book.lemma("chord", exp(t * x) <= 1 - x + x * exp(t), given=[x >= 0, x <= 1])
book.lemma("boxes", exp(x) <= 1 + (exp(1) - 1) * x, given=[x >= 0, x <= 1])
book.lemma("both-ways", Iff(E(x, (x, signs)) < y, y > 0))
book.lemma("slope", Eq(Derivative(exp(-x / (1 - x)), x).subs(x, Rational(1, 2)), -4 * exp(-1)))
book.lemma("limit", Eq(Limit(sin(x) / x, x, 0), 1))
book.lemma("tail", Eq(Integral(x**-2, (x, 1, oo)), 1))
book.lemma("logistic", Eq(Integral(exp(-x) / (1 + exp(-x)) ** 2, (x, -oo, oo)), 1))
book.lemma("distance", Integral(abs(x - c), (x, 0, 1)) >= Rational(1, 4))
book.claim("root", Eq(Integral(sqrt(x), (x, 0, c)), 2 * c * sqrt(abs(c)) / 3))
book.claim("cancel", Eq(x / x, 1))
book.lemma("gauss", Eq(Sum(k, (k, 1, n)), n * (n + 1) / 2), given=[n >= 0], by=induction(n, 0))
book.lemma("sizes", abs(x) >= x, by=cases(x > 0))
book.lemma("named", f(x) ** 2 >= 0, by=abbreviate(f(x)))
book.lemma("same", Eq(f(x), f(y)), given=[Eq(x, y)])
book.lemma("coin", Eq(E(x**2 + x, (x, finite({0: Rational(1, 3), 3: Rational(2, 3)}))), 8))
book.lemma("flat", Eq(E(x, (x, uniform(0, 1))), Rational(1, 2)))
book.lemma("wave", E(sin(x), (x, D)) <= 1)
book.theorem("half", P(X >= 2) <= 1 - E(X) / 2, given=[X >= 0, Eq(E(X), 1)], by=markov(X=X, c=2))
book.lemma("not-all", ~ForAll(x, x > y), open="The search does not find the value to try.")
book.lemma("instance", f(1) >= 1, given=[ForAll(x, f(x) >= x)], example={f: Lambda(x, x)})
book.lemma("vectors", (u + v) @ (u + v) >= 2 * (u @ v))
book.lemma("two-points", E(f(x) ** 2, (x, finite({0: t, 1: 1 - t}))) >= t * f(0) ** 2, given=[t > 0, t < 1])
book.lemma("rare", P(x > y, (x, finite({0: t, y + 1: 1 - t}))) <= 1 - t, given=[t > 0, t < 1, y > 0])


@book.lemma("larger", Exists(y, y > x + 1))
def larger(proof):
    proof.obtain(c, c > x, by=exhibit(x + 1))
    proof.have(Exists(y, y > x + 1), by=exhibit(c + 1))


@book.lemma("everywhere", E(x**2, (x, signs)) >= 0)
def everywhere(proof):
    with proof.almost_surely(x, signs):
        proof.have(x**2 >= 0)


book.lemma(
    "series",
    Eq(E(exp(t * x), (x, D)), Sum(t**k * E(x**k, (x, D)) / factorial(k), (k, 0, oo))),
    given=[t > 0, defined(E(exp(t * x), (x, D))), defined(E(exp(-t * x), (x, D)))],
    by=fact("moment_series")(f=Lambda(x, x)),
    example={D: signs, t: 1},
)
trusted = book.assumption("trusted", exp(x) > x)
book.lemma("leaning", exp(y) + 1 > y, by=trusted(x=y))


@book.theorem("chain", exp(y) + y**2 >= 3 * y, given=[y > 0], as_printed=True, at="Theorem 1")
def chain(proof):
    proof.start(exp(y) + y**2)
    proof.ge(1 + y + y**2, by=tangent(x=y))
    proof.ge(3 * y, by=square(x=y))


strict = book.claim("strict", log(x) < x - 1, given=[x > 0], at="Lemma 2")


@strict.printed
def printed(proof):
    with proof.assume(x >= 1):
        proof.have(x**2 > x, label="square")


book.finding("equality", strict, strict.line("square"), title="Equal at 1", kind="slip", why="Both are 0.")
empty = book.claim("empty", x > 5, given=[x > 1, x < 0])
book.finding("no-such-x", empty, title="No such x", kind="missing-hypothesis", why="The givens clash.")
book.figure("tangent", tangent, title="The excess", x=(x, 0, 2), curves={"excess": excess(x)})
book.exercise(
    "least", square, kind="constant", prompt="Find C.", claim=x * (1 - x) <= c, blank=c, answer=Rational(1, 4)
)
