"""Puts each step to the one engine, with what is in scope for it."""
