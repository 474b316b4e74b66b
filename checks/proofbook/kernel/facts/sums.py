"""Finite sums and products of any terms: `f` and `g` stand for all functions on the integers."""

from __future__ import annotations

from proofbook.kernel.facts.table import state
from proofbook.language.build import (
    And,
    Eq,
    ForAll,
    Implies,
    Product,
    Sum,
    between,
    exp,
    log,
    symbols,
)
from proofbook.language.sorts import INT, REAL, function
from proofbook.language.terms import Term, var

f, g = symbols("f g", function(INT, REAL))
h = var("h", function(INT, INT, REAL))
a, b, i, j, k, m, n = symbols("a b i j k m n", INT)
c, u, v = symbols("c u v", REAL)


def _each(statement: Term) -> Term:
    return ForAll(k, Implies(between(k, a, b), statement))


sum_f, sum_g = Sum(f(k), k, a, b), Sum(g(k), k, a, b)
product_f, product_g = Product(f(k), k, a, b), Product(g(k), k, a, b)

sum_empty = state("sum_empty", "An empty sum is 0.", Eq(sum_f, 0), b < a)
sum_first = state(
    "sum_first", "A sum is its first term and the rest.", Eq(sum_f, f(a) + Sum(f(k), k, a + 1, b)), a <= b
)
sum_last = state(
    "sum_last", "A sum is its last term and the rest.", Eq(sum_f, Sum(f(k), k, a, b - 1) + f(b)), a <= b
)
sum_split = state(
    "sum_split",
    "A sum splits after any index.",
    Eq(sum_f, Sum(f(k), k, a, j) + Sum(f(k), k, j + 1, b)),
    between(j, a - 1, b),
)
sum_shift = state("sum_shift", "A sum's index may be shifted.", Eq(sum_f, Sum(f(k + j), k, a - j, b - j)))
sum_reverse = state("sum_reverse", "A sum may be taken backwards.", Eq(sum_f, Sum(f(j - k), k, j - b, j - a)))
sum_swap = state(
    "sum_swap",
    "Two finite sums may be swapped.",
    Eq(Sum(Sum(h(i, k), k, m, n), i, a, b), Sum(Sum(h(i, k), i, a, b), k, m, n)),
)
sum_linear = state(
    "sum_linear",
    "Finite sums may be scaled and added.",
    Eq(Sum(f(k) + c * g(k), k, a, b), u + c * v),
    Eq(sum_f, u),
    Eq(sum_g, v),
)
sum_congr = state("sum_congr", "Equal terms have equal sums.", Eq(sum_f, sum_g), _each(Eq(f(k), g(k))))
sum_mono = state("sum_mono", "Sums compare term by term.", sum_f <= sum_g, _each(f(k) <= g(k)))
sum_mono_strict = state(
    "sum_mono_strict",
    "Sums compare strictly if one pair of terms does.",
    sum_f < sum_g,
    _each(f(k) <= g(k)),
    between(j, a, b),
    f(j) < g(j),
)
sum_term_le = state(
    "sum_term_le",
    "A sum of non-negative terms is at least each of them.",
    f(j) <= sum_f,
    _each(f(k) >= 0),
    between(j, a, b),
)
sum_subrange = state(
    "sum_subrange",
    "A sum of non-negative terms is at least the sum of a run of them.",
    Sum(f(k), k, m, n) <= sum_f,
    *(a <= m, n <= b, _each(f(k) >= 0)),
)
sum_telescopes = state(
    "sum_telescopes",
    "A sum of differences telescopes.",
    Eq(sum_f, g(b + 1) - g(a)),
    a <= b + 1,
    _each(Eq(f(k), g(k + 1) - g(k))),
)
sum_abs = state("sum_abs", "The triangle inequality for sums.", abs(sum_f) <= Sum(abs(f(k)), k, a, b))
sum_cauchy_schwarz = state(
    "sum_cauchy_schwarz",
    "The Cauchy-Schwarz inequality for sums.",
    Sum(f(k) * g(k), k, a, b) ** 2 <= Sum(f(k) ** 2, k, a, b) * Sum(g(k) ** 2, k, a, b),
)

product_empty = state("product_empty", "An empty product is 1.", Eq(product_f, 1), b < a)
product_last = state(
    "product_last",
    "A product is its last factor times the rest.",
    Eq(product_f, Product(f(k), k, a, b - 1) * f(b)),
    a <= b,
)
product_split = state(
    "product_split",
    "A product splits after any index.",
    Eq(product_f, Product(f(k), k, a, j) * Product(f(k), k, j + 1, b)),
    between(j, a - 1, b),
)
product_const = state(
    "product_const",
    "A product of equal factors is a power.",
    Eq(Product(c, k, a, b), c ** (b - a + 1)),
    a <= b + 1,
)
product_mul = state(
    "product_mul",
    "A product of products may be regrouped.",
    Eq(Product(f(k) * g(k), k, a, b), product_f * product_g),
)
product_congr = state(
    "product_congr", "Equal factors have equal products.", Eq(product_f, product_g), _each(Eq(f(k), g(k)))
)
product_mono = state(
    "product_mono",
    "Products of non-negative factors compare factor by factor.",
    And(0 <= product_f, product_f <= product_g),
    _each(And(0 <= f(k), f(k) <= g(k))),
)
product_pos = state(
    "product_pos", "A product of positive factors is positive.", product_f > 0, _each(f(k) > 0)
)
exp_sum = state(
    "exp_sum",
    "The exponential of a sum is the product of the exponentials.",
    Eq(exp(sum_f), Product(exp(f(k)), k, a, b)),
)
log_product = state(
    "log_product",
    "The logarithm of a product is the sum of the logarithms.",
    Eq(log(product_f), Sum(log(f(k)), k, a, b)),
    _each(f(k) > 0),
)
