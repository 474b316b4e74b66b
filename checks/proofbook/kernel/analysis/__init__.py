"""The rules for sums, integrals and limits. Importing this package lists them.

`identities` puts a term in a form in which hypergeometric terms and antiderivatives can be compared.
`asymptotics` reads limits and convergence off an expansion. `integrals` uses both.
"""

from proofbook.kernel.analysis import asymptotics, identities, integrals

__all__ = ["asymptotics", "identities", "integrals"]
