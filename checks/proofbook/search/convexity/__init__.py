"""Tactics for a function of which only its shape is known: convex, concave, smooth or monotone."""
