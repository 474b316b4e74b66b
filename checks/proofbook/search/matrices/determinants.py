"""The laws of determinants, by the form of the matrix, and the inequalities for definite matrices."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import permutations

from proofbook.kernel import Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.arrays import Combination, array_of, words
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term
from proofbook.language.vocabulary import det
from proofbook.search.core.forms import surface
from proofbook.search.core.steps import Forward
from proofbook.search.matrices.gram import definite_matrix
from proofbook.search.matrices.offers import Offers

MAX_DETERMINANTS, MAX_FACTORED = 12, 4


def _is_square(matrix: Term) -> bool:
    return s.is_matrix(matrix.sort) and matrix.sort.args[0] == matrix.sort.args[1]


def _offer_laws(offers: Offers, matrix: Term) -> None:
    """Bring the determinant of a matrix down to those of its parts."""
    if matrix.op == "matmul" and _is_square(matrix.args[0]):
        offers.lemma("det_product", M=matrix.args[0], N=matrix.args[1])
    elif matrix.op == "scale":
        offers.lemma("det_multiple", c=matrix.args[0], M=matrix.args[1])
    elif matrix.op == "transpose":
        offers.lemma("det_transpose", M=matrix.args[0])
    elif matrix.op == "inverse":
        offers.lemma("det_inverse", A=matrix.args[0])
    elif matrix.op == "identity":
        origin = Term("zero", (), s.vector(matrix.data))
        offers.lemma("det_elementary", u=origin, v=origin)
    elif matrix.op in ("add", "sub"):
        for word, coefficient in words(matrix).items():
            if (part := array_of(word, matrix.sort)).op == "outer":
                u, v = P.to_term(coefficient) * part.args[0], part.args[1]
                rest = normal(matrix - b.outer(u, v))
                if rest.op == "identity":
                    offers.lemma("det_elementary", u=u, v=v)
                else:
                    offers.lemma("det_update", A=rest, u=u, v=v)


def _equal_determinants(equation: Term, forward: Forward) -> Term:
    left, right = map(det, equation.args)
    forward.step("congruence", (left, right))
    forward.step("detach", (forward.goal.hypotheses[-1],), Proof("assumption"))
    return b.Eq(left, right)


def offer_determinants(offers: Offers) -> None:
    """The laws for each determinant at hand, and for those that these bring."""
    if not any(atom.op == "det" for atom in offers.atoms()):
        return
    for h in offers.written[1:]:
        if h.op == "eq" and _is_square(h.args[0]) and offers.is_new(h):
            offers.derive(partial(_equal_determinants, h))
        elif h.op == "invertible":
            offers.lemma("det_nonzero", M=h.args[0])
    given = set(filter(None, map(definite_matrix, offers.goal.hypotheses)))
    done: list[Term] = []
    while len(done) < MAX_DETERMINANTS:
        at_hand = [x for x in surface(*offers.written, *offers.statements) if x.op == "det"]
        matrices = [x.args[0] for x in (*at_hand, *map(normal, at_hand)) if x.op == "det"]
        if (matrix := next((x for x in matrices if x not in done), None)) is None:
            break
        done.append(matrix)
        _offer_laws(offers, matrix)
        if matrix in given:
            offers.lemma("det_positive", A=matrix)


def _as_a_product(offers: Offers, whole: Term, left: Term, right: Term, forward: Forward) -> Term:
    offers.require(forward, b.Eq(whole, left @ right))
    return _equal_determinants(b.Eq(whole, left @ right), forward)


def offer_factorings(offers: Offers, is_zero: Callable[[Combination], bool]) -> None:
    """Where one matrix under a determinant is the product of two others, once inverses cancel."""
    matrices = [x.args[0] for x in surface(offers.goal.conclusion) if x.op == "det"]
    for whole, left, right in permutations(matrices[:MAX_FACTORED], 3):
        if whole.sort.args == left.sort.args == right.sort.args and is_zero(words(whole - left @ right)):
            offers.derive(partial(_as_a_product, offers, whole, left, right))


def offer_determinant_bounds(offers: Offers) -> None:
    """For the determinants of the conclusion, whose matrices may well be definite."""
    matrices = [x.args[0] for x in surface(offers.goal.conclusion) if x.op == "det"]
    definite = [x for x in matrices if offers.lemma("det_positive", A=x) or _is_positive(offers, x)]
    has_traces = any(x.op in ("trace", "dim") for x in surface(*map(normal, offers.written)))
    for matrix in definite if has_traces else ():
        offers.lemma("log_det_le_trace", A=matrix)
        offers.lemma("det_le_mean_power", A=matrix)
    for smaller, larger in permutations(definite, 2):
        if smaller.sort.args == larger.sort.args:
            if has_traces or len(definite) > 2:
                offers.lemma("log_det_tangent", A=smaller, S=larger)
            if words(smaller).keys() < words(larger).keys() or not has_traces:
                offers.lemma("det_increases", A=smaller, B=larger)


def _is_positive(offers: Offers, matrix: Term) -> bool:
    return normal(det(matrix) > 0) in map(normal, (*offers.written[1:], *offers.statements))
