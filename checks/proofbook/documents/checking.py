"""Gives one step its verdict: as it stands, or with what was said before it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from proofbook.documents.attempts import Attempts, Outcome
from proofbook.documents.doubts import bar, doubt, one_sided
from proofbook.documents.equations import Form, Premise, binding, forms_of, loose_ends
from proofbook.documents.nodes import unknowns, walk
from proofbook.documents.readings import Readings, Tested, has_exact_reading
from proofbook.documents.relations import Relation, is_value
from proofbook.documents.rulings import Judge, Ruled
from proofbook.documents.slips import near_misses
from proofbook.documents.steps import Step
from proofbook.documents.tokens import Unread
from proofbook.kernel import Refusal
from proofbook.search.budget import Budget, Exhausted
from proofbook.search.summaries import formula
from proofbook.settings import Settings

MAX_FORMS, MAX_TRIED, MAX_TRIED_EXACTLY, MAX_FORMS_TO_REFUTE = 20, 8, 3, 4
MAX_FORMS_TO_REPAIR, MAX_NEAR_MISSES, MAX_REPAIRS = 2, 240, 3
_TRIAL_WORK = 150  # for each second of the timeout


class _Open(NamedTuple):
    """Why the failure of a reading is not a fault."""

    reason: str
    verdict: str = "needs-context"


def check_step(step: Step, premises: Sequence[Premise], settings: Settings, alone: bool = False) -> Outcome:
    """If `alone`, the step is only tried as an identity, and the premises only say what depends on what."""
    if step.relation is None:
        return Outcome("unread", fields={"reason": step.unread})
    check = _Check(step, step.relation, premises, settings)
    try:
        return check.alone() if alone else replace(check.in_context(), heeded=tuple(check.heeded))
    except Unread as error:
        return Outcome("unread", fields={"reason": str(error)})
    except (Exhausted, Refusal):
        reason = "it is too large for the work that is allowed"
        return Outcome("undecided", check.attempts.shown, fields={"reason": reason})


class _Check:
    def __init__(
        self, step: Step, relation: Relation, premises: Sequence[Premise], settings: Settings
    ) -> None:
        self.step, self.written, self.premises = step, Form(relation), premises
        self.work = int(_TRIAL_WORK * settings.timeout)
        self.readings, self.judge = Readings(step, premises, Budget(self.work)), Judge(settings)
        self.attempts = Attempts(self.readings, self.judge)
        self.heeded: list[Premise] = []
        self.repair: Ruled | None = None
        self.repairs_left = MAX_FORMS_TO_REPAIR

    def alone(self) -> Outcome:
        if self.step.defines or self._is_hopeless(self.written):
            verdict = "definition" if self.step.defines else "needs-context"
            return Outcome(verdict, self.readings.shown(self.written.relation))
        found = self.attempts.settle(self.written, exactly=True)
        outcome = found if isinstance(found, Outcome) else self._unsettled(_Open("it fails as it stands"))
        return replace(outcome, is_identity=outcome.verdict != "needs-context")

    def _is_hopeless(self, form: Form) -> bool:
        """It can be neither proved nor refuted, so it need not be tried."""
        undeclared = [x for x in loose_ends(form) if not self.step.declared.mentions(x)]
        return bool(undeclared) and (bool(form.used) or not binding(form, self.premises))

    def in_context(self) -> Outcome:
        excuses: list[tuple[int, _Open]] = []
        if self._is_hopeless(self.written):
            self.attempts.shown = self.readings.shown(self.written.relation)
            excuses.append((0, _Open(bar(self.step, self.written) or one_sided(loose_ends(self.written)))))
        failures = self._failures()
        if isinstance(failures, Outcome):
            return failures
        self.readings.budget = Budget(self.work)
        for tested in sorted(failures, key=lambda tested: bool(tested.form.one_sided))[:MAX_FORMS_TO_REFUTE]:
            with suppress(Unread, Exhausted):
                found = self._refute(tested) if self.attempts.supported is None else _Open("")
                if isinstance(found, Outcome):
                    return found
                excuses.append((len(tested.form.used), found))
        unknown = _Open("no point was found at which it could be evaluated", "undecided")
        return self._unsettled(min(excuses, key=lambda excuse: excuse[0])[1] if excuses else unknown)

    def _failures(self) -> Outcome | list[Tested]:
        """An outcome as soon as a form is proved, and else the forms that fail."""
        failures: list[Tested] = []
        forms = islice(forms_of(self.step, self.written.relation, self.premises), MAX_FORMS)
        with suppress(Exhausted):
            for count, form in enumerate(islice((f for f in forms if not self._is_hopeless(f)), MAX_TRIED)):
                with suppress(*([Unread] if form.used else [])):
                    found = self.attempts.settle(form, exactly=count < MAX_TRIED_EXACTLY)
                    if isinstance(found, Outcome):
                        return self._unless_hidden(found, failures)
                    failures += [found] if found else []
                if self.attempts.proofs_left <= 0:
                    break
        return failures

    def _unless_hidden(self, outcome: Outcome, failures: Sequence[Tested]) -> Outcome:
        """An earlier u = 0, perhaps about another case, must not hide a slip in a term that has u in it."""
        left, right = (set(walk(side)) for side in self.written.relation[1:])
        values = [p.relation.left for p in outcome.used if p.origin == "display" and is_value(p.relation)]
        if failures and left & right & set(values):
            self.readings.budget = Budget(self.work)
            with suppress(Unread, Exhausted):
                if repair := self.repair or self._repair(failures[0]):
                    reason = (
                        "it holds only at a value from an earlier line, and is one slip from an identity: "
                    )
                    return self._unsettled(_Open(f"{reason}{repair.claim.statement}"))
        return outcome

    def _refute(self, tested: Tested) -> Outcome | _Open:
        form = tested.form
        if any(premise.origin == "prose" for premise in form.used):
            return _Open("it may rest on something that is said only in prose")
        barred, doubted = bar(self.step, form), doubt(self.step, form, tested.reading)
        repair = None if barred else self.repair or self._repair(tested)
        self.repair = repair or self.repair
        excuse = barred or ("" if repair else doubted)
        bound = binding(form, self.premises)
        self.heeded += bound
        displayed = tuple(premise for premise in bound if premise.origin != "prose")
        # Prose that gives a symbol a value is mostly about one case, and a repair outweighs it.
        said = tuple(p for p in bound if p in displayed or not (repair and is_value(p.relation)))
        for extra in dict.fromkeys([displayed, said]):
            if extra and not (excuse and form.used):
                found = None
                with suppress(Unread):
                    found = self.attempts.settle(form, extra, exactly=not tested.style.finite)
                if isinstance(found, Outcome):
                    return self._unless_hidden(found, [tested])
                if found is None:
                    return _Open(excuse or "it may follow from an earlier relation")
                tested = found
        if excuse:
            return _Open(excuse)
        if tested.style.finite and has_exact_reading(form.relation) and tested.reading.has_stand_ins:
            hint = f"; this can be proved: {repair.claim.statement}" if repair else ""
            return _Open(f"its integrals or series could not be evaluated{hint}", "undecided")
        if ruled := self.judge.refute(tested):
            return self.attempts.outcome(
                tested, ruled, {"suggestion": formula(repair.claim.statement)} if repair else {}
            )
        return _Open("a point seems to break it, but the kernel could not confirm that", "undecided")

    def _repair(self, tested: Tested) -> Ruled | None:
        """A proof of the step with one slip of the pen undone."""
        form = tested.form
        left, right = map(unknowns, form.relation[1:])
        if (
            form.relation.op != "eq"
            or loose_ends(form)
            or (left - right and right - left)
            or not self.repairs_left
        ):
            return None
        self.repairs_left -= 1
        plain = replace(tested.style, finite=True)
        has_square = any(
            x.sort.kind == "matrix" and len(set(x.sort.args)) == 1 for x in tested.reading.symbols
        )
        styles = [plain, replace(plain, symmetric=True)][: 1 + has_square]
        candidates = islice(near_misses(self.readings.transposed(form.relation)), MAX_NEAR_MISSES)
        mended = self.readings.mending(self.readings.test(form, styles[-1]), candidates)
        for relation in islice(mended, MAX_REPAIRS):
            for style in styles:
                with suppress(Unread):
                    repaired = self.readings.test(form._replace(relation=relation), style)
                    if repaired.trial.status == "holds" and (
                        ruled := self.judge.prove(repaired, weakest=False)
                    ):
                        return ruled
        return None

    def _unsettled(self, excuse: _Open) -> Outcome:
        step, attempts = self.step, self.attempts
        if attempts.supported is not None:
            return attempts.unproved(attempts.supported)
        is_assumption = excuse.verdict == "needs-context" and not (step.guesses or step.continues)
        declaration = f"given {step.source}" if is_assumption else ""
        return Outcome(
            excuse.verdict, attempts.shown, None, {"reason": excuse.reason}, declaration=declaration
        )
