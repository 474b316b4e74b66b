"""How many points hyperplanes can shatter with a margin."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .growth import all_labellings
from .labellings import SignsOf, are_signs, each, k, m
from .linear import affine_in, vc_affine
from .notation import book, i, j, n, sigma

d, affine = dim("d"), affine_in("d")
x, plane = affine.points, affine.parameter
R, margin = symbols("R gamma")
w, total = symbols("w t", Vectors("d"))
steps, s = symbols("u", Sequences(Vectors("d"))), symbols("s", Sequences(Reals))


def separates(
    labels: Any, family: SignsOf = affine, points: Any = x, count: Any = m, by: Any = margin
) -> Any:
    normal = first(family.parameter)
    return Eq(normal @ normal, 1) & each(labels[i] * family.value_at(points[i]) >= by, count)


shattered = ForAll(sigma, Exists(plane, separates(sigma)), where=are_signs(sigma, m))
has_radius = Eq(R**2, Sup(x[i] @ x[i], i, between(i, 1, m)))
centred = Eq(Sum(x[i], (i, 1, m)), zero(Vectors("d")))
setting = [m >= 1, margin > 0, has_radius, centred, shattered]
printed_bound = Min(d, ceiling(4 * R**2 / margin**2))
MARGIN_READINGS = [
    "h is the most points that unit normals with a bias separate at margin γ under every labelling.",
    "A bound on h is stated as a bound on every such number of points m.",
    "The points are the features Φ(xᵢ), and their dimension D, which is finite here, is written d.",
    "The square brackets are read as a ceiling, which gives the weakest claim.",
]

two_points = sequence(vector(2 * i - 3), i)
either_side = Instance({d: 1, m: 2, x: two_points, R: 1, margin: 1})


@either_side
def both_are_shattered(proof: Script) -> None:
    line = affine_in(1)
    with proof.fix(sigma, given=[are_signs(sigma, 2)]):
        separating = pair(vector(sigma[2]), sigma[1] + sigma[2])
        proof.have(Exists(line.parameter, separates(sigma, line, two_points, 2, 1)), by=exhibit(separating))


vc_margin = book.claim(
    "vc-margin",
    m <= printed_bound,
    given=setting,
    title="At margin γ, h is at most min(D, 4R²/γ²)",
    number="VC dimension, margin",
    reading="γ is the distance from the hyperplane",
    at="VC dimension (4), fourth item",
    readings=MARGIN_READINGS,
    intuition="On a line, thresholds separate the points −1 and 1 at margin 1 under all four labellings.",
    counterexample=either_side,
)


full_width = book.claim(
    "vc-margin-full-width",
    m <= Min(d, ceiling(4 * R**2 / (2 * margin) ** 2)),
    given=setting,
    title="At a margin of full width 2γ, h is at most min(D, 4R²/(2γ)²)",
    restates=vc_margin,
    reading="γ is the full width of the margin, as the factor 4 suggests",
    readings=[*MARGIN_READINGS, "The slide's γ is written 2γ, so that γ is still the distance."],
    intuition="The same two points are shattered.",
    counterexample=either_side,
)


def balances(count: Any) -> Any:
    """The signs s make the first `count` steps add up to the vector t, which is short."""
    adds_up = ForAll(w, Eq(Sum(s[i] * (w @ steps[i]), (i, 1, count)), w @ total))
    return are_signs(s, count) & adds_up & (total @ total <= Sum(steps[i] @ steps[i], (i, 1, count)))


@book.lemma(
    "short-walk",
    Exists((s, total), balances(n)),
    given=[n >= 0],
    title="Signs that keep a sum of vectors short",
)
def short_walk(proof: Script) -> None:
    """Give each step the sign that does not lead away from the origin."""
    proof.have(Exists((s, total), balances(0)), by=exhibit(sequence(1, i), zero(Vectors("d"))))
    with proof.fix(k, given=[k >= 0, Exists((s, total), balances(k))]):
        proof.obtain((s, total), balances(k))
        last = If(total @ steps[k + 1] > 0, -1, 1)
        longer, end = sequence(If(i <= k, s[i], last), i), total + last * steps[k + 1]
        with proof.fix(w):
            term = Lambda(i, longer[i] * (w @ steps[i]))
            proof.have(Eq(Sum(term(i), (i, 1, k)), Sum(s[i] * (w @ steps[i]), (i, 1, k))))
            proof.have(Eq(Sum(term(i), (i, 1, k + 1)), w @ end))
        square = Lambda(i, steps[i] @ steps[i])
        proof.have(end @ end <= total @ total + square(k + 1))
        proof.have(end @ end <= Sum(square(i), (i, 1, k + 1)))
        proof.have(Exists((s, total), balances(k + 1)), by=exhibit(longer, end))
    proof.conclude(induction(n, 0))


@book.lemma(
    "margin-pairs",
    k * margin**2 <= R**2,
    given=[k >= 1, 2 * k <= m, margin > 0, has_radius, shattered],
    title="At most R²/γ² pairs of points are shattered",
    example=either_side,
)
def margin_pairs(proof: Script) -> None:
    """Give the two points of each pair opposite labels, so that the bias cancels. The differences can be
    signed to have a short sum, yet each of them advances by 2 γ along the normal."""
    apart = sequence(x[i] - x[i + k], i)
    proof.obtain((s, total), balances(k).subs(steps, apart), by=short_walk(u=apart, n=k))
    with proof.fix(i, given=[between(i, 1, m)]):
        proof.have(
            x[i] @ x[i] <= R**2,
            by=toolbox.below_supremum(p=Lambda(j, between(j, 1, m)), f=Lambda(j, x[j] @ x[j]), y=i),
        )
    with proof.fix(i, given=[between(i, 1, k)]):
        proof.have((x[i] @ x[i] <= R**2) & (x[i + k] @ x[i + k] <= R**2))
        proof.have((x[i] + x[i + k]) @ (x[i] + x[i + k]) >= 0)
        proof.have(apart[i] @ apart[i] <= 4 * R**2)
    proof.have(Sum(apart[i] @ apart[i], (i, 1, k)) <= 4 * k * R**2)
    opposite = sequence(If(i <= k, s[i], If(i <= 2 * k, -s[i - k], 1)), i)
    proof.obtain(plane, separates(opposite), by=specialise(shattered, opposite))
    normal = first(plane)
    with proof.fix(i, given=[between(i, 1, k)]):
        proof.have(s[i] * affine.value_at(x[i]) >= margin)
        proof.have(-s[i] * affine.value_at(x[i + k]) >= margin)
        proof.have(s[i] * (normal @ apart[i]) >= 2 * margin)
    proof.have(Sum(s[i] * (normal @ apart[i]), (i, 1, k)) >= 2 * k * margin)
    proof.have(normal @ total >= 2 * k * margin)
    proof.have((2 * k * margin) ** 2 <= 4 * k * R**2)


with book.setting(given=setting, readings=MARGIN_READINGS, example=either_side):

    @book.theorem(
        "vc-margin-radius",
        m <= 4 * R**2 / margin**2,
        given=[m >= 2],
        title="From two points on, h is at most 4R²/γ², as printed",
    )
    def vc_margin_radius(proof: Script) -> None:
        """The points make at most R²/γ² pairs, and at least one."""
        proof.have(floor(m / 2) * margin**2 <= R**2, by=margin_pairs(k=floor(m / 2)))
        proof.have(m <= 4 * floor(m / 2))
        proof.have(m * margin**2 <= 4 * R**2)

    @book.theorem(
        "vc-margin-repaired",
        m <= printed_bound + 1,
        title="At margin γ, h is at most min(D, 4R²/γ²) + 1",
    )
    def vc_margin_repaired(proof: Script) -> None:
        """Points that are shattered with a margin are shattered, so there are at most d + 1. And they make at
        most R²/γ² pairs."""
        with proof.fix(sigma, given=[are_signs(sigma, m)]):
            proof.obtain(plane, separates(sigma))
            proof.have(affine.realises(sigma, x, m), by=exhibit(plane))
        proof.have(m <= d + 1, by=[all_labellings(**affine.as_family, n=m), vc_affine(d=d)])
        with proof.assume(m >= 2):
            proof.have(m <= 4 * R**2 / margin**2, by=vc_margin_radius)
        proof.have(m <= 4 * R**2 / margin**2 + 1)


book.finding(
    "margin-dimension-lacks-one",
    vc_margin,
    full_width,
    severity="minor",
    rank=3,
    at="VC dimension (4), fourth item",
    title="The bound on the VC dimension at a margin has D for D + 1",
    why="The first item of this slide counts a bias. With one, hyperplanes shatter D + 1 points, also with "
    "a margin: on a line, thresholds shatter −1 and 1. Without a bias, as in eq. (4), D is right, but the "
    "first item is then too large by 1. If γ is the distance from the hyperplane, the other branch, 4R²/γ², "
    "holds as printed from two points on, and adding 1 repairs the bound.",
    evidence=vc_margin_radius,
    transcription="The brackets may be a misread ceiling, but no rounding changes the counterexample. "
    "A lost + 1 cannot be ruled out.",
    repair=vc_margin_repaired,
)
book.finding(
    "margin-dimension-is-random",
    concerns=[vc_margin_repaired, vc_margin],
    severity="remark",
    at="VC dimension (4), fourth item",
    title="This h depends on the sample, through R",
    why="The VC bound needs a class that is fixed before the sample is drawn. So this h can go into it only "
    "with a radius that is known beforehand. The margin bound of the later slide has no such need.",
)
