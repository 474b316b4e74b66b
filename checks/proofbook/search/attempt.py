"""Shares one claim's budget between looking for a counterexample and looking for a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from proofbook.kernel import Evidence, Point, Proof
from proofbook.kernel.verdicts import example_formula, main_goal
from proofbook.language.meaning import Claim
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.engine import prove
from proofbook.search.refute.counterexamples import Found, Hunt
from proofbook.search.refute.examples import confirm, find_example
from proofbook.search.refute.minimise import descend, seek_equality

Stage = tuple[int, Callable[[], object]]


class Attempt:
    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget = claim, budget
        self.hunt = Hunt(claim, budget)
        self.examples: dict[str, Point | None] = {}
        self.proofs: dict[str, Proof | None] = {}

    @property
    def aim(self) -> str:
        return "conditional" if "conditional" in self.hunt.witnesses else "proved"

    def evidence(self) -> Evidence | None:
        witnesses, proofs, aim = self.hunt.witnesses, self.proofs, self.aim
        if "refuted" in witnesses:
            return Evidence("refuted", witness=witnesses["refuted"])
        if proofs.get("vacuous"):
            return Evidence("vacuous", proofs["vacuous"])
        if proofs.get(aim) and self.examples.get(aim):
            return Evidence(aim, proofs[aim], self.examples[aim], witnesses.get(aim))
        return None

    def _stages(self) -> Iterator[Stage]:
        """What to try, with the most work that each may take. Most claims end in the first few."""
        hunt, work = self.hunt, self.budget.left
        yield min(work // 10, 25), partial(hunt.sample, 24)
        yield work // 5, partial(self._example, 20)
        yield work // 4, self._vacuity
        yield work // 10, partial(self._example, 300)
        yield work // 2, hunt.press
        yield min(work // 5, 400), self._prove
        yield from self._hunt(work // 50)
        for _ in range(2):
            aim = self.aim
            yield work // 10, partial(self._example, 20)
            yield self.budget.left * 3 // 4, self._prove
            yield from self._deep_hunt()
            if self.aim == aim:
                break
        yield self.budget.left, self._vacuity

    def _hunt(self, share: int) -> Iterator[Stage]:
        hunt = self.hunt
        yield share, hunt.solve_for_gaps
        yield share // 2, hunt.solve
        yield share // 2, partial(hunt.sample, 60)
        yield share, partial(descend, hunt, 2)
        yield share, partial(hunt.scan, 1)
        yield share, partial(seek_equality, hunt)
        yield 5 * share, partial(hunt.lengthen_sums, 1000, 10_000)
        yield 10 * share, hunt.press

    def _deep_hunt(self) -> Iterator[Stage]:
        hunt, budget = self.hunt, self.budget
        yield budget.left // 8, partial(hunt.scan, 3)
        yield budget.left // 8, partial(seek_equality, hunt)
        yield budget.left // 8, hunt.resonate
        yield budget.left // 10, partial(hunt.sample, 300, 120)
        yield min(budget.left // 10, 200), hunt.enumerate
        yield budget.left // 2, hunt.press
        yield budget.left // 2, partial(hunt.press, guess=True)
        yield budget.left * 2 // 3, partial(descend, hunt, 12)
        yield budget.left // 2, hunt.press
        yield budget.left, partial(hunt.lengthen_sums, 10_000, 20_000)

    def _brief_stages(self) -> Iterator[Stage]:
        yield 12, partial(self.hunt.sample, 24)
        yield 20, partial(self._example, 20)
        yield 15, partial(descend, self.hunt, 1)
        yield self.budget.left, self._prove

    def run(self, briefly: bool = False) -> Evidence | None:
        with suppress(Found, Exhausted):
            for work, stage in self._brief_stages() if briefly else self._stages():
                with self.budget.at_most(work):
                    stage()
                if self.evidence() is not None:
                    break
        return self.evidence()

    def _example(self, draws: int) -> None:
        aim = self.aim
        for values in self.hunt.points("holds")[:1]:
            self.examples[aim] = self.examples.get(aim) or confirm(
                example_formula(self.claim, aim), values, self.budget
            )
        self.examples[aim] = self.examples.get(aim) or find_example(self.claim, self.budget, aim, draws)

    def _vacuity(self) -> None:
        if not any(self.examples.values()) and not self.hunt.witnesses:
            self._prove("vacuous")

    def _prove(self, verdict: str = "") -> None:
        verdict = verdict or self.aim
        if not self.proofs.get(verdict):
            self.proofs[verdict] = prove(main_goal(self.claim, verdict), self.budget)

    def obstacle(self) -> str:
        """Why there is no verdict."""
        hunt = self.hunt
        if hunt.points("fails"):
            return "a point seems to break it, but the kernel could not confirm that"
        if not self.examples.get(self.aim):
            wanted = "at which it is defined" if hunt.witnesses else "that meets the givens"
            return f"no point was found {wanted}, and no proof that there is none"
        limit = "the time ran out" if self.budget.cut_by_clock else "the search ended"
        tried = f"{len(hunt.seen)} points" if len(hunt.seen) != 1 else "the one point tried"
        ending = f"{limit} with no proof, and no counterexample at {tried}"
        if hunt.gaps():
            point = ", ".join(f"{x.name} = {value}" for x, value in hunt.gaps()[0])
            return (
                f"it {'is' if hunt.witnesses else 'seems to be'} undefined{point and ' at '}{point}; {ending}"
            )
        return ending
