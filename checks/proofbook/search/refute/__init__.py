"""Looks for counterexamples, and for examples that meet the hypotheses."""
