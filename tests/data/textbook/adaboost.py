from proofbook import *

book = Workbook("adaboost", title="AdaBoost")
u = function("u", Integers, Integers, Reals)
D = function("D", Integers, Integers, Reals)
al, Z = symbols("alpha Z", Sequences(Reals))
m, T, t, s, i = integers("m T t s i")
F = lambda t, i: Sum(al[s] * u(s, i), (s, 1, t))
hyp = [
    ForAll(i, Eq(D(1, i), 1 / m)),
    m >= 1,
    T >= 1,
    ForAll(t, ForAll(i, Eq(D(t + 1, i), D(t, i) * exp(-al[t] * u(t, i)) / Z[t])), where=t >= 1),
    ForAll(t, Z[t] > 0, where=t >= 1),
    ForAll(t, Eq(Z[t], Sum(D(t, i) * exp(-al[t] * u(t, i)), (i, 1, m))), where=t >= 1),
]


@book.theorem("main", Sum(indicator(F(T, i) <= 0), (i, 1, m)) / m <= Product(Z[t], (t, 1, T)), given=hyp)
def main(proof):
    with proof.fix(t, given=[t >= 0]):
        proof.have(
            ForAll(i, Eq(D(t + 1, i) * Product(Z[s], (s, 1, t)), exp(-F(t, i)) / m)), by=induction(t, 0)
        )
    proof.have(Eq(Sum(D(T + 1, i), (i, 1, m)), 1))
    proof.start(Sum(indicator(F(T, i) <= 0), (i, 1, m)) / m)
    proof.le(Sum(exp(-F(T, i)), (i, 1, m)) / m)
    proof.eq(Sum(D(T + 1, i) * Product(Z[t], (t, 1, T)), (i, 1, m)))
    proof.eq(Product(Z[t], (t, 1, T)))
