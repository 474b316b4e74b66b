"""Comparisons with binomial coefficients, factorials and whole powers, and no sum."""

from __future__ import annotations

import math
from collections.abc import Callable

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.ratios import Ratio, multiplied
from proofbook.kernel.enclosures.ranges import ranges_under
from proofbook.kernel.facts import integers as Z
from proofbook.language import build as b
from proofbook.language.build import And, Eq
from proofbook.language.sorts import INT, REAL
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, fresh, make, replace, variables
from proofbook.search.analysis import algebra as A
from proofbook.search.analysis import cases, counts
from proofbook.search.analysis.binomials import by_binomial_bounds, by_recurrences
from proofbook.search.analysis.induction import by_induction
from proofbook.search.analysis.ranged import gap_of
from proofbook.search.analysis.work import Laws, Work
from proofbook.search.core.budget import Allowance
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Tactic, by, need
from proofbook.search.inequalities.shapes import is_comparison, is_transcendental

MAX_CASES = 24
MAX_MODULUS = 6
MAX_NESTING = 4


def prove(work: Work) -> Proof | None:
    search = work.search
    if not is_comparison(work.goal.conclusion) or search.active.count(prove) > MAX_NESTING:
        return _plainly(work)
    # Most of these goals are easy, and should not pay for the methods below.
    if found := search.limited(search.plain.prove, work.goal, Allowance.GLANCE):
        return found
    cases.prepare(work)
    goal = work.goal
    need(search.plausible(goal) or search.quick(goal.show(b.FALSE)) is not None)
    methods = [(_by_algebraic_core, 0.6), (_by_exponential_term, 0.2)]
    if _binomials(goal):
        methods += [
            (_at_the_edges, 0.95),
            (_without_factorials, 0.5),
            (_at_a_glance, 1),
            (by_recurrences, 0.3),
            (by_binomial_bounds, 0.5),
        ]
        methods += [(by_induction, 0.7), (_simplified, 0.8), (_by_parity, 0.5), (_one_by_one, 0.5)]
    else:
        methods += [(_at_a_glance, 1), (_with_power_named, 0.3), (_by_parity, 0.3), (by_induction, 0.1)]
        methods += [
            (_plainly, 0.7),
            (by_induction, 0.6),
            (_simplified, 0.4),
            (_one_by_one, 0.5),
            (_at_the_edges, 0.8),
        ]
    for method, share in methods:
        if found := search.run(method, goal, share):
            return found
    return search.plain.prove(goal)


def _plainly(work: Work) -> Proof | None:
    return work.search.plain.prove(work.goal)


def _at_a_glance(work: Work) -> Proof | None:
    return work.search.limited(work.search.plain.prove, work.goal, Allowance.SIDE)


def _binomials(goal: Goal) -> list[Term]:
    return [t for t in subterms(goal.conclusion) if t.op == "binomial"]


def _simplified(work: Work, allows: Callable[[Term], bool] = lambda _: True) -> Proof | None:
    """With binomial coefficients as factorials, and without the factors whose sign is plain."""
    wanted, laws = work.goal.conclusion, Laws(work.known, work.search.budget)
    need(wanted.op not in ("eq", "ne"))
    constant, factors = laws.ratio(gap_of(wanted)).factors
    strict = wanted.op in ("lt", "gt")
    signed = [
        (p, k, laws.sign(p, strict or k < 0) if p.as_atom is not None or k < 0 else 0) for p, k in factors
    ]
    outside = A.written(multiplied([(p * sign) ** k for p, k, sign in signed if sign]))
    core = A.written(multiplied([(Ratio.of(sign) if sign else p) ** k for p, k, sign in signed]) * constant)
    need(all(t.op != "binomial" and allows(t) for t in subterms(core)))
    work.show(make("gt" if strict else "ge", core, 0), work.search.plain.prove)
    work.show(And(make("gt" if strict else "ge", outside, 0), Eq(gap_of(wanted), outside * core)))
    add_fact(work, "sign_of_combination", c=outside, x=core, r=0, y=gap_of(wanted))
    return work.linearly(work.goal)


def _without_factorials(work: Work) -> Proof | None:
    return _simplified(work, lambda term: term.op != "gamma")


def _by_algebraic_core(work: Work) -> Proof | None:
    return _simplified(work, lambda term: not counts(term) and not is_transcendental(term))


def _by_exponential_term(work: Work) -> Proof | None:
    inner = list(subterms(work.goal.conclusion))
    for x, n in [t.args for t in inner if t.op == "pow" and t.args[1].sort == INT]:
        if b.factorial(n) in inner and b.exp(x) in inner:
            work.use(Z.exp_term_bound, x=x, n=n)
            return _plainly(work)
    return None


def _with_power_named(work: Work) -> Proof | None:
    """If an integer occurs in one power alone, that power may as well be any number of its size."""
    wanted, name = work.goal.conclusion, fresh("power", REAL, *work.goal.terms)
    powers = [t for t in subterms(wanted) if t.op == "pow" and t.args[1].free]
    need(len(powers) == 1 and replace(wanted, {powers[0]: name}).free.isdisjoint(powers[0].args[1].free))
    for bound in (powers[0] > 0, powers[0] >= 0, powers[0] <= 1, powers[0] >= 1):
        work.have(bound, work.search.quick)
    work.step("abbreviate", (name, powers[0]))
    work.forget(Eq(name, powers[0]))
    return _plainly(work)


def _by_parity(work: Work) -> Proof | None:
    """By the remainder of an integer that is in a power of -1, or is divided and rounded."""
    laws = work.formal_laws()
    atoms = [atom for side in work.goal.conclusion.args for atom in laws.ratio(side).atoms]
    divided = [atom.args[1] / 2 for atom in atoms if atom.op == "pow" and atom.args[0] == -b.ONE]
    divided += [atom.args[0] for atom in atoms if atom.op in ("floor", "ceiling")]
    quotients = [
        q
        for q in map(laws.ratio, divided)
        if q.is_polynomial and all(a.sort == INT and a.op == "var" for a in q.atoms)
    ]
    modulus = math.lcm(*[c.denominator for q in quotients for c in q.top.values()])
    need(1 < modulus <= MAX_MODULUS)
    n, m = quotients[0].atoms[0], fresh("m", INT, *work.goal.terms)
    work.step("abbreviate", (m, b.floor(n / modulus)))
    work.show(b.between(n, modulus * m, modulus * m + modulus - 1), work.search.plain.prove)
    work.forget(Eq(m, b.floor(n / modulus)))

    def case(sheet: Work) -> Proof | None:
        sheet.rewrite(n, sheet.goal.hypotheses[-1].args[1])
        return sheet.search.prove(sheet.goal)

    alternatives = tuple(Eq(n, modulus * m + j) for j in range(modulus))
    return cases.among(work.goal, alternatives, lambda goal: work.search.run(case, goal), work)


def _one_by_one(work: Work) -> Proof | None:
    known = ranges_under(work.goal.hypotheses)
    for n in variables(work.goal.conclusion):
        low, high = known.of(n)[:2]
        if n.sort == INT and known.of(n).is_bounded and 0 < high - low < MAX_CASES:
            values = tuple(Eq(n, k) for k in range(int(low), int(high) + 1))
            return cases.among(work.goal, values, _settled(work), work)
    return None


def _settled(work: Work) -> Tactic:
    def after_substituting(sheet: Work) -> Proof | None:
        cases.prepare(sheet)
        return by(sheet.goal, "evaluate") or sheet.search.prove(sheet.goal)

    return lambda goal: work.search.run(after_substituting, goal)


def _at_the_edges(work: Work) -> Proof | None:
    """Treat apart the value at which the base of a power is 0, since the laws of powers fail there."""
    bases = [t.args[0] for t in subterms(work.goal.conclusion) if t.op == "pow" and t.args[1].free]
    for base in bases:
        for p, _ in work.formal_laws().ratio(base).factors[1]:
            if p.is_whole and not work.known(p.term > 0) and work.known(p.term >= 0):
                return cases.among(work.goal, (p.term > 0, Eq(p.term, 0)), _settled(work), work)
    return None
