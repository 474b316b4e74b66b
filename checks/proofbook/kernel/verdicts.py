"""The only place that gives `proved`, `cited`, `conditional`, `refuted` or `vacuous`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from proofbook.kernel.checker import Basis, check
from proofbook.kernel.logic.goals import Goal, Proof, Refusal, require
from proofbook.kernel.logic.instances import Sorts, Values, instance
from proofbook.language.build import FALSE, And, Not
from proofbook.language.meaning import Claim, defined, fails, holds, unfold
from proofbook.language.terms import Term


@dataclass(frozen=True)
class Point:
    """Values for a claim's variables, and the proof of what is said to hold there."""

    values: Values
    proof: Proof
    sorts: Sorts = ()


@dataclass(frozen=True)
class Evidence:
    """What each verdict needs:

    proved       `proof` of `main_goal`, and an `example` at which the givens hold
    conditional  `proof` of `main_goal`, an `example` at which it is defined, and a `witness` where it is not
    refuted      a `witness` at which the givens hold and the statement is defined and false
    vacuous      `proof` of `main_goal`
    """

    verdict: str
    proof: Proof | None = None
    example: Point | None = None
    witness: Point | None = None


@dataclass(frozen=True)
class Judgement:
    """A verdict on a claim, if the lemmas of its basis stand: `settle` decides that."""

    claim: Claim
    verdict: str
    basis: Basis


def main_goal(claim: Claim, verdict: str = "proved") -> Goal:
    """What the proof must show, for a verdict."""
    goal = Goal((), FALSE if verdict == "vacuous" else holds(claim.statement)).assume(claim.premise)
    return goal.assume(defined(claim.statement)) if verdict == "conditional" else goal


def example_formula(claim: Claim, verdict: str = "proved") -> Term:
    """What must hold at the example."""
    return And(claim.premise, defined(claim.statement)) if verdict == "conditional" else claim.premise


def witness_formula(claim: Claim, verdict: str = "refuted") -> Term:
    """What must hold at the witness."""
    return And(
        claim.premise, fails(claim.statement) if verdict == "refuted" else Not(defined(claim.statement))
    )


def point_goal(formula: Term, values: Values, sorts: Sorts = ()) -> Goal:
    """That the values are themselves defined, and that `formula` holds at them."""
    plain = tuple((variable, unfold(value)) for variable, value in values)
    return Goal((), And(*[defined(value) for _, value in plain], instance(formula, plain, sorts)))


def _check_point(formula: Term, point: Point | None) -> Basis:
    if point is None:
        raise Refusal("the verdict needs a point, and none is given")
    return check(point_goal(formula, point.values, point.sorts), point.proof)


def judge(claim: Claim, evidence: Evidence) -> Judgement:
    """Refuse unless the evidence bears out its verdict."""
    verdict, basis = evidence.verdict, Basis()
    require(verdict in ("proved", "conditional", "refuted", "vacuous"), f"no evidence can show {verdict}")
    if verdict != "refuted":
        if evidence.proof is None:
            raise Refusal("the verdict needs a proof, and none is given")
        basis |= check(main_goal(claim, verdict), evidence.proof)
    if verdict in ("proved", "conditional"):
        basis |= _check_point(example_formula(claim, verdict), evidence.example)
    if verdict in ("refuted", "conditional"):
        basis |= _check_point(witness_formula(claim, verdict), evidence.witness)
    return Judgement(claim, verdict, basis)


def settle(
    judgements: Mapping[str, Judgement], assumed: Mapping[str, Claim] | None = None
) -> dict[str, tuple[str, str]]:
    """Each key's final verdict, and the reason if a lemma lowers it to `undecided`.

    A result is as strong as the weakest thing under it. What rests on an `assumed` claim is `cited`.
    """
    # Nothing is taken on trust that the kernel has ruled on.
    assumed = {key: claim for key, claim in (assumed or {}).items() if key not in judgements}
    claims = {**{key: judgement.claim for key, judgement in judgements.items()}, **assumed}
    settled = dict.fromkeys(assumed, ("cited", ""))

    def visit(key: str, path: tuple[str, ...]) -> tuple[str, str]:
        if key in path:
            return "undecided", f"the proof is circular: {' -> '.join((*path[path.index(key) :], key))}"
        if key not in settled:
            settled[key] = weigh(key, path) if key in judgements else ("undecided", "")
        return settled[key]

    def weigh(key: str, path: tuple[str, ...]) -> tuple[str, str]:
        verdict = judgements[key].verdict
        for name, formula in sorted(judgements[key].basis.lemmas, key=lambda lemma: lemma[0]):
            strength, reason = visit(name, (*path, key))
            if strength not in ("proved", "cited"):
                return (
                    "undecided",
                    reason if "circular" in reason else f"it rests on {name}, which is {strength}",
                )
            if claims[name].formula != formula:
                return "undecided", f"it uses {name} with another statement"
            if strength == "cited" and verdict not in ("proved", "cited"):
                return "undecided", f"a claim cannot be {verdict} by {name}, which rests on an assumption"
            verdict = "cited" if strength == "cited" else verdict
        return verdict, ""

    return {key: visit(key, ()) for key in claims}
