"""Says where a search stuck: the subgoal, what seems to be missing, and a line to try."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from proofbook.kernel import Goal, Refusal
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language.meaning import holds, unfold
from proofbook.language.measurability import is_measurable
from proofbook.language.sorts import SortError, is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, make, replace, substitute
from proofbook.search.core.budget import Allowance, Budget, Exhausted
from proofbook.search.core.forms import surface
from proofbook.search.core.steps import attempt
from proofbook.search.core.trace import Lack, Trace
from proofbook.search.engine import new_prover

MAX_SIGNS, MAX_LACKS = 4, 3


def _two_sided(term: Term) -> Term:
    """Search moves everything to one side of an inequality. This moves the negative terms back."""
    if term.op == "ge" and term.args[0].op in ("add", "sub") and term.args[1] == b.ZERO:
        poly = polynomial(term.args[0])
        sides = [{m: side * c for m, c in poly.items() if side * c > 0} for side in (1, -1)]
        term = make("ge", *map(P.to_term, sides))
    return term.with_args(map(_two_sided, term.args))


def _in_their_notation(term: Term, written: Iterable[Term]) -> Term:
    """With the abbreviations that the user wrote put back."""
    if term.op in ("le", "lt") and term.args[0].op == "num":
        term = make("ge" if term.op == "le" else "gt", *term.args[::-1])
    with suppress(Refusal, SortError):
        names = {unfold(t): t for t in subterms(*written) if t.op in ("named", "variance", "inf")}
        term = replace(_two_sided(term), {old: new for old, new in names.items() if old.args})
    return term


def _as_the_lemma_says(lack: Lack) -> Term:
    """The hypothesis that asks for the condition, if it is shorter to say."""
    values, sorts = dict(lack.values), dict(lack.sorts)
    for given in lack.entry.claim.givens:
        if lack.condition in b.conjuncts(substitute(holds(given), values, sorts)):
            return min(lack.condition, substitute(given, values, sorts), key=lambda term: len(str(term)))
    return lack.condition


def _would_do(lack: Lack, goal: Goal) -> bool:
    """Whether arithmetic would finish the goal from what the lemma says."""
    with suppress(Exhausted):
        return new_prover(Budget(Allowance.SIDE)).briefly(goal.assume(lack.statement)) is not None
    return False


def _missing_sign(goal: Goal) -> Term | None:
    """The sign of one unknown, with which the subgoal would follow, and which is not the subgoal itself."""
    prover = new_prover(Budget(Allowance.EXPLAINING))
    unknowns = [t for t in surface(goal.conclusion) if t.op in ("var", "at", "apply") and is_number(t.sort)]
    with suppress(Exhausted):
        for sign in [sign for x in unknowns[:MAX_SIGNS] for sign in (x >= 0, x > 0)]:
            helps = partial(prover.briefly, goal.assume(sign))
            found = (
                None
                if normal(sign) == normal(goal.conclusion)
                else attempt(prover.budget, helps, Allowance.GLANCE)
            )
            if found and not prover.evident(goal.show(b.Not(sign))):
                return sign
    return None


def obstacle(trace: Trace, goal: Goal, written: Iterable[Term] = ()) -> str:
    """One message. `written` are the user's own statements, whose notation it uses."""
    say = partial(_in_their_notation, written=tuple(written))
    stuck = trace.stuck
    subgoal = stuck.goal if stuck else goal
    wanted = subgoal.conclusion
    parts = [f"open subgoal: {say(wanted)}"]
    if wanted.op == "integrable" and not is_measurable(wanted.args[1]):
        parts[0] += ", but its function is not known to be measurable"
    if trace.lacks and not trace.uses:
        needed = _as_the_lemma_says(trace.lacks[0])
        detail = "" if wanted in (needed, trace.lacks[0].condition) else f" ({parts[0]})"
        return f"{trace.lacks[0].entry.key} needs {say(needed)}, which is not shown{detail}"
    parts += [f"{key} gives {say(statement)}" for key, statement in dict(reversed(trace.uses)).items()]
    lacks = [
        lack for failed in trace.failed for lack in failed.lacks[:MAX_LACKS] if _would_do(lack, failed.goal)
    ]
    if wanted.op == "eq" and wanted.args[0].op == "floor" and wanted.args[0].args[0] == wanted.args[1]:
        parts.append(f"declare {say(wanted.args[1])} an integer")
    elif lacks:
        needed = say(_as_the_lemma_says(lacks[0]))
        parts.append(
            f"{lacks[0].entry.key} would apply, but needs {needed}; try that as a line, or as a hypothesis"
        )
    elif (sign := _missing_sign(subgoal)) is not None:
        parts.append(f"it would follow from {say(sign)}; try that as a line, or as a hypothesis")
    elif wanted.op == "integrable":
        parts.append("try a line that bounds its function by one whose expectation exists")
    elif wanted not in b.conjuncts(goal.conclusion):
        parts.append("try that as a line of its own")
    elif stuck and stuck.tried:
        parts.append(f"{', '.join(dict.fromkeys(stuck.tried))} did not settle it, so try a line in between")
    return "; ".join(parts)
