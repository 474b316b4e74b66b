"""Completes the equations between matrices to a Gröbner basis, and offers each atom's normal form under it.

Where the longest words of two equations overlap, the overlap can be rewritten in two ways, and their
difference is a new equation. That is how Woodbury's identity follows from the laws of four inverses. The
basis may be infinite, so overlaps are taken shortest first, up to a limit. Each rule carries its origin: the
combination of the given equations, each between two words, that it is. The proof is that combination.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import NamedTuple, TypeVar

from proofbook.kernel import Proof
from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.arrays import Combination, Word, array_of, column_of, reversed_word, words
from proofbook.kernel.algebra.normal import polynomial
from proofbook.kernel.algebra.polynomials import Poly
from proofbook.language import build as b
from proofbook.language.terms import Term, make
from proofbook.search.certificates.finder import by_linear
from proofbook.search.core.budget import Budget
from proofbook.search.core.steps import Forward, kept, need
from proofbook.search.matrices.offers import Offers, atoms_in
from proofbook.search.matrices.words import ArrayRelation, readings, vanishing

MAX_OVERLAP, MAX_RULES, MAX_ORIGIN, MAX_NORMAL_FORMS = 9, 60, 150, 16
_STEPS_A_UNIT = 4

Key = TypeVar("Key")
# An equation's place and whether it is transposed, with the words before and after it.
Context = tuple[Word, int, bool, Word]


class _Zero(NamedTuple):
    """The combination `value` is 0, since it is the combination `origin` of the equations."""

    value: Combination
    origin: dict[Context, Poly]

    def between(self, left: Word, right: Word) -> _Zero:
        return _Zero(
            {left + word + right: c for word, c in self.value.items()},
            {(left + x, k, flipped, y + right): c for (x, k, flipped, y), c in self.origin.items()},
        )

    def plus(self, factor: Poly, other: _Zero) -> _Zero:
        return _Zero(_plus(self.value, factor, other.value), _plus(self.origin, factor, other.origin))


_NOTHING, _MINUS_ONE = _Zero({}, {}), P.constant(-1)


def _plus(first: dict[Key, Poly], factor: Poly, second: dict[Key, Poly]) -> dict[Key, Poly]:
    total = first | {key: P.add(first.get(key, {}), P.multiply(factor, c)) for key, c in second.items()}
    return {key: c for key, c in total.items() if c}


def _order(word: Word) -> tuple[int, list[tuple[int, int, bool]]]:
    return len(word), [(x.size, x.rank, flipped) for x, flipped in word]


def _overlaps(first: Word, second: Word) -> Iterator[tuple[Word, Word]]:
    """Each pair with `first + right == left + second`, where the two share some letters."""
    for shared in range(1, min(len(first), len(second))):
        if first[-shared:] == second[:shared]:
            yield first[:-shared], second[shared:]


def _of_matrices(combination: Combination) -> bool:
    return all(x.sort.kind != "vector" for word in combination for x, _ in word)


class MatrixRules:
    """Each rule replaces its leading word, whose coefficient is 1, by lesser ones."""

    def __init__(self, known: list[ArrayRelation], budget: Budget) -> None:
        self.known, self._budget, self._steps = known, budget, count(1)
        self._rules: dict[Word, _Zero] = {}
        self._pairs: list[tuple[int, int, Word, Word, Word, Word]] = []
        for place, relation in enumerate(known):
            for flipped in (False, True) if _of_matrices(value := words(relation.difference)) else ():
                turned = {reversed_word(word): c for word, c in value.items()} if flipped else value
                self._add(_Zero(turned, {((), place, flipped, ()): P.constant(1)}))

    def _multiple(self, word: Word) -> _Zero | None:
        """A rule between two words, whose leading word is then this one."""
        for size in range(1, len(word) + 1):
            for start in range(len(word) - size + 1):
                if rule := self._rules.get(word[start : start + size]):
                    return rule.between(word[:start], word[start + size :])
        return None

    def _reduced(self, zero: _Zero) -> _Zero:
        finished: set[Word] = set()
        while pending := zero.value.keys() - finished:
            finished.add(word := max(pending, key=_order))
            if multiple := self._multiple(word):
                self._budget.spend(next(self._steps) % _STEPS_A_UNIT == 0)
                zero = zero.plus(P.scale(zero.value[word], -1), multiple)
        return zero

    def _add(self, zero: _Zero) -> None:
        zero = self._reduced(zero)
        lead = max(zero.value, key=_order, default=())
        # A coefficient that is no number might be 0.
        if not lead or not (factor := P.as_constant(zero.value[lead])) or len(zero.origin) > MAX_ORIGIN:
            return
        self._rules[lead] = _NOTHING.plus(P.constant(1 / factor), zero)
        for other in list(self._rules):
            for first, second in dict.fromkeys([(lead, other), (other, lead)]):
                for left, right in _overlaps(first, second):
                    entry = len(first + right), next(self._steps), first, right, left, second
                    heapq.heappush(self._pairs, entry)
        shortened = [old for old in self._rules if len(old) > len(lead) and _has_part(old, lead)]
        for rule in [self._rules.pop(old) for old in shortened]:
            self._add(rule)

    def complete(self, goal: Combination | None) -> None:
        """Add rules, but none after the `goal` has become 0."""
        while self._pairs and self._pairs[0][0] <= MAX_OVERLAP and len(self._rules) < MAX_RULES:
            _, _, first, right, left, second = heapq.heappop(self._pairs)
            if first in self._rules and second in self._rules:
                before = list(self._rules)
                one, other = self._rules[first].between((), right), self._rules[second].between(left, ())
                self._add(one.plus(_MINUS_ONE, other))
                if goal and before != list(self._rules) and self.vanishes(goal):
                    return

    def vanishes(self, combination: Combination) -> bool:
        """Whether the rules so far make it 0."""
        return not self._reduced(_Zero(combination, {})).value

    def origin(self, word: Word) -> dict[Context, Poly]:
        """Of the difference between a word and its normal form. Empty if it is normal."""
        return self._reduced(_Zero({word: P.constant(1)}, {})).origin


def _has_part(word: Word, part: Word) -> bool:
    return any(word[start : start + len(part)] == part for start in range(len(word)))


def _in_context(difference: Term, left: Word, right: Word, is_trace: bool) -> Term:
    if is_trace:
        return b.trace(difference @ array_of(right + left, b.transpose(difference).sort))
    return make("dot", column_of(reversed_word(left)), difference @ column_of(right))


def _normal_form(
    offers: Offers, basis: MatrixRules, origin: dict[Context, Poly], is_trace: bool, forward: Forward
) -> Term:
    """That the origin is 0, in one equation for each relation and then for all."""
    parts: dict[int, list[Term]] = {}
    for (left, place, flipped, right), factor in origin.items():
        left, right = (reversed_word(right), reversed_word(left)) if flipped else (left, right)
        number = _in_context(basis.known[place].difference, left, right, is_trace)
        parts.setdefault(place, []).append(P.to_term(factor) * number)
    equations = [b.Eq(b.total(terms), 0) for terms in parts.values()]
    for place, equation in zip(parts, equations, strict=True):
        forward.step("cut", (equation,), kept(offers.goal.hypotheses, vanishing(basis.known[place])))
    whole = b.Eq(b.total([equation.args[0] for equation in equations]), 0)
    proof: Proof | None = by_linear(forward.goal.show(whole), tuple(equations))
    forward.step("cut", (whole,), need(proof))
    return whole


def _as_words(equation: Term) -> Combination | None:
    """The difference of its sides, if that is a combination of inner products."""
    found: Combination = {}
    for monomial, factor in polynomial(equation.args[0] - equation.args[1]).items():
        products = [(x, power) for x, power in monomial if x.op == "dot"]
        if len(products) != 1 or products[0][1] != 1:
            return None
        rest = tuple(pair for pair in monomial if pair != products[0])
        found = _plus(found, {rest: factor}, {min(readings(products[0][0]), key=_ends): P.constant(1)})
    return found


def _ends(word: Word) -> int:
    return word[0][0].rank


def offer_normal_forms(offers: Offers, known: list[ArrayRelation]) -> None:
    """For the atoms of the goal, and for the traces that these bring, which may be turned again."""
    conclusion, basis = offers.goal.conclusion, MatrixRules(known, offers.prover.budget)
    basis.complete(_as_words(conclusion) if conclusion.op == "eq" else None)
    pending = atoms_in(*offers.written)
    for atom in pending:
        for word in readings(atom) if pending.index(atom) < MAX_NORMAL_FORMS else ():
            if _of_matrices({word[1:-1]: {}}) and (origin := basis.origin(word)):
                offers.derive(partial(_normal_form, offers, basis, origin, atom.op == "trace"))
                pending += [x for x in atoms_in(*offers.statements[-1:]) if x not in pending]
