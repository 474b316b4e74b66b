"""Mutates each proved step of the bundled derivations.

Some mutant of a step must be false, or the step checks nothing. No false mutant may have a proof.
"""

from contextlib import suppress
from random import Random
from unittest.mock import patch

from tests.soundness.mutation import mutant
from tests.soundness.rules import uses_in
from tests.soundness.tally import Tally

from proofbook.kernel import Refusal, check
from proofbook.kernel.verdicts import main_goal
from proofbook.language.build import Not
from proofbook.language.meaning import Claim, unfold
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.verify import examine, shown
from proofbook.runner.loading import bundled_workbooks, load_workbooks
from proofbook.search import prove
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.settings import Settings
from proofbook.workbook.authoring.book import BOOKS, item_with_key
from proofbook.workbook.checking.results import check_item

DIGITS, MUTANTS, POINTS, STEPS_A_POINT, PROOF_WORK = 30, 8, 4, 20_000, 40


def item_keys():
    """Those of the bundled workbooks, and of the toolbox that they use."""
    books = {book.id: book for book in load_workbooks(bundled_workbooks())} | {"toolbox": BOOKS["toolbox"]}
    return [item.key for book in books.values() for item in book.items]


def _mutants(statement, random):
    """Random small changes, and last the negation."""
    plain = unfold(statement)
    drawn = (mutant(plain, random) for _ in range(3 * MUTANTS))
    return [*list(dict.fromkeys(term for term in drawn if term is not None))[:MUTANTS], Not(plain)]


def _has_proof(claim):
    with suppress(Exhausted, Refusal):
        proof = prove(main_goal(claim), Budget(PROOF_WORK))
        return proof is not None and check(main_goal(claim), proof) is not None
    return False


def _false_mutant(name, claim, places):
    """The first mutant that is false at a point where the step holds, and whether that is certain."""
    evaluator = Evaluator(DIGITS)
    evaluator.steps_each = STEPS_A_POINT
    for statement in _mutants(claim.statement, Random(name)):
        for place in places:
            evaluator.sorts, evaluator.small_spaces = dict(place.example[1]), place.small
            outcome = evaluator.outcome(statement, dict(place.example[0]))
            if outcome.status in ("fails", "undefined"):
                return statement, outcome.certain and not place.by_trial
    return None, False


def check_step(name, claim, starts, tally):
    tally.counts["steps"] += 1
    found = examine(claim, DIGITS, starts)
    if found.breaks:
        tally.faults.append(f"{name}: {claim.statement} is proved, yet fails at {shown(found.breaks[0])}")
    statement, is_certain = _false_mutant(name, claim, found.places[:POINTS])
    if statement is not None:
        is_negation = statement == Not(unfold(claim.statement))
        tally.counts["steps that only negation breaks" if is_negation else "steps that a mutant breaks"] += 1
        if is_certain and _has_proof(Claim(statement, claim.givens)):
            tally.faults.append(f"{name}: the false mutant {statement} has a proof")
    elif _has_proof(Claim(Not(claim.statement), claim.givens)):
        tally.counts["steps under contradictory hypotheses"] += 1
        # That is as it should be in a proof by contradiction, so a reader must judge.
        tally.remarks.append(f"{name}: the hypotheses of {claim.statement} contradict each other")
    else:
        tally.counts["steps with no test point, whose negation has no proof"] += 1


def _run(item):
    """The item's run, and each proved step as the second check would have met it."""
    met = []

    def record(claim, digits, starts, is_proved):
        met.extend([(claim, starts)] if is_proved else [])
        return {"points": 0, "digits": digits}

    with patch.multiple(
        "proofbook.workbook.checking.results", second_check=record, tests_on_laws=lambda *_: []
    ):
        return check_item(item, Settings()), met


def check_items(keys, uses):
    """Adds each use of a rule in the items' proofs to `uses`."""
    tally = Tally()
    for key in keys:
        with tally.watching(key):
            run, proved_steps = _run(item_with_key(key))
            tally.counts["items"] += 1
            for ruling in run.rulings.values():
                evidence, claim = ruling.evidence, ruling.judgement.claim
                if evidence.proof:
                    uses += uses_in(main_goal(claim, evidence.verdict), evidence.proof)
                    proved_steps += [(claim, [])] if not proved_steps and evidence.example else []
            for claim, starts in proved_steps:
                check_step(key, claim, starts, tally)
    return tally
