from proofbook import *

book = Workbook("vi", title="The Bellman operator contracts")
p = function("p", Integers, Integers, Reals)
r, U, V = symbols("r U V", Sequences(Reals))
g, c = symbols("gamma c")
n, A, a, j = integers("n A a j")
Q = lambda V, a: r[a] + g * Sum(p(a, j) * V[j], (j, 1, n))
B = lambda V: Sup(Q(V, a), a, where=between(a, 1, A))
hyp = [
    ForAll(a, ForAll(j, p(a, j) >= 0)),
    ForAll(a, Eq(Sum(p(a, j), (j, 1, n)), 1)),
    between(g, 0, 1),
    A >= 1,
    n >= 1,
    ForAll(j, abs(U[j] - V[j]) <= c, where=between(j, 1, n)),
]


@book.theorem("main", abs(B(U) - B(V)) <= g * c, given=hyp)
def main(proof):
    proof.start(abs(B(U) - B(V)))
    proof.le(Sup(abs(Q(U, a) - Q(V, a)), a, where=between(a, 1, A)))
    proof.le(Sup(g * Sum(p(a, j) * abs(U[j] - V[j]), (j, 1, n)), a, where=between(a, 1, A)))
    proof.le(g * c)
