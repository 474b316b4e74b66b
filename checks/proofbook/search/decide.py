"""Gives a claim about numbers its verdict, by turns of looking for a counterexample and for a proof."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from proofbook.kernel import Evidence, Judgement, Point, Proof, Refusal, judge
from proofbook.kernel.verdicts import main_goal
from proofbook.language.build import conjuncts
from proofbook.language.meaning import Claim, defined
from proofbook.language.terms import Term
from proofbook.language.text import to_text
from proofbook.search import scalar
from proofbook.search.budget import Budget, Exhausted
from proofbook.search.counterexamples import Found, Hunt
from proofbook.search.crosscheck import second_check
from proofbook.search.difference import simplified_difference
from proofbook.search.examples import find_example
from proofbook.search.summaries import formula, method, outline
from proofbook.search.witness import describe_witness
from proofbook.settings import Settings

WORK_A_SECOND = 1000


@dataclass
class Decision:
    """`evidence` and `judgement` are the kernel's input and output, if the verdict is the kernel's."""

    verdict: str
    details: dict[str, Any] = field(default_factory=dict)
    evidence: Evidence | None = None
    judgement: Judgement | None = None
    cut_by_clock: bool = False

    def fields(self) -> dict[str, Any]:
        """Keys of `results.Checked`."""
        return {"verdict": self.verdict, "method": "", **self.details}


class _Search:
    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget, self.work = claim, budget, budget.left
        self.hunt = Hunt(claim, budget)
        self.examples: dict[str, Point | None] = {}
        self.proofs: dict[str, Proof | None] = {}

    def evidence(self) -> Evidence | None:
        hunt, proofs = self.hunt, self.proofs
        if hunt.witness is not None:
            return Evidence("refuted", witness=hunt.witness)
        if proofs.get("vacuous"):
            return Evidence("vacuous", proofs["vacuous"])
        if proofs.get(self.aim) and self.examples.get(self.aim):
            return Evidence(self.aim, proofs[self.aim], self.examples[self.aim], hunt.gap)
        return None

    @property
    def aim(self) -> str:
        return "conditional" if self.hunt.gap else "proved"

    def run(self) -> Evidence | None:
        hunt, work = self.hunt, self.work
        stages: list[tuple[int, Callable[[], object]]] = [
            (min(work // 10, 25), lambda: hunt.sample(24)),
            (work // 5, lambda: self._example(20)),
            (work // 4, self._vacuity),
            (work // 10, lambda: self._example(300)),
            (min(work // 10, 120), self._prove),
            (work // 20, hunt.solve_for_gaps),
            (work // 20, hunt.solve),
            (work // 20, lambda: hunt.sample(200)),
            (work // 10, lambda: self._example(20)),
            (work * 2 // 3, self._prove),
            (work // 5, lambda: hunt.sample(2000)),
        ]
        with suppress(Found, Exhausted):
            for allowed, stage in stages:
                with self.budget.at_most(allowed):
                    stage()
                if self.evidence() is not None:
                    break
        return self.evidence()

    def _example(self, draws: int) -> None:
        if not self.examples.get(self.aim):
            self.examples[self.aim] = find_example(self.claim, self.budget, self.aim, draws)

    def _vacuity(self) -> None:
        if not any(self.examples.values()) and not self.hunt.gap:
            self._prove("vacuous")

    def _prove(self, verdict: str = "") -> None:
        verdict = verdict or self.aim
        if not self.proofs.get(verdict):
            self.proofs[verdict] = scalar.prove(main_goal(self.claim, verdict), self.budget)

    def obstacle(self) -> str:
        if self.hunt.unconfirmed["refuted"]:
            return "a point seems to break it, but the kernel could not confirm that"
        if not self.examples.get(self.aim):
            wanted = "at which it is defined" if self.hunt.gap else "that meets the givens"
            return f"no point was found {wanted}, and no proof that there is none"
        limit = "the time ran out" if self.budget.cut_by_clock else "the search ended"
        return f"{limit} with no proof, and no counterexample at {len(self.hunt.seen)} points"


def decide(claim: Claim, settings: Settings, clock_margin: float = 1) -> Decision:
    budget = Budget(int(WORK_A_SECOND * settings.timeout), settings.timeout * clock_margin)
    search = _Search(claim, budget)
    evidence, reason = search.run(), ""
    if evidence is not None:
        try:
            return _described(claim, evidence, judge(claim, evidence), settings)
        except Refusal as refusal:
            reason = f"the kernel refused what the search found: {refusal}"
    starts = [(point.values, point.sorts) for point in search.examples.values() if point]
    numeric = second_check(claim, settings.digits, starts)
    doubted = "fails" in numeric.get("note", "") or search.hunt.unconfirmed["refuted"]
    verdict = "supported" if numeric["points"] and not doubted else "undecided"
    details = {"method": "sampling", "reason": reason or search.obstacle(), "numeric": numeric}
    return Decision(verdict, details, cut_by_clock=budget.cut_by_clock)


def _described(claim: Claim, evidence: Evidence, judgement: Judgement, settings: Settings) -> Decision:
    details: dict[str, Any] = {}
    if evidence.proof is not None:
        details |= {"method": method(evidence.proof), "outline": outline(evidence.proof)}
    if evidence.witness is not None:
        details |= describe_witness(claim, evidence.witness.values, evidence.witness.sorts)
        details.setdefault("method", f"counterexample: {method(evidence.witness.proof)}")
    if evidence.example is not None:
        tested = claim
        if evidence.verdict == "conditional":
            details["conditions"] = [to_text(part) for part in conjuncts(defined(claim.statement))]
            tested = Claim(claim.statement, (*claim.givens, Term("defined", (claim.statement,))))
        start = (evidence.example.values, evidence.example.sorts)
        details["numeric"] = second_check(tested, settings.digits, [start], is_proved=True)
    if (difference := simplified_difference(claim.statement)) is not None:
        details["difference"] = formula(difference)
    return Decision(judgement.verdict, details, evidence, judgement)
