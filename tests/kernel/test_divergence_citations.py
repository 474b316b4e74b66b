"""The citations about divergences, instantiated as they are listed and computed exactly."""

from fractions import Fraction
from itertools import permutations, product
from math import prod

import pytest
import sympy

from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.facts import FACTS, divergences
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.sympy_bridge import to_sympy
from proofbook.language.terms import call, make, num, substitute, var

WEIGHTS = [
    *permutations([Fraction(1, 6), Fraction(1, 3), Fraction(1, 2)]),
    (Fraction(1, 4), 0, Fraction(3, 4)),
]
PRIOR = (Fraction(1, 7), Fraction(2, 7), Fraction(4, 7))


def finite(weights):
    return make("finite", *[part for value, weight in enumerate(weights) for part in (weight, value)])


def masses(law):
    if law.op == "finite":
        return [weight.data for weight in law.args[::2]]
    assert law.op == "power"
    return [prod(drawn) for drawn in product(masses(law.args[0]), repeat=int(law.args[1].data))]


def laws_of(divergence):
    """The two laws of a term, which must be the mean under the first of the log of its density."""
    posterior, prior, _ = divergence.args[1].args[0].args[0].args
    w = var("w", posterior.sort.args[0])
    assert divergence == b.Expect(b.log(make("density", posterior, prior, w)), w, posterior)
    return posterior, prior


def exactly(divergence):
    """As rational multiples of the logarithms of primes, which are independent over the rationals."""
    pairs = [(q, p) for q, p in zip(*map(masses, laws_of(divergence)), strict=True) if q]
    factors = [(q, *power) for q, p in pairs for power in sympy.factorrat(sympy.Rational(q / p)).items()]
    return sum(q * exponent * sympy.log(prime) for q, prime, exponent in factors)


@pytest.mark.parametrize("size", [1, 2, 4])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_the_divergence_of_samples_adds_up(weights, size):
    values = {divergences.Q: finite(weights), divergences.P: finite(PRIOR), divergences.n: num(size)}
    statement = substitute(FACTS["product_divergence"].shown.statement, values, {s.space("A"): s.REAL})
    whole, (count, single) = statement.args[0], statement.args[1].args
    assert statement.op == "eq" and statement.args[1].op == "mul"
    assert exactly(whole) == count.data * exactly(single) != 0


def test_the_divergence_of_samples_is_stated_only_where_it_is_finite():
    premise = list(b.conjuncts(FACTS["product_divergence"].formula.args[0]))
    assert make("has_density", divergences.Q, divergences.P) in premise
    assert make("integrable", *divergences.divergence(divergences.Q, divergences.P).args) in premise


def coordinates(name, size):
    return [var(f"{name}{index}") for index in range(size)]


def mean(polynomial, point):
    """At independent standard normals, whose moments are 1, 0, 1, 0, 3, 0, 15..."""
    terms = sympy.Poly(polynomial, *map(to_sympy, point)).terms()
    return sum(c * prod(0 if k % 2 else sympy.factorial2(k - 1) for k in ks) for ks, c in terms)


def number(term):
    return sympy.expand(to_sympy(normal(term)))


def in_dimension(term, size):
    shift = make("vector", *coordinates("u", size))
    return substitute(term, {divergences.u: shift}, {s.dimension("d"): s.dimension(size)}), shift


@pytest.mark.parametrize("size", [1, 2, 3])
def test_independent_standard_normals_have_the_generating_function(size):
    statement, shift = in_dimension(FACTS["standard_gaussian"].shown.statement, size)
    law, point = var("G", s.law(shift.sort)), coordinates("g", size)
    equation = call(call(statement.args[0], law).args[0], shift)
    generating, value = equation.args
    integrand = call(generating.args[1], make("vector", *point))
    assert (statement.op, equation.op, generating.args[0], integrand.op) == ("exists", "eq", law, "exp")
    assert value.op == "exp"
    inside, outside = number(integrand.args[0]), number(value.args[0])
    # The two Taylor series in u, as far as degree 6.
    left = sum(mean(inside**k, point) / sympy.factorial(k) for k in range(7))
    assert sympy.expand(left - sum(outside**k / sympy.factorial(k) for k in range(4))) == 0


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_shifted_gaussian_has_the_divergence(size):
    claim = FACTS["gaussian_divergence"].shown
    assert b.Exists(divergences.G, *claim.givens) == FACTS["standard_gaussian"].shown.statement
    statement, _ = in_dimension(claim.statement, size)
    posterior, prior = laws_of(statement.args[0])
    point = coordinates("g", size)
    g = make("vector", *point)
    weight, w = call(posterior.args[1], g).args
    assert (statement.op, posterior.op, posterior.args[0], weight) == ("eq", "bind", prior, b.ONE)
    # The posterior's density at w is the prior's at g, so their ratio at w is exp((|w|^2 - |g|^2) / 2).
    found = mean(number((w @ w - g @ g) / 2), point)
    assert sympy.expand(found) == number(statement.args[1]) != 0
