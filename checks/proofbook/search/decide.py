"""Gives a claim about numbers its verdict, with all that is recorded about it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from proofbook.kernel import Evidence, Judgement, Refusal, judge
from proofbook.language.meaning import Claim
from proofbook.language.terms import Term
from proofbook.language.text import to_text
from proofbook.search.attempt import Attempt
from proofbook.search.certificates.leaves import certified
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.library import settled
from proofbook.search.crosscheck import second_check
from proofbook.search.explain.diagnosis import missing_conditions, nearby_claim
from proofbook.search.explain.difference import simplified_difference
from proofbook.search.explain.summaries import formula, method, outline
from proofbook.search.refute.shrinking import shrink
from proofbook.search.refute.witness import describe_witness
from proofbook.settings import Settings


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


def decide(claim: Claim, settings: Settings, clock_margin: float = 1, explain: bool = True) -> Decision:
    """The clock stops the search after `clock_margin` times the timeout.

    Without `explain`, the witness is not simplified and there is no diagnosis.
    """
    work = int(Allowance.A_SECOND * settings.timeout)
    budget = Budget(work, settings.timeout * clock_margin)
    attempt = Attempt(claim, budget)
    evidence = attempt.run()
    if evidence is None:
        return _open(attempt, attempt.obstacle(), settings)
    # Explaining a verdict has an allowance of its own, so that a late verdict is explained too.
    budget.left = min(work // 10, Allowance.EXPLAINING)
    if explain and evidence.witness is not None:
        evidence = replace(evidence, witness=shrink(attempt.hunt, evidence.verdict, evidence.witness))
    evidence = certified(claim, evidence)
    try:
        judgement = judge(claim, evidence)
    except Refusal as refusal:
        return _open(attempt, f"the kernel refused what the search found: {refusal}", settings)
    verdict, objection = settled(judgement)
    if objection:
        return _open(attempt, objection, settings)
    details = _record(claim, evidence, settings) | (_diagnosis(claim, evidence, budget) if explain else {})
    return Decision(verdict, details, evidence, judgement, budget.cut_by_clock)


def _open(attempt: Attempt, reason: str, settings: Settings) -> Decision:
    starts = [(point.values, point.sorts) for point in attempt.examples.values() if point]
    numeric = second_check(attempt.claim, settings.digits, starts)
    is_doubted = "fails" in numeric.get("note", "") or attempt.hunt.points("fails") or attempt.hunt.gaps()
    verdict = "supported" if numeric["points"] and not is_doubted else "undecided"
    details = {"method": "sampling", "reason": reason, "numeric": numeric}
    return Decision(verdict, details, cut_by_clock=attempt.budget.cut_by_clock)


def _record(claim: Claim, evidence: Evidence, settings: Settings) -> dict[str, Any]:
    details: dict[str, Any] = {}
    if evidence.witness is not None:
        details |= describe_witness(claim, evidence.witness.values, evidence.witness.sorts)
        details["method"] = f"counterexample: {method(evidence.witness.proof)}"
    if evidence.proof is not None:
        details |= {"method": method(evidence.proof), "outline": outline(evidence.proof)}
    if evidence.example is not None:
        has_value = [Term("defined", (claim.statement,))] if evidence.verdict == "conditional" else []
        start = (evidence.example.values, evidence.example.sorts)
        tested = Claim(claim.statement, (*claim.givens, *has_value))
        details["numeric"] = second_check(tested, settings.digits, [start], is_proved=True)
    if (difference := simplified_difference(claim.statement)) is not None:
        details["difference"] = formula(difference)
    return details


def _diagnosis(claim: Claim, evidence: Evidence, budget: Budget) -> dict[str, Any]:
    if evidence.verdict == "conditional":
        return {"conditions": [to_text(condition) for condition in missing_conditions(claim, budget)]}
    nearby = evidence.witness and nearby_claim(claim, evidence.witness.values, budget)
    if not nearby:
        return {}
    shown = formula(nearby.statement)
    for added in map(formula, nearby.givens[len(claim.givens) :]):
        shown["text"] += f", given {added['text']}"
        shown["latex"] += rf"\quad\text{{given }} {added['latex']}"
    return {"suggestion": shown}
