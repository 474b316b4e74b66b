"""Exercises and figures."""
