"""z3 and cvc5 as peers."""

import re
from fractions import Fraction
from functools import cache
from typing import Any

import cvc5
import sympy as sp
import z3

from benchmarks.peers.algebra import to_sympy
from benchmarks.peers.syntax import FLIP, OPS, Claim, Tree, free

# SMT-LIB templates. As with division by zero, a value outside the domain is left unspecified.
EXACT = {op: f"({op} {{0}} {{1}})" for op in (*OPS, *FLIP)} | {
    "!=": "(distinct {0} {1})",
    "abs": "(ite (< {0} 0.0) (- {0}) {0})",
    "min": "(ite (< {0} {1}) {0} {1})",
    "max": "(ite (< {0} {1}) {1} {0})",
    "sign": "(ite (< {0} 0.0) (- 1.0) (ite (> {0} 0.0) 1.0 0.0))",
    "floor": "(to_real (to_int {0}))",
    "ceiling": "(- (to_real (to_int (- {0}))))",
}
TRANSCENDENTAL = {f: f"({f} {{0}})" for f in ("exp", "sin", "cos", "tan")} | {
    "pi": "real.pi",
    "E": "(exp 1.0)",
    "sinh": "(/ (- (exp {0}) (exp (- {0}))) 2.0)",
    "cosh": "(/ (+ (exp {0}) (exp (- {0}))) 2.0)",
    "tanh": "(- 1.0 (/ 2.0 (+ (exp (* 2.0 {0})) 1.0)))",
    **{f"a{f}": f"(arc{f} {{0}})" for f in ("sin", "cos", "tan")},
}


def smtlib(c: Claim, table: dict[str, str]) -> tuple[str, str]:
    """The negated claim, and the extra assertions under which a model of it can be believed."""
    lines = [f"(declare-const v_{n} {'Int' if n in c.integers else 'Real'})" for n in c.names]
    believable: list[str] = []

    @cache
    def inverse(domain: str, definition: str) -> str:
        y = f"y{len(lines)}"
        lines.append(f"(declare-const {y} Real)(assert (=> {domain} {definition.format(y)}))")
        return y

    def log(x: str) -> str:
        return inverse(f"(> {x} 0.0)", f"(= {table['exp']} {x})")

    def power(x: str, e: Fraction) -> str:
        if e.denominator > 1:
            root = f"(and (>= {{0}} 0.0) (= (*{' {0}' * e.denominator}) {x}))"
            x = inverse(f"(>= {x} 0.0)", root)
        product = f"(* 1.0 1.0{f' {x}' * abs(e.numerator)})"
        return product if e >= 0 else f"(/ 1.0 {product})"

    def go(t: Tree, env: dict[str, Any]) -> str:
        def literal(u: Tree) -> Fraction | None:
            value = None if free(u) - set(env) else to_sympy(u, env)
            return Fraction(value.p, value.q) if isinstance(value, sp.Rational) else None

        match t:
            case ("num", q):
                size = f"(/ {abs(q.numerator)}.0 {q.denominator}.0)"
                return size if q >= 0 else f"(- {size})"
            case ("sym", n) if n not in env:
                return f"(to_real v_{n})" if n in c.integers else f"v_{n}"
            case ("sym" | "factorial" | "binomial", *_) if (q := literal(t)) is not None:
                return go(("num", q), env)
            case ("Sum" | "Product", f, (_, k), a, b) if None not in (literal(a), literal(b)):
                span = range(to_sympy(a, env), to_sympy(b, env) + 1)
                parts = " ".join(go(f, env | {k: sp.Integer(i)}) for i in span)
                return f"(+ 0.0 0.0 {parts})" if t[0] == "Sum" else f"(* 1.0 1.0 {parts})"
            case ("min" | "max", a, b, _, *_):
                return go((t[0], (t[0], a, b), *t[3:]), env)
            case ("sqrt", a):
                return power(go(a, env), Fraction(1, 2))
            case ("log", a):
                return log(go(a, env))
            case ("^", a, b) if (q := literal(b)) is not None:
                return power(go(a, env), q)
            case ("^", ("E",), b):
                return go(("exp", b), env)
            case ("^", a, b):
                x, e = go(a, env), go(b, env)
                believable.append(f"(assert (>= {x} 0.0))")  # (-1)^n is not encoded
                y = inverse(f"(= {x} 0.0)", f"(= {{0}} (ite (= {e} 0.0) 1.0 0.0))")
                return f"(ite (> {x} 0.0) (exp (* {e} {log(x)})) {y})"
        return table[t[0]].format(*(go(a, env) for a in t[1:]))  # KeyError: the solver lacks it

    asserted = [*(go(g, {}) for g in c.given), f"(not {go(c.goal, {})})"]
    return "\n".join([*lines, *(f"(assert {a})" for a in asserted)]), "".join(believable)


def peer_z3(c: Claim, _timeout: float) -> str:
    solver = z3.Solver()
    solver.from_string(smtlib(c, EXACT)[0])
    return {"unsat": "proved", "sat": "refuted"}.get(str(solver.check()), "undecided")


def peer_cvc5(c: Claim, _timeout: float) -> str:
    def check(script: str) -> str:
        ints = "I" if re.search(r" Int\)|to_int", script) else ""
        trans = "T" if re.search(r"\((exp|(arc)?(sin|cos|tan)) |real\.pi", script) else ""
        solver = cvc5.Solver(cvc5.TermManager())
        solver.setOption("incremental", "false")
        parser = cvc5.InputParser(solver)
        text = f"(set-logic QF_N{ints}RA{trans})\n{script}"
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "claim")
        while not (command := parser.nextCommand()).isNull():
            if error := command.invoke(solver, parser.getSymbolManager()):
                raise RuntimeError(error)
        return str(solver.checkSat())

    script, believable = smtlib(c, EXACT | TRANSCENDENTAL)
    answer = check(script)
    if answer == "sat" and believable and check(script + believable) != "sat":
        return "undecided"
    return {"unsat": "proved", "sat": "refuted"}.get(answer, "undecided")
