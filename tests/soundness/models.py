"""Holds claims about expectations, sums, vectors and functions against exact finite models.

Like `oracle.py`, it imports nothing from proofbook. A model maps each name to a fraction, an array of them,
or a Python function; "Pr" lists the outcomes, each after its probability.
"""

import ast
import re
from fractions import Fraction
from itertools import combinations, product
from operator import itemgetter

import numpy as np
from mpmath import mp
from tests.soundness import oracle
from tests.soundness.oracle import UNDEFINED, NoValue, Reader, Unsure, minus, multiply, need, tree

INDICES = {"i", "k"}  # a given holds for every value of these
LONGEST = 4
PALETTES = [
    [Fraction(text) for text in palette.split()]
    for palette in ("0 1", "-1 1", "0 1 1/2 1/4", "1 2 3 1/3", "-2 -1 0 1 2 1/2 5", "1/10 -1/10 0")
]
WEIGHTS = [[Fraction(text) for text in row.split()] for row in ("1", "1/2 1/2", "1/8 7/8", "1/2 1/3 1/6")]
# Each with its derivative.
CONVEX = [
    (lambda x: x * x, lambda x: 2 * x),
    (lambda x: -x, lambda x: Fraction(-1)),
    (lambda x: 3 * x * x - x + 1, lambda x: 6 * x - 1),
    (lambda x: x**4 - 2, lambda x: 4 * x**3),
]
INCREASING = [(lambda x: x**3, lambda x: 3 * x * x), (lambda x: 2 * x - 1, lambda x: Fraction(2))]
OTHERS = [(lambda x: -x * x, lambda x: -2 * x), (lambda x: x**3 - 3 * x, lambda x: 3 * x * x - 3)]


def array(rows):
    return np.array(rows, dtype=object)


def determinant(m):
    if len(m) == 0:
        return Fraction(1)
    return sum((-1) ** j * m[0, j] * determinant(np.delete(m[1:], j, 1)) for j in range(len(m)))


def inverse(m):
    need(whole := determinant(m))
    minors = [[np.delete(np.delete(m, j, 0), i, 1) for j in range(len(m))] for i in range(len(m))]
    return array(
        [[(-1) ** (i + j) * determinant(x) / whole for j, x in enumerate(r)] for i, r in enumerate(minors)]
    )


ON_ARRAYS = {
    "norm": lambda u: oracle.sqrt(u @ u),
    "norm1": lambda u: sum(map(abs, u)),
    "dot": lambda u, v: u @ v,
    "tr": np.trace,
    "T": np.transpose,
    "outer": np.outer,
    "det": determinant,
    "inv": inverse,
    "first": lambda pair: pair[0],
    "second": lambda pair: pair[1],
    "sequence": lambda function: function,
    "indicator": Fraction,
}


def declared(text):
    """Each declared name, with its kinds and whether it has an index."""
    kinds = {}
    for line in text.declare:
        kind, names = re.fullmatch(r"(positive definite|\w+) (.*)", line).groups()
        for name in names.split(", "):
            kinds.setdefault(name.partition("_")[0], set()).update(
                [kind, *(["indexed"] if "_" in name else [])]
            )
    return kinds


def is_random(kinds):
    return not kinds.isdisjoint({"random", "independent", "iid"})


class ModelReader(Reader):
    def __init__(self, random_names=()):
        super().__init__()
        self.random_names = random_names

    def value(self, node, point):
        if isinstance(node, ast.Name) and node.id in self.random_names:
            return point[node.id](point["omega"])
        if isinstance(node, ast.Subscript):
            index = self.value(node.slice, point)
            if getattr(node.value, "id", "") in self.random_names:
                return point[node.value.id](index)(point["omega"])
            whole = self.value(node.value, point)
            return whole(index) if callable(whole) else whole[int(index) - 1]
        if isinstance(node, ast.Compare):
            return self.truth(node, point)
        if isinstance(node, ast.BoolOp):
            return (all if isinstance(node.op, ast.And) else any)([self.value(x, point) for x in node.values])
        if isinstance(node, ast.List | ast.Tuple):
            parts = [self.value(part, point) for part in node.elts]
            return array(parts) if isinstance(node, ast.List) else tuple(parts)
        if isinstance(node, ast.Dict):
            return [
                (self.value(p, point), self.value(x, point))
                for x, p in zip(node.keys, node.values, strict=True)
            ]
        if isinstance(node, ast.Lambda):
            return lambda x: self.value(node.body, point | {node.args.args[0].arg: x})
        if isinstance(node, ast.BinOp):
            return self.operation(type(node.op), self.value(node.left, point), self.value(node.right, point))
        name = node.func.id if isinstance(node, ast.Call) else ""
        if name in ("E", "P", "Var", "Cov", "given", "grad", "If"):
            return getattr(self, name)(point, *node.args)
        if name in ON_ARRAYS or name in point:
            return (ON_ARRAYS.get(name) or point[name])(*[self.value(arg, point) for arg in node.args])
        return super().value(node, point)

    def operation(self, op, left, right):
        if not isinstance(left, np.ndarray) and not isinstance(right, np.ndarray):
            return oracle.OPERATORS[op](left, right)
        if not all(oracle.exact(x) for side in (left, right) for x in np.ravel(side)):
            raise Unsure
        if op is ast.Div:
            need(right)
            return left / right
        return (
            left @ right
            if op is ast.MatMult
            else left * right
            if op is ast.Mult
            else left + (right if op is ast.Add else -right)
        )

    def truth(self, node, point):
        left = self.value(node.left, point)
        if not isinstance(left, np.ndarray):
            return super().truth(node, point)
        return bool(np.all(left == self.value(node.comparators[0], point)))

    def mean(self, outcomes, f):
        total = Fraction(0)
        for weight, omega in outcomes:
            total = minus(total, -multiply(weight, f(omega)))
        return total

    def E(self, point, body):
        return self.mean(point["Pr"], lambda omega: self.value(body, point | {"omega": omega}))

    def P(self, point, event):
        return self.mean(point["Pr"], lambda omega: Fraction(self.value(event, point | {"omega": omega})))

    def Cov(self, point, left, right):
        both = self.E(point, ast.BinOp(left, ast.Mult(), right))
        return minus(both, multiply(self.E(point, left), self.E(point, right)))

    def Var(self, point, body):
        return self.Cov(point, body, body)

    def given(self, point, body, condition):
        seen = self.value(condition, point)
        alike = [
            (p, omega) for p, omega in point["Pr"] if self.value(condition, point | {"omega": omega}) == seen
        ]
        return oracle.divide(self.E(point | {"Pr": alike}, body), sum(p for p, _ in alike))

    def grad(self, point, f, x):
        return point["∇" + f.id](self.value(x, point))

    def If(self, point, test, then, otherwise):
        return self.value(then if self.value(test, point) else otherwise, point)

    def Sum(self, f, low, high):
        terms = self.terms(f, low, high) if high != mp.inf else []
        return (
            sum(terms[1:], terms[0])
            if terms and isinstance(terms[0], np.ndarray)
            else super().Sum(f, low, high)
        )

    def Max(self, f, low, high):
        need(terms := self.terms(f, low, high))
        return max(terms, key=oracle.real)


def free_indices(relation):
    bound = {node.elts[0].id for node in ast.walk(relation) if isinstance(node, ast.Tuple)}
    return sorted({node.id for node in ast.walk(relation) if isinstance(node, ast.Name)} & INDICES - bound)


def truth(text, relation, model):
    """True, False, UNDEFINED or None, at every outcome and for the indices that matter."""
    kinds = declared(text)
    reader, node = ModelReader([name for name in kinds if is_random(kinds[name])]), tree(relation)
    indices = free_indices(node)
    places = model.get("places", range(-1, LONGEST + 4))
    outcomes = [omega for _, omega in model.get("Pr", [(1, None)])]
    with mp.workdps(60):
        try:
            for chosen in product(map(Fraction, places), repeat=len(indices)):
                point = model | dict(zip(indices, chosen, strict=True))
                try:
                    answers = [reader.truth(node, point)]
                except KeyError:
                    answers = [reader.truth(node, point | {"omega": omega}) for omega in outcomes]
                if not all(answers):
                    return False
        except NoValue:
            return UNDEFINED
        except (Unsure, OverflowError, ZeroDivisionError):
            return None
    return True


def _table(entries):
    return lambda index: entries[min(max(int(index), 0), len(entries) - 1)]


def _distribution(random):
    weights, palette = random.choice(WEIGHTS[:3]), random.choice(PALETTES)
    values = [random.choice(palette) for _ in weights]
    centre = sum(map(multiply, weights, values)) if random.random() < 0.4 else 0
    return [(weight, value - centre) for weight, value in zip(weights, values, strict=True)]


def _space(kinds, size, random):
    """Each independent variable has a factor of its own. The others share the first."""
    factors, model = [list(enumerate(random.choice(WEIGHTS)))], {}
    factors[0] = [(weight, place) for place, weight in factors[0]]

    def variable(kind, law):
        if "random" in kind:
            values = [random.choice(law) for _ in factors[0]]
            centre = (
                sum(w * x for (w, _), x in zip(factors[0], values, strict=True))
                if random.random() < 0.4
                else 0
            )
            return lambda omega: values[omega[0]] - centre
        factors.append(law)
        return itemgetter(len(factors) - 1)

    for name, kind in kinds.items():
        law = random.choice(PALETTES) if "random" in kind else _distribution(random)
        if "indexed" in kind:
            laws = [
                _distribution(random) if "independent" in kind and random.random() < 0.3 else law
                for _ in range(size)
            ]
            members = [variable(kind, own) for own in laws]
            model[name], model["places"] = _table([members[0], *members]), range(1, size + 1)
        else:
            model[name] = variable(kind, law)
    rows = [list(zip(*row, strict=True)) for row in product(*factors)]
    return model | {"Pr": [(np.prod(weights), omega) for weights, omega in rows]}


def _function(kinds, random):
    """A function of numbers, which acts on a vector through one linear form and on each entry."""
    pool = (
        CONVEX if "convex" in kinds else INCREASING if "increasing" in kinds else CONVEX + INCREASING + OTHERS
    )
    f, slope = random.choice(pool)

    def value(x):
        return sum(map(f, x)) + f(sum(x)) if isinstance(x, np.ndarray) else f(x)

    def gradient(x):
        return array([slope(entry) + slope(sum(x)) for entry in x]) if isinstance(x, np.ndarray) else slope(x)

    return value, gradient


def _value(kinds, dimension, palette, random):
    def entries(*shape):
        return array([random.choice(palette) for _ in range(int(np.prod(shape)))]).reshape(shape)

    if "vector" in kinds:
        return entries(dimension)
    square = entries(dimension, dimension)
    if "positive definite" in kinds:
        return square @ square.T + np.diag(array([random.choice((Fraction(1), Fraction(1, 9)))] * dimension))
    return square + square.T if "symmetric" in kinds else square if "matrix" in kinds else square[0, 0]


def draw(text, random):
    """A model of the declarations. It need not meet the givens."""
    kinds, dimension, size = declared(text), random.choice((1, 2, 2, 3)), random.choice((1, 2, 2, 3))
    nodes = [node for relation in (text.claim, *text.given) for node in ast.walk(tree(relation))]
    indexed = {node.value.id for node in nodes if isinstance(node, ast.Subscript)}
    model = _space({name: kind for name, kind in kinds.items() if is_random(kind)}, max(size, 2), random)
    called = {node.func.id for node in nodes if isinstance(node, ast.Call)} - kinds.keys()
    for name in sorted({node.id for node in nodes if isinstance(node, ast.Name)} - called - model.keys()):
        kind, palette = kinds.get(name, set()), random.choice(PALETTES)
        if kind & {"function", "convex", "increasing"}:
            model[name], model["∇" + name] = _function(kind, random)
        elif name in indexed:
            entries = [_value(kind, dimension, palette, random) for _ in range(LONGEST + 2)]
            model[name] = _table(
                sorted(entries, reverse=True) if not kind and random.random() < 0.4 else entries
            )
        else:
            model[name] = (
                Fraction(size) if name in text.integers else _value(kind, dimension, palette, random)
            )
    return model


def from_witness(text, witness):
    """The model that a witness prints, or None if it is too large or cannot be read."""
    reader, model = ModelReader(), {}
    try:
        for name, value in witness.items():
            value = re.sub(r"(\w+) ->", r"lambda \1:", value).replace("if(", "If(").replace("'", "")
            if endless := re.fullmatch(r"independent draws from ({.*}) at each integer j", value):
                size = max(2, int(witness.get("n", 2)))
                if (
                    size > LONGEST
                    or len(declared(text)) > 1
                    and sum(map(is_random, declared(text).values())) > 1
                ):
                    return None
                rows = [
                    list(zip(*row, strict=True))
                    for row in product(reader.value(tree(endless[1]), {}), repeat=size)
                ]
                model |= {
                    "Pr": [(np.prod(w), _table([x[0], *x])) for w, x in rows],
                    "places": range(1, size + 1),
                }
            else:
                model[name] = reader.value(tree(value), {})
    except (SyntaxError, KeyError, AttributeError, Unsure):
        return None
    return model


def breach(text, model):
    """A declaration that a witness plainly does not meet, or nothing."""
    kinds = declared(text)
    for name, kind in kinds.items():
        value = model.get(name)
        if value is None or "indexed" in kind:
            continue
        if kind & {"vector", "matrix", "symmetric", "positive definite"} and not isinstance(
            value, np.ndarray
        ):
            return f"{name} is a number"
        if kind & {"symmetric", "positive definite"} and not np.all(value == value.T):
            return f"{name} is not symmetric"
        if "positive definite" in kind and any(
            determinant(value[:k, :k]) <= 0 for k in range(1, len(value) + 1)
        ):
            return f"{name} is not positive definite"
        if kind & {"convex", "increasing"} and not _has_its_shape(value, kind, model):
            return f"{name} is not as it is declared"
    apart = [name for name in kinds if kinds[name] == {"independent"} and name in model]
    for x, y in combinations(apart, 2):
        pairs = [(weight, model[x](omega), model[y](omega)) for weight, omega in model["Pr"]]
        for _, a, _ in pairs:
            for _, _, c in pairs:
                both = sum(w for w, u, v in pairs if (u, v) == (a, c))
                if both != sum(w for w, u, _ in pairs if u == a) * sum(w for w, _, v in pairs if v == c):
                    return f"{x} and {y} are not independent"
    return ""


def _has_its_shape(f, kind, model):
    vectors = [value for value in model.values() if isinstance(value, np.ndarray) and value.ndim == 1]
    for direction in [Fraction(1), *vectors[:1]]:
        try:
            with mp.workdps(60):
                heights = [oracle.real(f(Fraction(step, 2) * direction)) for step in range(-12, 13)]
        except (TypeError, AttributeError, IndexError, Unsure):
            continue  # It takes the other kind of argument.
        changes = np.diff(heights, 2 if "convex" in kind else 1)
        if min(changes) < -1e-9 * max(1, *map(abs, heights)):
            return False
    return True
