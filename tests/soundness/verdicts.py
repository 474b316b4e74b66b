"""Holds the verdicts on generated claims against the independent evaluator."""

import re
from contextlib import suppress
from random import Random

from tests.soundness.oracle import UNDEFINED, truth
from tests.soundness.tally import Tally

from proofbook.kernel import judge
from proofbook.kernel.verdicts import main_goal
from proofbook.language.parser import ParseError, parse_claim, parse_term
from proofbook.language.text import to_text
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.verify import examine, shown
from proofbook.search import scalar
from proofbook.search.attempt import attempt_at
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.decide import decide
from proofbook.settings import Settings

WORK, CLOCK_MARGIN, IN_FULL_EVERY = 150, 30, 25
POINTS, DRAWS, PROOF_WORK = 12, 60, 25
WHOLE = ("0", "1", "2", "3", "4", "7", "20", "-1", "-2", "-3")
REAL = (*WHOLE, "1/2", "1/3", "9/10", "1/7", "5/4", "-1/2", "-1/5", "1/1000", "-1/1000", "22/7", "1000")


def _meets(text, point):
    return all(truth(given, point) is True for given in text.given)


def _points(text, names):
    """Simple values, and values at or just beside the numbers in the givens."""
    random = Random(text.claim)
    edges = [side.strip() for given in text.given for side in re.split("[<>!=]+", given)]
    edges = [edge for edge in edges if not re.search("[A-Za-z]", edge)]
    beside = [f"{edge} {shift}" for edge in edges for shift in ("", "+ 1/10^10", "- 1/10^10")]
    found = []
    for _ in range(DRAWS if names else 1):
        point = {
            name: random.choice(WHOLE if name in text.integers else random.choice((REAL, beside or REAL)))
            for name in names
        }
        if len(found) < POINTS and point not in found and _meets(text, point):
            found.append(point)
    return found


def objection(text, names, verdict, witness):
    """Why the verdict is wrong or "", and whether the evaluator had a sure answer that bears on it."""
    answers = []
    if verdict in ("refuted", "conditional"):
        answers = [truth(text.claim, witness)]
        if any(truth(given, witness) in (False, UNDEFINED) for given in text.given):
            return f"the witness {witness} breaks a given", True
        if answers[0] not in (None, False if verdict == "refuted" else UNDEFINED):
            return f"it is {answers[0]} at the witness {witness}", True
    banned = {"proved": (False, UNDEFINED), "conditional": (False,)}.get(verdict, ())
    for point in _points(text, names) if verdict != "refuted" else ():
        answers.append(truth(text.claim, point))
        if verdict == "vacuous" or answers[-1] in banned:
            return f"the givens hold at {point}, where it is {answers[-1]}", True
    return "", verdict == "vacuous" or any(answer is not None for answer in answers)


def second_opinion(claim, verdict, witness):
    """The second check, for where the oracle is never sure: mostly improper integrals and slow series."""
    if verdict == "proved":
        found = examine(claim, 30)
        return f"the second check fails at {shown(bad[0])}" if (bad := found.breaks + found.undefined) else ""
    outcome = Evaluator(30).outcome(
        claim.statement, {x: parse_term(witness[x.name]) for x in claim.variables}
    )
    is_against = outcome.certain and outcome.status in (
        "holds",
        "undefined" if verdict == "refuted" else "fails",
    )
    return f"the second check finds that it {outcome.status} at {witness}" if is_against else ""


def _verdict(claim, in_full):
    """Describing a verdict costs more than finding it, so that is done for a few claims only."""
    if in_full:
        fields = decide(claim, Settings(timeout=3 * WORK / 1000), CLOCK_MARGIN).fields()
        return fields["verdict"], fields.get("witness")
    attempt = attempt_at(claim, Budget(WORK))
    evidence = attempt.run(attempt.stages())
    if evidence is None:
        return "undecided", None
    witness = evidence.witness and {x.name: to_text(value) for x, value in evidence.witness.values}
    return judge(claim, evidence).verdict, witness


def check(texts):
    tally = Tally()
    for index, text in enumerate(texts):
        with tally.watching(text), suppress(ParseError):
            claim = parse_claim(text.claim, text.given, text.integers)
            verdict, witness = _verdict(claim, index % IN_FULL_EVERY == 0)
            is_open = verdict in ("supported", "undecided")
            tally.counts.update(("claims", "left open" if is_open else verdict))
            if is_open:
                continue
            wrong, is_borne_out = objection(text, [x.name for x in claim.variables], verdict, witness)
            tally.counts["verdicts that the evaluator could test"] += is_borne_out
            wrong = wrong if is_borne_out else second_opinion(claim, verdict, witness)
            tally.faults += [f"{text} is {verdict}, but {wrong}"] if wrong else []
            # A counterexample ends the search early, so the prover would else never meet this claim.
            with suppress(Exhausted):
                if witness is not None and scalar.prove(main_goal(claim), Budget(PROOF_WORK)):
                    tally.faults.append(f"{text} is {verdict}, and has a proof too")
    return tally
