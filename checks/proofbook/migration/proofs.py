"""Brings a stored proof up to today's kernel: by an upgrade where one is listed, and else by search."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from proofbook.kernel import FACTS, Evidence, Goal, Point, Proof, Refusal, judge, reduce
from proofbook.kernel.verdicts import example_formula, main_goal, point_goal, witness_formula
from proofbook.language.meaning import Claim
from proofbook.language.terms import Term
from proofbook.migration import upgrades
from proofbook.replay.entries import described
from proofbook.replay.runs import ItemRun, Ruling
from proofbook.replay.storage import replay
from proofbook.search import TOOLBOX, Allowance, Budget, Exhausted, entry_named, prove, stored_run

# Today's toolbox goes by this name in a migrated report, whose own toolbox may state other lemmas.
BORROWED = "toolbox-now/"
_STEPS_A_VERDICT = 20  # that may fail to be proved again before the verdict is given up


def upgraded_ruling(claim: Claim, evidence: Evidence) -> Ruling:
    """Raises the kernel's first `Refusal` if the evidence cannot be mended."""
    with suppress(Refusal):
        return Ruling(evidence, judge(claim, evidence))
    mender, verdict = _Mender(), evidence.verdict
    evidence = Evidence(
        verdict,
        evidence.proof and mender.mended(main_goal(claim, verdict), evidence.proof),
        mender.point(example_formula(claim, verdict), evidence.example),
        mender.point(witness_formula(claim, verdict), evidence.witness),
    )
    return Ruling(evidence, judge(claim, evidence))


class _Mender:
    def __init__(self) -> None:
        self.failures = 0

    def point(self, formula: Term, point: Point | None) -> Point | None:
        if point is None:
            return None
        return replace(point, proof=self.mended(point_goal(formula, point.values, point.sorts), point.proof))

    def mended(self, goal: Goal, stored: Proof) -> Proof:
        """As much of the stored proof as still serves. A step that does not is proved again from its goal,
        and failing that the step above it."""
        try:
            upgrade = upgrades.RULES.get(stored.rule, _with_lemma_for_fact)
            try:
                step = upgrade(goal, stored)
            except (TypeError, ValueError, AttributeError, IndexError) as error:
                raise Refusal(f"{stored.rule} does not take these parameters: {error}") from error
            subgoals = reduce(goal, step.rule, *step.parameters)
            if len(subgoals) != len(step.children):
                raise Refusal(f"{step.rule} leaves {len(subgoals)} subgoals")
            return Proof(step.rule, step.parameters, tuple(map(self.mended, subgoals, step.children)))
        except Refusal:
            if proof := self._searched(goal):
                return proof
            raise

    def _searched(self, goal: Goal) -> Proof | None:
        with suppress(Exhausted):
            if self.failures < _STEPS_A_VERDICT and (proof := prove(goal, Budget(Allowance.DEAR_TACTIC))):
                return _borrowing(proof)
        self.failures += 1
        return None


def _with_lemma_for_fact(_: Goal, step: Proof) -> Proof:
    if step.rule != "fact" or step.parameters[0] in FACTS:
        return step
    name, *instance = step.parameters
    if (lemma := entry_named(name)) is None:
        return step
    key = lemma.key.replace(TOOLBOX, BORROWED)
    return Proof("lemma", (key, lemma.formula, *instance), step.children)


def _borrowing(proof: Proof) -> Proof:
    parameters = proof.parameters
    if proof.rule == "lemma":
        parameters = (parameters[0].replace(TOOLBOX, BORROWED), *parameters[1:])
    return Proof(proof.rule, parameters, tuple(map(_borrowing, proof.children)))


def _borrowed_ruling(claim: Claim, evidence: Evidence) -> Ruling:
    example = evidence.example and replace(evidence.example, proof=_borrowing(evidence.example.proof))
    evidence = replace(evidence, proof=evidence.proof and _borrowing(evidence.proof), example=example)
    return Ruling(evidence, judge(claim, evidence))


def borrowed_lemmas(runs: Iterable[ItemRun]) -> dict[str, ItemRun]:
    """The lemmas of today's toolbox under the upgraded proofs, each replayed by the kernel."""
    found: dict[str, ItemRun] = {}
    pending = [key for run in runs for key in run.needs]
    while pending:
        key = pending.pop()
        kept = key.startswith(BORROWED) and key not in found and stored_run(key.replace(BORROWED, TOOLBOX))
        if kept:
            with suppress(Refusal):
                found[key] = described(replay(key, kept["record"], kept["stored"], _borrowed_ruling))
                pending += found[key].needs
    return found
