from fractions import Fraction

import pytest

from proofbook.kernel import Goal
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import terms
from proofbook.language.memory import remembered
from proofbook.language.sorts import SortError
from proofbook.language.terms import Term, num, var

x, y = var("x"), var("y")


def test_a_normal_form_keeps_the_names_of_its_own_bound_variables():
    one, other = (b.Sup(t + t, t) for t in (x, y))
    assert one == other
    assert [normal(term).args[1].hint for term in (one, other)] == ["x", "y"]


def test_terms_are_equal_though_the_table_has_forgotten_one():
    before = b.exp(x + 1)
    assert b.exp(x + 1) is before
    terms._MADE.clear()
    after = b.exp(var("x") + 1)
    assert after is not before and after == before and hash(after) == hash(before)
    assert after != b.exp(x + 2)


@pytest.mark.parametrize("data", [1, 1.0, True, (1, 1)])
def test_a_known_number_does_not_let_a_malformed_one_through(data):
    assert Term("num", (), Fraction(1)) == num(1)
    with pytest.raises(SortError):
        Term("num", (), data)


def test_arguments_that_die_at_once_never_get_each_others_results():
    @remembered(50, by_parts=True)
    def echo(goal: Goal, values: tuple, count: int) -> str:
        return repr((goal, values, count))

    for n in range(300):
        arguments = Goal((x > n % 7,), y > n % 5), (n % 3, (str(n % 2), num(n % 11))), [1, True][n % 2]
        assert echo(*arguments) == repr(arguments)
        terms._MADE.clear()
