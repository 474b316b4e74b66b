"""The rule `certificate` accepts a sound combination, and refuses each way of bending one."""

import pytest

from proofbook.kernel import Goal, Refusal, reduce
from proofbook.language import build as b
from proofbook.language.build import FALSE, ONE, Eq, Ne, Or
from proofbook.language.sorts import INT
from proofbook.language.terms import num, var

x, y, n = var("x"), var("y"), var("n", INT)


def combine(*summands):
    return "combine", tuple(
        (num(w) if type(w) is int else w, root, tuple(rest)) for w, root, *rest in summands
    )


def replay(hypotheses, conclusion, *steps):
    return reduce(Goal(hypotheses, conclusion), "certificate", hypotheses, steps)


ACCEPTED = {
    "a sum": ((x > 1,), x > 0, combine((1, ONE, x - 1 > 0), (1, ONE, -x >= 0))),
    "a square": (
        (),
        x * x + y * y >= 2 * x * y,
        combine((1, x - y), (1, ONE, 2 * x * y - x * x - y * y > 0)),
    ),
    "a product": ((x > 0, y > 0), x * y > 0, combine((1, ONE, x > 0, y > 0), (1, ONE, -x * y >= 0))),
    "a multiple of an equation": (
        (Eq(x, 0),),
        Eq(x * y, 0),
        combine((-x * y * y, ONE, Eq(x, 0)), (1, ONE, Ne(x * y, 0))),
    ),
    "a definition": ((), abs(x) >= 0, ("define", abs(x))),
    "rounding": ((n > 0,), n >= 1, ("whole", n)),
    "cases": (
        (Or(x > 0, y > 0), Or(x > 0, y <= 0), Or(x <= 0, y > 0), Or(x <= 0, y <= 0)),
        FALSE,
        ("resolve", (x > 0,)),
    ),
}
REFUSED = {
    "a negative weight": ("not positive", (x >= 0,), x <= 0, combine((-1, ONE, x >= 0), (1, ONE, x > 0))),
    "a zero weight": ("not positive", (x > 0,), FALSE, combine((0, ONE, x > 0))),
    "an unknown weight": (
        "not positive",
        (x > 0,),
        x * y >= 0,
        combine((y, ONE, x > 0), (1, ONE, -x * y > 0)),
    ),
    "nothing strict": ("no contradiction", (x >= 0,), x > 0, combine((1, ONE, x >= 0), (1, ONE, -x >= 0))),
    "a square may be 0": ("no contradiction", (), x * x > 0, combine((1, x), (1, ONE, -x * x >= 0))),
    "one weak factor": (
        "no contradiction",
        (x > 0, y >= 0),
        x * y > 0,
        combine((1, ONE, x > 0, y >= 0), (1, ONE, -x * y >= 0)),
    ),
    "an equation is not strict": (
        "no contradiction",
        (x > 0, Eq(y, 0)),
        FALSE,
        combine((1, ONE, x > 0, Eq(y, 0)), (-1, ONE, x > 0, Eq(y, 0))),
    ),
    "a disequation has no sign": (
        "no contradiction",
        (Ne(x, 0),),
        x > 0,
        combine((1, ONE, Ne(x, 0)), (1, ONE, -x >= 0)),
    ),
    "a positive sum": ("no contradiction", (x > 0,), x > 1, combine((1, ONE, x > 0), (1, ONE, 1 - x >= 0))),
    "a sum that is no number": ("no contradiction", (x < 0,), FALSE, combine((1, ONE, -x > 0))),
    "an empty sum": ("no contradiction", (), FALSE, combine()),
    "the other direction": ("compared with 0", (x < 0,), x > 0, combine((1, ONE, x < 0), (1, ONE, -x >= 0))),
    "another right side": ("compared with 0", (x > -1,), x > 0, combine((1, ONE, x > -1), (1, ONE, -x >= 0))),
    "a comparison that is not known": ("ends in no", (), x > 0, combine((1, ONE, x > 0), (1, ONE, -x >= 0))),
    "rounding a real": ("only an integer", (x > 0,), x >= 1, ("whole", x)),
    "rounding a half": ("only an integer", (n > 0,), n >= 2, ("whole", n / 2)),
    "a quotient by 0": ("ends in no", (), Eq(x * (1 / x), 1), ("define", 1 / x)),
    "a root of a negative number": ("ends in no", (), Eq(b.sqrt(x) ** 2, x), ("define", b.sqrt(x))),
    "an open case": ("left open", (Or(x > 0, y > 0),), y > 0, ("resolve", (x > 0,))),
    "a number as a case": ("only a statement", (), FALSE, ("resolve", (x,))),
    "an unknown step": ("unknown kind", (), FALSE, ("trust", ())),
}


@pytest.mark.parametrize("case", ACCEPTED.values(), ids=ACCEPTED)
def test_it_accepts_a_certificate_and_needs_its_steps(case):
    assert replay(*case) == []
    with pytest.raises(Refusal, match="ends in no contradiction"):
        replay(*case[:2])


@pytest.mark.parametrize("case", REFUSED.values(), ids=REFUSED)
def test_it_refuses(case):
    with pytest.raises(Refusal, match=case[0]):
        replay(*case[1:])


def test_it_uses_only_the_hypotheses():
    with pytest.raises(Refusal, match="only the hypotheses"):
        reduce(Goal((), x > 0), "certificate", (x > 0,), ())


def test_a_step_on_the_word_of_z3_does_not_depend_on_its_count_of_steps():
    assert reduce(Goal((), x**4 + y**4 + 2 >= 4 * x * y), "arithmetic", (), "real", 1) == []
