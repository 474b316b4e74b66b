"""Asks sympy for what our own methods did not find. It is slow and may be wrong: the kernel checks it."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from proofbook.language.build import conjuncts
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term
from proofbook.search.analysis.work import Work
from proofbook.search.core.budget import Budget, Exhausted

# sympy makes about this many calls in the time of a unit of work. Importing it takes the second amount.
CALLS_A_UNIT, COST_OF_IMPORTING = 600, 300


class _Interrupted(BaseException):
    """Not an `Exception`, since sympy catches those."""


def _counted(budget: Budget, compute: Callable[[], Any]) -> Any:
    """sympy has no limit on its work, so its calls are counted. Unlike a clock, that repeats."""
    calls = 0

    def count(frame: FrameType, event: str, _: object) -> None:
        nonlocal calls
        # An exception that is raised as a generator closes would be ignored.
        if event != "call" or frame.f_code.co_flags & inspect.CO_GENERATOR:
            return
        calls += 1
        if calls % CALLS_A_UNIT == 0:
            try:
                budget.spend()
            except Exhausted:
                raise _Interrupted from None

    previous = sys.getprofile()
    sys.setprofile(count)
    try:
        return compute()
    except _Interrupted:
        raise Exhausted from None
    finally:
        sys.setprofile(previous)


def proposed(budget: Budget, ask: Callable[..., Any], *terms: Term) -> Term | None:
    """What `ask` gives for these terms in sympy's form, if a term can stand for it."""
    if budget.left < COST_OF_IMPORTING:
        # An overdraft would be taken from the methods that come after.
        return None
    budget.spend(COST_OF_IMPORTING)
    import sympy.integrals.manualintegrate  # noqa: F401  (so that no import is counted)
    from sympy.core.cache import clear_cache

    from proofbook.language.sympy_bridge import from_sympy, to_sympy

    # With a warm cache the count, and so the verdict, would depend on what was checked before.
    clear_cache()
    try:
        found = _counted(budget, lambda: ask(*map(to_sympy, terms)))
        return None if found is None else from_sympy(found)
    except Exhausted:
        raise
    except Exception:  # sympy fails in many ways, and each only means that it has no proposal.
        return None


def is_value_asked(work: Work, term: Term) -> bool:
    """Only an equation needs a closed form. A bound is cheaper to prove without one."""
    # Where convergence is assumed, the work is better spent on the cases of the parameters.
    goal = work.goal
    given = [h for h in goal.hypotheses if h.op == f"{term.op}_converges"]
    if term.free and not all(work.search.is_learnt(h, goal) for h in given):
        return False
    return any(part.op == "eq" and term in subterms(part) for part in conjuncts(goal.conclusion))


def antidifference(f: Any, k: Any) -> Any:
    """A closed form for the sum of f before k."""
    import sympy

    j = sympy.Dummy("j", integer=True, positive=True)
    found = sympy.summation(f.subs(k, j), (j, 1, k - 1))
    return None if found.has(sympy.Sum, sympy.harmonic) else found


def by_rules(f: Any, x: Any) -> Any:
    """An antiderivative by a textbook's substitutions and integrations by parts."""
    from sympy.integrals.manualintegrate import manualintegrate

    return _real(manualintegrate(f, x))


def by_algorithms(f: Any, x: Any) -> Any:
    """An antiderivative by all of sympy's algorithms."""
    import sympy

    return _real(sympy.integrate(f, x, conds="none"))


def _real(primitive: Any) -> Any:
    """sympy's logarithm takes negative numbers, and differs there by a constant from that of the size."""
    import sympy

    return primitive.replace(sympy.log, lambda u: sympy.log(sympy.Abs(u, evaluate=False), evaluate=False))
