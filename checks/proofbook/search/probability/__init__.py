"""Tactics for expectations and probabilities: their values, their existence, and what is almost sure."""
