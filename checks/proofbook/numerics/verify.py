"""The second check: a claim evaluated by mpmath at points that satisfy its givens. It proves nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import cycle
from random import Random

from mpmath import mp

from proofbook.language import sorts as s
from proofbook.language.build import conjuncts
from proofbook.language.meaning import Claim
from proofbook.language.sorts import Sort
from proofbook.language.terms import Term, as_term, call, variables
from proofbook.numerics.catalogue import choose_sorts, open_sorts
from proofbook.numerics.evaluator import Evaluator, Outcome
from proofbook.numerics.machine import ROUGH_DIGITS
from proofbook.numerics.points import STYLES, Point, Sampler
from proofbook.results import NumericCheck

Values = tuple[tuple[Term, Term], ...]
Sorts = tuple[tuple[Sort, Sort], ...]
Example = tuple[Values, Sorts]

POINTS = 16
# What a check may spend once it has a few points, and before it has any. A step is about 5 microseconds.
_STEPS, _STEPS_FOR_FEW, _STEPS_FOR_ONE = 2_000, 12_000, 120_000
_FEW = 3


@dataclass
class Examination:
    """`breaks` are points at which the claim is false; `suspects` may be so only through trial values."""

    digits: int
    held: list[Outcome] = field(default_factory=list)
    breaks: list[Example] = field(default_factory=list)
    suspects: list[Example] = field(default_factory=list)
    undefined: list[Example] = field(default_factory=list)
    unknown: int = 0
    by_trial: bool = False
    trouble: str = ""

    def summary(self, statement: Term) -> NumericCheck:
        rough = any(outcome.rough for outcome in self.held)
        check: NumericCheck = {"points": len(self.held), "digits": ROUGH_DIGITS if rough else self.digits}
        gaps = [outcome.gap for outcome in self.held if outcome.sides]
        if gaps:
            check["margin"] = mp.nstr(max(gaps) if statement.op == "eq" else min(gaps), 3)
        notes = [
            f"it fails at {shown(self.breaks[0])}" if self.breaks else "",
            f"no test point: {self.trouble}" if not (self.held or self.breaks) else "",
            "an integral, a limit or a slow series is approximated" if rough else "",
            "a quantifier or a supremum runs over trial values" if self.by_trial and self.held else "",
        ]
        if any(notes):
            check["note"] = "; ".join(filter(None, notes))
        return check


def shown(example: Example) -> str:
    return ", ".join(f"{x.name} = {value}" for x, value in example[0]) or "its only point"


def _parts(statement: Term) -> Iterator[Term]:
    """The conjuncts, also those inside an abbreviation, so that the sampler sees each equation."""
    for part in conjuncts(statement):
        yield from _parts(call(*part.args)) if part.op == "named" else [part]


class Source:
    """Points that start from one example, or from nothing but a choice of spaces and dimensions."""

    def __init__(self, claim: Claim, example: Example, evaluator: Evaluator, random: Random) -> None:
        unknowns = claim.variables
        self.fixed: Point = {
            x: value.data if value.op == "num" else value for x, value in example[0] if x in unknowns
        }
        extra = variables(*[value for value in self.fixed.values() if isinstance(value, Term)])
        self.sorts = choose_sorts(open_sorts((claim.statement, *claim.givens)), dict(example[1]), random)
        givens = [part for given in claim.givens for part in _parts(given)]
        unknowns += [x for x in extra if x not in unknowns]
        self.sampler = Sampler(unknowns, givens, evaluator, random, claim.statement, self.sorts)
        self.sampler.small_spaces = [x for x in self.sorts if x.kind == "space" and x not in dict(example[1])]
        self.styles = cycle(STYLES)
        self.evaluator, self.draws = evaluator, 0

    def _use(self) -> None:
        self.evaluator.sorts, self.evaluator.small_spaces = self.sorts, self.sampler.small_spaces

    def complete(self) -> Point | None:
        """The example, with simple values for the variables that it leaves open."""
        self._use()
        return self.sampler.draw("simple", self.fixed)

    def draw(self) -> Point | None:
        """The example as it is; then with all its numbers drawn afresh, and with some of them, in turn."""
        self._use()
        self.draws += 1
        share = 1 if self.draws == 1 else 0 if self.draws % 2 == 0 else 0.7
        chance = self.sampler.random.random
        kept = {x: v for x, v in self.fixed.items() if not s.is_number(x.sort) or chance() < share}
        return self.sampler.draw(next(self.styles), kept)


def _sources(
    claim: Claim, examples: Sequence[Example], evaluator: Evaluator, random: Random
) -> Iterator[Source]:
    is_scalar = all(s.is_number(x.sort) for x in claim.variables)
    own = 1 if is_scalar else 2
    starts = [*examples, *[((), ())] * (0 if is_scalar and examples else own)]
    return cycle(Source(claim, example, evaluator, random) for example in starts)


def _record(examination: Examination, outcome: Outcome, example: Example, by_trial: bool) -> None:
    if outcome.status == "holds":
        examination.held.append(outcome)
    elif outcome.status == "fails":
        (examination.breaks if outcome.certain and not by_trial else examination.suspects).append(example)
        examination.trouble = "trial values do not settle it"
    elif outcome.status == "undefined":
        examination.undefined.append(example)
        examination.trouble = "it is undefined at each point that was tried"
    else:
        examination.unknown += 1
        examination.trouble = outcome.why


def _as_example(point: Point, sorts: Mapping[Sort, Sort], unknowns: Iterable[Term]) -> Example:
    return tuple((x, as_term(point[x])) for x in unknowns), tuple(sorts.items())


def examine(
    claim: Claim,
    digits: int,
    examples: Sequence[Example] = (),
    effort: int = 1,
    seed: int = 0,
    total: bool = False,
) -> Examination:
    """`effort` multiplies the points and the work. With `total`, it is read in the kernel's total logic."""
    evaluator, examination = Evaluator(digits, total=total), Examination(digits)
    unknowns, seen = claim.variables, set()
    sources = _sources(claim, examples, evaluator, Random(seed))
    for attempt in range(6 * POINTS * effort if unknowns or examples else 1):
        count = len(examination.held)
        allowed = _STEPS_FOR_ONE if not count else _STEPS_FOR_FEW if count < _FEW else _STEPS
        if attempt >= len(examples) and (count >= POINTS * effort or evaluator.steps_used > allowed * effort):
            break
        evaluator.steps_each = _STEPS_FOR_ONE if attempt < len(examples) or not count else allowed * effort
        source = next(sources)
        point = source.draw()
        if point is None:
            examination.trouble = examination.trouble or f"none was found with {source.sampler.obstacle}"
        elif (example := _as_example(point, source.sorts, unknowns)) not in seen:
            seen.add(example)
            outcome = evaluator.outcome(claim.statement, point)
            if outcome.status == "holds" or _givens_stand(claim, point, evaluator):
                _record(examination, outcome, example, evaluator.by_trial)
    examination.by_trial = evaluator.by_trial
    return examination


def _givens_stand(claim: Claim, point: Point, evaluator: Evaluator) -> bool:
    """Whether a point still meets the givens at a precision that shows a near miss for what it is."""
    closer = copy(evaluator)
    closer.digits *= 4
    return all(closer.accepts(given, point) for given in claim.givens)
