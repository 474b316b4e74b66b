"""The VC dimension of linear classifiers, with a bias and without, and the lecture's points in the plane."""

from proofbook import *
from proofbook import toolbox

from .dimension import dependence_forbids, interpolation_shatters
from .growth import missing_labelling
from .labellings import SignsOf, each, m, v
from .notation import SIGN_READING, book, i


def linear_in(size: str | int) -> SignsOf:
    w, u = symbols("w u", Vectors(size))
    return SignsOf(r"\mathcal{L}", Vectors(size), w, u, w @ u)


def affine_in(size: str | int) -> SignsOf:
    plane, u = symbols("theta", Pairs(Vectors(size), Reals)), symbols("u", Vectors(size))
    return SignsOf(r"\mathcal{A}", Vectors(size), plane, u, first(plane) @ u + second(plane))


d, linear, affine = dim("d"), linear_in("d"), affine_in("d")
w, x, basis = linear.parameter, linear.points, symbols("e", Sequences(Vectors("d")))
takes_any_values = ForAll(v, linear.fits(v, basis, d))


@book.theorem(
    "vc-affine",
    affine.has_vc_dimension(d + 1),
    title="Linear classifiers with a bias have VC dimension d + 1",
    number="VC dimension, linear",
    at="VC dimension (4), first item",
    readings=["A bias is added to the printed ⟨x, w⟩, as in the pictures of the plane.", SIGN_READING],
)
def vc_affine(proof: Script) -> None:
    """The functions ⟨w, x⟩ + b have d + 1 free coefficients. They take any values on a basis together with
    the origin, and their values at any more points obey a linear relation."""
    proof.obtain(basis, takes_any_values, by=toolbox.linear_interpolation(d=d))
    points = sequence(indicator(i <= d) * basis[i], i)
    with proof.fix(v):
        relative = sequence(v[i] - v[d + 1], i)
        proof.obtain(w, each(Eq(w @ basis[i], relative[i]), d), by=specialise(takes_any_values, relative))
        proof.have(affine.fits(v, points, d + 1), by=exhibit(pair(w, v[d + 1])))
    with proof.fix(m, given=[m > d + 1]):
        with proof.fix(x):
            proof.have(affine.is_dependent(x, m), by=toolbox.affine_dependence)
        proof.use(dependence_forbids(f=affine.values, n=m))
    proof.conclude(interpolation_shatters(f=affine.values, x=points, n=d + 1))


@book.theorem(
    "vc-linear-repaired",
    linear.has_vc_dimension(d),
    title="Linear classifiers without a bias have VC dimension d",
    readings=[SIGN_READING],
)
def vc_linear_repaired(proof: Script) -> None:
    """Without the bias there is one free coefficient fewer."""
    proof.obtain(basis, takes_any_values, by=toolbox.linear_interpolation(d=d))
    with proof.fix(m, given=[m > d]):
        with proof.fix(x):
            proof.have(linear.is_dependent(x, m), by=toolbox.dependent_vectors)
        proof.use(dependence_forbids(f=linear.values, n=m))
    proof.conclude(interpolation_shatters(f=linear.values, x=basis, n=d))


on_a_line = Instance({d: 1})


@on_a_line
def no_two_points_are_shattered(proof: Script) -> None:
    line = linear_in(1)
    x = line.points
    with proof.fix(x):
        missing = sequence(If(Eq(i, 2) & (x[1] @ x[2] > 0), 1, -1), i)
        proof.use(missing_labelling(**line.as_family, x=x, sigma=missing, n=2))
    proof.have(line.growth(2) <= 3)


vc_linear = book.claim(
    "vc-linear",
    linear.has_vc_dimension(d + 1),
    title="Linear classifiers without a bias have VC dimension d + 1",
    readings=[
        "The classifier is the sign of ⟨x, w⟩, without the bias that the lecture understands.",
        SIGN_READING,
    ],
    intuition="On a line, two points on the same side of the origin always get the same label, and two on "
    "opposite sides are never both negative.",
    counterexample=on_a_line,
)
book.finding(
    "linear-needs-a-bias",
    vc_linear,
    severity="remark",
    at="VC dimension (4), first item",
    title="The VC dimension d + 1 counts a bias term, which the formula ⟨x, w⟩ does not show",
    why="The lecture's linear classifiers have a bias: it gives h = 3 in the plane. So the line is true. A "
    "reader who takes ⟨x, w⟩ literally should know that without the bias the dimension is d.",
    evidence=[vc_affine, vc_linear_repaired],
    concerns=vc_affine,
)
