"""What a false claim should have been: the first claim one small change away that the kernel proves."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, permutations

from mpmath import mp

from proofbook.kernel import Evidence, Goal, Judgement, Point, Refusal, judge
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.background import OUTCOME
from proofbook.language.meaning import Claim, holds, unfold
from proofbook.language.randomness import surely
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import INT, REAL, is_number, sequence
from proofbook.language.terms import Term, make, num, var
from proofbook.language.vocabulary import parameter_sorts
from proofbook.numerics.evaluator import FAILURES
from proofbook.numerics.machine import Machine
from proofbook.numerics.reals import Undefined
from proofbook.numerics.sources import Example
from proofbook.search.attempt import attempt_at
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.core.library import settled
from proofbook.search.crosscheck import examined
from proofbook.search.explain.difference import simplified_difference
from proofbook.search.explain.edits import WEAKER, Edit, near_misses
from proofbook.search.inequalities.solver import linear
from proofbook.search.refute.meter import SEARCH_DIGITS, Meter

_STRICTER = {"le": "lt", "ge": "gt"}
_SHORT, _STEPS_AT_A_POINT = 12, 4000
# The changes that leave an inequality as sharp as it was are tried before a given is added.
_FIRST_KINDS = ("strictness", "rounding", "direction")
Chooser = Callable[[str, str], bool]  # by the side and the kind of a change


@dataclass(frozen=True)
class Repair:
    """A proved claim, and how it differs. `side` is left, right, relation or given. See `Edit`."""

    evidence: Evidence
    judgement: Judgement
    side: str
    kind: str

    @property
    def claim(self) -> Claim:
        return self.judgement.claim


class _Place:
    """Evaluates statements at one point, and remembers the values of the terms that they share."""

    def __init__(self, example: Example, meter: Meter) -> None:
        self.machine, self.meter = Machine(dict(example[0]), dict(example[1])), meter

    def truth(self, statement: Term) -> bool | None:
        """False also where it is undefined, and None if that is too hard to tell."""
        self.machine.steps, found = _STEPS_AT_A_POINT, None
        with mp.workdps(self.meter.working_digits), suppress(*FAILURES):
            try:
                found = bool(self.machine.value(statement))
            except Undefined:
                found = False
        self.meter.pay(2 + _STEPS_AT_A_POINT - self.machine.steps)
        return found

    def is_sure_to_break(self, statement: Term) -> bool:
        self.meter.sorts = dict(self.machine.sorts)
        return self.meter.outcome(statement, self.machine.point).status in ("fails", "undefined")


def _narrowings(claim: Claim, witness: Example) -> Iterator[Term]:
    """Conditions that an author may have taken for granted."""
    mentioned = [x for x in claim.variables if x in claim.statement.free]
    unknowns, i = [x for x in mentioned if is_number(x.sort)], var("i", INT)
    for limit in (0, 1):
        for x in unknowns:
            yield from (x >= limit, x > limit, x <= limit)
    for x in mentioned:
        if x.sort == sequence(REAL):
            yield b.ForAll(i, x[i] >= 0)
        elif parameter_sorts(x) == [OUTCOME.sort] and x.sort.args[1] == REAL:
            yield surely(x(OUTCOME) >= 0)
    yield from (x <= y for x, y in permutations(unknowns, 2))
    for x, value in witness[0]:
        if x in unknowns and value.op == "num" and abs(value.data) < 1000:
            above, below = math.floor(value.data) + 1, math.ceil(value.data) - 1
            yield from (x >= above, x <= below, x >= 2 * above, abs(x) <= 1, abs(x) <= num(1, 2))


def _is_bare(term: Term) -> bool:
    """Whether a normal form only adds up multiples of unknown numbers."""
    if term.op == "mul":
        return len(term.args) == 2 and term.args[0].op == "num" and _is_bare(term.args[1])
    if term.op in ("add", "not", *RELATIONS):
        return all(map(_is_bare, term.args))
    return term.op in ("num", "var", "at", "apply", "almost")


def _assumes(given: Term, statement: Term, budget: Budget) -> bool:
    """Whether an added given would be the claim itself, or a stronger way to say it."""
    wanted = normal(unfold(statement))
    if normal(unfold(given)) == wanted:
        return True
    if not _is_bare(wanted):
        return False
    return given.op not in RELATIONS or linear(Goal((), wanted).assume(holds(given)), budget) is not None


def _completed(statement: Term) -> Iterator[Edit]:
    """An equation with what it lacks, if that is short."""
    difference = simplified_difference(statement) if statement.op == "eq" and statement.free else None
    if difference is not None and difference.size <= min(_SHORT, max(4, statement.args[0].size // 2)):
        yield Edit(make("eq", statement.args[0], statement.args[1] + difference), "right", "lost term")


def _neighbours(claim: Claim, witness: Example, slips_only: bool) -> Iterator[tuple[Edit, Term | None]]:
    """Each changed statement, with the given that is added to it, if any. The smallest changes come first."""
    statement = claim.statement
    slips = [*near_misses(statement)]
    weak = make(WEAKER[statement.op], *statement.args) if statement.op in WEAKER else statement
    narrower = [] if slips_only else [(Edit(weak, "given", "given"), c) for c in _narrowings(claim, witness)]
    if statement.op == "eq":
        first = [*[edit for edit in slips if edit.side != "relation"], *_completed(statement)]
    else:
        first = [edit for edit in slips if edit.kind in _FIRST_KINDS]
    if statement.op == "eq" or not first:
        first += [edit for edit in slips if edit.side == "relation"]
    later = dict.fromkeys(slips).keys() - first
    yield from chain(((e, None) for e in first), narrower, ((e, None) for e in slips if e in later))


def _is_plausible(statement: Term, added: Term | None, places: Sequence[_Place]) -> bool:
    """It holds at each known point that it covers, and an added given leaves more than a boundary."""
    covered = []
    for place in places:
        if added is None or place.truth(added):
            # Away from the witness a point may be extreme, and then a failure may be rounding's.
            if place.truth(statement) is False and (place is places[0] or place.is_sure_to_break(statement)):
                return False
            covered.append(place)
    if added is None or added.op not in RELATIONS:
        return True
    if any(len({place.machine.point.get(x) for place in covered}) < 2 for x in added.free if x.sort == INT):
        return False
    return any(place.truth(make(_STRICTER.get(added.op, added.op), *added.args)) for place in covered)


def _is_empty(edit: Edit, added: Term | None, claim: Claim, places: Sequence[_Place]) -> bool:
    """Whether a change leaves nothing to claim: a side has cancelled, or a probability is to be at most 1."""
    statement = edit.statement
    if statement.op not in RELATIONS or not is_number(statement.args[0].sort):
        return False
    with suppress(Refusal):
        for old, new in zip(claim.statement.args, statement.args, strict=True):
            if statement.op != "eq" and old.free and not normal(unfold(new)).free:
                return True
    small, large = statement.args if statement.op == "le" else statement.args[::-1]
    if statement.op in ("le", "ge") and small.op == "expect" and small.args[1].args[0].op == "indicator":
        covered = [place for place in places if added is None or place.truth(added)]
        return len(places) > 3 and all(place.truth(large >= 1) for place in covered)
    return False


def find_repair(claim: Claim, witness: Example, budget: Budget, only: Chooser | None = None) -> Repair | None:
    """`witness` is a point at which the claim fails. With `only` some slips, no given is added."""
    meter, share, seen = Meter(budget), budget.left * 2 // 3, {claim}
    places, example, found = [_Place(witness, meter)], None, None
    with suppress(Exhausted):
        for edit, added in _neighbours(claim, witness, only is not None):
            candidate = Claim(edit.statement, claim.givens if added is None else (*claim.givens, added))
            if candidate in seen or (only and not only(edit.side, edit.kind)):
                continue
            seen.add(candidate)
            if found is None:
                # Most changes fail at the witness, and then no other point is needed.
                if added is None and places[0].truth(edit.statement) is False:
                    continue
                found = examined(claim, SEARCH_DIGITS)
                meter.pay(found.steps)
                places += [_Place(x, meter) for x in (*found.breaks, *[p.example for p in found.places])]
            if not _is_plausible(edit.statement, added, places) or _is_empty(edit, added, claim, places):
                continue
            if added is not None and _assumes(added, edit.statement, budget):
                continue
            attempt, evidence = attempt_at(candidate, budget), None
            attempt.examples["proved"] = (
                example if added is None and candidate.variables == claim.variables else None
            )
            with budget.at_most(share):
                evidence = attempt.run(attempt.brief_stages())
            example = example if added is not None else _reusable(attempt.examples.get("proved"), claim)
            if evidence is not None and evidence.verdict == "proved":
                with suppress(Refusal):
                    judgement = judge(candidate, evidence)
                    if settled(judgement) == ("proved", ""):
                        return Repair(evidence, judgement, edit.side, edit.kind)
            if evidence is not None and evidence.witness is not None:
                values = dict(witness[0]) | dict(evidence.witness.values)
                places.insert(0, _Place((tuple(values.items()), evidence.witness.sorts), meter))
    return None


def likely_slips(claim: Claim, witness: Example, budget: Budget, only: Chooser) -> Iterator[Edit]:
    """The small changes that make a claim true at a point where it fails. Nothing is proved."""
    place = _Place(witness, Meter(budget))
    with suppress(Exhausted):
        for edit, _ in _neighbours(claim, witness, slips_only=True):
            if only(edit.side, edit.kind) and place.truth(edit.statement):
                yield edit


def _reusable(example: Point | None, claim: Claim) -> Point | None:
    """An example serves each claim with the same givens and the same variables."""
    return example if example and [x for x, _ in example.values] == claim.variables else None
