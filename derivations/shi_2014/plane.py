"""Half-planes shatter three points and no four."""

from proofbook import (
    Eq,
    ForAll,
    If,
    Instance,
    Script,
    between,
    exhibit,
    indicator,
    pair,
    sequence,
    specialise,
    vector,
)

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
    readings=[
        *PLANE_READINGS,
        "The transcription lacks the picture. It is taken to show a square whose diagonals have opposite "
        "labels.",
        "The words ‘which means’ are read as a general inference, from one set of points to the growth "
        "function.",
    ],
)
def growth_four_points(proof: Script) -> None:
    """Any four points of the plane are affinely dependent, and that rules out one labelling of them."""
    proof.use(vc_plane)
    proof.conclude(specialise(ForAll(m, half_planes.growth(m) < 2**m, where=m > 3), 4))


alternating = sequence(If(Eq(i, 1) | Eq(i, 3), 1, -1), i)
in_a_row = sequence(vector(i, 0), i)
three_in_a_row = Instance(
    {x: in_a_row, m: 3},
    by=[missing_labelling(**half_planes.as_family, x=in_a_row, sigma=alternating, n=3), growth_three_points],
)


@growth_four_points.printed
def from_one_picture(proof: Script) -> None:
    square = sequence(vector(indicator(between(i, 2, 3)), indicator(i >= 3)), i)
    no_line = missing_labelling(**half_planes.as_family, x=square, sigma=alternating, n=4)
    proof.have(half_planes.labellings(square, 4) < 2**4, by=no_line, at="Growth function, the picture")
    with proof.fix(x, m, given=[m >= 0, half_planes.labellings(x, m) < 2**m]):
        proof.have(
            half_planes.growth(m) < 2**m,
            "which means",
            at="Growth function, S(4) < 2⁴",
            label="one-set",
            counterexample=three_in_a_row,
        )


book.finding(
    "one-picture-is-not-enough",
    growth_four_points.line("one-set"),
    title="One set of four points does not bound the growth function",
    kind="broken-proof",
    why="The growth function is a supremum over all sets of points, so one set that is not shattered does "
    "not bound it. Three points in a row are not shattered either, yet S(3) = 8. The conclusion is true, "
    "since every four points of the plane are affinely dependent.",
    transcription="The picture is missing from the transcription, but the text speaks of one set of points. "
    "It may be meant as an illustration rather than a proof.",
    repair=growth_four_points,
)
