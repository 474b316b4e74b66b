"""Forward reasoning whose side conditions are proved as they arise."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from proofbook.kernel import Fact, Goal, Proof, Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.power_laws import Known
from proofbook.kernel.algebra.ratios import Ratio
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.language.build import TRUE, Eq, conjuncts
from proofbook.language.sorts import INT, Sort, SortError
from proofbook.language.terms import Operand, Term, fresh
from proofbook.search.core.budget import Budget
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, Stuck, Tactic, by, kept, need
from proofbook.search.inequalities.control import Control
from proofbook.search.inequalities.solver import linear

T = TypeVar("T")
Step = Callable[["Work"], Term]
Method = Callable[["Work"], Proof | None]
# How many terms an asymptotic expansion takes, at each try.
ORDERS = (2, 5, 9)
MONOMIALS_A_UNIT = 10


class Laws(Simplifier):
    """The kernel's simplifier, with its work counted."""

    def __init__(self, known: Known, budget: Budget) -> None:
        super().__init__(known)
        self.budget, self._owed = budget, 0

    def under(self, known: Known) -> Laws:
        self.budget.spend()
        return Laws(known, self.budget)

    def charge(self, *ratios: Ratio) -> None:
        size = sum(len(x.top) + len(x.bottom) for x in ratios)
        work, self._owed = divmod(self._owed + size + size**2 // 40, MONOMIALS_A_UNIT)
        if work:
            self.budget.spend(work)

    def tidy(self, x: Ratio) -> Ratio:
        self.charge(x)
        return super().tidy(x)


def variable_name(sort: Sort | None) -> str:
    """Always the same, so that answers about a variable are remembered from one step to the next."""
    return "k" if sort == INT else "x"


def new_variable(sort: Sort, *avoid: Term) -> Term:
    return fresh(variable_name(sort), sort, *avoid)


class Analysis(Protocol):
    """What the methods ask of `analyst.Analyst`, which describes each."""

    budget: Budget
    doubts: list[Term]
    unanswered: dict[tuple[Term, tuple[Term, ...]], list[Term]]
    active: list[Method]

    @property
    def plain(self) -> Control: ...
    def context(self, goal: Goal) -> tuple[Term, ...]: ...
    def note_learnt(self, statements: Iterable[Term], goal: Goal) -> None: ...
    def is_learnt(self, hypothesis: Term, goal: Goal) -> bool: ...
    def quick(self, goal: Goal) -> Proof | None: ...
    def plausible(self, goal: Goal) -> bool: ...
    def limited(self, tactic: Tactic, goal: Goal, work: int) -> Proof | None: ...
    def share(self, part: float) -> int: ...
    def run(self, method: Method, goal: Goal, share: float = 1) -> Proof | None: ...
    def apart(self, goal: Goal, leaf: Tactic) -> Proof | None: ...
    def side(self, goal: Goal) -> Proof | None: ...
    def termwise(self, goal: Goal) -> Proof | None: ...
    def side_by_side(self, goal: Goal) -> Proof | None: ...
    def evaluate(self, work: Work, ranged: Term) -> Term | None: ...
    def prove(self, goal: Goal) -> Proof | None: ...


class Work(Forward):
    """Its methods raise `Stuck`. `attempt` runs some of them apart, and keeps nothing if they fail."""

    def __init__(self, search: Analysis, goal: Goal) -> None:
        super().__init__(goal)
        self.search = search

    def step(self, rule: str, parameters: tuple[Any, ...] = (), *sides: Proof) -> None:
        self.search.budget.spend(1)
        super().step(rule, parameters, *sides)

    def known(self, statement: Term) -> bool:
        return self.search.quick(self.goal.show(statement)) is not None

    def show(self, statement: Term, tactic: Tactic | None = None) -> None:
        if not set(conjuncts(statement)) <= set(self.goal.hypotheses):
            need(self.have(statement, tactic or self.search.side))

    def use(self, fact: Fact, tactic: Tactic | None = None, /, **values: Operand) -> None:
        """Add the conclusion of an instance of a fact, and prove its conditions."""
        instance = add_fact(self, fact.name, **values)
        if instance.op == "implies":
            self.detach(instance, tactic)

    def detach(self, implication: Term, tactic: Tactic | None = None) -> None:
        premise = (tactic or self.search.side)(self.goal.show(implication.args[0]))
        self.step("detach", (implication,), need(premise))
        self.forget(implication)

    def forget(self, *statements: Term) -> None:
        Forward.step(self, "keep", (tuple(h for h in self.goal.hypotheses if h not in statements),))

    def rewrite(self, old: Term, new: Term, tactic: Tactic | None = None) -> None:
        if old != new:
            equal = (tactic or self.search.side)(self.goal.show(Eq(old, new)))
            self.step("rewrite", (old, new), need(equal))
            self.forget(Eq(old, new), *[h for h in self.goal.hypotheses if normal(h) == TRUE])

    def supposing(self, statement: Term) -> Work:
        """Scratch paper: nothing that is done on it enters the proof."""
        return Work(self.search, self.goal.assume(statement))

    def formal_laws(self) -> Laws:
        """Laws for guessing, which take every divisor not to be 0."""
        return Laws(lambda condition: condition.op == "ne" or self.known(condition), self.search.budget)

    def consult(self, compute: Callable[[Laws], T]) -> tuple[T, dict[Term, Proof]]:
        """A result, and the side conditions that it rests on, with their proofs."""
        used: dict[Term, Proof] = {}

        def known(condition: Term) -> bool:
            proof = self.search.quick(self.goal.show(condition))
            if proof is not None and condition != TRUE:
                used[condition] = proof
            return proof is not None

        return compute(Laws(known, self.search.budget)), used

    def simplified(self, term: Term) -> Ratio:
        """Add the equation between a term and its simplest form."""
        result, used = self.consult(lambda laws: laws.ratio(term))
        self.step("simplify", (term, result.term, tuple(used)), *used.values())
        return result

    def expanding(
        self, compute: Callable[[Laws, int], T], orders: Iterable[int] = ORDERS
    ) -> tuple[T, int, dict[Term, Proof]]:
        """Consult with longer and longer expansions."""
        for order in orders:
            with suppress(Refusal):
                result, used = self.consult(lambda laws, order=order: compute(laws, order))  # type: ignore[misc]
                return result, order, used
        raise Stuck

    def infer(self, rule: str, method: Callable[..., tuple[Term, Term]], *args: Any) -> Term:
        """Apply one of the kernel's rules for integrals, and return what follows."""
        (needed, follows), order, used = self.expanding(lambda laws, order: method(laws, order, *args))
        proof = need(self.search.side(self.goal.show(needed)))
        self.step(rule, (order, *args, tuple(used), (needed, follows)), *used.values(), proof)
        return follows

    def attempt(self, method: Callable[..., Term], *args: Any) -> Term | None:
        """`method` reasons on a copy and returns a statement that follows linearly. Only that is kept."""
        branch = Work(self.search, self.goal)
        try:
            statement = method(branch, *args)
            proof = need(branch.finish(branch.linearly(branch.goal.show(statement), self.goal)))
        except (Stuck, Refusal, SortError):
            return None
        self.step("cut", (statement,), proof)
        return statement

    def first(self, methods: Iterable[Step]) -> Term:
        """What the first method that succeeds gives."""
        return need(next((found for method in methods if (found := self.attempt(method)) is not None), None))

    def achieves(self, method: Callable[..., Term], *args: Any) -> bool:
        return self.attempt(method, *args) is not None

    def linearly(self, goal: Goal, before: Goal | None = None) -> Proof | None:
        """By linear arithmetic, first from what was learnt since `before`."""
        if found := by(goal, "assumption"):
            return found
        recent = tuple(h for h in goal.hypotheses if before and h not in before.hypotheses)
        found = linear(Goal(recent, goal.conclusion), self.search.budget) if recent else None
        return kept(recent, found) if found else linear(goal, self.search.budget)

    def close(self, tactic: Tactic | None = None) -> Proof:
        return need(self.finish((tactic or self.linearly)(self.goal)))
