"""The powers (<x, w> + 1)^p of d coordinates span a space of dimension C(d + p, p).

The proofs are by induction on d and p, as Pascal's rule suggests. A dimension of vectors is a sort and allows
no induction, so a point is first a row of coordinates, and the last lemma turns to vectors.
"""

from typing import Any

from proofbook import *
from proofbook.toolbox.base import book
from proofbook.toolbox.bases import basis, combination, coordinates, is_orthonormal
from proofbook.toolbox.elimination import cancels, is_nontrivial, linear_dependence, picked_term
from proofbook.toolbox.extension import each

d, h, i, j, k, l, m, n, p, q = integers("d h i j k l m n p q")
b, s, t = symbols("b s t")
c, w, v, B, Y = symbols("c w v B Y", Sequences(Reals))
x, x_1, x_2, a, a_1, a_2 = function("x x_1 x_2 a a_1 a_2", Integers, Integers, Reals, borel=False)


def over_points(term: Any, count: Any = m) -> Any:
    return Sum(term, (i, 1, count))


def termwise(left: Any, right: Any, low: Any, high: Any) -> Any:
    """The hint that two sums over the points are equal, since their terms are."""
    return fact("sum_congr")(f=Lambda(i, left), g=Lambda(i, right), a=low, b=high)


def form(size: Any, points: Any = x, weights: Any = w) -> Any:
    """The inner product of point i with the weights."""
    return Sum(points(i, j) * weights[j], (j, 1, size))


def annihilates(coefficient: Any, size: Any, degree: Any, points: Any = x, count: Any = m) -> Any:
    """With this coefficient for point i, every power of an affine form adds up to 0."""
    return ForAll(
        (b, w), Eq(over_points(coefficient * (b + form(size, points)) ** degree, count), 0), where=b > 0
    )


moment = over_points(c[i] * Y[i] ** q * B[i] ** (p - q))
along_a_line = over_points(c[i] * (B[i] + t * Y[i]) ** p)


@book.lemma(
    "powers-along-a-line",
    Eq(along_a_line, Sum(binomial(p, q) * t**q * moment, (q, 0, p))),
    given=[p >= 0],
    title="A combination of powers, expanded along a line",
)
def powers_along_a_line(proof: Script) -> None:
    """Apply the binomial theorem at each point, and exchange the two sums."""
    term = Lambda((i, q), c[i] * binomial(p, q) * t**q * Y[i] ** q * B[i] ** (p - q))
    with proof.fix(i):
        printed = Sum(binomial(p, q) * (t * Y[i]) ** q * B[i] ** (p - q), (q, 0, p))
        with proof.fix(q, given=[between(q, 0, p)]):
            proof.have(Eq((t * Y[i]) ** q, t**q * Y[i] ** q))
        proof.start(c[i] * (B[i] + t * Y[i]) ** p)
        proof.eq(c[i] * printed, by=fact("binomial_theorem")(x=t * Y[i], y=B[i], n=p))
        proof.eq(Sum(term(i, q), (q, 0, p)))
    proof.start(along_a_line)
    proof.eq(over_points(Sum(term(i, q), (q, 0, p))))
    proof.eq(Sum(over_points(term(i, q)), (q, 0, p)), by=fact("sum_swap")(h=term, a=1, b=m, m=0, n=p))


f = function("f", Integers, Reals, borel=False)


@book.lemma(
    "first-coefficient",
    Eq(f(1), 0),
    given=[p >= 1, ForAll(t, Eq(Sum(t**q * f(q), (q, 0, p)), 0), where=t >= 0)],
    title="A polynomial that vanishes from 0 on has no linear term",
    example={p: 1, f: Lambda(i, 0)},
)
def first_coefficient(proof: Script) -> None:
    """Near 0 the higher terms are too small to cancel it."""
    rest, size, term = Sum(t**q * f(q), (q, 2, p)), Sum(abs(f(q)), (q, 2, p)), Lambda(q, t**q * f(q))
    proof.have(size >= 0)
    with proof.fix(t, given=[between(t, 0, 1)]) as near_zero:
        with proof.fix(q, given=[between(q, 2, p)]):
            proof.have(between(t**q, 0, t**2))
            proof.have(between(term(q), -(t**2) * abs(f(q)), t**2 * abs(f(q))), by=abbreviate(t**q))
        proof.have(between(rest, -(t**2) * size, t**2 * size))
        proof.have(Eq(Sum(term(q), (q, 0, p)), 0))
        proof.have(abs(f(0) + t * f(1)) <= t**2 * size, by=fact("sum_split")(f=term, a=0, b=p, j=1))
    proof.have(Eq(f(0), 0), by=specialise(near_zero, 0))
    proof.conclude([specialise(near_zero, abs(f(1)) / (1 + size + abs(f(1)))), abbreviate(size)])


@book.lemma(
    "slope-along-a-line",
    Eq(over_points(c[i] * Y[i] * B[i] ** (p - 1)), 0),
    given=[p >= 1, ForAll(t, Eq(along_a_line, 0), where=t >= 0)],
    title="A combination of powers that vanishes along a ray has no slope there",
    example={p: 1, m: 0},
)
def slope_along_a_line(proof: Script) -> None:
    """The slope is the linear term of a polynomial in t."""
    coefficients = Lambda(q, binomial(p, q) * moment)
    with proof.fix(t, given=[t >= 0]):
        proof.have(Eq(along_a_line, 0))
        proof.have(Eq(Sum(t**q * coefficients(q), (q, 0, p)), 0), by=powers_along_a_line)
    proof.have(Eq(coefficients(1), 0), by=first_coefficient(f=coefficients))
    proof.have(binomial(p, 1) >= 1, by=fact("pascal_triangle")(n=p, k=1))


def count_of(size: Any, degree: Any) -> Any:
    return binomial(size + degree, degree)


@book.lemma(
    "count-of-monomials",
    (count_of(d, p) >= 1)
    & Eq(count_of(d, 0), 1)
    & Eq(count_of(0, p), 1)
    & Eq(count_of(d + 1, p + 1), count_of(d, p + 1) + count_of(d + 1, p)),
    given=[d >= 0, p >= 0],
    title="Pascal's rule, for the number of monomials",
)
def count_of_monomials(proof: Script) -> None:
    """A monomial either lacks the last coordinate, or has it as a factor."""
    for top, bottom in ((d + p, p), (d, 0), (p, p)):
        proof.use(fact("pascal_triangle")(n=top, k=bottom))
    proof.use(fact("pascal_rule")(x=d + p + 1, k=p + 1))


# The upper bound: so few linear conditions on the coefficients annihilate every power.


def is_forced(wanted: Any, table: Any, columns: Any) -> Any:
    return ForAll(c, wanted, where=cancels(c, m, columns, table))


def is_cut_out(wanted: Any, number: Any) -> Any:
    return Exists((n, a), Eq(n, number) & is_forced(wanted, a, n))


def lower_powers(coefficient: Any, degree: Any) -> Any:
    """Each term of the binomial expansion in coordinate h + 1 is annihilated."""
    return ForAll(q, annihilates(coefficient * x(i, h + 1) ** q, h, degree - q), where=between(q, 0, degree))


def few_conditions(size: Any) -> Any:
    return ForAll(p, is_cut_out(annihilates(c[i], size, p), count_of(size, p)), where=p >= 0)


@book.lemma(
    "one-condition", few_conditions(0), title="With no coordinate, one condition annihilates every power"
)
def one_condition(proof: Script) -> None:
    """The power is then a constant."""
    with proof.fix(p, given=[p >= 0]):
        ones = Lambda((i, j), 1)
        proof.have(is_forced(annihilates(c[i], 0, p), ones, 1))
        proof.have(
            is_cut_out(annihilates(c[i], 0, p), count_of(0, p)),
            by=[count_of_monomials(d=0), exhibit(1, ones)],
        )


@book.lemma(
    "conditions-for-one-more-coordinate",
    is_cut_out(lower_powers(c[i], k), count_of(h + 1, k)),
    given=[k >= 0, h >= 0, few_conditions(h)],
    title="The conditions for one more coordinate, degree by degree",
    example=Instance({k: 0, h: 0, m: 0, x: Lambda((i, j), 0)}, by=one_condition(m=0, x=Lambda((i, j), 0))),
)
def one_more_coordinate(proof: Script) -> None:
    """Put the conditions for the monomials without the new coordinate beside those for the ones with it."""
    last, (n_1, n_2) = x(i, h + 1), integers("n_1 n_2")
    with proof.assume(true):
        proof.obtain(
            (n_1, a_1),
            Eq(n_1, count_of(h, 0)) & is_forced(annihilates(c[i], h, 0), a_1, n_1),
            by=specialise(few_conditions(h), 0),
        )
        with proof.fix(c, given=[cancels(c, m, n_1, a_1)]), proof.fix(q, given=[between(q, 0, 0)]):
            proof.have(
                annihilates(c[i], h, 0), by=specialise(is_forced(annihilates(c[i], h, 0), a_1, n_1), c)
            )
            proof.have(annihilates(c[i] * last**q, h, 0 - q), by=rewrite(q, 0))
        counts = [count_of_monomials(d=h, p=0), count_of_monomials(d=h + 1, p=0)]
        proof.have(is_cut_out(lower_powers(c[i], 0), count_of(h + 1, 0)), by=[*counts, exhibit(n_1, a_1)])
    with proof.fix(l, given=[l >= 0, is_cut_out(lower_powers(c[i], l), count_of(h + 1, l))]):
        without, with_it = (
            is_forced(annihilates(c[i], h, l + 1), a_1, n_1),
            is_forced(lower_powers(c[i], l), a_2, n_2),
        )
        proof.obtain(
            (n_1, a_1), Eq(n_1, count_of(h, l + 1)) & without, by=specialise(few_conditions(h), l + 1)
        )
        proof.obtain((n_2, a_2), Eq(n_2, count_of(h + 1, l)) & with_it)
        counts = [
            count_of_monomials(d=h, p=l),
            count_of_monomials(d=h, p=l + 1),
            count_of_monomials(d=h + 1, p=l),
        ]
        proof.have((n_1 >= 1) & (n_2 >= 1) & Eq(n_1 + n_2, count_of(h + 1, l + 1)), by=counts)
        table, scaled = (
            Lambda((i, j), If(j <= n_1, a_1(i, j), last * a_2(i, j - n_1))),
            sequence(c[i] * last, i),
        )
        with proof.fix(c, given=[cancels(c, m, n_1 + n_2, table)]):
            for own, coefficients, count, shift in ((a_1, c, n_1, 0), (a_2, scaled, n_2, n_1)):
                with proof.fix(j, given=[between(j, 1, count)]):
                    proof.start(over_points(coefficients[i] * own(i, j)))
                    proof.eq(over_points(c[i] * table(i, j + shift)))
                    proof.eq(0, by=specialise(cancels(c, m, n_1 + n_2, table), j + shift))
            proof.have(annihilates(c[i], h, l + 1), by=specialise(without, c))
            proof.have(lower_powers(scaled[i], l), by=specialise(with_it, scaled))
            with proof.fix(q, given=[between(q, 0, l + 1)]):
                wanted = annihilates(c[i] * last**q, h, l + 1 - q)
                with proof.assume(Eq(q, 0)):
                    proof.have(wanted, by=rewrite(q, 0))
                with proof.assume(q >= 1), proof.fix(b, w, given=[b > 0]):
                    power = (b + form(h)) ** (l + 1 - q)
                    with proof.fix(i):
                        one_factor = rewrite(last**q, last * last ** (q - 1))
                        proof.have(
                            Eq(c[i] * last**q * power, scaled[i] * last ** (q - 1) * power), by=one_factor
                        )
                    proof.start(over_points(c[i] * last**q * power))
                    proof.eq(over_points(scaled[i] * last ** (q - 1) * power))
                    proof.eq(0, by=specialise(lower_powers(scaled[i], l), q - 1, b, w))
                proof.have(wanted, by=cases(Eq(q, 0)))
        proof.have(
            is_cut_out(lower_powers(c[i], l + 1), count_of(h + 1, l + 1)), by=exhibit(n_1 + n_2, table)
        )
    proof.conclude(induction(k, 0))


@book.lemma(
    "few-conditions",
    few_conditions(d),
    given=[d >= 0],
    title="C(d + p, p) linear conditions annihilate every p-th power",
)
def conditions_suffice(proof: Script) -> None:
    """The binomial theorem brings in one more coordinate."""
    proof.use(one_condition)
    with proof.fix(h, given=[h >= 0, few_conditions(h)]) as step, proof.fix(p, given=[p >= 0]):
        forced = is_forced(lower_powers(c[i], p), a, n)
        proof.obtain((n, a), Eq(n, count_of(h + 1, p)) & forced, by=one_more_coordinate(k=p))
        with proof.fix(c, given=[cancels(c, m, n, a)]), proof.fix(b, w, given=[b > 0]):
            line = {"B": sequence(b + form(h), i), "Y": sequence(x(i, h + 1), i), "t": w[h + 1]}
            term = over_points(c[i] * x(i, h + 1) ** q * (b + form(h)) ** (p - q))
            with proof.fix(q, given=[between(q, 0, p)]):
                proof.have(Eq(term, 0), by=specialise(forced, c, q, b, w))
            with proof.fix(i):
                last = fact("sum_last")(f=Lambda(j, x(i, j) * w[j]), a=1, b=h + 1)
                proof.have(Eq(form(h + 1), form(h) + w[h + 1] * x(i, h + 1)), by=last)
            proof.start(over_points(c[i] * (b + form(h + 1)) ** p))
            proof.eq(over_points(c[i] * (b + form(h) + w[h + 1] * x(i, h + 1)) ** p))
            proof.eq(Sum(binomial(p, q) * w[h + 1] ** q * term, (q, 0, p)), by=powers_along_a_line(**line))
            proof.eq(0)
        proof.have(is_cut_out(annihilates(c[i], h + 1, p), count_of(h + 1, p)), by=exhibit(n, a))
    proof.conclude([induction(d, 0), specialise(step, d)])


# The lower bound: at so many points, only zero coefficients annihilate every power.


@book.lemma(
    "degree-falls",
    annihilates(c[i] * (x(i, d) - s), d, p),
    given=[d >= 1, p >= 0, annihilates(c[i], d, p + 1)],
    title="Multiplying the coefficients by an affine function costs one degree",
    example={d: 1, p: 0, m: 0},
)
def degree_falls(proof: Script) -> None:
    """Differentiate along the constant term, and along the weight of the coordinate."""
    known = annihilates(c[i], d, p + 1)
    with proof.fix(b, w, given=[b > 0]):
        start, moved = b + form(d), sequence(w[j] + indicator(Eq(j, d)) * t, j)
        with proof.fix(t, given=[t >= 0]):
            proof.show(Eq(over_points(c[i] * (start + t) ** (p + 1)), 0), by=specialise(known, b + t, w))
            with proof.fix(i):
                picked = picked_term(f=Lambda(j, x(i, j)), r=d, m=d)
                proof.have(Eq(Sum(indicator(Eq(j, d)) * x(i, j), (j, 1, d)), x(i, d)), by=picked)
                proof.have(Eq(form(d, x, moved), form(d) + t * x(i, d)))
                before, after = (
                    c[i] * (start + t * x(i, d)) ** (p + 1),
                    c[i] * (b + form(d, x, moved)) ** (p + 1),
                )
                proof.have(Eq(before, after), by=rewrite(form(d, x, moved), form(d) + t * x(i, d)))
            proof.start(over_points(c[i] * (start + t * x(i, d)) ** (p + 1)))
            proof.eq(over_points(c[i] * (b + form(d, x, moved)) ** (p + 1)))
            proof.eq(0, by=specialise(known, b, moved))
            proof.show(Eq(over_points(c[i] * (start + t * x(i, d)) ** (p + 1)), 0))
        for direction in (1, x(i, d)):
            proof.use(slope_along_a_line(B=sequence(start, i), Y=sequence(direction, i), p=p + 1))
        proof.have(Eq(over_points(c[i] * (x(i, d) - s) * start**p), 0))


def are_independent(points: Any, count: Any, size: Any, degree: Any) -> Any:
    return ForAll(c, each(Eq(c[i], 0), count), where=annihilates(c[i], size, degree, points, count))


def are_many(points: Any, count: Any, size: Any, degree: Any, high: Any) -> Any:
    is_high = ForAll(i, points(i, size) >= high)
    return Eq(count, count_of(size, degree)) & are_independent(points, count, size, degree) & is_high


def many_points(size: Any, degree: Any, high: Any) -> Any:
    """There are enough independent points, whose last coordinate is at least `high`."""
    return Exists((n, x), are_many(x, n, size, degree, high))


@book.lemma(
    "one-independent-point",
    many_points(d, p, s),
    given=[d >= 0, p >= 0, Eq(count_of(d, p), 1)],
    title="One point is independent",
    example={d: 0, p: 0},
)
def one_point(proof: Script) -> None:
    """The constant 1 does not vanish there."""
    point = Lambda((i, j), s)
    with proof.fix(c, given=[annihilates(c[i], d, p, point, 1)]):
        proof.have(Eq(c[1], 0), by=specialise(annihilates(c[i], d, p, point, 1), 1, sequence(0, j)))
    proof.conclude(exhibit(1, point))


@book.lemma(
    "points-in-a-hyperplane",
    annihilates(c[i + n], h, p),
    given=[
        And(h >= 0, p >= 0, m >= 0, n >= 0),
        annihilates(c[i], h + 1, p, a, m + n),
        each(Eq(c[i], 0), n),
        each(each(Eq(a(i + n, j), x(i, j)), h, j), m),
    ],
    title="A relation among points holds among those that it uses, without their last coordinate",
    example={h: 0, p: 0, m: 0, n: 0},
)
def in_the_hyperplane(proof: Script) -> None:
    """Give the last coordinate the weight 0."""
    with proof.fix(b, w, given=[b > 0]):
        short = sequence(If(j <= h, w[j], 0), j)
        term, ours = Lambda(i, c[i] * (b + form(h + 1, a, short)) ** p), c[i + n] * (b + form(h)) ** p
        with proof.fix(i, given=[between(i, 1, m)]):
            entry = Lambda(j, a(i + n, j) * short[j])
            proof.start(form(h))
            proof.eq(Sum(entry(j), (j, 1, h)))
            proof.eq(Sum(entry(j), (j, 1, h + 1)), by=fact("sum_last")(f=entry, a=1, b=h + 1))
            proof.have(Eq(ours, term(i + n)), by=rewrite(Sum(entry(j), (j, 1, h + 1)), form(h)))
        proof.have(Eq(over_points(term(i), n), 0), by=termwise(term(i), 0, 1, n))
        proof.start(over_points(ours))
        proof.eq(over_points(term(i + n)), by=termwise(ours, term(i + n), 1, m))
        proof.eq(Sum(term(i), (i, n + 1, m + n)), by=fact("sum_shift")(f=term, a=n + 1, b=m + n, j=n))
        proof.eq(over_points(term(i), m + n), by=fact("sum_split")(f=term, a=1, b=m + n, j=n))
        proof.eq(0, by=specialise(annihilates(c[i], h + 1, p, a, m + n), b, short))


@book.lemma(
    "points-on-two-levels",
    many_points(h + 1, l + 1, s),
    given=[h >= 0, l >= 0, many_points(h, l + 1, 0), many_points(h + 1, l, s + 1)],
    title="Independent points in a hyperplane, and more above it",
    example=Instance({h: 0, l: 0, s: 0}, by=[one_point(d=0, p=1, s=0), one_point(d=1, p=0, s=1)]),
)
def two_levels(proof: Script) -> None:
    """The affine function that vanishes on the hyperplane picks out the points above it, at one degree
    less."""
    n_1, n_2 = integers("n_1 n_2")
    flat, above = are_independent(x_1, n_1, h, l + 1), are_independent(x_2, n_2, h + 1, l)
    proof.obtain((n_1, x_1), are_many(x_1, n_1, h, l + 1, 0))
    proof.obtain((n_2, x_2), are_many(x_2, n_2, h + 1, l, s + 1))
    counts = [
        count_of_monomials(d=h, p=l),
        count_of_monomials(d=h, p=l + 1),
        count_of_monomials(d=h + 1, p=l),
    ]
    proof.have((n_1 >= 1) & (n_2 >= 1) & Eq(n_1 + n_2, count_of(h + 1, l + 1)), by=counts)
    joined = If(i <= n_2, x_2(i, j), If(j <= h, x_1(i - n_2, j), s))
    is_joined = ForAll((i, j), Eq(a(i, j), joined))
    proof.obtain(a, is_joined, by=exhibit(Lambda((i, j), joined)))
    total = n_1 + n_2
    with proof.fix(c, given=[annihilates(c[i], h + 1, l + 1, a, total)]):
        lifted, later = c[i] * (a(i, h + 1) - s), sequence(c[i + n_2], i)
        lowered = proof.use(degree_falls(x=a, d=h + 1, p=l, m=total))
        with proof.fix(b, w, given=[b > 0]):
            term = Lambda(i, lifted * (b + form(h + 1, a)) ** l)
            with proof.fix(i, given=[i <= n_2]):
                proof.have(Eq(form(h + 1, a), form(h + 1, x_2)))
                same_point = rewrite(form(h + 1, a), form(h + 1, x_2))
                proof.have(Eq(lifted * (b + form(h + 1, x_2)) ** l, term(i)), by=same_point)
            with proof.fix(i, given=[i > n_2]):
                proof.have(Eq(term(i), 0), by=[specialise(is_joined, i, h + 1), rewrite(a(i, h + 1), s)])
            proof.have(Eq(Sum(term(i), (i, n_2 + 1, total)), 0), by=termwise(term(i), 0, n_2 + 1, total))
            proof.start(over_points(lifted * (b + form(h + 1, x_2)) ** l, n_2))
            proof.eq(
                over_points(term(i), n_2), by=termwise(lifted * (b + form(h + 1, x_2)) ** l, term(i), 1, n_2)
            )
            proof.eq(over_points(term(i), total), by=fact("sum_split")(f=term, a=1, b=total, j=n_2))
            proof.eq(0, by=specialise(lowered, b, w))
        with proof.fix(i, given=[between(i, 1, n_2)]):
            proof.have(Eq(lifted, 0), by=specialise(above, sequence(lifted, i), i))
            proof.have(a(i, h + 1) >= s + 1, by=specialise(is_joined, i, h + 1))
            proof.have(Eq(c[i], 0))
        with proof.fix(i, given=[between(i, 1, n_1)]), proof.fix(j, given=[between(j, 1, h)]):
            proof.have(Eq(a(i + n_2, j), x_1(i, j)), by=specialise(is_joined, i + n_2, j))
        proof.use(in_the_hyperplane(x=x_1, p=l + 1, m=n_1, n=n_2))
        with proof.fix(i, given=[between(i, 1, total)]):
            with proof.assume(i > n_2):
                proof.have(Eq(c[i], 0), by=specialise(flat, later, i - n_2))
            proof.have(Eq(c[i], 0))
    with proof.fix(i):
        proof.have(a(i, h + 1) >= s, by=specialise(is_joined, i, h + 1))
    proof.conclude(exhibit(total, a))


def at_every_degree(size: Any) -> Any:
    return ForAll(p, many_points(size, p, 0), where=p >= 0)


@book.lemma(
    "independent-points",
    at_every_degree(d),
    given=[d >= 0],
    title="The p-th powers are independent at some C(d + p, p) points",
)
def independent_points(proof: Script) -> None:
    """Stack hyperplanes, with points for one degree less in each."""
    with proof.fix(p, given=[p >= 0]):
        proof.have(many_points(0, p, 0), by=[count_of_monomials(d=0), one_point(d=0, s=0)])
    with proof.fix(h, given=[h >= 0, at_every_degree(h)]) as step:
        with proof.fix(s):
            proof.have(
                many_points(h + 1, 0, s), by=[count_of_monomials(d=h + 1, p=0), one_point(d=h + 1, p=0)]
            )
        at_every_height = ForAll(s, many_points(h + 1, l, s))
        with proof.fix(l, given=[l >= 0, at_every_height]) as next_degree, proof.fix(s):
            known = [specialise(at_every_degree(h), l + 1), specialise(at_every_height, s + 1)]
            proof.have(many_points(h + 1, l + 1, s), by=[*known, two_levels])
        with proof.fix(p, given=[p >= 0]):
            proof.have(at_every_height.subs(l, p), by=[induction(p, 0), specialise(next_degree, p)])
            proof.have(many_points(h + 1, p, 0), by=specialise(at_every_height.subs(l, p), 0))
    proof.conclude([induction(d, 0), specialise(step, d)])


# An expansion is a number of terms, and a sequence of coefficients with their centres.
Centres = Space("W")
centre, pivot = symbols("w w_0", Centres)
K, kernel_values = function("K f", Integers, Centres, Reals, borel=False)
terms = symbols("T", Sequences(Pairs(Reals, Centres)))


def expanded(kernel: Any, point: Any, count: Any = n, parts: Any = terms) -> Any:
    return Sum(first(parts[j]) * kernel(point, second(parts[j])), (j, 1, count))


def is_free(kernel: Any, count: Any) -> Any:
    vanishes = ForAll(centre, Eq(over_points(c[i] * kernel(i, centre), count), 0))
    return ForAll(c, each(Eq(c[i], 0), count), where=vanishes)


def takes(kernel: Any, values: Any, count: Any) -> Any:
    return (n >= 0) & each(Eq(expanded(kernel, i), values[i]), count)


def interpolates(count: Any) -> Any:
    return ForAll((K, v), Exists((n, terms), takes(K, v, count)), where=is_free(K, count))


@book.lemma(
    "independence-interpolates",
    Exists((n, terms), takes(kernel_values, w, k)),
    given=[k >= 0, is_free(kernel_values, k)],
    example={k: 0},
    title="Where a family of functions obeys no linear relation, its combinations take any values",
)
def independence_interpolates(proof: Script) -> None:
    """Some member is not 0 at the last point. Eliminate with it, interpolate at the other points, and add the
    multiple of it that is left."""
    with proof.fix(K, v, given=[is_free(K, 0)]):
        proof.have(Exists((n, terms), takes(K, v, 0)), by=exhibit(0, terms))
    with proof.fix(m, given=[m >= 0, interpolates(m)]) as step, proof.fix(K, v, given=[is_free(K, m + 1)]):
        with proof.assume(ForAll(centre, Eq(K(m + 1, centre), 0))):
            unit = sequence(indicator(Eq(i, m + 1)), i)
            with proof.fix(centre):
                picked = picked_term(f=Lambda(i, K(i, centre)), r=m + 1, m=m + 1)
                proof.have(Eq(over_points(unit[i] * K(i, centre), m + 1), 0), by=picked)
            proof.have(false, by=specialise(is_free(K, m + 1), unit, m + 1))
        proof.obtain(pivot, Ne(K(m + 1, pivot), 0))
        proof.obtain(s, Eq(s * K(m + 1, pivot), 1), by=exhibit(1 / K(m + 1, pivot)))
        cleared = Lambda((i, centre), K(i, centre) - s * K(i, pivot) * K(m + 1, centre))
        with proof.fix(c, given=[ForAll(centre, Eq(over_points(c[i] * cleared(i, centre)), 0))]):
            longer = sequence(If(i <= m, c[i], -s * over_points(c[i] * K(i, pivot))), i)
            with proof.fix(centre):
                term = Lambda(i, longer[i] * K(i, centre))
                proof.have(Eq(over_points(term(i)), over_points(c[i] * K(i, centre))))
                proof.have(Eq(over_points(c[i] * cleared(i, centre)), 0))
                proof.have(Eq(over_points(term(i), m + 1), 0), by=fact("sum_last")(f=term, a=1, b=m + 1))
            with proof.fix(i, given=[between(i, 1, m)]):
                proof.have(Eq(c[i], 0), by=specialise(is_free(K, m + 1), longer, i))
        targets = sequence(v[i] - s * K(i, pivot) * v[m + 1], i)
        proof.obtain((n, terms), takes(cleared, targets, m), by=specialise(interpolates(m), cleared, targets))
        more = sequence(If(Eq(j, n + 1), pair(s * (v[m + 1] - expanded(K, m + 1)), pivot), terms[j]), j)
        with proof.fix(i, given=[between(i, 1, m + 1)]):
            term = Lambda(j, first(more[j]) * K(i, second(more[j])))
            proof.have(Eq(expanded(K, i, n, more), expanded(K, i)))
            with proof.assume(Eq(i, m + 1)):
                proof.have(Eq(expanded(cleared, i), targets[i]), by=rewrite(i, m + 1))
            proof.have(Eq(expanded(cleared, i), targets[i]))
            proof.have(Eq(expanded(K, i, n + 1, more), v[i]), by=fact("sum_last")(f=term, a=1, b=n + 1))
        proof.have(Exists((n, terms), takes(K, v, m + 1)), by=exhibit(n + 1, more))
    proof.have(interpolates(k), by=[induction(k, 0), specialise(step, k)])
    proof.conclude(specialise(interpolates(k), kernel_values, w))


size = dim("d")
u, weights = symbols("x", Sequences(Vectors("d"))), symbols("u", Vectors("d"))
theta = symbols("theta", Pairs(Reals, Sequences(Pairs(Reals, Vectors("d")))))
kernel = Lambda((i, weights), (u[i] @ weights + 1) ** p)
expansion = expanded(kernel, i, floor(first(theta)), second(theta))
take_any_values = ForAll(v, Exists(theta, each(Eq(expansion, v[i]), k)))
is_dependent = Exists(c, is_nontrivial(c, m) & ForAll(theta, Eq(over_points(c[i] * expansion), 0)))
DIMENSION = [p >= 0, Eq(k, count_of(size, p))]


@book.lemma(
    "polynomials-are-dependent",
    is_dependent,
    given=[*DIMENSION, m > k],
    title="At more than C(d + p, p) points, the values of the polynomial kernel's expansions are dependent",
    example={p: 0, k: 1, m: 2},
)
def polynomials_are_dependent(proof: Script) -> None:
    """There are more coefficients than conditions."""
    components = Lambda((i, j), u[i][j])
    forced = is_forced(annihilates(c[i], size, p, components), a, n)
    few = [conditions_suffice(d=size, x=components), specialise(few_conditions(size).subs(x, components), p)]
    proof.obtain((n, a), Eq(n, count_of(size, p)) & forced, by=few)
    proof.obtain(
        c, is_nontrivial(c, m) & cancels(c, m, n, a), by=[count_of_monomials(d=size), linear_dependence(k=n)]
    )
    with proof.fix(weights) as each_centre:
        with proof.fix(i):
            by_components = form(size, components, sequence(If(between(j, 1, size), weights[j], 0), j))
            proof.start(u[i] @ weights)
            proof.eq(Sum(u[i][j] * weights[j], (j, 1, size)), by=fact("dot_components")(u=u[i], v=weights))
            proof.eq(by_components)
            proof.have(
                Eq(c[i] * kernel(i, weights), c[i] * (1 + by_components) ** p),
                by=rewrite(u[i] @ weights, by_components),
            )
        proof.start(over_points(c[i] * kernel(i, weights)))
        proof.eq(
            over_points(
                c[i] * (1 + form(size, components, sequence(If(between(j, 1, size), weights[j], 0), j))) ** p
            )
        )
        proof.eq(0, by=specialise(forced, c, 1, sequence(If(between(j, 1, size), weights[j], 0), j)))
    with proof.fix(theta):
        part, length = second(theta)[j], floor(first(theta))
        term = Lambda((i, j), c[i] * first(part) * kernel(i, second(part)))
        with proof.fix(j):
            proof.have(Eq(over_points(term(i, j)), 0), by=specialise(each_centre, second(part)))
        proof.start(over_points(c[i] * expansion))
        proof.eq(
            Sum(over_points(term(i, j)), (j, 1, length)), by=fact("sum_swap")(h=term, a=1, b=m, m=1, n=length)
        )
        proof.eq(0)
    proof.conclude(exhibit(c))


@book.lemma(
    "polynomials-interpolate",
    Exists(u, take_any_values),
    given=DIMENSION,
    title="At some C(d + p, p) points, the polynomial kernel's expansions take any values",
    example={p: 0, k: 1},
)
def polynomials_interpolate(proof: Script) -> None:
    """Give the independent points their coordinates in an orthonormal basis."""
    free = are_independent(a, l, size, p)
    many = [independent_points(d=size), specialise(at_every_degree(size), p)]
    proof.obtain((l, a), are_many(a, l, size, p, 0), by=many)
    proof.obtain(basis, is_orthonormal, by=fact("orthonormal_basis")(n=size))
    points = sequence(combination(sequence(a(i, j), j)), i)
    at_points = function("K", Integers, Vectors("d"), Reals, borel=False)
    is_kernel = ForAll((i, weights), Eq(at_points(i, weights), (points[i] @ weights + 1) ** p))
    proof.obtain(at_points, is_kernel, by=exhibit(kernel.subs(u, points)))
    vanishes = ForAll(weights, Eq(over_points(c[i] * at_points(i, weights), l), 0))
    with proof.fix(c, given=[vanishes]):
        with proof.fix(b, w, given=[b > 0]):
            scaled, chosen = sequence(w[j] / b, j), symbols("y", Vectors("d"))
            with proof.fix(j, given=[between(j, 1, size)]):
                proof.use(coordinates(c=scaled, k=j))
            proof.obtain(
                chosen, each(Eq(chosen @ basis[j], w[j] / b), size, j), by=exhibit(combination(scaled))
            )
            with proof.fix(i):
                proof.start(points[i] @ chosen)
                proof.eq(Sum(a(i, j) * (chosen @ basis[j]), (j, 1, size)))
                proof.eq(Sum(a(i, j) * w[j] / b, (j, 1, size)))
                proof.eq(form(size, a) / b)
                with proof.fix(s, t, given=[Eq(s, t / b)]) as scaling:
                    proof.have(Eq((b + t) ** p, b**p * (s + 1) ** p), by=rewrite(b + t, b * (s + 1)))
                proof.have(
                    Eq((b + form(size, a)) ** p, b**p * at_points(i, chosen)),
                    by=[
                        specialise(scaling, points[i] @ chosen, form(size, a)),
                        specialise(is_kernel, i, chosen),
                        rewrite(at_points(i, chosen), (points[i] @ chosen + 1) ** p),
                    ],
                )
                scaled_power = rewrite((b + form(size, a)) ** p, b**p * at_points(i, chosen))
                proof.have(
                    Eq(c[i] * (b + form(size, a)) ** p, b**p * c[i] * at_points(i, chosen)), by=scaled_power
                )
            proof.start(over_points(c[i] * (b + form(size, a)) ** p, l))
            proof.eq(over_points(b**p * c[i] * at_points(i, chosen), l))
            proof.eq(0, by=specialise(vanishes, chosen))
        proof.have(each(Eq(c[i], 0), l), by=specialise(free, c))
    parts = symbols("T", Sequences(Pairs(Reals, Vectors("d"))))
    with proof.fix(v):
        fits = (n >= 0) & each(Eq(expanded(at_points, i, n, parts), v[i]), l)
        proof.obtain(
            (n, parts),
            fits,
            by=[count_of_monomials(d=size), independence_interpolates(k=l, f=at_points, w=v)],
        )
        with proof.fix(i, given=[between(i, 1, k)]):
            with proof.fix(j):
                named, written = (
                    values(i, second(parts[j])) for values in (at_points, kernel.subs(u, points))
                )
                value = [specialise(is_kernel, i, second(parts[j])), rewrite(named, written)]
                proof.have(Eq(first(parts[j]) * written, first(parts[j]) * named), by=value)
            proof.start(expanded(kernel.subs(u, points), i, n, parts))
            proof.eq(expanded(at_points, i, n, parts))
            proof.eq(v[i])
        proof.have(Exists(theta, each(Eq(expansion.subs(u, points), v[i]), k)), by=exhibit(pair(n, parts)))
    proof.conclude(exhibit(points))


polynomial_dimension = book.lemma(
    "polynomial-dimension",
    Exists(u, take_any_values) & ForAll(m, ForAll(u, is_dependent), where=m > k),
    given=DIMENSION,
    title="The polynomial kernel spans a space of dimension C(d + p, p)",
    example={p: 0, k: 1},
)


@polynomial_dimension
def _from_both_bounds(proof: Script) -> None:
    """It takes any values at that many points, and its values at more points are linearly dependent."""
    proof.use(polynomials_interpolate)
    with proof.fix(m, given=[m > k]), proof.fix(u):
        proof.use(polynomials_are_dependent)
