"""Inequalities among the norms that a goal mentions, from the toolbox's lemmas on each kind of norm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.arrays import Combination, array_of, words
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.meaning import unfold
from proofbook.language.memory import remembered
from proofbook.language.subterms import subterms
from proofbook.language.terms import Operand, Term, make, open_lam
from proofbook.language.vocabulary import FROBENIUS, norm
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core.forms import surface
from proofbook.search.core.steps import Forward
from proofbook.search.matrices.offers import Offers

MAX_NORMS = 10
MAX_PARTS = 4


class NormKind(NamedTuple):
    """Its lemmas are `name` with `_triangle`, `_scaling` and `_nonnegative`, in the variables `names`."""

    name: str
    order: Operand | str
    names: str


EUCLIDEAN, ONE, LARGEST = (
    NormKind("norm", 2, "uv"),
    NormKind("one_norm", 1, "uv"),
    NormKind("sup_norm", b.OO, "uv"),
)
ENTRYWISE, SPECTRAL = NormKind("frobenius", FROBENIUS, "AB"), NormKind("spectral", 2, "AB")
# For each two kinds, the lemma that bounds an inner product by their norms.
_DUALS = {
    (EUCLIDEAN, EUCLIDEAN): "cauchy_schwarz_norms",
    (ONE, LARGEST): "holder_one_sup",
    (ENTRYWISE, ENTRYWISE): "cauchy_schwarz_frobenius",
}
_COMPARISONS = {
    (LARGEST, EUCLIDEAN): ("sup_norm_le_norm", "norm_le_sup_norm"),
    (EUCLIDEAN, ONE): ("norm_le_one_norm", "one_norm_le_norm"),
    (LARGEST, ONE): ("sup_norm_le_one_norm", "one_norm_le_sup_norm"),
    (SPECTRAL, ENTRYWISE): ("spectral_le_frobenius",),
}
# For the kinds of a matrix and of what it multiplies, the lemma that bounds the product.
_OPERATORS = {
    (ENTRYWISE, EUCLIDEAN): ("frobenius_bound", "Au"),
    (SPECTRAL, EUCLIDEAN): ("spectral_bound", "Au"),
    (ENTRYWISE, ENTRYWISE): ("frobenius_product", "AB"),
    (SPECTRAL, ENTRYWISE): ("spectral_frobenius_product", "AB"),
    (SPECTRAL, SPECTRAL): ("spectral_product", "AB"),
}


class Norm(NamedTuple):
    """The norm of one kind of one array."""

    kind: NormKind
    array: Term

    @property
    def term(self) -> Term:
        """As the kernel sees it."""
        return unfold(norm(self.array, self.kind.order))


def vector_in(function: Term) -> Term | None:
    """The u of a function i -> |u[i]|, which the normal form may have spread over several components."""
    i, body = open_lam(function)
    if body.op != "abs":
        return None
    parts = []
    for monomial, coefficient in polynomial(body.args[0]).items():
        varying = [x for x in P.factors(monomial) if i in x.free]
        if (
            [x.op for x in varying] != ["component"]
            or varying[0].args[1] != i
            or i in varying[0].args[0].free
        ):
            return None
        factor = P.to_term({tuple(x for x in monomial if i not in x[0].free): coefficient})
        parts.append(varying[0].args[0] if factor == b.ONE else factor * varying[0].args[0])
    if body.args[0].op == "component":
        return body.args[0].args[0]
    return b.total(parts) if parts else None


@remembered(1 << 12)
def as_norm(term: Term) -> Norm | None:
    """The norm that a term is, or whose square it is."""
    inside = term.args[0] if term.op == "sqrt" else term
    if inside.op == "dot" and inside.args[0] == inside.args[1]:
        return Norm(EUCLIDEAN, inside.args[0])
    if inside.op == "trace" and inside.args[0].op == "matmul":
        left, right = inside.args[0].args
        return Norm(ENTRYWISE, right) if left == b.transpose(right) else None
    found = None
    if term.op == "sum" and (vector := vector_in(term.args[0])):
        found = Norm(ONE, vector)
    elif term.op == "sup" and term.args[1].data == s.INT and (vector := vector_in(term.args[1])):
        found = Norm(LARGEST, vector)
    elif term.op == "sup" and term.args[1].data.kind == "vector":
        applied = [x for x in subterms(term.args[1], closed=False) if x.op == "matmul" and x.loose]
        found = Norm(SPECTRAL, applied[0].args[0]) if applied and not applied[0].args[0].loose else None
    return found if found and normal(found.term) == normal(term) else None


def _distinct(norms: Sequence[Norm]) -> list[Norm]:
    """An array and its opposite have one norm."""
    by_value = {(x.kind, frozenset((normal(x.array), normal(-x.array)))): x for x in reversed(norms)}
    return [x for x in reversed(by_value.values()) if normal(x.array).op != "zero"]


def written_norms(*statements: Term) -> list[Norm]:
    """Those of the first statement come first."""
    return _distinct(list(filter(None, map(as_norm, surface(*statements)))))


def _minus(left: Combination, factor: P.Poly, right: Combination) -> Combination:
    result = dict(left)
    for word, coefficient in right.items():
        result[word] = P.subtract(result.get(word, {}), P.multiply(factor, coefficient))
    return {word: coefficient for word, coefficient in result.items() if coefficient}


def coefficients(whole: Term, parts: Sequence[Term]) -> list[P.Poly] | None:
    """`whole` as a combination of `parts`, by elimination with numbers as pivots."""
    # Each row has a combination of the words, and of places that say how it was made from the parts.
    places = [((b.ONE, False),) * (place + 1) for place in range(len(parts))]
    rows = [words(part) | {place: P.constant(-1)} for part, place in zip(parts, places, strict=True)]
    rest = words(whole)
    while rows:
        row = rows.pop()
        pivot = next((word for word, c in row.items() if word not in places and P.as_constant(c)), None)
        if pivot is not None:
            inverse = 1 / row[pivot][()]
            rest, *rows = [_minus(x, P.scale(x.get(pivot, {}), inverse), row) for x in (rest, *rows)]
    return [rest.get(place, {}) for place in places] if rest.keys() <= set(places) else None


def _is_spanned(kind: NormKind, array: Term, norms: Sequence[Norm]) -> bool:
    return coefficients(array, [x.array for x in norms if x.kind == kind]) is not None


def triangle(offers: Offers, whole: Norm, parts: list[tuple[Term, Term]], forward: Forward) -> Term | None:
    """The norm of a combination is at most the same combination of norms, with absolute values."""
    kind, first, second = whole.kind, whole.kind.names[0], whole.kind.names[1]
    known, bounds, total = [], [], None
    for factor, array in parts:
        if normal(abs(factor)) != b.ONE:
            known.append(offers.apply(forward, f"{kind.name}_scaling", c=factor, **{first: array}))
        if total is not None:
            known.append(
                offers.apply(forward, f"{kind.name}_triangle", **{first: total, second: factor * array})
            )
        total = factor * array if total is None else total + factor * array
        bounds.append(abs(factor) * Norm(kind, array).term)
    statement = make("le" if parts[1:] else "eq", whole.term, b.total(bounds))
    used = tuple(b.conjuncts(b.And(*known)))
    return statement if forward.have(statement, partial(by_linear, used=used)) else None


def is_triangle(statement: Term) -> bool:
    """Whether a statement bounds a norm by a sum, as the triangle inequality does."""
    return statement.op == "le" and as_norm(statement.args[0]) is not None and statement.args[1].op == "add"


def _offer_triangles(offers: Offers, wholes: list[Norm], norms: list[Norm]) -> None:
    for whole in wholes:
        sort = s.widen(whole.array.sort)
        others = [x.array for x in norms if x.kind == whole.kind and x != whole]
        others = [array for array in others if s.widen(array.sort) == sort]
        found: list[set[Term]] = []
        for size in range(1, MAX_PARTS + 1) if coefficients(whole.array, others) else ():
            for chosen in combinations(others, size):
                if any(earlier <= set(chosen) for earlier in found):
                    continue
                if factors := coefficients(whole.array, chosen):
                    found.append(set(chosen))
                    parts = list(zip(map(P.to_term, factors), chosen, strict=True))
                    offers.derive(partial(triangle, offers, whole, parts))
            offers.prover.budget.spend(len(others))


def _pairings(statements: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """The two sides of each inner product as it is written, of vectors or of matrices."""
    for term in surface(*statements):
        if term.op == "dot":
            yield term.args[0], term.args[1]
        elif term.op == "trace" and term.args[0].op == "matmul" and s.is_matrix(term.args[0].args[1].sort):
            left, right = term.args[0].args
            yield left.args[0] if left.op == "transpose" else b.transpose(left), right


def _images(array: Term) -> Iterator[tuple[Term, Term]]:
    """The ways to write an array as a matrix times another array."""
    if array.op == "matmul":
        yield array.args[0], array.args[1]
    combination = words(array)
    firsts = {word[:1] for word in combination}
    if len(firsts) == 1 and all(word[1:] and s.is_matrix(word[0][0].sort) for word in combination):
        rest = [P.to_term(c) * array_of(word[1:], array.sort) for word, c in combination.items()]
        yield array_of(firsts.pop(), array.sort), b.total(rest)


def _offer_operators(offers: Offers, norms: list[Norm]) -> list[Norm]:
    """Bounds on the norms of products. Gives the norms that these bring."""
    kinds, brought = {x.kind for x in norms}, []
    for image in [*norms, *[Norm(EUCLIDEAN, x) for pair in _pairings(offers.written) for x in pair]]:
        for (kind, other), (name, variables) in _OPERATORS.items():
            for matrix, array in _images(image.array) if other == image.kind and kind in kinds else ():
                if _is_spanned(kind, matrix, norms) or _is_spanned(kind, b.transpose(matrix), norms):
                    offers.lemma(name, **dict(zip(variables, (matrix, array), strict=True)))
                    brought += [image, Norm(kind, matrix), Norm(other, array)]
    return brought


def offer_dual_bound(offers: Offers, left: Norm, right: Norm) -> None:
    """Bound the inner product of two arrays by their norms, if those are dual."""
    name = _DUALS.get((left.kind, right.kind))
    is_alike = s.widen(left.array.sort) == s.widen(right.array.sort)
    if name and is_alike and left != right:
        offers.lemma(name, **dict(zip(left.kind.names, (left.array, right.array), strict=True)))


def offer_written_bounds(offers: Offers, vanishing: Sequence[Term] | None = None) -> list[Norm]:
    """What bounds the inner products and norms as they are written. Gives the norms that are then in play.

    With a list of `vanishing` vectors, only the norms of the conclusion are bounded by others.
    """
    own = written_norms(offers.goal.conclusion)
    norms = own + [Norm(EUCLIDEAN, vector) for vector in vanishing or ()] + written_norms(*offers.written)
    norms = _distinct(norms + _offer_operators(offers, norms))
    brought = []
    for pair, kinds in product(dict.fromkeys(_pairings(offers.written)), _DUALS):
        for arrays in (pair, pair[::-1]) if kinds[0] != kinds[1] else (pair,):
            both = list(map(Norm, kinds, arrays))
            if s.is_matrix(pair[0].sort) == (kinds[0] == ENTRYWISE) and all(
                _is_spanned(*x, norms) for x in both
            ):
                offer_dual_bound(offers, *both)
                brought += both
    for x, (kinds, names) in product(norms + brought, _COMPARISONS.items()):
        if x.kind in kinds and _is_spanned(other := kinds[kinds[0] == x.kind], x.array, norms):
            brought.append(Norm(other, x.array))
            for name in names:
                offers.lemma(name, **{x.kind.names[0]: x.array})
    norms = _distinct(norms + brought)[:MAX_NORMS]
    for x in norms:
        offer_sign(offers, x)
    _offer_triangles(offers, norms if vanishing is None else own, norms)
    return norms


def offer_sign(offers: Offers, x: Norm) -> None:
    """That a norm is defined, and not negative."""
    offers.lemma(f"{x.kind.name}_nonnegative", **{x.kind.names[0]: x.array})


def offer_all_dual_bounds(offers: Offers, norms: list[Norm]) -> None:
    """For each two norms, whether or not the inner product is written."""
    for (i, left), (j, right) in product(enumerate(norms), repeat=2):
        if i < j or left.kind != right.kind:
            offer_dual_bound(offers, left, right)
