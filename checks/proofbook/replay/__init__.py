"""Proofs and witnesses as stored data, and their replay through the kernel alone."""
