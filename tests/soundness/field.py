"""Claims on expectations, sums, arrays and functions: true laws at random terms, and slips of them.

They are written for Python's parser, and `doors.py` prints them for each door. `given(X, Y)` is E[X | Y].
"""

import re
from dataclasses import replace

from tests.soundness.generation import Text

# What may stand for each placeholder. All the terms for $P are at least 0.
TERMS = {
    "$X": ("X", "X", "(2*X + 1)", "(X - Y)", "(X*Y)", "abs(X)", "(X^2)", "max(X, c)", "(-X)"),
    "$Y": ("Y", "Y", "(X + Y)", "(Y^2)", "(Y - 1)", "(c*Y)"),
    "$P": ("abs(X)", "(X^2)", "((X - Y)^2)", "max(X, 0)"),
    "$F": ("X", "X", "(X^2)", "(X + 1)", "abs(X)"),
    "$G": ("Y", "Y", "(Y^3)", "(2*Y - c)"),
    "$x": ("x[i]", "x[i]", "(x[i] - c)", "(i*x[i])", "(x[i]*y[i])", "x[i + 1]", "abs(x[i])"),
    "$y": ("y[i]", "y[i]", "(y[i] + 1)", "(x[i] - y[i])", "1"),
    "$u": ("u", "u", "(u - v)", "(c*u)", "(u + 2*w)"),
    "$v": ("v", "v", "w", "(v - w)", "(v - c*u)"),
    "$A": ("A", "A", "T(A)", "(A + B)", "(A @ B)", "(c*A)"),
    "$B": ("B", "B", "(B - A)", "T(B)"),
    "$a": ("a", "a", "(a + c)", "(2*a)", "(a^2)"),
    "$b": ("b", "b", "0", "(b - a)"),
}


def _each(term):
    return f"Sum({term}, (i, 1, n))"


# Each group has its declarations, and each law its givens after "if".
LAWS = {
    "random X, Y": (
        "E($X)^2 <= E($X^2)",
        "E($X*$Y)^2 <= E($X^2)*E($Y^2)",
        "abs(E($X)) <= E(abs($X))",
        "E(2*$X - $Y + c) = 2*E($X) - E($Y) + c",
        "Var($X) = E($X^2) - E($X)^2",
        "Var($X + $Y) = Var($X) + Var($Y) + 2*Cov($X, $Y)",
        "Cov($X, $Y)^2 <= Var($X)*Var($Y)",
        "Var($X) <= E(($X - c)^2)",
        "P($P >= t) <= E($P)/t if t > 0",
        "P(X >= t) <= E(X)/t if t > 0; X >= 0",
        "P(abs($X - E($X)) >= t) <= Var($X)/t^2 if t > 0",
        "P($X >= t) <= exp(-s*t)*E(exp(s*$X)) if s >= 0",
        "P($X > t or $Y > t) <= P($X > t) + P($Y > t)",
        "P($X + $Y > 2*t) <= P($X > t) + P($Y > t)",
        "P($X > t) + P($X <= t) = 1",
        "P(X > t) <= P(Y > t) if X <= Y",
        "exp(E($X)) <= E(exp($X))",
        "E(sqrt($P)) <= sqrt(E($P))",
        "E(1/X) >= 1/E(X) if X >= 1",
        "E(X*Y) <= b*E(X) if X >= 0; Y <= b",
        "Var(X) <= 1/4 if X >= 0; X <= 1",
        "E(exp(s*X)) <= exp(s^2/2) if abs(X) <= 1; E(X) = 0",
        "E(given($X, Y)) = E($X)",
        "E(given($X, Y)^2) <= E($X^2)",
        "E($G*given($X, Y)) = E($G*$X)",
        "Var(given($X, Y)) <= Var($X)",
        "max(E($X), E($Y)) <= E(max($X, $Y))",
    ),
    "independent X, Y": (
        "E($F*$G) = E($F)*E($G)",
        "Var($F - $G) = Var($F) + Var($G)",
        "P($F > s and $G > t) = P($F > s)*P($G > t)",
        "E($G*given($F, Y)) = E($F)*E($G)",
        "E(exp(X + Y)) = E(exp(X))*E(exp(Y))",
        "E((X + Y)^2) = E(X^2) + E(Y^2) if E(X) = 0",
    ),
    "random X_i": (
        f"E({_each('x[i]*X[i]')}) = {_each('x[i]*E(X[i])')} if n >= 1",
        f"P(Max(X[i], (i, 1, n)) > t) <= {_each('P(X[i] > t)')} if n >= 1",
    ),
    "independent X_i": (
        f"Var({_each('x[i]*X[i]')}) = {_each('x[i]^2*Var(X[i])')} if n >= 1",
        "E(Product(X[i], (i, 1, n))) = Product(E(X[i]), (i, 1, n)) if n >= 1",
        f"P({_each('X[i]')} >= t) <= exp(-t^2/(2*n)) if n >= 1; t > 0; abs(X[i]) <= 1; E(X[i]) = 0",
        f"P({_each('X[i] - E(X[i])')} >= t) <= exp(-2*t^2/n) if n >= 1; t > 0; X[i] >= 0; X[i] <= 1",
    ),
    "iid X_i": (
        f"Var({_each('X[i]')}/n) = Var(X[1])/n if n >= 1",
        f"E(exp(s*{_each('X[i]')})) = E(exp(s*X[1]))^n if n >= 1",
        "E(X[1]*X[2]) = E(X[1])^2",
    ),
    "": (
        f"{_each('$x*$y')}^2 <= {_each('$x^2')}*{_each('$y^2')} if n >= 1",
        f"{_each('$x')}^2 <= n*{_each('$x^2')} if n >= 1",
        f"abs({_each('$x')}) <= {_each('abs($x)')} if n >= 1",
        f"{_each('c*$x + $y')} = c*{_each('$x')} + {_each('$y')} if n >= 1",
        f"{_each('x[i + 1] - x[i]')} = x[n + 1] - x[1] if n >= 0",
        f"{_each('x[i - 1]')} = Sum(x[i], (i, 0, n - 1)) if n >= 1",
        f"{_each('Sum(x[j], (j, 1, i))')} = {_each('(n - i + 1)*x[i]')} if n >= 1",
        f"{_each('$x')} <= n*Max($x, (i, 1, n)) if n >= 1",
        f"x[1] <= {_each('x[i]')} if n >= 1; x[i] >= 0",
        f"Product(1 + x[i], (i, 1, n)) <= exp({_each('x[i]')}) if n >= 1; x[i] >= 0",
        f"{_each('x[i]')}*{_each('1/x[i]')} >= n^2 if n >= 1; x[i] > 0",
        "z[n] <= z[0] if z[k + 1] <= z[k]; n >= 0",
        f"{_each('y[i]')} <= x[1] if x[k + 1] <= x[k] - y[k]; x[k] >= 0; n >= 1",
    ),
    "vector u, v, w": (
        "norm($u + $v) <= norm($u) + norm($v)",
        "abs(dot($u, $v)) <= norm($u)*norm($v)",
        "norm($u - $v)^2 = norm($u)^2 - 2*dot($u, $v) + norm($v)^2",
        "norm($u + $v)^2 <= 2*norm($u)^2 + 2*norm($v)^2",
        "norm($u + $v)*norm($u - $v) >= abs(norm($u)^2 - norm($v)^2)",
        "norm(c*$u) = abs(c)*norm($u)",
        "norm($u) <= norm1($u)",
        "dot($u, $v) <= t*norm($u)^2/2 + norm($v)^2/(2*t) if t > 0",
        "norm(u - v) <= 2*t if norm(u) <= t; norm(v) <= t",
    ),
    "matrix A, B; vector u, v": (
        "tr($A @ $B) = tr($B @ $A)",
        "T($A @ $B) = T($B) @ T($A)",
        "dot(u, $A @ v) = dot(v, T($A) @ u)",
        "tr(T($A) @ $A) >= 0",
        "det($A @ $B) = det($A)*det($B)",
        "tr($A @ outer(u, v)) = dot(v, $A @ u)",
    ),
    "symmetric A, B; vector u, v": ("dot(u, A @ v) = dot(v, A @ u)", "tr(A @ A) >= 0", "T(A @ B) = B @ A"),
    "positive definite A, B; vector u, v": (
        "dot(u, inv(A) @ u) >= 0",
        "tr(A @ B) > 0",
        "det(A) > 0",
        "dot(u, v)^2 <= dot(u, A @ u)*dot(v, inv(A) @ v)",
        "inv(A) - inv(B) = inv(A) @ (B - A) @ inv(B)",
        "dot(u, inv(A + B) @ u) <= dot(u, inv(A) @ u)",
        "det(A + outer(u, u)) = det(A)*(1 + dot(u, inv(A) @ u))",
    ),
    "convex f": (
        "f(($a + $b)/2) <= (f($a) + f($b))/2",
        "f(t*$a + (1 - t)*$b) <= t*f($a) + (1 - t)*f($b) if t >= 0; t <= 1",
        "f(c) <= max(f(a), f(b)) if a <= c; c <= b",
        f"f({_each('$x')}/n) <= {_each('f($x)')}/n if n >= 1",
    ),
    "convex f; random X, Y": ("f(E($X)) <= E(f($X))",),
    "convex f; vector u, v, w": (
        "f($v) >= f($u) + dot(grad(f, $u), $v - $u)",
        "dot(grad(f, $u) - grad(f, $v), $u - $v) >= 0",
    ),
    "increasing f": ("f($a) <= f(max($a, $b))", "(f($a) - f($b))*($a - $b) >= 0", "f(a) <= f(b) if a <= b"),
}
WEAKER = {"independent": "random", "iid": "independent", "convex": "function", "increasing": "function"}
WEAKER |= {"symmetric": "matrix", "positive definite": "symmetric"}
SLIPS = (
    *((" <= ", " >= "), (" >= ", " <= "), (" <= ", " < "), (" <= ", " = "), (" >= ", " = "), (" + ", " - ")),
    *(
        (" - ", " + "),
        ("2*", ""),
        ("/2", "/4"),
        ("^2", ""),
        ("n*", ""),
        ("/n", ""),
        ("abs(", "("),
        ("1, n", "0, n"),
    ),
    *((" > ", " >= "), ("T(", "("), (" or ", " and "), ("n + 1", "n"), ("(2*", "(3/2*"), ("-2*", "-5/2*")),
)


def laws():
    """Each law with its placeholders still in it."""
    for declarations, group in LAWS.items():
        for law in group:
            claim, _, givens = law.partition(" if ")
            given, declare = (tuple(filter(None, part.split("; "))) for part in (givens, declarations))
            yield Text(claim, given, ("n",), declare, "true")


def filled(text, random):
    chosen = {name: random.choice(terms) for name, terms in TERMS.items()}
    return replace(text, claim=re.sub(r"\$\w", lambda name: chosen[name[0]], text.claim))


def slipped(text, random):
    """With a given or a declaration lost, or one token changed. It may still be true."""
    chance, text = random.random(), replace(text, expect="")
    if chance < 0.25 and text.given:
        place = random.randrange(len(text.given))
        return replace(text, given=text.given[:place] + text.given[place + 1 :])
    weak = [(old, new) for old, new in WEAKER.items() if text.declare and text.declare[0].startswith(old)]
    if chance < 0.5 and weak:
        return replace(text, declare=(text.declare[0].replace(*weak[0]), *text.declare[1:]))
    places = [(found, new) for old, new in SLIPS for found in re.finditer(re.escape(old), text.claim)]
    found, new = random.choice(places or [(re.search("$", text.claim), "")])
    return replace(text, claim=text.claim[: found.start()] + new + text.claim[found.end() :])


def claims(random):
    """Without end. Each pass goes through all the laws."""
    while True:
        for law in random.sample(list(laws()), len(list(laws()))):
            text = filled(law, random)
            yield text if random.random() < 0.3 else slipped(text, random)
