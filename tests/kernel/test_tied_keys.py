"""Terms whose hashes collide must still have one order, or a product of sums loses terms."""

from fractions import Fraction

import pytest

from proofbook.kernel import Goal, Refusal, reduce
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.algebra.simplifier import granted
from proofbook.language.build import ZERO, Eq, erfc
from proofbook.language.terms import num, var
from proofbook.search.algebra.laws import Rewriter

x = var("x")
TIES = [(-1, -2), (1, 2**61), (Fraction(1, 2), 2**60)]


@pytest.fixture(params=TIES, ids=str)
def tied(request):
    first, second = (erfc(x + num(value)) for value in request.param)
    assert first.key == second.key and first != second
    return first, second


def test_a_false_identity_is_refused(tied):
    a, b = tied
    with pytest.raises(Refusal):
        reduce(Goal((), Eq(a * (a * b + b * a), a * a * b)), "assumption")


def test_sums_and_products_commute(tied):
    a, b = tied
    assert normal(a * b - b * a) == normal(erfc(a + b) - erfc(b + a)) == ZERO


def test_both_simplifiers_keep_every_term(tied):
    a, b = tied
    difference = (a + 1) * (a * b + b * a) - 2 * a * b * (a + 1)
    assert not Rewriter(lambda _: False).expand(difference)
    assert granted(())(difference / (a**2 + 1)) == ZERO
