"""The one prover. It takes a goal apart, brings out what the hypotheses say of it, and tries the tactics."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol, TypeVar

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import sorts as s
from proofbook.language.build import Not
from proofbook.language.subterms import subterms
from proofbook.language.terms import Operand, Term, fresh
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core import hypotheses
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.forms import has_loose_end, is_known, is_plain, on_its_terms, surface, unspent
from proofbook.search.core.instances import Use
from proofbook.search.core.library import add_fact, entry_named
from proofbook.search.core.rounds import NEARLY_ALL, DrawCases, TacticRounds
from proofbook.search.core.steps import Forward, apart, attempt, by, detach, outcome, take_apart
from proofbook.search.core.tactics import EXPLORING, ROUTINE, Cost, TacticEntry, knowledge_of, tactics_for
from proofbook.search.core.trace import Subgoal, Trace
from proofbook.search.core.trimming import Proved

T = TypeVar("T")

_BRIEF = "brief"
_OPAQUE = ("integrable", "forall", "has_sup", "has_density")
_EXISTENCE = ("integrable", "has_sup")


class Arithmetic(Protocol):
    """The methods for goals about numbers, to which every other goal is brought down."""

    def prove(self, goal: Goal, into_sums: bool) -> Proof | None: ...

    def glance(self, goal: Goal) -> Proof | None: ...

    def by_bounds(self, goal: Goal) -> Proof | None: ...

    def needs_analysis(self, statement: Term) -> bool: ...


def _bearing_on_existence(goal: Goal) -> Goal:
    """Whether a mean exists seldom depends on the plain comparisons that were added since it last failed."""
    indices = {x for x in goal.conclusion.free if x.sort == s.INT}
    kept = [h for h in goal.hypotheses if not is_plain(h) or not h.free.isdisjoint(indices)]
    return Goal(tuple(kept), normal(goal.conclusion))


class Prover:
    """`tactics.Search` says what each public method does."""

    def __init__(self, budget: Budget, arithmetic: Arithmetic, draw_cases: DrawCases) -> None:
        self.budget, self._arithmetic, self._draw_cases = budget, arithmetic, draw_cases
        self._rounds: TacticRounds | None = None
        self.trace = Trace()
        self.path: list[Goal] = []
        self.fixed: list[Term] = []
        self.topics: list[Term] = []
        self.hints: list[Use] = []
        self.instances: set[Term] = set()
        self._guesses = 0
        self._required = 0  # how many goals of the path are not guesses
        self._activities: list[Hashable] = []
        self.proved = Proved()
        # For each question that failed, the most work with which it need not be asked again.
        self._failed: dict[Hashable, float] = {}

    @property
    def guessing(self) -> bool:
        return self._guesses > 0

    @property
    def is_required(self) -> bool:
        return len(self.path) == self._required

    @contextmanager
    def within(self, activity: Hashable) -> Iterator[None]:
        self._activities.append(activity)
        try:
            yield
        finally:
            self._activities.pop()

    def is_within(self, activity: Hashable) -> bool:
        return activity in self._activities

    def attempt(self, method: Callable[[], T | None], work: int) -> T | None:
        self._guesses += 1
        try:
            return attempt(self.budget, method, work)
        finally:
            self._guesses -= 1

    def guess(self, goal: Goal, work: int = Allowance.GUESS) -> Proof | None:
        return self.attempt(partial(self.prove, goal), work)

    def briefly(self, goal: Goal) -> Proof | None:
        with self.within(_BRIEF):
            return self.guess(goal, self._share(Allowance.FIRST_TRY))

    def first(self, ways: Iterable[Callable[[], T | None]], work: int) -> T | None:
        return next((found for way in ways if (found := self.attempt(way, self._share(work)))), None)

    def prove(self, goal: Goal) -> Proof | None:
        self.budget.spend(1 + len(goal.hypotheses) // 16)
        if proof := by(goal, "assumption") or self.proved.recall(goal):
            return proof
        if proof := self._arithmetic.by_bounds(goal):
            return self.proved.add(goal, proof)
        is_existence = goal.conclusion.op in _EXISTENCE
        activity = normal(goal.conclusion) if is_existence else goal
        question = (_bearing_on_existence(goal) if is_existence else goal, self._scope)
        if self.is_within(activity) or (self.guessing and self._is_hopeless(question, self.budget.left)):
            return None
        if self._rounds and self._rounds.passes_over(goal):
            return None
        subgoal, before, wasted = Subgoal(goal), self.budget.left, self._rounds.wasted if self._rounds else 0
        if not self.guessing:
            self.trace.latest, self._required = subgoal, len(self.path) + 1
        self.path.append(goal)
        try:
            with self.within(activity):
                proof = outcome(partial(self._by_form, subgoal))
        finally:
            self.path.pop()
            self._required = min(self._required, len(self.path))
        if proof is not None:
            return self.proved.add(goal, proof)
        self._note_failure(question, before, before - self.budget.left)
        if self._rounds:
            self._rounds.wasted = wasted + before - self.budget.left
        if not self.guessing:
            self.trace.failed.append(subgoal)
        return None

    @property
    def _scope(self) -> frozenset[object]:
        """Fewer tactics run inside some activities, so a failure there says nothing of other places."""
        return frozenset(
            [
                (len(self.hints), self._rounds and self._rounds.number),
                *[name for name in self._activities if isinstance(name, str)],
            ]
        )

    def _is_hopeless(self, question: Hashable, work: int) -> bool:
        return work <= self._failed.get(question, -1)

    def _note_failure(self, question: Hashable, allowed: int, spent: int) -> None:
        self._failed[question] = 2 * allowed if spent > NEARLY_ALL * allowed else float("inf")

    def _by_form(self, subgoal: Subgoal) -> Proof | None:
        goal = subgoal.goal
        wanted = goal.conclusion
        if wanted.op in ("forall", "exists", "almost", "integrable") and (proof := hypotheses.by_logic(goal)):
            return proof
        if wanted.op == "implies" and is_known(goal, Not(wanted.args[0])) and (proof := by_linear(goal)):
            return proof
        if wanted.op in ("forall", "almost") and not self.instances.isdisjoint(goal.hypotheses):
            return apart(
                Goal(tuple(h for h in goal.hypotheses if h not in self.instances), wanted), self.prove
            )
        if wanted.op in ("and", "implies", "forall"):
            return take_apart(goal, partial(self._part, goal))
        forward = Forward(goal)
        hypotheses.instantiate(self, forward)
        if proof := by(forward.goal, "assumption"):
            return forward.finish(proof)
        if wanted.op not in ("almost", "exists", *_EXISTENCE):
            self.learn(forward, wanted)
        return forward.finish(self._by_tactics(forward.goal, subgoal.tried))

    def _part(self, whole: Goal, part: Goal) -> Proof | None:
        if whole.conclusion.op == "implies":
            return hypotheses.with_names(self, len(whole.hypotheses), part)
        count = len(self.fixed)
        if whole.conclusion.op == "forall":
            self.fixed += part.conclusion.free - whole.conclusion.free
        try:
            return self.prove(part)
        finally:
            del self.fixed[count:]

    def _by_tactics(self, goal: Goal, tried: list[str]) -> Proof | None:
        is_existence = any(whole.conclusion.op in _EXISTENCE for whole in self.path[:-1])
        is_routine = is_existence or any(map(self.is_within, (ROUTINE, EXPLORING)))
        if self._rounds and not is_routine and not self.is_within(_BRIEF):
            is_routine = self._rounds.keeps_to_routine()
        for entry in tactics_for(goal, Cost.EXACT, Cost.EXACT, is_routine):
            tried.append(entry.name)
            if proof := outcome(partial(entry.run, self, goal)):
                return proof
        is_brief = self.is_within(_BRIEF)
        guesses = tactics_for(goal, Cost.QUICK, Cost.QUICK if is_brief else Cost.DEAR, is_routine)
        if self.guessing:
            proof = self.first((partial(entry.run, self, goal) for entry in guesses), Allowance.DEAR_TACTIC)
        else:
            proof = self._in_rounds(goal, guesses, tried)
        if proof or is_brief:
            return proof
        entries = list(tactics_for(goal, Cost.CLOSING, Cost.LAST, is_routine))
        for entry in entries:
            work = self.budget.left if entry is entries[-1] else self._share(self.budget.left)
            if proof := attempt(self.budget, partial(entry.run, self, goal), work):
                return proof
        return None

    def _in_rounds(self, goal: Goal, entries: Iterable[TacticEntry], tried: list[str]) -> Proof | None:
        self._rounds = TacticRounds(self, goal, self._draw_cases)
        try:
            # Enough is kept back to find the subgoal that a failure should report.
            return attempt(self.budget, partial(self._rounds.run, entries, tried), self.budget.left * 7 // 8)
        finally:
            self._rounds = None

    def _share(self, work: int) -> int:
        """Some work is always kept back for the tactics that follow."""
        return min(work, self.budget.left * 3 // 4)

    def learn(self, forward: Forward, *about: Term, dear: bool = False) -> None:
        for term in list(surface(*about, *map(normal, about))):
            for entry in knowledge_of(term, dear):
                if not self.is_within((entry, term)):
                    with self.within((entry, term)):
                        self.attempt(partial(entry.run, self, forward, term), self._share(Allowance.TERMWISE))

    def scalar(self, goal: Goal, work: int | None = None) -> Proof | None:
        if proof := by(goal, "assumption"):
            return proof
        if (work is not None or self.is_within(EXPLORING)) and has_loose_end(goal):
            return None
        # A sum over a sample has no closed form, and is best taken apart term by term.
        of_a_sample = any(t.op == "at" and t.loose for t in subterms(goal.conclusion, closed=False))
        is_explicit = not of_a_sample and self._arithmetic.needs_analysis(goal.conclusion)
        into_sums = is_explicit or (work is None and not self.guessing)
        work = Allowance.FIRST_ROUND if work is None and self.guessing else work
        question, before = (goal, into_sums), self.budget.left
        allowed = before if work is None else min(work, before)
        if self._is_hopeless(question, allowed):
            return None
        prove = partial(self._with_few_then_all, goal, into_sums)
        proof = prove() if work is None else self.attempt(prove, work)
        if proof is None:
            self._note_failure(question, allowed, before - self.budget.left)
        return proof

    def _with_few_then_all(self, goal: Goal, into_sums: bool) -> Proof | None:
        """Arithmetic is easily lost among hypotheses on other terms than the conclusion's."""
        prove = partial(self._arithmetic.prove, into_sums=into_sums)
        whole = Goal(unspent(goal), goal.conclusion)
        few = Goal(on_its_terms(whole), goal.conclusion)
        if few != whole and not has_loose_end(few):
            work = min(Allowance.TACTIC, self.budget.left * 2 // 3)
            if proof := attempt(self.budget, partial(apart, few, prove), work):
                return proof
        return apart(whole, prove)

    def glance(self, goal: Goal) -> Proof | None:
        if has_loose_end(goal):
            return None
        if proof := by(goal, "assumption") or self.proved.recall(goal):
            return proof
        proof = self.attempt(partial(self._arithmetic.glance, goal), Allowance.SIGN)
        return proof and self.proved.add(goal, proof)

    def evident(self, goal: Goal) -> Proof | None:
        self.budget.spend()
        wanted = goal.conclusion
        if wanted.op == "and":
            if any(part.op in _OPAQUE and not is_known(goal, part) for part in wanted.args):
                return None
            return by(goal, "assumption") or take_apart(goal, self.evident)
        if wanted.op == "almost" and not is_known(goal, wanted):
            (_, body) = wanted.args
            return by(goal, "almost_surely", (fresh(body.hint, body.data, *goal.terms),), self.evident)
        if normal(wanted).op in ("almost", *_OPAQUE):
            return by(goal, "assumption")
        return self.glance(goal)

    def use(self, forward: Forward, name: str, /, **values: Operand) -> bool:
        if entry_named(name) is None:
            return False
        # The premise comes first, so that its search does not see the instance.
        statement = add_fact(Forward(forward.goal), name, **values)
        if statement.op == "implies" and not forward.have(statement.args[0], self.prove):
            return False
        add_fact(forward, name, **values)
        return statement.op != "implies" or detach(forward, statement)

    def discharge(self, forward: Forward, statement: Term) -> bool:
        if statement.op != "implies":
            return True
        return forward.have(statement.args[0], self.prove) and detach(forward, statement)
