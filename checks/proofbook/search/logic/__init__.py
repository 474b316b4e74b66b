"""Tactics that hold in every subject: the connectives, equations, and the library's lemmas."""
