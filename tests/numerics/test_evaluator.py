import contextlib
import io
from fractions import Fraction
from math import comb

import pytest
from mpmath import mp

from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.meaning import Claim
from proofbook.language.parser import parse_relation, parse_term
from proofbook.language.terms import lam, make, num, var
from proofbook.numerics.evaluator import Evaluator
from proofbook.numerics.script import mpmath_script
from proofbook.numerics.verify import examine

x, i, S = var("x"), var("i", s.INT), var("S", s.sequence(s.REAL))
COIN = make("finite", num(1, 3), 1, num(2, 3), 0)


@pytest.mark.parametrize(
    ("relation", "status"),
    [
        ("exp(10^(-80)) > 1", "holds"),
        ("(exp(10^(-40)) - 1)*10^40 < 1", "fails"),
        ("sqrt(2)^2 < 2", "tied"),
        ("0*log(0) = 0", "undefined"),
        ("(-8)^(1/3) < 0", "undefined"),
        ("Sum(2^k, (k, 0, oo)) = -1", "undefined"),
        ("Sum(k, (k, 3, 1)) = 0", "holds"),
        ("Sum(1/k^2, (k, 1, oo)) = pi^2/6", "holds"),
        ("Integral(abs(x - 1/3), (x, 0, 1)) = 5/18", "holds"),
        ("Integral(exp(-x^2), (x, -oo, oo)) = 1.77245", "fails"),
        ("Limit(abs(x)/x, x, 0) = 1", "undefined"),
        ("exp(exp(10^4)) > 0", "unknown"),
    ],
)
def test_outcomes(relation, status):
    assert Evaluator().outcome(parse_relation(relation), {}).status == status


@pytest.mark.parametrize("function", ["sinh(x) - x", "abs(x^2 - 2)^9007199254740993"])
def test_a_slope_of_zero_is_not_missed_by_the_error_of_its_estimate(function):
    assert (
        Evaluator(30).outcome(parse_relation(f"Derivative({function}, x) = 0"), {x: num(0)}).status == "holds"
    )


def test_the_two_sides_of_a_pole_do_not_cancel():
    relation = parse_relation("Integral(1/x, (x, -1, 1)) < 1")
    assert Evaluator().outcome(relation, {}).status in ("undefined", "unknown")


def heads_at_least(count, size):
    return b.Prob(b.Sum(S[i], i, 1, size) >= count, S, make("power", COIN, size))


def test_a_large_sample_is_summed_exactly_by_its_tallies():
    tail = sum(Fraction(comb(100, k) * 2 ** (100 - k), 3**100) for k in range(45, 101))
    assert Evaluator().value(heads_at_least(45, 100), {}) == tail


@pytest.mark.parametrize(
    ("body", "mean"),
    [(b.Sum(i * S[i], i, 1, 4), Fraction(10, 3)), (b.Sum(S[i] * S[1], i, 1, 4), Fraction(2, 3))],
)
def test_tallies_are_not_used_where_order_matters(body, mean):
    assert Evaluator().value(b.Expect(body, S, make("power", COIN, 4)), {}) == mean


def test_abstract_laws_and_functions_are_made_concrete():
    space = s.space("A")
    law, f, z = var("D", s.law(space)), var("f", s.function(space, s.REAL)), var("z", space)
    square_of_mean, mean_of_square = b.Expect(f(z), z, law) ** 2, b.Expect(f(z) ** 2, z, law)
    jensen = examine(Claim(square_of_mean <= mean_of_square), 50)
    assert len(jensen.held) >= 3 and not jensen.breaks
    assert examine(Claim(square_of_mean >= mean_of_square), 50).breaks


U = make("vector", 1, num(1, 3))


@pytest.mark.parametrize(
    "term",
    [
        parse_term("1/3 - 2^(-1)*(-lambda)^2 + LambertW(-lambda, -1) - (e - gamma(lambda))"),
        parse_term("Sum(Product(1/(j + k), (j, 1, k)), (k, 1, 4)) + Integral(floor(1)/t, (t, 1, 2))"),
        heads_at_least(2, 3),
        b.Expect(b.exp(x / 4), x, make("normal", 2, 1)),
        b.Expect(x**2, x, make("bind", COIN, lam(x, make("uniform", x, 2)))),
        U @ (b.inverse(b.outer(U, U) + make("matrix", make("vector", 1, 0), make("vector", 0, 2))) @ U)
        + U[2],
    ],
)
def test_the_printed_script_computes_the_same_value(term):
    values = [(var("lambda"), num(1, 7))]
    with contextlib.redirect_stdout(io.StringIO()) as printed, mp.workdps(15):
        exec(mpmath_script([term], values, {}, 12), {})
    assert float(printed.getvalue()) == pytest.approx(float(Evaluator().value(term, dict(values))), rel=1e-8)
