"""The VC dimension of linear classifiers, with a bias and without, and the lecture's points in the plane."""

from proofbook import *
from proofbook import toolbox

from .dimension import dependence_forbids, interpolation_shatters
from .growth import missing_labelling
from .labellings import SignsOf, c, each, is_nontrivial, m, v
from .notation import SIGN_READING, book, i, j


def linear_in(size: str | int) -> SignsOf:
    w, u = symbols("w u", Vectors(size))
    return SignsOf(r"\mathcal{L}", Vectors(size), w, u, w @ u)


def affine_in(size: str | int) -> SignsOf:
    plane, u = symbols("theta", Pairs(Vectors(size), Reals)), symbols("u", Vectors(size))
    return SignsOf(r"\mathcal{A}", Vectors(size), plane, u, first(plane) @ u + second(plane))


d, linear, affine = dim("d"), linear_in("d"), affine_in("d")
w, x, basis = linear.parameter, linear.points, symbols("e", Sequences(Vectors("d")))
takes_any_values = ForAll(v, linear.fits(v, basis, d))


@book.lemma("basis-takes-any-values", Exists(basis, takes_any_values), title="Linear functions on a basis")
def basis_takes_any_values(proof: Script) -> None:
    """On an orthonormal basis, the values are the coordinates of the weight vector."""
    is_orthonormal = Eq(basis[i] @ basis[j], indicator(Eq(i, j)))
    orthonormal = ForAll((i, j), is_orthonormal, where=between(i, 1, d) & between(j, 1, d))
    proof.obtain(basis, orthonormal, by=fact("orthonormal_basis")(n=d))
    with proof.fix(v):
        weights = Sum(v[j] * basis[j], (j, 1, d))
        with proof.fix(i, given=[between(i, 1, d)]):
            proof.start(weights @ basis[i])
            proof.eq(Sum(v[j] * (basis[i] @ basis[j]), (j, 1, d)))
            proof.eq(v[i] * Sum(indicator(Eq(j, i)), (j, 1, d)))
            proof.eq(v[i], by=[toolbox.one_term(k=i, n=d), rewrite(Sum(indicator(Eq(j, i)), (j, 1, d)), 1)])
        proof.have(linear.fits(v, basis, d), by=exhibit(weights))
    proof.conclude(exhibit(basis))


components_cancel = each(Eq(Sum(c[i] * x[i][j], (i, 1, m)), 0), d, j)


@book.lemma(
    "dependent-vectors",
    Eq(Sum(c[i] * (w @ x[i]), (i, 1, m)), 0),
    given=[components_cancel],
    title="Linear functions keep a dependence",
    example={m: 0},
)
def dependent_vectors(proof: Script) -> None:
    """Write the inner product in components, and exchange the two sums."""
    term = Lambda((i, j), c[i] * w[j] * x[i][j])
    with proof.fix(i):
        proof.use(fact("dot_components")(u=w, v=x[i]))
    proof.start(Sum(c[i] * (w @ x[i]), (i, 1, m)))
    proof.eq(Sum(Sum(term(i, j), (j, 1, d)), (i, 1, m)))
    proof.eq(Sum(Sum(term(i, j), (i, 1, m)), (j, 1, d)), by=fact("sum_swap")(h=term, a=1, b=m, m=1, n=d))
    proof.eq(0)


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
    proof.obtain(basis, takes_any_values, by=basis_takes_any_values(d=d))
    points, plane = sequence(indicator(i <= d) * basis[i], i), affine.parameter
    with proof.fix(v):
        relative = sequence(v[i] - v[d + 1], i)
        proof.obtain(w, each(Eq(w @ basis[i], relative[i]), d), by=specialise(takes_any_values, relative))
        proof.have(affine.fits(v, points, d + 1), by=exhibit(pair(w, v[d + 1])))
    proof.use(interpolation_shatters(f=affine.values, x=points, n=d + 1))
    with proof.fix(m, given=[m > d + 1]):
        with proof.fix(x):
            entry = Lambda((i, j), If(j <= d, x[i][j], 1))
            cancel = each(Eq(Sum(c[i] * entry(i, j), (i, 1, m)), 0), d + 1, j)
            proof.obtain(c, is_nontrivial(m) & cancel, by=toolbox.linear_dependence(a=entry, k=d + 1))
            proof.have(Eq(Sum(c[i], (i, 1, m)), 0), by=[specialise(cancel, d + 1)])
            with proof.fix(j, given=[between(j, 1, d)]):
                proof.start(Sum(c[i] * x[i][j], (i, 1, m)))
                proof.eq(Sum(c[i] * entry(i, j), (i, 1, m)))
                proof.eq(0)
            with proof.fix(plane):
                proof.have(
                    Eq(Sum(c[i] * affine.value_at(x[i]), (i, 1, m)), 0), by=dependent_vectors(w=first(plane))
                )
            proof.have(affine.is_dependent(x, m), by=exhibit(c))
        proof.use(dependence_forbids(f=affine.values, n=m))


@book.theorem(
    "vc-linear-repaired",
    linear.has_vc_dimension(d),
    title="Linear classifiers without a bias have VC dimension d",
    readings=[SIGN_READING],
)
def vc_linear_repaired(proof: Script) -> None:
    """Without the bias there is one free coefficient fewer."""
    proof.obtain(basis, takes_any_values, by=basis_takes_any_values(d=d))
    proof.use(interpolation_shatters(f=linear.values, x=basis, n=d))
    with proof.fix(m, given=[m > d]):
        with proof.fix(x):
            dependence = toolbox.linear_dependence(a=Lambda((i, j), x[i][j]), k=d)
            proof.obtain(c, is_nontrivial(m) & components_cancel, by=dependence)
            with proof.fix(w):
                proof.use(dependent_vectors)
            proof.have(linear.is_dependent(x, m), by=exhibit(c))
        proof.use(dependence_forbids(f=linear.values, n=m))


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
