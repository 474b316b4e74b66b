"""Tries to prove the forms of one step, and remembers the best that can be said if none is proved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from proofbook.documents.equations import Form, Premise
from proofbook.documents.readings import Readings, Tested, has_exact_reading, is_computable
from proofbook.documents.rulings import Judge, Ruled, conditions_of
from proofbook.documents.source.tokens import Unread
from proofbook.documents.trials import DIGITS
from proofbook.language.meaning import Claim
from proofbook.replay.runs import Ruling

MAX_PROOFS = 2


@dataclass(frozen=True)
class Outcome:
    """`fields` are keys of `results.Step`. The verdicts of the `used` lines may yet lower this one."""

    verdict: str
    claim: Claim | None = None
    ruling: Ruling | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    used: tuple[Premise, ...] = ()
    heeded: tuple[Premise, ...] = ()  # what else a counterexample had to respect
    is_identity: bool = False
    declaration: str = ""  # one that would settle it
    exact: Claim | None = None  # what was decided or supported, with true means and integrals
    seconds: float = 0


class Attempts:
    """`supported` is a reading that held at its test points, and `shown` is the first that was made."""

    def __init__(self, readings: Readings, judge: Judge) -> None:
        self.readings, self.judge = readings, judge
        self.shown: Claim | None = None
        self.supported: Tested | None = None
        self.proofs_left = MAX_PROOFS

    def _readings(self, form: Form, extra: Sequence[Premise], finite: bool) -> Iterator[Tested]:
        with suppress(*([] if finite else [Unread])):
            yield from self.readings.of(form, extra, finite)

    def settle(
        self, form: Form, extra: Sequence[Premise] = (), exactly: bool = False
    ) -> Outcome | Tested | None:
        """An outcome if some reading is proved; else a reading that fails, if none holds. Raises `Unread`."""
        exactly = exactly and has_exact_reading(form.relation) and is_computable(form.relation)
        failed: list[Tested] = []
        held = False
        for finite in (True, False)[: 1 + exactly]:
            for tested in self._readings(form, extra, finite):
                self.shown = self.shown or Claim(tested.reading.statement, tested.reading.givens)
                found = self._prove(tested, extra) if tested.trial.status != "fails" else tested
                if isinstance(found, Outcome):
                    return found
                if found.trial.status == "holds":
                    held, self.supported = True, self.supported or found
                    self.proofs_left -= finite != exactly
                    break
                failed += [found] * (found.trial.status == "fails")
        exact = [tested for tested in failed if not tested.style.finite and form.relation.op == "eq"]
        return None if held else next(iter(exact or failed), None)

    def _prove(self, tested: Tested, extra: Sequence[Premise]) -> Outcome | Tested:
        """A reading that is not proved comes back, as failing if a wider search finds that it does."""
        if self.proofs_left <= 0:
            return tested
        holds, givens = tested.trial.status == "holds", tested.reading.givens
        ruled = self.judge.prove(tested) if holds else None
        is_routine = tested.form.relation.op == "eq" and tested.style.finite and not givens
        if ruled is None and not is_routine and (holds or (givens and not extra)):
            ruled = self.judge.decide(tested)
        if ruled is None or (ruled.verdict == "vacuous" and (ruled.assumed or extra or tested.form.used)):
            return tested
        if ruled.verdict == "refuted":
            return replace(tested, trial=tested.trial._replace(status="fails", points=()))
        if ruled.verdict == "vacuous":
            reason = {"reason": "the declared givens contradict each other"}
            return Outcome("vacuous", ruled.claim, ruled.ruling, reason)
        said = conditions_of(ruled, tested) + self.readings.commuting(tested) + self.readings.as_reals(tested)
        said += self.readings.step.conventions
        outcome = self.outcome(tested, ruled, {"conditions": said} if said else {})
        return replace(
            outcome, verdict="conditional" if said else ruled.verdict, used=(*outcome.used, *extra)
        )

    def outcome(self, tested: Tested, ruled: Ruled, fields: dict[str, Any]) -> Outcome:
        exact = self.readings.exact(tested, ruled.claim)
        return Outcome(
            ruled.verdict, ruled.claim, ruled.ruling, ruled.details | fields, tested.form.used, exact=exact
        )

    def unproved(self, tested: Tested) -> Outcome:
        fields = {
            "method": "sampling",
            "reason": "it held at each point that was tried, but no proof was found",
            "numeric": {"points": len(tested.trial.points), "digits": DIGITS},
        }
        exact = self.readings.exact(tested, tested.claim)
        return Outcome("supported", tested.claim, None, fields, tested.form.used, exact=exact)
