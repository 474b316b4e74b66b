"""Applies the library's lemmas, and those that an author names, wherever their terms meet the goal's."""

from __future__ import annotations

from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.terms import Term
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import is_opaque, leanings, notable
from proofbook.search.core.instances import Fit, Surroundings, Use
from proofbook.search.core.library import entries
from proofbook.search.core.steps import Forward, detach, kept, need
from proofbook.search.core.tactics import COMPARISONS, ROUTINE, Cost, Search, tactic
from proofbook.search.core.trace import Lack

MAX_FITS, MAX_A_LEMMA = 8, 3
# What an instance scores by bounding one of the goal's means or sums, or two of its functions.
LEAST_SCORE = 3
_APPLYING, _HINTED = "applying lemmas", "applying a hint"


def apply(prover: Search, forward: Forward, fit: Fit, target: Term) -> Lack | None:
    """Add what an instance says. If a hypothesis of it is not shown, add nothing, and give that."""
    branch = Forward(forward.goal)
    statement = fit.entry.add(branch, fit.values, fit.sorts)
    if fit.entry.claim.givens and statement.op == "implies":
        for condition in b.conjuncts(statement.args[0]):
            if not branch.have(condition, prover.prove):
                return Lack(fit.entry, fit.values, fit.sorts, fit.statement, condition)
        detach(branch, statement)
    for ours, theirs in fit.links:
        lean = leanings(target).get(normal(theirs), 0)
        if not branch.have(b.Eq(ours, theirs), prover.guess) and lean:
            branch.have(theirs <= ours if lean < 0 else ours <= theirs, prover.guess)
    forward.adopt(branch)
    return None


def _by_fits(prover: Search, goal: Goal, fits: list[Fit]) -> Proof | None:
    """Try each instance alone, with arithmetic to finish. Then give them all to the other tactics."""
    subgoal = prover.trace.latest if prover.is_required else None
    together = Forward(goal)
    for fit in fits:
        alone = Forward(goal)
        with prover.within(ROUTINE):
            lack = prover.attempt(partial(apply, prover, alone, fit, goal.conclusion), Allowance.FIRST_ROUND)
        if lack and subgoal and not (fit.new_terms or fit.entry.is_fact) and fit.statement.op != "eq":
            subgoal.lacks.append(lack)
        if alone.goal != goal:
            if proof := prover.briefly(alone.goal):
                return alone.finish(proof)
            said = [h for h in alone.goal.hypotheses if h not in goal.hypotheses and h.op != "implies"]
            together.step(
                "cut", (b.And(*said),), kept(goal.hypotheses, need(alone.finish(Proof("assumption"))))
            )
    return None if together.goal == goal else together.finish(prover.prove(together.goal))


def _is_promising(fit: Fit) -> bool:
    """An equation could be made to speak of any term, so both of its sides must be in sight."""
    if fit.statement.op == "eq":
        return fit.score > LEAST_SCORE and not fit.new_terms
    return fit.score >= LEAST_SCORE + 2 * fit.new_terms and fit.new_terms <= 1


def _best(fits: list[Fit]) -> list[Fit]:
    distinct = {normal(fit.statement): fit for fit in sorted(fits, key=lambda fit: fit.score)}
    return sorted(distinct.values(), key=lambda fit: (-fit.score, len(fit.values)))[:MAX_FITS]


@tactic(COMPARISONS, Cost.STRUCTURAL, when=lambda goal: notable(goal.conclusion))
def by_the_hint(prover: Search, goal: Goal) -> Proof | None:
    """A lemma that an author names for a line may be meant for a term under its sum or its mean."""
    if not prover.hints or prover.is_within(_HINTED):
        return None
    around = Surroundings(goal, goal.conclusion, prover.budget)
    fits = [fit for use in prover.hints for fit in around.fits(use, is_hint=True)[:MAX_A_LEMMA]]
    fits = [fit for fit in fits if fit.is_apt and not fit.is_among(goal.hypotheses)]
    with prover.within(_HINTED):
        return _by_fits(prover, goal, _best(fits))


@tactic(COMPARISONS, Cost.DEAR, when=lambda goal: notable(goal.conclusion), routine=False)
def by_the_library(prover: Search, goal: Goal) -> Proof | None:
    has_opaque_terms = any(map(is_opaque, notable(goal.conclusion)))
    if prover.is_within(_APPLYING) or not (has_opaque_terms or prover.is_required):
        return None
    around, fits = Surroundings(goal, goal.conclusion, prover.budget), []
    for entry in entries():
        # Arithmetic has the facts about numbers already.
        if around.may_fit(entry, with_numbers=not entry.is_fact):
            found = prover.attempt(partial(around.fits, Use(entry)), Allowance.GLANCE) or []
            fits += [fit for fit in found[:MAX_A_LEMMA] if _is_promising(fit)]
    with prover.within(_APPLYING):
        return _by_fits(prover, goal, _best([fit for fit in fits if not fit.is_among(goal.hypotheses)]))
