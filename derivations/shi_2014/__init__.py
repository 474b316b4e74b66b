"""Shi, "Lecture 12: Learning Theory" (2014). The topics are imported in reading order."""

# isort: skip_file
from .notation import book

__all__ = ["book"]
