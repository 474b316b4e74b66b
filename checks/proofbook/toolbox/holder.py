"""The inequalities of Cauchy and Schwarz, of Young and of Hölder, for finite sums."""

from proofbook import (
    Eq,
    ForAll,
    Integers,
    Lambda,
    Reals,
    Script,
    Sum,
    Vectors,
    between,
    dim,
    exp,
    fact,
    function,
    integers,
    log,
    norm,
    specialise,
    symbols,
)
from proofbook.toolbox.base import book
from proofbook.toolbox.convexity import discriminant
from proofbook.workbook.authoring.expressions import Expression

f, g, h = function("f g h", Integers, Reals)
a, b, i, j = integers("a b i j")
x, y, p, q, t = symbols("x y p q t")
u, v = symbols("u v", Vectors("n"))
conjugate = [p > 1, q > 1, Eq(1 / p + 1 / q, 1)]


def total(term: Expression) -> Expression:
    """The sum over the range."""
    return Sum(term, (i, a, b))


def each(statement: Expression) -> Expression:
    """The statement for each index of the range."""
    return ForAll(i, statement, where=between(i, a, b))


@book.lemma(
    "cauchy-schwarz-sums",
    total(h(i)) ** 2 <= total(f(i)) * total(g(i)),
    given=[each(f(i) >= 0), each(g(i) >= 0), each(h(i) ** 2 <= f(i) * g(i))],
    title="The Cauchy-Schwarz inequality for sums, in its free form",
)
def cauchy_schwarz_sums(proof: Script) -> None:
    """Each f t^2 - 2 h t + g is never negative, so neither is their sum."""
    with proof.fix(t):
        with proof.fix(i, given=[between(i, a, b)]):
            proof.have(f(i) * t**2 - 2 * h(i) * t + g(i) >= 0)
        proof.have(total(f(i) * t**2 - 2 * h(i) * t + g(i)) >= 0)
    proof.conclude(discriminant(a=total(f(i)), b=total(h(i)), c=total(g(i))))


@book.lemma(
    "young", x * y <= x**p / p + y**q / q, given=[x >= 0, y >= 0, *conjugate], title="Young's inequality"
)
def young(proof: Script) -> None:
    """The exponential lies over its tangent at the logarithm of the product."""
    with proof.assume(x > 0, y > 0):
        middle = log(x) + log(y)
        proof.have(Eq(exp(middle), x * y))
        proof.have(exp(p * log(x)) >= exp(middle) * (1 + p * log(x) - middle))
        proof.have(exp(q * log(y)) >= exp(middle) * (1 + q * log(y) - middle))
        proof.have(Eq((1 + p * log(x) - middle) / p + (1 + q * log(y) - middle) / q, 1))
        proof.start(x**p / p + y**q / q)
        proof.eq(exp(p * log(x)) / p + exp(q * log(y)) / q)
        proof.ge(exp(middle) * ((1 + p * log(x) - middle) / p + (1 + q * log(y) - middle) / q))
        proof.eq(x * y)
    proof.have((x**p >= 0) & (y**q >= 0))


F, G = total(f(i) ** p), total(g(i) ** q)


@book.lemma(
    "holder",
    total(f(i) * g(i)) <= F ** (1 / p) * G ** (1 / q),
    given=[each(f(i) >= 0), each(g(i) >= 0), *conjugate],
    title="Hölder's inequality",
)
def holder(proof: Script) -> None:
    """Scale both sequences to norm 1, and add up Young's inequality. A sequence of norm 0 vanishes."""
    for sequence, power in ((f, p), (g, q)):
        with proof.fix(i, given=[between(i, a, b)]):
            proof.have(sequence(i) ** power >= 0)
        proof.have(total(sequence(i) ** power) >= 0)
        proof.have(total(sequence(i) ** power) ** (1 / power) >= 0)
        with proof.assume(total(sequence(i) ** power) <= 0):
            with proof.fix(j, given=[between(j, a, b)]):
                one_term = fact("sum_term_le")(f=Lambda(i, sequence(i) ** power), a=a, b=b, j=j)
                proof.have(sequence(j) ** power <= 0, by=one_term)
                proof.have(Eq(sequence(j), 0))
            proof.have(Eq(total(f(i) * g(i)), 0))
    with proof.fix(x, y, given=[x > 0, y > 0]) as scaled:
        with proof.fix(i, given=[between(i, a, b)]):
            proof.use(young(x=f(i) / x, y=g(i) / y))
            proof.have(Eq((f(i) / x) ** p, f(i) ** p / x**p))
            proof.have(Eq((g(i) / y) ** q, g(i) ** q / y**q))
            proof.have(f(i) * g(i) / (x * y) <= f(i) ** p / x**p / p + g(i) ** q / y**q / q)
        proof.have(total(f(i) * g(i) / (x * y)) <= total(f(i) ** p / x**p / p + g(i) ** q / y**q / q))
    with proof.assume(F > 0, G > 0):
        left, right = F ** (1 / p), G ** (1 / q)
        proof.have((left > 0) & (right > 0) & Eq(left**p, F) & Eq(right**q, G))
        proof.start(total(f(i) * g(i)) / (left * right))
        proof.le(F / left**p / p + G / right**q / q, by=specialise(scaled, left, right))
        proof.eq(1 / p + 1 / q)
        proof.have(total(f(i) * g(i)) <= left * right)


@book.lemma(
    "holder-vectors",
    abs(u @ v) <= norm(u, p) * norm(v, q),
    given=conjugate,
    title="Hölder's inequality for vectors",
)
def holder_vectors(proof: Script) -> None:
    """Hölder's inequality for the sizes of the components."""
    n = dim("n")
    proof.use(holder(f=Lambda(i, abs(u[i])), g=Lambda(i, abs(v[i])), a=1, b=n))
    proof.start(abs(u @ v))
    proof.eq(abs(Sum(u[i] * v[i], (i, 1, n))), by=fact("dot_components")(u=u, v=v))
    proof.le(Sum(abs(u[i] * v[i]), (i, 1, n)), by=fact("sum_abs")(f=Lambda(i, u[i] * v[i]), a=1, b=n))
    proof.eq(Sum(abs(u[i]) * abs(v[i]), (i, 1, n)))
