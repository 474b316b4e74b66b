"""The peers' own reading of a claim, which shares no code with proofbook."""

import ast
import operator
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

Tree = tuple[Any, ...]  # ("num", Fraction) | ("sym", name) | (operator or function, *trees)
ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
FLIP = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
BINDERS = ("Sum", "Product", "Integral")
OPS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


class Claim(NamedTuple):
    goal: Tree
    given: list[Tree]
    integers: list[str]
    names: list[str]


def term(node: ast.expr, source: str) -> Tree:
    match node:
        case ast.Constant():
            return ("num", Fraction(source[node.col_offset : node.end_col_offset]))
        case ast.Name(name):
            return (name[1:],) if name in ("_pi", "_E", "_oo") else ("sym", name[1:])
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, arg):
            return (
                "*",
                ("num", Fraction(-1 if isinstance(sign, ast.USub) else 1)),
                term(arg, source),
            )
        case ast.BinOp(left, op, right):
            return (ARITHMETIC[type(op)], term(left, source), term(right, source))
        case ast.Call(ast.Name(name), args):  # Sum(f, (k, a, b)) becomes ("Sum", f, k, a, b)
            flat = [x for a in args for x in (a.elts if isinstance(a, ast.Tuple) else [a])]
            return (name[1:], *(term(a, source) for a in flat))
    raise SyntaxError(source)


def relation(text: str) -> Tree:
    text = re.sub(r"\b(?=[A-Za-z_])", "_", text).replace("^", "**")  # so `lambda` is a name
    left, op, right = (s.strip() for s in re.split(r"(<=|>=|!=|=|<|>)", text))
    return (op, *(term(ast.parse(s, mode="eval").body, s) for s in (left, right)))


def free(t: Tree) -> set[str]:
    if t[0] in ("num", "sym"):
        return {t[1]} if t[0] == "sym" else set()
    if t[0] in (*BINDERS, "Limit"):
        return (free(t[1]) - free(t[2])).union(*map(free, t[3:]))
    return set().union(*map(free, t[1:]))


def bounds(c: Claim) -> Iterator[tuple[str, str, Tree]]:
    """The givens that read `name relation expression`, either way round."""
    for op, a, b in c.given:
        for x, rel, other in ((a, op, b), (b, FLIP[op], a)):
            if x[0] == "sym" and x[1] not in free(other):
                yield x[1], rel, other
