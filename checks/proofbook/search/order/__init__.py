"""Tactics that compare two sides by going inside them: term by term, and through monotone functions."""
