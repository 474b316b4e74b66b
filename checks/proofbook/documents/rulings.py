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
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.verdicts import main_goal, point_goal, witness_formula
from proofbook.language.meaning import Claim
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, subterms
from proofbook.language.text import to_text
from proofbook.replay.runs import Ruling
from proofbook.search import certified, find_example, prove
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.core.steps import by
from proofbook.search.crosscheck import second_check
from proofbook.search.decide import decide
from proofbook.search.explain.summaries import method, outline
from proofbook.search.inequalities.signs import evident
from proofbook.search.refute.witness import describe_witness
from proofbook.settings import Settings

# A document has many steps, so each gets this share of what one claim would.
SHARE, INEQUALITY_SHARE = 0.05, 0.3
CLOCK_MARGIN = 30
_POINT_WORK, _CONDITION_WORK, _WEAKER_WORK = 300, 30, 100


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


def _routine(goal: Goal, budget: Budget) -> Proof | None:
    return Routine(budget).prove(goal)


def _computed(goal: Goal) -> Proof | None:
    """The normal form spells out short sums and small matrices, which ball arithmetic may then settle."""
    return by(goal, "evaluate") or by(
        goal,
        "restate",
        (normal(goal.conclusion),),
        lambda rest: by(rest, "assumption") or by(rest, "evaluate"),
    )


def _point(formula: Term, examples: tuple[Example, ...]) -> Point | None:
    def part(goal: Goal) -> Proof | None:
        return _computed(goal) or _routine(goal, Budget(_POINT_WORK))

    for values, sorts in examples[:2]:
        with suppress(Exhausted, Refusal, SortError):
            goal = point_goal(formula, values, sorts)
            if proof := by(goal, "evaluate") or by(goal, "split", (), part):
                return Point(values, proof, sorts)
    return None


class Judge:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def _share(self, claim: Claim) -> float:
        return self.settings.timeout * (SHARE if claim.statement.op == "eq" else INEQUALITY_SHARE)

    def _search(self, claim: Claim, work: int = 0) -> Proof | None:
        goal = main_goal(claim)
        work = work or int(1000 * self._share(claim))
        is_general = _has(claim, "expect") or (claim.statement.op != "eq" and not is_scalar(claim))
        for prover in (_routine, prove)[: 1 + is_general]:
            with suppress(Exhausted, Refusal):
                if proof := prover(goal, Budget(work, CLOCK_MARGIN * self._share(claim))):
                    return proof
        return None

    def _domain(self, tested: Tested) -> tuple[Term, ...]:
        """The domain conditions that do not follow from the declarations."""
        known = main_goal(Claim(tested.reading.statement, tested.reading.givens))
        missing: list[Term] = []
        for condition in conditions.domain(tested.reading):
            goal, proof = known.assume(*missing).show(condition), None
            with suppress(Exhausted):
                proof = evident(goal) or _routine(goal, Budget(_CONDITION_WORK))
            missing += [] if proof else [condition]
        return tuple(missing)

    def prove(self, tested: Tested, weakest: bool = True) -> Ruled | None:
        """With `weakest`, under as few of the natural conditions as will do."""
        reading, (ranges, signs), domain = tested.reading, tested.tiers, self._domain(tested)
        found: tuple[tuple[Term, ...], Proof] | None = None
        for assumed in dict.fromkeys(
            [(*ranges, *signs, *domain), (*ranges, *domain), domain][
                : 1 if not weakest else 2 if domain or reading.notes else 3
            ]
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
        evidence = certified(claim, evidence)
        with suppress(Refusal):
            return Ruled(Ruling(evidence, judge(claim, evidence)), assumed)
        return None


def conditions_of(ruled: Ruled, tested: Tested) -> list[str]:
    """Without those that plainly follow from the others, and the sizes of finite stand-ins."""
    stated: list[Term] = []
    for condition in ruled.assumed:
        is_size = all(x.name.startswith("N_") and x not in tested.reading.symbols for x in condition.free)
        if not (is_size and condition.free) and not evident(
            Goal((*tested.reading.givens, *stated), condition)
        ):
            stated.append(condition)
    return list(
        dict.fromkeys([*tested.reading.notes, *map(to_text, stated), *ruled.details.get("conditions", [])])
    )
