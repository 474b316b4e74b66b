"""Properties 1 to 5 of the empirical Rademacher complexity. All but the fourth hold for each vector of
signs."""

from typing import Any

from proofbook import *
from proofbook import toolbox

from .complexity import FINITE_READING, F, Functions, G, Points, S, any_f, any_g, f, g, is_finite, z
from .labellings import each, k, m
from .notation import CLASS_READING, Parameters, book, i, j, n, random_signs, sigma, theta
from .one_function import alone, h, noise_level, one_correlation

AT = "Properties of empirical Rademacher complexity"
READINGS = [CLASS_READING, FINITE_READING]
c, eta = symbols("c"), symbols("eta", Parameters)
size = abs(any_f.correlation())

same_function = ForAll(z, Eq(f(theta, z), g(eta, z)))


@book.theorem(
    "rademacher-subset",
    any_f.complexity() <= any_g.complexity(),
    given=[
        n >= 1,
        ForAll(theta, Exists(eta, same_function, where=G(eta)), where=F(theta)),
        Exists(theta, F(theta)),
        defined(any_g.complexity()),
    ],
    title="A larger class fits noise better",
    number="Property 1",
    at=f"{AT}, 1",
    readings=READINGS,
    example={f: Lambda((theta, z), 1), g: Lambda((theta, z), 1)},
)
def rademacher_subset(proof: Script) -> None:
    """Whichever function fits the signs best in the smaller class is also in the larger."""
    with proof.almost_surely(*random_signs):
        with proof.fix(theta, given=[F(theta)]):
            proof.obtain(eta, G(eta) & same_function)
            proof.have(Eq(any_f.correlation(), any_g.correlation().subs(theta, eta)))
            proof.have(size <= any_g.best(), by=any_g.includes(eta))
        proof.have(any_f.best() <= any_g.best())


scaled = any_f.mapped(r"c\mathcal{F}", c * f(theta, z))


@book.theorem(
    "rademacher-scaling",
    Eq(scaled.complexity(), abs(c) * any_f.complexity()),
    given=is_finite,
    title="Scaling a class scales its complexity",
    number="Property 2",
    at=f"{AT}, 2",
    readings=READINGS,
)
def rademacher_scaling(proof: Script) -> None:
    """Every correlation is multiplied by c, and the absolute value forgets the sign of c."""
    with proof.almost_surely(*random_signs):
        with proof.fix(theta, given=[F(theta)]):
            proof.show(Eq(abs(scaled.correlation()), abs(c) * size))
            proof.show(abs(scaled.correlation()) <= abs(c) * any_f.best())
        proof.have(scaled.best() <= abs(c) * any_f.best())
        with proof.assume(Ne(c, 0)):
            with proof.fix(theta, given=[F(theta)]):
                proof.have(size <= scaled.best() / abs(c))
            proof.have(any_f.best() <= scaled.best() / abs(c))
        proof.obtain(eta, F(eta))
        proof.have(scaled.best() >= 0, by=scaled.includes(eta))
        proof.have(Eq(scaled.best(), abs(c) * any_f.best()))


# A member of the sum of m classes is a choice of one parameter from each.
f_k, F_k = function("g", Integers, Parameters, Points, Reals), function("G", Integers, Parameters, Statements)
choice = symbols("t", Sequences(Parameters))
kth = Functions(r"\mathcal{F}_k", f_k(k, theta, z), F_k(k, theta))


def chooses(count: Any) -> Any:
    return each(F_k(k, choice[k]), count, k)


summed = Functions(
    r"\textstyle\sum_k \mathcal{F}_k", Sum(f_k(k, choice[k], z), (k, 1, m)), chooses(m), choice
)
sum_of_complexities = Sum(kth.complexity(), (k, 1, m))
all_finite = [n >= 1, m >= 1, each(defined(kth.complexity()), m, k)]


def have_members(count: Any) -> Any:
    return each(Exists(theta, F_k(k, theta)), count, k)


@book.lemma(
    "finite-choice",
    Implies(have_members(m), Exists(choice, chooses(m))),
    given=[m >= 0],
    title="A member can be chosen from each of m classes",
)
def finite_choice(proof: Script) -> None:
    """Choose them one after the other."""
    proof.have(Exists(choice, chooses(0)))
    with (
        proof.fix(j, given=[j >= 0, Implies(have_members(j), Exists(choice, chooses(j)))]),
        proof.assume(have_members(j + 1)),
    ):
        proof.have(have_members(j))
        proof.obtain(choice, chooses(j))
        proof.obtain(eta, F_k(j + 1, eta))
        is_new = indicator(k > j)
        chosen = If(Eq(is_new, 1), eta, choice[k])
        with proof.fix(k, given=[between(k, 1, j + 1)]):
            with proof.assume(k <= j):
                proof.have(F_k(k, chosen))
            with proof.assume(k > j):
                proof.have(F_k(k, chosen))
            proof.have(F_k(k, chosen))
        proof.have(Exists(choice, chooses(j + 1)), by=exhibit(sequence(chosen, k)))
    proof.conclude(induction(m, 0))


@book.theorem(
    "rademacher-sum",
    summed.complexity() <= sum_of_complexities,
    given=all_finite,
    title="The complexity of a sum of classes",
    number="Property 3",
    at=f"{AT}, 3",
    readings=[*READINGS, "The transcribed < is read as ≤."],
)
def rademacher_sum(proof: Script) -> None:
    """A sum's correlation is the sum of the correlations, and each is at most the best in its class."""
    part, bests = kth.correlation().subs(theta, choice[k]), Sum(kth.best(), (k, 1, m))
    with proof.fix(k, given=[between(k, 1, m)]):
        proof.have(defined(kth.complexity()))
        proof.have(almost_surely(defined(kth.best()), random_signs))
    proof.use(toolbox.all_almost_surely(D=sample(signs, n), A=Lambda((k, sigma), defined(kth.best())), n=m))
    with proof.almost_surely(*random_signs):
        proof.have(have_members(m))
        proof.have(Exists(choice, chooses(m)), by=finite_choice)
        with proof.fix(choice, given=[chooses(m)]):
            with proof.fix(k, given=[between(k, 1, m)]):
                proof.have(abs(part) <= kth.best())
            term = Lambda((i, k), 2 * sigma[i] * f_k(k, choice[k], S[i]) / n)
            proof.start(abs(summed.correlation()))
            proof.le(Sum(abs(part), (k, 1, m)), by=toolbox.double_sum_triangle(g=term))
            proof.le(bests)
        proof.have(summed.best() <= bests)
    proof.start(summed.complexity())
    proof.le(E(bests, random_signs))
    proof.eq(sum_of_complexities)


shifted = any_f.mapped(r"\mathcal{F} + h", f(theta, z) + h(z))


@book.theorem(
    "rademacher-shift",
    shifted.complexity() <= any_f.complexity() + noise_level,
    given=is_finite,
    title="Adding one function to a class",
    number="Property 4",
    at=f"{AT}, 4",
    readings=READINGS,
)
def rademacher_shift(proof: Script) -> None:
    """The added function contributes its own correlation with the signs, whichever member is chosen."""
    bound = any_f.best() + abs(alone.correlation())
    with proof.almost_surely(*random_signs):
        with proof.fix(theta, given=[F(theta)]):
            proof.have(abs(shifted.correlation()) <= bound)
        proof.have(shifted.best() <= bound)
    proof.start(shifted.complexity())
    proof.le(any_f.complexity() + E(abs(alone.correlation()), random_signs))
    proof.le(any_f.complexity() + noise_level, by=one_correlation)


# A member of the hull is a number of terms, and a sequence of weights with their parameters.
mix = symbols("p", Pairs(Reals, Sequences(Pairs(Reals, Parameters))))
terms, weight, mixed = floor(first(mix)), first(second(mix)[k]), second(second(mix)[k])
total_weight = Sum(weight, (k, 1, terms))
hull = Functions(
    r"\operatorname{conv}\mathcal{F}",
    Sum(weight * f(mixed, z), (k, 1, terms)),
    each((weight >= 0) & F(mixed), terms, k) & Eq(total_weight, 1),
    mix,
)
slope, place = symbols("a x")


@book.theorem(
    "rademacher-hull",
    Eq(any_f.complexity(), hull.complexity()),
    given=is_finite,
    title="The convex hull fits noise no better",
    number="Property 5",
    at=f"{AT}, 5",
    readings=[*READINGS, "The hull holds the convex combinations of any finite number of members."],
    # The members are 0, 2z and 2z again. The trial mixture is of the last two.
    tests=[
        {
            F: Lambda(slope, Eq(slope, 0) | Eq(slope, 1) | Eq(slope, 2)),
            f: Lambda((slope, place), slope * (3 - slope) * place),
            S: sequence(k, k),
            n: 3,
            mix: pair(2, sequence(pair(Rational(1, 2), k), k)),
        }
    ],
)
def rademacher_hull(proof: Script) -> None:
    """An average of correlations is no larger than the largest of them, and each member is in the hull."""
    part = weight * any_f.correlation().subs(theta, mixed)

    def itself(member: Any) -> Any:
        return pair(1, sequence(pair(1, member), k))

    with proof.almost_surely(*random_signs):
        with proof.fix(mix, given=[hull.is_member]):
            with proof.fix(k, given=[between(k, 1, terms)]):
                proof.have(size.subs(theta, mixed) <= any_f.best())
                proof.have(abs(part) <= weight * any_f.best())
            term = Lambda((i, k), 2 * sigma[i] * weight * f(mixed, S[i]) / n)
            proof.start(abs(hull.correlation()))
            proof.le(Sum(abs(part), (k, 1, terms)), by=toolbox.double_sum_triangle(g=term, m=terms))
            proof.le(Sum(weight * any_f.best(), (k, 1, terms)))
            proof.eq(total_weight * any_f.best())
            proof.eq(any_f.best())
        proof.obtain(eta, F(eta))
        proof.have(Exists(mix, hull.is_member), by=exhibit(itself(eta)))
        proof.have(hull.best() <= any_f.best())
        with proof.fix(theta, given=[F(theta)]):
            proof.have(size <= hull.best(), by=hull.includes(itself(theta)))
        proof.have(Eq(any_f.best(), hull.best()))
