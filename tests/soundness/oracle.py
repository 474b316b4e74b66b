"""An evaluator of claim text that imports nothing from proofbook: Python's own parser, fractions and mpmath.

It answers True, False, UNDEFINED, or None where it cannot be sure. Only a sure answer can accuse a verdict.
"""

import ast
import math
import operator
import re
from fractions import Fraction
from functools import cache, cmp_to_key

from mpmath import mp, mpf

UNDEFINED = "undefined"
PRECISIONS = (40, 130)
COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
CONSTANTS = {"pi": mp.pi, "E": mp.e, "e": mp.e, "oo": mp.inf}
SMOOTH = ["exp", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "erf", "erfc", "asin", "acos"]


class NoValue(Exception):
    pass


class Unsure(Exception):
    pass


@cache
def tree(text):
    text = re.sub(r"(?<![<>!=])=(?!=)", "==", text.replace("^", "**"))
    text = re.sub(r"(?<![\w.])(\d*\.\d+(e-?\d+)?|\d+e-?\d+)", lambda number: repr(number[0]), text)
    return ast.parse(re.sub(r"\blambda\b(?! \w+:)", "lambda_", text), mode="eval").body


def exact(x):
    return isinstance(x, Fraction)


def real(x):
    return mpf(x.numerator) / x.denominator if exact(x) else x


def sign(x):
    """A float this small may be what rounding left of a zero."""
    if not exact(x) and abs(x) < mpf(10) ** (-mp.dps // 2):
        raise Unsure
    return (x > 0) - (x < 0)


def minus(x, y):
    if exact(x) and exact(y):
        return x - y
    difference = real(x) - real(y)
    if abs(difference) * mpf(10) ** (mp.dps // 2) <= abs(real(x)):
        raise Unsure
    return difference


ORDER = cmp_to_key(lambda x, y: sign(minus(x, y)))


def need(condition):
    if not condition:
        raise NoValue


def is_whole(x):
    if not exact(x):
        sign(minus(x, mp.nint(x)))
    return exact(x) and x.denominator == 1


def tame(x):
    if abs(x) > 10**12:
        raise Unsure
    return real(x)


def power(x, y):
    if exact(y) and y.denominator == 1:
        need(y >= 0 or sign(x))
        small = exact(x) and abs(y) * (x.numerator.bit_length() + x.denominator.bit_length()) < 20_000
        return x ** int(y) if small else real(x) ** int(y if exact(x) and abs(y) < 10**500 else tame(y))
    if sign(x) == 0:
        need(sign(y) > 0)
        return x
    need(x > 0 or is_whole(y))
    return x if x == 1 else real(x) ** tame(y)


def sqrt(x):
    need(sign(x) >= 0)
    root = exact(x) and Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
    return root if exact(x) and root**2 == x else mp.sqrt(real(x))


def log(x):
    need(sign(x) > 0)
    minus(x, Fraction(1))  # Rounding may have left just 1 of 1 + tiny.
    return Fraction(0) if exact(x) and x == 1 else mp.log(real(x))


def gamma(x):
    need(sign(x) > 0 or not is_whole(x))
    return Fraction(math.factorial(int(x) - 1)) if exact(x) and x % 1 == 0 and x < 300 else mp.gamma(tame(x))


def binomial(n, k):
    if not is_whole(k):
        return mp.mpf(real(gamma(n + 1))) * mp.rgamma(tame(k) + 1) / real(gamma(minus(n, k - 1)))
    if not exact(n) or k > 300:
        raise Unsure
    return math.prod(((n - i) / (i + 1) for i in range(int(k))), start=Fraction(int(k >= 0)))


def lambert(x, branch=0):
    need(sign(minus(x, -1 / mp.e)) > 0 and (not branch or sign(x) < 0))
    return mp.lambertw(real(x), int(branch)).real if x else x


def floor(x):
    is_whole(x)
    return Fraction(math.floor(x) if exact(x) else int(mp.floor(x)))


def smooth(name, x):
    if name in ("asin", "acos"):
        need(sign(minus(abs(x), Fraction(1))) <= 0)
    if name == "tan":
        sign(mp.cos(tame(x)))
    value = getattr(mp, name)(tame(x))
    return Fraction(int(value)) if exact(x) and x == 0 and name != "acos" else value


def divide(x, y):
    need(sign(y))
    return x / y if exact(x) and exact(y) else real(x) / real(y)


def multiply(x, y):
    if exact(x) and exact(y):
        return x * y
    return Fraction(0) if Fraction(0) in [z for z in (x, y) if exact(z)] else real(x) * real(y)


OPERATORS = {
    ast.Add: lambda x, y: minus(x, -y),
    ast.Sub: minus,
    ast.Mult: multiply,
    ast.Div: divide,
    ast.Pow: power,
}
FUNCTIONS = {
    **{name: lambda x, name=name: smooth(name, x) for name in SMOOTH},
    "sqrt": sqrt,
    "log": log,
    "gamma": gamma,
    "binomial": binomial,
    "LambertW": lambert,
    "abs": abs,
    "floor": floor,
    "ceiling": lambda x: -floor(-x),
    "factorial": lambda x: gamma(x + 1),
    "min": lambda *xs: min(xs, key=ORDER),
    "max": lambda *xs: max(xs, key=ORDER),
    "sign": lambda x: Fraction(sign(x)),
}


class Reader:
    def __init__(self):
        self.is_rough = False

    def value(self, node, point):
        if isinstance(node, ast.Constant):
            return Fraction(node.value)
        if isinstance(node, ast.Name):
            return point[node.id] if node.id in point else +CONSTANTS[node.id]
        if isinstance(node, ast.UnaryOp):
            return -self.value(node.operand, point)
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](self.value(node.left, point), self.value(node.right, point))
        if node.func.id in FUNCTIONS:
            return FUNCTIONS[node.func.id](*[self.value(arg, point) for arg in node.args])
        body, *rest = node.args
        variable, *limits = rest[0].elts if isinstance(rest[0], ast.Tuple) else rest
        limits = [self.value(limit, point) for limit in limits or [variable]]
        return getattr(self, node.func.id)(lambda x: self.value(body, point | {variable.id: x}), *limits)

    def Sum(self, f, low, high):
        if high == mp.inf:
            terms = [real(f(low + k)) for k in range(150)]
            if max(map(abs, terms[-20:])) * 10**16 >= abs(mp.fsum(terms)):
                raise Unsure
            self.is_rough = True
            return mp.fsum(terms)
        total = Fraction(0)
        for term in self.terms(f, low, high):
            total = minus(total, -term)
        return total

    def Product(self, f, low, high):
        product = Fraction(1)
        for term in self.terms(f, low, high):
            product = multiply(product, term)
        return product

    def terms(self, f, low, high):
        if real(high) - real(low) > 200:
            raise Unsure
        need(is_whole(low) and is_whole(high))
        return [f(Fraction(k)) for k in range(int(low), int(high) + 1)]

    def Integral(self, f, low, high):
        """Only for a finite range on which two rules of quadrature agree."""
        low, high, self.is_rough = tame(low), tame(high), True
        with mp.workdps(18):
            try:
                rules = ("tanh-sinh", "gauss-legendre")
                areas = [mp.quad(lambda x: real(f(x)), [low, high], method=m, maxdegree=3) for m in rules]
            except NoValue:
                raise Unsure from None
            if abs(areas[0] - areas[1]) * 10**11 >= abs(areas[0]):
                raise Unsure
        return areas[0]

    def Derivative(self, f, x):
        there, step, self.is_rough = f(x), Fraction(1, 10**14), True
        if not exact(x):
            raise Unsure
        left, right = (real(minus(f(x + h), there)) / real(h) for h in (-step, step))
        if abs(left - right) * 10**10 > abs(left):
            raise Unsure
        return right

    def Limit(self, f, x):
        try:
            return self.approach(f, x, (8, 11))
        except NoValue:
            # What seems to diverge may only settle down on a finer scale.
            with mp.workdps(mp.dps + 300):
                self.approach(f, x, (100, 103))
            raise Unsure from None

    def approach(self, f, x, exponents):
        if not exact(x) and abs(x) != mp.inf:
            raise Unsure
        self.is_rough, sides = True, []
        for side in (1, -1):
            steps = [Fraction(side, 10**k) for k in exponents]
            try:
                sides.append([real(f(x + h if exact(x) else int(mp.sign(x)) / abs(h) + h)) for h in steps])
            except NoValue:
                raise Unsure from None
        need(not any(abs(near) > 100 * abs(far) > 10**6 for far, near in sides))
        if any(abs(far - near) * 10**7 > max(1, abs(near)) for far, near in sides):
            raise Unsure
        need(abs(sides[0][1] - sides[1][1]) * 1000 < max(1, abs(sides[0][1])))
        return sides[0][1]

    def truth(self, node, point):
        left, right = self.value(node.left, point), self.value(node.comparators[0], point)
        difference = minus(left, right)
        if self.is_rough and abs(real(difference)) * 10**6 < max(abs(real(left)), abs(real(right)), 1):
            raise Unsure
        return COMPARISONS[type(node.ops[0])](sign(difference), 0)


def truth(relation, point):
    """`point` maps each name to the text of its value. An accusing answer must survive more precision."""
    answers = []
    for digits in PRECISIONS:
        with mp.workdps(digits):
            try:
                reader = Reader()
                values = {tree(name).id: reader.value(tree(text), {}) for name, text in point.items()}
                answers.append(reader.truth(tree(relation), values))
            except NoValue:
                answers.append(UNDEFINED)
            except (Unsure, OverflowError, ZeroDivisionError):
                return None
    return answers[0] if answers[0] == answers[1] else None
