"""From a goal that compares algebraic expressions to its certificate."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.certificates import MAX_ROOT
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.terms import Term
from proofbook.search.core.budget import Budget
from proofbook.search.core.steps import Stuck, need, outcome
from proofbook.search.inequalities.shapes import is_comparison, unknowns
from proofbook.search.positivity.radicals import define_root
from proofbook.search.positivity.reduction import Depth, cleared, define_reciprocal, lowered, nonzero, sign_of
from proofbook.search.positivity.setting import Setting
from proofbook.search.positivity.signs import (
    SYMBOLS,
    Equation,
    Poly,
    Sign,
    SignedSquare,
    Writer,
    derived,
    equation_of,
    product,
    symbols_in,
)
from proofbook.search.positivity.tangents import by_tangents


def _gap(comparison: Term) -> Term:
    left, right = comparison.args
    return right - left if comparison.op in ("le", "lt") else left - right


def _positive_radicand(setting: Setting, radicand: Poly) -> Sign | None:
    """The hypothesis that a root is defined would hide that it is positive, so it gives way to a proof."""
    others = [sign for sign in setting.signs if sign.poly != radicand]
    found = sign_of(replace(setting, signs=others, answers={}), radicand)
    if found is None or found.op != "gt":
        return None
    setting.signs, setting.answers = [*others, found], {}
    return found


def _define(setting: Setting, number: int, stated: dict[Term, Term]) -> None:
    """Raises `Stuck` if a reciprocal or a root is not known to be defined. It is then only an unknown."""
    atom = setting.atoms[number]
    if atom.op == "div":
        below = setting.read(atom.args[1])
        source = stated.get(normal(b.Ne(atom.args[1], 0)))
        condition = nonzero(setting, below) if source is None else Sign("ne", below, source=source)
        define_reciprocal(setting, number, below, condition)
        return
    exponent = atom.args[1].data if atom.op == "pow" and atom.args[1].op == "num" else 0
    need(atom.op == "sqrt" or 0 < exponent < MAX_ROOT >= exponent.denominator > 1)
    base, source = setting.read(atom.args[0]), stated.get(normal(atom.args[0] >= 0))
    given = None if source is None else Sign("ge", base, source=source)
    condition = need(_positive_radicand(setting, base) or given or sign_of(setting, base))
    order, power = (2, 1) if atom.op == "sqrt" else (exponent.denominator, exponent.numerator)
    define_root(setting, number, order, base**power, condition)


def _simplified(setting: Setting, equation: Equation) -> Equation:
    """Without denominators, and times its conjugate if it has the square root of a number."""
    _, multipliers, rest = cleared(setting, equation.poly)
    equation = equation.times(product(sign.poly for sign in multipliers)).plus(rest.times(-1))
    for number in symbols_in(equation.poly):
        root = setting.roots.get(number)
        if root and root.order == 2 and root.radicand.is_constant():
            images = [-x if place == number else x for place, x in enumerate(SYMBOLS)]
            equation = equation.times(equation.poly.compose(*images))
            equation = equation.plus(lowered(setting, equation.poly)[1].times(-1))
    return equation


def _setting_of(goal: Goal, budget: Budget) -> tuple[Setting, Poly]:
    setting = Setting(budget)
    wanted = setting.read(_gap(goal.conclusion))
    own = set(unknowns(goal.conclusion))
    near = own.union(
        *[unknowns(h) for h in goal.hypotheses if h.op == "eq" and not own.isdisjoint(unknowns(h))]
    )
    comparisons = [
        h for h in goal.hypotheses if is_comparison(h) and h.op != "ne" and near.issuperset(unknowns(h))
    ]
    # A strict comparison goes before a weak one of the same polynomial.
    for h in sorted(comparisons, key=lambda h: h.op in ("le", "ge")):
        with suppress(Stuck):
            sign = Sign({"le": "ge", "lt": "gt"}.get(h.op, h.op), setting.read(_gap(h)), source=h)
            if sign.op == "eq" and sign.poly:
                setting.equations.append(equation_of(sign))
            elif not sign.poly.is_constant() and all(sign.poly != x.poly for x in setting.signs):
                setting.signs.append(sign)
    for atom in setting.atoms:
        for part in atom.args if atom.op in ("div", "sqrt", "pow") else ():
            setting.read(part)
    stated = {normal(h): h for h in goal.hypotheses}
    for atom in sorted(setting.atoms, key=lambda atom: atom.size):
        with suppress(Stuck):
            _define(setting, setting.atoms.index(atom), stated)
    setting.answers.clear()
    setting.equations = [_simplified(setting, equation) for equation in setting.equations]
    for sign in list(setting.signs):
        numerator, multipliers, rest = cleared(setting, sign.poly)
        if multipliers and not numerator.is_constant():
            setting.signs.append(
                derived(numerator, [SignedSquare(1, (sign, *multipliers)), *rest.times(-1).parts])
            )
    setting.answers.clear()
    return setting, wanted


def _against_a_hypothesis(setting: Setting, denial: Sign, depth: Depth) -> list[SignedSquare]:
    """A linear conclusion is better supposed false, to show that a curved hypothesis then fails."""
    need(denial.poly.total_degree() == 1 and not any(map(setting.is_defined, symbols_in(denial.poly))))
    known = [(x.poly, [SignedSquare(1, (x,))]) for x in setting.signs]
    known += [(x.poly, list(x.parts)) for both in setting.equations for x in (both, both.times(-1))]
    linear = [x for x in (*setting.signs, denial) if x.poly.total_degree() == 1]
    supposing = replace(setting, signs=linear, equations=[], answers={})
    for poly, summands in known:
        if poly.total_degree() > 1 and (found := sign_of(supposing, -poly, depth)):
            contradiction = [SignedSquare(1, (found,)), *summands]
            if any(summand.is_strict for summand in contradiction):
                return contradiction
    raise Stuck


def _proof(goal: Goal, budget: Budget, depth: Depth) -> Proof:
    setting, wanted = _setting_of(goal, budget)
    found = outcome(partial(sign_of, setting, wanted, depth))
    if found is None and depth == Depth.CONES:
        found = by_tangents(setting, wanted)
    denial = Sign("ge" if goal.conclusion.op in ("lt", "gt") else "gt", -wanted)
    if found is None or "gt" not in (found.op, denial.op):
        return Writer(setting.atoms).proof(_against_a_hypothesis(setting, denial, depth))
    return Writer(setting.atoms).proof([SignedSquare(1, (found,)), SignedSquare(1, (denial,))])


def by_positivity(goal: Goal, budget: Budget, depth: Depth) -> Proof | None:
    """For a conclusion with <, <=, > or >=. Whatever is not a quotient or a root is an unknown."""
    return outcome(partial(_proof, goal, budget, depth))
