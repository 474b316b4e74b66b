"""The laws of the trigonometric functions, of their inverses, of erf and of Lambert's W."""

from __future__ import annotations

import math
from fractions import Fraction

from proofbook.language import build as b
from proofbook.language.build import PI
from proofbook.language.terms import Term, make, num
from proofbook.search.algebra import factoring as F
from proofbook.search.algebra.factoring import Expansion
from proofbook.search.algebra.laws import LAWS, MAX_SHIFT, Rewriter

HALF = num(1, 2)
# The sine of these multiples of pi.
_SINES = {
    Fraction(0): b.ZERO,
    Fraction(1, 6): HALF,
    Fraction(1, 4): b.sqrt(2) / 2,
    Fraction(1, 3): b.sqrt(3) / 2,
    Fraction(1, 2): b.ONE,
}
_TANGENTS = {
    Fraction(0): b.ZERO,
    Fraction(1, 6): b.sqrt(3) / 3,
    Fraction(1, 4): b.ONE,
    Fraction(1, 3): b.sqrt(3),
}
_PI = ((PI, 1),)


def _oriented(value: Expansion) -> tuple[int, Expansion]:
    direction = -1 if value and value[F.ordered(value)[0]] < 0 else 1
    return direction, F.scale(value, direction)


def _sine_of_multiple(turn: Fraction) -> Term:
    direction, turn = -1 if math.floor(turn) % 2 else 1, turn % 1
    turn = min(turn, 1 - turn)
    return direction * _SINES.get(turn, b.sin(turn * PI))


def _wave(laws: Rewriter, op: str, argument: Term) -> Expansion:
    """sin or cos, by the addition formulas, in terms of the sines and cosines of single products."""
    angle = laws.multiplied_out(laws.expand(argument))
    if not angle:
        return F.constant(op == "cos")
    product = F.ordered(angle)[0]
    c, unit = angle[product], F.product_term(Fraction(1), product)
    step = laws.angle_steps.get(product)
    if len(angle) > 1 and (laws.angle_steps or (_PI in angle and (2 * angle[_PI]).denominator == 1)):
        part = product if laws.angle_steps else _PI
        first = {part: angle[part]}
        return _addition(laws, op, F.to_term(first), F.to_term(F.add(angle, F.scale(first, -1))))
    if len(angle) == 1 and product == _PI:
        value = _sine_of_multiple(c if op == "sin" else c + Fraction(1, 2))
        return (
            laws.expand(value)
            if value.args[1].op != "sin"
            else F.scale(F.power_of(value.args[1]), value.args[0].data)
        )
    direction, angle = _oriented(angle)
    if direction < 0:
        return F.scale(laws.expand(make(op, F.to_term(angle))), -1 if op == "sin" else 1)
    if step and (c / step).denominator == 1 and 1 < c / step < MAX_SHIFT:
        return _addition(laws, op, step * unit, (c - step) * unit)
    return _single_wave(laws, op, F.to_term(angle))


def _addition(laws: Rewriter, op: str, x: Term, y: Term) -> Expansion:
    if op == "sin":
        return laws.expand(b.sin(x) * b.cos(y) + b.cos(x) * b.sin(y))
    return laws.expand(b.cos(x) * b.cos(y) - b.sin(x) * b.sin(y))


def _single_wave(laws: Rewriter, op: str, angle: Term) -> Expansion:
    if angle.op == "atan":
        (x,) = angle.args
        return laws.expand((x if op == "sin" else b.ONE) / b.sqrt(1 + x**2))
    if angle.op == "asin" and laws.knows(b.between(angle.args[0], -1, 1)):
        return laws.expand(angle.args[0] if op == "sin" else b.sqrt(1 - angle.args[0] ** 2))
    laws.squares[b.sin(angle)] = F.add(F.constant(1), F.scale(F.power_of(b.cos(angle), 2), -1))
    return F.power_of(make(op, angle))


def _odd(laws: Rewriter, op: str, argument: Term) -> tuple[int, Term]:
    """f(argument) as plus or minus f of a standard argument, for an odd function f."""
    c, product = laws.factored(laws.expand(argument))
    direction, value = _oriented(laws.multiplied_out({product: c} if c else {}))
    return direction, make(op, F.to_term(value))


def _inverse_wave(laws: Rewriter, op: str, argument: Term) -> Expansion:
    if op == "asin" and not laws.knows(b.between(argument, -1, 1)):
        return F.power_of(b.asin(laws.tidy(laws.expand(argument))))
    direction, atom = _odd(laws, op, argument)
    inside = atom.args[0]
    if not inside.free:
        for turn, value in (_SINES if op == "asin" else _TANGENTS).items():
            if inside == laws.tidy(laws.expand(value)):
                return F.scale(F.power_of(PI), direction * turn)
    if (op, argument.op) in (("asin", "sin"), ("atan", "tan")):
        angle = argument.args[0]
        if laws.knows(b.between(angle, -PI / 2, PI / 2, strict=op == "atan")):
            return laws.expand(angle)
    return F.scale(F.power_of(atom), direction)


def _arccosine(laws: Rewriter, argument: Term) -> Expansion:
    if argument.op == "cos" and laws.knows(b.between(argument.args[0], 0, PI)):
        return laws.expand(argument.args[0])
    if laws.knows(b.between(argument, -1, 1)):
        return laws.expand(PI / 2 - b.asin(argument))
    return F.power_of(b.acos(laws.tidy(laws.expand(argument))))


def _erf(laws: Rewriter, argument: Term) -> Expansion:
    direction, atom = _odd(laws, "erf", argument)
    if atom.args[0] == b.ZERO:
        return {}
    return F.scale(F.add(F.constant(1), F.scale(F.power_of(b.erfc(atom.args[0])), -1)), direction)


def _lambert(laws: Rewriter, op: str, argument: Term) -> Expansion:
    value = laws.expand(argument)
    c, product = laws.factored(value)
    if not c and op == "lambertw":
        return {}
    # The argument may be w exp(w), for the w that is left when its exponentials are taken away, or for a log.
    rest = F.product_term(c, tuple(pair for pair in product if pair[0].op != "exp"))
    logs = [
        F.product_term(Fraction(sign), ((base, 1),))
        for base, _ in product
        if base.op == "log"
        for sign in (1, -1)
    ]
    for w in (rest, *logs):
        undoes = not laws.factored(laws.expand(w * b.exp(w) - argument))[0]
        if undoes and laws.knows(w >= -1 if op == "lambertw" else w <= -1):
            return laws.expand(w)
    return F.power_of(make(op, laws.tidy(value)))


LAWS.update(
    sin=lambda laws, x: _wave(laws, "sin", x),
    cos=lambda laws, x: _wave(laws, "cos", x),
    tan=lambda laws, x: laws.expand(b.sin(x) / b.cos(x)),
    asin=lambda laws, x: _inverse_wave(laws, "asin", x),
    atan=lambda laws, x: _inverse_wave(laws, "atan", x),
    acos=_arccosine,
    erf=_erf,
    erfc=lambda laws, x: laws.expand(1 - b.erf(x)),
    lambertw=lambda laws, x: _lambert(laws, "lambertw", x),
    lambertw_lower=lambda laws, x: _lambert(laws, "lambertw_lower", x),
)
