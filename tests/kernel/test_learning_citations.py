"""Exact finite tests of what is cited for learning theory, and of the basic facts that go with it."""

from fractions import Fraction
from itertools import combinations, product
from math import comb, prod
from random import Random

import pytest
from flint import fmpz_mat

from proofbook.kernel import FACTS
from proofbook.kernel.facts import shattering, symmetrisation
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import call, lam, make, num, substitute, var
from proofbook.numerics.evaluator import Evaluator

i, k, u = var("i", s.INT), var("k", s.INT), var("u")


def value(term, **values):
    """The mpmath evaluator shares nothing with the kernel, and is exact on rational numbers."""
    evaluator = Evaluator(30)
    evaluator.steps_each = 10**7
    return evaluator.value(term, {x: values[x.name] for x in term.free})


def table(index, entries):
    return b.total([b.indicator(b.Eq(index, place)) * entry for place, entry in entries])


def shattered_sets(points):
    """For each family, as a mask of labellings, the mask of the sets of points that it shatters."""
    result = [0] * 2**2**points
    for chosen in range(2**points):
        traces = [0]
        for labelling in range(2**points):
            traces += [seen | 1 << (labelling & chosen) for seen in traces]
        for family, seen in enumerate(traces):
            result[family] |= (seen == traces[-1]) << chosen
    return result


def test_the_split_holds_for_every_family_on_four_points():
    on_three, on_four = shattered_sets(3), shattered_sets(4)
    largest = [0] * 5
    for family, shattered in enumerate(on_four):
        without_last, with_last = family & 255, family >> 8
        first_three, both_ways = without_last | with_last, without_last & with_last
        assert family.bit_count() == first_three.bit_count() + both_ways.bit_count()
        assert on_three[both_ways] << 8 & ~shattered == 0
        dimension = max([chosen.bit_count() for chosen in range(16) if shattered >> chosen & 1] or [0])
        largest[dimension] = max(largest[dimension], family.bit_count())
    assert largest == [sum(comb(4, size) for size in range(h + 1)) for h in range(5)]


@pytest.mark.parametrize("family", range(16))
def test_the_cited_terms_count_labellings_and_some_subclass_makes_up_the_count(family):
    """The evaluator runs through every subclass H of three classifiers on two points."""
    theta, members = var("theta", s.INT), [row for row in range(4) if family >> row & 1][:3]
    signs = [
        (place, b.ite(b.Eq(u, 1), 1 if row & 1 else -1, 1 if row & 2 else -1))
        for place, row in enumerate(members, 1)
    ]
    evaluator = Evaluator(30, {shattering.Theta: s.INT, shattering.X: s.REAL})
    evaluator.small_spaces, evaluator.steps_each = [shattering.Theta], 10**6
    point = {
        shattering.g: lam(theta, lam(u, table(theta, signs) if signs else 1)),
        shattering.G: lam(theta, b.between(theta, 1, len(members))),
        shattering.x: make("sequence", lam(i, i)),
        shattering.n: Fraction(1),
    }
    count = shattering.labellings(shattering.G, shattering.x, shattering.n + 1)
    assert evaluator.value(count, point) == len(members)
    (split,) = FACTS["one_point_split"].shown.statement.args
    counts = call(split, shattering.H).args[0]
    assert evaluator.accepts(b.Exists(shattering.H, counts), point)


def is_separable(plus, minus):
    """Two sets of whole points in a 4 by 4 grid that a line separates are separated along a small normal."""
    return not (plus and minus) or any(
        min(a * x + c * y for x, y in plus) > max(a * x + c * y for x, y in minus)
        for a, c in product(range(-6, 7), repeat=2)
    )


@pytest.mark.parametrize(
    ("points", "count"),
    [
        ([(0, 0), (1, 0), (0, 1)], 8),
        ([(0, 0), (1, 0), (2, 0)], 6),
        ([(0, 0), (1, 0), (0, 1), (1, 1)], 14),
        ([(0, 0), (3, 0), (0, 3), (1, 1)], 14),
    ],
)
def test_dependence_rules_out_the_labellings_that_no_line_gives(points, count):
    missing = {
        labels
        for labels in product((-1, 1), repeat=len(points))
        if not is_separable(
            *[[p for p, y in zip(points, labels, strict=True) if y == side] for side in (1, -1)]
        )
    }
    assert 2 ** len(points) - len(missing) == count
    relations, nullity = fmpz_mat([[*p, 1] for p in points]).transpose().nullspace()
    assert nullity == bool(missing)
    if nullity:
        labels = tuple(1 if relations[row, 0] > 0 else -1 for row in range(len(points)))
        assert missing == {labels, tuple(-y for y in labels)}


def test_every_three_small_vectors_of_the_plane_are_dependent_as_cited():
    (body,) = FACTS["linear_dependence"].shown.statement.args
    vectors = list(product((-1, 0, 1), repeat=2))
    for rows in combinations(vectors, 3):
        relations, _ = fmpz_mat([list(row) for row in rows]).transpose().nullspace()
        found = [int(relations[row, 0]) for row in range(3)]
        found = found if max(found) > 0 else [-c for c in found]
        entries = table(i, [(place, table(k, enumerate(row, 1))) for place, row in enumerate(rows, 1)])
        statement = call(body, make("sequence", lam(i, table(i, enumerate(found, 1)))))
        assert value(b.indicator(statement), a=lam(i, lam(k, entries)), m=Fraction(3), k=Fraction(2)) == 1


@pytest.mark.parametrize(("d", "p"), [(1, 0), (1, 2), (1, 5), (2, 1), (2, 2), (2, 3), (3, 2), (3, 3)])
def test_the_polynomial_kernel_has_the_cited_rank(d, p):
    # A polynomial of degree p is fixed by its values on a grid with more than p places a side.
    grid = list(product(range(p + 1), repeat=d)) + [(-1,) * d]
    gram = [[(sum(map(prod, zip(x, w, strict=True))) + 1) ** p for w in grid] for x in grid]
    assert fmpz_mat(gram).rank() == comb(d + p, p) < len(grid)


def symmetrised(rows, chance, n, phi):
    """Both sides of the citation for a class of functions of a coin, over all samples and all signs."""
    theta, fact = var("theta", s.INT), symmetrisation
    values = table(theta, [(place, table(u, enumerate(row))) for place, row in enumerate(rows, 1)])
    statement = substitute(
        FACTS["symmetrisation"].shown.statement,
        {
            fact.f: lam(theta, lam(u, values)),
            fact.G: lam(theta, b.between(theta, 1, len(rows))),
            fact.D: make("finite", 1 - chance, 0, chance, 1),
            fact.n: num(n),
            fact.phi: lam(u, phi),
        },
        {fact.A: s.REAL, fact.Theta: s.INT},
    )
    return tuple(map(value, statement.args))


def test_symmetrisation_holds_over_all_sign_vectors():
    random = Random(0)
    for _ in range(40):
        rows = [(random.randint(-2, 2), random.randint(-2, 2)) for _ in range(random.randint(1, 3))]
        phi = random.choice([u, b.Max(u, 0) ** 2, b.Max(u, 1), b.Max(u, 3 * u)])
        left, right = symmetrised(rows, Fraction(random.randint(1, 9), 10), random.randint(1, 3), phi)
        assert left <= right


def test_symmetrisation_needs_its_factor_and_a_convex_function():
    assert symmetrised([(1, 0), (0, 1)], Fraction(1, 2), 1, u) == (Fraction(1, 2), 1)
    left, right = symmetrised([(1, 1)], Fraction(1, 2), 1, b.Min(u, 0))
    assert left > right
    # Without the factor 2, the right side would be 1 here.
    rare = symmetrised([(1, -1)], Fraction(1, 10), 1, b.Max(u, 1))
    assert rare[0] <= rare[1] and rare[0] > 1


@pytest.mark.parametrize("name", ["pascal_rule", "pascal_triangle"])
def test_pascals_triangle_inside_and_outside(name):
    for row, place in product(range(-3, 7), repeat=2):
        at = {"n": Fraction(row), "x": Fraction(row, 2), "k": Fraction(place)}
        assert value(b.indicator(FACTS[name].formula), **at) == 1


@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_standard_basis_is_orthonormal_and_a_repeated_vector_is_not(size):
    sorts = {s.dimension("n"): s.dimension(size)}
    (body,) = substitute(FACTS["orthonormal_basis"].formula, {}, sorts).args
    for index, holds in ((i, True), (num(1), size == 1)):
        entry = make("vector", *[b.indicator(b.Eq(index, place + 1)) for place in range(size)])
        assert value(b.indicator(call(body, make("sequence", lam(i, entry))))) == holds
