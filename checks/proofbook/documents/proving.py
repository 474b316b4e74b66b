"""Proves the routine steps of a calculation: under sums and products, and with inverse matrices."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import ctx

from proofbook.documents.inverses import cancel_inverses
from proofbook.kernel import Goal, Proof, Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, call, fresh, lam, open_lam
from proofbook.search import scalar
from proofbook.search.algebra.laws import Rewriter
from proofbook.search.core.budget import Budget
from proofbook.search.core.forms import surface
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, by, detach
from proofbook.search.inequalities.samples import PRECISION
from proofbook.search.inequalities.signs import Signs

_SIDE_WORK, _FIRST_TRY, _MAX_LINKS = 40, 120, 4


def _is_finite(term: Term) -> bool:
    is_ranged = term.op in ("sum", "product") and all(limit.sort == s.INT for limit in term.args[1:])
    return is_ranged and s.is_number(term.sort)


def _finite_parts(term: Term) -> Iterator[Term]:
    return filter(_is_finite, surface(term))


class Routine:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.signs = budget, Signs(budget)

    def prove(self, goal: Goal) -> Proof | None:
        self.budget.spend(1)
        with suppress(Refusal, SortError):
            return by(goal, "assumption") or self._by_form(goal)
        return None

    def _by_form(self, goal: Goal) -> Proof | None:
        wanted = goal.conclusion
        if wanted.op == "and":
            return by(goal, "split", (), self.prove)
        if wanted.op == "implies":
            return by(goal, "suppose", (), lambda inner: self._within(inner, wanted.args[0]))
        if wanted.op == "forall":
            (body,) = wanted.args
            return by(goal, "fix", (fresh(body.hint, body.data, *goal.terms),), self.prove)
        forward = Forward(goal)
        self._bound_squares(forward)
        if wanted.op in ("eq", "ne", "lt", "le", "gt", "ge"):
            cancel_inverses(forward, self.side)
            if proof := by(forward.goal, "assumption"):
                return forward.finish(proof)
            if not s.is_number(wanted.args[0].sort):
                return forward.finish(self._entrywise(forward.goal))
            self._link_arguments(forward)
            if any(_finite_parts(forward.goal.conclusion)):
                if proof := self.side(forward.goal, _FIRST_TRY):
                    return forward.finish(proof)
                self._tidy_sums(forward, forward.goal.conclusion)
        return forward.finish(by(forward.goal, "assumption") or scalar.prove(forward.goal, self.budget))

    def side(self, goal: Goal, work: int = _SIDE_WORK) -> Proof | None:
        with self.budget.at_most(work):
            return by(goal, "assumption") or scalar.prove(goal, self.budget)
        return None

    def _within(self, goal: Goal, guard: Term) -> Proof | None:
        forward = Forward(goal)
        for index in [x for x in surface(guard) if x.op == "var" and x.sort == s.INT]:
            self._specialise(forward, index)
        return forward.finish(self.prove(forward.goal))

    def _specialise(self, forward: Forward, index: Term) -> None:
        """Use at one index what is known of every index in a range that holds it."""
        for hypothesis in forward.goal.hypotheses:
            if hypothesis.op == "forall" and hypothesis.args[0].data == s.INT:
                instance = call(hypothesis.args[0], index)
                if instance.op == "implies" and (
                    proof := by(forward.goal.show(instance.args[0]), "assumption")
                ):
                    forward.step("specialise", (hypothesis, index))
                    forward.step("cut", (instance.args[0],), proof)
                    detach(forward, instance)

    def _bound_squares(self, forward: Forward) -> None:
        """Add that lengths and declared quadratic forms are not negative, and a bound on a squared sum."""
        wanted = forward.goal.conclusion
        for dot in [term for term in surface(wanted) if term.op == "dot"]:
            u = dot.args[0]
            if u == dot.args[1] and (wanted.op != "eq" or b.sqrt(dot) in surface(wanted)):
                add_fact(forward, "norm_nonnegative", u=u)
            for hypothesis in forward.goal.hypotheses if wanted.op != "eq" else ():
                if hypothesis.op == "forall" and hypothesis.args[0].data == u.sort:
                    forward.step("specialise", (hypothesis, u))
        sums = (
            [part for part in _finite_parts(normal(wanted)) if part.op == "sum"] if wanted.op != "eq" else []
        )
        for f, low, high in (total.args for total in sums):
            index, body = open_lam(f)
            if normal(b.Sum(body**2, index, low, high)) in sums:
                add_fact(forward, "sum_cauchy_schwarz", f=f, g=lam(index, 1), a=low, b=high)

    def _link_arguments(self, forward: Forward) -> None:
        """An unknown function has one value at arguments that are equal by algebra."""
        sides = [[t for t in surface(side) if t.op == "apply"] for side in forward.goal.conclusion.args]
        forms = [set(map(normal, side)) for side in sides]
        lone = [
            [t for t in side if normal(t) not in other]
            for side, other in zip(sides, forms[::-1], strict=True)
        ]
        for old, new in islice(
            ((x, y) for x in lone[0] for y in lone[1] if x.args[0] == y.args[0]), _MAX_LINKS
        ):
            pairs = [b.Eq(x, y) for x, y in zip(old.args[1:], new.args[1:], strict=True) if x != y]
            if all(forward.have(pair, self.side) for pair in pairs):
                forward.step("congruence", (old, new))

    def _entrywise(self, goal: Goal) -> Proof | None:
        """Arrays are equal if their entries are, or in any dimension if their inner products are."""
        left, right = goal.conclusion.args
        if goal.conclusion.op != "eq":
            return None
        if all(size.kind == "size" for size in left.sort.args):
            return by(goal, "restate", (normal(goal.conclusion),), self.prove)
        forward = Forward(goal)
        if left.sort.kind == "vector":
            known = add_fact(forward, "equal_vectors", u=left, v=right)
        else:
            known = add_fact(forward, "equal_matrices", M=left, N=right)
        return forward.finish(by(forward.goal, "assumption")) if self._discharge(forward, known) else None

    def _discharge(self, forward: Forward, implication: Term) -> bool:
        return forward.have(implication.args[0], self.prove) and detach(forward, implication)

    def _tidy_sums(self, forward: Forward, about: Term) -> None:
        """Give the terms of each sum their simplest form, so that the normal form can take the sums apart."""
        for part in dict.fromkeys(_finite_parts(about)):
            self.budget.spend(1)
            if part.op == "product":
                self._open_product(forward, part)
            else:
                self._tidy_sum(forward, part)

    def _at_an_index(self, forward: Forward, whole: Term) -> tuple[Term, Term, Forward]:
        index, body = open_lam(whole.args[0], *forward.goal.terms)
        inner = Forward(
            forward.goal.assume(b.between(index, whole.args[1], whole.args[2])).show(
                b.Eq(body, fresh("value", s.REAL, body, *forward.goal.terms))
            )
        )
        self._specialise(inner, index)
        return index, body, inner

    def _tidy_sum(self, forward: Forward, total: Term) -> None:
        f, low, high = total.args
        index, _, inner = self._at_an_index(forward, total)
        self._tidy_sums(inner, inner.goal.conclusion)
        plain = normal(inner.goal.conclusion.args[0])

        def simplest(laws: Rewriter) -> Term:
            return laws.tidy(laws.expand(plain))

        with ctx.workprec(PRECISION):
            simpler, _ = self.signs.consulting(inner.goal, lambda knows: simplest(Rewriter(knows)))
        if normal(simpler) != normal(call(f, index)):
            known = add_fact(forward, "sum_congr", f=f, g=lam(index, simpler), a=low, b=high)
            if self._discharge(forward, known):
                self._replace(forward, *known.args[1].args)

    def _replace(self, forward: Forward, old: Term, new: Term) -> None:
        forward.step("rewrite", (old, new), Proof("assumption"))

    def _open_product(self, forward: Forward, product: Term) -> None:
        """A product of positive factors is the exponential of a sum."""
        f, low, high = product.args
        index, factor = open_lam(f, *forward.goal.terms)
        if index not in factor.free:
            known = add_fact(forward, "product_const", c=factor, a=low, b=high)
            if self._discharge(forward, known):
                self._replace(forward, *known.args[1].args)
            return
        positive, logged = (
            add_fact(forward, name, f=f, a=low, b=high) for name in ("product_pos", "log_product")
        )
        if self._discharge(forward, positive) and detach(forward, logged):
            total = logged.args[1].args[1]
            linked = Goal((product > 0, logged.args[1]), b.Eq(product, b.exp(total)))
            proof = self.side(linked, _FIRST_TRY)
            if proof and forward.have(
                linked.conclusion, lambda goal: by(goal, "keep", (linked.hypotheses,), lambda _: proof)
            ):
                self._replace(forward, product, b.exp(total))
                self._tidy_sum(forward, total)
