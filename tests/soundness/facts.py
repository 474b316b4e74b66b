"""Evaluates each fact at random points, at the edges of its conditions and on finite laws."""

from tests.soundness.tally import Tally

from proofbook.kernel import FACTS
from proofbook.numerics.verify import examine, shown
from proofbook.search import Budget, find_counterexample
from proofbook.search.attempt import is_numeric
from proofbook.search.crosscheck import examined

DIGITS, WORK = 30, 12


def _counterexample(claim, effort):
    """Chance seldom meets an equation, or a hypothesis on all indices. The search for witnesses does."""
    point = effort > 2 and not is_numeric(claim) and find_counterexample(claim, Budget(WORK * effort))
    return point and (point.values, point.sorts)


def check_fact(fact, effort, tally):
    # A fact is read in the kernel's total logic, so it must hold outside its functions' domains too.
    found = examine(fact.shown, DIGITS, effort=effort, total=True)
    if not found.held:
        found.held += examined(fact.shown, DIGITS).held
    tally.counts.update({"facts": 1, "instances": len(found.held)})
    if found.breaks:
        tally.faults.append(f"the fact {fact.name} fails at {shown(found.breaks[0])}")
    elif witness := _counterexample(fact.shown, effort):
        tally.faults.append(f"the kernel confirms that the fact {fact.name} fails at {shown(witness)}")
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
