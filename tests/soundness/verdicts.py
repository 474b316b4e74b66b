"""Holds the verdicts on generated claims against the independent evaluator."""

from contextlib import suppress

from tests.soundness.objections import objection
from tests.soundness.spelling import plain
from tests.soundness.tally import Tally

from proofbook import kernel
from proofbook.kernel import judge
from proofbook.kernel.verdicts import main_goal
from proofbook.language.parser import ParseError, parse_claim, parse_term
from proofbook.language.text import to_text
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.verify import examine, shown
from proofbook.search import prove
from proofbook.search.attempt import attempt_at, is_numeric
from proofbook.search.core.budget import Budget, Exhausted
from proofbook.search.decision import decide
from proofbook.settings import Settings

WORK, CLOCK_MARGIN, IN_FULL_EVERY = 150, 30, 25
PROOF_WORK = 25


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


def _verdict(claim, in_full, work):
    """Describing a verdict costs more than finding it, so that is done for a few claims only."""
    if in_full:
        fields = decide(claim, Settings(timeout=3 * work / 1000), CLOCK_MARGIN).fields()
        return fields["verdict"], fields.get("witness")
    attempt = attempt_at(claim, Budget(work))
    evidence = attempt.run(attempt.stages())
    if evidence is None:
        return "undecided", None
    witness = evidence.witness and {x.name: to_text(value) for x, value in evidence.witness.values}
    return judge(claim, evidence).verdict, witness


def parsed(text):
    if not text.declare and "[" not in str(text):
        return parse_claim(text.claim, text.given, text.integers)
    return parse_claim(plain(text.claim), map(plain, text.given), text.integers, text.declare)


def check(texts):
    tally = Tally()
    for index, text in enumerate(texts):
        with tally.watching(text), suppress(ParseError):
            claim = parsed(text)
            is_plain = is_numeric(claim)
            verdict, witness = _verdict(claim, index % IN_FULL_EVERY == 0, WORK if is_plain else 4 * WORK)
            is_open = verdict in ("supported", "undecided")
            tally.counts.update(("claims", "left open" if is_open else verdict))
            if is_open:
                continue
            wrong, is_borne_out = objection(text, verdict, witness)
            tally.counts["verdicts that the evaluator could test"] += is_borne_out
            if is_plain and not is_borne_out:
                wrong = second_opinion(claim, verdict, witness)
            if wrong:
                tally.faults.append(f"{text} is {verdict}, but {wrong}")
            # A counterexample ends the search early, so the prover would else never meet this claim.
            with suppress(Exhausted):
                goal = main_goal(claim)
                if witness is not None and (
                    proof := prove(goal, Budget(PROOF_WORK * (1 if is_plain else 8)))
                ):
                    kernel.check(goal, proof)
                    tally.faults.append(f"{text} is {verdict}, and has a proof too")
    return tally
