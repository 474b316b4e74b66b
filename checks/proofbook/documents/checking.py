"""Gives one step its verdict: as it stands, or with what was said before it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from proofbook.documents.doubts import bar, doubt, one_sided
from proofbook.documents.equations import Form, Premise, binding, forms_of, loose_ends
from proofbook.documents.nodes import unknowns
from proofbook.documents.readings import Readings, Tested, has_exact_reading, is_computable
from proofbook.documents.relations import Relation
from proofbook.documents.rulings import Judge, Ruled, conditions_of
from proofbook.documents.slips import near_misses
from proofbook.documents.steps import Step
from proofbook.documents.tokens import Unread
from proofbook.kernel import Refusal
from proofbook.language.meaning import Claim
from proofbook.replay.runs import Ruling
from proofbook.search.budget import Budget, Exhausted
from proofbook.search.summaries import formula
from proofbook.settings import Settings

MAX_FORMS, MAX_TRIED, MAX_FORMS_TO_REFUTE, MAX_NEAR_MISSES, MAX_PROOFS = 30, 8, 4, 160, 2
_TRIAL_WORK = 150  # for each second of the timeout


@dataclass(frozen=True)
class Outcome:
    """`fields` are keys of `results.Step`. A step that rests on `used` may yet be lowered by their verdicts."""

    verdict: str
    claim: Claim | None = None
    ruling: Ruling | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    used: tuple[Premise, ...] = ()
    heeded: tuple[Premise, ...] = ()  # what else stood in the way of a refutation
    is_identity: bool = False
    declaration: str = ""  # one that would settle it
    exact: Claim | None = None  # what was decided or supported, with true means and integrals
    seconds: float = 0


def check_step(step: Step, premises: Sequence[Premise], settings: Settings, alone: bool = False) -> Outcome:
    """If `alone`, the step is only tried as an identity, and the premises only say what depends on what."""
    relation = step.relation
    if relation is None:
        return Outcome("unread", fields={"reason": step.unread})
    check = _Check(step, relation, premises, settings)
    try:
        return check.alone() if alone else check.in_context()
    except Unread as error:
        return Outcome("unread", fields={"reason": str(error)})
    except (Exhausted, Refusal):
        return Outcome(
            "undecided", check.shown, fields={"reason": "it is too large for the work that is allowed"}
        )


class _Check:
    def __init__(
        self, step: Step, relation: Relation, premises: Sequence[Premise], settings: Settings
    ) -> None:
        self.step, self.relation, self.premises = step, relation, premises
        self.work = int(_TRIAL_WORK * settings.timeout)
        self.readings = Readings(step, premises, Budget(self.work))
        self.judge = Judge(settings)
        self.shown: Claim | None = None
        self.supported: Tested | None = None
        self.heeded: list[Premise] = []
        self.proofs = 0

    def alone(self) -> Outcome:
        if self.step.defines:
            return Outcome("definition", self.readings.shown(self.relation))
        if self._is_hopeless(Form(self.relation)):
            return Outcome("needs-context", self.readings.shown(self.relation))
        found = self._try(Form(self.relation), exactly=True)
        if isinstance(found, Outcome):
            return replace(found, is_identity=True)
        return replace(self._open("it does not hold as it stands"), is_identity=self.supported is not None)

    def _is_hopeless(self, form: Form) -> bool:
        """It can be neither proved nor refuted, so it need not be tried."""
        undeclared = [x for x in loose_ends(form) if not self.step.declared.mentions(x)]
        return bool(undeclared) and (bool(form.used) or not binding(form, self.premises))

    def in_context(self) -> Outcome:
        failures: list[Tested] = []
        forms = islice(forms_of(self.step, self.relation, self.premises), MAX_FORMS)
        if self._is_hopeless(Form(self.relation)):
            self.shown = self.readings.shown(self.relation)
        with suppress(Exhausted):
            for count, form in enumerate(islice((f for f in forms if not self._is_hopeless(f)), MAX_TRIED)):
                try:
                    found = self._try(form, exactly=count < 3)
                except Unread:
                    if not form.used:
                        raise
                    continue
                if isinstance(found, Outcome):
                    return found
                failures += [found] if found else []
                if self.proofs >= MAX_PROOFS:
                    break
        reasons = []
        self.readings.budget = Budget(self.work)
        failures.sort(key=lambda tested: bool(tested.form.one_sided))
        for tested in failures[:MAX_FORMS_TO_REFUTE] if self.supported is None else ():
            with suppress(Unread, Exhausted):
                found_or_reason = self._refute(tested, len(reasons))
                if isinstance(found_or_reason, Outcome):
                    return replace(found_or_reason, heeded=tuple(self.heeded))
                reasons.append((len(tested.form.used), found_or_reason))
            if self.supported is not None:
                break
        if self._is_hopeless(form := Form(self.relation)):
            reasons.append((0, bar(self.step, form) or one_sided(loose_ends(form))))
        return self._open(min(reasons, key=lambda reason: reason[0])[1] if reasons else "")

    def _try(
        self, form: Form, extra: Sequence[Premise] = (), exactly: bool = False
    ) -> Outcome | Tested | None:
        """An outcome if some reading is proved; else a reading that fails, if they all do."""
        readings: list[Tested] = []
        for finite in (
            (True, False)
            if exactly and has_exact_reading(form.relation) and is_computable(form.relation)
            else (True,)
        ):
            with suppress(*([] if finite else [Unread])):
                for tested in self.readings.of(form, extra, finite):
                    self.shown = self.shown or Claim(tested.reading.statement, tested.reading.givens)
                    readings.append(tested)
                    if tested.trial.status != "fails" and self.proofs < MAX_PROOFS:
                        found = self._prove(tested, extra)
                        if isinstance(found, Outcome):
                            return found
                        readings[-1] = found
                    if readings[-1].trial.status == "holds":
                        self.supported = self.supported or tested
                        break
        if any(tested.trial.status == "holds" for tested in readings):
            return None
        failed = [tested for tested in readings if tested.trial.status == "fails"]
        exact = [tested for tested in failed if not tested.style.finite and form.relation.op == "eq"]
        return next(iter(exact or failed), None)

    def _prove(self, tested: Tested, extra: Sequence[Premise]) -> Outcome | Tested:
        """A reading that is not proved comes back, as failing if a wider search finds that it does."""
        self.proofs += tested.trial.status == "holds" and tested.style.finite != has_exact_reading(
            tested.form.relation
        )
        ruled = self.judge.prove(tested) if tested.trial.status == "holds" else None
        goes_further = tested.form.relation.op != "eq" or tested.reading.givens or not tested.style.finite
        if (
            ruled is None
            and goes_further
            and (tested.trial.status == "holds" or (tested.reading.givens and not extra))
        ):
            ruled = self.judge.decide(tested)
        if ruled is None or (ruled.verdict == "vacuous" and (ruled.assumed or extra or tested.form.used)):
            return tested
        if ruled.verdict == "refuted":
            return replace(tested, trial=tested.trial._replace(status="fails", points=()))
        if ruled.verdict == "vacuous":
            return Outcome(
                "vacuous", ruled.claim, ruled.ruling, {"reason": "the declared givens contradict each other"}
            )
        said = conditions_of(ruled, tested) + self.readings.commuting(tested)
        fields = ruled.details | ({"conditions": said} if said else {})
        verdict = "conditional" if said and ruled.verdict == "proved" else ruled.verdict
        return Outcome(
            verdict,
            ruled.claim,
            ruled.ruling,
            fields,
            (*tested.form.used, *extra),
            exact=self.readings.exact(tested, ruled.claim),
        )

    def _refute(self, tested: Tested, attempts: int) -> Outcome | str:
        """An outcome, or why the failure of this reading is not a fault."""
        form = tested.form
        if any(premise.origin == "prose" for premise in form.used):
            return "it may rest on something that is said only in prose"
        barred, doubted = bar(self.step, form), doubt(self.step, form, tested.reading)
        bound = binding(form, self.premises)
        self.heeded += bound
        displayed = [premise for premise in bound if premise.origin != "prose"]
        left, right = map(unknowns, form.relation[1:])
        may_be_slip = (
            not barred and attempts < 3 and form.relation.op == "eq" and (left <= right or right <= left)
        )
        repair = self._repair(tested) if may_be_slip else None
        for extra in dict.fromkeys([tuple(displayed), tuple(displayed if repair else bound)]):
            if extra and (attempts < 2 or not (barred or (doubted and not repair))):
                found = self._try(form, extra, exactly=not tested.style.finite)
                if isinstance(found, Outcome):
                    return found
                if found is None:
                    return (
                        barred
                        or doubted
                        or "it may follow from an earlier relation, which could not be applied"
                    )
                tested = found
        if barred or (doubted and not repair):
            return barred or doubted
        if tested.style.finite and has_exact_reading(form.relation) and tested.reading.has_stand_ins:
            return "it does not follow by linearity, and its integrals or series could not be evaluated"
        ruled = self.judge.refute(tested)
        if ruled is None:
            return "a point seems to break it, but the kernel could not confirm that"
        fields = ruled.details | ({"suggestion": formula(repair.claim.statement)} if repair else {})
        return Outcome(
            "refuted",
            ruled.claim,
            ruled.ruling,
            fields,
            form.used,
            exact=self.readings.exact(tested, ruled.claim),
        )

    def _repair(self, tested: Tested) -> Ruled | None:
        """A proof of the step with one slip of the pen undone."""
        plain = replace(tested.style, finite=True)
        has_matrices = any(
            x.sort.kind == "matrix" and len(set(x.sort.args)) == 1 for x in tested.reading.symbols
        )
        styles = [replace(plain, symmetric=True), plain] if has_matrices else [plain]
        failure = self.readings.test(tested.form, styles[0])
        for relation in islice(near_misses(tested.form.relation), MAX_NEAR_MISSES):
            with suppress(Unread):
                if self.readings.mends(failure, relation):
                    for style in styles[::-1]:
                        repaired = self.readings.test(tested.form._replace(relation=relation), style)
                        if repaired.trial.status == "holds" and (
                            ruled := self.judge.prove(repaired, weakest=False)
                        ):
                            return ruled
        return None

    def _open(self, reason: str) -> Outcome:
        heeded = tuple(self.heeded)
        if self.supported is not None:
            tested = self.supported
            numeric = {"points": len(tested.trial.points), "digits": 20}
            fields = {
                "method": "sampling",
                "reason": "it held at each point that was tried, but no proof was found",
                "numeric": numeric,
            }
            return Outcome(
                "supported",
                tested.claim,
                None,
                fields,
                tested.form.used,
                heeded,
                exact=self.readings.exact(tested, tested.claim),
            )
        if not reason:
            return Outcome(
                "undecided",
                self.shown,
                fields={"reason": "no point was found at which it could be evaluated"},
                heeded=heeded,
            )
        verdict = (
            "undecided" if "could not confirm" in reason or "not be evaluated" in reason else "needs-context"
        )
        is_assumption = verdict == "needs-context" and not self.step.guesses and not self.step.continues
        declaration = f"given {self.step.source}" if is_assumption else ""
        return Outcome(verdict, self.shown, None, {"reason": reason}, (), heeded, declaration=declaration)
