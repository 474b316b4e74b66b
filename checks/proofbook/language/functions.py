"""One record for each real function of one real variable: all that the package knows of it by name.

The parsers, the printers, the kernel and the search read these records. The mpmath check keeps its own
definitions, so that a mistake here cannot confirm itself. The piecewise operations (abs, sign, floor,
ceiling, min, max) and those of two arguments are arithmetic, and are listed in `signature.py`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from proofbook.language import build as b
from proofbook.language.build import MINUS_OO, ONE, OO, PI, TRUE, ZERO, And, Ne, against, between, off_poles
from proofbook.language.signature import declare
from proofbook.language.sorts import INFINITE, REAL
from proofbook.language.terms import Operand, Term, make, num

Formula = Callable[[Term], Term]


class Stretch(NamedTuple):
    """The numbers between two constants, either of which may be infinite."""

    low: Term = MINUS_OO
    high: Term = OO
    low_open: bool = False
    high_open: bool = False

    def holds(self, u: Term) -> Term:
        """The statement that u lies in the stretch."""
        above = b.ordered(self.low, u, self.low_open)
        if self.low.sort != INFINITE:
            above = u > self.low if self.low_open else u >= self.low
        return And(above, b.ordered(u, self.high, self.high_open))


@dataclass(frozen=True)
class Function:
    """A function, whose operator in a term is `name`. Outside its domain its value is 0."""

    name: str
    # What is printed before the bracketed argument, or a template with #1 for the argument.
    latex: str
    # Its value on a ball of Arb's: not finite unless it is defined on the whole ball.
    ball: Callable[[Any], Any]
    # What a claim may call it besides `name`.
    aliases: tuple[str, ...] = ()
    # Where it is defined; a set on which it is continuous; an open set on which it is analytic.
    # Each of the last two is the one before it, unless it is given.
    domain: Formula = lambda _: TRUE
    continuous: Formula | None = None
    smooth: Formula | None = None
    # Its derivative at u, where it is smooth.
    slope: Formula | None = None
    # Stretches of its domain on which it is strictly increasing, and strictly decreasing.
    rises: tuple[Stretch, ...] = ()
    falls: tuple[Stretch, ...] = ()
    # Where its values lie, on its domain.
    values: Stretch = Stretch()
    # An equal term in other functions, at every number: the simplifier and the expansions use it instead.
    definition: Formula | None = None
    # A function that it undoes: at `inverse(y)` it takes the value y, for each y in `values`.
    inverse: Formula | None = None
    # Whether `ball` on complex balls has no branch cut.
    meromorphic: bool = False

    def __call__(self, u: Operand) -> Term:
        return make(self.name, u)

    def continuous_at(self, u: Term) -> Term:
        """The statement that u lies in the set on which the function is continuous."""
        return (self.continuous or self.domain)(u)

    def smooth_at(self, u: Term) -> Term:
        """The statement that u lies in the open set on which the function is analytic."""
        return (self.smooth or self.continuous_at)(u)


FUNCTIONS: dict[str, Function] = {}


def _function(name: str, latex: str = "", ball: Callable[[Any], Any] | None = None, **known: Any) -> None:
    """Unless they are given, its LaTeX command and Arb's method have the function's own name."""
    declare((name,), (REAL,), REAL)
    FUNCTIONS[name] = Function(name, latex or f"\\{name}", ball or (lambda x: getattr(x, name)()), **known)


EVERYWHERE = Stretch()
_POSITIVE, _NON_NEGATIVE = Stretch(ZERO, low_open=True), Stretch(ZERO)
_UNIT, _OPEN_UNIT = Stretch(-ONE, ONE), Stretch(-ONE, ONE, True, True)
_HALF_TURN, _OPEN_HALF_TURN = Stretch(-PI / 2, PI / 2), Stretch(-PI / 2, PI / 2, True, True)

_function(
    "sqrt",
    r"\sqrt{#1}",
    domain=lambda u: against("ge", u),
    smooth=lambda u: u > 0,
    slope=lambda u: 1 / (2 * b.sqrt(u)),
    rises=(_NON_NEGATIVE,),
    values=_NON_NEGATIVE,
)
_function("exp", slope=b.exp, rises=(EVERYWHERE,), values=_POSITIVE, meromorphic=True)
_function(
    "log", aliases=("ln",), domain=lambda u: against("gt", u), slope=lambda u: 1 / u, rises=(_POSITIVE,)
)
_function(
    "sin",
    slope=b.cos,
    rises=(_HALF_TURN,),
    falls=(Stretch(PI / 2, 3 * PI / 2), Stretch(-3 * PI / 2, -PI / 2)),
    values=_UNIT,
    meromorphic=True,
)
_function(
    "cos",
    slope=lambda u: -b.sin(u),
    rises=(Stretch(-PI, ZERO), Stretch(PI, 2 * PI)),
    falls=(Stretch(ZERO, PI),),
    values=_UNIT,
    meromorphic=True,
)
_function(
    "tan",
    domain=lambda u: Ne(b.cos(u), 0),
    slope=lambda u: 1 + b.tan(u) ** 2,
    rises=(_OPEN_HALF_TURN,),
    definition=lambda u: b.sin(u) / b.cos(u),
    meromorphic=True,
)
_function(
    "asin",
    r"\arcsin",
    aliases=("arcsin",),
    domain=lambda u: between(u, -1, 1),
    smooth=lambda u: between(u, -1, 1, strict=True),
    slope=lambda u: 1 / b.sqrt(1 - u**2),
    rises=(_UNIT,),
    values=_HALF_TURN,
    inverse=b.sin,
)
_function(
    "acos",
    r"\arccos",
    aliases=("arccos",),
    domain=lambda u: between(u, -1, 1),
    smooth=lambda u: between(u, -1, 1, strict=True),
    slope=lambda u: -1 / b.sqrt(1 - u**2),
    falls=(_UNIT,),
    values=Stretch(ZERO, PI),
    inverse=b.cos,
)
_function(
    "atan",
    r"\arctan",
    aliases=("arctan",),
    slope=lambda u: 1 / (1 + u**2),
    rises=(EVERYWHERE,),
    values=_OPEN_HALF_TURN,
    inverse=b.tan,
)
_function(
    "sinh",
    slope=b.cosh,
    rises=(EVERYWHERE,),
    definition=lambda u: (b.exp(u) - b.exp(-u)) / 2,
    meromorphic=True,
)
_function(
    "cosh",
    slope=b.sinh,
    rises=(_NON_NEGATIVE,),
    falls=(Stretch(high=ZERO),),
    values=Stretch(ONE),
    definition=lambda u: (b.exp(u) + b.exp(-u)) / 2,
    meromorphic=True,
)
_function(
    "tanh",
    slope=lambda u: 1 - b.tanh(u) ** 2,
    rises=(EVERYWHERE,),
    values=_OPEN_UNIT,
    definition=lambda u: b.sinh(u) / b.cosh(u),
    meromorphic=True,
)
_function(
    "erf",
    r"\operatorname{erf}",
    slope=lambda u: 2 * b.exp(-(u**2)) / b.sqrt(PI),
    rises=(EVERYWHERE,),
    values=_OPEN_UNIT,
    meromorphic=True,
)
_function(
    "erfc",
    r"\operatorname{erfc}",
    slope=lambda u: -2 * b.exp(-(u**2)) / b.sqrt(PI),
    falls=(EVERYWHERE,),
    values=Stretch(ZERO, num(2), True, True),
    definition=lambda u: 1 - b.erf(u),
    meromorphic=True,
)
# On the positive numbers gamma is least at 1.4616...
_function(
    "gamma",
    r"\Gamma",
    aliases=("Gamma",),
    domain=lambda u: off_poles(u, 0),
    continuous=lambda u: u > 0,
    rises=(Stretch(num(1462, 1000)),),
    falls=(Stretch(ZERO, num(1461, 1000), low_open=True),),
    meromorphic=True,
)
_function(
    "factorial",
    "#1!",
    lambda x: (x + 1).gamma(),
    domain=lambda u: off_poles(u, -1),
    continuous=lambda u: u > -1,
    rises=(Stretch(num(462, 1000)),),
    falls=(Stretch(-ONE, num(461, 1000), low_open=True),),
    definition=lambda u: b.gamma(u + 1),
    meromorphic=True,
)
_BRANCH_POINT = -b.exp(-1)
_function(
    "lambertw",
    "W_{0}",
    domain=lambda u: u >= _BRANCH_POINT,
    smooth=lambda u: u > _BRANCH_POINT,
    slope=lambda u: b.exp(-b.lambertw(u)) / (1 + b.lambertw(u)),
    rises=(Stretch(_BRANCH_POINT),),
    values=Stretch(-ONE),
    inverse=lambda y: y * b.exp(y),
)
_function(
    "lambertw_lower",
    "W_{-1}",
    lambda x: x.lambertw(-1),
    domain=lambda u: And(u >= _BRANCH_POINT, u < 0),
    smooth=lambda u: And(u > _BRANCH_POINT, u < 0),
    slope=lambda u: b.exp(-b.lambertw_lower(u)) / (1 + b.lambertw_lower(u)),
    falls=(Stretch(_BRANCH_POINT, ZERO, high_open=True),),
    values=Stretch(high=-ONE),
    inverse=lambda y: y * b.exp(y),
)
_function(
    "digamma",
    r"\psi",
    domain=lambda u: off_poles(u, 0),
    continuous=lambda u: u > 0,
    rises=(_POSITIVE,),
    meromorphic=True,
)
_function(
    "zeta",
    domain=lambda u: against("ne", u, 1),
    falls=(Stretch(ONE, low_open=True),),
    meromorphic=True,
)
