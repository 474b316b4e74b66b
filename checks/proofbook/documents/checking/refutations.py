"""Decides whether a reading that fails is a fault of the text."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from proofbook.documents.checking import conditions
from proofbook.documents.checking.forms import StepForm, forms_of, loose_ends
from proofbook.documents.checking.instances import atoms_of, is_inside, is_range
from proofbook.documents.checking.outcomes import StepOutcome
from proofbook.documents.checking.proofs import Proofs
from proofbook.documents.checking.readings import Readings, StepReading
from proofbook.documents.formulas.nodes import Node, Relation, head_of, node, unknowns, walk
from proofbook.documents.formulas.relations import is_plain_range
from proofbook.documents.rules.base import Case, Caveat, Proviso, Rule
from proofbook.documents.rules.table import caveats, is_slip
from proofbook.documents.scopes.steps import Stated
from proofbook.documents.source.tokens import Unread
from proofbook.language.build import ONE, ZERO, Eq
from proofbook.language.formulas import formula
from proofbook.language.meaning import Claim, unfold
from proofbook.language.sorts import INT
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, replace
from proofbook.search import Allowance, Budget, Exhausted, find_repair, likely_slips, trial

_WITNESS_SHARE, _REPAIR_SHARE, _SUGGESTION_SHARE = 0.2, 0.1, 0.1
_LATER_FORMS, _SLIPS_TRIED = 4, 4
# A precision for a variance or a rate for a scale, and a deviation for a variance.
_PARAMETRISATIONS = (node("neg", Node("num", (), "1")), Node("num", (), "2"))


class Excuse(NamedTuple):
    """Why the failure of a reading is not a fault."""

    reason: str
    rules: tuple[str, ...] = ()
    verdict: str = "needs-context"
    advice: str = ""


def excuse_for(fired: list[tuple[Rule, Caveat]]) -> Excuse:
    """That of the strictest rule."""
    advice = next((caveat.advice for _, caveat in fired if caveat.advice), "")
    return Excuse(fired[0][1].excuse if fired else "", tuple(rule.id for rule, _ in fired), advice=advice)


def refute(proofs: Proofs, reading: StepReading, unmet: tuple[int, ...]) -> StepOutcome | Excuse:
    """`unmet` are the places of the facts that its points need not meet."""
    case = proofs.case(reading, unmet)
    fired = caveats(case)
    proviso, excuse = fired[0][0].proviso if fired else Proviso.NONE, excuse_for(fired)
    rules, meant = excuse.rules, None
    if proviso == Proviso.NEVER:
        return excuse
    if proviso != Proviso.NONE and not (meant := _what_was_meant(proofs, reading, case, proviso)):
        return excuse
    if {"an integral", "a series"} & set(reading.translation.stand_ins) and reading.style.finite:
        # A finite sum stands in for an integral only in a proof.
        with suppress(Unread):
            exact = proofs.readings.plain(reading.form, reading.givens, reading.style._replace(finite=False))
            if any(part.op == "integral" or part.op == "oo" for part in walk(*reading.form.relation.sides)):
                variables = set(exact.translation.claim.variables)
                reading = exact._replace(natural=tuple(c for c in reading.natural if c.free <= variables))
    decision = proofs.decided(reading.claim, _WITNESS_SHARE, explain=True)
    if reading.has_finite_sums:
        decision.details.pop("suggestion", None)  # It would speak of our own sizes and weights.
    if decision.verdict != "refuted":
        return Excuse("a point seems to break it, but the kernel could not confirm that", rules, "undecided")
    fields: dict[str, object] = {"rules": list(rules)} if rules else {}
    is_printable = meant and not any(x.name.startswith("N_") for x in meant.variables)
    if meant and is_printable and proofs.affirmed(meant, _SUGGESTION_SHARE).verdict == "proved":
        fields["suggestion"] = formula(meant.statement)
    return proofs.outcome(reading, decision, **fields)


def _what_was_meant(proofs: Proofs, reading: StepReading, case: Case, proviso: Proviso) -> Claim | None:
    """Evidence of a slip: a claim close to the step that is right.

    An equation that holds at generic points is seldom an accident. An inequality must be proved.
    """
    if reading.form.relation.op != "eq":
        return _repaired_bound(proofs, reading, case, proviso)
    with suppress(Exhausted):
        for failing in _simplest_failures(proofs.readings, reading):
            if meant := _repaired_equation(proofs, failing, case, proviso):
                return meant
    afresh = Readings(proofs.problem, Budget(Allowance.FIRST_TRY))
    others = [*_past_the_right_side(reading, case), *_reparametrised(reading, case)]
    meant = _first_to_hold(afresh, others, reading)
    return meant if meant and _stands(proofs, meant, holds_freely=True) else None


def _where_defined(claim: Claim) -> Claim:
    """As the step itself would be, a repair is only claimed where its terms are defined."""
    return Claim(claim.statement, tuple(dict.fromkeys((*claim.givens, *conditions.domain(claim)))))


def _repaired_bound(proofs: Proofs, reading: StepReading, case: Case, proviso: Proviso) -> Claim | None:
    # With signs that we assumed ourselves, the other direction is no evidence.
    has_our_signs = any(condition.op == "gt" for condition in reading.natural)

    def counts(side: str, kind: str) -> bool:
        return is_slip(case, proviso, side, kind) and not (has_our_signs and kind in ("direction", "sign"))

    op, *sides = case.problem.relation
    if is_plain_range(case.problem.relation) or (op in ("lt", "gt") and Node("num", (), "0") in sides):
        return None  # It is as often a case as a claim, and some other number always fits.
    if not reading.trial.points or not (counts("right", "number") or counts("relation", "direction")):
        return None
    work = Allowance.A_SECOND * proofs.settings.timeout * max(_REPAIR_SHARE, proofs.share)
    repair = find_repair(_where_defined(reading.claim), reading.trial.points[0], Budget(int(work)), counts)
    if repair and counts(repair.side, _kind(repair.kind, reading.claim.statement, repair.claim.statement)):
        return None if _has_an_idle_unknown(repair.claim, reading.natural) else repair.claim
    return None


def _has_an_idle_unknown(repaired: Claim, signs: tuple[Term, ...]) -> bool:
    """Whether it holds without an unknown of its larger side that we took as positive. It is only loose."""
    sides = [set(subterms(side)) for side in repaired.statement.args]
    smaller, larger = sides if repaired.statement.op in ("lt", "le") else sides[::-1]
    lone = [c.args[0] for c in signs if c.op == "gt" and c.args[0] in larger - smaller]
    return any(_seems_to_hold(Claim(replace(repaired.statement, {x: ZERO}), repaired.givens)) for x in lone)


def _simplest_failures(readings: Readings, reading: StepReading) -> Iterator[StepReading]:
    """What holds under fewer givens holds under all, and a finite sum is quicker to test than an integral."""
    own, form = atoms_of(reading.form.relation), reading.form
    needed = [g for g in reading.givens if is_range(g, own) or (is_inside(g, own) and g.relation.op == "eq")]
    if len(needed) < len(reading.givens) and not form.one_sided:
        with suppress(Unread):
            lean = readings.test(form, needed, reading.style)
            reading = lean if lean.trial.status == "fails" else reading
    if not reading.style.finite and any(part.op == "integral" for part in walk(*form.relation.sides)):
        with suppress(Unread):
            finite = readings.test(form, reading.givens, reading.style._replace(finite=True))
            if finite.trial.status == "fails":
                yield finite
    yield reading


def _repaired_equation(proofs: Proofs, reading: StepReading, case: Case, proviso: Proviso) -> Claim | None:
    if not reading.trial.points:
        return None
    claim = reading.claim
    if reading.has_finite_sums:
        claim = Claim(unfold(claim.statement), claim.givens)  # The slip lies within a stand-in.
    work = Budget(int(Allowance.A_SECOND * proofs.settings.timeout * _REPAIR_SHARE))
    slips = likely_slips(claim, reading.trial.points[0], work, partial(is_slip, case, proviso))
    changed = (
        slip.statement
        for slip in islice(slips, _SLIPS_TRIED)
        if is_slip(case, proviso, slip.side, _kind(slip.kind, claim.statement, slip.statement))
    )
    for statement in chain(changed, _as_zero(claim.statement, case)):
        repaired = Claim(statement, tuple(given for given in claim.givens if given not in reading.properties))
        meant = _where_defined(Claim(statement, claim.givens))
        if _seems_to_hold(repaired) and _stands(proofs, meant, _holds_freely(repaired)):
            return meant
    return None


def _stands(proofs: Proofs, meant: Claim, holds_freely: bool) -> bool:
    """It is proved, or else test points are enough and the search for a counterexample finds none."""
    verdict = proofs.affirmed(meant, _SUGGESTION_SHARE).verdict
    if verdict in ("proved", "refuted", "vacuous") or not holds_freely:
        return verdict == "proved"
    return proofs.decided(meant, _SUGGESTION_SHARE).verdict != "refuted"


def _seems_to_hold(claim: Claim) -> bool:
    return trial(claim, Budget(Allowance.GLANCE)).status == "holds"


def _holds_freely(claim: Claim) -> bool:
    """Whether test points are enough.

    At those that have to meet equations much is 0, and with small indices a lone unknown may cancel.
    """
    if claim.statement.op == "eq" and claim.statement.args[1].free != claim.statement.args[0].free:
        return False
    free = tuple(g for g in claim.givens if all(part.op != "eq" for part in subterms(g, closed=False)))
    return free == claim.givens or _seems_to_hold(Claim(claim.statement, free))


def _as_zero(equation: Term, case: Case) -> Iterator[Term]:
    """A chain that ends in a number, after its terms have cancelled. Products may not commute, or cancel."""
    has_product = any(part.op == "mul" and len(unknowns(part)) > 1 for part in case.parts)
    if case.problem.continues and equation.op == "eq" and equation.args[1].op == "num" and not has_product:
        yield Eq(equation.args[0], ZERO)


def _without_subscripts(term: Term) -> object:
    args = [x for x in term.args if x.sort != INT or term.op not in ("at", "apply", "named")]
    return (term.op, *map(_without_subscripts, args)) if term.args else term


def _without_arguments(term: Term) -> object:
    if term.op == "apply":
        return term.args[0]
    parts = term.args[:1] if term.op == "named" and term.args[0].op in ("var", "apply") else term.args
    return (term.op, *map(_without_arguments, parts)) if term.args else term


def _kind(kind: str, old: Term, new: Term) -> str:
    """An exponent that becomes 1 is a power lost, and no mere number changed. Nor is a subscript."""
    if _without_subscripts(old) == _without_subscripts(new):
        return "subscript"
    if _without_arguments(old) == _without_arguments(new):
        return f"argument {kind}"
    before, after = (
        sum(part.op == "pow" and part.args[1] not in (ZERO, ONE) for part in subterms(term, closed=False))
        for term in (old, new)
    )
    return "power" if kind == "number" and after < before else kind


def _past_the_right_side(reading: StepReading, case: Case) -> Iterator[StepForm]:
    """If the left side equals a later one, a side between them that differs is the odd one out.

    A number between them is a value that both are set to.
    """
    problem, (op, left, _) = case.problem, case.problem.relation
    before, after = map(unknowns, reading.form.relation.sides)
    if after <= before and (after or not before):
        used = [
            (place, fact)
            for place, fact in enumerate(problem.facts)
            if fact.is_firm or place in reading.form.used
        ]
        for side in (side for side in problem.later if side != left):
            yield from _even_forms(Relation(op, left, side), used)


def _reparametrised(reading: StepReading, case: Case) -> Iterator[StepForm]:
    """With one argument inverted or squared, of a function that the text has spelled out."""
    op, left, right = case.problem.relation
    used = [(place, case.problem.facts[place]) for place in reading.form.used]
    spelled = [head_of(fact.relation.left) for _, fact in used if fact.every]
    for place, argument in enumerate(left.args if left.op == "call" and left.args[0] in spelled else ()):
        for power in _PARAMETRISATIONS if place and argument.op == "sym" else ():
            arguments = (*left.args[:place], node("pow", argument, power), *left.args[place + 1 :])
            yield from _even_forms(Relation(op, left._replace(args=arguments), right), used)


def _even_forms(relation: Relation, facts: list[tuple[int, Stated]]) -> Iterator[StepForm]:
    forms = islice(forms_of(relation, facts), _LATER_FORMS)
    return islice((form for form in forms if not loose_ends(form.relation)), 2)


def _first_to_hold(readings: Readings, forms: list[StepForm], failing: StepReading) -> Claim | None:
    """It must read the symbols as the witness does, or the fault may be in our reading."""
    unknown = set(failing.translation.stand_ins)
    for form in forms:
        with suppress(Exhausted):
            for other in readings.of(form, ()):
                if other.trial.status == "holds" and unknown <= set(other.translation.stand_ins):
                    return _where_defined(other.claim)
    return None
