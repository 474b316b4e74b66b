"""One result of each kind that an audit stores."""

from proofbook import E, Eq, P, Workbook, exp, log, random, symbols
from proofbook.toolbox.tails import markov

book = Workbook("sample")
x, y = symbols("x y")
X = random("X")

square = book.lemma("square", x**2 + 1 >= 2 * x)
tangent = book.lemma("tangent", exp(x) >= 1 + x, given=[x > 0])


@book.theorem("chain", exp(y) + y**2 >= 3 * y, given=[y > 0], as_printed=True)
def chain(proof):
    proof.start(exp(y) + y**2)
    proof.ge(1 + y + y**2, by=tangent(x=y))
    proof.ge(3 * y, by=square(x=y))


book.theorem("half", P(X >= 2) <= 1 - E(X) / 2, given=[X >= 0, Eq(E(X), 1)], by=markov(X=X, c=2))
strict = book.claim("strict", log(x) < x - 1, given=[x > 0])
book.finding("equality", strict, title="Equal at 1", kind="slip", why="Both sides are 0.")
