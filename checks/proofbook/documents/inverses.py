"""Cancels inverse matrices, which the normal form takes as unknowns."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from proofbook.kernel import Proof
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.terms import Term, make, replace, subterms
from proofbook.search.core.library import add_fact
from proofbook.search.core.steps import Forward, Tactic, by, detach

MAX_CANCELLATIONS = 24


def _letters(term: Term) -> list[Term]:
    return [letter for arg in term.args for letter in _letters(arg)] if term.op == "matmul" else [term]


def _word(letters: list[Term]) -> Term:
    return reduce(lambda right, left: make("matmul", left, right), reversed(letters))


def _flipped(letters: list[Term]) -> list[Term]:
    return [normal(b.transpose(letter)) for letter in reversed(letters)]


def _spellings(term: Term) -> Iterator[tuple[list[Term], Term | None]]:
    """The ways to write a product as one word, and the vector that stands before the word, if any does."""
    if term.op == "matmul":
        yield _letters(term), None
    elif term.op == "dot":
        *matrices, last = _letters(term.args[1])
        yield [*matrices, last], term.args[0]
        yield [*_flipped(matrices), term.args[0]], last
    elif term.op == "trace":
        for letters in (_letters(term.args[0]), _flipped(_letters(term.args[0]))):
            yield from ((letters[turn:] + letters[:turn], None) for turn in range(len(letters)))


def _grouped(term: Term) -> tuple[Term, Term, Term] | None:
    """An equal term in which a matrix and its inverse are one factor; that factor; and the matrix."""
    for letters, row in _spellings(term):
        for place, letter in enumerate(letters):
            inverse = letter.args[0] if letter.op == "transpose" else letter
            if inverse.op != "inverse" or inverse.loose:
                continue
            (matrix,) = inverse.args
            own = _letters(matrix) if inverse is letter else _flipped(_letters(matrix))
            for start, is_before in ((place - len(own), True), (place, False)):
                if start >= 0 and letters[start : start + len(own) + 1] == (
                    [*own, letter] if is_before else [letter, *own]
                ):
                    pair = matrix @ inverse if is_before == (inverse is letter) else inverse @ matrix
                    word = _word(
                        [
                            *letters[:start],
                            pair if inverse is letter else b.transpose(pair),
                            *letters[start + len(own) + 1 :],
                        ]
                    )
                    whole = make("dot", row, word) if row else b.trace(word) if term.op == "trace" else word
                    return whole, pair, matrix
    return None


def _restate(forward: Forward, sides: list[Term]) -> None:
    forward.step("restate", (forward.goal.conclusion.with_args(sides),))


def _use(forward: Forward, known: Term, old: Term, side: Tactic) -> bool:
    """Replace `old` by what an instance of a fact says that it is, in the conclusion alone."""
    if known.op == "implies" and not (forward.have(known.args[0], side) and detach(forward, known)):
        return False
    equation = next(
        part for part in b.conjuncts(known.args[1] if known.op == "implies" else known) if part.args[0] == old
    )
    forward.step("rewrite", equation.args, Proof("assumption"))
    return True


def _simplify_one(forward: Forward, side: Tactic, tried: set[Term]) -> bool:
    """Bring a transpose inside an inverse, or take an inverse apart."""
    for term in reversed(list(subterms(forward.goal.conclusion))):
        inner = term.args[0] if term.op in ("inverse", "transpose") and term not in tried else term
        known = None
        if (term.op, inner.op) == ("transpose", "inverse"):
            known = add_fact(forward, "inverse_transpose", M=inner.args[0])
        elif term.op == "inverse" and inner is not term and inner.op == "scale":
            known = add_fact(forward, "inverse_multiple", c=inner.args[0], M=inner.args[1])
        elif term.op == "inverse" and inner is not term and inner.op == "inverse":
            known = add_fact(forward, "inverse_inverse", M=inner.args[0])
        elif (
            term.op == "inverse"
            and inner.op == "matmul"
            and all(len(set(arg.sort.args)) == 1 for arg in inner.args)
        ):
            known = add_fact(forward, "inverse_product", M=inner.args[0], N=inner.args[1])
        if known is not None:
            if _use(forward, known, term, side):
                return True
            tried.add(term)
    return False


def _cancel_one(forward: Forward, side: Tactic, tried: set[Term]) -> bool:
    sides = list(forward.goal.conclusion.args)
    for term in subterms(*sides, closed=False):
        if not term.loose and term not in tried and (found := _grouped(term)):
            whole, pair, matrix = found
            tried.add(term)
            _restate(forward, [replace(part, {term: whole}) for part in sides])
            _use(forward, add_fact(forward, "inverse", M=matrix), pair, side)
            return True
    return False


def cancel_inverses(forward: Forward, side: Tactic) -> None:
    """`side` proves that a matrix is invertible."""
    tried: set[Term] = set()
    inverses = [term for term in subterms(forward.goal.conclusion) if term.op == "inverse"]
    if all(size.kind == "size" for term in inverses for size in term.sort.args):
        return
    for _ in range(MAX_CANCELLATIONS):
        if by(forward.goal, "assumption"):
            return
        _restate(forward, [normal(part) for part in forward.goal.conclusion.args])
        if not (_cancel_one(forward, side, tried) or _simplify_one(forward, side, tried)):
            return
