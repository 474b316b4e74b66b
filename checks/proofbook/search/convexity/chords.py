"""Jensen's inequality for vectors: finds the weights that make one argument a combination of the others."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice
from typing import NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.algebra.polynomials import Poly
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, fresh, lam, make, num, open_lam
from proofbook.search.convexity.shapes import (
    UnknownFunction,
    applies_a_function,
    curvature,
    unknowns_of,
)
from proofbook.search.core.budget import Allowance
from proofbook.search.core.quotients import quotient
from proofbook.search.core.steps import Forward, need
from proofbook.search.core.tactics import ORDER, Cost, Search, tactic

MAX_ENDS, MAX_WAYS = 4, 3
_MERGING = "merging points"

# A vector, as the coefficient of each unknown vector in it.
Coordinates = dict[Term, Poly]


class Piece(NamedTuple):
    """Some points, by their total weight, their weighted sum and the weighted sum of the function at them."""

    weight: Term
    point: Term
    value: Term


def _coordinates(vector: Term) -> Coordinates:
    simple = normal(vector)
    if simple.op == "vector":
        return {num(place): polynomial(entry) for place, entry in enumerate(simple.args)}
    parts = simple.args if simple.op == "add" else () if simple.op == "zero" else (simple,)
    return {
        part.args[1] if part.op == "scale" else part: polynomial(
            part.args[0] if part.op == "scale" else b.ONE
        )
        for part in parts
    }


def _solved(rows: list[list[Poly]], count: int) -> list[Term] | None:
    """The one solution of linear equations, each a row of coefficients and then its right side."""
    for column in range(count):
        found = next((place for place in range(column, len(rows)) if rows[place][column]), None)
        if found is None:
            return None
        rows[column], rows[found] = rows[found], rows[column]
        pivot = rows[column]
        for place, row in enumerate(rows):
            if place != column and row[column]:
                pairs = zip(row, pivot, strict=True)
                rows[place] = [
                    P.subtract(P.multiply(x, pivot[column]), P.multiply(y, row[column])) for x, y in pairs
                ]
    if any(row[-1] for row in rows[count:]):
        return None
    return [quotient(P.to_term(row[-1]), P.to_term(row[place])) for place, row in enumerate(rows[:count])]


def _weights(target: Coordinates, total: Term, ends: tuple[Term, ...]) -> list[Term] | None:
    """That they sum to `total` may rest on a hypothesis, so that equation is used only if it is needed."""
    columns = [*map(_coordinates, ends), target]
    atoms = dict.fromkeys(atom for column in columns for atom in column)
    rows = [[column.get(atom, {}) for column in columns] for atom in atoms]
    summed = [*[P.constant(1) for _ in ends], polynomial(total)]
    return _solved([*rows, summed], len(ends)) or _solved(rows, len(ends))


def _weighted(term: Term) -> tuple[Term, Term]:
    """The weight and the point of one term of a sum."""
    return (term.args[0], term.args[1]) if term.op == "scale" else (b.ONE, term)


def _merged(prover: Search, forward: Forward, f: Term, pieces: list[Piece]) -> Piece:
    whole = pieces[0]
    for piece in pieces[1:]:
        values = dict(zip("WSAUTB", (*whole, *piece), strict=True))
        need(prover.use(forward, "merged_points", f=f, **values))
        whole = Piece(*[make("add", ours, theirs) for ours, theirs in zip(whole, piece, strict=True)])
    return whole


def _of_a_sum(prover: Search, forward: Forward, f: Term, total: Term, factor: Term) -> Piece:
    function, low, high = total.args
    i, body = open_lam(function, *forward.goal.terms)
    weight, point = _weighted(body)
    weight = factor * weight
    need(prover.use(forward, "merged_sum", f=f, w=lam(i, weight), p=lam(i, point), a=low, b=high))
    terms = weight, make("scale", weight, point), make("mul", weight, f(point))
    return Piece(*[b.Sum(term, i, low, high) for term in terms])


def _bound(prover: Search, forward: Forward, f: Term, base: Term, ends: tuple[Term, ...]) -> bool:
    """Add that f at `base` is at most the weighted values at `ends` and at the terms of its sums."""
    branch, target = Forward(forward.goal), _coordinates(base)
    sums = [atom for atom in target if atom.op == "sum" and not any(atom in _coordinates(x) for x in ends)]
    pieces = [_of_a_sum(prover, branch, f, total, P.to_term(target.pop(total))) for total in sums]
    rest = 1 - b.total([piece.weight for piece in pieces])
    weights = need(_weights(target, rest, ends)) if ends or target else []
    for weight, end in zip(weights, ends, strict=True):
        need(prover.use(branch, "weighted_point", f=f, c=weight, x=end))
        pieces.append(Piece(weight, make("scale", weight, end), make("mul", weight, f(end))))
    whole = _merged(prover, branch, f, need(pieces or None))
    need(prover.use(branch, "merged_value", f=f, W=whole.weight, S=whole.point, x=base, A=whole.value))
    # The pieces have served, and would only distract the other tactics.
    branch.step("keep", (tuple(dict.fromkeys([*forward.goal.hypotheses, f(base) <= whole.value])),))
    forward.adopt(branch)
    return True


def _choices(base: Term, others: list[Term]) -> Iterator[tuple[Term, ...]]:
    """The sets of points of which `base` may be a combination, the smallest first."""
    target = _coordinates(base)
    has_a_sum = any(atom.op == "sum" for atom in target)
    plain = {atom: factor for atom, factor in target.items() if atom.op != "sum"}
    if has_a_sum and not plain:
        yield ()
    for count in range(1 if has_a_sum else 2, MAX_ENDS + 1):
        for ends in combinations(others, count):
            weights = _weights(
                plain if has_a_sum else target, fresh("rest", s.REAL, base) if has_a_sum else b.ONE, ends
            )
            if weights and not any(
                weight.op == "num" and weight.data <= 0 for weight in map(normal, weights)
            ):
                yield ends


def _add_bounds(prover: Search, forward: Forward, unknown: UnknownFunction, sign: int) -> None:
    f, wanted, points = unknown.curried(sign=sign), forward.goal.conclusion, unknown.points(forward.goal)
    if sign < 0:
        need(prover.use(forward, "concave_negated_vectors", f=unknown.curried()))
    for base in sorted(points, key=lambda point: sign * unknown.lean(wanted, point)):
        for ends in islice(_choices(base, [point for point in points if point != base]), MAX_WAYS):
            if prover.attempt(partial(_bound, prover, forward, f, base, ends), Allowance.GUESS):
                break


@tactic(ORDER, Cost.DECISIVE, when=applies_a_function, routine=False)
def by_convex_combinations(prover: Search, goal: Goal) -> Proof | None:
    """A function of a number needs no weights, as it always has tangents."""
    forward = Forward(goal)
    for unknown in unknowns_of(goal):
        is_open = unknown.domain != s.REAL and not prover.is_within(_MERGING)
        if is_open and (sign := curvature(forward, unknown)):
            with prover.within(_MERGING):
                _add_bounds(prover, forward, unknown, sign)
    if not any(h.op == "le" and h not in goal.hypotheses for h in forward.goal.hypotheses):
        return None
    with prover.within(_MERGING):
        return forward.finish(prover.prove(forward.goal))
