"""Evaluates each fact and citation at random points, at the edges of its conditions and on finite laws."""

from tests.soundness.tally import Tally

from proofbook.kernel import FACTS
from proofbook.numerics.verify import examine, shown

DIGITS = 30


def check_fact(fact, effort, tally):
    # A fact is read in the kernel's total logic, so it must hold outside its functions' domains too.
    found = examine(fact.shown, DIGITS, effort=effort, total=not fact.reference)
    tally.counts.update({"facts": 1, "instances": len(found.held)})
    wrong = found.breaks + (found.undefined if fact.reference else [])
    if wrong:
        tally.faults.append(f"the fact {fact.name} fails at {shown(wrong[0])}")
    elif found.suspects:
        tally.remarks.append(f"trial values do not bear out {fact.name} at {shown(found.suspects[0])}")
    elif not found.held:
        tally.remarks.append(f"the fact {fact.name} has no test point: {found.trouble}")
    tally.counts["facts with a test point"] += bool(found.held)


def check(names, effort):
    tally = Tally()
    for name in names:
        with tally.watching(name):
            check_fact(FACTS[name], effort, tally)
    return tally
