"""Looks for a small change that makes a failing step provable, which marks its failure as a slip."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from proofbook.documents.equations import Premise, forms_of, loose_ends
from proofbook.documents.nodes import unknowns
from proofbook.documents.omissions import speaks_of_vanishing, with_the_term, without_a_term
from proofbook.documents.readings import Readings, Tested
from proofbook.documents.relations import Relation, is_value
from proofbook.documents.rulings import Judge, Ruled
from proofbook.documents.slips import near_misses
from proofbook.documents.source.tokens import Unread
from proofbook.search.core.budget import Budget, Exhausted

MAX_FORMS, MAX_NEAR_MISSES, MAX_EXACT_MISSES, MAX_REPAIRS = 3, 240, 20, 3
MAX_LATER_FORMS = 10


class Repairs:
    """Each search gets `work` of its own."""

    def __init__(self, readings: Readings, judge: Judge, premises: Sequence[Premise], work: int) -> None:
        self.readings, self.judge, self.premises, self.work = readings, judge, premises, work
        self.step, self.forms_left = readings.step, MAX_FORMS

    def of_a_slip(self, tested: Tested) -> Ruled | None:
        """A proof of the step with one slip of the pen undone."""
        form = tested.form
        if form.relation.op != "eq" or loose_ends(form) or not self.forms_left:
            return None
        self.forms_left -= 1
        for finite in dict.fromkeys([True, tested.style.finite]):
            candidates = near_misses(self.readings.transposed(form.relation), speaks_of_vanishing(self.step))
            if mended := self._mended(
                tested, islice(candidates, MAX_NEAR_MISSES if finite else MAX_EXACT_MISSES), finite
            ):
                return mended[1]
        return None

    def of_a_lost_term(self, tested: Tested) -> Ruled | None:
        """A proof of the step with a lost term put back, or failing that struck from its left side too."""
        form = tested.form._replace(relation=self.readings.transposed(tested.form.relation))
        struck = without_a_term(self.step, form, self.premises)
        if not struck or not (shorter := self._mended(tested, struck)):
            return None
        return (self._mended(tested, with_the_term(form.relation, struck[shorter[0]])) or shorter)[1]

    def by_the_chain(self) -> tuple[Ruled, tuple[Premise, ...]] | None:
        """A proof that the left side equals a later side, with the lines that it uses.

        If the side between them differs and brings in nothing new, it is the odd one out.
        """
        step = self.step
        if (
            step.op != "eq"
            or not step.left
            or not step.right
            or not unknowns(step.right) <= unknowns(step.left)
        ):
            return None
        displayed = [p for p in self.premises if p.origin != "prose" and not is_value(p.relation)]
        for side in step.later:
            self.readings.budget = Budget(self.work)
            forms = islice(forms_of(step, Relation("eq", step.left, side), displayed), MAX_LATER_FORMS)
            for form in islice((form for form in forms if not loose_ends(form)), MAX_FORMS):
                with suppress(Unread, Exhausted):
                    held = next((t for t in self.readings.of(form) if t.trial.status == "holds"), None)
                    if held and (ruled := self.judge.prove(held, weakest=False)):
                        return ruled, form.used
        return None

    def _mended(
        self, tested: Tested, candidates: Iterable[Relation], finite: bool = True
    ) -> tuple[Relation, Ruled] | None:
        """The first of some relations near the step that the kernel proves."""
        form, plain = tested.form, replace(tested.style, finite=finite)
        has_square = any(
            x.sort.kind == "matrix" and len(set(x.sort.args)) == 1 for x in tested.reading.symbols
        )
        styles = [plain, replace(plain, symmetric=True)][: 1 + has_square]
        self.readings.budget = Budget(self.work)
        with suppress(Exhausted):
            mended = self.readings.mending(
                self.readings.test(form, styles[-1]), islice(candidates, MAX_NEAR_MISSES)
            )
            for relation, style in ((r, style) for r in islice(mended, MAX_REPAIRS) for style in styles):
                with suppress(Unread):
                    repaired = self.readings.test(form._replace(relation=relation), style)
                    if repaired.trial.status == "holds" and (
                        ruled := self.judge.prove(repaired, weakest=False)
                    ):
                        return relation, ruled
        return None
