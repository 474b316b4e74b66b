"""Moments, from the tails of a variable and from its generating function."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book

A = Space("A")
x, D = symbols("x", A), symbols("D", Laws(A))
f, g = function("f", A, Reals, borel=False), function("g", Reals, Reals, borel=False)
k, n = integers("k n")
a, b, c, q, r, t, y = symbols("a b c q r t y")
one = (x, D)


def series(term: Any) -> Any:
    return Sum(term, (k, 0, oo))


@book.lemma(
    "moment-series",
    Eq(E(exp(t * f(x)), one), series(t**k * E(f(x) ** k, one) / factorial(k))),
    given=[Ne(t, 0), defined(E(exp(t * f(x)), one)), defined(E(exp(-t * f(x)), one))],
    title="A generating function that is finite at t and at −t is the sum of its series of moments at t",
    example={f: Lambda(x, 0), t: 1},
)
def moment_series(proof: Script) -> None:
    """Each term is the difference of two that are not negative, and those may be averaged one by one."""
    value = t * f(x)
    signed, size = value**k / factorial(k), abs(value) ** k / factorial(k)
    proof.have(defined(E(exp(abs(value)), one)), by=dominated_by(exp(value) + exp(-value), x))
    with proof.fix(y, k, given=[k >= 0]) as sizes:
        proof.have(Eq(abs(y**k), abs(y) ** k) & (factorial(k) > 0))
        proof.have(
            between(y**k / factorial(k), -(abs(y) ** k) / factorial(k), abs(y) ** k / factorial(k)),
            by=abbreviate(y**k, abs(y) ** k, factorial(k)),
        )
    with proof.fix(k, given=[k >= 0]), proof.fix(x):
        proof.have(between(signed, -size, size), by=specialise(sizes, value, k))
    with proof.fix(y) as exponentials:
        proof.show(Eq(series(abs(y) ** k / factorial(k)), exp(abs(y))), by=fact("exp_series")(x=abs(y)))
        proof.have(Eq(series(y**k / factorial(k)), exp(y)), by=fact("exp_series")(x=y))
        terms = {"f": Lambda(k, abs(y) ** k / factorial(k)), "g": Lambda(k, y**k / factorial(k))}
        both = fact("series_linear")(**terms, a=0, c=1, u=exp(abs(y)), v=exp(y))
        proof.show(
            Eq(series(abs(y) ** k / factorial(k) + y**k / factorial(k)), exp(abs(y)) + exp(y)), by=both
        )
    with proof.fix(x):
        both_sums = Eq(series(size), exp(abs(value))) & Eq(
            series(size + signed), exp(abs(value)) + exp(value)
        )
        proof.have(both_sums, by=specialise(exponentials, value))
    for term, total in ((size, exp(abs(value))), (size + signed, exp(abs(value)) + exp(value))):
        proof.have(defined(E(total, one)))
        term_by_term = fact("mean_of_series")(D=D, F=Lambda((k, x), term), f=Lambda(x, total))
        with proof.fix(k, given=[k >= 0]):
            proof.have(almost_surely(term >= 0, one))
        with proof.fix(k, given=[k >= 0]):
            proof.have(defined(E(term, one)), by=term_by_term)
        proof.have(Eq(series(E(term, one)), E(total, one)), by=term_by_term)
    difference = Lambda(k, E(size + signed, one) - E(size, one))
    moment = Lambda(k, t**k * E(f(x) ** k, one) / factorial(k))
    with proof.fix(k, given=[k >= 0]):
        proof.have(defined(E(size + signed, one), E(size, one)))
        proof.have(Eq(abs(t**k), abs(t) ** k) & (abs(t) ** k > 0) & (factorial(k) > 0))
        proof.have(Ne(t**k, 0), by=abbreviate(t**k, abs(t) ** k))
        with proof.fix(x):
            proof.have(Eq(value**k, t**k * f(x) ** k))
            proof.have(Eq(factorial(k) / t**k * (size + signed) - factorial(k) / t**k * size, f(x) ** k))
        proof.start(factorial(k) / t**k * difference(k))
        proof.eq(E(factorial(k) / t**k * (size + signed) - factorial(k) / t**k * size, one))
        proof.eq(E(f(x) ** k, one))
        named = abbreviate(E(f(x) ** k, one), E(size + signed, one), E(size, one), t**k, factorial(k))
        proof.have(Eq(moment(k), difference(k)), by=named)
    sums = {"u": E(exp(abs(value)) + exp(value), one), "v": E(exp(abs(value)), one)}
    means = {"f": Lambda(k, E(size + signed, one)), "g": Lambda(k, E(size, one))}
    proof.start(E(exp(value), one))
    proof.eq(sums["u"] - sums["v"])
    proof.eq(series(difference(k)), by=fact("series_linear")(**means, **sums, a=0, c=-1))
    proof.eq(series(moment(k)), by=fact("series_congr")(f=moment, g=difference, a=0))


layer = Lambda(y, r * y ** (r - 1) * g(y))
layers = Integral(layer(y), (y, 0, oo))
bounds_the_tail = ForAll(y, P(abs(f(x)) > y, one) <= g(y), where=y > 0)
LAYERS = [r > 0, bounds_the_tail, defined(layers)]
NO_TAIL = {f: Lambda(x, 0), g: Lambda(y, 0), r: 1, a: 1, b: 1, c: 1, q: 2}


def area(low: Any, high: Any) -> Any:
    return Integral(layer(y), (y, low, high))


def truncated(level: Any) -> Any:
    return E(Min(abs(f(x)) ** r, level), one)


@book.lemma(
    "layers-up-to",
    between(area(0, b), 0, layers),
    given=[*LAYERS, b > 0],
    title="The layers up to a height are a part of the whole",
    example=NO_TAIL,
)
def layers_up_to(proof: Script) -> None:
    """No layer is negative."""
    with proof.fix(y, given=[y > 0]):
        proof.have(P(abs(f(x)) > y, one) >= 0)
        proof.have((g(y) >= 0) & (y ** (r - 1) > 0))
        proof.have(layer(y) >= 0)
    proof.have(Eq(layers, area(0, b) + area(b, oo)), by=fact("integral_split_to_infinity")(f=layer, a=0, c=b))
    nothing = {"f": Lambda(y, 0), "g": layer}
    proof.have(
        area(0, b) >= 0, by=[fact("integral_zero")(a=0, b=b), fact("integral_mono")(**nothing, a=0, b=b)]
    )
    beyond = [fact("integral_zero_to_infinity")(a=b), fact("integral_mono_to_infinity")(**nothing, a=b)]
    proof.have(area(b, oo) >= 0, by=beyond)


@book.lemma(
    "one-layer",
    P(abs(f(x)) > b, one) * (b**r - a**r) <= area(0, b) - area(0, a),
    given=[*LAYERS, a > 0, b >= a],
    title="A layer is at least its thickness times the tail at its top",
    example=NO_TAIL,
)
def one_layer(proof: Script) -> None:
    """The tail only grows on the way down."""
    tail = P(abs(f(x)) > b, one)
    least = Lambda(y, c * (r * y ** (r - 1)))
    proof.use(layers_up_to)
    proof.have(Eq(area(0, b), area(0, a) + area(a, b)), by=fact("integral_split")(f=layer, a=0, b=b, c=a))
    with proof.fix(c) as powers:
        proof.have(Eq(Integral(least(y), (y, a, b)), c * (b**r - a**r)))
    least = least.subs(c, tail)
    with proof.fix(y, given=[a < y, y < b]):
        proof.have(tail <= P(abs(f(x)) > y, one))
        proof.have((tail <= g(y)) & (y ** (r - 1) > 0))
        proof.have(least(y) <= layer(y))
    proof.start(tail * (b**r - a**r))
    proof.eq(Integral(least(y), (y, a, b)), by=specialise(powers, tail))
    proof.le(area(a, b), by=fact("integral_mono")(f=least, g=layer, a=a, b=b))


def is_covered(height: Any) -> Any:
    return truncated(q * height**r) <= q * a**r + q * area(0, height)


@book.lemma(
    "layers-on-a-grid",
    Exists(b, (b >= a) & (b**r >= a**r * (1 + n * (q - 1))) & is_covered(b)),
    given=[*LAYERS, n >= 0, a > 0, q > 1],
    title="A truncated moment is within a factor of the layers below it",
    example=NO_TAIL,
)
def layers_on_a_grid(proof: Script) -> None:
    """On heights whose r-th powers grow by the factor q, each slice of the moment is paid for by the layer
    under it."""

    def reaches(steps: Any) -> Any:
        return (b >= a) & (b**r >= a**r * (1 + steps * (q - 1))) & is_covered(b)

    power = abs(f(x)) ** r
    proof.have(ForAll(x, power >= 0) & (a**r > 0))
    with proof.fix(c, given=[c >= 0]) as truncations:
        proof.have(defined(truncated(c)), by=dominated_by(c, x))
        proof.have(truncated(c) <= c)
    proof.have(truncated(q * a**r) <= q * a**r, by=specialise(truncations, q * a**r))
    proof.have(area(0, a) >= 0, by=layers_up_to(b=a))
    proof.have(Exists(b, reaches(0)), by=exhibit(a))
    with proof.fix(k, given=[k >= 0, Exists(b, reaches(k))]):
        proof.obtain(b, reaches(k))
        proof.have(b**r >= a**r)
        proof.have((q ** (1 / r) >= 1) & Eq((q ** (1 / r) * b) ** r, q * b**r))
        proof.obtain(t, (t >= b) & Eq(t**r, q * b**r), by=exhibit(q ** (1 / r) * b))
        tail = P(abs(f(x)) > t, one)
        with proof.fix(x):
            proof.have((abs(f(x)) <= t) >> (power <= t**r))
            proof.have(
                Min(power, q * t**r) <= Min(power, q * b**r) + q * (t**r - b**r) * indicator(abs(f(x)) > t)
            )
        proof.have(defined(truncated(q * t**r)), by=specialise(truncations, q * t**r))
        proof.have(truncated(q * t**r) <= truncated(q * b**r) + q * (t**r - b**r) * tail)
        proof.use(one_layer(a=b, b=t))
        proof.start(truncated(q * t**r))
        proof.le(q * a**r + q * area(0, b) + q * (tail * (t**r - b**r)))
        proof.le(q * a**r + q * area(0, t), by=abbreviate(tail * (t**r - b**r), area(0, b), area(0, t), a**r))
        proof.have(t**r >= a**r * (1 + (k + 1) * (q - 1)), by=abbreviate(t**r, b**r, a**r))
        proof.have(Exists(b, reaches(k + 1)), by=exhibit(t))
    proof.conclude(induction(n, 0))


@book.lemma(
    "layer-cake",
    E(abs(f(x)) ** r, one) <= layers,
    given=LAYERS,
    title="The layer-cake formula: a bound on the tail bounds a moment",
    example=NO_TAIL,
)
def layer_cake(proof: Script) -> None:
    """Start the grid near 0 and make it fine, so that each truncated moment is at most the integral."""
    power = abs(f(x)) ** r
    proof.have(ForAll(x, power >= 0))
    proof.have(layers >= 0, by=layers_up_to(b=1))
    with proof.fix(c, given=[c >= 0]):
        proof.have(defined(truncated(c)), by=dominated_by(c, x))
        with proof.fix(t, given=[t > 0]) as nearly:
            proof.obtain(a, (a > 0) & Eq(a**r, t), by=exhibit(t ** (1 / r)))
            proof.obtain(n, (n >= 0) & (n * t**2 >= c), by=exhibit(ceiling(c / t**2)))
            is_high = (b >= a) & (b**r >= a**r * (1 + n * t))
            proof.obtain(b, is_high & is_covered(b).subs(q, 1 + t), by=layers_on_a_grid(q=1 + t))
            proof.use(layers_up_to)
            proof.have((1 + t) * b**r >= c, by=abbreviate(b**r, a**r))
            proof.have(truncated(c) <= truncated((1 + t) * b**r))
            proof.have(truncated(c) <= (1 + t) * (t + layers), by=abbreviate(b**r, a**r))
        with proof.assume(truncated(c) > layers):
            gap = truncated(c) - layers
            proof.have(false, by=specialise(nearly, gap / (2 + truncated(c))))
        proof.have(truncated(c) <= layers)
    proof.conclude(fact("mean_by_truncation")(D=D, f=Lambda(x, power), b=layers))


def from_second(term: Any) -> Any:
    return Sum(term, (k, 2, oo))


@book.lemma(
    "moments-from-second",
    Eq(E(exp(t * f(x)), one), 1 + t * E(f(x), one) + from_second(t**k * E(f(x) ** k, one) / factorial(k))),
    given=[Ne(t, 0), defined(E(f(x), one), E(exp(t * f(x)), one), E(exp(-t * f(x)), one))],
    title="The series of moments, with its first two terms written out",
    example={f: Lambda(x, 0), t: 1},
)
def moments_from_second(proof: Script) -> None:
    """The moment of order 0 is 1."""
    term = t**k * E(f(x) ** k, one) / factorial(k)
    proof.use(moment_series)
    proof.use(fact("series_split")(f=Lambda(k, term), a=0, j=1))
    proof.have(Eq(E(f(x) ** 0, one), 1))
    proof.have(Eq(Sum(term, (k, 0, 1)), 1 + t * E(f(x), one)))


p, u = symbols("p u")
moment, mixed = E(f(x) ** (n * k), one), p * u**k + (1 - p) * y**k


@book.lemma(
    "two-value-series",
    Eq(
        from_second(t**k * moment / factorial(k)),
        p * (exp(t * u) - 1 - t * u) + (1 - p) * (exp(t * y) - 1 - t * y),
    ),
    given=[ForAll(k, Eq(moment, mixed), where=k >= 2)],
    title="The series of moments of a variable with two values",
    example={f: Lambda(x, 1), n: 1, u: 1, y: 1},
)
def two_value_series(proof: Script) -> None:
    """It is a mixture of two exponential series, each without its first two terms."""
    for value in (u, y):
        proof.have(Eq(from_second(t**k * value**k / factorial(k)), exp(t * value) - 1 - t * value))
    plain = t**k * mixed / factorial(k)
    proof.have(Eq(from_second(plain), two_value_series.statement.rhs))
    proof.use(fact("series_congr")(f=Lambda(k, t**k * moment / factorial(k)), g=Lambda(k, plain), a=2))
