"""What a gradient says of a convex or a smooth function. Each lemma holds for numbers and for vectors."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book

h = function("h", Reals, Reals)
c, K, r, s, t, delta, mu, L = symbols("c K r s t delta mu L")


def _slope(value: Any, at: Any = 0) -> Any:
    """The derivative by t of a value, at one t."""
    return Derivative(value, t).subs(t, at)


def _quotient(value: Any, at: Any = 0) -> Any:
    return (value.subs(t, at + r) - value.subs(t, at)) / r


@book.lemma(
    "slope-from-chords",
    s * _slope(h(t)) <= c,
    given=[
        defined(_slope(h(t))),
        Eq(abs(s), 1),
        ForAll(t, s * (h(t) - h(0)) <= t * (c + K * t), where=between(t, 0, 1)),
    ],
    title="A bound on the slopes of short chords bounds the derivative",
    example={h: Lambda(t, 0), s: 1, c: 0, K: 0},
)
def slope_from_chords(proof: Script) -> None:
    """Otherwise a short enough chord would be nearer to the derivative than the bound allows."""
    quotient, slope = _quotient(h(t)), _slope(h(t))
    limit = Limit(quotient, r, 0)
    proof.have(Eq(slope, limit), by=fact("derivative_as_limit")(f=h, a=0))
    with proof.assume(s * limit > c):
        room = (s * limit - c) / 2
        close = ForAll(r, abs(quotient - limit) < room, where=Ne(r, 0) & (abs(r) < delta))
        definition = fact("limit_definition")(f=Lambda(r, quotient), a=0, epsilon=room)
        proof.obtain(delta, (delta > 0) & close, by=definition)
        short = (t > 0) & (t < delta) & (t <= 1) & (K * t <= room)
        proof.obtain(t, short, by=exhibit(Min(delta / 2, 1, room / (abs(K) + 1))))
        chord = quotient.subs(r, t)
        proof.have(abs(chord - limit) < room, by=specialise(close, t))
        proof.have(s * (h(t) - h(0)) <= t * (c + K * t))
        proof.have(s * chord <= c + K * t)
        proof.have(false)


def _lemmas(suffix: str, space: Any, origin: Any) -> list[Any]:
    f, (x, y) = function("f", space, Reals), symbols("x y", space)
    flat = {f: Lambda(x, 0), gradient(f): Lambda(x, origin), x: origin, y: origin}

    def inner(u: Any, v: Any) -> Any:
        return u * v if space == Reals else u @ v

    def length(u: Any) -> Any:
        return abs(u) if space == Reals else norm(u)

    rise, square = inner(gradient(f, x), y - x), inner(y - x, y - x)
    along, between_them = f(x + t * (y - x)), t * y + (1 - t) * x

    def tangent(name: str, title: str, given: Any, sign: int, bend: Any) -> Any:
        line = f(x) + rise if bend is None else f(x) + rise + bend / 2 * square
        statement = f(y) >= line if sign > 0 else f(y) <= line
        example = flat if bend is None else {**flat, mu: 0}

        @book.lemma(name + suffix, statement, given=[given], title=title, example=example)
        def lemma(proof: Script) -> None:
            """The chord from x to y bounds the slopes of the shorter chords, and so the derivative."""
            extra = 0 if bend is None else bend / 2 * square
            bound = sign * (f(y) - f(x)) - extra
            with proof.fix(t, given=[between(t, 0, 1)]):
                gap = sign * (f(between_them) - f(x))
                proof.have(gap <= t * (bound + extra * t), by=specialise(given, y, x, t))
            proof.have(Eq(_slope(along), rise), by=specialise(differentiable(f), x, y - x))
            proof.use(slope_from_chords(h=Lambda(t, along), s=sign, c=bound, K=extra))

        return lemma

    @book.lemma(
        "descent-lemma" + suffix,
        f(y) <= f(x) + rise + L / 2 * square,
        given=[smooth(f, L)],
        title="The descent lemma",
        example={**flat, L: 0},
    )
    def descent(proof: Script) -> None:
        """From x to y the derivative grows no faster than that of the parabola."""
        parabola = t * rise + L / 2 * t**2 * square
        with proof.fix(s, given=[between(s, 0, 1)]):
            point = x + s * (y - x)
            change = gradient(f, point) - gradient(f, x)
            onward = f(point + t * (y - x))
            slope = inner(gradient(f, point), y - x)
            proof.have(Eq(_slope(onward), slope), by=specialise(differentiable(f), point, y - x))
            definitions = [
                fact("derivative_as_limit")(f=Lambda(t, onward), a=0),
                fact("derivative_as_limit")(f=Lambda(t, along), a=s),
            ]
            proof.have(Eq(_slope(along, s), slope), by=definitions)
            proof.have(length(change) <= L * length(point - x), by=specialise(smooth(f, L), point, x))
            proof.have(Eq(length(point - x), s * length(y - x)))
            proof.have(inner(change, y - x) <= length(change) * length(y - x))
            proof.have(inner(change, y - x) <= L * s * square)
            proof.have(Eq(_slope(parabola, s), rise + L * s * square))
            proof.have(_slope(along, s) <= _slope(parabola, s))
        proof.conclude(fact("mean_value_inequality")(f=Lambda(t, along), g=Lambda(t, parabola), a=0, b=1))

    lemmas = [
        tangent("convex-tangent", "A convex function lies over its tangent", convex(f), 1, None),
        tangent("concave-tangent", "A concave function lies under its tangent", concave(f), -1, None),
        tangent(
            "strongly-convex-tangent",
            "A strongly convex function lies over a parabola",
            strongly_convex(f, mu),
            1,
            mu,
        ),
    ]
    both = {"f": f, "∇f": gradient(f)}
    monotone = book.lemma(
        "monotone-gradient" + suffix,
        inner(gradient(f, x) - gradient(f, y), x - y) >= 0,
        given=[convex(f)],
        title="The gradient of a convex function is monotone",
        intuition="Add the inequalities of the tangents at the two points.",
        by=[lemmas[0](**both, x=x, y=y), lemmas[0](**both, x=y, y=x)],
        example=flat,
    )
    return [descent, *lemmas, monotone]


descent_lemma, convex_tangent, concave_tangent, strongly_convex_tangent, monotone_gradient = _lemmas(
    "", Reals, 0
)
(
    descent_lemma_vectors,
    convex_tangent_vectors,
    concave_tangent_vectors,
    strongly_convex_tangent_vectors,
    monotone_gradient_vectors,
) = _lemmas("-vectors", Vectors("d"), zero(Vectors("d")))
