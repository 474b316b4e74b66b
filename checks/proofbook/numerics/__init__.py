"""Evaluation: mpmath at high precision, Arb enclosures, and points that satisfy the givens."""
