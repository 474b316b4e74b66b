"""Convex and increasing functions of which nothing else is known: chords, and Jensen's inequality."""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.convexity import jensen, supporting_line

# Functions of a number.

f = function("f", Reals, Reals)
x, y, u, t = symbols("x y u t")
X = random("X")
FLAT = {f: Lambda(x, 0)}


@book.lemma(
    "three-points",
    (y - x) * f(u) <= (y - u) * f(x) + (u - x) * f(y),
    given=[convex(f), between(u, x, y)],
    title="A convex function lies under its chord",
    example={**FLAT, x: 0, u: 0, y: 0},
)
def three_points(proof: Script) -> None:
    """The middle point is a combination of the ends, with weights in proportion to its distances."""
    weight = (y - u) / (y - x)
    with proof.assume(x < y):
        middle = weight * x + (1 - weight) * y
        proof.have(f(middle) <= weight * f(x) + (1 - weight) * f(y), by=specialise(convex(f), x, y, weight))
        proof.have(f(u) <= weight * f(x) + (1 - weight) * f(y), by=rewrite(middle, u))
    proof.conclude(cases(x < y))


def _chords(proof: Script) -> None:
    a, b, c = symbols("a b c")
    with proof.fix(a, b, c, given=[(a < b) & (b < c)]):
        proof.use(three_points(x=a, u=b, y=c))


@book.lemma(
    "subgradient",
    Exists(t, ForAll(y, f(y) >= f(u) + t * (y - u))),
    given=[convex(f)],
    title="A convex function of a number has a subgradient",
    example={**FLAT, u: 0},
)
def subgradient(proof: Script) -> None:
    """It lies under its chords, so it has a supporting line."""
    _chords(proof)
    proof.conclude(supporting_line(f=f, u=u))


@book.lemma(
    "jensen-convex",
    f(E(X)) <= E(f(X)),
    given=[convex(f), defined(E(X), E(f(X)))],
    title="Jensen's inequality, for a convex function",
    example={**FLAT, X: 0},
)
def jensen_convex(proof: Script) -> None:
    """It lies under its chords."""
    _chords(proof)
    proof.conclude(jensen(f=f, X=X))


def _negation(name: str, f: Any, x: Any) -> Any:
    @book.lemma(
        name,
        convex(Lambda(x, -f(x))),
        given=[concave(f)],
        title="The negative of a concave function is convex",
        example={f: Lambda(x, 0)},
    )
    def negation(proof: Script) -> None:
        """The inequality of the definition turns round."""
        y = symbols("y", x.term.sort)
        with proof.fix(x, y, t, given=[between(t, 0, 1)]):
            chord = t * -f(x) + (1 - t) * -f(y)
            proof.have(-f(t * x + (1 - t) * y) <= chord, by=specialise(concave(f), x, y, t))

    return negation


concave_negated = _negation("concave-negated", f, x)


@book.lemma(
    "jensen-concave",
    E(f(X)) <= f(E(X)),
    given=[concave(f), defined(E(X), E(f(X)))],
    title="Jensen's inequality, for a concave function",
    example={**FLAT, X: 0},
)
def jensen_concave(proof: Script) -> None:
    """Its negative is convex."""
    proof.use(concave_negated(f=f))
    proof.use(jensen_convex(f=Lambda(x, -f(x)), X=X))


# Functions of a vector. Points with weights can be merged into one, at which the function is no larger.

V = Vectors("d")
F = function("f", V, Reals)
p, q, z, v, S, T = symbols("x y z v S T", V)
c, W, U, A, B = symbols("c W U A B")
w, point = function("w", Integers, Reals), function("p", Integers, V)
i, a, b, n = integers("i a b n")
LEVEL = {F: Lambda(p, 0)}
merges = define(
    r"(#2, #3, #4) \text{ lies over the graph of } #1",
    (W >= 0) & Exists(z, Eq(W * z, S) & (W * F(z) <= A)),
    F,
    W,
    S,
    A,
)

concave_negated_vectors = _negation("concave-negated-vectors", F, p)

weighted_point = book.lemma(
    "weighted-point",
    merges(F, c, c * p, c * F(p)),
    given=[c >= 0],
    title="A point with a weight lies over the graph",
    intuition="With total weight W, weighted sum S and weighted value A, that means W f(S/W) <= A.",
)


@weighted_point
def _(proof: Script) -> None:
    proof.have(Exists(z, Eq(c * z, c * p) & (c * F(z) <= c * F(p))), by=exhibit(p))


@book.lemma(
    "merged-points",
    merges(F, W + U, S + T, A + B),
    given=[convex(F), merges(F, W, S, A), merges(F, U, T, B)],
    title="What lies over the graph of a convex function may be added",
    example={**LEVEL, W: 1, U: 1, S: zero(V), T: zero(V), A: 0, B: 0},
)
def merged_points(proof: Script) -> None:
    """The two points are replaced by their centre of mass."""
    proof.obtain(p, Eq(W * p, S) & (W * F(p) <= A))
    proof.obtain(q, Eq(U * q, T) & (U * F(q) <= B))
    merged = Exists(z, Eq((W + U) * z, S + T) & ((W + U) * F(z) <= A + B))
    with proof.assume(W + U > 0):
        weight = W / (W + U)
        centre = weight * p + (1 - weight) * q
        proof.have(F(centre) <= weight * F(p) + (1 - weight) * F(q), by=specialise(convex(F), p, q, weight))
        proof.have(Eq((W + U) * centre, W * p + U * q))
        proof.have(merged, by=exhibit(centre))
    with proof.assume(W + U <= 0):
        proof.have(Eq((W + U) * p, W * p + U * q))
        proof.have(merged, by=exhibit(p))
    proof.have(merged, by=cases(W + U > 0))


def _total(term: Any, last: Any) -> Any:
    return Sum(w(i) * term, (i, a, last))


@book.lemma(
    "merged-sum",
    merges(F, Sum(w(i), (i, a, b)), _total(point(i), b), _total(F(point(i)), b)),
    given=[convex(F), a <= b + 1, ForAll(i, w(i) >= 0, where=between(i, a, b))],
    title="A sum of weighted points lies over the graph of a convex function",
    example={**LEVEL, w: Lambda(i, 0), point: Lambda(i, zero(V)), a: 1, b: 0},
)
def merged_sum(proof: Script) -> None:
    """Merge the points one at a time."""

    def upto(last: Any) -> Any:
        return merges(F, Sum(w(i), (i, a, last)), _total(point(i), last), _total(F(point(i)), last))

    proof.have(Eq(_total(point(i), a - 1), zero(V)))
    proof.have(upto(a - 1), by=weighted_point(f=F, c=0, x=zero(V)))
    with proof.fix(n, given=[n >= a - 1, n < b, upto(n)]):
        last = point(n + 1)
        proof.use(weighted_point(f=F, c=w(n + 1), x=last))
        before = {"W": Sum(w(i), (i, a, n)), "S": _total(point(i), n), "A": _total(F(point(i)), n)}
        proof.use(merged_points(f=F, **before, U=w(n + 1), T=w(n + 1) * last, B=w(n + 1) * F(last)))
        after = [Sum(w(i), (i, a, n + 1)), _total(point(i), n + 1), _total(F(point(i)), n + 1)]
        added = [w(n + 1), w(n + 1) * last, w(n + 1) * F(last)]
        parts = [
            (whole, part + more) for whole, part, more in zip(after, before.values(), added, strict=True)
        ]
        proof.have(upto(n + 1), by=[rewrite(*pair) for pair in parts])
    with proof.fix(n, given=[between(n, a - 1, b)]) as each:
        proof.have(upto(n), by=induction(n, a - 1))
    proof.conclude(specialise(each, b))


@book.lemma(
    "merged-value",
    F(p) <= A,
    given=[merges(F, W, S, A), Eq(W, 1), Eq(S, p)],
    title="With total weight 1, the weighted value bounds the function at the weighted sum",
    example={**LEVEL, W: 1, S: zero(V), p: zero(V), A: 0},
)
def merged_value(proof: Script) -> None:
    """The merged point is that sum."""
    proof.obtain(z, Eq(W * z, S) & (W * F(z) <= A))
    proof.have(Eq(S, z), by=rewrite(W, 1))
    proof.have(Eq(p, z), by=rewrite(S, p))
    proof.have(F(p) <= A, by=rewrite(p, z))


@book.lemma(
    "jensen-weights",
    F(_total(point(i), b)) <= _total(F(point(i)), b),
    given=[convex(F), a <= b, ForAll(i, w(i) >= 0, where=between(i, a, b)), Eq(Sum(w(i), (i, a, b)), 1)],
    title="Jensen's inequality for weighted vectors",
    example={**LEVEL, w: Lambda(i, 1), point: Lambda(i, zero(V)), a: 1, b: 1},
)
def jensen_weights(proof: Script) -> None:
    """The points merge into one of weight 1."""
    centre, value = _total(point(i), b), _total(F(point(i)), b)
    proof.use(merged_sum(f=F, w=w, p=point, a=a, b=b))
    proof.conclude(merged_value(f=F, W=Sum(w(i), (i, a, b)), S=centre, x=centre, A=value))
