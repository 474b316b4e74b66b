"""Polynomial arithmetic on z3's word: the rule for a step that has no certificate.

Each atom of the normal form is an unknown number, with its `definition`. Every other statement, a quantified
one too, is an unknown truth value. So `unsat` holds whatever the atoms mean. z3 is loaded when first asked.
"""

from __future__ import annotations

import time
from _thread import start_new_thread
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any

from flint import fmpz

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.certificates import definition
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.logic.goals import Goal, Refusal, require
from proofbook.language import build as b
from proofbook.language.build import Not
from proofbook.language.memory import remembered
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term

# linear: each monomial is an unknown, and there is no model.
# real: nlsat. integer: z3's mixed solver, with integers as such.
MODES = ("linear", "real", "integer")
MAX_EFFORT = 50_000_000
# z3 does not count all of its work. It is stopped if it takes this many times too long for its effort.
STEPS_A_SECOND = 2_000_000
PATIENCE = 4


@cache
def _z3() -> Any:
    try:
        import z3
    except ImportError:
        raise Refusal("a step has no certificate and rests on z3, which is not installed") from None
    return z3


def _rational(value: Fraction) -> str:
    # Python will not print an integer of more than 4300 digits.
    text = f"(/ {fmpz(abs(value.numerator))}.0 {fmpz(value.denominator)}.0)"
    return f"(- {text})" if value < 0 else text


@remembered(1 << 13)
def _summands(relation: Term) -> tuple[tuple[str, P.Monomial], ...]:
    poly = polynomial(relation.args[0] - relation.args[1])
    scale = lcm(*[c.denominator for c in poly.values()])
    return tuple((_rational(poly[m] * scale), m) for m in P.ordered(poly))


class SolverProblem:
    """Statements in SMT-LIB. Only generated names and numerals reach the text."""

    def __init__(self, statements: Iterable[Term], mode: str) -> None:
        self.mode = mode
        self.names: dict[Term, str] = {}
        self.lines: list[str] = []
        self.relations: dict[Term, str] = {}
        for statement in statements:
            self.add(statement)

    def add(self, statement: Term) -> None:
        self.lines.append(f"(assert {self.statement(normal(statement))})")

    def declare(self, term: Term, sort: str) -> str:
        self.names[term] = name = f"x{len(self.names)}"
        self.lines.append(f"(declare-const {name} {sort})")
        return name

    def atom(self, term: Term) -> str:
        whole = self.mode == "integer" and term.sort == INT
        if term not in self.names:
            self.declare(term, "Int" if whole else "Real")
            self.add(definition(term))
        return f"(to_real {self.names[term]})" if whole else self.names[term]

    def monomial(self, monomial: P.Monomial) -> str:
        factors = [self.atom(base) for base, exponent in monomial for _ in range(exponent)]
        if self.mode != "linear" or len(factors) < 2:
            return " ".join(factors) or "1.0"
        product = b.product_of(P.factors(monomial))
        return self.names.get(product) or self.declare(product, "Real")

    def statement(self, term: Term) -> str:
        if term.op in ("true", "false"):
            return term.op
        if term.op in ("not", "and"):
            return f"({term.op} {' '.join(map(self.statement, term.args))})"
        if term.op in ("eq", "ge") and is_number(term.args[0].sort):
            if term not in self.relations:
                self.relations[term] = self.relation(term.op, _summands(term))
            return self.relations[term]
        return self.names.get(term) or self.declare(term, "Bool")

    def relation(self, op: str, summands: tuple[tuple[str, P.Monomial], ...]) -> str:
        value = f"(+ 0.0 {' '.join(f'(* {c} {self.monomial(m)})' for c, m in summands)})"
        if self.mode != "integer" and all(x.sort == INT for _, m in summands for x, _ in m):
            # No integer lies strictly between 0 and 1, or between -1 and 0.
            self.lines.append(f"(assert (or (>= {value} 1.0) (<= {value} (- 1.0)) (= {value} 0.0)))")
        return f"({'=' if op == 'eq' else '>='} {value} 0.0)"


@contextmanager
def _backstop(context: Any, milliseconds: int) -> Iterator[None]:
    """Interrupt z3, which then answers `unknown`. It counts processor time, not the wall clock."""
    running, deadline = [context], time.process_time_ns() + milliseconds * 10**6

    def watch() -> None:
        while running:
            time.sleep(0.02)
            for late in running[:] if running and time.process_time_ns() > deadline else ():
                late.interrupt()

    # `threading` would wait for the thread to start, which on busy cores takes longer than most problems.
    start_new_thread(watch, ())
    try:
        yield
    finally:
        running.clear()


def run(problem: SolverProblem, effort: int, seed: int) -> tuple[str, Any]:
    """sat, unsat or unknown, and z3's solver unless it failed. `effort` counts steps, so it repeats."""
    z3 = _z3()
    context = z3.Context()
    if problem.mode == "real":
        solver = z3.With("qfnra-nlsat", ctx=context, seed=seed, shuffle_vars=bool(seed)).solver()
    else:
        solver = z3.SimpleSolver(ctx=context)
    solver.set("rlimit", effort)
    solver.from_string("\n".join(problem.lines))
    try:
        with _backstop(context, 100 + 1000 * PATIENCE * effort // STEPS_A_SECOND):
            return str(solver.check()), solver
    except z3.Z3Exception:
        return "unknown", None


@remembered(2048, by_parts=True)
def _status(statements: tuple[Term, ...], mode: str, effort: int, seed: int) -> str:
    return run(SolverProblem(statements, mode), effort, seed)[0]


def arithmetic(goal: Goal, hypotheses: tuple[Term, ...], mode: str, effort: int, seed: int = 0) -> list[Goal]:
    """The conclusion follows from some hypotheses by logic and polynomial arithmetic, as z3 decides it."""
    require(set(hypotheses) <= set(goal.hypotheses), "arithmetic may use only the hypotheses")
    are_counts = type(effort) is type(seed) is int and 0 < effort <= MAX_EFFORT and 0 <= seed < 2**32
    require(mode in MODES and are_counts, "unknown settings for the solver")
    statements = (*hypotheses, Not(goal.conclusion))
    status = _status(statements, mode, effort, seed)
    # The stored settings are a hint: another version of z3 counts its steps, and orders its work, otherwise.
    for settings in ((mode, seed), ("integer", 0), *[("real", other) for other in range(4)]):
        if status == "unknown":
            status = _status(statements, settings[0], MAX_EFFORT, settings[1])
    require(status == "unsat", "the conclusion does not follow by arithmetic")
    return []
