"""The linear functions of norm at most 1 in a kernel's feature space, and how well their margins fit noise.

The space may have infinite dimension, so the ball is described by the kernel alone. For f in the ball, (sum
of a_i f(x_i))^2 never exceeds the sum of a_i a_j kappa(x_i, x_j), which is the squared norm of the sum of a_i
phi(x_i). Nothing else about f is used, and that only on n points.
"""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .complexity import F, Functions
from .labellings import each, k
from .notation import (
    D,
    Inputs,
    Parameters,
    S,
    book,
    i,
    input_at,
    is_sign,
    j,
    label_at,
    n,
    random_signs,
    sigma,
    theta,
    x,
    x_i,
    y,
    y_i,
    z,
)
from .properties import eta

f, kernel = function("f", Parameters, Inputs, Reals), function("kappa", Inputs, Inputs, Reals)
a, points = symbols("a", Sequences(Reals)), symbols("u", Sequences(Inputs))


def is_short(function_of: Any, product_of: Any) -> Any:
    form = Sum(Sum(a[i] * a[j] * product_of(points[i], points[j]), (j, 1, n)), (i, 1, n))
    return Sum(a[i] * function_of(points[i]), (i, 1, n)) ** 2 <= form


features = function("phi", Inputs, Vectors("d"))
w, total = symbols("w t", Vectors("d"))


def adds_up(count: Any) -> Any:
    return ForAll(w, Eq(Sum(a[i] * (w @ features(points[i])), (i, 1, count)), w @ total))


@book.lemma(
    "combination", Exists(total, adds_up(n)), given=[n >= 0], title="A combination of feature vectors"
)
def combination(proof: Script) -> None:
    """Add them one at a time."""
    proof.have(Exists(total, adds_up(0)), by=exhibit(zero(Vectors("d"))))
    with proof.fix(k, given=[k >= 0, Exists(total, adds_up(k))]):
        proof.obtain(total, adds_up(k))
        longer, term = total + a[k + 1] * features(points[k + 1]), Lambda(i, a[i] * (w @ features(points[i])))
        with proof.fix(w):
            proof.have(Eq(Sum(term(i), (i, 1, k + 1)), w @ longer))
        proof.have(Exists(total, adds_up(k + 1)), by=exhibit(longer))
    proof.conclude(induction(n, 0))


@book.lemma(
    "unit-ball",
    is_short(lambda u: w @ features(u), lambda u, v: features(u) @ features(v)),
    given=[n >= 0, w @ w <= 1],
    title="A weight vector of norm at most 1 is in the kernel's unit ball",
)
def unit_ball(proof: Script) -> None:
    """This is the Cauchy-Schwarz inequality. So the margin bound covers every explicit feature map."""
    proof.obtain(total, adds_up(n), by=combination)
    with proof.fix(i):
        inner = Sum(a[j] * (features(points[i]) @ features(points[j])), (j, 1, n))
        proof.have(Eq(a[i] * inner, a[i] * (total @ features(points[i]))))
    proof.start(Sum(a[i] * (w @ features(points[i])), (i, 1, n)) ** 2)
    proof.eq((w @ total) ** 2)
    proof.le((w @ w) * (total @ total), by=toolbox.cauchy_schwarz_vectors(w=w, v=total))
    proof.le(total @ total)
    proof.eq(Sum(a[i] * (total @ features(points[i])), (i, 1, n)))
    proof.eq(Sum(a[i] * inner, (i, 1, n)))


has_norm_at_most_one = define(
    r"\lVert f_{#1} \rVert_\kappa \le 1", ForAll((a, points), is_short(lambda u: f(theta, u), kernel)), theta
)
in_the_ball = [Exists(theta, F(theta)), ForAll(theta, has_norm_at_most_one(theta), where=F(theta))]
margins = Functions(
    r"y\mathcal{F}", y * f(theta, x), F(theta), point=z, points=S, at_point=y_i * f(theta, x_i)
)
gram_trace = define(r"\operatorname{tr}\mathbf{K}", Sum(kernel(x_i, x_i), (i, 1, n)))

u, v = symbols("u v")
# The functions x and -x on the line, and a law on which each of them errs.
on_a_line = {
    f: Lambda((k, u), (2 * k + 1) * u),
    F: Lambda(k, between(k, -1, 0)),
    kernel: Lambda((u, v), u * v),
    D: finite([(pair(1, 1), Rational(3, 4)), (pair(Rational(1, 2), -1), Rational(1, 4))]),
}
one_draw = {**on_a_line, n: 1}


@book.lemma(
    "ball-complexity",
    margins.signed_complexity() <= 2 * sqrt(gram_trace) / n,
    given=[n >= 1, *in_the_ball, each(is_sign(y_i), n)],
    title="The complexity of the unit ball",
    example=one_draw,
)
def ball_complexity(proof: Script) -> None:
    """No function in the ball correlates with the signs by more than the length of the signed sum of the
    features. The mean square of that length is the trace."""
    entry = y_i * label_at(j) * kernel(x_i, input_at(j))
    form, fit = (
        Sum(Sum(sigma[i] * sigma[j] * entry, (j, 1, n)), (i, 1, n)),
        Sum(sigma[i] * y_i * f(theta, x_i), (i, 1, n)),
    )
    signed_labels, inputs = sequence(sigma[i] * y_i, i), sequence(x_i, i)
    with proof.fix(sigma):
        with proof.fix(theta, given=[F(theta)]) as each_member:
            proof.show(fit**2 <= form, by=specialise(in_the_ball[1], theta, signed_labels, inputs))
            proof.have(fit <= sqrt(form))
            proof.show(margins.correlation() <= 2 * sqrt(form) / n)
        proof.obtain(eta, F(eta))
        proof.show(form >= 0, by=specialise(each_member, eta))
        proof.show(margins.signed_best() <= 2 * sqrt(form) / n)
    proof.start(E(form, random_signs))
    proof.eq(Sum(entry.subs(j, i), (i, 1, n)), by=toolbox.signed_form(K=Lambda((i, j), entry)))
    proof.eq(gram_trace)
    proof.start(margins.signed_complexity())
    proof.le(2 * E(sqrt(form), random_signs) / n)
    proof.le(2 * sqrt(gram_trace) / n, by=toolbox.jensen_sqrt(X=form).under(*random_signs))
