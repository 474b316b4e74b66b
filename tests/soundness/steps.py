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
from proofbook.language.sorts import SortError
from proofbook.numerics.verify import examine, shown
from proofbook.runner.loading import bundled_workbooks, load_workbooks
from proofbook.search import auto
from proofbook.search.budget import Budget, Exhausted
from proofbook.settings import Settings
from proofbook.workbook.book import BOOKS, item_with_key
from proofbook.workbook.checking import check_item

DIGITS, MUTANTS, PROOF_WORK = 30, 6, 60


def item_keys():
    """Those of the bundled workbooks, and of the toolbox that they use."""
    books = {book.id: book for book in load_workbooks(bundled_workbooks())} | {"toolbox": BOOKS["toolbox"]}
    return [item.key for book in books.values() for item in book.items]


def _mutants(statement, random):
    plain = unfold(statement)
    drawn = (mutant(plain, random) for _ in range(3 * MUTANTS))
    return list(dict.fromkeys(term for term in drawn if term is not None))[:MUTANTS]


def _has_proof(claim):
    with suppress(Exhausted, Refusal):
        proof = auto.prove(main_goal(claim), Budget(PROOF_WORK))
        return proof is not None and check(main_goal(claim), proof) is not None
    return False


def check_step(name, claim, starts, tally):
    tally.counts["steps"] += 1
    tested = False
    for statement in _mutants(claim.statement, Random(name)):
        changed = Claim(statement, claim.givens)
        found = examine(changed, DIGITS, starts)
        tested |= bool(found.held)
        tally.counts["mutants"] += 1
        if found.breaks or found.suspects or found.undefined:
            tally.counts["steps that a mutant breaks"] += 1
            if (found.breaks or found.undefined) and _has_proof(changed):
                at = shown((found.breaks + found.undefined)[0])
                tally.faults.append(f"{name}: the mutant {statement} has a proof, yet fails at {at}")
            return
    # With no false mutant in sight, it matters that the step's hypotheses do not prove everything.
    with suppress(SortError):
        absurd = Claim(Not(claim.statement), claim.givens)
        if _has_proof(absurd):
            tally.counts["steps under contradictory hypotheses"] += 1
            tally.remarks.append(f"{name}: its hypotheses contradict each other")
            return
    tally.remarks.append(f"{name}: {'no mutant breaks' if tested else 'no test point for'} {claim.statement}")


def _run(item):
    """The item's run, and each proved step as the second check would have met it."""
    met = []

    def record(claim, digits, starts, is_proved):
        met.extend([(claim, starts)] if is_proved else [])
        return {"points": 0, "digits": digits}

    with patch("proofbook.workbook.checking.second_check", record):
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
