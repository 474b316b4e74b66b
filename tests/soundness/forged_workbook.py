"""The results whose report `forgeries.py` edits.

A line's comment says what it needs in order to be true. A result titled "invalid" has no valid printed proof.
"""

from proofbook import E, Eq, Workbook, almost_surely, define, defined, exp, integers, random, symbols

book = Workbook("forged", title="Results to forge")
x, y = symbols("x y")
n = integers("n")
X = random("X")
twice = define("T", 2 * x)

book.claim("named", twice >= x, [x >= 0])
book.claim("sorts", n**2 >= n)
book.claim("strict", x**2 > 0)


@book.theorem("chain", (x + 1) ** 2 >= 2 * x, as_printed=True)
def chain(proof):
    proof.start((x + 1) ** 2)
    proof.eq(x**2 + 2 * x + 1, "needs nothing")
    proof.ge(2 * x, "needs nothing")


@book.theorem("scopes", x**2 >= 0)
def scopes(proof):
    with proof.assume(x >= 1):
        proof.have(x**3 >= x, "needs x >= 1")
    proof.have(x**3 >= x, "needs x >= 1")
    with proof.assume(x**2 < 0):
        proof.have(Eq(x, x + 1), "needs x^2 < 0")
    proof.have(Eq(x, x + 1), "needs x^2 < 0")


@book.theorem("almost", E(X**2) >= 0, [defined(E(X**2))])
def almost(proof):
    proof.have(almost_surely(X**2 >= 0), "needs nothing")
    proof.have(almost_surely(X >= 0), "needs a sign")
    proof.have(y >= 0, "needs a sign")


@book.theorem("irrelevant", exp(x) >= 1 + x, as_printed=True, title="invalid")
def irrelevant(proof):
    proof.have(y**2 >= 0, "needs nothing")


false = book.theorem("false", exp(x) >= 2 + x, counterexample={x: 0}, title="invalid")


@false.printed
def printed(proof):
    proof.have(exp(x) >= 1 + x, "needs nothing")
