"""Ways to write f >= 0 as f/A >= 0, so that differentiating removes a function from it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import polynomial
from proofbook.kernel.analysis.calculus import derivative
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language.build import product_of
from proofbook.language.terms import Term, make
from proofbook.search.algebra import factoring as F
from proofbook.search.core.steps import Forward, Tactic
from proofbook.search.inequalities.control import Control, add_law, learn
from proofbook.search.inequalities.shapes import by_powers, functions_in, is_transcendental

# Their derivatives are free of them.
LOG_LIKE = ("log", "atan", "asin", "acos", "erfc")
MAX_FORMS = 5


def difficulty(term: Term) -> int:
    """How many steps it may take to get from a sum to a polynomial."""
    atoms = P.atoms(polynomial(term))
    degrees = [max(by_powers(term, atom)) for atom in atoms if atom.op in LOG_LIKE and atom.free]
    functions = functions_in(term)
    # exp(x) and exp(2x) are powers of one function.
    kinds = {(f.op, *sorted(map(hash, polynomial(f.args[0])))) if f.op == "exp" else f for f in functions}
    return 2 * len(kinds) + sum(degrees)


def open_factors(goal: Goal, factors: F.Powers) -> list[Term]:
    """Those whose sign takes some work."""
    ranges = ranges_under(goal.hypotheses)
    return [base for base, k in factors if k % 2 == 1 and ranges.of(base).low < 0 < ranges.of(base).high]


class Form:
    """The left side of a goal over the product of `divisors`, as a function of x."""

    def __init__(self, search: Control, goal: Goal, x: Term, divisors: tuple[Term, ...]) -> None:
        self.search, self.goal, self.x, self.divisors = search, goal, x, divisors

    def term(self, goal: Goal) -> Term:
        """The quotient, with the sign that suits a part of the region where the divisors keep theirs."""
        f = self.goal.conclusion.args[0]
        return f / self.divisor(goal) if self.divisors else f

    def divisor(self, goal: Goal) -> Term:
        samples = self.search.samples(goal.hypotheses)
        return product_of([-factor if -1 in samples.signs(factor) else factor for factor in self.divisors])

    @cached_property
    def slope(self) -> Term:
        return derivative(self.term(self.goal), self.x)

    @cached_property
    def slope_factors(self) -> F.Powers:
        return self.search.factors(self.goal, self.slope)

    @cached_property
    def cost(self) -> tuple[int, int]:
        return cost_of(self.goal, self.slope_factors)

    def prove(self, goal: Goal, tactic: Tactic) -> Proof | None:
        """`tactic` proves the goal about the quotient."""
        if not self.divisors:
            return tactic(goal)
        steps, divisor = Forward(goal), self.divisor(goal)
        quotient = make(goal.conclusion.op, self.term(goal), 0)
        if learn(steps, goal.show(divisor > 0), self.search.side) and learn(
            steps, goal.show(quotient), tactic
        ):
            fact = add_law(steps, "quotient-sign", goal.conclusion.args[0], divisor)
            return self.search.close(steps, fact, divisor > 0, quotient)
        return None


def cost_of(goal: Goal, factors: F.Powers) -> tuple[int, int]:
    hard = [base for base in open_factors(goal, factors) if base.op == "add"]
    return sum(map(difficulty, hard)), sum(base.size for base in hard)


def _divisors(search: Control, goal: Goal, x: Term, denominators: tuple[Term, ...]) -> Iterator[list[Term]]:
    f = goal.conclusion.args[0]
    yield list(denominators)
    yield []
    atoms = [atom for atom in P.atoms(polynomial(f)) if is_transcendental(atom) and atom.free]
    atoms.sort(key=lambda atom: (x not in atom.free, atom.op not in LOG_LIKE, -atom.size))
    # Beside exp(x) or sin(x), x itself is like a logarithm.
    at = sum(atom.op in LOG_LIKE and x in atom.free for atom in atoms)
    if any(atom.op not in LOG_LIKE and x in atom.free for atom in atoms):
        atoms.insert(at, x)
    for atom in atoms:
        coefficients = by_powers(f, atom)
        leading = coefficients[max(coefficients)]
        if max(coefficients) and x in leading.free:
            yield [F.power_term(*pair) for pair in search.factors(goal, leading)]


def forms(search: Control, goal: Goal, x: Term, denominators: tuple[Term, ...]) -> Iterator[Form]:
    """`denominators` were cleared to get the goal, so the first form is the goal as it was met."""
    seen: list[set[Term]] = []
    for factors in _divisors(search, goal, x, denominators):
        moving = tuple(factor for factor in factors if x in factor.free)
        if set(moving) not in seen and len(seen) < MAX_FORMS:
            seen.append(set(moving))
            yield Form(search, goal, x, moving)
