"""Checks a certificate that some statements cannot all hold, in exact arithmetic.

A statement in normal form is built by `not` and `and` from comparisons of polynomials and from other
statements, which are only truth values here. A certificate is a list of steps, each of which adds a clause:

    ("define", atom)          what `definition` says of a reciprocal, a root, a maximum and the like
    ("whole", p)              p, an integer polynomial in integers, is not strictly between 0 and 1
    ("combine", summands)     some comparisons cannot all hold, by the sum that `_contradictory` checks
    ("resolve", statements)   these cannot all hold, by unit propagation through the clauses so far

After the last step, unit propagation alone must reach a contradiction. `search/certificates` finds the steps.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.logic.goals import Goal, Refusal, require
from proofbook.language import build as b
from proofbook.language.build import And, Eq, Implies, Ne, Not, Or
from proofbook.language.memory import remembered
from proofbook.language.sorts import BOOL, INT, is_number
from proofbook.language.terms import Term

# A weight, a term to square, and comparisons to multiply by.
Summand = tuple[Term, Term, tuple[Term, ...]]

MAX_ROOT = 12
MAX_PRODUCTS = 10_000_000


@remembered(1 << 13)
def definition(x: Term) -> Term:
    """What is true of a piecewise or algebraic term at every point, outside its domain too."""
    op, args = x.op, x.args
    if op == "div":
        return Or(And(Ne(args[1], 0), Eq(x * args[1], args[0])), And(Eq(args[1], 0), Eq(x, 0)))
    if op == "sqrt":
        return And(x >= 0, Implies(args[0] >= 0, Eq(x * x, args[0])))
    if op == "pow" and args[1].op == "num" and 0 < args[1].data < MAX_ROOT >= args[1].data.denominator > 1:
        exponent = args[1].data
        return Implies(args[0] >= 0, And(x >= 0, Eq(x**exponent.denominator, args[0] ** exponent.numerator)))
    if op == "pow":
        return And(Implies(args[0] >= 0, x >= 0), Implies(args[0] > 0, x > 0))
    if op == "abs":
        return And(x >= 0, Or(Eq(x, args[0]), Eq(x, -args[0])))
    if op in ("min", "max"):
        return And(*[x <= a if op == "min" else x >= a for a in args], Or(*[Eq(x, a) for a in args]))
    if op == "sign":
        return Or(And(args[0] > 0, Eq(x, 1)), And(args[0] < 0, Eq(x, -1)), And(Eq(args[0], 0), Eq(x, 0)))
    if op in ("floor", "ceiling"):
        return And(x <= args[0], args[0] < x + 1) if op == "floor" else And(x >= args[0], args[0] > x - 1)
    if op in ("ite", "indicator"):
        then, otherwise = args[1:] or (b.ONE, b.ZERO)
        return And(Implies(args[0], Eq(x, then)), Implies(Not(args[0]), Eq(x, otherwise)))
    return x > 0 if op == "exp" else x >= 1 if op == "dim" else b.TRUE


class _Expansion:
    """Terms as polynomials of FLINT's, with one unknown for each atom of their normal forms."""

    def __init__(self, terms: list[Term]) -> None:
        leaves = dict.fromkeys(leaf for term in dict.fromkeys(terms) for leaf in self._leaves(term))
        atoms = dict.fromkeys(atom for leaf in leaves for m in polynomial(leaf) for atom, _ in m)
        self.ring = fmpq_mpoly_ctx.get(("x", len(atoms)))
        self.atoms = dict(zip(atoms, self.ring.gens(), strict=True))
        self.one = self.ring.constant(1)
        self.values: dict[Term, fmpq_mpoly] = {b.ONE: self.one}

    def _leaves(self, term: Term) -> list[Term]:
        if term.op in ("add", "mul"):
            return [leaf for part in term.args for leaf in self._leaves(part)]
        return [] if term.op == "num" else [term]

    def product(self, factors: Iterable[fmpq_mpoly]) -> fmpq_mpoly:
        result = self.one
        for factor in factors:
            require(len(result) * len(factor) <= MAX_PRODUCTS, "a product is too large to expand")
            result = result * factor
        return result

    def of(self, term: Term) -> fmpq_mpoly:
        if (value := self.values.get(term)) is None:
            value = self.values[term] = self._computed(term)
        return value

    def _computed(self, term: Term) -> fmpq_mpoly:
        if term.op == "num":
            return self.ring.constant(fmpq(*term.data.as_integer_ratio()))
        if term.op in ("add", "mul"):
            return (sum if term.op == "add" else self.product)(map(self.of, term.args))
        return self.of(b.ZERO) + sum(
            self.product(self.atoms[atom] ** k for atom, k in monomial) * fmpq(*c.as_integer_ratio())
            for monomial, c in polynomial(term).items()
        )


def _contradictory(summands: tuple[Summand, ...]) -> list[Term]:
    """The comparisons of the summands, if their sum shows that they cannot all hold.

    A summand is weight * root^2 * the product of a factor for each comparison: p for p >= 0, p > 0 and
    p = 0, and p^2 for p != 0. So it is 0 if it has an equation, and at least 0 if its weight is a positive
    number. The sum must expand to a negative number, or to 0 though one summand is positive.
    """
    compared = list(dict.fromkeys(c for _, _, comparisons in summands for c in comparisons))
    for c in compared:
        require(c.op in ("ge", "gt", "eq", "ne") and c.args[1] == b.ZERO, "a factor is not compared with 0")
    terms = [term for summand in summands for term in summand[:2]] + [c.args[0] for c in compared]
    require(all(is_number(term.sort) for term in terms), "only numbers can be combined")
    expansion = _Expansion(terms)
    factors = {c: expansion.of(c.args[0]) ** (2 if c.op == "ne" else 1) for c in compared}
    total, is_strict, powers = expansion.of(b.ZERO), False, {(c, 1): x for c, x in factors.items()}
    for weight, root, comparisons in summands:
        counts = Counter(comparisons)
        relations = {c.op for c in counts}
        if "eq" not in relations:
            require(weight.op == "num" and weight.data > 0, "the weight of an inequality is not positive")
            is_strict |= "ge" not in relations and root == b.ONE
        powers |= {(c, k): factors[c] ** k for c, k in counts.items() - powers.keys()}
        own = map(expansion.of, (weight, root, root))
        total = total + expansion.product([*own, *map(powers.__getitem__, counts.items())])
    is_absurd = is_strict if total.is_zero() else total.is_constant() and total.coeffs()[0] < 0
    require(is_absurd, "the combination is no contradiction")
    return compared


class _Known:
    """Clauses over numbered statements. A negative number denies its statement."""

    def __init__(self) -> None:
        self.numbers = {b.TRUE: 1}
        self.clauses = [{1}]

    def number(self, statement: Term) -> int:
        if statement.op in ("not", "false"):
            return -self.number(Not(statement))
        if statement not in self.numbers:
            self.numbers[statement] = whole = len(self.numbers) + 1
            if statement.op == "and":
                parts = [self.number(part) for part in statement.args]
                self.clauses += [{-whole, part} for part in parts]
                self.clauses.append({whole, *[-part for part in parts]})
        return self.numbers[statement]

    def denials(self, *statements: Term) -> set[int]:
        require(all(statement.sort == BOOL for statement in statements), "only a statement can be denied")
        return {-self.number(normal(statement)) for statement in statements}

    def exclude(self, *statements: Term) -> None:
        """Record that the statements cannot all hold."""
        self.clauses.append(self.denials(*statements))

    def refutes(self, *statements: Term) -> bool:
        """Whether unit propagation from the statements leaves a clause with nothing that can be true."""
        false, count = self.denials(*statements), -1
        while count < (count := len(false)):
            for clause in self.clauses:
                possible = clause - false
                if not possible:
                    return True
                if len(possible) == 1:
                    false.add(-possible.pop())
        return False


def certificate(goal: Goal, hypotheses: tuple[Term, ...], steps: tuple[tuple[str, Any], ...]) -> list[Goal]:
    """Sums of products and squares show, case by case, that the conclusion follows from some hypotheses."""
    require(set(hypotheses) <= set(goal.hypotheses), "a certificate may use only the hypotheses")
    known = _Known()
    for statement in (*map(Not, hypotheses), goal.conclusion):
        known.exclude(statement)
    for kind, data in steps:
        if kind == "define":
            known.exclude(Not(definition(data)))
        elif kind == "whole":
            for monomial, coefficient in polynomial(data).items():
                is_whole = coefficient.denominator == 1 and all(atom.sort == INT for atom, _ in monomial)
                require(is_whole, "only an integer can be rounded")
            known.exclude(data > 0, data < 1)
        elif kind == "combine":
            known.exclude(*_contradictory(data))
        elif kind == "resolve":
            require(known.refutes(*data), "a case of the certificate is left open")
            known.exclude(*data)
        else:
            raise Refusal("a certificate has a step of an unknown kind")
    require(known.refutes(), "the certificate ends in no contradiction")
    return []
