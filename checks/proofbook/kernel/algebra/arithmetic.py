"""Polynomial arithmetic, decided by z3.

Each atom of the normal form is an unknown number. The piecewise and algebraic ones (reciprocals, square
roots, abs, min, max, sign, rounding, choices) also get their defining constraints. Every other statement,
a quantified one too, is an unknown truth value. So `unsat` holds whatever the atoms mean.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import lcm

import z3
from flint import fmpz

from proofbook.kernel.algebra import polynomials as P
from proofbook.kernel.algebra.normal import normal, polynomial
from proofbook.kernel.logic.goals import Goal, require, rule
from proofbook.language import build as b
from proofbook.language.build import And, Eq, Implies, Ne, Not, Or
from proofbook.language.memory import remembered
from proofbook.language.sorts import INT, is_number
from proofbook.language.terms import Term

# linear: each monomial is an unknown, and there is no model.
# real: nlsat. integer: z3's mixed solver, with integers as such.
MODES = ("linear", "real", "integer")
MAX_EFFORT = 50_000_000
MAX_ROOT = 12
# z3 does not count all of its work. It is stopped if it takes this many times too long for its effort.
STEPS_A_SECOND = 2_000_000
PATIENCE = 4

# Each z3 context takes about 17 MB, which glibc would map afresh every time, at a cost of several small
# problems. Once a block of this size has been freed, it keeps that much for reuse. The block is not touched.
bytes(31 << 20)


@remembered(1 << 13)
def _definition(x: Term) -> Term:
    op, args = x.op, x.args
    if op == "div":
        return Or(And(Ne(args[1], 0), Eq(x * args[1], 1)), And(Eq(args[1], 0), Eq(x, 0)))
    if op == "sqrt":
        return And(x >= 0, Implies(args[0] >= 0, Eq(x * x, args[0])))
    if op == "pow" and args[1].op == "num" and 0 < args[1].data < MAX_ROOT >= args[1].data.denominator > 1:
        exponent = args[1].data
        return Implies(args[0] >= 0, And(x >= 0, Eq(x**exponent.denominator, args[0] ** exponent.numerator)))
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


def _rational(value: Fraction) -> str:
    # Python will not print an integer of more than 4300 digits.
    text = f"(/ {fmpz(abs(value.numerator))}.0 {fmpz(value.denominator)}.0)"
    return f"(- {text})" if value < 0 else text


@remembered(1 << 13)
def _summands(relation: Term) -> tuple[tuple[str, P.Monomial], ...]:
    poly = polynomial(relation.args[0] - relation.args[1])
    scale = lcm(*[c.denominator for c in poly.values()])
    return tuple((_rational(poly[m] * scale), m) for m in P.ordered(poly))


class _Problem:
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
            self.add(_definition(term))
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


@dataclass(frozen=True)
class Answer:
    """`status` is sat, unsat or unknown. `model` has approximate values of the atoms, for search alone."""

    status: str
    model: dict[Term, Fraction] = field(default_factory=dict)
    steps: int = 0


@contextmanager
def _backstop(context: z3.Context, milliseconds: int) -> Iterator[None]:
    """Interrupt z3, which then answers `unknown`. It counts processor time, not the wall clock."""
    done, deadline = threading.Event(), time.process_time_ns() + milliseconds * 10**6

    def watch() -> None:
        while not done.wait(0.02):
            if time.process_time_ns() > deadline:
                context.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _approximate(value: z3.ExprRef) -> Fraction:
    return Fraction((value.approx(20) if z3.is_algebraic_value(value) else value).as_string())


@lru_cache(maxsize=1)
def _shared_context(thread: int) -> z3.Context:
    """A new context costs ten small linear problems. In a used one, models and steps do not repeat."""
    return z3.Context()


def _milliseconds_for(effort: int) -> int:
    return 100 + 1000 * PATIENCE * effort // STEPS_A_SECOND


def _settled_at_once(text: str, effort: int) -> Answer | None:
    """A linear problem, tried with so little effort that a new context would surely settle it too."""
    context, status = _shared_context(threading.get_ident()), ""
    limit = f"(set-option :reproducible-resource-limit {1 + effort // 4})"
    with suppress(z3.Z3Exception), _backstop(context, _milliseconds_for(effort)):
        status = z3.Z3_eval_smtlib2_string(context.ref(), f"{limit}(push){text}(check-sat)(pop)").strip()
    if status in ("sat", "unsat"):
        return Answer(status)
    _shared_context.cache_clear()
    return None


def solve(statements: tuple[Term, ...], mode: str, effort: int, seed: int = 0) -> Answer:
    """Whether the statements can all hold. `effort` counts z3's steps, so the answer repeats."""
    are_counts = type(effort) is type(seed) is int and 0 < effort <= MAX_EFFORT and 0 <= seed < 2**32
    require(mode in MODES and are_counts, "unknown settings for the solver")
    return _solved(statements, mode, effort, seed)


@remembered(2048)
def _solved(statements: tuple[Term, ...], mode: str, effort: int, seed: int) -> Answer:
    problem = _Problem(statements, mode)
    text = "\n".join(problem.lines)
    if mode == "linear" and (answer := _settled_at_once(text, effort)):
        return answer
    context = z3.Context()
    if mode == "real":
        nlsat = z3.With("qfnra-nlsat", ctx=context, seed=seed, shuffle_vars=bool(seed))
        solver = nlsat.solver()
    else:
        solver = z3.SimpleSolver(ctx=context)
    solver.set("rlimit", effort)
    solver.from_string(text)
    try:
        with _backstop(context, _milliseconds_for(effort)):
            status = str(solver.check())
        if status == "unknown":
            return Answer(status, steps=effort * (PATIENCE if _is_late(solver, effort) else 1))
        if mode == "linear":
            return Answer(status)
        return Answer(status, _model(solver, problem) if status == "sat" else {}, _steps(solver))
    except z3.Z3Exception:
        return Answer("unknown", steps=effort * PATIENCE)


def _steps(solver: z3.Solver) -> int:
    statistics = solver.statistics()
    return int(statistics.get_key_value("rlimit count"))


def _is_late(solver: z3.Solver, effort: int) -> bool:
    return _steps(solver) < effort and solver.reason_unknown() in ("canceled", "interrupted")


def _model(solver: z3.Solver, problem: _Problem) -> dict[Term, Fraction]:
    model = solver.model()
    values = {declaration.name(): model[declaration] for declaration in model.decls()}
    numbers = [(term, name) for term, name in problem.names.items() if is_number(term.sort)]
    return {term: _approximate(values[name]) if name in values else Fraction(0) for term, name in numbers}


@rule
def arithmetic(goal: Goal, hypotheses: tuple[Term, ...], mode: str, effort: int, seed: int = 0) -> list[Goal]:
    """The conclusion follows from some hypotheses by logic and polynomial arithmetic, as z3 decides it."""
    require(set(hypotheses) <= set(goal.hypotheses), "arithmetic may use only the hypotheses")
    answer = solve((*hypotheses, Not(goal.conclusion)), mode, effort, seed)
    require(answer.status == "unsat", "the conclusion does not follow by arithmetic")
    return []
