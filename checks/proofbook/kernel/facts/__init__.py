"""The table of facts, a file a subject. Importing each file enters its facts."""

from proofbook.kernel.facts import (  # noqa: F401
    binomials,
    distributions,
    elementary,
    expectation,
    integers,
    integrals,
    limits,
    linear_algebra,
    random_signs,
    series,
    sums,
    suprema,
)
from proofbook.kernel.facts.table import FACTS, Fact

__all__ = ["FACTS", "Fact"]
