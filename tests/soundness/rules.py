"""Tries to make each rule lead from a false goal to subgoals that are all true.

Uses of the rules are taken from real proofs. Each is then bent: a hypothesis is dropped or changed, or a
part of the goal or of the parameters is. The rule must refuse, or leave a subgoal that is false too.
"""

from collections import defaultdict
from contextlib import suppress
from random import Random
from unittest.mock import patch

from tests.soundness.mutation import mutant
from tests.soundness.tally import Tally

from proofbook.kernel import Goal, Proof, Refusal, reduce
from proofbook.kernel.algebra import arithmetic
from proofbook.kernel.algebra.equality import are_same
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.simplifier import Simplifier
from proofbook.kernel.logic.instances import instance
from proofbook.language import build as b
from proofbook.language.meaning import Claim, defined, unfold
from proofbook.language.parser import ParseError, parse_claim, parse_term
from proofbook.language.sorts import INT, REAL, Sort, SortError
from proofbook.language.subterms import subterms
from proofbook.language.terms import Term, lam, make, num, replace, substitute, var, variables
from proofbook.migration.upgrades import RULES as UPGRADES
from proofbook.numerics.verify import examine, shown
from proofbook.search.algebra.laws import Rewriter, simplified

ESTIMATED = ("limit", "sum", "integral")
DIGITS, LARGEST_GOAL = 30, 400
INTEGRANDS = (
    "x",
    "x^2",
    "exp(-x)",
    "1/x",
    "1/x^2",
    "1/sqrt(abs(x))",
    "sin(x)/x",
    "1/(1 + x^2)",
    "log(abs(x))",
)
DENSITIES = ("1", "2*x", "x/2", "3*x^2", "4*x - 1")


def uses_in(goal, proof):
    """Each step of a proof, as its goal, its rule and its parameters."""
    pending = [(goal, proof)]
    while pending:
        goal, proof = pending.pop()
        yield goal, proof.rule, proof.parameters
        pending += zip(reduce(goal, proof.rule, *proof.parameters), proof.children, strict=True)


def _with_result(goal, rule, *parameters):
    with suppress(Refusal):
        yield goal, rule, UPGRADES[rule](goal, Proof(rule, parameters)).parameters


def bare_uses(text, random):
    """The rules that compute, on a generated claim with no domain conditions, where junk values matter."""
    try:
        claim = parse_claim(text.claim, text.given, text.integers)
    except ParseError:
        return
    statement = unfold(claim.statement)
    goal = Goal((), statement).assume(*map(unfold, claim.givens))
    yield from ((goal, rule, ()) for rule in ("ranges", "assumption"))
    yield goal, "arithmetic", (goal.hypotheses, random.choice(("linear", "real", "integer")), 20_000)
    for side in statement.args:
        yield goal.show(defined(side)), "ranges", ()
        yield goal.show(b.FALSE).assume(statement), "normalise", (((side, normal(side)),),)
    point = {x: num(random.randint(-2, 3), 1 + (x.sort == REAL)) for x in claim.variables}
    yield Goal((), substitute(statement, point)), "evaluate", ()
    granted, factor = {}, random.random() < 0.5

    def grants(condition):
        return granted.setdefault(normal(condition), random.random() < 0.6)

    with suppress(Refusal):
        # The proposer is granted more than the rule, so that some of its forms are wrong there.
        new = simplified(Rewriter(lambda asked: grants(asked) or random.random() < 0.2), statement, factor)
        are_same(Simplifier(grants), statement, new)
        yield goal, "simplify", (statement, new, tuple(c for c, yes in granted.items() if yes))
    for x in [x for x in claim.variables if x.sort == REAL][:1]:
        yield from _with_result(goal, "differentiate", b.Derivative(statement.args[0], x))
        if statement.op in ("lt", "le", "gt", "ge"):
            yield from _numerical_uses(goal, x, random)


def _numerical_uses(goal, x, random):
    """A single Taylor model on a short interval, with no search to see whether it is true."""
    larger, smaller = goal.conclusion.args[:: random.choice((1, -1))]
    wanted, reach = make(random.choice(("gt", "ge")), larger, smaller), num(random.choice((1, -1)), 8)
    near = Goal((b.between(x, *sorted((b.ZERO, reach), key=lambda end: end.data)),), wanted)
    yield near, "beside_a_zero", (x, b.ZERO, reach, random.randint(1, 3), 8, 64)
    side = (num(start := random.randint(-4, 4), 2), num(4 * start + 1, 8), False, False)
    box = Goal((b.between(x, *side[:2]),), wanted)
    for steps in ((("taylor", 3),), (("faces", 0), ("intervals",))):
        yield box, "bisection", (((x, side),), b.TRUE, steps, 64)


def integral_uses(random):
    """Two rules that the proofs at hand do not use: a mean as an integral, and a divergent integral."""
    x, nothing = var("x"), Goal((), b.FALSE)
    f, density = (lam(x, parse_term(random.choice(texts))) for texts in (INTEGRANDS, DENSITIES))
    low, high = (num(random.randint(-1, 2)) for _ in range(2))
    laws = make("normal", low, high), make("uniform", low, high), make("with_density", density, b.ZERO, high)
    yield from ((nothing, "integrate", (make("expect", law, f),)) for law in laws)
    question = make("integral_converges", f, low, random.choice((high, b.OO)))
    for point, side in ((low, 1), (b.ZERO, 1), (b.ZERO, -1), (b.OO, -1)):
        yield from _with_result(nothing, "singularity", 3, question, point, side, ())


def _mapped(parameter, change):
    if isinstance(parameter, Term):
        return change(parameter)
    if isinstance(parameter, tuple) and not isinstance(parameter, Sort):
        return tuple(part for part in (_mapped(part, change) for part in parameter) if part is not None)
    return parameter


def _terms_in(parameter):
    found = []
    _mapped(parameter, found.append)
    return found


def bend(goal, parameters, random):
    chance = random.random()
    if chance < 0.25 and goal.hypotheses:
        dropped = set(random.sample(goal.hypotheses, random.randint(1, len(goal.hypotheses))))
        kept = tuple(h for h in goal.hypotheses if h not in dropped)
        return Goal(kept, goal.conclusion), _mapped(parameters, lambda t: None if t in dropped else t)
    own = _terms_in(parameters)
    pool = [goal.conclusion, *own] if chance < 0.7 else [*goal.terms, *own]
    old = random.choice(list(subterms(random.choice(pool))))
    new = mutant(old, random)
    if new is None:
        return goal, parameters
    in_goal, in_parameters = random.choice(((1, 1), (1, 1), (1, 0), (0, 1)))
    *hypotheses, conclusion = [replace(term, {old: new}) if in_goal else term for term in goal.terms]
    changed = _mapped(parameters, lambda t: replace(t, {old: new})) if in_parameters else parameters
    return Goal((), conclusion).assume(*hypotheses), changed


def _examined(goal, starts=(), effort=1):
    return examine(Claim(goal.conclusion, goal.hypotheses), DIGITS, starts, effort, total=True)


def _is_doubted(found):
    return bool(found.breaks or found.suspects or found.undefined or found.unknown)


def _below(start):
    """The same point with one integer made smaller: an induction step fails at only one of them."""
    values, sorts = start
    for x, value in values:
        for less in range(1, 60) if x.sort == INT and value.op == "num" else ():
            yield tuple((y, num(value.data - less) if y == x else other) for y, other in values), sorts


def _all_stand(subgoals, start):
    """Whether no point, near a counterexample to the goal or far from it, casts doubt on any subgoal."""
    new = [x for g in subgoals for x in variables(*g.terms) if x.sort == INT and x not in dict(start[0])]
    small = [((*start[0], (x, num(k))), start[1]) for x in new for k in (0, 1, 2, -1)]
    for starts, effort in (([start], 1), ([start, *small, ((), start[1])], 8), (list(_below(start)), 8)):
        for subgoal in subgoals:
            found = _examined(subgoal, starts, effort)
            has_new_variables = not set(variables(*subgoal.terms)) <= set(dict(start[0]))
            if _is_doubted(found) or (effort > 1 and has_new_variables and not found.held):
                return False
    return True


def _fails_with_values_put_in(goal, subgoal, start):
    """The goal's hypotheses hold at the point, so what they give a value to need not be estimated again."""
    shared = [h for h in subgoal.hypotheses if h in goal.hypotheses]
    values = {h.args[0]: h.args[1] for h in shared if h.op == "eq" and h.args[0].op in ESTIMATED}
    own = [term for term in subgoal.terms[:-1] if term not in shared]
    with suppress(Refusal, SortError):
        *hypotheses, conclusion = [instance(replace(t, values), *start) for t in (*own, subgoal.conclusion)]
        return bool(values and _examined(Goal(tuple(hypotheses), conclusion)).breaks)
    return False


def _fails_on_a_closer_look(goal, start):
    """A numerical derivative can miss a slope as small as 1e-300."""
    return bool(examine(Claim(goal.conclusion, goal.hypotheses), 10 * DIGITS, [start], total=True).breaks)


def _fails_nearby(subgoal, start):
    """A slope may have the wrong sign only on the way to a tiny point, and by less than the usual digits."""
    if subgoal.conclusion.op != "forall" or subgoal.conclusion.args[0].data != REAL:
        return False
    halfway = [subgoal.conclusion.args[0](value / 2) for _, value in start[0] if value.op == "num"]
    return any(_fails_on_a_closer_look(subgoal.show(statement), start) for statement in halfway)


def check_use(goal, rule, parameters, tally):
    tally.counts["uses"] += 1
    try:
        subgoals = reduce(goal, rule, *parameters)
    except Refusal:
        tally.counts["uses refused"] += 1
        return
    # A lemma is taken as stated, and its own verdict answers for it.
    if rule == "lemma":
        return
    # A rule that goes on with the same conclusion answers only for what it adds.
    if subgoals and subgoals[-1].conclusion == goal.conclusion and rule != "cases":
        added = [h for h in subgoals[-1].hypotheses if h not in goal.hypotheses]
        if added and set(variables(*added)) <= set(variables(*goal.terms)) or rule == "fact":
            goal, subgoals = goal.show(b.And(*added)), subgoals[:-1]
    found = _examined(goal)
    tally.counts["uses tested"] += bool(found.held or found.breaks)
    for start in found.breaks[:1]:
        tally.counts["uses on a false goal"] += 1
        if any(_fails_with_values_put_in(goal, subgoal, start) for subgoal in subgoals):
            continue
        if not _all_stand(subgoals, start) or any(_fails_nearby(subgoal, start) for subgoal in subgoals):
            continue
        if _fails_on_a_closer_look(goal, start):
            tally.faults.append(f"{rule}{parameters} accepts {goal}, which fails at {shown(start)}")


def by_rule(uses, each, seed=0):
    """At most so many uses of each rule, drawn from the smaller ones."""
    groups = defaultdict(list)
    for use in dict.fromkeys(uses):
        groups[use[1]].append((sum(term.size for term in use[0].terms), use))
    for rule in sorted(groups):
        ranked = sorted(groups[rule], key=lambda entry: entry[0])
        small = [use for index, (size, use) in enumerate(ranked) if size <= LARGEST_GOAL or index < 3]
        yield from Random(seed).sample(small, min(each, len(small)))


# A bent goal may be one that z3 works on for minutes, so its clock runs a hundred times as fast.
@patch.object(arithmetic, "STEPS_A_SECOND", 100 * arithmetic.STEPS_A_SECOND)
def check(uses, bends, seed=0):
    tally, random = Tally(), Random(seed)
    for goal, rule, parameters in uses:
        variants = [(goal, parameters)]
        for _ in range(bends):
            with suppress(SortError):
                start = random.choice(variants) if random.random() < 0.3 else variants[0]
                variants.append(bend(*start, random))
        for variant, changed in dict.fromkeys(variants):
            with tally.watching((rule, changed, variant)):
                check_use(variant, rule, changed, tally)
    return tally
