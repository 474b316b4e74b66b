"""Comparing two sides through a function of them: a logarithm, an exponential, a square or a sine."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations, product
from operator import truediv

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language.terms import Term, make
from proofbook.search.core.steps import Forward, by
from proofbook.search.inequalities.control import Attempt, Control, add_law, learn
from proofbook.search.inequalities.forms import LOG_LIKE
from proofbook.search.inequalities.shapes import as_sign, denial, functions_in, parts, positive
from proofbook.search.inequalities.signs import evident

MAX_LOG_WEIGHT = 24
# The denominator of the weights, for two terms and for three.
WEIGHT_PARTS = {2: 24, 3: 12}
Sides = tuple[Term, Term]


def _sides(goal: Goal, chosen: Callable[[P.Monomial], bool]) -> Sides | None:
    """The left side of f >= 0 as a difference, with the chosen terms on one side."""
    poly = polynomial(goal.conclusion.args[0])
    left = {monomial: c for monomial, c in poly.items() if chosen(monomial)}
    right = P.subtract(left, poly)
    return (P.to_term(left), P.to_term(right)) if left and right else None


def _through(search: Control, goal: Goal, sides: Sides, logs: bool, slack: Term = b.ZERO) -> Proof | None:
    """Compare the logarithms, or else the squares. `slack` is a sum of squares that can be spared."""
    samples = search.samples(goal.hypotheses)
    larger, smaller = sides
    if not samples.support(positive(larger, logs)):
        larger, smaller = normal(-smaller), normal(-larger)
    conditions = [positive(larger, logs), positive(smaller, logs)]
    if not samples.support(conditions[0]):
        return None

    def transformed(case: Goal) -> Proof | None:
        steps = Forward(case)
        gap = b.log(larger) - b.log(smaller) if logs else larger**2 - smaller**2 - slack
        compared = make(goal.conclusion.op, gap, 0)
        if not all(
            learn(steps, case.show(condition), search.side) for condition in (*conditions, slack >= 0)
        ):
            return None
        if not learn(steps, (case.assume(*conditions) if logs else case).show(compared), search.compare):
            return None
        if logs:
            facts = [add_law(steps, "log-order", larger, smaller)]
        else:
            facts = [add_law(steps, "power-base-order", *pair, 2) for pair in permutations((larger, smaller))]
        return search.close(steps, *facts, *conditions, slack >= 0, compared)

    def trivial(case: Goal) -> Proof | None:
        steps = Forward(case)
        known = learn(steps, goal.show(conditions[0]), search.side)
        return search.close(steps, conditions[0], denial(conditions[1])) if known else None

    if samples.support(conditions[1]):
        return transformed(goal)
    return search.cases(goal, conditions[1], transformed, trivial)


def _weighted(search: Control, goal: Goal, sides: Sides) -> Term | None:
    """What (a + b + ...)^2 falls short of a^2/s + b^2/t + ..., for weights that leave the most room."""
    terms = list(map(P.to_term, _by_roots(sides[1]).values()))
    if len(terms) not in (2, 3):
        return None
    samples = search.samples(goal.hypotheses)
    columns = [search.values(samples, (term / sides[0]) ** 2) for term in terms]
    rows = [
        row
        for row in (list(map(float, row)) for row in zip(*columns, strict=True))
        if math.isfinite(sum(row))
    ]
    parts = WEIGHT_PARTS[len(terms)]
    options = [weights for weights in product(range(1, parts), repeat=len(terms)) if sum(weights) == parts]

    def worst(weights: tuple[int, ...]) -> float:
        return parts * max((sum(map(truediv, row, weights)) for row in rows), default=1)

    search.charge(len(options) * len(rows) / 1000)
    best = min(options, key=worst)
    pairs = combinations(zip(terms, best, strict=True), 2)
    return (
        b.total([(t * u - s * v) ** 2 / (s * t) for (u, s), (v, t) in pairs])
        if worst(best) < 1 + 1e-9
        else None
    )


def _is_tower(atom: Term) -> bool:
    """Whether an atom is simpler under a logarithm, as exp(x^2), x^p and gamma(x) are."""
    if atom.op != "exp":
        return atom.op == "gamma" and bool(atom.free)
    return any(
        x.free and (k > 1 or x.op != "var") for monomial in polynomial(atom.args[0]) for x, k in monomial
    )


def _splits_by(goal: Goal, counts: Callable[[Term], bool]) -> list[Sides]:
    """The ways to put on one side the terms that have the same product of the atoms that count."""

    def kind(monomial: P.Monomial) -> P.Monomial:
        return tuple(factor for factor in monomial if counts(factor[0]))

    kinds = dict.fromkeys(map(kind, P.ordered(polynomial(goal.conclusion.args[0]))))
    chosen = sorted(kinds, key=lambda product: -sum(atom.size for atom, _ in product))[: len(kinds) - 1]
    return [sides for product in chosen if (sides := _sides(goal, lambda m, ours=product: kind(m) == ours))]  # type: ignore[misc]


def by_logarithms(search: Control, goal: Goal, eager: bool) -> Iterator[Attempt]:
    """`eager` asks for the splits that are worth trying before any derivative; else it gives the rest."""
    poly = polynomial(goal.conclusion.args[0])
    ops = {atom.op for atom in P.atoms(poly) if atom.free}
    splits = _splits_by(goal, _is_tower)
    promising = "gamma" in ops or (
        len(splits) == 1 and (ops.isdisjoint(LOG_LIKE) or (len(poly) == 2 and "erfc" not in ops))
    )
    if not splits and len(plain := _splits_by(goal, lambda atom: atom.op == "exp" and bool(atom.free))) == 1:
        splits = plain
    if promising == eager:
        yield from (partial(_through, search, goal, sides, True) for sides in splits[:2])


def _odd_roots(monomial: P.Monomial) -> tuple[Term, ...]:
    return tuple(atom for atom, k in monomial if atom.op == "sqrt" and atom.free and k % 2)


def _by_roots(term: Term) -> dict[tuple[Term, ...], P.Poly]:
    poly = polynomial(term)
    groups: dict[tuple[Term, ...], P.Poly] = {}
    for monomial in P.ordered(poly):
        groups.setdefault(_odd_roots(monomial), {})[monomial] = poly[monomial]
    return groups


def _roots_in(term: Term) -> set[tuple[Term, ...]]:
    return set(_by_roots(term)) - {()}


def by_squares(search: Control, goal: Goal) -> Iterator[Attempt]:
    f = goal.conclusion.args[0]
    poly = polynomial(f)
    roots = [atom for atom in P.atoms(poly) if atom.op == "sqrt" and atom.free]
    if not roots:
        return
    samples, groups = search.samples(goal.hypotheses), _by_roots(f)
    choices: list[Callable[[P.Monomial], bool]] = [
        lambda monomial: samples.support(P.to_term(groups[_odd_roots(monomial)]) >= 0)
    ]
    sides = _sides(goal, choices[0])
    if (
        sides is not None
        and len(_roots_in(sides[0])) <= 1
        and (slack := _weighted(search, goal, sides)) is not None
    ):
        yield partial(_through, search, goal, sides, False, slack)
    choices += [lambda monomial: poly[monomial] > 0]
    choices += [partial(_holds, root) for root in roots]
    splits = {}
    for sides in filter(None, (_sides(goal, chosen) for chosen in choices)):
        left = _roots_in(sides[0] ** 2 - sides[1] ** 2)
        splits[sides] = (len(left), len({root for product in left for root in product}))
    before = (len(_roots_in(f)), len(roots))
    for sides in sorted(splits, key=splits.__getitem__)[:2]:
        if splits[sides] < before or splits[sides][1] < before[1]:
            yield partial(_through, search, goal, sides, False)


def _holds(atom: Term, monomial: P.Monomial) -> bool:
    return atom in dict(monomial)


def by_exponentials(search: Control, goal: Goal) -> Iterator[Attempt]:
    """For a sum of small multiples of logarithms."""
    f = goal.conclusion.args[0]
    poly = polynomial(f)
    logs = {m: c for m, c in poly.items() if len(m) == 1 and m[0][0].op == "log" and m[0][1] == 1}
    plain = all(m in logs or not m for m in poly) and not any(g.op == "gamma" for g in functions_in(f))

    def attempt() -> Proof | None:
        steps, compared = Forward(goal), make(goal.conclusion.op, b.exp(f) - 1, 0)
        if not learn(steps, goal.show(compared), search.compare):
            return None
        return search.close(steps, add_law(steps, "exp-order", f, 0), compared)

    if plain and logs and sum(abs(c) for m, c in logs.items() if m[0][0].free) <= MAX_LOG_WEIGHT:
        yield attempt


def by_whole_sides(search: Control, goal: Goal) -> Proof | None:
    """Take logarithms of the sides as they stand, so that high powers are never multiplied out."""
    sign = as_sign(goal.conclusion)
    if (
        sign is None
        or sign.args[0].op != "sub"
        or any(side.op in ("add", "sub") for side in sign.args[0].args)
    ):
        return None
    larger, smaller = sign.args[0].args
    if not search.samples(goal.hypotheses).support(smaller > 0):
        return None
    return by(goal, "restate", (sign,), lambda signed: _through(search, signed, (larger, smaller), True))


def by_sine(search: Control, goal: Goal) -> Proof | None:
    """Two angles are equal if they are less than a half turn apart, and the sine of their difference is 0."""
    gap = goal.conclusion.args[0] - goal.conclusion.args[1]
    if not any(part.op in ("atan", "asin", "acos") for part in parts(gap)):
        return None
    steps, vanishes = Forward(goal), b.Eq(b.sin(gap), 0)
    simpler, step = search.simplify(goal.show(vanishes), factor=True)
    found = evident(goal.show(simpler))
    if found is None or not learn(steps, goal.show(vanishes), lambda _: step(found)):
        return None
    near = b.And(gap < b.PI, gap > -b.PI)
    if not learn(steps, goal.show(near), search.side):
        return None
    return search.close(steps, add_law(steps, "sin-zero", gap), vanishes, near)
