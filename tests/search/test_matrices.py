"""Claims about vectors and matrices of any dimension, one for each mechanism, and false ones beside them."""

import pytest

from proofbook.kernel import check
from proofbook.kernel.algebra.normal import normal
from proofbook.kernel.verdicts import main_goal
from proofbook.language.parser import parse_claim
from proofbook.language.terms import make, num
from proofbook.language.vocabulary import det
from proofbook.search import Budget, decide, prove
from proofbook.settings import Settings

KINDS = {"u": "vector", "v": "vector", "w": "vector", "A": "matrix", "B": "matrix", "H": "symmetric"}
KINDS |= {"S": "positive definite", "M": "positive definite"}
TRUE = {
    "triangle": ("||t*u + (1 - t)*v|| <= r", "||u|| <= r", "||v|| <= r", "0 <= t", "t <= 1"),
    "a completed square": ("||u + v + w||^2 <= 3*(||u||^2 + ||v||^2 + ||w||^2)",),
    "an unwritten inner product": ("||w - v|| <= ||u - v||", "<u - w, v - w> <= 0"),
    "dual norms": ("<w, u - v> <= 2*r*c", "||w||_oo <= c", "||u||_1 <= r", "||v||_1 <= r"),
    "two kinds of norm": ("||u - v||_oo <= ||u|| + ||v||",),
    "an operator": ("||A*u - A*v|| <= ||A||_2*||u - v||",),
    "an equation": ("||A*u|| = ||u||", "A^T*A = I"),
    "an inverse of a product": ("(S*M)^-1 = M^-1*S^-1",),
    "Woodbury": ("(S^-1 + A^T*M^-1*A)^-1 = S - S*A^T*(M + A*S*A^T)^-1*A*S",),
    "a Kalman gain": ("(S^-1 + A^T*M^-1*A)^-1*A^T*M^-1 = S*A^T*(M + A*S*A^T)^-1",),
    "a harmonic mean": ("c*u^T*(S^-1 + M^-1)^-1*v = c*u^T*M*(S + M)^-1*S*v",),
    "a cancelled trace": ("tr(S*S*(S*M*S)^-1) = tr(M^-1)",),
    "a form and its inverse": ("2*u^T*v - u^T*S*u <= v^T*S^-1*v",),
    "traces": ("tr(H)^2 <= tr(I)*tr(H*H)",),
    "definite traces": ("tr(S*M) <= tr(S)*tr(M)",),
    "an update": ("det(S + u*u^T) = det(S)*(1 + u^T*S^-1*u)",),
    "a factor of a determinant": ("det(S + A*M) = det(I + A*M*S^-1)*det(S)",),
    "a multiple in a p-norm": ("norm(v - (v + c*u), p) = c*norm(u, p)", "c >= 0", "p >= 1"),
    "a logarithm of determinants": ("log(det(S)) - log(det(M)) <= tr(M^-1*S) - tr(I)",),
    "Bessel": ("<u, v>^2 + <u, w>^2 <= ||u||^2", "||v|| = 1", "||w|| = 1", "<v, w> = 0"),
    "no length": ("u = v", "||u - v|| <= 0"),
    "an eigenvalue": ("c > 0", "S*u = c*u", "||u|| = 1"),
    "sums": ("Sum(x[i], (i, 1, n))*Sum(1/x[i], (i, 1, n)) >= n^2", "x[i] > 0", "n >= 1"),
}
FALSE = [
    ("det(A + B) = det(A) + det(B)",),
    ("tr(A*A) >= 0",),
    ("det(S + A*M) = det(I + A*M)*det(S)",),
    ("norm(v - (v + c*u), p) = c*norm(u, p)", "p >= 1"),
    ("(S^-1 + M^-1)^-1 = S*M*(S + M)^-1",),
    ("||u||_1 <= ||u||",),
    ("(A*B)^-1 = A^-1*B^-1", "det(A) != 0", "det(B) != 0"),
]


def claim_of(texts):
    declared = [f"{kind} {name}" for name, kind in KINDS.items() if name in "".join(texts).replace("Sum", "")]
    return parse_claim(
        texts[0], texts[1:], ["n"] if "Sum" in texts[0] else [], [] if "Sum" in texts[0] else declared
    )


@pytest.mark.parametrize("texts", TRUE.values(), ids=TRUE)
def test_it_proves(texts):
    goal = main_goal(claim_of(texts))
    assert check(goal, prove(goal, Budget(8000))).rules


@pytest.mark.parametrize("texts", FALSE, ids=lambda texts: texts[0])
def test_it_refutes(texts):
    assert decide(claim_of(texts), Settings(), explain=False).verdict == "refuted"


def test_a_small_determinant_is_spelt_out():
    rows = [make("vector", *row) for row in ((2, 0, 1), (1, 3, 0), (0, 1, 4))]
    assert normal(det(make("matrix", *rows))) == num(25)


def test_two_arrays_written_together_are_no_new_number():
    with pytest.raises(ValueError, match=r"write A\*B"):
        parse_claim("A*B = B*A", ["AB = BA"], [], ["matrix A, B"])
