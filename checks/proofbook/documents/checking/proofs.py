"""Has the engine prove one reading, from as few facts and conditions as will do."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from proofbook.documents.checking import conditions
from proofbook.documents.checking.givens import atoms_of, is_range
from proofbook.documents.checking.outcomes import ACCEPTED, StepOutcome
from proofbook.documents.checking.readings import Readings, StepReading
from proofbook.documents.formulas.binders import INTEGRALS, MEANS, SERIES, SETS
from proofbook.documents.rules.base import Case, is_declared
from proofbook.documents.rules.table import caveats
from proofbook.documents.source.tokens import Unread
from proofbook.language.declarations import FINITE_READING, is_finiteness
from proofbook.language.meaning import Claim
from proofbook.language.terms import Term
from proofbook.language.text import to_text
from proofbook.replay.runs import Ruling
from proofbook.search import Decision, Exhausted, decide
from proofbook.settings import Settings

# A document has many steps, so each gets this share of what one claim would.
SHARE, INEQUALITY_SHARE, NAMED_SHARE = 0.1, 0.15, 0.4
CLOCK_MARGIN = 8
MAX_DECISIONS = 4


class Proofs:
    """`supported` is the first reading that held unproved. One that a point seems to break `is_doubted`."""

    def __init__(self, readings: Readings, settings: Settings) -> None:
        self.readings, self.problem, self.settings = readings, readings.problem, settings
        self.left = MAX_DECISIONS
        self.cut_by_clock = self.is_doubted = False
        self.supported: StepOutcome | None = None
        self._decisions: dict[Claim, Decision] = {}

    @property
    def share(self) -> float:
        """Of the timeout."""
        if self.problem.wording.names_a_result:
            return NAMED_SHARE
        return SHARE if self.problem.relation.op == "eq" else INEQUALITY_SHARE

    @property
    def has_met_contradiction(self) -> bool:
        """Whether the kernel has shown that some of the facts in scope cannot hold together."""
        return any(decision.verdict == "vacuous" for decision in self._decisions.values())

    def decided(self, claim: Claim, share: float = 0, explain: bool = False) -> Decision:
        """The engine's word."""
        if explain or claim not in self._decisions:
            settings = replace(self.settings, timeout=self.settings.timeout * (share or self.share))
            self._decisions[claim] = decide(claim, settings, CLOCK_MARGIN if share < 1 else 1.5, explain)
            self.cut_by_clock |= self._decisions[claim].cut_by_clock
        return self._decisions[claim]

    def case(self, reading: StepReading, unmet: tuple[int, ...] = ()) -> Case:
        """What the rules look at."""
        facts = self.problem.facts
        used, left_out = (tuple(facts[place] for place in places) for places in (reading.form.used, unmet))
        return Case(self.problem, reading.form.relation, reading.translation, used, left_out)

    def outcome(self, reading: StepReading, decision: Decision, **fields: object) -> StepOutcome:
        """A decision of the kernel's on a reading."""
        assert decision.evidence and decision.judgement
        used = tuple(dict.fromkeys((*reading.form.used, *[given.place for given in reading.givens])))
        ruling = Ruling(decision.evidence, decision.judgement)
        is_exact = not reading.style.finite and not reading.translation.stand_ins
        return StepOutcome(
            decision.verdict, decision.judgement.claim, ruling, decision.details | fields, used, is_exact
        )

    def prove(self, reading: StepReading) -> StepOutcome | StepReading:
        """An outcome, or else the reading, as failing if the engine found that it does."""
        # A strict inequality between finite sums may become an equality in the limit.
        is_limiting = bool({INTEGRALS, SERIES, SETS, MEANS} & set(reading.translation.notes))
        if is_limiting and reading.form.relation.op in ("lt", "gt", "ne"):
            return reading
        lean = reading
        with suppress(Exhausted):
            lean = self._leaner(reading)
        # Generic points settle whether an equation needs a fact. An inequality may need it at special ones.
        if lean.claim != reading.claim and self.left > 0:
            is_equation = reading.form.relation.op == "eq"
            found = self._attempt(lean, is_equation)
            if isinstance(found, StepOutcome) or (
                is_equation and found.trial.status == "holds" and len(lean.natural) == len(reading.natural)
            ):
                return found
        return self._attempt(reading, True) if self.left > 0 else reading

    def _leaner(self, reading: StepReading) -> StepReading:
        """The reading without the facts and signs that its test points do not need."""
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

    def _attempt(self, reading: StepReading, is_last: bool) -> StepOutcome | StepReading:
        plain = reading.translation.claim
        stated = [given for given in plain.givens if given not in reading.guards]
        assumed = conditions.not_implied(
            stated, dict.fromkeys((*reading.guards, *reading.natural, *conditions.domain(plain)))
        )
        self.left -= 1
        decision = self.decided(Claim(plain.statement, (*stated, *assumed)))
        if decision.verdict in ACCEPTED:
            return self.accepted(reading, decision, assumed)
        if decision.verdict == "refuted" and decision.evidence and (witness := decision.evidence.witness):
            return reading._replace(
                trial=reading.trial._replace(status="fails", points=((witness.values, witness.sorts),))
            )
        self.is_doubted = "suspect" in decision.details
        if is_last and reading.trial.status == "holds" and self.supported is None and not self.is_doubted:
            verdict = "supported" if decision.verdict == "supported" else "undecided"
            used = tuple(dict.fromkeys((*reading.form.used, *[given.place for given in reading.givens])))
            is_exact = not reading.style.finite and not reading.translation.stand_ins
            details = (
                decision.details
                if decision.evidence is None
                else {"reason": "its conditions contradict each other"}
            )
            self.supported = StepOutcome(
                verdict, Claim(plain.statement, (*stated, *assumed)), None, details, used, is_exact
            )
        return reading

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
        # The size of a finite stand-in is nothing that the author wrote.
        shown = [
            c
            for c in assumed
            if not all(x.name.startswith("N_") and x.name not in translation.symbols for x in c.free)
        ]
        fired = [(rule, caveat) for rule, caveat in caveats(self.case(reading)) if caveat.condition]
        fired = [pair for pair in fired if not (reading.notes and pair[1].condition.startswith("logarithms"))]
        asked = [caveat.condition for _, caveat in fired]
        # Of two conditions that some symbols are real, the later takes in the earlier.
        asked = [text for text in asked if not text.endswith(" real")] + [
            text for text in asked if text.endswith(" real")
        ][-1:]
        said = [*notes, *map(to_text, shown), *asked]
        said += ["each expectation that is written is finite"] if has_means and not is_strict else []
        said += decision.details.get(
            "conditions", ["it is defined"] if decision.verdict == "conditional" else []
        )
        fields: dict[str, object] = {"conditions": list(dict.fromkeys(said))} if said else {}
        fields |= {"rules": [rule.id for rule, _ in fired]} if fired else {}
        fields |= {"readings": [FINITE_READING]} if has_means and is_strict else {}
        outcome = self.outcome(reading, decision, **fields)
        return replace(outcome, verdict="conditional") if said else outcome
