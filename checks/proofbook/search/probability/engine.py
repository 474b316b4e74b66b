"""Takes a goal apart by its logical form, and sends each part to the tactic for its kind."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from proofbook.kernel import Goal, Proof, Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.probability import discrete
from proofbook.language import sorts as s
from proofbook.language.build import And, Not
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, fresh, make, num, subterms
from proofbook.search import scalar
from proofbook.search.core.budget import Budget
from proofbook.search.core.matching import add_fact, is_known, surface
from proofbook.search.core.steps import Forward, by
from proofbook.search.inequalities.signs import Signs
from proofbook.search.probability import comparison, context, integrability

# Work for a goal that is either evident or not worth the trouble, and for a first try at any other.
GLANCE, FIRST_TRY = 60, 250
_OPAQUE = ("integrable", "forall", "has_sup", "has_density")


def _bearing_on_existence(goal: Goal) -> Goal:
    """Whether a mean exists seldom depends on the plain comparisons that were added since it last failed."""
    indices = {x for x in goal.conclusion.free if x.sort == s.INT}
    kept = [h for h in goal.hypotheses if not context.is_plain(h) or not h.free.isdisjoint(indices)]
    return Goal(tuple(kept), normal(goal.conclusion))


class Engine:
    """`stuck` is the first subgoal that had to be proved and was not, and `last` the latest begun."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._signs = Signs(budget)
        self.stuck: Goal | None = None
        self.last: Goal | None = None
        self.guessing = 0
        # Set while it gathers what may or may not help, where a wrong turn is likely and must be cheap.
        self.exploring = False
        self.signing: set[Term] = set()
        # The arbitrary values under discussion, at which a universal hypothesis is likely to be needed.
        self.fixed: list[Term] = []
        self.topics: list[Term] = []
        self.partners: dict[tuple[Term, bool], Term] = {}
        self._active: set[Term] = set()
        self._failed: set[Goal] = set()

    def prove(self, goal: Goal) -> Proof | None:
        self.budget.spend(1 + len(goal.hypotheses) // 16)
        if proof := by(goal, "assumption"):
            return proof
        self.last = self.last if self.guessing else goal
        key = normal(goal.conclusion)
        is_leaf = goal.conclusion.op in ("integrable", "has_sup")
        attempt = _bearing_on_existence(goal) if is_leaf else goal
        if (is_leaf and key in self._active) or (self.guessing and attempt in self._failed):
            return None
        self._active |= {key} if is_leaf else set()
        try:
            proof = self._by_form(goal)
        except (Refusal, SortError):
            proof = None
        finally:
            self._active -= {key} if is_leaf else set()
        if proof is None:
            self._failed.add(attempt)
            if not self.guessing and self.stuck is None:
                self.stuck = goal
        return proof

    def attempt(self, tactic: Callable[[], Proof | None], work: int) -> Proof | None:
        """Try something that may well fail, with a part of the budget."""
        self.guessing += 1
        try:
            with self.budget.at_most(work):
                return tactic()
        except (Refusal, SortError):
            pass
        finally:
            self.guessing -= 1
        return None

    @contextmanager
    def exploration(self) -> Iterator[None]:
        before, self.exploring = self.exploring, True
        try:
            yield
        finally:
            self.exploring = before

    def guess(self, goal: Goal, work: int = 4 * FIRST_TRY) -> Proof | None:
        return self.attempt(partial(self.prove, goal), work)

    def scalar(self, goal: Goal, work: int | None = None) -> Proof | None:
        if (work is not None or self.exploring) and context.has_loose_end(goal):
            return None
        # A sum over a sample has no closed form, and is best taken apart term by term.
        of_a_sample = any(t.op == "at" and t.loose for t in subterms(goal.conclusion, closed=False))
        prove = partial(
            scalar.prove, goal, self.budget, not of_a_sample or (work is None and not self.guessing)
        )
        work = 2 * FIRST_TRY if work is None and self.guessing else work
        return by(goal, "assumption") or (prove() if work is None else self.attempt(prove, work))

    def evident(self, goal: Goal) -> Proof | None:
        """By the hypotheses as they stand, with little work."""
        self.budget.spend()
        if goal.conclusion.op == "and":
            if any(part.op in _OPAQUE and not is_known(goal, part) for part in goal.conclusion.args):
                return None
            return by(goal, "assumption") or by(goal, "split", (), self.evident)
        if goal.conclusion.op == "almost" and not is_known(goal, goal.conclusion):
            (_, body) = goal.conclusion.args
            return by(goal, "almost_surely", (fresh(body.hint, body.data, *goal.terms),), self.evident)
        if normal(goal.conclusion).op in ("almost", *_OPAQUE):
            return by(goal, "assumption")
        return self.glance(goal)

    def glance(self, goal: Goal) -> Proof | None:
        if context.has_loose_end(goal):
            return None
        return by(goal, "assumption") or self.attempt(partial(scalar.glance, goal, self._signs), 2 * GLANCE)

    def use(self, forward: Forward, name: str, /, **values: Term | int) -> bool:
        """Prove the conditions of an instance of a fact, and add its conclusion."""
        return self.discharge(forward, add_fact(forward, name, **values))

    def discharge(self, forward: Forward, statement: Term) -> bool:
        if statement.op != "implies":
            return True
        return forward.have(statement.args[0], self.prove) and context.detach(forward, statement)

    def _by_form(self, goal: Goal) -> Proof | None:
        wanted = goal.conclusion
        if wanted.op == "and":
            self._note_partners(wanted.args[-1])
            return by(goal, "split", (), self.prove)
        if wanted.op == "implies":
            return by(goal, "suppose", (), partial(self._with_names, len(goal.hypotheses)))
        if wanted.op in ("forall", "exists", "almost", "integrable") and (proof := context.by_logic(goal)):
            return proof
        if wanted.op == "forall":
            (body,) = wanted.args
            self.fixed.append(fresh(body.hint, body.data, *goal.terms))
            try:
                return by(goal, "fix", (self.fixed[-1],), self.prove)
            finally:
                self.fixed.pop()
        if wanted.op == "almost":
            return self._almost_surely(goal)
        if wanted.op == "iff":
            return by(
                goal,
                "restate",
                (And(make("implies", *wanted.args), make("implies", *wanted.args[::-1])),),
                self.prove,
            )
        forward = Forward(goal)
        context.instantiate(self, forward)
        goal = forward.goal
        if proof := by(goal, "assumption"):
            return forward.finish(proof)
        if wanted.op in ("integrable", "has_sup"):
            return forward.finish(integrability.prove(self, goal))
        if wanted.op == "exists":
            return forward.finish(self._existence(goal))
        if wanted.op == "has_density":
            posterior, prior = wanted.args
            if normal(posterior) == normal(prior):
                return forward.conclude(self.use(forward, "density_self", D=prior))
            is_discrete = discrete.outcomes(prior) is not None
            if is_discrete and self.use(forward, "density_on_atoms", Q=posterior, D=prior):
                return forward.conclude()
        if normal(wanted).op == "invertible":
            return forward.conclude(self.use(forward, "definite_is_invertible", M=wanted.args[0]))
        if wanted.op == "not" and wanted.args[0].op in ("and", "forall", "exists"):
            refuted = by(goal, "contradiction", (), partial(self._with_names, len(goal.hypotheses)))
            return forward.finish(refuted)
        if wanted.op == "or" and not context.is_plain(wanted):
            rest = make("implies", And(*map(Not, wanted.args[:-1])), wanted.args[-1])
            first = self.attempt(
                lambda: by(goal, "cut", (wanted.args[0],), self.prove, self.evident), 4 * FIRST_TRY
            )
            return forward.finish(first or by(goal, "restate", (rest,), self.prove))
        return forward.finish(comparison.prove(self, goal))

    def _note_partners(self, relation: Term) -> None:
        """Of two means that a line compares, one often exists because the other does."""
        if relation.op in ("eq", "le", "ge") and all(side.op == "expect" for side in relation.args):
            for side, other in (relation.args, relation.args[::-1]):
                if side.args[0] == other.args[0]:
                    self.partners[side.args[1], relation.op == "eq"] = other.args[1]

    def _with_names(self, start: int, goal: Goal) -> Proof | None:
        """Name each value that a hypothesis from `start` on says exists."""
        forward = Forward(goal)
        while start < len(forward.goal.hypotheses):
            hypothesis = forward.goal.hypotheses[start]
            if hypothesis.op == "exists":
                (body,) = hypothesis.args
                forward.step("obtain", (hypothesis, fresh(body.hint, body.data, *forward.goal.terms)))
            if hypothesis.op == "forall" and hypothesis.args[0].data != s.INT:
                context.unlock(self, forward, hypothesis)
            start += 1
        return forward.finish(self.prove(forward.goal))

    def _almost_surely(self, goal: Goal) -> Proof | None:
        law, body = goal.conclusion.args
        forward = Forward(goal)
        context.instantiate(self, forward)
        context.learn_supports(self, forward, law)
        point = fresh(body.hint, body.data, *forward.goal.terms)
        return forward.finish(
            by(forward.goal, "assumption") or by(forward.goal, "almost_surely", (point,), self.prove)
        )

    def _existence(self, goal: Goal) -> Proof | None:
        sort = goal.conclusion.args[0].data
        forward = Forward(goal)
        for hypothesis in goal.hypotheses:
            if hypothesis.op == "has_sup" and hypothesis.args[0].data == sort:
                self.use(forward, "sup_has_member", p=hypothesis.args[0], f=hypothesis.args[1])
        if proof := by(forward.goal, "assumption"):
            return forward.finish(proof)
        named: list[Term] = []
        for hypothesis in forward.goal.hypotheses:
            if hypothesis.op == "exists":
                named.insert(0, fresh("y", hypothesis.args[0].data, *forward.goal.terms))
                forward.step("obtain", (hypothesis, named[0]))
        goal = forward.goal
        named += [t for t in (*subterms(goal.conclusion), *surface(*goal.hypotheses[::-1])) if t.op == "var"]
        simple = (
            [num(1), num(0)] if s.is_number(sort) else [Term("zero", (), sort)] if s.is_value(sort) else []
        )
        for value in [*dict.fromkeys(v for v in named if v.sort == sort)][:6] + simple:
            if proof := self.attempt(partial(by, goal, "exhibit", (value,), self.prove), 4 * FIRST_TRY):
                return forward.finish(proof)
        return None
