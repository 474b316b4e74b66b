"""The second check: a claim evaluated by mpmath at points that satisfy its givens. It proves nothing."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import cycle
from random import Random

from mpmath import mp

from proofbook.language import sorts as s
from proofbook.language.meaning import Claim
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call
from proofbook.numerics.evaluator import Evaluator, Outcome
from proofbook.numerics.machine import ROUGH_DIGITS, Assignment
from proofbook.numerics.points import STYLES, Point
from proofbook.numerics.sources import Example, Model, PointSource, models, needs_quadrature, within
from proofbook.results import NumericCheck

POINTS = 16
# What a check may spend once it has a few points, and before it has any. A step is about 5 microseconds.
_STEPS, _STEPS_FOR_FEW, _STEPS_FOR_ONE = 600, 1_500, 6_000
FEW = 3
# A point that breaks a claim must meet its givens to this many digits, or it may be a near miss.
_CLOSE_DIGITS = 1000


@dataclass
class Examination:
    """`breaks` are points at which the claim is false; `suspects` may be so only through trial values."""

    digits: int
    held: list[Outcome] = field(default_factory=list)
    breaks: list[Example] = field(default_factory=list)
    suspects: list[Example] = field(default_factory=list)
    undefined: list[Example] = field(default_factory=list)
    places: list[Model] = field(default_factory=list)  # where it held
    unknown: int = 0
    steps: int = 0
    by_trial: bool = False
    trouble: str = ""

    def summary(self, statement: Term, is_proved: bool = False) -> NumericCheck:
        """A claim that is not proved gets no support from a value that rests on trial values."""
        is_guessed = not is_proved and not _is_only_sampled(statement)
        held = [outcome for outcome in self.held if not (is_guessed and outcome.by_trial)]
        rough = any(outcome.rough for outcome in held)
        check: NumericCheck = {"points": len(held), "digits": ROUGH_DIGITS if rough else self.digits}
        gaps = [outcome.gap for outcome in held if outcome.sides]
        if gaps:
            check["margin"] = mp.nstr(max(gaps) if statement.op == "eq" else min(gaps), 3)
        notes = []
        if self.breaks:
            notes.append(f"it fails at {shown(self.breaks[0])}")
        elif self.held and self.suspects and not is_proved:
            notes.append(f"it fails at {shown(self.suspects[0])}, as far as trial values can tell")
        elif self.held and not held:
            notes.append("no test point: trial values cannot give a supremum, or an event with a quantifier")
        elif not held:
            notes.append(f"no test point: {self.trouble or 'none was found'}")
        if rough:
            notes.append("an integral, a limit or a slow series is approximated")
        if self.by_trial and held:
            notes.append("a quantifier or a supremum runs over trial values")
        if notes:
            check["note"] = "; ".join(notes)
        return check


def _is_only_sampled(statement: Term) -> bool:
    """Whether each trial value that a statement runs over is a true instance of it."""
    if statement.op in ("forall", "almost"):
        return _is_only_sampled(statement.args[-1].args[0])
    if statement.op == "named":
        return _is_only_sampled(call(*statement.args))
    if statement.op == "and":
        return all(map(_is_only_sampled, statement.args))
    # A value that is found to exist does exist.
    parts = subterms(statement.args[0] if statement.op in ("exists", "implies") else statement, closed=False)
    is_computed = all(part.op not in ("forall", "exists", "sup", "inf", "has_sup") for part in parts)
    return is_computed and (statement.op != "implies" or _is_only_sampled(statement.args[1]))


def meets_closely(givens: Sequence[Term], point: Assignment, like: Evaluator | None = None) -> bool:
    """Whether a point still meets the givens at a precision that shows a near miss for what it is."""
    closer = copy(like) if like else Evaluator()
    closer.digits = 4 * closer.digits if needs_quadrature(*givens) else max(4 * closer.digits, _CLOSE_DIGITS)
    return all(closer.accepts(given, point) for given in givens)


def shown(example: Example) -> str:
    """A point as text."""
    return ", ".join(f"{x.name} = {value}" for x, value in example[0]) or "its only point"


def _record(examination: Examination, outcome: Outcome, place: Model) -> None:
    if outcome.status == "holds":
        examination.held.append(outcome)
        examination.places.append(place)
    elif outcome.status in ("fails", "undefined") and (place.by_trial or not outcome.certain):
        examination.suspects.append(place.example)
        examination.trouble = "trial values do not settle it"
    elif outcome.status == "fails":
        examination.breaks.append(place.example)
    elif outcome.status == "undefined":
        examination.undefined.append(place.example)
        examination.trouble = "it is undefined at each point that was tried"
    else:
        examination.unknown += 1
        examination.trouble = outcome.why


class _Examiner:
    def __init__(self, claim: Claim, digits: int, effort: int, seed: int, total: bool) -> None:
        self.styles: Sequence[str] = STYLES
        self.claim, self.effort, self.random = claim, effort, Random(seed)
        self.evaluator, self.examination = Evaluator(digits, total=total), Examination(digits)
        self.seen: set[Example] = set()

    def visit(self, source: PointSource, point: Point | None, by_trial: bool = False) -> None:
        evaluator, examination = self.evaluator, self.examination
        if point is None:
            if not examination.trouble and source.sampler.obstacle is not None:
                examination.trouble = f"none was found with {source.sampler.obstacle}"
        elif (example := source.as_example(point)) not in self.seen:
            self.seen.add(example)
            outcome = evaluator.outcome(self.claim.statement, point)
            by_trial |= evaluator.by_trial
            is_bad = outcome.status in ("fails", "undefined")
            if not is_bad or by_trial or meets_closely(self.claim.givens, point, evaluator):
                _record(examination, outcome, Model(example, source.small, by_trial))
                examination.by_trial |= by_trial and outcome.status == "holds"

    def is_done(self, steps_for_one: int) -> bool:
        found = self.examination
        count = len(found.held) + len(found.breaks)
        allowed = self.effort * (steps_for_one if not count else _STEPS_FOR_FEW if count < FEW else _STEPS)
        self.evaluator.steps_each = allowed
        return count >= POINTS * self.effort or self.evaluator.steps_used > allowed

    def run(self, examples: Sequence[Example]) -> None:
        claim, evaluator = self.claim, self.evaluator
        values = [value for example in examples for _, value in example[0]]
        most = _STEPS_FOR_ONE * (8 if needs_quadrature(claim.statement, *claim.givens, *values) else 1)
        is_scalar = all(s.is_number(x.sort) for x in claim.variables)
        is_shared = not is_scalar and not evaluator.total
        shared = models(claim.givens, tuple(examples), evaluator.digits) if is_shared else ()
        for model in shared:
            if not self.is_done(most):
                evaluator.by_trial = False
                start = within(model.example, claim)
                source = PointSource(
                    Claim(claim.statement), start, evaluator, self.random, model.small, self.styles
                )
                self.visit(source, source.complete(), model.by_trial)
        if is_shared and self.effort == 1 and (not shared or len(self.examination.held) >= FEW):
            self.examination.trouble = self.examination.trouble or "none was found that meets the givens"
            return
        starts = [*[within(example, claim) for example in examples], *[((), ())] * (1 if is_scalar else 3)]
        sources = cycle(
            PointSource(claim, start, evaluator, self.random, (), self.styles) for start in starts
        )
        for _ in range(6 * POINTS * self.effort if claim.variables else 1):
            if self.is_done(_STEPS_FOR_FEW if is_shared else most):
                break
            source = next(sources)
            self.visit(source, source.draw())


def examine(
    claim: Claim,
    digits: int,
    examples: Sequence[Example] = (),
    effort: int = 1,
    seed: int = 0,
    total: bool = False,
    styles: Sequence[str] = STYLES,
) -> Examination:
    """`effort` multiplies the points and the work. With `total`, it is read in the kernel's total logic."""
    examiner = _Examiner(claim, digits, effort, seed, total)
    examiner.styles = styles
    examiner.run(examples)
    examiner.examination.steps = examiner.evaluator.steps_used
    return examiner.examination


def examine_at(claim: Claim, examples: Sequence[Example], examination: Examination) -> None:
    """Add how a claim fares at these points, with any variables that they leave open drawn at random."""
    examiner = _Examiner(claim, examination.digits, 1, 0, False)
    examiner.examination, examiner.evaluator.steps_each = examination, _STEPS_FOR_ONE
    for example in examples:
        if examiner.evaluator.steps_used < _STEPS_FOR_ONE:
            examiner.evaluator.by_trial = False
            source = PointSource(claim, example, examiner.evaluator, examiner.random)
            examiner.visit(source, source.complete())
    examination.steps += examiner.evaluator.steps_used
