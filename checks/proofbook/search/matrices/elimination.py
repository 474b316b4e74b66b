"""Solves the equations among inner products and traces, so that arithmetic sees few unknowns."""

from __future__ import annotations

from typing import NamedTuple

from flint import ctx

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, replace
from proofbook.search.core.budget import Budget
from proofbook.search.core.forms import atoms_of
from proofbook.search.core.steps import Forward, kept, need
from proofbook.search.inequalities.relevance import binding, rings
from proofbook.search.inequalities.samples import PRECISION, samples_under
from proofbook.search.matrices.offers import ARRAY_ATOMS

MAX_SOLUTION_SIZE = 120


class _Solution(NamedTuple):
    """`atom` is `value`, by the hypothesis at `place` once the earlier solutions are put into it."""

    place: int
    atom: Term
    value: Term


def _solved(equation: Term) -> tuple[Term, Term] | None:
    """The longest atom that occurs in one term of an equation and alone, and its value."""
    if equation.op != "eq" or not s.is_number(equation.args[0].sort) or equation.size > MAX_SOLUTION_SIZE:
        return None
    poly = polynomial(equation.args[0])
    for atom in sorted(P.atoms(poly), key=lambda atom: -atom.size):
        if atom.op in ARRAY_ATOMS and (coefficient := poly.get(((atom, 1),))):
            value = P.to_term(P.subtract(P.atom(atom), P.scale(poly, 1 / coefficient)))
            if atom not in atoms_of(value):
                return atom, value
    return None


class Reduction:
    """`goal` is what is left of a goal without the atoms that were solved for and the idle hypotheses."""

    def __init__(self, original: Goal, budget: Budget) -> None:
        self._original, self._budget = original, budget
        self._solutions: list[_Solution] = []
        # The conclusion comes last. For each statement, the places of those that went into it.
        self._statements = list(map(normal, original.terms))
        self._sources = [{place} for place in range(len(self._statements))]
        order = sorted(range(len(original.hypotheses)), key=lambda place: self._statements[place].size)
        for place in order:
            if found := _solved(self._statements[place]):
                budget.spend()
                self._substitute(_Solution(place, *found))
        *hypotheses, conclusion = self._statements
        self._places = {part: place for place, h in enumerate(hypotheses) for part in b.conjuncts(h)}
        linked = rings(Goal(binding(Goal(tuple(self._places), conclusion)), conclusion))[-1]
        self.goal = Goal(linked, conclusion)

    def _substitute(self, solution: _Solution) -> None:
        self._solutions.append(solution)
        for place, statement in enumerate(self._statements):
            if solution.atom in atoms_of(statement):
                self._statements[place] = normal(replace(statement, {solution.atom: solution.value}))
                self._sources[place] = self._sources[place] | self._sources[solution.place]

    def seems_false(self) -> bool:
        """Whether some values of the unknowns that are left break the goal, so that no proof exists."""
        self._budget.spend(1 + sum(term.size for term in self.goal.terms) // 40)
        with ctx.workprec(PRECISION):
            return samples_under(self.goal.hypotheses).refute(self.goal.conclusion)

    def lifted(self, used: tuple[Term, ...], proof: Proof) -> tuple[tuple[Term, ...], Proof]:
        """The original hypotheses behind a proof that uses some reduced ones, and the proof from those."""
        places = self._sources[-1].union(*[self._sources[self._places[h]] for h in used])
        needed = tuple(h for place, h in enumerate(self._original.hypotheses) if place in places)
        forward = Forward(Goal(needed, self._original.conclusion))
        solutions = [solution for solution in self._solutions if solution.place in places]
        for solution in solutions:
            _normalise(forward)
            forward.step("rewrite", solution[1:], Proof("assumption"))
        forward.step("restate", (self.goal.conclusion,))
        forward.step("cut", (b.And(*used),), Proof("assumption"))
        return needed, kept(needed, need(forward.finish(kept(used, proof))))


def _normalise(forward: Forward) -> None:
    """An atom can be replaced only where it is written out."""
    if pending := [normal(h) for h in forward.goal.hypotheses if normal(h) != h]:
        forward.step("cut", (b.And(*pending),), Proof("assumption"))
        forward.step("keep", (tuple(h for h in forward.goal.hypotheses if normal(h) == h),))
    if normal(forward.goal.conclusion) != forward.goal.conclusion:
        forward.step("restate", (normal(forward.goal.conclusion),))
