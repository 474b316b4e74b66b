"""What equations between arrays, and inverses, say of inner products and traces.

An equation D = 0 gives l' D r = 0 for all vectors l and r, and tr(D R) = 0 for all matrices R. The contexts
are taken from the atoms at hand: first where a word of D occurs in one, and then all their ends in pairs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from itertools import islice
from typing import NamedTuple

from proofbook.kernel import Proof
from proofbook.kernel.algebra.arrays import Word, array_of, column_of, reversed_word, words
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language import sorts as s
from proofbook.language.memory import remembered
from proofbook.language.terms import Term, make
from proofbook.search.core.forms import surface
from proofbook.search.core.steps import Forward, kept, need, outcome
from proofbook.search.matrices.offers import Offers, atoms_in

MAX_CONSEQUENCES = 60
MAX_CROSSINGS = 40
# Rewriting may lengthen a word by this many letters, and no more.
MAX_GROWTH = 2
_TRIVIAL = Proof("assumption")


class ArrayRelation(NamedTuple):
    """`difference` is the zero array, by `proof`. It is used where one of `patterns` occurs.

    `inverse` is the letter whose law this is, if it is one.
    """

    difference: Term
    proof: Proof
    patterns: list[Word]
    inverse: Term | None = None


@remembered(1 << 12)
def readings(atom: Term) -> tuple[Word, ...]:
    """Each way to spell a normal inner product or trace as a word."""
    if atom.op == "dot":
        word = ((atom.args[0], True), *next(iter(words(atom.args[1]))))
        return word, reversed_word(word)
    if atom.op != "trace":
        return ()
    word = next(iter(words(atom.args[0])))
    return tuple(dict.fromkeys(w[i:] + w[:i] for w in (word, reversed_word(word)) for i in range(len(w))))


def ends(atoms: Iterable[Term]) -> list[Term]:
    """The vectors in which the inner products end, read from either side, the shortest first."""
    spelt = [word for atom in atoms if atom.op == "dot" for word in readings(atom)]
    suffixes = dict.fromkeys(word[i:] for word in spelt for i in range(1, len(word)))
    return [column_of(word) for word in sorted(suffixes, key=len)]


def product(word: Word, size: s.Sort) -> Term:
    """The matrix that a word with no vector stands for. The empty one is the identity of this size."""
    return array_of(word, s.symmetric(size))


def _zero(array: Term) -> Term:
    return Term("zero", (), s.widen(array.sort))


def _relation(equation: Term, proof: Proof, inverse: Term | None = None) -> ArrayRelation:
    """A side that is one word is replaced wherever it occurs. Of the other words, only the longest are."""
    left, right = equation.args
    spelt = [word for word in words(left - right) if word]
    if left.sort.kind != "vector":
        spelt = [word for word in spelt if all(letter.sort.kind != "vector" for letter, _ in word)]
    longest = max(map(len, spelt), default=0)
    sides = [set(words(side)) for side in equation.args if len(words(side)) == 1]
    patterns = [word for word in spelt if len(word) == longest or {word} in sides]
    return ArrayRelation(left - right, proof, patterns, inverse)


def relations(offers: Offers) -> list[ArrayRelation]:
    """The equations between arrays among the hypotheses, and the laws of the inverses that exist."""
    equations = [h for h in offers.written[1:] if h.op == "eq" and s.is_array(h.args[0].sort)]
    found = [_relation(equation, _TRIVIAL) for equation in equations]
    for letter in surface(*map(normal, offers.written)):
        if letter.op == "inverse":
            found += outcome(partial(_laws, offers, letter)) or []
    return [relation for relation in found if normal(relation.difference).op != "zero"]


def _laws(offers: Offers, inverse: Term) -> list[ArrayRelation]:
    forward, (matrix,) = Forward(offers.goal), inverse.args
    laws = offers.apply(forward, "inverse", M=matrix)
    found = [_relation(law, need(forward.finish(_TRIVIAL)), inverse) for law in laws.args]
    if matrix.sort.kind != "symmetric" and normal(b.Eq(b.transpose(matrix), matrix)) == b.TRUE:
        # The sort does not show that the inverse is symmetric, so its transpose is another letter.
        flipped = b.transpose(inverse)
        offers.apply(forward, "inverse_transpose", M=matrix)
        symmetry = need(forward.finish(_TRIVIAL))
        found.append(ArrayRelation(flipped - inverse, symmetry, list(words(flipped)), inverse))
    return found


def vanishing(relation: ArrayRelation) -> Proof:
    """That a number with the difference as a factor is 0. The zero array is put in for it."""
    return Proof("rewrite", (relation.difference, _zero(relation.difference)), (relation.proof, _TRIVIAL))


def _offer(offers: Offers, relation: ArrayRelation, number: Term) -> list[Term]:
    """Offer that `number`, which has the difference as a factor, is 0. Gives its atoms."""
    if not offers.is_new(number):
        return []
    offers.prover.budget.spend()
    offers.add(b.Eq(number, 0), kept(offers.goal.hypotheses, vanishing(relation)))
    return atoms_in(number)


def offer_zero_lengths(offers: Offers, known: list[ArrayRelation]) -> list[Term]:
    """The difference of two equal vectors has no length, so a triangle may have it as a side. Gives those."""
    letters = {
        letter for atom in atoms_in(offers.goal.conclusion) for word in readings(atom) for letter in word
    }
    vectors = [x for x in known if x.difference.sort.kind == "vector"]
    vectors = [x for x in vectors if any(word[-1] in letters for word in words(x.difference))]
    for relation in vectors:
        _offer(offers, relation, b.sqrt(relation.difference @ relation.difference))
    return [relation.difference for relation in vectors]


def _occurrences(relation: ArrayRelation, atom: Term) -> Iterator[Term]:
    difference = relation.difference
    is_vector = difference.sort.kind == "vector"
    for part in relation.patterns:
        for word in readings(atom):
            for start in [0] if atom.op == "trace" else range(1, len(word)):
                if word[start : start + len(part)] != part:
                    continue
                rest = word[start + len(part) :]
                if atom.op == "trace":
                    yield b.trace(difference @ product(rest, difference.sort.args[0]))
                else:
                    left = column_of(reversed_word(word[:start]))
                    yield make("dot", left, difference if is_vector else difference @ column_of(rest))


def _length(atom: Term) -> int:
    return max(map(len, readings(atom)), default=0)


def offer_rewritings(offers: Offers, known: list[ArrayRelation]) -> None:
    """Use each relation wherever one of its words occurs in an atom, then in the atoms that this brings."""
    pending, count = offers.atoms(), 0
    longest = max(map(_length, pending), default=0) + MAX_GROWTH
    for atom in pending:
        for relation in known:
            for number in _occurrences(relation, atom):
                if count < MAX_CONSEQUENCES and max(map(_length, atoms_in(number)), default=0) <= longest:
                    found = _offer(offers, relation, number)
                    count += bool(found)
                    pending += [other for other in found if other not in pending]


def _crossings(relation: ArrayRelation, vectors: list[Term], matrices: list[Term]) -> Iterator[Term]:
    difference = relation.difference
    lefts = [left for left in vectors if left.sort.args[0] == difference.sort.args[0]]
    if difference.sort.kind == "vector":
        yield from (make("dot", left, difference) for left in lefts)
        return
    rights = [right for right in vectors if right.sort.args[0] == difference.sort.args[1]]
    if relation.inverse is None:
        yield from (make("dot", left, difference @ right) for right in rights for left in lefts)
    elif difference.args[0].op == "transpose":
        return
    elif difference.args[0].args[1] == relation.inverse:
        # M K r = r is what is known of the vector K r.
        forms = (relation.inverse, b.transpose(relation.inverse))
        solved = [right for right in rights if any(normal(form @ right) in vectors for form in forms)]
        yield from (make("dot", left, difference @ right) for right in solved for left in lefts)
    elif normal(b.transpose(relation.inverse.args[0])) != relation.inverse.args[0]:
        solved = [left for left in lefts if normal(b.transpose(relation.inverse) @ left) in vectors]
        yield from (make("dot", left, difference @ right) for left in solved for right in rights)
    for matrix in matrices:
        if matrix.sort.args == difference.sort.args[::-1]:
            yield b.trace(difference @ matrix)


def offer_crossings(offers: Offers, known: list[ArrayRelation], atoms: list[Term]) -> None:
    """Use each relation between the ends of any two of the atoms."""
    vectors = list(map(normal, ends(atoms)))
    cycles = [word for atom in atoms if atom.op == "trace" for word in readings(atom)]
    stretches = sorted(dict.fromkeys(word[:i] for word in cycles for i in range(1, len(word) + 1)), key=len)
    matrices = [
        reduce(Term.__matmul__, [product((letter,), s.REAL) for letter in word]) for word in stretches
    ]
    for relation in known:
        for number in islice(_crossings(relation, vectors, matrices), MAX_CROSSINGS):
            _offer(offers, relation, number)
