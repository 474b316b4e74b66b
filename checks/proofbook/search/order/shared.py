"""A compound term that a goal repeats, and never takes apart, is one unknown of which the sign is known."""

from __future__ import annotations

from collections import Counter

from proofbook.kernel import Goal, Proof
from proofbook.language import build as b
from proofbook.language.memory import remembered
from proofbook.language.sorts import REAL
from proofbook.language.terms import Term, fresh, replace
from proofbook.search.core.forms import is_opaque, notable, surface
from proofbook.search.core.steps import Forward
from proofbook.search.core.tactics import COMPARISONS, Cost, Search, tactic

MAX_NAMES, LEAST_SIZE = 3, 5


def _occurrences(term: Term, counts: Counter[Term]) -> None:
    counts[term] += 1
    if counts[term] == 1 and not is_opaque(term):
        for arg in term.args:
            if arg.op != "lam":
                _occurrences(arg, counts)


def _unknowns(term: Term) -> set[Term]:
    return {part for part in surface(term) if part.op == "var" or is_opaque(part)}


@remembered(1 << 10)
def _repeated(wanted: Term) -> tuple[Term, ...]:
    """The largest first. Each has an unknown that stands nowhere else."""
    counts: Counter[Term] = Counter()
    _occurrences(wanted, counts)
    compound = [t for t, count in counts.items() if count > 1 and t.sort == REAL and not is_opaque(t)]
    found: list[Term] = []
    for term in sorted(compound, key=lambda t: -t.size):
        rest = replace(wanted, {term: fresh("a", REAL, wanted)})
        if term.size >= LEAST_SIZE and rest != wanted and _unknowns(term) - _unknowns(rest):
            found.append(term)
            wanted = rest
    return tuple(found[:MAX_NAMES])


@tactic(COMPARISONS, Cost.MODERATE, when=lambda goal: notable(goal.conclusion) and _repeated(goal.conclusion))
def by_abbreviating(prover: Search, goal: Goal) -> Proof | None:
    forward = Forward(goal)
    for term in _repeated(goal.conclusion):
        if not forward.have(term > 0, prover.briefly):
            forward.have(term >= 0, prover.briefly)
    for term in _repeated(goal.conclusion):
        name = fresh("a", REAL, *forward.goal.terms)
        forward.step("abbreviate", (name, term))
        forward.step("keep", (tuple(h for h in forward.goal.hypotheses if h != b.Eq(name, term)),))
    return forward.finish(prover.scalar(forward.goal))
