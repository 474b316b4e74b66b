"""Proposes a factored or an expanded form of a term. It is not trusted: the kernel's `simplify` checks it."""

from proofbook.search.algebra import angles  # noqa: F401  (it adds its laws to the table)
