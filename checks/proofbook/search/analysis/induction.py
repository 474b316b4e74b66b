"""Induction on an integer in a limit, an exponent or a factorial."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from operator import methodcaller

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.build import And, Eq
from proofbook.language.sorts import INT, REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, make, num, replace, substitute, variables
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import cases, gosper, operations_in, sums
from proofbook.search.analysis.ranged import Ranged, combine, difference, gap_of, peel, value_in, whole_gap
from proofbook.search.analysis.work import Laws, Work
from proofbook.search.core.budget import Allowance
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Tactic, by, kept, need
from proofbook.search.inequalities.shapes import solved

# How many first cases are checked apart, at each try, before the step takes over.
FIRST_CASES = (0, 1, 3, 7)
_COUNTING = ("pow", "factorial", "gamma", "binomial")


def _counters(wanted: Term) -> list[Term]:
    ranged = [term for term in operations_in(wanted) if not term.loose]
    if ranged:
        limits = [n for term in ranged if term.op in ("sum", "product") for n in variables(term.args[2])]
        # If the terms move with the variable, only an identity is worth the trouble.
        found = [n for n in limits if wanted.op == "eq" or all(_slides(term, n) for term in ranged)]
    else:
        places = [
            t.args[0 if t.op == "binomial" else -1]
            for op in _COUNTING
            for t in subterms(wanted)
            if t.op == op
        ]
        found = [n for place in places for n in variables(place)]
    return [n for n in dict.fromkeys(found) if n.sort == INT]


def _slides(term: Term, n: Term) -> bool:
    """Whether the body depends on n only through the sum of n and the index, if at all."""
    k = fresh("k", INT, term)
    return n not in term.args[0].free or (term.op == "sum" and n not in normal(term.args[0](k - n)).free)


def _starts(work: Work, n: Term) -> Iterator[Term]:
    context = work.search.context(work.goal)
    for hypothesis in context:
        line = solved(hypothesis, n) if n in hypothesis.free else None
        is_lower_bound = (
            line and line.relation in ("ge", "gt") and line.slope.op == "num" and line.slope.data > 0
        )
        if line and is_lower_bound and line.root.sort == INT and line.root.free:
            yield normal(line.root + int(line.relation == "gt"))
    low = ranges_under(context).of(n).low
    if isinstance(low, Fraction):
        yield num(low)


def by_induction(work: Work) -> Proof | None:
    search, goal = work.search, work.goal
    need(search.active.count(by_induction) <= 2 and goal.conclusion.op != "ne")
    for n in _counters(goal.conclusion):
        for start in list(_starts(work, n))[:1]:
            for count in FIRST_CASES[: 1 if goal.conclusion.op == "eq" else None]:
                if found := _from(work, n, start, count):
                    return found
    return None


def _from(work: Work, n: Term, start: Term, count: int) -> Proof | None:
    search, later = work.search, normal(start + count)

    def inductively(goal: Goal) -> Proof | None:
        # The step is the likeliest to fail, so it is tried before the base.
        later_first = by(
            goal, "induction", (n, later), _skip, _skip, partial(search.run, partial(_step, goal, n))
        )
        return later_first and by(
            goal, "induction", (n, later), search.side, search.prove, lambda _: later_first.children[2]
        )

    def case(goal: Goal) -> Proof | None:
        return inductively(goal) if (n >= later) in goal.hypotheses else search.prove(goal)

    if not count:
        return inductively(work.goal)
    return cases.among(work.goal, (n >= later, *[Eq(n, normal(start + j)) for j in range(count)]), case, work)


def _skip(_: Goal) -> Proof:
    return Proof("assumption")


def _step(before: Goal, n: Term, work: Work) -> Proof | None:
    premise = And(*[h for h in before.hypotheses if n in h.free])
    if premise != b.TRUE:
        work.detach(b.Implies(premise, before.conclusion))
    for term in operations_in(before.conclusion):
        if not term.loose and n in term.free:
            _unfold(work, term, n)
    assumed, names = before.conclusion, []
    # Once named, a sum is not taken apart by the normal form.
    for term in reversed(operations_in(assumed)):
        if not term.loose and term in operations_in(assumed):
            names.append(fresh("total", REAL, *work.goal.terms))
            work.step("abbreviate", (names[-1], term))
            work.forget(Eq(names[-1], term))
            assumed = replace(assumed, {term: names[-1]})
    others = Work(work.search, Goal(tuple(h for h in work.goal.hypotheses if h != assumed), assumed))
    is_linear = False
    for factor in dict.fromkeys(_factors(others.formal_laws(), assumed, work.goal.conclusion, names)):
        rest = gap_of(work.goal.conclusion) - factor * gap_of(assumed)
        plainly = names and normal(rest).free.isdisjoint(names)
        rest = normal(rest) if plainly else A.written(others.consult(methodcaller("ratio", rest))[0])
        is_linear |= rest.free.isdisjoint(names)
        if rest.free.isdisjoint(names) and work.achieves(_by_combination, others.goal, factor, rest):
            return Proof("assumption")
    return (
        work.search.limited(work.search.plain.prove, work.goal, Allowance.FIRST_TRY)
        if names and not is_linear
        else None
    )


def _unfold(work: Work, term: Term, n: Term) -> None:
    """Write a sum or a product at n + 1 in terms of itself at n."""
    old = Ranged.of(work, term)
    new = Ranged.of(work, substitute(term, {n: n + 1}))
    method = _more_factors if old.op == "product" else _more_terms if _slides(term, n) else _by_recurrence
    work.rewrite(new.term, value_in(work.attempt(method, new, old)))


def _more_terms(work: Work, new: Ranged, old: Ranged) -> Term:
    moved = new
    if new.body != old.body:
        new.law(work, "shift", f=new.f, j=-1)
        moved = old.but(low=new.low + 1, high=new.high + 1)
    return Eq(new.term, old.term + difference(work, moved, old))


def _more_factors(work: Work, new: Ranged, old: Ranged) -> Term:
    need(new.low == old.low and new.body == old.body)
    r, later = new, b.ONE
    for _ in range(need(whole_gap(new.high, old.high))):
        last, rest = peel(work, r, first=False)
        work.step("congruence", (make("mul", r.term, later), make("mul", rest.term * last, later)))
        r, later = rest, last * later
    return Eq(new.term, old.term * later)


def _by_recurrence(work: Work, new: Ranged, old: Ranged) -> Term:
    """Zeilberger's method, to the first order: the new term is a multiple of the old, plus a difference."""
    need(old.op == "sum" and old.is_finite)
    laws, k, common = work.supposing(old.inside).formal_laws(), old.x, old.but(body=new.body)
    f = laws.ratio(new.body)
    multiple = need(gosper.quotient(laws, laws.ratio(old.body), f, k))
    antidifference, (c,) = need(gosper.reduction(laws, f, k, [multiple]))
    g = old.but(body=A.written(antidifference))
    steps = old.but(body=g.at(k + 1) - g.body)
    parts = [
        (b.ONE, steps.body, value_in(sums.telescoped(work, steps, g))),
        (A.written(c), old.body, old.term),
    ]
    return Eq(new.term, combine(work, common, parts) + difference(work, new, common))


def _factors(laws: Laws, assumed: Term, wanted: Term, names: list[Term]) -> Iterator[Term]:
    """The multiples of the hypothesis that cancel one of its sums or sides in the conclusion."""
    gaps = [laws.ratio(gap_of(statement)) for statement in (assumed, wanted)]
    for atom in names or [atom for atom in gaps[0].atoms if atom.op in ("gamma", "pow", "exp")][:3]:
        old, new = (A.coefficients(gap, atom) for gap in gaps)
        if old and new and len(old) == len(new) == 2:
            yield A.written(laws.tidy(new[1] / old[1]))
    for earlier, later in zip(assumed.args, wanted.args, strict=True):
        if not names and laws.ratio(earlier):
            yield A.written(laws.ratio(later / earlier))
    if names or not any(t.op in ("binomial", "factorial", "gamma") for t in subterms(wanted)):
        yield b.ONE


def _by_combination(work: Work, earlier: Goal, factor: Term, rest: Term) -> Term:
    """The conclusion's gap is a multiple of the earlier one's, and a rest that has the right sign."""
    search, wanted = work.search, work.goal.conclusion
    old, new = gap_of(earlier.conclusion), gap_of(wanted)

    def unaided(goal: Goal, tactic: Tactic = search.termwise) -> Proof | None:
        proof = tactic(earlier.show(goal.conclusion))
        return proof and kept(earlier.hypotheses, proof)

    if wanted.op == "eq":
        work.show(Eq(rest, 0), partial(unaided, tactic=search.side_by_side))
        work.step("congruence", (make("mul", factor, old), make("mul", factor, 0)))
    else:
        need(search.plausible(earlier.show(And(rest >= 0, factor >= 0))))
        work.show(And(factor > 0 if wanted.op in ("lt", "gt") else factor >= 0, rest >= 0), unaided)
        add_fact(work, "sign_of_combination", c=factor, x=old, r=rest, y=new)
    work.show(Eq(new, factor * old + rest), unaided)
    return wanted
