"""Gives a claim its verdict, with all that is recorded about it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from proofbook.kernel import Evidence, Judgement, Proof, Refusal, judge
from proofbook.kernel.verdicts import main_goal
from proofbook.language.build import conjuncts
from proofbook.language.formulas import formula, witness_keys
from proofbook.language.meaning import Claim, holds
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term
from proofbook.language.text import to_text
from proofbook.numerics.sources import Example, within
from proofbook.search.attempt import Attempt, attempt_at, is_numeric
from proofbook.search.certificates.leaves import certified
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.core.library import settled
from proofbook.search.core.trimming import Trimmed
from proofbook.search.crosscheck import examined, second_check
from proofbook.search.explain.diagnosis import missing_conditions
from proofbook.search.explain.difference import simplified_difference
from proofbook.search.explain.repairs import find_repair
from proofbook.search.explain.stuck import obstacle
from proofbook.search.explain.summaries import method, outline
from proofbook.search.points import find_counterexample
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
    needs: tuple[Term, ...] | None = None  # the givens that a proof uses, if `affirm` found one

    def fields(self) -> dict[str, Any]:
        """Keys of `results.Checked`."""
        return {"verdict": self.verdict, "method": "", **self.details}


def decide(claim: Claim, settings: Settings, clock_margin: float = 1, explain: bool = True) -> Decision:
    """The clock stops the search after `clock_margin` times the timeout.

    Without `explain`, the witness is not simplified and there is no diagnosis.
    """
    attempt = _whole_attempt(claim, settings, clock_margin)
    return _decision(attempt, attempt.run(attempt.stages()), settings, explain)


def affirm(claim: Claim, settings: Settings, clock_margin: float = 1) -> Decision:
    """As `decide`, for a claim that held at test points. If no proof is found, no more points are tried."""
    attempt = _whole_attempt(claim, settings, clock_margin)
    evidence, needs = attempt.run(attempt.proving_stages()), _needs(claim, attempt.proofs.get(attempt.aim))
    if evidence:
        return replace(_decision(attempt, evidence, settings, False), needs=needs)
    reason = "no proof was found"
    if attempt.proofs.get(attempt.aim):
        reason = "it follows from the givens, but no point was found that meets them"
    elif attempt.trace.stuck and not is_numeric(claim):
        written = claim.statement, *claim.givens
        reason += f"; {obstacle(attempt.trace, main_goal(claim, attempt.aim), written)}"
    return Decision("undecided", {"reason": reason}, cut_by_clock=attempt.budget.cut_by_clock, needs=needs)


def _needs(claim: Claim, proof: Proof | None) -> tuple[Term, ...] | None:
    if not isinstance(proof, Trimmed):
        return None
    return tuple(given for given in claim.givens if not set(proof.needs).isdisjoint(conjuncts(holds(given))))


def _whole_attempt(claim: Claim, settings: Settings, clock_margin: float) -> Attempt:
    rate = Allowance.A_SECOND if is_numeric(claim) else Allowance.A_SECOND_OF_STRUCTURES
    return attempt_at(claim, Budget(int(rate * settings.timeout), settings.timeout * clock_margin))


def doubt(
    claim: Claim,
    settings: Settings,
    clock_margin: float = 1,
    examples: Sequence[Example] = (),
    is_brief: bool = False,
) -> Decision:
    """As `decide`, for a claim on which the prover has failed: it is refuted, supported or undecided.

    `examples` are points that may meet the givens. Their laws and functions are tried too. If it `is_brief`,
    fewer points are tried and a refutation is not explained.
    """
    work = int(Allowance.A_SECOND * settings.timeout) // 4
    budget = Budget(work, settings.timeout * clock_margin)
    attempt, examples = attempt_at(claim, budget), [within(example, claim) for example in examples]
    with suppress(Exhausted), budget.at_most(work * 2 // 3 if examples else work):
        attempt.run(attempt.refuting_stages())
    for values, sorts in examples:
        forms = tuple((x, value) for x, value in values if not is_number(x.sort))
        for start in dict.fromkeys([values, forms]):
            with suppress(Exhausted), budget.at_most(work // 6):
                if (
                    start
                    and not attempt.evidence()
                    and (point := find_counterexample(claim, budget, (start, sorts)))
                ):
                    attempt.witnesses["refuted"] = point
    if is_brief and not attempt.evidence():
        return _open(attempt, attempt.obstacle(), settings, examples, effort=1)
    return _decision(attempt, attempt.evidence(), settings, not is_brief, examples)


def _decision(
    attempt: Attempt,
    evidence: Evidence | None,
    settings: Settings,
    explain: bool,
    examples: Sequence[Example] = (),
) -> Decision:
    claim, budget, work = attempt.claim, attempt.budget, int(Allowance.A_SECOND * settings.timeout)
    if evidence is None:
        return _open(attempt, attempt.obstacle(), settings, examples)
    # Explaining a verdict has an allowance of its own, so that a late verdict is explained too.
    budget.left = min(work // 10, Allowance.EXPLAINING)
    if explain and evidence.witness is not None:
        evidence = replace(evidence, witness=attempt.simplified(evidence.verdict, evidence.witness))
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


def _open(
    attempt: Attempt, reason: str, settings: Settings, examples: Sequence[Example] = (), effort: int = 3
) -> Decision:
    starts = [(point.values, point.sorts) for point in attempt.examples.values() if point]
    examination = examined(attempt.claim, settings.digits, [*starts, *examples], effort)
    numeric = examination.summary(attempt.claim.statement)
    suspects = [*attempt.suspects("refuted"), *examination.breaks]
    is_doubted = suspects or "fails" in numeric.get("note", "") or attempt.has_gaps or examination.undefined
    verdict = "supported" if numeric["points"] and not is_doubted else "undecided"
    details: dict[str, Any] = {"method": "sampling", "reason": reason, "numeric": numeric}
    if suspects:
        details["suspect"] = witness_keys(attempt.claim, *suspects[0])["witness"]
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
    repair = evidence.witness and find_repair(
        claim, (evidence.witness.values, evidence.witness.sorts), budget
    )
    if not repair:
        return {}
    nearby = repair.claim
    shown = formula(nearby.statement)
    for added in map(formula, nearby.givens[len(claim.givens) :]):
        shown["text"] += f", given {added['text']}"
        shown["latex"] += rf"\quad\text{{given }} {added['latex']}"
    return {"suggestion": shown}
