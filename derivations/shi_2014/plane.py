"""Half-planes shatter three points and no four."""

from proofbook import *

from .dimension import interpolation_shatters
from .growth import missing_labelling
from .labellings import m, v
from .linear import affine_in, vc_affine
from .notation import SIGN_READING, book, i

half_planes = affine_in(2)
x = half_planes.points
PLANE_READINGS = ["The linear decision functions are the half-planes sgn(⟨w, x⟩ + b).", SIGN_READING]


@book.claim(
    "growth-three-points",
    Eq(half_planes.growth(3), 8),
    title="Half-planes shatter three points",
    at="Growth function, S(3) = 8",
    readings=[*PLANE_READINGS, "The transcription lacks the picture, so the three points are ours."],
)
def growth_three_points(proof: Script) -> None:
    """A plane can be laid through any three heights above the corners of a triangle."""
    triangle = sequence(vector(indicator(Eq(i, 1)), indicator(Eq(i, 2))), i)
    with proof.fix(v):
        proof.have(half_planes.fits(v, triangle, 3), by=exhibit(pair(vector(v[1] - v[3], v[2] - v[3]), v[3])))
    proof.conclude(interpolation_shatters(f=half_planes.values, x=triangle, n=3))


vc_plane = book.claim(
    "vc-plane",
    half_planes.has_vc_dimension(3),
    by=vc_affine(d=2),
    title="Half-planes have VC dimension 3",
    at="VC dimension (1)",
    readings=PLANE_READINGS,
    intuition="A half-plane has three free coefficients.",
)


@book.claim(
    "growth-four-points",
    half_planes.growth(4) < 2**4,
    title="Half-planes shatter no four points",
    at="Growth function, S(4) < 2⁴",
    readings=[*PLANE_READINGS, "The slide argues by a picture, which the transcription lacks."],
)
def growth_four_points(proof: Script) -> None:
    """Any four points of the plane are affinely dependent, and that rules out one labelling of them."""
    proof.conclude([vc_plane, specialise(ForAll(m, half_planes.growth(m) < 2**m, where=m > 3), 4)])


alternating = sequence(If(Eq(i, 1) | Eq(i, 3), 1, -1), i)
in_a_row = sequence(vector(i, 0), i)
three_in_a_row = Instance(
    {x: in_a_row, m: 3},
    by=[missing_labelling(**half_planes.as_family, x=in_a_row, sigma=alternating, n=3), growth_three_points],
)


one_set_decides = book.claim(
    "one-set-bounds-growth",
    half_planes.growth(m) < 2**m,
    given=[m >= 0, half_planes.labellings(x, m) < 2**m],
    title="One set of points that is not shattered bounds the growth function",
    readings=["The slide does not state this rule. A student might take it from the picture."],
    intuition="Three points in a row are not shattered, yet S(3) = 8.",
    counterexample=three_in_a_row,
)
book.finding(
    "one-picture-is-not-enough",
    one_set_decides,
    severity="remark",
    at="Growth function, S(4) < 2⁴",
    title="The picture of four points illustrates S(4) < 2⁴, and a proof must cover every four points",
    why="The growth function is a supremum over all sets of points, so one set that is not shattered does "
    "not bound it. The slide's conclusion is true, since every four points of the plane are affinely "
    "dependent.",
    evidence=growth_four_points,
    transcription="The picture is missing from the transcription, and may show more than one set.",
)
