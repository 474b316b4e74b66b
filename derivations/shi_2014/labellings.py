"""The growth function and the VC dimension, as the lecture defines them.

The growth function counts the vectors of signs that a class gives to n points. A sum over all 2^n vectors
is written as 2^n times a mean over them, which the language already has.
"""

from dataclasses import dataclass
from typing import Any

from proofbook import *

from .notation import G, Inputs, g, i, is_sign, sgn, sigma, theta

h, k, m = integers("h k m")
tau, c, v = symbols("tau c v", Sequences(Reals))


def each(statement: Any, count: Any, index: Any = i) -> Any:
    return ForAll(index, statement, where=between(index, 1, count))


def is_nontrivial(count: Any) -> Any:
    return Exists(i, c[i] > 0, where=between(i, 1, count))


def are_signs(labels: Any, count: Any) -> Any:
    return each(is_sign(labels[i]), count)


@dataclass(frozen=True)
class Classifiers:
    """The class that has the classifier `value`, a function of `point`, for each `parameter` in it."""

    name: str
    inputs: Any
    parameter: Any
    point: Any
    value: Any
    is_member: Any = true

    @property
    def output(self) -> Any:
        return self.value

    @property
    def points(self) -> Any:
        return symbols("x", Sequences(self.inputs))

    @property
    def as_family(self) -> dict[str, Any]:
        """The values at which a result about every class speaks of this one."""
        return {
            "g": Lambda((self.parameter, self.point), self.output),
            "G": Lambda(self.parameter, self.is_member),
        }

    def realises(self, labels: Any, points: Any, count: Any) -> Any:
        agrees = each(Eq(self.output.subs(self.point, self.points[i]), sigma[i]), m)
        some = Exists(self.parameter, agrees, where=self.is_member)
        shown = rf"#1 \in {self.name}(#2, #3)"
        return define(shown, some, sigma, self.points, m)(labels, points, count)

    def labellings(self, points: Any, count: Any) -> Any:
        """The size of the set of label vectors: the number of vectors of signs that lie in it."""
        among_all = 2**m * P(self.realises(tau, self.points, m), (tau, sample(signs, m)))
        counted = rf"\sum_{{\tau \in \{{-1, 1\}}^{{#2}}}} \mathbf{{1}}[\tau \in {self.name}(#1, #2)]"
        number = define(counted, among_all, self.points, m)(self.points, m)
        shown = rf"\left|\{{(g({{#1}}_1), \dots, g({{#1}}_{{#2}})) : g \in {self.name}\}}\right|"
        return define(shown, number, self.points, m)(points, count)

    def shatters(self, points: Any, count: Any) -> Any:
        return Eq(self.labellings(points, count), 2**count)

    def growth(self, count: Any) -> Any:
        return define(rf"S_{{{self.name}}}(#1)", Sup(self.labellings(self.points, m), self.points), m)(count)

    def has_vc_dimension(self, dimension: Any) -> Any:
        largest = (h >= 0) & Eq(self.growth(h), 2**h) & ForAll(m, self.growth(m) < 2**m, where=m > h)
        return define(rf"\mathrm{{VC}}({self.name}) = #1", largest, h)(dimension)


@dataclass(frozen=True)
class SignsOf(Classifiers):
    """The class of the signs of the real-valued functions `value`."""

    @property
    def output(self) -> Any:
        return sgn(self.value)

    @property
    def values(self) -> Any:
        return Lambda((self.parameter, self.point), self.value)

    def value_at(self, point: Any) -> Any:
        return self.value.subs(self.point, point)

    def fits(self, values: Any, points: Any, count: Any) -> Any:
        return Exists(self.parameter, each(Eq(self.value_at(points[i]), values[i]), count))

    def cancels(self, points: Any, count: Any) -> Any:
        """With the coefficients c, the values of every function at the points sum to 0."""
        return ForAll(self.parameter, Eq(Sum(c[i] * self.value_at(points[i]), (i, 1, count)), 0))

    def is_dependent(self, points: Any, count: Any) -> Any:
        return Exists(c, is_nontrivial(count) & self.cancels(points, count))


u = symbols("u", Inputs)
any_class = Classifiers(r"\mathcal{G}", Inputs, theta, u, g(theta, u), G(theta))
