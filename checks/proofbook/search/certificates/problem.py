"""Statements as clauses over comparisons of polynomials, and clauses as the steps of a certificate."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from proofbook.kernel import Goal, Proof
from proofbook.kernel.algebra.certificates import definition
from proofbook.kernel.algebra.normal import normal
from proofbook.language import build as b
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term, make
from proofbook.search.certificates.clauses import Clause, Trail
from proofbook.search.certificates.polynomials import Atoms, Sparse, content, scaled

TRUE = 1
ONE: Sparse = {0: 1}


class Comparison(NamedTuple):
    """`poly` is compared with 0 by `op`, which is `ge`, `gt`, `eq` or `ne`."""

    op: str
    poly: Sparse


class Summand(NamedTuple):
    """`weight` times the square of `root` times the comparisons that `literals` make."""

    weight: Mapping[int, int | Fraction]
    literals: tuple[int, ...]
    root: Mapping[int, int | Fraction] = ONE


class Contradiction:
    """The hypotheses of a goal and the denial of its conclusion, which are to be shown contradictory.

    `stated` has the literals of the comparisons in them and in the definitions, as they occur there.
    """

    def __init__(self, goal: Goal) -> None:
        self.atoms, self.trail = Atoms(), Trail()
        self.comparisons: dict[int, Comparison] = {}
        self.conjunctions: dict[int, list[int]] = {}
        self.stated: dict[int, None] = {}
        self._numbers: dict[Any, int] = {b.TRUE: TRUE}
        self._statements: dict[int, Term] = {TRUE: b.TRUE}
        self._count = TRUE
        self._defined = 0
        self.trail.add(Clause((TRUE,), "given"))
        self._assume(b.Not(goal.conclusion), "given", None)
        for hypothesis in goal.hypotheses:
            self._assume(hypothesis, "hypothesis", hypothesis)

    def define_atoms(self) -> bool:
        """Add the definitions of the atoms that have none yet, and say whether there were any."""
        before = len(self.trail.clauses)
        while self._defined < len(self.atoms.terms):
            atom = self.atoms.terms[self._defined]
            self._defined += 1
            if (statement := definition(atom)) != b.TRUE:
                self._assume(statement, "define", atom)
        return len(self.trail.clauses) > before

    def _assume(self, statement: Term, kind: str, data: Any) -> None:
        for part in b.conjuncts(normal(statement)):
            self.trail.add(Clause((self._note(self._literal(part, kind, data)),), kind, data))

    def _note(self, literal: int) -> int:
        if literal in self.comparisons:
            self.stated[literal] = None
        for part in self.conjunctions.get(abs(literal), ()):
            self._note(part if literal > 0 else -part)
        return literal

    def _literal(self, statement: Term, kind: str, data: Any) -> int:
        if statement.op in ("not", "false"):
            return -self._literal(b.Not(statement), kind, data)
        if (known := self._numbers.get(statement)) is not None:
            return known
        if statement.op in ("ge", "eq") and is_number(statement.args[0].sort):
            number = self.literal(statement.op, self.atoms.read(statement.args[0]))
        else:
            self._count = number = self._count + 1
            self._statements[number] = statement
        if statement.op == "and":
            self.conjunctions[number] = parts = [self._literal(part, kind, data) for part in statement.args]
            for literals in [(number, *[-part for part in parts]), *[(-number, part) for part in parts]]:
                self.trail.add(Clause(literals, kind, data))
        self._numbers[statement] = number
        return number

    def literal(self, op: str, poly: Sparse) -> int:
        """The literal of a comparison with 0. Its own polynomial may be a multiple of `poly`."""
        if op in ("gt", "ne"):
            return -self.literal("ge", scaled(poly, -1)) if op == "gt" else -self.literal("eq", poly)
        if not any(poly):
            return TRUE if not poly or (op == "ge" and poly[0] > 0) else -TRUE
        divisor = -content(poly) if op == "eq" and poly[max(poly)] < 0 else content(poly)
        if divisor != 1:
            poly = {m: c // divisor for m, c in poly.items()}
        number = self._numbers.setdefault((op, frozenset(poly.items())), self._count + 1)
        if number > self._count:
            self._count = number
            self.comparisons[number] = Comparison(op, poly)
            denial = Comparison("ne", poly) if op == "eq" else Comparison("gt", scaled(poly, -1))
            self.comparisons[-number] = denial
        return number

    def combine(self, summands: Iterable[Summand]) -> Clause:
        """Add the clause that the comparisons of a contradictory sum do not all hold."""
        parts = tuple(summands)
        denials = tuple(-literal for part in parts for literal in part.literals)
        return self.trail.add(Clause(denials, "combine", parts))

    def proof(self, conflict: Clause) -> Proof:
        """The certificate that ends in a conflict which no decision led to."""
        hypotheses: dict[Term, None] = {}
        definitions: dict[tuple[str, Term], None] = {}
        steps: list[tuple[str, Any]] = []
        write = self.atoms.write
        for clause in self.trail.core(conflict):
            if clause.kind == "hypothesis":
                hypotheses[clause.data] = None
            elif clause.kind == "define":
                definitions["define", clause.data] = None
            elif clause.kind == "whole":
                steps.append(("whole", write(clause.data)))
            elif clause.kind == "resolve":
                steps.append(("resolve", tuple(self._statement(-literal) for literal in clause.literals)))
            elif clause.kind == "combine":
                summands = [
                    (write(weight), write(root), tuple(map(self._statement, literals)))
                    for weight, literals, root in clause.data
                ]
                steps.append(("combine", tuple(summands)))
        return Proof("certificate", (tuple(hypotheses), (*definitions, *steps)))

    def _statement(self, literal: int) -> Term:
        if literal not in self._statements:
            if literal in self.comparisons:
                op, poly = self.comparisons[literal]
                self._statements[literal] = make(op, self.atoms.write(poly), 0)
            else:
                self._statements[literal] = b.Not(self._statements[-literal])
        return self._statements[literal]
