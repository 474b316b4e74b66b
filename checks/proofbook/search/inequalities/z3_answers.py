"""What the search takes from z3 beyond its verdict: a model, and the work that it did."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from proofbook.kernel.algebra.arithmetic import PATIENCE, SolverProblem, run
from proofbook.language.memory import remembered
from proofbook.language.sorts import is_number
from proofbook.language.terms import Term


@dataclass(frozen=True)
class SolverAnswer:
    """`status` is sat, unsat or unknown. `model` has approximate values of the atoms."""

    status: str
    model: dict[Term, Fraction] = field(default_factory=dict)
    steps: int = 0


@remembered(2048, by_parts=True)
def solve(statements: tuple[Term, ...], mode: str, effort: int, seed: int = 0) -> SolverAnswer:
    """Whether the statements can all hold."""
    problem = SolverProblem(statements, mode)
    status, solver = run(problem, effort, seed)
    if status == "unknown":
        is_late = solver is None or (
            _steps(solver) < effort and solver.reason_unknown() in ("canceled", "interrupted")
        )
        return SolverAnswer(status, steps=effort * (PATIENCE if is_late else 1))
    if mode == "linear":
        return SolverAnswer(status)
    return SolverAnswer(status, _model(solver, problem) if status == "sat" else {}, _steps(solver))


def _steps(solver: Any) -> int:
    # z3 leaves out a count that is 0.
    return int(dict(iter(solver.statistics())).get("rlimit count", 0))


def _model(solver: Any, problem: SolverProblem) -> dict[Term, Fraction]:
    model = solver.model()
    values = {declaration.name(): model[declaration] for declaration in model.decls()}
    numbers = [(term, name) for term, name in problem.names.items() if is_number(term.sort)]
    return {term: _approximate(values[name]) if name in values else Fraction(0) for term, name in numbers}


def _approximate(value: Any) -> Fraction:
    # An irrational value comes as the root of a polynomial.
    return Fraction((value.approx(20) if hasattr(value, "poly") else value).as_string())
