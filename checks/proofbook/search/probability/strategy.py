"""The tactics for a goal about means: evaluate them, then gather inequalities until arithmetic finishes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, product

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, lam, make, open_lam, replace
from proofbook.search.core.budget import Allowance
from proofbook.search.core.forms import (
    BINDERS,
    QUANTIFIED,
    facing,
    function_of,
    is_opaque,
    linear_parts,
    range_of,
    sides_of,
    surface,
)
from proofbook.search.core.steps import Forward, need
from proofbook.search.core.tactics import (
    ANY,
    COMPARISONS,
    EXPLORING,
    ORDER,
    ROUTINE,
    WEAK,
    Cost,
    Search,
    tactic,
)
from proofbook.search.order.termwise import by_comparing_terms
from proofbook.search.probability import classical, constraints, convexity, families
from proofbook.search.probability.arithmetic import (
    has_mean,
    means_in,
)
from proofbook.search.probability.conditioning import observations
from proofbook.search.probability.evaluation import MeanValues
from proofbook.search.probability.events import learn_equivalence, quantified
from proofbook.search.probability.independence import has_independence
from proofbook.search.probability.moments import DOWN, Moments, leanings_of_means
from proofbook.search.probability.tails import Tail, bound_generating_function, tails_of
from proofbook.search.probability.views import view

MAX_COMPARISONS = 6


def _has_a_range_of_events(goal: Goal) -> bool:
    events = [t.args[1].args[0] for t in surface(goal.conclusion) if t.op == "expect"]
    inside = subterms(*[event for event in events if event.op == "indicator"], closed=False)
    return any(t.op in ("forall", "exists", "sup") for t in inside)


@tactic(ORDER, Cost.DECISIVE, when=_has_a_range_of_events)
def by_the_union_bound(prover: Search, goal: Goal) -> Proof | None:
    """Put the sum of their probabilities for the probability of one of many events."""
    for mean, way in leanings_of_means(goal.conclusion):
        if mean.op != "expect" or mean.args[1].args[0].op != "indicator":
            continue
        law, f = mean.args
        x = fresh(f.hint, f.data, *goal.terms)
        (event,) = call(f, x).args
        found = quantified(event if way == DOWN else b.Not(event), x, *goal.terms)
        if found is None or found.is_every:
            continue
        _, i, low, high, member = found
        forward, total = Forward(goal), b.Sum(b.Prob(member, x, law), i, low, high)
        name, bound = ("union_of_events", total) if way == DOWN else ("intersection_of_events", 1 - total)
        values = {"A": lam(x, event), "B": lam(i, lam(x, member)), "a": low, "n": high}
        some = event if way == DOWN else b.Not(event)
        if learn_equivalence(prover, forward, law, x, some, found) and prover.use(
            forward, name, Pr=law, **values
        ):
            is_enough = forward.have(replace(goal.conclusion, {mean: bound}), prover.prove)
            return forward.finish(prover.scalar(forward.goal)) if is_enough else None
    return None


def _conditioned(goal: Goal) -> tuple[Term, list[Term], list[Term]] | None:
    """A law, what is conditioned on under it, and the means of which the conclusion is a combination."""
    sides = sides_of(goal.conclusion)
    parts = linear_parts(sides[1] - sides[0], lambda t: t.op == "expect", b.ONE) if sides else []
    means = [mean for _, mean in parts if s.is_number(mean.sort)]
    if not means:
        return None
    law = means[0].args[0]
    observed = observations(law, goal.conclusion) or observations(law, *goal.hypotheses[::-1])
    return (law, observed, [mean for mean in means if mean.args[0] == law]) if observed else None


@tactic(WEAK, Cost.DECISIVE, when=_conditioned)
def by_conditioning(prover: Search, goal: Goal) -> Proof | None:
    """Take each mean in two steps, by the tower law, and compare what is inside the outer one."""
    law, observed, means = need(_conditioned(goal))
    if prover.is_within("conditioning"):
        return None
    forward = Forward(goal)
    x = fresh("omega", observed[0].data, *goal.terms)
    # The means inside, as in a variance, are constants there.
    inner = [t for mean in means for t in subterms(mean.args[1]) if t.op == "expect"]
    MeanValues(prover, forward).changes(*inner)
    seen = call(observed[0], x)
    changes = {}
    for mean in means:
        if view(call(mean.args[1], x), seen, x) is None:
            need(prover.use(forward, "tower", Pr=law, Y=observed[0], X=mean.args[1]))
            given = make("conditional", law, observed[0], seen)
            changes[mean] = b.Expect(make("expect", given, mean.args[1]), x, law)
    statement = _on_the_surface(goal.conclusion, changes)
    with prover.within("conditioning"):
        is_proved = forward.have(statement, partial(by_comparing_terms, prover))
    return forward.finish(prover.scalar(forward.goal)) if is_proved else None


def _on_the_surface(term: Term, changes: dict[Term, Term]) -> Term:
    if term in changes or term.op == "lam":
        return changes.get(term, term)
    return term.with_args(_on_the_surface(arg, changes) for arg in term.args)


def _shows_a_mean(goal: Goal) -> bool:
    return any(
        t.op in ("expect", "sum", "product", "dot", "trace") and has_mean(t) for t in surface(goal.conclusion)
    )


def _is_pointwise(statement: Term) -> bool:
    """Whether it speaks of one outcome, and of no mean that depends on it."""
    outcomes = {x for x in statement.free if x.sort.kind == "space"}
    return bool(outcomes) and all(outcomes.isdisjoint(mean.free) for mean in means_in(statement))


def _has_a_mean_outside_events(term: Term) -> bool:
    """Indicators are compared by logic, whatever their events speak of."""
    if is_opaque(term):
        return has_mean(term)
    return term.op != "indicator" and any(map(_has_a_mean_outside_events, term.args))


def _is_ours(goal: Goal) -> bool:
    """A relation between means, unless it has the look of one that holds inside them."""
    wanted = goal.conclusion
    if not _shows_a_mean(goal) or _is_pointwise(wanted) or not s.is_number(wanted.args[0].sort):
        return False
    if not _has_a_mean_outside_events(wanted):
        return False
    sides = [linear_parts(side, is_opaque, b.ONE) for side in wanted.args]
    members = [member for side in sides for _, member in side]
    if not all(sides) or set(members) != set(means_in(wanted)) or any(t.op not in BINDERS for t in members):
        return True
    if len(set(map(range_of, members))) > 1:
        return True
    if all(t.op == "expect" and function_of(t).args[0].op == "indicator" for t in members):
        return False
    inside = [t for member in members for t in subterms(function_of(member)) if t.op == "expect"]
    if members[0].op != "expect" or inside:
        return members[0].op == "expect"
    is_restatement = wanted.op == "eq" and len(members) == 2
    return not is_restatement and has_independence(goal, members[0].args[0])


def _has_means(goal: Goal) -> bool:
    if goal.conclusion.op in (*QUANTIFIED, "has_density"):
        return False
    return _shows_a_mean(goal) or any(t.op == "expect" for t in surface(*goal.hypotheses))


@tactic(COMPARISONS, Cost.DECISIVE, when=_is_ours)
def by_moments(prover: Search, goal: Goal) -> Proof | None:
    """Add the inequalities of probability, the likeliest first, and see after each if they are enough."""
    if prover.is_within(EXPLORING) or prover.hints:
        return None
    return _gathering(prover, goal)


@tactic(ANY, Cost.MODERATE, when=_shows_a_mean)
def by_computing(prover: Search, goal: Goal) -> Proof | None:
    """By linearity, independence and the values of means under explicit laws."""
    return Moments(prover, goal).close() if goal.conclusion.op not in QUANTIFIED else None


@tactic(ANY, Cost.DEAR, when=_has_means)
def by_moments_at_last(prover: Search, goal: Goal) -> Proof | None:
    """For a goal that the other methods seemed to suit better, or that has no mean itself."""
    was_tried = goal.conclusion.op in COMPARISONS and _is_ours(goal) and not prover.hints
    is_likely = _shows_a_mean(goal) and not _is_pointwise(goal.conclusion)
    if prover.is_within(EXPLORING) or was_tried or not (prover.is_required or is_likely):
        return None
    return _gathering(prover, goal)


def _gathering(prover: Search, goal: Goal) -> Proof | None:
    with prover.within(EXPLORING):
        moments = Moments(prover, goal)
        if proof := moments.close() or _as_vectors(moments):
            return proof
        stages = chain(_routine_stages(moments), () if prover.is_within(ROUTINE) else _stages(moments))
        for found in stages:
            if found is None:
                # What a stage has evaluated may bring another hypothesis to bear, at a new index.
                moments.read_hypotheses()
            if proof := found or moments.close():
                return proof
    return _term_by_term(moments) or _at_each_outcome(moments) or moments.close(Allowance.GUESS)


def _as_vectors(moments: Moments) -> Proof | None:
    """Evaluation may have left inner products with the means of vectors, which are vectors like any other."""
    last = moments.restated(moments.goal)
    wanted = normal(last.goal.conclusion)
    if wanted == normal(moments.goal.conclusion) or not any(
        t.op == "dot" and has_mean(t) for t in surface(wanted)
    ):
        return None
    last.step("restate", (wanted,))
    return moments.forward.finish(last.finish(moments.prover.guess(last.goal, Allowance.FIRST_ROUND)))


def _routine_stages(moments: Moments) -> Iterator[Proof | None]:
    moments.read_hypotheses()
    yield None
    families.learn_sums(moments)
    classical.learn_norms(moments)
    classical.learn_maximum(moments)
    yield None
    _compare_inside(moments)
    yield None
    constraints.learn_signs(moments)
    convexity.learn_lengths(moments)
    yield None


def _compare_inside(moments: Moments) -> None:
    """A relation that is linear in means under one law may hold at each outcome."""
    wanted = facing(moments.goal.conclusion)
    if wanted.op not in ("le", "eq") or not s.is_number(wanted.args[0].sort):
        return
    gap = wanted.args[1] - wanted.args[0]
    parts = linear_parts(gap, lambda t: t.op == "expect" and s.is_number(t.sort), b.ONE)
    if parts:
        law, x, _ = moments.opened(parts[0][1])
        inside = gap + b.total([c * (mean.args[1](x) - mean) for c, mean in parts if mean.args[0] == law])
        for side in (inside, -inside) if wanted.op == "eq" else (inside,):
            if not moments.integrate(law, x, normal(side) >= 0):
                return


def _stages(moments: Moments) -> Iterator[Proof | None]:
    classical.learn_association(moments)
    tails = tails_of(moments)
    for tail in tails:
        tail.by_other_events()
    yield None
    for method in _tail_bounds(moments.goal):
        for tail in tails:
            yield method(tail)
        if method is Tail.by_chebyshev:
            families.learn_sums(moments)
            yield None
    for mean in [mean for mean in moments.floored if mean.op == "expect"]:
        law, x, body = moments.opened(mean)
        if body.op == "exp":
            bound_generating_function(moments, law, x, body.args[0])
        families.learn_maximum(moments, mean)
        families.learn_triangle(moments, mean)
    yield None
    for means, is_convex in ((moments.capped, True), (moments.floored, False)):
        for mean in [mean for mean in means if mean.op == "expect" and convexity.is_curved(moments, mean)]:
            convexity.learn_jensen(moments, mean, is_convex)
    yield None
    constraints.learn_products(moments)
    yield None
    convexity.learn_cauchy_schwarz(moments)
    families.learn_sums(moments)
    yield None
    constraints.learn_products(moments)
    yield None
    _compare(moments)
    yield None


def _tail_bounds(goal: Goal) -> list[Callable[[Tail], Proof | None]]:
    """A bound with an exponential or a logarithm in it most likely comes from Chernoff's."""
    polynomial, exponential = [Tail.by_markov, Tail.by_chebyshev], [Tail.by_chernoff, Tail.by_written_rates]
    is_exponential = any(t.op in ("exp", "log", "e") for t in subterms(*goal.terms, closed=False))
    return [*exponential, *polynomial] if is_exponential else [*polynomial, Tail.by_chernoff]


def _compare(moments: Moments) -> None:
    """A mean that is to be bounded above may lie under one that is."""
    opened = [
        [moments.opened(mean) for mean in means if mean.op == "expect"]
        for means in (moments.floored, moments.capped)
    ]
    pairs = [(ours, theirs) for ours, theirs in product(*opened) if ours[0] == theirs[0]]
    for (law, x, smaller), (_, _, larger) in [pair for pair in pairs if pair[0] != pair[1]][:MAX_COMPARISONS]:
        moments.integrate(law, x, larger - smaller >= 0, Allowance.TERMWISE)


def _at_each_outcome(moments: Moments) -> Proof | None:
    """A sum of means is the mean of a sum, which may compare with the other side at each outcome."""
    wanted = facing(moments.goal.conclusion)
    if wanted.op != "le":
        return None
    gap = wanted.args[1] - wanted.args[0]
    means = set(means_in(gap))
    parts = [part for _, part in linear_parts(gap, means.__contains__, b.ONE)]
    if {part.op for part in parts} != {"expect", "sum"}:
        return None
    law, x, _ = moments.opened(next(part for part in parts if part.op == "expect"))
    is_shown = moments.integrate(law, x, _at_the_outcome(gap, law, x) >= 0, work=None)
    return moments.close() if is_shown else None


def _at_the_outcome(term: Term, law: Term, x: Term) -> Term:
    if term.op == "expect" and term.args[0] == law:
        return call(term.args[1], x)
    if term.op == "lam":
        i, body = open_lam(term, x)
        return lam(i, _at_the_outcome(body, law, x))
    return term.with_args(_at_the_outcome(arg, law, x) for arg in term.args)


def _term_by_term(moments: Moments) -> Proof | None:
    """Evaluation may have left sums, which the other tactics can compare."""
    last = moments.restated(moments.goal)
    wanted = last.goal.conclusion
    if wanted == moments.goal.conclusion or all(t.op == "expect" for t in means_in(wanted)):
        return None
    # Squares of sums cancel only in the normal form.
    last.step("restate", (normal(wanted),))
    ways = [partial(by_comparing_terms, moments.prover, last.goal), partial(moments.prover.prove, last.goal)]
    return moments.forward.finish(last.finish(moments.prover.first(ways, Allowance.TACTIC)))
