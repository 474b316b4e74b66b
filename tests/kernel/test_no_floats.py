"""The trusted code computes with integers, rationals and balls, and never with a float."""

import ast
import sys
from pathlib import Path

import pytest

import proofbook
from proofbook import check
from proofbook.kernel import Goal, Refusal, reduce
from proofbook.language.parser import parse_relation

PACKAGE = Path(proofbook.__file__).parent
LANGUAGE = (
    "terms",
    "memory",
    "sorts",
    "signature",
    "functions",
    "build",
    "meaning",
    "measurability",
    "independence",
)
TRUSTED = [*sorted((PACKAGE / "kernel").rglob("*.py")), *[PACKAGE / f"language/{n}.py" for n in LANGUAGE]]
EXACT_MATH = {"ceil", "floor", "comb", "factorial", "gcd", "isqrt", "lcm", "prod"}


def floats_in(source):
    # How long z3's watchdog sleeps is no part of any value.
    for node in ast.walk(ast.parse(source.replace("time.sleep(0.02)", "time.sleep()"))):
        if isinstance(node, ast.Constant) and isinstance(node.value, float | complex):
            yield repr(node.value)
        elif isinstance(node, ast.Name) and node.id in ("float", "complex"):
            yield node.id
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "math":
            yield from {node.attr} - EXACT_MATH
        elif isinstance(node, ast.ImportFrom) and node.module == "math":
            yield from {alias.name for alias in node.names} - EXACT_MATH


@pytest.mark.parametrize("source", ["x = 0.5", "float('inf')", "-math.inf", "from math import log"])
def test_a_float_in_the_source_is_noticed(source):
    assert list(floats_in(source))


def test_no_trusted_file_writes_a_float():
    found = {path.name: list(floats_in(path.read_text(encoding="utf-8"))) for path in TRUSTED}
    assert not {name: floats for name, floats in found.items() if floats}


def holds_a_float(value, depth=2):
    if depth and isinstance(value, tuple | list | dict):
        parts = value.values() if isinstance(value, dict) else value
        return len(value) < 20 and any(holds_a_float(part, depth - 1) for part in parts)
    return isinstance(value, float)


def test_no_float_arises_as_the_kernel_runs():
    """One could, from `1 / 2` or `2 ** -1` on Python's integers."""
    files, found, returns = set(map(str, TRUSTED)), set(), []

    def watch(frame, event, result):
        if event == "return" and frame.f_code.co_filename in files:
            returns.append(None)
            if holds_a_float([result, *list(frame.f_locals.values())[:18]], 3):
                found.add(frame.f_code.co_qualname)

    sys.setprofile(watch)
    try:
        verdicts = {
            check("sin(t) + t^(-3) > 0", given=["t > 0", "t < pi"]).verdict,
            check("gamma(t + 3/2)*sqrt(8*t) = 2*(t + 1/2)*gamma(t + 1/2)*sqrt(2*t)", given=["t > 0"]).verdict,
            check("Limit((1 + 3/t)^t, t, oo) = exp(3)").verdict,
            check("Integral(cos(t^3), (t, 0, 1)) < 0.94").verdict,
        }
    finally:
        sys.setprofile(None)
    assert verdicts == {"proved"} and len(returns) > 1000
    assert not found


@pytest.mark.parametrize("text", ["(x^3 - 2)^9007199254740993 != 0", "(x - cos(x))^(2^63 - 1) != 0"])
def test_a_huge_odd_power_of_any_number_may_be_zero(text):
    with pytest.raises(Refusal, match="do not show"):
        reduce(Goal((), parse_relation(text)), "ranges")
    assert check(text, timeout=1).verdict != "proved"


def test_a_huge_odd_power_keeps_the_sign():
    assert check("x^(10^400 + 1) <= 0", given=["x < 0"]).verdict == "proved"
    with pytest.raises(Refusal, match="do not show"):
        reduce(Goal((parse_relation("x < -2"),), parse_relation("x^(10^400) <= 0")), "ranges")
