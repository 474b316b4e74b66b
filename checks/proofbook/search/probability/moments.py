"""What is known of the means that bear on one goal, gathered so that arithmetic can finish it.

Every inequality between means is found in the same way: a function is shown to be non-negative almost
surely, so its mean is, and that mean is evaluated.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.terms import Term, call, fresh, lam, replace
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import is_plain, surface
from proofbook.search.core.steps import Forward, by, kept, need
from proofbook.search.core.tactics import Search
from proofbook.search.probability.arithmetic import (
    at_a_point,
    forget_steps,
    has_mean,
    means_in,
    use,
    vector_means_in,
    with_names,
)
from proofbook.search.probability.evaluation import MeanValues, detach_evident
from proofbook.search.probability.scopes import replace_throughout
from proofbook.search.probability.support import learn_supports

NEARBY = 10
UP, DOWN = 1, -1
_RISING = ("add", "min", "max", "exp", "log", "sqrt", "and", "or", "sum", "product")


def leanings_of_means(term: Term, way: int = UP) -> Iterator[tuple[Term, int]]:
    """Each mean, and the way that it must move to raise a number or to make a statement true.

    It is a guide for the search, and takes every factor but a negative numeral to be positive.
    """
    op, args = term.op, term.args
    if next(means_in(term), None) is term:
        yield term, way
        return
    if op in ("sub", "div", "ge", "gt", "le", "lt", "implies"):
        ways = [way, -way] if op in ("sub", "div", "ge", "gt") else [-way, way]
    elif op in ("neg", "not"):
        ways = [-way]
    elif op == "mul":
        flips = sum(arg.op == "neg" or (arg.op == "num" and arg.data < 0) for arg in args)
        ways = [way * (-1) ** (flips - (arg.op == "neg")) for arg in args]
    else:
        ways = [way if op in _RISING else 0] * len(args)
    for arg, inner in zip(args, ways, strict=True):
        if arg.op != "lam" and has_mean(arg):
            for each in (inner,) if inner else (UP, DOWN):
                yield from leanings_of_means(arg, each)


@remembered(1 << 13)
def _subjects(statement: Term) -> frozenset[Term]:
    """The variables that a statement's means are about: functions and laws, if it has any."""
    return frozenset(x for x in statement.free if not s.is_number(x.sort))


def is_nonnegative(term: Term) -> bool:
    """Whether its shape alone says so."""
    if term.op in ("mul", "add", "div"):
        return all(map(is_nonnegative, term.args))
    if term.op == "pow":
        exponent = term.args[1]
        return (exponent.op == "num" and exponent.data % 2 == 0) or is_nonnegative(term.args[0])
    if term.op == "max":
        return any(map(is_nonnegative, term.args))
    return term.op in ("abs", "exp", "indicator", "sqrt", "cosh") or (term.op == "num" and term.data >= 0)


class Moments:
    """`capped` are the written means that the hypotheses, or the denial of the conclusion, bound above, so
    that it pays to bound them below. `floored` are those that they bound below."""

    def __init__(self, prover: Search, goal: Goal) -> None:
        self.prover, self.forward = prover, Forward(goal)
        self.evaluator = MeanValues(prover, self.forward)
        self.capped: dict[Term, None] = {}
        self.floored: dict[Term, None] = {}
        self._read: set[Term] = set()
        self._asides: dict[Forward, Goal] = {}
        self._tried: set[Term] = set()
        self._closed_with = len(goal.hypotheses)
        detach_evident(prover, self.forward, 0)
        self._given = set(self.goal.hypotheses)
        self.read(b.Not(goal.conclusion))

    @property
    def goal(self) -> Goal:
        """The goal, with all that has been added."""
        return self.forward.goal

    @property
    def written(self) -> list[Term]:
        """The means of numbers that the conclusion and the nearby hypotheses speak of."""
        return [mean for mean in {**self.capped, **self.floored} if mean.op == "expect"]

    @property
    def simplest(self) -> list[Term]:
        """The means that evaluation has come down to, or has passed through, in normal form."""
        return [key for key in self.evaluator.values if key.op == "expect" and s.is_number(key.sort)]

    def read(self, statement: Term) -> None:
        """Evaluate the means of a statement, and note which way it bounds each."""
        self._read.add(statement)
        self.evaluator.changes(statement)
        for mean, way in leanings_of_means(statement):
            (self.floored if way == UP else self.capped)[mean] = None

    def read_hypotheses(self) -> None:
        """Read the latest hypotheses on means that are about the same things as the conclusion."""
        wanted = self.goal.conclusion
        about = _subjects(wanted) or wanted.free
        found = [
            h
            for h in self.goal.hypotheses
            if h not in self._read and (h in self._given or h in self.evaluator.instances) and is_plain(h)
            if any(means_in(h)) and (not about or not about.isdisjoint(h.free))
        ]
        for hypothesis in found[-NEARBY:]:
            self.read(hypothesis)

    def add(self, statement: Term) -> None:
        """Take in a statement on means that has just been proved."""
        self._read.add(statement)
        self._read.add(self.evaluator.evaluated(statement))

    def opened(self, mean: Term) -> tuple[Term, Term, Term]:
        """The law of a mean, a name for its draw that is the same for each mean, and its function there."""
        law, f = mean.args
        x = fresh("draw", f.data, *self.goal.terms)
        return law, x, call(f, x)

    def learn_supports(self, law: Term) -> None:
        """Add what is almost sure under `law` because of how it is made."""
        self.prover.attempt(partial(learn_supports, self.prover, self.forward, law), Allowance.SIDE)

    def is_sure(self, law: Term, x: Term, statement: Term) -> bool:
        """Whether `statement` can be shown to hold for almost every draw x. It is not added."""
        return (
            at_a_point(self.prover, Allowance.SIDE, self.goal.show(b.Almost(statement, x, law))) is not None
        )

    def has_a_mean(self, law: Term, x: Term, body: Term) -> bool:
        """Add that `body` is integrable, if that can be shown."""
        return self.forward.have(b.Integrable(body, x, law), self.prover.guess)

    def integrate(self, law: Term, x: Term, relation: Term, work: int | None = Allowance.SIDE) -> bool:
        """Take means in `gap >= 0` or `gap > 0`, if that can be shown to hold almost surely.

        That is left to arithmetic, with this much work, or with None to the whole prover.
        """
        gap = relation.args[0]
        key = normal(b.Almost(relation, x, law))
        if key in self._tried or x not in normal(gap).free:
            return False
        self._tried.add(key)
        sure, before = b.Almost(relation, x, law), self.goal
        pointwise = self.goal.show(sure)
        if work is None:
            proof = self.prover.guess(pointwise, Allowance.TACTIC)
        else:
            proof = at_a_point(self.prover, work, pointwise)
        if proof is None:
            return False
        mean = b.Expect(gap, x, law)
        self.evaluator.changes(mean)
        evaluated = self.goal
        self.forward.have(sure, lambda _: kept(before.hypotheses, proof))
        if relation.op == "gt":
            is_shown = self.use("mean_positive", Pr=law, X=lam(x, gap))
        else:
            is_shown = self.use("mean_nonnegative", D=law, f=lam(x, gap))
        forget_steps(self.forward, evaluated)
        if is_shown:
            self.add(relation.with_args([mean, b.ZERO]))
        return is_shown

    def use(self, name: str, /, **values: Term) -> bool:
        """Add what a lemma says, if its hypotheses can be shown."""
        return bool(
            self.prover.attempt(partial(use, self.prover, self.forward, name, **values), Allowance.GUESS)
        )

    def apply(self, name: str, aside: Forward | None = None, /, **values: Term) -> bool:
        """As `use`, and take in what the lemma says. It may use the last thing that was shown `aside`."""
        before = self.goal
        if aside is not None:
            shown, proof = aside.goal.hypotheses[-1], need(aside.finish(Proof("assumption")))
            self.forward.have(shown, lambda _: kept(self._asides.pop(aside).hypotheses, proof))
        count = len(self.goal.hypotheses)
        is_shown = self.use(name, **values)
        said = self.goal.hypotheses[count:][-1:]
        forget_steps(self.forward, before)
        for statement in said if is_shown else ():
            self.add(statement)
        return is_shown

    def aside(self) -> Forward:
        """A place for a universal statement that one lemma needs, where nothing else instantiates it."""
        branch = Forward(self.goal)
        self._asides[branch] = self.goal
        return branch

    def restated(self, goal: Goal) -> Forward:
        """`goal`, which has our hypotheses, in the simplest means and without the steps to them."""
        values, working = self.evaluator.values, self.evaluator.working
        said = [h for h in goal.hypotheses if h not in working or not is_plain(h) or _is_link(h)]
        statements = goal.conclusion, *filter(is_plain, said)
        written = [*means_in(*statements), *vector_means_in(*statements)]
        changes = {t: values[normal(t)] for t in written if normal(values.get(normal(t), t)) != normal(t)}
        last = Forward(goal)
        is_known = partial(by, rule="assumption")
        changes = {old: new for old, new in changes.items() if last.have(b.Eq(old, new), is_known)}
        equations = [b.Eq(*change) for change in changes.items()]
        last.step("keep", (tuple(dict.fromkeys([*said, *equations])),))
        replace_throughout(last, changes)
        spent = {h for h in last.goal.hypotheses if h.op == "eq" and h.args[0] in changes}
        last.step("keep", (tuple(h for h in last.goal.hypotheses if h not in spent),))
        return last

    def have(self, statement: Term, work: int = Allowance.FIRST_TRY) -> bool:
        """Add a statement on means, if it follows by arithmetic from what has been gathered."""
        self.evaluator.changes(statement)
        self.read_hypotheses()
        return self.forward.have(statement, partial(self._by_arithmetic, work=work))

    def close_through(self, mean: Term, bound: Term) -> Proof | None:
        """Finish by putting a known bound for a mean. Calculus works on a conclusion, not on a hypothesis."""
        weaker = replace(self.goal.conclusion, {mean: bound})
        if weaker != self.goal.conclusion:
            self.have(weaker, Allowance.GUESS)
        return self.close()

    def close(self, work: int = Allowance.FIRST_TRY) -> Proof | None:
        """Finish by arithmetic, if anything has been added since that last failed."""
        if len(self.goal.hypotheses) == self._closed_with and work <= Allowance.FIRST_TRY:
            return None
        self._closed_with = len(self.goal.hypotheses)
        return self.forward.finish(self._by_arithmetic(self.goal, work))

    def _by_arithmetic(self, goal: Goal, work: int) -> Proof | None:
        last = self.restated(goal)
        return last.finish(with_names(self.prover, work, last.goal))


def _is_link(hypothesis: Term) -> bool:
    """An equation on inner products is not used by substitution, so it has to stay."""
    return any(t.op in ("dot", "trace") for t in surface(hypothesis))
