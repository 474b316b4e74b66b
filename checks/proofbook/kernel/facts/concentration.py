"""McDiarmid's inequality, which is cited."""

from proofbook.kernel.facts.table import cite
from proofbook.language import sorts as s
from proofbook.language.build import And, Eq, Exists, Expect, ForAll, Implies, Ne, Prob, between, exp, symbols
from proofbook.language.sorts import INT, REAL
from proofbook.language.terms import make, var

A = s.space("A")
D, (S, T) = var("D", s.law(A)), symbols("S T", s.sequence(A))
f = var("f", s.function(S.sort, REAL))
i, j, n = symbols("i j n", INT)
c, epsilon = symbols("c epsilon", REAL)

sample = make("power", D, n)
agree_elsewhere = ForAll(i, Implies(And(between(i, 1, n), Ne(i, j)), Eq(S[i], T[i])))
neighbours = Exists(j, And(between(j, 1, n), agree_elsewhere))

cite(
    "mcdiarmid",
    "McDiarmid's inequality: if no one draw can change a function of a sample by more than c, then the "
    "function seldom exceeds its mean by much.",
    "C. McDiarmid, On the method of bounded differences, Surveys in Combinatorics (1989), Lemma 1.2, "
    "whose proof bounds each tail alone",
    Prob(f(S) >= Expect(f(S), S, sample) + epsilon, S, sample) <= exp(-2 * epsilon**2 / (n * c**2)),
    n >= 1,
    c > 0,
    epsilon >= 0,
    ForAll(S, ForAll(T, Implies(neighbours, f(S) - f(T) <= c))),
)
