"""What an asymptotic expansion shows: limits, what holds near a point, and convergence or divergence."""

from __future__ import annotations

from collections.abc import Callable

from proofbook.kernel.algebra.simplifier import Simplifier, granted
from proofbook.kernel.analysis.expansions import Scale, plain
from proofbook.kernel.analysis.growth import Growth
from proofbook.kernel.analysis.gruntz import Tower
from proofbook.kernel.logic.goals import Goal, Refusal, require
from proofbook.language import build as b
from proofbook.language.build import And, Eq, Iff, Implies, Not
from proofbook.language.memory import remembered
from proofbook.language.sorts import INFINITE, INT
from proofbook.language.terms import Term, call, fresh, make

_ALLOWED_SIGNS = {"eq": (), "ne": (1, -1), "gt": (1,), "ge": (1,), "lt": (-1,), "le": (-1,)}


class Approach:
    """x goes to `point` from above (`side` 1) or below (-1), as t goes to infinity."""

    def __init__(self, laws: Simplifier, order: int, f: Term, point: Term, side: int) -> None:
        require(side in (1, -1), "a point is approached from above or from below")
        t = fresh("t", f.data, f, point)
        # The order 0 asks for Gruntz's algorithm, which chooses its own.
        self.growth, self.tower = Growth(laws, order or 1, t), None if order else Tower(laws, t)
        infinite = point.sort == INFINITE
        self.body = call(f, (t if point == b.OO else -t) if infinite else point + side / t)
        # The size of dx/dt.
        self.weight = b.ONE if infinite else t**-2

    def limit(self) -> Term | None:
        """None if the size of the function goes to infinity."""
        if self.tower:
            return None if (found := self.tower.limit(self.body)) is None else found.term
        x = self.growth(self.body)
        value, lead = self.growth.limit(x), self.growth.leading(x)
        require(
            value is not None or (lead is not None and self.growth.compare(lead[0]) == 1), "no limit is seen"
        )
        return None if value is None else value.term

    def is_summable(self) -> bool:
        """By comparison with 1/(t log t), beside which t^-1 (log t)^-c is summable just when c > 1."""
        x, edge = self.growth(self.body * self.weight), plain(-1, -1)
        if all(self.growth.compare(scale, edge) == -1 for scale in x.scales):
            return True
        lead = self.growth.leading(x)
        require(lead is not None and self._is_at_least(lead[0]), "the comparison test says nothing")
        return False

    def _is_at_least(self, scale: Scale) -> bool:
        """Whether the scale is at least 1/(t log t)."""
        if self.growth.compare(scale, plain(-1, -1)) in (0, 1):
            return True
        quotient, laws = self.growth.scaled((scale, b.ONE), (plain(1, 1), b.ONE)), self.growth.laws
        return all(laws.positive(laws.ratio(c), strict=False) for _, c in quotient)

    def truth(self, statement: Term) -> bool | None:
        """Whether it holds for all large t, or fails for all large t."""
        op, args = statement.op, statement.args
        if self.growth.t not in statement.free:
            known = self.growth.laws.known
            return True if known(statement) else False if known(Not(statement)) else None
        if op in ("and", "or"):
            undecided = False
            for part in args:
                answer = self.truth(part)
                if answer == (op == "or"):
                    return answer
                undecided |= answer is None
            return None if undecided else op == "and"
        if op == "not":
            answer = self.truth(args[0])
            return None if answer is None else not answer
        try:
            require(op in _ALLOWED_SIGNS, "this is no comparison")
            gap = args[0] - args[1]
            sign = self.tower.sign(gap) if self.tower else self.growth.sign(self.growth(gap))
        except Refusal:
            return None
        return sign in _ALLOWED_SIGNS[op] if sign else None


def _approaches(laws: Simplifier, order: int, f: Term, point: Term) -> list[Approach]:
    return [Approach(laws, order, f, point, side) for side in ((1,) if point.sort == INFINITE else (1, -1))]


def _limit(laws: Simplifier, order: int, f: Term, point: Term) -> Term:
    exists, values = make("limit_exists", f, point), []
    for approach in _approaches(laws, order, f, point):
        if (value := approach.limit()) is None:
            return Not(exists)
        values.append(value)
    equal = Eq(make("limit", f, point), values[0])
    return (
        And(exists, equal)
        if values[0] == values[-1]
        else And(Iff(exists, Eq(*values)), Implies(exists, equal))
    )


def _near(laws: Simplifier, order: int, p: Term, point: Term) -> Term:
    answers = [approach.truth(approach.body) for approach in _approaches(laws, order, p, point)]
    require(False in answers or all(answers), "the expansion does not show what holds near the point")
    return make("near", p, point) if all(answers) else Not(make("near", p, point))


def _series(laws: Simplifier, order: int, f: Term, low: Term, high: Term) -> Term:
    require(low.sort == INT and high == b.OO, "the series must run from an integer upwards")
    converges = make("sum_converges", f, low, high)
    return converges if Approach(laws, order, f, high, 1).is_summable() else Not(converges)


_QUESTIONS: dict[str, Callable[..., Term]] = {
    "limit": _limit,
    "limit_exists": _limit,
    "near": _near,
    "sum_converges": _series,
}


def answer(laws: Simplifier, question: Term, order: int) -> Term:
    """What an expansion to this order shows of a limit, a neighbourhood or a series."""
    require(question.op in _QUESTIONS, "an expansion cannot answer this")
    return _QUESTIONS[question.op](laws, order, *question.args)


@remembered(256, by_parts=True)
def _is_answer(question: Term, order: int, conditions: tuple[Term, ...], settled: Term) -> bool:
    laws = granted(conditions)
    return laws.same(answer(laws, question, order), settled)


def asymptotic_expansion(
    goal: Goal, question: Term, order: int, conditions: tuple[Term, ...], settled: Term
) -> list[Goal]:
    """Settle a limit, what holds near a point, or convergence, by an expansion with an error term."""
    require(_is_answer(question, order, conditions, settled), "the expansion shows something else")
    return [*map(goal.show, conditions), goal.assume(settled)]
