"""The rule that two terms are equal by the laws of algebra: their difference simplifies to 0.

Where it does not at first, the simplifier runs again with what it has seen. Each angle and each exponent is
then a whole multiple of a common one, so that sin(x) meets sin(x/2), and exp(2x) - 1 has factors.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from proofbook.kernel.algebra.power_laws import MAX_MULTIPLIED_OUT, ONE
from proofbook.kernel.algebra.ratios import Ratio, multiplied
from proofbook.kernel.algebra.simplifier import HALF, PI, Simplifier, granted
from proofbook.kernel.logic.goals import Goal, require
from proofbook.language import build as b
from proofbook.language.functions import FUNCTIONS
from proofbook.language.memory import remembered
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term


def _summands(x: Ratio) -> Iterator[tuple[Ratio, Fraction]]:
    return ((Ratio.lowest({monomial: Fraction(1)}, x.bottom), c) for monomial, c in x.top.items())


class _SecondPass(Simplifier):
    max_added_angles = 8

    def __init__(self, first: Simplifier) -> None:
        super().__init__(first.known)
        # By the base of a power (0 for an angle) and a summand, the coefficient of which all are multiples.
        self.steps: dict[tuple[Term, Term], Fraction] = {}
        exponents = [(b.EULER if base is None else base.term, x) for base, x in first.powers.values()]
        for kind, x in (*exponents, *[(b.ZERO, angle) for angle in first.angles]):
            for unit, c in _summands(x):
                step = self.steps.get((kind, unit.term), 1 if unit.term.op in ("asin", "atan") else c)
                common = math.gcd(c.numerator, step.numerator), math.lcm(c.denominator, step.denominator)
                self.steps[kind, unit.term] = Fraction(*common)

    def _multiple(self, kind: Term, unit: Ratio, c: Fraction) -> int:
        count = abs(c) / self.steps.get((kind, unit.term), abs(c))
        return count.numerator if count.denominator == 1 and count <= MAX_MULTIPLIED_OUT else 1

    def pieces_of_angle(self, part: Ratio, c: Fraction, parts: int) -> int:
        return self._multiple(b.ZERO, part / abs(c), c)

    def waves(self, x: Ratio) -> tuple[Ratio, Ratio]:
        turns = (x / PI).value
        if turns is not None and turns > HALF / 2:
            sine, cosine = self.circular(PI * (HALF - turns % 2))
            return cosine, sine
        self.squares[b.sin(x.term)] = ONE - Ratio.of(b.cos(x.term)) ** 2
        return Ratio.of(b.sin(x.term)), Ratio.of(b.cos(x.term))

    def raised(self, base: Ratio | None, exponent: Ratio) -> Ratio:
        if len(exponent.bottom) > 1 or (base is not None and not self.positive(base)):
            return super().raised(base, exponent)
        factors = []
        for unit, c in _summands(exponent):
            if base is not None and unit.value is not None:
                factors.append(super().raised(base, unit * c))
            elif base is None and c.denominator == 1 and self._is_lambert(unit.term):
                factors.append((self.ratio(unit.term.args[0]) / unit) ** c.numerator)
            else:
                count = self._multiple(b.EULER if base is None else base.term, unit, c)
                step = unit * abs(c) / count
                atom = b.exp(step.term) if base is None else base.term**step.term
                self.powers[atom] = (base, step)
                self.positives.add(atom)
                self.unmerged.add(atom)
                factors.append(Ratio.of(atom) ** (count if c > 0 else -count))
        return multiplied(factors)

    def _is_lambert(self, w: Term) -> bool:
        """Whether it is W(x) on either branch, where x = W(x) exp(W(x)) is not 0."""
        if w.op not in ("lambertw", "lambertw_lower"):
            return False
        return self.known(b.And(FUNCTIONS[w.op].domain(w.args[0]), b.Ne(w.args[0], 0)))

    def log_of_factor(self, p: Ratio) -> Ratio:
        if p.term.op == "lambertw" and self.positive(self.ratio(p.term.args[0])):
            return self.ratio(b.log(p.term.args[0])) - p
        return super().log_of_factor(p)

    def compute(self, term: Term) -> Ratio:
        if term.op == "sign" and self.known(b.Eq(term.args[0], 0)):
            return Ratio.of(0)
        function = FUNCTIONS.get(term.op)
        if function and function.inverse:
            # It gives back each of its values, and a likely one is looked for within its argument.
            x = self.ratio(term.args[0])
            constant, factors = x.factors
            rest = multiplied([p**k for p, k in factors if p.term.op != "exp"]) * constant
            logs = [side * atom for atom in x.atoms if atom.op == "log" for side in (1, -1)]
            angles = term.args[0].args if term.args[0].op in FUNCTIONS else ()
            for w in (rest.term, *logs) if "lambertw" in term.op else angles:
                if not self.ratio(function.inverse(w) - term.args[0]) and self.known(
                    function.values.holds(w)
                ):
                    return self.ratio(w)
        return super().compute(term)


def are_same(laws: Simplifier, old: Term, new: Term) -> bool:
    """Whether two numbers or two statements are the same, by the laws whose conditions `laws` knows."""
    return laws.same(old, new) or _SecondPass(laws).same(old, new)


@remembered(1024, by_parts=True)
def _are_same(old: Term, new: Term, conditions: tuple[Term, ...]) -> bool:
    return are_same(granted(conditions), old, new)


def simplify(goal: Goal, old: Term, new: Term, conditions: tuple[Term, ...]) -> list[Goal]:
    """Prove some side conditions, under which the laws of algebra make two numbers or statements the same."""
    require(_are_same(old, new, conditions), "the laws of algebra do not show that the two are the same")
    same = b.Eq(old, new) if is_number(old.sort) else b.Iff(old, new)
    return [*map(goal.show, conditions), goal.show(new) if old == goal.conclusion else goal.assume(same)]
