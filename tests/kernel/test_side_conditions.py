"""Each rule of logic and probability where its side condition fails: it refuses, or asks for a proof."""

import pytest

from proofbook.kernel import RULES, Goal, Proof, Refusal, check, reduce
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.facts import expectation
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.build import FALSE, TRUE, Almost, And, Eq, Exists, ForAll, Implies, Integrable, Sup
from proofbook.language.terms import Term, lam, make, num, var

x, y, z = b.symbols("x y z", s.REAL)
n, k = b.symbols("n k", s.INT)
D, Q = b.symbols("D Q", s.law(s.REAL))
f, borel = var("f", s.function(s.REAL, s.REAL)), var("g", s.function(s.REAL, s.REAL, borel=True))
M, v = var("M", s.matrix(*[s.dimension("d")] * 2)), var("v", s.vector(s.dimension("d")))
S = var("S", s.symmetric(s.dimension("d")))
A = s.space("A")

positive, some, every = x > 0, Exists(y, y > x), ForAll(k, k * k >= k)
once, twice = Sup(borel(x + y), y), Sup(Sup(borel(x + y + z), z), y)
bounded_sine = Integrable(b.sin(x), x, D)
coin = make("finite", num(1, 2), 0, num(1, 2), 1)
LINEAR = ("linear", 10**6)


def goal(conclusion, *hypotheses):
    return Goal(hypotheses, conclusion)


def instance_of(variable, value, sorts=()):
    return goal(FALSE), "lemma", "key", Eq(x, x), ((variable, value),), sorts


# The message, the goal, the rule and its parameters.
REFUSED = [
    ("not among the hypotheses", goal(And(positive, y > 0), positive), "assumption"),
    ("not among the hypotheses", goal(Eq(x / x, 1)), "assumption"),
    ("only a statement", goal(FALSE), "cut", x),
    ("does not take these parameters", goal(FALSE), "cases", x),
    ("not an implication", goal(positive), "suppose"),
    ("is not a hypothesis", goal(FALSE), "detach", Implies(positive, FALSE)),
    ("not an implication", goal(FALSE, positive), "detach", positive),
    ("only a hypothesis can be kept", goal(positive), "keep", (positive,)),
    ("the two statements differ", goal(positive), "restate", x >= 0),
    ("not universal", goal(some), "fix", z),
    ("not a new variable", goal(ForAll(y, y > 0), positive), "fix", x),
    ("not a new variable", goal(ForAll(y, y >= x)), "fix", x),
    ("not a new variable", goal(ForAll(y, y > 0)), "fix", num(1)),
    ("must range over all of real", goal(ForAll(y, y * y >= y)), "fix", n),
    ("must range over all of function", goal(ForAll(f, f(0) > 0)), "fix", borel),
    ("is not a hypothesis", goal(FALSE), "specialise", every, n),
    ("not universal", goal(FALSE, some), "specialise", some, z),
    ("real is given where integer", goal(FALSE, every), "specialise", every, num(1, 2)),
    ("where symmetric", goal(FALSE, ForAll(S, Eq(S, M))), "specialise", ForAll(S, Eq(S, M)), M),
    ("not existential", goal(every), "exhibit", n),
    ("real is given where integer", goal(Exists(k, Eq(2 * k, 1))), "exhibit", num(1, 2)),
    ("not known to be Borel", goal(Exists(borel, borel(0) > 0)), "exhibit", f),
    ("is not a hypothesis", goal(FALSE), "obtain", some, z),
    ("not existential", goal(FALSE, every), "obtain", every, n),
    ("not a new variable", goal(FALSE, some), "obtain", some, x),
    ("not a new variable", goal(z > x, some), "obtain", some, z),
    ("another sort", goal(FALSE, some), "obtain", some, n),
    ("not a new variable", goal(positive), "abbreviate", x, num(1)),
    ("not a new variable", goal(FALSE), "abbreviate", y, y + 1),
    ("real is given where integer", goal(FALSE), "abbreviate", n, num(1, 2)),
    ("does not take these parameters", goal(positive), "rewrite", positive, TRUE),
    ("not the same operation", goal(FALSE), "congruence", b.sin(x), b.cos(x)),
    ("not the same operation", goal(FALSE), "congruence", x, y),
    ("cannot be compared", goal(FALSE), "congruence", f(x), borel(x)),
    ("cannot be compared", goal(FALSE), "congruence", ForAll(y, y * y >= y), every),
    ("runs over the integers", goal(positive), "induction", x, num(0)),
    ("runs over the integers", goal(n > 0), "induction", n, num(1, 2)),
    ("may not depend on the variable", goal(n > 0), "induction", n, n),
    # Instances.
    ("no fact named", goal(FALSE), "fact", "wishful", ()),
    (
        "not known to be measurable",
        goal(FALSE),
        "fact",
        "dominated",
        ((expectation.f, lam(x, twice)),),
        ((A, s.REAL),),
    ),
    ("real is given where integer", *instance_of(n, x)),
    ("where symmetric", *instance_of(S, M)),
    ("not known to be Borel", *instance_of(borel, lam(x, once))),
    ("not known to be Borel", *instance_of(borel, lam(x, f(x)))),
    ("not known to be measurable", *instance_of(f, lam(x, Sup(f(x + y), y)))),
    ("not known to be measurable", *instance_of(f, lam(x, b.indicator(Exists(borel, borel(x) > 0))))),
    ("does not take these parameters", *instance_of(x + 1, y)),
    ("real cannot be integer", *instance_of(y, y, ((s.REAL, s.INT),))),
    ("A cannot be function", *instance_of(y, y, ((A, f.sort),))),
    ("d cannot be 0", *instance_of(y, y, ((s.dimension("d"), s.Sort("size", (), "0")),))),
    ("2 cannot be 3", *instance_of(y, y, ((s.dimension(2), s.dimension(3)),))),
    # Probability.
    ("not an almost sure statement", goal(ForAll(y, y > 0)), "almost_surely", z),
    ("not a new variable", goal(Almost(y > 0, y, D), positive), "almost_surely", x),
    ("another sort", goal(Almost(y * y >= y, y, D)), "almost_surely", n),
    ("constant is not a number", goal(FALSE), "linearity", D, v, ()),
    ("only a mean or an almost sure", goal(FALSE), "outcomes", once),
    ("not discrete", goal(FALSE), "outcomes", b.Expect(x, x, D)),
    ("only the mean of a number", goal(FALSE), "integrate", b.Expect(x * v, x, make("normal", 0, 1))),
    ("no known density", goal(FALSE), "integrate", b.Expect(x, x, coin)),
    # Boundedness.
    ("does not give this conclusion", goal(positive), "bounded", ()),
    ("not known to be measurable", goal(Integrable(b.sin(twice), x, D)), "bounded", ()),
    ("only a number", goal(Integrable(x * v, x, D)), "bounded", ()),
    ("may not depend on the variable", goal(Integrable(x, x, D)), "bounded", ((var("u"), abs(var("u"))),)),
    *[
        ("no bound is given", goal(Integrable(body, x, D)), "bounded", ())
        for body in (
            *(x, 1 / b.sin(x), b.log(b.sin(x)), b.sin(x) ** -1, b.sin(x) ** y, b.tan(b.sin(x))),
            *(b.Sum(1, k, 1, b.floor(x)), b.Sum(b.sin(k * x), k, 1, b.OO), b.ite(x > 0, x, 0)),
            *(b.Expect(y, y, make("normal", x, 1)), Sup(y, y, y < x)),
        )
    ],
    # Arithmetic.
    ("only the hypotheses", goal(positive), "arithmetic", (positive,), *LINEAR),
    ("unknown settings", goal(TRUE), "arithmetic", (), "guess", 10**6),
    ("unknown settings", goal(TRUE), "arithmetic", (), "real", 0),
    *[
        ("does not follow", goal(false), "arithmetic", (), mode, 10**6)
        for mode in ("linear", "real", "integer")
        for false in (
            Eq(x / x, 1),
            Eq(b.sqrt(x) * b.sqrt(x), x),
            x * x >= x,
            b.Or(x <= 0, x >= 1),
            f(x) <= f(y),
        )
    ],
    # Any rule.
    ("no rule named", goal(FALSE), "trust_me"),
    ("nothing binds", goal(FALSE), "cut", Term("bound", (), (0, s.REAL)) > 0),
    ("unfold it first", goal(FALSE), "cut", make("defined", x)),
    ("list is not plain data", goal(FALSE), "keep", []),
]


@pytest.mark.parametrize("case", REFUSED, ids=lambda case: f"{case[2]}: {case[0]}")
def test_it_refuses(case):
    message, *step = case
    with pytest.raises(Refusal, match=message):
        reduce(*step)


def test_every_rule_that_can_refuse_is_tried():
    modules = ("inference", "instances", "linearity", "boundedness", "arithmetic")
    rules = {name for name, rule in RULES.items() if rule.__module__.rpartition(".")[2] in modules}
    assert rules - {case[2] for case in REFUSED} == {"split", "contradiction", "normalise"}


def test_a_conjunct_is_proved_without_itself_or_those_after_it():
    assert reduce(goal(And(positive, y > 0)), "split") == [goal(positive), goal(y > 0, positive)]


def test_a_contradiction_assumes_the_negation():
    assert reduce(goal(positive), "contradiction") == [goal(FALSE, b.Not(positive))]


def test_a_rewrite_must_prove_its_equation_and_spares_bound_variables():
    statement = And(positive, ForAll(x, x > 0))
    equation, rest = reduce(goal(statement), "rewrite", x, num(1))
    assert (equation, rest.conclusion) == (goal(Eq(x, 1)), And(num(1) > 0, ForAll(x, x > 0)))


def test_an_instance_captures_no_variable():
    (after,) = reduce(goal(FALSE), "lemma", "key", some, ((x, y),))
    assert after.hypotheses == (Exists(z, z > y),)


def test_induction_does_not_keep_what_is_known_of_the_variable():
    start, base, step = reduce(goal(n < 1, n < 5), "induction", n, num(0))
    assert (start, base) == (goal(n >= 0, n < 5), goal(num(0) < 1, num(0) < 5))
    assert step == goal(n + 1 < 1, n >= 0, Implies(n < 5, n < 1), n + 1 < 5)


def test_a_typical_point_knows_nothing_from_another_law():
    (inner,) = reduce(goal(Almost(y > 0, y, D), Almost(y > 0, y, Q), Almost(y < 1, y, D)), "almost_surely", x)
    assert (x < 1) in inner.hypotheses and positive not in inner.hypotheses


def premise(*step):
    (after,) = reduce(goal(FALSE), *step)
    (implication,) = after.hypotheses
    assert implication.op == "implies"
    return list(b.conjuncts(implication.args[0]))


def test_linearity_needs_each_part_to_be_integrable():
    parts = ((num(1), lam(x, x)), (num(-1), lam(x, f(x))))
    assert premise("linearity", D, num(0), parts) == [Integrable(x, x, D), Integrable(f(x), x, D)]


def test_outcomes_need_weights_that_make_a_law():
    assert premise("outcomes", b.Expect(x, x, make("finite", y, 0, z, 1))) == [y >= 0, z >= 0, Eq(y + z, 1)]
    assert reduce(goal(FALSE), "outcomes", b.Expect(x, x, make("finite", 2, 1))) == [goal(FALSE)]
    assert normal(b.Expect(x, x, make("finite", 2, 1))).op == "expect"


def test_an_integral_needs_a_law_and_absolute_convergence():
    is_law, _, absolute = premise("integrate", b.Expect(f(x), x, make("uniform", y, z)))
    assert is_law == (y < z)
    assert absolute == make("integral_converges", lam(x, abs(f(x)) * (1 / (z - y))), y, z)


def test_a_bound_and_a_member_must_be_shown():
    u = var("u")
    member, within = reduce(goal(make("has_sup", *Sup(y, y, y < 0).args)), "bounded", ((u, z),))
    assert (member, within) == (goal(Exists(y, y < 0)), goal(b.between(u, -z, z), u < 0))
    assert reduce(goal(bounded_sine), "bounded", ()) == []


def test_no_subgoal_can_be_left_out():
    with pytest.raises(Refusal, match="cut leaves 2 subgoals"):
        check(goal(FALSE), Proof("cut", (FALSE,), (Proof("assumption"),)))
