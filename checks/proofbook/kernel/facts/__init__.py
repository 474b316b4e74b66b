"""The table of facts, a file a subject. Importing each file enters its facts."""

from proofbook.kernel.facts import (  # noqa: F401
    binomials,
    concentration,
    distributions,
    divergences,
    elementary,
    expectation,
    integers,
    integrals,
    limits,
    linear_algebra,
    moments,
    random_signs,
    series,
    shattering,
    sums,
    suprema,
    symmetrisation,
)
from proofbook.kernel.facts.table import FACTS, Fact

__all__ = ["FACTS", "Fact"]
