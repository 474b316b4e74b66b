"""A convex function of a vector has a subgradient, by Hahn and Banach's step, and so Jensen's inequality."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.bases import LINE, basis, d, is_orthonormal, parseval

V = Vectors("d")
f = function("f", V, Reals)
m, g, h, y, z, e = symbols("m g h y z v", V)
s, r, t = symbols("s r t")
j, k = integers("j k")
point = symbols("p", Pairs(V, Reals))
inside = function("S", V, Statements, borel=False)
is_flat = ForAll((y, z, r), inside(r * y + (1 - r) * z), where=inside(y) & inside(z))
LEVEL = {f: Lambda(y, 0)}


def supports(slope: Any, step: Any) -> Any:
    """The plane through f at m, with this slope, lies under f at this step from m."""
    return f(m + step) >= f(m) + slope @ step


@book.lemma(
    "one-more-direction",
    Exists(t, ForAll((y, s), f(m + y + s * e) >= f(m) + g @ y + t * s, where=inside(y))),
    given=[
        convex(f),
        inside(zero(V)),
        is_flat,
        ForAll(y, supports(g, y), where=inside(y)),
    ],
    title="A supporting plane over a subspace extends to one more direction",
    example={**LEVEL, inside: Lambda(y, true), g: zero(V)},
)
def one_more_direction(proof: Script) -> None:
    """No chord on the left is steeper than one on the right, so the supremum of the former will serve."""

    def left(base: Any, size: Any) -> Any:
        return (f(m) + g @ base - f(m + base - size * e)) / size

    def right(base: Any, size: Any) -> Any:
        return (f(m + base + size * e) - f(m) - g @ base) / size

    is_chord, chord = inside(first(point)) & (second(point) > 0), left(first(point), second(point))
    slope = Sup(chord, point, where=is_chord)
    chords = {"p": Lambda(point, is_chord), "f": Lambda(point, chord)}
    with proof.fix(y, s, z, r, given=[inside(y), s > 0, inside(z), r > 0]) as ordered:
        weight = r / (r + s)
        ends, middle = (m + y + s * e, m + z - r * e), weight * y + (1 - weight) * z
        mixed, height = (
            weight * ends[0] + (1 - weight) * ends[1],
            weight * f(ends[0]) + (1 - weight) * f(ends[1]),
        )
        proof.have(f(mixed) <= height, by=specialise(convex(f), *ends, weight))
        proof.have(Eq(mixed, m + middle))
        proof.have(f(m + middle) <= height, by=rewrite(m + middle, mixed))
        proof.have(inside(middle), by=specialise(is_flat, y, z, weight))
        proof.have(supports(g, middle))
        proof.have(left(z, r) <= right(y, s))
    proof.have(Exists(point, is_chord), by=exhibit(pair(zero(V), 1)))
    with proof.fix(y, s, given=[inside(y), s > 0]) as upper:
        with proof.fix(point, given=[is_chord]):
            proof.have(chord <= right(y, s), by=specialise(ordered, y, s, first(point), second(point)))
        proof.use(fact("sup_is_least")(**chords, c=right(y, s)))
    proof.have(defined(slope), by=specialise(upper, zero(V), 1))
    with proof.fix(y, s, given=[inside(y)]):
        with proof.assume(s < 0):
            proof.have(left(y, -s) <= slope, by=fact("sup_is_upper_bound")(**chords, y=pair(y, -s)))
        with proof.assume(s > 0):
            proof.have(slope <= right(y, s), by=specialise(upper, y, s))
        with proof.assume(Eq(s, 0)):
            proof.have(supports(g, y))
            proof.have(f(m + y + s * e) >= f(m) + g @ y, by=rewrite(s, 0))
        proof.have(f(m + y + s * e) >= f(m) + g @ y + slope * s)
    proof.conclude(exhibit(slope))


def in_span(step: Any, count: Any) -> Any:
    """Only its first coordinates may differ from 0."""
    return ForAll(j, Eq(step @ basis[j], 0), where=between(j, count + 1, d))


def supported(count: Any) -> Any:
    return Exists(g, ForAll(y, supports(g, y), where=in_span(y, count)))


@book.lemma(
    "one-more-coordinate",
    supported(k + 1),
    given=[convex(f), is_orthonormal, between(k, 0, d - 1), supported(k)],
    title="A supporting plane extends to one more coordinate",
    example={**LEVEL, **LINE, k: 0},
)
def one_more_coordinate(proof: Script) -> None:
    """Split a step into its new coordinate and the rest."""
    unit = basis[k + 1]
    proof.obtain(g, ForAll(y, supports(g, y), where=in_span(y, k)))
    with proof.fix(y, z, r, given=[in_span(y, k) & in_span(z, k)]):
        proof.have(in_span(r * y + (1 - r) * z, k))
    extended = ForAll((y, s), f(m + y + s * unit) >= f(m) + g @ y + t * s, where=in_span(y, k))
    proof.obtain(t, extended, by=one_more_direction(S=Lambda(y, in_span(y, k)), v=unit))
    slope = g + (t - g @ unit) * unit
    with proof.fix(z, given=[in_span(z, k + 1)]):
        rest = z - (z @ unit) * unit
        with proof.fix(j, given=[between(j, k + 1, d)]):
            proof.have(Eq(unit @ basis[j], indicator(Eq(k + 1, j))))
            proof.have(Eq(rest @ basis[j], 0), by=cases(Eq(j, k + 1)))
        proof.have(supports(slope, z), by=specialise(extended, rest, z @ unit))
    proof.conclude(exhibit(slope))


@book.lemma(
    "subgradient-vectors",
    Exists(g, ForAll(y, f(y) >= f(m) + g @ (y - m))),
    given=[convex(f)],
    title="A convex function of a vector has a subgradient",
    example=LEVEL,
)
def subgradient_vectors(proof: Script) -> None:
    """Start at the point itself, and add the coordinates of an orthonormal basis one at a time."""
    proof.obtain(basis, is_orthonormal, by=fact("orthonormal_basis")(n=d))
    with proof.fix(y, given=[in_span(y, 0)]):
        proof.have(Eq(Sum((y @ basis[j]) ** 2, (j, 1, d)), 0))
        proof.have(Eq(y @ y, 0), by=parseval(u=y))
        proof.have(Eq(y, zero(V)), by=fact("norm_nonnegative")(u=y))
        proof.have(supports(zero(V), y), by=rewrite(y, zero(V)))
    proof.have(supported(0), by=exhibit(zero(V)))
    with proof.fix(k, given=[k >= 0, k < d, supported(k)]):
        proof.have(supported(k + 1), by=one_more_coordinate)
    with proof.fix(k, given=[between(k, 0, d)]) as each:
        proof.have(supported(k), by=induction(k, 0))
    everywhere = ForAll(y, supports(g, y), where=in_span(y, d))
    proof.obtain(g, everywhere, by=specialise(each, d))
    with proof.fix(y):
        proof.have(f(y) >= f(m) + g @ (y - m), by=specialise(everywhere, y - m))
    proof.conclude(exhibit(g))


X = random("X", V)


@book.lemma(
    "jensen-vectors",
    f(E(X)) <= E(f(X)),
    given=[convex(f), defined(E(X), E(f(X)))],
    title="Jensen's inequality, for a convex function of a random vector",
    example={**LEVEL, X: zero(V)},
)
def jensen_vectors(proof: Script) -> None:
    """The function lies over its supporting plane at the mean."""
    proof.obtain(g, ForAll(y, f(y) >= f(E(X)) + g @ (y - E(X))), by=subgradient_vectors(m=E(X)))
    proof.have(f(X) >= f(E(X)) + g @ (X - E(X)))
    proof.have(E(f(X)) >= E(f(E(X)) + g @ (X - E(X))))
