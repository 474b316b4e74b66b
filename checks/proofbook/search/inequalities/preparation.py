"""Steps that make a goal plainer before the real work: equations are used up, and like atoms are linked."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import combinations, permutations, product

from proofbook.kernel import Goal, Proof, Refusal, reduce
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.language.build import ONE, PI, TRUE, ZERO, And, Eq, Ne, Or, conjuncts, floor
from proofbook.language.memory import remembered
from proofbook.language.sorts import BOOL, INT, REAL, is_number, is_value
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, call, make, replace, substitute
from proofbook.search.core.steps import Forward, Tactic, need
from proofbook.search.inequalities.lemmas import instance
from proofbook.search.inequalities.shapes import (
    functions_in,
    is_comparison,
    is_unknown,
    parts,
    roots,
    slope_of,
    solved,
    unknowns,
    unknowns_of,
)
from proofbook.search.inequalities.signs import Signs
from proofbook.search.inequalities.solver import linear

MAX_CONGRUENCES = 24


def normalise_unknowns(steps: Forward) -> None:
    """Give each unknown one spelling, so that it can be replaced."""
    raw = [
        part for term in steps.goal.terms for part in parts(term) if is_unknown(part) and normal(part) != part
    ]
    if raw:
        steps.step("normalise", (tuple((part, normal(part)) for part in dict.fromkeys(raw)),))


def compute_derivatives(steps: Forward, prove: Tactic) -> None:
    """Put its formula in place of each derivative in the conclusion, and state that it exists."""
    for part in parts(steps.goal.conclusion):
        if part.op in ("derivative", "differentiable"):
            with suppress(Refusal):
                term = make("derivative", *part.args)
                value = call(slope_of(part.args[0]), part.args[1])
                if (proof := prove(reduce(steps.goal, "differentiate", term, value)[0])) is not None:
                    steps.step("differentiate", (term, value), proof)
                    steps.step("rewrite", (term, value), Proof("assumption"))


def _alike(left: Term, right: Term) -> bool:
    """Whether two unknowns are one operation, on arguments that an equation could make equal."""
    if (left.op, left.data, len(left.args)) != (right.op, right.data, len(right.args)) or not left.args:
        return False
    return all(
        x == y
        or (
            is_value(x.sort)
            and is_number(x.sort) == is_number(y.sort)
            and (is_number(x.sort) or x.sort == y.sort)
        )
        for x, y in zip(left.args, right.args, strict=True)
    )


def link_like_atoms(steps: Forward, signs: Signs) -> None:
    """Equate atoms with one head whose arguments are equal by the hypotheses."""
    goal = steps.goal
    equations = [h for h in map(normal, goal.hypotheses) if h.op == "eq"]
    equated = frozenset().union(*[equation.free for equation in equations])
    atoms = [x for x in unknowns_of(goal.conclusion, *goal.hypotheses) if x.args]
    count = 0
    for left, right in combinations(atoms, 2):
        if count < MAX_CONGRUENCES and left.op == right.op and _alike(left, right):
            pairs = [(x, y) for x, y in zip(left.args, right.args, strict=True) if x != y]
            linked = all(not equated.isdisjoint(x.free | y.free) or is_number(x.sort) for x, y in pairs)
            if linked and all(_may_be_equal(goal, x, y, signs) for x, y in pairs):
                count += 1
                steps.step("congruence", (left, right))


@remembered(16, by_parts=True)
def _mentioned(hypotheses: tuple[Term, ...]) -> frozenset[Term]:
    return frozenset().union(*[parts(normal(hypothesis)) for hypothesis in hypotheses])


def _may_be_equal(goal: Goal, x: Term, y: Term, signs: Signs) -> bool:
    equation = normal(Eq(x, y))
    if equation.op == "false":
        return False
    if not is_number(x.sort):
        return equation in _mentioned(goal.hypotheses)
    wanted = set(unknowns(equation))
    return wanted <= {
        u
        for h in goal.hypotheses
        if wanted.intersection(unknowns(h)) and len(unknowns(h)) <= len(wanted) + 1
        for u in unknowns(h)
    }


def _substitution(goal: Goal, signs: Signs) -> tuple[Term, Term, Term] | None:
    """An equation among the hypotheses, an unknown that it gives, and the value."""
    options = []
    for hypothesis in goal.hypotheses:
        if normal(hypothesis).op == "eq" and hypothesis.op == "eq":
            for x in unknowns(hypothesis):
                line = solved(hypothesis, x) if x.sort != BOOL else None
                if line is not None and (x.sort != INT or line.root.sort == INT):
                    named = x in hypothesis.args
                    options.append(((line.slope.op != "num", not named, -x.size), hypothesis, x, line))
    for _, hypothesis, x, line in sorted(options, key=lambda option: option[0]):
        value = next(
            (other for side, other in (hypothesis.args, hypothesis.args[::-1]) if side == x), line.root
        )
        value = line.root if x in parts(value) or (x.sort == INT != value.sort) else value
        inside = x.op == "var" and x in value.free
        if not inside and (line.slope.op == "num" or signs.quick(Goal(goal.hypotheses, Eq(x, value)))):
            return hypothesis, x, value
    return _inverted(goal, signs)


def _inverted(goal: Goal, signs: Signs) -> tuple[Term, Term, Term] | None:
    """The same for an equation such as 1/p + 1/q = 1, in which no variable stands alone."""
    for hypothesis in goal.hypotheses:
        if hypothesis.op == "eq" and is_comparison(hypothesis) and functions_in(goal.conclusion):
            names = [x for x in unknowns(hypothesis) if x.op == "var" and x.sort == REAL]
            for x in sorted(names, key=lambda x: sum(x in h.free for h in goal.hypotheses))[:2]:
                for value in roots(hypothesis.args[0] - hypothesis.args[1], x)[:2]:
                    if signs.quick(goal.show(Eq(x, value))):
                        return hypothesis, x, value
    return None


def use_equations(steps: Forward, signs: Signs) -> None:
    """Replace each unknown that an equation gives by its value, and drop the equation."""
    for _ in steps.goal.hypotheses:
        found = _substitution(steps.goal, signs)
        if found is None:
            return
        hypothesis, x, value = found
        signs.budget.spend(1 + len(steps.goal.hypotheses) // 8)
        equation = steps.goal.show(Eq(x, value))
        reason = Proof("assumption") if normal(hypothesis) == normal(Eq(x, value)) else signs.quick(equation)
        if reason is None:
            return
        steps.step("rewrite", (x, value), reason)
        useful = [h for h in steps.goal.hypotheses if h != Eq(x, value) and normal(h).op != "true"]
        spent = replace(hypothesis, {x: value})
        steps.step("keep", (tuple(h for h in useful if h != spent),))
        normalise_unknowns(steps)


def _round(steps: Forward, whole: Term) -> None:
    steps.step("cut", (Or(whole <= 0, whole >= 1),), Proof("certificate", ((), (("whole", whole),))))


def link_floors(steps: Forward) -> None:
    """Two numbers whose sum is whole are whole together. The solver does not find where to round."""
    own = [part for part in parts(steps.goal.conclusion) if part.op == "floor"]
    given = [part for h in steps.goal.hypotheses for part in parts(h) if part.op == "floor"] if own else []
    for first, second in product(own, dict.fromkeys(given)):
        whole = normal(first.args[0] + second.args[0])
        if whole.op == "num" and whole.sort == INT:
            _round(steps, first + second - whole + 1)


def chain_angles(steps: Forward, signs: Signs) -> None:
    """Pass a bound in pi on to an angle, as from y < x and x < pi/2 to y < pi/2. Intervals would round it."""
    goal = steps.goal
    angles = {part.args[0] for part in parts(goal.conclusion) if part.op in ("sin", "cos", "tan")}
    bounds = [h for h in goal.hypotheses if len(h.free) == 1 and PI in parts(h)] if angles else []
    for bound, link in product(bounds, [h for h in goal.hypotheses if len(h.free) == 2 and h.size == 3]):
        for angle in (link.free - bound.free) & angles if bound.free <= link.free else ():
            passed = substitute(bound, dict.fromkeys(bound.free, angle))
            if passed not in goal.hypotheses and (proof := linear(Goal((bound, link), passed), signs.budget)):
                steps.step("cut", (passed,), proof)


def exclude_zeros(steps: Forward, signs: Signs) -> None:
    """Where a hypothesis says that an angle is no whole multiple of pi, add that its sine is not 0."""
    goal = steps.goal
    denials = [h for h in goal.hypotheses if h.op in ("ne", "not")]
    fractional = [part.args[0] for h in denials for part in parts(h) if part.op == "floor"]
    for part in subterms(goal.conclusion) if fractional else ():
        op = {"sin": "sin", "cos": "cos", "tan": "cos"}.get(part.op)
        for statement, law, values in instance(f"{op}-zeros", *part.args) if op else ():
            nonzero, turns = Ne(make(op or "", *part.args), 0), statement.args[1].args[1]
            laws = Simplifier(lambda condition: condition == TRUE)
            for given in fractional:
                if (gap := laws.ratio(turns - given)).value is None or not gap.is_whole:
                    continue
                branch, shifted = Forward(steps.goal.show(nonzero)), given + gap.term
                need(law).add(branch, values, ())
                if turns != given:
                    same = Proof("simplify", (turns, shifted, ()), (Proof("assumption"),))
                    branch.step("rewrite", (turns, shifted), same)
                    _round(branch, floor(shifted) - floor(given) - gap.term)
                if proof := branch.finish(linear(branch.goal, signs.budget)):
                    steps.step("cut", (nonzero,), proof)


def relate_gammas(steps: Forward, signs: Signs) -> None:
    """Use the duplication and the reflection formulas, where both of their arguments occur."""
    gammas = [part for part in parts(steps.goal.conclusion) if part.op == "gamma"]
    for first, second in permutations(gammas, 2):
        u, v = first.args[0], second.args[0]
        doubled, mirrored = normal(v - 2 * u) == ZERO, normal(u + v) == ONE and u.size <= v.size
        if (doubled or mirrored) and second in parts(steps.goal.conclusion):
            names = ("gamma-duplication",) if doubled else ("gamma-reflection", "euler-reflection")
            for statement, law, values in (found for name in names for found in instance(name, u)):
                condition, (*others, equation) = statement.args[0], conjuncts(statement.args[1])
                if law is None or not steps.have(condition, partial(_reflectable, signs)):
                    continue
                law.add(steps, values, ())
                value = equation.args[1]
                if reason := linear(Goal(steps.goal.hypotheses, Eq(second, value)), signs.budget):
                    before = steps.goal.hypotheses[:-1]
                    nonzero = [other for other in others if other.op == "ne"]
                    if nonzero and steps.have(And(*nonzero), partial(linear, budget=signs.budget)):
                        before = tuple(dict.fromkeys((*before, *nonzero)))
                    steps.step("cut", (Eq(second, value),), reason)
                    steps.step("keep", ((*before, Eq(second, value)),))
                    steps.step("rewrite", (second, value), Proof("assumption"))
                    steps.step("keep", (tuple(h for h in steps.goal.hypotheses if h != Eq(second, value)),))
                    break


def _reflectable(signs: Signs, goal: Goal) -> Proof | None:
    if (found := signs.quick(goal)) or goal.conclusion.op != "or":
        return found
    simpler, step = signs.simplify(goal, factor=False)
    found = signs.quick(goal.show(simpler))
    return found and step(found)
