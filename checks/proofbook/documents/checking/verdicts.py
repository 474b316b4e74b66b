"""Gives one step its verdict: as it stands, or with what is in scope for it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from proofbook.documents.checking.forms import StepForm, forms_of, loose_ends
from proofbook.documents.checking.givens import Given, atoms_of, is_inside, is_range, select
from proofbook.documents.checking.outcomes import ACCEPTED, StepOutcome
from proofbook.documents.checking.proofs import Proofs
from proofbook.documents.checking.readings import Readings, StepReading
from proofbook.documents.checking.refutations import Excuse, excuse_for, refute
from proofbook.documents.formulas.nodes import SLOPES, ZERO, Relation, head_of, key_of, walk
from proofbook.documents.formulas.relations import HOLDS, is_value
from proofbook.documents.rules.base import Proviso, is_declared
from proofbook.documents.rules.table import caveats
from proofbook.documents.scopes.steps import LINE, RESULT, Stated, StepProblem
from proofbook.documents.source.tokens import Unread
from proofbook.language.meaning import Claim
from proofbook.search import Allowance, Budget, Exhausted
from proofbook.settings import Settings

# What is asked: only to show it; to prove it from what is firm; that and the rest; or the rest alone.
SHOW, FIRM, WHOLE, REST = "show", "firm", "whole", "rest"
MAX_FORMS, MAX_TRIED, MAX_TRIED_WITH_GIVENS, MAX_REFUTED = 24, 7, 3, 2
_TRIAL_SHARE = 0.08

Facts = list[tuple[int, Stated]]


def check(problem: StepProblem, task: str, settings: Settings) -> StepOutcome:
    """The verdict of `SHOW` is `undecided`, unless the step cannot be read."""
    readings = Readings(problem, Budget(int(Allowance.A_SECOND * settings.timeout * _TRIAL_SHARE)))
    try:
        shown = readings.shown()
    except Unread as error:
        return StepOutcome("unread", fields={"reason": str(error)})
    if task == SHOW:
        return StepOutcome("undecided", Claim(shown.translation.claim.statement))
    checker = _Checker(readings, shown, settings)
    return replace(checker.run(task), cut_by_clock=checker.proofs.cut_by_clock)


def _would_hide_a_slip(fact: Stated, step: Relation) -> bool:
    """An author who uses v = 0 drops the v. If both sides keep it, the value was of another case."""
    is_kept = all(fact.relation.left in walk(side) for side in step.sides)
    return (
        is_kept
        and step.op == "eq"
        and is_value(fact.relation)
        and (fact.relation.right == ZERO or fact.is_far)
    )


class _Checker:
    def __init__(self, readings: Readings, shown: StepReading, settings: Settings) -> None:
        self.readings, self.problem, self.shown = readings, readings.problem, shown
        self.proofs = Proofs(readings, settings)
        self.hiding = [
            place
            for place, fact in enumerate(self.problem.facts)
            if _would_hide_a_slip(fact, self.problem.relation)
        ]
        self.all: Facts = [pair for pair in enumerate(self.problem.facts) if pair[0] not in self.hiding]
        self.firm: Facts = [(place, fact) for place, fact in self.all if fact.is_firm]
        self.failed: dict[StepForm, StepReading] = {}
        self.has_held = False
        self.blind_tries = 1  # at a reading that has no test point

    def run(self, task: str) -> StepOutcome:
        if task != REST and is_declared(self.problem) and (outcome := self._as_typed()):
            return outcome
        with suppress(Exhausted):
            if task != REST and (outcome := self._prove(self.firm)):
                return outcome
            if task != FIRM and len(self.all) > len(self.firm) and (outcome := self._prove(self.all)):
                return outcome
        if self.proofs.supported or self.has_held or task == FIRM:
            return replace(self.proofs.supported or self._open(None), is_final=task != FIRM)
        return self._refute()

    def _as_typed(self) -> StepOutcome | None:
        """A step that declarations bear on is first put to the engine just as `check` would put it."""
        if self.shown.style.finite or self.shown.translation.stand_ins:
            return None
        fired = caveats(self.proofs.case(self.shown))
        own = atoms_of(self.problem.relation)
        is_plain = not fired and not any(
            atoms_of(fact.relation) & own for _, fact in self.all if not fact.is_accepted
        )
        if not is_plain and self.readings.tried(self.shown, ()).trial.status == "fails":
            return None
        decision = self.proofs.decided(self.shown.claim, 1 if is_plain else 0, explain=is_plain)
        if decision.verdict in ACCEPTED:
            return self.proofs.accepted(self.shown, decision)
        if decision.verdict == "vacuous":
            return self.proofs.outcome(
                self.shown, decision, reason="the declared givens contradict each other"
            )
        is_rounded = (
            any(
                other.trial.status == "holds" and other.notes
                for other in self.readings.of(self.shown.form, ())
            )
            if is_plain and decision.verdict == "refuted"
            else False
        )
        return (
            self.proofs.outcome(self.shown, decision)
            if is_plain and decision.verdict == "refuted" and not is_rounded
            else None
        )

    def _candidates(self, facts: Facts) -> Iterator[tuple[StepForm, tuple[Given, ...]]]:
        """Each form that could hold: first with the ranges of its unknowns, and then with all its givens."""
        written, is_second = self.problem.relation, len(facts) > len(self.firm)
        forms = list(islice(forms_of(written, facts), MAX_FORMS))
        bounds = [
            (place, fact)
            for place, fact in facts
            if fact.origin not in (LINE, RESULT) and fact.relation.op != "eq"
        ]
        bare = (
            (
                form,
                tuple(
                    g for g in select(form, written, bounds).givens if is_range(g, atoms_of(form.relation))
                ),
            )
            for form in forms
            if self._could_hold(form, ())
        )
        whole = ((form, select(form, written, facts).givens) for form in forms[: 2 * MAX_TRIED_WITH_GIVENS])
        seen: set[tuple[StepForm, tuple[Given, ...]]] = set()
        for pairs, count in ((bare, MAX_TRIED), (whole, MAX_TRIED_WITH_GIVENS)):
            new = (pair for pair in pairs if pair not in seen and not (is_second and self._is_firm(*pair)))
            for pair in islice((pair for pair in new if self._could_hold(*pair)), count):
                seen.add(pair)
                yield pair

    def _is_firm(self, form: StepForm, givens: tuple[Given, ...]) -> bool:
        return all(
            self.problem.facts[place].is_firm for place in (*form.used, *[given.place for given in givens])
        )

    def _could_hold(self, form: StepForm, givens: tuple[Given, ...]) -> bool:
        """An unknown that an equation mentions once must be tied down by some other equation."""
        known = frozenset().union(
            *[atoms_of(given.relation) for given in givens if given.relation.op in ("eq", HOLDS)]
        )
        return all(
            x in known
            or key_of(head_of(x)) in known
            or self.problem.declared.mentions(x)
            or (x.op != "sym" and bool(known))
            for x in loose_ends(form.relation)
        )

    def _prove(self, facts: Facts) -> StepOutcome | None:
        for form, givens in self._candidates(facts):
            tried = list[StepReading]()
            for reading in self._readings(form, givens):
                # Test points know nothing of properties such as convexity.
                has_property = any(" is " in str(given.data) for given in reading.claim.givens)
                is_blind = (
                    not tried and self.blind_tries > 0 and (reading.trial.status == "unknown" or has_property)
                )
                self.blind_tries -= is_blind and not has_property
                found = self.proofs.prove(reading) if reading.trial.status == "holds" or is_blind else reading
                if isinstance(found, StepOutcome):
                    return found
                self.has_held |= found.trial.status == "holds" and not self.proofs.is_doubted
                tried.append(found)
            if tried and not any(reading.trial.status == "holds" for reading in tried):
                self.failed[form] = tried[0]
            if self.proofs.left <= 0:
                break
        return None

    def _readings(self, form: StepForm, givens: tuple[Given, ...]) -> Iterator[StepReading]:
        """With all the givens. If they cannot be read or met together, with those about its own unknowns."""
        inner = tuple(given for given in givens if is_inside(given, atoms_of(form.relation)))
        choices = list(dict.fromkeys([givens, inner]))
        for some in choices:
            readings = self.readings.of(form, some)
            first = next(readings, None)
            if first and (first.trial.status != "unknown" or some == choices[-1]):
                yield first
                yield from readings
                return

    def _refute(self) -> StepOutcome:
        """A witness is sought under all the facts that are not themselves proved."""
        heeded = [
            (place, fact)
            for place, fact in self.all
            if not fact.is_accepted and (fact.origin != RESULT or fact.is_cited)
        ]
        usable = [
            (place, fact)
            for place, fact in self.all
            if fact.is_firm
            or (
                fact.origin in (LINE, RESULT)
                and not fact.is_far
                and (fact.is_cited or (self.problem.continues and fact.origin == LINE))
            )
        ]
        self.readings.budget = Budget(int(Allowance.A_SECOND * self.proofs.settings.timeout * _TRIAL_SHARE))
        written, excuses = self.problem.relation, list[Excuse]()
        if (fired := caveats(self.proofs.case(self.shown))) and any(
            rule.proviso == Proviso.NEVER and rule.id != "value-of-a-name" for rule, _ in fired
        ):
            return self._open(None)
        with suppress(Unread, Exhausted):
            if self._holds_as_partial_derivative():
                return self._open(Excuse("it holds if the other symbols are held fixed in the derivative"))
        forms = list(islice(forms_of(written, usable), MAX_FORMS // 2))
        forms = [
            forms[0],
            *sorted(
                (form for form in forms[1:] if not loose_ends(form.relation)),
                key=lambda form: len(form.one_sided),
            ),
        ]
        if forms[1:] and forms[0].one_sided:
            forms[:2] = forms[1], forms[0]
        for form in forms[: MAX_REFUTED + 1]:
            with suppress(Exhausted):
                found = self._refute_form(form, heeded)
                if isinstance(found, StepOutcome):
                    return found
                if self.has_held:
                    break
                excuses += (
                    [found] if found and (form.relation == written or found.verdict == "undecided") else []
                )
        return self.proofs.supported or self._open(next(iter(excuses), None))

    def _holds_as_partial_derivative(self) -> bool:
        """An earlier formula may tie a symbol to the variable, and the author may still hold it fixed."""
        form, style = self.shown.form, self.shown.style
        parts = list(walk(*form.relation.sides))
        variables = {part.args[0] for part in parts if part.op in SLOPES}
        is_tied = any(
            name in parts and not variables.isdisjoint(walk(value)) for name, value in style.formulas
        )
        return is_tied and self.readings.test(form, (), style._replace(formulas=())).trial.status == "holds"

    def _refute_form(self, form: StepForm, heeded: Facts) -> StepOutcome | Excuse | None:
        own = atoms_of(form.relation)
        # What another section says may be of another thing with the same letter, so it only casts doubt.
        far = [place for place, fact in heeded if fact.is_far and fact.origin == LINE and not fact.is_cited]
        selection = select(
            form, self.problem.relation, [(place, fact) for place, fact in heeded if place not in far]
        )
        far = [place for place in far if atoms_of(self.problem.facts[place].relation) & own]
        is_doubted = bool(caveats(self.proofs.case(self.shown))) and not self.problem.later
        if is_doubted and not self._could_hold(form, selection.givens):
            return None
        inner = tuple(given for given in selection.givens if is_inside(given, own))
        ranges = tuple(given for given in inner if is_range(given, own))
        for givens in dict.fromkeys([selection.givens, inner, ranges]):
            # Facts that contradict each other are of different cases, and must not shield every later step.
            if givens not in (selection.givens, inner) and not self.proofs.has_met_contradiction:
                break
            found = self._failure(form, givens)
            if isinstance(found, StepReading):
                left_out = [given.place for given in selection.givens if given not in givens]
                return refute(self.proofs, found, (*selection.unmet, *left_out, *far, *self.hiding))
            if found or self.has_held:
                return found
        return None

    def _failure(self, form: StepForm, givens: tuple[Given, ...]) -> StepOutcome | StepReading | None:
        """The most faithful reading, if none holds. One that does hold may yet be proved."""
        readings, earlier = list(self.readings.of(form, givens)), self.failed.get(form)
        held = [reading for reading in readings if reading.trial.status == "holds"]
        failing = [reading for reading in readings if reading.trial.status == "fails" and not reading.notes]
        exact = [reading for reading in readings if not reading.translation.stand_ins and not reading.notes]
        if failing and not held and exact and all(reading.translation.stand_ins for reading in failing):
            # Test points cannot evaluate every integral that the engine can.
            found = self.proofs.prove(exact[0])
            if isinstance(found, StepOutcome) or found.trial.status == "fails":
                return found
        if failing and not held:
            return min(
                failing,
                key=lambda reading: (bool(reading.translation.stand_ins), not reading.style.symmetric),
            )
        # Generic points may all hold, or miss the givens, where the engine finds a special one that fails.
        has_failed = earlier is not None and earlier.trial.status == "fails"
        if has_failed and earlier and earlier.givens == givens:
            return earlier
        if not (held or (readings and has_failed)):
            return None
        self.proofs.left = max(self.proofs.left, int(has_failed))
        found = self.proofs.prove((held or readings)[0])
        if isinstance(found, StepOutcome) or found.trial.status == "fails":
            return found
        self.has_held = bool(held)
        return None

    def _open(self, excuse: Excuse | None) -> StepOutcome:
        if excuse is None:
            fired = caveats(self.proofs.case(self.shown))
            unknown = (
                "no point was found at which it could be evaluated"
                if not self.failed
                else "no counterexample was found that meets all that the text says"
            )
            excuse = excuse_for(fired) if fired else Excuse(unknown, (), "undecided")
        fields = {"reason": excuse.reason, "rules": list(excuse.rules), "declaration": excuse.advice}
        fields = {name: value for name, value in fields.items() if value}
        return StepOutcome(excuse.verdict, Claim(self.shown.translation.claim.statement), None, fields)
