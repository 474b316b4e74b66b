"""Terms, their sorts and domains, and their written forms."""

# The records declare their operators, without which no term could be built on them.
from proofbook.language import functions

__all__ = ["functions"]
