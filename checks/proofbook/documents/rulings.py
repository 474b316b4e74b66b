"""Has the kernel prove or refute one reading of a step."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from proofbook.documents import conditions
from proofbook.documents.proving import Routine
from proofbook.documents.readings import Tested, is_scalar
from proofbook.documents.trials import Example, trial
from proofbook.kernel import Evidence, Goal, Point, Proof, Refusal, judge
from proofbook.kernel.normal import normal
from proofbook.kernel.verdicts import main_goal, point_goal, witness_formula
from proofbook.language.meaning import Claim
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, subterms
from proofbook.language.text import to_text
from proofbook.replay.runs import Ruling
from proofbook.search import auto
from proofbook.search.budget import Budget, Exhausted
from proofbook.search.crosscheck import second_check
from proofbook.search.decide import decide
from proofbook.search.examples import confirm, find_example
from proofbook.search.summaries import method, outline
from proofbook.search.tactics import by
from proofbook.search.witness import describe_witness
from proofbook.settings import Settings

# A document has many steps, so each gets this share of what one claim would.
SHARE, INEQUALITY_SHARE = 0.05, 0.3
CLOCK_MARGIN = 30
_POINT_WORK, _CONDITION_WORK, _WEAKER_WORK = 300, 30, 100
_ANALYSIS = ("integral", "limit", "derivative", "oo")


@dataclass(frozen=True)
class Ruled:
    """`assumed` are the claim's givens that nobody stated. `details` are keys of `results.Checked`."""

    ruling: Ruling
    assumed: tuple[Term, ...]
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def claim(self) -> Claim:
        return self.ruling.judgement.claim

    @property
    def verdict(self) -> str:
        return self.ruling.judgement.verdict


def _has(claim: Claim, *ops: str) -> bool:
    return any(part.op in ops for part in subterms(claim.statement, closed=False))


def _point(formula: Term, examples: tuple[Example, ...]) -> Point | None:
    for values, sorts in examples[:2]:
        budget = Budget(_POINT_WORK)
        with suppress(Exhausted, Refusal, SortError):
            goal = point_goal(formula, values, sorts)
            if direct := by(goal, "evaluate"):
                return Point(values, direct, sorts)
            plain = normal(goal.conclusion)
            if proof := by(
                goal, "restate", (plain,), lambda rest: by(rest, "assumption") or by(rest, "evaluate")
            ):
                return Point(values, proof, sorts)
            if proof := by(goal, "split", (), lambda part, budget=budget: _part(part, budget)):  # type: ignore[misc]
                return Point(values, proof, sorts)
            if point := confirm(formula, values, budget, sorts):
                return point
    return None


def _part(goal: Goal, budget: Budget) -> Proof | None:
    return (
        by(goal, "evaluate")
        or by(goal, "restate", (normal(goal.conclusion),), lambda rest: by(rest, "evaluate"))
        or Routine(budget).prove(goal)
    )


class Judge:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def _share(self, claim: Claim) -> float:
        return self.settings.timeout * (SHARE if claim.statement.op == "eq" else INEQUALITY_SHARE)

    def _search(self, claim: Claim, work: int = 0) -> Proof | None:
        goal = main_goal(claim)
        work = work or int(1000 * self._share(claim))
        provers = [lambda budget: Routine(budget).prove(goal)]
        if _has(claim, "expect") or (claim.statement.op != "eq" and not is_scalar(claim)):
            provers.append(lambda budget: auto.prove(goal, budget))
        for prover in provers:
            with suppress(Exhausted, Refusal):
                if proof := prover(Budget(work, CLOCK_MARGIN * self._share(claim))):
                    return proof
        return None

    def _domain(self, tested: Tested) -> tuple[Term, ...]:
        """The domain conditions that do not follow from the declarations."""
        known, missing = main_goal(Claim(tested.reading.statement, tested.reading.givens)), []
        for condition in conditions.domain(tested.reading):
            missing.append(condition)
            with suppress(Exhausted):
                if Routine(Budget(_CONDITION_WORK)).prove(known.assume(*missing[:-1]).show(condition)):
                    missing.pop()
        return tuple(missing)

    def prove(self, tested: Tested, weakest: bool = True) -> Ruled | None:
        """With `weakest`, under as few of the natural conditions as will do."""
        reading, (ranges, signs), domain = tested.reading, tested.tiers, self._domain(tested)
        found: tuple[tuple[Term, ...], Proof] | None = None
        for assumed in dict.fromkeys(
            [(*ranges, *signs, *domain), (*ranges, *domain), domain][: 3 if weakest else 1]
        ):
            assumed = tuple(dict.fromkeys(assumed))
            proof = self._search(
                Claim(reading.statement, (*reading.givens, *assumed)), _WEAKER_WORK if found else 0
            )
            if proof is None:
                break
            found = assumed, proof
        if found is None:
            return None
        assumed, proof = found
        claim = Claim(reading.statement, (*reading.givens, *assumed))
        points = tuple(
            (tuple(pair for pair in values if pair[0] in claim.variables), sorts)
            for values, sorts in tested.trial.points
        )
        example = _point(claim.premise, points)
        with suppress(Exhausted):
            example = example or (find_example(claim, Budget(_POINT_WORK)) if is_scalar(claim) else None)
        ruled = self._ruled(claim, Evidence("proved", proof, example), assumed)
        if ruled is None or example is None or not weakest:
            return ruled
        numeric = second_check(claim, self.settings.digits, [(example.values, example.sorts)], is_proved=True)
        return replace(
            ruled, details={"method": method(proof), "outline": outline(proof), "numeric": numeric}
        )

    def refute(self, tested: Tested) -> Ruled | None:
        claim, plain = tested.claim, None
        assumed = claim.givens[len(tested.reading.givens) :]
        if is_scalar(claim) and (ruled := self.decide(tested)) and ruled.verdict == "refuted":
            return ruled
        with suppress(Exhausted):
            plain = trial(claim.statement, claim.givens, Budget(_POINT_WORK), plain=True)
        points = (*(plain.points if plain and plain.status == "fails" else ()), *tested.trial.points)
        witness = _point(witness_formula(claim), points)
        ruled = self._ruled(claim, Evidence("refuted", witness=witness), assumed)
        if ruled is None or witness is None:
            return None
        details = describe_witness(claim, witness.values, witness.sorts)
        return replace(ruled, details=details | {"method": f"counterexample: {method(witness.proof)}"})

    def decide(self, tested: Tested) -> Ruled | None:
        """For numbers alone there is a search that goes further, both ways."""
        claim = tested.claim
        if not is_scalar(claim):
            return None
        decision = decide(claim, replace(self.settings, timeout=self._share(claim)), CLOCK_MARGIN)
        if decision.evidence is None or decision.judgement is None:
            return None
        assumed = claim.givens[len(tested.reading.givens) :]
        return Ruled(Ruling(decision.evidence, decision.judgement), assumed, decision.details)

    @staticmethod
    def _ruled(claim: Claim, evidence: Evidence, assumed: tuple[Term, ...]) -> Ruled | None:
        with suppress(Refusal):
            return Ruled(Ruling(evidence, judge(claim, evidence)), assumed)
        return None


def conditions_of(ruled: Ruled, tested: Tested) -> list[str]:
    """The size of a finite stand-in is no condition on the step."""
    own = [
        c
        for c in ruled.assumed
        if not (c.free and all(x.name.startswith("N_") and x not in tested.reading.symbols for x in c.free))
    ]
    return list(
        dict.fromkeys([*tested.reading.notes, *map(to_text, own), *ruled.details.get("conditions", [])])
    )
