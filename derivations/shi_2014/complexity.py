"""The Rademacher complexity as the lecture defines it, with an absolute value and the factor 2/n."""

from dataclasses import dataclass, replace
from typing import Any

from proofbook import *
from proofbook import toolbox

from .notation import Parameters, i, n, random_signs, sigma, theta

# Here a point is anything at all. The margin bound takes it to be an example (x, y).
Points = Space("Z")
z, D = symbols("z", Points), symbols("P", Laws(Points))
S, T = symbols("S T", Sequences(Points))
draws = (S, sample(D, n))
f, g = function("f g", Parameters, Points, Reals)
F, G = function("F G", Parameters, Statements)


def empirical_mean(value: Any, point: Any = z, points: Any = S) -> Any:
    return Sum(value.subs(point, points[i]), (i, 1, n)) / n


@dataclass(frozen=True)
class Functions:
    """The class that has the function `value` of `point` for each `parameter` in it, seen on `points`."""

    name: str
    value: Any
    is_member: Any = true
    parameter: Any = theta
    point: Any = z
    points: Any = S
    # The value at the i-th point, if the lecture has a notation for it.
    at_point: Any = None

    @property
    def sampled(self) -> Any:
        return self.value.subs(self.point, self.points[i]) if self.at_point is None else self.at_point

    def mapped(self, name: str, value: Any, at_point: Any = None) -> "Functions":
        return replace(self, name=name, value=value, at_point=at_point)

    def correlation(self) -> Any:
        return 2 * (Sum(sigma[i] * self.sampled, (i, 1, n)) / n)

    def largest(self, value: Any) -> Any:
        return Sup(value, self.parameter, self.is_member)

    def best(self) -> Any:
        return self.largest(abs(self.correlation()))

    def signed_best(self) -> Any:
        return self.largest(self.correlation())

    def complexity(self) -> Any:
        return self._mean(r"\hat{\mathcal{R}}_n", self.best())

    def signed_complexity(self) -> Any:
        """The same without the absolute value."""
        return self._mean(r"\hat{\mathcal{R}}^\circ_n", self.signed_best())

    def _mean(self, symbol: str, value: Any) -> Any:
        return define(f"{symbol}({self.name}, #1)", E(value, random_signs), self.points)(self.points)

    def includes(self, member: Any, value: Any = None) -> Any:
        """The hint that the largest `value`, by default the best correlation, is at least this member's."""
        return toolbox.below_supremum(**self._supremum(value), y=member)

    def at_most(self, bound: Any, value: Any = None) -> Any:
        """The hint that there is a largest `value`, no larger than a bound on every member's."""
        return toolbox.supremum_below(**self._supremum(value), c=bound)

    def _supremum(self, value: Any) -> dict[str, Any]:
        value = abs(self.correlation()) if value is None else value
        return {"p": Lambda(self.parameter, self.is_member), "f": Lambda(self.parameter, value)}


any_f, any_g = (
    Functions(r"\mathcal{F}", f(theta, z), F(theta)),
    Functions(r"\mathcal{G}", g(theta, z), G(theta)),
)
is_finite = [n >= 1, defined(any_f.complexity())]
FINITE_READING = "Each class has a member and a finite complexity, or the two sides would not be numbers."
