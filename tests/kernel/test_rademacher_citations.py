"""McDiarmid's inequality and contraction, instantiated as they are listed and computed over all outcomes."""

from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest
from mpmath import mpf

from proofbook import (
    E,
    Lambda,
    Reals,
    Sequences,
    Workbook,
    check,
    defined,
    fact,
    integers,
    sample,
    signs,
    symbols,
)
from proofbook.kernel import FACTS
from proofbook.kernel.facts import concentration, random_signs
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import lam, make, num, substitute, var
from proofbook.numerics.evaluator import Evaluator

i, theta, u = var("i", s.INT), var("theta", s.INT), var("u")
S = var("S", s.sequence(s.REAL))


def value(term):
    evaluator = Evaluator(30)
    evaluator.steps_each = 10**7
    return evaluator.value(term, {})


def instance(name, values, sorts):
    claim = FACTS[name].shown
    return [substitute(part, values, sorts) for part in (claim.statement, *claim.givens)]


def mcdiarmid(body, chance, n, c, epsilon):
    values = {
        concentration.f: lam(S, body),
        concentration.D: make("finite", 1 - chance, 0, chance, 1),
        concentration.n: num(n),
        concentration.c: num(c),
        concentration.epsilon: num(epsilon),
    }
    return instance("mcdiarmid", values, {concentration.A: s.REAL})


def tail_and_bound(*arguments):
    tail, bound = map(value, mcdiarmid(*arguments)[0].args)
    return mpf(Fraction(tail).numerator) / Fraction(tail).denominator, bound


def test_mcdiarmid_holds_for_functions_of_three_coins():
    random = Random(0)
    for _ in range(25):
        table = {coins: random.randint(0, 3) for coins in product((0, 1), repeat=3)}
        pairs = [
            (x, y) for x, y in combinations(table, 2) if sum(p != q for p, q in zip(x, y, strict=True)) == 1
        ]
        c = max(abs(table[x] - table[y]) for x, y in pairs)
        code = 4 * S[1] + 2 * S[2] + S[3]
        body = b.total([b.indicator(b.Eq(code, place)) * entry for place, entry in enumerate(table.values())])
        for epsilon in (Fraction(1, 4), 1, 2):
            tail, bound = tail_and_bound(body, Fraction(random.randint(1, 9), 10), 3, c, epsilon)
            assert tail <= bound


@pytest.mark.parametrize("n", [1, 2, 6])
def test_mcdiarmid_holds_for_a_count_and_not_with_too_small_a_step(n):
    count, half = b.Sum(S[i], i, 1, n), Fraction(1, 2)
    for k in range(1, n + 1):
        tail, bound = tail_and_bound(count, half, n, 1, Fraction(k, 2))
        assert 0 < tail <= bound
    tail, bound = tail_and_bound(count, half, n, Fraction(3, 4), Fraction(n, 2))
    assert tail > bound


def test_mcdiarmid_asks_for_bounded_differences():
    half = Fraction(1, 2)
    assert value(mcdiarmid(b.Min(1, b.Max(0, S[1])), half, 1, 1, half)[-1])
    assert not value(mcdiarmid(b.Min(1, b.Max(0, S[1])), half, 1, half, half)[-1])


def contraction(rows, phi, constant):
    entries = [
        b.indicator(b.And(b.Eq(theta, row), b.Eq(i, column))) * entry
        for row, values in enumerate(rows, 1)
        for column, entry in enumerate(values, 1)
    ]
    values = {
        random_signs.a: lam(theta, lam(i, b.total(entries))),
        random_signs.G: lam(theta, b.between(theta, 1, len(rows))),
        random_signs.phi: lam(u, phi),
        random_signs.n: num(len(rows[0])),
        random_signs.L: num(constant),
    }
    return instance("contraction", values, {random_signs.Theta: s.INT})


def test_contraction_holds_over_all_sign_vectors():
    random = Random(0)
    maps = [(abs(u), 1), (-u, 1), (b.Max(0, b.Min(1, 1 - 2 * u)), 2), (abs(u - 1) / 2 + 5, Fraction(1, 2))]
    for _ in range(25):
        n = random.randint(1, 4)
        rows = [[random.randint(-2, 2) for _ in range(n)] for _ in range(random.randint(1, 4))]
        statement, *givens = contraction(rows, *random.choice(maps))
        assert all(map(value, givens)) and value(statement)


def test_contraction_is_attained_and_asks_for_the_right_constant():
    rows = [(1, 0), (0, 1)]
    assert tuple(map(value, contraction(rows, 3 * u, 3)[0].args)) == (Fraction(3, 2), Fraction(3, 2))
    statement, _, is_lipschitz, _ = contraction(rows, 3 * u, 2)
    assert not value(is_lipschitz) and not value(statement)


@pytest.mark.parametrize(("least", "is_proved"), [(0, True), (-1, False)])
def test_a_function_of_signs_has_a_mean_if_their_number_is_not_negative(least, is_proved):
    n, sigma = integers("n"), symbols("sigma", Sequences(Reals))
    value = sigma[1] * sigma[n]
    item = Workbook("signs").lemma(
        "mean",
        defined(E(value, (sigma, sample(signs, n)))),
        given=[n >= least],
        by=fact("signs_integrable")(f=Lambda(sigma, value), n=n),
    )
    assert (check(item).verdict == "proved") == is_proved
