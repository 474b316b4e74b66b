"""Has the engine prove one reading, from as few facts and conditions as will do."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofbook.documents.checking import conditions, liberties
from proofbook.documents.checking.forms import BOUND_PUT_IN
from proofbook.documents.checking.instances import atoms_of, is_range
from proofbook.documents.checking.outcomes import ACCEPTED, StepOutcome
from proofbook.documents.checking.readings import Readings, StepReading
from proofbook.documents.formulas.binders import SETS
from proofbook.documents.rules.base import Case, is_declared
from proofbook.documents.rules.table import caveats
from proofbook.documents.source.tokens import Unread
from proofbook.language.declarations import FINITE_READING, is_finiteness
from proofbook.language.meaning import Claim
from proofbook.language.terms import Term
from proofbook.replay.runs import Ruling
from proofbook.search import Decision, Exhausted, Trial, affirm, decide, doubt
from proofbook.settings import Settings

# A document has many steps, so each gets this share of what one claim would. Nearly every proof that is
# found at all is found early, and at the first reading that holds.
_SHARE, _INEQUALITY_SHARE, _NAMED_SHARE, _LATER_SHARE, _BLIND_SHARE = 0.08, 0.1, 0.25, 0.03, 0.01
_LAST_SHARE = 0.4  # for the few steps that are supported
_DOUBT_SHARE, _INEQUALITY_DOUBT_SHARE = 0.02, 0.2
CLOCK_MARGIN = 20
MAX_DECISIONS = 3


class Proofs:
    """`left` more readings may be put to the prover in vain."""

    def __init__(self, readings: Readings, settings: Settings) -> None:
        self.readings, self.problem, self.settings = readings, readings.problem, settings
        self.left = MAX_DECISIONS
        self.cut_by_clock = False
        self.has_tried_the_firm = False  # in an earlier round
        self._decisions: dict[Claim, Decision] = {}

    @property
    def share(self) -> float:
        """Of the timeout, for the next proof."""
        if self.problem.wording.names_a_result and self.left >= MAX_DECISIONS - 1:
            return _NAMED_SHARE
        if self.left < MAX_DECISIONS:
            return _LATER_SHARE
        return _SHARE if self.problem.relation.op == "eq" else _INEQUALITY_SHARE

    @property
    def has_met_contradiction(self) -> bool:
        """Whether the kernel has shown that some of the facts in scope cannot hold together."""
        return any(decision.verdict == "vacuous" for decision in self._decisions.values())

    def decided(self, claim: Claim, share: float, explain: bool = False) -> Decision:
        """The engine's whole verdict."""
        margin = CLOCK_MARGIN if share < 1 else 1.5
        return self._noted(decide(claim, self._with_share(share), margin, explain))

    def affirmed(self, claim: Claim, share: float) -> Decision:
        """The engine's verdict, if it finds a proof or a plain counterexample."""
        is_open = claim in self._decisions and self._decisions[claim].evidence is None
        if claim not in self._decisions or (is_open and share == _LAST_SHARE):
            self._decisions[claim] = self._noted(affirm(claim, self._with_share(share), CLOCK_MARGIN))
        return self._decisions[claim]

    def _with_share(self, share: float) -> Settings:
        return replace(self.settings, timeout=self.settings.timeout * share)

    def _noted(self, decision: Decision) -> Decision:
        self.cut_by_clock |= decision.cut_by_clock
        return decision

    def case(self, reading: StepReading, unmet: tuple[int, ...] = ()) -> Case:
        """What the rules look at."""
        facts = self.problem.facts
        used, left_out = (tuple(facts[place] for place in places) for places in (reading.form.used, unmet))
        gives_a_sign = self.readings.gives_a_sign(reading)
        return Case(self.problem, reading.form.relation, reading.translation, used, left_out, gives_a_sign)

    def outcome(self, reading: StepReading, decision: Decision, **fields: object) -> StepOutcome:
        """A decision of the kernel's on a reading."""
        assert decision.evidence and decision.judgement
        ruling = Ruling(decision.evidence, decision.judgement)
        claim, details = decision.judgement.claim, decision.details | fields
        return StepOutcome(decision.verdict, claim, ruling, details, reading.used, reading.is_exact)

    def prove(self, reading: StepReading, with_properties: bool = False) -> StepOutcome | StepReading:
        """An outcome, or else the reading, as failing if the engine found that it does."""
        # A strict inequality between finite sums may become an equality in the limit.
        if self.left <= 0 or (reading.has_finite_sums and reading.form.relation.op in ("lt", "gt", "ne")):
            return reading
        share = self.share if reading.trial.status == "holds" else _BLIND_SHARE
        share = self.share / 2 if with_properties else share
        # Generic points settle whether an equation needs a fact. An inequality may need it at special ones.
        if reading.form.relation.op == "eq":
            return self._lean_first(reading, share, with_properties)
        found = self._attempt(reading, share, with_properties)
        if isinstance(found, StepOutcome) or found.trial.status != "holds" or self.left < MAX_DECISIONS - 1:
            return found
        # The prover may have been lost among facts that do not matter.
        lean, left = self._leaner(reading), self.left
        if lean.claim != reading.claim and not self._is_old(lean):
            other, self.left = self._attempt(lean, _LATER_SHARE, with_properties), left
            return other if isinstance(other, StepOutcome) else found
        return found

    def _is_old(self, reading: StepReading) -> bool:
        """Whether an earlier round has tried all its facts."""
        return self.has_tried_the_firm and all(self.problem.facts[p].is_in_force for p in reading.used)

    def _lean_first(
        self, reading: StepReading, share: float, with_properties: bool
    ) -> StepOutcome | StepReading:
        lean = self._leaner(reading)
        if lean.claim != reading.claim and self._is_old(lean):
            share = _LATER_SHARE
        elif lean.claim != reading.claim:
            found = self._attempt(lean, share, with_properties)
            is_enough = len(lean.natural) == len(reading.natural)
            if isinstance(found, StepOutcome) or (is_enough and found.trial.status == "holds"):
                return found
            if found.trial.status == "holds":
                share, self.left = _LATER_SHARE, self.left + 1  # The two count as one.
        return self._attempt(reading, share, with_properties)

    def persist(self, reading: StepReading) -> StepOutcome | None:
        """One longer search, for a reading to which no counterexample was found."""
        if reading.has_finite_sums and reading.form.relation.op in ("lt", "gt", "ne"):
            return None
        found = self._attempt(lean := self._leaner(reading), _LAST_SHARE, False)
        if isinstance(found, StepReading) and found.trial.status == "fails" and lean.claim != reading.claim:
            found = self._attempt(reading, _LAST_SHARE, False)  # Test points missed where it needs a fact.
        return found if isinstance(found, StepOutcome) else None

    def outright(self, reading: StepReading) -> StepOutcome | None:
        """A proof which also shows that the reading's limits exist, where its parameters are as usual."""
        reading = reading._replace(natural=conditions.of_parameters(reading.translation.claim))
        claim, assumed = self._posed(reading, False)
        decision = self.affirmed(claim, _LATER_SHARE)
        is_sound = not (
            liberties.is_contradicted(reading, self.problem) or self.readings.narrows(reading, assumed)
        )
        return (
            self.accepted(reading, decision, assumed) if decision.verdict == "proved" and is_sound else None
        )

    def support(self, reading: StepReading) -> StepOutcome | StepReading | None:
        """For a reading that held and was not proved. None if a point seems to break it."""
        claim, _ = self._posed(reading, False)
        tried = self._decisions.get(claim)
        if (tried and tried.verdict == "vacuous") or liberties.is_contradicted(reading, self.problem):
            return None
        share = _DOUBT_SHARE if reading.form.relation.op == "eq" else _INEQUALITY_DOUBT_SHARE
        decision = self._noted(doubt(claim, self._with_share(share), CLOCK_MARGIN, is_brief=True))
        if "suspect" in decision.details:
            decision = self.decided(claim, _INEQUALITY_SHARE)
            if decision.verdict != "refuted":
                return None
        if decision.evidence and decision.verdict != "refuted":
            return None
        if decision.verdict == "refuted":
            return None if reading.has_shape else _as_failing(reading, decision)
        details = decision.details | {"reason": "no proof was found"} | (tried.details if tried else {})
        return StepOutcome(decision.verdict, claim, None, details, reading.used, reading.is_exact)

    def _leaner(self, reading: StepReading) -> StepReading:
        """The reading without the facts and signs that its test points do not need."""
        with suppress(Exhausted):
            return self._without_the_idle(reading)
        return reading

    def _without_the_idle(self, reading: StepReading) -> StepReading:
        lean, facts, own = reading, self.problem.facts, atoms_of(reading.form.relation)
        if reading.trial.status != "holds" or reading.notes:
            return reading
        doubtful = [
            given for given in reading.givens if not (facts[given.place].is_firm and is_range(given, own))
        ]
        for left_out in [doubtful, *([given] for given in reversed(doubtful))] if doubtful else ():
            kept = [given for given in lean.givens if given not in left_out]
            with suppress(Unread):
                fewer = (
                    self.readings.test(reading.form, kept, reading.style)
                    if len(kept) < len(lean.givens)
                    else lean
                )
                lean = (
                    fewer
                    if fewer.trial.status == "holds" and set(fewer.natural) <= set(reading.natural)
                    else lean
                )
        ranges = conditions.ranges(lean.translation.claim)
        if (
            len(ranges) < len(lean.natural)
            and (bare := self.readings.tried(lean, ranges)).trial.status == "holds"
        ):
            return bare
        return lean

    def _posed(self, reading: StepReading, with_properties: bool) -> tuple[Claim, tuple[Term, ...]]:
        """The claim for the engine, and those of its givens that the text does not state."""
        plain = reading.translation.claim
        apart = set(reading.guards) - set(reading.translation.assumed[: len(reading.givens)])
        apart |= set(() if with_properties else reading.properties)
        stated = [given for given in plain.givens if given not in apart]
        # What a fact asks for must not be shown from that fact.
        guarded = [
            term
            for term, given in zip(reading.translation.assumed, reading.givens, strict=False)
            if given.guards
        ]
        assumed = conditions.not_implied([given for given in stated if given not in guarded], reading.guards)
        wanted = dict.fromkeys((*reading.natural, *conditions.domain(plain)))
        assumed += conditions.not_implied([*stated, *assumed], wanted)
        return Claim(plain.statement, (*stated, *assumed)), assumed

    def _begs_the_question(self, reading: StepReading) -> bool:
        """Whether what a fact that was put in asks for is the step as it is written."""
        if not reading.form.guards:
            return False
        with suppress(Unread):
            written = reading.form._replace(relation=self.problem.relation)
            claim, assumed = self._posed(self.readings.plain(written, reading.givens, reading.style), False)
            return conditions.amounts_to(assumed, claim.statement)
        return False

    def _attempt(
        self, reading: StepReading, share: float, with_properties: bool
    ) -> StepOutcome | StepReading:
        claim, assumed = self._posed(reading, with_properties)
        is_barred = self._begs_the_question(reading) or liberties.is_contradicted(reading, self.problem)
        is_barred |= reading.form.is_stronger and self.readings.narrows(reading, assumed)
        if is_barred or conditions.amounts_to(assumed, claim.statement):
            return reading._replace(trial=Trial("unknown"))
        is_new = claim not in self._decisions
        decision = self.affirmed(claim, share)
        for fewer in self._reductions(reading, decision.needs):
            posed, still_assumed = self._posed(fewer, with_properties)
            if (again := self.affirmed(posed, max(share, _LATER_SHARE))).verdict in ACCEPTED:
                return self.accepted(fewer, again, still_assumed)
        if decision.verdict in ACCEPTED:
            return self.accepted(reading, decision, assumed)
        if decision.verdict == "refuted" and (with_properties or not reading.has_shape):
            return _as_failing(reading, decision)
        self.left -= is_new and share > _BLIND_SHARE and decision.evidence is None
        return reading

    def _reductions(self, reading: StepReading, needs: tuple[Term, ...] | None) -> Iterator[StepReading]:
        """A proved reading with fewer conditions, the fewest first. A proof may use more than it has to."""
        if needs is None:
            return
        needed = self._as_needed(reading, needs)
        if reading.form.relation.op != "eq" and self._has_conditions(needed or reading):
            lean = self._leaner(needed or reading)
            yield from [lean] if lean.claim != (needed or reading).claim else ()
        yield from [needed] if needed else ()

    def _has_conditions(self, reading: StepReading) -> bool:
        """Beyond one line, which is then surely what it follows from."""
        lines = [given for given in reading.givens if not self.problem.facts[given.place].is_in_force]
        return len(lines) > 1 or len(conditions.ranges(reading.translation.claim)) < len(reading.natural)

    def _as_needed(self, reading: StepReading, needs: tuple[Term, ...]) -> StepReading | None:
        """With only the facts and signs that a proof has used. None if no condition would go."""
        stated = zip(reading.givens, reading.translation.assumed, strict=False)
        kept = [given for given, term in stated if term in needs]
        ranges = conditions.ranges(reading.translation.claim)
        natural = tuple(term for term in reading.natural if term in needs or term in ranges)
        idle = [self.problem.facts[given.place] for given in reading.givens if given not in kept]
        if natural == reading.natural and all(fact.is_in_force for fact in idle):
            return None
        with suppress(Unread):
            fewer = self.readings.plain(reading.form, kept, reading.style, reading.relation)
            variables = set(fewer.translation.claim.variables)
            natural = tuple(term for term in natural if term.free <= variables)
            return fewer._replace(natural=natural, trial=reading.trial, notes=reading.notes)
        return None

    def accepted(
        self, reading: StepReading, decision: Decision, assumed: tuple[Term, ...] = ()
    ) -> StepOutcome:
        """A proof, with all that it rests on and that the text does not state."""
        translation, is_strict = reading.translation, is_declared(self.problem)
        notes = [
            note
            for note in (*translation.notes, *reading.notes)
            if not (is_strict and not translation.inferred and "constant under" in note)
        ]
        has_means = any(map(is_finiteness, translation.claim.givens))
        # A name that was put in for a side must not hide what is unclear about that side.
        written = reading._replace(form=reading.form._replace(relation=self.problem.relation))
        cases = [self.case(written), self.case(reading)] if reading.form.used else [self.case(reading)]
        found = {
            rule.id: (rule, caveat) for case in cases for rule, caveat in caveats(case) if caveat.condition
        }
        fired = list(found.values())
        fired = [pair for pair in fired if not (reading.notes and pair[1].condition.startswith("logarithms"))]
        asked = [caveat.condition for _, caveat in fired]
        # Of two conditions that some symbols are real, the later takes in the earlier.
        asked = [text for text in asked if not text.endswith(" real")] + [
            text for text in asked if text.endswith(" real")
        ][-1:]
        notes += liberties.not_random(reading, self.problem)
        notes += [BOUND_PUT_IN] if reading.form.is_stronger else []
        said = [*notes, *conditions.worded(assumed, translation), *asked]
        said += ["each expectation that is written is finite"] if has_means and not is_strict else []
        if decision.verdict == "conditional" and SETS not in notes:
            said += decision.details.get("conditions", ["it is defined"])
        fields: dict[str, object] = {"conditions": list(dict.fromkeys(said))} if said else {}
        fields |= {"rules": [rule.id for rule, _ in fired]} if fired else {}
        fields |= {"readings": [FINITE_READING]} if has_means and is_strict else {}
        fields |= {"widened": widened} if (widened := liberties.widened(reading, self.problem)) else {}
        outcome = self.outcome(reading, decision, **fields)
        return replace(outcome, verdict="conditional") if said else outcome


def _as_failing(reading: StepReading, decision: Decision) -> StepReading:
    assert decision.evidence and decision.evidence.witness
    witness = decision.evidence.witness
    return reading._replace(trial=Trial("fails", ((witness.values, witness.sorts),)))
