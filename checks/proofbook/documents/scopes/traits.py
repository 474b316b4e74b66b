"""What the words say of a symbol that is no declaration, and that no listed condition may contradict."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import StrEnum


class Trait(StrEnum):
    """Each rules out something that the reader would otherwise assume."""

    COMPLEX = "complex"
    NONCOMMUTING = "noncommuting"
    RANDOM = "random"
    WEIGHTED = "weighted"
    NONCONVEX = "nonconvex"
    SIGNED = "signed"
    ASYMMETRIC = "asymmetric"
    DEPENDENT = "dependent"
    UNNORMALISED = "unnormalised"
    CONTINUOUS = "continuous"  # a random variable with a density
    LACKING = "lacking"  # a set of which some point is said to be no member
    SYMMETRIC = "symmetric"  # of the entries of a matrix that is said to be


_NOT = r"not (necessarily |always |be |assume |to )*"
# These are sought in the phrase that names the symbol, and the others in all of its clause.
_OF_THE_NAME = {
    Trait.COMPLEX: "complex|imaginary|hermitian|unitary",
    Trait.NONCOMMUTING: "operators?|matrix|matrices|group|quaternions?",
    Trait.RANDOM: "stochastic(?! (gradient descent|approximation|optimi|matri))|noisy|empirical"
    "|sample (mean|average|variance|covariance)|(rademacher|gaussian|normal|bernoulli) variable",
    Trait.WEIGHTED: "weighted",
    Trait.NONCONVEX: "nonconvex",
    Trait.UNNORMALISED: "unnormali[sz]ed|improper|value function",
}
_OF_THE_CLAUSE = {
    Trait.SIGNED: rf"(may|can|could|possibly) (be )?negative|{_NOT}positive"
    "|(either|any|arbitrary|both) signs?|signed|indefinite",
    Trait.ASYMMETRIC: f"(non|a|{_NOT})symmetric",
    Trait.DEPENDENT: "(depends?|depending|dependent) on|function of",
}


def traits_in(name: Sequence[str], clause: Sequence[str]) -> tuple[Trait, ...]:
    """Both are stems."""
    return tuple(
        trait
        for patterns, words in ((_OF_THE_NAME, name), (_OF_THE_CLAUSE, [*name, *clause]))
        for trait, pattern in patterns.items()
        if words and re.search(rf"(?<!not )\b({pattern})\b", " ".join(words))
    )
