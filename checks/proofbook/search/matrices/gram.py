"""What the Gram matrix of some vectors, or of some matrices, is known to be: positive semidefinite.

That holds for the plain inner product, and for the one that any semidefinite matrix gives. It is offered as
the signs of squares and as the Cauchy-Schwarz inequality for pairs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.arrays import reversed_word
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.terms import Term, call, make, num, open_lam
from proofbook.language.vocabulary import inner
from proofbook.search.core.forms import is_plain, surface
from proofbook.search.core.steps import Forward
from proofbook.search.matrices.norms import ENTRYWISE, EUCLIDEAN, Norm
from proofbook.search.matrices.offers import Offers, atoms_in
from proofbook.search.matrices.words import ends, product, readings

MAX_MEMBERS = 7
MAX_IN_TRIPLES = 4


def _universals(offers: Offers) -> list[Term]:
    """The hypotheses on all vectors, such as that a matrix is definite, that bear on the goal."""
    reached = frozenset().union(*[statement.free for statement in offers.written])
    return [
        h
        for h in offers.goal.hypotheses
        if h.op == "forall"
        and h.args[0].data.kind == "vector"
        and not reached.isdisjoint(h.free)
        and is_plain(open_lam(h.args[0])[1])
    ]


def definite_matrix(hypothesis: Term) -> Term | None:
    """The matrix that a hypothesis says is positive definite or semidefinite."""
    if hypothesis.op != "forall" or hypothesis.args[0].data.kind != "vector":
        return None
    u, body = open_lam(hypothesis.args[0])
    for term in surface(body):
        is_form = (
            term.op == "dot" and term.args[1].op == "matmul" and term.args[0] == term.args[1].args[1] == u
        )
        if not is_form or u in term.args[1].args[0].free:
            continue
        # The conditions for the matrix to be defined may stand beside the comparison.
        guard, claim = body.args if body.op == "implies" else (b.TRUE, body)
        parts = list(b.conjuncts(claim))
        if (guard == b.TRUE and (term >= 0) in parts) or (guard == (u @ u > 0) and (term > 0) in parts):
            return term.args[1].args[0]
    return None


def _weights(offers: Offers) -> list[Term]:
    """The matrices that are given as definite, and the inverses that may be."""
    given = list(filter(None, map(definite_matrix, _universals(offers))))
    inverses = [x for x in surface(*map(normal, offers.written)) if x.op == "inverse"]
    return list(dict.fromkeys([*given, *[x for x in inverses if given or x.args[0].op == "add"]]))


def _specialised(hypothesis: Term, vector: Term, forward: Forward) -> Term:
    forward.step("specialise", (hypothesis, vector))
    return call(hypothesis.args[0], vector)


def _offer_at(offers: Offers, vector: Term, atoms: set[Term]) -> None:
    """What the hypotheses on all vectors say of one, where that concerns some of the atoms."""
    length = make("dot", vector, vector)
    for hypothesis in _universals(offers):
        if hypothesis.args[0].data != vector.sort:
            continue
        said = set(atoms_in(call(hypothesis.args[0], vector))).difference(atoms_in(length))
        if not said.isdisjoint(atoms) and offers.is_new((hypothesis, vector)):
            offers.derive(partial(_specialised, hypothesis, vector))
            offers.lemma("norm_nonnegative", u=vector)
            if (matrix := definite_matrix(hypothesis)) and hypothesis.args[0].args[0].op == "implies":
                offers.lemma("form_nonnegative", A=matrix, u=vector)
    if atoms.issuperset(atoms_in(length)):
        offers.lemma("norm_nonnegative", u=vector)


def written_vectors(*statements: Term) -> list[Term]:
    """The vectors v of each v'v and v'Mv as it is written, and of each u != v."""
    found = []
    for term in surface(*statements):
        if term.op == "dot" and term.args[0] in (term.args[1], *term.args[1].args[1:2]):
            found.append(term.args[0])
        elif term.op == "ne" and term.args[0].sort.kind == "vector":
            found.append(term.args[0] - term.args[1])
    return found


def _halves(atom: Term) -> Iterator[tuple[Term | None, Term, Term | None]]:
    """P, X and Q for each way to read a trace as tr(P X' Q X), where P and Q are letters or are missing."""
    for word in readings(atom) if atom.op == "trace" else ():
        for outer, middle in ((0, 0), (0, 1), (1, 1)):
            size, odd = divmod(len(word) - outer - middle, 2)
            half = word[len(word) - size :]
            if size >= 0 and not odd and word[outer : outer + size] == reversed_word(half):
                first, flipped = word[0]
                dimension = first.sort.args[flipped]
                yield (
                    product(word[:1], dimension) if outer else None,
                    product(half, dimension),
                    product(word[outer + size :][:1], dimension) if middle else None,
                )


def _offer_trace_signs(offers: Offers, atom: Term, weights: list[Term]) -> None:
    for outer, half, middle in _halves(atom):
        if not all(letter is None or letter in weights for letter in (outer, middle)):
            continue
        if middle is None:
            offers.lemma("frobenius_nonnegative", A=half)
        elif outer is None:
            offers.lemma("trace_nonnegative", A=b.transpose(half) @ middle @ half)
            if half.op == "identity":
                offers.lemma("trace_positive", A=middle)
        else:
            offers.lemma("trace_of_product", A=b.transpose(half) @ middle @ half, S=outer)
            if half.op == "identity":
                offers.lemma("trace_of_definite_product", A=middle, S=outer)


def offer_signs(offers: Offers) -> None:
    """The sign of each atom that is a square, and of each square that is written."""
    atoms, weights = offers.atoms(), _weights(offers)
    for vector in dict.fromkeys([*written_vectors(*offers.written), *ends(atoms)]):
        _offer_at(offers, vector, set(atoms))
        for weight in weights:
            is_present = (
                weight.sort.args[1] == vector.sort.args[0] and normal(vector @ weight @ vector) in atoms
            )
            if is_present and weight.op == "inverse":
                offers.lemma("norm_nonnegative", u=vector)
                offers.lemma("inverse_form", A=weight.args[0], u=vector)
            if is_present and normal(b.trace(weight)) in atoms:
                offers.lemma("form_le_trace", S=weight, u=vector)
    for atom in atoms:
        _offer_trace_signs(offers, atom, weights)
    for term in surface(*map(normal, (*offers.written, *offers.statements))):
        if term.op == "sum" and _is_a_square(term.args[0].args[0]):
            f, low, high = term.args
            offers.lemma("sum_mono", f=f.with_args([b.ZERO]), g=f, a=low, b=high)


def _is_a_square(term: Term) -> bool:
    """As the terms of u'(x_1 x_1' + ... + x_n x_n')u are."""
    if term.op == "pow":
        return term.args[0].op == "dot" and term.args[1] == num(2)
    return term.op == "dot" and term.args[0] == term.args[1]


def _weighted(weight: Term | None, left: Term, right: Term) -> Term:
    return inner(left, right if weight is None else weight @ right)


def _members(offers: Offers, atoms: list[Term], norms: Sequence[Norm]) -> list[Term]:
    """The arrays whose Gram matrices are of interest."""
    found = [x.array for x in norms if x.kind in (EUCLIDEAN, ENTRYWISE)] + written_vectors(*offers.written)
    found += ends(atoms)
    for atom in atoms:
        for word in readings(atom) if atom.op == "trace" else ():
            sizes = range((len(word) - 1) // 2, (len(word) + 1) // 2 + 1)
            found += [product(word[:size], word[0][0].sort.args[word[0][1]]) for size in sizes]
    return list({normal(x): x for x in reversed(found)}.values())[::-1]


def offer_pairs(offers: Offers, atoms: list[Term], norms: Sequence[Norm]) -> None:
    """The Cauchy-Schwarz inequality for two arrays, where their squares or their product are known of."""
    members, present = _members(offers, atoms, norms), set(offers.atoms())
    written = {x.array for x in norms}
    for weight in (None, *[x for x in _weights(offers) if x.sort.kind == "symmetric"]):

        def is_known(left: Term, right: Term, weight: Term | None = weight) -> bool:
            return present.issuperset(atoms_in(_weighted(weight, left, right)))

        fitting = [x for x in members if weight is None or x.sort.args[0] == weight.sort.args[0]]
        squared = [x for x in fitting if is_known(x, x)][:MAX_MEMBERS]
        others = [x for x in fitting if x not in squared][:MAX_MEMBERS]
        for left, right in combinations(squared + others, 2):
            if left not in squared or s.widen(left.sort) != s.widen(right.sort):
                continue
            offers.prover.budget.spend()
            is_written = weight is None and {left, right} <= written
            if is_written or is_known(left, right) or (weight is not None and right in squared):
                _offer_pair(offers, weight, left, right)


def offer_triples(offers: Offers, atoms: list[Term]) -> None:
    """The Cauchy-Schwarz inequality for the parts of two vectors that are orthogonal to a third."""
    vectors = [x for x in ends(atoms) if normal(x @ x) in atoms][:MAX_IN_TRIPLES]
    for axis, *others in combinations(vectors, 3):
        if all(x.sort == axis.sort and normal(x @ y) in atoms for x, y in combinations((axis, *others), 2)):
            left, right = ((axis @ axis) * x - (axis @ x) * axis for x in others)
            offers.lemma("cauchy_schwarz_vectors", v=left, w=right)
            for part in (left, right):
                offers.lemma("norm_nonnegative", u=part)


def _offer_pair(offers: Offers, weight: Term | None, left: Term, right: Term) -> None:
    if left.sort.kind != "vector":
        identity = Term("identity", (), left.sort.args[0])
        offers.lemma("cauchy_schwarz_traces", S=identity if weight is None else weight, A=left, B=right)
    elif weight is None:
        offers.lemma("cauchy_schwarz_vectors", v=left, w=right)
    else:
        offers.lemma("cauchy_schwarz_form", M=weight, v=left, w=right)


def _squared_out(poly: P.Poly) -> P.Poly:
    """With the radicand for each square of a root."""
    parts = []
    for monomial, coefficient in poly.items():
        factors = [
            P.power(polynomial(x.args[0]), k // 2) if x.op == "sqrt" and k % 2 == 0 else P.power(P.atom(x), k)
            for x, k in monomial
        ]
        parts.append(P.scale(P.multiply(*factors), coefficient))
    return P.add(*parts)


def _coefficient(poly: P.Poly, atom: Term) -> P.Poly:
    return {
        tuple(x for x in monomial if x != (atom, 1)): c
        for monomial, c in poly.items()
        if (atom, 1) in monomial
    }


def offer_completed_squares(offers: Offers) -> None:
    """Read the conclusion as a quadratic form, and complete its squares."""
    wanted = offers.goal.conclusion
    if wanted.op not in ("le", "lt", "ge", "gt"):
        return
    smaller, larger = wanted.args if wanted.op in ("le", "lt") else wanted.args[::-1]
    form = _squared_out(polynomial(larger - smaller))
    members = _members(offers, atoms_in(P.to_term(form)), ())
    members = [x for x in members if len(atoms_in(inner(x, x))) == 1][:MAX_MEMBERS]
    for member in members:
        pivot = P.as_constant(_coefficient(form, normal(inner(member, member))))
        if pivot and pivot > 0:
            root = member
            for other in members:
                if other != member and s.widen(other.sort) == s.widen(member.sort):
                    share = P.scale(_coefficient(form, normal(inner(member, other))), 1 / (2 * pivot))
                    root = root + P.to_term(share) * other if share else root
            form = P.subtract(form, P.scale(polynomial(inner(root, root)), pivot))
            if root.sort.kind == "vector":
                offers.lemma("norm_nonnegative", u=root)
            else:
                offers.lemma("frobenius_nonnegative", A=root)
