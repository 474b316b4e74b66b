"""Exact, ball and interval arithmetic, and the rules that rest on them."""
