"""The rules of classical logic with equality, and induction over the integers."""

from __future__ import annotations

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.logic.goals import Goal, require, require_hypothesis, require_new
from proofbook.kernel.logic.instances import require_value
from proofbook.language.build import FALSE, TRUE, And, Eq, ForAll, Iff, Implies, Not, conjuncts
from proofbook.language.memory import remembered
from proofbook.language.sorts import BOOL, INT, is_value
from proofbook.language.terms import Term, call, open_lam, replace, substitute


@remembered(1 << 14)
def _normal_parts(statement: Term) -> frozenset[Term]:
    return frozenset(conjuncts(normal(statement)))


def assumption(goal: Goal) -> list[Goal]:
    """The conclusion is among the hypotheses, up to normal form."""
    missing = set(conjuncts(goal.conclusion)).difference(goal.hypotheses)
    wanted = set().union(*map(_normal_parts, missing))
    # The latest is the likeliest, and the others then need no normal form.
    for known in map(_normal_parts, reversed(goal.hypotheses) if wanted else ()):
        wanted -= known
        if not wanted or FALSE in known:
            return []
    require(not wanted, "the conclusion is not among the hypotheses")
    return []


def cut(goal: Goal, statement: Term) -> list[Goal]:
    """Prove a statement, then use it."""
    require(statement.sort == BOOL, "only a statement can be proved")
    return [goal.show(statement), goal.assume(statement)]


def cases(goal: Goal, statement: Term) -> list[Goal]:
    """Prove the goal where a statement holds, and where it does not."""
    return [goal.assume(statement), goal.assume(Not(statement))]


def split(goal: Goal) -> list[Goal]:
    """Prove each part of a conjunction, using the parts before it."""
    parts = list(conjuncts(goal.conclusion))
    return [goal.assume(*parts[:index]).show(part) for index, part in enumerate(parts)]


def suppose(goal: Goal) -> list[Goal]:
    """To prove an implication, assume its premise."""
    require(goal.conclusion.op == "implies", "the conclusion is not an implication")
    premise, conclusion = goal.conclusion.args
    return [goal.assume(premise).show(conclusion)]


def detach(goal: Goal, hypothesis: Term) -> list[Goal]:
    """To use an implication, prove its premise."""
    require_hypothesis(goal, hypothesis)
    require(hypothesis.op == "implies", "the hypothesis is not an implication")
    return [goal.show(hypothesis.args[0]), goal.assume(hypothesis.args[1])]


def contradiction(goal: Goal) -> list[Goal]:
    """Assume that the conclusion is false, and derive a contradiction."""
    return [goal.assume(Not(goal.conclusion)).show(FALSE)]


def keep(goal: Goal, hypotheses: tuple[Term, ...]) -> list[Goal]:
    """Forget all but some of the hypotheses."""
    require(set(hypotheses) <= set(goal.hypotheses), "only a hypothesis can be kept")
    return [Goal(tuple(hypotheses), goal.conclusion)]


def restate(goal: Goal, statement: Term) -> list[Goal]:
    """Replace the conclusion by a statement with the same normal form."""
    require(normal(statement) == normal(goal.conclusion), "the two statements differ")
    return [goal.show(statement)]


def fix(goal: Goal, variable: Term) -> list[Goal]:
    """To prove a statement for all values, prove it for a variable about which nothing is known."""
    require(goal.conclusion.op == "forall", "the conclusion is not universal")
    (body,) = goal.conclusion.args
    require_new(goal, variable)
    require(variable.sort == body.data, f"the variable must range over all of {body.data}")
    return [goal.show(call(body, variable))]


def specialise(goal: Goal, hypothesis: Term, value: Term) -> list[Goal]:
    """Use a universal hypothesis at one value."""
    require_hypothesis(goal, hypothesis)
    require(hypothesis.op == "forall", "the hypothesis is not universal")
    require_value(value, hypothesis.args[0].data)
    return [goal.assume(call(hypothesis.args[0], value))]


def exhibit(goal: Goal, value: Term) -> list[Goal]:
    """To prove that a value exists, give one."""
    require(goal.conclusion.op == "exists", "the conclusion is not existential")
    require_value(value, goal.conclusion.args[0].data)
    return [goal.show(call(goal.conclusion.args[0], value))]


def obtain(goal: Goal, hypothesis: Term, variable: Term) -> list[Goal]:
    """Give a new name to a value that a hypothesis says exists."""
    require_hypothesis(goal, hypothesis)
    require(hypothesis.op == "exists", "the hypothesis is not existential")
    require_new(goal, variable)
    require(variable.sort == hypothesis.args[0].data, "the variable has another sort")
    return [goal.assume(call(hypothesis.args[0], variable))]


def abbreviate(goal: Goal, variable: Term, value: Term) -> list[Goal]:
    """Give a new name to a value, and use the name in its place."""
    require_new(goal, variable, value)
    require_value(value, variable.sort)
    named = [replace(term, {value: variable}) for term in goal.terms]
    return [Goal((), named[-1]).assume(*named[:-1], Eq(variable, value))]


def rewrite(goal: Goal, old: Term, new: Term) -> list[Goal]:
    """Prove that two values are equal, then replace the first by the second throughout the goal."""
    changed = [replace(term, {old: new}) for term in goal.terms]
    return [goal.show(Eq(old, new)), Goal((), changed[-1]).assume(*changed[:-1], Eq(old, new))]


def normalise(goal: Goal, forms: tuple[tuple[Term, Term], ...]) -> list[Goal]:
    """Replace some terms throughout the goal by others with the same normal forms."""
    require(all(normal(old) == normal(new) for old, new in forms), "two terms differ")
    changed = [replace(term, dict(forms)) for term in goal.terms]
    return [Goal((), changed[-1]).assume(*changed[:-1])]


def agreement(left: Term, right: Term) -> Term:
    """That two arguments are equal: as values, as statements, or as functions at every point."""
    if left == right:
        return TRUE
    if left.op == right.op == "lam" and left.data == right.data:
        x, body = open_lam(left, right)
        return ForAll(x, agreement(body, call(right, x)))
    require(left.sort == BOOL or is_value(left.sort), f"{left} and {right} cannot be compared")
    return Iff(left, right) if left.sort == BOOL else Eq(left, right)


def congruence(goal: Goal, left: Term, right: Term) -> list[Goal]:
    """One operation gives equal results on equal arguments."""
    alike = (left.op, left.data, len(left.args)) == (right.op, right.data, len(right.args))
    require(alike and left.op != "lam", "the two terms are not the same operation")
    equal = And(*map(agreement, left.args, right.args))
    return [goal.assume(Implies(equal, agreement(left, right)))]


def induction(goal: Goal, n: Term, start: Term) -> list[Goal]:
    """Induction on an integer variable from a start, over the conclusion and the hypotheses that use it."""
    require(n.op == "var" and n.sort == INT and start.sort == INT, "induction runs over the integers")
    require(n not in start.free, "the start may not depend on the variable")
    fixed = Goal(tuple(h for h in goal.hypotheses if n not in h.free), goal.conclusion)
    moving = And(*[h for h in goal.hypotheses if n in h.free])

    def at(value: Term, known: Goal) -> Goal:
        return known.assume(substitute(moving, {n: value})).show(substitute(goal.conclusion, {n: value}))

    step = fixed.assume(n >= start, Implies(moving, goal.conclusion))
    return [goal.show(n >= start), at(start, fixed), at(n + 1, step)]
