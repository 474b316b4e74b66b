"""Gives one step its verdict: as it stands, or with what was said before it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from proofbook.documents.attempts import Attempts, Outcome
from proofbook.documents.doubts import bar, doubt, one_sided
from proofbook.documents.equations import Form, Premise, binding, forms_of, loose_ends
from proofbook.documents.intent import applies_a_fact
from proofbook.documents.nodes import ZERO, walk
from proofbook.documents.readings import Readings, Tested, has_exact_reading
from proofbook.documents.relations import Relation, is_value
from proofbook.documents.repairs import Repairs
from proofbook.documents.rulings import Judge, Ruled
from proofbook.documents.source.tokens import Unread
from proofbook.documents.steps import Step
from proofbook.kernel import Refusal
from proofbook.language.formulas import formula
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.settings import Settings

MAX_FORMS, MAX_TRIED, MAX_TRIED_EXACTLY, MAX_FORMS_TO_REFUTE = 20, 8, 3, 4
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


def _one_case(premises: Sequence[Premise]) -> tuple[Premise, ...]:
    """Prose that compares the same two things several times, as in x < 5 and x > 5, goes through cases."""
    latest = {frozenset(p.relation[1:]): p for p in reversed(premises) if p.origin == "prose"}
    return tuple(p for p in premises if p.origin != "prose" or p in latest.values())


class _Check:
    def __init__(
        self, step: Step, relation: Relation, premises: Sequence[Premise], settings: Settings
    ) -> None:
        self.step, self.written, self.premises = step, Form(relation), premises
        self.work = int(_TRIAL_WORK * settings.timeout)
        self.readings, self.judge = Readings(step, premises, Budget(self.work)), Judge(settings)
        self.attempts = Attempts(self.readings, self.judge)
        self.heeded: list[Premise] = []
        self.unmet: set[Premise] = set()  # what no counterexample was found to respect
        self.repair: Ruled | None = None
        self.repairs = Repairs(self.readings, self.judge, premises, self.work)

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
        failures = sorted(failures, key=lambda tested: bool(tested.form.one_sided))[:MAX_FORMS_TO_REFUTE]
        for tested in failures:
            with suppress(Unread, Exhausted):
                found = self._refute(tested) if self.attempts.supported is None else _Open("")
                if isinstance(found, Outcome):
                    return found
                excuses.append((len(tested.form.used), found))
        with suppress(Unread, Exhausted):
            if self.attempts.supported is None and (outcome := self._odd_one_out()):
                return outcome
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

    def _odd_one_out(self) -> Outcome | None:
        """The rest of the chain can outweigh a doubt that the step alone leaves."""
        if bar(self.step, self.written) or not (bypass := self.repairs.by_the_chain()):
            return None
        self.readings.budget = Budget(self.work)
        found = self.attempts.settle(self.written, bypass[1])
        self.heeded += bypass[1]
        if isinstance(found, Tested):
            self.repair = self.repair or bypass[0]
            outcome = self._refute(found, outweighed=True)
            return outcome if isinstance(outcome, Outcome) else None
        return found

    def _unless_hidden(self, outcome: Outcome, failures: Sequence[Tested]) -> Outcome:
        """An earlier u = 0, perhaps about another case, must not hide a slip in a term that has u in it."""
        left, right = (set(walk(side)) for side in self.written.relation[1:])
        values = [p.relation.left for p in outcome.used if p.origin == "display" and is_value(p.relation)]
        zeros = [p.relation.left for p in outcome.used if p.origin == "display" and p.relation.right == ZERO]
        if failures and right & set(values) & set(zeros):
            reason = (
                "it holds where a term is zero, as an earlier line says, but its right side keeps that term"
            )
            return self._unsettled(_Open(reason))
        is_lost = any(p.relation.left in left - right for p in outcome.used if p.origin == "display")
        if failures and is_lost and (bypass := self.repairs.by_the_chain()) and not bypass[1]:
            reason = "it holds only by an earlier line, and the rest of its chain holds without that line"
            return self._unsettled(_Open(reason))
        if failures and left & right & set(values):
            with suppress(Unread):
                if repair := self.repair or self.repairs.of_a_slip(failures[0]):
                    reason = (
                        "it holds only at a value from an earlier line, and is one slip from an identity: "
                    )
                    return self._unsettled(_Open(f"{reason}{repair.claim.statement}"))
        return outcome

    def _refute(self, tested: Tested, outweighed: bool = False) -> Outcome | _Open:
        form = tested.form
        if any(premise.origin == "prose" for premise in form.used):
            return _Open("it may rest on something that is said only in prose")
        barred = bar(self.step, form) or self.readings.in_two_senses(form)
        barred = barred or ("" if outweighed else applies_a_fact(self.step, form))
        doubted = doubt(self.step, form, tested.reading)
        repair = (
            None
            if barred
            else self.repair or self.repairs.of_a_slip(tested) or self.repairs.of_a_lost_term(tested)
        )
        self.repair = repair or self.repair
        excuse = barred or ("" if repair else doubted)
        bound = list(dict.fromkeys([*tested.extra, *binding(form, self.premises)]))
        self.heeded += bound
        bound = [premise for premise in bound if not repair or self._is_readable(premise, tested)]
        displayed = tuple(premise for premise in bound if premise.origin != "prose")
        # Prose that gives a symbol a value is mostly about one case, and a repair outweighs it.
        said = tuple(p for p in bound if p in displayed or not (repair and is_value(p.relation)))
        for extra in dict.fromkeys([displayed, _one_case(said) if repair else said]):
            if extra and not (excuse and form.used):
                found, self.readings.budget = None, Budget(self.work)
                with suppress(Unread):
                    found = self.attempts.settle(form, extra, exactly=not tested.style.finite)
                if isinstance(found, Outcome):
                    return self._unless_hidden(found, [tested])
                if found is None:
                    self.unmet |= set(extra) - set(tested.extra)
                    return _Open(excuse or "it may follow from an earlier relation")
                tested = found
        # Putting in a formula for a symbol does not end what was said of that symbol.
        replaced = {premise.relation.left for premise in form.used}
        escaped = self.unmet - {*form.used, *tested.extra}
        if excuse or any(replaced.intersection(walk(*premise.relation[1:])) for premise in escaped):
            return _Open(excuse or "it may follow from an earlier relation")
        suggestion = {"suggestion": formula(repair.claim.statement)} if repair else {}
        if tested.style.finite and has_exact_reading(form.relation) and tested.reading.has_stand_ins:
            if repair and (outcome := self._refute_exactly(tested, suggestion)):
                return outcome
            hint = f"; this can be proved: {repair.claim.statement}" if repair else ""
            return _Open(f"its integrals or series could not be evaluated{hint}", "undecided")
        if ruled := self.judge.refute(tested):
            return self.attempts.outcome(tested, ruled, suggestion)
        return _Open("a point seems to break it, but the kernel could not confirm that", "undecided")

    def _is_readable(self, premise: Premise, tested: Tested) -> bool:
        try:
            self.readings.budget = Budget(self.work)
            self.readings.untried(Form(premise.relation), tested.style)
        except Unread:
            return False
        return True

    def _refute_exactly(self, finite: Tested, fields: dict[str, Any]) -> Outcome | None:
        """With true integrals, which are dear, and so only for a step that looks like a slip."""
        self.readings.budget = Budget(self.work)
        with suppress(Unread, Exhausted):
            tested = self.readings.untried(finite.form, replace(finite.style, finite=False), finite.extra)
            if not tested.reading.has_stand_ins and (ruled := self.judge.refute(tested)):
                return self.attempts.outcome(tested, ruled, fields)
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
