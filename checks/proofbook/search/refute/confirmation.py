"""Has the kernel confirm that a formula holds at a point, whatever the sorts of the point's values.

The normal form spells out finite laws, short sums and small arrays, and ball arithmetic settles what is
left. A statement on all the entries of a table is split into its few cases. The rest goes to the prover.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from flint import ctx

from proofbook.kernel import Goal, Point, Proof, Refusal
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.enclosures.enclosure import Encloser, closed_truth
from proofbook.kernel.logic.instances import Sorts, Values
from proofbook.kernel.verdicts import point_goal
from proofbook.language.build import FALSE, TRUE, Eq, conjuncts
from proofbook.language.memory import remembered
from proofbook.language.signature import RELATIONS
from proofbook.language.sorts import BOOL, INFINITE, INT, REAL, SortError, is_number
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, fresh, make, num, substitute, variables
from proofbook.numerics.reals import to_float
from proofbook.search.core.budget import Allowance, Budget
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, apart, by, detach, take_apart
from proofbook.search.engine import prove
from proofbook.search.inequalities.solver import is_linear, linear
from proofbook.search.refute.meter import Meter

# Gives a value at which a closed `lam` may hold.
Finder = Callable[[Term], Term | None]

_PLACES = range(-4, 14)
_STEPS_A_UNIT, _MOST_STEPS, _NODES_A_UNIT = 300, 40_000, 150


@remembered(1 << 12)
def _nesting(term: Term) -> int:
    """How deeply quantifiers are nested."""
    return (term.op in ("forall", "exists")) + max(map(_nesting, term.args), default=0)


@remembered(1 << 12)
def _is_arithmetic(term: Term) -> bool:
    """Whether a term is about numbers alone, with no laws, arrays or unknown functions."""
    if term.op == "lam":
        return is_number(term.data) and _is_arithmetic(term.args[0])
    is_number_like = is_number(term.sort) or term.sort in (BOOL, INFINITE)
    return is_number_like and all(map(_is_arithmetic, term.args))


def _has_binder(term: Term) -> bool:
    return any(part.op == "lam" for part in subterms(term))


def _tells(statement: Term) -> bool:
    return _has_binder(statement) or not _is_arithmetic(statement)


def _steps(statement: Term, index: Term) -> range:
    """The values of an index between which the tables in a normal statement change."""
    places = []
    for part in subterms(statement, closed=False):
        test = part.args[0] if part.op == "ite" else TRUE
        if test.free == {index} and not test.loose and is_linear(test):
            truths = [normal(substitute(test, {index: num(k)})) for k in _PLACES]
            places += [_PLACES[k] for k in range(1, len(truths)) if truths[k] != truths[k - 1]]
    return range(min(places), max(min(places) + 1, *places)) if places else range(0)


def _spelt_out(statement: Term) -> Term:
    """A statement with the same normal form, and with its logic as it was written."""
    if _is_arithmetic(statement):
        return statement
    if statement.op in ("and", "or", "not", "implies"):
        return statement.with_args(map(_spelt_out, statement.args))
    if statement.op in RELATIONS and is_number(statement.args[0].sort):
        return statement.with_args(map(normal, statement.args))
    return normal(statement)


class _Confirmer:
    def __init__(self, budget: Budget, finder: Finder | None) -> None:
        self.budget, self.finder = budget, finder

    def truth(self, statement: Term) -> bool | None:
        """As the rule `evaluate` would find it. Quantifiers can be dear to cover, so they get a trial run."""
        if not _nesting(statement):
            return closed_truth(statement)
        over_reals = any(t.op == "lam" and t.data != INT for t in subterms(statement, closed=False))
        if not _is_arithmetic(statement) or (over_reals and _nesting(statement) > 1):
            return None
        encloser = Encloser({}, _MOST_STEPS)
        with ctx.workprec(64):
            answer = encloser.truth(statement)
        self.budget.spend((_MOST_STEPS - encloser.steps) // _STEPS_A_UNIT)
        return answer

    def whole(self, goal: Goal) -> Proof | None:
        if goal.conclusion.op != "and":
            return self.part(goal)
        if not _nesting(goal.conclusion) and (truth := closed_truth(goal.conclusion)) is not None:
            return Proof("evaluate") if truth else None
        return take_apart(goal, self.part)

    def part(self, goal: Goal) -> Proof | None:
        """Of the earlier parts, only those that say that something exists are of use."""
        useful = tuple(h for h in goal.hypotheses if not _nesting(h) and _tells(normal(h)))
        return apart(Goal(useful, goal.conclusion), self.closed)

    def closed(self, goal: Goal) -> Proof | None:
        wanted = goal.conclusion
        if not _nesting(wanted) and (truth := closed_truth(wanted)) is not None:
            return Proof("evaluate") if truth else None
        simple = normal(wanted)
        self.budget.spend(1 + min(simple.size + wanted.size, 3000) // _NODES_A_UNIT)
        if (proof := by(goal, "assumption")) or simple == FALSE:
            return proof
        if (truth := self.truth(simple)) is not None:
            return Proof("restate", (simple,), (Proof("evaluate"),)) if truth else None
        if wanted.op == "and":
            return take_apart(goal, self.part)
        if wanted.op == "exists" and self.finder and (value := self.finder(wanted.args[0])) is not None:
            return by(goal, "exhibit", (value,), self.whole)
        if wanted.op == "forall":
            return take_apart(goal, self.in_general)
        suprema = [t for t in subterms(simple) if t.op in ("sup", "has_sup") and t.args[0].data == REAL]
        for supremum in sorted(suprema, key=lambda term: term.size):
            if supremum.op == "sup" or supremum not in goal.hypotheses:
                if proof := by(goal, "restate", (simple,), partial(self.by_greatest_entry, supremum)):
                    return proof
                break
        if not _has_binder(simple):
            return self.by_equality(simple, goal) or self.proved(goal)
        if simple.op == "and" or (wanted.op == "almost" and simple.op == "forall"):
            return by(goal, "restate", (simple,), self.closed)
        return self.by_order(goal) or self.proved(goal)

    def by_order(self, goal: Goal) -> Proof | None:
        """Two means differ because one is the greater, and bounds are easier to prove."""
        wanted = goal.conclusion
        relation = wanted.args[0] if wanted.op == "not" else wanted
        is_apart = relation.op == ("eq" if wanted.op == "not" else "ne") and is_number(relation.args[0].sort)
        if not is_apart or _is_arithmetic(relation):
            return None
        meter = Meter(self.budget)
        left, right = (meter.value(side, {}) for side in relation.args)
        meter.pay()
        if left is None or right is None:
            return None
        order = make("lt" if to_float(left) < to_float(right) else "gt", *relation.args)
        return by(goal, "cut", (order,), self.proved, partial(linear, budget=self.budget))

    def by_greatest_entry(self, table: Term, goal: Goal) -> Proof | None:
        """A table has a greatest entry. Put it in the place of the table's supremum."""
        member, height = table.args
        places = [num(k) for k in range(1, _PLACES.stop) if closed_truth(normal(call(member, num(k))))]
        heights = {x: Meter(self.budget).value(call(height, x), {}) for x in places}
        if not places or None in heights.values():
            return None
        best = max(places, key=lambda x: to_float(heights[x]))
        forward, supremum, value = Forward(goal), make("sup", member, height), normal(call(height, best))

        def condition(part: Goal) -> Proof | None:
            if part.conclusion.op == "exists":
                return by(part, "exhibit", (best,), self.closed)
            return by(part, "assumption") or apart(Goal((), part.conclusion), self.closed)

        for name, values in (("sup_is_least", {"c": value}), ("sup_is_upper_bound", {"y": best})):
            implication = add_fact(forward, name, p=member, f=height, **values)
            if not all(forward.have(part, condition) for part in conjuncts(implication.args[0])):
                return None
            detach(forward, implication)
        bounds = Goal((supremum <= value, call(height, best) <= supremum), Eq(supremum, value))
        if proof := apart(bounds, partial(linear, budget=self.budget)):
            forward.step("rewrite", (supremum, value), proof)
            forward.step("keep", (tuple(h for h in forward.goal.hypotheses if h.op == "has_sup"),))
        return proof and forward.finish(self.closed(forward.goal))

    def proved(self, goal: Goal) -> Proof | None:
        """By the prover. If the normal form leaves only numbers, each entry of a vector becomes one more."""
        if _is_arithmetic(goal.conclusion) and all(map(_is_arithmetic, goal.hypotheses)):
            return prove(goal, self.budget)
        forward = Forward(goal)
        for hypothesis in goal.hypotheses:
            forward.have(_spelt_out(hypothesis), partial(by, rule="assumption"))
        forward.step("restate", (_spelt_out(goal.conclusion),))
        for entry in [t for t in subterms(*forward.goal.terms) if t.op == "component" and t.free]:
            if entry.args[0].op == "var":
                forward.step("abbreviate", (fresh("u", REAL, *forward.goal.terms), entry))
        if not _is_arithmetic(forward.goal.conclusion):
            return prove(goal, self.budget)
        forward.step("keep", (tuple(filter(_is_arithmetic, forward.goal.hypotheses)),))
        return forward.finish(prove(forward.goal, self.budget))

    def by_equality(self, simple: Term, goal: Goal) -> Proof | None:
        """If no precision parts two plain numbers, they are likely to be equal."""
        for relation in dict.fromkeys([goal.conclusion, simple]):
            relation = relation.args[0] if relation.op == "not" else relation
            if relation.op in ("lt", "le", "gt", "ge") and not _has_binder(relation):
                tactics = self.proved, partial(linear, budget=self.budget)
                return by(goal, "cut", (Eq(*relation.args),), *tactics)
        return None

    def in_general(self, goal: Goal) -> Proof | None:
        """A statement with free variables. For an integer, by cases on where it lies in the tables."""
        wanted = goal.conclusion
        self.budget.spend()
        if proof := by(goal, "assumption"):
            return proof
        if wanted.op == "forall" or (wanted.op in ("implies", "and") and _nesting(wanted)):
            return take_apart(goal, self.in_general)
        if not wanted.free:
            return apart(Goal((), wanted), self.closed) or linear(goal, self.budget)
        simple = normal(wanted)
        for index in variables(simple):
            if index.sort == INT and (steps := _steps(simple, index)):
                return by(goal, "restate", (simple,), partial(self.by_steps, index, steps, True))
        if wanted.op in ("implies", "and"):
            return take_apart(goal, self.in_general)
        return self.proved(goal)

    def by_steps(self, index: Term, steps: range, is_first: bool, goal: Goal) -> Proof | None:
        """The index is below all the steps, or at one of them, or above them all."""
        if is_first:
            below, rest = (
                partial(self.beyond, index, steps.start - 1),
                partial(self.by_steps, index, steps, False),
            )
            return by(goal, "cases", (index < steps.start,), below, rest)
        if not steps:
            return self.beyond(index, steps.stop, goal)

        def at_the_step(case: Goal) -> Proof | None:
            return by(
                case, "rewrite", (index, num(steps.start)), partial(by, rule="assumption"), self.in_general
            )

        rest = partial(self.by_steps, index, range(steps.start + 1, steps.stop), False)
        return by(goal, "cases", (Eq(index, steps.start),), at_the_step, rest)

    def beyond(self, index: Term, typical: int, goal: Goal) -> Proof | None:
        """Where every table on this index has reached its end, put that end in its place."""
        forward, choices = Forward(goal), {}
        for part in subterms(goal.conclusion):
            if part.op == "ite" and part.args[0].free == {index}:
                holds = normal(substitute(part.args[0], {index: num(typical)})) == TRUE
                choices[part] = part.args[1 if holds else 2]
        known = tuple(h for h in goal.hypotheses if h.free == {index})
        for table, end in choices.items():
            if table in set(subterms(forward.goal.conclusion)):
                proof = apart(Goal(known, Eq(table, end)), self.by_integers)
                if proof is None:
                    return None
                forward.step("rewrite", (table, end), proof)
        if _steps(normal(forward.goal.conclusion), index):
            return forward.finish(prove(forward.goal, self.budget))
        return forward.finish(self.in_general(forward.goal))

    def by_integers(self, goal: Goal) -> Proof | None:
        return linear(goal, self.budget) or prove(goal, self.budget)


def confirm(
    formula: Term,
    values: Values,
    budget: Budget,
    sorts: Sorts = (),
    finder: Finder | None = None,
    work: int = Allowance.CONFIRMATION,
) -> Point | None:
    """The point, with a proof that `formula` holds there. `finder` gives what the formula says exists."""
    budget.spend(1)
    with suppress(Refusal, SortError), budget.at_most(work):
        proof = _Confirmer(budget, finder).whole(point_goal(formula, values, sorts))
        return Point(values, proof, sorts) if proof else None
    return None
