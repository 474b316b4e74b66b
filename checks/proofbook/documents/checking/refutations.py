"""Decides whether a reading that fails is a fault of the text."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from proofbook.documents.checking import conditions
from proofbook.documents.checking.forms import forms_of, loose_ends
from proofbook.documents.checking.givens import atoms_of, is_inside, is_range
from proofbook.documents.checking.outcomes import StepOutcome
from proofbook.documents.checking.proofs import Proofs
from proofbook.documents.checking.readings import StepReading
from proofbook.documents.formulas.nodes import Relation, unknowns, walk
from proofbook.documents.rules.base import Case, Caveat, Proviso, Rule
from proofbook.documents.rules.table import can_be_slip, caveats, is_slip
from proofbook.documents.source.tokens import Unread
from proofbook.language.build import ONE, ZERO
from proofbook.language.formulas import formula
from proofbook.language.meaning import Claim
from proofbook.language.terms import subterms
from proofbook.search import Allowance, Budget, Exhausted, find_repair

_WITNESS_SHARE, _LATER_FORMS = 0.2, 4
# Test points rule out nearly every wrong repair of an equation, so the work goes to the one that is right.
_REPAIR_SHARE, _EQUATION_REPAIR_SHARE = 0.1, 0.5


class Excuse(NamedTuple):
    """Why the failure of a reading is not a fault."""

    reason: str
    rules: tuple[str, ...] = ()
    verdict: str = "needs-context"
    advice: str = ""


def excuse_for(fired: list[tuple[Rule, Caveat]]) -> Excuse:
    """That of the strictest rule."""
    advice = next((caveat.advice for _, caveat in fired if caveat.advice), "")
    return Excuse(fired[0][1].excuse if fired else "", tuple(rule.id for rule, _ in fired), advice=advice)


def refute(proofs: Proofs, reading: StepReading, unmet: tuple[int, ...]) -> StepOutcome | Excuse:
    """`unmet` are the places of the facts that its points need not meet."""
    case = proofs.case(reading, unmet)
    fired = caveats(case)
    proviso, excuse = fired[0][0].proviso if fired else Proviso.NONE, excuse_for(fired)
    rules = excuse.rules
    repair = None
    if proviso == Proviso.NEVER:
        return excuse
    if proviso != Proviso.NONE and not (
        repair := _slip(proofs, reading, case, proviso) or _bypass(proofs, reading)
    ):
        return excuse
    if (
        reading.style.finite
        and "an integral" in reading.translation.stand_ins
        or "a series" in reading.translation.stand_ins
    ):
        # A finite sum stands in for an integral only in a proof.
        with suppress(Unread):
            exact = proofs.readings.plain(reading.form, reading.givens, reading.style._replace(finite=False))
            if any(part.op == "integral" or part.op == "oo" for part in walk(*reading.form.relation.sides)):
                natural = tuple(
                    c for c in reading.natural if c.free <= set(exact.translation.claim.variables)
                )
                reading, repair = exact._replace(natural=natural), None
    decision = proofs.decided(reading.claim, _WITNESS_SHARE, explain=True)
    if decision.verdict != "refuted":
        return Excuse("a point seems to break it, but the kernel could not confirm that", rules, "undecided")
    fields: dict[str, object] = {"suggestion": formula(repair.statement)} if repair else {}
    return proofs.outcome(reading, decision, **fields, **({"rules": list(rules)} if rules else {}))


def _slip(proofs: Proofs, reading: StepReading, case: Case, proviso: Proviso) -> Claim | None:
    """A proved claim that is one slip of the pen away."""
    if not reading.trial.points or not can_be_slip(case):
        return None
    share = _EQUATION_REPAIR_SHARE if reading.form.relation.op == "eq" else max(_REPAIR_SHARE, proofs.share)
    work = Allowance.A_SECOND * proofs.settings.timeout * share
    # What is proved from fewer givens is proved from all, and is found sooner.
    own = atoms_of(reading.form.relation)
    needed = [
        given
        for given in reading.givens
        if is_range(given, own) or (is_inside(given, own) and given.relation.op == "eq")
    ]
    if reading.form.relation.op == "eq" and len(needed) < len(reading.givens) and not reading.form.one_sided:
        with suppress(Unread, Exhausted):
            lean = proofs.readings.test(reading.form, needed, reading.style)
            reading = lean if lean.trial.status == "fails" else reading
    # As the step itself would be, a repair is only claimed where its terms are defined.
    claim = reading.claim
    claim = Claim(claim.statement, tuple(dict.fromkeys((*claim.givens, *conditions.domain(claim)))))
    repair = find_repair(claim, reading.trial.points[0], Budget(int(work)), slips_only=True)
    if repair is None:
        return None
    kind = (
        "power" if _powers(repair.claim) < _powers(reading.claim) and repair.kind == "number" else repair.kind
    )
    if not is_slip(case, proviso, repair.side, kind):
        return None
    # With signs that we assumed ourselves, the other direction is no evidence.
    is_ours = (
        repair.kind in ("direction", "sign")
        and case.relation.op != "eq"
        and any(c.op == "gt" for c in reading.natural)
    )
    return None if is_ours else repair.claim


def _powers(claim: Claim) -> int:
    """An exponent that becomes 1 is a power lost, and no mere number changed."""
    parts = subterms(claim.statement, closed=False)
    return sum(part.op == "pow" and part.args[1] not in (ZERO, ONE) for part in parts)


def _bypass(proofs: Proofs, reading: StepReading) -> Claim | None:
    """A proof that the left side equals a later side. A side between them that differs is the odd one out."""
    problem, (op, left, right) = proofs.problem, proofs.problem.relation
    if op != "eq" or not unknowns(right) <= unknowns(left) or reading.form.used:
        return None
    firm = [(place, fact) for place, fact in enumerate(problem.facts) if fact.is_firm]
    for side in (side for side in problem.later if side != left):
        for form in islice(
            (
                f
                for f in islice(forms_of(Relation(op, left, side), firm), _LATER_FORMS)
                if not loose_ends(f.relation)
            ),
            2,
        ):
            with suppress(Unread, Exhausted):
                other = next(proofs.readings.of(form, ()), None)
                if other and other.trial.status == "holds":
                    # This is another claim, so what is learnt of it must not become the step's verdict.
                    apart = Proofs(proofs.readings, proofs.settings)
                    apart.left = 1
                    found = apart.prove(other)
                    proofs.cut_by_clock |= apart.cut_by_clock
                    if isinstance(found, StepOutcome):
                        return found.claim
    return None
