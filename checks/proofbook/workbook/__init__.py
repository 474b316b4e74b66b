"""Theorems, chains and findings: declaring, loading and running them."""
