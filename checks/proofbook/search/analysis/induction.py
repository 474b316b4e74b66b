"""Induction on an integer in a limit, an exponent or a factorial."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from operator import methodcaller

from proofbook.kernel import Goal, Proof
from proofbook.kernel.facts.integers import sign_of_combination
from proofbook.kernel.normal import normal
from proofbook.kernel.ranges import ranges_under
from proofbook.language import build as b
from proofbook.language.build import And, Eq
from proofbook.language.sorts import INT, REAL
from proofbook.language.terms import Term, fresh, make, num, replace, substitute, subterms, variables
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import cases, operations_in
from proofbook.search.analysis.ranged import Ranged, difference, gap_of, peel, whole_gap
from proofbook.search.analysis.work import Laws, Work, need
from proofbook.search.inequalities.shapes import solved
from proofbook.search.inequalities.solver import kept
from proofbook.search.tactics import by

# How many first cases are checked apart, at each try, before the step takes over.
FIRST_CASES = (0, 1, 3, 7)
_COUNTING = ("pow", "factorial", "gamma", "binomial")


def _counters(wanted: Term) -> list[Term]:
    """Each sum must be able to follow the variable by its limits alone."""
    ranged = [term for term in operations_in(wanted) if not term.loose]
    if ranged:
        limits = [n for term in ranged if term.op in ("sum", "product") for n in variables(term.args[2])]
        found = [n for n in limits if all(n not in term.args[0].free or _slides(term, n) for term in ranged)]
    else:
        places = [t.args[0 if t.op == "binomial" else -1] for t in subterms(wanted) if t.op in _COUNTING]
        found = [n for place in places for n in variables(place)]
    return [n for n in dict.fromkeys(found) if n.sort == INT]


def _slides(term: Term, n: Term) -> bool:
    """Whether the body depends on n only through the sum of n and the index."""
    k = fresh("k", INT, term)
    return term.op == "sum" and n not in normal(term.args[0](k - n)).free


def _starts(work: Work, n: Term) -> Iterator[Term]:
    context = work.search.context(work.goal)
    for hypothesis in context:
        line = solved(hypothesis, n) if n in hypothesis.free else None
        if line and line.relation in ("ge", "gt") and line.slope.op == "num" and line.slope.data > 0:
            if line.root.sort == INT and line.root.free:
                yield normal(line.root + int(line.relation == "gt"))
    low = ranges_under(context).of(n).low
    if not isinstance(low, float):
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
    return work.search.limited(work.search.plain.prove, work.goal, 300) if names and not is_linear else None


def _unfold(work: Work, term: Term, n: Term) -> None:
    """Write a sum or a product at n + 1 in terms of itself at n."""
    following = substitute(term, {n: n + 1})
    old, new = Ranged.of(work, term), Ranged.of(work, following)

    def relation(sheet: Work) -> Term:
        r = new
        if n in old.body.free:
            r.law(sheet, "shift", f=r.f, j=-1)
            r = old.but(low=r.low + 1, high=r.high + 1)
        if r.op == "sum":
            return Eq(following, term + difference(sheet, r, old))
        need(r.low == old.low)
        factors: list[Term] = []
        for _ in range(need(whole_gap(r.high, old.high))):
            last, rest = peel(sheet, r, first=False)
            sheet.step(
                "congruence",
                (
                    make("mul", r.term, b.product_of(factors)),
                    make("mul", rest.term * last, b.product_of(factors)),
                ),
            )
            factors, r = [*factors, last], rest
        return Eq(following, term * b.product_of(factors))

    work.rewrite(*need(work.attempt(relation)).args)


def _factors(laws: Laws, assumed: Term, wanted: Term, names: list[Term]) -> Iterator[Term]:
    """The multiples of the hypothesis that cancel one of its sums, or else one of its sides, in the conclusion."""
    gaps = [laws.ratio(gap_of(statement)) for statement in (assumed, wanted)]
    for atom in names or [atom for atom in gaps[0].atoms if atom.op in ("gamma", "pow", "exp")][:3]:
        old, new = (A.coefficients(gap, atom) for gap in gaps)
        if old and new and len(old) == len(new) == 2:
            yield A.written(laws.tidy(new[1] / old[1]))
    for earlier, later in zip(assumed.args, wanted.args, strict=True):
        if not names and laws.ratio(earlier):
            yield A.written(laws.ratio(later / earlier))
    yield b.ONE


def _by_combination(work: Work, earlier: Goal, factor: Term, rest: Term) -> Term:
    """The conclusion's gap is a multiple of the earlier one's, and a rest that has the right sign."""
    search, wanted = work.search, work.goal.conclusion
    old, new = gap_of(earlier.conclusion), gap_of(wanted)

    def unaided(goal: Goal) -> Proof | None:
        proof = search.termwise(earlier.show(goal.conclusion))
        return proof and kept(earlier.hypotheses, proof)

    if wanted.op == "eq":
        work.show(Eq(rest, 0), unaided)
        work.step("congruence", (make("mul", factor, old), make("mul", factor, 0)))
    else:
        need(search.plausible(earlier.show(And(rest >= 0, factor >= 0))))
        work.show(And(factor > 0 if wanted.op in ("lt", "gt") else factor >= 0, rest >= 0), unaided)
        work.fact(sign_of_combination, c=factor, x=old, r=rest, y=new)
    work.show(Eq(new, factor * old + rest), unaided)
    return wanted
