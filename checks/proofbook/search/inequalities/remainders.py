"""Subtracting a multiple of a known inequality, so that what remains is rid of an atom."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice, permutations

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.terms import Term, make, num
from proofbook.search.core.steps import Forward
from proofbook.search.inequalities.control import Attempt, Control, add_law, learn
from proofbook.search.inequalities.factors import by_signs
from proofbook.search.inequalities.lemmas import instance
from proofbook.search.inequalities.shapes import as_sign, functions_in, is_transcendental, linear_in, positive
from proofbook.search.inequalities.signs import evident

MAX_TRIES = 4
# Stirling's series is sharper at a larger argument, which the recurrence brings back.
STIRLING_SHIFTS = (0, 1, 3)


def _subtract(
    search: Control, goal: Goal, known: Term, multiple: Term, source: tuple[str, tuple[Term, ...]] | None
) -> Proof | None:
    """`known` is a hypothesis, or part of an instance of a fact. It is `g >= 0` or `g > 0` in normal form."""
    steps, sign = Forward(goal), as_sign(known)
    assert sign is not None
    if source is not None:
        fact = add_law(steps, source[0], *source[1])
        if not learn(steps, goal.show(fact.args[0]), search.side):
            return None
        if not steps.have(sign, lambda part: search.close(Forward(part), fact, fact.args[0])):
            return None
    elif not steps.have(sign, lambda _: Proof("assumption")):
        return None
    strict = sign.op == "gt" and search.samples(goal.hypotheses).support(multiple > 0)
    product = positive(multiple * sign.args[0], strict)
    rest = positive(
        goal.conclusion.args[0] - multiple * sign.args[0], goal.conclusion.op == "gt" and not strict
    )
    if (
        learn(steps, goal.show(positive(multiple, strict)), search.side)
        and learn(
            steps, Goal(tuple(dict.fromkeys((sign, positive(multiple, strict)))), product), search.quick
        )
        and learn(steps, goal.show(rest), search.compare)
    ):
        return search.close(steps, product, rest)
    return None


def _multiple(search: Control, goal: Goal, known: Term, atom: Term) -> Term | None:
    """The multiple of `known` that takes the atom out of the goal, if what remains seems to hold."""
    f, sign = goal.conclusion.args[0], as_sign(known)
    ours = linear_in(f, atom)
    theirs = None if sign is None or ours is None else linear_in(search.expanded(goal, sign.args[0]), atom)
    if sign is None or ours is None or theirs is None:
        return None
    multiple, samples = ours[0] / theirs[0], search.samples(goal.hypotheses)
    useful = samples.is_defined(multiple) and samples.support(multiple >= 0)
    return multiple if useful and search.plausible(goal.show(f - multiple * sign.args[0] >= 0)) else None


def _gamma_facts(
    search: Control, goal: Goal, arguments: list[Term]
) -> Iterator[tuple[str, tuple[Term, ...]]]:
    samples = search.samples(goal.hypotheses)
    points = [normal(x + shift) for x in arguments for shift in (0, 1)]
    if len(arguments) == 1:
        points += [num(1), num(2), num(3)]
    for x, y, q in permutations(points, 3):
        # The ends differ by a whole number, so that their gammas are one atom; or the goal has all three.
        if (normal(q - x) == b.ONE or {x, y, q} == set(points[::2])) and samples.support(
            b.And(x <= y, y <= q)
        ):
            yield "gamma-log-convex", (x, y, q)
    yield from (("gamma-stirling", (normal(arguments[0] + shift),)) for shift in STIRLING_SHIFTS)


def by_gamma_bounds(search: Control, goal: Goal) -> Iterator[Attempt]:
    """For a goal that is linear in the logarithm of a gamma."""
    atoms = P.atoms(polynomial(goal.conclusion.args[0]))
    logs = [atom for atom in atoms if atom.op == "log" and atom.args[0].op == "gamma" and atom.free]
    arguments, samples = [log.args[0].args[0] for log in logs], search.samples(goal.hypotheses)
    if len(logs) == 3 and {1, -1} <= samples.signs(gap := normal(arguments[0] - arguments[1])):
        yield partial(by_signs, goal, gap, search.prove)
    elif logs:
        yield from islice(_gamma_bounds(search, goal, logs[0], arguments), MAX_TRIES)
    # Convexity is sharp between two integers, and Stirling's series is better beyond them.
    marks = [mark for mark in (1, 2, 3) if len(logs) == 1 and {1, -1} <= samples.signs(arguments[0] - mark)]
    if marks:
        yield partial(search.cases, goal, arguments[0] <= marks[0], search.compare)


def _gamma_bounds(search: Control, goal: Goal, log: Term, arguments: list[Term]) -> Iterator[Attempt]:
    for fact, values in _gamma_facts(search, goal, arguments):
        for known in b.conjuncts(instance(fact, *values)[0].statement.args[1]):
            if (multiple := _multiple(search, goal, known, log)) is not None:
                yield partial(_subtract, search, goal, known, multiple, (fact, values))


def by_hypotheses(search: Control, goal: Goal) -> Iterator[Attempt]:
    """A hypothesis that bounds a function in the goal."""
    atoms = [
        atom for atom in P.atoms(polynomial(goal.conclusion.args[0])) if is_transcendental(atom) and atom.free
    ]
    for hypothesis in goal.hypotheses:
        for atom in (
            atoms if any(atom.free <= hypothesis.free for atom in atoms) and hypothesis.size > 3 else ()
        ):
            if (multiple := _multiple(search, goal, hypothesis, atom)) is not None:
                yield partial(_subtract, search, goal, hypothesis, multiple, None)
                break


def by_dropping_terms(search: Control, goal: Goal) -> Iterator[Attempt]:
    """Leave out the terms that hold a function, if they are plainly not negative and can be spared."""
    f = goal.conclusion.args[0]
    poly, ranges = polynomial(f), ranges_under(goal.hypotheses)
    atoms = [atom for atom in P.atoms(poly) if functions_in(atom)]
    for atom in sorted(atoms, key=lambda atom: -atom.size) if len(atoms) > 1 else ():
        spared = {monomial: c for monomial, c in poly.items() if atom in dict(monomial)}
        rest = make(goal.conclusion.op, P.to_term(P.subtract(poly, spared)), 0)
        if ranges.shows(P.to_term(spared) >= 0) and search.plausible(goal.show(rest)):
            yield partial(_drop, search, goal, P.to_term(spared) >= 0, rest)
            return


def _drop(search: Control, goal: Goal, spared: Term, rest: Term) -> Proof | None:
    steps = Forward(goal)
    if learn(steps, goal.show(spared), evident) and learn(steps, goal.show(rest), search.compare):
        return search.close(steps, spared, rest)
    return None
