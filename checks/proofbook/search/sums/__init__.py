"""Tactics for finite sums and products of unknown terms, and for induction."""
