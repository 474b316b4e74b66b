"""Gives one step its verdict: as it stands, or with what is in scope for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from proofbook.documents.checking.forms import StepForm, distance, forms_of, loose_ends
from proofbook.documents.checking.givens import nearest, select
from proofbook.documents.checking.instances import (
    Given,
    atoms_of,
    is_inside,
    is_range,
    likeness,
)
from proofbook.documents.checking.kinds import without_kinds
from proofbook.documents.checking.limits import as_limits, limiting
from proofbook.documents.checking.outcomes import ACCEPTED, StepOutcome
from proofbook.documents.checking.peeling import peeled
from proofbook.documents.checking.proofs import MAX_DECISIONS, Proofs
from proofbook.documents.checking.readings import Readings, StepReading
from proofbook.documents.checking.refutations import Excuse, excuse_for, refute
from proofbook.documents.checking.variants.table import spelled_out
from proofbook.documents.formulas.algebra import MISFIT
from proofbook.documents.formulas.nodes import (
    SLOPES,
    ZERO,
    Node,
    Relation,
    head_of,
    key_of,
    mentions,
    plain_name,
    walk,
)
from proofbook.documents.formulas.relations import HOLDS, is_plain_range, is_value
from proofbook.documents.rules.base import Proviso, is_declared
from proofbook.documents.rules.notation import REMAINDERS
from proofbook.documents.rules.table import caveats
from proofbook.documents.scopes.steps import HYPOTHESIS, LINE, RESULT, USUAL, Stated, StepProblem
from proofbook.documents.source.tokens import Unread
from proofbook.language.meaning import Claim
from proofbook.search import Allowance, Budget, Exhausted
from proofbook.settings import Settings

# What is asked: only to show it; to prove it from what is firm; that and the rest; the rest alone;
# or, as it is already supported, only a proof from the rest.
SHOW, FIRM, WHOLE, REST, PROOF = "show", "firm", "whole", "rest", "proof"
MAX_FORMS, MAX_TRIED, MAX_TRIED_WITH_GIVENS, MAX_REFUTED, MAX_DOUBTED = 24, 6, 3, 2, 2
MAX_COMPARED, _RECENT = 5, 3
_TRIAL_SHARE, _DECLARED_SHARE = 0.08, 0.1

Facts = list[tuple[int, Stated]]
Candidate = tuple[StepForm, tuple[Given, ...]]


def check(problem: StepProblem, task: str, settings: Settings) -> StepOutcome:
    """The verdict of `SHOW` is `undecided`, unless the step cannot be read."""
    try:
        readings, shown = _first_that_fits(problem, _trial_budget(settings))
    except Unread as error:
        return StepOutcome("unread", fields={"reason": str(error)})
    if task == SHOW:
        return StepOutcome("undecided", Claim(shown.translation.claim.statement))
    checker = _Checker(readings, shown, settings)
    return replace(checker.run(task), cut_by_clock=checker.proofs.cut_by_clock)


def _first_that_fits(problem: StepProblem, budget: Budget) -> tuple[Readings, StepReading]:
    """A letter may be a vector in one section and a number in the next. Raises `Unread`."""
    try:
        return (readings := Readings(problem, budget)), readings.shown()
    except Unread as error:
        for other in without_kinds(problem) if str(error) == MISFIT else ():
            with suppress(Unread):
                return (readings := Readings(other, budget)), readings.shown()
        raise


def _would_hide_a_slip(fact: Stated, step: Relation) -> bool:
    """An author who uses v = 0 drops the v. If both sides keep it, the value was of another case."""
    is_kept = all(fact.relation.left in walk(side) for side in step.sides)
    return (
        is_kept
        and step.op == "eq"
        and is_value(fact.relation)
        and (fact.relation.right == ZERO or fact.is_far)
    )


def _trial_budget(settings: Settings) -> Budget:
    return Budget(int(Allowance.A_SECOND * settings.timeout * _TRIAL_SHARE))


def _speaks_of(fact: Stated, variables: tuple[Node, ...]) -> bool:
    """Whether a fact is about some free symbol that has the letter of a bound one."""
    own = [x for x in variables if x not in fact.every]
    return any(mentions(side, x) for side in fact.relation.sides for x in own)


def _restricts(claim: Claim | None, variables: tuple[Node, ...]) -> bool:
    """Whether some given is about these alone."""
    names = set(map(plain_name, variables))
    return any(
        given.free and {x.name for x in given.free} <= names for given in (claim.givens if claim else ())
    )


def _is_a_bound(fact: Stated) -> bool:
    """Of what is not assumed, only a comparison of a symbol with a number counts."""
    is_assumed = fact.relation.op != "eq" and fact.origin not in (LINE, USUAL)
    return fact.origin != RESULT and (is_assumed or is_plain_range(fact.relation))


def _has_a_remainder(relation: Relation) -> bool:
    """Two things that are each O(n) are not equal."""
    return any(head_of(part).text in REMAINDERS for part in walk(*relation.sides))


def _is_nearly(line: Relation, step: Relation) -> bool:
    """A bound that was proved may be what the step meant to say, and so prove its repair."""
    return step.op != "eq" and likeness(line, step) == 1


class _Checker:
    def __init__(self, readings: Readings, shown: StepReading, settings: Settings) -> None:
        self.readings, self.problem, self.shown = readings, readings.problem, shown
        self.proofs = Proofs(readings, settings)
        self.hiding = [
            place
            for place, fact in enumerate(self.problem.facts)
            if _would_hide_a_slip(fact, self.problem.relation)
            or (_has_a_remainder(fact.relation) and not _has_a_remainder(self.problem.relation))
        ]
        self.all: Facts = [pair for pair in enumerate(self.problem.facts) if pair[0] not in self.hiding]
        self.firm: Facts = [(place, fact) for place, fact in self.all if fact.is_in_force]
        self.failed: dict[StepForm, StepReading] = {}
        self.held: list[StepReading] = []  # at their test points, and not proved
        self.blind_tries, self.tries_by_shape = 1, 2

    def run(self, task: str) -> StepOutcome:
        is_first = task in (FIRM, WHOLE)
        self.proofs.has_tried_the_firm = not is_first
        if is_first and is_declared(self.problem) and (outcome := self._as_typed()):
            return outcome
        with suppress(Exhausted):
            if is_first and (outcome := self._prove(self.firm)):
                return outcome
            if task != FIRM and len(self.all) > len(self.firm) and (outcome := self._prove(self.all)):
                return outcome
        if is_first and (outcome := self._under_the_operator(self.firm)):
            return outcome
        if (
            task != FIRM
            and len(self.all) > len(self.firm)
            and (outcome := self._under_the_operator(self.all))
        ):
            return outcome
        left = self.proofs.left
        with suppress(Exhausted):
            if task != FIRM and (outcome := self._with_bounds_put_in()):
                return outcome
        self.proofs.left = left
        if task != FIRM and (outcome := self._in_the_limit()):
            return outcome
        if task == PROOF:
            return self._open(None)
        for reading in self.held[:MAX_DOUBTED]:
            found = self.proofs.support(reading)
            if isinstance(found, StepOutcome) and found.fields["numeric"]["points"]:
                return self.proofs.persist(reading) or replace(found, is_final=task != FIRM)
            if isinstance(found, StepReading):
                self.failed[found.form] = found
            # An equation that holds at generic points is seldom an accident.
            is_likely = isinstance(found, StepOutcome) and reading.form.relation.op == "eq"
            if is_likely and reading is self.held[0] and (outcome := self.proofs.persist(reading)):
                return outcome
        return replace(self._open(None), is_final=False) if task == FIRM else self._refute()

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
        claim = self.shown.claim
        decision = (
            self.proofs.decided(claim, 1, explain=True)
            if is_plain
            else self.proofs.affirmed(claim, _DECLARED_SHARE)
        )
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

    def _under_the_operator(self, facts: Facts) -> StepOutcome | None:
        """A proof of what stands under an operator that both sides apply. Its failure would show nothing."""
        inner = peeled(self.problem)
        if inner is None or any(map(self.problem.declared.mentions, inner.variables)):
            return None
        ranges = [Stated(limit, HYPOTHESIS) for limit in inner.limits]
        count, usable = len(self.problem.facts), [p for p in facts if not _speaks_of(p[1], inner.variables)]
        problem = self.problem._replace(relation=inner.relation, facts=(*self.problem.facts, *ranges))
        readings = Readings(problem, _trial_budget(self.proofs.settings))
        with suppress(Unread, Exhausted):
            checker = _Checker(readings, readings.shown(), self.proofs.settings)
            found = checker._prove(
                [*enumerate(ranges, count), *[p for p in usable if p[0] not in checker.hiding]]
            )
            self.proofs.cut_by_clock |= checker.proofs.cut_by_clock
            if found and not (inner.is_of_all and _restricts(found.claim, inner.variables)):
                fields = found.fields | {"conditions": [*inner.notes, *found.fields.get("conditions", [])]}
                used = tuple(place for place in found.used if place < count)
                return replace(found, verdict="conditional", fields=fields, used=used, is_exact=False)
        return None

    def _candidates(self, facts: Facts) -> Iterator[Candidate]:
        """Each form that could hold: with the ranges of its unknowns, with one fact more, and with all."""
        written, is_second = self.problem.relation, not all(fact.is_in_force for _, fact in facts)
        forms = list(islice(forms_of(written, facts), MAX_FORMS))
        seen, ranges = set[Candidate](), partial(self._with_ranges, facts)

        def new(pairs: Iterable[Candidate], count: int) -> Iterator[Candidate]:
            fresh = (pair for pair in pairs if pair not in seen and not (is_second and self._is_firm(*pair)))
            for pair in islice((pair for pair in fresh if self._could_hold(*pair)), count):
                seen.add(pair)
                yield pair

        # What other sections say is often of other things, and would leave no point to try.
        near = [(place, fact) for place, fact in facts if fact.is_cited or not fact.is_far]
        close = [form for form in forms if set(form.used) <= dict(near).keys()]
        bare = ((form, ranges(form)) for form in forms if self._could_hold(form, ()))
        # What is put into an equation often settles it. An inequality more often needs another.
        yield from new(bare, MAX_TRIED if written.op == "eq" else 1)
        single = ((form, ranges(form, given)) for form, given in nearest(forms[:MAX_COMPARED], facts))
        yield from new(single, MAX_TRIED_WITH_GIVENS + 1)
        lines = [place for place, fact in near if fact.origin == LINE][:_RECENT]
        recent = [(p, f) for p, f in near if f.is_cited or p in lines or f.origin not in (LINE, RESULT)]
        if len(recent) < len(near):
            yield from new(((form, select(form, written, recent).givens) for form in close[:1]), 1)
        if len(near) < len(facts):
            yield from new(((form, select(form, written, near).givens) for form in close[:4]), 2)
        yield from new(bare, 0 if written.op == "eq" else MAX_TRIED // 2)
        whole = ((form, select(form, written, facts).givens) for form in forms[: 2 * MAX_TRIED_WITH_GIVENS])
        yield from new(whole, MAX_TRIED_WITH_GIVENS)

    def _with_ranges(self, facts: Facts, form: StepForm, *more: Given) -> tuple[Given, ...]:
        bounds = [(place, fact) for place, fact in facts if _is_a_bound(fact)]
        own = atoms_of(form.relation).union(*[atoms_of(given.relation) for given in more])
        found = [g for g in select(form, self.problem.relation, bounds).givens if is_range(g, own)]
        return tuple(dict.fromkeys((*found, *more)))

    def _with_bounds_put_in(self) -> StepOutcome | None:
        """A proof of C <= B for A <= B, after A <= C. Its failure would show nothing."""
        written, facts = self.problem.relation, self.all
        forms = islice(forms_of(written, facts, with_bounds=True), MAX_FORMS) if written.op != "eq" else ()
        stronger = sorted((f for f in forms if f.is_stronger), key=partial(distance, facts))[:MAX_COMPARED]
        bare = [(form, self._with_ranges(facts, form)) for form in stronger[:MAX_TRIED_WITH_GIVENS]]
        single = (
            (form, self._with_ranges(facts, form, given)) for form, given in nearest(stronger, facts)[:2]
        )
        self.readings.budget, self.proofs.left = _trial_budget(self.proofs.settings), MAX_DECISIONS
        for form, givens in chain(bare, single):
            for reading in self._readings(form, givens):
                found = self.proofs.prove(reading) if reading.trial.status == "holds" else None
                if isinstance(found, StepOutcome):
                    return found
        return None

    def _in_the_limit(self) -> StepOutcome | None:
        """A proof that some limits of formulas exist, after definitions and bounds are put in."""
        written, tries = limiting(self.problem.relation), MAX_DECISIONS
        facts = [pair for pair in self.all if not _has_a_remainder(pair[1].relation)]
        for form in islice(forms_of(written, facts, with_bounds=True), MAX_FORMS) if written else ():
            with suppress(Unread):
                if tries and (found := as_limits(form.relation, self.problem)):
                    givens, form = self._with_ranges(facts, form), form._replace(relation=found.relation)
                    reading = self.readings.plain(form, givens, self.readings.style)
                    if not reading.translation.stand_ins:
                        tries -= 1
                        if outcome := self.proofs.outright(reading._replace(notes=(found.note,))):
                            return outcome
        return None

    def _is_firm(self, form: StepForm, givens: tuple[Given, ...]) -> bool:
        return all(
            self.problem.facts[place].is_in_force
            for place in (*form.used, *[given.place for given in givens])
        )

    def _could_hold(self, form: StepForm, givens: tuple[Given, ...]) -> bool:
        """An unknown that an equation mentions once must be tied down by some other equation."""
        known = frozenset().union(
            *[atoms_of(given.relation) for given in givens if given.relation.op in ("eq", HOLDS)]
        )
        spelled = [variant.relations[0] for variant in spelled_out([form.relation], self.problem)]
        return any(not loose_ends(relation) for relation in spelled) or all(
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
                found = self._tried(reading, not tried)
                if isinstance(found, StepOutcome):
                    return found
                tried.append(found)
            self.held += [reading for reading in tried if reading.trial.status == "holds"]
            if tried and not any(reading.trial.status == "holds" for reading in tried):
                self.failed[form] = tried[0]
            if self.proofs.left <= 0:
                break
        return None

    def _tried(self, reading: StepReading, is_faithful: bool) -> StepOutcome | StepReading:
        """The prover gets what held, and a few readings of which test points say nothing."""
        if reading.trial.status == "holds":
            found = self.proofs.prove(reading)
            if isinstance(found, StepOutcome) or not reading.has_shape:
                return found
        calls = {part for part in walk(*reading.form.relation.sides) if part.op == "call"}
        if is_faithful and reading.has_shape and len(calls) > 1 and self.tries_by_shape > 0:
            self.tries_by_shape -= 1
            return self.proofs.prove(reading, with_properties=True)
        if (is_faithful or reading.style.said) and reading.trial.status == "unknown" and self.blind_tries > 0:
            self.blind_tries -= 1
            return self.proofs.prove(reading)
        return reading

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
            if (not fact.is_accepted or _is_nearly(fact.relation, self.problem.relation))
            and (fact.origin != RESULT or fact.is_cited)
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
        self.readings.budget = _trial_budget(self.proofs.settings)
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
                excuses += (
                    [found] if found and (form.relation == written or found.verdict == "undecided") else []
                )
        return self._open(next(iter(excuses), None))

    def _holds_as_partial_derivative(self) -> bool:
        """An earlier formula may tie a symbol to the variable, and the author may still hold it fixed."""
        style, written = self.shown.style, self.problem.relation
        variables = {part.args[0] for part in walk(*written.sides) if part.op in SLOPES}
        tied = {name for name, value in style.formulas if not variables.isdisjoint(walk(value))}
        for form in islice(forms_of(written, self.all), MAX_TRIED_WITH_GIVENS) if tied else ():
            is_tied = not tied.isdisjoint(walk(*form.relation.sides))
            if is_tied and self.readings.test(form, (), style._replace(formulas=())).trial.status == "holds":
                return True
        return False

    def _refute_form(self, form: StepForm, heeded: Facts) -> StepOutcome | Excuse | None:
        own = atoms_of(form.relation)
        # What another section says may be of another thing with the same letter, so it only casts doubt.
        far = [place for place, fact in heeded if fact.is_far and fact.origin == LINE and not fact.is_cited]
        selection = select(
            form, self.problem.relation, [(place, fact) for place, fact in heeded if place not in far]
        )
        far = [place for place in far if atoms_of(self.problem.facts[place].relation) & own]
        is_doubted = bool(caveats(self.proofs.case(self.shown))) and not self.problem.following
        if is_doubted and not self._could_hold(form, selection.givens):
            return None
        inner = tuple(given for given in selection.givens if is_inside(given, own))
        ranges = tuple(given for given in inner if is_range(given, own))
        firm = tuple(given for given in selection.givens if self.problem.facts[given.place].is_firm)
        for givens in dict.fromkeys([selection.givens, inner, firm, ranges]):
            # Facts that contradict each other are of different cases, and must not shield every later step.
            if givens not in (selection.givens, inner, firm) and not self.proofs.has_met_contradiction:
                break
            found = self._failure(form, givens)
            if isinstance(found, StepReading):
                left_out = [given.place for given in selection.givens if given not in givens]
                return refute(self.proofs, found, (*selection.unmet, *left_out, *far, *self.hiding))
            if found:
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
        return (self.proofs.support(found) or self._open(None)) if held else None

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
